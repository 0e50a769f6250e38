"""A setting in a TOML, YAML or JSON config: where it is, and the robots.txt that it turns on."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from robots_lint.protocol.lines import Positions, Span
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkFolder, FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, unreadable
from robots_lint.sources.source import CHECK_THE_BUILD, Doubt, Language, Setup, Source, undecided

BUILT_IN = "built-in"  # the kind of a source that is a generator's own text

_Reader = Callable[[bytes, Setup], Source]


def span_of(folder: FrameworkFolder, name: str, *words: str) -> Span:
    """The first of these words that is in no comment. The parsers of data files keep no places."""
    pattern = re.compile(rf"(?i)(?<![\w-])(?:{'|'.join(words)})(?![\w-])".encode())
    with suppress(CannotTell):
        start = 0
        for line in folder.read(name).splitlines(keepends=True):
            if found := pattern.search(line.partition(b"#")[0]):
                return start + found.start(), start + found.end()
            start += len(line)
    return 0, 0


class _SettingMap(NamedTuple):
    """Every finding is on the setting, even one about the text as a whole."""

    span: Span

    def to_source(self, span: Span) -> Span:
        return self.span

    def literal_span(self, span: Span) -> Span | None:
        return None


def built_in_text(span: Span, own_file: str, *parts: str | None) -> _Reader:
    """The reader of a text that stands for the setting at the span. None is the site's URL, where that is unknown.

    `own_file` is the name of the file that would take its place.
    """
    language = Language(first_rule=f'create {own_file} with "User-agent: *" and %s', takes_fixes=False)

    def read(data: bytes, setup: Setup) -> Source:
        from robots_lint.sources.symbolic.rendering import to_variant
        from robots_lint.sources.symbolic.values import Text, hole, literal, unknown

        url = hole(unknown("site.url", span), "{{{{ {} }}}}")
        texts = [url if part is None else literal(part, span) for part in parts]
        variant = to_variant(Text(piece for text in texts for piece in text.pieces), None, Positions(data))
        variant = variant._replace(source_map=_SettingMap(span))
        return Source((variant,), BUILT_IN, language=language)

    return read


def text_of_absent_theme(span: Span, theme: str) -> _Reader:
    reason = f'the theme "{theme}" can have a robots.txt of its own, and its files are not in the repository'
    doubt = Doubt(span, reason, f"add a robots.txt to the site, or {CHECK_THE_BUILD}")
    return lambda data, setup: undecided(Positions(data), doubt)._replace(kind=BUILT_IN)


def layers_naming_config(
    layers: Callable[[FrameworkSite], Iterable[Layer]], word: str, site: FrameworkSite
) -> Iterator[Layer]:
    """A config that has the word and cannot be read stands for the site's source, where it has no other."""
    try:
        yield from layers(site)
    except CannotTell as unknown:
        from robots_lint.sources.servers.evidence import robots_files

        for name in [] if robots_files(site) else site.mentions:
            if (span := span_of(site.folder, name, word)) != (0, 0):
                yield unreadable(name, span, unknown.reason, stage=Stage.FALLBACK)
        raise
