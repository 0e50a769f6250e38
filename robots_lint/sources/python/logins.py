"""Code that runs before every view, and turns away a visitor who has not logged in, as a crawler never has."""

import ast
import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.layers import Layer, Stage, may_intercept
from robots_lint.sources.python.bindings import statements_in
from robots_lint.sources.python.terms import Term
from robots_lint.sources.python.values import data_of

_CREDENTIAL = re.compile(r"(?i)auth|session|cookie|logged_?in|api.?key|token|\buser\b|current_user")
_REFUSAL = re.compile(r"(?i)redirect|Response|abort|unauthorized|jsonify|^render")
_REQUEST_PART = re.compile(r"request\.(?:url\.)?(path|method|endpoint|blueprint)(?:_info)?")
_NEGATIONS = (ast.NotEq, ast.NotIn, ast.IsNot)


def login_layers(middleware: Term, endpoint: str = "") -> Iterator[Layer]:
    """`middleware` is a function, and `endpoint` is Flask's name for the view of robots.txt."""
    request = _CrawlersRequest(endpoint)
    namespace = middleware.entered()
    for statement, tests in statements_in(namespace.body):
        term = Term(statement, namespace)
        is_refusal = _is_refusal(term)
        if not is_refusal and not isinstance(statement, ast.Return):
            continue
        was_asked = request.is_asked_for_login
        outcomes = [request.meets(term.at(test[0]), test[1]) if test else None for test in tests]
        if False in outcomes:
            # A refusal that is for other requests says nothing of the next one.
            request.is_asked_for_login = was_asked if is_refusal else request.is_asked_for_login
        elif is_refusal and (request.is_asked_for_login or (tests and None not in outcomes)):
            reason = f"a middleware in {term.file.label} can redirect or refuse a crawler before the view"
            yield may_intercept(term.file.name, term.span, reason, stage=Stage.FILES)
            return
        elif None not in outcomes:
            return


def _is_refusal(statement: Term) -> bool:
    node = statement.node
    if not isinstance(node, ast.Return | ast.Expr) or node.value is None:
        return isinstance(node, ast.Raise) and node.exc is not None
    value = statement.at(node.value).follow()
    if isinstance(node, ast.Expr):
        return value.callee == "abort"
    passes_on = value.callee.endswith("get_response")
    return isinstance(value.node, ast.Tuple) or (not passes_on and _REFUSAL.search(value.callee) is not None)


class _CrawlersRequest:
    def __init__(self, endpoint: str) -> None:
        self._parts = {"path": "/robots.txt", "method": "GET"}
        if endpoint:
            self._parts |= {"endpoint": endpoint, "blueprint": endpoint.rpartition(".")[0]}
        self.is_asked_for_login = False

    def meets(self, test: Term, wanted: bool = True) -> bool | None:
        outcome = self._outcome(test)
        return None if outcome is None else outcome is wanted

    def _outcome(self, written: Term) -> bool | None:
        test = written.follow()
        match test.node:
            case ast.UnaryOp(ast.Not(), operand):
                return self.meets(test.at(operand), wanted=False)
            case ast.BoolOp(operator, operands):
                deciding = isinstance(operator, ast.Or)
                outcomes = [self._outcome(test.at(operand)) for operand in operands]
                if deciding in outcomes:
                    return deciding
                return None if None in outcomes else not deciding
            case ast.Compare(left, [operator], [right]):
                outcome = self._matches(test.at(left), operator, test.at(right))
                return None if outcome is None else outcome is not isinstance(operator, _NEGATIONS)
            case ast.Call(ast.Attribute(owner, "startswith"), [argument]):
                part, starts = self._part(test.at(owner)), _strings(test.at(argument))
                if part is not None:
                    return None if starts is None else part.startswith(tuple(starts))
        if self._is_credential(test):
            return "anonymous" in test.code
        return test.truth()

    def _matches(self, left: Term, operator: ast.cmpop, right: Term) -> bool | None:
        """Whether the left is, or is in, the right."""
        part, values = self._part(left), _strings(right)
        if part is not None:
            return None if values is None else part in values
        if (part := self._part(right)) is not None and (values := _strings(left)):
            return values[0] in part if isinstance(operator, ast.In | ast.NotIn) else values[0] == part
        if self._is_credential(left) or self._is_credential(right):
            return right.code == "None"
        return None

    def _part(self, term: Term) -> str | None:
        found = _REQUEST_PART.fullmatch(term.follow().code)
        return self._parts.get(found[1]) if found else None

    def _is_credential(self, written: Term) -> bool:
        term = written.follow()
        is_credential = not isinstance(term.node, ast.Constant) and _CREDENTIAL.search(term.code) is not None
        # Whether a login is needed at all is a setting, and no part of the request.
        if is_credential and not re.search(r"settings|config|environ|getenv", term.code):
            self.is_asked_for_login = True
            return True
        return False


def _strings(term: Term) -> list[str] | None:
    """Of a string, or of a list, tuple or set that has only strings."""
    term = term.follow()
    data = data_of(
        term.made(ast.List(term.node.elts, ast.Load())) if isinstance(term.node, ast.Set) else term
    )
    items = data if isinstance(data, list) else [data]
    strings = [item for item in items if isinstance(item, str)]
    return strings if len(strings) == len(items) else None
