import os
import subprocess
import sys

import pytest

from robots_lint.errors import InputError
from robots_lint.files.disk import Disk
from robots_lint.site.build import page_paths
from robots_lint.site.folder import list_site
from tests.support import ROOT


def test_page_paths(project):
    names = ["index.html", "a/index.htm", "b.html", "é 100%?.html", "venv/index.html", "style.css"]
    names += ["node_modules/x/index.html", "tools/pyvenv.cfg", "tools/a.html"]
    project.lay({f"dist/{name}": "" for name in names})
    assert set(page_paths(Disk(), "dist")) == {
        "/",
        "/a/",
        "/b.html",
        "/%C3%A9%20100%25%3F.html",
        "/venv/",
    }


def test_links_are_followed_inside_the_folder_and_never_for_ever(project):
    project.lay({"dist/v2/index.html": "", "secret/index.html": ""})
    for link, target in {"latest": "v2", "v2/up": "..", "out": "../secret", "gone.html": "nothing"}.items():
        os.symlink(target, f"dist/{link}")
    assert list(page_paths(Disk(), "dist")) == ["/latest/", "/v2/"]
    assert list_site(Disk(), "dist").outside == [os.path.realpath("dist") + "/out"]


def test_refusals(project, monkeypatch):
    project.lay({"dist/a": "", "dist/b": ""})
    monkeypatch.setattr("robots_lint.site.folder.MOST_FILES", 1)
    for folder, why in {
        "dist": "more than 1 files",
        "dist/a": "it is a file",
        "out": "build the site",
    }.items():
        with pytest.raises(InputError, match=why):
            list_site(Disk(), folder)
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may read anything
    with pytest.raises(InputError, match="permission denied"):
        list_site(Disk(), "dist")


def test_importing_the_readers_loads_no_third_party_library():
    code = """import importlib, pkgutil, sys
before = set(sys.modules)
for part in ("site", "logs", "live"):
    package = importlib.import_module(f"robots_lint.{part}")
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
print(sorted(loaded & {"selectolax", "tree_sitter", "yaml"}))"""
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert result.stdout == "[]\n"
