"""Which requests a route of Next.js covers: a pattern for the path, as path-to-regexp 6 reads it, and conditions."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.protocol.urls import ROBOTS_PATH
from robots_lint.sources.frameworks.folder import as_list, as_string, as_table
from robots_lint.text import encode

ONE_NAME = "[^/]+?"  # what a parameter takes unless it has a pattern of its own

_CRAWLER_HEADERS = {
    "user-agent": "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
    "accept": "text/plain,text/html,*/*",
    "accept-encoding": "gzip, deflate, br",
    # Hosts add these. Google crawls mostly from the United States.
    **dict.fromkeys(("x-forwarded-for", "x-real-ip", "cf-connecting-ip"), "66.249.66.1"),
    **dict.fromkeys(("x-vercel-ip-country", "cf-ipcountry"), "US"),
}
_SET_ON_THE_WAY = re.compile(
    r"host|forwarded|via|(?:cf|cloudfront|fastly|fly|x-(?:forwarded|original|origin|vercel|nf|amzn?|azure))-.*"
    r"|.*-(?:ip|host|country|secret|verify)"
)
_NAME = re.compile(r":(\w+)", re.ASCII)
_GLOB_PART = re.compile(r":(?P<name>[A-Za-z]\w*)(?P<is_many>\*)?|(?:\{|@\()(?P<choices>[^(){}]+)[)}]|\*+|.")
_STEPS = 20_000  # for one pattern


def is_header_known(name: str) -> bool:
    """Hosts and proxies add headers of their own."""
    return name in _CRAWLER_HEADERS or not _SET_ON_THE_WAY.fullmatch(name)


def crawler_header(name: str) -> str | None:
    return _CRAWLER_HEADERS.get(name)


class _Malformed(Exception):
    pass


class Parameter(NamedTuple):
    name: str
    pattern: str
    prefix: str
    suffix: str = ""
    modifier: str = ""  # *, + or ?


@lru_cache(1024)
def parts_of(source: str) -> list[str | Parameter] | None:
    """A path's pattern as plain text and parameters. None if it is malformed."""
    try:
        return list(_Parser(source).parts())
    except _Malformed:
        return None


class _Parser:
    def __init__(self, source: str) -> None:
        self._source, self._position = source, 0

    def _take(self, signs: str) -> str:
        sign = self._source[self._position : self._position + 1]
        if not sign or sign not in signs:
            return ""
        self._position += 1
        return sign

    def parts(self) -> Iterator[str | Parameter]:
        while self._position < len(self._source):
            if self._take("{"):
                parameter = self._parameter(self._text())._replace(suffix=self._text())
                if not self._take("}"):
                    raise _Malformed
                yield parameter._replace(modifier=self._take("*+?"))
                continue
            text = self._text()
            if self._source.startswith((":", "("), self._position):
                prefix = text[-1] if text.endswith(("/", ".")) else ""
                yield text.removesuffix(prefix)
                yield self._parameter(prefix)._replace(modifier=self._take("*+?"))
            elif text:
                yield text
            else:
                raise _Malformed

    def _text(self) -> str:
        text = ""
        while self._position < len(self._source) and self._source[self._position] not in ":({}*+?":
            self._take("\\")
            text += self._source[self._position : self._position + 1]
            self._position += 1
        return text

    def _parameter(self, prefix: str) -> Parameter:
        named = _NAME.match(self._source, self._position)
        if named:
            self._position = named.end()
        elif self._take(":"):
            raise _Malformed
        name = named[1] if named else ""
        if self._take("("):
            return Parameter(name, self._group(), prefix)
        return Parameter(name, ONE_NAME if named else "", prefix)

    def _group(self) -> str:
        start, depth = self._position, 1
        while depth:
            if self._position >= len(self._source):
                raise _Malformed
            sign = self._source[self._position]
            if sign == "(" and not self._source.startswith("(?", self._position):
                raise _Malformed
            depth += {"(": 1, ")": -1}.get(sign, 0)
            self._position += 2 if sign == "\\" else 1
        return self._source[start : self._position - 1]


def _regex(part: str | Parameter) -> str:
    """It has one group for a parameter."""
    if isinstance(part, str):
        return _escaped(part)
    prefix, suffix, inner = _escaped(part.prefix), _escaped(part.suffix), part.pattern
    if part.modifier in ("*", "+"):
        inner = f"(?:{inner})(?:{suffix}{prefix}(?:{inner}))*"
    whole = f"{prefix}({inner}){suffix}"
    return f"(?:{whole}|)" if part.modifier in ("*", "?") else whole


def _escaped(text: str) -> str:
    return re.sub(r"[\\^$.*+?()\[\]{}|]", r"\\\g<0>", text)


class PathMatch(NamedTuple):
    is_match: bool | None  # None where that is not known
    parameters: Mapping[str, str] = {}


def _search(regex: str, flags: str, text: str, names: list[str]) -> PathMatch:
    from robots_lint.sources.javascript.regexes import compile_regex  # most runs need no JavaScript

    compiled = compile_regex(regex, flags)
    if compiled is None:
        return PathMatch(None)
    try:
        found = next(compiled.matches(encode(text), Budget(_STEPS)), None)
    except Undecided:
        return PathMatch(None)
    if found is None:
        return PathMatch(False)
    values = [text[slice(*group)] if group else "" for group in found[1:]]
    numbered = {str(number): value for number, value in enumerate(values, 1)}
    return PathMatch(True, numbered | dict(zip(names, values, strict=False)))


def match_path(source: str, path: str, flags: str = "") -> PathMatch:
    parts = parts_of(source)
    if parts is None:
        return PathMatch(None)
    names = [part.name for part in parts if isinstance(part, Parameter)]
    return _search(f"^{''.join(map(_regex, parts))}/?$", flags, path, names)


def match_regex(regex: str, flags: str = "") -> PathMatch:
    """For the whole of /robots.txt."""
    names = re.findall(r"(?<!\\)\((?:\?P?<(\w+)>|(?!\?))", regex)
    plain = re.sub(r"\(\?P?<\w+>", "(", regex)
    plain = re.sub(r"[^\0-~]", "~", plain)  # the engine takes only ASCII, and the path has neither
    return _search(f"^(?:{plain})$", flags, ROBOTS_PATH, names)


def match_glob(glob: str) -> PathMatch:
    """For /robots.txt and a pattern of Netlify, Cloudflare or Firebase, such as /*, /:page or **/*.txt."""
    glob = glob if glob.startswith(("/", "*")) else f"/{glob}"
    if _starts_otherwise(glob):
        return PathMatch(False)
    if "!" in glob:
        return PathMatch(None)
    return match_regex(_GLOB_PART.sub(_glob_regex, glob.removesuffix("/") or "/"))


def _starts_otherwise(pattern: str) -> bool:
    """As nearly all of a long list do. The rest of such a pattern need not be understood."""
    return pattern.startswith("/") and not ROBOTS_PATH.startswith(
        re.split(r"[*:{(@!?+\\]", pattern.lower())[0]
    )


def _glob_regex(part: re.Match[str]) -> str:
    if part["name"]:
        return f"(?<{part['name']}>{'.*' if part['is_many'] else '[^/]+'})"
    if part["choices"]:
        return "(?:" + "|".join(map(_escaped, re.split("[,|]", part["choices"]))) + ")"
    return "(?<splat>.*)" if "*" in part[0] else _escaped(part[0])


def match_route(route: object, flags: str = "") -> PathMatch:
    """For /robots.txt and a pattern, or a table with `source`, `has` and `missing`."""
    table = {"source": route} if isinstance(route, str) else as_table(route)
    source = table.get("source")
    if isinstance(source, str) and _starts_otherwise(source):
        return PathMatch(False)
    found = match_path(source, ROBOTS_PATH, flags) if isinstance(source, str) else PathMatch(None)
    met = meets_conditions(table)
    if False in (met, found.is_match):
        return PathMatch(False)
    return found if met else found._replace(is_match=None)


def meets_conditions(table: Mapping[str, object]) -> bool | None:
    """Whether a crawler's request is as `has` and `missing` ask."""
    met: list[bool | None] = []
    for key, wanted in (("has", True), ("missing", False)):
        if not isinstance(table.get(key, []), list):
            met.append(None)
        for condition in as_list(table.get(key)):
            holds = _holds(as_table(condition))
            met.append(None if holds is None else holds == wanted)
    if False in met:
        return False
    return None if None in met else True


def _holds(condition: dict[str, object]) -> bool | None:
    if condition.get("type") in ("cookie", "query"):
        return False
    name, pattern = as_string(condition.get("key")).lower(), condition.get("value")
    if condition.get("type") != "header" or not name or not is_header_known(name):
        return None
    value = crawler_header(name)
    if value is None or pattern is None:
        return value is not None
    return _search(f"^{pattern}$", "", value, []).is_match if isinstance(pattern, str) else None


def filled_in(destination: str, parameters: Mapping[str, str]) -> str:
    return re.sub(
        r":([A-Za-z_]\w*)[*+?]?|\$(\w+)",
        lambda name: parameters.get(name[1] or name[2], name[0]),
        destination,
    )
