"""A warning means that a real crawler does other than the author meant. One mistake is one finding."""

import pytest

import robots_lint
from tests.support import group, lint

STAR = "User-agent: *\n"
ADMIN = STAR + "Disallow: /admin/\n\n"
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
        (ADMIN + group(["Disallow:"], "Twitterbot"), "group-drops-rules"),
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
        (group(["Disallow: /a"], "Bingbot Mobile"), "agent-has-space", "hits Bingbot itself"),
        (shut_out("GTPBot/1.0"), "invalid-agent", "GPTBot does not obey"),
        (shut_out("AhrefsBot,SlySearch"), "invalid-agent", "is a list"),
        (group(["Disallow: /a"], "Google"), "brand-agent", "Googlebot does not obey"),
        (shut_out("Baidu"), "brand-agent", "Baiduspider"),
        (shut_out("semrush"), "brand-agent", "SemrushBot"),
        (ADMIN + group(["Disallow:"], "GPTBot"), "group-drops-rules", "GPTBot may fetch /admin/"),
        (ADMIN + group(["Disallow:"], "SeznamBot"), "group-drops-rules", "SeznamBot"),
        (
            ADMIN + group(["Crawl-delay: 5"], "msnbot"),
            "group-drops-rules",
            'Bingbot (which answers to "msnbot")',
        ),
        (ADMIN + group(["Crawl-delay: 5"], "rogerbot"), "group-drops-rules", "rogerbot"),
        (shut_out("*") + group(["Disallow:"], "Googlebot"), "blocks-everything", "Bingbot"),
        ("User-agent: Bingbot\nCrawl-delay: 5\n\n" + ADMIN, "accidental-group-merge", "Bing is reported"),
        (STAR + "Crawl-delay: 60", "long-crawl-delay", "1,440 pages a day"),
        (STAR + "Crawl-delay: 86401", "long-crawl-delay", "less than a page a day"),
        (STAR + "Disallow: /wp-content/plugins/", "blocks-assets", "/wp-content/plugins/"),
        (DRUPAL + "Disallow: /misc/\nDisallow: /themes/", "blocks-assets", '"Disallow: /themes/" (line 6)'),
        (DRUPAL + "Disallow: /core/", "blocks-assets", "/core/misc/drupal.js"),
        (JOOMLA + "Disallow: /templates/", "blocks-assets", "/templates/"),
    ],
)
def test_warnings(text, rule, words):
    [finding] = robots_lint.lint(text)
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
        DRUPAL + "Disallow: /core/\nAllow: /core/*.css$\nAllow: /core/*.js$",
        STAR + "Disallow: /*.xml\nSitemap: https://a.com/s.xml\nSitemap: https://b.com/s.xml",
    ],
)
def test_silence(text):
    assert levels(text) == []


def test_a_delay_belongs_to_the_names_above_it():
    text = "User-agent: Bingbot\nCrawl-delay: 100\n\nUser-agent: YandexBot\nCrawl-delay: 400\n"
    assert [(f.line, f.message) for f in robots_lint.lint(text)] == [
        (2, "a delay of 100 seconds leaves Bingbot 864 pages a day at most")
    ]


def test_the_config_sets_one_level_for_all_of_a_rule():
    text = ADMIN + group(["Disallow:"], "Twitterbot")
    assert [f.severity for f in lint(text, levels={"group-drops-rules": "error"}).findings] == ["error"]


@pytest.mark.parametrize(
    ("text", "rule", "words"),
    [
        (STAR + "Noindex: /a\nNoindex: /b\n", "noindex-directive", 'also "Noindex: /b" (line 3)'),
        (STAR + "".join(f"Noindex: /{n}\n" for n in range(9)), "noindex-directive", "8 more lines (3-10)"),
        (STAR + "Disallow: a\nDisallow: b\nDisallow: c\n", "path-missing-slash", "(line 4)"),
        ("Sitemap:\nhttps://a.com/s.xml\n", "invalid-sitemap", "on the next line"),
        ("User-agent:\n*\nDisallow: /a\n", "empty-agent", "on the next line"),
        ((STAR + "Disallow: /a\nDisallow: /b\n") * 2, "duplicate-group", "already has a group"),
        (
            ADMIN + group(["Disallow:"], "Yeti") + group(["Allow: /"], "Googlebot"),
            "group-drops-rules",
            "Googlebot may",
        ),
    ],
)
def test_one_mistake_is_one_finding(text, rule, words):
    [finding] = robots_lint.lint(text)
    assert finding.rule == rule
    assert words in finding.message


def test_two_slips_stand_on_their_own_lines():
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
