"""Route handlers, which many frameworks share: a function that returns the text of /robots.txt."""

import re
from typing import TYPE_CHECKING

from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, CannotTell, FrameworkSite
from robots_lint.sources.frameworks.framework import HandlerRules, ProgramType
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.placement import not_served
from robots_lint.sources.source import Serving

if TYPE_CHECKING:
    from robots_lint.sources.javascript.interpreter import Interpreter
    from robots_lint.sources.symbolic.values import Text

_NAME = (
    r"(?:[\w()+.]*[._+])?(?:robots\.txt|\[robots\.txt\]|robots\[\.\]txt|robots\[\.txt\])"
    r"(?:\.get|/(?:route|\+server|index))?"
)
_HOST_CONFIGS = ("vercel.json", "netlify.toml", "public/_redirects", "static/_redirects")


def _entry(interpreter: "Interpreter") -> "Text | None":
    from robots_lint.sources.javascript.reader import route_handler

    return route_handler(interpreter)


def checked_entry(framework: str, rules: HandlerRules, interpreter: "Interpreter") -> "Text | None":
    """The entry of a handler whose framework is known."""
    from robots_lint.sources.javascript.calls import REQUEST
    from robots_lint.sources.javascript.objects import UNDEFINED, Function, Record
    from robots_lint.sources.javascript.responses import call_on_demand, text_of_result
    from robots_lint.sources.symbolic.values import Text, Unsupported, unknown

    handlers = [value for value in map(interpreter.export, rules.exports) if value is not UNDEFINED]
    if not handlers:
        reason = f"it has no export `{rules.exports[0]}`, which {framework} looks for"
        raise Unsupported((0, 0), reason, "export the handler under that name")
    for name in rules.refused_exports:
        # An `export *` from a package may give any name, but is not known to.
        if isinstance(interpreter.export(name), Function):
            reason = f"{framework} does not serve its text, as it also exports `{name}`"
            raise Unsupported((0, 0), reason, "remove that export")
    args: list[object] = [unknown(REQUEST, (0, 0)), unknown("context", (0, 0))]  # Next.js gives the second
    if rules.is_on_demand and not _is_prerendered(interpreter):
        result, span = call_on_demand(interpreter, handlers[0], args)
    else:
        result, span = interpreter.call_and_await(handlers[0], args)
    result = interpreter.run.settled(result)
    is_refused_text = isinstance(result, Text) and not rules.takes_text
    if is_refused_text or (isinstance(result, Record) and not rules.takes_body):
        reason = f"its handler does not return a Response, so {framework} does not serve the text"
        raise Unsupported(span, reason, "return new Response(text)")
    return text_of_result(interpreter.run, result, span)


def _is_prerendered(interpreter: "Interpreter") -> bool:
    """As SvelteKit, Astro and Next.js let a route say so."""
    from robots_lint.sources.symbolic.values import plain

    return interpreter.export("prerender") is True or plain(interpreter.export("dynamic")) == "force-static"


def _confirm(name: str, data: bytes, is_named: bool) -> bool:
    """routes/robots.ts may be a page about robots, or fetch with a User-Agent header."""
    if name.startswith("robots.") and ".txt" not in name:
        return re.search(rb"""(?i)user-agent(?!["']: )|robotstxt""", data) is not None and b"</" not in data
    return True


ROUTE_HANDLER = ProgramType(
    kind="route",
    word="robots",
    path=rf"/(?:pages|routes|app|api)/(?:.*/)?{_NAME}|/(?:routes(?:/.*)?|src/pages|pages/api)/robots",
    named_path=f"/{_NAME}",
    confirm=_confirm,
    entry=_entry,
)


def exported_values(site: FrameworkSite, route: str, name: str) -> list[object]:
    """Each value that an export of a route can have."""
    try:
        return JsConfig(route, extensions=("",), export=name).values(site, "")
    except CannotTell:  # the route's own reader reports that
        return [None]


def at_another_url(
    site: FrameworkSite, framework: str, config: JsConfig, middleware: tuple[str, ...] = ()
) -> Serving | None:
    """The verdict on a handler whose path is not /robots.txt, unless something may send that request to it."""
    if site.folder.first(middleware, SCRIPT_EXTENSIONS) or config.names_robots_txt(site):
        return None
    if any(re.search(r"robots|rewrites|\broutes\b", site.folder.text(name)) for name in _HOST_CONFIGS):
        return None
    return not_served(
        site,
        f"{framework} gives a handler in this place another URL",
        "move or rename it, so that its route is /robots.txt",
    )
