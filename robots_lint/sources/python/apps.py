"""What Django, Flask and FastAPI have in common: from a view's answer to a layer, and the files that nothing sends."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from robots_lint.files.paths import ROBOTS_TXT, is_within
from robots_lint.files.snapshot import Search
from robots_lint.protocol.lines import Positions
from robots_lint.sources.frameworks.detection import is_in_site
from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.layers import (
    Layer,
    Stage,
    answers,
    turns_away,
)
from robots_lint.sources.frameworks.mentions import is_evidence
from robots_lint.sources.frameworks.placement import Placement
from robots_lint.sources.names import is_in_built_folder, is_in_sample_folder, is_in_template_folder
from robots_lint.sources.python.terms import Term
from robots_lint.sources.python.views import PythonView, Rendered, SentFile, SentText
from robots_lint.sources.servers.code import has_unread_route
from robots_lint.sources.servers.evidence import loose_files, unsent_layers
from robots_lint.sources.source import Language, Setup, Source
from robots_lint.sources.symbolic.rendering import to_variant
from robots_lint.sources.templates.facts import UNKNOWN, CompleteTable, Facts

VIEW = "view"  # the kind of a source whose text is in Python code


class AppFolders(NamedTuple):
    """Paths, the strongest first. None is one that is not known."""

    root: str  # where a relative path starts
    static: Sequence[str | None]
    templates: Sequence[str | None]


def names_robots_txt(text: str) -> bool:
    return re.search(r"robots(?:\\?\.|\[\.\])txt|robots\b.{0,80}\btxt", text) is not None


def files_with(site: FrameworkSite, words: tuple[str, ...]) -> list[str]:
    """The site's Python files that have one of the words."""
    folder = site.folder
    names = map(folder.name_of, folder.snapshot.search(folder.path, Search(words, (".py",))))
    return [name for name in names if is_evidence(name) and not is_in_sample_folder(name)]


def closed_context(template: str, own_names: Sequence[str], variables: dict[str, object]) -> CompleteTable:
    """For a template to which nothing else gives a value, so that a name such as `settings` has none."""
    owners = {owner: CompleteTable() for owner in re.findall(r"\b(\w+)\.", template)}
    return CompleteTable(owners | dict.fromkeys(own_names, UNKNOWN) | variables)


def refusal(term: Term, reason: str, advice: str) -> Layer:
    return turns_away(term.file.name, term.span, reason, advice, stage=Stage.FILES)


def served_folder(site: FrameworkSite, folders: Sequence[str | None], server: str) -> Iterator[Layer]:
    """The robots.txt in the first of these folders that has one, unless a build put it there."""
    names = [site.folder.name_of(os.path.join(folder, ROBOTS_TXT)) for folder in folders if folder]
    if (name := site.folder.first(names)) and not is_in_built_folder(name):
        yield answers(name, f"{server} sends {{}} first", reader=Placement(copier=server))


def view_layers(
    site: FrameworkSite,
    view: PythonView,
    folders: AppFolders,
    render: Callable[[Rendered, str], tuple[str, Callable[[], Facts]]],
) -> Iterator[Layer]:
    """`render` gives the engine and the facts for a template of some name."""
    if login := view.login:
        yield refusal(login, f"the view in {login.file.label} asks for a login", "take that off this view")
    answer = view.answer
    if isinstance(answer, SentText):
        yield answers(answer.file.name, "the view in {} answers instead", reader=partial(_read_text, answer))
    elif isinstance(answer, Rendered):
        name = find_file(site, answer.template, folders.templates, answer.term)
        engine, facts = render(answer, name)
        yield answers(name, "the view renders {} instead", reader=Placement(engine=engine, facts=facts))
    elif name := _sent_file(site, answer, folders):
        yield answers(name, "the view sends {} instead", reader=Placement(copier="the view"))


def _read_text(answer: SentText, data: bytes, setup: Setup) -> Source:
    variant = to_variant(answer.text, None, Positions(data))
    return Source((variant,), VIEW, language=Language(takes_fixes=False))


def _sent_file(site: FrameworkSite, sent: SentFile, folders: AppFolders) -> str:
    """Empty for one that a front end's build writes, whose own source is checked."""
    if sent.is_static:
        return find_file(site, sent.name, folders.static, sent.term)
    if sent.folder is None:
        return find_file(site, sent.name, [None], sent.term)
    homes = [folders.root] if sent.is_from_app else [site.folder.path, site.folder.root, folders.root]
    starts = [os.path.join(home, sent.folder) for home in homes]
    name = site.folder.name_of(os.path.join(starts[0], sent.name))
    if is_in_built_folder(name) and not site.folder.has_file(name):
        return ""
    return find_file(site, sent.name, starts, sent.term)


def files_named(site: FrameworkSite, name: str) -> list[str]:
    """The site's files whose paths end so."""
    paths = site.folder.snapshot.listing(
        site.folder.path, lambda path: path.endswith(posixpath.basename(name))
    )
    names = [other for other in sorted(map(site.folder.name_of, paths)) if f"/{other}".endswith(f"/{name}")]
    return [other for other in names if not is_in_sample_folder(other) and site.folder.has_file(other)]


def find_file(site: FrameworkSite, name: str, folders: Sequence[str | None], term: Term) -> str:
    """In the first folder that has it. One that is not known can only hold the site's one file of that name."""
    for folder in folders:
        if folder is None:
            found = files_named(site, name)
        else:
            path = site.folder.locate(os.path.join(folder, name))
            is_there = is_within(path, site.folder.root) and site.folder.has_file(path)
            found = [site.folder.name_of(path)] if is_there else []
        if len(found) > 1:
            raise term.not_followed(f"can mean any of {len(found)} files called {name}")
        if found:
            return found[0]
    raise term.not_followed(f"needs {name}, which is in none of the folders where it is looked for")


def idle_files(site: FrameworkSite) -> list[str]:
    """The robots.txt files that are where an application keeps its templates and its static files."""
    return [
        name
        for name in files_named(site, ROBOTS_TXT)
        if (is_in_template_folder(name) or name.split("/")[-2:-1] == ["static"]) and is_in_site(site, name)
    ]


def unused_layers(site: FrameworkSite, winner: str) -> Iterator[Layer]:
    """Those that lose to a view. A copy of the winner is no rival, and neither is what it may include."""
    text = site.folder.read(winner)
    if not re.search(rb"\{%-? *(?:include|extends)", text):
        yield from (answers(name) for name in idle_files(site) if site.folder.read(name) != text)


def unrouted_layers(site: FrameworkSite, where: Term, *, is_sure: bool) -> list[Layer]:
    """For an application in which nothing is seen to answer /robots.txt."""
    loose = [] if any(other.static for other in site.frameworks) else loose_files(site)
    files = [] if has_unread_route(site) else list(dict.fromkeys([*idle_files(site), *loose]))
    return unsent_layers(site, where.file.name, where.span, files, is_sure=is_sure)
