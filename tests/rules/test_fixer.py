import errno
import os
import random
import stat
from collections import Counter

import pytest

import robots_lint
from tests.support import SHORT_URLS, fix, group, lint, random_rules, real_sites

STAR = "User-agent: *\n"
MAP = "Sitemap: https://a.com/s.xml\n"


SAFE = [
    ("User-agent: Foo\nUser-agent: Foo/2.0\nDisallow: /\n", "User-agent: Foo\nDisallow: /\n"),
    (STAR + "Disallow: /a\nDisallow: /b\nDisallow: /a\n", STAR + "Disallow: /a\nDisallow: /b\n"),
    (STAR + "Disallow: /a\nDisallow: /a  # why\n", STAR + "Disallow: /a\n# why\n"),
    ("\ufeffUseragent: Foo/2.1 # x\n  Dissallow /a\n", "User-agent: Foo # x\n  Disallow: /a\n"),
    (MAP + STAR + "Disallow:\n" + MAP, MAP + STAR + "Disallow:\n"),
    (STAR + "Disallow: *.pdf$\n", STAR + "Disallow: /*.pdf$\n"),
    (STAR + "Disallow: /x\nDisallow: */x\n", STAR + "Disallow: /x\nDisallow: /*/x\n"),
    (STAR + "Disallow: /a\n\n" + STAR + "Disallow: /a\nDisallow: /b", STAR + "Disallow: /a\n\nDisallow: /b"),
    (
        STAR
        + "Disallow: /a\n\nUser-agent: Foo\nDisallow: /\n\n# shop\n"
        + STAR
        + "Crawl-delay: 1\nDisallow: /b # cart\n",
        STAR
        + "Disallow: /a\nCrawl-delay: 1\nDisallow: /b # cart\n\nUser-agent: Foo\nDisallow: /\n\n# shop\n",
    ),
    (
        "User-agent: A\nDisallow: /\nUser-agent: A\nUser-agent: B\nDisallow: /\n",
        "User-agent: A\nDisallow: /\nUser-agent: B\nDisallow: /\n",
    ),
    (STAR + "Disalow: /a\nSitemap: {{ url }}\n", STAR + "Disallow: /a\nSitemap: {{ url }}\n"),
]
UNSAFE = [
    ("Sitemap: " + MAP, MAP),
    (
        STAR + "Disallow: example.de/a\nDisallow: index.php/b\n",
        STAR + "Disallow: /a\nDisallow: /index.php/b\n",
    ),
    (STAR + "Disallow: admin/\nAllow: .css\n", STAR + "Disallow: /admin/\nAllow: /*.css\n"),
    (STAR + "Disallow: https://a.com/x?y\n", STAR + "Disallow: /x?y\n"),
    (
        STAR + "Disallow: /my files\nDisallow: /a /b\n",
        STAR + "Disallow: /my%20files\nDisallow: /a\nDisallow: /b\n",
    ),
    ("User-agent: * Disallow: /a\n", STAR + "Disallow: /a\n"),
    (STAR + "Disallow\uff1a\u00a0\u201c/a\u201d # é\n", STAR + "Disallow: /a # é\n"),
    (STAR + "Alow: /a\nSitemap https://a.com/s.xml\n", STAR + "Allow: /a\n" + MAP),
    ("User-agent: Googelbot\nDisallow: /a\n", "User-agent: Googlebot\nDisallow: /a\n"),
    (
        "User-agent: A\nCrawl-delay: 1\n\nUser-agent: B\nDisallow: /\n",
        "User-agent: A\nCrawl-delay: 1\nDisallow:\n\nUser-agent: B\nDisallow: /\n",
    ),
]
UNTOUCHED = [
    STAR + "Disallow: /?\nUser-agent: Googlebot\nAllow: /*\n",
    STAR + "Disallow: all\nDisallow: /admin - old area\n",
    STAR + "Disallow: */x\n",
    STAR + "Disallow: *ab\nAllow: /a*\n",
    STAR + "Disallow: https://other.com/\n",
    STAR + "Dissallow: /a # robots-lint: ignore[misspelled-directive]\n",
    STAR + "{% for a in b %}\nDissallow: /a\n{% endfor %}\nAllow: {{ c }}\n",
    STAR + "Disallow: /app#a\nDisallow: /app#b\n",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("before", "after"), SAFE + UNSAFE)
def test_fixes(before, after, newline):
    unsafe = (before, after) in UNSAFE
    before, after = (text.replace("\n", newline).encode() for text in (before, after))
    assert fix(before, unsafe).source.data == after
    if unsafe:
        assert fix(before).source.data == before


@pytest.mark.parametrize("text", UNTOUCHED)
def test_what_is_left_alone(text):
    assert fix(text, unsafe=True).applied == []


def test_an_edit_that_fails_the_proof_is_withheld(project):
    # Without the duplicate, the last rule would come within the bytes that Google reads.
    head = STAR + "Disallow: /a\nDisallow: /a\n#"
    text = head + "x" * (512_000 - len(head) - 1) + "\nDisallow: /b\n"
    project.write("robots.txt", text)
    assert "withheld, as it would change what crawlers read" in project.run("--fix").out
    assert project.read("robots.txt") == text


def test_safe_fixes_keep_every_verdict():
    rng = random.Random(7)
    urls = rng.sample(SHORT_URLS, 150) + SHORT_URLS[:31]
    fixed = 0
    for _ in range(200):
        pool = [*random_rules(rng, 5), "Disallow:", "Crawl-delay: 1", "# note", MAP.strip()]
        lines = []
        for _ in range(rng.randint(1, 4)):
            lines += (
                f"User-agent: {name}" for name in rng.sample(["*", "a", "a/1.0", "b"], rng.choice([1, 1, 2]))
            )
            lines += (
                rng.choice([line, line.replace("Disallow:", "Disalow")]) for line in rng.sample(pool, 3)
            )
        text = "\n".join(lines)
        result = fix(text)
        fixed += len(result.applied)
        old, new = robots_lint.parse(text), robots_lint.parse(result.source.data)
        for agent in ("a", "b", "c"):
            assert [old.allowed(url, agent) for url in urls] == [new.allowed(url, agent) for url in urls], (
                text
            )
        assert fix(result.source.data).applied == []
    assert fixed > 200


def test_unsafe_fixes_come_to_an_end():
    rng = random.Random(9)
    for _ in range(150):
        text = "".join(group(random_rules(rng), name) for name in rng.sample(["*", "*", "a", "b"], 3))
        assert fix(fix(text, unsafe=True).source.data, unsafe=True).applied == [], text


def test_real_files():
    for case in real_sites():
        before = lint(case["data"])
        after = lint(fix(case["data"]).source.data)
        if after.source.data != case["data"]:
            robots = robots_lint.parse(after.source.data)
            assert all(robots.allowed(url, agent) == allowed for agent, url, allowed in case["queries"]), (
                case["id"]
            )
            assert fix(after.source.data).applied == [], case["id"]
            assert not Counter(f.rule for f in after.findings) - Counter(f.rule for f in before.findings)


def test_links_and_permissions_stay(project):
    target = project.write("conf/rules", STAR + "Dissallow: /a\n")
    target.chmod(0o640)
    os.symlink("conf/rules", "robots.txt")
    assert "--fix can write" in project.run().out
    result = project.run("--fix")
    assert (result.code, project.read("conf/rules")) == (0, STAR + "Disallow: /a\n")
    assert "fixed 1 finding in robots.txt" in result.out
    assert os.path.islink("robots.txt")
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_full_disk_leaves_the_file_whole(project, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    project.write("robots.txt", STAR + "Dissallow: /a\n")
    monkeypatch.setattr(os, "fsync", full)
    assert "no space left on device; the file is unchanged" in project.error("--fix")
    assert (os.listdir(), project.read("robots.txt")) == (["robots.txt"], STAR + "Dissallow: /a\n")


def test_unsafe_fixes_show_their_effect_and_keep_expectations(project):
    project.write("robots.txt", (STAR + "Disallow: blog\nDisallow: tmp\n").encode("utf-16"))
    result = project.run("--unsafe-fixes", "--expect", "/blog/* must be allowed for *")
    assert project.read("robots.txt") == STAR + "Disallow: blog\nDisallow: /tmp\n"
    assert "withheld, as it would break an expectation" in result.out
    assert "now blocked   /tmp" in result.out


def test_the_patch_applies_and_nothing_is_written(repo):
    text = "\ufeffUser-agent: *\r\nDissallow: /é"
    repo.write("a/robots.txt", text)
    result = repo.run("--diff")
    assert (result.code, repo.read("a/robots.txt")) == (1, text)
    assert "would fix 2 findings" in result.err
    repo.write("patch", result.out)
    repo.git("apply", "patch")
    assert repo.read("a/robots.txt") == "User-agent: *\r\nDisallow: /é"


def test_standard_input_goes_to_standard_output(project):
    assert project.run("--fix", "-", stdin=STAR + "Disallow /a").out == STAR + "Disallow: /a"
    assert project.run("--fix", "-", stdin="junk").out == "junk"


def test_a_fix_that_would_outgrow_what_google_reads(project):
    head = STAR + "Disallow /a\n#"
    project.write("robots.txt", head + "x" * (512_000 - len(head)))
    assert "withheld, as the file would outgrow what Google reads" in project.run("--fix").out


def test_a_fix_that_would_cause_another_finding(project):
    text = STAR + "Disallow: /a\nDisallow /a # robots-lint: ignore[missing-colon]\n"
    project.write("robots.txt", text)
    assert (
        "withheld, as it would cause another finding"
        in project.run("--fix", "--rule=unused-suppression=off").out
    )


def test_a_fix_that_would_rename_an_expected_agent(project):
    project.write("robots.txt", "User-agent: Googelbot\nDisallow: /a\n")
    result = project.run("--unsafe-fixes", "--expect=/a must be blocked for Googelbot")
    assert "withheld, as it would break an expectation" in result.out


def test_a_file_and_a_link_to_it_are_fixed_once(project):
    project.write("a/robots.txt", STAR + "Disalow: /a\n")
    os.symlink("a/robots.txt", "robots.txt")
    assert (
        project.run("--fix").out
        == "fixed 1 finding in a/robots.txt: misspelled-directive\nno problems in 2 files\n"
    )
