"""What Django, Flask and FastAPI have in common: from a view's answer to a layer, and the files that nothing sends."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from robots_lint.files.paths import is_within, shown
from robots_lint.files.snapshot import Search
from robots_lint.protocol.lines import Positions
from robots_lint.sources.frameworks.detection import is_in_site
from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.layers import (
    Layer,
    Stage,
    also_answers,
    answers,
    may_intercept,
    turns_away,
)
from robots_lint.sources.frameworks.mentions import is_evidence
from robots_lint.sources.frameworks.placement import Placement
from robots_lint.sources.names import ROBOTS_TXT, is_in_built_folder, is_in_sample_folder
from robots_lint.sources.python.terms import Term
from robots_lint.sources.python.views import PythonView, Rendered, SentFile, SentText
from robots_lint.sources.servers.code import routes_in
from robots_lint.sources.source import Language, Reading, Setup
from robots_lint.sources.symbolic.rendering import to_variant
from robots_lint.sources.templates.facts import UNKNOWN, CompleteTable, Facts

VIEW = "view"  # the kind of a source whose text is in Python code

_TEMPLATE_FOLDERS = ("templates", "jinja2")
_SERVER_IN_FRONT = re.compile(r"(?i)nginx|caddy|apache|httpd|htaccess|uwsgi|(?:^|/)(?:vercel|firebase)\.json")
_PROCESS_FILES = ("Procfile", "Dockerfile", "compose.yaml", "docker-compose.yml")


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


def _read_text(answer: SentText, data: bytes, setup: Setup) -> Reading:
    variant = to_variant(answer.text, None, Positions(data))
    return Reading((variant,), VIEW, language=Language(takes_fixes=False))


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
        if (_is_template(name) or name.split("/")[-2:-1] == ["static"]) and is_in_site(site, name)
    ]


def _is_template(name: str) -> bool:
    return not set(_TEMPLATE_FOLDERS).isdisjoint(name.split("/"))


def unused_layers(site: FrameworkSite, winner: str) -> Iterator[Layer]:
    """Those that lose to a view. A copy of the winner is no rival, and neither is what it may include."""
    text = site.folder.read(winner)
    if not re.search(rb"\{%-? *(?:include|extends)", text):
        yield from (answers(name) for name in idle_files(site) if site.folder.read(name) != text)


def unrouted_layers(site: FrameworkSite, where: Term, framework: str, *, is_sure: bool) -> Iterator[Layer]:
    """For an application in which nothing is seen to answer /robots.txt. `is_sure` says that all of it was seen."""
    for name in (*site.mentions, *site.outside_mentions):
        # A config or a route that is not read here can send the file. A comment or a list of paths cannot.
        is_named = (
            any(routes_in(site, name)) if name.endswith(".py") else names_robots_txt(site.folder.text(name))
        )
        if is_named and name not in site.explained:
            return
    # Beside an index.html, a file is part of a static site.
    loose = [folder for folder in ("", "public/") if not site.folder.has(f"{folder}index.html")]
    names = idle_files(site)
    if not any(other.static for other in site.frameworks):
        names += filter(site.folder.has_file, (folder + ROBOTS_TXT for folder in loose))
    if not names:
        return
    is_template, label = _is_template(names[0]), shown(site.folder.locate(names[0]))
    reason = f"no {framework} route for /robots.txt {'renders' if is_template else 'sends'} {label}"
    if is_sure and (is_template or not _has_server_in_front(site)):
        advice = (
            'add that route; if a web server sends the file, name it with served-by = "..." in the config'
        )
        yield refusal(where, reason, advice)
    else:
        reason += ", though a server in front may" if is_sure else ", though one for other paths may"
        yield may_intercept(where.file.name, where.span, reason, stage=Stage.FILES)
    yield from (also_answers(name, advice="") for name in names)


def _has_server_in_front(site: FrameworkSite) -> bool:
    """As far as the repository shows."""
    folder = site.folder
    commands = (folder.text(name) for name in _PROCESS_FILES)
    return any(map(_SERVER_IN_FRONT.search, commands)) or bool(
        folder.snapshot.listing(folder.root, lambda name: _SERVER_IN_FRONT.search(name) is not None)
    )
