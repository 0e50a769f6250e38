"""The one question behind proofs, diffs and dead rules: has this region a URL with that verdict?

No pattern can demand a literal `*`. So a glob, read as a URL with its stars left in, is matched only
by the rules that match *all* of its URLs. That makes it the best possible witness: if a rule gives
any URL of a region its verdict, it gives it to one of the globs that it shares with the region.
"""

from collections.abc import Callable

from robots_lint.analysis.budget import Budget
from robots_lint.analysis.overlap import is_url, overlaps, regions
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule


def anything(_: object) -> bool:
    return True


def find_witness(
    glob: str,
    rules: RuleSet,
    allowed: bool,
    budget: Budget,
    *,
    accept: Callable[[str], bool] = anything,
    worth_trying: Callable[[PathRule], bool] = anything,
    ignoring: int = 0,
) -> str | None:
    """A URL of `glob` that `accept` takes and to which `rules` give the verdict `allowed`.

    None proves that there is no such URL, provided that `accept` only asks for URLs to *miss* patterns.
    `worth_trying` may rule out deciding rules that the caller knows `accept` would refuse.
    """
    for region in regions(glob):
        if not accept(region):
            continue
        covering = decide(rules, region, budget, ignoring)
        if (covering is None or covering.allow) == allowed:
            return region
        floor = covering.rank if covering else 0
        for index, rule in enumerate(rules.near(region.partition("*")[0])):
            if index % 16 == 15:
                budget.spend(2)
            if rule.allow != allowed or rule.rank < floor or rule.line.number == ignoring:
                continue
            if not worth_trying(rule):
                continue
            budget.spend(1)
            for url in overlaps(region, rule.glob, budget):
                if is_url(url) and decide(rules, url, budget, ignoring) is rule and accept(url):
                    return url
    return None


def decide(rules: RuleSet, url: str, budget: Budget, ignoring: int = 0) -> PathRule | None:
    budget.spend(3 + rules.cost(url) * (16 + len(url)) // 128)
    return rules.decide(url, ignoring)


def natural_url(witness: str, holds: Callable[[str], bool]) -> str:
    """A URL like the witness but without its stars, checked by `holds`; else the witness itself."""
    if "*" not in witness:
        return witness
    pieces = witness.split("*")
    readable = pieces[0]
    for piece in pieces[1:]:
        readable += _filler(readable, piece) + piece
    candidates = [
        readable,
        *(readable + ending for ending in ("/", "a", "/a") if "//" not in readable[-1:] + ending),
        *(word.join(pieces) for word in ("a", "", "x", "0", "~")),
    ]
    return next((url for url in candidates if is_url(url) and holds(url)), witness)


def _filler(before: str, after: str) -> str:
    """The shortest text for a star that makes the URL look like a real one."""
    if before.endswith("/") and after[:1] in ("/", ".", "-", "_"):
        return "page" if after[0] == "." else "a"
    if before.endswith("?") and after[:1] == "&":
        return "a=1"
    if "=" in after and "?" not in before + after:
        if after[0].isalpha():
            return "?"
        return {"=": "?a", "&": "?a=1"}.get(after[0], "")
    return ""
