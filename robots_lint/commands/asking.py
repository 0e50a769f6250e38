"""The options that say how to ask a running site."""

import os
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from robots_lint.commands.parser import Parser
from robots_lint.errors import InputError
from robots_lint.reporters.escaping import hide

if TYPE_CHECKING:
    from robots_lint.live.client import Client

HEADERS_VARIABLE = "ROBOTS_LINT_HEADERS"
DEFAULT_PAGES = 50


def add_options(parser: Parser) -> None:
    parser.add_argument(
        "--header",
        action="append",
        default=[],
        metavar="LINE",
        help=f'send "NAME: VALUE" to the site; repeatable; {HEADERS_VARIABLE} takes one on each line',
    )
    parser.add_argument("--wait", metavar="SECONDS", help="wait this long for the site to start")


def refuse_split_header(argv: Sequence[str]) -> None:
    """Without quotes, the rest of a header is taken for a path, and the error about that would show the secret."""
    words = []
    for argument in argv:
        words += argument.split("=", 1) if argument.startswith("--header=") else [argument]
    for option, value, following in zip(words, words[1:], words[2:], strict=False):
        is_argument = following.startswith(("-", "/", "http:", "https:")) or os.path.lexists(following)
        if option == "--header" and " " not in value and not is_argument:
            raise InputError('put each header in quotes, as in --header "NAME: VALUE"')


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
