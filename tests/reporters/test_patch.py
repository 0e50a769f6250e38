import random

import pytest

from tests.support import CLOSED_ADMIN

LINES = [
    "Disallow: /a",
    "Disallow: /a",
    "Disalow /b",
    "Disallow: c",
    "",
    "# note",
    "User-agent: *",
    "User-agent: Yeti",
]


def test_the_patch_gives_what_the_fix_gives(repo):
    rng = random.Random(3)
    for number in range(80):
        lines = ["User-agent: *", *rng.choices(LINES, k=rng.randint(1, 25)), *[""] * rng.randint(0, 1)]
        repo.write(f"{number}/robots.txt", rng.choice(["\n", "\r\n"]).join(lines))
    repo.commit()
    repo.write(".git/patch", repo.run("--diff", "--unsafe-fixes").out)
    repo.run("--unsafe-fixes")
    assert len(repo.git("status", "--porcelain").stdout.splitlines()) > 60
    repo.git("apply", "--reverse", ".git/patch")
    assert repo.git("status", "--porcelain").stdout == ""


def test_only_the_lines_that_change_are_marked(project):
    project.write(
        "robots.txt", CLOSED_ADMIN + "".join(f"Disallow: /{n}/\n" for n in range(9)) + "Disallow: /admin\n"
    )
    assert project.run("--diff").out == (
        "--- a/robots.txt\n+++ b/robots.txt\n@@ -9,4 +9,3 @@\n"
        " Disallow: /6/\n Disallow: /7/\n Disallow: /8/\n-Disallow: /admin\n"
    )


@pytest.mark.parametrize(
    ("raw", "shown"), [("\u202e".encode(), "\\u202e"), ("\u2028".encode(), "\\u2028"), (b"\x9b", "\\x9b")]
)
def test_what_a_terminal_would_obey_is_spelled_out(project, raw, shown):
    project.write("robots.txt", b"User-agent: *\n# a" + raw + b"\nDisalow: /a\n")
    result = project.run("--diff")
    assert f" # a{shown}\n" in result.out
    assert "for reading only" in result.err
