"""The command: picks a subcommand, and turns every exception into a message."""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from robots_lint.commands import COMMANDS
from robots_lint.commands.asking import refuse_split_header
from robots_lint.errors import InputError
from robots_lint.reporters import console
from robots_lint.reporters.escaping import forget_secrets

_TRACEBACK = "ROBOTS_LINT_TRACEBACK"


def run() -> None:
    # A run is short and makes few cycles, so collecting them, at exit too, would only cost time.
    gc.disable()
    code = main(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


def main(argv: Sequence[str]) -> int:
    return guarded(lambda: _run_command(argv))


def _run_command(argv: Sequence[str]) -> int:
    name, rest = (argv[0], argv[1:]) if argv and argv[0] in COMMANDS else ("check", argv)
    refuse_split_header(rest)
    return int(import_module(f"robots_lint.commands.{name}").main(list(rest)))


def guarded(command: Callable[[], int], on_error: Callable[[str], None] | None = None) -> int:
    forget_secrets()
    try:
        return command()
    except SystemExit as stop:  # after --help or --version
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return 130
    except (InputError, OSError) as error:
        message = str(error)
    except MemoryError:
        message = "out of memory"
    except Exception as error:
        message = f"internal error, please report it: {type(error).__name__}: {error}"
        if os.environ.get(_TRACEBACK):
            console.say(*import_module("traceback").format_exc().splitlines(), errors=True)
        else:
            message += f"; {_TRACEBACK}=1 shows where"
    console.say(f"robots-lint: error: {message}", errors=True)
    if on_error:
        on_error(message)
    return 2
