"""Routes for /robots.txt in code that no reader follows, found by the shape of their line.

The name alone is no evidence: it is also in comments, in lists of paths to skip, and in crawlers.
"""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.frameworks.folder import CODE_EXTENSIONS, SCRIPT_EXTENSIONS, FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, answers
from robots_lint.sources.servers.evidence import (
    code_of,
    is_built,
    loose_files,
    plain_files,
    robots_files,
    takes_the_url,
    unsent_layers,
)

_MOST_USES = 20  # of a constant that holds the path, that are looked at
_BEFORE, _AFTER = 200, 1500  # how much of the code around one is looked at

_COMMENT = (
    r"(?ms)^[ \t]*(?:/\*.*?(?:\*/|\Z)|(?://(?!go:embed)|\#(?!\[))[^\n]*)"  # one that starts its line
    r"|(?<=[ \t])(?://|\#) [^\n]*"
)
_URL = re.compile(
    r"""(["'`])(?:GET +)?\^?(?:~?/)?robots(?:\\{0,2}\.txt|\.:format)(?:/\??)?\$?\1|/\^?\\/robots\\?\.txt\$?/"""
)
_STRING = re.compile(
    r"""(?s)("{3}|'{3}).*?\1|(?<![\\&])(?:`(?:\\.|[^`\\])*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
)
_VERB = r"(?:get|any|all|match|methods?|get_?async)"
_ROUTER = (
    r"(?:\w*route|route_?\w+|handle(?:r|_?func)?|(?:re_)?path|(?-i:url)|add_url_rule|add_rewrite_rule|map(?:get|methods)?"
    r"|(?:get|request)mapping|httpget|resource|at|use|on|mount|forward|view|redirect|static_?file(?:fs)?|file)"
)
# What can stand between the name of a call and the path: a method, the route's name, a keyword or a list.
_UP_TO_THE_PATH = (
    r"""(?:\s*\(\s*| +)(?:(?:["'][\w.-]+["']|http\.Method\w+),\s*|\w+ ?[=:] ?|[\[{]\s*|r(?=["']))*["']?$"""
)
_CALL = re.compile(rf"(?i)([@\[]?)([\w$]*)(?:\.|::|->)?\b({_VERB}|{_ROUTER}){_UP_TO_THE_PATH}")
# Those that fetch or read, and Vite's server for development.
_CLIENT = re.compile(
    r"(?i)\w*(?:client|session|cache|browser)|https?|httpx|requests?|axios|got|ky|page|os|res|fs|middlewares"
)
_HAS_HANDLER = re.compile(
    r"""\s*(?:,|do\b|\{|=>|\)\s*(?:\{|do\b|\.(?:get|to|route|handler?|methods)\w*\())""", re.I
)
_COMPARED = re.compile(
    r"(?i)(?:[^!=]===?|\bcase|\bwhen|\.equals\(|\.startswith\(|\b(?:path|url|pattern) ?[:=]) ?$"
)
_IS_A_KEY = re.compile(r" ?(?:=>|->|:|===?)")
_ANSWER = re.compile(
    r"(?i)user-agent:|text/plain|robots\w* ?\(|robots_?(?:txt|handler)|robots\.php"
    r"|\b(?:res|w)\.(?:end|send|write)\(\W*\w"
)
_IS_DECLARED = re.compile(r"""(?:"GET", |\bconfig\b[^=]{0,20}= \{\s*path: )$""")  # in a table, or for Netlify
_CHOOSES = re.compile(r"\b(?:if|unless)\b(?![^\n]{0,200}(?i:err|exist|method))| \? ")
_CONSTANT = re.compile(r"(\w+) ?:?= ?$")
_OWN_TEXT = re.compile(r"(?i)user-agent:|disallow:")
_SENDS = re.compile(
    r"(?i)(?:send|serve|static|read|render|templat|embed|include|open\b|file|view)[^\n]{0,150}?"
    r"""["'`/ ](robots[\w.#${}-]{0,60}\.(?:txt|text)[\w.]*)"""
)
_FILE_SERVER = re.compile(r"FileServer|ServeDir|express\.static|serveStatic")
_GO_SERVER = re.compile(r'FileServer|\.Static(?:FS)?\(|\.Handle\("(?:GET )?/",')
_GO_PREFIX = re.compile(
    r'(?:StripPrefix|\.Static(?:FS)?|\.Handle(?=[^\n]{0,200}, http\.FileServer))\("(?:GET )?/\w'
)
_MOVES_PUBLIC = re.compile(r"disable :static|:static, false|:public_(?:folder|dir)(?![^\n]{0,200}public\b)")


class CodeRoute(NamedTuple):
    name: str  # of the file
    span: Span
    handler: str  # its code, as far as the handler likely goes, without the path


def has_own_text(code: str) -> bool:
    return _OWN_TEXT.search(code) is not None


def without_comments(site: FrameworkSite, name: str) -> str:
    """Every other character keeps its place."""
    return re.sub(_COMMENT, lambda comment: re.sub(r"[^\n]", " ", comment[0]), code_of(site, name))


def routes_in(site: FrameworkSite, name: str) -> Iterator[CodeRoute]:
    code = without_comments(site, name)
    for start, end in _urls_in(name, code):
        if constant := _CONSTANT.search(code[max(start - _BEFORE, 0) : start]):
            uses = islice(re.finditer(rf"(?<=\(){constant[1]}\b", code), _MOST_USES)
            start, end = next((use.span() for use in uses if _is_route_call(code, *use.span())), (start, end))
        before, _, after = block_from(code, start).partition(code[start:end])
        if _is_route_call(code, start, end) or (_is_tested(code, start, end) and _gives_an_answer(after)):
            yield CodeRoute(name, (start, end), before + after)


def _urls_in(name: str, code: str) -> Iterator[Span]:
    """Those inside a longer string are a help text or a sample of code."""
    if name.endswith(SCRIPT_EXTENSIONS):  # where a regular expression can hold a lone quote
        from robots_lint.sources.javascript.syntax import Module

        root = Module(name, code.encode("latin-1")).root
        for url in _URL.finditer(code):
            node = root.descendant_for_byte_range(*url.span())
            if node is None or node.type not in ("string_fragment", "jsx_text"):
                yield url.span()
        return
    strings, string = _STRING.finditer(code), (0, 0)
    for url in _URL.finditer(code):
        while string[1] <= url.start():
            string = next((found.span() for found in strings), (len(code), len(code)))
        if not (string[0] < url.start() and url.end() < string[1]):
            yield url.span()


def has_unread_route(site: FrameworkSite) -> bool:
    return any(any(routes_in(site, name)) for name in site.mentions if name not in site.explained)


def _gives_an_answer(code: str) -> bool:
    if re.match(r" ?: ?\{", code):  # settings for the path, such as its headers
        return re.search(r"\b(?:proxy|redirect|handler|GET)\b", code) is not None
    is_in_the_browser = re.search(r"(?i)component|element", code) is not None
    return not is_in_the_browser and _ANSWER.search(code) is not None


def block_from(code: str, start: int) -> str:
    """The line at this place, with the lines that are indented below it, and the function that it may annotate."""
    line_start = code.rfind("\n", max(start - _BEFORE, 0), start) + 1 or max(start - _BEFORE, 0)
    first, *others = code[line_start : start + _AFTER].split("\n")
    lines = [first]
    for line in others:
        is_annotated = lines[-1].lstrip().startswith(("@", "[", "#["))
        if line.strip() not in ("", "{") and _indent(line) <= _indent(first) and not is_annotated:
            break
        lines.append(line)
    return "\n".join(lines)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_route_call(code: str, start: int, end: int) -> bool:
    call = _CALL.search(code[max(start - _BEFORE, 0) : start])
    if call is None:
        return _IS_DECLARED.search(code[max(start - _BEFORE, 0) : start]) is not None
    annotation, receiver, method = call.groups()
    is_a_client = _CLIENT.fullmatch(receiver) and not method.startswith("Handle")  # Go's http.HandleFunc
    return bool(annotation) or (not is_a_client and bool(_HAS_HANDLER.match(code, end)))


def _is_tested(code: str, start: int, end: int) -> bool:
    """As in a `switch`, or in a table of routes."""
    if "/" not in code[start:end]:
        return False
    return bool(_COMPARED.search(code[max(start - _BEFORE, 0) : start]) or _IS_A_KEY.match(code, end))


def sends_a_checked_file(site: FrameworkSite, handler: str) -> bool:
    """Whether it sends or renders a file that is named as a robots.txt, and so is checked in its own right."""
    if has_own_text(handler) or (_CHOOSES.search(handler) and handler.count("robots") < 2):
        return False  # it has another answer too
    return bool(_FILE_SERVER.search(handler) and plain_files(site)) or _sends_by_name(site, handler)


def _sends_by_name(site: FrameworkSite, code: str) -> bool:
    starts = tuple(re.split(r"[#$]?\{", name)[0] for name in _SENDS.findall(code))
    return bool(starts) and any(posixpath.basename(name).startswith(starts) for name in robots_files(site))


def _leads_to_a_checked_file(site: FrameworkSite, route: CodeRoute) -> bool:
    if sends_a_checked_file(site, route.handler):
        return True
    code = without_comments(site, route.name)
    if has_own_text(code) or _CHOOSES.search(route.handler):
        return False
    # The handler is elsewhere: in this file, or in another of the same language.
    extension = posixpath.splitext(route.name)[1]
    others = [name for name in site.mentions if name.endswith(extension) and name != route.name]
    codes = [without_comments(site, name) for name in others]
    codes.append(code[: route.span[0]] + code[route.span[1] :])
    return any(_sends_by_name(site, code) for code in codes)


def route_layers(site: FrameworkSite) -> Iterator[Layer]:
    for name in site.mentions:
        if name.endswith(CODE_EXTENSIONS) and name not in site.explained:
            for route in islice(routes_in(site, name), 1):
                yield from _route_layers(site, route)
    yield from _go_prefix_layers(site)


def _go_prefix_layers(site: FrameworkSite) -> Iterator[Layer]:
    """Each file server is under a prefix, and nothing names robots.txt."""
    codes = {name: without_comments(site, name) for name in site.mentions if name.endswith(".go")}
    code = "\n".join(codes.values())
    if (
        "robots" in code.lower()
        or is_built(site)
        or len(_GO_PREFIX.findall(code)) < len(_GO_SERVER.findall(code))
    ):
        return
    for name, own in codes.items():
        if server := _GO_PREFIX.search(own):
            yield from unsent_layers(site, name, server.span(), loose_files(site))


def _route_layers(site: FrameworkSite, route: CodeRoute) -> Iterator[Layer]:
    if _leads_to_a_checked_file(site, route):
        return
    # In Ruby and PHP, a file in the folder that is served is sent before any route is asked.
    folders = []
    if route.name.endswith((".rb", ".php")) and not _MOVES_PUBLIC.search(code_of(site, route.name)):
        folders = [posixpath.join(posixpath.dirname(route.name), "public"), "public"]
    if route.name.endswith(".php"):
        folders += ["web", posixpath.dirname(route.name), *([""] if site.folder.has("index.php") else [])]
    if public := site.folder.first([posixpath.join(folder, "robots.txt") for folder in folders]):
        yield answers(public)
    else:
        yield takes_the_url(site, route.name, route.span, "a route", Stage.MIDDLEWARE)
