"""next-sitemap, which writes robots.txt from its config after a Next.js build."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from robots_lint.protocol.lines import Positions
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.frameworks.folder import FrameworkSite, as_string
from robots_lint.sources.frameworks.framework import Framework, ProgramType, SiteFile
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer, Stage, answers, merged
from robots_lint.sources.frameworks.next import config as next_config
from robots_lint.sources.frameworks.next.metadata import LANGUAGE
from robots_lint.sources.frameworks.placement import not_served
from robots_lint.sources.frameworks.site_files import only_value, with_config_address
from robots_lint.sources.site_facts import RouteFile, SiteFacts
from robots_lint.sources.source import Serving, Source, Variant

if TYPE_CHECKING:
    from robots_lint.sources.frameworks.printer import Printer
    from robots_lint.sources.javascript.interpreter import Interpreter
    from robots_lint.sources.javascript.objects import Record
    from robots_lint.sources.symbolic.values import Text

_NAME = "next-sitemap"
_PUBLIC_FILE = "public/robots.txt"
_SWITCH = "generateRobotsTxt"
_OPTIONS = "robotsTxtOptions"
_OPTION_KEYS = ("policies", "additionalSitemaps", "includeNonIndexSitemaps", "transformRobotsTxt")
_POLICY_KEYS = ("userAgent", "allow", "disallow", "crawlDelay")


def _print(interpreter: "Interpreter") -> "Text | None":
    from robots_lint.sources.frameworks.printer import Printer
    from robots_lint.sources.javascript.objects import UNDEFINED, Record, holds, is_nullish, to_text
    from robots_lint.sources.symbolic.values import Unknown, Unsupported

    run = interpreter.run
    config, span = interpreter.exported_object()
    if isinstance(config, Unknown):
        return to_text(run, config, span)
    if not isinstance(config, Record):
        raise Unsupported(span, "it exports something other than an object")
    out = Printer(interpreter, _NAME, span)
    _drop_stray_keys(out, config)
    options = run.settled(config.read(_OPTIONS))
    if not holds(run, config.read(_SWITCH)):
        if config.read(_SWITCH) is UNDEFINED and isinstance(options, Record) and "policies" in options:
            out.drop_key(config, _OPTIONS)
        return None
    if isinstance(options, Unknown):
        return to_text(run, options, span)
    if not isinstance(options, Record):
        options = Record()
    out.drop_other_keys(options, _OPTION_KEYS)
    _print_policies(out, config, options)
    _print_sitemaps(out, config, options)
    transform = options.read("transformRobotsTxt")
    if is_nullish(transform):
        return out.text
    return to_text(run, interpreter.call_and_await(transform, [config, out.text])[0], span)


def _drop_stray_keys(out: "Printer", config: "Record") -> None:
    """Most keys at the top are the sitemap's, so only those that are plainly meant for robots.txt count."""
    from robots_lint.sources.frameworks.printer import typo_of

    for key in list(config):
        meant = typo_of(key, (_SWITCH, _OPTIONS))
        if meant not in ("", key) or key in (*_OPTION_KEYS, *_POLICY_KEYS):
            out.drop_key(config, key, meant)


def _print_policies(out: "Printer", config: "Record", options: "Record") -> None:
    from robots_lint.sources.javascript.objects import Record

    policies = out.run.settled(options.read("policies"))
    if "policies" not in options and not options.rest:
        policies = [Record(userAgent=out.string("*", config), allow=out.string("/", config))]
    for item in out.items(policies):
        policy = out.table(item)
        if policy is None:
            continue
        out.drop_other_keys(policy, _POLICY_KEYS)
        out.line("# ", policy.read("userAgent"), policy)
        out.line("User-agent: ", policy.read("userAgent"), policy)
        for field, key in (("Allow: ", "allow"), ("Disallow: ", "disallow")):
            for path in out.items_if_set(policy.read(key)):
                out.line(field, path, policy)
        if out.is_truthy(policy.read("crawlDelay")):
            out.line("Crawl-delay: ", policy.read("crawlDelay"), policy)
        out.blank()


def _print_sitemaps(out: "Printer", config: "Record", options: "Record") -> None:
    from robots_lint.sources.symbolic.values import Text

    out.line("# Host", Text(), config)
    out.line("Host: ", config.read("siteUrl"), config)
    out.blank()
    out.line("# Sitemaps", Text(), config)
    sitemaps: list[object] = [_own_sitemap(out, config, ".xml")]
    has_index = "generateIndexSitemap" not in config or out.is_truthy(config.read("generateIndexSitemap"))
    if has_index and out.is_truthy(options.read("includeNonIndexSitemaps")):
        # How many numbered sitemaps there are depends on the site's size; this lists the first.
        sitemaps.append(_own_sitemap(out, config, "-0.xml"))
    sitemaps += out.items_if_truthy(options.read("additionalSitemaps"))
    distinct: dict[object, object] = {}
    for sitemap in sitemaps:
        distinct.setdefault(sitemap.data if isinstance(sitemap, Text) else id(sitemap), sitemap)
    for sitemap in distinct.values():
        out.line("Sitemap: ", sitemap, config)


def _own_sitemap(out: "Printer", config: "Record", suffix: str) -> "Text":
    """Findings on its URL point at siteUrl."""
    from robots_lint.sources.javascript.objects import UNDEFINED, to_text
    from robots_lint.sources.symbolic.values import Text, literal

    run, config_span = out.run, out.place(config)
    site = to_text(run, config.read("siteUrl"), config_span)
    span = site.span if site.pieces else config_span
    stem = config.read("sitemapBaseFileName")
    name = literal("sitemap", span) if stem is UNDEFINED else to_text(run, stem, span)
    name = Text(piece._replace(span=span, exact=False) for piece in name.pieces)
    url = run.join([site, literal("/", span), name, literal(suffix, span)], config_span)
    return run.replace(url, re.compile(rb"(?<=[^:])//+"), literal("/", span))


def _without_text(reading: Source, data: bytes) -> Source:
    """A config is usually there for the sitemap alone. It is a mistake only if it has keys for robots.txt."""
    typos = tuple(dropped for dropped in reading.dropped_keys if dropped.meant == _SWITCH)
    is_mistake = bool(typos) or any(dropped.key == _OPTIONS for dropped in reading.dropped_keys)
    serving = Serving(
        reading.serving.site,
        f"next-sitemap writes no robots.txt without {_SWITCH}",
        f"add {_SWITCH}: true" if is_mistake else "",
        is_made=False,
        is_unrelated=not is_mistake,
    )
    variant = Variant(RobotsFile(b""), Positions(data))
    return reading._replace(variants=(variant,), serving=serving, dropped_keys=typos)


def _confirm(name: str, data: bytes, is_named: bool) -> bool:
    # Without its NULs, a config in UTF-16 is found too, and then reported as one that cannot be parsed.
    return is_named or b"robot" in data.replace(b"\0", b"").lower()


_CONFIG_FILE = ProgramType(
    kind="next-sitemap",
    word="next-sitemap",
    path=r"/next-sitemap(?:\.(?!test)[\w-]+)?(?:\.config)?",
    confirm=_confirm,
    entry=_print,
    without_text=_without_text,
    language=LANGUAGE._replace(
        keys={**LANGUAGE.keys, "Sitemap": "additionalSitemaps"},
        empty_rule='disallow: ""',
        one_agent_each="give each crawler a policy of its own, as next-sitemap joins a list into one name",
        prints_host=True,
        takes_fixes=False,  # its lists of paths often feed the sitemap too
    ),
)


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    name = _config_in_use(site)
    if not name or not _config(name).decide(site, _SWITCH, bool):
        return
    site.explained.add(name)
    if _output_folder(site, name) != _served_folder(site):
        return
    yield answers(
        name,
        "next-sitemap writes the file that is served from {}",
        stage=Stage.AFTER_BUILD,
        reader=_CONFIG_FILE,
    )
    if _has_committed_copy(site):
        yield merged(_PUBLIC_FILE, "next-sitemap writes it again from {}", stage=Stage.AFTER_BUILD)


def _config(name: str) -> JsConfig:
    return JsConfig(name, extensions=("",))


def _default_config(site: FrameworkSite) -> str:
    return "next-sitemap.js" if site.major_version(_NAME) in (1, 2) else "next-sitemap.config.js"


def _config_in_use(site: FrameworkSite) -> str:
    """The name of the config, if the build runs next-sitemap."""
    if _NAME not in site.scripts and _NAME not in site.packages:
        return ""
    command = re.search(
        r"\bnext-sitemap(?:-cjs)?\b(?:.{0,200}?--config[ =](?:\./)?([\w./-]+))?",
        next_config.build_script(site),
    )
    return site.folder.first([command[1] or _default_config(site)]) if command else ""


def _output_folder(site: FrameworkSite, name: str) -> str:
    config = _config(name)
    is_for_export = config.decide(site, "output", lambda output: output == "export")
    return config.folder(site, "outDir", "out" if is_for_export else "public")


def _served_folder(site: FrameworkSite) -> str:
    """The one that is served when next-sitemap has run."""
    if re.search(r"(?s)\bnext export\b.*next-sitemap", next_config.build_script(site)):
        return "out"
    return next_config.CONFIG.folder(site, "distDir", "out") if next_config.is_export(site) else "public"


def _has_committed_copy(site: FrameworkSite) -> bool:
    """What next-sitemap wrote at the last build is often committed, and is no rival."""
    return re.search(rb"(?m)^# (?:Host|Sitemaps)\r?$", site.folder.read(_PUBLIC_FILE)) is not None


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.program is not _CONFIG_FILE:
        return None
    in_use = _config_in_use(site)
    if in_use == file.name:
        verdict = _judge_folder(site, file.name)
    else:
        verdict = None if in_use else _judge_unused(site, file.name)
    if verdict and _has_committed_copy(site):  # it is run by hand, then
        return verdict._replace(advice="", winner=site.folder.locate(_PUBLIC_FILE))
    return verdict


def _judge_folder(site: FrameworkSite, name: str) -> Serving | None:
    """Any folder but public/ may be one that the deploy serves."""
    if not _config(name).decide(site, _SWITCH, bool) or _output_folder(site, name) != "public":
        return None
    reason = "next-sitemap writes to public/ after the static export has copied that folder"
    return not_served(site, reason, f'add outDir: "{_served_folder(site)}"')


def _judge_unused(site: FrameworkSite, name: str) -> Serving | None:
    script = next_config.build_script(site)
    if not script or "--config" in script:
        return None
    command = _NAME if name == _default_config(site) else f"{_NAME} --config {name}"
    if _NAME in script:
        return not_served(site, "next-sitemap does not look for this name", f"run `{command}`")
    advice = f'add "postbuild": "{command}" to the scripts in package.json'
    return not_served(site, "the build does not run next-sitemap", advice)


def _site_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    """If the build does not run it, someone may do so by hand."""
    name = _config_in_use(site)
    if not name:
        return facts._replace(is_complete=False) if _NAME in site.scripts else facts
    config = _config(name)
    stem = as_string(only_value(config, site, "sitemapBaseFileName")) or "sitemap"
    parts = RouteFile(f"/{stem}-[part].xml", "", is_page=False)
    facts = facts._replace(sitemaps=[*facts.sitemaps, f"/{stem}.xml"], routes=[*facts.routes, parts])
    return with_config_address(facts, config, site, "siteUrl")


NEXT_SITEMAP = Framework(
    _NAME,
    extends=(next_config.NAME,),
    programs=(_CONFIG_FILE,),
    layers=_layers,
    judge=_judge,
    site_urls=_site_urls,
)
