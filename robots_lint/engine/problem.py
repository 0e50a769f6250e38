"""What every rule yields, whatever it looks at."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from robots_lint.engine.advice import Advice, Fix
from robots_lint.engine.findings import Related
from robots_lint.errors import Position
from robots_lint.protocol.lines import Span
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.source import Variant

TOP: Span = (0, 0)  # the span of a problem with a file as a whole

# What a problem is about, and a detail. It stays the same when lines move.
Fact = tuple[Hashable, Hashable]


class Place(NamedTuple):
    """A line of a file that is no robots.txt source, such as a config, a page or a log."""

    path: str  # as output shows it
    line: int = 1


class Problem(NamedTuple):
    """The collector adds the rule's name and its level."""

    where: Span | Place
    message: str
    help: str = ""  # for when no option works; without it, the first option is given with a caution
    fix: Fix | None = None  # the edit that `help` describes
    options: Sequence[Advice] = ()  # the first that works takes the place of `help`
    related: Related | None = None
    label: str = ""  # what to say beside the carets
    minor: bool = False  # no real crawler does other than the author meant, which makes it a notice
    mild: bool = False  # no Disallow of this site is lost, which makes an error a warning
    grave: bool = False  # it takes the site out of search or loses a rule, which makes it an error
    final: bool = False  # nothing else about the file is worth saying
    merge_key: Hashable = None  # problems that share this are one mistake, and become one finding
    facts: Sequence[Fact] = ()  # where the line and the message would not tell an old problem from a new one
    variant: Variant | None = None  # the text that a span and edits refer to; None for the source's own bytes
    withheld: str = ""  # why its fix is not offered
    at: Position | None = None  # the line of another file that causes it, where it is shown instead

    def with_remark(self, remark: str) -> "Problem":
        """Whichever advice it ends up with, the remark follows."""
        options = [advice._replace(after=advice.after + remark) for advice in self.options]
        return self._replace(help=self.help and self.help + remark, options=options)


def without_line_numbers(message: str) -> str:
    return re.sub(r" \(line \d+\)|(?: at| on| after)? line \d+", "", message)


def line_text(problem: Problem, robots: RobotsFile | None) -> str:
    """The directive that a problem is on; empty for one that is on no line of the text."""
    if robots is None or isinstance(problem.where, Place) or problem.where == TOP:
        return ""
    line = robots.positions.text_of(robots.positions.line_of(problem.where[0]))
    return " ".join(line.partition("#")[0].split())


def facts_of(problem: Problem, robots: RobotsFile | None) -> Sequence[Fact]:
    if problem.facts:
        return problem.facts
    subject = problem.where.path if isinstance(problem.where, Place) else line_text(problem, robots).lower()
    return [(subject, without_line_numbers(problem.message))]
