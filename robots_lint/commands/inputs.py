"""The one file that `test`, `diff` and `crawlers` ask about."""

from robots_lint.files.paths import STDIN
from robots_lint.project.configs import Configs
from robots_lint.protocol.robots import RobotsFile
from robots_lint.reporters import console
from robots_lint.sources.reading import read_source


def read_robots(configs: Configs, path: str) -> RobotsFile:
    """A file on the command line whose verdicts are wanted, read as its config says."""
    if path != STDIN:
        configs.confine_named(path)
    config = configs.governing(path)
    source = read_source(
        configs.snapshot, path, templates=config is None or config.templates, piped=path == STDIN
    )
    robots = source.decided().robots
    if robots.why_unreadable:
        console.warn(f"note: {source.label}: {robots.why_unreadable}")
    return robots
