"""Next.js: app/robots.ts, route handlers and public/robots.txt."""

import re
from typing import TYPE_CHECKING

from robots_lint.files.paths import shown
from robots_lint.sources.frameworks.folder import (
    SCRIPT_EXTENSIONS,
    CannotTell,
    FrameworkSite,
    SiteVariable,
    as_list,
    as_table,
    env_file_variables,
)
from robots_lint.sources.frameworks.framework import (
    Framework,
    HandlerRules,
    ProgramType,
    SiteFile,
    StaticFolder,
)
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.placement import beaten, not_served, served
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.source import CHECK_THE_BUILD, Language, Serving

if TYPE_CHECKING:
    from robots_lint.sources.frameworks.printer import Printer
    from robots_lint.sources.javascript.interpreter import Interpreter
    from robots_lint.sources.javascript.objects import Record
    from robots_lint.sources.symbolic.values import Text

_NAME = "Next.js"
PUBLIC_FILE = "public/robots.txt"

_CONFIG = JsConfig(
    "next.config",
    extensions=(".js", ".mjs", ".ts", ".mts"),
    arguments=("phase-production-build", {"defaultConfig": {}}),
)
_IN_APP_ROUTER = r"(?:src/)?app/(?:robots\.\w+|(?:\([^/]+\)/)*robots\.txt/route\.\w+)"
_IN_PAGES_ROUTER = r"(?:src/)?pages/robots\.txt(?:/index)?\.\w+"
_PAGE_EXTENSIONS = ("tsx", "ts", "jsx", "js")
_MIDDLEWARE = ("middleware", "src/middleware", "proxy", "src/proxy")

LANGUAGE = Language(
    keys={"User-agent": "userAgent", "Allow": "allow", "Disallow": "disallow", "Sitemap": "sitemap"},
    comment="//",
    entry="item",
    empty_rule='allow: "/", as Next.js prints nothing for disallow: ""',
    one_agent_each="give userAgent a list, with one crawler an item",
    one_path_each="give a list, with one path an item",
)


def _print(interpreter: "Interpreter") -> "Text":
    from robots_lint.sources.frameworks.printer import Printer

    result, span = interpreter.call_and_await(interpreter.export("default"), [])
    out = Printer(interpreter, _NAME, span)
    robots = out.table(result)
    if robots is None:
        return out.text
    out.drop_other_keys(robots, ("rules", "host", "sitemap"))
    for item in out.items(out.run.settled(robots.read("rules"))):
        rule = out.table(item)
        if rule is not None:
            _print_rule(out, rule)
    if out.is_truthy(robots.read("host")):
        out.line("Host: ", robots.read("host"), robots)
    for sitemap in out.items_if_truthy(robots.read("sitemap")):
        out.line("Sitemap: ", sitemap, robots)
    return out.text


def _print_rule(out: "Printer", rule: "Record") -> None:
    out.drop_other_keys(rule, ("userAgent", "allow", "disallow", "crawlDelay", "other"))
    agents = rule.read("userAgent")
    for agent in out.items(agents if out.is_truthy(agents) else out.string("*", rule)):
        out.line("User-Agent: ", agent, rule)
    for field, key in (("Allow: ", "allow"), ("Disallow: ", "disallow")):
        for path in out.items_if_truthy(rule.read(key)):
            out.line(field, path, rule)
    if out.is_truthy(rule.read("crawlDelay")):
        out.line("Crawl-delay: ", rule.read("crawlDelay"), rule)
    other = out.table(rule.read("other")) if out.is_truthy(rule.read("other")) else None
    if other is not None:
        if other.rest:
            out.table(other.rest)
        for key in list(other):
            for value in out.items_if_set(other.read(key)):
                out.line(f"{key}: ", value, rule)
    out.blank()


def _confirm(name: str, data: bytes, is_named: bool) -> bool:
    """Other frameworks have an app/ too, whose robots.ts may be a class or a list."""
    if re.search(rb"@angular|default\s+class", data):
        return False
    return not data.strip() or bool(re.search(rb"\bdefault\b|\bMetadataRoute\b|\buserAgent\b|\0", data))


_METADATA_FILE = ProgramType(
    kind="next",
    word="robots",
    path=r"/app/(?:[(\[][^/]+/)*robots",
    named_path="/robots",
    confirm=_confirm,
    entry=_print,
    language=LANGUAGE,
)


def is_at_robots_txt(site: FrameworkSite, file: SiteFile) -> bool:
    """Whether the file is in a place from which Next.js makes /robots.txt."""
    if file.program is _METADATA_FILE:
        return file.name.rpartition("/")[0] == _app_folder(site)
    return file.is_static or bool(re.fullmatch(f"{_IN_APP_ROUTER}|{_IN_PAGES_ROUTER}", file.name))


def judge_routing(site: FrameworkSite) -> Serving | None:
    """What the config does with a request for /robots.txt, before Next.js looks for a file."""
    if not _CONFIG.name(site):
        return None
    code = site.folder.code_with_imports(_CONFIG.name(site))
    _refuse_contradicted_variables(site, code)
    if "/robots" not in code:  # computed routes can take seconds to work out
        return _CONFIG.judge_base_path(site, "basePath")
    redirects = _robots_routes(_CONFIG.result(site, "redirects"))
    rewrites = _CONFIG.result(site, "rewrites")  # one list, or several by when they apply
    early = _robots_routes([as_table(result).get("beforeFiles") for result in rewrites])
    if _CONFIG.may_set(site, "basePath"):
        phases = [listed for result in rewrites for listed in as_table(result).values()]
        for route in redirects + _robots_routes(rewrites + phases):
            destination = route.get("destination")
            leads_elsewhere = isinstance(destination, str) and not destination.endswith("/robots.txt")
            if route.get("basePath") is False and not leads_elsewhere:
                return None
    if verdict := _CONFIG.judge_base_path(site, "basePath"):
        return verdict
    for kind, routes in (("a redirect", redirects), ("a beforeFiles rewrite", early)):
        if routes and not _is_export(site):  # a static export has neither
            reason = f"{kind} in {_CONFIG.name(site)} takes /robots.txt, and comes before any file"
            raise CannotTell(reason, "remove it, or check the live file")
    return None


def _refuse_contradicted_variables(site: FrameworkSite, code: str) -> None:
    """Next.js loads .env.production before its config."""
    if not site.environment.settings:
        return
    from robots_lint.sources.symbolic.run import contradiction

    for name, value, origin, _ in env_file_variables(site.folder):
        if name in code and (found := contradiction(site.environment, f"process.env.{name}", value, origin)):
            raise CannotTell(*found)


def _robots_routes(lists: list[object]) -> list[dict[str, object]]:
    """A route that is computed, or whose source is a pattern, is taken to be about other URLs."""
    routes = [as_table(route) for listed in lists for route in as_list(listed)]
    return [route for route in routes if route.get("source") in ("/robots.txt", r"/robots\.txt")]


def _app_folder(site: FrameworkSite) -> str:
    return "app" if site.folder.has_folder("app") else "src/app"


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if not is_at_robots_txt(site, file):
        return _judge_elsewhere(site, file)
    verdict = _judge_extension(site, file) or _judge_rivals(site, file) or judge_routing(site)
    if not verdict and re.fullmatch(_IN_PAGES_ROUTER, file.name):
        raise CannotTell("a page answers through getServerSideProps, which is not read", CHECK_THE_BUILD)
    route = site.folder.first([f"{_app_folder(site)}/robots.txt/route"], SCRIPT_EXTENSIONS)
    if not verdict and route and file.program is _METADATA_FILE:
        return served(site)._replace(rival=site.folder.locate(route), advice="keep one of them")
    return verdict


def _judge_elsewhere(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.program is _METADATA_FILE and re.match(r"(?:src/)?app/", file.name):
        app = _app_folder(site)
        return not_served(site, f"Next.js looks for it only in {app}/ itself", f"move it to {app}/")
    # A dynamic segment may match /robots.txt.
    if file.program is ROUTE_HANDLER and "[" not in file.name and not _CONFIG.may_set(site, "rewrites"):
        return at_another_url(site, _NAME, _CONFIG, _MIDDLEWARE)
    return None


def _judge_extension(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.program is not _METADATA_FILE:
        return None
    extension = file.name.rpartition(".")[2]
    if _CONFIG.lists(site, "pageExtensions", lambda item: item == extension, default=_PAGE_EXTENSIONS):
        return None
    if not _CONFIG.may_set(site, "pageExtensions"):
        return not_served(site, f"Next.js ignores a .{extension} file in app/", "rename it to .js or .ts")
    return not_served(
        site, f'pageExtensions in {_CONFIG.name(site)} lacks "{extension}"', "add it to that list"
    )


def _judge_rivals(site: FrameworkSite, file: SiteFile) -> Serving | None:
    folder, app = site.folder, _app_folder(site)
    if file.is_static:
        program = folder.first([f"{app}/robots"], SCRIPT_EXTENSIONS)
        if program and _is_export(site):
            return beaten(site, program, "the static export writes {} over it")
        return None
    if folder.has(PUBLIC_FILE) and not _is_export(site):
        return beaten(site, PUBLIC_FILE, "Next.js serves {} instead, and `next dev` answers with an error")
    if file.program is _METADATA_FILE and folder.has_file(f"{app}/robots.txt"):
        return beaten(site, f"{app}/robots.txt", "Next.js serves {} instead")
    return None


def _is_export(site: FrameworkSite) -> bool:
    return _CONFIG.decide(site, "output", lambda output: output == "export")


def _handler(site: FrameworkSite, name: str) -> HandlerRules | None:
    return HandlerRules(("GET",)) if re.match("(?:src/)?app/", name) else None


def _variables(site: FrameworkSite) -> list[SiteVariable]:
    origin = f"`env` in {shown(site.folder.locate(_CONFIG.name(site)))}"
    return [
        SiteVariable(name, value, origin)
        for table in _CONFIG.values(site, "env")
        for name, value in as_table(table).items()
        if isinstance(value, str | int)
    ]


NEXT_JS = Framework(
    _NAME,
    packages=("next",),
    programs=(_METADATA_FILE, ROUTE_HANDLER),
    output_folders=(".next", "out"),
    config=_CONFIG,
    static=StaticFolder("public", ("", "src", "static")),
    judge=_judge,
    handler=_handler,
    variables=_variables,
)
