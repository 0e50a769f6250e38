"""Run the command on inputs at and past its limits, each under a cap on memory and time.

    python benchmarks/limits.py [WORD]

With WORD, only the cases whose name has it. Needs Linux.
"""

import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MIB = 1 << 20
MEMORY_CAP = 2048 * MIB
SECONDS_CAP = 120
STAR = "User-agent: *\n"
LISTED = {
    "robots.txt": [STAR + "Disallow: /admin"],
    "robots-lint.toml": ['expect = [{agent = "*", allowed-from = "list"}]'],
}
A, B = "/" + "*a" * 40, "/" + "*b" * 40


def lines(template, size):
    """Numbered copies of a line, up to a size in bytes."""
    return (
        template.replace("@", f"{n:07}") for n in range(size // (len(template) + 6 * template.count("@")))
    )


def index(child):
    return [f"<sitemapindex><sitemap><loc>https://a.com/{child}</loc></sitemap></sitemapindex>"]


def exploding(size):
    """Rules whose overlaps are countless and all lose, so that no search ends early."""
    return [STAR, "Disallow: /\n", *(f"Allow: {A}{n}\nDisallow: {A}{n}***\n" for n in range(size))]


def sources():
    def program(parts, head=""):
        return {"app/robots.ts": [head, "export default () => ({ rules: { disallow: ", *parts, " } })"]}

    paths = ["[", *lines('"/section/@",\n', MIB - 99), "]"]
    yield "source: a program of 1 MiB", program(paths), [], {0, 1}
    chain = [*lines('process.env.A == "@" ? "/@" : ', 30_000), '"/"']
    yield "source: 700 chained conditions", program(chain), [], {0}
    switches = ["[", *lines('process.env.A@ ? "/@" : "/",', 2_000), "]"]
    yield "source: 50 free conditions", program(switches), [], {0}
    yield "source: endless calls", program(["f('/a')"], "const f = x => f(x) + f(x + x);"), [], {0}
    tags = [STAR, *lines("Disallow: /{{ '@' }}\n", MIB - 99)]
    yield "source: a template of 1 MiB", {"robots.txt.njk": tags}, [], {0, 1}
    arms = [STAR, "{% if a %}", *lines("{% elif a == '@' %}Disallow: /@\n", 100_000), "{% endif %}"]
    yield "source: 2,000 branches", {"robots.txt.j2": arms}, [], {0}


def evidence():
    ok = "HTTP/2 200\r\ncontent-type: text/plain\r\n\r\n"
    live = {"robots.txt": [STAR]}
    rules = lines("Disallow: /section/@/a-page-of-the-site\n", 10 * MIB - 999)
    yield "evidence: a response of 10 MiB", live | {"r": [ok, STAR, *rules]}, ["--response=r"], {1}
    yield "evidence: a response past 10 MiB", live | {"r": [ok, "#" * 10 * MIB]}, ["--response=r"], {2}
    hops = ["HTTP/2 301\r\nlocation: /a\r\n\r\n" * 20_000]
    yield "evidence: 20,000 redirects", live | {"r": hops}, ["--response=r"], {1}
    yield "evidence: a log line past 1 MiB", {"log.gz": ("a" * MIB for _ in range(500))}, ["logs", "log"], {2}
    site = {"dist/robots.txt": [STAR, "Disallow: /admin"]}
    for name, page in (
        ("of 20 MiB", lines('<a href="/page/@">a link to a page</a>', 20 * MIB - 99)),
        ("past 20 MiB", lines('<a href="/page/@">a link to a page</a>', 100 * MIB)),
        ("nested 500,000 deep", ["<div>" * 500_000]),
        ("with 200,000 attributes", ["<p ", *lines("a@ ", 1_800_000), ">"]),
    ):
        yield f"evidence: a page {name}", site | {"dist/index.html": page}, ["--site-dir=dist"], {0}


def cases():
    """A name, the files, the arguments, and the exit codes that are right."""
    rules = "Disallow: /section/@/a-page-of-the-site\n"
    yield "robots.txt of 10 MiB", {"robots.txt": [STAR, *lines(rules, 10 * MIB - 99)]}, [], {1}
    yield (
        "robots.txt of 10 MiB, one line",
        {"robots.txt": [STAR, "Disallow: /", "a" * (10 * MIB - 99)]},
        [],
        {1},
    )
    yield "robots.txt of 10 MiB, blank", {"robots.txt": ["\n" * 10 * MIB]}, [], {0}
    yield (
        "robots.txt of 10 MiB, junk",
        {"robots.txt": lines("this whole line is junk @\n", 10 * MIB)},
        [],
        {1},
    )
    for name in ("text", "json", "gitlab", "junit"):
        yield f"400,000 faulty lines, {name}", {"robots.txt": ["x\n" * 400_000]}, [f"--format={name}"], {1}
    yield "5,000,000 faulty lines", {"robots.txt": ["x\n" * 5_000_000]}, [], {2}
    yield (
        "robots.txt of 10 MiB, open tags",
        {"robots.txt": lines("{{ {% <% ${ {# " * 99 + "\n", 10 * MIB)},
        [],
        {1},
    )
    yield "robots.txt past 10 MiB", {"robots.txt": ["#" * (10 * MIB + 1)]}, [], {2}
    yield from sources()
    yield from evidence()
    agents = [*lines("User-agent: a@\n", 100_000), *lines("Disallow: /@\n", 150_000)]
    merged = {"robots.txt": [*agents, *lines("User-agent: a@\nDisallow: /x\n", 200_000)]}
    yield "agents that all merge one group", merged, ["--expect=/0000001 must be blocked for *"], {1}
    sentences = lines('"/admin/@ must be blocked for Googlebot",\n', 5 * MIB - 99)
    yield "config of 5 MiB", LISTED | {"robots-lint.toml": ["expect = [\n", *sentences, "]"]}, [], {0}
    yield "config past 5 MiB", LISTED | {"robots-lint.toml": ["#" * (5 * MIB + 1)]}, [], {2}
    site = (
        '[[site]]\nsource = "@/robots.txt"\nrules = """\nUser-agent: *\n'
        + "Disallow: /a/b/c/\n" * 50
        + '"""\n'
    )
    lock = ["version = 1\n", *lines(site, 50 * MIB - 99)]
    yield (
        "lock of 50 MiB",
        {"robots.txt": LISTED["robots.txt"], "robots-lint.lock": lock},
        ["robots.txt"],
        {0},
    )
    url = "https://example.com/products/a-product-with-a-long-name/@?colour=green"
    yield "list of 200 MiB", LISTED | {"list": lines(url + "\n", 200 * MIB)}, [], {0}
    entries = (
        part
        for parts in (["<urlset>"], lines(f"<url><loc>{url}</loc></url>", 199 * MIB), ["</urlset>"])
        for part in parts
    )
    yield "sitemap of 200 MiB", LISTED | {"list": entries}, [], {0}
    yield "gzip past 200 MiB", LISTED | {"list.gz": ("/a\n" * MIB for _ in range(70))}, [], {2}
    yield "sitemap with a DTD", LISTED | {"list": ['<!DOCTYPE a [<!ENTITY a "b">]><urlset/>']}, [], {2}
    nested = {"list": index("2"), "2": index("3"), "3": index("4"), "4": index("5")}
    yield "indexes 4 deep", LISTED | nested, [], {2}
    for size in (1, 200):
        files = {"old": exploding(size), "robots.txt": [*exploding(size), f"Disallow: {B}*********\n"]}
        yield f"exploding proof, {size}", files, ["old", f"--expect={B}* must be blocked for *"], {1}
        yield f"exploding diff, {size}", files, ["diff", "old", "robots.txt"], {1}
        yield f"exploding lint, {size}", files, ["--rule=redundant-rule=warning"], {0}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))


def write(folder, wanted):
    files = next(files for name, files, _, _ in cases() if name == wanted)
    for name, parts in files.items():
        Path(folder, name).parent.mkdir(exist_ok=True)
        with (gzip.open if name.endswith(".gz") else open)(
            Path(folder, name.removesuffix(".gz")), "wt"
        ) as file:
            file.writelines(parts)


def main():
    failed = False
    # The inputs are made in other processes, as a child's peak memory starts from its parent's.
    listing = subprocess.check_output([sys.executable, __file__, "--list"], text=True)
    for name, argv, codes in json.loads(listing):
        if not all(word in name for word in sys.argv[1:]):
            continue
        with tempfile.TemporaryDirectory() as folder:
            subprocess.check_call([sys.executable, __file__, "--write", folder, name])
            start = time.perf_counter()
            command = [sys.executable, "-m", "robots_lint", *argv]
            process = subprocess.Popen(
                command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=cap
            )
            message = process.stderr.read().decode().removeprefix("robots-lint: error: ").strip()
            _, status, usage = os.wait4(process.pid, 0)
            code = process.returncode = os.waitstatus_to_exitcode(status)
        wrong = code not in codes or "memory" in message or "internal" in message
        failed |= wrong
        figures = f"{time.perf_counter() - start:6.1f} s {usage.ru_maxrss / 1e3:5.0f} MB"
        print(f"{name:34} exit {code:2} {figures}  {'WRONG ' * wrong}{message}", flush=True)
    return failed


if __name__ == "__main__":
    if sys.argv[1:] == ["--list"]:
        print(json.dumps([(name, argv, list(codes)) for name, _, argv, codes in cases()]))
    elif sys.argv[1:2] == ["--write"]:
        write(*sys.argv[2:])
    else:
        sys.exit(main())
