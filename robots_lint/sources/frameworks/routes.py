"""Route handlers, which many frameworks share: a function that returns the text of /robots.txt."""

import re
from typing import TYPE_CHECKING

from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, FrameworkSite
from robots_lint.sources.frameworks.framework import ProgramType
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


def _confirm(name: str, data: bytes, is_named: bool) -> bool:
    """routes/robots.ts may be a page about robots."""
    if name.startswith("robots.") and ".txt" not in name:
        return re.search(rb"(?i)user-agent|robotstxt", data) is not None
    return True


ROUTE_HANDLER = ProgramType(
    kind="route",
    word="robots",
    path=rf"/(?:pages|routes|app|api)/(?:.*/)?{_NAME}|/routes/(?:.*/)?robots",
    named_path=f"/{_NAME}",
    confirm=_confirm,
    entry=_entry,
)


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
