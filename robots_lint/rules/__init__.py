"""The rules on a robots.txt and its source, a module a family."""

# Rules run in this order, and one can only hide those that come after it.
# isort: off
from robots_lint.rules import file, characters, syntax, agents, known_agents, paths, sitemaps  # noqa: F401
from robots_lint.rules import records, repeats, groups, effects, assets, inheritance  # noqa: F401
from robots_lint.rules import sources, comments  # noqa: F401

# isort: on
