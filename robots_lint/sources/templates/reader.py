"""The variants of a template."""

from collections.abc import Mapping
from contextlib import suppress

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
    Reading,
    Variant,
)
from robots_lint.sources.symbolic.exploring import TooMuch, explore
from robots_lint.sources.symbolic.run import TRUTHY, Run
from robots_lint.sources.symbolic.values import Piece, Text, Unsupported, unknown
from robots_lint.sources.symbolic.wording import WORDS
from robots_lint.sources.templates.engines import ENGINES, Choice, Engine, choose_engines
from robots_lint.sources.templates.facts import Facts
from robots_lint.sources.templates.masking import mask_template
from robots_lint.sources.templates.nodes import Malformed, Node
from robots_lint.sources.templates.renderer import Renderer

LIMIT = MIB


def read_template(
    name: str, data: bytes, placement: Placement, environments: Mapping[str, Environment] | None
) -> Reading | None:
    """None for a file without tags. Without `environments`, tags are only blanked out, as in built output."""
    template = mask_template(data, name)
    is_blade = name.endswith(".blade.php")
    if template is None and not is_blade and not (placement.engine and b"{{" in data):
        return None
    robots = RobotsFile(data, template)
    if (
        placement.copier
        and template
        and any(data.startswith((b"{{", b"{%", b"<%", b"---"), tag.start) for tag in template.tags)
    ):
        return _copied(robots, placement.copier)
    span = template.first_printing_tag.span if template else (0, 0)
    doubt = Doubt(span, "template tags compute the answer", CHECK_THE_BUILD + IF_SERVED_AS_IS)
    masked = Variant(
        robots, robots.positions, doubt if robots.computed or is_blade or template is None else None
    )
    choice = choose_engines(name, data, placement.engine)
    tags = LooseTags(template.tags[0].span if template else (0, 0))
    loose_tags = None if choice.is_sure or placement.engine else tags
    if environments is None or not choice.names or len(data) > LIMIT:
        return Reading((masked,), loose_tags=tags)
    try:
        variants = _render(data, choice, placement, environments)
    except Malformed as error:
        if error.unread and masked.doubt:
            masked = masked._replace(
                doubt=Doubt(error.unread, "it has code that the reader does not follow", CHECK_THE_BUILD)
            )
        if error.unread or not choice.is_sure:
            return Reading((masked,), loose_tags=tags)
        doubt = Doubt(error.span, "it has a syntax error", "fix the tag")
        return Reading(
            (masked._replace(doubt=masked.doubt and doubt),), syntax_error=doubt._replace(reason=error.reason)
        )
    except (TooMuch, RecursionError) as limit:
        reason = (
            str(limit) if isinstance(limit, TooMuch) else "it is nested more deeply than the reader allows"
        )
        variants = (masked._replace(doubt=Doubt(span, reason, CHECK_THE_BUILD)),)
    if masked.doubt is None and any(variant.doubt for variant in variants) and not placement.layouts:
        return Reading(
            (masked,), loose_tags=loose_tags
        )  # however its tags fall, they stand apart from its rules
    return Reading(
        variants, loose_tags=loose_tags and loose_tags._replace(print_rules=masked.doubt is not None)
    )


def _copied(masked: RobotsFile, framework: str) -> Reading:
    """Crawlers get the tags. The lines that hold them have that one fault, and get no other finding."""
    assert masked.template
    cure = "start it with two lines of `---`" if framework == "Jekyll" else "write the values out"
    robots = RobotsFile(masked.data)
    lines = {
        number
        for tag in masked.template.tags
        for number in range(robots.positions.line_of(tag.start), robots.positions.line_of(tag.end - 1) + 1)
    }
    tags = LooseTags(masked.template.first_printing_tag.span, framework, cure)
    return Reading((Variant(robots, robots.positions, tag_lines=frozenset(lines)),), PLAIN, loose_tags=tags)


def _parse(engine: Engine, data: bytes) -> list[Node]:
    matter = (
        front_matter(data, takes_blank_lines=engine is ENGINES["jekyll"]) if engine.has_front_matter else None
    )
    return engine.parse(data, matter.end if matter else 0)


def _render(
    data: bytes, choice: Choice, placement: Placement, environments: Mapping[str, Environment]
) -> tuple[Variant, ...]:
    trees = [(ENGINES[name], _parse(ENGINES[name], data)) for name in choice.names]
    facts = placement.facts()
    which = unknown("the engine's setting for white space", (0, 0), volatile=True)

    def evaluate(run: Run) -> Text:
        run.reads_site_config = bool(facts.variables or facts.by_environment or facts.switched_off)
        if run.environment_name in facts.switched_off:
            raise Unsupported((0, 0), f"the site's config does not enable it in {run.environment_name}")
        engine, tree = next((each for each in trees[:-1] if run.ask(which, TRUTHY)), trees[-1])
        text = _text(run, engine, data, tree, facts, {})
        for layout in placement.layouts:
            with suppress(Malformed):
                text = _wrap(run, engine, layout, text, facts)
        return text

    return explore(evaluate, Positions(data), environments, WORDS)


def _text(
    run: Run, engine: Engine, data: bytes, tree: list[Node], facts: Facts, variables: dict[str, object]
) -> Text:
    renderer = Renderer(run, data, engine.dialect, facts.in_environment(run.environment_name))
    renderer.escapes_all = engine.escapes
    renderer.scope.update(variables)
    return renderer.render(tree)


def _wrap(run: Run, engine: Engine, layout: bytes, content: Text, facts: Facts) -> Text:
    """The layout's own text stands at the top of the source. Its conditions are no variants of robots.txt."""
    own = run.apart()
    text = _text(own, engine, layout, _parse(engine, layout), facts, {"content": content})
    kept = set(content.pieces)
    return Text(piece if piece in kept else Piece(piece.data, (0, 0)) for piece in text.pieces)
