"""Compare what `show` prints with what the four plugins write, on seeded random options.

    npm install vite-plugin-sitemap astro-robots-txt gatsby-plugin-robots-txt nuxt @nuxtjs/robots esbuild
    python benchmarks/differential/plugins.py node_modules [--cases 200] [--seed 0] [PACKAGE...]

Each case is a small site, whose package.json has the version that is installed. plugins.mjs calls the package's own
build hook; for Nuxt it loads the config with Nuxt itself, and calls the module's handler. Where the package fails the
build, the reader must be undecided.
"""

import argparse
import contextlib
import io
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from robots_lint.cli import main as robots_lint

OUTCOMES = ("same", "undecided", "build fails", "differ")
UNDECIDED = object()
AGENTS = ["*", "*", "*", "Googlebot", "GPTBot", "Yandex"]
PATHS = [
    "/",
    "",
    "/admin",
    "/admin/",
    "/api",
    "/a b",
    "/é",
    "/50%25",
    "/*.pdf$",
    "/q?x=[1]",
    "/fr/x",
    "/free",
    "/_x",
]
URLS = ["https://example.com", "https://example.com/", "http://www.example.com:8080"]
SITEMAPS = ["https://example.com/a.xml", "https://cdn.example.com/b.xml", "/c.xml", "d.xml"]
STATIC = "User-agent: *\nDisallow: /static\n"


def some(rng, chance=0.5, **values):
    return {key: value for key, value in values.items() if rng.random() < chance}


def one_or_more(rng, values):
    return rng.choice(values) if rng.random() < 0.5 else rng.sample(values, rng.randrange(4))


def policies(rng, lists=0.3):
    def agent():
        return rng.sample(AGENTS, 2) if rng.random() < lists else rng.choice(AGENTS)

    return [
        some(rng, 0.97, userAgent=agent())
        | some(rng, 0.7, disallow=one_or_more(rng, PATHS), allow=one_or_more(rng, PATHS))
        | some(
            rng, 0.2, crawlDelay=rng.choice([0, 2, 0.5]), cleanParam=one_or_more(rng, ["a /b", "c", "d"]), x=1
        )
        for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 2, 3]))
    ]


def vite(rng):
    options = some(rng, 0.8, robots=policies(rng), hostname=rng.choice(URLS)) | some(
        rng, 0.2, generateRobotsTxt=rng.random() < 0.5, externalSitemaps=rng.sample(SITEMAPS, 2)
    )
    config = f"import plugin from 'vite-plugin-sitemap'\nexport default {{plugins: [plugin({json.dumps(options)})]}}"
    return {"vite.config.mjs": config, "index.html": "", "public/robots.txt": STATIC}


def astro(rng):
    options = some(rng, 0.8, policy=policies(rng, lists=0.05)) | some(
        rng,
        0.3,
        sitemap=rng.choice([True, False, SITEMAPS[0], SITEMAPS[:2], [], SITEMAPS[2]]),
        host=rng.choice([True, False, "example.com", "", URLS[0]]),
        sitemapBaseFileName=rng.choice(["map", "map", "map", "a/b"]),
    )
    transform = rng.choice(["", "", "", "transform: text => `# Hello\\n${text}`"])
    site = json.dumps(some(rng, 0.9, site=rng.choice(URLS)))
    config = (
        f"export default {{...{site}, integrations: [plugin({{...{json.dumps(options)}, {transform}}})]}}"
    )
    return {
        "astro.config.mjs": f"import plugin from 'astro-robots-txt'\n{config}",
        "public/robots.txt": STATIC,
    }


def gatsby(rng):
    def part():
        return some(rng, 0.7, policy=policies(rng)) | some(
            rng, 0.3, host=rng.choice([*URLS, None]), sitemap=rng.choice([*SITEMAPS, SITEMAPS[:2], None])
        )

    options = part() | some(rng, 0.4, env=some(rng, production=part(), development=part(), preview=part()))
    options |= some(rng, 0.1, output=rng.choice(["/robots.txt", "robots.txt", "/other.txt"]))
    resolve = rng.choice(["", "", "", "resolveEnv: () => 'preview'"])
    entry = f"{{resolve: 'gatsby-plugin-robots-txt', options: {{...{json.dumps(options)}, {resolve}}}}}"
    config = f"module.exports = {{siteMetadata: {{siteUrl: '{rng.choice(URLS)}'}}, plugins: [{entry}]}}"
    own = {"robots-txt.config.js": f"module.exports = {json.dumps({'policy': policies(rng)})}"}
    return {"gatsby-config.js": config, "static/robots.txt": STATIC} | some(rng, 0.1, **own)


def nuxt(rng):
    paths = PATHS[1:] * 3 + ["/"]

    def group():
        lists = {"allow": one_or_more(rng, PATHS[2:]), "disallow": one_or_more(rng, paths)}
        return some(rng, 0.7, userAgent=one_or_more(rng, AGENTS), **lists) | some(
            rng, 0.2, comment=["Why"], x=1
        )

    def rule():
        lists = {"Allow": one_or_more(rng, PATHS[2:]), "Disallow": one_or_more(rng, paths)}
        return some(rng, 0.7, UserAgent=rng.choice(AGENTS), **lists) | some(rng, 0.2, Sitemap=SITEMAPS[0])

    def options():
        return (
            some(rng, 0.4, allow=one_or_more(rng, PATHS[2:]), disallow=one_or_more(rng, paths))
            | some(
                rng,
                0.3,
                sitemap=one_or_more(rng, SITEMAPS),
                groups=[group() for _ in range(rng.randrange(3))],
            )
            | some(rng, 0.3, rules=rng.choice([rule(), [rule(), rule()]]))
            | some(rng, 0.1, blockAiBots=True, blockNonSeoBots=True, credits=False)
            | some(rng, 0.03, robotsTxt=False, enabled=False)
        )

    site = {"url": URLS[0]} | some(
        rng, 0.1, indexable=rng.random() < 0.5, env=rng.choice(["production", "qa"])
    )
    routes = some(rng, **{"/a/**": {"robots": False}, "/b/:id": {"robots": "noindex"}, "/c": {"ssr": False}})
    config = {"modules": [rng.choice(["@nuxtjs/robots", ["@nuxtjs/robots", options()]])], "site": site}
    config |= some(rng, 0.7, robots=options()) | some(
        rng, 0.2, routeRules=routes, **{"$production": {"robots": options()}}
    )
    if rng.random() < 0.25:
        config["modules"].append("@nuxtjs/i18n")
        strategy = rng.choice(["prefix", "no_prefix", "prefix_except_default"])
        config["i18n"] = {"locales": ["en", {"code": "fr"}], "defaultLocale": "en", "strategy": strategy}
    fields = [
        "User-agent: *",
        "user-agent: Bingbot",
        "Crawl-delay: 1",
        "# x",
        "Sitemap: /e.xml",
        "Allow: /open",
    ]
    lines = [*fields, *(f"Disallow: {path}" for path in PATHS[:6]), "Disalow: /typo # x", "Disallow /colon"]
    text = rng.choice(["\n", "\r\n"]).join([rng.choice(fields[:2]), *rng.choices(lines, k=5), ""])
    files = some(rng, 0.3, **dict.fromkeys(["public/robots.txt", "public/_robots.txt"], text))
    return {"nuxt.config.mjs": f"export default {json.dumps(config)}"} | (files or {"public/x": ""})


SITES = {
    "vite-plugin-sitemap": ("vite", vite),
    "astro-robots-txt": ("astro", astro),
    "gatsby-plugin-robots-txt": ("gatsby", gatsby),
    "@nuxtjs/robots": ("nuxt", nuxt),
}


def ours(folder):
    """The text that is served; None for none, or else UNDECIDED."""
    os.chdir(folder)
    output = io.TextIOWrapper(io.BytesIO())
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(io.TextIOWrapper(io.BytesIO())):
        status = robots_lint(["show", "--environment=production", "--format=json"])
    output.flush()
    sources = [] if status else json.loads(output.buffer.getvalue())["sources"]
    variants = [variant for source in sources if source["served"] != "no" for variant in source["variants"]]
    is_in_doubt = any(source["served"] == "unknown" for source in sources)
    if is_in_doubt or len(variants) > 1 or any(variant["undecided"] for variant in variants):
        return UNDECIDED
    return variants[0]["text"] if variants else None


def compare(package, modules, cases):
    framework, _ = SITES[package]
    version = json.loads((modules / package / "package.json").read_text())["version"]
    manifest = json.dumps({"dependencies": {framework: "5", package: version}})
    counts, differences = Counter(), []
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(name, str(number)) for number in range(len(cases))]
        for folder, files in zip(folders, cases, strict=True):
            for path, text in (files | {"package.json": manifest}).items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text, newline="")
        texts = [ours(folder) for folder in folders]  # first, as a build moves files
        Path(name, "node_modules").symlink_to(modules)
        Path(name, "plugins.mjs").write_text(HARNESS)
        subprocess.run(
            ["node", "plugins.mjs", framework, str(len(cases))], cwd=name, check=True, capture_output=True
        )
        results = json.loads(Path(name, "results.json").read_text())
        os.chdir(modules)
    for files, text, real in zip(cases, texts, results, strict=True):
        if text is UNDECIDED:
            counts["build fails" if "error" in real else "undecided"] += 1
        elif real == {"text": text}:
            counts["same"] += 1
        else:
            counts["differ"] += 1
            differences.append(f"{files}\nreal: {real}\nours: {text!r}")
    print(
        f"{package} {version}:", ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES), flush=True
    )
    return sorted(differences, key=len)


HARNESS = Path(__file__).with_suffix(".mjs").read_text()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("modules", type=lambda name: Path(name).absolute())
    parser.add_argument("packages", nargs="*", default=list(SITES))
    parser.add_argument("--cases", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_intermixed_args()
    failed = False
    for package in args.packages:
        rng = random.Random(f"{args.seed} {package}")
        differences = compare(package, args.modules, [SITES[package][1](rng) for _ in range(args.cases)])
        failed = failed or bool(differences)
        for difference in differences[:3]:
            print(difference)
    return failed


if __name__ == "__main__":
    sys.exit(main())
