"""`robots-lint generate`."""

import argparse
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from robots_lint.analysis.proofs import extent
from robots_lint.check.lint import lint_source
from robots_lint.commands.parser import Parser
from robots_lint.engine.findings import ERROR, WARNING
from robots_lint.errors import InputError
from robots_lint.expectations.agents import Agents, parse_agents, split_agents
from robots_lint.expectations.claims import Expectation
from robots_lint.expectations.compose import compose
from robots_lint.files.disk import Disk, checkout
from robots_lint.files.paths import ROBOTS_TXT, STDIN
from robots_lint.files.snapshot import Snapshot
from robots_lint.files.writing import ROBOTS, OutputFile, refuse_target, write_files
from robots_lint.project.config import Config
from robots_lint.project.configs import Configs
from robots_lint.protocol import crawlers
from robots_lint.protocol.robots import RobotsFile
from robots_lint.reporters import console
from robots_lint.sources.environments import PRODUCTION, STAGING, find_environment
from robots_lint.sources.names import says_not_live
from robots_lint.sources.reading import text_source
from robots_lint.text import encode, join, quote
from robots_lint.urls.reading import read_urls

_DEFAULT_FILE = "User-agent: *\nDisallow: /admin\n"

_EPILOG = """Order matters: a rule belongs to the --agent options before it, or to "*".

example:
  robots-lint generate --agent '*' --disallow /admin --allow /admin/help \\
                       --agent @ai-training --disallow / \\
                       --sitemap https://example.com/sitemap.xml"""
_AGENT, _SITEMAP = "User-agent", "Sitemap"


def main(argv: list[str]) -> int:
    args = _parse(argv)
    if args.output is not None:
        refuse_target(Disk(), args.output, ROBOTS, force=args.force)
    configs = Configs(checkout(), args.config)
    if args.from_expectations:
        text = _from_expectations(configs, args)
    elif args.lines:
        uses_sets = any(field == _AGENT and "@" in value for field, value in args.lines)
        config = configs.governing(args.output or ROBOTS_TXT) if uses_sets else None
        text = "\n".join(_lines(args.lines, config.sets if config else {})) + "\n"
    else:
        text = _DEFAULT_FILE
    # Claims are proved, so there the file is meant to drop rules or to block everything.
    quiet = ("blocks-everything", "group-drops-rules") if args.from_expectations else ()
    _lint(text, os.path.basename(args.output or ROBOTS_TXT), quiet)
    if args.output is None:
        console.write(encode(text))
    else:
        write_files([OutputFile(args.output, encode(text), ROBOTS, args.force)])
    return 0


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = Parser(
        "generate", "Write a robots.txt from options, or from the config's expectations.", _EPILOG
    )
    add = parser.add_argument
    for option, field, metavar, job in (
        ("--agent", _AGENT, "AGENT", "start a group for a crawler, * or a set such as @ai-training"),
        ("--disallow", "Disallow", "PATH", "block a path"),
        ("--allow", "Allow", "PATH", "allow a path"),
        ("--sitemap", _SITEMAP, "URL", "list a sitemap"),
    ):
        add(
            option,
            dest="lines",
            action="append",
            default=[],
            type=partial(_line_of, field),
            metavar=metavar,
            help=job,
        )
    add("--from-expectations", action="store_true", help="write a file that is proved to meet the config")
    add(
        "--for",
        dest="target",
        metavar="PATH",
        help="use the expectations that cover this file; default: --output",
    )
    add(
        "--reasons",
        action="store_true",
        help="add each expectation's reason as a comment; the file is public",
    )
    parser.add_environment(
        "use this environment's expectations; default: production, or what the file's name says"
    )
    parser.add_config()
    add("--output", "-o", metavar="FILE", help="write here instead of to standard output")
    add("--force", action="store_true", help="replace the output file, if it is a plain robots.txt")
    args = parser.parse_args(argv)
    if args.from_expectations and args.lines:
        parser.error("--from-expectations takes no --agent, --allow, --disallow or --sitemap")
    if (args.reasons or args.target) and not args.from_expectations:
        parser.error("--reasons and --for need --from-expectations")
    args.output = None if args.output == STDIN else args.output
    return args


def _line_of(field: str, value: str) -> tuple[str, str]:
    return field, value


def _lines(options: list[tuple[str, str]], sets: Mapping[str, Agents]) -> Iterator[str]:
    groups: list[tuple[list[str], list[str]]] = []
    for field, value in options:
        if not value.isprintable() or "#" in value:
            raise InputError(
                f'{quote(value)} has a line break, a "#" or an invisible character; percent-encode it'
            )
        if field == _AGENT and (not groups or groups[-1][1]):
            groups.append(([], []))
        if field == _AGENT:
            groups[-1][0].append(value.strip())
        elif field != _SITEMAP:
            groups = groups or [(["*"], [])]
            groups[-1][1].append(f"{field}: {value.strip()}".rstrip())
    sitemaps = [f"{field}: {value.strip()}" for field, value in options if field == _SITEMAP]
    for index, (agents, rules) in enumerate(groups or [(["*"], [])]):
        if index:
            yield ""
        yield from (f"{_AGENT}: {token}" for token in _tokens(agents, sets))
        yield from rules or ["Disallow:"]
    if sitemaps:
        yield from ["", *sitemaps]


def _tokens(agents: list[str], sets: Mapping[str, Agents]) -> Iterable[str]:
    """Sets are expanded. Other names stay as given, for the linter to judge."""
    words = [word for agent in agents for word in split_agents(agent) or [""]]
    dropped = [word for word in words if word.startswith("!")]
    tokens: list[str] = []
    for word in words:
        if word.startswith("@"):
            tokens += parse_agents([word, *dropped], sets).tokens
        elif word not in dropped:
            tokens.append(word)
    if dropped and not any(word.startswith("@") for word in words):
        raise InputError(
            f"{quote(dropped[0])} needs a set to be left out of; give that crawler its own group instead"
        )
    return {token.lower(): "*" if token == crawlers.DEFAULT else token for token in tokens}.values()


def _from_expectations(configs: Configs, args: argparse.Namespace) -> str:
    config = configs.governing(args.target or args.output or ROBOTS_TXT) or configs.governing(ROBOTS_TXT)
    if config is None or not config.expectations:
        raise InputError(
            "there are no expectations to meet; write some in robots-lint.toml, or pass --config"
        )
    root = configs.root_for(config.folder)
    expectations = _for_one_file(configs.snapshot, config, args.target, args.output)
    is_staging = says_not_live(os.path.basename(args.target or args.output or ""))
    environment = find_environment(
        args.environment or (STAGING if is_staging else PRODUCTION), config.environments
    )
    # One that names no environment covers every plain file, but is meant for production where others say otherwise.
    named = [expectation for expectation in expectations if expectation.environment == environment]
    if named and environment != PRODUCTION:
        expectations = named
    else:
        expectations = [
            expectation for expectation in expectations if expectation.environment in (None, environment)
        ]
    text = compose(
        expectations,
        lambda urls, site: read_urls(configs.snapshot, urls.path, site, root, column=urls.column),
        reasons=args.reasons,
    )
    robots = RobotsFile(encode(text))
    agents = [expectation.agents for expectation in expectations]
    claimed = {token for agent in agents for token in agent.tokens}
    for token in dict.fromkeys(token for agent in agents for token in agent.left_out):
        if token not in claimed and extent(robots.rules_for(token)) == "everything":
            advice = f'to let it in, expect "/* must be allowed for {token}"'
            console.warn(f'warning: {token} obeys "*" and is blocked too; {advice}')
    return text


def _for_one_file(
    snapshot: Snapshot, config: Config, target: str | None, output: str | None
) -> list[Expectation]:
    scopes = {tuple(glob.text for glob in scoped.files) for scoped in config.expectations if scoped.files}
    path = target or output
    if not scopes or (path is None and len(scopes) == 1):
        return [scoped.expectation for scoped in config.expectations]
    if path is None:
        why = "the expectations cover different files"
    else:
        located = snapshot.locate(path)
        own = [
            scoped for scoped in config.expectations if any(glob.matches(located) for glob in scoped.files)
        ]
        covering = [scoped.expectation for scoped in config.expectations if scoped in own or not scoped.files]
        # A --for that names nothing and that no entry matches is a typo.
        if own or (covering and (target is None or snapshot.has(target))):
            return covering
        why = f"no `files` entry matches {path}"
    names = join(sorted({name for scope in scopes for name in scope}), last="or")
    raise InputError(f"{why}; choose a file with --for, such as {names}")


def _lint(text: str, name: str, quiet: tuple[str, ...]) -> None:
    findings = lint_source(
        text_source(encode(text), name, templates=False), ignored=(*quiet, "misnamed-file")
    )
    for finding in findings:
        if finding.severity == ERROR:
            raise InputError(f"{finding.message} [{finding.rule}]; {finding.help}")
    for finding in findings:
        if finding.severity == WARNING:
            console.warn(f"warning[{finding.rule}]: line {finding.line}: {finding.message}; {finding.help}")
