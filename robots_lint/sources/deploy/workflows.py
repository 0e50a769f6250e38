"""The jobs of GitHub workflows that publish a site, and the environment that each one publishes."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.analysis.budget import Budget
from robots_lint.files.paths import is_within
from robots_lint.sources.deploy.commands import (
    MOST_COMMANDS,
    CommandReader,
    DeployCommand,
    Deployment,
    ShellState,
    locate,
    spend,
)
from robots_lint.sources.deploy.docker import ImageBuild, image_deployment
from robots_lint.sources.deploy.files import workflow_paths
from robots_lint.sources.deploy.hosts import MAIN_BRANCHES
from robots_lint.sources.deploy.publishing import (
    builds_remotely,
    makes_previews,
    may_publish,
    named_environment,
    publishes,
    target_environment,
)
from robots_lint.sources.deploy.shell import UNKNOWN_TEXT, VariableValue, is_assignment, option, options
from robots_lint.sources.deploy.workflow_expressions import WorkflowContext, holds, interpolate
from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.frameworks.folder import (
    DataTable,
    FrameworkFolder,
    as_list,
    as_string,
    as_strings,
    as_table,
)

_PULL_REQUEST_EVENTS = ("pull_request", "pull_request_target")
# Any other action can set variables for later steps, or write an env file.
_PLAIN_ACTIONS = (
    r"actions/(?:checkout|cache|configure-pages|upload-).*|(?!\./|.*(?:env|secret)).*(?:setup|install).*"
    r"|peaceiris/actions-hugo|docker/(?:login|metadata)-action|aws-actions/configure-aws-credentials|webfactory/ssh-agent"
)


class _Trigger(NamedTuple):
    environment: str  # that a job publishes, unless a name says otherwise
    context: WorkflowContext
    names: tuple[str, ...] = ()  # of the workflows and the job that lead to a job, the nearest first
    is_shared: bool = False  # a pull request, in a workflow that also runs for production


def workflow_deployments(site: FrameworkFolder, path: str) -> Iterator[Deployment]:
    workflow = _Workflow(site, path, Budget(MOST_COMMANDS))
    for trigger in _triggers(workflow.data.get("on")):
        yield from workflow.deployments(trigger)


def _triggers(on: object) -> Iterator[_Trigger]:
    events = as_table(on) or dict.fromkeys(as_strings(on))
    others = [event for event in events if event not in (*_PULL_REQUEST_EVENTS, "workflow_call")]
    push = as_table(events.get("push"))
    branches = as_strings(push.get("branches"))[:20]
    for branch in branches:
        context = {"github.event_name": "push"}
        if re.fullmatch(r"[\w./-]+", branch):
            context |= {"github.ref": f"refs/heads/{branch}", "github.ref_name": branch}
        # Beside a branch that is production's by its name, another one is not.
        has_main = any(name in MAIN_BRANCHES or named_environment(name) == PRODUCTION for name in branches)
        if environment := named_environment(branch):
            yield _Trigger(environment, context)
        elif branch in MAIN_BRANCHES or not has_main:
            is_outranked = any(named_environment(name) == PRODUCTION for name in branches)
            yield _Trigger(STAGING if is_outranked else PRODUCTION, context)
    if push.get("tags") or "release" in events or (others and not branches):
        is_manual = others == ["workflow_dispatch"]
        event = next((event for event in ("release", "push") if event in others), others[0])
        if not (is_manual and any(event in events for event in _PULL_REQUEST_EVENTS)):
            yield _Trigger(PRODUCTION, {"github.event_name": event})
    for event in _PULL_REQUEST_EVENTS:
        # A workflow for closed pull requests publishes what was merged, or cleans up.
        if event in events and as_strings(as_table(events[event]).get("types")) != ["closed"]:
            context = {
                "github.event_name": event,
                "github.ref": "refs/pull/1/merge",
                "github.ref_name": "1/merge",
            }
            yield _Trigger(STAGING, context, is_shared=bool(set(others) - {"workflow_dispatch"}))


class _Workflow:
    def __init__(self, site: FrameworkFolder, path: str, budget: Budget) -> None:
        self.site, self.path, self.budget = site, path, budget
        self.data = as_table(site.data(site.name_of(path), "js-yaml"))
        self._jobs = {key: as_table(job) for key, job in as_table(self.data.get("jobs")).items()}

    def deployments(self, trigger: _Trigger) -> Iterator[Deployment]:
        names = (as_string(self.data.get("name")), os.path.basename(self.path), *trigger.names)
        jobs: dict[str, _Job] = {}
        for key, job in self._jobs.items():
            spend(self.budget, 1 + len(str(job.get("with"))) // 100, self.path)
            if holds(job.get("if"), trigger.context) is False:
                continue
            branches = " ".join(re.findall(r"== *'refs/heads/([^']*)'", as_string(job.get("if"))))
            # Where the trigger has one branch, the condition has been tested on it.
            if "github.ref" in trigger.context or re.search("|".join(MAIN_BRANCHES), branches):
                branches = ""
            own = trigger._replace(names=(key, as_string(job.get("name")), branches, *names))
            if "uses" not in job:
                jobs[key] = _Job(self, job, own)
            elif not trigger.names:  # a called workflow's own calls are not followed
                yield from self._called(job, own)
        for read in jobs.values():
            yield from read.deployments(
                [jobs[key] for key in as_strings(read.data.get("needs")) if key in jobs]
            )

    def _called(self, job: DataTable, trigger: _Trigger) -> Iterator[Deployment]:
        path = locate(self.site.root, as_string(job["uses"]))
        if path not in workflow_paths(self.site):
            return
        called = _Workflow(self.site, path, self.budget)
        declared = as_table(as_table(as_table(called.data.get("on")).get("workflow_call")).get("inputs"))
        given = {name: as_table(entry).get("default") for name, entry in declared.items()} | as_table(
            job.get("with")
        )
        inputs = {f"inputs.{name}": interpolate(value, trigger.context) for name, value in given.items()}
        yield from called.deployments(trigger._replace(context={**trigger.context, **inputs}))


class _Job:
    """A job's steps, read for one trigger. An action is a command whose program is the action's name."""

    def __init__(self, workflow: _Workflow, job: DataTable, trigger: _Trigger) -> None:
        self.data, self._trigger, self._site, self._path = job, trigger, workflow.site, workflow.path
        is_own_machine = "container" in job or "self-hosted" in str(job.get("runs-on"))
        self._reader = CommandReader(self._site, workflow.budget, is_firm=not is_own_machine)
        state = ShellState(self._site.root, {"CI": VariableValue("true", self._path)}, self._path)
        folder: object = ""
        for table in (workflow.data, job):
            state = self._with_variables(state, table)
            folder = as_table(as_table(table.get("defaults")).get("run")).get("working-directory", folder)
        target = job.get("environment")
        self._target = interpolate(as_table(target).get("name", target), self._context(state))
        for step in map(as_table, as_list(job.get("steps"))):
            state = state._replace(variables={**state.variables, **self._reader.for_later_steps})
            self._read_step(step, self._with_variables(state, step), folder)

    def deployments(self, earlier: list["_Job"]) -> Iterator[Deployment]:
        """`earlier` are the jobs that it needs."""
        commands, mentioned = self._reader.commands, self._reader.mentioned
        if any(
            command.words[0] in ("actions/download-artifact", "actions/deploy-pages") for command in commands
        ):
            for job in earlier:
                if any(command.words[0].startswith("actions/upload-") for command in job._reader.commands):
                    commands, mentioned = job._reader.commands + commands, job._reader.mentioned | mentioned
        uploads = [number for number, command in enumerate(commands) if publishes(command)]
        is_guess = not uploads or any(map(builds_remotely, commands))
        if is_guess and any(map(may_publish, commands)):
            uploads = [len(commands) - 1]
        if uploads and (environment := self._environment(commands, commands[uploads[-1]])):
            ran = commands[: uploads[-1] + 1]
            yield Deployment(environment, self._path, ran, mentioned=frozenset(mentioned), is_guess=is_guess)
        is_pushed = any(command.words[:2] == ("docker", "push") for command in commands)
        for command in commands:
            build = self._image_build(command)
            if not build or not (is_pushed or "--push" in command.words):
                continue
            if environment := self._environment(commands, command):
                yield image_deployment(self._site, environment, build, is_firm=command.is_firm)

    def _environment(self, commands: list[DeployCommand], upload: DeployCommand) -> str:
        """Empty where the job is not known to publish any."""
        trigger = self._trigger
        named = named_environment(self._target) or target_environment(commands, upload)
        named = named or next(filter(None, map(named_environment, trigger.names)), "")
        if trigger.environment == PRODUCTION:
            return named or PRODUCTION
        if named == PRODUCTION:
            return ""
        is_certain = upload.is_certain and holds(self.data.get("if"), trigger.context)
        if named or (is_certain and (makes_previews(upload) or not trigger.is_shared)):
            return STAGING
        return ""

    def _context(self, state: ShellState) -> WorkflowContext:
        variables = {f"env.{name}": value.text for name, value in state.variables.items()}
        return {**self._trigger.context, **variables, "github.workspace": self._site.root}

    def _with_variables(self, state: ShellState, table: DataTable) -> ShellState:
        context, variables = self._context(state), table.get("env", {})
        self._reader.spend(state, len(str(variables)))
        if not isinstance(variables, dict):
            self._reader.is_firm = False
        own = {
            name: VariableValue(interpolate(value, context), self._path)
            for name, value in as_table(variables).items()
        }
        return state._replace(variables={**state.variables, **own})

    def _read_step(self, step: DataTable, state: ShellState, default_folder: object) -> None:
        context = self._context(state)
        runs = holds(step.get("if"), context)
        if runs is False:
            return
        state = state._replace(is_certain=bool(runs))
        if "run" in step:
            folder = locate(state.folder, interpolate(step.get("working-directory", default_folder), context))
            self._reader.read(interpolate(step["run"], context), state._replace(folder=folder))
            return
        inputs = {name: interpolate(value, context) for name, value in as_table(step.get("with")).items()}
        self._reader.spend(state, sum(map(len, inputs.values())))
        self._read_action(as_string(step.get("uses")).partition("@")[0].lower(), inputs, state)

    def _read_action(self, action: str, inputs: dict[str, str], state: ShellState) -> None:
        reader = self._reader
        if action == "actions/jekyll-build-pages":
            variables = {**state.variables, "JEKYLL_ENV": VariableValue(PRODUCTION, self._path)}
            reader.add(
                ("jekyll", "build", "--source", inputs.get("source", ".")),
                state._replace(variables=variables),
            )
        elif action == "withastro/action":
            folder = locate(state.folder, inputs.get("path", ""))
            reader.read(inputs.get("build-cmd", "npm run build"), state._replace(folder=folder))
            reader.add(("actions/upload-pages-artifact",), state)
        elif action == "docker/build-push-action":
            reader.add(
                _docker_build(inputs),
                state._replace(is_certain=state.is_certain and inputs.get("push") == "true"),
            )
        else:
            reader.add((action, *(f"{name}={value}" for name, value in inputs.items())), state)
            # After a checkout into a folder, paths are no longer the repository's.
            if not re.fullmatch(_PLAIN_ACTIONS, action) or (
                action == "actions/checkout" and "path" in inputs
            ):
                reader.is_firm = False

    def _image_build(self, command: DeployCommand) -> ImageBuild | None:
        words = command.words
        if words[0] != "docker" or "build" not in words[1:3]:
            return None
        places = [
            word
            for word, before in zip(words[2:], words[1:], strict=False)
            if word == "." or before[:1] != "-"
        ]
        names = [word for word in places if not word.startswith("-") and word != "build"]
        context = locate(command.folder, names[-1] if names else words[-1])
        file = option(words, "-f", "--file")
        path = locate(command.folder, file) if file else locate(context, "Dockerfile")
        target = option(words, "--target") or ""
        if UNKNOWN_TEXT in path + context + target or not is_within(context, self._site.root):
            return None
        given = options(words, "--build-arg")
        arguments = {}
        for argument in given:
            name, _, value = argument.partition("=")
            inherited = command.variables.get(name, VariableValue(UNKNOWN_TEXT, command.path))
            arguments[name] = VariableValue(value, command.path) if is_assignment(argument) else inherited
        is_complete = UNKNOWN_TEXT not in "".join(arguments) and UNKNOWN_TEXT not in names
        return ImageBuild(path, context, arguments if is_complete else None, target)


def _docker_build(inputs: dict[str, str]) -> tuple[str, ...]:
    """The command that docker/build-push-action runs."""
    words = ["docker", "build", inputs.get("context", ".")]
    words += [f"--{name}={inputs[name]}" for name in ("file", "target", "tags") if name in inputs]
    words += [
        f"--build-arg={line.strip()}" for line in inputs.get("build-args", "").splitlines() if line.strip()
    ]
    if inputs.get("push", "false") != "false" or "push=true" in inputs.get("outputs", ""):
        words.append("--push")
    return tuple(words)
