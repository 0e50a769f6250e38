"""The one file that `test`, `diff` and `crawlers` ask about."""

import os

from robots_lint.files.paths import STDIN
from robots_lint.project.configs import Configs
from robots_lint.protocol.robots import RobotsFile
from robots_lint.reporters import console
from robots_lint.sources.environments import PRODUCTION, find_environment
from robots_lint.sources.loading import read_source


def read_robots(configs: Configs, path: str, environment: str | None) -> RobotsFile:
    """A source on the command line whose verdicts are wanted, read as its config says."""
    if path != STDIN:
        configs.confine_named(path)
    setup = configs.setup(configs.governing(path), os.path.abspath(path))
    source = read_source(configs.snapshot, path, setup, piped=path == STDIN)
    robots = source.decided(find_environment(environment or PRODUCTION, setup.environments)).robots
    if source.serving.lost:
        console.warn(f"note: crawlers never get {source.label}: {source.serving.lost}")
    elif source.serving.doubt:
        console.warn(
            f"note: it is not known whether crawlers get {source.label}: {source.serving.doubt.reason}"
        )
    elif robots.why_unreadable:
        console.warn(f"note: {source.label}: {robots.why_unreadable}")
    return robots
