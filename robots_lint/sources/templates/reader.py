"""The variants of a template."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from robots_lint.files.snapshot import MIB
from robots_lint.protocol.lines import Positions
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.environments import Environment
from robots_lint.sources.frameworks.front_matter import front_matter
from robots_lint.sources.frameworks.placement import Placement
from robots_lint.sources.source import (
    CHECK_THE_BUILD,
    IF_SERVED_AS_IS,
    PLAIN,
    Doubt,
    LooseTags,
    Source,
    Variant,
    toml_key,
)
from robots_lint.sources.symbolic.exploring import TOO_DEEP, TooMuch, explore
from robots_lint.sources.symbolic.run import TRUTHY, Run
from robots_lint.sources.symbolic.values import Piece, Text, Unsupported, unknown
from robots_lint.sources.symbolic.wording import WORDS
from robots_lint.sources.templates.engines import ENGINES, Engine, EngineChoice, choose_engines
from robots_lint.sources.templates.facts import Facts
from robots_lint.sources.templates.masking import mask_template
from robots_lint.sources.templates.nodes import Malformed, Node
from robots_lint.sources.templates.renderer import Renderer
from robots_lint.sources.templates.unread import Unread, find_unread

LIMIT = MIB


def read_template(
    name: str, data: bytes, placement: Placement, environments: Mapping[str, Environment] | None
) -> Source | None:
    """None for a file without tags. Without `environments`, tags are only blanked out, as in built output."""
    template = mask_template(data, name)
    is_blade = name.endswith(".blade.php")
    if template is None and not is_blade and not (placement.engine and b"{{" in data):
        return None
    robots = RobotsFile(data, template)
    tags = template.tags if template else []
    if placement.copier and any(data.startswith((b"{{", b"{%", b"<%", b"---"), tag.start) for tag in tags):
        return _copied(robots, placement)
    span = template.first_printing_tag.span if template else (0, 0)
    # The text with its tags blanked out, which is decided if they stand apart from its rules.
    masked = Variant(robots, robots.positions)
    if robots.computed or is_blade or template is None:
        doubt = Doubt(span, "template tags compute the answer", CHECK_THE_BUILD + IF_SERVED_AS_IS)
        masked = masked._replace(doubt=doubt)
    choice = choose_engines(name, data, placement.engine)
    loose_tags = LooseTags(tags[0].span if tags else (0, 0))
    if environments is None or not choice.names or len(data) > LIMIT:
        return Source((masked,), loose_tags=loose_tags)
    is_engine_known = choice.is_sure or bool(placement.engine)
    passed_over: list[Unsupported] = []
    try:
        variants = _render(data, choice, placement, environments, passed_over)
    except Malformed as error:
        if choice.is_sure and not error.unread:
            return _syntax_error(error, masked)
        return Source((_not_parsed(error, masked, is_engine_known),), loose_tags=loose_tags)
    except (TooMuch, RecursionError) as limit:
        reason = str(limit) if isinstance(limit, TooMuch) else TOO_DEEP
        variants = (masked._replace(doubt=Doubt(span, reason, CHECK_THE_BUILD)),)
    # Code that a known engine can refuse is not harmless even where it prints no rule.
    can_fail = is_engine_known and bool(passed_over)
    is_masking_enough = masked.doubt is None and not placement.layouts and not can_fail
    if is_masking_enough and any(variant.doubt for variant in variants):
        variants = (masked,)
    if is_engine_known:
        return Source(variants)
    return Source(variants, loose_tags=loose_tags._replace(print_rules=masked.doubt is not None))


def _syntax_error(error: Malformed, masked: Variant) -> Source:
    doubt = Doubt(error.span, "it has a syntax error", "fix the tag")
    return Source((masked._replace(doubt=doubt),), syntax_error=doubt._replace(reason=error.reason))


def _not_parsed(error: Malformed, masked: Variant, is_engine_known: bool) -> Variant:
    """The mistake can be the reader's, as it guessed the language or passed over some code."""
    if error.unread and (masked.doubt or is_engine_known):
        doubt = Doubt(error.unread, "it has code that the reader does not follow", CHECK_THE_BUILD)
        return masked._replace(doubt=doubt)
    if is_engine_known:
        return masked._replace(doubt=Doubt(error.span, error.reason, f"fix the tag, or {CHECK_THE_BUILD}"))
    return masked


def _copied(masked: RobotsFile, placement: Placement) -> Source:
    """Crawlers get the tags. The lines that hold them have that one fault, and get no other finding."""
    assert masked.template
    robots = RobotsFile(masked.data)
    lines = {
        number
        for tag in masked.template.tags
        for number in range(robots.positions.line_of(tag.start), robots.positions.line_of(tag.end - 1) + 1)
    }
    tags = LooseTags(masked.template.first_printing_tag.span, placement.copier, placement.cure)
    return Source((Variant(robots, robots.positions, tag_lines=frozenset(lines)),), PLAIN, loose_tags=tags)


class _Parsed(NamedTuple):
    engine: Engine
    data: bytes
    nodes: list[Node]
    unread: list[Unread]


def _parse(engine: Engine, data: bytes) -> _Parsed:
    matter = front_matter(data, takes_blank_lines=engine is ENGINES["jekyll"])
    start = 0
    if engine.has_front_matter and matter and matter.opener == b"---":
        start = matter.end
    nodes = engine.parse(data, start)
    return _Parsed(engine, data, nodes, find_unread(nodes, engine.dialect))


def _render(
    data: bytes,
    choice: EngineChoice,
    placement: Placement,
    environments: Mapping[str, Environment],
    passed_over: list[Unsupported],
) -> tuple[Variant, ...]:
    """Adds to `passed_over` the code that any run did not follow."""
    candidates = [_parse(ENGINES[name], data) for name in choice.names]
    facts = placement.facts()
    which = unknown("the engine's setting for white space", (0, 0), volatile=True)

    def evaluate(run: Run) -> Text:
        run.reads_site_config = bool(facts.variables or facts.by_environment or facts.switched_off)
        try:
            if run.environment_name in facts.switched_off:
                raise Unsupported((0, 0), f"the site's config does not enable it in {run.environment_name}")
            parsed = next((other for other in candidates[:-1] if run.ask(which, TRUTHY)), candidates[-1])
            text = _text(run, parsed, facts, {})
        except Unsupported as unsupported:
            passed_over.append(unsupported)
            raise
        if run.doubt:
            passed_over.append(run.doubt)
        for layout in placement.layouts:
            with suppress(Malformed):
                text = _wrap(run, _parse(parsed.engine, layout), text, facts)
        return text

    return explore(evaluate, Positions(data), environments, WORDS)


def _text(run: Run, parsed: _Parsed, facts: Facts, variables: dict[str, object]) -> Text:
    renderer = Renderer(run, parsed.data, parsed.engine, facts.in_environment(run.environment_name))
    renderer.scope.update(variables)
    for unread in parsed.unread:
        code = renderer.source(unread.span)
        if not unread.is_settable:
            renderer.give_up(unread.span, unread.why)
        elif run.setting(code) is None:
            advice = (
                f'if the application defines it, add {toml_key(code)} = "..." under [environments.production]'
            )
            renderer.give_up(unread.span, unread.why, f"{advice} in the config, or {CHECK_THE_BUILD}")
        if run.doubt:
            break
    return renderer.render(parsed.nodes)


def _wrap(run: Run, layout: _Parsed, content: Text, facts: Facts) -> Text:
    """The layout's own text stands at the top of the source. Its conditions are no variants of robots.txt."""
    text = _text(run.apart(), layout, facts, {"content": content})
    kept = set(content.pieces)
    return Text(piece if piece in kept else Piece(piece.data, (0, 0)) for piece in text.pieces)
