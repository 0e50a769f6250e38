"""Jekyll: which files it copies, renders or wraps in a layout, and the settings that a page reads."""

import re
from fnmatch import fnmatchcase
from functools import partial

from robots_lint.sources.frameworks.detection import JEKYLL, Site
from robots_lint.sources.frameworks.folder import Folder, as_table
from robots_lint.sources.frameworks.front_matter import front_matter
from robots_lint.sources.frameworks.placement import Placement, beaten, not_served, served, under_base_path
from robots_lint.sources.names import ROBOTS_TXT
from robots_lint.sources.source import Serving
from robots_lint.sources.templates.facts import UNKNOWN, Address, CompleteTable, Facts
from robots_lint.text import encode

_DEEPEST_LAYOUT = 5


def place(site: Site, name: str, data: bytes) -> Placement:
    config_name = site.folder.first(("_config",), (".yml", ".yaml"))
    config = as_table(site.folder.data(config_name))
    others = "\n".join(
        site.folder.text(each)
        for each in site.folder.names()
        if each.startswith("_config") and each != config_name
    )
    folder = site.folder._replace(path=site.folder.locate(str(config.get("source") or ".").replace("\0", "")))
    name = site._replace(folder=folder).name_of(site.folder.locate(name))
    matter = front_matter(data)
    page = matter.table if matter else {}
    if str(page.get("permalink", name)).lstrip("/") != ROBOTS_TXT:
        is_sent_away = name == ROBOTS_TXT and re.fullmatch(r"[\w/.-]+", str(page["permalink"]))
        moved = not_served(site, "its permalink sends it elsewhere", "set `permalink: /robots.txt`")
        return Placement(moved if is_sent_away else served(site), engine="jekyll" if matter else "")
    page = _defaults(config, name) | page
    layouts = _layouts(folder, page.get("layout")) if matter else ()
    serving = served(site)
    base = str(config.get("baseurl") or "").strip("/")
    if matter and page.get("published") is False:
        serving = not_served(site, "Jekyll skips a page with published: false", "remove that line")
    elif (
        any(fnmatchcase(name, str(pattern)) for pattern in _listed(config.get("exclude")))
        and name not in _listed(config.get("include"))
        and "exclude" not in others
    ):
        serving = not_served(site, f"`exclude` in {config_name} lists it", "take it off that list")
    elif name != ROBOTS_TXT and folder.has_file(ROBOTS_TXT) and not folder.text(ROBOTS_TXT).startswith("---"):
        serving = beaten(site, site.name_of(folder.locate(ROBOTS_TXT)), "Jekyll copies {} over it")
    elif layouts:
        serving = _wrapped(site, str(page["layout"]))
    elif re.fullmatch(r"[\w/-]+", base) and "baseurl" not in others and not site.folder.has("CNAME"):
        serving = under_base_path(site, base, config_name)
    if not matter:
        return Placement(serving, JEKYLL)
    return Placement(serving, "", "jekyll", partial(_facts, folder, config, others, page), layouts)


def _wrapped(site: Site, layout: str) -> Serving:
    reason = f'Jekyll wraps it in the HTML of the layout "{layout}"'
    return not_served(site, reason, "add `layout: null` to the front matter", is_made=True)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _defaults(config: dict[str, object], name: str) -> dict[str, object]:
    """The front matter that the config gives a page. The narrowest scope wins."""
    found = []
    for entry in map(as_table, _listed(config.get("defaults"))):
        scope = as_table(entry.get("scope"))
        path = str(scope.get("path") or "").strip("/")
        if scope.get("type") in (None, "pages") and (not path or f"{name}/".startswith(f"{path}/")):
            found.append((len(path), "type" in scope, as_table(entry.get("values"))))
    return {
        key: value
        for *_, values in sorted(found, key=lambda each: (each[0], each[1]))
        for key, value in values.items()
    }


def _layouts(folder: Folder, name: object) -> tuple[bytes, ...]:
    """Only those of the site's own are evidence: a theme may well lack the name."""
    layouts: list[bytes] = []
    while (
        isinstance(name, str)
        and name.isprintable()
        and folder.has(f"_layouts/{name}.html")
        and len(layouts) < _DEEPEST_LAYOUT
    ):
        layouts.append(encode(folder.text(f"_layouts/{name}.html")))
        matter = front_matter(layouts[-1])
        name = matter and matter.table.get("layout")
    return tuple(layouts) if any(b"<" in layout for layout in layouts) else ()


def _facts(folder: Folder, config: dict[str, object], others: str, page: dict[str, object]) -> Facts:
    site = {
        key: value
        for key, value in config.items()
        if key not in others and key not in ("collections", "time")
    }
    url, base = (str(config.get(key) or "") for key in ("url", "baseurl"))
    site |= (
        {"url": Address(url), "baseurl": Address(base)}
        if url.startswith("http")
        else {"url": {}, "baseurl": Address(base)}
    )
    names = (name for name in folder.names("_data") if name.endswith((".yml", ".yaml", ".json")))
    site["data"] = {name.rpartition(".")[0]: partial(folder.data, f"_data/{name}") for name in names}
    return Facts(
        {"site": site, "page": page, "jekyll": CompleteTable(environment=UNKNOWN, version=UNKNOWN)},
        encode((url + base).rstrip("/")) * url.startswith("http"),
        path_function="" if base.strip("/") else "relative_url",
        built_in=r"jekyll\.environment",
    )
