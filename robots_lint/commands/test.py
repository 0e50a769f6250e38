"""`robots-lint test`."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from robots_lint.commands import asking
from robots_lint.commands.inputs import FILE_HELP, read_each
from robots_lint.commands.parser import Parser
from robots_lint.errors import InputError
from robots_lint.expectations.agents import parse_agents
from robots_lint.files.disk import checkout
from robots_lint.files.paths import STDIN, shown
from robots_lint.project.configs import Configs
from robots_lint.protocol import crawlers
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import ROBOTS_PATH, split_url
from robots_lint.reporters import console
from robots_lint.reporters.common import STILL_LISTED
from robots_lint.reporters.console import Style
from robots_lint.reporters.escaping import plain, to_json
from robots_lint.text import count, join, quote
from robots_lint.urls.reading import read_urls

_EPILOG = """example:
  robots-lint test public/robots.txt /admin https://example.com/blog/ --agent @search

Exit status: 0 all allowed, 1 some blocked, 2 bad usage or input."""
_BATCH = 2000
_ALWAYS_ALLOWED = ": robots.txt itself is always allowed"


def main(argv: list[str]) -> int:
    parser = Parser("test", "Say whether a crawler can fetch a URL, and which line decides.", _EPILOG)
    add = parser.add_argument
    add("file", metavar="FILE", help=FILE_HELP)
    add(
        "url",
        nargs="*",
        default=[],
        metavar="URL",
        help="a path or an absolute URL; * is an ordinary character",
    )
    add(
        "--agent",
        action="append",
        help="a crawler's name, a User-Agent header, or a set such as @search; repeatable; default: Googlebot",
    )
    add(
        "--urls",
        action="append",
        default=[],
        metavar="LIST",
        help="a sitemap, a feed, a list of URLs, a CSV or Search Console export, or an access log",
    )
    add("--column", metavar="TITLE", help="the title of the URL column in a CSV list")
    asking.add_options(parser)
    parser.add_environment()
    parser.add_config()
    parser.add_output()
    args = parser.parse_intermixed_args(argv)
    if not args.url and not args.urls:
        parser.error("give a URL to test after the robots.txt, or a list with --urls")
    if args.column is not None and not args.urls:
        parser.error("--column is for a list; give one with --urls")
    if [args.file, *args.urls].count(STDIN) > 1:
        parser.error("standard input can be read only once")
    for url in args.url:
        if url.lower() in crawlers.KNOWN or url.startswith("@"):
            raise InputError(f"{quote(url)} is not a URL; write --agent {url}")
    configs = Configs(checkout(), args.config)
    [(_, robots, config)] = read_each(configs, [args.file], args)
    agents = parse_agents(args.agent or ["Googlebot"], config.sets if config else {}).resolve(robots)
    site, column = config.site if config else None, args.column or (config.column if config else None)
    lists = (_listed(configs, path, column, site) for path in args.urls)
    urls = chain([(url, split_url(url)[1]) for url in args.url], *lists)
    answers = _Answers(robots, agents)
    style = console.style(args.color)
    lines = answers.as_json(urls) if args.format == "json" else answers.as_text(urls, style)
    while batch := list(islice(lines, _BATCH)):
        console.write("".join(batch))
    if args.urls and args.format == "text":
        console.say(f"{answers.blocked:,} of {count(answers.total, 'URL')} blocked")
    return int(answers.blocked > 0)


def _listed(configs: Configs, path: str, column: str | None, site: str | None) -> Iterable[tuple[str, str]]:
    configs.confine_named(path)
    urls = read_urls(
        configs.snapshot, path, site, None, _note, column=column, watch=console.with_progress, any_host=True
    )
    # On a terminal the answers themselves show progress.
    return urls if console.is_terminal(sys.stdout) else console.with_progress(shown(path), urls)


def _note(text: str) -> None:
    console.warn(f"note: {text}")


class _Answers:
    def __init__(self, robots: RobotsFile, agents: list[str]) -> None:
        self._robots, self._agents = robots, agents
        self._rule_sets = {agent: robots.rules_for(agent) for agent in agents}
        self._distinct = set(self._rule_sets.values())
        self._reasons: dict[tuple[PathRule | None, str], str] = {}
        self._blocking: set[RuleSet] = set()
        self.total = self.blocked = 0

    def _decide(self, path: str) -> Iterator[tuple[str, PathRule | None]]:
        decided = {rules: rules.decide(path) for rules in self._distinct}
        self.total += 1
        if blocking := [rules for rules, rule in decided.items() if rule and not rule.allow]:
            self.blocked += 1
            self._blocking.update(blocking)
        return ((agent, decided[rules]) for agent, rules in self._rule_sets.items())

    def _held_back(self) -> list[str]:
        """A caveat bears only on a crawler that some URL was blocked for."""
        return [agent for agent in self._agents if self._rule_sets[agent] in self._blocking]

    def _caveats(self) -> list[str]:
        return list(filter(None, map(crawlers.caveat, self._held_back())))

    def as_json(self, urls: Iterable[tuple[str, str]]) -> Iterator[str]:
        yield '{"version": 1, "results": ['
        separator = "\n  "
        for url, path in urls:
            for agent, rule in self._decide(path):
                result = {
                    "agent": agent,
                    "url": url,
                    "allowed": rule is None or rule.allow,
                    "rule": self._robots.text(rule.line.span) if rule else None,
                    "line": self._robots.place(rule.line) if rule else None,
                }
                yield separator + to_json(result, indent=None)
                separator = ",\n  "
        yield f'\n], "notes": {to_json(self._caveats(), indent=None)}}}\n'

    def as_text(self, urls: Iterable[tuple[str, str]], style: Style) -> Iterator[str]:
        for url, path in urls:
            alike: dict[tuple[str, str], list[str]] = {}
            for agent, rule in self._decide(path):
                verdict = "allowed" if rule is None or rule.allow else "blocked"
                reason = _ALWAYS_ALLOWED if path == ROBOTS_PATH else self._reason(rule, agent)
                alike.setdefault((verdict, reason), []).append(agent)
            for (verdict, reason), agents in alike.items():
                yield style(verdict, verdict) + plain(f"  {url}  for {join(agents, most=12)}{reason}") + "\n"
        yield from (f"note: {caveat}\n" for caveat in self._caveats())
        if any(map(crawlers.may_be_search, self._held_back())):
            yield f"note: {STILL_LISTED}\n"

    def _reason(self, rule: PathRule | None, agent: str) -> str:
        if (rule, agent) not in self._reasons:
            heading = self._robots.heading_for(agent, rule)
            group = ""
            if heading:
                group = f"the group for {quote(heading.value)} (line {self._robots.place(heading)})"
            if rule:
                reason = f"{self._robots.cite(rule.line)} in {group}"
            elif group:
                reason = f"no rule matches in {group}"
            else:
                reason = "no rule matches, as no group applies"
            self._reasons[rule, agent] = f": {reason}"
        return self._reasons[rule, agent]
