"""Eleventy: what becomes /robots.txt, and the data that a template reads."""

import posixpath
import re
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from typing import TYPE_CHECKING

from robots_lint.files.paths import shown
from robots_lint.sources.frameworks.folder import (
    CannotTell,
    FrameworkFolder,
    FrameworkSite,
    as_string,
    as_strings,
)
from robots_lint.sources.frameworks.framework import Framework, SiteFile
from robots_lint.sources.frameworks.front_matter import front_matter
from robots_lint.sources.frameworks.js_config import JsConfig, is_unknown
from robots_lint.sources.frameworks.placement import Placement, not_served, when_used
from robots_lint.sources.source import Serving

if TYPE_CHECKING:
    from robots_lint.sources.templates.facts import Facts

_CONFIG = JsConfig(".eleventy", "eleventy.config")
_ENGINES = {"njk": "nunjucks", "liquid": "liquidjs", "ejs": "ejs"}


def _engine(name: str) -> str:
    return _ENGINES.get(name.rpartition(".")[2], "")


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if _engine(file.name):
        return _judge_template(site, file)
    if file.name not in ("robots.txt", "src/robots.txt") or _is_copied(site, file.name):
        return None
    advice = f'add addPassthroughCopy("{file.name}") to its config'
    return not_served(site, "Eleventy copies no file unless told to", advice)


def _is_copied(site: FrameworkSite, name: str) -> bool:
    if re.search(r"robots\.|txt|--config|cp ", site.scripts):
        return True
    # A file of a template format that has no engine is copied too.
    if any(re.search(r"(?:^|,)\s*txt\s*(?:,|$)", word) for word in _CONFIG.words(site)):
        return True
    try:
        calls = _CONFIG.method_calls(site)
    except CannotTell:
        if _CONFIG.names_robots_txt(site):
            return True
        raise
    copies = [arguments[0] for method, arguments in calls if method == "addPassthroughCopy" and arguments]
    sources = [source for copy in copies for source in _sources_for_root(copy)]
    if any(_covers(site.folder, source, name) for source in as_strings(sources)):
        return True
    if any(is_unknown(source) for source in sources) or any(method == "addPlugin" for method, _ in calls):
        label = shown(site.folder.locate(_CONFIG.name(site)))
        reason = f"only a plugin or a computed path in {label} could copy it"
        raise CannotTell(reason, f'add addPassthroughCopy("{name}") to it')
    return False


def _sources_for_root(copy: object) -> list[object]:
    """An object maps each source to its place in the output, which may be another folder."""
    if not isinstance(copy, dict):
        return [copy]
    return [source for source, target in copy.items() if as_string(target).strip("./") in ("", "robots.txt")]


def _covers(folder: FrameworkFolder, source: str, name: str) -> bool:
    """Whether the source of a copy, which is a file, a folder or a glob, has the file."""
    pattern = folder.name_of(source)
    if pattern == posixpath.dirname(name):
        return True
    if "{" in pattern or "(" in pattern:  # alternatives are not expanded
        return "txt" in pattern
    # Only `**` matches across folders.
    if "**" not in pattern and pattern.count("/") != name.count("/"):
        return False
    return fnmatchcase(name, pattern.replace("**/", "*"))


def _judge_template(site: FrameworkSite, file: SiteFile) -> Serving | None:
    page = _page(site.folder, file)
    if "permalink" in page or "eleventyComputed" in page or _has_data_file(site.folder, file.name):
        return None
    # One in a folder such as _includes/ is no page.
    if "/_" in f"/{file.name}" or "permalink" in _CONFIG.words(site):
        return None
    stem = posixpath.basename(file.name).rpartition(".")[0]
    reason = f"without a permalink, Eleventy writes it to {stem}/index.html"
    return not_served(site, reason, "add `permalink: /robots.txt` to its front matter")


def _page(folder: FrameworkFolder, file: SiteFile) -> dict[str, object]:
    matter, label = front_matter(file.data), shown(folder.locate(file.name))
    if not matter or matter.opener != b"---":
        return {}
    if matter.closer != b"---":
        raise CannotTell(f"Eleventy does not end the front matter of {label} at `...`", "end it with `---`")
    return matter.table("js-yaml", label)


def _has_data_file(folder: FrameworkFolder, name: str) -> bool:
    """Whether one for this template or for its folder may set any variable, such as the permalink."""
    parent, own_name = posixpath.split(name)
    starts = ("robots.", f"{posixpath.basename(parent)}.") if parent else ("robots.",)
    return any(other != own_name and other.startswith(starts) for other in folder.names(parent))


def _render(site: FrameworkSite, file: SiteFile) -> Placement:
    engine = _engine(file.name)
    if engine and not _has_data_file(site.folder, file.name):
        with suppress(CannotTell):  # with no facts, each variable is unknown
            if _CONFIG.words(site).isdisjoint(("addGlobalData", "eleventyComputed")):
                page = _page(site.folder, file)
                return Placement(engine=engine, facts=partial(_facts, site.folder, file.name, page))
    return Placement(engine=engine)


def _facts(folder: FrameworkFolder, name: str, page: dict[str, object]) -> "Facts":
    from robots_lint.sources.templates.facts import Facts

    data_folder = _data_folder(folder, name)
    names = folder.names(data_folder)
    stems = [data_name.partition(".")[0] for data_name in names]
    variables: dict[str, object] = {
        stem: when_used(partial(folder.data, f"{data_folder}/{data_name}"))
        for stem, data_name in zip(stems, names, strict=True)
        # Files of one stem are merged, and only JSON is read.
        if data_name == f"{stem}.json" and stems.count(stem) == 1
    }
    if "eleventyComputed" not in page:
        variables |= page
    return Facts(variables, path_function="url")


def _data_folder(folder: FrameworkFolder, name: str) -> str:
    """The nearest _data/ above a template."""
    while name:
        name = posixpath.dirname(name)
        if folder.has_folder(posixpath.join(name, "_data")):
            break
    return posixpath.join(name, "_data")


ELEVENTY = Framework("Eleventy", packages=("@11ty/eleventy",), judge=_judge, render=_render)
