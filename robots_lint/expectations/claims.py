"""What an expectation says, and the sentences that it can be written as."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from robots_lint.analysis.overlap import regions
from robots_lint.engine.problem import Place
from robots_lint.errors import InputError, Position
from robots_lint.expectations.agents import Agents, parse_agents
from robots_lint.protocol.patterns import matches, squeeze
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import ROBOTS_PATH, normalise, site_path
from robots_lint.sources.environments import PRODUCTION, STAGING, find_environment
from robots_lint.text import did_you_mean, quote

ALLOWED = "allowed"
BLOCKED = "blocked"
LISTED = "listed"

_FORM = 'write "URL must be blocked for AGENT" or "URL must be allowed for AGENT"'


class Origin(NamedTuple):
    """A place in a config. Its line is looked up only when something must be reported."""

    path: str
    find_line: Callable[[], int]

    @property
    def position(self) -> Position:
        return Position(self.path, self.find_line())

    @property
    def place(self) -> Place:
        return Place(self.path, self.find_line())

    def __str__(self) -> str:
        return str(self.position)


class UrlList(NamedTuple):
    """A file of URLs."""

    path: str
    column: str | None = None  # the title of the URL column, where the file is a table


class Claim(NamedTuple):
    text: str  # the URL, list or sitemap, as the user wrote it
    expected: str  # ALLOWED, BLOCKED or LISTED
    origin: Origin | None = None
    glob: str = ""  # set for a URL
    url_list: UrlList | None = None

    @property
    def allowed(self) -> bool:
        return self.expected == ALLOWED


class Baseline(NamedTuple):
    """An earlier robots.txt. What it blocks for a crawler is taken out of the claims about that crawler."""

    label: str
    robots: RobotsFile


class Expectation(NamedTuple):
    agents: Agents
    claims: tuple[Claim, ...]
    exceptions: tuple[str, ...] = ()  # globs
    reason: str = ""
    origin: Origin | None = None
    site: str | None = None  # an origin
    environment: str | None = None  # None is about production, and covers every plain file
    baseline: Baseline | None = None

    def sentence(self, claim: Claim, agents: str) -> str:
        where = f" in {self.environment}" if self.environment else ""
        if claim.expected == LISTED:
            return f"{claim.text} must be listed as a sitemap{where}"
        subject = f"the URLs in {claim.text}" if claim.url_list else claim.text
        return f"{subject} must be {claim.expected} for {agents}{where}"

    def excepts(self, url: str) -> bool:
        return any(matches(glob.split("*"), url) for glob in self.exceptions)


def url_glob(url: str, site: str | None) -> str:
    words = url.split()
    if any(word.startswith(("/", "*", "http:", "https:")) for word in words[1:]):
        raise InputError(
            f"{quote(url)} looks like several URLs; give each its own entry, or write a space as %20"
        )
    path = url.removesuffix("$")
    return squeeze(normalise(path) if path.startswith("*") else site_path(path, site))


def url_claim(
    url: str, expected: str, exceptions: Sequence[str], site: str | None, origin: Origin | None
) -> Claim:
    glob = url_glob(url, site)
    whole = [glob] if glob == ROBOTS_PATH else regions(glob)
    if all(any(matches(exception.split("*"), region) for exception in exceptions) for region in whole):
        raise InputError(f"`except` excludes every URL of {quote(url)}, so nothing is checked")
    return Claim(url, expected, origin, glob)


def parse_sentence(
    sentence: str,
    sets: Mapping[str, Agents],
    site: str | None = None,
    origin: Origin | None = None,
    environments: Collection[str] = (PRODUCTION, STAGING),
) -> Expectation:
    """`URL must be blocked|allowed for AGENT[, AGENT...] [in ENVIRONMENT] [except URL[, URL...]]`.

    The `except` part may also follow the URL, and the `in` part may come last.
    """
    words = sentence.split()
    lower = [word.lower() for word in words]
    must = next((i for i in range(1, len(words)) if lower[i : i + 2] == ["must", "be"]), 0)
    if not must or lower[must + 3 : must + 4] != ["for"] or len(words) < must + 5:
        raise InputError(f"cannot read {quote(sentence)}; {_FORM}")
    expected = lower[must + 2]
    if expected not in (ALLOWED, BLOCKED):
        hint = did_you_mean(expected, (ALLOWED, BLOCKED), _FORM)
        raise InputError(f"unknown word {quote(words[must + 2])} in {quote(sentence)}{hint}")
    url, early = _split_except(words[:must])
    rest, environment = _split_environment(words[must + 4 :])
    who, late = _split_except(rest)
    for word in late:
        if word[0] not in "/*" and "://" not in word:
            raise InputError(f'"except" takes URLs; to leave a crawler out, write {quote("!" + word)}')
    if any(mark in url.partition("?")[0] for mark in (",/", "|/", ";/")):
        raise InputError(f"{quote(url)} looks like several URLs; give each its own sentence, or use a table")
    exceptions = tuple(url_glob(word, site) for word in (*early, *late))
    claim = url_claim(url, expected, exceptions, site, origin)
    return Expectation(
        parse_agents([who.removesuffix(".")], sets),
        (claim,),
        exceptions,
        "",
        origin,
        site,
        environment and find_environment(environment, environments),
    )


def _split_environment(words: list[str]) -> tuple[list[str], str | None]:
    lower = [word.lower() for word in words]
    for index in range(1, len(words) - 1):
        name = lower[index + 1].rstrip(".,")
        if lower[index] == "in" and lower[index + 2 : index + 3] in ([], ["except"]) and ")" not in name:
            return [*words[:index], *words[index + 2 :]], name
    return words, None


def _split_except(words: list[str]) -> tuple[str, list[str]]:
    lower = [word.lower() for word in words]
    if "except" not in lower:
        return " ".join(words), []
    index = lower.index("except")
    urls = [word.rstrip(",") for word in words[index + 1 :] if word.rstrip(",").lower() not in ("", "and")]
    if not urls:
        raise InputError('"except" must be followed by a URL')
    return " ".join(words[:index]).removesuffix(","), urls


def written(glob: str) -> str:
    """A glob as an expectation must spell it, where one closing `$` is read as an anchor."""
    return glob + "$" if glob.endswith("$") else glob
