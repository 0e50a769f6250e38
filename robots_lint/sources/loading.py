"""From a path in a snapshot to a source."""

from robots_lint.files.disk import has_content, why_unwritable
from robots_lint.files.paths import STDIN, shown
from robots_lint.files.snapshot import Snapshot
from robots_lint.protocol.lines import Positions
from robots_lint.sources.reading import LIMIT, parse_source
from robots_lint.sources.source import CHECK_THE_BUILD, PLAIN, Doubt, Setup, Source, undecided


def read_source(snapshot: Snapshot, path: str, setup: Setup, *, piped: bool = False) -> Source:
    """With `piped`, standard input stands in for the file, as the text that is served."""
    with snapshot.recording() as inputs:
        data = snapshot.read(STDIN if piped else path, LIMIT, "a robots.txt")
        # A value from an import or a data file can end up in any output.
        source = parse_source(snapshot.public, path, data, setup, piped)
        if not piped and snapshot.is_private(path):
            source = _redacted(snapshot, path, source, setup)
    if piped:
        return source._replace(real_path=STDIN, inputs=frozenset(inputs))
    real = snapshot.resolve(path)
    if source.data == data:
        unwritable = _why_unwritable(snapshot, path, data)
    else:
        unwritable = "git ignores the file; name it on the command line to fix it"
    return source._replace(real_path=real, inputs=frozenset(inputs), unwritable=unwritable)


def unseen_source(path: str, reason: str, advice: str = "add its folder to the sparse checkout") -> Source:
    """Stands for a file whose content is not known."""
    source = undecided(Positions(b""), Doubt((0, 0), reason, advice))
    return source._replace(kind=PLAIN, path=path, label=shown(path), real_path=path, inputs=frozenset([path]))


def _redacted(snapshot: Snapshot, path: str, source: Source, setup: Setup) -> Source:
    from robots_lint.sources.redaction import FILLER, redact

    data = redact(source.data)
    if data == source.data:
        return source
    ignored = f"git ignores {shown(snapshot.resolve(path))}"
    if any(variant.robots.data != source.data for variant in source.variants):
        reason = f"{ignored}, so it is not read as a template or a program"
        unseen = unseen_source(path, reason, f"commit it, or {CHECK_THE_BUILD}")
        return unseen._replace(kind=source.kind, serving=source.serving)
    redacted = parse_source(snapshot.public, path, data, setup, False)
    if _without_comments(data) != _without_comments(source.data):
        snapshot.notes.append(
            f'{ignored}, so text that is not a directive is shown as "{FILLER.decode() * 3}"'
        )
    return redacted._replace(serving=source.serving)


def _without_comments(data: bytes) -> list[bytes]:
    return [line.partition(b"#")[0] for line in data.splitlines()]


def _why_unwritable(snapshot: Snapshot, path: str, data: bytes) -> str:
    real = snapshot.resolve(path)
    if not has_content(real, data):
        return "the file on disk is not the one that was checked"
    if real == snapshot.locate(path):
        return why_unwritable(real)
    from robots_lint.files.writing import FIX, why_refused

    return why_refused(snapshot, path, FIX, force=True)
