"""`robots-lint show`."""

from collections.abc import Iterator

from robots_lint.commands.parser import Parser
from robots_lint.errors import InputError
from robots_lint.files.disk import checkout
from robots_lint.project.discovery import discover
from robots_lint.project.project import Project, Request, Target
from robots_lint.reporters import console
from robots_lint.reporters.console import Style
from robots_lint.reporters.escaping import defused, to_json
from robots_lint.sources.environments import find_environment
from robots_lint.sources.source import Serving, Source, Variant
from robots_lint.text import decode

_EPILOG = """If there is only one text, standard output has nothing else, so you can pipe it.
Standard error says why that file is the one that is served.

example:
  robots-lint show app/robots.ts --environment staging"""

_Shown = tuple[Source, list[Variant]]


def main(argv: list[str]) -> int:
    parser = Parser("show", "Print the robots.txt that each site serves, in each environment.", _EPILOG)
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files or folders; default: the current folder"
    )
    parser.add_environment("show only this one, such as production or staging; default: all")
    parser.add_config()
    parser.add_output()
    args = parser.parse_intermixed_args(argv)
    project = discover(checkout(), Request(args.paths, args.config))
    project.require_readable()
    targets = [target for path, target in project.targets.items() if path in project.found]
    if not targets:
        raise InputError("no robots.txt found, nor a template or a program that makes one")
    shown = [_as_in(target, args.environment) for target in targets]
    if args.format == "json":
        sources = [_fields(source, variants) for source, variants in shown]
        console.write(to_json({"version": 1, "sources": sources}) + "\n")
    else:
        _print(project, shown, console.style(args.color))
    console.say(*(f"note: {note}" for note in dict.fromkeys(project.snapshot.notes)), errors=True)
    return 0


def _as_in(target: Target, name: str | None) -> _Shown:
    source = target.source
    environment = name and find_environment(name, target.setup.environments)
    serving = source.serving.in_environment(environment)
    if target.is_sample and not serving.lost:
        serving = Serving(reason="it is in a folder of examples or tests")
    source = source._replace(serving=serving)
    if not serving.is_made:
        return source, []
    if environment:
        return source, [variant.explained_for(environment) for variant in source.candidates(environment)]
    return source, list(source.variants)


def _print(project: Project, shown: list[_Shown], style: Style) -> None:
    """Beside a source that is served, one that is not gets only a note, unless it is asked for by name."""
    unserved = [source for source, _ in shown if source.serving.lost and source.path not in project.named]
    if len(unserved) == len(shown):
        unserved = []
    shown = [(source, variants) for source, variants in shown if source not in unserved]
    notes = [(source, text) for source, variants in shown for text in _why_served(source, variants)]
    if len(shown) == 1 and len(shown[0][1]) == 1:
        source, (variant,) = shown[0]
        text = _defused(variant)
        console.write(text)
        notes += ((source, remark) for remark in _remarks(source, variant))
        if text and not text.endswith("\n") and (notes or unserved):
            console.say("", errors=True)  # or the first note would continue the text's last line
    else:
        console.write(
            "\n".join(part for source, variants in shown for part in _text(source, variants, style))
        )
    notes += ((source, text) for source in unserved for text in _remarks(source, None))
    console.say(*dict.fromkeys(f"note: {source.label}: {text}" for source, text in notes), errors=True)


def _why_served(source: Source, variants: list[Variant]) -> Iterator[str]:
    if source.serving.word == "yes" and source.serving.basis:
        yield f"answers /robots.txt: {source.serving.basis}"
    if not source.serving.lost:
        yield from (text for variant in variants for text in variant.notes())


def _environment(source: Source, variant: Variant) -> str | None:
    """None where it is not known, or where the environments do not differ."""
    known = [name for name in variant.settings or () if variant.is_known_to_be(name)]
    differ = any(
        set(other.settings or ()) not in (set(), set(variant.settings or ())) for other in source.variants
    )
    return known[0] if known and differ else None


def _fields(source: Source, variants: list[Variant]) -> dict[str, object]:
    entries = [
        {
            "when": variant.when or "always",
            "environment": _environment(source, variant),
            "text": decode(variant.robots.data),
            "undecided": variant.doubt and variant.doubt.reason,
        }
        for variant in variants
    ]
    return {
        "path": source.label,
        "kind": source.kind,
        "served": source.serving.word,
        "not_served": source.serving.lost or None,
        "variants": entries,
    }


def _defused(variant: Variant) -> str:
    return "".join(map(defused, decode(variant.robots.data).splitlines(keepends=True)))


def _remarks(source: Source, variant: Variant | None) -> Iterator[str]:
    if source.serving.lost:
        yield f"not served: {source.serving.lost}"
    elif source.serving.doubt:
        yield f"not known to be served: {source.serving.doubt.reason}"
    if variant and variant.doubt and variant.doubt != source.serving.doubt:
        yield f"undecided: {variant.doubt.reason} (line {source.positions.line_of(variant.doubt.span[0])})"


def _text(source: Source, variants: list[Variant], style: Style) -> Iterator[str]:
    if not variants:
        yield "".join(
            style("warning", f"# {source.label}: {remark}") + "\n" for remark in _remarks(source, None)
        )
    for variant in variants:
        environment = _environment(source, variant)
        title = f"# {source.label}"
        if variant.when:
            title += f" {variant.branch}"
        if environment:
            title += f" ({environment})"
        lines = [
            style("bold", title),
            *(style("warning", f"# {remark}") for remark in _remarks(source, variant)),
        ]
        yield "\n".join([*lines, _defused(variant)]).rstrip() + "\n"
