"""The rules about configs: whether each is read, and whether it covers what it names."""

import os
import re
from collections.abc import Iterator

from robots_lint.engine.findings import ERROR, WARNING
from robots_lint.engine.problem import Place, Problem
from robots_lint.engine.registry import rule
from robots_lint.errors import InputError
from robots_lint.expectations.claims import Origin
from robots_lint.expectations.judgement import Judgement
from robots_lint.expectations.rules import EXAMPLE, missing_file
from robots_lint.files.decoding import to_text
from robots_lint.files.paths import CONFIG_NAMES, PYPROJECT, shown
from robots_lint.project.config import Config
from robots_lint.project.globs import PathGlob
from robots_lint.project.project import Project
from robots_lint.protocol.urls import is_off_site
from robots_lint.text import quote, within_edits

_NEVER_READ = "is never read, so its expectations check nothing"
_RESTORE = "restore or build the file, or check the paths under `files` and `exclude`"


@rule(
    "misnamed-config",
    ERROR,
    on=Project,
    bad=EXAMPLE,
    good=EXAMPLE,
    names=("Robots-Lint.toml", CONFIG_NAMES[0]),
)
def misnamed_config(project: Project) -> Iterator[Problem]:
    """A config is never read, because its file name or table name has a typo.

    Its expectations check nothing. The names are `robots-lint.toml`, `.robots-lint.toml`, and the table
    `[tool.robots-lint]` in `pyproject.toml`.
    """
    configs = project.configs
    for path in dict.fromkeys(project.gaps.possible_configs):
        folder, name = os.path.split(path)
        is_pyproject = name.lower() == PYPROJECT
        if not (is_pyproject or _is_near(name, "robotslinttoml")):
            continue
        if configs.is_alone or configs.in_folder(folder) or folder in configs.unseen:
            continue
        if is_pyproject:
            yield from _misnamed_table(project, path)
        elif name not in CONFIG_NAMES and project.snapshot.is_file(path):
            yield Problem(
                Place(shown(path)), f"{shown(path)} {_NEVER_READ}", 'rename it to "robots-lint.toml"'
            )


def _misnamed_table(project: Project, path: str) -> Iterator[Problem]:
    try:
        project.snapshot.confine(path, project.configs.root_for(os.path.dirname(path)))
        text = to_text(project.snapshot.read_start(path), path)
    except InputError:
        return
    headers = re.finditer(r"(?m)^[ \t]*\[\[?([^\[\]\n]{1,80})\]", text)
    if header := next((header for header in headers if _names_this_tool(header[1])), None):
        yield Problem(
            Place(shown(path), text.count("\n", 0, header.start(1)) + 1),
            f"the table [{header[1]}] in {shown(path)} {_NEVER_READ}",
            f"write [tool.robots-lint] in {PYPROJECT}",
        )


def _names_this_tool(header: str) -> bool:
    keys = header.split(".")
    return any(
        _is_near(key, "robotslint") for key in (*keys[:2], "".join(keys[1:3]), header.partition("tool")[2])
    )


def _is_near(name: str, meant: str) -> bool:
    letters = re.sub(r"txt|(?<=lint)er|[^a-z0-9]", "", name.lower())
    return within_edits(letters, meant, 1)


@rule(
    "site-mismatch",
    WARNING,
    on=Project,
    bad='site = "https://example.com/docs/"',
    good='site = "https://example.com"',
    names=(CONFIG_NAMES[0], CONFIG_NAMES[0]),
)
def site_mismatch(project: Project) -> Iterator[Problem]:
    """The config has URLs that this robots.txt does not apply to.

    A robots.txt applies to one scheme, host and port, and must be at its root. So `site` should have no path,
    and the URLs in expectations and lists should have the same scheme and port as `site`.
    """
    for config in project.coverage.in_play:
        if config.site is None:
            continue
        if config.site_path:
            path, origin = config.site_path
            yield Problem(
                origin.place,
                f"the site is under {path}/, but crawlers ask only for {config.site}/robots.txt",
                f'put the rules in the file at the root of the host, each starting with "{path}/"',
            )
        for claim in (claim for scoped in config.expectations for claim in scoped.expectation.claims):
            if claim.glob and claim.origin and is_off_site(claim.text, config.site):
                yield _off_site(claim.text, config.site, claim.origin)


@site_mismatch.also(on=Judgement)
def _off_site_in_lists(judgement: Judgement) -> Iterator[Problem]:
    for expectation, url in judgement.evaluation.off_site:
        assert expectation.site and expectation.origin
        yield _off_site(url, expectation.site, expectation.origin)


def _off_site(url: str, site: str, origin: Origin) -> Problem:
    message = f"{quote(url)} has another scheme or port than the site {site}, and so another robots.txt"
    return Problem(origin.place, message, "write the URL as the site has it, or correct `site`")


@missing_file.also(on=Project)
def _uncovered(project: Project) -> Iterator[Problem]:
    gaps = project.gaps
    first: dict[tuple[Config, str], PathGlob] = {}
    for config, glob in gaps.unmatched:
        first.setdefault((config, glob.text), glob)
    for (config, _), glob in first.items():
        if project.request.has_response:
            advice = f"if the response is that file's, add {glob.text} to the command"
        elif not glob.rest and (why := project.snapshot.why_absent(glob.base)):
            advice = why
        else:
            advice = _how_to_restore(project, config)
        yield Problem(glob.origin.place, f"{quote(glob.text)} matches no file", advice)
    for config in gaps.without_robots:
        more = len(config.unscoped) - 1
        what = f"this expectation and {more:,} more" if more else "this expectation"
        yield Problem(
            config.expectations[config.unscoped[0]].origin.place,
            f"there is no robots.txt for {what}, and without one crawlers can fetch everything",
            _how_to_restore(project, config),
        )
    for config, why in gaps.unbuilt:
        assert config.site_dir
        advice = "build the site before this check, or correct `site-dir`"
        yield Problem(config.site_dir.origin.place, f"the built site cannot be checked: {why}", advice)


def _how_to_restore(project: Project, config: Config) -> str:
    for target in project.targets.values():
        if target.config is config and target.source.serving.is_live and not target.assignments:
            return f"if {target.source.label} replaces it, name that under `files`; otherwise {_RESTORE}"
    return _RESTORE
