"""Eleventy: what becomes /robots.txt, and the data that a template reads."""

import posixpath
import re
from functools import partial

from robots_lint.sources.frameworks.detection import Site
from robots_lint.sources.frameworks.folder import Folder
from robots_lint.sources.frameworks.front_matter import front_matter
from robots_lint.sources.frameworks.placement import Placement, not_served, served
from robots_lint.sources.names import ROBOTS_TXT, SCRIPT_ENDINGS
from robots_lint.sources.templates.facts import Facts

_ENGINES = {"njk": "nunjucks", "liquid": "liquidjs", "ejs": "ejs"}


def place(site: Site, name: str, data: bytes) -> Placement:
    folder, serving = site.folder, served(site)
    config = folder.text(folder.first(("eleventy.config", ".eleventy"), SCRIPT_ENDINGS))
    parent, own = posixpath.split(name)
    engine = _ENGINES.get(own.rpartition(".")[2], "")
    if not engine:
        is_copied = re.search(r"(?i)passthrough|txt|plugin|import|require", config) or re.search(
            r"robots\.|txt|--config|cp ", site.scripts
        )
        if own == ROBOTS_TXT and parent in ("", "src") and not is_copied:
            serving = not_served(
                site,
                "Eleventy copies no file unless told to",
                f'add addPassthroughCopy("{name}") to its config',
            )
        return Placement(serving)
    matter = front_matter(data)
    # A data file beside the template, or above it, may set the permalink.
    beside = [
        each
        for each in folder.names(parent)
        if each != own and each.startswith(("robots.", f"{posixpath.basename(parent)}."))
    ]
    if (
        not (matter and b"permalink" in matter.text)
        and not beside
        and "permalink" not in config
        and "/_" not in f"/{name}"
    ):
        where = f"{own.rpartition('.')[0]}/index.html"
        serving = not_served(
            site,
            f"without a permalink, Eleventy writes it to {where}",
            "add `permalink: /robots.txt` to its front matter",
        )
    is_overridable = beside or re.search("addGlobalData|eleventyComputed", config)
    page = matter.table if matter else {}
    return Placement(
        serving, engine=engine, facts=Facts if is_overridable else partial(_facts, folder, name, page)
    )


def _facts(folder: Folder, name: str, page: dict[str, object]) -> Facts:
    parts = name.split("/")
    above = ("/".join([*parts[:depth], "_data"]) for depth in range(len(parts) - 1, -1, -1))
    data = next(filter(folder.has_folder, above), "_data")
    names = folder.names(data)
    stems = [each.partition(".")[0] for each in names]
    tables: dict[str, object] = {
        stem: partial(folder.data, f"{data}/{each}")
        for stem, each in zip(stems, names, strict=True)
        if each == f"{stem}.json" and stems.count(stem) == 1
    }
    return Facts(tables | ({} if "eleventyComputed" in page else page), path_function="url")
