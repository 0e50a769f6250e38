"""All writing of files. A file is replaced whole or not at all, and only by a file of its own kind."""

import os
import re
import shutil
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from robots_lint.errors import GitError, InputError, reason_of
from robots_lint.files.decoding import starts_with_directive
from robots_lint.files.disk import Disk, has_content, why_unwritable
from robots_lint.files.paths import (
    CONFIG_NAMES,
    LOCK_NAME,
    PYPROJECT,
    ROBOTS_TXT,
    current_folder,
    git_root,
    is_in_git_folder,
    is_within,
    shown,
    upwards,
)
from robots_lint.files.snapshot import LINK, Snapshot

_SAMPLE = 1 << 16  # bytes of each end of a file that tell its kind
# These names say what a file is, even an empty or a new one.
_NAMED_KINDS = (ROBOTS_TXT, *CONFIG_NAMES, LOCK_NAME)

_TEMPLATE_TAG = rb"\{[{%]|<[%?]"
_SUMMARY = rb"(?:no (?:new )?problems|\d[\d,]* (?:error|warning|notice)s?)(?:[,;].*| (?:and|in) \d.*)?\r?\n"
_TEXT_OPENING = (
    rb"(?:error|warning|notice)\[[a-z-]+\]: |::(?:error|warning|notice) |note: "
    rb"|what changes for crawlers in |(?:fixed|would fix) \d[\d,]* finding"
)
_REPORT_OPENINGS = (
    rb'\{\s*"version": 1,\s*"files": \[',
    rb'(?s)\{.{,200}"runs": \[\s*\{\s*"tool": \{\s*"driver": \{\s*"name": "robots-lint"',
    rb'<\?xml[^>]*>\s*<testsuites name="robots-lint"',
    rb'\[\]\s*\Z|\[\s*\{\s*"description": ".*\. Help: .*",\s*"check_name": ',
    rb"## robots-lint\s+\*\*(?:Passed|Failed)\*\*: ",
)


class OldFile(NamedTuple):
    """A file that is about to be replaced."""

    name: str  # after following links
    start: bytes
    last_line: bytes


class OutputKind(NamedTuple):
    """What is being written."""

    noun: str
    recognises: Callable[[OldFile], bool]  # whether an old file is of this kind too
    appends: bool = False


def _is_robots_txt(old: OldFile) -> bool:
    if _is_baseline(old) or re.search(_TEMPLATE_TAG, old.start):
        return False
    return old.name == ROBOTS_TXT or starts_with_directive(old.start)


def _is_source(old: OldFile) -> bool:
    if re.match(r"(?i)_?robots(?![_-]?lint)", old.name):
        return True
    return starts_with_directive(old.start)


def _is_config(old: OldFile) -> bool:
    if old.name.removeprefix(".") == "robots-lint.toml":
        return True
    is_own_file = old.name.endswith(".toml") and old.name != PYPROJECT
    return is_own_file and re.search(rb"(?m)^(?:\[\[expect\]\]|expect *=)", old.start) is not None


def _is_baseline(old: OldFile) -> bool:
    return old.name.endswith(".baseline") and old.name.startswith("robots-lint")


def _is_report(old: OldFile) -> bool:
    if any(re.match(opening, old.start) for opening in _REPORT_OPENINGS):
        return True
    # A build's log can end with a text report, or start with one.
    starts_as_text = re.match(_TEXT_OPENING, old.start) or old.start == old.last_line
    return bool(starts_as_text and re.fullmatch(_SUMMARY, old.last_line))


FIX = OutputKind("a robots.txt or its source", _is_source)
ROBOTS = OutputKind("a plain robots.txt", _is_robots_txt)
CONFIG = OutputKind("a config of robots-lint", _is_config)
LOCK = OutputKind("a lock of robots-lint", lambda old: old.name == LOCK_NAME)
REPORT = OutputKind("a report of robots-lint", _is_report)
RUNNER_FILE = OutputKind("a file of the CI runner", lambda old: True, appends=True)


class OutputFile(NamedTuple):
    path: str
    data: bytes
    kind: OutputKind
    force: bool = False  # whether it can replace an older file of its kind
    replacing: bytes | None = None  # the content that it is an edit of


def write_fix(path: str, data: bytes, *, replacing: bytes) -> None:
    """Write a fix. A file that no longer has the content `replacing` is left alone."""
    write_files([OutputFile(path, data, FIX, force=True, replacing=replacing)])


def write_files(outputs: Sequence[OutputFile]) -> None:
    """Check every target, and then write each in one step. Its permissions stay, and so does a link to it."""
    disk = Disk()
    for output in outputs:
        refuse_target(disk, output.path, output.kind, force=output.force)
    for output in outputs:
        try:
            _write_one(output, disk.resolve(output.path))
        except OSError as error:
            raise _cannot_write(output.path, reason_of(error)) from None


def refuse_target(disk: Disk, path: str, kind: OutputKind, *, force: bool) -> None:
    """Raise InputError unless a file of this kind can be written here. A command can ask before it does its work."""
    if reason := why_refused(disk, path, kind, force=force):
        raise _cannot_write(path, reason)


def _cannot_write(path: str, reason: str) -> InputError:
    kept = "; the file is unchanged" if os.path.exists(path) and not is_stream(path) else ""
    return InputError(f"cannot write {shown(path)}: {reason}{kept}")


def why_refused(disk: Snapshot, path: str, kind: OutputKind, *, force: bool) -> str:
    """Empty if a file of this kind can be written here."""
    if not path or "\0" in path:
        return "that is not a file name"
    real = disk.resolve(path)
    if link := _link_out_of_project(disk, path, kind):
        return f"the link {shown(link)} leads outside the project; name the real path instead"
    if is_in_git_folder(real, current_folder()):
        return "it is inside .git"
    if os.path.isdir(real):
        return "it is a folder"
    if kind.appends or is_stream(path):
        return ""
    if reason := _why_another_kind(disk, path, kind):
        return reason
    if not os.path.exists(real):
        return _why_missing(real, force)
    if not force:
        return "it already exists; pass --force to replace it"
    return why_unwritable(real)


def _link_out_of_project(disk: Snapshot, path: str, kind: OutputKind) -> str | None:
    """A link on the way to the path that is in a project and leads out of it. A pull request can add one."""
    here = current_folder()
    for step in upwards(os.path.join(here, path)):
        folder = disk.resolve(os.path.dirname(step))
        link = os.path.join(folder, os.path.basename(step))
        if disk.kind(link) != LINK:
            continue
        root = git_root(folder)
        # Outside git, a config's folder can be the project. A fixed file was read, so it is within that.
        if root is None and kind is not FIX:
            root = here
        if root and is_within(link, root) and not is_within(disk.resolve(link), root):
            return link
    return None


def _why_another_kind(disk: Snapshot, path: str, kind: OutputKind) -> str:
    real = disk.resolve(path)
    old = _old_file(real)
    if kind.recognises(old):
        return ""
    if old.name != os.path.basename(path) and disk.kind(disk.locate(path)) == LINK:
        return f"it is a link to {shown(real)}, which is not {kind.noun}"
    # A fix is an edit of the very file that was checked.
    if kind is FIX:
        return ""
    if old.start or (old.name in _NAMED_KINDS and os.path.exists(real)):
        return f"that would overwrite a file that is not {kind.noun}"
    if old.name in _NAMED_KINDS:
        return f"a file of this name must not be {kind.noun}"
    return ""


def _old_file(real: str) -> OldFile:
    name = os.path.basename(real)
    if not os.path.isfile(real):
        return OldFile(name, b"", b"")
    with open(real, "rb") as file:
        start = file.read(_SAMPLE)
        file.seek(max(os.path.getsize(real) - _SAMPLE, 0))
        last_line = b"".join(file.read().splitlines(keepends=True)[-1:])
    return OldFile(name, start.removeprefix(b"\xef\xbb\xbf"), last_line)


def _why_missing(real: str, force: bool) -> str:
    """A new file must not take the place of one that only git has."""
    try:
        entry = Disk().index_entry(real)
    except GitError:
        return ""
    if entry is None:
        return ""
    if entry.is_skipped:
        return "git tracks it, but this sparse checkout leaves it out; check out its folder first"
    return "" if force else "git tracks it, but it was deleted; restore it, or pass --force to replace it"


def is_stream(path: str) -> bool:
    """Whether writing adds to what is there, as with /dev/stdout, rather than replacing it."""
    return _descriptor(path) is not None or (os.path.exists(path) and not os.path.isfile(path))


def _descriptor(path: str) -> int | None:
    """The open stream that a path leads to. Replacing its file would lose what others write to it."""
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d{1,6})", path)
    candidates = [int(numbered[1])] if numbered else [1, 2]
    for descriptor in candidates:
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


def _write_one(output: OutputFile, real: str) -> None:
    descriptor = _descriptor(output.path)
    if descriptor is not None:
        with open(descriptor, "wb", closefd=False) as stream:
            stream.write(output.data)
    elif output.kind.appends or is_stream(output.path):
        with open(output.path, "ab") as stream:
            stream.write(output.data)
    else:
        with _uninterrupted():
            _replace(real, output.data, output.replacing)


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
        if replacing is not None and not has_content(real, replacing):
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
