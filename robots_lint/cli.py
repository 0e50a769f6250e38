"""The command: picks a subcommand, and turns every exception into a message."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Sequence

from robots_lint.errors import InputError

COMMANDS = {
    "check": "lint files and check expectations (the default)",
    "test": "may this crawler fetch this URL, and which line decides?",
    "diff": "show what a change does to crawlers",
    "crawlers": "list the known crawlers, and what a file lets each do",
    "rules": "list the lint rules, or explain one",
    "init": "set a project up",
    "generate": "write a robots.txt from options or from expectations",
}


def run() -> None:
    # A run is short and makes few cycles, so collecting them, at exit too, would only cost time.
    gc.disable()
    code = main(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


def main(argv: Sequence[str]) -> int:
    name, rest = (argv[0], argv[1:]) if argv and argv[0] in COMMANDS else ("check", argv)

    def command() -> int:
        module = f"robots_lint.commands.{name}"
        __import__(module)
        return int(sys.modules[module].main(list(rest)))

    return guarded(command)


def guarded(command: Callable[[], int], on_error: Callable[[str], None] | None = None) -> int:
    try:
        return command()
    except SystemExit as stop:  # after --help or --version
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return 130
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = "out of memory"
    except OSError as error:
        message = str(error)
    except Exception as error:
        message = f"internal error, please report it: {type(error).__name__}: {error}"
    from robots_lint import console

    console.say(f"robots-lint: error: {message}", errors=True)
    if on_error:
        on_error(message)
    return 2
