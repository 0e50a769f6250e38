"""Whether a finished robots.txt, built or served, says what a variant of its source says."""

import re
from typing import NamedTuple

from robots_lint.analysis.diff import Diff, diff_files
from robots_lint.analysis.records import RecordChange
from robots_lint.protocol.lines import FIELDS, SITEMAP, Line
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import is_local_host, origin_of, web_host
from robots_lint.sources.names import says_not_live
from robots_lint.sources.source import Source, Variant
from robots_lint.text import shorten

_IS_ABSOLUTE_URL = re.compile(r"https?://[^\s{}<>]+").fullmatch  # with no placeholder left in it


class MovedSitemap(NamedTuple):
    line: Line  # of the finished file
    what_it_does: str
    advice: str


def diff_with(variant: Variant, finished: RobotsFile) -> Diff:
    diff, robots = diff_files(variant.robots, finished), variant.robots
    # Only a build knows these values, so any line of their field may be the one.
    computed = {
        (_field(line), robots.text(line.value_span)) for line in robots.lines if not robots.is_literal(line)
    }
    open_fields, finished_fields = {field for field, _ in computed}, set(map(_field, finished.lines))

    def counts(record: RecordChange) -> bool:
        if record.field not in FIELDS.values() or (record.field == "Sitemap" and variant.sitemaps_vary):
            return False
        if record.change == "added":
            return record.field not in open_fields
        return (record.field, record.value) not in computed or record.field not in finished_fields

    return diff._replace(other=list(filter(counts, diff.other)))


def _field(line: Line) -> str | None:
    return FIELDS.get(b"sitemap" if line.kind == SITEMAP else line.name.lower())


def moved_sitemap(
    source: Source, variant: Variant, finished: RobotsFile, site: str | None
) -> MovedSitemap | None:
    """For files that agree, but for a Sitemap line whose address the build fills in.

    The repository's settings give the site's own address, unless that is a developer's or a preview's.
    """
    likely = [variant.robots.text(line.value_span) for line in variant.robots.sitemaps]
    found = {finished.text(line.value_span): line for line in finished.sitemaps}
    missing = [url for url in likely if url not in found and _IS_ABSOLUTE_URL(url) and _is_public(url)]
    others = [url for url in found if url not in likely and (site is None or origin_of(url) != site)]
    if not missing or not others:
        return None
    advice = "give the build the site's own address; if this one is right, set `site` to it in the config"
    if origin_of(others[0]) == origin_of(missing[0]):
        advice = f"build again from {source.label}, or change the name there"
    return MovedSitemap(
        found[others[0]],
        f"lists the sitemap {shorten(others[0], 200)}, but {source.label} gives {shorten(missing[0], 200)}",
        advice,
    )


def _is_public(url: str) -> bool:
    host = web_host(url)
    return host is not None and not is_local_host(host) and not says_not_live(host.partition(".")[0])
