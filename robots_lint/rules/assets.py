"""Rules about blocking what Googlebot needs in order to see the site."""

import os
import re
from collections.abc import Iterator

from robots_lint.analysis.proofs import blocks_site
from robots_lint.engine.findings import WARNING, Advice, Fix
from robots_lint.protocol.patterns import PathRule, matches
from robots_lint.rules.context import Context
from robots_lint.rules.registry import Problem, rule
from robots_lint.rules.rendering import blocked_assets, blocked_sitemaps
from robots_lint.text import encode, join, quote

# Folders that hold a site's fonts and images too.
_OPENINGS = {"/_next": ("/_next/static/", "/_next/image")}


@rule(
    "blocks-assets",
    WARNING,
    bad="User-agent: *\nDisallow: /_next/",
    good="User-agent: *\nDisallow: /_next/\nAllow: /_next/static/",
    compares=True,
)
def blocks_assets(file: Context) -> Iterator[Problem]:
    """A rule that is aimed at styles or scripts applies to Googlebot.

    Google renders pages as a browser does. Without their CSS and JavaScript it may see a broken or
    empty page, and rank that. The rule knows the usual folders, and those of WordPress, Drupal and Joomla. It is
    a notice where Allow lines open the styles or scripts of other folders, as pages then likely use those.
    """
    rules = file.robots.rules_for("Googlebot")
    has_looked = any(
        rule.allow and len(rule.pieces[0]) > 1 and re.search(r"\*\.(?:css|js)\b", rule.pattern)
        for rule in rules.rules
    )
    for blocking, urls in () if blocks_site(rules) else blocked_assets(file, rules):
        yield Problem(
            blocking.line.span,
            f"Googlebot may not fetch files such as {urls[0]}, so it cannot render pages that need them",
            "let Googlebot fetch the styles and scripts that pages load",
            minor=has_looked
            and "/app." in urls[0]
            and not any(rule.allow and matches(rule.pieces, urls[0]) for rule in rules.near(urls[0])),
            kin="assets",
            facts=[(blocking.pattern, "")],
            options=[_reopening(file, blocking, urls)],
        )


def _reopening(file: Context, blocking: PathRule, urls: list[str]) -> Advice:
    folder = blocking.pattern.rstrip("*")
    if "*" in folder or folder.endswith("$"):
        # An empty rule keeps the group from running on into the next.
        emptied = Fix(False, "", (file.removal(blocking.line), file.insertion(blocking.line, b"Disallow:")))
        return Advice("remove the rule", emptied, _only_opens, by_hand=True)
    folder = folder.rstrip("/")
    start = folder + "/" * urls[0].startswith(folder + "/")
    patterns = (f"{start}*{os.path.splitext(url.partition('?')[0])[1]}" for url in urls)
    lines = [f"Allow: {pattern}" for pattern in dict.fromkeys(_OPENINGS.get(folder, patterns))]
    fix = Fix(False, "", (file.insertion(blocking.line, file.newline.join(map(encode, lines))),))
    return Advice(
        f"remove the rule, or add {join(list(map(quote, lines)))} below it", fix, _only_opens, by_hand=True
    )


def _only_opens(agent: str, now: str) -> bool:
    return now == "allowed"


@rule(
    "sitemap-blocked",
    WARNING,
    bad="User-agent: *\nDisallow: /*.xml$\nSitemap: https://example.com/sitemap.xml",
    good="User-agent: *\nDisallow: /*.xml$\nAllow: /sitemap.xml\nSitemap: https://example.com/sitemap.xml",
    compares=True,
)
def sitemap_blocked(file: Context) -> Iterator[Problem]:
    """The file blocks its own sitemap for Googlebot.

    Google obeys robots.txt when it fetches a sitemap. Sitemaps on another host than `site` are left
    out; without `site`, the host that most Sitemap lines name is taken for the site's.
    """
    rules = file.robots.rules_for("Googlebot")
    elsewhere = "" if file.site else "; if the sitemap is on another site, set `site` in the config"
    for line, path, deciding in () if blocks_site(rules) else blocked_sitemaps(file, rules):
        allow = "Allow: " + path + "*" * (len(deciding.pattern) - len(path))
        fix = Fix(False, "", (file.insertion(deciding.line, encode(allow)),))
        yield Problem(
            line.value_span,
            f"Googlebot may not fetch this sitemap: {file.robots.cite(deciding.line)} blocks it",
            "narrow that rule" + elsewhere,
            related=(deciding.line, "blocked"),
            kin=("sitemaps", deciding),
            facts=[(path, "")],
            options=[Advice(f"add {quote(allow)} to that group{elsewhere}", fix, _only_opens, by_hand=True)],
        )
