"""A run of `logs`: from the logs and the project to a table of crawlers and a report."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import IO, NamedTuple

from robots_lint.check.plan import Options
from robots_lint.check.report import Report
from robots_lint.check.tasks import config_settings, target_settings
from robots_lint.engine.collector import Collector
from robots_lint.engine.linter import Linter
from robots_lint.engine.registry import problems_in
from robots_lint.errors import InputError
from robots_lint.files.disk import checkout
from robots_lint.files.paths import STDIN, git_root, shown
from robots_lint.files.snapshot import Snapshot
from robots_lint.logs.addresses import read_proxies, verifiers
from robots_lint.logs.by_crawler import CrawlerCounter, LoggedCrawler
from robots_lint.logs.counts import MOST_DAYS
from robots_lint.logs.ranges import read_ranges
from robots_lint.logs.reader import Log
from robots_lint.logs.rules import Crawl
from robots_lint.project.config import Config
from robots_lint.project.discovery import discover
from robots_lint.project.project import Project, Request, Target
from robots_lint.protocol.urls import host_of_origin, web_host
from robots_lint.sources.source import Source
from robots_lint.text import count, join, quote

# Passes on a log's running count of lines, and may show it.
WatchLines = Callable[[str, Iterable[int]], Iterable[int]]


class LogInputs(NamedTuple):
    logs: Sequence[str]
    ranges: Sequence[str] = ()
    robots: str | None = None
    config: str | None = None
    host: str | None = None
    log_formats: Sequence[str] = ()
    trusted_proxies: Sequence[str] = ()


class LogReport(NamedTuple):
    report: Report
    lines: int
    unreadable: int
    crawlers: list[LoggedCrawler]  # the busiest first


class _LoggedSite(NamedTuple):
    project: Project
    config: Config | None
    target: Target | None = None
    caveat: str = ""  # why there is no target, or what is wrong with it


def check_logs(inputs: LogInputs, options: Options, watch: WatchLines) -> LogReport:
    piped = [
        *inputs.logs,
        inputs.robots,
        inputs.config,
        *(value.rpartition("=")[2] for value in inputs.ranges),
    ]
    if piped.count(STDIN) > 1:
        raise InputError('"-" is given twice, and standard input can be read only once')
    snapshot = checkout()
    site = _find_site(snapshot, inputs, options)
    robots = site.target.source.decided().robots if site.target else None
    lists = [read_ranges(snapshot, argument) for argument in inputs.ranges]
    by_token = verifiers(lists, read_proxies(inputs.trusted_proxies))
    counter = CrawlerCounter(by_token, robots, _host(inputs.host, site.config))
    names, notes, lines, unreadable = [], [], 0, 0
    # Overlapping globs must not count a log twice.
    for path in {snapshot.resolve(path): path for path in inputs.logs}.values():
        log = Log(shown(path), inputs.log_formats)
        with _open(snapshot, path) as stream:
            for _ in watch(log.name, _feed(log, stream, counter)):
                pass
        names.append(log.name)
        lines += log.lines
        unreadable += log.unreadable
        if log.unreadable:
            notes.append(log.describe_unreadable())
    crawlers = counter.finish()
    if counter.for_other_hosts and not crawlers:
        raise InputError(
            f"no crawler's request in the logs is for {quote(counter.host)}, but some are for "
            f"{_hosts(counter)}; pick one with --host"
        )
    report = _report(site, names, crawlers, lines, options)._replace(
        notes=notes,
        caveats=[*filter(None, [site.caveat]), *_caveats(counter, crawlers, inputs)],
    )
    return LogReport(report, lines, unreadable, crawlers)


def _find_site(snapshot: Snapshot, inputs: LogInputs, options: Options) -> _LoggedSite:
    """Without --robots, a file that cannot be picked or decided costs only the checks that need it."""
    paths = [] if inputs.robots is None else [inputs.robots]
    project = discover(snapshot, Request(paths, inputs.config, levels=options.levels))
    config = project.configs.governing(STDIN)
    served = project.live_targets()
    try:
        project.require_readable()
        if len(served) != 1:
            labels = join([target.source.label for target in served])
            found = f"{labels} could each be the site's robots.txt" if served else "no robots.txt was found"
            raise InputError(found if paths else f"{found}; name one with --robots")
        config = served[0].config
        if not paths and (lost := served[0].source.serving.lost):
            raise InputError(f"crawlers never get {served[0].source.label}: {lost}")
        caveat = _caveat_on(served[0].source)
    except InputError as error:
        if paths:
            raise
        return _LoggedSite(project, config, caveat=f"requests are not checked against robots.txt: {error}")
    return _LoggedSite(project, config, served[0], caveat)


def _caveat_on(source: Source) -> str:
    if unreadable := source.decided().robots.why_unreadable:
        return f"{source.label}: {unreadable}"
    return source.serving.caveat_on(source.label)


def _host(option: str | None, config: Config | None) -> str:
    if option is None:
        return host_of_origin(config.site) if config and config.site else ""
    host = web_host(option if "://" in option else f"https://{option}")
    if host is None:
        raise InputError(f"--host takes a name such as www.example.com, not {quote(option)}")
    return host


def _open(snapshot: Snapshot, path: str) -> AbstractContextManager[IO[bytes]]:
    """The snapshot would hold all of a pipe in memory."""
    if path == STDIN and sys.stdin is not None:
        return nullcontext(sys.stdin.buffer)
    is_pipe = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return open(path, "rb") if is_pipe else snapshot.open(path)


def _feed(log: Log, stream: IO[bytes], counter: CrawlerCounter) -> Iterator[int]:
    for requests in log.read(stream):
        counter.add(log.name, requests)
        yield log.lines


def _report(
    site: _LoggedSite, logs: list[str], crawlers: list[LoggedCrawler], lines: int, options: Options
) -> Report:
    project, config, target, _ = site
    crawl = Crawl(crawlers, lines, target.source if target else None)
    if target:
        linter = Linter(target.source, target_settings(project, target, options), project.judge(target))
        linter.check(crawl)
        collector, sources = linter.collector, {target.source.label: target.source}
    else:
        collector, sources = Collector(None, config_settings(project, config, options)), {}
        for rule, problem in problems_in(crawl, collector.settings.is_on):
            collector.add(rule, problem)
    files = [*logs, *sources]
    return Report(
        files=files,
        sources=sources,
        findings=[admitted.finding for admitted in collector.admitted],  # by rule, the gravest first
        suppressed=collector.suppressed,
        fail_on=dict.fromkeys(files, options.fail_on_for(config)),
        root=git_root(project.configs.cwd),
    )


def _hosts(counter: CrawlerCounter) -> str:
    """A client may send any Host header, an address too."""
    names = (host if host[-1].isalpha() else "an IP address" for host, _ in counter.hosts.most_common())
    return join(list(dict.fromkeys(names)))


def _caveats(counter: CrawlerCounter, crawlers: list[LoggedCrawler], inputs: LogInputs) -> Iterator[str]:
    if counter.for_other_hosts:
        yield f"left out: {count(counter.for_other_hosts, 'request')} by crawlers for hosts other than {counter.host}"
    elif len(counter.hosts) > 1 and not counter.host:
        yield f"the requests for {_hosts(counter)} are counted together; pick one with --host or the config's `site`"
    if crawlers and not inputs.ranges:
        yield "anyone can send a crawler's name; --ranges takes operators' address lists, and shows the impostors"
    yield from _address_caveats([crawler for crawler in crawlers if crawler.verifier])
    if any(crawler.real.lost_days for crawler in crawlers):
        yield f"the chart and the refusals cover each crawler's last {MOST_DAYS} days"


def _address_caveats(crawlers: list[LoggedCrawler]) -> Iterator[str]:
    """Why requests of crawlers that have an address list are not verified."""
    proxies = sum((crawler.possible_proxies for crawler in crawlers), Counter[str]())
    verified = sum(crawler.verified for crawler in crawlers)
    unverified = sum(crawler.unverified for crawler in crawlers)
    turned_away = sum(crawler.impostors.count - crawler.impostors.let_in for crawler in crawlers)
    if proxies:
        networks = join([network for network, _ in proxies.most_common()], most=3)
        yield (
            f"not verified: {count(proxies.total(), 'request')} from {networks} with a crawler's address as the "
            "forwarded one, which anyone can forge; if that is your proxy or CDN, name it with --trusted-proxy"
        )
    elif unverified and not verified:
        yield (
            "no request comes from the ranges, so none is called fake; if a proxy or a CDN hides the addresses, "
            "log X-Forwarded-For, and give --log-format and --trusted-proxy"
        )
    elif unverified:
        yield (
            f"not verified: {count(unverified, 'request')}; the address that was read is a proxy's or is "
            "anonymised, or the crawler has a second address list; if another field has the address, give --log-format"
        )
    if turned_away > verified:
        yield (
            f"{count(turned_away, 'fake request')} got a refusal; if they came through your proxy or CDN, "
            "they can be the real crawler's, so name it with --trusted-proxy"
        )
