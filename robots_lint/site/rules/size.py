"""The pages, stylesheets and scripts that go on past what Googlebot reads."""

from collections.abc import Iterator

from robots_lint.engine.problem import Problem
from robots_lint.site.model import SCRIPT, STYLESHEET, Oversize
from robots_lint.site.rules.blocked import users_of
from robots_lint.site.view import BUILT_FILE, GOOD, HOME_PAGE, SiteView, examples, site_rule
from robots_lint.text import count, join, shorten

_FOR_A_RESOURCE = "minify it, or split it; the limit counts for each file, uncompressed"
_FOR_A_PAGE = "split the page, or move inline styles, scripts and data: images into files of their own"
_LOSSES = {STYLESHEET: "the rest of its styles are lost", SCRIPT: "a script that is cut off does not run"}


@site_rule(
    "page-too-large",
    bad='<p><2,000,000 more characters></p>\n<a href="/next/">Next</a>',
    good='<p>Text</p>\n<a href="/next/">Next</a>',
    names=(HOME_PAGE, HOME_PAGE),
    beside={BUILT_FILE: GOOD},
)
def page_too_large(view: SiteView) -> Iterator[Problem]:
    """A crawlable page, stylesheet or script goes on past the 2 MB that Googlebot reads.

    The rest is dropped: its text is not indexed, and its links are not followed. The size counts
    before compression. The finding is on the line of the cut.
    """
    if view.site.oversize:
        yield from _pages(view)
        yield from _resources(view)


def _opening(path: str, oversize: Oversize) -> str:
    size = "is too large" if oversize.size is None else f"has {oversize.size:,} bytes"
    return f"{shorten(path)} {size}, and Googlebot reads only the first 2 MB"


def _pages(view: SiteView) -> Iterator[Problem]:
    for path, oversize in view.site.oversize.items():
        if path in view.site.pages and not view.blocker(path):
            yield Problem(oversize.place, f"{_opening(path, oversize)}; {_beyond(oversize)}", _FOR_A_PAGE)


def _beyond(oversize: Oversize) -> str:
    if oversize.lost is None:
        return "the rest is not indexed, and its links are not followed"
    if not oversize.lost:
        return "no link lies beyond the cut, but any text there is not indexed"
    return f"it never sees {join(oversize.lost, most=len(oversize.lost))}, nor the text beyond the cut"


def _resources(view: SiteView) -> Iterator[Problem]:
    site = view.site
    for kind, loss in _LOSSES.items():
        # One file can have several URLs, which differ in their query.
        by_file: dict[Oversize, tuple[str, set[str]]] = {}
        for path, users in sorted(users_of(view, kind).items()):
            target = site.follow(path)
            if target in site.oversize and target not in site.pages and not view.blocker(path):
                by_file.setdefault(site.oversize[target], (path, set()))[1].update(users)
        for oversize, (path, pages) in by_file.items():
            message = (
                f"the {kind} {_opening(path, oversize)}; {loss}, "
                f"which can break {count(len(pages), 'page')} ({examples(pages)})"
            )
            yield Problem(oversize.place, message, _FOR_A_RESOURCE)
