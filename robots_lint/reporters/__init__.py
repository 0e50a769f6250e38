"""A module a format. Each has `render(report) -> str`, and is loaded only when it is used."""

from __future__ import annotations

import sys

from robots_lint.report import Report

FORMATS = ("text", "github", "json", "sarif", "junit", "gitlab", "markdown")


def render(format_name: str, report: Report) -> str:
    module = f"{__name__}.{format_name}"
    __import__(module)
    return str(sys.modules[module].render(report))
