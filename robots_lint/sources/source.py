"""A source is a file that becomes /robots.txt. Its variants are the texts that it can become."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from robots_lint.errors import InputError, Position
from robots_lint.protocol.lines import AGENT, ALLOW, DISALLOW, Positions, Span
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.environments import PRODUCTION, Deployed, Environment, reasons_of, with_defaults
from robots_lint.sources.site_facts import NoindexSetting
from robots_lint.sources.variable_names import bare_name
from robots_lint.text import join

# Kinds of source. A program's kind comes from its `ProgramType`.
PLAIN = "plain"
TEMPLATE = "template"
HANDLER = "handler"  # something that makes robots.txt, and is not read

CHECK_THE_BUILD = "check the built file instead"
IF_SERVED_AS_IS = "; if this text is served as it stands, set templates = false in the config"


class Region(NamedTuple):
    """Lines and columns count from 1, columns in characters; `end_column` is one past the end."""

    line: int
    column: int
    end_line: int
    end_column: int


class SourceMap(Protocol):
    def to_source(self, span: Span) -> Span: ...

    def literal_span(self, span: Span) -> Span | None: ...


class Doubt(NamedTuple):
    """Why a variant's rules are not known."""

    span: Span  # in the source
    reason: str
    advice: str
    settable: str = ""  # the expression, if a config could give its value
    at: Position | None = None  # the line that causes it, if that is in another file

    def advice_for(self, environment: str) -> str:
        if not self.settable:
            return self.advice
        table = f"[environments.{environment}]"
        return (
            f'add {toml_key(self.settable)} = "..." (or a list) under {table} in the config, or {self.advice}'
        )


ALWAYS_FAILS = Doubt((0, 0), "it always ends with an error", CHECK_THE_BUILD)


class Serving(NamedTuple):
    """Whether crawlers get a source in production."""

    site: str = ""  # the framework's folder; empty where none is known
    reason: str = ""  # why crawlers never get this source's text; empty if they do, or may
    advice: str = ""  # how to have it served; empty where it is left unused on purpose
    span: Span = (0, 0)  # of the source, where it shows the reason
    at: Position | None = None  # the line that causes it, if that is in another file
    rival: str = ""  # the path of another source that makes /robots.txt too
    winner: str = ""  # the path of the source that is served in its place
    doubt: Doubt | None = None  # why it is not known whether crawlers get it
    is_made: bool = True  # False where the build makes no robots.txt of it at all
    is_live: bool = False  # the framework does make /robots.txt of it
    is_overruled: bool = False  # the user's config says that it is served all the same
    is_unrelated: bool = False  # it is no source at all, as with a config that is there for the sitemap alone
    # The reason or the doubt holds for built output too, as with a middleware.
    is_after_the_build: bool = False
    is_for_another_environment: bool = False
    is_named_in_code: bool = False  # a route or a server's config may send it, whatever its name
    basis: str = ""  # why it is the one that answers, where that is known
    by_deploy: str = ""  # how the deploy puts it in place; with a doubt, how the deploy may replace it
    elsewhere: tuple[tuple[str, "Serving"], ...] = ()  # the environments in which it is otherwise

    def in_environment(self, environment: str | None) -> "Serving":
        return dict(self.elsewhere).get(environment or PRODUCTION, self)

    def caveat_on(self, label: str) -> str:
        """Why crawlers do not get the source, or may not. Empty where they do."""
        if self.lost:
            return f"crawlers never get {label}: {self.lost}"
        if self.doubt:
            return f"it is not known whether crawlers get {label}: {self.doubt.reason}"
        return ""

    @property
    def is_copied(self) -> bool:
        return bool(self.by_deploy) and not self.doubt

    @property
    def may_be_replaced(self) -> bool:
        return bool(self.by_deploy and self.doubt)

    @property
    def never_served(self) -> str:
        """The reason, as a finding at its line says it."""
        return f"crawlers {'get no robots.txt' if self.at else 'never get this file'}: {self.reason}"

    @property
    def word(self) -> str:
        """As JSON output gives it."""
        if self.lost:
            return "no"
        if self.doubt:
            return "unknown"
        return "yes" if self.is_live or self.is_overruled else "assumed"

    @property
    def lost(self) -> str:
        """The reason, unless it is overruled."""
        return "" if self.is_overruled else self.reason


class LooseTags(NamedTuple):
    """Template tags that no engine is known to render."""

    span: Span  # of the first
    copier: str = ""  # the framework that serves them as they are
    cure: str = ""  # how to have that framework render them
    print_rules: bool = False


class DroppedKey(NamedTuple):
    """A key of a program's result that the framework never prints."""

    span: Span
    key: str
    framework: str
    meant: str = ""  # the known key that it is a typo of


class Language(NamedTuple):
    """How to write an edit in a source. The defaults are those of robots.txt itself."""

    keys: Mapping[str, str] = {}  # for each field, the key of a program that takes its values
    comment: str = "#"
    entry: str = "line"  # what holds one value
    empty_rule: str = 'an empty "Disallow:"'
    one_agent_each: str = "give each crawler its own User-agent line"
    one_path_each: str = "give each path a line of its own"
    prints_host: bool = False  # a Host line that the author cannot turn off
    first_rule: str = ""  # where the text is a default that stands on no line: how to add the rule %s
    takes_fixes: bool = True


class Variant(NamedTuple):
    robots: RobotsFile
    positions: Positions  # of the source
    doubt: Doubt | None = None
    source_map: SourceMap | None = None  # None where the text is the source's own
    when: str = ""  # the conditions that lead to it
    # The environments that can be it, each with the TOML lines that would say so. None stands for all.
    settings: Mapping[str, tuple[str, ...]] | None = None
    certain: frozenset[str] = frozenset()  # the environments that are known to be it
    fork: Span | None = None  # the first condition on the way to it
    switch: Span | None = None  # the test of the environment's name that leads to it
    takes_staging: bool = False  # the source never names staging, and a build of that name comes here
    sitemaps_vary: bool = False
    tag_lines: frozenset[int] = frozenset()  # with template tags that are served as they are
    included_lines: Mapping[int, Position] = {}  # by number, those that are taken from another source
    deployed: Mapping[str, tuple[Deployed, ...]] = {}  # by environment, what the deploy sets that leads to it
    # What production's deploy sets that no condition tests, such as an address.
    printed: tuple[Deployed, ...] = ()
    # By environment, the expressions that only their names decide.
    assumed: Mapping[str, tuple[str, ...]] = {}

    @property
    def branch(self) -> str:
        return f"when {self.when}"

    @property
    def rules(self) -> tuple[tuple[str, bytes], ...]:
        """All that verdicts depend on."""
        return tuple(
            (line.kind, line.value) for line in self.robots.lines if line.kind in (AGENT, ALLOW, DISALLOW)
        )

    def can_be(self, environment: str) -> bool:
        return self.settings is None or environment in self.settings

    def is_known_to_be(self, environment: str) -> bool:
        return self.settings is None or environment in self.certain

    def advice_for(self, environment: str) -> str:
        """How to say that an environment is this variant."""
        lines = (self.settings or {}).get(environment, ())
        return f"add {' and '.join(lines)} under [environments.{environment}] in the config"

    def because(self, environment: str) -> str:
        """What the deploy does that leads the environment here; empty where it has no say."""
        return reasons_of(self.deployed.get(environment, ()))

    def firmly_deployed(self, environment: str) -> list[Deployed]:
        return [found for found in self.deployed.get(environment, ()) if found.is_firm]

    def explained_for(self, environment: str) -> "Variant":
        """Without the notes on other environments."""
        return self._replace(
            deployed={environment: self.deployed.get(environment, ())},
            assumed={environment: self.assumed.get(environment, ())},
        )

    def notes(self) -> Iterator[str]:
        """Why each environment is taken to be this variant."""
        for environment in self.settings or ():
            if because := self.because(environment):
                yield f"in {environment}, {because}"
            if assumed := self.assumed.get(environment):
                value = "means production" if environment == PRODUCTION else "does not mean production"
                yield f"no file sets {join(assumed)} for {environment}, so it is assumed that its value {value}"

    def region(self, span: Span) -> Region:
        """Where bytes of this variant's text are in the source."""
        return region_of(self.positions, self.source_map.to_source(span) if self.source_map else span)


class Setup(NamedTuple):
    """What the config says about reading a file."""

    root: str  # nothing outside it is read
    templates: bool = True
    environments: Mapping[str, Environment] = with_defaults({})
    served_by: tuple[str, ...] = ()  # the paths that the user says are served
    folder: str = ""  # the config's, if the file is below it
    is_project: bool = True  # False for a file that is named outside git, where the root can be any folder


class Source(NamedTuple):
    """A reader gives the fields above `path`, and its caller adds the rest."""

    variants: tuple[Variant, ...]
    kind: str = TEMPLATE
    serving: Serving = Serving()
    syntax_error: Doubt | None = None  # the reason says what the parser met
    loose_tags: LooseTags | None = None
    dropped_keys: tuple[DroppedKey, ...] = ()
    language: Language = Language()
    path: str = ""
    label: str = ""  # how output names it
    data: bytes = b""
    # Reads other content in the same way; None for plain text.
    reread: Callable[[bytes], "Source"] | None = None
    real_path: str = ""  # the same for links to one file
    inputs: frozenset[str] = frozenset()  # the files that were read to make it
    unwritable: str = ""  # why a fix may not be written to it
    noindex: Mapping[str, NoindexSetting] = {}  # by environment, what puts one on every page of its site

    def with_content(self, data: bytes) -> "Source":
        """The source as it would be after an edit."""
        new = self.reread(data) if self.reread else source_of(RobotsFile(data))
        return new._replace(
            path=self.path,
            label=self.label,
            serving=self.serving,
            real_path=self.real_path,
            inputs=self.inputs,
            unwritable=self.unwritable,
            noindex=self.noindex,
        )

    @property
    def positions(self) -> Positions:
        return self.variants[0].positions

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    @property
    def is_text(self) -> bool:
        """Whether it is a plain file or a template, as opposed to a program or a config."""
        return self.kind in (PLAIN, TEMPLATE)

    @property
    def meaning(self) -> object:
        """Equal for two versions of a source that crawlers cannot tell apart, in any environment."""
        variants = [
            (variant.robots.data, variant.when, variant.settings, variant.doubt and self.data)
            for variant in self.variants
        ]
        error = self.syntax_error and self.syntax_error.reason
        keys = [dropped.key for dropped in self.dropped_keys]
        return variants, self.serving.lost, bool(self.serving.doubt), bool(self.loose_tags), error, keys

    @property
    def has_switch(self) -> bool:
        """Whether its rules differ between environments."""
        return any(variant.settings is not None for variant in self.variants) and rules_differ(self.variants)

    def candidates(self, environment: str) -> list[Variant]:
        """The variants that an environment can be."""
        found = [variant for variant in self.variants if variant.can_be(environment)]
        doubt = Doubt((0, 0), f"it makes no robots.txt in {environment}", CHECK_THE_BUILD)
        return found or list(undecided(self.positions, doubt).variants)

    def decided(self, environment: str = PRODUCTION, at: str = "") -> Variant:
        """The variant whose verdicts a command asks for."""
        candidates = self.candidates(environment)
        first = candidates[0]
        if doubt := next((variant.doubt for variant in candidates if variant.doubt), None):
            place = f"line {self.positions.line_of(doubt.span[0])}"
            raise InputError(
                f"{self.label}{at} is undecided: {doubt.reason} ({place}); {doubt.advice_for(environment)}"
            )
        if rules_differ(candidates):
            raise InputError(
                f"{self.label}{at} is undecided: {environment} can be any of {len(candidates)} variants, "
                f"which `robots-lint show` prints; if it is the one for {first.when}, {first.advice_for(environment)}"
            )
        return first


def source_of(robots: RobotsFile, label: str = "") -> Source:
    """A plain file that is already parsed."""
    return Source((Variant(robots, robots.positions),), PLAIN, path=label, label=label, data=robots.data)


def undecided(positions: Positions, doubt: Doubt) -> Source:
    return Source((Variant(RobotsFile(b""), positions, doubt),))


# In place of a file that is not there. It allows everything.
NO_SOURCE = source_of(RobotsFile(b""))


def rules_differ(variants: Sequence[Variant]) -> bool:
    return len(variants) > 1 and len({variant.rules for variant in variants}) > 1


def region_of(positions: Positions, span: Span) -> Region:
    return Region(*positions.place_of(max(span[0], 0)), *positions.place_of(max(span[1], 0)))


def toml_key(expression: str) -> str:
    return bare_name(expression) or json.dumps(expression, ensure_ascii=False)
