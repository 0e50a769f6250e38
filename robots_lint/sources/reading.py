"""From a file to its source: the choice of a reader. Those of templates and programs load on first use."""

import os
import re
from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from robots_lint.errors import InputError
from robots_lint.files.decoding import starts_with_directive
from robots_lint.files.paths import STDIN, STDIN_NAME, shown
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.protocol.content import is_http_response
from robots_lint.protocol.lines import Positions, bom_length
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.deploy import with_deploy
from robots_lint.sources.environments import (
    PRODUCTION,
)
from robots_lint.sources.frameworks.answer import what_answers
from robots_lint.sources.frameworks.detection import site_of
from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.framework import ProgramType, SiteFile
from robots_lint.sources.frameworks.layers import Stage
from robots_lint.sources.frameworks.mentions import first_mention
from robots_lint.sources.frameworks.placement import Placement
from robots_lint.sources.frameworks.serving import constants, entry_in, place
from robots_lint.sources.names import (
    is_built_robots_txt,
    is_in_built_folder,
    is_program,
    may_be_robots,
    may_have_tags,
    program_kind,
)
from robots_lint.sources.source import (
    ALWAYS_FAILS,
    HANDLER,
    Doubt,
    Serving,
    Setup,
    Source,
    source_of,
    undecided,
)

if TYPE_CHECKING:
    from robots_lint.sources.frameworks.layers import SourceReader

LIMIT = 10 * MIB
# Google reads 512,000 bytes, which hold half as many lines at most.
MOST_LINES = 400_000

_CODE = rb"\A#!/|(?m:^(?:export (?:default|const|async|function)\b|module\.exports\b))"
_ASSIGNMENT = rb"""(?m)^[ \t]*[\w$][\w$. ]{0,80} = (?:[{\[(`]|\"\"\"|'''|@")"""
_MARKUP = rb"\{[{%]|<[%?!a-z]"


def parse_source(snapshot: Snapshot, path: str, data: bytes, setup: Setup, piped: bool) -> Source:
    label = shown(path)
    _refuse_response(label, data, piped)
    if piped:
        _refuse_unless_text(label, data, [])
        source = read_text(os.path.basename(path), data, Placement(), setup, is_built=True)
    else:
        source = _read_file(snapshot, snapshot.locate(path), label, data, setup)
    reread = partial(parse_source, snapshot, path, setup=setup, piped=piped)
    return source._replace(path=path, label=label, data=data, reread=reread)


def _read_file(snapshot: Snapshot, path: str, label: str, data: bytes, setup: Setup) -> Source:
    sites = {name: site_of(snapshot, path, setup, name) for name in setup.environments}
    site = sites[PRODUCTION]
    name = site.folder.name_of(path)
    environments = {key: with_deploy(other.environment, other, name) for key, other in sites.items()}
    setup = setup._replace(environments=environments)
    reader = _reader_of(name, sites.values())
    stand_in = what_answers(site).stand_in
    is_stand_in = stand_in is not None and stand_in.name == name
    if reader is None and not is_stand_in and not _starts_like_robots(data):
        reader = program_kind(path, data, named=True)
    program = reader if isinstance(reader, ProgramType) else None
    is_built = is_in_built_folder(name)
    file = SiteFile(name, data, program, is_built)
    placement = place(site, file)
    serving = _with_other_environments(placement.serving, file, sites)
    if program:
        return read_program_file(snapshot, path, data, program, setup, site, serving)
    if callable(reader):
        return reader(data, setup)._replace(serving=serving)
    if stand_in and is_stand_in:
        doubt = Doubt(stand_in.span or first_mention(data), stand_in.reason, stand_in.advice)
        if not serving.reason:  # else a server turns the request away before it
            serving = Serving(site.path, doubt=doubt, is_after_the_build=stand_in.stage < Stage.CONFIG)
        return undecided(Positions(data), doubt)._replace(kind=HANDLER, serving=serving)
    _refuse_unless_text(label, data, [os.path.basename(path), os.path.basename(snapshot.resolve(path))])
    if is_built_robots_txt(name) and not (placement.copier or placement.engine):
        placement = placement._replace(copier="the deploy", cure="have the build render it")
    source = read_text(os.path.basename(path), data, placement, setup, is_built=is_built)
    return source._replace(serving=serving)


def _reader_of(name: str, sites: Iterable[FrameworkSite]) -> "SourceReader | None":
    layers = (layer for site in sites for layer in what_answers(site).layers_of(name))
    return next((layer.reader for layer in layers if layer.reader), None)


def _with_other_environments(serving: Serving, file: SiteFile, sites: dict[str, FrameworkSite]) -> Serving:
    used_in = [name for name, site in sites.items() if what_answers(site).layers_of(file.name)]
    servings = {}
    for name, site in sites.items():
        own = serving if name == PRODUCTION else place(site, file).serving
        if used_in and name not in used_in and not (own.lost or own.doubt or what_answers(site).obstacle):
            own = Serving(own.site, f"it is served only in {used_in[0]}", is_for_another_environment=True)
        servings[name] = own
    live = servings[PRODUCTION]
    return live._replace(elsewhere=tuple((name, own) for name, own in servings.items() if own != live))


def sources_near(snapshot: Snapshot, path: str, setup: Setup) -> list[str]:
    """The paths of all that can make robots.txt in this file's site, in any environment."""
    sites = [site_of(snapshot.public, path, setup, name) for name in setup.environments]
    layers = [layer for site in sites for layer in what_answers(site).sources]
    if stand_in := what_answers(site_of(snapshot.public, path, setup)).stand_in:
        layers.append(stand_in)
    return list(dict.fromkeys(sites[0].folder.locate(layer.name) for layer in layers))


def read_text(
    name: str, data: bytes, placement: Placement, setup: Setup, *, is_built: bool = False
) -> Source:
    """Tags in text that is already built are never rendered, unless a framework says that it renders the file."""
    if setup.templates and may_have_tags(name, data):
        from robots_lint.sources.templates.reader import read_template

        environments = None if is_built and not placement.engine else setup.environments
        if source := read_template(name, data, placement, environments):
            return source
    return source_of(RobotsFile(data))


def read_program_file(
    snapshot: Snapshot,
    path: str,
    data: bytes,
    program: ProgramType,
    setup: Setup,
    site: FrameworkSite,
    serving: Serving,
) -> Source:
    from robots_lint.sources.javascript.modules import Modules
    from robots_lint.sources.javascript.reader import read_program

    entry = entry_in(site, program, site.folder.name_of(path))
    modules = Modules(snapshot, setup.root)
    source = read_program(entry, path, data, modules, setup.environments, constants(site))
    source = source._replace(kind=program.kind, serving=serving, language=program.language)
    if source.variants:
        return source
    if program.without_text:
        return program.without_text(source, data)
    failure = undecided(Positions(data), ALWAYS_FAILS)
    return source._replace(variants=failure.variants)


def text_source(data: bytes, label: str, *, templates: bool, is_served_text: bool = False) -> Source:
    """A source that is known by its name and content alone."""
    source = read_text(label, data, Placement(), Setup("", templates), is_built=is_served_text)
    reread = partial(text_source, label=label, templates=templates)
    return source._replace(path=label, label=label, data=data, reread=reread)


def _starts_like_robots(data: bytes) -> bool:
    """`robots.pl` may be the Polish site's file, so the content counts too."""
    return starts_with_directive(data[bom_length(data) : MIB])


def _refuse_response(label: str, data: bytes, piped: bool) -> None:
    """Refuse what `curl -i` prints, unless it has a robots.txt's name and so may be served as it is."""
    if is_http_response(data) and (piped or not may_be_robots(os.path.basename(label))):
        raise InputError(
            f"{STDIN_NAME if piped else label} is an HTTP response, with its headers; "
            f"check it with `robots-lint --response {STDIN if piped else label}`"
        )


def _looks_like_code(data: bytes, names: list[str]) -> bool:
    """`names` are the file's own and, last, that of the file that it links to."""
    if any(is_program(name) for name in names) or re.search(_CODE, data):
        return True
    if names and may_be_robots(names[-1]):
        return False
    return not re.search(_MARKUP, data) and re.search(_ASSIGNMENT, data) is not None


def _refuse_unless_text(label: str, data: bytes, names: list[str]) -> None:
    if not _starts_like_robots(data) and _looks_like_code(data, names):
        raise InputError(
            f"{label} is a program or its data, and of no kind that is read; "
            "nothing is run, so check the file that it builds or serves"
        )
    refuse_many_lines(label, data)


def refuse_many_lines(label: str, data: bytes) -> None:
    if len(data) > 2 * MOST_LINES and next(islice(re.finditer(rb"\S[^\r\n]*", data), MOST_LINES, None), None):
        raise InputError(
            f"{label} has more than {MOST_LINES:,} lines that are not blank, the limit for a robots.txt"
        )
