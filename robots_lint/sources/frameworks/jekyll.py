"""Jekyll: which files it copies, renders or wraps in a layout, and the settings that a page reads."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING

from robots_lint.files.paths import ROBOTS_TXT, shown
from robots_lint.protocol.lines import bom_length
from robots_lint.sources.environments import is_production
from robots_lint.sources.frameworks.folder import (
    CannotTell,
    DataTable,
    FrameworkFolder,
    FrameworkSite,
    as_list,
    as_string,
    as_strings,
    as_table,
    words_in,
)
from robots_lint.sources.frameworks.framework import Framework, SiteFile, StaticFolder
from robots_lint.sources.frameworks.front_matter import front_matter, pages_naming_robots_txt
from robots_lint.sources.frameworks.layers import (
    Layer,
    Stage,
    answers,
    base_path,
    turns_away,
    under_base_path,
)
from robots_lint.sources.frameworks.placement import Placement, not_served, when_used
from robots_lint.sources.frameworks.settings import (
    built_in_text,
    layers_naming_config,
    span_of,
    text_of_absent_theme,
)
from robots_lint.sources.frameworks.site_files import with_sitemaps
from robots_lint.sources.site_facts import ANY_PAGE, SITEMAP_XML, SiteFacts
from robots_lint.sources.source import Serving
from robots_lint.text import encode

if TYPE_CHECKING:
    from robots_lint.sources.templates.facts import Facts

_NAME = "Jekyll"
_YAML = "psych"
_CONFIG_EXTENSIONS = (".yml", ".yaml", ".toml")
_SITEMAP_PLUGIN = "jekyll-sitemap"
_PAGE_EXTENSIONS = (".txt", ".html", ".liquid", ".md", ".markdown")
# Jekyll's default and those of GitHub Pages. Another theme can bring a page in its assets/.
_THEMES_WITHOUT_ROBOTS_TXT = r"|minima|jekyll/minima(?:@.*)?|pages-themes/.*"
_DEEPEST_LAYOUT = 5
_REMOVE_BOM = "save it without the byte order mark, which hides its front matter"


def _detect(folder: FrameworkFolder) -> bool:
    return bool(folder.first(["_config"], _CONFIG_EXTENSIONS)) and not folder.has(".nojekyll")


class _JekyllSite:
    def __init__(self, folder: FrameworkFolder) -> None:
        self.folder = folder
        self.config_name = folder.first(["_config"], _CONFIG_EXTENSIONS)
        self.config = as_table(folder.data(self.config_name, _YAML))
        self.source = folder.subfolder(as_string(self.config.get("source")))

    def other_configs(self, *, for_production: bool = False) -> dict[str, DataTable]:
        """Those that a build may add with --config."""
        names = [
            name for name in self.folder.names() if name.startswith("_config") and name != self.config_name
        ]
        names = [name for name in names if not self.folder.is_local(name)]
        if for_production:
            names = [name for name in names if any(is_production(word) for word in re.split(r"[\W_]", name))]
        return {
            name: as_table(self.folder.data(name, _YAML))
            for name in names
            if name.endswith(_CONFIG_EXTENSIONS)
        }

    def name_of(self, file: SiteFile) -> str:
        """From the source folder."""
        return self.source.name_of(self.folder.locate(file.name))

    def page(self, file: SiteFile) -> DataTable:
        """A page's front matter, over the defaults that the config gives it."""
        return _defaults(self.config, self.name_of(file)) | _own_settings(self.folder, file.name, file.data)

    def layouts(self, page: DataTable) -> tuple[bytes, ...]:
        """Only the site's own layouts are evidence: a theme may well lack the name."""
        layouts: list[bytes] = []
        name = as_string(page.get("layout"))
        folder = self.source.subfolder(as_string(self.config.get("layouts_dir")) or "_layouts")
        while name and folder.has(f"{name}.html") and len(layouts) < _DEEPEST_LAYOUT:
            layouts.append(encode(folder.text(f"{name}.html")))
            name = as_string(_own_settings(folder, f"{name}.html", layouts[-1]).get("layout"))
        return tuple(layouts) if any(b"<" in layout for layout in layouts) else ()


def _is_page(data: bytes) -> bool:
    """Jekyll copies any other file, even one that only has a byte order mark before the dashes."""
    return re.match(rb"---[ \t\r]*\n", data) is not None


def _is_page_but_for_bom(data: bytes) -> bool:
    return bom_length(data) > 0 and _is_page(data[bom_length(data) :])


def _own_settings(folder: FrameworkFolder, name: str, data: bytes) -> DataTable:
    matter = front_matter(data) if _is_page(data) else None
    return matter.table(_YAML, shown(folder.locate(name))) if matter else {}


def _defaults(config: DataTable, name: str, kind: str | None = "pages") -> DataTable:
    """The narrowest scope wins. A file that is only copied has no kind."""
    matching = []
    for entry in as_list(config.get("defaults")):
        scope = as_table(as_table(entry).get("scope"))
        path = as_string(scope.get("path")).lstrip("/")
        if scope.get("type") in (None, kind) and (name.startswith(path) or fnmatchcase(name, path)):
            matching.append(((len(path), "type" in scope), as_table(as_table(entry).get("values"))))
    merged: DataTable = {}
    for _, values in sorted(matching, key=lambda pair: pair[0]):
        merged |= values
    return merged


def _is_excluded(config: DataTable, name: str) -> bool:
    """Jekyll tests each folder on the way, and then the file."""
    include = as_strings(config.get("include"))
    exclude = set(as_strings(config.get("exclude"))).difference(include)

    def matches(patterns: set[str] | list[str], entry: str) -> bool:
        relative = (pattern.removeprefix("/") for pattern in patterns)
        return any(entry.startswith(pattern) or fnmatchcase(entry, pattern) for pattern in relative)

    if name in [pattern.removeprefix("/") for pattern in include]:
        return False
    entries = accumulate(name.split("/"), lambda folder, child: f"{folder}/{child}")
    return any(
        matches(exclude, entry) and not matches(include, entry.rpartition("/")[2]) for entry in entries
    )


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    jekyll, folder = _JekyllSite(site.folder), site.folder
    names = [
        folder.name_of(jekyll.source.locate(ROBOTS_TXT)),
        *pages_naming_robots_txt(folder, _PAGE_EXTENSIONS),
    ]
    files = [
        SiteFile(name, folder.read(name), None, False)
        for name in dict.fromkeys(names)
        if folder.has_file(name)
    ]
    files = [
        file for file in files if _url(jekyll, file) == ROBOTS_TXT and not _why_skipped(site, jekyll, file)
    ]
    for file in files:
        yield answers(file.name, "Jekyll writes {} over it")
    page = jekyll.page(files[0]) if files and _is_page(files[0].data) else {}
    layout, has_theme = as_string(page.get("layout")), not {"theme", "remote_theme"}.isdisjoint(jekyll.config)
    if jekyll.layouts(page) or (
        has_theme and layout == "default" and not jekyll.source.has("_layouts/default.html")
    ):
        reason = f'Jekyll wraps it in the HTML of the layout "{layout}"'
        advice = "add `layout: null` to the front matter"
        yield turns_away(files[0].name, (0, 0), reason, advice, stage=Stage.CONFIG)
    if base := _base_path(jekyll):
        yield under_base_path(jekyll.config_name, span_of(folder, jekyll.config_name, "baseurl"), base)
    elif not files:
        yield from _sitemap_plugin(jekyll)


def _url(jekyll: _JekyllSite, file: SiteFile) -> str:
    """Without the first slash."""
    page = jekyll.page(file) if _is_page(file.data) else {}
    return (as_string(page.get("permalink")) or jekyll.name_of(file)).lstrip("/")


def _sitemap_plugin(jekyll: _JekyllSite) -> Iterator[Layer]:
    config, name = jekyll.config, jekyll.config_name
    if _SITEMAP_PLUGIN not in as_strings(config.get("plugins", config.get("gems"))):
        name = "Gemfile"
        if not _is_in_plugin_group(jekyll.folder.text(name)):
            return
    span, url = span_of(jekyll.folder, name, _SITEMAP_PLUGIN), as_string(config.get("url")).rstrip("/")
    reader = built_in_text(
        span, ROBOTS_TXT, "Sitemap: ", url if url.startswith("http") else None, "/sitemap.xml\n"
    )
    theme = as_string(config.get("remote_theme") or config.get("theme"))
    if not re.fullmatch(_THEMES_WITHOUT_ROBOTS_TXT, theme):
        reader = text_of_absent_theme(span, theme)
    yield answers(name, stage=Stage.FALLBACK, reader=reader, advice="")


def _is_in_plugin_group(gemfile: str) -> bool:
    """Jekyll loads the gems of this group, whatever its config lists."""
    is_inside = False
    for line in gemfile.splitlines():
        words = re.findall(r"[\w-]+", line.partition("#")[0])
        if words[:1] in (["group"], ["end"]):
            is_inside = "jekyll_plugins" in words
        elif _SITEMAP_PLUGIN in words and (is_inside or "jekyll_plugins" in words):
            return True
    return False


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.program or file.is_built:
        return None
    if not _is_page(file.data) and posixpath.basename(file.name) != ROBOTS_TXT:
        if _is_page_but_for_bom(file.data):
            return not_served(site, "Jekyll copies it under its own name", _REMOVE_BOM)
        return None
    jekyll = _JekyllSite(site.folder)
    name, url = jekyll.name_of(file), _url(jekyll, file)
    if url == ROBOTS_TXT or (file.name == ROBOTS_TXT and name.startswith("../")):
        return _why_skipped(site, jekyll, file)
    if name == ROBOTS_TXT and re.fullmatch(r"[\w/.-]+", url):
        return not_served(site, "its permalink sends it elsewhere", "set `permalink: /robots.txt`")
    # Beside an index, the file is another site's: any repository can have a _config.yml for its README.
    is_alone = not any(other.startswith("index.") for other in jekyll.source.names(posixpath.dirname(name)))
    is_a_site = any(map(jekyll.source.has, ("_posts", "_layouts", "index.md", "index.markdown")))
    is_misplaced = (
        is_a_site and is_alone and re.fullmatch(r"(?:static|public|pages|_includes)/robots\.txt", name)
    )
    if name.startswith("_") and is_misplaced:
        return _why_skipped(site, jekyll, file)
    if name == f"assets/{ROBOTS_TXT}" or is_misplaced:
        return not_served(site, f"Jekyll puts it at /{url}", "move it to the top of the site")
    return None


def _why_skipped(site: FrameworkSite, jekyll: _JekyllSite, file: SiteFile) -> Serving | None:
    name = jekyll.name_of(file)
    if name.startswith("../"):
        return _judge_outside_source(site, jekyll)
    folder = name.partition("/")[0]
    is_read = words_in([jekyll.config.get(key) for key in ("include", "collections", "collections_dir")])
    if folder.startswith("_") and not any(folder.strip("_").lower() in word for word in (*is_read, "posts")):
        return not_served(site, f"Jekyll makes no pages from {folder}/", "move it to the top of the site")
    return _judge_published(site, jekyll, file) or _judge_exclusion(site, jekyll, name)


def _judge_outside_source(site: FrameworkSite, jekyll: _JekyllSite) -> Serving | None:
    if site.folder.has("index.html"):  # the built site may be committed here
        return None
    source = site.folder.name_of(jekyll.source.path)
    reason = f"`source` in {jekyll.config_name} makes Jekyll read only the files in {source}/"
    return not_served(site, reason, f"move it to {source}/")


def _judge_published(site: FrameworkSite, jekyll: _JekyllSite, file: SiteFile) -> Serving | None:
    """Jekyll asks only the front matter of a page, and only the defaults of a file that it copies."""
    if _is_page(file.data):
        published = _own_settings(site.folder, file.name, file.data).get("published", True)
        if published in (False, None) and not jekyll.config.get("unpublished"):
            return not_served(site, "Jekyll skips a page with published: false", "remove that line")
    elif _defaults(jekyll.config, ROBOTS_TXT, None).get("published") is False:
        reason = f"`defaults` in {jekyll.config_name} gives it published: false, so Jekyll does not copy it"
        return not_served(site, reason, "narrow that scope")
    return None


def _judge_exclusion(site: FrameworkSite, jekyll: _JekyllSite, name: str) -> Serving | None:
    is_excluded = _is_excluded(jekyll.config, name)
    for other_name, other in jekyll.other_configs(for_production=True).items():
        if _is_excluded(jekyll.config | other, name) != is_excluded:
            reason = f"{jekyll.config_name} and {other_name} disagree on whether `exclude` lists it"
            raise CannotTell(reason, "make them agree")
    if not is_excluded:
        return None
    reason = f"`exclude` in {jekyll.config_name} lists it, or the start of its name"
    return not_served(site, reason, "take it off that list, or add it to `include`")


def _base_path(jekyll: _JekyllSite) -> str:
    base = base_path(jekyll.config.get("baseurl"))
    if not re.fullmatch(r"[\w/-]+", base) or jekyll.folder.has("CNAME"):
        return ""
    return "" if any("baseurl" in other for other in jekyll.other_configs().values()) else base


def _render(site: FrameworkSite, file: SiteFile) -> Placement:
    if file.is_built:
        return Placement()
    try:
        jekyll = _JekyllSite(site.folder)
        if _is_page(file.data):
            page = jekyll.page(file)
            layouts = jekyll.layouts(page)
            return Placement(engine="jekyll", facts=partial(_facts, jekyll, page), layouts=layouts)
        name = jekyll.name_of(file)
    except CannotTell:  # `_judge` reports it
        if _is_page(file.data):
            return Placement(engine="jekyll")
        name = file.name
    if name != ROBOTS_TXT:
        return Placement()
    if _is_page_but_for_bom(file.data):
        return Placement(copier=_NAME, cure=_REMOVE_BOM)
    return Placement(copier=_NAME, cure="start it with two lines of `---`")


def _facts(jekyll: _JekyllSite, page: DataTable) -> "Facts":
    from robots_lint.sources.templates.facts import UNKNOWN, CompleteTable, Facts

    url, base = (as_string(jekyll.config.get(key)) for key in ("url", "baseurl"))
    variables = {
        "site": when_used(partial(_site_variable, jekyll)),
        "page": page,
        "jekyll": CompleteTable(environment=UNKNOWN, version=UNKNOWN),
    }
    return Facts(
        variables,
        encode((url + base).rstrip("/")) if url.startswith("http") else b"",
        path_function="" if base.strip("/") else "relative_url",
        built_in=r"jekyll\.environment",
        only_production=True,
    )


def _site_variable(jekyll: _JekyllSite) -> DataTable:
    """A key that another config may override is not known."""
    from robots_lint.sources.templates.facts import Address

    unknown_keys = {"collections", "time"}.union(*jekyll.other_configs().values())
    site = {key: value for key, value in jekyll.config.items() if key not in unknown_keys}
    url = as_string(jekyll.config.get("url"))
    site["url"] = Address(url) if url.startswith("http") else {}
    site["baseurl"] = Address(as_string(jekyll.config.get("baseurl")))
    data_folder = as_string(jekyll.config.get("data_dir")) or "_data"
    site["data"] = {
        name.rpartition(".")[0]: when_used(partial(jekyll.source.data, f"{data_folder}/{name}", _YAML))
        for name in jekyll.source.names(data_folder)
        if name.endswith((".yml", ".yaml", ".json"))
    }
    return site


def _site_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    """Without the plugin, a theme can bring a sitemap."""
    jekyll = _JekyllSite(site.folder)
    is_overridden = site.folder.has("CNAME") or any(
        "url" in other for other in jekyll.other_configs().values()
    )
    facts = facts.with_address(jekyll.config.get("url"), is_sure=not is_overridden)
    if base_path(jekyll.config.get("baseurl")) or not any(_sitemap_plugin(jekyll)):
        return facts
    return with_sitemaps(site, facts._replace(routes=[ANY_PAGE]), [f"/{SITEMAP_XML}"])


JEKYLL = Framework(
    _NAME,
    detect=_detect,
    is_fallback=True,
    words=(_SITEMAP_PLUGIN,),
    output_folders=("_site",),
    static=StaticFolder(
        "", configured=lambda site: [site.folder.name_of(_JekyllSite(site.folder).source.path)]
    ),
    layers=partial(layers_naming_config, _layers, _SITEMAP_PLUGIN),
    judge=_judge,
    render=_render,
    site_urls=_site_urls,
)
