"""Calls: of the project's own functions and of those that are not known."""

import re
from abc import abstractmethod
from collections import Counter
from functools import cached_property

from tree_sitter import Node

from robots_lint.sources.javascript.expressions import SHORT_CIRCUIT
from robots_lint.sources.javascript.lists import CHANGING_METHODS
from robots_lint.sources.javascript.objects import (
    NOT_MODELLED,
    UNDEFINED,
    Function,
    Namespace,
    Native,
    NotFollowed,
    Promise,
    Provided,
    Record,
    RegExp,
    Scope,
    Thrown,
    awaited,
    is_nullish,
    is_object,
    is_whole,
    to_index,
)
from robots_lint.sources.javascript.operators import Operators
from robots_lint.sources.javascript.packages import STAND_IN
from robots_lint.sources.javascript.strings import is_request_host
from robots_lint.sources.javascript.syntax import (
    FUNCTIONS,
    TRANSPARENT,
    children,
    code,
    contains,
    field,
    has_token,
    unwrapped,
)
from robots_lint.sources.symbolic.values import Text, Unknown, plain, result_of

# By their keys. They change nothing, keep nothing, and give the same result for the same arguments.
_PURE = re.compile(
    r"console\.\w+|JSON\.(?:parse|stringify)|Object\.(?:keys|hasOwn)|Array\.isArray|Math\.(?!random)\w+"
    r"|Number(?:\.\w+)?|parseInt|parseFloat|isNaN|(?:en|de)codeURI(?:Component)?|URL|RegExp"
)
# The same for methods of a value that is not known.
_PURE_METHODS = """charAt endsWith get has includes indexOf match replace replaceAll slice split startsWith substring
    test toLowerCase toUpperCase""".split()
# By their keys: functions of packages that change nothing that they are given.
_ONLY_READING = re.compile(
    r"next-intl(?:/\w+)? (?:create\w*Navigation|hasLocale)|next-intl/middleware default"
    r"|(?:zod(?:/\w+)?|valibot|react) (?:[\w*]+\.)*(?:enum|nativeEnum|picklist|createContext)"
)
# Setting a header, and logging.
_HARMLESS = re.compile(
    r"(?i)(?:.*\.)?(?:(?:set|append)(?:Response)?Headers?|headers\.(?:set|append)|(?:console|log|logger)\.\w+)"
)
# A call that may end the request in another way than with the text.
_ENDS_A_REQUEST = re.compile(r"(?i)error|redirect|notfound|status|throw|abort|\bsend|\.end$|\.write")
REQUEST = "context"  # the name and key of a route handler's argument


class Calls(Operators):
    @abstractmethod
    def run_function(
        self, function: Function, args: list[object], this: object, *, is_awaited: bool
    ) -> object: ...

    @abstractmethod
    def require(self, specifier: str, node: Node, scope: Scope) -> object: ...

    @abstractmethod
    def expose_all(self, cause: Unknown) -> None: ...

    @abstractmethod
    def built_in_function(
        self, function: Unknown, args: list[object], node: Node, scope: Scope
    ) -> object: ...

    @abstractmethod
    def built_in_method(
        self, owner: object, name: str | Unknown, args: list[object], node: Node, scope: Scope
    ) -> object: ...

    @cached_property
    def _call_counts(self) -> Counter[str]:
        return Counter()

    def arguments(self, node: Node, scope: Scope) -> list[object]:
        return self.items(children(node.child_by_field_name("arguments")), scope)

    def call_chain(self, node: Node, scope: Scope) -> object:
        callee = field(node, "function")
        if field(node, "arguments").type == "template_string":  # a tagged template
            return self._other(node, scope)
        if callee.type == "import":
            return Promise(self._required(node, scope))
        if unwrapped(callee).type in ("member_expression", "subscript_expression"):
            return self._method_call(unwrapped(callee), node, scope)
        function = self.link(callee, scope)
        if function is SHORT_CIRCUIT or (is_nullish(function) and has_token(node, "?.")):
            return SHORT_CIRCUIT
        if isinstance(function, Unknown) and function.key == "require":
            return self._required(node, scope)
        return self.call(function, self.arguments(node, scope), node, scope)

    def _required(self, node: Node, scope: Scope) -> object:
        args = self.arguments(node, scope)
        specifier = plain(args[0]) if args else None
        if specifier is not None:
            return self.require(specifier, node, scope)
        result = self.heap.fresh(self.result(node, scope, "require", args))._replace(opaque=True)
        if not (args and isinstance(args[0], Text) and args[0].data.endswith((b".json", b".md", b".mdx"))):
            self.expose_all(result)
        return result

    def _method_call(self, callee: Node, node: Node, scope: Scope) -> object:
        owner = self.owner_in(callee, scope)
        if owner is SHORT_CIRCUIT:
            return owner
        name = self.key_in(callee, scope)
        is_item = isinstance(owner, list) and isinstance(name, str) and to_index(name) is not None
        if is_request_host(owner) and name == "toLowerCase":
            return owner
        if (
            is_request_host(owner)
            and name == "split"
            and code(field(node, "arguments")) in ('(":")', "(':')")
        ):
            return [owner]
        if isinstance(owner, Unknown) and name in ("toString", "trim", "toLowerCase"):
            if not children(field(node, "arguments")):
                return self._nearly_the_same(owner, str(name), node, scope)
        elif not (isinstance(owner, Record | Unknown) or is_nullish(owner) or is_item):
            return self.built_in_method(owner, name, self.arguments(node, scope), node, scope)
        function = self.member(owner, name, callee, scope)
        if is_nullish(function) and has_token(node, "?."):
            return SHORT_CIRCUIT
        return self.call(function, self.arguments(node, scope), node, scope, this=owner)

    def _nearly_the_same(self, owner: Unknown, method: str, node: Node, scope: Scope) -> Unknown:
        """The result goes by the name of its owner, so that `APP_ENV.trim()` still names the environment."""
        self.may_throw(node, scope)
        result = owner
        if method == "toLowerCase":
            result = self.result(node, scope, method, [owner])._replace(name=owner.name)
        elif owner.sample is not None and method == "trim":
            result = owner._replace(sample=owner.sample.strip())
        if owner.settle is None:
            return result

        def settle() -> object:
            value = self.run.settled(owner)
            if isinstance(value, Unknown):
                return self._nearly_the_same(value, method, node, scope)
            return self.built_in_method(value, method, [], node, scope)

        return result._replace(settle=settle)

    def call_back(self, function: object, args: list[object], node: Node, scope: Scope) -> object:
        if isinstance(function, Function):
            return self._own_call(function, args, UNDEFINED, node, scope, is_awaited=False)
        is_plugin = self.packages and isinstance(args[0], Unknown) and args[0].key in self.packages.results
        if is_plugin and isinstance(function, Unknown) and function.key == "Boolean":
            return True  # in `[plugin(), ...].filter(Boolean)`
        return self.call(function, args, node, scope)

    def call(
        self, function: object, args: list[object], node: Node, scope: Scope, this: object = UNDEFINED
    ) -> object:
        if isinstance(function, Unknown) and function.settle:
            function = self.run.settled(function)
        if isinstance(function, Provided):
            function = function.function
        if isinstance(function, Function):
            return self._own_call(function, args, this, node, scope, is_awaited=is_awaited_at(node, scope))
        if isinstance(function, Native):
            return function.call(args, self.span(node, scope))
        if not isinstance(function, Unknown):
            raise self.error(node, scope, "it calls something that is not a function")
        result = self.built_in_function(function, args, node, scope) if is_whole(args) else NOT_MODELLED
        if result is not NOT_MODELLED:
            return result
        if self.packages is None:
            self._refuse_other_answers(function, args, node, scope)
        elif function.key.startswith(f"{STAND_IN}."):
            self.packages.method_calls.append((function.key.removeprefix(f"{STAND_IN}."), args))
            return self.heap.fresh(self.result(node, scope, "()", []))
        method = function.key.rpartition(".")[2]
        is_pure = isinstance(this, Unknown) and method in _PURE_METHODS
        if isinstance(this, Unknown) and method in CHANGING_METHODS:
            self.heap.recall(this)
        if isinstance(this, Unknown) and "(" in this.key and not is_pure and self.packages is None:
            self.heap.note_change(this)
        is_plain_object = isinstance(this, Record | list) and not isinstance(this, Namespace | Provided)
        if is_plain_object and not function.name.endswith("hasOwnProperty"):
            args = [*args, this]
        return self.unknown_call(function, "()", args, node, scope, is_pure=is_pure)

    def _refuse_other_answers(self, function: Unknown, args: list[object], node: Node, scope: Scope) -> None:
        """A call whose result is not used is there for its effect, which may be on the response."""
        if not _is_statement(node) or _HARMLESS.fullmatch(function.name):
            return
        unknowns = [value for value in (function, *args) if isinstance(value, Unknown)]
        has_request = any(value.key.startswith(REQUEST) for value in unknowns)
        if has_request or _ENDS_A_REQUEST.search(function.name):
            raise self.unsupported(node, scope, "may change the response")

    def _own_call(
        self,
        function: Function,
        args: list[object],
        this: object,
        node: Node,
        scope: Scope,
        *,
        is_awaited: bool,
    ) -> object:
        is_async = has_token(function.node, "async")
        if not function.is_followed or not is_whole(args):
            return self.unknown_call(function, "()", [*args, this], node, scope)
        try:
            value = self.run_function(function, args, this, is_awaited=is_awaited)
        except NotFollowed as failure:
            value = self._skipped_call(function, [*args, this], failure.cause, node, scope)
        except Thrown as thrown:
            if isinstance(thrown.value, Provided):
                self.placed(thrown.value, node, scope)
            if is_async and not is_awaited:
                raise self.unsupported(node, scope, "gives a promise that is rejected") from None
            raise
        if is_async:
            value = Promise(awaited(value))
        return value if function.scope.module is scope.module else self.placed(value, node, scope)

    def _skipped_call(
        self, function: Function, args: list[object], cause: Unknown, node: Node, scope: Scope
    ) -> Unknown:
        if function.scope.module is not self.main:
            cause = self.not_followed(node, scope)
        elif contains(field(function.node, "body"), "throw_statement"):
            raise self.unsupported(node, scope, "may throw an error, in code that the reader does not follow")
        cause = self.heap.escape([function, *args], cause)
        self.may_throw(node, scope)
        return self.heap.fresh(cause)

    def unknown_call(
        self,
        callee: object,
        operation: str,
        args: list[object],
        node: Node,
        scope: Scope,
        *,
        is_pure: bool = False,
    ) -> Unknown:
        """With `is_pure`, it gives the same result for the same strings and numbers."""
        result = result_of(code(node), self.span(node, scope), operation, [callee, *args])
        key = callee.key if isinstance(callee, Unknown) else ""
        calls_back = any(isinstance(value, Function) for value in (callee, *args))
        only_reads = bool(_PURE.fullmatch(key)) and (key.startswith("console.") or not calls_back)
        if not (only_reads or is_pure) or any(is_object(arg) and not isinstance(arg, RegExp) for arg in args):
            self._call_counts[result.key] += 1
            result = result._replace(key=f"{result.key}#{self._call_counts[result.key]}")
        is_from_package = self.packages is not None and key in self.packages.origins
        if self.packages and isinstance(callee, Unknown) and is_from_package and not _is_statement(node):
            self.packages.note_call(callee, args, result)
        elif only_reads:
            reach = self.heap.reach().add_values(args)
            self.heap.inspect(reach.texts)
            result = result._replace(opaque=result.opaque or reach.has_rules)
        elif key.partition(" ")[0] in self.package_names:
            # A cast, or a file without types, lets a constant through to a function that changes it.
            is_typed = scope.module.is_typescript and not contains(node, "as_expression", "type_assertion")
            is_reader = bool(_ONLY_READING.fullmatch(key))
            result = self.heap.lend([callee, *args], result, only_reads=is_reader, is_typed=is_typed)
        else:
            result = self.heap.escape([callee, *args], result)
        if not key.startswith("console."):
            self.may_throw(node, scope)
        return result._replace(volatile=True) if calls_back else result


def _user_of(node: Node) -> Node | None:
    """The node that gets this one's value."""
    parent = node.parent
    while parent and parent.type in (*TRANSPARENT, "ternary_expression"):
        if node == parent.child_by_field_name("condition"):
            break
        node, parent = parent, parent.parent
    return parent


def _is_statement(call: Node) -> bool:
    user = _user_of(call)
    while user and user.type in ("await_expression", "binary_expression"):
        user = _user_of(user)
    return user is not None and user.type == "expression_statement"


def is_awaited_at(call: Node, scope: Scope) -> bool:
    """Whether nothing else runs until the promise that it may give is settled."""
    user = _user_of(call)
    if user is None or not scope.function.is_awaited:
        return False
    if user.type == "member_expression" and code(field(user, "property")) == "then" and user.parent:
        handlers = children(user.parent.child_by_field_name("arguments"))
        return len(handlers) == 1 and is_awaited_at(user.parent, scope)
    if user.type == "return_statement":
        # A promise that is returned from a `try` is settled outside it.
        while user and user.type not in (*FUNCTIONS, "try_statement"):
            user = user.parent
        return user is not None and user.type != "try_statement"
    return user.type in ("await_expression", "arrow_function", "export_statement")
