"""The input of most rules: one robots.txt text, with what they often ask of it."""

import re
from bisect import bisect_left
from collections.abc import Collection
from functools import cached_property
from itertools import pairwise

from robots_lint.analysis.assets import may_block_assets
from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.overlap import regions
from robots_lint.analysis.search import find_witness
from robots_lint.engine.advice import Edit, Fix
from robots_lint.engine.findings import Related
from robots_lint.protocol import crawlers
from robots_lint.protocol.fields import intended_field
from robots_lint.protocol.intent import blocks_admin_area
from robots_lint.protocol.lines import AGENT, ALLOW, COMMENT, DISALLOW, OTHER, SITEMAP, UNREADABLE, Line
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import matches, to_glob, to_pattern
from robots_lint.protocol.robots import Group, RobotsFile
from robots_lint.sources.source import Language

QUESTION_STEPS = 30_000
_PLAIN = Language()
_WRAPPED = {SITEMAP: rb"(?i)https?://\S+", AGENT: rb"\*|[\w-]+"}
_OUTER_MARKERS = (b"<<<<<<<", b">>>>>>>")
_MARKERS = (*_OUTER_MARKERS, b"|||||||", b"=======")


class RobotsText:
    def __init__(
        self,
        robots: RobotsFile,
        label: str,
        site: str | None = None,
        closed: Collection[str] = (),
        language: Language = _PLAIN,
        is_deployed: bool = False,
    ) -> None:
        self.robots = robots
        self.label, self.name = label, label.rpartition("/")[2]  # of its source
        self.language = language
        self.is_deployed = is_deployed  # production's deploy puts it in place, whatever its name
        self.site = site  # the configured origin
        self.closed = closed  # the crawlers for which an expectation claims that the home page is blocked
        self.conflicts = [
            line for line in robots.lines if line.kind != COMMENT and _marker(robots, line) in _OUTER_MARKERS
        ]
        # The lines that can be checked on their own: no comments, template output or conflict markers.
        self.lines = [
            line
            for line in robots.lines
            if line.kind != COMMENT
            and robots.is_literal(line)
            and not (self.conflicts and _marker(robots, line) in _MARKERS)
        ]
        self.comparable = not robots.computed and not self.conflicts
        self.agents = [line for line in self.lines if line.kind == AGENT]
        self.paths = [line for line in self.lines if line.kind in (ALLOW, DISALLOW) and line.value]
        self.sitemaps = [line for line in self.lines if line.kind == SITEMAP]
        self.others = [line for line in self.lines if line.kind == OTHER]
        self._rule_sets: dict[Group, list[RuleSet]] = {}

    def content(self, line: Line) -> bytes:
        return self.robots.literal[line.content_start : line.content_end]

    def related(self, line: Line, message: str) -> Related:
        return Related(self.label, self.robots.place(line), message)

    def line_before(self, line: Line) -> Line:
        return self.robots.lines[bisect_left(self.robots.lines, line) - 1]

    def budget(self) -> Budget:
        """What one rule may spend on proofs. Past it the rule stays silent."""
        return Budget(500_000 + 100 * len(self.lines))

    def rule_sets_with(self, group: Group) -> list[RuleSet]:
        """The different rule sets that a group is part of, through its agents' other groups."""
        if group not in self._rule_sets:
            merged = dict.fromkeys(tuple(self.robots.by_token.get(token, ())) for token in group.tokens)
            self._rule_sets[group] = [self.robots.rules_of(groups) for groups in merged]
        return self._rule_sets[group]

    @cached_property
    def group_of(self) -> dict[int, Group]:
        """By the number of a User-agent line, a rule or a record."""
        groups = self.robots.groups
        return {
            line.number: group
            for group in groups
            for line in (*group.agents, *group.rule_lines, *group.records)
        }

    @cached_property
    def obeying(self) -> dict[tuple[Group, ...], list[str]]:
        """The crawlers that the file names, then the known ones that fall back to those, by the groups they obey."""
        robots, names = self.robots, list(self.robots.named)
        if names:
            unnamed = (
                crawler.token for crawler in crawlers.CRAWLERS if crawler.token.lower() not in robots.by_token
            )
            names += (token for token in unnamed if robots.token_for(token) not in ("*", None))
        agents: dict[tuple[Group, ...], list[str]] = {}
        for name in names:
            agents.setdefault(robots.groups_for(name), []).append(name)
        return agents

    def holds_anyway(self, line: Line, allow: bool, path: bytes) -> bool:
        """Whether other rules already give every URL of a path the verdict that a broken line was meant to give."""
        group, glob = self.group_of.get(line.number), to_glob(to_pattern(path))
        if not (self.comparable and group and path and regions(glob)) or line.number in self.stray:
            return False
        budget = self._budget_for_typos.share(QUESTION_STEPS)

        def is_needed(rules: RuleSet) -> bool:
            def is_meant(url: str) -> bool:
                """An Allow that is longer, or opens only a part of the path, is an exception to keep."""
                rule = rules.decide(url, line.number)
                if allow or rule is None or not rule.allow:
                    return True
                return len(rule.pattern) <= len(path) and (
                    matches(rule.pieces, glob) or not rules.allows("/")
                )

            return bool(find_witness(glob, rules, not allow, budget, accept=is_meant, ignoring=line.number))

        try:
            return bool(self.rule_sets_with(group)) and not any(map(is_needed, self.rule_sets_with(group)))
        except Undecided:
            return False

    @cached_property
    def _budget_for_typos(self) -> Budget:
        return self.budget()

    @cached_property
    def tokens_that_may_lose_assets(self) -> set[str]:
        """Only a rule for a folder at the top counts."""
        groups = (
            group
            for group in self.robots.groups
            if any(may_block_assets(rule) and "/" not in rule.pattern.strip("/*") for rule in group.rules)
        )
        return {token for group in groups for token in group.tokens}

    @cached_property
    def groups_by_value(self) -> dict[bytes, dict[Group, None]]:
        """By the whole value of a User-agent line, whatever crawlers read in it."""
        found: dict[bytes, dict[Group, None]] = {}
        for line in self.agents:
            found.setdefault(line.value, {})[self.group_of[line.number]] = None
        return found

    @cached_property
    def shared_urls(self) -> list[str]:
        """A URL for each of the first rules that block something under `*`, admin areas first."""
        rules = [rule for rule in self.robots.rules_for(crawlers.DEFAULT).rules if not rule.allow]
        rules.sort(key=lambda rule: not blocks_admin_area(rule))
        return [url for rule in rules[:20] for url in regions(rule.glob)[:1]]

    @staticmethod
    def meant_as_rule(record: Line) -> bool:
        """Whether a record is a misspelled Allow or Disallow, which has a finding of its own."""
        return intended_field(record.name) in ("Allow", "Disallow")

    @cached_property
    def literal_starts(self) -> list[Line]:
        """Template lines that are literal up to their value's first character, as `Disallow: cart/{{ id }}`."""
        template = self.robots.template
        if template is None:
            return []
        return [
            line
            for line in self.robots.lines
            if line.number in template.computed_lines
            and line.value
            and line.has_colon
            and not template.tags_in(line.content_start, line.value_span[0] + 1)
            and not line.value.startswith(b"//")
        ]

    @cached_property
    def stray(self) -> set[int]:
        """Rule lines below a User-agent line that Google cannot read: their author meant another group."""
        numbers = set()
        broken = False
        for line in self.lines:
            if line.kind == AGENT:
                broken = False
            elif line.kind in (OTHER, UNREADABLE):
                broken = broken or _meant_as_agent(line, self.content(line))
            elif b":" in line.value and b"user-agent:" in line.value.lower():
                broken = True
            elif broken:
                numbers.add(line.number)
        return numbers

    @cached_property
    def wrapped(self) -> dict[Line, Line]:
        """The Sitemap and User-agent lines whose value is on the next line, each with that line."""
        if all(line.value for line in (*self.sitemaps, *self.agents)):
            return {}
        return {
            line: below
            for line, below in pairwise(self.lines)
            if not line.value
            and line.kind in _WRAPPED
            and re.fullmatch(_WRAPPED[line.kind], self.content(below))
        }

    def unwrapping(self, line: Line) -> Fix:
        below = self.wrapped[line]
        edits = Edit(line.content_end, line.content_end, b" " + self.content(below)), self.removal(below)
        return Fix(False, "join the two lines", edits)

    @cached_property
    def newline(self) -> bytes:
        if not self.robots.lines:
            return b"\n"
        first = self.robots.lines[0]
        return self.robots.data[first.end : first.next_start] or b"\n"

    def how_to_remove(self, record: Line) -> str:
        """A record between two User-agent lines is the only sign that their author saw two groups."""
        group = self.group_of.get(record.number)
        if group and record < group.agents[-1]:
            return "replace the line with rules for the crawlers above it"
        return "remove the line"

    def removal(self, line: Line) -> Edit:
        """Delete a directive, and its line unless a comment or a template tag shares it."""
        data = self.robots.data
        after = data[line.content_end : line.end]
        if after.strip() or data[line.start : line.content_start].strip():
            return Edit(line.content_start, line.end - len(after.lstrip()), b"")
        return Edit(line.start, line.next_start, b"")

    def insertion(self, after: Line, block: bytes) -> Edit:
        """Add whole lines below a line. A file without a final line end stays so."""
        block = block.rstrip(b"\r\n")
        return Edit(after.end, after.end, self.newline + block)


def _marker(robots: RobotsFile, line: Line) -> bytes:
    return robots.literal[line.start : line.start + 7]


def _meant_as_agent(line: Line, content: bytes) -> bool:
    letters = bytes(byte for byte in content[:60].lower() if 97 <= byte <= 122)
    return letters.startswith(b"useragent") or intended_field(line.name) == "User-agent"
