"""Reading a config."""

import os
import sys
from collections.abc import Mapping
from typing import NamedTuple

from robots_lint.analysis.proofs import blocks_site
from robots_lint.engine.findings import OFF
from robots_lint.engine.registry import check_level
from robots_lint.errors import InputError
from robots_lint.expectations.agents import Agents, parse_agents
from robots_lint.expectations.claims import (
    ALLOWED,
    BLOCKED,
    LISTED,
    Baseline,
    Claim,
    Expectation,
    Origin,
    UrlList,
    parse_sentence,
    url_claim,
    url_glob,
)
from robots_lint.files.decoding import to_text
from robots_lint.files.paths import PYPROJECT, STDIN, current_folder, git_root, is_within, shown
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.project import toml
from robots_lint.project.agent_sets import agents_of, sets_of
from robots_lint.project.globs import PathGlob, parse_glob
from robots_lint.project.settings import fail_on_of, flag_of, guard_of, levels_of, parse_environments
from robots_lint.project.toml import Value
from robots_lint.protocol import crawlers
from robots_lint.protocol.content import has_agent_line
from robots_lint.protocol.crawlers import GOOGLEBOT
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import origin_of, split_url, web_host
from robots_lint.sources.environments import find_environment, with_defaults
from robots_lint.text import decode, encode, join, quote

KEYS = (
    "expect",
    "files",
    "exclude",
    "served-by",
    "fail-on",
    "templates",
    "site",
    "rules",
    "per-file-ignores",
    "agents",
    "environments",
    "new-only",
    "guard",
    "site-dir",
    "traffic",
    "column",
)
_BASELINE = "except-blocked-in"
CLAIM_KEYS = ("blocked", "allowed", "blocked-from", "allowed-from", "sitemaps")
EXPECT_KEYS = ("agent", *CLAIM_KEYS, "column", "except", _BASELINE, "files", "environment", "reason")
LIMIT = 5 * MIB


class ScopedExpectation(NamedTuple):
    expectation: Expectation
    files: list[PathGlob]  # empty: every file that the config governs
    origin: Origin


class NamedPath(NamedTuple):
    """A path that a config names."""

    path: str
    origin: Origin


class Config:
    def __init__(self, snapshot: Snapshot, path: str, root: Value) -> None:
        self._snapshot = snapshot
        self.path, self.label = path, shown(path)
        self.included: dict[str, bytes] = {}  # the files that are read as part of it, by their real paths
        self.real_path = path if path == STDIN else snapshot.resolve(path)
        self.folder = os.path.dirname(path) or current_folder()
        self.site_path: NamedPath | None = None  # that `site` has, and should not
        table = root.table(KEYS)
        self.files = self._globs(table.get("files"))
        self.exclude = self._globs(table.get("exclude"))
        self.served_by = [self._served_file(item) for item in _items(table.get("served-by"))]
        self.fail_on = fail_on_of(table["fail-on"]) if "fail-on" in table else None
        self.site = self._site(table["site"]) if "site" in table else None
        self.templates = "templates" not in table or flag_of(table["templates"])
        self.new_only = "new-only" in table and flag_of(table["new-only"])
        self.guard = guard_of(table["guard"]) if "guard" in table else True
        self.site_dir = self._named_path(table["site-dir"]) if "site-dir" in table else None
        self.traffic = [self._named_path(item) for item in _items(table.get("traffic"))]
        self.column = table["column"].text() if "column" in table else None
        self.levels = levels_of(table["rules"], KEYS) if "rules" in table else {}
        self._ignored = self._ignores(table["per-file-ignores"]) if "per-file-ignores" in table else []
        self.sets = sets_of(table["agents"], KEYS, self._read_names) if "agents" in table else {}
        environments = parse_environments(table["environments"], KEYS) if "environments" in table else {}
        self.environments = with_defaults(environments)
        self.expectations = [self._expectation(item) for item in _items(table.get("expect"))]
        # All that it says. Interned, so that comparing two versions costs nothing.
        self.text = sys.intern(root.document.text + "".join(map(decode, self.included.values())))
        self.unscoped = [number for number, scoped in enumerate(self.expectations) if not scoped.files]
        claims = [claim for scoped in self.expectations for claim in scoped.expectation.claims]
        self.url_lists = {claim.url_list for claim in claims if claim.url_list}

    @property
    def named(self) -> list[PathGlob]:
        """Every `files` entry, of the top level and of the expectations, and those of `served-by`."""
        return [
            *self.files,
            *self.served_by,
            *(glob for scoped in self.expectations for glob in scoped.files),
        ]

    def excludes(self, path: str) -> bool:
        return any(glob.matches(path) for glob in self.exclude)

    def ignored(self, path: str) -> list[str]:
        """The rules that [per-file-ignores] suppresses for a file."""
        return [name for glob, names in self._ignored if glob.matches(path) for name in names]

    def _site(self, value: Value) -> str:
        site = origin_of(value.text())
        if site is None:
            raise value.wrong('an absolute URL, such as "https://example.com"')
        path = split_url(value.text())[1].partition("?")[0].removesuffix("robots.txt").rstrip("/")
        if path:
            self.site_path = NamedPath(path, value.origin)
        return site

    def _read(self, value: Value) -> tuple[str, bytes]:
        if "://" in value.text():
            raise value.error(
                f"this takes a file; nothing is fetched, so download {quote(value.text())} first"
            )
        path = self._named_path(value).path
        with value:
            self._snapshot.confine(path, project_root(self.folder))
            data = self._snapshot.read(path, LIMIT, "a file that a config includes")
        self.included[self._snapshot.resolve(path)] = data
        return path, data

    def _read_names(self, value: Value, set_name: str) -> Agents:
        from robots_lint.expectations.name_lists import read_names

        path, data = self._read(value)
        with value, self._snapshot.quoting(path):
            agents = read_names(data, shown(path), set_name)
        # A file that holds only a key would pass for a list of one name, which is then printed.
        if self._snapshot.is_private(path) and not _is_published_list(to_text(data, path), agents):
            raise value.error(
                f"git ignores {shown(path)}, which can therefore hold secrets; commit it, "
                "or use a robots.txt or the robots.json of ai.robots.txt"
            )
        return agents

    def _baseline(self, value: Value, claims: list[Claim]) -> Baseline:
        if not all(claim.allowed and claim.glob for claim in claims):
            raise value.error(
                f'{quote(_BASELINE)} works only with "allowed"; move the other keys to their own table'
            )
        path, data = self._read(value)
        robots = RobotsFile(encode(to_text(data, shown(path))))
        if not robots.groups or blocks_site(robots.rules_for(GOOGLEBOT)):
            raise value.error(f"{shown(path)} must be a robots.txt that leaves something open to Googlebot")
        return Baseline(shown(path), robots)

    def _named_path(self, value: Value) -> NamedPath:
        with value:
            path = self._snapshot.locate(os.path.join(self.folder, value.text().replace("\\", "/")))
        return NamedPath(path, value.origin)

    def _served_file(self, value: Value) -> PathGlob:
        glob = self._glob(value.text(), value)
        if glob.rest or self._snapshot.is_folder(glob.base):
            raise value.wrong('the path of one file, such as "public/robots.txt"')
        return glob

    def _globs(self, value: Value | None) -> list[PathGlob]:
        return [self._glob(item.text(), item) for item in _items(value)]

    def _glob(self, text: str, value: Value) -> PathGlob:
        if "{" in text and "," in text:
            raise value.error(f"braces are not special in {quote(text)}; give each path its own entry")
        if text.startswith("/") and not is_within(self._snapshot.locate(text), self.folder):
            raise value.error(
                f'{quote(text)} leads outside the project; paths start at the config, so drop the first "/"'
            )
        with value:
            return parse_glob(self._snapshot, text, self.folder, value.origin)

    def _ignores(self, value: Value) -> list[tuple[PathGlob, list[str]]]:
        if not isinstance(value.data, dict):
            raise value.wrong("a table")
        ignores = []
        # Not `table()`: these keys are paths, whose letter case counts.
        for path, data in value.data.items():
            entry = Value(data, (*value.key, path.strip().lower()), value.document)
            for item in entry.items():
                with item:
                    check_level(item.text().lower(), OFF)
            ignores.append((self._glob(path.strip(), entry), [item.text().lower() for item in entry.items()]))
        return ignores

    def _expectation(self, value: Value) -> ScopedExpectation:
        if isinstance(value.data, str):
            with value:
                return ScopedExpectation(
                    parse_sentence(value.data, self.sets, self.site, value.origin, self.environments),
                    [],
                    value.origin,
                )
        if not isinstance(value.data, dict):
            raise value.wrong("a list of sentences or tables")
        table = value.table(EXPECT_KEYS, KEYS)
        for key in (*CLAIM_KEYS, "files"):
            if key in table and table[key].data == []:
                raise table[key].error(f"{quote(key)} is empty, so it checks nothing")
        if not any(key in table for key in CLAIM_KEYS):
            raise value.error(f"this expectation checks nothing; give it {join(CLAIM_KEYS, 5, 'or')}")
        exceptions = []
        for item in _items(table.get("except")):
            with item:
                exceptions.append(url_glob(item.text(), self.site))
        if "column" in table and not any(key.endswith("-from") for key in table):
            raise table["column"].error(
                '"column" is for the files of blocked-from and allowed-from, and this expectation has none; '
                "for every list, it belongs at the top, above the first [table] header"
            )
        column = table["column"].text() if "column" in table else self.column
        claims = [
            self._claim(key, item, exceptions, column)
            for key in table
            if key in CLAIM_KEYS
            for item in table[key].items()
        ]
        if "agent" in table:
            agents = agents_of(table["agent"], self.sets)
        elif all(claim.expected == LISTED for claim in claims):
            agents = parse_agents(["*"], {})
        else:
            raise value.error(
                'this expectation names no crawler; add agent = "*" or a name such as "Googlebot"'
            )
        reason = table["reason"].text() if "reason" in table and table["reason"].data != "" else ""
        origin = table.get("agent", value).origin
        environment = None
        if "environment" in table:
            with table["environment"]:
                environment = find_environment(table["environment"].text(), self.environments)
        expectation = Expectation(
            agents, tuple(claims), tuple(exceptions), reason, origin, self.site, environment
        )
        if _BASELINE in table:
            expectation = expectation._replace(baseline=self._baseline(table[_BASELINE], claims))
        return ScopedExpectation(expectation, self._globs(table.get("files")), origin)

    def _claim(self, key: str, item: Value, exceptions: list[str], column: str | None) -> Claim:
        text, expected = item.text(), ALLOWED if key.startswith(ALLOWED) else BLOCKED
        with item:
            if key == "sitemaps":
                if not web_host(text):
                    raise InputError(
                        f"{quote(text)} is not an absolute http or https URL, as a sitemap's must be"
                    )
                return Claim(text, LISTED, item.origin)
            if key == expected:
                return url_claim(text, expected, exceptions, self.site, item.origin)
            if "://" in text:
                raise InputError(
                    f"{quote(key)} takes a file; nothing is fetched, so download {quote(text)} first"
                )
            if "*" in text:
                raise InputError(f"{quote(key)} takes no globs; list each file, or name a sitemap index")
            return Claim(text, expected, item.origin, url_list=UrlList(self._named_path(item).path, column))


def project_root(folder: str) -> str:
    """What a config in this folder can read: the git work tree; else the current folder or its own."""
    here = current_folder()
    return git_root(folder) or (here if is_within(folder, here) else folder)


def _is_published_list(text: str, agents: Agents) -> bool:
    if text.lstrip().startswith("{"):
        return any(token.lower() in crawlers.KNOWN for token in agents.tokens)
    return not text.lstrip().startswith("[") and has_agent_line(encode(text))


def _items(value: Value | None) -> list[Value]:
    return [] if value is None else value.items()


def read_config(snapshot: Snapshot, path: str, data: bytes) -> Config | None:
    """None for a pyproject.toml without a table for this tool."""
    root = toml.load(shown(path), data)
    tools = root.data.get("tool") if isinstance(root.data, dict) else None
    if not isinstance(tools, dict):
        tools = {}
    for name, table in tools.items():
        value = Value(table, ("tool", name.lower()), root.document)
        if name.lower() == "robots-lint":
            return Config(snapshot, path, value)
        if name.lower().replace("_", "").replace("-", "") in ("robotslint", "robotlint"):
            raise value.error(f'unknown table {quote("tool." + name)}; did you mean "tool.robots-lint"?')
    if os.path.basename(path) != PYPROJECT:
        return Config(snapshot, path, root)
    if isinstance(root.data, dict) and "robots-lint" in root.data:
        raise Value(None, ("robots-lint",), root.document).error(
            'unknown table "robots-lint"; did you mean "tool.robots-lint"?'
        )
    return None


def levels_under(config: Config | None, from_options: Mapping[str, str]) -> Mapping[str, str]:
    """The levels of rules. The command line overrides the config."""
    return {**config.levels, **from_options} if config else from_options
