"""app/robots.ts, whose result Next.js prints."""

import re
from typing import TYPE_CHECKING

from robots_lint.sources.frameworks.framework import ProgramType
from robots_lint.sources.frameworks.next.config import NAME
from robots_lint.sources.source import Language

if TYPE_CHECKING:
    from robots_lint.sources.frameworks.printer import Printer
    from robots_lint.sources.javascript.interpreter import Interpreter
    from robots_lint.sources.javascript.objects import Record
    from robots_lint.sources.symbolic.values import Text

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
    out = Printer(interpreter, NAME, span)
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


METADATA_FILE = ProgramType(
    kind="next",
    word="robots",
    path=r"/app/(?:[(\[][^/]+/)*robots",
    named_path="/robots",
    confirm=_confirm,
    entry=_print,
    language=LANGUAGE,
)
