"""Rewrite the parts of the docs that come from the program: python docs/build.py"""

import html
import json
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from robots_lint.engine.findings import FAIL_ON, LEVELS
from robots_lint.engine.registry import ALWAYS_ERRORS, all_rules
from robots_lint.protocol.crawlers import CRAWLERS

DOCS = Path(__file__).resolve().parent
MARK = "<!-- The rest of this page is written by docs/build.py. -->\n"
COLOURS = {
    "1;31": "#ff7b72",
    "1;32": "#7ee787",
    "1;33": "#e3b341",
    "1;34": "#79c0ff",
    "1;36": "#76e3ea",
    "1": "#ffffff",
}
COLUMNS = 100
NEW_GROUP = "User-agent: Googlebot\nDisallow:\n\n"


def below_mark(name, lines):
    head = (DOCS / name).read_text(encoding="utf-8").partition(MARK)[0]
    return head + MARK + "\n".join(["", *lines, ""])


def rules():
    ordered = all_rules().values()
    yield from ("| Rule | Default | When |", "| --- | --- | --- |")
    yield from (f"| [{rule.name}](#{rule.name}) | {rule.level} | {rule.summary} |" for rule in ordered)
    for rule in ordered:
        yield from ("", f"## {rule.name}", "", f"{rule.summary} {rule.explanation}")
        for title, text in rule.examples:
            yield from ("", f"{title}:", "", "```text", text, "```")


def crawlers():
    yield from ("| Token | Set | Then obeys | Notes | Source | Checked |", "| --- " * 6 + "|")
    for crawler in CRAWLERS:
        purpose = f"`@{crawler.set_name}`" if crawler.set_name else crawler.purpose
        fallbacks = ", ".join(f"`{token}`" for token in crawler.fallbacks) or "nothing"
        notes = "; ".join(filter(None, ["control token" * crawler.control, crawler.caveat, crawler.note]))
        source = f"[page](https://{crawler.source})" if crawler.source else ""
        yield f"| `{crawler.token}` | {purpose} | {fallbacks} | {notes} | {source} | {crawler.checked} |"


def schema():
    """The schema is written by hand, but for its lists of rules and levels."""
    document = json.loads((DOCS / "robots-lint.schema.json").read_text(encoding="utf-8"))
    document["properties"]["fail-on"]["enum"] = list(FAIL_ON)
    document["properties"]["rules"]["properties"] = {
        rule.name: {
            "description": rule.summary,
            "enum": ["error"] if rule.name in ALWAYS_ERRORS else list(LEVELS),
        }
        for rule in all_rules().values()
    }
    text = json.dumps(document, indent=2)
    return (
        re.sub(r'\[\s+("[\w-]+"(?:,\s+"[\w-]+")*)\s+\]', lambda m: f"[{' '.join(m[1].split())}]", text) + "\n"
    )


def picture():
    """What the command prints for the example site once a group for Googlebot is added."""
    with tempfile.TemporaryDirectory() as folder:
        site = shutil.copytree(DOCS.parent / "example", Path(folder, "site"))
        robots = site / "public/robots.txt"
        robots.write_text(robots.read_text().replace("User-agent: GPTBot", NEW_GROUP + "User-agent: GPTBot"))
        shutil.copy(DOCS.parent / "example/public/robots.txt", site / "before")
        lines = []
        for argv in (["diff", "before", "public/robots.txt"], []):
            lines += session(argv, site)
    return terminal(lines)


def logs_picture():
    """What `logs` prints for two weeks of a troubled shop."""
    sample = runpy.run_path(str(DOCS.parent / "benchmarks/sample_log.py"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        options = sample["write_site"](folder)
        (folder / "robots-lint.toml").write_text('expect = ["/shoes/ must be allowed for @search"]')
        (folder / "access.log").write_text("".join(sample["lines"](20_000, troubled=True)))
        return terminal(
            [row for line in session(["logs", "access.log", *options], folder) for row in wrap(line)]
        )


def session(argv, folder):
    command = [sys.executable, "-m", "robots_lint", *argv, "--format=text", "--color=always"]
    output = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout
    return [" ".join(["$ robots-lint", *argv]), *output.splitlines(), ""]


def wrap(line):
    """Break a long line between words. Only its last colour can reach past the edge."""
    plain = re.sub("\x1b.*?m", "", line)
    first, *rest = textwrap.wrap(plain, COLUMNS, break_on_hyphens=False) or [""]
    if not rest:
        return [line]
    start, end = ("\x1b[1m", "\x1b[0m") if line.endswith("\x1b[0m") else ("", "")
    cut = len(line) - len(end) - (len(plain) - len(first))
    return [line[:cut] + end, *(f"{start}        {row}{end}" for row in rest)]


def terminal(lines):
    width = 32 + 8 * max(len(re.sub("\x1b.*?m", "", line)) for line in lines)
    size = f'width="{width}" height="{24 + 19 * len(lines)}"'
    svg = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {24 + 19 * len(lines)}">',
        f'<rect {size} rx="6" fill="#0d1117"/>',
        '<g font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="13" fill="#c9d1d9">',
    ]
    for number, line in enumerate(lines):
        painted = re.sub(
            "\x1b\\[([\\d;]+)m(.*?)\x1b\\[0m",
            lambda match: f'<tspan fill="{COLOURS[match[1]]}">{match[2]}</tspan>',
            html.escape(line, quote=False),
        )
        svg.append(f'<text x="16" y="{26 + 19 * number}" xml:space="preserve">{painted}</text>')
    return "\n".join([*svg, "</g>", "</svg>", ""])


def pages():
    return {
        "rules.md": below_mark("rules.md", rules()),
        "verdicts.md": below_mark("verdicts.md", crawlers()),
        "robots-lint.schema.json": schema(),
        "terminal.svg": picture(),
        "logs.svg": logs_picture(),
    }


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8")
