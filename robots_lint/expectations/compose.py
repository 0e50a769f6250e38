"""A whole robots.txt from expectations: which crawlers need a group, and what is in it."""

from collections.abc import Iterator

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.overlap import overlaps, regions
from robots_lint.analysis.proofs import PROOF_STEPS, openings
from robots_lint.errors import InputError
from robots_lint.expectations.agents import Agents
from robots_lint.expectations.claims import LISTED, Expectation
from robots_lint.expectations.evaluate import PASSED, ReadList, evaluate
from robots_lint.expectations.synthesis import Directive, Need, Needs
from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.protocol import crawlers
from robots_lint.protocol.lines import FILE_LIMIT
from robots_lint.protocol.urls import ROBOTS_PATH
from robots_lint.sources.reading import text_source
from robots_lint.text import encode, visible

_NOT_FOUND = "found no robots.txt that meets the expectations"


def compose(expectations: list[Expectation], read_list: ReadList, *, reasons: bool) -> str:
    """The text of a file that is proved to meet the expectations."""
    try:
        spelled_out = [plain for expectation in expectations for plain in _without_baseline(expectation)]
        groups = _Planner(spelled_out, read_list).groups()
    except Undecided:
        raise InputError(f"{_NOT_FOUND}: their patterns overlap in too many ways") from None
    sitemaps = [
        claim.text for expectation in expectations for claim in expectation.claims if claim.expected == LISTED
    ]
    text = "\n".join([*_render(groups, reasons), *(f"Sitemap: {url}" for url in dict.fromkeys(sitemaps))])
    text = text.rstrip("\n") + "\n"
    if len(encode(text)) > FILE_LIMIT:
        raise InputError(f"{_NOT_FOUND} within the {FILE_LIMIT:,} bytes that Google reads")
    for outcome in evaluate(text_source(encode(text), ROBOTS_TXT, templates=True), expectations, read_list):
        if outcome.status != PASSED:
            sentence = outcome.sentence(outcome.expectation.agents.text)
            raise InputError(f"{_NOT_FOUND}; the one that fails is at {outcome.claim.origin}: {sentence}")
    return text


def _without_baseline(expectation: Expectation) -> Iterator[Expectation]:
    """The same claims, with what the baseline leaves open to every crawler spelled out."""
    if expectation.baseline is None:
        yield expectation
        return
    robots, budget = expectation.baseline.robots, Budget(PROOF_STEPS)
    for token in expectation.agents.names(robots):
        for opening in openings(robots.rules_for(token), budget):
            claims = tuple(
                claim._replace(glob=glob)
                for claim in expectation.claims
                for region in regions(claim.glob)
                for glob in overlaps(region, opening.glob, budget)
            )
            exceptions = (*expectation.exceptions, *opening.exceptions)
            yield expectation._replace(
                agents=Agents(token, (token,)), claims=claims, exceptions=exceptions, baseline=None
            )


class _Planner:
    def __init__(self, expectations: list[Expectation], read_list: ReadList) -> None:
        self._needs = [(expectation, list(_needs_of(expectation, read_list))) for expectation in expectations]
        self._budget = Budget(10 * PROOF_STEPS)
        self._rules: dict[str, list[Directive]] = {}  # by token in lower case
        self._solved: dict[tuple[int, ...], list[Directive]] = {}

    def groups(self) -> dict[tuple[Directive, ...], list[str]]:
        tokens = {
            token.lower(): token for expectation, _ in self._needs for token in expectation.agents.tokens
        }
        tokens.pop(crawlers.DEFAULT, None)
        self._rules["*"] = self._solve(crawlers.DEFAULT)
        # A new group changes what the crawlers that fall back to it obey, so look again after every one.
        pending = sorted(tokens.values(), key=lambda token: len(crawlers.chain(token)))
        while unserved := next((token for token in pending if not self._is_served(token)), None):
            self._rules[unserved.lower()] = self._solve(unserved)
            pending.remove(unserved)
        groups: dict[tuple[Directive, ...], list[str]] = {}
        for key, token in {"*": "*", **tokens}.items():
            if key in self._rules:
                groups.setdefault(tuple(self._rules[key]), []).append(token)
        return groups

    def _claims_on(self, token: str, *, named: bool) -> tuple[int, ...]:
        """The indexes of the expectations about a crawler. With `named`, as if the file named it."""
        indexes = []
        for index, (expectation, _) in enumerate(self._needs):
            agents = expectation.agents
            is_listed = any(token.lower() == other.lower() for other in agents.tokens)
            if is_listed or (named and agents.takes_named(token)):
                indexes.append(index)
        return tuple(indexes)

    def _needs_in(self, indexes: tuple[int, ...]) -> Needs:
        return Needs([need for index in indexes for need in self._needs[index][1]], self._budget)

    def _is_served(self, token: str) -> bool:
        inherited = next((self._rules[key] for key in crawlers.chain(token) if key in self._rules), [])
        return self._needs_in(self._claims_on(token, named=False)).are_met(inherited)

    def _solve(self, token: str) -> list[Directive]:
        indexes = self._claims_on(token, named=token != crawlers.DEFAULT)
        if indexes not in self._solved:
            needs = self._needs_in(indexes)
            needs.refuse_contradictions(token)
            # Groups do not inherit, so a named one repeats what other crawlers get, where it can.
            shared = [
                index for index in self._claims_on(crawlers.DEFAULT, named=False) if index not in indexes
            ]
            wishful = needs.with_wishes(self._needs_in(tuple(shared)).needs)
            found = wishful.with_wishes(wishful.openings()).solve()
            if found is None:
                found = needs.solve()
            if found is None:
                raise InputError(
                    f"{_NOT_FOUND} for {token}; the longest pattern wins, and no lengths satisfy them all"
                )
            self._solved[indexes] = found
        return self._solved[indexes]


def _needs_of(expectation: Expectation, read_list: ReadList) -> Iterator[Need]:
    for claim in expectation.claims:
        globs = [claim.glob] if claim.glob else []
        if claim.url_list:
            globs = [
                url for _, url in read_list(claim.url_list, expectation.site) if not expectation.excepts(url)
            ]
        for glob in globs:
            if glob == ROBOTS_PATH and not claim.allowed:
                raise InputError(f"{_NOT_FOUND}: {claim.origin} blocks /robots.txt, which is always allowed")
            yield Need(glob, claim.allowed, claim, expectation)


def _render(groups: dict[tuple[Directive, ...], list[str]], reasons: bool) -> Iterator[str]:
    for directives, tokens in groups.items():
        yield from (f"User-agent: {token}" for token in tokens)
        reason = ""
        for directive in directives:
            if reasons and directive.reason not in ("", reason):
                yield "# " + visible(" ".join(directive.reason.split())).replace("#", "")
            reason = directive.reason
            yield str(directive)
        if not directives:
            yield "Disallow:"
        yield ""
