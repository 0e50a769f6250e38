import pytest

import robots_lint
from tests.support import group, lint, rule_names

STAR = "User-agent: *\n"

CORRECT_LINES = [
    "Disallow:",
    "Allow: /",
    "disallow:/a\t# note",
    "Disallow: /a# note",
    "Disallow: /menü/",
    "Disallow: /women\u2019s",
    "Disallow: /\u0645\u06cc\u200c\u0631\u0648\u0645",
    "Disallow: /\u5206\u7c7b\uff1a\u4e66",
    "Disallow: /wiki/Sitemap:Help",
    "Disallow: /wiki/User-agent:*",
    "Disallow: /*?filter[color]=",
    "Disallow: /.*",
    "Disallow: /*%",
    "Disallow: /%",
    "Disallow: /100%",
    "Disallow: /a%2",
    "Disallow: /*%2C*",
    "Disallow: /*.json",
    "Disallow: /admin/js/",
    "Crawl-delay: 0.5",
    "Clean-param: ref&sid /shop/*.php",
    "Content-Signal: /blog/ search=yes, ai-train=no, brand-new=maybe",
    "Content-Usage: /a train-ai=n",
    "License: https://example.com/license.xml",
    "Schemamap: https://example.com/schema.xml",
    "Sitemap: https://bücher.example:8443/sitemap.xml?a=1",
    "\u00a0",
    "# Disallow: x y \udcff",
]


@pytest.mark.parametrize("line", CORRECT_LINES)
def test_correct_lines(line):
    assert rule_names(f"{STAR}Disallow: /private\n{line}\n") == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# comments alone",
        STAR + "Disallow: /wp-includes/\nAllow: /wp-includes/js/\nAllow: /wp-includes/css/\n",
        STAR + "\n\nDisallow: /a\r\n\r\nAllow: /a/b",
        STAR + "Disallow:\n\nUser-agent: Bingbot\n",
        group(["Disallow: /"], "MJ12bot") + group(["Disallow: /"], "MJ13bot") + group(["Disallow: /"], "a.b"),
        STAR
        + "Disallow: /a\n"
        + group(["Allow: /"], "Google-Extended")
        + group(["Allow: /"], "AdsBot-Google"),
        STAR + "Disallow: /api/\n" + group(["Allow: /api/"], "Twitterbot"),
        STAR + "Disallow: /assets/\nAllow: /assets/*.js\nAllow: /assets/*.css\n",
        "User-agent: Bingbot\nCrawl-delay: 5\nUser-agent: *\nDisallow:\n",
        STAR + "Disallow: /a/\nAllow: /a/index.html\nDisallow: /a/index.html*\n",
    ],
)
def test_correct_files(text):
    assert rule_names(text) == []


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        ("Disallow: /a Disallow: /b", "joined-lines"),
        ("Disallow: /aDisallow: /b", "joined-lines"),
        ("Disallow: /a\\nAllow: /b", "joined-lines"),
        ("Sitemap: https://a.com/1.xml Sitemap: https://a.com/2.xml", "joined-lines"),
        ("Disallow\uff1a/a", "invisible-character"),
        ("Disallow\uff1a https://a.com/", "invisible-character"),
        ("Disallow: \u201c/a b\u201d", "invisible-character"),
        ("\ufeffDisallow: /a", "invisible-character"),
        ("Disallow: /a\u200b", "invisible-character"),
        ("Disallow: /a\0b", "invisible-character"),
        ("Disallow: my files$/", "path-missing-slash"),
        ("Disallow: ^/a/[0-9]+$", "path-missing-slash"),
        ("Disallow: /a /b", "path-has-space"),
        ("Disallow: /(a|b)$/", "regex-in-path"),
        ("Disallow: /%61dmin", "bad-percent-escape"),
        ("Disallow: /100%$", "bad-percent-escape"),
        ("Alow: /a", "misspelled-directive"),
        ("Disallow; /a", "misspelled-directive"),
        ("Disallowed: /a", "misspelled-directive"),
        ("Crawl delay: 5", "misspelled-directive"),
        ("Sitemap https://a.com/s.xml", "ambiguous-directive"),
        ("AllowAITraining: no", "ambiguous-directive"),
        ("Disallow", "invalid-line"),
        ("two words", "invalid-line"),
        ("https://a.com/s.xml", "invalid-line"),
        ("Sitemap: ftp://a.com/s.xml", "invalid-sitemap"),
        ("Sitemap: https:///s.xml", "invalid-sitemap"),
        ("Sitemap: https://https://a.com/s.xml", "invalid-sitemap"),
        ("Sitemap: http://192.168.0.5/s.xml", "sitemap-local-host"),
        ("Sitemap: http://[::1]:80/s.xml", "sitemap-local-host"),
        ("Sitemap: https://shop.test/s.xml", "sitemap-local-host"),
        ("Content-Signal: search=maybe", "invalid-value"),
        ("Content-Usage: train-ai", "invalid-value"),
        ("Content-Signal: " + "a=yes, " * 60 + "!", "invalid-value"),
        ("Content-Usage: " + "a=y, " * 60 + "!", "invalid-value"),
        ("Disallow: /a Host: a.com", "joined-lines"),
        ("Disallow: /(.*)/x", "regex-in-path"),
        ("Disallow: /*.min.js", "blocks-assets"),
        ("Sitemap: https://a.com/1.xml,https://a.com/2.xml", "invalid-sitemap"),
        ("User-agent: Googlebot;\nDisallow: /a", "invalid-agent"),
        ("Allow: /\nUser-agent: Googlebot\nHost2: x\nUser-agent: Yeti\nCrawl-delay: 5", "unknown-directive"),
        ("Clean-param: /shop/ ref", "invalid-value"),
        ("License: /license.xml", "invalid-value"),
        ("Disallow: /*.css$", "blocks-assets"),
        ("Disallow: /café\nDisallow: /caf%c3%a9", "duplicate-rule"),
        ("Allow: /a\nDisallow: /a", "allow-disallow-conflict"),
        ("User-agent: Googlebot, Bingbot\nDisallow: /a", "invalid-agent"),
        ("User-agent: *bot\nDisallow: /a", "invalid-agent"),
        ("User-agent: Mozilla/5.0 (compatible; GPTBot/1.0)\nDisallow: /a", "invalid-agent"),
        ("Disallow: /a\nUser-agnet: Foo\nDisallow: /a", "misspelled-directive"),
        ("Disallow: /a\nUser-agent: Googelbot\nDisallow: /b", "misspelled-agent"),
        ("Disallow: /a\nUser-agent: Googlebot-Mobile\nDisallow: /b", "device-agent"),
        ("Disallow: /a\nUser-agent: Bingbot\nCrawl-delay: 5", "group-drops-rules"),
        ("Disalow: /a\nUser-agent: Foo\nDisallow: /", "misspelled-directive"),
        ("Dsallow: /a\nUser-agent: Foo\nDisallow: /b", "misspelled-directive"),
        ("<<<<<<< HEAD\nDisallow: /a\n||||||| base\n=======\nDisallow: /a\n>>>>>>> b", "merge-conflict"),
    ],
)
def test_one_mistake_gives_one_finding(lines, rule):
    assert rule_names(f"{STAR}{lines}\n") == [rule]


@pytest.mark.parametrize(
    ("data", "rule"),
    [
        ((STAR + "Disallow: a").encode("utf-16"), "bad-encoding"),
        ((STAR + "Disallow: a").encode("utf-16-be"), "bad-encoding"),
        (b"{\\rtf1\\ansi User-agent: *\\\nDisallow: /}", "not-robots-txt"),
        (b"\xef\xbb\xbf<html><script>let a = `${b}` \xff</script>\nx y z", "not-robots-txt"),
        (bytes(range(256)), "not-robots-txt"),
        (b"Usr-agent: *\nDisallow: /a\nDisallow: /b\n", "misspelled-directive"),
        (b"Disallow: /a\nDisallow: /b\n", "rule-outside-group"),
    ],
)
def test_one_finding_for_a_whole_file(data, rule):
    assert rule_names(data) == [rule]


def test_messages_say_what_google_does():
    def message(text):
        return robots_lint.lint(text)[0].message

    assert "applies to Googlebot itself" in message("User-agent: Googlebot Image\n")
    assert "Google accepts it" in message(STAR + "Dissallow: /a")
    assert "shares this group" in robots_lint.lint(STAR + "\n" + group(["Disallow: /"], "GPTBot"))[0].help
    assert "; crawlers skip the line" in message(STAR + "Alow: /a")
    dropped = message(STAR + "Disallow: /a/\nDisallow: /*.pdf$\n" + group(["Disallow: /a/"], "GPTBot"))
    assert dropped == (
        'GPTBot has its own group, so it ignores the 2 rules under "User-agent: *" and can crawl /page.pdf'
    )


def test_columns_count_characters_and_skip_the_bom():
    finding = robots_lint.lint("\ufeffUser-agent: é x\n")[1]
    assert (finding.line, finding.column, finding.end_column) == (1, 13, 16)


@pytest.mark.parametrize(
    ("name", "closed", "fires"),
    [
        ("test/robots.txt", [], True),
        ("robots.device.txt", [], True),
        ("robots-dev.txt", [], False),
        ("robots-nonproduction.txt", [], False),
        ("robots.non-prod.txt", [], False),
        ("robots_pre_production.txt", [], False),
        ("robots-noindex.txt", [], False),
        ("robots-production.txt", [], True),
        ("robots.txt", ["@default"], False),
        ("robots.txt", ["GPTBot"], True),
        ("robots.txt", ["Googlebot"], True),
    ],
)
def test_blocks_everything_unless_it_is_meant(name, closed, fires):
    assert bool(lint(STAR + "Disallow: /", name, closed=closed).findings) == fires
