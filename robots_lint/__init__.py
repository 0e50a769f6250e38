"""Lint robots.txt and prove what it lets crawlers do.

The names in `__all__` are the public API; every module is internal.
"""

__version__ = "0.1.0"
__all__ = ["Diff", "ExpectationError", "Explanation", "Finding", "Robots", "diff", "lint", "parse"]

TYPE_CHECKING = False

if TYPE_CHECKING:
    from robots_lint.analysis.diff import Diff
    from robots_lint.api import ExpectationError, Explanation, Robots, diff, lint, parse
    from robots_lint.findings import Finding
else:
    # Loaded on first use, so that the command does not pay for it.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from robots_lint import api

        globals()[name] = getattr(api, name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
