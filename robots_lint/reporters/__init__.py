"""A module a format. Each has `render(report) -> str`, and is loaded only when it is used."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from robots_lint.check.report import Report

FORMATS = ("text", "github", "json", "sarif", "junit", "gitlab", "markdown")


def render(format_name: str, report: "Report") -> str:
    return str(import_module(f"{__name__}.{format_name}").render(report))
