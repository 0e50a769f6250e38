"""Measure a whole `--site-dir` run against html.parser only parsing the same pages.

    python benchmarks/site_dir.py

Needs what run.py needs.
"""

import random
import tempfile
from html.parser import HTMLParser
from pathlib import Path

from run import COMMAND, WORDS, as_file, make_rules, row, run, side_by_side

PAGES = 2_000
PAGE_SIZE = 50_000
ORIGIN = "https://example.com"
HEAD = """<!doctype html><html lang="{locale}"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width,initial-scale=1"><meta name="description" content="{title}">
<link rel="canonical" href="{origin}/{locale}/{path}"><link rel="icon" href="{up}assets/favicon.png">
<link rel="alternate" hreflang="en" href="{origin}/en/{path}">
<link rel="alternate" hreflang="de" href="{origin}/de/{path}">
<meta property="og:image" content="{origin}/cards/{locale}/{path}card.png">
<link rel="stylesheet" href="{up}assets/main.css"><link rel="preload" as="font" href="{up}assets/text.woff2">
<script type="module" src="{up}assets/main.js"></script>
<script type="application/ld+json">{{"@type": "Article", "headline": "{title}"}}</script></head><body>
"""


def make_page(locale, path, paths, rng):
    """A page of a manual: a menu of 100 relative links, then text with links, code and images."""
    up = "../" * (path.count("/") + 1)
    parts = [
        HEAD.format(origin=ORIGIN, locale=locale, path=path, title=path, up=up),
        '<nav><ul class="menu">',
    ]
    parts += (
        f'<li class="item"><a class="link" href="{up}{locale}/{other}"><span>{other}</span></a></li>\n'
        for other in paths[:100]
    )
    parts.append("</ul></nav><main>")
    size = sum(map(len, parts))
    while size < PAGE_SIZE:
        a, b, c, d = (" ".join(rng.choices(WORDS, k=length)) for length in (3, 45, 2, 45))
        image = f"figure-{len(parts)}"
        figure = f'<img src="{image}.png" srcset="{image}.png 1x, {image}@2x.png 2x" alt="{a}">'
        if len(parts) % 6:
            figure = ""
        parts.append(
            f'<section><h2 id="s{size}">{a}<a href="#s{size}">#</a></h2><p>{b} <code>{c}</code> &amp; '
            f'<a href="/{locale}/{rng.choice(paths)}">{c}</a> {d}</p>{figure}</section>\n'
        )
        size += len(parts[-1])
    return "".join(parts) + "</main></body></html>\n"


def make_site(dist, pages, rng):
    paths = [f"{'/'.join(rng.sample(WORDS, 2))}/page-{number}/" for number in range(pages // 2)]
    urls = []
    for locale in ("en", "de"):
        for path in paths:
            (dist / locale / path).mkdir(parents=True)
            (dist / locale / path / "index.html").write_text(make_page(locale, path, paths, rng))
            urls.append(f"<url><loc>{ORIGIN}/{locale}/{path}</loc></url>\n")
    (dist / "sitemap.xml").write_text(f"<urlset>\n{''.join(urls)}</urlset>\n")
    # The last three give findings, so that their advice is timed too.
    faulty = ["Disallow: /assets/main", "Disallow: /de/blog/", "Disallow: /admin/"]
    (dist / "robots.txt").write_text(as_file([*make_rules(37, rng), *faulty]))


def parse_only(dist):
    for page in dist.rglob("*.html"):
        parser = HTMLParser()
        parser.feed(page.read_text())
        parser.close()


def measure(folder):
    root = folder / "built"
    make_site(root / "dist", PAGES, random.Random(0))
    peaks = []
    slow, fast = side_by_side(
        lambda: parse_only(root / "dist"),
        lambda: peaks.append(run(COMMAND, "--site-dir=dist", "--fail-on=warning", cwd=root, codes=(1,))),
        3,
    )
    detail = f"{slow:.1f} / {fast:.1f} s, {max(peaks):.0f} MB at most"
    row(f"html.parser / --site-dir, {PAGES:,} pages", f"{slow / fast:.1f}x", ">= 4", slow / fast >= 4, detail)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        measure(Path(name))
