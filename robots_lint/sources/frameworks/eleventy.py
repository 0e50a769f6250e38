"""Eleventy: what becomes /robots.txt, and the data that a template reads."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING

from robots_lint.files.paths import ROBOTS_TXT, shown
from robots_lint.sources.frameworks.copying import copied_to_root
from robots_lint.sources.frameworks.folder import (
    CannotTell,
    FrameworkFolder,
    FrameworkSite,
    as_string,
    as_table,
)
from robots_lint.sources.frameworks.framework import Framework, SiteFile
from robots_lint.sources.frameworks.front_matter import front_matter, pages_naming_robots_txt
from robots_lint.sources.frameworks.js_config import JsConfig, is_unknown
from robots_lint.sources.frameworks.layers import Layer, Stage, also_answers, answers, turns_away, unreadable
from robots_lint.sources.frameworks.placement import Placement, not_served, when_used
from robots_lint.sources.source import Serving

if TYPE_CHECKING:
    from robots_lint.sources.templates.facts import Facts

_STEMS = (".eleventy", "eleventy.config")
_CONFIG = JsConfig(*_STEMS)
_EXPORTED_SETTINGS = JsConfig(*_STEMS, export="config")
_ENGINES = {"njk": "nunjucks", "liquid": "liquidjs", "ejs": "ejs"}
_DATA_FILES = (".11tydata.js", ".11tydata.cjs", ".11tydata.mjs", ".11tydata.json", ".json")


def _engine(name: str) -> str:
    return _ENGINES.get(name.rpartition(".")[2], "")


@cache
def _returned_settings() -> JsConfig:
    from robots_lint.sources.javascript.packages import STAND_IN
    from robots_lint.sources.symbolic.values import Unknown

    return JsConfig(*_STEMS, arguments=[Unknown("the config's argument", (0, 0), STAND_IN)])


def _calls(site: FrameworkSite, method: str) -> list[list[object]]:
    """The arguments of each call of a method of the config's argument."""
    return [arguments for name, arguments in _CONFIG.method_calls(site) if name == method and arguments]


def _folder(site: FrameworkSite, key: str, default: str) -> str:
    """A key of `dir`, which can be set in four ways. All but `input` start from the input folder."""
    if key == "input" and (flag := re.search(r"--input[= ]['\"]?([\w./-]+)", site.scripts)):
        return site.folder.name_of(flag[1])
    words, setter = _CONFIG.words(site), f"set{key.title()}Directory"
    values = [as_string(arguments[0]) for arguments in _calls(site, setter)] if setter in words else []
    # A config that only passes on what it imports has no words of its own.
    if key in words or "addPassthroughCopy" not in words or "dir" in words:
        is_exported = re.search(r"\bexports?\b[^=]{0,200}\bconfig\b", site.folder.text(_CONFIG.name(site)))
        values.append(_EXPORTED_SETTINGS.decide(site, f"dir.{key}", as_string) if is_exported else "")
        values.append(values[-1] or _returned_settings().decide(site, f"dir.{key}", as_string))
    return site.folder.name_of(next(filter(None, values), default))


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    extensions = tuple(f".{extension}" for extension in _ENGINES)
    pages = {name: _page(site.folder, name) for name in pages_naming_robots_txt(site.folder, extensions)}
    templates = [name for name, page in pages.items() if _permalink(page) == ROBOTS_TXT]
    templates = [name for name in templates if _is_input(site, name) and not _why_skipped(site, name)]
    for name in site.mentions:
        if re.search(r"\.11ty\.[cm]?js$", name) and "permalink" in site.folder.text(name):
            reason = f"{name} can make robots.txt, and JavaScript templates are not read"
            yield unreadable(name, None, reason, stage=Stage.FILES)
    yield from map(answers, templates)
    if templates and (layout := _html_layout(site, templates[0], pages[templates[0]])):
        reason = f'Eleventy wraps it in the HTML of the layout "{layout}"'
        advice = "add `layout: false` to the front matter"
        yield turns_away(templates[0], (0, 0), reason, advice, stage=Stage.CONFIG)
    # It copies while it renders, so either can come last.
    with suppress(CannotTell):  # `_judge` reports it for each file that it bears on
        yield from map(also_answers, _copies(site))


def _permalink(page: dict[str, object]) -> str:
    return posixpath.normpath(as_string(page.get("permalink"))).lstrip("/")


def _is_input(site: FrameworkSite, name: str) -> bool:
    with suppress(CannotTell):  # a template is hardly ever outside
        return name.startswith(posixpath.join(_folder(site, "input", "."), ""))
    return True


def _why_skipped(site: FrameworkSite, name: str) -> Serving | None:
    if posixpath.basename(name) in re.split(r"[\s/]", site.folder.text(".eleventyignore")):
        return not_served(site, ".eleventyignore lists it", "take it off that list")
    with suppress(CannotTell):  # `_judge` reports it
        words, extension = _CONFIG.words(site), name.rpartition(".")[2]
        has_list = {"templateFormats", "setTemplateFormats"} & words and "md" in words
        if has_list and not any(extension in word.split(",") for word in words):
            return not_served(
                site, f"Eleventy's template formats do not include {extension}", f'add "{extension}" to them'
            )
    return None


def _copies(site: FrameworkSite) -> list[str]:
    """The files that a passthrough copy puts at /robots.txt."""
    from robots_lint.sources.servers.evidence import robots_files

    names = [name for name in robots_files(site) if not _engine(name)]
    if not names:
        return []
    found = []
    # A file of a template format that has no engine is copied too.
    words = [*_CONFIG.words(site), *re.findall(r"--formats[= ](\S+)", site.scripts)]
    if any(re.search(r"(?:^|,)\s*txt\s*(?:,|$)", word) for word in words):
        found.append(posixpath.join(_folder(site, "input", "."), ROBOTS_TXT))
    for copy, *_ in _calls(site, "addPassthroughCopy"):
        for source, target in (as_table(copy) or {as_string(copy): True}).items():
            found += [name for name in names if source and _lands_at_root(site, name, source, target)]
    return [name for name in names if name in found]


def _lands_at_root(site: FrameworkSite, name: str, source: str, target: object) -> bool:
    pattern = site.folder.name_of(source)
    if isinstance(target, str):
        target = posixpath.normpath(f"/{target.lstrip('/')}")
        if pattern == name:
            return target == f"/{ROBOTS_TXT}" or (target == "/" and posixpath.basename(name) == ROBOTS_TXT)
        return target == "/" and copied_to_root(pattern, name)
    # With no target, a file keeps its path, less the input folder.
    if target is not True or not copied_to_root(pattern, name):
        return False
    return name == ROBOTS_TXT or posixpath.dirname(name) == _folder(site, "input", ".")


def _html_layout(site: FrameworkSite, name: str, page: dict[str, object]) -> str:
    """The name of the layout that wraps a template, if it has one with any markup."""
    layout = as_string(page["layout"] if "layout" in page else _inherited_layout(site, name))
    if not layout:
        return ""
    aliases = {as_string(call[0]): as_string(call[-1]) for call in _calls(site, "addLayoutAlias")}
    stem = aliases.get(layout, layout)
    folders = [_folder(site, "layouts", "_includes"), _folder(site, "includes", "_includes")]
    stems = [posixpath.join(_folder(site, "input", "."), folder, stem) for folder in folders]
    text = site.folder.read(site.folder.first(stems, ("", ".njk", ".liquid", ".html", ".ejs", ".webc")))
    if re.fullmatch(rb"\s*\{\{-? *content *(?:\| *safe *)?-?\}\}\s*", text):
        return ""
    if b"<" not in text:
        reason = f'what the layout "{layout}" puts around it is not read'
        raise CannotTell(reason, "add `layout: false` to the front matter", name, (0, 0))
    return layout


def _inherited_layout(site: FrameworkSite, name: str) -> object:
    """From the data files of the template and of its folders, the nearest first, or else from global data."""
    stems, folder = [name.rpartition(".")[0]], posixpath.dirname(name)
    while folder:
        stems.append(f"{folder}/{posixpath.basename(folder)}")
        folder = posixpath.dirname(folder)
    for data_file in (JsConfig(stem, extensions=[extension]) for stem in stems for extension in _DATA_FILES):
        if data_file.may_set(site, "layout"):
            return data_file.decide(site, "layout", as_string)
    if {"addGlobalData", "layout"} <= _CONFIG.words(site):
        for key, *value in _calls(site, "addGlobalData"):
            if key == "layout":
                return "(computed)" if is_unknown(value[0]) else value[0]
    data_file = JsConfig(
        f"{_data_folder(site.folder, name)}/layout", extensions=(".js", ".cjs", ".mjs", ".json")
    )
    return data_file.decide(site, "", as_string)


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if _engine(file.name):
        return _judge_template(site, file.name)
    if posixpath.basename(file.name) != ROBOTS_TXT or file.is_built:
        return None
    if re.search(r"robots\.|--config|cp (?:-|\S*\*)", site.scripts):
        return None
    try:
        _copies(site)
        copies = _calls(site, "addPassthroughCopy")
    except CannotTell:
        if _CONFIG.names_robots_txt(site):
            return None
        raise
    usual_folders = {"", "src", "public", "static"} - {_folder(site, "output", "_site")}
    if posixpath.dirname(file.name) not in usual_folders and not _is_input(site, file.name):
        return None
    advice = f'add addPassthroughCopy({{ "{file.name}": "robots.txt" }}) to its config'
    is_computed = any(is_unknown(part) for copy, *_ in copies for part in (copy, *as_table(copy).values()))
    if is_computed or _calls(site, "addPlugin"):
        label = shown(site.folder.locate(_CONFIG.name(site)))
        raise CannotTell(f"only a plugin or a computed path in {label} could copy it", advice)
    return not_served(site, "Eleventy copies no file to the root unless told to", advice)


def _judge_template(site: FrameworkSite, name: str) -> Serving | None:
    page, advice = _page(site.folder, name), "add `permalink: /robots.txt` to its front matter"
    if _permalink(page) == ROBOTS_TXT and not _is_input(site, name):
        folder = _folder(site, "input", ".")
        return not_served(site, f"Eleventy reads only the templates in {folder}/", f"move it to {folder}/")
    if _permalink(page) == ROBOTS_TXT or "eleventyComputed" in page:
        return _why_skipped(site, name)
    if "permalink" in page:
        if "{" in _permalink(page):
            return None
        return not_served(site, "its permalink is not /robots.txt", "set `permalink: /robots.txt`")
    # One in a folder such as _includes/ is no page.
    if _has_data_file(site.folder, name) or "/_" in f"/{name}" or "permalink" in _CONFIG.words(site):
        return None
    stem = posixpath.basename(name).rpartition(".")[0]
    return not_served(site, f"without a permalink, Eleventy writes it to {stem}/index.html", advice)


def _page(folder: FrameworkFolder, name: str) -> dict[str, object]:
    matter, label = front_matter(folder.read(name)), shown(folder.locate(name))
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
            words = _CONFIG.words(site)
            added = [call[0] for call in _calls(site, "addGlobalData")] if "addGlobalData" in words else []
            if "eleventyComputed" not in words and not any(map(is_unknown, added)):
                page, keys = (
                    _page(site.folder, file.name),
                    {as_string(key).partition(".")[0] for key in added},
                )
                return Placement(engine=engine, facts=partial(_facts, site.folder, file.name, page, keys))
    return Placement(engine=engine)


def _facts(folder: FrameworkFolder, name: str, page: dict[str, object], added: set[str]) -> "Facts":
    """`added` has the keys of global data that the config sets."""
    from robots_lint.sources.templates.facts import Facts

    data_folder = _data_folder(folder, name)
    names = folder.names(data_folder)
    stems = [data_name.partition(".")[0] for data_name in names]
    variables: dict[str, object] = {
        stem: when_used(partial(folder.data, f"{data_folder}/{data_name}"))
        for stem, data_name in zip(stems, names, strict=True)
        # Files of one stem are merged, and only JSON is read.
        if data_name == f"{stem}.json" and stems.count(stem) == 1 and stem not in added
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


ELEVENTY = Framework("Eleventy", packages=("@11ty/eleventy",), layers=_layers, judge=_judge, render=_render)
