"""What the plugins that write robots.txt share: they are read from their options in the framework's config."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from robots_lint.protocol.lines import Positions
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.frameworks.framework import Framework, ProgramType
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Effect, Layer, Stage, answers, cannot_tell
from robots_lint.sources.frameworks.versions import NEWEST, PackageVersion, installed_version
from robots_lint.sources.source import CHECK_THE_BUILD, Language, Source, Variant

if TYPE_CHECKING:
    from robots_lint.sources.frameworks.plugin_config import PluginConfig
    from robots_lint.sources.javascript.interpreter import Interpreter
    from robots_lint.sources.symbolic.values import Text

_Answer = TypeVar("_Answer")

POLICY_LANGUAGE = Language(
    keys={"User-agent": "userAgent", "Allow": "allow", "Disallow": "disallow", "Sitemap": "sitemap"},
    comment="//",
    entry="item",
    empty_rule='disallow: ""',
    one_agent_each="give userAgent a list, with one crawler an item",
    one_path_each="give a list, with one path an item",
    takes_fixes=False,  # the rest of the config is not run, and may use the same values
)


class Plugin(NamedTuple):
    package: str
    config: JsConfig
    key: str  # of the config's list of plugins
    language: Language = POLICY_LANGUAGE
    rule_keys: str = "policy"  # a pattern for the options that hold rules
    first_rule: str = """add policy: [{ userAgent: "*", %s }] to the plugin's options"""  # as in `Language`

    def is_named(self, site: FrameworkSite) -> bool:
        """Whether the config, or a file that it imports, names the package outside a comment."""
        name = self.config.name(site)
        if not name:
            return False
        try:
            code = site.folder.read(name)
        except CannotTell as unknown:
            raise CannotTell(unknown.reason, unknown.advice, name if name in site.mentions else "") from None
        if self.package.encode() in code:
            return self.package in self.config.words(site)
        return self.package in site.packages and self.package in site.folder.code_with_imports(name)

    def ask(self, site: FrameworkSite, question: "Callable[[PluginConfig], _Answer]") -> _Answer:
        """The answer that every run of the config gives. Raises CannotTell if there is none."""
        from robots_lint.sources.frameworks.plugin_config import answer

        ask = partial(answer, self.package, self.config.arguments, question)
        result: _Answer = self.config.ask(site, self.key, ask)
        return result

    def version(self, site: FrameworkSite, first: tuple[int, int], last: tuple[int, int]) -> PackageVersion:
        """Raises CannotTell for one outside those that are modelled."""
        return self.modelled(site, installed_version(site, self.package, is_exact=True), first, last)

    def modelled(
        self,
        site: FrameworkSite,
        version: PackageVersion | None,
        first: tuple[int, int],
        last: tuple[int, int],
    ) -> PackageVersion:
        if version and first <= version <= last:
            return version
        reason = f"{self.package} can write robots.txt, and package.json does not say which version it is"
        if version and version.major != NEWEST:
            number = version.major or f"0.{version.minor}"
            reason = f"{self.package} can write robots.txt, and its version {number} is not modelled"
        raise CannotTell(reason, CHECK_THE_BUILD, self.config.name(site))

    def source(self, site: FrameworkSite, prints: "Callable[[PluginConfig], Text | None]") -> Layer:
        def entry(interpreter: "Interpreter") -> "Text | None":
            from robots_lint.sources.frameworks.plugin_config import printed

            return printed(self.package, self.config.arguments, prints, interpreter)

        language, code = self.language, site.folder.code_with_imports(self.config.name(site))
        if language.keys and not re.search(rf"(?<![\w/-])(?:{self.rule_keys})\W? *[:,}}]", code):
            language = language._replace(first_rule=self.first_rule)
        program = ProgramType("plugin", entry, language=language, without_text=_without_text)
        wins = f"{{}} uses {self.package}, whose robots.txt replaces any other"
        return answers(self.config.name(site), wins, stage=Stage.AFTER_BUILD, reader=program)


def _without_text(reading: Source, data: bytes) -> Source:
    """The layers say why."""
    return reading._replace(variants=(Variant(RobotsFile(b""), Positions(data)),))


def plugin_framework(
    words: tuple[str, ...], extends: tuple[str, ...], layers: Callable[[FrameworkSite], Iterable[Layer]]
) -> Framework:
    """`words` starts with its name. Where `layers` cannot tell, the plugin is what makes the site's robots.txt."""

    def or_unreadable(site: FrameworkSite) -> Iterator[Layer]:
        try:
            yield from layers(site)
        except CannotTell as unknown:
            span = None if unknown.span == (0, 0) else unknown.span
            effect = Effect.UNREADABLE if unknown.name else Effect.MAY_INTERCEPT
            yield cannot_tell(unknown)._replace(effect=effect, stage=Stage.AFTER_BUILD, span=span)

    return Framework(words[0], extends=extends, words=words, layers=or_unreadable)
