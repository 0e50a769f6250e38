import os
import shutil
import subprocess

import pytest

from tests.support import ROOT

BESIDE_THE_PACKAGE = (
    "pyproject.toml README.md LICENSE action.yml action-requirements.txt .pre-commit-hooks.yaml"
)


@pytest.fixture(scope="session")
def product(tmp_path_factory):
    """A git repository of the product as it is in the working tree."""
    path = tmp_path_factory.mktemp("product")
    shutil.copytree(ROOT / "robots_lint", path / "robots_lint", ignore=shutil.ignore_patterns("__pycache__"))
    for name in BESIDE_THE_PACKAGE.split():
        shutil.copy(ROOT / name, path)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "product"], ["tag", "v0"]):
        subprocess.run([*git, *command], cwd=path, check=True, env={"PATH": os.environ["PATH"]})
    return path
