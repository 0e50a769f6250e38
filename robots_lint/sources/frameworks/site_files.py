"""What the frameworks share in reading their sites: routes from the names of files, and signs in those files."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.errors import Position
from robots_lint.files.paths import shown
from robots_lint.protocol.lines import Positions
from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, FrameworkSite
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import base_path
from robots_lint.sources.site_facts import RouteFile, SiteFacts
from robots_lint.text import encode

if TYPE_CHECKING:
    from robots_lint.sources.javascript.configs import ScriptConfig

MOST_STEPS = 25_000  # for one script; every commit waits for these
GROUP = r"/\([^/]*\)(?=/|$)"

_OPTIONAL_STEP = r"/\[\[[^/]*\]\](?=/|$)"
_MAY_MAKE_SITEMAPS = re.compile(r"sitemap|nuxt.*seo|microfrontends").search
_SERVERS = ("express", "fastify", "koa", "hono")
_MAY_SAY_NOINDEX = re.compile(rb"(?i)no-?_?index|robots(?!\.txt)").search
_SIGN_IN = r"log-?in|sign-?in|connexion"
_SENDS_TO_SIGN_IN = re.compile(
    rf"(?i)(?:(?:redirect|navigateTo|router\.push|router\.replace|goto)\(|pathname =|new URL\()"
    rf"[^;\n]{{0,80}}/(?:{_SIGN_IN}|auth)"
    r"|middleware:.{0,20}(?:auth|admin)|\b(?:require(?:Auth|Admin|User|Session)|withAuth|protect)\w*\("
).search
_TURNS_AWAY = re.compile(r"\b(?:redirect|notFound|forbidden|unauthorized)\(").search
_ASKS_WHO = re.compile(r"(?i)session|auth(?!or)|token|getUser|currentUser|locals\.user").search
_IS_A_WAY_IN = re.compile(rf"(?i){_SIGN_IN}|sign-?up|regist|password|auth").search
_HAS_A_SIGN_IN_FORM = re.compile(r"""(?:type|name)=["']password|<(?:\w*Log[iI]n|SignIn)""").search
_IS_FOR_MEMBERS = re.compile(r"/(?:admin|dashboard|account|settings|profile)\b").match
_AROUND_A_PAGE = ("layout", "+layout.server", "+layout")
_MIDDLEWARE = (
    "middleware",
    "proxy",
    "src/middleware",
    "src/proxy",
    "src/middleware/index",
    "src/hooks.server",
)


class RouteNames(NamedTuple):
    """Patterns for a file's name from the folder of routes, with a leading slash. Group 1 is the route."""

    page: str
    endpoint: str = "(?!)"
    hidden: str = "(?!)"  # anywhere in the name of a file that is no route
    silent: str = "(?!)"  # a step that adds nothing to the URL
    rest_is_optional: bool = True  # /docs/[...path] also takes /docs


def names_below(site: FrameworkSite, folder: str) -> list[str]:
    """From that folder, each with a leading slash."""
    snapshot, path = site.folder.snapshot, site.folder.locate(folder)

    def names() -> list[str]:
        return sorted(file[len(path) :].replace(os.sep, "/") for file in snapshot.listing(path, bool))

    return snapshot.remember((names_below, path), names) if site.folder.has_folder(folder) else []


def routes_in(
    site: FrameworkSite, folder: str, names: RouteNames, has_slash: bool | None = None
) -> Iterator[RouteFile]:
    page, endpoint, hidden, silent = map(re.compile, (names.page, names.endpoint, names.hidden, names.silent))
    for name in names_below(site, folder):
        found = endpoint.fullmatch(name) or page.fullmatch(name)
        if not found or hidden.search(name):
            continue
        path = silent.sub("", found[1]) or "/"
        if names.rest_is_optional:
            path = re.sub(r"/(\[\.\.\.\w*\])(?=/|$)", r"/[\1]", path)
        yield RouteFile(path, folder + name, found.re is page, has_slash)
        if "/[[" in path and found.re is page:
            yield RouteFile(re.sub(_OPTIONAL_STEP, "", path) or "/", folder + name, has_slash=has_slash)


def folders_down_to(name: str, top: str) -> list[str]:
    """From `top` to the folder of a file below it."""
    steps = posixpath.dirname(name).removeprefix(top).split("/")
    return [top + "/".join(steps[:depth]) for depth in range(1, len(steps) + 1)]


def read_for_signs(site: FrameworkSite, route: RouteFile, layouts: Iterable[str] = ()) -> RouteFile:
    """For a page in a template language, which is not run. One that may redirect or say noindex is unknown."""
    text = site.folder.read(route.name)
    if (
        always_redirects(text)
        or _MAY_SAY_NOINDEX(text)
        or any(_MAY_SAY_NOINDEX(site.folder.read(name)) for name in layouts)
    ):
        return route._replace(is_page=False)
    return route


def always_redirects(code: bytes) -> bool:
    """A page that redirects only on a condition, as to a sign-in form, is a page still."""
    return bool(re.search(rb"\bredirect ?[(:]|navigateTo\(|http-equiv=.refresh", code)) and not re.search(
        rb"\bif ?\(", code
    )


def needs_sign_in(site: FrameworkSite, route: RouteFile) -> bool:
    """By signs in the page, in its layouts, or in a middleware that seems to be for it."""
    folder = site.folder
    if _IS_A_WAY_IN(route.path) or _HAS_A_SIGN_IN_FORM(folder.text(route.name)):
        return False
    stems = [
        f"{above}/{stem}"
        for above in folders_down_to(route.name, route.name.partition("/")[0])
        for stem in _AROUND_A_PAGE
    ]
    stems.append(posixpath.join(posixpath.dirname(route.name), "+page.server"))
    names = [route.name, *(folder.first([stem], SCRIPT_EXTENSIONS) for stem in stems)]
    if any(_checks_the_visitor(folder.text(name)) for name in names):
        return True
    if _MIDDLEWARE not in site.memo:
        name = folder.first(_MIDDLEWARE, SCRIPT_EXTENSIONS)
        site.memo[_MIDDLEWARE] = folder.code_with_imports(name) if name else ""
    code, section = str(site.memo[_MIDDLEWARE]), "/" + route.path.split("/")[1]
    is_named = _IS_FOR_MEMBERS(section) or re.search(rf"{re.escape(section)}\b", code)
    return bool(is_named and _checks_the_visitor(code))


def _checks_the_visitor(code: str) -> bool:
    return bool(_SENDS_TO_SIGN_IN(code) or (_TURNS_AWAY(code) and _ASKS_WHO(code)))


def only_value(config: JsConfig, site: FrameworkSite, key: str) -> object:
    """Raises CannotTell unless the key has one known value."""
    return config.decide(site, key, lambda value: value)


def with_config_address(facts: SiteFacts, config: JsConfig, site: FrameworkSite, key: str) -> SiteFacts:
    """An address that depends on an unknown condition is only likely."""
    urls = config.values(site, key)
    for url in urls:
        facts = facts.with_address(url, is_sure=len(urls) == 1)
    return facts


def with_base_path(facts: SiteFacts, config: JsConfig, site: FrameworkSite, key: str) -> SiteFacts:
    return facts._replace(base_path=config.decide(site, key, base_path))


def with_sitemaps(site: FrameworkSite, facts: SiteFacts, paths: Iterable[str], *packages: str) -> SiteFacts:
    """These are all that the site has, unless it has a server, a script or a generator besides `packages`."""
    others = [name for name in site.packages if name not in packages]
    has_more = any(_MAY_MAKE_SITEMAPS(name) or name in _SERVERS for name in others)
    has_a_script = "sitemap" in site.scripts.replace("next-sitemap", "")
    is_complete = not has_more and not has_a_script and len(site.frameworks) == 1
    return facts._replace(sitemaps=[*facts.sitemaps, *paths], is_complete=is_complete)


def position_in(site: FrameworkSite, name: str, offset: int) -> Position:
    positions = site.memo.get((Positions, name))
    if not isinstance(positions, Positions):
        positions = site.memo[Positions, name] = Positions(encode(site.folder.text(name)))
    return Position(shown(site.folder.locate(name)), positions.line_of(max(offset, 0)))


def script_of(
    site: FrameworkSite, name: str, data: bytes = b"", arguments: Sequence[object] = ()
) -> "ScriptConfig":
    """`data` stands in for the file's own. The scripts of a site share the files that they import."""
    from robots_lint.sources.javascript.configs import ScriptConfig
    from robots_lint.sources.javascript.modules import Modules

    folder = site.folder
    modules = site.memo.setdefault(Modules, Modules(folder.snapshot, folder.root))
    assert isinstance(modules, Modules)
    return ScriptConfig(
        folder.locate(name), data or encode(folder.text(name)), modules, arguments, MOST_STEPS
    )
