"""Over random repositories and commits, the hook and --base agree, and neither lets a clone turn red."""

import os
import random
import shutil

import pytest

from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, sitemap

ROBOTS = [
    CLOSED_ADMIN,
    CLOSED_ADMIN + "Disallow: /admin\n",
    "User-agent: *\nDisallow:\n",
    CLOSED_ADMIN + "junk\n",
]
CONFIGS = [
    EXPECT_ADMIN,
    EXPECT_ADMIN + 'files = "crawl.cfg"',
    'expect = [{agent = "Googlebot", allowed-from = "maps/index.xml"}]',
    'expect = [{files = "live/robots.txt", agent = "*", blocked = "/admin"}]',
    'expect = [{files = "**/robots.txt", agent = "*", blocked = "/admin"}]\nexclude = "b"',
    EXPECT_ADMIN + 'fail-on = "warning"',
    EXPECT_ADMIN + 'exclude = "b"\n[per-file-ignores]\n"live/*" = "invalid-line"',
    "broken",
]
NESTED = [
    "",
    'fail-on = "never"',
    EXPECT_ADMIN,
    '[rules]\ninvalid-line = "off"',
    'expect = "/ must be blocked for *"',
]
# The first text of each file is a sound one.
TEXTS = {
    **dict.fromkeys(
        ["a/robots.txt", "b/robots.txt", "a/robots.prod.txt", "one.cfg", "two.cfg", "crawl.cfg"], ROBOTS
    ),
    "robots-lint.toml": CONFIGS,
    "a/robots-lint.toml": NESTED,
    "b/.robots-lint.toml": NESTED,
    "maps/index.xml": [
        sitemap([f"https://a.com/{name}"], "sitemapindex", "sitemap") for name in ("posts", "gone")
    ],
    "maps/posts": [sitemap(["/a"]), sitemap(["/admin"])],
    "notes": ["a", "b"],
}
LINKS = {
    "current.cfg": ["one.cfg", "two.cfg", "notes"],
    "robots.txt": ["current.cfg", "two.cfg"],
    "live": ["a", "b"],
}
NEW_NAMES = [
    "c/robots.txt",
    "a/robot.txt",
    "b/robots.txt.bak",
    "Robots-Lint.toml",
    "c/robots-lint.toml",
    "other",
]


def put(repo, rng, name, soundness):
    path = repo.path / name
    if os.path.lexists(path):
        path.unlink()
    choices = LINKS.get(name) or TEXTS[name]
    choice = choices[0] if rng.random() < soundness else rng.choice(choices)
    if name in LINKS:
        path.symlink_to(choice)
    else:
        repo.write(name, choice)


def change(repo, rng):
    tracked = repo.git("ls-files").stdout.split()
    name = rng.choice(tracked)
    action = rng.choice(["edit", "edit", "empty", "delete", "rename", "untrack", "ignore", "relink"])
    if action in ("edit", "relink"):
        name = rng.choice(list(TEXTS if action == "edit" else LINKS))
        put(repo, rng, name, 0)
        repo.git("add", "-f", name)
    elif action == "empty" and not os.path.islink(name):
        repo.write(name, "")
        repo.git("add", "-f", name)
    elif action == "rename":
        os.makedirs("c", exist_ok=True)
        repo.git("mv", "-k", name, rng.choice(NEW_NAMES))
    elif action != "empty":
        repo.git("rm", "-qf", *["--cached"] * (action != "delete"), name)
        if action == "ignore":
            repo.write(".git/info/exclude", repo.read(".git/info/exclude") + f"/{name}\n")
    return action, name


def in_a_clone(repo, *commands):
    shutil.rmtree(repo.path.parent / "clone", ignore_errors=True)
    repo.git("clone", "-q", ".", "../clone")
    repo.cd("../clone")
    results = [repo.run(*argv) for argv in commands]
    repo.cd(".")
    return results


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_REPOSITORIES", "15"))))
def test_random_commits(repo, seed):
    rng = random.Random(seed)
    repo.write(".git/info/exclude", "")
    while True:
        repo.git("rm", "-rqf", "--ignore-unmatch", ".")
        for name in (*TEXTS, *LINKS):
            if rng.random() < (0.3 if name.endswith(".toml") and "/" in name else 0.9):
                put(repo, rng, name, 0.1 if name.endswith(".toml") else 0.8)
        repo.commit()
        if in_a_clone(repo, [])[0].code == 0:
            break
    for _ in range(6):
        changes = [change(repo, rng) for _ in range(rng.choice([1, 1, 2, 3]))]
        hook, in_place = repo.run("--pre-commit"), repo.run("--base=HEAD")
        repo.git("commit", "-qm", "change", "--allow-empty")
        plain, base = in_a_clone(repo, [], ["--base=HEAD~1"])
        assert bool(hook.code) == bool(in_place.code) == bool(base.code), (changes, hook, in_place, base)
        # Where nothing is left to check, a plain run says so, and that is no fault of the commit.
        assert hook.code or not plain.code or "no robots.txt found" in plain.err, (changes, plain)
        repo.git("reset", "-q", "--hard", "HEAD~1")
        repo.git("clean", "-qfdx")
        repo.write(".git/info/exclude", "")
