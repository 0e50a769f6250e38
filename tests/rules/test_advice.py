"""Advice is tried before it is offered."""

from collections import Counter

import pytest

import robots_lint
from tests.support import fix, group, lint, real_sites

STAR = "User-agent: *\n"
MANY = [f"Disallow: /private-area-{n}/" for n in range(200)]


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
        ("User-agent: Googelbot\nDisallow: /\n", "misspelled-agent", "blocks the whole site for Googlebot"),
        ("User-agent: Google\nDisallow: /\n", "brand-agent", "blocks the whole site for Googlebot"),
        (STAR + "Dsallow: /\n", "misspelled-directive", "blocks the whole site"),
        (STAR + "Disallow: css/\n", "path-missing-slash", "cannot render pages"),
        (
            STAR + "Disallow: /a\n" + group(["Disallow: /b"], "GTPBot"),
            "misspelled-agent",
            "GPTBot may fetch /a",
        ),
    ],
)
def test_a_fix_that_does_harm_becomes_a_caution(text, rule, harm):
    finding = only(text, rule)
    assert finding.fix is None
    assert finding.help.startswith("fix this with care")
    assert harm in finding.help


@pytest.mark.parametrize(
    ("text", "rule", "offered", "withheld"),
    [
        (
            group(["Disallow: /"], "Googlebot-Mobile"),
            "device-agent",
            "remove this group with its rules",
            '"Googlebot"',
        ),
        (
            group(["Disallow: /m/"], "Googlebot-Mobile"),
            "device-agent",
            'write "Googlebot"',
            "no verdict changes",
        ),
        (group(["Disallow: /"], "Web*Zip"), "invalid-agent", "in full", '"*"'),
        (group(["Disallow: /"], "+x"), "invalid-agent", "a name alone", '"*"'),
        ("User-agent:\nDisallow: /\n", "empty-agent", "name the crawler", "*"),
        ("User-agent:\nDisallow: /a\n", "empty-agent", "User-agent: *", "remove"),
        ("Disallow: /\n", "rule-outside-group", "move it", "*"),
        ("Disallow: /a\n", "rule-outside-group", "User-agent: *", "remove"),
        (STAR + "Disallow:\n/\n", "invalid-line", "Name: value", "Disallow"),
        (STAR + "Disallow: /* id=\n", "path-has-space", '"/*id="', "/*%20id="),
        (STAR + "Disallow: https://shop.a.com/cart\n", "path-missing-slash", "that host's file", "write"),
        (STAR + "Disallow: https://www.a.com/cart\n", "path-missing-slash", 'write "/cart"', "host"),
        (STAR + "Disallow: ^/a/[0-9]+\n", "path-missing-slash", "are special", "[0-9]"),
        (STAR + "Disallow: /a\nUser-agent: GPTBot\n", "group-drops-rules", '"Disallow: /"', "Allow"),
        (STAR + "Disallow: /a\nUser-agent: Googlebot\n", "group-drops-rules", "remove the group", "Disallow"),
        (STAR + "Disallow: /a\nUser-agent: Yandex\n", "group-drops-rules", "remove the group", "Disallow"),
        (STAR + "Disallow: /a\nUser-agent: GPTBot\n" + STAR, "group-drops-rules", "repeat", "Disallow"),
        (STAR + "Disallow: news\n", "path-missing-slash", "every URL that starts so", "host"),
        (
            STAR + "Disallow: /a\n" + group(["Disallow: /a/b"], "Yeti"),
            "group-drops-rules",
            "on purpose",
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
    result = fixed("User-agent: Bingbot\nCrawl-delay: 5\n\n" + rest)
    robots = robots_lint.parse(result.source.data)
    assert (robots.allowed("/", "Bingbot"), robots.allowed("/a", "Bingbot")) == (True, False)
    assert not warnings(result)


def test_googlebot_is_not_given_the_rules_that_block_assets():
    own = group(["Disallow: /b"], "Googlebot")
    assert robots_lint.lint(STAR + "Disallow: /css/\n" + own) == []
    robots = robots_lint.parse(fixed(group(["Disallow: /css/", *MANY[:9]]) + own).source.data)
    assert (robots.allowed("/css/a.css"), robots.allowed("/private-area-8/")) == (True, False)


def test_a_copy_that_would_beat_the_groups_own_allow_is_left_to_the_author():
    finding = only(STAR + "Disallow: /build/\n" + group(["Allow: /*.js"], "Googlebot"), "group-drops-rules")
    assert finding.fix is None
    assert '"Disallow: /build/" (line 2) would then win over "Allow: /*.js"' in finding.help


@pytest.mark.parametrize("delay", ["", "Crawl-delay: 1\n"])
def test_unsafe_fixes_do_not_bloat_a_file(delay):
    names = ["Bingbot", "Yeti", "GPTBot", "ClaudeBot", "CCBot", "PetalBot", "SeznamBot", "Baiduspider"]
    text = group(MANY) + delay + "".join(group([f"Disallow: /{name}"], name) for name in names)
    data = fixed(text).source.data
    assert len(data) < 1.1 * len(text)
    robots = robots_lint.parse(data)
    assert [robots.allowed("/private-area-7/", name) for name in names] == [bool(delay)] * len(names)
    assert not any(robots.allowed(f"/{name}", name) for name in names)
    assert robots.allowed("/Yeti", "Bingbot")


def test_the_same_slip_in_two_groups_is_mended_in_both():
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


def test_the_caution_names_the_folder_of_scripts():
    text = (
        STAR
        + "Disallow: /?url=*\nDisallow: /build/\n"
        + group(["Allow: /*.jpg", "Allow: /*.js"], "Googlebot")
    )
    assert (
        '"Disallow: /build/" (line 3) would then win over "Allow: /*.js"'
        in only(text, "group-drops-rules").help
    )


def test_many_dropped_rules_are_accepted_with_one_comment():
    text = group(MANY) + "User-agent: Bingbot"
    comment = "# robots-lint: ignore[group-drops-rules]"
    assert comment in only(f"{text}\nDisallow: /x\n", "group-drops-rules").help
    assert robots_lint.lint(f"{text} {comment}\nDisallow: /x\n") == []


@pytest.mark.parametrize(
    ("agent", "record", "rule"),
    [
        ("Googlebot", "Crawl-delay: 5", "crawl-delay-ignored"),
        ("Bingbot", "Crawl-delay: 120", "long-crawl-delay"),
        ("Bingbot", "Request-rate: 1/5", "obsolete-directive"),
    ],
)
def test_removing_a_record_must_not_hide_a_merged_group(agent, record, rule):
    text = f"User-agent: {agent}\n{record}\n"
    assert "rules of their own" in only(text + group(["Disallow: /blog"], "AhrefsBot"), rule).help
    assert "rules of their own" not in only(text + "Disallow: /blog\n", rule).help


@pytest.mark.parametrize("named", ["", "Googlebot", "GPTBot"])
def test_the_claim_that_accepts_a_closed_site_holds(project, named):
    project.write("robots.txt", group(["Disallow: /"]) + (group(["Allow: /"], named) if named else ""))
    project.write(
        "robots-lint.toml", only(project.read("robots.txt"), "blocks-everything").help.split(": ")[1]
    )
    assert project.findings() == []


@pytest.mark.parametrize(
    ("rules", "url", "opening"),
    [
        (["Disallow: /wp-"], "/wp-includes/js/", "/wp-*.js"),
        (["Disallow: /wp-*"], "/wp-includes/js/", "/wp-*.js"),
        (["Disallow: /blog/wp-includes/"], "/blog/wp-includes/js/", "/blog/wp-includes/*.js"),
        (
            ["Disallow: /wp-includes/", "Allow: /wp-includes/*.js$", "Allow: /wp-includes/*.css$"],
            ".js?ver=",
            "/wp-includes/*.js",
        ),
        (["Disallow: /_next/"], "/_next/static/", "/_next/image"),
    ],
)
def test_blocked_scripts_of_frameworks(rules, url, opening):
    finding = only(group(rules), "blocks-assets")
    assert url in finding.message
    assert f'"Allow: {opening}"' in finding.help


@pytest.mark.parametrize(("brand", "token"), [("Apple", "Applebot-Extended"), ("ChatGPT", "GPTBot")])
def test_a_brand_with_two_tokens_is_the_authors_choice(brand, token):
    finding = only(group(["Disallow: /"], brand), "brand-agent")
    assert token in finding.help
    assert finding.fix is None


def test_a_run_of_fragments_is_one_finding():
    assert "7 more lines" in only(group([f"Disallow: /k{n}#a" for n in range(8)]), "comment-in-path").message
