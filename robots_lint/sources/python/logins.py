"""Code that runs before every view, and can turn a crawler away: by its path, or because it never logs in."""

import ast
import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.layers import Layer, Stage, may_intercept
from robots_lint.sources.python.apps import names_robots_txt
from robots_lint.sources.python.bindings import statements_in
from robots_lint.sources.python.terms import FUNCTIONS, Term
from robots_lint.sources.python.values import data_of
from robots_lint.sources.python.views import ASKS_FOR_LOGIN

_CREDENTIAL = re.compile(r"(?i)auth|session|cookie|logged_?in|api.?key|token|\buser\b|current_user")
_PASSES_ON = re.compile(r"(?:get|process)_response|call_next|super\(|^None$")
_REQUEST_PART = re.compile(r"request\.(?:url\.)?(path|method|endpoint|blueprint)(?:_info)?")


def login_layers(middleware: Term, endpoint: str = "") -> Iterator[Layer]:
    """`middleware` is a function, and `endpoint` is Flask's name for the view of robots.txt."""
    if term := _CrawlersRequest(endpoint).refusal_in(middleware):
        reason = f"a middleware in {term.file.label} can redirect or refuse a crawler before the view"
        yield may_intercept(term.file.name, term.span, reason, stage=Stage.FILES)


def _own_function(call: Term) -> Term | None:
    """The function of the project that is called."""
    function = call.at(call.node.func).follow() if isinstance(call.node, ast.Call) else call
    return function if isinstance(function.node, FUNCTIONS) else None


class _CrawlersRequest:
    """A test of anything else, such as the host or a setting, is taken to let it through."""

    def __init__(self, endpoint: str) -> None:
        self._parts = {"path": "/robots.txt", "method": "GET"}
        if endpoint:
            self._parts |= {"endpoint": endpoint, "blueprint": endpoint.rpartition(".")[0]}
        self._is_asked_for_login = False

    def refusal_in(self, function: Term, *, is_helper: bool = False) -> Term | None:
        """What a helper returns is not sent."""
        for decorator in map(function.at, getattr(function.node, "decorator_list", ())):
            if ASKS_FOR_LOGIN.search(decorator.code):
                return decorator
        namespace = function.entered()
        for statement, tests in statements_in(namespace.body):
            term = Term(statement, namespace)
            value = term.at(getattr(statement, "value", None) or statement).follow()
            is_return = isinstance(statement, ast.Return)
            if is_return:
                codes = [value.code, *(event.value.code for event in value.history())]
                is_refusal = not (is_helper or value.node is statement or any(map(_PASSES_ON.search, codes)))
            else:
                is_refusal = value.callee == "abort" or bool(getattr(statement, "exc", None))
            helper = None if is_helper or not isinstance(statement, ast.Expr) else _own_function(value)
            if not (is_refusal or is_return or helper):
                continue
            was_asked = self._is_asked_for_login
            outcomes = [self._meets(term.at(test[0]), test[1]) if test else None for test in tests]
            if False in outcomes:
                if is_refusal:  # one that is for other requests says nothing of the next
                    self._is_asked_for_login = was_asked
                continue
            tested = " ".join(term.at(test[0]).code for test in filter(None, tests))
            is_for_its_path = None not in outcomes and re.search("path|endpoint", tested)
            if is_refusal and (self._is_asked_for_login or is_for_its_path):
                return term
            if helper and self.refusal_in(helper, is_helper=True):
                return term
            if not helper and None not in outcomes:
                break
        return None

    def _meets(self, test: Term, wanted: bool) -> bool | None:
        outcome = self._outcome(test.follow())
        return None if outcome is None else outcome is wanted

    def _outcome(self, test: Term) -> bool | None:
        match test.node:
            case ast.UnaryOp(ast.Not(), operand):
                return self._meets(test.at(operand), False)
            case ast.BoolOp(operator, operands):
                deciding = isinstance(operator, ast.Or)
                outcomes = [self._meets(test.at(operand), True) for operand in operands]
                if deciding in outcomes:
                    return deciding
                return None if None in outcomes else not deciding
            case ast.Compare(left, [operator], [right]):
                outcome = self._matches(test.at(left), test.at(right))
                outcome = _is_listed(test) if outcome is None else outcome
                is_negated = isinstance(operator, ast.NotEq | ast.NotIn | ast.IsNot)
                return None if outcome is None else outcome is not is_negated
            case ast.Call(ast.Attribute(owner, "startswith" | "endswith" as method), [argument]):
                part, ends = self._part(test.at(owner)), _strings(test.at(argument))
                if part is not None and ends is not None:
                    return bool(getattr(part, method)(tuple(ends)))
        if self._is_credential(test):
            return "anonymous" in test.code
        return _is_listed(test) if isinstance(test.node, ast.Call) else test.truth()

    def _matches(self, left: Term, right: Term) -> bool | None:
        """Whether the left is, or is in, the right."""
        if (part := self._part(left)) is not None and (values := _strings(right)) is not None:
            return part in values
        if (part := self._part(right)) is not None and (values := _strings(left)):
            return values[0] in part
        if self._is_credential(left) or self._is_credential(right):
            return right.code == "None"
        return None

    def _part(self, term: Term) -> str | None:
        found = _REQUEST_PART.fullmatch(term.follow().code)
        return self._parts.get(found[1]) if found else None

    def _is_credential(self, written: Term) -> bool:
        term = written.follow()
        if isinstance(term.node, ast.Constant) and not written.code.startswith(("'", '"')):
            return False
        code = (_own_function(term) or term).code
        # Whether a login is needed at all is a setting, and no part of the request.
        if _CREDENTIAL.search(code) and not re.search(r"settings|config|environ|getenv", term.code):
            self._is_asked_for_login = True
            return True
        return False


def _is_listed(test: Term) -> bool | None:
    """A test of the path that is not followed matches if it, what it uses or Django's settings name robots.txt."""
    codes = [
        test.code,
        *(test.at(node).follow().code for node in ast.walk(test.node) if isinstance(node, ast.Name)),
    ]
    if not re.search(r"request\.(?:url\.)?path", " ".join(codes)):
        return None
    if settings := test.namespace.program.settings:
        codes += [file.data.decode("latin-1") for file in (test.file, settings.file)]
    return any(map(names_robots_txt, codes))


def _strings(term: Term) -> list[str] | None:
    """Of a string, or of a list, tuple or set that has only strings."""
    data = data_of(term)
    items = data if isinstance(data, list) else [data]
    return [*map(str, items)] if all(isinstance(item, str) for item in items) else None
