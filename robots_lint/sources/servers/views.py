"""What Rails and Laravel share: a route that is found but not read, and the views that it can render."""

import posixpath

from robots_lint.protocol.content import has_agent_line
from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, also_answers, answers
from robots_lint.sources.names import is_backup, is_robots_template, says_not_live
from robots_lint.sources.servers.code import CodeRoute, has_own_text, routes_in, sends_a_checked_file
from robots_lint.sources.servers.evidence import robots_files, takes_the_url, unsent_layers


def first_route(site: FrameworkSite, prefix: str) -> CodeRoute | None:
    """In the files whose names start so."""
    names = [name for name in site.mentions if name.startswith(prefix)]
    site.explained.update(names)
    names = [name for name in names if name != "routes/api.php"]  # Laravel puts those under /api/
    return next((route for name in names for route in routes_in(site, name)), None)


def views_in(site: FrameworkSite, folder: str) -> list[str]:
    def is_view(name: str) -> bool:
        own_name = posixpath.basename(name)
        if is_backup(own_name) or says_not_live(own_name):
            return False
        return is_robots_template(own_name) or has_agent_line(site.folder.read(name))

    return [name for name in robots_files(site) if name.startswith(folder) and is_view(name)]


def view_layers(site: FrameworkSite, route: CodeRoute | None, views: list[str], routes: str) -> list[Layer]:
    """A route in the file `routes` need not name robots.txt to lead to a view. Of several views, any can be the one."""
    has_no_route = (
        not route and site.folder.has_file(routes) and "robots" not in site.folder.text(routes).lower()
    )
    if has_no_route and not site.folder.has_file("public/robots.txt"):
        return unsent_layers(site, routes, (0, 0), views)
    if route and (has_own_text(route.handler) or not views):
        if sends_a_checked_file(site, route.handler):
            return []
        return [takes_the_url(site, route.name, route.span, "a route", Stage.FILES)]
    return [*map(answers, views[:1]), *(also_answers(view, advice="") for view in views[1:])]
