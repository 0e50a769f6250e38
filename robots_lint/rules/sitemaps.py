"""Rules about Sitemap lines."""

from collections.abc import Iterator

from robots_lint.engine.advice import spell
from robots_lint.engine.findings import ERROR, OFF, WARNING
from robots_lint.engine.problem import TOP, Problem
from robots_lint.engine.registry import EVERYTHING, HABIT, rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol.fields import intended_field
from robots_lint.protocol.lines import SITEMAP
from robots_lint.protocol.urls import is_local_host, is_off_site, origin_of, web_host
from robots_lint.text import decode, in_full, quote

GOOD = "Sitemap: https://example.com/sitemap.xml"
_SOME_SITE = "https://example.com"
_MOST_COMPARED = 100


@rule("invalid-sitemap", ERROR, bad="Sitemap: /sitemap.xml", good=GOOD, hides=EVERYTHING, merges_from=HABIT)
def invalid_sitemap(file: RobotsText) -> Iterator[Problem]:
    """A sitemap is not an absolute `http://` or `https://` URL.

    Crawlers do not resolve a relative URL here, so they never fetch the sitemap. It is a notice where another
    line has the absolute URL, and for an empty line beside a valid one.
    """
    urls = [decode(line.value) for line in file.sitemaps[:_MOST_COMPARED]]
    listed = [url for url in urls if web_host(url)]
    for line in file.sitemaps:
        if line in file.wrapped:
            message = "the sitemap's URL is on the next line, so crawlers skip both lines"
            yield Problem(line.span, message, "join the two lines", file.unwrapping(line))
            continue
        value = decode(line.value)
        several = ",http" in value.partition("?")[0] or len(value.split()) > 1
        if web_host(value) and not several:
            continue
        origin = file.site or _SOME_SITE
        advice = f"write the absolute URL, such as {in_full(origin + '/sitemap.xml')}"
        if value[:1] in ("$", "%", "@", "["):
            advice = "make the build fill in the placeholder"
        elif several:
            advice = "write one URL per Sitemap line, with %20 for a space"
        elif value.startswith("//") or (
            web_host("https://" + value) and "/" in value and "." in value.split("/")[0]
        ):
            advice = f"write {in_full('https://' + value.lstrip('/'))}"
        elif value and ":" not in value:
            advice = f"write the absolute URL, such as {in_full(origin + '/' + value.lstrip('./'))}"
        span = line.value_span
        message = f"{quote(value, 80)} is not an absolute URL, so crawlers do not fetch this sitemap"
        if not value:
            span, message = line.span, "this Sitemap line has no URL, so crawlers skip it"
        tail = "/" + value.rpartition("://")[2].lstrip("./")
        is_listed = not several and any(url.endswith(tail) or not value for url in listed)
        if is_listed:
            advice = f"remove this {file.language.entry}"
        yield Problem(span, message, advice, minor=is_listed, merge_key=("sitemaps", several))


@rule(
    "sitemap-local-host",
    ERROR,
    bad="Sitemap: http://localhost:3000/sitemap.xml",
    good=GOOD,
    hides=("sitemap-other-host", "sitemap-blocked"),
    production_only=True,
)
def sitemap_local_host(file: RobotsText) -> Iterator[Problem]:
    """A sitemap is on a host that crawlers cannot reach.

    That is localhost, a loopback or private address, or a name under `.local` or `.test`. It usually comes
    from a build with development settings. It is a warning where the address comes from a variable that the
    deploy sets.
    """
    for line in file.sitemaps:
        host = web_host(decode(line.value))
        if host and is_local_host(host):
            yield Problem(
                line.value_span,
                f"crawlers cannot reach {quote(host)}, so they never get this sitemap",
                "use the site's public address",
            )


@rule(
    "sitemap-other-host",
    WARNING,
    bad="Sitemap: https://staging.example.com/sitemap.xml",
    good=GOOD,
    production_only=True,
    config='site = "https://example.com"',
)
def sitemap_other_host(file: RobotsText) -> Iterator[Problem]:
    """A sitemap's host, scheme or port differs from the site's address.

    That is allowed, but it is usually an old domain or a staging host. The address is `site` in the config, or
    the one in the framework's config; without either, the rule does not run. It is a notice where only `www.`
    or the scheme differs, as sites usually redirect those.
    """
    for line in file.sitemaps:
        url = decode(line.value)
        if file.site and is_off_site(url, file.site):
            yield Problem(
                line.value_span,
                f"this sitemap is on {quote(origin_of(url) or url)}, but the site is {quote(file.site)}",
                "use the site's own address, unless the sitemap really is hosted there",
                minor=_bare(origin_of(url) or url) == _bare(file.site),
            )


def _bare(origin: str) -> str:
    return origin.partition("://")[2].removeprefix("www.")


@rule(
    "missing-sitemap",
    OFF,
    bad="User-agent: *\nDisallow:",
    good="User-agent: *\nDisallow:\n" + GOOD,
    compares=True,
    production_only=True,
)
def missing_sitemap(file: RobotsText) -> Iterator[Problem]:
    """The file has no Sitemap line.

    Crawlers then find pages only through links, unless you submit the sitemap to them in another way.
    """
    meant = any(intended_field(line.name) == "Sitemap" for line in file.others)
    if not meant and not any(line.kind == SITEMAP for line in file.robots.lines):
        yield Problem(
            TOP,
            "the file lists no sitemap, so crawlers find pages only through links",
            f"add {spell(file.language, 'Sitemap', (file.site or _SOME_SITE) + '/sitemap.xml')}",
        )
