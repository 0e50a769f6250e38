"""The rules on a site."""

from robots_lint.site.rules import blocked, built, listings, size, twins  # noqa: F401
