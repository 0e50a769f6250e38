"""A parsed robots.txt: its groups, and the rules that each crawler obeys."""

from collections.abc import Callable, Iterable
from functools import cached_property
from operator import attrgetter

from robots_lint.protocol import crawlers
from robots_lint.protocol.content import foreign_format, wide_encoding
from robots_lint.protocol.lines import (
    AGENT,
    ALLOW,
    DISALLOW,
    FIELDS,
    FILE_LIMIT,
    OTHER,
    SITEMAP,
    Line,
    Positions,
    Span,
    parse_line,
    parse_lines,
)
from robots_lint.protocol.matcher import JoinedRuleSet, RuleSet
from robots_lint.protocol.patterns import PathRule, path_rules
from robots_lint.protocol.template import OUTPUT, Template
from robots_lint.protocol.tokens import is_token, named_by
from robots_lint.text import decode, quote


class Group:
    """A run of User-agent lines and what follows, up to the next run."""

    def __init__(self) -> None:
        self.agents: list[Line] = []
        self.rule_lines: list[Line] = []
        self.records: list[Line] = []  # Sitemap, Crawl-delay and the like
        self.tokens: dict[str, Line] = {}  # in lower case, each with the first line that names it

    @cached_property
    def rules(self) -> list[PathRule]:
        return [rule for line in self.rule_lines for rule in path_rules(line)]

    @cached_property
    def body(self) -> list[Line]:
        """The rules and records that speak to this group's crawlers, in the file's order."""
        return sorted([*self.rule_lines, *(line for line in self.records if not line.speaks_of_site)])

    @cached_property
    def says(self) -> frozenset[tuple[bytes, bytes]]:
        return frozenset((line.name.lower(), line.value) for line in self.body)


def build_groups(lines: Iterable[Line]) -> list[Group]:
    groups: list[Group] = []
    for line in lines:
        if line.kind == AGENT:
            if not groups or groups[-1].rule_lines:
                groups.append(Group())
            groups[-1].agents.append(line)
            for token in named_by(line.value):
                groups[-1].tokens.setdefault(token.lower(), line)
        elif groups and line.kind in (ALLOW, DISALLOW):
            groups[-1].rule_lines.append(line)
        elif groups and line.kind in (SITEMAP, OTHER):
            groups[-1].records.append(line)
    return groups


def index_groups(groups: list[Group]) -> dict[str, list[Group]]:
    by_token: dict[str, list[Group]] = {}
    for group in groups:
        for token in group.tokens:
            by_token.setdefault(token, []).append(group)
    return by_token


class RobotsFile:
    """`lines` and `groups` cover the whole file; everything about verdicts only what Google reads.

    With a `template`, its tags are blanked out. `place` gives the number of a line as people see it, which
    for generated text is that of the source.
    """

    def __init__(
        self,
        data: bytes,
        template: Template | None = None,
        place: Callable[[Line], int] = attrgetter("number"),
    ) -> None:
        self.place = place
        self.data = data
        self.template = template
        self.literal = self.template.masked if self.template else data
        self.lines = self.template.lines if self.template else parse_lines(data)
        self.groups = build_groups(self.lines)
        self.read_lines, self.read_groups = self.lines, self.groups
        if len(data) > FILE_LIMIT:
            self.read_lines = [line for line in self.lines if line.start < FILE_LIMIT]
            if self.read_lines:
                last = self.read_lines[-1]
                cut = self.literal[last.start : min(last.end, FILE_LIMIT)]
                self.read_lines[-1] = parse_line(cut, last.number, last.start)
            self.read_groups = build_groups(self.read_lines)
        self.by_token = index_groups(self.read_groups)
        self._rule_sets: dict[tuple[Group, ...], RuleSet] = {}
        # Thousands of agents can each merge one large group with their own.
        self._rules_left_to_index = 3 * len(self.read_lines) + 5000

    @property
    def computed(self) -> bool:
        """Whether template tags can change groups or rules, so that no verdict is known."""
        return self.template is not None and self.template.computes_rules

    @property
    def has_tags_in_paths_alone(self) -> bool:
        """Whether each tag is a placeholder in a rule's path, where a served file may well have such text."""
        if self.template is None or any(tag.role != OUTPUT for tag in self.template.tags):
            return False
        paths = (line for group in self.groups for line in group.rule_lines if line.value[:1] == b"/")
        tags_in_paths = sum(len(self.template.tags_in(line.value_span[0], line.end)) for line in paths)
        return tags_in_paths == len(self.template.tags)

    @property
    def why_unreadable(self) -> str:
        """Empty for plain text. Other content still has verdicts, but hardly the ones its author meant."""
        codec = wide_encoding(self.data)
        kind = codec[:6].upper() if codec else foreign_format(self.literal)
        return f"the file is {kind}, of which crawlers read little or nothing" if kind else ""

    def is_literal(self, line: Line) -> bool:
        return self.template is None or line.number not in self.template.computed_lines

    def has_tags(self, line: Line) -> bool:
        return self.template is not None and bool(self.template.tags_in(line.start, line.end))

    @cached_property
    def is_read_generously(self) -> bool:
        """A quick test for lines that Google makes more of than RFC 9309 does."""
        for line in self.read_lines:
            if line.kind in (AGENT, ALLOW, DISALLOW) and not line.is_exact:
                return True
            if line.kind == AGENT and named_by(line.value)[:1] != (decode(line.value),):
                return True
            if line.kind in (ALLOW, DISALLOW) and b"index.htm" in line.value:
                return True
        return False

    @cached_property
    def _by_whole_name(self) -> dict[str, dict[Group, Line]]:
        """A crawler that a list calls `Kangaroo Bot` looks for just that, as it has no token."""
        found: dict[str, dict[Group, Line]] = {}
        for group in self.read_groups:
            for line in group.agents:
                found.setdefault(" ".join(decode(line.value).lower().split()), {}).setdefault(group, line)
        return found

    def _headings(self, token: str | None) -> dict[Group, Line]:
        """The groups for a token, each with the line that names it."""
        if not token:
            return {}
        if token in self.by_token:
            return {group: group.tokens[token] for group in self.by_token[token]}
        if token == "*" or is_token(token):
            return {}
        return self._by_whole_name.get(token, {})

    def token_for(self, agent: str) -> str | None:
        """The token whose groups a crawler obeys."""
        for token in crawlers.chain(agent):
            if token in self.by_token or self._headings(token):
                return token
        return None

    def groups_for(self, agent: str) -> tuple[Group, ...]:
        token = self.token_for(agent)
        return tuple(self.by_token.get(token or "") or self._headings(token))

    def heading_for(self, agent: str, rule: PathRule | None = None) -> Line | None:
        """The User-agent line that brings a crawler under a rule; without one, the first that it obeys."""
        headings = list(self._headings(self.token_for(agent)).values())
        if not headings:
            return None
        if rule is None:
            return headings[0]
        return max(line for line in headings if line < rule.line)

    def rules_for(self, agent: str) -> RuleSet:
        """Crawlers that obey the same groups get the same object."""
        return self.rules_of(self.groups_for(agent))

    def rules_of(self, groups: tuple[Group, ...]) -> RuleSet:
        if groups not in self._rule_sets:
            self._rules_left_to_index -= sum(len(group.rule_lines) for group in groups)
            if self._rules_left_to_index < 0 and len(groups) > 1:
                self._rule_sets[groups] = JoinedRuleSet([self.rules_of((group,)) for group in groups])
            else:
                self._rule_sets[groups] = RuleSet(rule for group in groups for rule in group.rules)
        return self._rule_sets[groups]

    @cached_property
    def named(self) -> list[str]:
        """The crawlers and control tokens that the file names, in its order."""
        names: dict[str, str] = {}
        for group in self.read_groups:
            for line in group.agents:
                for index, name in enumerate(named_by(line.value)):
                    if name != "*" and (index == 0 or name.lower() in crawlers.KNOWN):
                        names.setdefault(name.lower(), crawlers.canonical(name))
        return list(names.values())

    @cached_property
    def sitemaps(self) -> list[Line]:
        return [line for line in self.read_lines if line.kind == SITEMAP and line.value]

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.data)

    def text(self, span: Span) -> str:
        return decode(self.data[span[0] : span[1]])

    def cite(self, line: Line) -> str:
        return f"{quote(self.text(line.span))} (line {self.place(line)})"


def generous_lines(robots: RobotsFile) -> dict[Line, str]:
    """The lines that other crawlers may read otherwise, each with what Google makes of it."""
    found = {}
    for line in robots.read_lines:
        value = decode(line.value)
        if line.kind == AGENT:
            value = next(iter(named_by(line.value)), value)
        elif line.kind == ALLOW and "index.htm" in value:
            value = next((rule.pattern for rule in path_rules(line)[1:]), value)
        elif line.kind not in (ALLOW, DISALLOW):
            continue
        if not line.is_exact or value != decode(line.value):
            found[line] = f"{FIELDS[line.kind.encode()]}: {value}"
    return found


class StrictFile(RobotsFile):
    """A robots.txt as RFC 9309 has it, without what Google's parser adds or forgives."""

    def __init__(self, robots: RobotsFile) -> None:
        super().__init__(robots.data, robots.template, robots.place)
        self.read_groups = build_groups(line for line in self.read_lines if line.is_exact)
        for group in self.read_groups:
            group.rules = [rule for rule in group.rules if not rule.is_implied]
            group.tokens = {decode(line.value).lower(): line for line in reversed(group.agents)}
        self.by_token = index_groups(self.read_groups)
        self.named = robots.named
