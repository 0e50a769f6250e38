"""Advice is tried before it is offered."""

import re
from collections import Counter

import pytest

import robots_lint
from tests.support import fix, group, lint, real_sites, rule_names

STAR = "User-agent: *\n"
MANY = [f"Disallow: /private-area-{n}/" for n in range(200)]
COPY = 'copy into this group the rules from "*" that should also apply to it'


def only(text, rule):
    [finding] = [finding for finding in robots_lint.lint(text) if finding.rule == rule]
    return finding


def fixed(text):
    return lint(fix(text, unsafe=True).source.data)


def warnings(result):
    return Counter(f.rule for f in result.findings if f.severity != "notice")


@pytest.mark.parametrize(
    ("text", "rule", "harm"),
    [
        (STAR + "Dsallow: /\n", "misspelled-directive", "blocks the whole site"),
        (STAR + "Disallow: css/\n", "path-missing-slash", "cannot render pages"),
    ],
)
def test_a_fix_that_does_harm_becomes_a_caution(text, rule, harm):
    finding = only(text, rule)
    assert finding.fix is None
    assert finding.help.startswith("before you write")
    assert harm in finding.help


@pytest.mark.parametrize(
    ("text", "caution"),
    [
        (group(["Disallow: /"], "Googelbot"), "block the site for Googlebot"),
        (group(["Disallow: /"], "Google"), "block the site for Googlebot"),
        (group(["Disallow: /"], "naver"), "block the site for Yeti"),
        (group(["Disallow: /"], "GPTBot, Baiduspider"), "block the site for Baiduspider"),
        (STAR + "Disallow: /admin/\n" + group(["Disallow: /x"], "semrush"), "copy into this group"),
        (STAR + "Disallow: /a\n" + group(["Disallow: /b"], "GTPBot"), "copy into this group"),
        (group(["Disallow: /x"], "Baidu") + group(["Disallow: /"], "Baidu"), "each of its groups, if you do"),
    ],
)
def test_no_new_name_blocks_a_search_crawler_or_drops_shared_rules(text, caution):
    finding = robots_lint.lint(text)[0]
    assert (finding.fix, caution in finding.help) == (None, True)


@pytest.mark.parametrize(
    ("text", "rule", "offered", "withheld"),
    [
        (
            group(["Disallow: /"], "Googlebot-Mobile"),
            "device-agent",
            "remove this group with its rules",
            "copy",
        ),
        (group(["Disallow: /a"], "Googlebot-Mobile"), "device-agent", 'to the group for "*"', "Allow"),
        (group(["Disallow: /"]) + group(["Disallow: /"], "A"), "blocks-everything", "an empty", "remove"),
        (
            "User-agent: Bingbot\nCrawl-delay: 5\n\n" + group(["Disallow: /skin/"]),
            "accidental-group-merge",
            "none that block scripts",
            "empty",
        ),
        (group(["Disallow: /"], "Web*Zip"), "invalid-agent", "in full", '"*"'),
        (group(["Disallow: /"], "+x"), "invalid-agent", "only the name", '"*"'),
        ("User-agent:\nDisallow: /\n", "empty-agent", "name the crawler", "*"),
        ("User-agent:\nDisallow: /a\n", "empty-agent", "User-agent: *", "remove"),
        ("Disallow: /\n", "rule-outside-group", "move it", "*"),
        ("Disallow: /a\n", "rule-outside-group", "User-agent: *", "remove"),
        (STAR + "Disallow:\n/\n", "invalid-line", "Name: value", "Disallow"),
        (STAR + "Disallow: /* id=\n", "path-has-space", '"/*id="', "/*%20id="),
        (
            STAR + "Disallow: https://shop.a.com/cart\n",
            "path-missing-slash",
            "robots.txt of the host",
            "write",
        ),
        (STAR + "Disallow: https://www.a.com/cart\n", "path-missing-slash", 'write "/cart"', "host"),
        (STAR + "Disallow: ^/a/[0-9]+\n", "path-missing-slash", "are special", "[0-9]"),
        (STAR + "Disallow: /a\nUser-agent: GPTBot\n", "group-drops-rules", '"Disallow: /"', "Allow"),
        (STAR + "Disallow: /a\nUser-agent: Googlebot\n", "group-drops-rules", '"Disallow: /a"', "ban"),
        (STAR + "Disallow: /a\nUser-agent: Yandex\n", "group-drops-rules", '"Disallow: /a"', "ban"),
        (STAR + "Disallow: /a\nUser-agent: GPTBot\n" + STAR, "group-drops-rules", '"Disallow: /a"', "ban"),
        (STAR + "Disallow: /*.aspx$%\n", "misplaced-dollar", 'write "/*.aspx$"', "remove"),
        (STAR + "Disallow: /guide (1).html\n", "path-has-space", '"/guide%20(1).html"', "comment"),
        (STAR + "Disallow: /guide (old pages)\n", "path-has-space", "comment", "%20"),
        (STAR + "Disallow: /?a=1 &amp;b=\n", "path-has-space", '"/?a=1&b="', "amp"),
        (STAR + "Disallow: /a$/b\n", "misplaced-dollar", 'remove the "$"', "write"),
        (STAR + "Disallow: news\n", "path-missing-slash", "every URL that starts with", "host"),
        (
            STAR + "Disallow: /a\n" + group(["Disallow: /a/b"], "Yeti"),
            "group-drops-rules",
            "not intended",
            "below",
        ),
        (STAR + "Disallow: /js/\n", "blocks-assets", '"Allow: /js/*.js"', "css"),
        (STAR + "Disallow: /*.js$\n", "blocks-assets", "remove the rule", "Allow"),
    ],
)
def test_what_is_offered(text, rule, offered, withheld):
    advice = only(text, rule).help
    assert offered in advice
    assert withheld not in advice


@pytest.mark.parametrize(
    "rest", [STAR + "Disallow: /a\n", group(["Disallow: /"], "GPTBot") + STAR + "Disallow: /a\n"]
)
def test_ending_a_group_opens_nothing_that_all_are_denied(rest):
    finding = only("User-agent: Bingbot\nCrawl-delay: 5\n\n" + rest, "accidental-group-merge")
    assert finding.help == 'end the group after line 2 with a copy of the rules under "User-agent: *"'
    assert finding.fix is None


def test_a_group_is_not_opened_where_the_site_is_closed():
    text = group(["Disallow: /"]) + "User-agent: Yeti\nCrawl-delay: 5\n\n" + group(["Disallow: /"], "GPTBot")
    finding = only(text, "accidental-group-merge")
    assert (finding.help, finding.fix) == (
        "end the group after line 4 with its own Allow or Disallow rules",
        None,
    )


@pytest.mark.parametrize("agent", ["Googlebot", "Bingbot", "Yandex"])
def test_no_search_crawler_is_told_to_block_assets(agent):
    own = group(["Disallow: /x"], agent)
    assert "group-drops-rules" not in rule_names(STAR + "Disallow: /css/\nDisallow: /js/\n" + own)
    assert "group-drops-rules" not in rule_names(STAR + "Disallow: /css/\nAllow: /css/*.css\n" + own)
    for rules in (["Disallow: /css/", *MANY[:9]], ["Disallow: /build/"]):
        assert only(group(rules) + own, "group-drops-rules").help.endswith("block scripts or styles")


@pytest.mark.parametrize(
    ("rules", "own", "advice"),
    [
        (MANY, "Disallow: /x", COPY),
        (["Disallow: /a/", "Allow: /a/b"], "Disallow: /x", COPY),
        ([*MANY, "Disallow: /admin/"], "Allow: /", 'add "Disallow: /admin/" to this group'),
        (
            [*MANY, "Disallow: /wp-admin/", "Allow: /wp-admin/admin-ajax.php"],
            "Allow: /",
            'copy the rules for admin areas from "*" into this group, with their Allow lines',
        ),
    ],
)
def test_dropped_rules_get_advice_and_no_fix(rules, own, advice):
    finding = only(group(rules) + group([own], "Googlebot"), "group-drops-rules")
    assert (finding.severity, finding.help, finding.fix) == ("warning", advice, None)


def test_the_same_mistake_in_two_groups_is_fixed_in_both():
    text = group(["Disallow: admin"]) + group(["Disallow: admin"], "Googlebot")
    assert fixed(text).source.data.count(b"Disallow: /admin") == 2


def test_a_wrapped_sitemap_is_joined():
    assert fixed("Sitemap:\r\nhttps://a.com/s.xml\r\n").source.data == b"Sitemap: https://a.com/s.xml\r\n"


def test_unsafe_fixes_add_no_warning_to_real_files():
    for case in real_sites():
        before = lint(case["data"])
        if any(finding.fix == "unsafe" for finding in before.findings):
            after = fixed(case["data"])
            assert not warnings(after).keys() - warnings(before).keys(), case["id"]
            assert len(after.source.data) < 2 * len(case["data"]) + 2000, case["id"]


def test_a_path_to_copy_is_never_shortened():
    path = "/documents/" + "a-long-name-" * 20
    assert only(f"{STAR}Disallow: https://www.a.com{path}", "path-missing-slash").help == f'write "{path}"'


@pytest.mark.parametrize(
    ("agent", "record", "rule"),
    [
        ("Googlebot", "Crawl-delay: 5", "crawl-delay-ignored"),
        ("Bingbot", "Request-rate: 1/5", "obsolete-directive"),
    ],
)
def test_removing_a_record_must_not_hide_a_merged_group(agent, record, rule):
    text = f"User-agent: {agent}\n{record}\n"
    assert "rules for the crawlers above" in only(text + group(["Disallow: /blog"], "AhrefsBot"), rule).help
    assert "rules for the crawlers above" not in only(text + "Disallow: /blog\n", rule).help


@pytest.mark.parametrize("rules", [["Disallow: /"], ["Disallow: /", "Allow: /ads.txt"], ["Disallow: /$"]])
@pytest.mark.parametrize("named", ["", "Googlebot", "GPTBot"])
def test_the_claim_that_accepts_a_closed_site_holds(project, named, rules):
    project.write("robots.txt", group(rules) + (group(["Allow: /"], named) if named else ""))
    project.write(
        "robots-lint.toml", only(project.read("robots.txt"), "blocks-everything").help.split("toml: ")[1]
    )
    assert "blocks-everything" not in project.run().out
    assert project.run("--fail-on=warning", "--rule=group-drops-rules=off").code == 0


@pytest.mark.parametrize(
    ("rules", "advice"),
    [
        (["Disallow: /wp-"], "Allow: /wp-*.js"),
        (["Disallow: /wp-*"], "Allow: /wp-*.js"),
        (["Disallow: /blog/wp-includes/"], "Allow: /blog/wp-includes/*.js"),
        (
            ["Disallow: /wp-includes/", "Allow: /wp-includes/*.js$", "Allow: /wp-includes/*.css$"],
            "Allow: /wp-includes/*.js",
        ),
        (["Disallow: /_next/"], "Allow: /_next/image"),
        (["Disallow: /etc/clientlibs"], "Allow: /etc/clientlibs/*.js"),
        (["Disallow: /etc/designs/"], "Allow: /etc/designs/*.css"),
        (["Disallow: /etc/", "Disallow: /apps/", "Disallow: /libs/", "Disallow: /bin/"], "Allow: /etc/*.js"),
        (["Disallow: /typo3conf/"], "Allow: /typo3conf/*.css"),
        (["Disallow: /typo3temp/*"], "Allow: /typo3temp/*.js"),
        (["Disallow: /*.axd"], "Allow: /WebResource.axd"),
        (["Disallow: *.axd"], "Allow: /ScriptResource.axd"),
        (["Disallow: */css/"], "Allow: */css/*.css"),
        (["Disallow: /assets/*.js"], "remove the rule"),
        (["Disallow: /*?ver=*"], "Allow: /*.js?ver="),
        (
            ["Disallow: /skin/", "Disallow: /app/", "Disallow: /shell/", "Disallow: /pkginfo/"],
            "Allow: /skin/*.js",
        ),
        (["Disallow: /ScriptResource.axd"], "remove the rule"),
        (["Disallow: /misc", "Disallow: /node/add", "Disallow: /user/register"], "Allow: /misc/*.js"),
        (
            ["Disallow: /themes", "Disallow: /includes", "Disallow: /modules", "Disallow: /profiles"],
            "Allow: /themes/*.css",
        ),
        (["Disallow: /sites/all/themes"], "Allow: /sites/all/themes/*.css"),
        (["Disallow: /wp-admin/", "Disallow: /*?"], "Allow: /*.css?ver="),
        (["Disallow: /wp-admin/", "Disallow: /*?*"], "Allow: /*.js?ver="),
        (["Disallow: /wp-login.php", "Disallow: /*?ver="], "Allow: /*.css?ver="),
    ],
)
def test_blocked_scripts_of_frameworks(rules, advice):
    finding = only(group(rules), "blocks-assets")
    assert (finding.severity, advice in finding.help) == ("warning", True)
    assert not re.search(r"\w\.(?:css|js)", finding.message)  # a file that nobody has seen


@pytest.mark.parametrize(("brand", "token"), [("Apple", "Applebot-Extended"), ("ChatGPT", "GPTBot")])
def test_a_brand_with_two_tokens_is_the_authors_choice(brand, token):
    finding = only(group(["Disallow: /"], brand), "brand-agent")
    assert token in finding.help
    assert finding.fix is None


def test_a_run_of_fragments_is_one_finding():
    assert (
        "also on lines 3-9"
        in only(group([f"Disallow: /k{n}#a" for n in range(8)]), "comment-in-path").message
    )
