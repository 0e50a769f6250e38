"""The pages, stylesheets and scripts that go on past what Googlebot reads."""

from collections.abc import Iterator

from robots_lint.check.site.blocked import users_of
from robots_lint.check.site.view import View, examples
from robots_lint.expectations.claims import Origin
from robots_lint.files.paths import shown
from robots_lint.project.config import Config, Remark
from robots_lint.site.pages import IMAGE, SCRIPT, STYLESHEET
from robots_lint.site.reading import CUT, Oversize
from robots_lint.text import count, join, shorten

_RULE = "page-too-large"
_FOR_A_PAGE = "split the page, or move inline styles, scripts and data: images into files of their own"
_LOSSES = {STYLESHEET: "the rest of its styles are lost", SCRIPT: "a script that is cut off does not run"}


def too_large(view: View, config: Config | None) -> Iterator[Remark]:
    """No line of robots.txt causes these, so each stands on its own file."""
    for file, line, message, advice in (*_pages(view), *_resources(view)):
        if not (config and _RULE in config.ignored(file)):
            yield Remark(_RULE, Origin(shown(file), line.__int__), message, advice, config)


def _opening(path: str, size: int) -> str:
    return f"{shorten(path)} has {size:,} bytes, and Googlebot reads only the first 2 MB"


def _pages(view: View) -> Iterator[tuple[str, int, str, str]]:
    folder = view.site.folder
    for name, oversize in view.site.oversize.items():
        file, path = folder.files[name], view.site.paths[name]
        if not view.blocker(path):
            message = f"{_opening(path, folder.size(file))}; {_beyond(oversize)}"
            yield file, oversize.line, message, _FOR_A_PAGE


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
    lost = ["its noindex"] * (whole.page.noindex and not seen.page.noindex)
    lost += ["its canonical link"] * (whole.page.canonical != seen.page.canonical)
    lost += (count(number, noun) for noun, number in numbers.items() if number > 0)
    if not lost:
        return "no link lies beyond the cut, but any text there is not indexed"
    return f"it never sees {join(lost, most=len(lost))}, nor the text beyond the cut"


def _resources(view: View) -> Iterator[tuple[str, int, str, str]]:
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
                yield (
                    file,
                    line,
                    message,
                    "minify it, or split it; the limit counts for each file, uncompressed",
                )
