"""Lint robots.txt and prove what it lets crawlers do.

The names in `__all__` are the public API; every module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = [
    "Diff",
    "ExpectationError",
    "Explanation",
    "Finding",
    "Robots",
    "assert_response",
    "diff",
    "lint",
    "parse",
]

if TYPE_CHECKING:
    from robots_lint.analysis.diff import Diff
    from robots_lint.api import ExpectationError, Explanation, Robots, assert_response, diff, lint, parse
    from robots_lint.engine.findings import Finding
else:
    # Loaded on first use, so that the command does not pay for it.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module("robots_lint.api"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
