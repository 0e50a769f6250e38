"""Reading files within limits, and writing them whole or not at all."""

from __future__ import annotations

import os
import stat
import sys

from robots_lint.errors import InputError

MIB = 1 << 20
ROBOTS_LIMIT = 10 * MIB
STDIN = "-"
STDIN_NAME = "<stdin>"


def shown(path: str, start: str = os.curdir) -> str:
    """A path as output gives it: relative, and with `/` on every system."""
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:  # on another drive
        return path.replace(os.sep, "/")


def name_of(path: str) -> str:
    return STDIN_NAME if path == STDIN else shown(path)


def locate(path: str) -> str:
    """One spelling for each file: links among its folders are resolved, but not the file itself."""
    if "\0" in path:
        raise InputError(f"{path}: a path cannot hold a NUL character")
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def confine(path: str, root: str) -> None:
    """Refuse a path that leaves the project, since its text could land in a public CI log."""
    real = os.path.realpath(path)
    if not is_within(real, root) or ".git" in shown(real, root).split("/"):
        raise InputError(f"{shown(path)} leads outside the project, so it is not read")
    if os.path.exists(real) and not os.path.isfile(real) and not os.path.isdir(real):
        raise InputError(f"{shown(path)} is not a regular file")


def cannot_read(path: str, error: OSError) -> InputError:
    reason = "it is a folder" if os.path.isdir(path) else (error.strerror or str(error)).lower()
    if os.path.islink(path) and not os.path.exists(path):
        reason = "it is a link that leads nowhere"
    return InputError(f"cannot read {name_of(path)}: {reason}")


def too_large(name: str, limit: int, kind: str) -> InputError:
    return InputError(f"{name} is larger than {limit // MIB} MiB, the limit for {kind}")


def read(path: str, limit: int = ROBOTS_LIMIT, kind: str = "a robots.txt") -> bytes:
    try:
        if path != STDIN:
            with open(path, "rb") as file:
                data = file.read(limit + 1)
        elif sys.stdin is None:
            raise InputError("standard input is closed")
        else:
            data = sys.stdin.buffer.read(limit + 1)
    except OSError as error:
        raise cannot_read(path, error) from None
    if len(data) > limit:
        raise too_large(name_of(path), limit, kind)
    return data


def read_start(path: str) -> bytes:
    """Enough of a file to tell what it is."""
    try:
        with open(path, "rb") as file:
            return file.read(MIB)
    except OSError as error:
        raise cannot_read(path, error) from None


def write(path: str, data: bytes) -> None:
    """Replace a file in one step. Its permissions stay, and so does a link to it."""
    real = os.path.realpath(path)
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "ab") as stream:  # such as /dev/stdout
                stream.write(data)
        else:
            os.makedirs(os.path.dirname(real), exist_ok=True)
            _replace(real, data)
    except OSError as error:
        kept = "; the file is unchanged" if os.path.isfile(real) else ""
        raise InputError(
            f"cannot write {shown(path)}: {(error.strerror or str(error)).lower()}{kept}"
        ) from None


def _replace(real: str, data: bytes) -> None:
    from contextlib import suppress

    draft = os.path.join(os.path.dirname(real), f".robots-lint-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if os.path.exists(real):
                old = os.stat(real)
                if sys.platform != "win32":
                    with suppress(OSError):
                        os.chown(draft, old.st_uid, old.st_gid)
                os.chmod(draft, stat.S_IMODE(old.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, real)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def refuse_overwrite(path: str, force: bool) -> None:
    if (os.path.isfile(path) or not os.path.exists(path)) and os.path.lexists(path) and not force:
        raise InputError(f"{shown(path)} already exists; pass --force to replace it")
