"""Rules about things that a file says twice."""

from collections import Counter
from collections.abc import Iterator

from robots_lint.engine.advice import Edit, Fix
from robots_lint.engine.findings import NOTICE, WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol.lines import ALLOW, Line
from robots_lint.protocol.patterns import to_pattern
from robots_lint.protocol.robots import Group
from robots_lint.text import join, quote

GOOD = "User-agent: *\nDisallow: /admin\nDisallow: /cart"
_DEAD = ("overridden-rule", "redundant-rule")
_REPEATED_GROUPS = "repeated groups"  # the rules that such groups repeat are part of the same finding
# Thousands of agents that each merge one large group with their own would take quadratic time.
_MOST_COMPARISONS = 2_000_000


def _names(group: Group) -> dict[bytes, Line]:
    """A group's agents as their author sees them: `Web Fetch` and `Web Pix` are two."""
    names: dict[bytes, Line] = {}
    for line in group.agents:
        name, _, version = line.value.lower().partition(b"/")
        if name:
            names.setdefault(line.value.lower() if b" " in version else name, line)
    return names


def _groups_by_name(file: RobotsText) -> dict[bytes, list[Group]]:
    by_name: dict[bytes, list[Group]] = {}
    for group in file.robots.groups:
        for name in _names(group):
            by_name.setdefault(name, []).append(group)
    return by_name


@rule(
    "duplicate-group",
    NOTICE,
    bad="User-agent: *\nDisallow: /admin\n\nUser-agent: *\nDisallow: /cart",
    good=GOOD,
    compares=True,
)
def duplicate_group(file: RobotsText) -> Iterator[Problem]:
    """A crawler has more than one group.

    Google merges the groups. Some crawlers obey only the first or the last, and people often edit only one.
    All repeated groups of a file are reported as one finding.
    """
    first: dict[bytes, tuple[Group, Line]] = {}
    alike: dict[frozenset[bytes], Group] = {}
    for index, group in enumerate(file.robots.groups):
        names = _names(group)
        repeated = [name for name in names if name in first]
        twin = alike.setdefault(frozenset(names), group)
        if repeated:
            earlier = first[repeated[0]][1]
            agents = join([quote(names[name].value, 40) for name in repeated], most=2)
            if twin is group:
                fix = _drop_names(file, group, repeated, first)
            else:
                fix = _merge(file, twin, group, adjacent=twin is file.robots.groups[index - 1])
            yield Problem(
                names[repeated[0]].span,
                f"{agents} already {'has' if len(repeated) == 1 else 'have'} a group "
                f"at line {file.robots.place(earlier)}; Google merges the groups, but some crawlers obey only one",
                "keep each crawler's rules in one group",
                fix,
                related=file.related(earlier, "first group"),
                merge_key=_REPEATED_GROUPS,
            )
        for name, line in names.items():
            first.setdefault(name, (group, line))


def _is_plain(file: RobotsText, group: Group) -> bool:
    """Whether the group is surely what its author meant, and can be moved as it is."""
    if file.robots.template and file.robots.template.branches:
        return False
    return not group.body or (group.body[0] > group.agents[-1] and group.body[-1].number not in file.stray)


def _merge(file: RobotsText, first: Group, later: Group, adjacent: bool) -> Fix | None:
    if not (_is_plain(file, first) and _is_plain(file, later)):
        return None
    description = f"merge this group into the one at line {file.robots.place(first.agents[0])}"
    anchor, body = first.body[-1], later.body
    if not body or adjacent:
        return Fix(True, description, tuple(map(file.removal, later.agents)))
    top = later.agents[0]
    data, parts, position = file.robots.data, [], top.start
    for edit in map(file.removal, later.agents):
        parts.append(data[position : edit.start])
        position = edit.end
    moved = b"".join(parts) + data[position : body[-1].end]
    # The gap above the group goes with it; a comment there may mark a section, and stays.
    return Fix(
        True, description, (file.insertion(anchor, moved), Edit(file.line_before(top).end, body[-1].end, b""))
    )


def _drop_names(
    file: RobotsText, group: Group, repeated: list[bytes], first: dict[bytes, tuple[Group, Line]]
) -> Fix | None:
    """Take names out of a shared group that tells them nothing new."""
    names = _names(group)
    earlier = {first[name][0] for name in repeated}
    if not _is_plain(file, group) or not all(group.says <= other.says for other in earlier):
        return None
    lines = [names[name] for name in repeated]
    if len(repeated) == len(names):
        lines = [*group.agents, *group.body]
    return Fix(True, "remove what the earlier group already says", tuple(map(file.removal, lines)))


def _repeats(file: RobotsText, opposite: bool) -> dict[Line, tuple[Line, bool]]:
    """Lines whose path an earlier line has for the same agent, and whether that holds for all their agents."""
    patterns = [rule.pattern for group in file.robots.groups for rule in group.rules]
    if len(set(patterns)) == len(patterns):
        return {}
    merged = dict.fromkeys(map(tuple, _groups_by_name(file).values()))
    memberships = Counter(group for groups in merged for group in groups)
    hits: Counter[Line] = Counter()
    found = {}
    comparisons = 0
    for groups in merged:
        comparisons += sum(len(group.rule_lines) for group in groups)
        if comparisons > _MOST_COMPARISONS + len(file.lines):
            break
        seen: dict[tuple[bool, str], Line] = {}
        for group in groups:
            for line in group.rule_lines:
                if not line.value or line.number in file.stray:
                    continue
                key = line.kind == ALLOW, to_pattern(line.value)
                earlier = seen.get((key[0] != opposite, key[1]))
                if earlier and not (opposite and key in seen):
                    hits[line] += 1
                    found[line] = earlier, hits[line] == memberships[group]
                seen.setdefault(key, line)
    return found


@rule("duplicate-rule", NOTICE, bad=GOOD + "\nDisallow: /admin", good=GOOD, hides=_DEAD, compares=True)
def duplicate_rule(file: RobotsText) -> Iterator[Problem]:
    """A crawler has the same rule twice.

    The second changes nothing, and someone who removes one copy will think that the rule is gone. Groups for
    the same crawler count as one.
    """
    repeats = _repeats(file, opposite=False)
    # Without any rule, a group would run on into the next one.
    last_rules = {
        group.rule_lines[0]
        for group in file.robots.groups
        if group.rule_lines and all(line in repeats for line in group.rule_lines)
    }
    for line, (earlier, for_all) in repeats.items():
        group = file.group_of[line.number]
        advice, fix = f"remove this {file.language.entry}", None
        if not for_all:
            advice = "name the crawler in only one of the two groups"
        elif line in last_rules:
            advice = "remove this group, which adds nothing"
        else:
            fix = Fix(True, "remove the line", (file.removal(line),))
        yield Problem(
            line.span,
            f"{quote(file.content(line), 70)} repeats line {file.robots.place(earlier)}, so it changes nothing",
            advice,
            fix,
            related=file.related(earlier, "first given"),
            merge_key="repeated rules" if file.group_of[earlier.number] is group else _REPEATED_GROUPS,
        )


@rule("allow-disallow-conflict", WARNING, bad=GOOD + "\nAllow: /admin", good=GOOD, hides=_DEAD, compares=True)
def allow_disallow_conflict(file: RobotsText) -> Iterator[Problem]:
    """A crawler has both an Allow and a Disallow for the same path.

    Google applies the Allow, whichever comes first. Older crawlers apply the first match.
    """
    if any(line.kind == ALLOW for line in file.paths):
        for line, (earlier, _) in _repeats(file, opposite=True).items():
            yield Problem(
                line.span,
                f"{quote(line.value)} is both allowed and disallowed (line {file.robots.place(earlier)}); "
                "Google applies the Allow",
                "remove the line that you do not mean",
                related=file.related(earlier, "the opposite rule"),
            )


@rule(
    "duplicate-sitemap",
    NOTICE,
    bad="Sitemap: https://example.com/sitemap.xml\nSitemap: https://example.com/sitemap.xml",
    good="Sitemap: https://example.com/sitemap.xml",
    hides=("sitemap-blocked",),
    compares=True,
)
def duplicate_sitemap(file: RobotsText) -> Iterator[Problem]:
    """The same sitemap is listed twice.

    A Sitemap line belongs to no group, so one is enough for all crawlers.
    """
    if file.robots.template and file.robots.template.branches:
        return
    seen: dict[bytes, Line] = {}
    for line in file.sitemaps:
        earlier = seen.setdefault(line.value, line)
        if earlier is not line:
            yield Problem(
                line.span,
                f"this sitemap is already listed at line {file.robots.place(earlier)}, which all crawlers read",
                f"remove this {file.language.entry}",
                Fix(True, "remove the line", (file.removal(line),)),
                related=file.related(earlier, "first listed"),
            )
