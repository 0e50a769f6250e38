"""A site as one robots.txt lets crawlers see it, and the words that its rules share."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

from robots_lint.analysis.proofs import blocks_site
from robots_lint.engine.advice import Advice
from robots_lint.engine.findings import WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import Rule
from robots_lint.protocol.crawlers import GOOGLEBOT
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.site.model import Noindex, Page, Site
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.source import Source, Variant
from robots_lint.text import join, quote, shorten

# Google indexes these as it does pages.
_DOCUMENTS = tuple(
    f".{extension}" for extension in "pdf doc docx xls xlsx ppt pptx odt ods odp rtf epub".split()
)
# A page's scripts and styles load more of these, which no HTML names.
_FOR_RENDERING = tuple(f".{extension}" for extension in "css js mjs woff woff2 ttf otf eot".split())


class SiteView:
    """`built_from` is the label of the source, if the robots.txt is made of one."""

    def __init__(self, site: Site, variant: Variant, built_from: str = "") -> None:
        self.site, self.robots = site, variant.robots
        self._variant, self._built_from = variant, built_from
        self._closed_files: dict[RuleSet, dict[PathRule, list[str]]] = {}
        self._rules: dict[str, RuleSet] = {}
        self._crawlable: dict[RuleSet, list[tuple[str, Page]]] = {}
        self._noindex: dict[str, Noindex | None] = {}

    def rules(self, agent: str = GOOGLEBOT) -> RuleSet:
        if agent not in self._rules:
            self._rules[agent] = self.robots.rules_for(agent)
        return self._rules[agent]

    def blocker(self, path: str, agent: str = GOOGLEBOT) -> PathRule | None:
        rule = self.rules(agent).decide(path)
        return None if rule is None or rule.allow else rule

    def crawlable(self, agent: str = GOOGLEBOT) -> list[tuple[str, Page]]:
        rules = self.rules(agent)
        if rules not in self._crawlable:
            self._crawlable[rules] = [
                (path, page) for path, page in self.site.pages.items() if rules.allows(path)
            ]
        return self._crawlable[rules]

    @cached_property
    def known(self) -> list[str]:
        """The pages and documents that the site has, links or lists."""
        site = self.site
        documents = (name for name in site.files if name.lower().endswith(_DOCUMENTS))
        routes = (route.pattern.text for route in site.routes if route.is_page and "[" in route.pattern.text)
        return list(dict.fromkeys([*site.pages, *documents, *routes, *site.links, *site.listed]))

    @cached_property
    def blocked(self) -> dict[PathRule, list[str]]:
        """Those that Googlebot may not fetch, by the rule that says so."""
        return self._by_blocker(self.known, GOOGLEBOT)

    def closed_files(self, agent: str) -> dict[PathRule, list[str]]:
        """The blocked files that are no pages and may be private, such as data and uploads."""
        rules = self.rules(agent)
        if rules not in self._closed_files:
            files = (name for name in self.site.files if not name.lower().endswith(_FOR_RENDERING))
            self._closed_files[rules] = self._by_blocker(files, agent)
        return self._closed_files[rules]

    def _by_blocker(self, paths: Iterable[str], agent: str) -> dict[PathRule, list[str]]:
        found: dict[PathRule, list[str]] = {}
        for path in paths:
            if rule := self.blocker(path, agent):
                found.setdefault(rule, []).append(path)
        return found

    def problem(
        self, rule: PathRule, what_it_does: str, options: Sequence[Advice], otherwise: str
    ) -> Problem:
        """`otherwise` is the help where there is no option."""
        message = f"{quote(self.robots.text(rule.line.span))} {what_it_does}"
        return self.in_file(Problem(rule.line.span, message, "" if options else otherwise, options=options))

    def in_file(self, problem: Problem) -> Problem:
        """For a problem on a line of the robots.txt."""
        problem = problem._replace(variant=self._variant)
        if self._built_from:
            return problem.with_remark(f" (this file is built from {self._built_from})")
        return problem

    def noindex(self, path: str) -> Noindex | None:
        if path not in self._noindex:
            self._noindex[path] = self.site.noindex_of(path)
        return self._noindex[path]


def views_of(site: Site, source: Source, built_from: str = "") -> Iterator[SiteView]:
    """What the site's rules take: a view for each text that the robots.txt is known to become on that site."""
    for variant in source.variants:
        if site.is_production and not variant.can_be(PRODUCTION):
            continue
        robots = variant.robots
        # `blocks-everything` speaks where a closed site is not meant.
        if not (variant.doubt or robots.computed or blocks_site(robots.rules_for(GOOGLEBOT))):
            yield SiteView(site, variant, built_from)


def shortest(path: str) -> tuple[int, str]:
    """The order of examples: a short path says most about the rest."""
    return len(path), path


def examples(paths: Iterable[str]) -> str:
    return join([shorten(path) for path in sorted(paths, key=shortest)], most=3)


# For the rules' examples.
GOOD = "User-agent: *\nDisallow: /admin"
NOINDEX_TAG = '<meta name="robots" content="noindex">'
BUILT_FILE, HOME_PAGE = "dist/robots.txt", "dist/index.html"
site_rule = partial(
    Rule, level=WARNING, on=SiteView, names=(BUILT_FILE, BUILT_FILE), arguments="--site-dir dist"
)
