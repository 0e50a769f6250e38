"""URLs that a Disallow would match, but for a locale prefix, letter case or a trailing slash."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from robots_lint.engine.advice import AddRule, Advice
from robots_lint.engine.findings import Related
from robots_lint.engine.problem import Problem
from robots_lint.protocol.matcher import JoinedRuleSet, RuleSet
from robots_lint.protocol.patterns import PathRule, make_rule
from robots_lint.site.advice import MOST_LINES, extra_rules
from robots_lint.site.model import Page, Site
from robots_lint.site.view import GOOD, HOME_PAGE, SiteView, examples, shortest, site_rule
from robots_lint.text import count, join

_LOOKS_LIKE_A_LOCALE = r"(?i)[a-z]{2,3}(?:[-_][a-z0-9]{2,4}){0,2}"
# Codes that are seldom anything else. Others, such as /it/, /id/ and /my/, count only if the site says so.
_SURE_LOCALES = frozenset(
    "ar bg da de el en es fi fr he hu ja ko nl pl pt ro ru sk sv th tr uk vi zh".split()
)
_WITH_A_REGION = r"([a-z]{2})(?:-(?:[a-z]{2}|han[st]|419))?"
_LOCALE = "a locale prefix"
_CASE = "letter case"
_IS_PRIVATE = re.compile(
    r"(?i)admin|dashboard|account|settings|checkout|cart|order|auth|login|private|portal|/app$"
).search
_SLASH = "a trailing slash"
_UNLIST = ", and take those URLs out of the sitemap"


class _Twin(NamedTuple):
    path: str
    pattern: str  # the rule's, as it would have to be spelled
    differs_by: tuple[str, ...]


@site_rule(
    "rule-misses-twin",
    bad=GOOD,
    good=GOOD + "\nDisallow: /de/admin",
    beside={HOME_PAGE: '<a href="/de/admin/">Verwaltung</a>'},
)
def rule_misses_twin(view: SiteView) -> Iterator[Problem]:
    """The site has or links a URL that a Disallow would match, but for a locale, letter case or a slash.

    A rule matches from the start of the path, and letter case counts. `Disallow: /admin/` leaves the
    page /admin open, which is taken to be meant if a sitemap lists it. A URL that an Allow names, or whose
    page says noindex, is left alone. It is a notice for a list such as /invites beside the route /invites/[token],
    and for a page whose code sends visitors to a sign-in form.
    """
    finder = _Finder(view)
    found: dict[PathRule, list[_Twin]] = {}
    for path in view.known:
        # To block a page that says noindex would hide that.
        if (match := finder.match(path)) and not view.noindex(path):
            found.setdefault(match[0], []).append(match[1])
    for rule, twins in found.items():
        reasons = sorted({reason for twin in twins for reason in twin.differs_by})
        harm = (
            f"misses {count(len(twins), 'URL')} of the site only by {join(reasons, last='or')}, "
            f"so crawlers may fetch {examples(twin.path for twin in twins)}"
        )
        options = [Advice("", step) for step in _ways_to_block(view, rule, twins)]
        otherwise = (
            "a rule matches from the start of the path, in its own letter case, so give these URLs their own"
        )
        if any(twin.path in view.site.listed for twin in twins):
            options = [advice._replace(after=_UNLIST) for advice in options]
            otherwise += _UNLIST
        page = view.site.pages.get(min((twin.path for twin in twins), key=shortest))
        related = Related(*page.place, "the page") if page and page.place else None
        pages = [view.site.pages[twin.path] for twin in twins if twin.path in view.site.pages]
        is_harmless = bool(pages) and all(page.needs_sign_in for page in pages)
        is_meant = all(_is_a_public_list(view.site, twin) for twin in twins)
        yield view.problem(rule, harm, options, otherwise)._replace(
            related=related, minor=is_meant or is_harmless, merge_key=("rule-misses-twin", *reasons)
        )


def _is_a_public_list(site: Site, twin: _Twin) -> bool:
    """As /invites beside /invites/[token], where the slash can be meant."""
    if twin.differs_by != (_SLASH,) or _IS_PRIVATE(twin.path):
        return False
    routes = (route.pattern.text for route in site.routes if route.is_page)
    return any(text.startswith(f"{twin.path}/[") and "/[[" not in text for text in routes)


class _Finder:
    def __init__(self, view: SiteView) -> None:
        self._view, site = view, view.site
        self._by_line = {rule.line: rule for rule in view.rules().rules if not rule.allow}
        self._folded = RuleSet(make_rule(rule.pattern.lower(), rule.line) for rule in view.rules().rules)
        self._locales = _find_locales(site.pages, view.known).union(site.locales)
        prefixes = {_first_name(rule.pattern) for rule in self._by_line.values()}
        self._prefixes = ["", *("/" + name for name in sorted(self._locales & prefixes))]
        self._by_rest: dict[str, list[tuple[str, PathRule]]] = {}
        self._wanted = set(site.listed)
        for page in site.pages.values():
            self._wanted.update(site.own(url for _, url in page.alternates))

    def match(self, path: str) -> tuple[PathRule, _Twin] | None:
        deciding = self._view.rules().decide(path)
        if deciding and not deciding.allow:
            return None
        return self._match_spelling(path, deciding) or self._match_with_slash(path, deciding)

    def _match_with_slash(self, path: str, deciding: PathRule | None) -> tuple[PathRule, _Twin] | None:
        """Only for a page that is known to be there: a mere link to /admin may be redirected to /admin/."""
        site = self._view.site
        page = site.pages.get(path)
        if page is None or page.redirects or path.endswith("/") or path in site.listed:
            return None
        if deciding and len(deciding.pattern.rstrip("*")) > 1:
            return None
        folder = path.removesuffix(".html") + "/"
        rule, reasons = self._view.blocker(folder), [_SLASH]
        if rule is None and (spelled := self._match_spelling(folder, deciding)):
            rule, reasons = spelled[0], [*spelled[1].differs_by, _SLASH]
        if rule is None or not rule.pattern.lower().rstrip("*").endswith(
            f"/{folder.lower().split('/')[-2]}/"
        ):
            return None
        if site.own([page.canonical]) not in ([], [path]):
            return None
        return rule, _Twin(path, path + "$", tuple(reasons))

    def _match_spelling(self, path: str, deciding: PathRule | None) -> tuple[PathRule, _Twin] | None:
        name = _first_name(path)
        prefix = "/" + name if name in self._locales else ""
        rest = path[len(prefix) :]
        candidates = self._in_other_locales(rest)
        if own := self._rule_for(path):
            candidates = [(prefix, own), *candidates]
        for other, rule in candidates:
            twin = self._twin(path, prefix, other, rule)
            if twin and not self._is_meant(twin, other, rule):
                # An Allow that would beat the fixed rule too opens the URL on purpose.
                is_opened = deciding is not None and len(deciding.pattern) >= len(twin.pattern)
                return None if is_opened or self._is_copy(other + rest, path) else (rule, twin)
        return None

    def _in_other_locales(self, rest: str) -> list[tuple[str, PathRule]]:
        """The rules against a path with no prefix, or with one that rules have. Each locale asks the same."""
        if not self._locales or rest in ("", "/"):
            return []
        if rest not in self._by_rest:
            found = ((prefix, self._rule_for(prefix + rest)) for prefix in self._prefixes)
            self._by_rest[rest] = [(prefix, rule) for prefix, rule in found if rule]
        return self._by_rest[rest]

    def _rule_for(self, original: str) -> PathRule | None:
        exact = self._view.rules().decide(original)
        if exact and not exact.matches_everything:
            return None if exact.allow else exact
        folded = self._folded.decide(original.lower())
        return self._by_line.get(folded.line) if folded and not folded.matches_everything else None

    def _twin(self, path: str, prefix: str, other: str, rule: PathRule) -> _Twin | None:
        pattern = rule.pattern
        if other != prefix:
            # A rule against a whole locale is about that locale.
            if not pattern.startswith(other + "/") or not pattern[len(other) :].strip("/*$"):
                return None
            pattern = prefix + pattern[len(other) :]
        spelled = _as_in(path, pattern)
        if not spelled:
            return None
        differences = {_LOCALE: other != prefix, _CASE: spelled != pattern}
        return _Twin(path, spelled, tuple(reason for reason, differs in differences.items() if differs))

    def _is_meant(self, twin: _Twin, other: str, rule: PathRule) -> bool:
        """A sitemap speaks for a page where the rule has other work: another language, or another URL."""
        has_work = _CASE in twin.differs_by and rule in self._view.blocked
        is_for_one_language = _LOCALE in twin.differs_by and bool(other)
        return twin.path in self._wanted and (has_work or is_for_one_language)

    def _is_copy(self, original: str, path: str) -> bool:
        """Whether the rule blocks a page that names the twin as its canonical URL."""
        page = self._view.site.pages.get(original)
        return page is not None and self._view.site.own([page.canonical]) == [path] and original != path


def _as_in(path: str, pattern: str) -> str:
    """A pattern in the letter case of a path; empty if it ends inside a word, as /search in /search-tips."""
    body, end = (pattern[:-1], "$") if pattern.endswith("$") else (pattern, "")
    pieces, position, lower = body.split("*"), 0, path.lower()
    for number, piece in enumerate(pieces):
        is_anchored = end and number == len(pieces) - 1
        start = len(path) - len(piece) if is_anchored else lower.find(piece.lower(), position)
        position = start + len(piece)
        pieces[number] = path[start:position]
    is_inside_a_word = body[-1:].isalnum() and re.match(r"[\w%-]", path[position : position + 1])
    return "" if is_inside_a_word else "*".join(pieces) + end


def _ways_to_block(view: SiteView, rule: PathRule, twins: list[_Twin]) -> Iterator[AddRule]:
    """Rules that block the twins, and no other URL of the site."""
    paths, before = {twin.path for twin in twins}, view.rules()
    candidates = [sorted({twin.pattern for twin in twins})]
    if len(candidates[0]) > MOST_LINES:
        in_any_locale = ["/*" + rule.pattern]
        if any(_SLASH in twin.differs_by for twin in twins):
            in_any_locale.append(f"/*{rule.pattern.rstrip('/*')}$")
        candidates.insert(0, in_any_locale)
    for patterns in candidates:
        extra = extra_rules(rule, patterns, allow=False)
        after = JoinedRuleSet([before, extra])
        caught = (path for path in view.known if path not in paths and extra.decide(path))
        # Where the rule also takes the page /register-staff with /register, so may its twin under a locale.
        blocked = set(view.blocked.get(rule, ()))
        others = (path for path in caught if "/" + path[1:].partition("/")[2] not in blocked)
        if not any(map(after.allows, paths)) and all(
            after.allows(path) == before.allows(path) for path in others
        ):
            yield AddRule("Disallow", patterns, rule.line)


def _first_name(path: str) -> str:
    if not path.startswith("/"):
        return ""
    return path[1:].partition("/")[0].partition("?")[0]


def _find_locales(pages: Mapping[str, Page], paths: Iterable[str]) -> set[str]:
    """The first names of paths that are locales, as `de` in /de/preise/. `pages` are by their paths."""
    declared = {(_first_name(path), page.language) for path, page in pages.items()}
    declared |= {(_first_name(url.path), code) for page in pages.values() for code, url in page.alternates}
    agreeing = {name for name, code in declared if not set(_parts(name)).isdisjoint(_parts(code))}
    first_names = {_first_name(path) for path in paths}
    names = [name for name in first_names if re.fullmatch(_LOOKS_LIKE_A_LOCALE, name)]
    return {name for name in names if name in agreeing or _is_sure(name)}


def _parts(code: str) -> list[str]:
    return code.lower().replace("_", "-").split("-")


def _is_sure(name: str) -> bool:
    found = re.fullmatch(_WITH_A_REGION, "-".join(_parts(name)))
    return found is not None and found[1] in _SURE_LOCALES
