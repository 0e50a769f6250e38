"""The files from which Next.js answers a URL with text: those in public/, route handlers, API routes and pages."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, CannotTell, FrameworkSite
from robots_lint.sources.frameworks.framework import ProgramType
from robots_lint.sources.frameworks.layers import (
    Layer,
    Stage,
    also_answers,
    answers,
    cannot_tell,
    may_intercept,
    turns_away,
    unreadable,
)
from robots_lint.sources.frameworks.next.config import (
    CONFIG,
    is_export,
    may_have_page_extension,
    router_folder,
)
from robots_lint.sources.frameworks.next.metadata import METADATA_FILE
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER

if TYPE_CHECKING:
    from robots_lint.sources.javascript.interpreter import Interpreter
    from robots_lint.sources.symbolic.values import Text

_WRITES_TO_RES = re.compile(rb"\.(?:end|write|send)\(")
_COPIES_STANDALONE = re.compile(rb"(?m)^COPY [^\n]*/standalone\b")
_COPIES_ALL = re.compile(rb"(?m)^COPY --from\S+ (?:--\S+ )*(?:\S*/app|/\w+)/?\.? ")


def _page(interpreter: "Interpreter") -> "Text":
    from robots_lint.sources.javascript.calls import REQUEST
    from robots_lint.sources.javascript.objects import UNDEFINED, Record
    from robots_lint.sources.javascript.responses import NodeResponse, call_on_demand, node_request
    from robots_lint.sources.symbolic.values import Unsupported, unknown

    handler = interpreter.export("getServerSideProps")
    if handler is UNDEFINED:
        reason = "it has no export `getServerSideProps`, from which a page can answer with text"
        raise Unsupported((0, 0), reason, "write the text to `res` there")
    response = NodeResponse(interpreter)
    context = Record(req=node_request(), res=response.value)
    context.rest = unknown(REQUEST, (0, 0))
    _, span = call_on_demand(interpreter, handler, [context])
    return response.text(span)


def _api_route(interpreter: "Interpreter") -> "Text":
    """One for the edge runtime gets no `res`, and returns a Response."""
    from robots_lint.sources.javascript.objects import Reply
    from robots_lint.sources.javascript.responses import (
        NodeResponse,
        call_on_demand,
        node_request,
        text_of_result,
    )

    response = NodeResponse(interpreter)
    args: list[object] = [node_request(), response.value]
    result, span = call_on_demand(interpreter, interpreter.export("default"), args)
    if isinstance(result, Reply) and b"edge" in interpreter.main.data:
        return text_of_result(interpreter.run, result, span)
    return response.text(span)


_PAGE = ProgramType(ROUTE_HANDLER.kind, _page)
_API_ROUTE = ProgramType(ROUTE_HANDLER.kind, _api_route)


def own_layers(site: FrameworkSite) -> list[Layer]:
    """What is at /robots.txt itself, the winner first. The config is asked only where there are rivals."""
    app = router_folder(site, "app")
    made = []
    if site.folder.has_file(f"{app}/robots.txt"):
        made.append(answers(f"{app}/robots.txt", "Next.js serves {} instead"))
    if program := metadata_file(site):
        made.append(answers(program, reader=METADATA_FILE))
    for handler in _handlers(site, ["robots.txt"], takes_parameters=False):
        if not made and handler.reader is ROUTE_HANDLER:
            made += _default_export_layers(site, handler.name)
        made.append(
            also_answers(handler.name)._replace(reader=handler.reader)
            if made and made[-1].is_source
            else handler
        )
    if not site.folder.has_file("public/robots.txt"):
        return made
    public = answers("public/robots.txt", "Next.js serves {} instead, and `next dev` answers with an error")
    try:
        is_overwritten = bool(made) and is_export(site)
    except CannotTell as unknown:
        return [public, also_answers(made[0].name)._replace(reader=made[0].reader), cannot_tell(unknown)]
    if is_overwritten:
        return [made[0]._replace(reason="the static export writes {} over it"), *made[1:], public]
    return [public, *made]


def _default_export_layers(site: FrameworkSite, name: str) -> Iterator[Layer]:
    code = site.folder.read(name)
    if (found := re.search(rb"(?m)^export default", code)) and not re.search(rb"\bGET\b|export \*", code):
        reason = f"Next.js does not call the default export of {name}"
        yield turns_away(name, found.span(), reason, "export the handler as `GET`", stage=Stage.FILES)


def image_layers(site: FrameworkSite) -> Iterator[Layer]:
    """The standalone output has no public/, so an image needs a copy of that too."""
    code = site.folder.read("Dockerfile") if site.folder.has_file("public/robots.txt") else b""
    copy = _COPIES_STANDALONE.search(code)
    is_copied = "public" in site.scripts or re.search(rb"(?m)^[^#\n]*\bpublic\b", code)
    if copy and not is_copied and not _COPIES_ALL.search(code, code.rfind(b"\nFROM ")):
        reason = "Dockerfile copies the standalone output of Next.js, which leaves out public/"
        yield may_intercept("Dockerfile", copy.span(), reason, stage=Stage.FILES)


def metadata_file(site: FrameworkSite) -> str:
    stem = f"{router_folder(site, 'app')}/robots"
    names = (stem + extension for extension in SCRIPT_EXTENSIONS if site.folder.has_file(stem + extension))
    return next((name for name in names if may_have_page_extension(site, name)), "")


def files_at(site: FrameworkSite, path: str) -> list[Layer]:
    """For the destination of a rewrite or a redirect."""
    segments = [segment for segment in posixpath.normpath(path).split("/") if segment]
    public = posixpath.join("public", *segments)
    if site.folder.has_file(public):
        return [answers(public)]
    found = list(_handlers(site, segments, takes_parameters=True))
    if not found and segments[1:] == ["robots.txt"] and CONFIG.may_set(site, "i18n"):
        # Next.js serves public/ under the default locale too.
        return [unreadable(CONFIG.name(site), None, "", stage=Stage.FILES)]
    return found


def _handlers(site: FrameworkSite, segments: list[str], *, takes_parameters: bool) -> Iterator[Layer]:
    for folder in _app_folders(site, router_folder(site, "app"), segments, takes_parameters):
        if name := site.folder.first([f"{folder}/route"], SCRIPT_EXTENSIONS):
            yield answers(name, reader=ROUTE_HANDLER)
    stem = posixpath.join(router_folder(site, "pages"), *segments)
    name = site.folder.first([stem, f"{stem}/index", f"{stem}.page"], SCRIPT_EXTENSIONS)
    if name and segments[:1] == ["api"]:
        yield answers(name, reader=_API_ROUTE)
    elif name and (segments == ["robots.txt"] or _WRITES_TO_RES.search(site.folder.read(name))):
        yield answers(name, reader=_PAGE)


def _app_folders(
    site: FrameworkSite, folder: str, segments: list[str], takes_parameters: bool
) -> Iterator[str]:
    """Those below the folder that the segments lead to, the most exact first. A group adds nothing to the URL."""
    if not site.folder.has_folder(folder):
        return
    if not segments:
        yield folder
    for name in sorted(site.folder.names(folder), key=lambda name: (name.startswith("["), "..." in name)):
        inner = f"{folder}/{name}"
        is_parameter = takes_parameters and name.startswith("[")
        if name.startswith("("):
            yield from _app_folders(site, inner, segments, takes_parameters)
        elif segments and is_parameter and "..." in name:
            yield inner
        elif segments and (is_parameter or name == segments[0]):
            yield from _app_folders(site, inner, segments[1:], takes_parameters)
