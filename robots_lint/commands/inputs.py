"""The files or addresses that `test`, `diff` and `crawlers` ask about."""

import os
from argparse import Namespace
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.commands.asking import client_for, refuse_without_address
from robots_lint.errors import InputError
from robots_lint.files.paths import STDIN, shown
from robots_lint.project.config import Config
from robots_lint.project.configs import Configs
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import ROBOTS_PATH, is_address
from robots_lint.reporters import console
from robots_lint.sources.environments import PRODUCTION, find_environment
from robots_lint.sources.loading import read_source

if TYPE_CHECKING:
    from robots_lint.live.client import Client

FILE_HELP = "a robots.txt, the code that makes it, a site's URL, or - for standard input"


class NamedRobots(NamedTuple):
    label: str  # with no secret in it
    robots: RobotsFile
    config: Config | None


def read_each(configs: Configs, names: list[str], args: Namespace) -> list[NamedRobots]:
    """Files or addresses. Headers are for one origin: the last."""
    addresses = list(filter(is_address, names))
    if not addresses:
        refuse_without_address(args, "its address in place of a file")
    found = []
    for name in names:
        if is_address(name):
            with closing(client_for(name, args, sends_headers=name == addresses[-1])) as client:
                robots = _from_site(client)
            found.append(NamedRobots(client.address.robots_url, robots, configs.nearest(configs.cwd)))
        else:
            robots = _from_file(configs, name, args.environment)
            found.append(NamedRobots(shown(name), robots, configs.governing(name)))
    return found


def _from_site(client: "Client") -> RobotsFile:
    """Only an answer that a sound site can give has verdicts."""
    from robots_lint.live.delivery import delivery_of

    address, response = client.address, client.get_robots()
    delivery = delivery_of(response)
    if delivery.cause and not delivery.can_be_intended:
        raise InputError(f"{address.origin}: {delivery.reason}; {delivery.advice}")
    if address.path not in ("/", ROBOTS_PATH):
        console.warn(f"note: crawlers ask only for {address.robots_url}, so that is what is read")
    robots = RobotsFile(response.body)
    if delivery.cause:
        console.warn(f"note: {address.origin}: {delivery.reason}")
    elif robots.why_unreadable:
        console.warn(f"note: {address.robots_url}: {robots.why_unreadable}")
    return robots


def _from_file(configs: Configs, path: str, environment: str | None) -> RobotsFile:
    """A source on the command line whose verdicts are wanted, read as its config says."""
    if path != STDIN:
        configs.confine_named(path)
    setup = configs.setup(configs.governing(path), os.path.abspath(path))
    source = read_source(configs.snapshot, path, setup, piped=path == STDIN)
    robots = source.decided(find_environment(environment or PRODUCTION, setup.environments)).robots
    if caveat := source.serving.caveat_on(source.label):
        console.warn(f"note: {caveat}")
    elif robots.why_unreadable:
        console.warn(f"note: {source.label}: {robots.why_unreadable}")
    return robots
