"""Keys that a framework never prints."""

import pytest

from robots_lint.files.disk import Disk
from robots_lint.sources.loading import read_source
from robots_lint.sources.source import Setup


def read(project, name, code):
    return read_source(Disk(), str(project.write(name, code)), Setup(str(project.path)))


def dropped(source):
    assert all(source.data[slice(*key.span)].strip(b"'").decode() == key.key for key in source.dropped_keys)
    return [(key.key, key.meant) for key in source.dropped_keys]


@pytest.mark.parametrize(
    ("result", "keys"),
    [
        (
            "rules: { userAgent: '*', allow: '/', disallow: [], crawlDelay: 1, other: { A: 1 } }, host: 'a'",
            [],
        ),
        ("rules: { disalow: '/a' }", [("disalow", "disallow")]),
        ("rules: [{ useragent: 'A', Allow: '/' }]", [("useragent", "userAgent"), ("Allow", "allow")]),
        (
            "rules: { 'crawl-delay': 1 }, sitemaps: []",
            [("crawl-delay", "crawlDelay"), ("sitemaps", "sitemap")],
        ),
        (
            "rules: { sitemap: 'a', path: '/' }, disallow: '/'",
            [("sitemap", ""), ("path", ""), ("disallow", "")],
        ),
        ("rule: { disallow: '/' }", [("rule", "rules")]),
        ("rules: process.env.A ? { alow: '/' } : { allow: '/' }", [("alow", "allow")]),
    ],
)
def test_next(project, result, keys):
    assert dropped(read(project, "app/robots.ts", f"export default () => ({{ {result} }})")) == keys


@pytest.mark.parametrize(
    ("config", "keys"),
    [
        ("generateRobotsTxt: true, changefreq: 'daily', exclude: [], mine: 1", []),
        (
            "generateRobotsTxt: true, robotsTxtOptions: { policies: [{ disalow: '/' }] }",
            [("disalow", "disallow")],
        ),
        ("generateRobotsTxt: true, robotsTxtOptions: { Policies: [] }", [("Policies", "policies")]),
        ("generateRobotsTxt: true, robotTxtOptions: {}", [("robotTxtOptions", "robotsTxtOptions")]),
        ("generateRobotsTxt: true, policies: []", [("policies", "")]),
        ("generateRobotsTXT: true", [("generateRobotsTXT", "generateRobotsTxt")]),
    ],
)
def test_next_sitemap(project, config, keys):
    source = read(
        project, "next-sitemap.config.js", f"module.exports = {{ siteUrl: 'https://a.com', {config} }}"
    )
    assert dropped(source) == keys
    assert not source.serving.is_unrelated


def test_a_config_for_the_sitemap_alone_is_no_source(project):
    source = read(project, "next-sitemap.config.js", "module.exports = { generateRobotsTxt: false }")
    assert source.serving.is_unrelated
