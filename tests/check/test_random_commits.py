"""Over random repositories and commits, the hook and --base agree, and neither lets a clone turn red.

What the guard stops passes after `accept`.
"""

import os
import random
import shutil

import pytest

from robots_lint.check import hook as hook_module
from robots_lint.engine.registry import GUARD_RULES
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, sitemap

ROBOTS = [
    CLOSED_ADMIN,
    CLOSED_ADMIN + "Disallow: /admin\n",
    "User-agent: *\nDisallow:\n",
    CLOSED_ADMIN + "junk\n",
    "User-agent: *\nDisallow: /\n",
    CLOSED_ADMIN + "Disallow: /*?\n",
    CLOSED_ADMIN + "Disallow: /account/\n",
]
CONFIGS = [
    EXPECT_ADMIN,
    EXPECT_ADMIN + 'files = "crawl.cfg"',
    'expect = [{agent = "Googlebot", allowed-from = "maps/index.xml"}]',
    'expect = [{files = "live/robots.txt", agent = "*", blocked = "/admin"}]',
    'expect = [{files = "**/robots.txt", agent = "*", blocked = "/admin"}]\nexclude = "b"',
    EXPECT_ADMIN + 'fail-on = "warning"',
    EXPECT_ADMIN + 'exclude = "b"\n[per-file-ignores]\n"live/*" = "invalid-line"',
    'guard = "strict"',
    "guard = false",
    "",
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
        repo.git("rm", "-qf" if action == "delete" else "--cached", name)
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


SEEDS = range(int(os.environ.get("RANDOM_REPOSITORIES", "15")))


def assert_accept_lets_it_through(repo, changes):
    """Only the guard's errors go. `accept` refuses only what a plain run refuses too."""
    repo.git("clean", "-qfdx")
    if repo.run("--pre-commit").code == 2:
        return  # it was stopped for a file that was only on disk
    before = {rule for _, _, rule in repo.findings("--pre-commit")}
    accepted = repo.run("accept")
    if accepted.code == 2:
        assert repo.run().code == 2, (changes, accepted)
        return
    repo.git("add", "-f", "robots-lint.lock")
    for mode in ("--pre-commit", "--base=HEAD"):
        after = {rule for _, _, rule in repo.findings(mode)}
        assert after.isdisjoint(GUARD_RULES), (changes, mode, accepted)
        assert accepted.code or "expectation-failed" not in after, (changes, mode, accepted)
    assert ("expectation-failed" in before) <= ("expectation-failed" in after), (changes, accepted)


@pytest.mark.parametrize("seed", SEEDS)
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
    if rng.random() < 0.5:
        repo.run("accept")
        repo.commit()
    for _ in range(6):
        changes = [change(repo, rng) for _ in range(rng.choice([1, 1, 2, 3]))]
        hook, in_place = repo.run("--pre-commit"), repo.run("--base=HEAD")
        repo.git("commit", "-qm", "change", "--allow-empty")
        plain, base = in_a_clone(repo, [], ["--base=HEAD~1"])
        assert bool(hook.code) == bool(in_place.code) == bool(base.code), (changes, hook, in_place, base)
        # Where nothing is left to check, a plain run says so, and that is no fault of the commit.
        assert hook.code or not plain.code or "no robots.txt found" in plain.err, (changes, plain)
        if hook.code == 1:
            repo.git("reset", "-q", "--soft", "HEAD~1")
            assert_accept_lets_it_through(repo, changes)
            repo.git("commit", "-qm", "accepted", "--allow-empty")
        repo.git("reset", "-q", "--hard", "HEAD~1")
        repo.git("clean", "-qfdx")
        repo.write(".git/info/exclude", "")


NEXT = '{"dependencies": {"next": "15"}}'
CLOSED, OPEN = 'export const PATHS = ["/admin"]', 'export const PATHS = ["/other"]'
SPECIFIERS = ["../lib/paths", "@/lib/paths", "@shared/paths", "../../../shared/paths", "../../../shared/deep"]
SPECIFIERS += ["../../b/lib/paths", "../linked", "../../../linked/paths"]
PROGRAM = 'import {PATHS} from "%s"\nexport default () => ({rules: {userAgent: "*", disallow: PATHS}})'
# Each file's sound texts, and then those that can break a check. None is no file, and a tuple a link.
APPLICATION = {
    "package.json": ([NEXT], [None, "{}"]),
    "app/robots.ts": ([PROGRAM % specifier for specifier in SPECIFIERS], [None, PROGRAM % "gone"]),
    "app/page.tsx": (["a", "b"], [None]),
    "lib/paths.ts": ([CLOSED, 'export * from "../../../shared/paths"'], [OPEN, None]),
    "linked.ts": ([CLOSED, CLOSED, CLOSED, ("../../shared/paths.ts",), ("lib/paths.ts",)], [OPEN]),
    "tsconfig.json": (
        ['{"compilerOptions": {"paths": {"@/*": ["./*"], "@shared/*": ["../../shared/*"]}}}'] * 2
        + ['{"extends": "../../tsconfig.base.json"}', None],
        ["{}"],
    ),
    "next.config.mjs": (
        [
            None,
            "export default {}",
            'import {BASE} from "../../shared/base.mjs"\nexport default {basePath: BASE}',
        ],
        ['export default {basePath: "/docs"}'],
    ),
    "robots-lint.toml": (
        [EXPECT_ADMIN] * 4
        + [None, 'expect = [{agent = "*", blocked-from = "../../shared/urls"}]', ("../../shared/lint.toml",)]
        + ['expect = [{files = "../b/app/robots.ts", agent = "*", blocked = "/admin"}]'],
        ['expect = "/ must be blocked for *"', "broken"],
    ),
    "public/robots.txt": ([None], ["User-agent: *\nDisallow:\n"]),
}
SHARED_PATHS = '{"compilerOptions": {"paths": {"@/*": ["apps/a/*"], "@shared/*": ["%s/*"]}}}'
MONOREPO = {
    **{f"apps/{app}/{name}": texts for app in "abc" for name, texts in APPLICATION.items()},
    "README.md": (["a", "b"], [None]),
    "package.json": ([None, "{}"], [NEXT]),
    "robots-lint.toml": (
        [None, None, "", 'expect = [{files = "apps/*/app/robots.ts", agent = "*", blocked = "/admin"}]'],
        ['exclude = "apps/a"', 'expect = [{files = "apps/c", agent = "*", allowed = "/admin"}]'],
    ),
    "tsconfig.json": (['{"extends": "./tsconfig.base.json"}'], [None]),
    "tsconfig.base.json": ([SHARED_PATHS % "shared"], [SHARED_PATHS % "other", None]),
    "shared/paths/index.ts": ([CLOSED], [OPEN]),
    "shared/paths.ts": ([CLOSED, None], [OPEN]),
    "shared/deep.ts": (['export {PATHS} from "./deeper.js"'], [OPEN, None]),
    "shared/deeper.ts": ([CLOSED], [OPEN, None]),
    "shared/base.mjs": (['export const BASE = ""'], ['export const BASE = "/docs"']),
    "shared/unused.ts": (["a", "b"], [None]),
    "shared/urls": (["/admin"], ["/other", None]),
    "shared/lint.toml": ([EXPECT_ADMIN], ['expect = "/ must be blocked for *"']),
    "other/paths.ts": ([OPEN], [CLOSED]),
    "linked": ([("shared",)], [("other",), None]),
    # A site whose config is in one of its folders, and one that reads a folder beside its own.
    "docs/hugo.toml": (['[params]\nhidden = "/admin"'], ['baseURL = "https://a.com/docs/"']),
    "docs/archetypes/default.md": ([""], ["a"]),
    "docs/static/robots.txt": ([CLOSED_ADMIN], [""]),
    "docs/static/robots-lint.toml": ([EXPECT_ADMIN], [None]),
    "blog/Gemfile": (['gem "jekyll"'], [None]),
    "blog/_config.yml": (["title: x"], ["exclude: [robots.txt]", "source: ../shared"]),
    "blog/_data/seo.yml": (["hidden: /admin"], ["hidden: /other"]),
    "blog/robots.txt": (
        ["---\n---\nUser-agent: *\nDisallow: {{ site.data.seo.hidden }}\n", CLOSED_ADMIN],
        [None],
    ),
    "blog/robots-lint.toml": ([EXPECT_ADMIN], [None]),
}


def lay_text(repo, name, text):
    path = repo.path / name
    path.unlink(missing_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(text, tuple):
        path.symlink_to(*text)
    elif text is not None:
        repo.write(name, text)


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_random_commits_among_applications(repo, monkeypatch, seed):
    """Leaving out the applications that a commit cannot affect changes no result."""
    rng = random.Random(seed)
    for _ in range(50):
        for name, (sound, _) in MONOREPO.items():
            lay_text(repo, name, rng.choice(sound))
        if repo.run().code == 0:
            break
    if rng.random() < 0.5:
        repo.run("accept")
        repo.commit()
    repo.commit()
    assert repo.run().code == 0
    shared = [name for name in MONOREPO if not name.startswith("apps/")]
    for _ in range(12):
        names = [rng.choice(rng.choice([shared, list(MONOREPO)])) for _ in range(rng.choice([1, 1, 1, 2]))]
        for name in names:
            sound, breaking = MONOREPO[name]
            lay_text(repo, name, rng.choice([*sound, *breaking, *breaking]))
        repo.git("add", "-A")
        hook = repo.run("--pre-commit")
        with monkeypatch.context() as patch:
            patch.setattr(hook_module, "unaffected_folders", lambda *_: frozenset())
            assert hook == repo.run("--pre-commit"), names
        assert bool(hook.code) == bool(repo.run("--base=HEAD").code), (names, hook)
        repo.git("reset", "-q", "--hard")
