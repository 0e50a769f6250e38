"""The files of `--report`."""

from collections.abc import Sequence

from robots_lint import reporters
from robots_lint.check.report import Report
from robots_lint.errors import InputError
from robots_lint.files.disk import Disk
from robots_lint.files.paths import STDIN
from robots_lint.files.writing import REPORT, OutputFile, is_stream, refuse_target, write_files
from robots_lint.project.project import Project
from robots_lint.text import did_you_mean, join, quote


def refuse_clashes(files: Sequence[tuple[str, str]], projects: Sequence[Project]) -> None:
    """Refuse before the run what could not be written after it. `files` are pairs of a format and a path."""
    disk = Disk()
    # An empty file can be replaced, unless it is one that the run reads.
    used: set[str] = set()
    for project in projects:
        used.update(config.real_path for config in project.coverage.in_play)
        for target in project.targets.values():
            used.update(target.source.inputs)
    for format_name, path in files:
        if format_name not in reporters.FORMATS:
            hint = did_you_mean(format_name, reporters.FORMATS, f"use {join(reporters.FORMATS, 9, 'or')}")
            raise InputError(f"--report: unknown format {quote(format_name)}{hint}")
        if path == STDIN:
            raise InputError(f"--report takes a file; for standard output, use --format {format_name}")
        refuse_target(disk, path, REPORT, force=True)
        if disk.resolve(path) in used:
            raise InputError(f"--report would overwrite {path}, which this run already uses")
        if not is_stream(path):
            used.add(disk.resolve(path))


def write_reports(files: Sequence[tuple[str, str]], report: Report) -> None:
    outputs = []
    for format_name, path in files:
        data = reporters.render(format_name, report).encode("utf-8", "backslashreplace")
        outputs.append(OutputFile(path, data, REPORT, force=True))
    write_files(outputs)
