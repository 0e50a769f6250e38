"""robots-lint.lock: the rules that each site serves, as they were last accepted."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from robots_lint.errors import InputError, Position
from robots_lint.files.paths import LOCK_NAME, shown
from robots_lint.files.snapshot import MIB, Snapshot, too_large
from robots_lint.project import toml
from robots_lint.project.settings import flag_of
from robots_lint.protocol.lines import FIELDS, Line
from robots_lint.protocol.patterns import to_pattern
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.site_facts import NoindexSetting
from robots_lint.sources.source import PLAIN, Doubt, Serving, Source, Variant
from robots_lint.text import decode, encode

VERSION = 1
LIMIT = 50 * MIB

_HEADER = """\
# The rules that each site serves, as they were last accepted.
# `robots-lint accept` writes this file, also after a merge conflict. Do not edit it.
"""
_SITE_KEYS = ("source", "folder", "environments", "when", "undecided", "noindex", "rules", "removed")
_FIELDS = ("User-agent:", "Allow:", "Disallow:", "Sitemap:")
_RULES, _SERVING = "rules", "serving"  # what can be undecided
_NO_REASON = Doubt((0, 0), "it was undecided when it was accepted", "")


class LockFromTheFuture(InputError):
    """It must not be rebuilt, since that would lose what the later version records."""


class LockedText(NamedTuple):
    """One text that a source can make."""

    environments: tuple[str, ...]  # that can be it; none for a source without a switch
    when: str  # set where an environment can be other texts too
    undecided: str
    rules: str
    noindex: bool = False  # every page of the site says so


class LockedSite(NamedTuple):
    """Without texts, it records that a site which the lock never had was removed on purpose."""

    folder: str = ""  # of its framework, from the root
    texts: tuple[LockedText, ...] = ()


class Lock(NamedTuple):
    sites: dict[str, LockedSite]  # by the source's path from the root
    is_partial: bool = False  # some sites were never accepted, so a site that is missing here need not be new


def locked(source: Source, environments: Iterable[str], root: str) -> LockedSite:
    """What the lock records of a source. It stays the same when lines move, or comments change."""
    by_environment = source.has_switch or bool(source.noindex)
    names = list(environments) if by_environment else [PRODUCTION]
    texts: dict[tuple[str, str, str, bool], list[str]] = {}
    for name in names:
        own: dict[tuple[str, str], str] = {}
        for variant in source.candidates(name):
            own.setdefault((_undecided(source, variant), sorted_rules(variant.robots)), variant.when)
        for (undecided, rules), when in own.items():
            key = when if len(own) > 1 else "", undecided, rules, name in source.noindex
            texts.setdefault(key, []).append(name)
    entries = (
        LockedText(tuple(sorted(names)) if by_environment else (), *key) for key, names in texts.items()
    )
    return LockedSite(source.serving.site and shown(source.serving.site, root), tuple(sorted(entries)))


def _undecided(source: Source, variant: Variant) -> str:
    if variant.doubt:
        return _RULES
    return _SERVING if source.serving.doubt else ""


def sorted_rules(robots: RobotsFile) -> str:
    """A robots.txt with the same verdicts and sitemaps, and nothing else."""
    groups: dict[tuple[str, ...], set[tuple[str, str]]] = {}
    for group in robots.read_groups:
        agents = {_value(line) for line in group.agents if robots.is_literal(line)}
        lines = (line for line in group.rule_lines if line.value and robots.is_literal(line))
        if agents:
            rules = groups.setdefault(tuple(sorted(agents, key=lambda agent: (agent.lower(), agent))), set())
            rules.update((_value(line), FIELDS[line.kind.encode()]) for line in lines)
    blocks = []
    for names in sorted(groups, key=lambda names: ([name.lower() for name in names], names)):
        directives = [f"{field}: {path}" for path, field in sorted(groups[names])] or ["Disallow:"]
        blocks.append([*(f"User-agent: {name}".rstrip() for name in names), *directives])
    blocks.append(
        sorted({f"Sitemap: {_printable(robots.text(line.value_span))}" for line in robots.sitemaps})
    )
    return "\n".join("".join(f"{line}\n" for line in block) for block in blocks if block)


def _value(line: Line) -> str:
    """Bytes that are not UTF-8 are percent-encoded, as they are for matching."""
    text = decode(line.value)
    return to_pattern(line.value) if re.search("[\udc80-\udcff]", text) else text


def _printable(text: str) -> str:
    return encode(text).decode(errors="replace")


def as_source(name: str, site: LockedSite, root: str) -> Source:
    """A stand-in for the source as it was accepted."""
    path = os.path.normpath(os.path.join(root, name))
    variants = []
    for text in site.texts:
        robots = RobotsFile(encode(text.rules))
        settings = dict.fromkeys(text.environments, ()) if text.environments else None
        doubt = _NO_REASON if text.undecided == _RULES else None
        variants.append(Variant(robots, robots.positions, doubt, when=text.when, settings=settings))
    serving = Serving(
        site.folder and os.path.normpath(os.path.join(root, site.folder)),
        doubt=_NO_REASON if any(text.undecided == _SERVING for text in site.texts) else None,
        is_live=bool(site.folder),
    )
    setting = NoindexSetting(Position(LOCK_NAME), "the lock")
    noindex = {name: setting for text in site.texts if text.noindex for name in text.environments}
    return Source(tuple(variants), PLAIN, serving, path=path, label=shown(path), noindex=noindex)


def recorded_sources(lock: Lock, root: str) -> dict[str, Source]:
    sources = (as_source(name, site, root) for name, site in lock.sites.items() if site.texts)
    return {source.path: source for source in sources}


def toml_string(text: str) -> str:
    return json.dumps(_printable(text), ensure_ascii=False).replace("\x7f", "\\u007f")


def render_lock(lock: Lock) -> bytes:
    head = f"{_HEADER}version = {VERSION}\n"
    if lock.is_partial:
        head += "partial = true\n"
    tables = (table for name in sorted(lock.sites) for table in _tables(name, lock.sites[name]))
    data = "\n".join([head, *tables]).encode()
    if len(data) > LIMIT:
        raise too_large(LOCK_NAME, LIMIT, "a lock")
    return data


def _tables(name: str, site: LockedSite) -> Iterator[str]:
    head = f"[[site]]\nsource = {toml_string(name)}\n"
    if not site.texts:
        yield f"{head}removed = true\n"
    if site.folder:
        head += f"folder = {toml_string(site.folder)}\n"
    for text in site.texts:
        table = head
        if text.environments:
            table += f"environments = [{', '.join(map(toml_string, text.environments))}]\n"
        if text.when:
            table += f"when = {toml_string(text.when)}\n"
        if text.undecided:
            table += f"undecided = {toml_string(text.undecided)}\n"
        if text.noindex:
            table += "noindex = true\n"
        lines = "\n".join(toml_string(line)[1:-1] for line in text.rules.split("\n"))
        yield f'{table}rules = """\n{lines}"""\n'


def lock_in(snapshot: Snapshot, root: str) -> Lock | None:
    """Raises InputError for a damaged lock, and LockFromTheFuture for one of a later version."""
    path = os.path.join(root, LOCK_NAME)
    # One that git ignores is in no clone, so the hook must not pass by it.
    if not snapshot.has(path) or snapshot.is_built(path):
        return None
    snapshot.confine(path, root)
    data = snapshot.read(path, LIMIT, "a lock")
    # Looked for before the rest is parsed, since a later format need not be this one.
    stated = re.search(rb"(?m)^version *= *(\d{1,9})\b", data.replace(b"\0", b""))
    if stated and int(stated[1]) > VERSION:
        raise LockFromTheFuture(
            f"{shown(path)} has format version {int(stated[1])}, and this robots-lint reads version {VERSION}; "
            "upgrade robots-lint"
        )
    try:
        # Inside the text of the rules, markers would be valid TOML.
        if marker := re.search(rb"(?m)^(?:<{7}|={7}|>{7})", data):
            position = Position(shown(path), data.count(b"\n", 0, marker.start()) + 1)
            raise InputError("it has a merge conflict", position)
        with snapshot.quoting(path):
            return _parse(toml.load(shown(path), data))
    except InputError as error:
        message = f"the lock is damaged: {error.message}; run `robots-lint accept` to write it again"
        raise InputError(message, *error.positions) from None


def _parse(document: toml.Value) -> Lock:
    top = document.table(("version", "partial", "site"))
    if "version" not in top or top["version"].data != VERSION:
        raise document.error(f'it lacks "version = {VERSION}"')
    sites: dict[str, LockedSite] = {}
    items = top["site"].items() if "site" in top else []
    for item in items:
        table = item.table(_SITE_KEYS)
        if "source" not in table or ("rules" in table) == ("removed" in table):
            raise item.error('a site lacks its "source" or its "rules"')
        name = _inside(table["source"])
        texts = sites.get(name, LockedSite()).texts
        if "rules" in table:
            texts += (_text(table),)
        sites[name] = LockedSite(_inside(table["folder"]) if "folder" in table else "", texts)
    return Lock(sites, "partial" in top)


def _inside(value: toml.Value) -> str:
    path = _string(value)
    if not path or "\0" in path or os.path.isabs(path) or ".." in path.replace("\\", "/").split("/"):
        raise value.wrong("a path inside the repository")
    return path


def _text(table: Mapping[str, toml.Value]) -> LockedText:
    environments = tuple(map(_string, table["environments"].items())) if "environments" in table else ()
    when, undecided = (_string(table[key]) if key in table else "" for key in ("when", "undecided"))
    rules = _string(table["rules"])
    if not all(line.startswith(_FIELDS) for line in rules.split("\n") if line):
        raise table["rules"].error("its rules have a line that is no directive")
    return LockedText(environments, when, undecided, rules, "noindex" in table and flag_of(table["noindex"]))


def _string(value: toml.Value) -> str:
    if not isinstance(value.data, str):
        raise value.wrong("a string in quotes")
    return value.data
