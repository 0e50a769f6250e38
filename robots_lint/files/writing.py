"""Writing a file whole or not at all."""

import os
import re
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from robots_lint.errors import InputError
from robots_lint.files.disk import holds, why_unwritable
from robots_lint.files.paths import shown


def write(path: str, data: bytes, *, replacing: bytes | None = None) -> None:
    """Replace a file in one step. Its permissions and attributes stay, and so does a link to it.

    With `replacing`, a file that no longer has that content is left alone.
    """
    try:
        if (descriptor := _descriptor(path)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif is_stream(path):
            with open(path, "ab") as stream:
                stream.write(data)
        elif reason := why_unwritable(path):
            raise OSError(reason)
        else:
            with _uninterrupted():
                _replace(os.path.realpath(path), data, replacing)
    except OSError as error:
        kept = "; the file is unchanged" if os.path.exists(path) and not is_stream(path) else ""
        raise InputError(
            f"cannot write {shown(path)}: {(error.strerror or str(error)).lower()}{kept}"
        ) from None


def _descriptor(path: str) -> int | None:
    """The open stream that a path leads to. Replacing its file would lose what others write to it."""
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d{1,6})", path)
    for descriptor in (int(numbered[1]),) if numbered else (1, 2):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A signal to stop waits until the draft is in place or gone."""
    if sys.platform == "win32":  # pragma: no cover
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _replace(real: str, data: bytes, replacing: bytes | None) -> None:
    os.makedirs(os.path.dirname(real), exist_ok=True)
    draft = os.path.join(os.path.dirname(real), f".robots-lint-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if os.path.exists(real):
                _copy_attributes(real, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if replacing is not None and not holds(real, replacing):
            raise OSError("it was edited during this run, so run the command again")
        os.utime(draft)
        os.replace(draft, real)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def _copy_attributes(old: str, new: str) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # only root may give a file away
            os.chown(new, os.stat(old).st_uid, os.stat(old).st_gid)
    shutil.copystat(old, new)


def is_stream(path: str) -> bool:
    """Whether writing adds to what is there, as with /dev/stdout, rather than replacing it."""
    return _descriptor(path) is not None or (os.path.exists(path) and not os.path.isfile(path))


def refuse_overwrite(path: str, force: bool) -> None:
    if os.path.lexists(path) and not is_stream(path) and not force:
        raise InputError(f"{shown(path)} already exists; pass --force to replace it")
