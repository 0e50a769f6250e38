"""Coverage-guided fuzzing with atheris, which is installed by hand. It is no part of CI.

    python benchmarks/fuzz.py parser|templates|config|lists CORPUS_FOLDER -max_total_time=300 -timeout=5

Turn each crash or slow input into a test.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["robots_lint"]):
    import robots_lint.protocol.templates
    import robots_lint.rules.characters  # noqa: F401 - loaded lazily, and so unseen, otherwise
    from robots_lint.errors import InputError
    from robots_lint.fixer import Fixer
    from robots_lint.linter import Lint, Settings
    from robots_lint.project.config import read_config
    from robots_lint.project.toml_lines import key_lines
    from robots_lint.project.url_lists import read_urls
    from robots_lint.protocol.robots import RobotsFile
    from robots_lint.rules import RULES

EVERY_RULE = Settings(dict.fromkeys(RULES, "error"), site="example.com")


def lint(data, templates=False):
    return Lint(RobotsFile(data, templates=templates), "robots.txt", EVERY_RULE).run()


def parser(data):
    Fixer(lint, lambda robots: True, unsafe=True).run(lint(data))


def templates(data):
    lint(data, templates=True)


def config(data):
    with suppress(InputError, UnicodeDecodeError):
        read_config("/project/robots-lint.toml", data)
        key_lines(data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n"))


def lists(data):
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        path = Path(folder, "list")
        path.write_bytes(data)
        list(read_urls(str(path), None, folder))


if __name__ == "__main__":
    target = {function.__name__: function for function in (parser, templates, config, lists)}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
