"""A run of `logs`: from the logs and the project to a table of crawlers and a report."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import IO, NamedTuple

from robots_lint.check.logs import findings as wording
from robots_lint.check.logs import remedy as remedies
from robots_lint.check.logs.findings import Spot
from robots_lint.check.plan import Task
from robots_lint.check.report import Report
from robots_lint.check.results import Options, lint_task
from robots_lint.engine.findings import OFF, Finding, by_position
from robots_lint.errors import InputError
from robots_lint.files.checkout import checkout
from robots_lint.files.disk import Disk
from robots_lint.files.paths import STDIN, git_root, shown
from robots_lint.logs.census import Census, Visitor
from robots_lint.logs.ranges import read_ranges, verifiers
from robots_lint.logs.reader import Log
from robots_lint.logs.tally import MOST_DAYS
from robots_lint.project.config import Config
from robots_lint.project.discovery import discover
from robots_lint.project.project import Project, Request, Target
from robots_lint.protocol.urls import host_of, web_host
from robots_lint.rules.suppression import Suppressions
from robots_lint.text import count, join, quote

# Passes on a log's running count of lines, and may show it.
Watch = Callable[[str, Iterable[int]], Iterable[int]]


class Inputs(NamedTuple):
    logs: Sequence[str]
    ranges: Sequence[str] = ()
    robots: str | None = None
    config: str | None = None
    host: str | None = None


class LogReport(Report):
    @property
    def files(self) -> list[str]:
        """The logs too, though they are no sources."""
        return list(self.fail_on)


class Survey(NamedTuple):
    report: Report
    logs: list[Log]
    visitors: list[Visitor]  # the busiest first
    has_robots: bool


class _Site(NamedTuple):
    project: Project
    config: Config | None
    target: Target | None = None
    caveat: str = ""  # why there is no target, or what is wrong with it


def survey(inputs: Inputs, options: Options, watch: Watch) -> Survey:
    piped = [*inputs.logs, inputs.robots, inputs.config, *(each.rpartition("=")[2] for each in inputs.ranges)]
    if piped.count(STDIN) > 1:
        raise InputError('"-" is given twice, and standard input can be read only once')
    disk = Disk()
    site = _find_site(disk, inputs, options)
    robots = site.target.source.decided().robots if site.target else None
    by_token = verifiers([read_ranges(disk, argument) for argument in inputs.ranges])
    census = Census(by_token, robots, _host(inputs.host, site.config))
    logs = []
    # Overlapping globs must not count a log twice.
    for path in {disk.resolve(path): path for path in inputs.logs}.values():
        logs.append(Log(shown(path)))
        with _open(disk, path) as stream:
            for _ in watch(logs[-1].name, _feed(logs[-1], stream, census)):
                pass
    visitors = census.close()
    if census.elsewhere and not visitors:
        raise InputError(
            f"no crawler's request in the logs is for {quote(census.host)}, but some are for "
            f"{_hosts(census)}; pick one with --host"
        )
    report = _report(site, logs, visitors, options)._replace(
        notes=[*filter(None, map(_unreadable, logs))],
        caveats=[*filter(None, [site.caveat]), *_caveats(census, visitors, inputs)],
    )
    return Survey(report, logs, visitors, robots is not None)


def _find_site(disk: Disk, inputs: Inputs, options: Options) -> _Site:
    """Without --robots, a file that cannot be picked or decided costs only the checks that need it."""
    paths = [] if inputs.robots is None else [inputs.robots]
    project = discover(checkout(), Request(paths, inputs.config, levels=options.levels))
    config = project.configs.governing(STDIN)
    served = _in_production(project)
    try:
        project.require_readable()
        if len(served) != 1:
            labels = join([target.source.label for target in served])
            found = f"{labels} could each be the site's robots.txt" if served else "no robots.txt was found"
            raise InputError(found if paths else f"{found}; name one with --robots")
        config = served[0].config
        unreadable = served[0].source.decided().robots.why_unreadable
    except InputError as error:
        if paths:
            raise
        return _Site(project, config, caveat=f"requests are not checked against robots.txt: {error}")
    return _Site(project, config, served[0], unreadable and f"{served[0].source.label}: {unreadable}")


def _in_production(project: Project) -> list[Target]:
    """A copy, as in a build's folder, is no second candidate."""
    targets = [project.targets[path] for path in project.named if path in project.targets] or [
        target for target in project.in_production() if not target.source.serving.lost
    ]
    return list({(target.source.data, target.config): target for target in targets}.values())


def _host(option: str | None, config: Config | None) -> str:
    if option is None:
        return host_of(config.site.partition("://")[2]) if config and config.site else ""
    host = web_host(option if "://" in option else f"https://{option}")
    if host is None:
        raise InputError(f"--host takes a name such as www.example.com, not {quote(option)}")
    return host


def _open(disk: Disk, path: str) -> AbstractContextManager[IO[bytes]]:
    """The snapshot would hold all of a pipe in memory."""
    if path == STDIN and sys.stdin is not None:
        return nullcontext(sys.stdin.buffer)
    is_pipe = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return open(path, "rb") if is_pipe else disk.open(path)


def _feed(log: Log, stream: IO[bytes], census: Census) -> Iterator[int]:
    for requests in log.read(stream):
        census.add(log.name, requests)
        yield log.lines


def _report(site: _Site, logs: list[Log], visitors: list[Visitor], options: Options) -> Report:
    project, config, target, _ = site
    spots = [
        *wording.refusals(visitors),
        *wording.traps(visitors, lambda trap, token: remedies.advice(trap, token, project, target)),
        *wording.fakes(visitors, sum(log.lines for log in logs)),
    ]
    settings = options.settings_for(config)
    spots = [spot for spot in spots if settings.level(spot.rule) != OFF]
    kept = [spot for spot in spots if not (target and _is_ignored(spot, target))]
    findings = [
        Finding(log, line, 1, line, 1, settings.level(rule), rule, message, advice)
        for rule, (log, line), message, advice in kept
    ]
    suppressed, sources = len(spots) - len(kept), {}
    if target:
        variant, source = target.source.decided(), target.source
        problems = [(variant, "crawler-disobeys", each) for each in wording.disobedience(visitors)]
        lint = lint_task(Task(target, lint=False, inspect=lambda _: problems), source, options)
        findings += sorted(lint.findings, key=by_position)
        suppressed, sources = suppressed + lint.suppressed, {source.label: source}
    return LogReport(
        sources=sources,
        findings=findings,
        suppressed=suppressed,
        fail_on=dict.fromkeys([*(log.name for log in logs), *sources], options.fail_on_for(config)),
        root=git_root(project.configs.cwd),
    )


def _is_ignored(spot: Spot, target: Target) -> bool:
    """A log takes no comments, so what is silenced for all of the site's robots.txt is silenced for its logs."""
    return spot.rule in target.ignored or Suppressions(target.source).silences(spot.rule, 0)


def _unreadable(log: Log) -> str:
    lines = f"{log.unreadable:,} of {count(log.lines, 'line')} in {log.name}"
    return (
        f"{lines} cannot be read, such as line {log.first_unreadable}: {log.cause}" if log.unreadable else ""
    )


def _hosts(census: Census) -> str:
    """A client may send any Host header, an address too."""
    names = (host if host[-1].isalpha() else "an IP address" for host, _ in census.hosts.most_common())
    return join(list(dict.fromkeys(names)))


def _caveats(census: Census, visitors: list[Visitor], inputs: Inputs) -> Iterator[str]:
    if census.elsewhere:
        yield f"left out: {count(census.elsewhere, 'request')} by crawlers for hosts other than {census.host}"
    elif len(census.hosts) > 1 and not census.host:
        yield f"the requests for {_hosts(census)} are counted together; pick one with --host or the config's `site`"
    if census.is_proxied:
        yield (
            "no request comes from the ranges, so none is called fake: a proxy or a CDN may hide the addresses, "
            "which nginx's real_ip or Apache's mod_remoteip restores"
        )
    elif visitors and not inputs.ranges:
        yield "anyone can send a crawler's name; --ranges takes operators' address lists, and shows the impostors"
    elif hidden := sum(each.unverified for each in visitors if each.verifier):
        yield f"the lists cannot settle {count(hidden, 'request')}, as with a proxy's or an anonymised address"
    if any(each.real.lost_days for each in visitors):
        yield f"the chart and the refusals cover each crawler's last {MOST_DAYS} days"
