import os
import subprocess
import sys

import pytest

from robots_lint.errors import InputError
from robots_lint.files.disk import Disk
from robots_lint.site import urls
from tests.support import ROOT


def test_page_paths(project):
    names = ["index.html", "a/index.htm", "b.html", "é 100%?.html", "venv/index.html", "style.css"]
    names += ["node_modules/x/index.html", "tools/pyvenv.cfg", "tools/a.html"]
    project.lay({f"dist/{name}": "" for name in names})
    assert set(urls.page_paths(Disk(), "dist")) == {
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
    assert list(urls.page_paths(Disk(), "dist")) == ["/latest/", "/v2/"]
    assert urls.list_site(Disk(), "dist").outside == [os.path.realpath("dist") + "/out"]


def test_refusals(project, monkeypatch):
    project.lay({"dist/a": "", "dist/b": ""})
    monkeypatch.setattr(urls, "MOST_FILES", 1)
    for folder, why in {
        "dist": "more than 1 files",
        "dist/a": "it is a file",
        "out": "build the site",
    }.items():
        with pytest.raises(InputError, match=why):
            urls.list_site(Disk(), folder)
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may read anything
    with pytest.raises(InputError, match="permission denied"):
        urls.list_site(Disk(), "dist")


def test_listing_loads_no_parser():
    code = "import sys, robots_lint.site.urls; sys.exit('selectolax' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
