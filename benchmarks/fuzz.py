"""Coverage-guided fuzzing with atheris, which is installed by hand. It is no part of CI.

    python benchmarks/fuzz.py TARGET CORPUS_FOLDER -max_total_time=300 -timeout=5

The targets are parser, templates, programs, yaml, config, lists, logs and response.
Turn each crash or slow input into a test.
"""

import io
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["robots_lint"]):
    import robots_lint.sources.javascript.reader
    import robots_lint.sources.templates.reader  # noqa: F401 - loaded lazily, and so unseen, otherwise
    from robots_lint.check.logs import LogInputs, check_logs
    from robots_lint.check.plan import Options
    from robots_lint.engine.collector import Settings
    from robots_lint.engine.fixer import Fixer
    from robots_lint.engine.linter import Linter
    from robots_lint.engine.registry import all_rules
    from robots_lint.errors import InputError
    from robots_lint.files.disk import Disk
    from robots_lint.live.response import read_response
    from robots_lint.logs.reader import crawled_urls, is_log
    from robots_lint.project.config import read_config
    from robots_lint.project.toml_lines import key_lines
    from robots_lint.reporters import crawl_table
    from robots_lint.sources.frameworks.data_files import parse_data
    from robots_lint.sources.frameworks.folder import CannotTell
    from robots_lint.sources.frameworks.placement import Placement
    from robots_lint.sources.names import program_types
    from robots_lint.sources.reading import read_program_file, read_text, text_source
    from robots_lint.sources.source import Serving, Setup
    from robots_lint.sources.templates.engines import ENGINES
    from robots_lint.urls.reading import read_urls

EVERY_RULE = Settings(dict.fromkeys(all_rules(), "error"), site="https://example.com")


def lint_source(source):
    return Linter(source, EVERY_RULE).lint()


def lint(data, templates=False):
    return lint_source(text_source(data, "robots.txt", templates=templates))


def parser(data):
    Fixer(lint_source, [], True).run(lint(data))


def templates(data):
    """The first byte picks the engine."""
    engine = sorted(ENGINES)[data[0] % len(ENGINES)] if data else ""
    name = "robots.blade.php" if engine == "blade" else "robots.txt"
    lint_reading(read_text(name, data[1:], Placement(engine=engine), Setup("")), data[1:])
    lint(data[1:], templates=True)


def programs(data):
    """The first byte picks the kind."""
    program = program_types()[data[0] % len(program_types()) if data else 0]
    reading = read_program_file(Disk(), "/none/robots.ts", data[1:], program, Setup("/none"), None, Serving())
    lint_reading(reading, data[1:])


def yaml(data):
    for reader in ("go-yaml", "js-yaml", "psych", "pyyaml"):
        with suppress(CannotTell):
            parse_data(data.decode("utf-8", "surrogateescape"), "yaml", reader, "data.yaml")


def lint_reading(reading, data):
    source = text_source(data, "robots.txt", templates=False)
    lint_source(source._replace(**reading._asdict()))


def config(data):
    with suppress(InputError, UnicodeDecodeError):
        read_config(Disk(), "/project/robots-lint.toml", data)
        key_lines(data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n"))


def lists(data):
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        path = Path(folder, "list")
        path.write_bytes(data)
        list(read_urls(Disk(), str(path), None, folder))


def logs(data):
    """The whole command, with the input as a log and as a URL list."""
    is_log(data)
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        log, ranges, robots = (Path(folder, name) for name in ("log", "googlebot.json", "robots.txt"))
        log.write_bytes(data)
        ranges.write_text('{"prefixes": [{"ipv4Prefix": "192.0.2.0/27"}]}')
        robots.write_text("User-agent: *\nDisallow: /a")
        found = check_logs(
            LogInputs([str(log)], [str(ranges)], str(robots)), Options(), lambda name, totals: totals
        )
        for format_name in ("text", "json"):
            crawl_table.render(format_name, found)
        list(crawled_urls(io.BytesIO(data), "log"))


def response(data):
    with suppress(InputError):
        read_response(data, "response")


if __name__ == "__main__":
    targets = (parser, templates, programs, yaml, config, lists, logs, response)
    target = {function.__name__: function for function in targets}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
