"""Stand-ins for GitHub's runner, and for the clones and events of GitHub and GitLab."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import yaml

from tests.support import ROOT, runner_commands

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
ZEROS = "0" * 40


class Event(NamedTuple):
    name: str
    payload: dict
    sha: str = ""  # GITHUB_SHA


class Run(NamedTuple):
    code: int
    annotations: list
    outputs: dict
    summary: str

    def places(self, level):
        return [
            (at.get("file"), at.get("line"), at["title"]) for kind, at, _ in self.annotations if kind == level
        ]


class Job:
    """Runs the steps of action.yml as they stand. `python` is what setup-python gives, or None if it fails."""

    def __init__(self, product, temp, python=sys.executable):
        self.product, self.temp, self.python = product, temp, python

    def __call__(self, event=None, **given):
        inputs = {name: spec["default"] for name, spec in ACTION["inputs"].items()}
        given = {name.replace("_", "-"): value for name, value in given.items()}
        assert given.keys() <= inputs.keys()
        context = {f"inputs.{name}": value for name, value in (inputs | given).items()}
        code, log, summary = 0, "", ""
        for step in ACTION["runs"]["steps"]:
            if "uses" in step:
                code = self._set_up_python(step, context)
            else:
                code, log, summary = self._run_script(step, context, event or Event("workflow_dispatch", {}))
            if code and not step.get("continue-on-error"):
                break
        outputs = {name: fill(output["value"], context) for name, output in ACTION["outputs"].items()}
        return Run(code, runner_commands(log), outputs, summary)

    def _set_up_python(self, step, context):
        assert step["uses"].startswith("actions/setup-python@") and step["if"] == "inputs.python == ''"
        is_skipped = context["inputs.python"] != ""
        context[f"steps.{step['id']}.outputs.python-path"] = "" if is_skipped else self.python or ""
        return int(not is_skipped and self.python is None)

    def _run_script(self, step, context, event):
        assert "${{" not in step["run"] and "if" not in step and step["shell"] == "bash"
        files = Path(tempfile.mkdtemp(dir=self.temp))
        env = os.environ | {name: fill(value, context) for name, value in step["env"].items()}
        env |= {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(self.product),
            "RUNNER_TEMP": str(self.temp),
        }
        env |= {"GITHUB_EVENT_NAME": event.name, "GITHUB_SHA": event.sha}
        contents = {
            "GITHUB_OUTPUT": "",
            "GITHUB_STEP_SUMMARY": "",
            "GITHUB_EVENT_PATH": json.dumps(event.payload),
        }
        for name, content in contents.items():
            env[name] = str(files / name)
            (files / name).write_text(content)
        (files / "script").write_text(step["run"])
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", files / "script"]
        done = subprocess.run(shell, env=env, capture_output=True, text=True)
        for line in (files / "GITHUB_OUTPUT").read_text().splitlines():
            name, _, value = line.partition("=")
            context[f"steps.{step['id']}.outputs.{name}"] = value
        return done.returncode, done.stdout + done.stderr, (files / "GITHUB_STEP_SUMMARY").read_text()


def fill(text, context):
    """A reference to anything that the context lacks is a KeyError, so a typo or an operator fails."""
    return re.sub(r"\$\{\{ *(.*?) *\}\}", lambda match: context[match[1]], text)


def git(*argv):
    """Run git in the current folder."""
    return subprocess.run(["git", *argv], check=True, capture_output=True, text=True).stdout.strip()


class Origin:
    """A repository on a server, with the default branch main."""

    def __init__(self, repo):
        self.repo = repo
        repo.git("config", "uploadpack.allowFilter", "true")

    def id(self, ref="HEAD"):
        return self.repo.git("rev-parse", ref).stdout.strip()

    def commit(self, files=None):
        self.repo.lay(files or {}).commit()
        return self.id()

    def switch(self, *argv):
        self.repo.git("checkout", "-q", *argv)

    def pad(self, count):
        """Add empty commits to the current branch."""
        branch = self.repo.git("symbolic-ref", "HEAD").stdout.strip()
        commit = f"commit {branch}\ncommitter T <t@example.com> {self._now()} +0000\ndata 0\n"
        stream = f"{commit}from {self.id()}\n" + commit * (count - 1)
        subprocess.run(
            ["git", "fast-import", "--quiet"], cwd=self.repo.path, input=stream, text=True, check=True
        )

    def _now(self):
        return self.repo.git("log", "-1", "--format=%ct").stdout.strip()

    def merge_commit(self):
        """What the server makes of topic and main, for a pull request or a queue."""
        self.switch("--detach", "main")
        self.repo.git("merge", "-q", "--no-ff", "--no-edit", "topic")
        self.repo.git("update-ref", "refs/pull/1/merge", "HEAD")
        return self.id()

    def check_out(self, ref, depth=1, *options):
        """Move into a new clone. As on GitHub and GitLab, it has the other branches only at depth 0."""
        commit = self.id(ref)
        self.repo.cd(tempfile.mkdtemp(dir=self.repo.path.parent))
        git("init", "-q")
        git("remote", "add", "origin", self.repo.path.as_uri())
        extent = f"--depth={depth}" if depth else "+refs/heads/*:refs/remotes/origin/*"
        git("fetch", "-q", "--no-tags", *options, "origin", commit, extent)
        git("checkout", "-q", "--detach", commit)

    def disconnect(self):
        git("remote", "set-url", "origin", (self.repo.path / "gone").as_uri())

    def pull_request(self, name="pull_request", base="main", sha="topic", **more):
        details = {"base": {"sha": self.id(base), "ref": "main"}, "head": {"sha": self.id("topic")}, **more}
        return Event(name, {"pull_request": details}, self.id(sha))

    def push(self, branch, before, **more):
        payload = {"ref": f"refs/heads/{branch}", "before": before, "repository": {"default_branch": "main"}}
        return Event("push", payload | more, self.id(branch))
