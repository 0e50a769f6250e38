"""The commands of a deploy that write the site's robots.txt, as one layer."""

import os
import posixpath
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from robots_lint.files.paths import ROBOTS_TXT, is_within, shown
from robots_lint.sources.deploy.commands import DeployCommand, Deployment, locate
from robots_lint.sources.deploy.deployments import SiteDeploy
from robots_lint.sources.deploy.files import OTHER_PIPELINES
from robots_lint.sources.deploy.publishing import publishes
from robots_lint.sources.deploy.shell import UNKNOWN_TEXT, expand, split_script
from robots_lint.sources.deploy.tools import builds_site
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.detection import is_in_site
from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, answers, may_intercept, unreadable
from robots_lint.text import encode, join

_COPIERS = ("cp", "mv")
# These put a file in place too, but are not read.
_OTHER_COPIERS = r"scp|rsync|ln|install|ncp|cpx|copy|aws s3 cp|gsutil(?: -\S+)* cp"
_EDITORS = r"rm|rimraf|tee|sed(?: \S+)* (?:-i\S*|--in-place)"
# The ends of the paths of folders that are served at a site's root.
_SERVED_FOLDERS = (
    r"(?:.*/)?(?:public|public_html|static|dist|build|out|output|_site|site|html|www|wwwroot|htdocs|browser|client)"
    r"|dist/[^/]+|/.*|.*:.*"
)
_SOURCE_FOLDERS = ("public", "public_html", "static", "src", "site", "html", "www", "")
_LINE_START = r"""^[\s@-]*(?:\w+: +)?["']?"""  # before a command in YAML or a Makefile
_EXCLUDED = re.compile(r"--exclude[= ](?:\.?/|\*+/?)?robots\.txt(?!\S)")
_MOST_LINES = 100  # that name robots.txt, in such a file


class _Write(NamedTuple):
    command: DeployCommand
    target: str  # as the command gives it
    source: str = ""  # the same; empty where it is no plain copy


class _Outcome(NamedTuple):
    """What the last write of a deployment leaves."""

    layer: Layer
    write: _Write


def copy_layers(site: FrameworkSite) -> Iterator[Layer]:
    deploy = SiteDeploy(site)
    sure = [found for found in deploy.deployments(site.environment.name) if not found.is_guess]
    pairs = [(found, _outcome(site, deploy, found)) for found in deploy.publishing(site.environment.name)]
    if any(outcome and not found.is_guess for found, outcome in pairs):
        pairs = [(found, outcome) for found, outcome in pairs if not found.is_guess]
    # A job that neither builds the site nor writes the file can be about something else.
    by_name = {outcome and outcome.layer.name: found for found, outcome in pairs if outcome or found in sure}
    outcomes = [outcome for _, outcome in pairs if outcome]
    if len(by_name) > 1:
        paths = join(list(dict.fromkeys(shown(found.path) for found in by_name.values())))
        reason = f"the deploys in {paths} do not put the same robots.txt in place"
        name = site.folder.name_of(outcomes[0].write.command.path)
        yield unreadable(name, None, reason, stage=Stage.AFTER_BUILD)._replace(is_by_deploy=True)
    elif outcomes:
        yield from _with_replaced(site, *outcomes[0])
    yield from islice(_unread_writes(site, [found for found, _ in pairs]), 1)
    for found, outcome in pairs:
        if not outcome and (found in sure or not site.frameworks):
            yield from _left_out(site, found)


def _left_out(site: FrameworkSite, deployment: Deployment) -> Iterator[Layer]:
    """An upload that excludes the file, unless another command names it, as to upload it with other headers."""
    naming = [command for command in deployment.commands if ROBOTS_TXT in _EXCLUDED.sub("", command.line)]
    for command in deployment.commands:
        if not naming and publishes(command) and _EXCLUDED.search(command.line):
            reason = f"an upload in {shown(command.path)} leaves robots.txt out"
            yield may_intercept(site.folder.name_of(command.path), None, reason, stage=Stage.HOST)


def _unread_writes(site: FrameworkSite, deployments: list[Deployment]) -> Iterator[Layer]:
    """In a pipeline of another service, or a Makefile that the deploy runs. Which job or target runs is not known."""
    commands = [command for found in deployments for command in found.commands if command.words[0] == "make"]
    files = {os.path.join(site.folder.root, name): site.folder.root for name in OTHER_PIPELINES}
    files |= {locate(command.folder, "Makefile"): command.folder for command in commands}
    for path, folder in files.items():
        is_readable = path != UNKNOWN_TEXT and is_within(path, site.folder.root)
        text = site.folder.text(site.folder.name_of(path)) if is_readable else ""
        lines = [line for line in text.splitlines() if ROBOTS_TXT in line][:_MOST_LINES]
        for words, _ in split_script("\n".join(re.sub(_LINE_START, "", line) for line in lines)):
            command = DeployCommand(tuple(expand(word, {}) for word in words), folder, {}, path, False)
            write = _write_of(command)
            if (
                write
                and _is_for_site(site, write, False)
                and (layer := _layer(site, write, Stage.AFTER_BUILD))
            ):
                yield layer


def _with_replaced(site: FrameworkSite, layer: Layer, write: _Write) -> Iterator[Layer]:
    """A plain file that no framework speaks of is the site's own, until production's deploy replaces it."""
    if site.environment.name != PRODUCTION:
        if posixpath.basename(layer.name) != ROBOTS_TXT or site.static_folders():
            yield layer
        return
    yield layer
    if not layer.is_source or UNKNOWN_TEXT in write.command.folder:
        return
    if _is_input(site, write):
        paths = [locate(write.command.folder, write.target)]
    elif static_folders := site.static_folders():
        paths = [site.folder.locate(posixpath.join(folder, ROBOTS_TXT)) for folder in static_folders]
    else:
        paths = [os.path.join(write.command.folder, folder, ROBOTS_TXT) for folder in _SOURCE_FOLDERS]
    replaced = site.folder.first([site.folder.name_of(path) for path in paths])
    if replaced not in ("", layer.name):
        yield answers(replaced)


def _outcome(site: FrameworkSite, deploy: SiteDeploy, deployment: Deployment) -> _Outcome | None:
    tool, commands = deploy.tool, deployment.commands
    builds = [
        number for number, command in enumerate(commands) if tool and builds_site(tool, command, site.path)
    ]
    outcome = None
    for number, command in enumerate(commands):
        write = _write_of(command)
        if write is None or not _is_for_site(site, write, bool(builds)):
            continue
        is_early, is_input = bool(builds) and number < builds[-1], _is_input(site, write)
        if builds and is_early != is_input and not (is_input and tool and tool.serves_static_folder):
            continue  # the build empties its output folder, and has read its input
        if layer := _layer(site, write, Stage.FILES if is_input else Stage.AFTER_BUILD):
            outcome = _Outcome(layer, write)
    return outcome


def _write_of(command: DeployCommand) -> _Write | None:
    words = command.words[1:] if command.words[0] == "shx" else command.words
    line = command.line.removeprefix("shx ")
    for word, following in pairwise(words):
        if word in (">", ">>") and posixpath.basename(following) == ROBOTS_TXT:
            return _Write(command, following)
    end = next((number for number, word in enumerate(words) if re.fullmatch(r"\d?[<>]+&?", word)), len(words))
    operands = [word for word in words[1:end] if not word.startswith("-")]
    named = [word for word in operands if posixpath.basename(word) == ROBOTS_TXT]
    if not named:
        return None
    if words[0] in _COPIERS and len(operands) > 1:
        if operands[-1] in named:
            return _Write(command, operands[-1], operands[0])
        if "." not in posixpath.basename(operands[-1])[1:]:  # a folder
            return _Write(command, posixpath.join(operands[-1], ROBOTS_TXT), named[0])
        return _Write(command, named[0]) if words[0] == "mv" else None
    if re.match(f"(?:{_OTHER_COPIERS}) ", line) and named == operands[-1:]:
        return _Write(command, named[0])
    return _Write(command, named[-1]) if re.match(f"(?:{_EDITORS}) ", line) else None


def _is_for_site(site: FrameworkSite, write: _Write, is_built_here: bool) -> bool:
    """Whether it writes the file at the root of this site."""
    target = locate(write.command.folder, write.target)
    is_in_repository = (
        target != UNKNOWN_TEXT and is_within(target, site.folder.root) and ":" not in write.target
    )
    if not is_in_repository:
        source = locate(write.command.folder, write.source)
        return is_built_here or (bool(write.source) and _is_in_site(site, source))
    if not _is_in_site(site, target):
        return False
    folder = site.folder.name_of(os.path.dirname(target))
    if folder == "":  # which only some frameworks serve
        return site.folder.has_file(ROBOTS_TXT) or not site.frameworks
    return _is_input(site, write) or re.fullmatch(_SERVED_FOLDERS, folder) is not None


def _is_in_site(site: FrameworkSite, path: str) -> bool:
    return path != UNKNOWN_TEXT and is_within(path, site.folder.path) and is_in_site(site, path)


def _is_input(site: FrameworkSite, write: _Write) -> bool:
    """Whether the build reads the file that it writes."""
    target = locate(write.command.folder, write.target)
    if target == UNKNOWN_TEXT or not is_within(target, site.folder.path):
        return False
    name = site.folder.name_of(target)
    if posixpath.dirname(name) in site.static_folders():
        return True
    is_output = re.fullmatch(_SERVED_FOLDERS, posixpath.dirname(name)) is not None
    return not is_output and site.folder.has_file(name)


def _layer(site: FrameworkSite, write: _Write, stage: Stage) -> Layer | None:
    """None for a copy of the built file, which changes nothing."""
    command = write.command
    name = site.folder.name_of(command.path)
    data = site.folder.read(name)
    written = encode((write.target if UNKNOWN_TEXT not in write.target else ROBOTS_TXT).removeprefix("./"))
    start = max(data.find(written), 0)
    source = _source_of(site, write)
    if source and command.is_certain:
        line = data.count(b"\n", 0, start) + 1
        wins = (
            f"{shown(command.path)} (line {line}) copies {{}} to {write.target.replace(UNKNOWN_TEXT, '...')}"
        )
        return answers(source, wins, stage=stage, advice="")._replace(is_by_deploy=True)
    if not source and posixpath.basename(write.source) == ROBOTS_TXT and UNKNOWN_TEXT not in write.source:
        return None
    how = "under a condition" if source else "with a command that is not read"
    reason = f"{shown(command.path)} changes robots.txt {how}"
    layer = unreadable(name, (start, start + len(written)), reason, stage=stage)
    return layer._replace(is_by_deploy=">>" not in command.words)


def _source_of(site: FrameworkSite, write: _Write) -> str:
    """The name of the repository's file that is copied; empty for none."""
    path = locate(write.command.folder, write.source)
    if not write.source or path == UNKNOWN_TEXT or not is_within(path, site.folder.root):
        return ""
    name = site.folder.name_of(path)
    if site.folder.has_file(name) and not site.folder.is_local(name):
        return name
    if posixpath.basename(name) == ROBOTS_TXT:
        return ""
    # The build may have copied it from the static folder.
    return site.folder.first(
        [posixpath.join(folder, posixpath.basename(name)) for folder in site.static_folders()]
    )
