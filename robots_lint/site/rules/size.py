"""The pages, stylesheets and scripts that go on past what Googlebot reads."""

from collections.abc import Iterator

from robots_lint.engine.problem import Place, Problem
from robots_lint.files.paths import shown
from robots_lint.site.model import CUT, IMAGE, SCRIPT, STYLESHEET, Oversize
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
    yield from _pages(view)
    yield from _resources(view)


def _opening(path: str, size: int) -> str:
    return f"{shorten(path)} has {size:,} bytes, and Googlebot reads only the first 2 MB"


def _pages(view: SiteView) -> Iterator[Problem]:
    folder = view.site.folder
    for name, oversize in view.site.oversize.items():
        file, path = folder.files[name], view.site.paths[name]
        if not view.blocker(path):
            message = f"{_opening(path, folder.size(file))}; {_beyond(oversize)}"
            yield Problem(Place(shown(file), oversize.line), message, _FOR_A_PAGE)


def _beyond(oversize: Oversize) -> str:
    seen, whole = oversize.seen, oversize.whole
    if whole is None:
        return "the rest is not indexed, and its links are not followed"
    numbers = {
        "hreflang link": len(whole.page.alternates) - len(seen.page.alternates),
        "JSON-LD block": whole.data_blocks - seen.data_blocks,
        "link": len(whole.links - seen.links),
        **{
            kind: len(whole.page.needs.get(kind, ())) - len(seen.page.needs.get(kind, ()))
            for kind in (STYLESHEET, SCRIPT, IMAGE)
        },
    }
    lost = []
    if whole.page.noindex and not seen.page.noindex:
        lost.append("its noindex")
    if whole.page.canonical != seen.page.canonical:
        lost.append("its canonical link")
    lost += (count(number, noun) for noun, number in numbers.items() if number > 0)
    if not lost:
        return "no link lies beyond the cut, but any text there is not indexed"
    return f"it never sees {join(lost, most=len(lost))}, nor the text beyond the cut"


def _resources(view: SiteView) -> Iterator[Problem]:
    folder = view.site.folder
    for kind, loss in _LOSSES.items():
        by_file: dict[str, tuple[str, set[str]]] = {}
        for path, users in sorted(users_of(view, kind).items()):
            if (file := folder.find(path)) and not view.blocker(path):
                by_file.setdefault(file, (path, set()))[1].update(users)
        for file, (path, pages) in by_file.items():
            if (size := folder.size(file)) > CUT:
                line = folder.snapshot.read_start(file, CUT).count(b"\n") + 1
                message = (
                    f"the {kind} {_opening(path, size)}; {loss}, "
                    f"which can break {count(len(pages), 'page')} ({examples(pages)})"
                )
                yield Problem(Place(shown(file), line), message, _FOR_A_RESOURCE)
