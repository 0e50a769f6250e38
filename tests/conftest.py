import io
import json
import os
import subprocess
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from robots_lint.cli import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=200)
settings.load_profile("seeded")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Project:
    """A scratch folder that is the current one, with the command run inside this process."""

    def __init__(self, path, capture, monkeypatch):
        self.path, self._capture, self._monkeypatch = path, capture, monkeypatch

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def lay(self, files):
        """Write several files; None deletes one."""
        for name, content in files.items():
            if content is None:
                (self.path / name).unlink()
            else:
                self.write(name, content)
        return self

    def variants(self, *argv):
        result = self.run("show", "--format=json", *argv)
        assert result.code == 0, result.err
        return [variant for source in result.json["sources"] for variant in source["variants"]]

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def cd(self, folder):
        self._monkeypatch.chdir(self.path / folder)

    def run(self, *argv, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        self._capture.readouterr()
        code = main(argv)
        out, err = (text.decode("utf-8", "surrogateescape") for text in self._capture.readouterr())
        assert "internal error" not in err
        return Result(code, out, err)

    def findings(self, *argv, **options):
        command = argv[:1] == ("logs",)
        result = self.run(*argv[:command], "--format=json", *argv[command:], **options)
        assert result.code != 2, result.err
        return [(finding["path"], finding["line"], finding["rule"]) for finding in result.json["findings"]]

    def error(self, *argv, **options):
        """The one line of a refusal."""
        result = self.run(*argv, **options)
        assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
        return result.err

    def git(self, *argv, check=True):
        return subprocess.run(["git", *argv], cwd=self.path, check=check, capture_output=True, text=True)

    def stage(self, files):
        self.lay(files).git("add", "-A")
        return self

    def stops(self):
        """What the staged change is stopped for, as the messages of the errors. The hook and --base must agree."""
        hook, base = (self.run(mode, "--format=json") for mode in ("--pre-commit", "--base=HEAD"))
        assert hook.code == base.code != 2, (hook, base)
        errors = [
            [
                f"{found['rule']}: {found['message']}"
                for found in result.json["findings"]
                if found["severity"] == "error"
            ]
            for result in (hook, base)
        ]
        assert errors[0] == errors[1] and bool(errors[0]) == bool(hook.code)
        return errors[0]

    def accept(self, *argv):
        result = self.run("accept", *argv)
        assert result.code == 0, result
        self.git("add", "-A")
        return result.out

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "change", "--allow-empty", "--no-verify")


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "PRE_COMMIT", "INPUT_")) or name == "NO_COLOR":
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@pytest.fixture
def project(tmp_path, capsysbinary, monkeypatch):
    path = tmp_path / "site"
    path.mkdir()
    monkeypatch.chdir(path)
    return Project(path, capsysbinary, monkeypatch)


@pytest.fixture
def repo(project):
    project.git("init", "-qb", "main")
    return project
