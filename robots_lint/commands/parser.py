"""The argument parser, and the options that several commands share."""

import argparse
import os
import re
from collections.abc import Iterable
from functools import partial
from typing import NoReturn

from robots_lint.engine.findings import FAIL_ON
from robots_lint.engine.registry import check_level
from robots_lint.errors import InputError
from robots_lint.reporters import FORMATS
from robots_lint.text import did_you_mean, quote


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, epilog: str, usage: str | None = None) -> None:
        super().__init__(
            prog=f"robots-lint {command}".strip(),
            usage=usage,
            description=description,
            epilog=epilog,
            # Asking the terminal for its width would add a tenth to every run.
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        option = message.removeprefix("unrecognized arguments: ").partition(" ")[0].partition("=")[0]
        hint = ""
        if option.startswith("-") and message.startswith("unrecognized"):
            message = f"unrecognized arguments: {option}"  # without its value, which may be a secret
            hint = did_you_mean(option, re.findall(r"(?<= )--[\w-]+", self.format_help()))
        raise InputError(message + (hint or f"; see `{self.prog} --help`"))

    def add_config(self) -> None:
        self.add_argument("--config", metavar="FILE", help="use only this config file")

    def add_environment(
        self, job: str = "production (the default), staging, or one named in the config"
    ) -> None:
        self.add_argument("--environment", metavar="NAME", help=job)

    def add_levels(self) -> None:
        self.add_argument(
            "--fail-on", choices=FAIL_ON, help="the lowest level that gives exit status 1; default: error"
        )
        self.add_argument(
            "--rule",
            action="append",
            default=[],
            metavar="NAME=LEVEL",
            help="set a rule to off, notice, warning or error; repeatable",
        )

    def add_report_format(self) -> None:
        self.add_argument(
            "--format",
            choices=("auto", *FORMATS),
            default="auto",
            metavar="FORMAT",
            help=f"{', '.join(FORMATS)}; default: auto, which is github on GitHub Actions and text elsewhere",
        )

    def add_colour(self) -> None:
        self.add_argument(
            "--color",
            choices=("auto", "always", "never"),
            default="auto",
            help="auto colours a terminal, unless NO_COLOR is set",
        )

    def add_output(self) -> None:
        self.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
        self.add_colour()


def pair(setting: str, option: str, form: str) -> tuple[str, str]:
    key, _, value = map(str.strip, setting.partition("="))
    if not key or not value:
        raise InputError(f"{option} takes {form}, not {quote(setting)}")
    return key, value


def rule_levels(settings: Iterable[str]) -> dict[str, str]:
    levels = dict(pair(setting, "--rule", "NAME=LEVEL") for setting in settings)
    for name, level in levels.items():
        check_level(name, level)
    return levels


def chosen_format(name: str) -> str:
    if name != "auto":
        return name
    return "github" if os.environ.get("GITHUB_ACTIONS") == "true" else "text"
