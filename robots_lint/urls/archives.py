"""The list of URLs in a zip archive, such as the pages of a Search Console export."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from robots_lint.errors import InputError
from robots_lint.files.decoding import decoded
from robots_lint.files.snapshot import LARGEST_FILE, MIB, too_large
from robots_lint.text import join, quote, shorten
from robots_lint.urls.tables import lists_pages

LIMIT = 50 * MIB
MOST_MEMBERS = 200
HIGHEST_RATIO = 200

_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED = 1
# Only of these methods does zipfile unpack no more than it is asked for.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_OFFICE_PARTS = ("[Content_Types].xml", "META-INF/manifest.xml", "Index/Document.iwa")
_TABLES = (".csv", ".tsv", ".txt")
_OTHER_LISTS = (".xml", ".log", ".gz")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)


@contextmanager
def listed_in(stream: IO[bytes], name: str, column: str | None) -> Iterator[tuple[IO[bytes], str]]:
    """The member that lists URLs, and a name for it. Nothing is written to disk."""
    data = stream.read(LIMIT + 1)
    if len(data) > LIMIT:
        raise too_large(name, LIMIT, "a zip archive")
    # Counted before zipfile builds an object for each.
    if data.count(_DIRECTORY_ENTRY) > MOST_MEMBERS:
        raise InputError(f"{name} holds more than {MOST_MEMBERS} files, the limit for a zip archive")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = _members(archive, name, len(data))
            member = members[0] if len(members) == 1 else _pages(archive, name, members, column)
            with archive.open(member) as content:
                yield content, _label(name, member)
    except InputError:
        raise
    except _DAMAGE as error:
        why = shorten(str(error).replace("File is not a zip file", "its end is missing")) or "it is cut off"
        raise InputError(f"{name} is a damaged zip archive: {why}; download it again") from None


def _label(name: str, member: zipfile.ZipInfo) -> str:
    return f"{name}/{shorten(member.filename)}"


def _members(archive: zipfile.ZipFile, name: str, packed: int) -> list[zipfile.ZipInfo]:
    if any(part in archive.namelist() for part in _OFFICE_PARTS):
        raise InputError(f"{name} is a workbook; export as CSV instead, or save the sheet as CSV")
    # macOS adds a hidden twin of each file.
    files = [member for member in archive.infolist() if not member.filename.endswith("/")]
    members = [member for member in files if not posixpath.basename(member.filename).startswith(".")]
    if not members:
        raise InputError(f"{name} is an empty zip archive, and holds no URL")
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise InputError(f"{name} is encrypted; unzip it, and name the file that lists the pages")
    if any(member.compress_type not in _METHODS for member in members):
        raise InputError(
            f"{name} is not packed with Deflate; unzip it, and name the file that lists the pages"
        )
    unpacked = sum(member.file_size for member in members)
    if unpacked > LARGEST_FILE:
        raise too_large(name, LARGEST_FILE, "a zip archive once unpacked")
    if unpacked > max(MIB, HIGHEST_RATIO * packed):
        raise InputError(f"{name} unpacks to more than {HIGHEST_RATIO} times its size, the limit")
    return members


def _pages(
    archive: zipfile.ZipFile, name: str, members: list[zipfile.ZipInfo], column: str | None
) -> zipfile.ZipInfo:
    """Names are translated, so the pages are known by their URLs."""
    pages = [member for member in members if _lists_urls(archive, name, member, column)]
    if len(pages) == 1:
        return pages[0]
    names = join([quote(member.filename) for member in pages or members])
    if pages:
        raise InputError(f"{names} in {name} all list URLs; unzip it, and name the one to use")
    raise InputError(f"{name} has no table with a column of URLs; it holds {names}")


def _lists_urls(archive: zipfile.ZipFile, name: str, member: zipfile.ZipInfo, column: str | None) -> bool:
    if not member.filename.lower().endswith(_TABLES):
        return member.filename.lower().endswith(_OTHER_LISTS)
    with archive.open(member) as content, decoded(content, _label(name, member)) as text:
        return lists_pages(_label(name, member), text, column)
