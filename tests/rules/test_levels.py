"""A warning means that a real crawler does other than the author meant. One mistake is one finding."""

import pytest

import robots_lint
from tests.support import group, lint

STAR = "User-agent: *\n"
ADMIN = STAR + "Disallow: /admin/\n\n"
SHOP_RULES = [f"Disallow: /{name}/" for name in ("cart", "search", "checkout", "compare", "wishlist")]
SHOP = group(SHOP_RULES)
DRUPAL = STAR + "Disallow: /node/add/\nDisallow: /user/register/\nDisallow: /filter/tips/\n"
JOOMLA = STAR + "".join(
    f"Disallow: /{name}/\n" for name in "administrator cli components modules plugins".split()
)


def levels(text, **options):
    return [(finding.severity, finding.rule) for finding in robots_lint.lint(text, **options)]


def shut_out(*agents):
    return "".join(f"User-agent: {agent}\n" for agent in agents) + "Disallow: /\n"


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (STAR + "Disallow: *.pdf", "path-leading-wildcard"),
        ("Allow: /\n" + ADMIN, "rule-outside-group"),
        (STAR + "Disallow: /a\nDisallow: /a", "duplicate-rule"),
        (ADMIN + ADMIN, "duplicate-group"),
        (STAR + "Disallow: /ctl00$Main", "misplaced-dollar"),
        (shut_out("Offline Explorer"), "agent-has-space"),
        (shut_out("Yahoo! Slurp"), "agent-has-space"),
        (shut_out("Yandex Bot", "YandexBot"), "agent-has-space"),
        (shut_out("WebZip/4.0"), "invalid-agent"),
        (shut_out("GPTBot/1.0"), "invalid-agent"),
        (shut_out("Link*"), "invalid-agent"),
        (shut_out("Mozilla/5.0 (compatible; GPTBot/1.0)", "GPTBot"), "invalid-agent"),
        (shut_out("*") + "User-agent: Googlebot\nUser-agent: Bingbot\nDisallow:", "blocks-everything"),
        (SHOP + group(["Disallow:"], "Twitterbot"), "group-drops-rules"),
        (ADMIN + group(["Allow: /"], "adidxbot"), "group-drops-rules"),
        (ADMIN + group(["Disallow: /x"], "our-site-search"), "group-drops-rules"),
        (ADMIN + group(["Disallow: /admin/"], "Googlebot-Mobile"), "device-agent"),
        (ADMIN + group(["Disallow: /admin/"], "Google"), "brand-agent"),
        (ADMIN + "Noindex: /admin/users", "noindex-directive"),
        (ADMIN + "Allow: /admin/help\nNoindex: /admin/", "noindex-directive"),
        (ADMIN + "<!-- generated file -->", "invalid-line"),
        (ADMIN + "Disallow: admin/users", "path-missing-slash"),
        (ADMIN + "Dissallow: /admin/a", "misspelled-directive"),
        ("User-agent: AhrefsBot\nCrawl-delay: 5\n\n" + ADMIN, "accidental-group-merge"),
        ("User-agent: AhrefsBot\nCrawl-delay: 600", "long-crawl-delay"),
        ("User-agent: Googlebot\nUser-agent: Bingbot\nCrawl-delay: 5", "crawl-delay-ignored"),
        ("User-agent:\n" + shut_out("Nutch"), "empty-agent"),
        (STAR + "Disallow: /css/\nDisallow: /cms/\nAllow: /cms/*.css", "blocks-assets"),
        ("User-agent: Googlebot\nCrawl-delay: 5", "crawl-delay-ignored"),
        ("User-agent: Baiduspider\nCrawl-delay: 600", "long-crawl-delay"),
        (ADMIN + "Please do not crawl this site too fast.", "invalid-line"),
        (ADMIN + "Allow search engines to see the blog", "invalid-line"),
        (ADMIN + "Updated: May 2024", "unknown-directive"),
        (ADMIN + "Allow: .js", "path-missing-slash"),
        (ADMIN + "Disallow: /admin/app#/users", "comment-in-path"),
        (
            ADMIN + group(["Disallow: /admin/", "Disallow: /m/"], "Googlebot-Mobile\nUser-agent: Foo"),
            "device-agent",
        ),
        (shut_out(*"abcdefghi", "naver"), "brand-agent"),
        ("User-agent: Leech Disallow: /\n" + shut_out("Nutch"), "joined-lines"),
        (SHOP + group(["Disallow:"], "Googlebot-Image"), "group-drops-rules"),
        (SHOP + group(["Disallow: /sponsored/"], "Googlebot-News"), "group-drops-rules"),
        (SHOP + group(["Allow: /"], "Bingbot"), "group-drops-rules"),
        (SHOP + group(SHOP_RULES[:3], "GPTBot"), "group-drops-rules"),
        (STAR + "Disallow: /a/\n" + group(["Disallow: /a/b/"], "Googlebot"), "group-drops-rules"),
        (STAR + "Disallow: /\nAllow: /blog/\n" + group(["Disallow: /x"], "GPTBot"), "group-drops-rules"),
        (ADMIN + group(["Disallow: /sponsored/"], "Googlebot-News"), "group-drops-rules"),
        (group([*(f"Disallow: /p{n}/" for n in range(10)), "Disallow: /static/"]), "blocks-assets"),
        (STAR + "Disallow: /cgi-bin/\n" + group(["Disallow: /a"], "Bingbot"), "group-drops-rules"),
        (ADMIN + "Allow: .js\n" + shut_out("Nutch"), "path-missing-slash"),
        (STAR + "Disallow: /cms\nDisallow: /cms modules/\nAllow: /*?page=", "path-has-space"),
        (DRUPAL + "Disallow: /misc/\nAllow: /sites/default/files/js/", "blocks-assets"),
        (ADMIN + shut_out("Bingbot"), "blocks-everything"),
        (ADMIN + shut_out("Googlebot-Mobile"), "device-agent"),
        (ADMIN + group(["Disallow:"], "Google"), "brand-agent"),
        (STAR + "Disallow: /a b/\nDisallow: /a-b/", "path-has-space"),
        (STAR + "Disallow: /search?\nDisallow: /search\\?", "regex-in-path"),
        (STAR + "Disallow: /a/$%7Bhost%7D/", "misplaced-dollar"),
        (ADMIN + "ACAP-disallow-crawl: /admin/", "unknown-directive"),
        ("Sitemap: http:///s.xml\nSitemap: https://a.com/s.xml", "invalid-sitemap"),
        (b"User-agent: H\xe4kki\nDisallow: /", "bad-encoding"),
        (SHOP + group(["Disallow: /c", "Disallow: /*search"], "Googlebot"), "group-drops-rules"),
        (SHOP + "Disallow: /Resources/Dashboard/\n" + group(SHOP_RULES, "Googlebot"), "group-drops-rules"),
        (STAR + "Allow /", "missing-colon"),
        (STAR + "Disallow: /help/media/\nAllow: .js", "path-missing-slash"),
        (group(["Disallow: /a"], "Googlebot") + group(["Disallow: /b"], "Googlebot-Mobile"), "device-agent"),
        (ADMIN + "Allow: .png", "path-missing-slash"),
        (ADMIN + "LLM-Content: /llms.txt", "unknown-directive"),
        (ADMIN + "Policy: https://a.com/terms", "unknown-directive"),
        (ADMIN + "Disallow: /help/search#q=", "comment-in-path"),
        (ADMIN + "Disallow: /partners/#57934e047260", "comment-in-path"),
        ("Sitemap:\nSitemap: https://a.com/s.xml", "invalid-sitemap"),
        ("Sitemap: /s.xml\nSitemap: https://a.com/s.xml", "invalid-sitemap"),
        (STAR + "Disallow: /" + "a" * 1024, "past-yandex-limits"),
    ],
)
def test_notices(text, rule):
    assert levels(text) == [("notice", rule)]


@pytest.mark.parametrize(
    ("text", "rule", "words"),
    [
        (STAR + "Disallow: /*.pdf$/", "misplaced-dollar", "only as the last"),
        (shut_out("Apple Bot"), "agent-has-space", "Applebot does not obey"),
        (group(["Disallow: /a"], "Bingbot Mobile"), "agent-has-space", "applies to Bingbot itself"),
        (shut_out("GTPBot/1.0"), "invalid-agent", "GPTBot does not obey"),
        (shut_out("AhrefsBot,SlySearch"), "invalid-agent", "is a list"),
        (group(["Disallow: /a"], "Google"), "brand-agent", "Googlebot does not obey"),
        (shut_out("Baidu"), "brand-agent", "Baiduspider"),
        (shut_out("semrush"), "brand-agent", "SemrushBot"),
        (ADMIN + group(["Disallow:"], "GPTBot"), "group-drops-rules", "can crawl /admin/"),
        (ADMIN + group(["Allow: /"], "Twitterbot"), "group-drops-rules", "can crawl /admin/"),
        (ADMIN + group(["Disallow:"], "SeznamBot"), "group-drops-rules", "SeznamBot"),
        (
            ADMIN + group(["Crawl-delay: 5"], "msnbot"),
            "group-drops-rules",
            'Bingbot obeys the group for "msnbot"',
        ),
        (ADMIN + group(["Crawl-delay: 5"], "rogerbot"), "group-drops-rules", "rogerbot"),
        (shut_out("*") + group(["Disallow:"], "Googlebot"), "blocks-everything", "Bingbot"),
        ("User-agent: Bingbot\nCrawl-delay: 5\n\n" + ADMIN, "accidental-group-merge", "Bing is reported"),
        (SHOP + group(["Allow: /"], "GPTBot"), "group-drops-rules", "5 rules"),
        (SHOP + group(["Allow: /", "Crawl-delay: 1"], "Bingbot"), "group-drops-rules", "5 rules"),
        (SHOP + group(SHOP_RULES[:2], "Googlebot"), "group-drops-rules", "can crawl /checkout/"),
        (SHOP + "Disallow: /admin/\n" + group(SHOP_RULES, "Googlebot"), "group-drops-rules", "/admin/"),
        (
            SHOP + "Disallow: /admin/\n" + group(["Disallow:"], "Googlebot-Image"),
            "group-drops-rules",
            "/admin/",
        ),
        (
            STAR + "Disallow: /\nDisallow: /admin/\n" + group(["Allow: /"], "Googlebot\nUser-agent: Bingbot"),
            "group-drops-rules",
            "/admin/",
        ),
        (shut_out("*") + "Allow: /ads.txt", "blocks-everything", "nearly the whole site for Googlebot"),
        (
            shut_out("*") + "Allow: /.well-known/\nAllow: /_next/\nAllow: /*.css",
            "blocks-everything",
            "nearly",
        ),
        (shut_out("*") + "Allow: /static/\nAllow: /api/og\nAllow: /sitemap", "blocks-everything", "nearly"),
        (shut_out("*") + "Allow: /login\nAllow: /feed\nAllow: /about$", "blocks-everything", "nearly"),
        (shut_out("*") + "Allow: /apple-app-site-association", "blocks-everything", "nearly"),
        (STAR + "Allow: /\nDisallow: /*", "blocks-everything", "the whole site"),
        (group(["Allow: /", "Disallow: /*"], "GPTBot"), "overridden-rule", "is longer"),
        (STAR + "Disallow: /blog/#comments", "comment-in-path", '"Disallow: /blog/"'),
        (STAR + "Allow: /\nDisallow: /#57934e047260", "comment-in-path", '"Disallow: /"'),
        (ADMIN + "Block: /staff", "unknown-directive", "skip the line"),
        (ADMIN + "News-Sitemap: https://a.com/news", "unknown-directive", "skip the line"),
        (ADMIN + group(["Crawl-delay: 9", "", "Disallow: /a"], "MJ12bot"), "rule-in-wrong-group", '"/a"'),
        (ADMIN + shut_out("A") + "\nAllow: /admin/help\nDisallow: /a", "rule-in-wrong-group", '"/a"'),
        (ADMIN + shut_out("Bingbot", "AhrefsBot"), "blocks-everything", "for Bingbot"),
        ("".join(map(shut_out, [*"abcdefghi", "Bingbot"])), "blocks-everything", "for Bingbot"),
        (STAR + "Disallow: /$", "blocks-everything", "blocks the home page"),
        (
            "User-agent: Bingbot\nCrawl-delay: 5\n\n" + shut_out("MJ12bot"),
            "accidental-group-merge",
            "is reported",
        ),
        (
            ADMIN + shut_out("MJ12bot") + "\n# checkout\nDisallow: /checkout/",
            "rule-in-wrong-group",
            "/checkout/",
        ),
        (ADMIN + shut_out("MJ12bot") + "Disallow: /a\nDisallow: /b", "rule-in-wrong-group", "2 rules"),
        (ADMIN + shut_out("A") + "\nDisallow: /a\n\n" + shut_out("B"), "rule-in-wrong-group", '"A" (line 4)'),
        (ADMIN + group(["Allow: /", "", "Disallow: /a"], "AdsBot-Google"), "rule-in-wrong-group", "/a"),
        (
            ADMIN + group(["Disallow: /b", "Sitemap: https://a.com/s.xml", "Disallow: /a"], "AdsBot-Google"),
            "rule-in-wrong-group",
            '"/a"',
        ),
        (STAR + "Disallow: /plugins/\nAllow: .js", "path-missing-slash", "allows nothing"),
        (STAR + "Crawl-delay: 60", "long-crawl-delay", "1,440 pages a day"),
        (STAR + "Crawl-delay: 86401", "long-crawl-delay", "less than one page a day"),
        (STAR + "Disallow: /wp-content/plugins/", "blocks-assets", "/wp-content/plugins/"),
        (DRUPAL + "Disallow: /misc/\nDisallow: /themes/", "blocks-assets", "also on line 6"),
        (DRUPAL + "Disallow: /core/", "blocks-assets", "scripts and styles"),
        (DRUPAL + "Disallow: /themes/\nAllow: /core/*.css", "blocks-assets", "/themes/"),
        (DRUPAL + "Disallow: /sites/default/files/\nAllow: /core/*.css", "blocks-assets", "/files/"),
        (STAR + "Disallow: /_next/\nAllow: /vendor/js/", "blocks-assets", "/_next/"),
        (JOOMLA + "Disallow: /templates/", "blocks-assets", "/templates/"),
    ],
)
def test_warnings(text, rule, words):
    [finding] = [finding for finding in robots_lint.lint(text) if finding.severity != "notice"]
    assert (finding.severity, finding.rule) == ("warning", rule)
    assert words in finding.message


@pytest.mark.parametrize(
    "text",
    [
        shut_out("cbBot"),
        shut_out("OpenAI", "GPTBot"),
        shut_out("anthropic-ai", "ClaudeBot"),
        group(["Allow: /"], "ChatGPT-User"),
        STAR + "Crawl-delay: 59",
        shut_out("PestBot") + "Crawl-delay: 600",
        "User-agent: Yandex\nCrawl-delay: 600",
        STAR + "Disallow: /media/\nDisallow: /templates/\nDisallow: /core/",
        JOOMLA,
        shut_out("*") + "Allow: /blog/\nAllow: /docs/",
        shut_out("*") + "Allow: /$",
        ADMIN + shut_out("MJ12bot") + "\nDisallow: /admin/users",
        ADMIN + shut_out("MJ12bot") + "Allow: /blog/\n\nDisallow: /blog/drafts/",
        ADMIN + "User-agent: AdsBot-Google\n\nAllow: /\n\nDisallow: /a",
        STAR + "Disallow: /*?\nDisallow: /etc/\nDisallow: /trace.axd",
        STAR + "Disallow: /wp-admin/\nDisallow: /*?s=",
        STAR + "Disallow: /wp-admin/\nDisallow: /*?\nAllow: /*.css\nAllow: /*.js",
        DRUPAL + "Disallow: /core/\nAllow: /core/*.css$\nAllow: /core/*.js$",
        STAR + "Disallow: /*.xml\nSitemap: https://a.com/s.xml\nSitemap: https://b.com/s.xml",
        STAR
        + "Disallow: /s\nSitemap: https://cdn.com/s1\nSitemap: https://cdn.com/s2\nSitemap: https://a.com/m",
    ],
)
def test_silence(text):
    assert levels(text) == []


def test_a_delay_belongs_to_the_names_above_it():
    text = "User-agent: Bingbot\nCrawl-delay: 100\n\nUser-agent: YandexBot\nCrawl-delay: 400\n"
    assert [(f.line, f.message) for f in robots_lint.lint(text)] == [
        (2, "a delay of 100 seconds limits Bingbot to 864 pages a day")
    ]


def test_the_config_sets_one_level_for_all_of_a_rule():
    text = SHOP + group(["Disallow:"], "Twitterbot")
    assert [f.severity for f in lint(text, levels={"group-drops-rules": "error"}).findings] == ["error"]


@pytest.mark.parametrize(
    ("text", "rule", "words"),
    [
        (STAR + "Noindex: /a\nNoindex: /b\n", "noindex-directive", "also on line 3"),
        (STAR + "".join(f"Noindex: /{n}\n" for n in range(9)), "noindex-directive", "also on lines 3-10"),
        (STAR + "Disallow: a\nDisallow: b\nDisallow: c\n", "path-missing-slash", "lines 3-4"),
        ("Sitemap:\nhttps://a.com/s.xml\n", "invalid-sitemap", "on the next line"),
        ("User-agent:\n*\nDisallow: /a\n", "empty-agent", "on the next line"),
        ((STAR + "Disallow: /a\nDisallow: /b\n") * 2, "duplicate-group", "already has a group"),
        (
            ADMIN + group(["Disallow:"], "Yeti") + group(["Allow: /"], "Googlebot"),
            "group-drops-rules",
            "Googlebot has",
        ),
    ],
)
def test_one_mistake_is_one_finding(text, rule, words):
    [finding] = robots_lint.lint(text)
    assert finding.rule == rule
    assert words in finding.message


def test_two_mistakes_are_shown_on_their_own_lines():
    assert [f.line for f in robots_lint.lint(STAR + "Disallow: a\nDisallow: b\n")] == [2, 3]


def test_comments_still_silence_each_line_of_a_run():
    comment = " # robots-lint: ignore[noindex-directive]\n"
    result = lint(f"{STAR}Noindex: /a{comment}Noindex: /b\nNoindex: /c{comment}")
    assert ([(f.line, f.rule) for f in result.findings], result.suppressed) == ([(3, "noindex-directive")], 2)


def test_braces_in_a_path_hide_nothing(project):
    text = STAR + "Disallow: /{{x}}\nDisallow: /css/\nDisallow: /a\n" + group(["Disallow: /b"], "GPTBot")
    assert [rule for level, rule in levels(text) if level == "warning"] == [
        "blocks-assets",
        "group-drops-rules",
    ]
    assert levels(text, path="robots.txt.j2") == [("notice", "template-syntax")]
    project.write("robots.txt", text)
    assert "expectation-undecided" in project.run("--expect=/c must be allowed for *").out


def test_the_worst_comes_last_and_a_long_run_ends_with_a_table(project):
    project.write("a/robots.txt", STAR + "Disallow: a\nNoindex: /b\n")
    project.write("b/robots.txt", STAR + "".join(f"Host: {n}.com\n" for n in range(9)))
    lines = project.run().out.splitlines()
    assert [line.partition("[")[0] for line in lines if "]: " in line] == ["notice"] * 9 + [
        "warning",
        "error",
    ]
    assert [line.split() for line in lines[-6:-2]] == [
        ["level", "rule", "findings", "files"],
        ["notice", "obsolete-directive", "9", "1"],
        ["warning", "noindex-directive", "1", "1"],
        ["error", "path-missing-slash", "1", "1"],
    ]
    assert "findings  files" not in project.run("a").out


@pytest.mark.parametrize(
    "host",
    [
        "preview.example.com",
        "beta.*/",
        "staging.*",
        "*.example.com",
        "dev.example.co.uk/",
        "https://cdn.a.com/x",
        "example.de",
        "static.example",
        "shop.example.store",
        "admin.example.*",
        "http://*.example.com/",
        "localhost:3000",
        "192.168.1.1",
    ],
)
def test_a_host_name_gets_no_slash(host):
    [finding] = robots_lint.lint(f"{STAR}Disallow: {host}\n")
    assert (finding.severity, finding.rule, finding.fix) == ("warning", "path-missing-slash", None)
    assert "names a host" in finding.message


@pytest.mark.parametrize("name", ["login.php", "jquery.min.js", "backup.tar.gz", "index.*"])
def test_a_file_name_is_no_host(name):
    [finding] = robots_lint.lint(f"{STAR}Disallow: {name}\n")
    assert (finding.severity, finding.help) == ("error", f'write "/{name}"')


@pytest.mark.parametrize("line", ["Disallow", "Disallow /a /b", "/staff", "Googlebot", "// Disallow /a"])
def test_a_broken_directive_is_an_error(line):
    assert levels(ADMIN + line) == [("error", "invalid-line")]


def test_a_relative_sitemap_beside_another_is_an_error():
    assert levels("Sitemap: /news.xml\nSitemap: https://a.com/s.xml") == [("error", "invalid-sitemap")]


@pytest.mark.parametrize(
    "others", ["Disallow: /blog\nAllow: /blog/d", "Disallow: /\nAllow: /*.pdf\nAllow: /a/"]
)
def test_a_dead_rule_that_an_allow_leaves_open_is_an_error(others):
    assert levels(f"{STAR}{others}\nDisallow: blog/drafts/") == [("error", "path-missing-slash")]


def test_text_without_any_directive_is_an_error():
    assert levels("404 page not found") == [("error", "invalid-line")]


def test_a_comment_sign_that_closes_the_site():
    assert ("warning", "blocks-everything") in levels(STAR + "Allow: /\nDisallow: /*#*\n")


def test_one_small_allow_hides_no_closed_site(project):
    text = group(["Disallow:"], "Googlebot") + "\n" + group(["Allow: /ads.txt", "Disallow: /"])
    project.write("robots.txt", text)
    assert [rule for _, _, rule in project.findings("--unsafe-fixes")] == ["blocks-everything"]
    assert project.read("robots.txt") == text


def test_all_repeated_groups_are_one_finding():
    [finding] = robots_lint.lint("".join(shut_out(f"Bot{n % 40}x") * 2 for n in range(120)))
    assert (finding.rule, len(finding.message) < 200) == ("duplicate-group", True)
