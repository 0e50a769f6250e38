"""The rules on a built site."""

from robots_lint.site.rules import blocked, built, size, twins  # noqa: F401
