"""Reading a sample of a running site: its home page, its sitemaps, some pages, and their styles and scripts."""

import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from itertools import chain
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.snapshot import MIB, too_large
from robots_lint.files.unpacking import unpacked
from robots_lint.live.address import is_loopback
from robots_lint.live.client import (
    AT_A_TIME,
    OWN_AGENT,
    Client,
    HttpReply,
    NoAnswer,
    in_background,
    redirect_target,
)
from robots_lint.live.delivery import LET_THROUGH, is_challenge, is_sign_in, leads_to_sign_in
from robots_lint.live.frontier import Frontier
from robots_lint.live.response import MOST_REDIRECTS
from robots_lint.live.rules import Unserved
from robots_lint.protocol.crawlers import GOOGLEBOT
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import ROBOTS_PATH
from robots_lint.site.answers import AnswerReader, Fetched, Leads
from robots_lint.site.model import CUT, Page, Url
from robots_lint.site.nesting import is_too_tangled
from robots_lint.text import count, shorten

LARGEST_PAGE = 3 * MIB  # or stylesheet, or script
MOST_PARTS = 300_000  # tags and attributes of a page; the parser needs up to 400 bytes for each
LARGEST_SITEMAP = 50 * MIB  # that crawlers read
MOST_SITEMAPS = 20
MOST_FAILURES = 8  # in a row
# What is kept of the URLs that a site names is the only memory that grows. A URL costs its length and this much.
_BYTES_PER_URL = 400
URL_MEMORY = 25 * MIB  # for those in sitemaps, and as much for those in pages
_URL_MEMORY_PER_PAGE = MIB // 10  # for a run that asks for very many

# What a request is for, in the words of a message.
HOME, SITEMAP, PAGE, RESOURCE = "the home page", "the sitemap", "the page", "the file"

_USUAL_SITEMAPS = ("/sitemap.xml", "/sitemap-index.xml", "/sitemap_index.xml")
_MOST_BARE_FOLDERS = 5
_TAG = re.compile(rb"<([^<>]*)")
_PART_OF_TAG = re.compile(rb"""[^\s/=]+(?:=(?:"[^"]*"|'[^']*'|\S*))?""")
_PERMANENT = (301, 308)
_GONE = (404, 410)
_NOT_CHECKED = "no page is checked"
_OR_NO_PAGES = "--pages 0 checks only robots.txt"
_SERVE_IT = f"make it answer 200; {_OR_NO_PAGES}"
_SHRINK_IT = f"make it smaller; {_OR_NO_PAGES}"
_FIX_THE_REDIRECT = "make the redirect end at a page"


class _CrawlJob(NamedTuple):
    kind: str
    paths: tuple[str, ...]  # the one that was wanted, and each that it redirects to
    is_guess: bool = False  # nothing says that it exists

    @property
    def path(self) -> str:
        return self.paths[-1]


class _Failure(NamedTuple):
    what: str  # such as "answers 503"
    advice: str = _SERVE_IT
    asks_to_sign_in: bool = False
    effect: str = "crawlers cannot read it"


class SiteCrawl:
    """Answers are used in the order of the requests, so that a site gives the same sample each time."""

    def __init__(self, client: Client, robots: RobotsFile, site: str | None, most_pages: int) -> None:
        self._client, self._origin, self._most = client, client.address.origin, most_pages
        self.answers = AnswerReader(robots, self._origin, site)
        self.unserved: list[Unserved] = []
        self.unread_sitemaps = 0
        self._has_robots = bool(robots.data)
        self.asked: dict[str, set[str]] = {HOME: set(), SITEMAP: set(), PAGE: set(), RESOURCE: set()}
        self._obeyed = (
            [] if is_loopback(self._origin) else [robots.rules_for(GOOGLEBOT), robots.rules_for(OWN_AGENT)]
        )
        self._frontier = Frontier()
        self._urgent: deque[_CrawlJob] = deque()  # the home page, sitemaps and redirects
        self._resources: deque[str] = deque()
        self._pages_left = self._resources_left = most_pages
        self._memory_for_sitemaps = URL_MEMORY
        self._memory_for_pages = max(URL_MEMORY, most_pages * _URL_MEMORY_PER_PAGE)
        self._counted_links: set[Url] = set()
        self._failures_in_a_row = 0
        self._failed_pages: list[str] = []  # each in words
        self._first_listed: Unserved | None = None  # of the listed pages that crawlers can never get
        self._is_stopped = False

    def read(self) -> Iterator[str]:
        """Gives each path as its answer is read."""
        start = self._client.address.path.replace(ROBOTS_PATH, "/")
        if not self._can_ask(start):
            self.answers.reader.note(f"the home page is not read, as robots.txt blocks it for {OWN_AGENT}")
        self._urgent.append(_CrawlJob(HOME, (start,)))
        self._pages_left -= 1
        self._frontier.add(["/"])
        yield from self._work(self._next_urgent, 1)
        yield from self._read_sitemaps()
        self._frontier.add(self.answers.bare_folders()[:_MOST_BARE_FOLDERS])
        yield from self._work(self._next_of_any, AT_A_TIME)
        if self._is_stopped:
            return
        failed, read = len(self._failed_pages), len(self.answers.reader.pages)
        if self._first_listed:
            self.unserved.append(self._first_listed)
        elif failed and failed >= read:
            message = (
                f"{failed:,} of {count(failed + read, 'page')} cannot be checked: {self._failed_pages[0]}"
            )
            self._stop(message, _SERVE_IT)

    @property
    def unread_pages(self) -> int:
        """That a larger sample would have read."""
        if self._is_stopped:
            return 0
        return sum(map(self._is_new_page, self._frontier.paths))

    def _read_sitemaps(self) -> Iterator[str]:
        """One at a time, as each can be large."""
        reader, named = self.answers.reader, self.answers.named_sitemaps()
        self._urgent += (_CrawlJob(SITEMAP, (path,)) for path in named)
        yield from self._work(self._next_urgent, 1)
        # Where the named ones are dead, the finding can then name the one that the site has.
        are_dead = bool(named) and all(sitemap.instead for sitemap in reader.sitemaps.values())
        if reader.named_sitemaps and not are_dead:
            return
        guesses = _USUAL_SITEMAPS if are_dead else _USUAL_SITEMAPS[:1]
        self._urgent += (_CrawlJob(SITEMAP, (path,), is_guess=True) for path in guesses)
        yield from self._work(self._next_urgent, 1)

    def _work(self, next_job: Callable[[], _CrawlJob | None], at_a_time: int) -> Iterator[str]:
        running: deque[tuple[_CrawlJob, Future[HttpReply | NoAnswer]]] = deque()
        while not self._is_stopped:
            while len(running) < at_a_time and (job := next_job()):
                self.asked[job.kind].add(job.path)
                running.append((job, in_background(partial(self._get, job))))
            if not running:
                return
            job, reply = running.popleft()
            self._use(job, reply.result())
            yield job.path

    def _can_ask(self, path: str) -> bool:
        return all(rules.allows(path) for rules in self._obeyed)

    def _is_new_page(self, path: str) -> bool:
        return not any(path in paths for paths in self.asked.values()) and self._can_ask(path)

    def _next_urgent(self) -> _CrawlJob | None:
        while self._urgent:
            job = self._urgent.popleft()
            is_asked = job.path in self.asked[job.kind] or (job.kind == PAGE and job.path in self.asked[HOME])
            if is_asked or not self._can_ask(job.path):
                continue
            is_enough = len(self.asked[SITEMAP]) >= MOST_SITEMAPS or self._memory_for_sitemaps < 0
            if job.kind == SITEMAP and is_enough:
                self.unread_sitemaps += 1
                continue
            return job
        return None

    def _next_of_any(self) -> _CrawlJob | None:
        if job := self._next_urgent():
            return job
        while self._pages_left and (path := self._frontier.take()):
            if self._is_new_page(path):
                self._pages_left -= 1
                return _CrawlJob(PAGE, (path,))
        while self._resources_left and self._resources:
            path = self._resources.popleft()
            if path not in self.asked[RESOURCE] and self._can_ask(path):
                self._resources_left -= 1
                return _CrawlJob(RESOURCE, (path,))
        return None

    def _get(self, job: _CrawlJob) -> HttpReply | NoAnswer:
        url = self._origin + job.path
        try:
            if job.kind == SITEMAP:
                return self._client.get(url, LARGEST_SITEMAP)
            only_type = "" if job.kind == RESOURCE else "html"
            return self._client.get(url, LARGEST_PAGE, only_type=only_type, waits=job.kind == HOME)
        except NoAnswer as error:
            return error

    def _use(self, job: _CrawlJob, reply: HttpReply | NoAnswer) -> None:
        if isinstance(reply, NoAnswer):
            self._fail(job, _Failure(f"cannot be fetched ({reply.cause})"))
            return
        if failure := self._failure(job, reply):
            self._fail(job, failure)
            return
        self._failures_in_a_row = 0
        status, url = reply.answer.status, self._origin + job.path
        body = reply.body[: CUT + 1] if reply.is_cut else reply.body  # more would only cost time to parse
        fetched = Fetched(job.path, url, status, reply.headers, body, not reply.is_cut)
        if job.kind == SITEMAP:
            leads = self.answers.add_sitemap(fetched)
        elif job.kind == RESOURCE:
            leads = self.answers.add_resource(fetched)
        else:
            leads = self.answers.add_page(fetched)
        self._follow(job, leads)
        if reply.answer.is_redirect and not leads.redirect:
            self._report_redirect_off_origin(job, reply.answer.quoted_location)
        elif job.kind == HOME and status in _GONE:
            self.answers.reader.note(f"{HOME} answers {status}, so its links are not followed")

    def _report_redirect_off_origin(self, job: _CrawlJob, location: str) -> None:
        what = f"redirects off this origin, to {location}"
        if job.kind == HOME:
            advice = f"give --url the address where the site is; {_OR_NO_PAGES}"
            self._stop(f"{HOME} {what}, so {_NOT_CHECKED}", advice, job.paths[0])
        elif job.kind == SITEMAP and not job.is_guess:
            self.answers.reader.note(f"{SITEMAP} {shorten(job.paths[0])} is not checked, as it {what}")

    def _follow(self, job: _CrawlJob, leads: Leads) -> None:
        if leads.redirect:
            self._urgent.appendleft(job._replace(paths=(*job.paths, leads.redirect)))
        self._urgent += (_CrawlJob(SITEMAP, (path,), job.is_guess) for path in leads.sitemaps)
        self._frontier.add(leads.pages, are_listed=job.kind == SITEMAP)
        if self._resources_left:
            self._resources += (path for path in leads.resources if path not in self.asked[RESOURCE])
        memory = sum(len(url.path) + _BYTES_PER_URL for url in self._urls_kept_for(job))
        if job.kind == SITEMAP:
            self._memory_for_sitemaps -= memory
            return
        self._memory_for_pages -= memory
        if self._memory_for_pages < 0:
            self.answers.reader.note("the pages name too many URLs to keep, so the sample ends there")
            self._is_stopped = True

    def _urls_kept_for(self, job: _CrawlJob) -> list[Url]:
        reader = self.answers.reader
        if job.kind == SITEMAP:
            sitemap = reader.sitemaps.get(job.path)
            return [*sitemap.urls, *sitemap.children] if sitemap else []
        page, new_links = reader.pages.get(job.path, Page()), reader.links - self._counted_links
        self._counted_links |= new_links
        return [*new_links, *chain(*page.needs.values()), *(url for _, url in page.alternates)]

    def _failure(self, job: _CrawlJob, reply: HttpReply) -> _Failure | None:
        answer, url = reply.answer, self._origin + job.path
        if is_challenge(answer):
            return _Failure(f"answers {answer.status} with a firewall's challenge", LET_THROUGH)
        # A page can move for good to a URL such as /docs/auth/, but a redirect to a sign-in is temporary.
        has_moved = job.kind == PAGE and answer.status in _PERMANENT
        if leads_to_sign_in(answer) and not is_sign_in(url) and not has_moved:
            what = f"redirects to the sign-in page {answer.quoted_location}"
            return _Failure(what, LET_THROUGH, asks_to_sign_in=True)
        if answer.status in (401, 403):
            return _Failure(f"answers {answer.status}", LET_THROUGH, asks_to_sign_in=True)
        if answer.is_redirect:
            target = redirect_target(url, answer.header("location"))
            if target is None:
                return _Failure(f"redirects to {answer.quoted_location}, which is not an http or https URL")
            if target in [self._origin + path for path in job.paths]:
                return _Failure("redirects in a loop", _FIX_THE_REDIRECT)
            if len(job.paths) > MOST_REDIRECTS:
                return _Failure(f"redirects more than {MOST_REDIRECTS} times")
        elif answer.status not in (200, *_GONE):
            return _Failure(f"answers {answer.status}")
        elif answer.status != 200 and job.kind == HOME and not self._has_robots:
            # A host of files or an API has no home page. With no robots.txt either, nothing shows that it is the site.
            advice = f"check the address, or give --url a page to start from; {_OR_NO_PAGES}"
            return _Failure(f"answers {answer.status}", advice)
        if job.kind == SITEMAP and (fault := _why_unusable(reply)):
            return _Failure(f"cannot be read ({fault})")
        # Any other page that is cut is reported by `page-too-large`.
        if reply.is_cut and (job.kind == HOME or not answer.header("content-type")):
            what = f"is larger than {LARGEST_PAGE // MIB} MiB once unpacked, or never ends"
            return _Failure(what, _SHRINK_IT, effect=_NOT_CHECKED)
        if job.kind in (HOME, PAGE) and _has_too_many_parts(reply.body):
            return _Failure(f"has over {MOST_PARTS:,} tags and attributes", _SHRINK_IT, effect=_NOT_CHECKED)
        if job.kind == HOME and is_too_tangled(reply.body):
            return _Failure("nests its elements too deeply to be parsed", _SHRINK_IT, effect=_NOT_CHECKED)
        return None

    def _fail(self, job: _CrawlJob, failure: _Failure) -> None:
        """The rest depends on the home page and the sitemaps. Most other URLs that fail are only unknown."""
        wanted = job.paths[0]
        is_for_crawlers = self._frontier.is_listed(wanted) and self.answers.reader.rules.allows(wanted)
        is_for_members = failure.asks_to_sign_in and job.kind == PAGE and not is_for_crawlers
        if job.is_guess or is_for_members:
            return
        self._failures_in_a_row += 1
        if job.kind == HOME:
            self._stop(f"{HOME} {failure.what}, so {failure.effect}", failure.advice, wanted)
        elif self._client.is_out_of_time:
            message = f"the run reached its limit of {self._client.run_seconds:g} seconds, so pages are left unchecked"
            self._stop(message, "find out why the site is slow, or ask for fewer --pages")
        elif self._failures_in_a_row >= MOST_FAILURES:
            message = (
                f"{count(MOST_FAILURES, 'URL')} in a row fail, so the rest is not read: {shorten(wanted)}"
            )
            self._stop(f"{message} {failure.what}", failure.advice)
        elif job.kind == SITEMAP:
            message = f"{SITEMAP} {shorten(wanted)} {failure.what}, so crawlers get none of its URLs"
            self.unserved.append(Unserved(self._origin + wanted, message, failure.advice))
        elif (
            is_for_crawlers and failure.advice in (LET_THROUGH, _FIX_THE_REDIRECT) and not self._first_listed
        ):
            message = f"the sitemap lists {shorten(wanted)}, which {failure.what}, so crawlers cannot read it"
            advice = f"take it out of the sitemap, or {failure.advice}"
            self._first_listed = Unserved(self._origin + wanted, message, advice)
        else:
            self.answers.reader.leave_out(f"not checked, as each {failure.what}", shorten(wanted))
            if job.kind == PAGE:
                self._failed_pages.append(f"{shorten(wanted)} {failure.what}")

    def _stop(self, message: str, advice: str, path: str = "/") -> None:
        self.unserved.append(Unserved(self._origin + path, message, advice))
        self._is_stopped = True


def _has_too_many_parts(html: bytes) -> bool:
    if len(html) < 2 * MOST_PARTS:
        return False
    return sum(len(_PART_OF_TAG.findall(tag[1])) for tag in _TAG.finditer(html)) > MOST_PARTS


def _why_unusable(sitemap: HttpReply) -> str:
    """A sitemap can be gzipped once more, as a file."""
    what = "a sitemap once unpacked"
    if sitemap.is_cut:
        return str(too_large("it", LARGEST_SITEMAP, what))
    try:
        with unpacked(io.BytesIO(sitemap.body), "it", LARGEST_SITEMAP, what):
            return ""
    except InputError as error:
        return str(error)
