"""Whether a framework serves a file as /robots.txt. Without firm evidence from its config, nothing is claimed."""

import re

from robots_lint.sources.frameworks import eleventy, hugo, jekyll
from robots_lint.sources.frameworks.detection import (
    ANSIBLE,
    DJANGO,
    ELEVENTY,
    HUGO,
    JEKYLL,
    NEXT_JS,
    RAILS,
    SHOPIFY,
    Site,
    hugo_config,
)
from robots_lint.sources.frameworks.placement import Placement, beaten, not_served, served, under_base_path
from robots_lint.sources.frameworks.table import FRAMEWORKS, Framework
from robots_lint.sources.names import ROBOTS_TXT, SCRIPT_ENDINGS
from robots_lint.sources.source import NEXT, NEXT_SITEMAP, ROUTE, Serving

_OWN_RULES = {HUGO: hugo.place, JEKYLL: jekyll.place, ELEVENTY: eleventy.place}
_ENGINES = {DJANGO: "django", RAILS: "rails", "Middleman": "rails", ANSIBLE: "ansible", SHOPIFY: "shopify"}
_PUBLIC = "public/robots.txt"


def place(site: Site, path: str, kind: str | None, data: bytes) -> Placement:
    """`kind` is that of a program, or None."""
    name = site.name_of(path)
    placements = [_place(site, framework, name, kind, data) for framework in site.frameworks]
    # Where two frameworks share a folder, the one that has a use for the file speaks.
    used = (each for each in placements if each.copier or each.engine or each.serving.winner)
    return next(used, None) or min(placements, key=lambda each: bool(each.serving.lost))


def static_folder(site: Site) -> str | None:
    """Where a plain robots.txt belongs; None if that is not known."""
    folders = {HUGO: "static", JEKYLL: ""} | {name: rules.static for name, rules in FRAMEWORKS.items()}
    return next((folders[name] for name in site.frameworks if name in folders), None)


def plugins(site: Site) -> list[str]:
    """What makes a robots.txt from settings, with no source to read."""
    config = "".join(map(site.folder.text, hugo_config(site.folder)))
    return [name for name in site.packages if "robots" in name] + re.findall(
        r"(?i)(enableRobotsTXT)\W+true", config
    )


def _place(site: Site, framework: str, name: str, kind: str | None, data: bytes) -> Placement:
    if framework in _OWN_RULES and kind is None:
        return _OWN_RULES[framework](site, name, data)
    if framework == "Angular" and name in (ROBOTS_TXT, "src/robots.txt"):
        text = site.folder.text("angular.json")
        if text and not re.search(r'robots|"input"\s*:\s*"(?:\./?|src/?)?"', text + site.scripts):
            return Placement(
                not_served(site, "`assets` in angular.json does not list it", f'add "{name}" to `assets`')
            )
    engine = _ENGINES.get(framework, "") if re.search(r"(?:^|/)(?:templates|views|source)/", name) else ""
    if framework not in FRAMEWORKS:
        return Placement(served(site), engine=engine)
    rules = FRAMEWORKS[framework]
    is_static = name == f"{rules.static}/{ROBOTS_TXT}"
    serving = _Judge(site, framework, rules).serving(name, kind, data)
    return Placement(serving, framework if is_static else "", engine)


class _Judge:
    def __init__(self, site: Site, framework: str, rules: Framework) -> None:
        self._site, self._folder, self._framework, self._rules = site, site.folder, framework, rules
        self._config_name = (
            site.folder.first((rules.config,), (*SCRIPT_ENDINGS, ".yml")) if rules.config else ""
        )
        self._config = re.sub(r"(?m)^\s*(?://|/?\*|#).*", "", site.folder.text(self._config_name))
        self._static = f"{rules.static}/{ROBOTS_TXT}"

    def serving(self, name: str, kind: str | None, data: bytes) -> Serving:
        rules, site = self._rules, self._site
        is_nuxt_2 = self._framework == "Nuxt" and re.match(r"\D*2\.", str(site.packages["nuxt"]))
        if is_nuxt_2 or (
            rules.moves_static and re.search(rf"\b(?:{rules.moves_static})\b[\"']?\s*[:,]", self._config)
        ):
            return served(site)
        is_made_here = name == self._static or any(
            re.fullmatch(each, name) for each in (rules.beats, rules.loses_to)
        )
        found = self._misplaced(name, kind) or (
            self._contest(name, kind, data) if is_made_here or kind == NEXT_SITEMAP else None
        )
        base = re.search(
            rf"""(?m)(?:^|[{{,])\s*{rules.base_path}\s*:\s*["'](/[\w/.-]*\w)/?["']\s*(?:[,}}]|$)""",
            self._config,
        )
        if (
            not found
            and rules.base_path
            and base
            and is_made_here
            and not re.search(r"robots|\? *\{|&& *\{|\bif *\(", self._config)
        ):
            return under_base_path(site, base[1], self._config_name)
        return found or served(site)

    def _misplaced(self, name: str, kind: str | None) -> Serving | None:
        site, folder = self._site, self._folder
        if kind == NEXT and self._framework == NEXT_JS and re.match(r"(src/)?app/", name):
            home = "app" if folder.has_folder("app") else "src/app"
            if name.rpartition("/")[0] != home:
                return not_served(site, f"Next.js looks for it only in {home}/ itself", f"move it to {home}/")
            endings = re.search(
                r"""\bpageExtensions\s*:\s*\[((?:\s*["'][\w.]+["']\s*,?)+)\s*\]""", self._config
            )
            if endings and (own := name.rpartition(".")[2]) not in re.findall(r"[\w.]+", endings[1]):
                return not_served(
                    site, f'pageExtensions in {self._config_name} lacks "{own}"', "add it to that list"
                )
        if kind == ROUTE:
            return self._other_route(name)
        if name not in [f"{wrong}/{ROBOTS_TXT}".lstrip("/") for wrong in self._rules.misplaced]:
            return None
        # A script or a plugin may copy it, and a host may serve the repository's root.
        is_root_served = name == ROBOTS_TXT and folder.first((".htaccess", "index.php", "CNAME", ".nojekyll"))
        is_linked = folder.snapshot.resolve(folder.locate(self._static)) == folder.snapshot.resolve(
            folder.locate(name)
        )
        if (
            is_root_served
            or is_linked
            or "robots." in (self._config + site.scripts).replace("robots-lint", "")
        ):
            return None
        return not_served(
            site,
            f"{self._framework} serves only the files in {self._rules.static}/",
            f"move it to {self._static}",
        )

    def _other_route(self, name: str) -> Serving | None:
        """A handler's path is its URL, unless a rewrite or a middleware sends /robots.txt there."""
        rules, folder = self._rules, self._folder
        pattern = rules.routes or rules.beats or rules.loses_to
        if not pattern or re.fullmatch(pattern, name) or (not rules.routes and "[" in name):
            return None
        hosts = "".join(map(folder.text, ("vercel.json", "netlify.toml", f"{rules.static}/_redirects")))
        middleware = folder.first(
            ("middleware", "src/middleware", "proxy", "src/proxy", "src/hooks", "app/routes"), SCRIPT_ENDINGS
        )
        if middleware or re.search(r"robots|rewrites|\broutes\b|\bappDir", self._config + hosts):
            return None
        return not_served(
            self._site,
            f"{self._framework} gives a handler in this place another URL",
            "move or rename it, so that its route is /robots.txt",
        )

    def _contest(self, name: str, kind: str | None, data: bytes) -> Serving | None:
        site, folder, rules = self._site, self._folder, self._rules
        if self._framework == NEXT_JS:
            return self._contest_in_next(name, kind, data)
        if name == self._static:
            if self._framework == "Gatsby" and "gatsby-plugin-robots-txt" in self._config:
                return beaten(
                    site, self._config_name, "gatsby-plugin-robots-txt in {} overwrites it"
                )._replace(winner="")
            rival = folder.first(rules.rivals, SCRIPT_ENDINGS)
            return beaten(site, rival, f"{self._framework} builds {{}} over it") if rival else None
        if (
            not re.fullmatch(rules.beats, name)
            or not folder.has(self._static)
            or "@nuxtjs/robots" in site.packages
        ):
            return None
        if self._framework == "SvelteKit" and re.search(rb"prerender\s*=\s*true", data):
            return beaten(site, self._static, "the build fails, as it prerenders this route beside {}")
        return beaten(site, self._static, f"{self._framework} serves {{}} instead")

    def _contest_in_next(self, name: str, kind: str | None, data: bytes) -> Serving | None:
        site, folder = self._site, self._folder
        generator = self._next_sitemap()
        is_export = re.search(r"""\boutput\s*:\s*["']export["']""", self._config)
        if kind == NEXT_SITEMAP:
            if name.endswith(".mjs") and "next-sitemap" in site.scripts and "--config" not in site.scripts:
                return not_served(
                    site, "next-sitemap does not look for this name", f"run `next-sitemap --config {name}`"
                )
            return None
        if generator:
            # What next-sitemap wrote at the last build is often committed, and is no rival.
            is_its_output = name == _PUBLIC and re.search(rb"(?m)^# (?:Host|Sitemaps)\r?$", data)
            how = (
                "next-sitemap overwrites it with the rules of {}"
                if name == _PUBLIC
                else "next-sitemap writes public/robots.txt from {}, and Next.js serves that"
            )
            return None if is_its_output else beaten(site, generator, how)
        home = "app" if folder.has_folder("app") else "src/app"
        program = folder.first((f"{home}/robots",), SCRIPT_ENDINGS)
        if name == _PUBLIC:
            return (
                beaten(site, program, "the static export writes {} over it")
                if program and is_export
                else None
            )
        if folder.has(_PUBLIC) and not is_export:
            return beaten(site, _PUBLIC, "Next.js serves {} instead, and `next dev` answers with an error")
        if kind == NEXT and folder.has_file(f"{home}/{ROBOTS_TXT}"):
            return beaten(site, f"{home}/{ROBOTS_TXT}", "Next.js serves {} instead")
        if kind == NEXT and (route := folder.first((f"{home}/robots.txt/route",), SCRIPT_ENDINGS)):
            return served(site)._replace(rival=folder.locate(route), advice="keep one of them")
        return None

    def _next_sitemap(self) -> str:
        """The config of a next-sitemap that a script runs, and that writes public/robots.txt."""
        scripts = self._site.scripts
        named = re.search(r"next-sitemap\S*\s+--config[ =](?:\./)?([\w./-]+)", scripts)
        name = (
            self._folder.first((named[1] if named else "next-sitemap.config.js",))
            if "next-sitemap" in scripts
            else ""
        )
        text = re.sub(r"(?m)^\s*//.*", "", self._folder.text(name))
        writes = re.search(r"generateRobotsTxt\W{1,4}true\s*(?:[,;}/]|$)", text, re.MULTILINE)
        return name if writes and not re.search(r"""outDir\W{1,6}(?!public|out\b)\w""", text) else ""
