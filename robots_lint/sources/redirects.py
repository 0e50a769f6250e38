"""The redirects and rewrites in the settings of Vercel, Netlify and Cloudflare Pages."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.sources.frameworks.folder import DataTable, as_list, as_string, as_strings, as_table
from robots_lint.sources.middleware.patterns import meets_conditions

GLOB, PATH, REGEX = "glob", "path-to-regexp", "regex"


class Redirect(NamedTuple):
    """Or a rewrite."""

    source: str
    target: str
    beats_files: bool
    hosts: tuple[str, ...] = ()  # that it is limited to
    status: str = ""  # empty for the default
    syntax: str = GLOB  # of the source
    applies: bool | None = True  # whether a crawler meets its other conditions; None where that is not known

    @property
    def is_redirect(self) -> bool:
        return self.status.startswith("3") or not self.status


def tables_in(value: object) -> list[DataTable]:
    return [as_table(item) for item in as_list(value)]


def in_vercel_json(config: DataTable) -> Iterator[Redirect]:
    """Next.js writes them in the same way."""
    for key in ("redirects", "routes", "rewrites"):
        beats_files = key != "rewrites"
        for entry in tables_in(config.get(key)):
            beats_files = beats_files and "handle" not in entry
            source = as_string(entry.get("source") or entry.get("src"))
            headers = {name.lower(): value for name, value in as_table(entry.get("headers")).items()}
            target = as_string(entry.get("destination") or entry.get("dest") or headers.get("location"))
            tests = tables_in(entry.get("has"))
            hosts = tuple(as_string(test.get("value")) for test in tests if test.get("type") == "host")
            status = "" if key == "redirects" else str(entry.get("status", 200))
            applies = "GET" in as_strings(entry.get("methods", "GET")) and meets_conditions(entry)
            rule = Redirect(source, target, beats_files, hosts, status, PATH, applies)
            if key != "routes":
                yield rule
            elif target or "status" in entry:
                yield rule._replace(syntax=REGEX)
            elif source and not entry.get("continue"):  # it ends the list, and the file is sent
                yield rule._replace(syntax=REGEX, target="/robots.txt")


def in_netlify_toml(config: DataTable) -> Iterator[Redirect]:
    for entry in tables_in(config.get("redirects")):
        source, target = as_string(entry.get("from")), as_string(entry.get("to"))
        applies = not entry.get("query") and _is_met(as_table(entry.get("conditions")))
        yield Redirect(
            source, target, entry.get("force") is True, (), str(entry.get("status", "")), GLOB, applies
        )


def in_redirects_file(text: str) -> Iterator[Redirect]:
    for line in text.splitlines():
        words = line.partition("#")[0].split()
        if len(words) > 1:
            status = next((word for word in words[1:] if word[:3].isdigit()), "")
            pairs = (word.partition("=") for word in words[1:] if not word.startswith(("/", "http")))
            applies = _is_met({name: value.split(",") for name, sign, value in pairs if sign})
            yield Redirect(words[0], words[1], status.endswith("!"), (), status.rstrip("!"), GLOB, applies)


def _is_met(conditions: DataTable) -> bool | None:
    """Netlify's. A crawler has no query, cookie or language, and a rule for a role can turn all others away."""
    for name, values in conditions.items():
        may_hold = name.lower() == "country" and "us" in map(str.lower, as_strings(values))
        if not may_hold and name.lower() != "role":
            return False
    return None if conditions else True
