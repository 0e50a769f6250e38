"""The text that Next.js and next-sitemap print for a config."""

import re
from collections.abc import Iterator

from robots_lint.sources.javascript.objects import FORM, UNDEFINED, Record, Spread, holds, is_nullish, to_text
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.strings import replace
from robots_lint.sources.symbolic.values import Span, Text, Unknown, Unsupported, hole, literal


class _Printer:
    def __init__(self, run: Run, span: Span) -> None:
        self.run, self.span = run, span
        self._lines: list[Text] = []

    def line(self, name: str, value: object, near: object = None) -> None:
        """It stands in the source where its value does; one without a value, where `near` does."""
        text = to_text(self.run, value, self.place(near))
        span = text.pieces[0].span if text.pieces else self.place(near)
        self._lines += [
            literal(name, (span[0], span[0]) if text.pieces else span),
            text,
            literal("\n", (span[1], span[1])),
        ]

    def place(self, near: object) -> Span:
        return near.span if isinstance(near, Record) and near.span[0] >= 0 else self.span

    def blank(self) -> None:
        self._lines.append(literal("\n", self.span))

    def table(self, value: object) -> Record | None:
        """What is not known prints as a line that may be anything."""
        value = self.run.settled(value)
        if isinstance(value, Record):
            return value
        if not isinstance(value, Unknown | Spread):
            raise Unsupported(self.span, "it gives something else than an object of rules")
        self.line("", hole(value.cause if isinstance(value, Spread) else value, FORM))
        return None

    def listed(self, value: object) -> list[object]:
        value = self.run.known(value)
        return value if isinstance(value, list) else [value]

    def is_given(self, value: object) -> bool:
        """An unknown value needs no variant of its own: it is harmless or undecided either way."""
        value = self.run.known(value)
        if isinstance(value, Unknown):
            return not value.is_false
        return bool(value.pieces) if isinstance(value, Text) else holds(self.run, value)

    @property
    def text(self) -> Text:
        return self.run.join(self._lines, self.span)


def print_next(run: Run, result: object, span: Span) -> Text:
    out = _Printer(run, span)
    robots = out.table(result)
    if robots is None:
        return out.text
    for each in out.listed(run.settled(robots.read("rules"))):
        rule = out.table(each)
        if rule is None:
            continue
        agents = rule.read("userAgent")
        for agent in out.listed(agents) if out.is_given(agents) else [literal("*", out.place(rule))]:
            out.line("User-Agent: ", agent, rule)
        for name, key in (("Allow: ", "allow"), ("Disallow: ", "disallow")):
            for path in out.listed(rule.read(key)) if out.is_given(rule.read(key)) else ():
                out.line(name, path, rule)
        if out.is_given(rule.read("crawlDelay")):
            out.line("Crawl-delay: ", rule.read("crawlDelay"), rule)
        if out.is_given(rule.read("other")) and (other := out.table(rule.read("other"))) is not None:
            if other.rest:
                out.table(other.rest)
            for key, values in other.items():
                for value in () if is_nullish(values) else out.listed(values):
                    out.line(f"{key}: ", value, rule)
        out.blank()
    if out.is_given(robots.read("host")):
        out.line("Host: ", robots.read("host"), robots)
    for sitemap in out.listed(robots.read("sitemap")) if out.is_given(robots.read("sitemap")) else ():
        out.line("Sitemap: ", sitemap, robots)
    return out.text


def print_next_sitemap(run: Run, config: Record, options: Record, span: Span) -> Text:
    out = _Printer(run, span)
    policies = run.settled(options.read("policies"))
    if "policies" not in options and not options.rest:
        policies = [Record(userAgent=literal("*", out.place(config)), allow=literal("/", out.place(config)))]
    for each in out.listed(policies):
        policy = out.table(each)
        if policy is None:
            continue
        out.line("# ", policy.read("userAgent"), policy)
        out.line("User-agent: ", policy.read("userAgent"), policy)
        for name, key in (("Allow: ", "allow"), ("Disallow: ", "disallow")):
            for path in () if is_nullish(policy.read(key)) else out.listed(policy.read(key)):
                out.line(name, path, policy)
        if out.is_given(policy.read("crawlDelay")):
            out.line("Crawl-delay: ", policy.read("crawlDelay"), policy)
        out.blank()
    out.line("# Host", Text(), config)
    out.line("Host: ", config.read("siteUrl"), config)
    out.blank()
    out.line("# Sitemaps", Text(), config)
    distinct: dict[object, object] = {}
    for sitemap in _sitemaps(out, config, options):
        distinct.setdefault(sitemap.data if isinstance(sitemap, Text) else id(sitemap), sitemap)
    for sitemap in distinct.values():
        out.line("Sitemap: ", sitemap, config)
    return out.text


def _sitemaps(out: _Printer, config: Record, options: Record) -> Iterator[object]:
    """How many numbered sitemaps there are depends on the site's size; this lists the first."""
    run, span = out.run, out.place(config)
    stem = config.read("sitemapBaseFileName")
    name = literal("sitemap", span) if stem is UNDEFINED else to_text(run, stem, span)
    site = to_text(run, config.read("siteUrl"), span)
    has_index = "generateIndexSitemap" not in config or out.is_given(config["generateIndexSitemap"])
    endings = (
        [".xml", "-0.xml"]
        if has_index and out.is_given(options.read("includeNonIndexSitemaps"))
        else [".xml"]
    )
    for ending in endings:
        at = site.span if site.pieces else span
        path = run.join(
            [
                site,
                literal("/", at),
                Text(piece._replace(span=at, exact=False) for piece in name.pieces),
                literal(ending, at),
            ],
            span,
        )
        yield replace(path, re.compile(rb"(?<=[^:])//+"), literal("/", at), run)
    if out.is_given(options.read("additionalSitemaps")):
        yield from out.listed(options.read("additionalSitemaps"))
