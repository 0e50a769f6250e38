"""The redirects and rewrites in the settings of Vercel, Netlify and Cloudflare Pages."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.sources.frameworks.folder import DataTable, as_list, as_string, as_table


class Redirect(NamedTuple):
    """Or a rewrite."""

    source: str
    target: str
    beats_files: bool
    hosts: tuple[str, ...] = ()  # that it is limited to
    status: str = ""  # empty for the default


def tables_in(value: object) -> list[DataTable]:
    return [as_table(item) for item in as_list(value)]


def in_vercel_json(config: DataTable) -> Iterator[Redirect]:
    """Next.js writes them in the same way."""
    for key in ("redirects", "routes", "rewrites"):
        beats_files = key != "rewrites"
        for entry in tables_in(config.get(key)):
            beats_files = beats_files and "handle" not in entry
            source = as_string(entry.get("source") or entry.get("src"))
            target = as_string(entry.get("destination") or entry.get("dest"))
            tests = tables_in(entry.get("has"))
            hosts = tuple(as_string(test.get("value")) for test in tests if test.get("type") == "host")
            if key != "routes" or target or "status" in entry:
                yield Redirect(source, target, beats_files, hosts)


def in_netlify_toml(config: DataTable) -> Iterator[Redirect]:
    for entry in tables_in(config.get("redirects")):
        source, target = as_string(entry.get("from")), as_string(entry.get("to"))
        yield Redirect(source, target, entry.get("force") is True, status=str(entry.get("status", "")))


def in_redirects_file(text: str) -> Iterator[Redirect]:
    for line in text.splitlines():
        words = line.partition("#")[0].split()
        if len(words) > 1:
            status = next((word for word in words[2:] if word[:3].isdigit()), "")
            yield Redirect(words[0], words[1], status.endswith("!"), status=status.rstrip("!"))
