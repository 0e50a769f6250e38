"""The Python API. Import it from `robots_lint`."""

import os
from functools import cached_property
from typing import NamedTuple

from robots_lint.analysis.diff import Diff, diff_files
from robots_lint.check.lint import lint_source, unmet
from robots_lint.engine.findings import Finding
from robots_lint.errors import InputError
from robots_lint.expectations.claims import parse_sentence
from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.protocol.crawlers import DEFAULT
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.tokens import to_token
from robots_lint.protocol.urls import split_url
from robots_lint.sources.names import may_have_tags
from robots_lint.sources.reading import text_source
from robots_lint.sources.source import Source, source_of
from robots_lint.text import encode, quote, visible

_MOST_AGENTS_REMEMBERED = 1000


class ExpectationError(AssertionError):
    """An expectation failed, or could not be decided."""


class Explanation(NamedTuple):
    """`rule` and `line` are None where no rule matches."""

    allowed: bool
    rule: str | None
    line: int | None


class Robots:
    """A robots.txt as it is served. Make one with `parse`."""

    def __init__(self, data: bytes | str) -> None:
        self._file = RobotsFile(_to_bytes(data))
        self._by_agent: dict[str, RuleSet] = {}

    def allowed(self, url: str, agent: str = "Googlebot") -> bool:
        """Whether a crawler, given by its token or its User-Agent header, can fetch a path or an absolute URL."""
        rules = self._by_agent.get(agent) or self._rules_for(agent)
        rule = rules.decide(split_url(url)[1])
        return rule is None or rule.allow

    def explain(self, url: str, agent: str = "Googlebot") -> Explanation:
        """The verdict, with the rule that decides it."""
        rule = self._rules_for(agent).decide(split_url(url)[1])
        if rule is None:
            return Explanation(True, None, None)
        return Explanation(rule.allow, self._file.text(rule.line.span), rule.line.number)

    def expect(self, sentence: str) -> None:
        """Raise ExpectationError unless a sentence such as `/admin/* must be blocked for *` is proved."""
        __tracebackhide__ = True
        problems = unmet(self._checked, parse_sentence(sentence, {}))
        if problems:
            lines = [f"{visible(problem.message)}\nhelp: {visible(problem.help)}" for problem in problems]
            raise ExpectationError("\n".join(lines))

    @cached_property
    def _checked(self) -> Source:
        """A served path may hold `{{name}}`. Tags anywhere else mean that a template was never rendered."""
        data = self._file.data
        if may_have_tags("", data):
            as_template = text_source(data, ROBOTS_TXT, templates=True, is_served_text=True)
            robots = as_template.variants[0].robots
            if robots.computed and not robots.has_tags_in_paths_alone:
                return as_template
        return source_of(self._file, ROBOTS_TXT)

    def _rules_for(self, agent: str) -> RuleSet:
        if agent.startswith(("@", "!")) and agent != DEFAULT:
            raise InputError(f"{quote(agent)} is a set of crawlers; ask about one, or use expect()")
        rules = self._file.rules_for(DEFAULT if agent in ("*", DEFAULT) else to_token(agent))
        if len(self._by_agent) < _MOST_AGENTS_REMEMBERED:
            self._by_agent[agent] = rules
        return rules


def parse(data: bytes | str) -> Robots:
    """Read a robots.txt the way Google does. No content makes this raise."""
    return Robots(data)


def lint(data: bytes | str, *, path: str = ROBOTS_TXT, templates: bool = True) -> list[Finding]:
    """The findings of the default rules. `path` names the file, which some rules take into account."""
    return lint_source(text_source(_to_bytes(data), path, templates=templates))


def diff(old: Robots | bytes | str, new: Robots | bytes | str) -> Diff:
    """What changes for crawlers. The result is false where both versions mean the same."""
    return diff_files(_decided(old, "the old version"), _decided(new, "the new version"))


def assert_response(
    response: object,
    environment: str | None = None,
    *,
    path: str | os.PathLike[str] | None = None,
    config: str | os.PathLike[str] | None = None,
) -> None:
    """Raise ExpectationError where `robots-lint --response` would fail on a test client's answer for /robots.txt.

    The config and the source are found from the current folder, or from `path`.
    """
    __tracebackhide__ = True
    # parse() and lint() need none of these.
    from robots_lint.check.live import plan_live
    from robots_lint.check.live_source import LiveFetch, find_in_repository
    from robots_lint.check.plan import Options
    from robots_lint.check.run import run
    from robots_lint.files.disk import checkout
    from robots_lint.live.in_process import LABEL, ORIGINS, read_client_response
    from robots_lint.project.project import Request
    from robots_lint.reporters import text

    try:
        served = read_client_response(response)
    except InputError as error:
        raise ExpectationError(str(error)) from None
    fetch = LiveFetch(LABEL, 'path="PATH"', environment, ORIGINS)
    request = Request([os.fspath(path)] if path else [], os.fspath(config) if config else None)
    report = run(plan_live(find_in_repository(checkout(), request, fetch), served, fetch), Options())
    if report.failed:
        raise ExpectationError(text.render(report).rstrip())


def _decided(version: Robots | bytes | str, label: str) -> RobotsFile:
    robots = version if isinstance(version, Robots) else Robots(version)
    return robots._checked._replace(label=label).decided().robots


def _to_bytes(data: bytes | str) -> bytes:
    if not isinstance(data, (str, bytes, bytearray, memoryview)):
        raise TypeError(f"expected the content of a robots.txt as bytes or str, not {type(data).__name__}")
    return encode(data) if isinstance(data, str) else bytes(data)
