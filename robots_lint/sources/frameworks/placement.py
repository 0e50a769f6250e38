"""What a framework does with a file, and the words for one that it does not serve."""

from collections.abc import Callable
from typing import NamedTuple

from robots_lint.files.paths import shown
from robots_lint.sources.frameworks.detection import Site
from robots_lint.sources.source import Serving
from robots_lint.sources.templates.facts import Facts


class Placement(NamedTuple):
    serving: Serving = Serving()
    copier: str = ""  # the framework, if it serves the file as it stands, tags and all
    engine: str = ""  # that renders it, if the framework says
    facts: Callable[[], Facts] = Facts
    layouts: tuple[bytes, ...] = ()  # that are wrapped around it, the innermost first


def served(site: Site) -> Serving:
    return Serving(site.folder.path)


def not_served(site: Site, reason: str, advice: str, *, is_made: bool = False) -> Serving:
    return Serving(site.folder.path, reason, advice, is_made=is_made)


def under_base_path(site: Site, base: str, config: str) -> Serving:
    base = "/" + base.strip("/")
    reason = f"{config} puts the site under {base}/, and crawlers ask only for /robots.txt"
    advice = (
        f'put the rules into the robots.txt at the root of the host, each starting with "{base}/"; '
        'if a rewrite serves this one there, set file-not-served = "off" under [rules]'
    )
    return not_served(site, reason, advice, is_made=True)


def beaten(site: Site, winner: str, how: str) -> Serving:
    """`winner` is a name in the site. `how` has a `{}` for it."""
    path = site.folder.locate(winner)
    reason = how.format(shown(path))
    return Serving(site.folder.path, reason, "keep one of them, with all the rules", rival=path, winner=path)
