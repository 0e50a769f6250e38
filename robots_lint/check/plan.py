"""What a run checks, and the plan of a run on the work tree."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.engine.findings import ERROR
from robots_lint.engine.suppression import Suppressions
from robots_lint.errors import InputError
from robots_lint.files.disk import checkout
from robots_lint.files.paths import shown
from robots_lint.progress import Watch, unwatched
from robots_lint.project.config import Config, levels_under
from robots_lint.project.discovery import discover
from robots_lint.project.project import Project, Request, Target

if TYPE_CHECKING:
    from robots_lint.site.model import Site


class Options(NamedTuple):
    """How to check it."""

    levels: Mapping[str, str] = {}
    fail_on: str | None = None
    fix: bool = False
    unsafe: bool = False
    write: bool = True  # False leaves the files, and the findings, as they are
    watch: Watch = unwatched
    new_only: bool = False

    def wants_new_only(self, config: Config | None) -> bool:
        return self.new_only or (config is not None and config.new_only)

    def fail_on_for(self, config: Config | None) -> str:
        return self.fail_on or (config and config.fail_on) or ERROR

    def levels_for(self, config: Config | None) -> Mapping[str, str]:
        return levels_under(config, self.levels)


class Task(NamedTuple):
    """A target's expectations are always checked. `lint` says whether the rules on its text run too."""

    target: Target
    lint: bool = True
    evidence: Sequence[object] | None = None  # more inputs for rules, from a build or a response
    earlier: Target | None = None  # the version whose findings are old
    comments: Suppressions | None = None  # that count, if those are not the file's own
    levels: Mapping[str, str] = {}  # in place of the rules' own; a config and the options come first
    site: "Site | None" = None  # what is known of the URLs around it, for the site's rules
    built_from: str = ""  # the label of the source that a built or served file comes from


class Base(NamedTuple):
    ref: str
    project: Project


class Plan(NamedTuple):
    project: Project
    tasks: list[Task]
    notes: list[str]  # what the run could not do
    caveats: list[str]  # limits of the result, which are no reason to break --quiet
    other_inputs: list[tuple[object, Config | None]]  # for rules, and with no source; each with its config
    base: Base | None = None  # what --base names
    before: Base | None = None  # what the hook's commit or push starts from
    missing_base: str = ""  # why the base that was asked for is not there
    footnote: str = ""  # a caveat that is worth saying only beside a finding
    touched: Collection[Config] = ()  # the configs that the hook's commit affects

    @property
    def earlier(self) -> Project | None:
        """The project that the run compares with."""
        base = self.base or self.before
        return base.project if base else None


def plan_run(request: Request) -> Plan:
    return plan_project(discover(checkout(), request))


def plan_project(project: Project) -> Plan:
    project.require_readable()
    refuse_other_files(project)
    return Plan(project, [Task(target) for target in project.targets.values()], [], [], [])


def refuse_other_files(project: Project) -> None:
    if others := project.gaps.not_this_site:
        raise InputError(
            f"no robots.txt found for --expect; {shown(others[0])} looks like a backup, an example or "
            "another site's file, so it is checked only if you give its path"
        )
