"""`robots-lint init`."""

import itertools
import json
import os
import re
import textwrap
from collections.abc import Iterator
from importlib import metadata
from typing import NamedTuple

from robots_lint.check.lint import lint_source
from robots_lint.commands.generate import DEFAULT_FILE
from robots_lint.commands.parser import Parser
from robots_lint.engine.findings import ERROR
from robots_lint.errors import InputError
from robots_lint.expectations.suggest import Suggestion, is_closed, suggest_for
from robots_lint.files.checkout import checkout
from robots_lint.files.disk import Disk
from robots_lint.files.paths import is_within, shown
from robots_lint.files.writing import BASELINE, CONFIG, ROBOTS, OutputFile, refuse_target, write_files
from robots_lint.project.configs import CONFIG_NAMES, Configs
from robots_lint.project.discovery import discover_with
from robots_lint.project.project import Project, Request
from robots_lint.reporters import console
from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.frameworks.serving import plugins, static_folder
from robots_lint.sources.loading import read_source
from robots_lint.sources.names import ROBOTS_TXT, is_misnamed, says_not_live
from robots_lint.sources.reading import text_source
from robots_lint.sources.source import TEMPLATE, Source, rules_differ
from robots_lint.text import count, visible

_HEADER = """\
# What crawlers may and may not fetch. `robots-lint` fails when a robots.txt breaks one of these.
# They held when this file was written: keep those that matter, and add your own.
"""
_SNIPPETS = """
To check each commit, add this to .pre-commit-config.yaml and run `pre-commit install`:

repos:
  - repo: {repository}
    rev: {commit}
    hooks:
      - id: robots-lint

To check each pull request, save this as .github/workflows/robots-lint.yml:

on: [push, pull_request]
permissions:
  contents: read
jobs:
  robots-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: {action}@{commit}
"""
_PLACEHOLDERS = (
    "\nReplace the words in capitals with where robots-lint comes from: its repository and commit."
)
_MAY_MAKE_ONE = r"(?i)(?:^|/)robots(?:\.(?!md$|svg$|png$|jpe?g$)|_?(?:txt|controller|view))[^/]*(?:/[^/]+)?$"
_GITHUB = "https://github.com/"


class _Table(NamedTuple):
    label: str  # of the source
    environment: str
    suggestion: Suggestion
    baseline: str  # the name of its file, if it needs one


def main(argv: list[str]) -> int:
    parser = Parser(
        "init",
        "Write a robots-lint.toml of expectations that hold today, and print the hook and workflow.",
        "Where nothing makes a robots.txt, a default one is written too.",
    )
    parser.add_argument("--force", action="store_true", help="replace an existing robots-lint.toml")
    force = parser.parse_args(argv).force
    configs = Configs(checkout())
    config_path = os.path.join(configs.cwd, CONFIG_NAMES[0])
    refuse_target(Disk(), config_path, CONFIG, force=force)
    configs.disregard(config_path)
    if other := configs.in_folder(configs.cwd):
        raise InputError(f"{shown(other.path)} already configures robots-lint; remove it to start again")
    project = discover_with(configs, Request([configs.cwd]))
    project.require_readable()
    sources, outputs = _own_sources(project), []
    if not project.targets and (path := _default_path(configs)):
        if configs.snapshot.has(path):  # ignored by git, so the search did not find it
            sources.append(read_source(configs.snapshot, path, configs.setup(None, path)))
        else:
            outputs.append(OutputFile(path, DEFAULT_FILE.encode(), ROBOTS, force))
            sources.append(text_source(DEFAULT_FILE.encode(), shown(path), templates=False))
    tables = list(_tables(sources))
    for table in tables:
        if table.baseline:
            outputs.append(OutputFile(table.baseline, table.suggestion.baseline, BASELINE, force))
    config = "\n".join([_HEADER, *map(_as_toml, tables)])
    outputs.append(OutputFile(config_path, config.encode(), CONFIG, force))
    write_files(outputs)
    details = {
        ROBOTS: "",
        BASELINE: ": today's rules for search engines; commit it with the config",
        CONFIG: f": {count(len(tables), '[[expect]] table')} for {count(len(sources), 'file')}",
    }
    for output in outputs:
        console.say(f"wrote {shown(output.path)}{details[output.kind]}")
    for table in tables:
        if table.suggestion.left_out:
            console.say(f"note: {table.label}: {table.suggestion.left_out}")
    for source in sources:
        console.say(*_remarks(source))
    snippets = _SNIPPETS.format(**_origin())
    if "OWNER" in snippets:
        snippets += _PLACEHOLDERS
    console.say(*snippets.splitlines())
    return 0


def _own_sources(project: Project) -> list[Source]:
    """The files that no config below this folder governs."""
    sources = []
    for target in project.targets.values():
        source = target.source
        has_own_config = target.config and is_within(target.config.folder, project.configs.cwd)
        if is_misnamed(os.path.basename(source.path)):
            console.say(f'warning: crawlers never ask for {source.label}; rename it to "robots.txt"')
        elif not has_own_config and source.label.isprintable():
            sources.append(source)
    return sources


def _default_path(configs: Configs) -> str | None:
    """Where the site's robots.txt belongs; None if something that is not read here may make one already."""
    snapshot = configs.snapshot
    site = find_site(snapshot.public, os.path.join(configs.cwd, ROBOTS_TXT), configs.cwd)
    folder = static_folder(site) if site else None
    if folder is None:
        folder = next((name for name in ("public", "static") if snapshot.is_folder(name)), "")
    path = os.path.join(configs.cwd, folder, ROBOTS_TXT)
    snapshot.confine(path, configs.root_for(configs.cwd))
    if snapshot.has(path):
        return path
    makers = [name for name in map(shown, snapshot.walk(configs.cwd)) if re.search(_MAY_MAKE_ONE, name)]
    if site:
        makers += plugins(site)
    for name in makers[:3]:
        console.say(f"warning: {name} may be the site's real robots.txt, so none was written")
    return None if makers else path


def _remarks(source: Source) -> Iterator[str]:
    name, production = source.label, source.candidates(PRODUCTION)
    doubt = next((variant.doubt for variant in production if variant.doubt), None)
    if source.serving.lost:
        if source.serving.advice:
            yield f"warning: crawlers never get {name}: {source.serving.lost}"
    elif unknown := source.serving.doubt:
        yield f"note: it is not known whether crawlers get {name}: {unknown.reason}; {unknown.advice}"
    elif doubt:
        what = "a template" if source.kind == TEMPLATE else "a program"
        yield f"note: {name} is {what} that is undecided, as {doubt.reason}; {doubt.advice_for(PRODUCTION)}"
    elif rules_differ(production):
        variant = next((branch for branch in production if not is_closed(branch.robots)), production[0])
        yield (
            f"note: which branch of {name} production takes is not known; if it is the one for {variant.when}, "
            f"{variant.advice_for(PRODUCTION)}, and expect what it must do"
        )
    elif is_closed(production[0].robots) and not says_not_live(os.path.basename(name)):
        yield f"warning: {name} blocks the whole site, and the config now expects that; is it meant?"
    if errors := sum(finding.severity == ERROR for finding in lint_source(source)):
        yield f"warning: {name} has {count(errors, 'error')}; run `robots-lint` to see which"


def _tables(sources: list[Source]) -> Iterator[_Table]:
    numbered = (f"robots-lint-{number}.baseline" for number in itertools.count(2))
    baseline_names = itertools.chain(["robots-lint.baseline"], numbered)
    for source in sources:
        environments = [PRODUCTION, STAGING] if source.has_switch else [PRODUCTION]
        for environment in environments:
            for suggestion in suggest_for(source, environment):
                baseline = next(baseline_names) if suggestion.baseline else ""
                yield _Table(source.label, environment, suggestion, baseline)


def _as_toml(table: _Table) -> str:
    suggestion = table.suggestion
    entries = {"files": [table.label], **suggestion.entries}
    lines = [f"# {suggestion.comment}"]
    if suggestion.left_out:
        lines += (
            f"# {line}"
            for line in textwrap.wrap(visible(suggestion.left_out) + ".", 100, break_on_hyphens=False)
        )
    lines += ["[[expect]]", *(f"{key} = {_toml(values)}" for key, values in entries.items() if values)]
    if table.baseline:
        lines.append(f'except-blocked-in = "{table.baseline}"')
    if table.environment != PRODUCTION:
        lines.append(f'environment = "{table.environment}"')
    return "\n".join([*lines, ""])


def _toml(values: list[str]) -> str:
    strings = [json.dumps(value, ensure_ascii=False) for value in values]
    one_line = f"[{', '.join(strings)}]"
    if len(one_line) < 90:
        return one_line
    return "[\n" + "".join(f"  {string},\n" for string in strings) + "]"


def _origin() -> dict[str, str]:
    """Where this copy came from, if pip installed it from git; else placeholders."""
    repository, commit = _GITHUB + "OWNER/robots-lint", "COMMIT"
    try:
        record = json.loads(metadata.distribution("robots-lint").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        record = {}
    if "vcs_info" in record:
        repository, commit = record["url"], record["vcs_info"]["commit_id"]
    on_github = repository.startswith(_GITHUB)
    action = repository.removeprefix(_GITHUB).removesuffix(".git") if on_github else "OWNER/robots-lint"
    return {"repository": repository, "commit": commit, "action": action}
