"""The expressions of GitHub Actions, as far as they tell a release from a pull request."""

import re
from collections.abc import Mapping

from robots_lint.sources.deploy.hosts import as_text
from robots_lint.sources.deploy.shell import UNKNOWN_TEXT

# The values of names such as "github.ref" and "env.STAGE".
WorkflowContext = Mapping[str, str]

_LONGEST_EXPRESSION = 1000
_MOST_BRACKETS = 20
_CONSTANTS = {"true": "true", "false": "false", "success()": "true", "always()": "true"}


def interpolate(value: object, context: WorkflowContext) -> str:
    """A scalar of a workflow, with the value of each `${{ }}`."""
    first, *parts = as_text(value).split("${{")
    texts = [first]
    for part in parts:
        expression, _, rest = part.partition("}}")
        texts += [_evaluate(expression, context), rest]
    return "".join(texts)


def holds(condition: object, context: WorkflowContext) -> bool | None:
    """Whether a job or a step with this `if` runs; None where that is not known."""
    if condition is None:
        return True
    expression = as_text(condition).strip().removeprefix("${{").removesuffix("}}")
    return _truth(_evaluate(expression, context))


def _truth(value: str) -> bool | None:
    return None if UNKNOWN_TEXT in value else value not in ("", "false")


def _evaluate(expression: str, context: WorkflowContext) -> str:
    if len(expression) > _LONGEST_EXPRESSION or expression.count("(") > _MOST_BRACKETS:
        return UNKNOWN_TEXT
    # The innermost brackets first, other than those of a call.
    while group := re.search(r"(?<!\w)\(([^()]*)\)", expression):
        value = re.sub(r"[()]", UNKNOWN_TEXT, _evaluate(group[1], context))
        expression = f"{expression[: group.start()]}'{value}'{expression[group.end() :]}"
    if re.search(r"(?<!\w)\(", expression):
        return UNKNOWN_TEXT
    for alternative in expression.split("||"):
        values = [_comparison(term.strip(), context) for term in alternative.split("&&")]
        value = next((value for value in values if _truth(value) is False), values[-1])
        if _truth(value) is not False:
            return value if all(map(_truth, values)) else UNKNOWN_TEXT
    return value


def _comparison(term: str, context: WorkflowContext) -> str:
    left, *rest = re.split(r"([=!]=)", term, maxsplit=1)
    if not rest:
        return _operand(term, context)
    # Such a test only keeps forks from deploying.
    if left.strip() in ("github.repository", "github.repository_owner"):
        return as_text(rest[0] == "==")
    a, b = _operand(left.strip(), context), _operand(rest[1].strip(), context)
    if UNKNOWN_TEXT in a + b:
        return UNKNOWN_TEXT
    return as_text((a.lower() == b.lower()) == (rest[0] == "=="))


def _operand(text: str, context: WorkflowContext) -> str:
    if re.fullmatch(r"'[^']*'", text):
        return text[1:-1]
    return _CONSTANTS.get(text) or context.get(text, UNKNOWN_TEXT)
