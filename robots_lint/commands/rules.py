"""`robots-lint rules`."""

import textwrap

from robots_lint.commands.parser import Parser
from robots_lint.engine.registry import Rule, all_rules, find_rule
from robots_lint.reporters import console
from robots_lint.reporters.console import Style
from robots_lint.reporters.escaping import to_json


def main(argv: list[str]) -> int:
    parser = Parser(
        "rules", "List the lint rules, or explain one.", "example:\n  robots-lint rules group-drops-rules"
    )
    parser.add_argument("name", nargs="?", metavar="NAME", help="the rule to explain")
    parser.add_output()
    args = parser.parse_args(argv)
    rules = list(all_rules().values()) if args.name is None else [find_rule(args.name)]
    if args.format == "json":
        keys = ("name", "level", "summary", "explanation", "bad", "good")
        text = to_json({"version": 1, "rules": [{key: getattr(rule, key) for key in keys} for rule in rules]})
    elif args.name is None:
        text = "\n".join(f"{rule.name:24} {rule.level:8} {rule.summary}" for rule in rules)
    else:
        text = _explain(rules[0], console.style(args.color))
    console.write(text + "\n")
    return 0


def _explain(rule: Rule, style: Style) -> str:
    parts = [
        style("bold", f"{rule.name} (default: {rule.level})"),
        textwrap.fill(f"{rule.summary} {rule.explanation}", 88),
    ]
    parts += (f"{title}:\n{textwrap.indent(text, '    ')}" for title, text in rule.examples)
    return "\n\n".join(parts)
