"""Django's URL patterns. The first that matches wins, and a URL is the chain of the prefixes of its includes."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.sources.frameworks.folder import CannotTell
from robots_lint.sources.python.apps import names_robots_txt
from robots_lint.sources.python.terms import ListItem, Term
from robots_lint.sources.python.values import string_of
from robots_lint.sources.servers.evidence import search_url

_PATTERNS = ("path", "re_path", "url")
_CONVERTERS = {
    "": "[^/]+",
    "str": "[^/]+",
    "path": ".+",
    "slug": r"[-\w]+",
    "int": "[0-9]+",
    "uuid": "[-0-9a-f]{36}",
}
_LANGUAGE = "<language>/"


class UrlMatch(NamedTuple):
    pattern: Term
    url: str  # as its patterns write it
    view: Term
    arguments: dict[str, Term]


class _UrlEntry(NamedTuple):
    """A pattern with a view, or with an include that is not followed."""

    pattern: Term
    url: str
    arguments: dict[str, str] | None  # what it captures; None where it does not match
    is_certain: bool


class UrlSearch:
    def __init__(self, root: Term, *, has_language_redirect: bool) -> None:
        self._root, self._has_language_redirect = root, has_language_redirect
        self.is_complete = True  # nothing that was passed over could answer

    def first_match(self, url: str) -> UrlMatch | None:
        """The pattern that names the URL and gets it. Raises CannotTell if another may come first."""
        catch_all = None
        for entry in self._entries(_patterns_of(self._root), url, "", is_certain=True):
            is_included = _is_include(_view_of(entry.pattern))
            is_file_server = _view_of(entry.pattern).code.endswith("serve") and entry.is_certain
            if not names_robots_txt(entry.url) and not (is_file_server and not catch_all):
                self.is_complete = False
                if entry.is_certain and not is_included:
                    catch_all = catch_all or entry.pattern
                continue
            if catch_all:
                raise catch_all.not_followed("matches /robots.txt before the pattern that names it")
            if not entry.is_certain:
                raise entry.pattern.not_followed("is added under a condition")
            return _match(entry)
        return None

    def stray_route(self) -> UrlMatch | None:
        """One that names robots.txt, and is at another URL."""
        entries = self._entries(_patterns_of(self._root), None, "", is_certain=True)
        return next((_match(entry) for entry in entries if names_robots_txt(entry.url)), None)

    def _entries(
        self, items: list[ListItem], rest: str | None, prefix: str, is_certain: bool
    ) -> Iterator[_UrlEntry]:
        """Those that match the rest of a URL; without one, all."""
        for item in items:
            pattern, is_sure = item.term.follow(), is_certain and item.is_certain
            if pattern.callee.endswith("i18n_patterns"):
                yield from self._translated(pattern, rest, is_sure)
            elif (
                pattern.callee in _PATTERNS and (route := string_of(pattern.argument(0, "route"))) is not None
            ):
                yield from self._entries_of(pattern, route, rest, prefix, is_sure)
            elif pattern.callee not in ("static", "staticfiles_urlpatterns", "debug_toolbar_urls"):
                self.is_complete = False

    def _translated(self, call: Term, rest: str | None, is_certain: bool) -> Iterator[_UrlEntry]:
        """LocaleMiddleware redirects a URL that lacks the language, and crawlers follow that."""
        option = call.keywords.get("prefix_default_language")
        is_at_root = self._has_language_redirect or (option is not None and option.truth() is False)
        assert isinstance(call.node, ast.Call)
        items = call.made(ast.List(call.node.args, ast.Load())).items()
        if is_at_root or rest is None:
            yield from self._entries(items, rest, "" if is_at_root else _LANGUAGE, is_certain)

    def _entries_of(
        self, pattern: Term, route: str, rest: str | None, prefix: str, is_certain: bool
    ) -> Iterator[_UrlEntry]:
        url = prefix + (route if pattern.callee == "path" else re.sub(r"^\^|\$$|\\(?=\.)", "", route))
        view = _view_of(pattern)
        is_included = _is_include(view)
        found = None
        if rest is not None:
            found = search_url(_as_regex(route, is_included) if pattern.callee == "path" else route, rest)
            if found is None:
                return
        inner = _included(view) if is_included else None
        if inner is None:
            yield _UrlEntry(pattern, url, found.groupdict("") if found else None, is_certain)
        else:
            yield from self._entries(inner, rest[found.end() :] if found and rest else rest, url, is_certain)


def _as_regex(route: str, is_included: bool) -> str:
    """A project's own converter can match anything but a dot, as far as is known."""
    parts = re.split(r"<(?:(\w+):)?(\w+)>", route)
    regex = re.escape(parts[0])
    for converter, name, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        regex += f"(?P<{name}>{_CONVERTERS.get(converter or '', '[^/.]+')}){re.escape(text)}"
    return f"^{regex}" if is_included else f"^{regex}$"


def _view_of(pattern: Term) -> Term:
    return pattern.argument(1, "view") or pattern


def _is_include(view: Term) -> bool:
    """By how it is written, so that the files of other URLs' views are never read."""
    return view.code.startswith("include(") or view.code.endswith(".urls")


def _patterns_of(module: Term) -> list[ListItem]:
    patterns = module.member("urlpatterns")
    return patterns.items() if patterns else [ListItem(module, is_a_list=True)]


def _included(call: Term) -> list[ListItem] | None:
    """None for the URLs of a package, and for those that are computed."""
    argument = call.argument(0)
    if argument is None:
        return None
    target = argument.follow()
    if isinstance(target.node, ast.Tuple) and target.node.elts:  # the patterns and the app's name
        target = target.at(target.node.elts[0]).follow()
    if module := string_of(target):
        file = target.file.imported(module)
        return _patterns_of(target.namespace.program.module(file)) if file else None
    if isinstance(target.node, ast.Module):
        return _patterns_of(target)
    items = target.items()
    return None if all(item.is_a_list for item in items) else items


def _match(entry: _UrlEntry) -> UrlMatch:
    pattern, view = entry.pattern, _view_of(entry.pattern)
    if _is_include(view) or view.dotted.startswith("robots.views."):
        raise _from_a_package(view)
    extra = pattern.argument(2, "kwargs")
    captured = {name: pattern.made(ast.Constant(value)) for name, value in (entry.arguments or {}).items()}
    return UrlMatch(pattern, entry.url, view, captured | ((extra and extra.entries()) or {}))


def _from_a_package(view: Term) -> CannotTell:
    if (string_of(view.argument(0)) or view.dotted).startswith("robots."):
        return view.not_followed("is django-robots, which takes its rules from the database")
    return view.not_followed("leads to URLs that are not in the repository")
