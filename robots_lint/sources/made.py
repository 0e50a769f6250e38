"""Sources that a template or a program makes, or that stand in a framework's site. Each reader loads on first use."""

import os
import re

from robots_lint.files.snapshot import Snapshot
from robots_lint.protocol.lines import Positions
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.environments import (
    PRODUCTION,
    Setting,
    is_build_mode,
    is_production,
    names_environment,
)
from robots_lint.sources.frameworks.detection import ASTRO, Site
from robots_lint.sources.frameworks.placement import Placement
from robots_lint.sources.frameworks.serving import place
from robots_lint.sources.names import SCRIPT_ENDINGS, may_have_tags
from robots_lint.sources.source import (
    CHECK_THE_BUILD,
    NEXT,
    NEXT_SITEMAP,
    Doubt,
    Language,
    Reading,
    Serving,
    Setup,
    Variant,
    plain_reading,
    undecided,
)
from robots_lint.text import encode

_NEXT = Language(
    keys={"User-agent": "userAgent", "Allow": "allow", "Disallow": "disallow", "Sitemap": "sitemap"},
    comment="//",
    entry="item",
    empty_rule='allow: "/", as Next.js prints nothing for disallow: ""',
    one_agent_each="give userAgent a list, with one crawler an item",
    one_path_each="give a list, with one path an item",
)
_LANGUAGES = {
    NEXT: _NEXT,
    NEXT_SITEMAP: _NEXT._replace(
        keys={**_NEXT.keys, "Sitemap": "additionalSitemaps"},
        empty_rule='disallow: ""',
        one_agent_each="give each crawler a policy of its own, as next-sitemap joins a list into one name",
        prints_host=True,
        takes_fixes=False,  # its lists of paths often feed the sitemap too
    ),
}


def read_made(
    snapshot: Snapshot,
    path: str,
    data: bytes,
    kind: str | None,
    site: Site | None,
    setup: Setup,
    is_served_text: bool,
) -> Reading:
    """`kind` is that of a program. Tags in text that is already served, such as built output, are never rendered."""
    placement = place(site, path, kind, data) if site else Placement()
    is_placed = bool(site and (kind or placement.copier or placement.engine))
    serving = placement.serving._replace(is_live=is_placed and not placement.serving.lost)
    if kind:
        return _program(snapshot, path, data, kind, site, setup, serving)
    if not setup.templates:
        return plain_reading(RobotsFile(data))._replace(serving=serving)
    renders = placement.engine or not is_served_text
    return read_text(os.path.basename(path), data, placement, setup if renders else None)._replace(
        serving=serving
    )


def read_text(name: str, data: bytes, placement: Placement | None, setup: Setup | None) -> Reading:
    if may_have_tags(name, data):
        from robots_lint.sources.templates.reader import read_template

        if reading := read_template(name, data, placement or Placement(), setup and setup.environments):
            return reading
    return plain_reading(RobotsFile(data))


def _program(
    snapshot: Snapshot, path: str, data: bytes, kind: str, site: Site | None, setup: Setup, serving: Serving
) -> Reading:
    from robots_lint.sources.javascript.modules import Modules
    from robots_lint.sources.javascript.reader import read_program

    environments = dict(setup.environments)
    live = environments[PRODUCTION]
    environments[PRODUCTION] = live._replace(settings=_other_names(site) | dict(live.settings))
    reading = read_program(kind, path, data, Modules(snapshot, setup.root), environments, _samples(site))
    if not reading.variants and kind == NEXT_SITEMAP:
        reason = "next-sitemap writes no robots.txt without generateRobotsTxt"
        is_mistake = b"policies" in data and b"generateRobotsTxt" not in data
        serving = Serving(
            serving.site, reason, "add generateRobotsTxt: true" if is_mistake else "", is_made=False
        )
        return Reading((Variant(RobotsFile(b""), Positions(data)),), kind, serving)
    if not reading.variants:
        reading = undecided(Positions(data), Doubt((0, 0), "it always ends with an error", CHECK_THE_BUILD))
    return reading._replace(kind=kind, serving=serving, language=_LANGUAGES.get(kind, Language()))


def _other_names(site: Site | None) -> dict[str, Setting]:
    """Where the site's .env.production says that the environment is called something other than production."""
    found = re.findall(
        r"""(?m)^(?:export )?(\w+) ?= ?["']?([\w-]+)["']?\s*$""",
        site.folder.text(".env.production") if site else "",
    )
    return {
        name.lower(): value
        for name, value in found
        if names_environment(name) and not is_build_mode(name) and is_production(value) is False
    }


def _samples(site: Site | None) -> dict[str, bytes]:
    """The address that Astro gives an endpoint."""
    config = (
        site.folder.text(site.folder.first(("astro.config",), SCRIPT_ENDINGS))
        if site and ASTRO in site.frameworks
        else ""
    )
    found = re.search(r"""(?m)(?:^|[{,])\s*site\s*:\s*["'](https?://[\w.:-]+)/?["']""", config)
    return {"context.site": encode(found[1] + "/"), "import.meta.env.SITE": encode(found[1])} if found else {}
