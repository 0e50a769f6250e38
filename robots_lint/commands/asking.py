"""The options that say how to ask a running site, and the commands that take its address for a file."""

import os
from argparse import Namespace
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.commands.inputs import read_robots
from robots_lint.commands.parser import Parser
from robots_lint.errors import InputError
from robots_lint.files.paths import shown
from robots_lint.project.config import Config
from robots_lint.project.configs import Configs
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import ROBOTS_PATH, is_address
from robots_lint.reporters import console
from robots_lint.reporters.escaping import hide

if TYPE_CHECKING:
    from robots_lint.live.client import Client

HEADERS_VARIABLE = "ROBOTS_LINT_HEADERS"
DEFAULT_PAGES = 50
FILE_HELP = "a robots.txt, its source, a site's http address, or - for standard input"


class NamedRobots(NamedTuple):
    label: str  # with no secret in it
    robots: RobotsFile
    config: Config | None


def add_options(parser: Parser) -> None:
    parser.add_argument(
        "--header",
        action="append",
        default=[],
        metavar="LINE",
        help=f'send "NAME: VALUE" to the site; repeatable; {HEADERS_VARIABLE} takes one a line',
    )
    parser.add_argument("--wait", metavar="SECONDS", help="give the site this long to start")


def whole_number(text: str | None, option: str, default: int) -> int:
    if text is None:
        return default
    if not (text.isascii() and text.isdigit() and len(text) <= 6):
        raise InputError(f"{option} takes a whole number from 0 to 999999")
    return int(text)


def refuse_without_address(args: Namespace, needed: str, *other_options: str) -> None:
    for name in ("header", "wait", *other_options):
        if getattr(args, name) not in (None, []):
            raise InputError(f"--{name} is for a running site; give {needed}")


def client_for(url: str, args: Namespace, pages: int = 0, *, sends_headers: bool = True) -> "Client":
    from robots_lint.live.address import parse_address
    from robots_lint.live.client import Client

    lines = [*filter(str.strip, os.environ.get(HEADERS_VARIABLE, "").splitlines()), *args.header]
    address = parse_address(url, lines if sends_headers else ())
    hide(address.secrets)
    return Client(address, whole_number(args.wait, "--wait", 0), pages)


def read_each(configs: Configs, names: list[str], args: Namespace) -> list[NamedRobots]:
    """Files or addresses. Headers are for one origin: the last."""
    addresses = list(filter(is_address, names))
    if not addresses:
        refuse_without_address(args, "its address in place of a file")
    found = []
    for name in names:
        if is_address(name):
            with closing(client_for(name, args, sends_headers=name == addresses[-1])) as client:
                robots = _served_robots(client)
            found.append(NamedRobots(client.address.robots_url, robots, configs.nearest(configs.cwd)))
        else:
            robots = read_robots(configs, name, args.environment)
            found.append(NamedRobots(shown(name), robots, configs.governing(name)))
    return found


def _served_robots(client: "Client") -> RobotsFile:
    """Only an answer that a sound site can give has verdicts."""
    from robots_lint.live.delivery import delivery_of

    address, response = client.address, client.get_robots()
    delivery = delivery_of(response)
    if delivery.cause and not delivery.may_be_meant:
        raise InputError(f"{address.origin}: {delivery.reason}; {delivery.advice}")
    if address.path not in ("/", ROBOTS_PATH):
        console.warn(f"note: crawlers ask only for {address.robots_url}, so that is what is read")
    robots = RobotsFile(response.body)
    if delivery.cause:
        console.warn(f"note: {address.origin}: {delivery.reason}")
    elif robots.why_unreadable:
        console.warn(f"note: {address.robots_url}: {robots.why_unreadable}")
    return robots
