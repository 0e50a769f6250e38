"""From a path in a snapshot to a source."""

from robots_lint.files.disk import holds, why_unwritable
from robots_lint.files.paths import STDIN, shown
from robots_lint.files.snapshot import Snapshot
from robots_lint.protocol.lines import Positions
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.reading import LIMIT, parse_source, source_of
from robots_lint.sources.source import Doubt, Setup, Source, undecided


def read_source(snapshot: Snapshot, path: str, setup: Setup, *, piped: bool = False) -> Source:
    """With `piped`, standard input stands in for the file, as the text that is served."""
    with snapshot.recording() as inputs:
        data = snapshot.read(STDIN if piped else path, LIMIT, "a robots.txt")
        source = parse_source(snapshot, path, data, setup, piped)
    real = STDIN if piped else snapshot.resolve(path)
    return source._replace(
        real_path=real, inputs=frozenset(inputs), unwritable="" if piped else _why_unwritable(path, data)
    )


def unseen_source(path: str, reason: str) -> Source:
    """Stands for a file that git knows of, but whose content this clone lacks."""
    reading = undecided(Positions(b""), Doubt((0, 0), reason, "add its folder to the sparse checkout"))
    source = source_of(RobotsFile(b""), shown(path))
    return source._replace(path=path, variants=reading.variants, real_path=path, inputs=frozenset([path]))


def _why_unwritable(path: str, data: bytes) -> str:
    return why_unwritable(path) if holds(path, data) else "the file on disk is not the one that was checked"
