"""The files of `--report`, which must never take the place of a file of the user's."""

import os
import re

from robots_lint import reporters
from robots_lint.check.report import Report
from robots_lint.errors import InputError
from robots_lint.files.disk import Disk
from robots_lint.files.paths import STDIN
from robots_lint.files.writing import is_stream, write
from robots_lint.project.configs import CONFIG_NAMES
from robots_lint.project.project import Project
from robots_lint.protocol.content import has_agent_line
from robots_lint.sources.names import ROBOTS_TXT
from robots_lint.text import did_you_mean, join, quote


def refuse_clashes(files: list[tuple[str, str]], projects: list[Project]) -> None:
    """`files` are pairs of a format and a path."""
    used: set[str] = set()
    for project in projects:
        used.update(*(target.source.inputs for target in project.targets.values()))
        used.update(*map(project.inputs_of, list(project.coverage.in_play)))
    for format_name, path in files:
        if format_name not in reporters.FORMATS:
            hint = did_you_mean(format_name, reporters.FORMATS, f"use {join(reporters.FORMATS, 9, 'or')}")
            raise InputError(f"--report: unknown format {quote(format_name)}{hint}")
        if path == STDIN:
            raise InputError(f"--report takes a file; for standard output, use --format {format_name}")
        real = os.path.realpath(path)
        if real in used:
            raise InputError(f"--report would overwrite {path}, which this run already uses")
        if not is_stream(path):
            if what := _recognise(real):
                raise InputError(f"--report would overwrite {path}, which is {what}")
            used.add(real)


def _recognise(path: str) -> str:
    """What a file is that this run does not read, but another would."""
    if not os.path.isfile(path):
        return ""
    name, head = os.path.basename(path), Disk().read_start(path, 4096)
    if name == ROBOTS_TXT or has_agent_line(head):
        return "a robots.txt"
    if name.lower().endswith((".csv", ".tsv", ".gz")):
        return "no report"
    if name in CONFIG_NAMES:
        return "a config"
    return (
        "a sitemap or a URL list"
        if re.search(rb"<(?:\w+:)?(?:urlset|sitemapindex)\b|\A\s*(?:/|https?://)", head)
        else ""
    )


def write_reports(files: list[tuple[str, str]], report: Report) -> None:
    for format_name, path in files:
        write(path, reporters.render(format_name, report).encode("utf-8", "backslashreplace"))
