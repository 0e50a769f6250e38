"""What a framework does with a file, and the words for one that it does not serve."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.sources.frameworks import layers
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.source import Doubt, Serving

if TYPE_CHECKING:
    from robots_lint.sources.templates.facts import Facts


def no_facts() -> "Facts":
    from robots_lint.sources.templates.facts import Facts

    return Facts()


class Placement(NamedTuple):
    serving: Serving = Serving()
    copier: str = ""  # the framework, if it serves the file as it is, tags and all
    engine: str = ""  # that renders it, if the framework says
    facts: Callable[[], "Facts"] = no_facts
    layouts: tuple[bytes, ...] = ()  # that are wrapped around it, the innermost first
    cure: str = "write the values out"  # what to do about tags that the copier does not render


def when_used(read: Callable[[], object]) -> Callable[[], object]:
    """For `Facts`: data that is read when a template uses it. If it cannot be, that variant is undecided."""

    def value() -> object:
        from robots_lint.sources.symbolic.values import Unsupported

        try:
            return read()
        except CannotTell as unknown:
            raise Unsupported((0, 0), unknown.reason) from None

    return value


def served(site: FrameworkSite) -> Serving:
    return Serving(site.folder.path)


def not_served(site: FrameworkSite, reason: str, advice: str, *, is_made: bool = False) -> Serving:
    return Serving(site.folder.path, reason, advice, is_made=is_made)


def in_doubt(site: FrameworkSite, unknown: CannotTell) -> Serving:
    return Serving(site.folder.path, doubt=Doubt((0, 0), unknown.reason, layers.cannot_tell(unknown).advice))
