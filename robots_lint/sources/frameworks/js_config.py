"""Questions to a framework's JavaScript config, which the evaluator answers for the site's environment."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, cast

from robots_lint.files.paths import shown
from robots_lint.protocol.lines import Positions, Span
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite, as_list
from robots_lint.sources.frameworks.layers import Layer, base_path, under_base_path
from robots_lint.sources.source import CHECK_THE_BUILD, Doubt, toml_key
from robots_lint.text import encode

if TYPE_CHECKING:
    from robots_lint.sources.javascript.configs import ConfigValue, ScriptConfig
    from robots_lint.sources.javascript.interpreter import Interpreter

_Decided = TypeVar("_Decided")

_EXTENSIONS = (".js", ".mjs", ".ts", ".cjs", ".mts", ".cts")


class JsConfig:
    """Keys are written with dots, as in "kit.paths.base". A value that is not set is None."""

    def __init__(
        self,
        *stems: str,
        extensions: Sequence[str] = _EXTENSIONS,
        arguments: Sequence[object] = (),  # for a config that is a function
        export: str = "default",
        within: Sequence[str] = (),  # the keys before all others, as in ("plugins", a plugin's package)
    ) -> None:
        self._within = within
        self._stems, self._extensions, self.arguments, self._export = stems, extensions, arguments, export

    def name(self, site: FrameworkSite) -> str:
        """Empty where the site has none."""
        return site.folder.first(self._stems, self._extensions)

    def require_valid_syntax(self, site: FrameworkSite) -> None:
        """Raises CannotTell for a config that cannot be parsed."""
        if self.name(site):
            self._script(site)

    def decide(self, site: FrameworkSite, key: str, question: Callable[[object], _Decided]) -> _Decided:
        """The answer that every possible value of the key gives. Raises CannotTell if there is none."""
        options = self._options(site, key)
        if not options:
            return question(None)
        for option in options:
            if is_unknown(option.value):
                self._unknown_value(site, key, option, option.value)
        answers = [question(option.value) for option in options]
        if any(answer != answers[0] for answer in answers):
            self._unknown_condition(site, key, options, answers)
        return answers[0]

    def ask(self, site: FrameworkSite, key: str, question: "Callable[[Interpreter], ConfigValue]") -> Any:
        """The answer that the question gives in every run of the config. `key` is what it is about, for people."""
        options = self._script(site).answers(question, site.environment)
        for option in options:
            if isinstance(option.value, Doubt):
                self._unknown_value(site, key, option, option.value)
        if len(options) > 1:
            self._unknown_condition(site, key, options, [option.value for option in options])
        return options[0].value

    def span(self, site: FrameworkSite, key: str) -> Span:
        """Of a key that the config sets."""
        return self._options(site, key)[0].span

    def lists(
        self,
        site: FrameworkSite,
        key: str,
        is_wanted: Callable[[object], bool],
        default: Sequence[object] = (),
    ) -> bool:
        """Whether the key's list has such an item. Where it does, the other items need not be known."""

        def has_it(value: object) -> bool:
            return any(is_wanted(item) for item in (default if value is None else as_list(value)))

        for option in self._options(site, key):
            unknown_items = [item for item in as_list(option.value) if is_unknown(item)]
            if unknown_items and not has_it(option.value):
                self._unknown_value(site, key, option, unknown_items[0])
        return self.decide(site, key, has_it)

    def values(self, site: FrameworkSite, key: str) -> list[object]:
        """Each value that the key can have, including those that are not known."""
        return [option.value for option in self._options(site, key)] or [None]

    def may_set(self, site: FrameworkSite, key: str) -> bool:
        return any(value is not None for value in self.values(site, key))

    def folder(self, site: FrameworkSite, key: str, default: str, start: str = "") -> str:
        """The name in the site of the folder that the key gives, from `start`."""

        def name_of(value: object) -> str:
            return site.folder.name_of(
                site.folder.subfolder(start).locate(value if isinstance(value, str) else default)
            )

        return self.decide(site, key, name_of)

    def base_path_layers(
        self, site: FrameworkSite, key: str, path_of: Callable[[object], str] = base_path
    ) -> list[Layer]:
        """One, if the key puts the site under a path."""
        try:
            has_base_path = self.decide(site, key, lambda value: bool(path_of(value)))
        except CannotTell:
            self.require_valid_syntax(site)
            if re.search(rf"\b{key.rpartition('.')[2]}\b", site.folder.code_with_imports(self.name(site))):
                raise
            return []  # a key that is written nowhere is no evidence
        if not has_base_path:
            return []
        option = self._options(site, key)[0]
        return [under_base_path(self.name(site), option.span, path_of(option.value))]

    def result(self, site: FrameworkSite, key: str) -> list[object]:
        """Each value that the function at the key can return, including those that are not known."""
        return [option.value for option in self._options(site, key, call=True)]

    def method_calls(self, site: FrameworkSite) -> list[tuple[str, list[object]]]:
        """The name and the arguments of each call that the exported function can make on its argument."""
        calls = self._script(site).method_calls(site.environment) if self.name(site) else []
        if isinstance(calls, Doubt):
            place = f"{self._label(site)} ({self._line(site, calls.span[0])})"
            raise CannotTell(
                f"what {place} does is unknown: {calls.reason}", CHECK_THE_BUILD, self.name(site), calls.span
            )
        return calls

    def words(self, site: FrameworkSite) -> set[str]:
        """The strings and property names in its code: a sign of what a plugin or a hook may do."""
        name = self.name(site)
        if not name:
            return set()
        from robots_lint.sources.javascript.syntax import Module, code, descendants

        self.require_valid_syntax(site)
        module = Module(site.folder.locate(name), encode(site.folder.text(name)))
        kinds = ("string_fragment", "property_identifier", "shorthand_property_identifier")
        return {code(node) for node in descendants(module.root) if node.type in kinds}

    def names_robots_txt(self, site: FrameworkSite) -> bool:
        return any("robots." in word for word in self.words(site))

    def _options(self, site: FrameworkSite, key: str, *, call: bool = False) -> "list[ConfigValue]":
        if not self.name(site):
            return []
        from robots_lint.sources.symbolic.values import ABSENT

        if (self, key, call) not in site.memo:
            keys = [*self._within, *key.split(".")] if key else list(self._within)
            options = self._script(site).values(keys, site.environment, self._export, call=call)
            site.memo[self, key, call] = [
                option._replace(value=None) if option.value is ABSENT else option for option in options
            ]
        return cast("list[ConfigValue]", site.memo[self, key, call])

    def _script(self, site: FrameworkSite) -> "ScriptConfig":
        from robots_lint.sources.javascript.configs import ScriptConfig
        from robots_lint.sources.javascript.modules import Modules

        if self not in site.memo:
            folder, name = site.folder, self.name(site)
            modules = Modules(folder.snapshot, folder.root)
            data = encode(folder.text(name))
            site.memo[self] = ScriptConfig(folder.locate(name), data, modules, self.arguments)
        script = cast("ScriptConfig", site.memo[self])
        if error := script.syntax_error:
            reason = (
                f"{self._label(site)} cannot be parsed: {error.reason} ({self._line(site, error.span[0])})"
            )
            raise CannotTell(reason, f"fix {self._label(site)}", self.name(site), error.span)
        return script

    def _label(self, site: FrameworkSite) -> str:
        return shown(site.folder.locate(self.name(site)))

    def _line(self, site: FrameworkSite, offset: int) -> str:
        return f"line {Positions(encode(site.folder.text(self.name(site)))).line_of(max(offset, 0))}"

    def _unknown_value(self, site: FrameworkSite, key: str, option: "ConfigValue", value: object) -> NoReturn:
        cause, advice, offset = "a package computes it", f"write out the value of `{key}`", option.span[0]
        if isinstance(value, Doubt):
            cause, offset = value.reason, offset or value.span[0]
            if value.settable:
                advice = (
                    _add_to_environment(site, [f'{toml_key(value.settable)} = "..."'])
                    + ' ("" if it is not set)'
                )
            elif value.advice != CHECK_THE_BUILD:
                advice = value.advice
        place = f"{self._label(site)} ({self._line(site, offset)})"
        raise CannotTell(f"`{key}` in {place} is unknown: {cause}", advice, self.name(site), (offset, offset))

    def _unknown_condition(
        self, site: FrameworkSite, key: str, options: "list[ConfigValue]", answers: Sequence[object]
    ) -> NoReturn:
        span = max(option.span for option in options)
        place = f"{self._label(site)} ({self._line(site, span[0])})"
        other = next(option for option, answer in zip(options, answers, strict=True) if answer != answers[0])
        reason = f"`{key}` in {place} depends on `{options[0].when or other.when}`"
        if not options[0].settings or not other.settings:
            raise CannotTell(reason, f"write out the value of `{key}`", self.name(site), span)
        advice = f"{_add_to_environment(site, options[0].settings)} (or else {' and '.join(other.settings)})"
        raise CannotTell(reason, advice, self.name(site), span)


def is_unknown(value: object) -> bool:
    """Whether a value of a config is not plain data, so that only running it would tell."""
    return value is not None and not isinstance(value, str | int | float | list | dict)


def _add_to_environment(site: FrameworkSite, lines: Sequence[str]) -> str:
    return f"add {' and '.join(lines)} under [environments.{site.environment.name}] in the config"
