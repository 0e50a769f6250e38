"""What a view answers with: a text, a file or a template. For anything more, CannotTell is raised at that line."""

import ast
import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.sources.python.bindings import statements_in
from robots_lint.sources.python.files import PythonFile
from robots_lint.sources.python.terms import FUNCTIONS, PythonScope, Term
from robots_lint.sources.python.values import path_of, string_of, text_of
from robots_lint.sources.symbolic.values import Text

_RESPONSES = "HttpResponse Response PlainTextResponse HTMLResponse make_response response_class".split()
_REDIRECTS = "redirect HttpResponseRedirect HttpResponsePermanentRedirect RedirectResponse".split()
_READS = ("read", "read_text", "read_bytes")
_OPENS = ("open", "open_resource", "send_file", "FileResponse")
ASKS_FOR_LOGIN = re.compile(r"(?i)login_?required|staff_member_required|permission_?required")
# Decorators and mixins that leave the answer as it is.
_HARMLESS = re.compile(
    r"(?i)cach|exempt|limit|vary|gzip|csrf|etag|xframe|cors|cross_origin|not_required|public|non_atomic|wraps"
    r"|^require_(?:get|safe)$|^(?:api_)?route$|^(?:get|head|post|view|templateview|redirectview)$"
)
_DECIDES = "decides the answer, and is not known without running it"
_OWN_DISPATCH = ("dispatch", "get_template_names", "render_to_response", "get_redirect_url")


class SentText(NamedTuple):
    text: Text
    file: PythonFile  # that its spans are in
    bare: Term | None = None  # where the view returns it with no response around it


class SentFile(NamedTuple):
    name: str  # its path's last part, or all of it below a static folder
    folder: str | None  # as the code gives it; None if that is not known
    term: Term
    is_static: bool = False  # it is in the application's static folder
    is_from_app: bool = False  # a relative path starts at the application's folder, and not the working one


class Rendered(NamedTuple):
    template: str
    context: Mapping[str, Term]
    is_complete: bool  # whether the view passes nothing else
    term: Term


ViewAnswer = SentText | SentFile | Rendered


class PythonView(NamedTuple):
    answer: ViewAnswer
    wrappers: dict[str, Term]  # its decorators and base classes, by name

    @property
    def login(self) -> Term | None:
        return next((term for name, term in self.wrappers.items() if ASKS_FOR_LOGIN.search(name)), None)


def read_view(view: Term, arguments: Mapping[str, Term] = {}) -> PythonView:
    """`arguments` are those that the route passes by name."""
    wrappers: dict[str, Term] = {}
    answer = _answer_of_view(view, arguments, wrappers)
    for name, wrapper in wrappers.items():
        allows_get = name == "require_http_methods" and "GET" in wrapper.code
        if not (allows_get or _HARMLESS.search(name) or ASKS_FOR_LOGIN.search(name)):
            raise wrapper.not_followed("can change what the view answers")
    return PythonView(answer, wrappers)


def _note(wrappers: dict[str, Term], wrapper: Term) -> None:
    """By the name that the code gives it, since what a project calls its own is a sign too."""
    node = wrapper.node
    if wrapper.callee == "method_decorator" and wrapper.arguments:
        node = wrapper.arguments[0].node
    while isinstance(node, ast.Call):
        node = node.func
    wrappers[getattr(node, "attr", None) or getattr(node, "id", "")] = wrapper


def _answer_of_view(written: Term, arguments: Mapping[str, Term], wrappers: dict[str, Term]) -> ViewAnswer:
    view = written.follow()
    if isinstance(view.node, FUNCTIONS):
        for decorator in getattr(view.node, "decorator_list", ()):
            _note(wrappers, view.at(decorator))
        return _answer(_returned(view.entered(arguments), view), is_bare=True)
    if view.callee == "as_view" and view.receiver:
        return _answer_of_class(view, view.receiver, wrappers)
    if view.dotted.endswith(".serve") and "path" in arguments:
        return _file_in(arguments.get("document_root"), arguments["path"], written)
    if view.arguments:
        _note(wrappers, view)
        return _answer_of_view(view.arguments[0], arguments, wrappers)
    raise written.not_followed("is a view that is not in the repository")


def _answer_of_class(call: Term, written: Term, wrappers: dict[str, Term]) -> ViewAnswer:
    view = written.follow()
    _note_bases(wrappers, written)
    if own := next(filter(None, map(view.member, _OWN_DISPATCH)), None):
        raise own.not_followed("can change what the view answers")
    if get := view.member("get"):
        return _answer_of_view(get, {"self": view}, wrappers)
    template, url, extra = (
        call.keywords.get(name) or view.member(name) for name in ("template_name", "url", "extra_context")
    )
    if url:
        return _redirect(url)
    rendered = _rendered(written, template, extra)
    return rendered._replace(is_complete=rendered.is_complete and not view.member("get_context_data"))


def _note_bases(wrappers: dict[str, Term], written: Term) -> None:
    view = written.follow()
    if not isinstance(view.node, ast.ClassDef):
        _note(wrappers, written)
        return
    for decorator in view.node.decorator_list:
        _note(wrappers, view.at(decorator))
    for base in view.node.bases:
        _note_bases(wrappers, view.at(base))


def _returned(namespace: PythonScope, function: Term) -> Term:
    """The one value that a function returns, where constants decide its conditions."""
    for statement, tests in statements_in(namespace.body):
        term = Term(statement, namespace)
        is_abort = isinstance(statement, ast.Expr) and term.at(statement.value).callee == "abort"
        if not is_abort and not isinstance(statement, ast.Return | ast.Raise):
            continue
        unknown = [test for test in tests if test is None or _outcome(term.at(test[0])) is None]
        if any(test and _outcome(term.at(test[0])) is (not test[1]) for test in tests):
            continue
        if unknown and unknown[0]:
            raise term.at(unknown[0][0]).not_followed(_DECIDES)
        if unknown or not isinstance(statement, ast.Return) or statement.value is None:
            raise term.not_followed("can end the view with no robots.txt")
        return term.at(statement.value)
    raise function.not_followed("returns nothing")


def _outcome(test: Term) -> bool | None:
    """A test that a file is there holds if the repository has it."""
    if isinstance(test.node, ast.UnaryOp) and isinstance(test.node.op, ast.Not):
        outcome = _outcome(test.at(test.node.operand))
        return None if outcome is None else not outcome
    if test.callee in ("exists", "isfile", "is_file"):
        path = path_of(test.argument(0) or test.receiver)
        return bool(path and test.file.files.folder.has_file(path)) or None
    return test.truth()


def _answer(written: Term, *, is_bare: bool = False) -> ViewAnswer:
    term = written.follow()
    if isinstance(term.node, ast.Tuple) and term.node.elts:  # Flask's body, status and headers
        body, *others = map(term.at, term.node.elts)
        require_success(others[0] if others and others[0].entries() is None else None)
        return _answer(body)
    if answer := _answer_of_call(term):
        return answer
    text = text_of(term)
    if not any(piece.data.strip() and not piece.hole for piece in text.pieces) and text.holes:
        if isinstance(term.node, ast.IfExp):
            raise term.at(term.node.test).not_followed(_DECIDES)
        raise written.not_followed()
    return SentText(text, term.file, written if is_bare else None)


def _answer_of_call(call: Term) -> ViewAnswer | None:
    name, first = call.callee, call.argument(0, "content", "response", "path", "path_or_file", "url")
    if name in _REDIRECTS and first:
        return _redirect(first)
    require_success(call.keywords.get("status") or call.keywords.get("status_code"))
    if name in _RESPONSES and first:
        second = call.argument(1)
        if second and isinstance(second.follow().node, ast.Constant) and name != "HttpResponse":
            require_success(second)
        return _answer(first)
    if name in _READS and call.receiver:
        return _opened(call.receiver)
    if name in _OPENS:
        return _opened(call)._replace(is_from_app=name == "send_file")
    if name == "send_static_file":
        return _file_in(None, call.argument(0, "filename"), call)._replace(is_static=True)
    if name == "send_from_directory":
        sent = _file_in(call.argument(0, "directory"), call.argument(1, "path", "filename"), call)
        return sent._replace(is_from_app=True)
    if name == "serve":
        return _file_in(call.argument(2, "document_root"), call.argument(1, "path"), call)
    return _template_of_call(call)


def require_success(status: Term | None) -> None:
    if status and string_of(status) != "200" and not re.search(r"(?:\.|_200_)OK$", status.dotted):
        raise status.not_followed("is its status, and crawlers read the rules only with 200")


def _template_of_call(call: Term) -> Rendered | None:
    name, receiver = call.callee, call.receiver
    if name == "render_template":
        rendered = _rendered(call, call.argument(0), None)
        return rendered._replace(context=call.keywords, is_complete="" not in call.keywords)
    if name == "render" and receiver and (loaded := receiver.follow()).callee == "get_template":
        return _rendered(call, loaded.argument(0), call.argument(0, "context"))._replace(is_complete=False)
    if name not in ("render", "TemplateResponse", "render_to_string", "render_to_response"):
        return None
    # The request comes first, but not in every function or version.
    position = 0 if string_of(call.argument(0)) else 1
    template = call.argument(position, "template_name", "template", "name")
    return _rendered(call, template, call.argument(position + 1, "context"))


def _rendered(term: Term, template: Term | None, context: Term | None) -> Rendered:
    name = string_of(template)
    if not name:
        raise (template or term).not_followed()
    entries = context.entries() if context else {}
    return Rendered(name, entries or {}, entries is not None, term)


def _opened(written: Term) -> SentFile:
    term = written.follow()
    if term.callee in _OPENS and (inner := term.argument(0, "path", "path_or_file", "file")):
        is_a_method = term.callee == "open" and term.receiver and not term.receiver.dotted
        return _opened(term.receiver if is_a_method and term.receiver else inner)
    if term.callee == "open" and term.receiver:
        return _opened(term.receiver)
    if path := path_of(term):
        return SentFile(os.path.basename(path), os.path.dirname(path), written)
    # The folder is not known, but the name may be.
    last = term.arguments[-1] if term.arguments else None
    if isinstance(term.node, ast.BinOp):
        last = term.at(term.node.right)
    return _file_in(None, last, written)


def _file_in(folder: Term | None, name: Term | None, term: Term) -> SentFile:
    is_the_url = name and re.fullmatch(r"""request\.path(?:\[1:\]|\.l?strip\(["']/["']\))""", name.code)
    own_name = ROBOTS_TXT if is_the_url else string_of(name)
    if not own_name:
        raise (name or term).not_followed()
    is_static = bool(folder and folder.code.endswith((".static_folder", "STATIC_ROOT")))
    return SentFile(own_name.lstrip("/"), path_of(folder), term, is_static)


def _redirect(url: Term) -> SentFile:
    """Crawlers follow it, and the one target that is known is a static file."""
    term = url.follow()
    words = f"{url.code} {term.code}"
    name = re.search(r"""["'](?:/static/|/)?([\w/.-]{0,200}robots[\w.-]{0,50}\.txt)["']""", words)
    if not name or "static" not in words.lower() or "://" in words:
        raise url.not_followed("is where it redirects to, which only the running site shows")
    return SentFile(name[1], None, url, is_static=True)
