"""`accept` lets one change through, and no later accident."""

import random

import pytest
import tomli

import robots_lint
from robots_lint.guard.lock import sorted_rules
from tests.support import (
    CLOSED,
    CLOSED_ADMIN,
    EXPECT_ADMIN,
    LIVE,
    NEXT_APP,
    group,
    parsed,
    random_rules,
    real_sites,
)

LOCK = "robots-lint.lock"
FILE = "public/robots.txt"


@pytest.fixture
def two_sites(repo):
    repo.lay({"a/robots.txt": LIVE, "b/robots.txt": LIVE}).commit()
    return repo


def test_the_format(repo):
    source = """export default () => ({
      rules: {userAgent: '*', disallow: process.env.VERCEL_ENV === 'production' ? ['/b', '/a"'] : '/'}})"""
    repo.lay(NEXT_APP | {"app/robots.ts": source}).accept()
    assert b"\r" not in (repo.path / LOCK).read_bytes()
    site = {"source": "app/robots.ts", "folder": "."}
    assert tomli.loads(repo.read(LOCK)) == {
        "version": 1,
        "site": [
            site | {"environments": ["production"], "rules": 'User-agent: *\nDisallow: /a"\nDisallow: /b\n'},
            site | {"environments": ["staging"], "rules": CLOSED},
        ],
    }


def test_order_comments_and_line_ends_do_not_show_in_the_lock(site):
    site.accept()
    before = site.read(LOCK)
    lines = LIVE.splitlines()
    site.write(FILE, "\r\n".join(["\ufeff# why", lines[3], lines[0], lines[2], lines[1] + " # x", lines[1]]))
    assert "up to date" in site.accept() and site.read(LOCK) == before


def test_a_launch_needs_accepting_too_so_a_closed_lock_does_not_outlive_it(site):
    assert "closes the site" in site.stage({FILE: CLOSED}).accept()
    assert (site.stops(), site.findings()) == ([], [])
    site.commit()
    assert site.stage({FILE: LIVE}).stops()
    site.accept()
    site.commit()
    assert site.stage({FILE: CLOSED}).stops()


def test_a_lock_that_says_closed_cannot_be_committed_beside_an_open_file(site):
    site.stage({FILE: CLOSED}).accept()
    assert "opens a closed site" in site.stage({FILE: LIVE}).stops()[0]


def test_a_second_accident_after_accepting(site):
    site.stage({FILE: LIVE + "Disallow: /*?\n"}).accept()
    assert not site.stage({FILE: LIVE + "Disallow: /*?\nDisallow: /account/\n"}).stops()
    [message] = site.stage({FILE: LIVE + "Disallow: /*?\nDisallow: /b\n"}).stops()
    assert '"/b"' in message


def test_the_hook_judges_the_staged_lock_and_a_check_never_writes(site):
    site.stage({FILE: CLOSED})
    site.run("--pre-commit", "--fix")
    assert not (site.path / LOCK).exists()
    site.run("accept")
    assert site.run("--pre-commit").code == 1
    site.write(".gitignore", LOCK)
    assert site.run("--pre-commit").code == 1
    assert "git ignores" in site.run("accept").err


def test_deleting_the_lock_hides_nothing(site):
    site.accept()
    site.commit()
    assert not site.stage({LOCK: None}).stops()
    assert site.stage({FILE: CLOSED}).stops()


@pytest.mark.parametrize("has_lock", [False, True])
@pytest.mark.parametrize("accident", [CLOSED, None])
def test_one_site_s_part(two_sites, has_lock, accident):
    if has_lock:
        two_sites.accept()
        two_sites.commit()
    two_sites.stage({"a/robots.txt": CLOSED, "b/robots.txt": accident, "b/index.html": ""}).accept("a")
    assert two_sites.findings("--pre-commit")[-1][::2] == ("b/robots.txt", "risky-change")
    assert len(two_sites.stops()) == 1
    two_sites.accept("b/robots.txt")
    assert not two_sites.stops()


@pytest.mark.parametrize("argv", [[], ["b/robots.txt"]])
@pytest.mark.parametrize("lock", ["none", "whole", "older"])
def test_a_site_that_is_gone(repo, lock, argv):
    repo.lay({"a/robots.txt": LIVE} | ({"b/robots.txt": LIVE} if lock == "whole" else {}))
    if lock != "none":
        repo.accept()
    repo.lay({"b/robots.txt": LIVE}).commit()
    assert repo.stage({"b/robots.txt": None}).stops()
    repo.accept(*argv)
    repo.accept(*argv)
    assert not repo.stops()
    assert lock != "whole" or "b/robots.txt" not in repo.read(LOCK)


def test_a_loss_that_is_committed_already_can_be_accepted(repo):
    repo.lay({"a/robots.txt": LIVE}).accept()
    repo.lay({"b/robots.txt": LIVE}).commit()
    repo.lay({"b/robots.txt": None}).commit()
    assert repo.run("--base=HEAD~").code == 1
    repo.accept("b/robots.txt")
    assert repo.run("--base=HEAD~").code == 0
    assert "is not a site's robots.txt" in repo.error("accept", "c/robots.txt")


def test_a_run_on_one_site_does_not_miss_the_others(two_sites):
    two_sites.accept()
    assert two_sites.findings("a") == two_sites.findings("a/robots.txt") == []
    two_sites.cd("a")
    two_sites.write("a/robots.txt", CLOSED)
    assert two_sites.findings() == [("robots.txt", 2, "risky-change")]
    two_sites.accept()
    assert (two_sites.findings(), (two_sites.path / "a" / LOCK).exists()) == ([], False)


def test_accept_names_an_expectation_that_still_fails(site):
    site.lay({"robots-lint.toml": EXPECT_ADMIN, FILE: group(["Disallow: /cart"])})
    result = site.run("accept")
    assert result.code == 1 and "/admin must be blocked for Googlebot, but" in result.out
    assert site.read("robots-lint.toml") == EXPECT_ADMIN and "/cart" in site.read(LOCK)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (
            lambda text: text.replace(
                "Disallow: /cart\n", "<<<<<<< HEAD\nDisallow: /a\n=======\n>>>>>>> b\n"
            ),
            "conflict",
        ),
        (lambda text: "<<<<<<< HEAD\n" + text, "merge conflict"),
        (lambda text: text[:-20], "invalid TOML"),
        (lambda text: "", "version = 1"),
        (lambda text: text.replace("rules", "rulez"), "rulez"),
        (lambda text: text.replace("public/", "../"), "inside the repository"),
        (lambda text: text.replace('"public/robots.txt"', "3"), "string"),
    ],
)
def test_a_damaged_lock_is_refused_and_rebuilt(site, damage, cause):
    site.accept()
    sound = site.read(LOCK)
    site.write(LOCK, damage(sound))
    error = site.error()
    assert "damaged" in error and cause in error and "robots-lint accept" in error
    site.accept()
    assert site.read(LOCK) == sound


def test_a_lock_of_a_later_version_is_left_alone(site):
    site.write(LOCK, "version = 2\n{ anything")
    for command in ("check", "accept", "init"):
        assert "upgrade robots-lint" in site.error(command)
    assert site.read(LOCK) == "version = 2\n{ anything"


@pytest.mark.parametrize(
    "save", [lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.encode("utf-16")]
)
def test_a_lock_however_it_is_saved(site, save):
    site.stage({FILE: CLOSED}).accept()
    site.write(LOCK, save(site.read(LOCK)))
    assert not site.stage({}).stops()


def test_any_bytes_can_be_accepted(site):
    site.stage(
        {FILE: b'User-agent: *\nDisallow: /\nAllow: /caf\xe9\nAllow: /"""\\\x01\x7f\nSitemap: http://\xff\n'}
    ).accept()
    assert "risky-change" not in site.run("--pre-commit").out


def test_no_lock_is_written_that_would_be_too_large_to_read(site, monkeypatch):
    monkeypatch.setattr("robots_lint.guard.lock.LIMIT", 100)
    assert "the limit for a lock" in site.error("accept") and not (site.path / LOCK).exists()


def test_a_file_that_no_config_names_any_more_is_not_gone(site):
    site.lay({"crawl.cfg": LIVE, "robots-lint.toml": 'files = "crawl.cfg"'}).accept()
    site.commit()
    assert (site.stage({"robots-lint.toml": None}).stops(), site.run().code) == ([], 0)


def test_outside_git(project):
    project.write("robots.txt", CLOSED_ADMIN)
    assert project.run("accept").code == 0
    project.write("robots.txt", CLOSED)
    assert project.run().code == 1


@pytest.mark.parametrize("seed", range(40))
def test_sorting_changes_no_verdict(seed):
    rng = random.Random(seed)
    agents = ["*", "a", "B", "b", "Googlebot/2.1", "a\nUser-agent: b", "a\nCrawl-delay: 1\nUser-agent: c"]
    text = "".join(group(random_rules(rng), rng.choice(agents)) for _ in range(5))
    assert not robots_lint.diff(text, sorted_rules(parsed(text))).changes


def test_sorting_changes_no_verdict_on_real_files():
    for case in real_sites():
        robots = robots_lint.parse(sorted_rules(parsed(case["data"])))
        assert all(robots.allowed(url, agent) == allowed for agent, url, allowed in case["queries"]), case[
            "id"
        ]


def app(folder, robots):
    files = NEXT_APP | {"app/page.tsx": f"// {folder}", FILE: robots}
    return {f"{folder}/{name}": text for name, text in files.items()}


def test_a_site_that_a_partial_lock_lacks_cannot_close_where_the_base_is_missing(two_sites):
    two_sites.stage({"a/robots.txt": CLOSED}).accept("a")
    two_sites.lay({"b/robots.txt": CLOSED}).commit()
    assert [rule for _, _, rule in two_sites.findings("--base=gone")] == ["base-not-found", "risky-change"]


def test_to_accept_one_site_accepts_no_loss_of_another(repo):
    repo.lay(app("a", LIVE)).accept()
    repo.lay(app("b", LIVE)).commit()
    repo.stage({f"b/{FILE}": None, f"a/{FILE}": LIVE + "Disallow: /account/\n"}).accept("a")
    assert repo.stops()
    repo.accept()
    assert not repo.stops()


def test_an_accepted_removal_accepts_no_second_one(repo):
    repo.lay(app("a", LIVE) | app("b", LIVE)).commit()
    for _ in range(3):
        assert repo.stage({f"b/{FILE}": None}).stops()
        repo.accept(f"b/{FILE}")
        assert not repo.stops()
        repo.commit()
        repo.lay({f"b/{FILE}": LIVE}).commit()


def test_an_application_that_moves(repo):
    repo.lay(app("shop", LIVE) | app("admin", CLOSED)).commit()
    repo.git("mv", "shop", "store")
    assert not repo.stops()
    assert "without its robots.txt" in repo.stage({f"store/{FILE}": None}).stops()[0]
    repo.git("rm", "-rq", "admin")
    [message] = repo.stage({f"store/{FILE}": CLOSED}).stops()
    assert "this change closes the site" in message


def test_an_application_can_go_after_init(repo):
    repo.lay(app("a", LIVE) | app("b", LIVE)).run("init")
    repo.commit()
    result = repo.stage({f"b/{FILE}": None}).run("accept")
    assert result.code == 1 and "missing-file" in result.out
    assert not repo.stage(dict.fromkeys(["b/package.json", "b/app/page.tsx"])).stops()


def test_to_rebuild_one_site_s_part_keeps_the_others(two_sites):
    two_sites.accept()
    two_sites.commit()
    sound = two_sites.read(LOCK)
    two_sites.lay({LOCK: sound + "<<<<<<< HEAD\n"}).accept("a")
    assert two_sites.read(LOCK) == sound


def test_what_cannot_be_accepted(site):
    site.lay({"README.md": "# Hello", FILE: f"<<<<<<< HEAD\n{LIVE}=======\n{CLOSED}>>>>>>> other\n"})
    assert "public/robots.txt has a merge conflict" in site.error("accept")
    assert "is not a site's robots.txt" in site.error("accept", "README.md")
    assert not (site.path / LOCK).exists()


def test_a_file_that_leaves_git_can_be_accepted(site):
    site.git("rm", "-q", "--cached", FILE)
    assert site.stage({".gitignore": FILE}).stops()
    site.accept(FILE)
    assert not site.stops()


def test_what_is_not_staged_is_named(site):
    site.stage({FILE: CLOSED})
    assert site.run("accept").out.endswith("git add robots-lint.lock\n")
    assert "run `git add robots-lint.lock`" in site.run("--pre-commit").out
    site.stage({}).write(FILE, CLOSED + "# edited")
    assert site.run("accept").out.endswith("git add robots-lint.lock public/robots.txt\n")
    assert "git add" not in site.stage({}).run("accept").out


def test_outside_git_a_subfolder_finds_the_lock(project):
    project.lay({FILE: LIVE}).run("accept")
    project.lay({FILE: CLOSED}).cd("public")
    assert (project.run().code, project.run("accept").code, project.run().code) == (1, 0, 0)
    assert list(project.path.rglob(LOCK)) == [project.path / LOCK]
