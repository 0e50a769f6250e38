"""No file of the user's is lost or half written."""

import os
import resource
import signal
import subprocess
import sys

import pytest

from robots_lint.reporters import console
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, sitemap

TWICE = CLOSED_ADMIN + "Disallow: /admin\n"


def shell(script, **options):
    env = os.environ | {"PYTHON": sys.executable}
    return subprocess.run(
        ["bash", "-c", 'lint() { "$PYTHON" -m robots_lint "$@"; }\n' + script], env=env, **options
    )


@pytest.mark.parametrize("redirect", [">", ">>"])
@pytest.mark.parametrize(
    ("path", "descriptor"), [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/3", 3), ("log", 1)]
)
def test_a_report_adds_to_a_redirected_stream(project, path, descriptor, redirect):
    project.write("robots.txt", CLOSED_ADMIN)
    shell(
        f"exec {descriptor}{redirect} log; echo earlier >&{descriptor}\n"
        f"lint -q --report junit={path}; echo later >&{descriptor}"
    )
    lines = project.read("log").splitlines()
    assert (lines[0], lines[-2:]) == ("earlier", ["</testsuites>", "later"])


@pytest.mark.parametrize(
    "path",
    [
        "app/posts",
        "app/rules",
        "other/robots.txt",
        "other/robots.prod.txt",
        "other/map.xml",
        "other/robots-lint.toml",
    ],
)
def test_a_report_replaces_nothing_that_a_run_reads(repo, path):
    repo.write("app/rules", CLOSED_ADMIN)
    os.symlink("rules", "app/robots.txt")
    repo.write("app/robots-lint.toml", 'expect = [{agent = "*", allowed-from = "index.xml"}]')
    repo.write("app/index.xml", sitemap(["https://a.com/posts"], "sitemapindex", "sitemap"))
    repo.write("app/posts", "URL\n/")
    repo.write("other/robots.txt", "")
    repo.write("other/robots.prod.txt", CLOSED_ADMIN)
    repo.write("other/map.xml", sitemap(["/"]))
    repo.write("other/robots-lint.toml", EXPECT_ADMIN)
    repo.commit()
    for argv in (["app"], ["--pre-commit"]):
        assert "would overwrite" in repo.error(*argv, f"--report=junit={path}")
    assert repo.git("status", "--porcelain").stdout == ""


def test_a_report_replaces_an_earlier_one(project):
    project.write("robots.txt", TWICE)
    for name in ("text", "github", "json", "sarif", "junit", "gitlab", "markdown", "text"):
        assert project.run(f"--report={name}=robots-lint-report.txt").code == 0
    assert "would overwrite" in project.error("--report=text=out", "--report=json=out")


def test_an_edit_during_the_run_is_kept(project, monkeypatch):
    def save_meanwhile(name, urls):
        project.write("b/robots.txt", TWICE + "Disallow: /secret\n")
        return urls

    project.write("a/robots.txt", TWICE)
    project.write("b/robots.txt", TWICE)
    project.write("list", "/")
    project.write("robots-lint.toml", 'expect = [{agent = "*", allowed-from = "list"}]')
    monkeypatch.setattr(console, "with_progress", save_meanwhile)
    error = project.error("--fix")
    assert "b/robots.txt: it was edited during this run" in error
    assert "a/robots.txt was fixed before that" in error
    assert (project.read("a/robots.txt"), project.read("b/robots.txt")) == (
        CLOSED_ADMIN,
        TWICE + "Disallow: /secret\n",
    )
    assert os.listdir("b") == ["robots.txt"]


@pytest.mark.parametrize(
    ("protect", "reason"),
    [(lambda path: path.chmod(0o444), "read-only"), (lambda path: os.link(path, "twin"), "hard links")],
)
def test_files_that_a_fix_must_leave(project, protect, reason):
    protect(project.write("robots.txt", TWICE))
    assert reason in project.run("--fix").out
    assert reason in project.error("generate", "--output=robots.txt", "--force")
    assert project.read("robots.txt") == TWICE
    assert "-Disallow: /admin" in project.run("--diff").out


def test_extended_attributes_stay_and_the_time_moves_on(project):
    path = project.write("robots.txt", TWICE)
    os.utime(path, (0, 0))
    try:
        os.setxattr(path, "user.note", b"mine")
    except (OSError, AttributeError):
        pytest.skip("this file system has no extended attributes")
    project.run("--fix")
    assert (project.read("robots.txt"), os.getxattr(path, "user.note")) == (CLOSED_ADMIN, b"mine")
    assert path.stat().st_mtime > 0


def test_a_signal_in_mid_write_leaves_no_draft(project):
    project.write("robots.txt", TWICE)
    code = "import os, robots_lint.cli as c; os.fsync = lambda _: os.kill(os.getpid(), 15); c.main(['--fix'])"
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGTERM
    assert (os.listdir(), project.read("robots.txt")) == (["robots.txt"], CLOSED_ADMIN)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_cut_off_is_an_error(project, unbuffered):
    project.write("in", TWICE + "".join(f"Disallow: /p{number}/\n" for number in range(500)))
    done = shell(
        f"env -u COVERAGE_PROCESS_CONFIG PYTHONUNBUFFERED={unbuffered} $PYTHON -B -m robots_lint --fix - < in > out",
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024)),
    )
    assert (done.returncode, b"cannot write the output" in done.stderr) == (2, True)
