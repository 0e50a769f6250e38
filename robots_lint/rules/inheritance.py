"""The rule about named groups that lose what `*` says."""

from collections.abc import Iterator

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import blocks_everything, lost_url
from robots_lint.engine.findings import WARNING
from robots_lint.protocol import crawlers
from robots_lint.protocol.intent import BRANDS
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.tokens import DEVICE_TOKENS, near_miss
from robots_lint.rules.context import QUESTION_STEPS, Context
from robots_lint.rules.registry import Problem, rule
from robots_lint.rules.rendering import needed_by_google
from robots_lint.rules.restoring import Loss, lines_to_copy, ways_to_restore
from robots_lint.text import join, quote

_MOST_TOLD_APART = 10  # crawlers of one group, as old or new losers of a rule
_ROOM_FOR_COPIES = 2000  # bytes, on top of the file's own size


@rule(
    "group-drops-rules",
    WARNING,
    bad="User-agent: *\nDisallow: /admin\n\nUser-agent: Googlebot\nDisallow: /search",
    good="User-agent: *\nDisallow: /admin\n\nUser-agent: Googlebot\nDisallow: /admin\nDisallow: /search",
    compares=True,
)
def group_drops_rules(file: Context) -> Iterator[Problem]:
    """A named group lets its crawler reach URLs that `*` blocks.

    Groups do not inherit: a crawler with a group of its own ignores every rule under `*`. To open a
    path on purpose, give the group an Allow for it. It is a warning for search and AI crawlers, and for a
    group that only sets a Crawl-delay. For preview, ad and other crawlers it is a notice. The rule is silent
    where `*` blocks everything, and for control tokens and crawlers that never obey `*`.
    """
    if not file.robots.named:
        return
    budget = file.budget()
    losses = list(_losses(file, budget))
    copied = sum(line.end - line.start + 1 for loss in losses for line in loss.copy)
    # Of the groups that lose the same rules, the first is the one that the finding stands on.
    for loss in sorted(
        losses,
        key=lambda loss: (loss.names[0] not in ("Googlebot", "Bingbot"), "Googlebot-" in loss.names[0]),
    ):
        problem = _problem(file, loss)
        options = (
            ()
            if problem.minor
            else ways_to_restore(file, loss, copied <= len(file.robots.data) + _ROOM_FOR_COPIES, budget)
        )
        yield problem._replace(options=list(options))


def _losses(file: Context, budget: Budget) -> Iterator[Loss]:
    robots = file.robots
    shared = robots.rules_for(crawlers.DEFAULT)
    blocking = [rule for rule in shared.rules if not rule.allow and rule.line.number not in file.stray]
    reported = set()
    try:
        if not blocking or blocks_everything(shared, budget):
            return
        for groups, obeying in file.obeying.items():
            if groups[0] in reported or groups == robots.groups_for(crawlers.DEFAULT):
                continue
            own, wanted = robots.rules_of(groups), blocking
            if "Googlebot" in obeying:
                needed = needed_by_google(file, shared)
                wanted = [rule for rule in blocking if rule not in needed]
            lost = _lost(shared, wanted, own, budget)
            names = [name for name in obeying if _would_obey_star(name)] if lost else []
            if names and not any(file.meant_as_rule(line) for group in groups for line in group.records):
                reported.add(groups[0])
                yield Loss(groups, _worth_naming(file, names), lost, lines_to_copy(shared, own, lost, budget))
    except Undecided:
        return


def _would_obey_star(name: str) -> bool:
    if crawler := crawlers.KNOWN.get(name.lower()):
        return "*" in crawler.fallbacks and not crawler.control and crawler.caveat != crawlers.IGNORES
    # A family's crawlers are listed themselves, and a name that nobody answers to has a finding of its own.
    return not (
        name.lower() in (*DEVICE_TOKENS, *crawlers.FAMILIES) or name.lower() in BRANDS or near_miss(name)
    )


def _worth_naming(file: Context, names: list[str]) -> list[str]:
    """Those that the file names; for a family's name such as `Yandex`, the first crawler that answers to it."""
    by_token: dict[str | None, str] = {}
    for name in names:
        by_token.setdefault(file.robots.token_for(name), name)
    return sorted(by_token.values(), key=lambda name: not crawlers.feeds_search_or_ai(name))


def _lost(shared: RuleSet, blocking: list[PathRule], own: RuleSet, budget: Budget) -> dict[PathRule, str]:
    """The shared rules that `own` lacks, each with a URL that shows it."""
    lost = {}
    try:
        if blocks_everything(own, budget.share(QUESTION_STEPS)):
            return {}
        budget.spend(len(own.rules))
        opened = RuleSet(rule for rule in own.rules if rule.allow and not rule.matches_everything)
        for candidate in blocking:
            if url := lost_url(shared, candidate, own, opened, budget.share(QUESTION_STEPS)):
                lost[candidate] = url
    except Undecided:
        budget.spend(0)  # one hard question ends this group's search; an empty budget ends them all
    return lost


def _problem(file: Context, loss: Loss) -> Problem:
    robots, names, lost = file.robots, loss.names, loss.lost
    ranked = sorted(lost, key=lambda rule: rule.pattern.rstrip("*$") != lost[rule] or "//" in lost[rule])
    first, example = ranked[0], lost[ranked[0]]
    rules = join([robots.cite(rule.line) for rule in ranked[:3]] + [""] * (len(lost) - 3), most=3)
    heading = robots.heading_for(names[0])
    assert heading
    who = join([_introduced(file, name) for name in names])
    minor = not (crawlers.feeds_search_or_ai(names[0]) or _only_slows(loss))
    advice = f"repeat {loss.those} here" + (
        "" if loss.copy else " and remove the Allow that opens everything"
    )
    return Problem(
        heading.span,
        f'{who} may fetch {example}, as groups do not inherit and this one lacks {rules} from "*"',
        f"nothing to do if this is meant; otherwise {advice}" if minor else f"{advice}, or {loss.or_meant}",
        related=(first.line, "blocked for other crawlers"),
        minor=minor,
        kin=("inheritance", *(rule.line.number for rule in lost)),
        facts=[(name.lower(), rule.pattern) for name in names[:_MOST_TOLD_APART] for rule in lost],
    )


def _introduced(file: Context, name: str) -> str:
    heading = file.robots.heading_for(name)
    if heading is None or file.robots.token_for(name) == name.lower():
        return name
    return f"{name} (which answers to {quote(heading.value)})"


def _only_slows(loss: Loss) -> bool:
    """Whoever sets a delay, and blocks nothing, hardly means to open more."""
    body = [line for group in loss.groups for line in group.body]
    has_delay = any(line.name.lower() == b"crawl-delay" for line in body)
    is_preview = all(crawlers.job_of(name) in ("social", "ads") for name in loss.names)
    return has_delay and not is_preview and not any(group.rule_lines for group in loss.groups)
