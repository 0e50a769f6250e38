"""The value that describes a framework.

Every run imports every framework's module. So a module imports the evaluator and the template reader
inside the functions that need them, and their types only for the type checker.
"""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.sources.frameworks.folder import FrameworkFolder, FrameworkSite
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer, answers
from robots_lint.sources.frameworks.placement import Placement
from robots_lint.sources.site_facts import RouteFile, SiteFacts
from robots_lint.sources.source import Language, Serving, Source

if TYPE_CHECKING:
    from robots_lint.sources.javascript.interpreter import Interpreter
    from robots_lint.sources.symbolic.values import Text

EVERY_SITE = "*"  # for `Framework.extends`; it takes in the files that are in no framework's folder


class ProgramType(NamedTuple):
    """A kind of JavaScript or TypeScript file that makes robots.txt."""

    kind: str  # of its sources, as JSON output gives it
    entry: Callable[["Interpreter"], "Text | None"]  # prints its robots.txt; None where it makes none
    # For one that is known by its path. Any other is the `reader` of a layer.
    word: str = ""  # that each such path has, which rules most paths out quickly
    path: str = ""  # a pattern for the end of its path, without the extension
    # Given the file's name, its content and whether the user named it: is it really one?
    confirm: Callable[[str, bytes, bool], bool] | None = None
    named_path: str = ""  # a wider pattern, for a file that the user names
    language: Language = Language()
    # Completes the reading of a program that makes no robots.txt. By default that is taken for an error.
    without_text: Callable[[Source, bytes], Source] | None = None


class SiteFile(NamedTuple):
    """The file that a framework is asked about."""

    name: str  # from the site's folder, with `/`
    data: bytes
    program: ProgramType | None
    is_built: bool  # it is in a folder such as dist/
    is_static: bool = False  # it is the robots.txt of the framework's static folder


class StaticFolder(NamedTuple):
    """The folder that a framework serves as it is, at the site's root."""

    default: str
    mistaken_for: tuple[str, ...] = ()  # folders where a robots.txt is a mistake
    # The folders that the site's config gives instead; none where the framework's rules for them are not known.
    configured: Callable[[FrameworkSite], list[str]] | None = None

    def folders(self, site: FrameworkSite) -> list[str]:
        return self.configured(site) if self.configured else [self.default]

    def layers(self, site: FrameworkSite, wins: str = "{} is served instead") -> list[Layer]:
        """One, if the folder has a robots.txt."""
        folders = self.folders(site) or [self.default]
        name = site.folder.first([posixpath.join(folder, "robots.txt") for folder in folders])
        return [answers(name, wins)] if name else []


class HandlerRules(NamedTuple):
    """What a framework takes for the handler of a route. It always takes a Response as the result."""

    exports: tuple[str, ...]  # the names that it looks for, the usual one first
    refused_exports: tuple[str, ...] = ()  # with one of these, the handler's text is not what is served
    takes_text: bool = False
    takes_body: bool = False  # as in `{ status, body }`
    is_on_demand: bool = False  # it runs for each request, unless it exports that it is prerendered


class Framework(NamedTuple):
    """A function here may raise `CannotTell`, which makes the source undecided."""

    name: str

    # A folder is a site of this framework if it has any of these marks.
    packages: tuple[str, ...] = ()  # in package.json
    files: tuple[str, ...] = ()
    detect: Callable[[FrameworkFolder], bool] | None = None
    is_fallback: bool = False  # other frameworks have its marks too, so it counts only where none is found
    # A plugin needs no marks. It is asked in each site of the frameworks of these names, and before them.
    extends: tuple[str, ...] = ()
    # A file with one of these words can show that its site makes a robots.txt, as one with "robots.txt" can.
    words: tuple[str, ...] = ()

    programs: tuple[ProgramType, ...] = ()
    template_names: tuple[str, ...] = ()  # that are robots.txt templates, besides robots.txt.<engine>
    output_folders: tuple[str, ...] = ()  # the names of those that only its build writes to
    config: JsConfig | None = None
    static: StaticFolder | None = None

    # What a request for /robots.txt meets. By default that is the file in the static folder.
    layers: Callable[[FrameworkSite], Iterable[Layer]] | None = None
    # Why crawlers never get a file that is in none of those layers. With None, it is assumed that they do.
    judge: Callable[[FrameworkSite, SiteFile], Serving | None] | None = None
    view_engines: Mapping[str, str] = {}  # by a folder's name, the engine that renders the files below it
    # What becomes of the tags in a file that is no program, where `static` and `view_engines` do not say.
    render: Callable[[FrameworkSite, SiteFile], Placement] | None = None
    # The rules for the route handler of this name; None where they are not known.
    handler: Callable[[FrameworkSite, str], HandlerRules | None] | None = None
    # The text of expressions that a program gets from the framework, such as the site's address.
    constants: Callable[[FrameworkSite], Mapping[str, bytes]] | None = None
    # Adds what its settings say of the site in one environment: its address, locales, noindex and headers.
    site_settings: Callable[[FrameworkSite, SiteFacts], SiteFacts] | None = None
    # Then adds, for production alone, its routes and its sitemaps.
    site_urls: Callable[[FrameworkSite, SiteFacts], SiteFacts] | None = None
    # Completes one of those routes from its files. Only the few that can matter are read.
    read_page: Callable[[FrameworkSite, RouteFile], RouteFile] | None = None
