"""Whether crawlers get one file of a site as /robots.txt. Without firm evidence, nothing is claimed."""

import os
import posixpath
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from robots_lint.errors import Position
from robots_lint.files.paths import ROBOTS_TXT, shown
from robots_lint.protocol.lines import Positions, Span
from robots_lint.sources.frameworks.answer import Answer, what_answers
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.frameworks.framework import Framework, ProgramType, SiteFile
from robots_lint.sources.frameworks.layers import Effect, Layer, Stage
from robots_lint.sources.frameworks.mentions import first_mention
from robots_lint.sources.frameworks.placement import Placement, in_doubt, not_served, served
from robots_lint.sources.frameworks.registry import FRAMEWORKS
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, checked_entry
from robots_lint.sources.names import says_not_live
from robots_lint.sources.source import Doubt, Serving

if TYPE_CHECKING:
    from robots_lint.sources.javascript.reader import Entry

# With one of these, a host serves the repository's root.
_ROOT_IS_SERVED = (".htaccess", "index.php", "CNAME", ".nojekyll")


def place(site: FrameworkSite, file: SiteFile) -> Placement:
    """What the layers say of a file comes first. For a file in none of them, its framework can say why."""
    placements = [_place(site, framework, file) for framework in site.frameworks]
    # Where two frameworks share a folder, the one that has a use for the file decides.
    used = [found for found in placements if found.copier or found.engine or found.serving.winner]
    # Otherwise the one that objects least does.
    placements.sort(key=lambda found: (bool(found.serving.lost), bool(found.serving.doubt)))
    placement = [*used, *placements, Placement()][0]
    readers = (layer.reader for layer in what_answers(site).layers_of(file.name))
    placement = next((reader for reader in readers if isinstance(reader, Placement)), placement)
    if serving := _by_layers(site, file):
        return placement._replace(serving=serving)
    serving = placement.serving._replace(site=site.path)
    if file.is_built and not file.program:  # the build is done, so its config has no say
        serving = serving._replace(doubt=None)
    if not (serving.lost or serving.doubt or serving.rival):
        serving = _assumed(site, file)
    is_placed = bool(site.path and (file.program or placement.copier or placement.engine))
    return placement._replace(serving=serving._replace(is_live=is_placed and not serving.lost))


def static_folder(site: FrameworkSite) -> str | None:
    """Where a plain robots.txt belongs; None if that is not known."""
    for framework in site.frameworks:
        if framework.static:
            with suppress(CannotTell):
                return [*framework.static.folders(site), framework.static.default][0]
            return framework.static.default
    return None


def constants(site: FrameworkSite) -> dict[str, bytes]:
    """With a config that cannot be read, these expressions are unknown."""
    found: dict[str, bytes] = {}
    for framework in site.frameworks:
        if framework.constants:
            with suppress(CannotTell):
                found.update(framework.constants(site))
    return found


def entry_in(site: FrameworkSite, program: ProgramType, name: str) -> "Entry":
    """What makes robots.txt of the program of this name."""
    for framework in site.frameworks:
        if program is ROUTE_HANDLER and framework.handler and (rules := framework.handler(site, name)):
            return partial(checked_entry, framework.name, rules)
    return program.entry


def _by_layers(site: FrameworkSite, file: SiteFile) -> Serving | None:
    """None for a file on which the layers have no bearing."""
    answer = what_answers(site)
    if own := answer.layers_of(file.name):
        return _of_a_source(site, answer, own[0])
    if not answer.layers or says_not_live(posixpath.basename(file.name)):
        return None
    first = answer.layers[0]
    if file.is_built and not file.program:
        return _behind(site, first, file.name) if answer.obstacle and first.stage < Stage.CONFIG else None
    if first.stage is Stage.DECLARED:
        return _beaten_by(site, first)
    return None


def _assumed(site: FrameworkSite, file: SiteFile) -> Serving:
    """For a file that no framework speaks of. In a site with no known source, it is the likely one."""
    answer = what_answers(site)
    is_for_this_site = not file.is_built and not says_not_live(posixpath.basename(file.name))
    if answer.sources or not is_for_this_site:
        return Serving(site.path)
    # A base path says nothing of a file that is kept apart, which can be meant for the root of the host.
    in_the_way = [
        layer
        for layer in answer.layers
        if layer.effect is not Effect.TURNS_AWAY or layer.stage < Stage.CONFIG
    ]
    return _behind(site, in_the_way[0], file.name) if in_the_way else Serving(site.path)


def _of_a_source(site: FrameworkSite, answer: Answer, own: Layer) -> Serving:
    winner = answer.sources[0]
    if own.effect is Effect.IS_MERGED:
        return _beaten_by(site, winner._replace(reason=own.reason, advice=""))
    position = answer.sources.index(own)
    if any(layer.effect is Effect.ANSWERS for layer in answer.sources[1 : position + 1]):
        return _beaten_by(site, winner)
    if answer.obstacle:
        return _behind(site, answer.obstacle, own.name)
    serving = Serving(site.path, is_live=True, basis=_basis(site, answer, own))
    if own.is_by_deploy:
        return serving._replace(by_deploy=serving.basis)
    if own is not winner and own.advice:
        return serving._replace(rival=site.folder.locate(winner.name), advice=own.advice)
    return serving


def _basis(site: FrameworkSite, answer: Answer, winner: Layer) -> str:
    """Why it is the one that answers, for people."""
    rivals = [layer.name for layer in answer.sources if layer.name != winner.name]
    if winner.stage is Stage.DECLARED or winner.is_by_deploy or (rivals and winner.effect is Effect.ANSWERS):
        return winner.reason.replace("{}", "it")
    return f"{site.frameworks[0].name} serves it" if site.frameworks else "the server sends it"


def _beaten_by(site: FrameworkSite, winner: Layer) -> Serving:
    path = site.folder.locate(winner.name)
    reason = winner.reason.replace("{}", shown(path))
    return Serving(site.path, reason, winner.advice, rival=path if winner.advice else "", winner=path)


def _behind(site: FrameworkSite, obstacle: Layer, name: str) -> Serving:
    """The serving of the file of this name, which the request may never reach."""
    span, at = _position(site, obstacle, name)
    is_outside = obstacle.stage < Stage.CONFIG
    if obstacle.effect is Effect.TURNS_AWAY:
        return Serving(site.path, obstacle.reason, obstacle.advice, span, at, is_after_the_build=is_outside)
    doubt = Doubt(span, obstacle.reason, obstacle.advice, at=at)
    serving = Serving(site.path, doubt=doubt, is_live=bool(site.path), is_after_the_build=is_outside)
    return serving._replace(by_deploy=obstacle.reason) if obstacle.is_by_deploy else serving


def _position(site: FrameworkSite, layer: Layer, name: str) -> tuple[Span, Position | None]:
    """Where a layer is: a span of the file of this name, or else a line of another."""
    try:
        data = site.folder.read(layer.name)
    except CannotTell:
        data = b""
    span = layer.span or first_mention(data)
    if layer.name in (name, ""):
        return span, None
    label = shown(os.path.join(site.folder.path, layer.name))
    return (0, 0), Position(label, Positions(data).line_of(max(span[0], 0)))


def _place(site: FrameworkSite, framework: Framework, file: SiteFile) -> Placement:
    try:
        file = file._replace(is_static=_is_static(site, framework, file.name))
        is_a_layer = bool(what_answers(site).layers_of(file.name))
        serving = served(site) if is_a_layer else _judge(site, framework, file)
    except CannotTell as unknown:
        serving = in_doubt(site, unknown)
        if framework.static and file.name == posixpath.join(framework.static.default, ROBOTS_TXT):
            file = file._replace(is_static=True)
    if file.program:
        return Placement(serving)
    if framework.render:
        return framework.render(site, file)._replace(serving=serving)
    folders = file.name.split("/")[:-1]
    engine = next((engine for folder, engine in framework.view_engines.items() if folder in folders), "")
    return Placement(serving, framework.name if file.is_static else "", engine)


def _judge(site: FrameworkSite, framework: Framework, file: SiteFile) -> Serving:
    if verdict := _judge_folder(site, framework, file):
        return verdict
    extensions = [plugin for plugin in FRAMEWORKS if framework.name in plugin.extends]
    for layer in (*extensions, framework):
        if layer.judge and (verdict := layer.judge(site, file)):
            return verdict
    return served(site)


def _is_static(site: FrameworkSite, framework: Framework, name: str) -> bool:
    folder, own_name = posixpath.split(name)
    if own_name != ROBOTS_TXT or not framework.static:
        return False
    return folder in (framework.static.folders(site) or [framework.static.default])


def _judge_folder(site: FrameworkSite, framework: Framework, file: SiteFile) -> Serving | None:
    """The verdict on a robots.txt that is in the wrong folder."""
    static, (own_folder, own_name) = framework.static, posixpath.split(file.name)
    if not static or not static.mistaken_for or own_name != ROBOTS_TXT or file.is_static:
        return None
    if own_folder not in (*static.mistaken_for, static.default):
        return None
    folders = static.folders(site)
    if not folders:
        return None
    right_name = posixpath.join(folders[0], ROBOTS_TXT)
    if _may_reach(site, framework, file.name, right_name):
        return None
    reason = f"{framework.name} serves only the files in {folders[0] or '.'}/"
    return not_served(site, reason, f"move it to {right_name}")


def _may_reach(site: FrameworkSite, framework: Framework, name: str, right_name: str) -> bool:
    """Whether a host, a link, a script or a plugin may serve a file from outside the static folder."""
    folder = site.folder
    if name == ROBOTS_TXT and folder.first(_ROOT_IS_SERVED):
        return True
    if folder.snapshot.resolve(folder.locate(right_name)) == folder.snapshot.resolve(folder.locate(name)):
        return True
    if "robots." in site.scripts:
        return True
    config = framework.config
    return config is not None and (config.names_robots_txt(site) or "targets" in config.words(site))
