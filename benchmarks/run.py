"""Measure each speed target against its yardstick, side by side, in CPU time. The inputs are made here.

    python benchmarks/run.py

Needs a POSIX system and the `bench` extra, installed normally: an editable install slows start-up.
"""

import os
import platform
import random
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

from protego import Protego

import robots_lint

COMMAND = str(Path(sys.executable).with_name("robots-lint"))
WORDS = """account admin api archive blog cart category checkout docs download feed forum help image item login
    media news order page print product profile search session share shop sort tag user video wiki""".split()
ROBOTS_TS = """import type { MetadataRoute } from "next";

const site = process.env.SITE_URL ?? "https://example.com";

export default function robots(): MetadataRoute.Robots {
  if (process.env.VERCEL_ENV !== "production") {
    return { rules: { userAgent: "*", disallow: "/" } };
  }
  return { rules: { userAgent: "*", disallow: ["/admin", "/api/"] }, sitemap: `${site}/sitemap.xml` };
}
"""


def make_rules(size, rng):
    """A fifth have wildcards, and one in ten is an Allow."""
    rules = []
    for number in range(size):
        a, b = rng.sample(WORDS, 2)
        shapes = [f"/*{a}{number}=", f"/*/{a}{number}/", f"/{a}/*.{number}$", f"/{a}/*/{b[:2]}{number}"]
        path = rng.choice(shapes) if number % 5 == 0 else f"/{a}/{number}/"
        rules.append(f"{'Allow' if rng.random() < 0.1 else 'Disallow'}: {path}")
    return rules


def as_file(rules):
    return "\n".join(["User-agent: *", *rules, "Sitemap: https://example.com/sitemap.xml", ""])


def make_urls(size, rules, rng):
    """Distinct absolute URLs. Every second one matches a rule drawn evenly, so a fifth of those a wildcard rule."""
    for number in range(size):
        page = f"{rng.choice(WORDS)}-{number}"
        if number % 2:
            path = f"/{'/'.join(rng.sample(WORDS, 2))}/{page}{rng.choice(['', '', '?page=2'])}"
        else:
            pattern = rng.choice(rules).partition(": ")[2].replace("*", page)
            path = pattern[:-1] if pattern.endswith("$") else pattern + page
        yield f"https://example.com{path}"


def cpu_time():
    """Of this process and its finished children. Unlike the clock, it does not count waiting for a busy machine."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(work):
    start = cpu_time()
    work()
    return cpu_time() - start


def side_by_side(first, second, rounds):
    """The median CPU time of each, taking turns so that a busy moment hits both."""
    times = [(seconds(first), seconds(second)) for _ in range(rounds)]
    return tuple(statistics.median(column) for column in zip(*times, strict=True))


def run(*argv, cwd, codes=(0, 1)):
    """Run a process and give its peak memory in MB."""
    process = subprocess.Popen(argv, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in codes, argv
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def row(work, figure, target, met, detail):
    print(f"{work:44} {figure:>8}  {target:8} {'met' if met else 'MISSED':6}  {detail}", flush=True)


def at_most(work, times, limit):
    ratio = times[0] / times[1]
    row(
        work,
        f"{ratio:.2f}x",
        f"<= {limit}",
        ratio <= limit,
        f"{times[0] * 1e3:,.1f} / {times[1] * 1e3:,.1f} ms",
    )


def start_up(folder, rng):
    (folder / "robots.txt").write_text(as_file(["Disallow: /admin", *make_rules(39, rng)]))
    sentences = ["/admin/* must be blocked for Googlebot", "/ must be allowed for @search"]
    (folder / "robots-lint.toml").write_text(f"expect = {sentences}")
    times = side_by_side(
        lambda: run(COMMAND, "robots.txt", cwd=folder),
        lambda: run(sys.executable, "-c", "pass", cwd=folder),
        100,
    )
    at_most("whole process / python -c pass", times, 5.5)


def next_app(folder):
    root = folder / "next"
    (root / "app").mkdir(parents=True)
    (root / "package.json").write_text('{"dependencies": {"next": "16"}}')
    (root / "app/robots.ts").write_text(ROBOTS_TS)
    sentences = ["/blog/* must be allowed for @search", "/* must be blocked for * in staging"]
    (root / "robots-lint.toml").write_text(f"expect = {sentences}")
    subprocess.run("git init -q && git add -A", shell=True, check=True, cwd=root)
    check = partial(run, COMMAND, cwd=root, codes=(0,))
    bare = partial(run, sys.executable, "-c", "pass", cwd=root)
    at_most("app/robots.ts / python -c pass", side_by_side(check, bare, 60), 8)

    crowded = shutil.copytree(root, folder / "crowded")
    for number in range(50_000):
        path = crowded / f"src/{number // 100}/part{number}.ts"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"export const part{number} = () => {number}\n" * 20)
    subprocess.run(["git", "add", "-A"], check=True, cwd=crowded)
    grep = partial(run, "git", "grep", "-l", "robots.txt", cwd=crowded, codes=(0, 1))
    # Before a Sitemap line is called dead, a second search looks for what could write that file.
    for what in ("dead Sitemap line", "sound app"):
        large, small = side_by_side(partial(run, COMMAND, cwd=crowded, codes=(0,)), check, 15)
        searched, _ = side_by_side(grep, bare, 15)
        at_most(f"50,000 files / git grep: {what}", (large - small, searched), 2)
        for site in (root, crowded):
            (site / "app/sitemap.ts").write_text("export default () => []")
            subprocess.run(["git", "add", "app"], check=True, cwd=site)
    shutil.rmtree(crowded)
    shutil.rmtree(root)


def modules_loaded(folder):
    command = [sys.executable, "-X", "importtime", COMMAND, "robots.txt"]
    found = subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr.count("tree_sitter")
    row("plain file: tree-sitter modules loaded", found, "0", not found, "")


def many_urls(folder, rng):
    rules = make_rules(300, rng)
    (folder / "robots.txt").write_text(as_file(rules))
    with open(folder / "urls.txt", "w") as file:
        file.writelines(url + "\n" for url in make_urls(1_000_000, rules, rng))
    for name, agent in (("one", "Googlebot"), ("all", "@search")):
        (folder / f"{name}.toml").write_text(f'[[expect]]\nagent = "{agent}"\nallowed-from = "urls.txt"\n')
    peaks = []
    times = side_by_side(
        lambda: peaks.append(run(COMMAND, "--config=all.toml", cwd=folder)),
        lambda: run(COMMAND, "--config=one.toml", cwd=folder),
        3,
    )
    at_most("1,000,000 URLs: @search / one crawler", times, 2)
    row("1,000,000 URLs: peak memory", f"{max(peaks):.0f} MB", "< 150", max(peaks) < 150, "")


def matching(size, target, rng):
    """A first pass over a shop's file: each round parses and indexes it anew, then asks about each URL once."""
    rules = make_rules(size, rng)
    text, urls = as_file(rules), list(make_urls(50_000, rules, rng))

    def theirs():
        robots = Protego.parse(text)
        return [robots.can_fetch(url, "Googlebot") for url in urls]

    def ours():
        re.purge()  # or the expressions that the last round compiled would be reused
        robots = robots_lint.parse(text)
        return [robots.allowed(url, "Googlebot") for url in urls]

    slow, fast = side_by_side(theirs, ours, 3)
    detail = f"{slow / len(urls) * 1e6:.1f} / {fast / len(urls) * 1e6:.2f} us a URL, parsing included"
    ratio = slow / fast
    row(f"Protego / allowed(), {size:,} rules", f"{ratio:.1f}x", f">= {target}", ratio >= target, detail)


def peak_memory(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def scaling(folder, rng):
    texts = {f"{size}.txt": as_file(make_rules(size, rng)) for size in (20_000, 2_000)}
    for name, text in texts.items():
        (folder / name).write_text(text)
    large, small = (lambda text=text: robots_lint.lint(text) for text in texts.values())
    at_most(
        "check, 20,000 / 2,000 rules: process",
        side_by_side(*(lambda n=n: run(COMMAND, n, cwd=folder) for n in texts), 5),
        12,
    )
    at_most("check, 20,000 / 2,000 rules: lint() alone", side_by_side(large, small, 7), 12)
    most, least = peak_memory(large), peak_memory(small)
    detail = f"{most:.1f} / {least:.1f} MB allocated"
    row("check, 20,000 / 2,000 rules: memory", f"{most / least:.2f}x", "<= 12", most / least <= 12, detail)


def growth(folder):
    """Ten times the input may take twelve times the time."""

    def configs(size):
        root = folder / f"configs{size}"
        for number in range(size):
            (root / f"a{number}").mkdir(parents=True)
            (root / f"a{number}/robots.txt").write_text(as_file([f"Disallow: /admin # {number}"]))
            (root / f"a{number}/robots-lint.toml").write_text('expect = ["/admin/* must be blocked for *"]')
        git = "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a"
        subprocess.run(git, shell=True, check=True, cwd=root)
        return root

    def repeats(size):
        rules = [rule for number in range(size) for rule in (f"Disallow: /p{number}/", "Disallow: /zz")]
        (folder / f"repeats{size}").write_text(as_file(rules))
        return lambda: run(COMMAND, "--diff", f"repeats{size}", cwd=folder)

    roots = configs(800), configs(80)
    for name, argv in (("check", []), ("--base", ["--base=HEAD"]), ("hook", ["--pre-commit"])):
        runs = (partial(run, COMMAND, *argv, cwd=root) for root in roots)
        at_most(f"{name}, 800 / 80 configs", side_by_side(*runs, 3), 12)
    at_most("--diff, 10,000 / 1,000 repeated lines", side_by_side(repeats(10_000), repeats(1_000), 3), 12)


def faulty_lines(folder):
    with open(folder / "faulty", "w") as file:
        file.writelines("x\n" for _ in range(5_000_000))
    peak = run(COMMAND, "faulty", cwd=folder, codes=(2,))
    row(
        "5,000,000 faulty lines: peak memory",
        f"{peak:.0f} MB",
        "< 1000",
        peak < 1000,
        "refused, naming the limit",
    )


def diffing(rng):
    old = make_rules(20_000, rng)
    new = list(old)
    for index, rule in zip(rng.sample(range(len(old)), 100), make_rules(100, rng), strict=True):
        new[index] = rule
    texts = as_file(old), as_file(new)
    assert all(len(text) < 512_000 for text in texts), "Google would not read it all"

    def compare():
        result = robots_lint.diff(*map(robots_lint.parse, texts))
        assert result.changes and not result.undecided

    times = side_by_side(compare, lambda: [robots_lint.parse(text).allowed("/") for text in texts], 5)
    at_most("diff of 20,000 rules / parse and index both", times, 3)


def main():
    print(
        f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    )
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # First, while this process is small: a child's peak memory starts from its parent's.
        start_up(folder, rng)
        modules_loaded(folder)
        next_app(folder)
        many_urls(folder, rng)
        (folder / "robots-lint.toml").unlink()
        faulty_lines(folder)
        growth(folder)
        scaling(folder, rng)
    diffing(rng)
    matching(300, 20, rng)
    matching(3_000, 100, rng)
    # In processes of their own, which are still small when they measure memory.
    for script in ("waits.py", "site_dir.py", "url.py", "logs.py"):
        subprocess.run([sys.executable, str(Path(__file__).with_name(script))], check=True)


if __name__ == "__main__":
    main()
