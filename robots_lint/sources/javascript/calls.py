"""Calls: of the project's own functions, of the few built-in ones that are modelled, and of all others."""

import json
import re
from abc import abstractmethod
from collections import Counter
from functools import cached_property
from urllib.parse import urljoin

from tree_sitter import Node

from robots_lint.sources.javascript.expressions import INHERITED_KEYS, SHORT_CIRCUIT
from robots_lint.sources.javascript.lists import ARRAY_METHODS, SET_METHODS, ListCall
from robots_lint.sources.javascript.objects import (
    NOT_MODELLED,
    UNDEFINED,
    Function,
    Members,
    Namespace,
    NotFollowed,
    Promise,
    Record,
    RegExp,
    Reply,
    Scope,
    Thrown,
    awaited,
    from_python,
    holds,
    is_nullish,
    is_object,
    is_whole,
    to_text,
)
from robots_lint.sources.javascript.operators import Operators
from robots_lint.sources.javascript.packages import STAND_IN
from robots_lint.sources.javascript.strings import REARRANGING, STRING_METHODS, regex_test, string_method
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
from robots_lint.sources.symbolic.values import Text, Unknown, literal, plain, result_of, sample_of
from robots_lint.text import decode, encode

# They give back what they are given.
_DEFINERS = re.compile(r"(?:define(?:Cached)?E|cachedE|e)ventHandler|defineHandler|define(?:Nuxt)?Config")
_RESPONSES = ("Response", "next/server NextResponse")
# By their keys. They change nothing, keep nothing, and give the same result for the same arguments.
_PURE = re.compile(
    r"console\.\w+|JSON\.(?:parse|stringify)|Object\.(?:keys|hasOwn)|Array\.isArray|Math\.(?!random)\w+"
    r"|Number(?:\.\w+)?|parseInt|parseFloat|isNaN|(?:en|de)codeURI(?:Component)?|URL|RegExp"
)
# The same for methods of a value that is not known.
_PURE_METHODS = """charAt endsWith get has includes indexOf match replace replaceAll slice split startsWith substring
    test toLowerCase toUpperCase""".split()
_SETS_HEADERS = re.compile(r"(?:.*\.)?(?:(?:set|append)(?:Response)?Headers?|headers\.(?:set|append))")
# A call that may end the request in another way than with the text.
_ENDS_A_REQUEST = re.compile(r"(?i)error|redirect|notfound|status|throw|abort|\bsend|\.end$|\.write")
_LOGS = re.compile(r"(?i)(?:.*\.)?(?:console|log|logger)\.\w+")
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

    @cached_property
    def _call_counts(self) -> Counter[str]:
        return Counter()

    def _arguments(self, node: Node, scope: Scope) -> list[object]:
        return self.items(children(node.child_by_field_name("arguments")), scope)

    def _new_expression(self, node: Node, scope: Scope) -> object:
        maker, args = self.value(field(node, "constructor"), scope), self._arguments(node, scope)
        if not isinstance(maker, Unknown | Function) or (
            isinstance(maker, Function) and maker.node.type == "arrow_function"
        ):
            raise self.error(node, scope, "it is not a constructor")
        name = maker.key if isinstance(maker, Unknown) else ""
        if name in _RESPONSES and is_whole(args):
            return self._reply(args, node, scope)
        if name == "Set" and (members := _to_set(args)) is not None:
            return members
        if self.packages and isinstance(maker, Unknown):
            path = self.packages.path_function(maker, args)
            if path is not NOT_MODELLED:
                return path
        if name == "URL" and all(_is_no_absolute_url(self.run.known(arg)) for arg in args):
            raise self.error(node, scope, "it is given no absolute URL")
        result = self.unknown_call(maker, f"new {name}", args, node, scope)
        if name == "URL":
            return result._replace(sample=_url_sample([sample_of(self.run.known(arg)) for arg in args]))
        return result

    def _reply(self, args: list[object], node: Node, scope: Scope) -> Reply:
        body, options = [*args, UNDEFINED, UNDEFINED][:2]
        options, span = self.run.settled(options), self.span(node, scope)
        status = UNDEFINED if is_nullish(options) else self.member(options, "status", node, scope)
        # The text is taken at once, so a later change to a list does not show.
        return Reply(to_text(self.run, body, span) if type(body) is list else body, status, span)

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
        return self.call(function, self._arguments(node, scope), node, scope)

    def _required(self, node: Node, scope: Scope) -> object:
        args = self._arguments(node, scope)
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
        if isinstance(owner, Unknown) and name in ("toString", "trim", "toLowerCase"):
            if not children(field(node, "arguments")):
                return self._nearly_the_same(owner, str(name), node, scope)
        elif not (isinstance(owner, Record | Unknown) or is_nullish(owner)):
            return self._built_in_method(owner, name, self._arguments(node, scope), node, scope)
        function = self.member(owner, name, callee, scope)
        if is_nullish(function) and has_token(node, "?."):
            return SHORT_CIRCUIT
        return self.call(function, self._arguments(node, scope), node, scope, this=owner)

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
            return self._built_in_method(value, method, [], node, scope)

        return result._replace(settle=settle)

    def _built_in_method(
        self, owner: object, name: str | Unknown, args: list[object], node: Node, scope: Scope
    ) -> object:
        result = NOT_MODELLED
        if isinstance(name, str):
            result = self._modelled_method(owner, name, [self.run.known(arg) for arg in args], node, scope)
        if result is not NOT_MODELLED:
            return result
        if isinstance(name, str) and not _may_have_method(owner, name):
            if has_token(node, "?."):
                return SHORT_CIRCUIT
            raise self.error(node, scope, f"there is no method `{name}`")
        is_pure = isinstance(owner, Text) or (isinstance(owner, RegExp) and not {"g", "y"} & set(owner.flags))
        return self.unknown_call(owner, f".{name}", args, node, scope, is_pure=is_pure)

    def _modelled_method(
        self, owner: object, name: str, args: list[object], node: Node, scope: Scope
    ) -> object:
        span = self.span(node, scope)
        if isinstance(owner, list):
            method = ListCall(
                self.run,
                self.heap,
                span,
                lambda function, values: self._callback(function, values, node, scope),
                lambda a, b: self.equal(a, b, node, scope),
            )
            return method.result(owner, name, args)
        if not is_whole(args):
            return NOT_MODELLED
        if isinstance(owner, Text):
            if name not in REARRANGING:
                self.heap.inspect([owner])
            if name != "concat":
                self.heap.inspect(args[:1])
            return string_method(self.run, owner, name, args, span)
        if isinstance(owner, RegExp) and name == "test" and len(args) == 1:
            self.heap.inspect(args)
            return regex_test(self.run, owner, args[0])
        if isinstance(owner, Function) and name == "call" and args:
            return self.call(owner, args[1:], node, scope, this=args[0])
        if isinstance(owner, Function) and name == "apply" and len(args) == 2 and type(args[1]) is list:
            return self.call(owner, list(args[1]), node, scope, this=args[0])
        is_then = name == "then" and len(args) == 1 and isinstance(args[0], Function)
        if isinstance(owner, Promise) and is_then and _is_awaited(node, scope):
            return Promise(awaited(self.call(args[0], [owner.value], node, scope)))
        return NOT_MODELLED

    def _callback(self, function: object, args: list[object], node: Node, scope: Scope) -> object:
        if isinstance(function, Function):
            return self._own_call(function, args, UNDEFINED, node, scope, is_awaited=False)
        is_boolean = isinstance(function, Unknown) and function.key == "Boolean"
        if (
            is_boolean
            and self.packages
            and isinstance(args[0], Unknown)
            and args[0].key in self.packages.results
        ):
            return True  # in `[plugin(), ...].filter(Boolean)`
        return self.call(function, args, node, scope)

    def call(
        self, function: object, args: list[object], node: Node, scope: Scope, this: object = UNDEFINED
    ) -> object:
        function = (
            self.run.settled(function) if isinstance(function, Unknown) and function.settle else function
        )
        if isinstance(function, Function):
            return self._own_call(function, args, this, node, scope, is_awaited=_is_awaited(node, scope))
        if not isinstance(function, Unknown):
            raise self.error(node, scope, "it calls something that is not a function")
        result = self._built_in(function, args, node, scope) if is_whole(args) else NOT_MODELLED
        if result is not NOT_MODELLED:
            return result
        if self.packages is None:
            self._refuse_other_answers(function, args, node, scope)
        elif function.key.startswith(f"{STAND_IN}."):
            self.packages.method_calls.append((function.key.removeprefix(f"{STAND_IN}."), args))
            return self.heap.fresh(self.result(node, scope, "()", []))
        is_pure = isinstance(this, Unknown) and function.key.rpartition(".")[2] in _PURE_METHODS
        if isinstance(this, Unknown) and "(" in this.key and not is_pure and self.packages is None:
            self.heap.note_change(this)
        if (
            isinstance(this, Record)
            and not isinstance(this, Namespace)
            and not function.name.endswith("hasOwnProperty")
        ):
            args = [*args, this]
        return self.unknown_call(function, "()", args, node, scope, is_pure=is_pure)

    def _refuse_other_answers(self, function: Unknown, args: list[object], node: Node, scope: Scope) -> None:
        """A call whose result is not used is there for its effect, which may be on the response."""
        if (
            not _is_statement(node)
            or _LOGS.fullmatch(function.name)
            or _SETS_HEADERS.fullmatch(function.name)
        ):
            return
        has_request = any(
            isinstance(value, Unknown) and value.key.startswith(REQUEST) for value in (function, *args)
        )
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
        except Thrown:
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
            cause = self.not_followed(node, scope).cause
        elif contains(field(function.node, "body"), "throw_statement"):
            raise self.unsupported(node, scope, "may throw an error, in code that the reader does not follow")
        cause = self.heap.escape([function, *args], cause)
        self.may_throw(node, scope)
        return self.heap.fresh(cause)

    def _built_in(self, function: Unknown, args: list[object], node: Node, scope: Scope) -> object:
        name, span = function.key, self.span(node, scope)
        if name in ("eval", "Function"):
            raise self.unsupported(node, scope, "can do anything")
        if name == "process.exit":
            raise Thrown
        if self.packages and (path := self.packages.path_function(function, args)) is not NOT_MODELLED:
            return path
        if name == "Promise.reject":
            raise self.unsupported(node, scope, "gives a promise that is rejected")
        if not args:
            return Promise(UNDEFINED) if name == "Promise.resolve" else NOT_MODELLED
        first = self.run.known(args[0])
        if name == "@sveltejs/kit text":
            return self._reply(args, node, scope)
        if _DEFINERS.fullmatch(function.name.rpartition(".")[2]):
            return first
        if name == "Boolean":
            return holds(self.run, first)
        if name == "String":
            return first if isinstance(first, Unknown) else to_text(self.run, first, span)
        if name == "Promise.resolve":
            return Promise(awaited(first))
        if name == "Promise.all" and type(first) is list and is_whole(first):
            return Promise([awaited(item) for item in first])
        if name == "JSON.parse" and len(args) == 1 and (text := plain(first)) is not None:
            self.heap.inspect([first])
            self.run.budget.spend(len(text) // 16)
            try:
                return from_python(json.loads(text), span)
            except ValueError:
                raise self.error(node, scope, "it is not given JSON") from None
        if name == "Array.isArray" and not isinstance(first, Unknown):
            return type(first) is list
        if name == "Array.from" and isinstance(first, list) and len(args) == 1:
            return list(first)
        if name.startswith("Object."):
            return self._object_function(name.removeprefix("Object."), first, args[1:], node, scope)
        return NOT_MODELLED

    def _object_function(
        self, name: str, subject: object, others: list[object], node: Node, scope: Scope
    ) -> object:
        if name == "freeze":
            if not isinstance(subject, Members):  # a frozen Set can still be changed
                self.heap.freeze(subject)
            return subject
        if name == "getPrototypeOf":
            return Unknown(code(node), self.span(node, scope), "Object.prototype", volatile=True)
        if is_nullish(subject) and name in ("keys", "values", "entries", "assign"):
            raise self.error(node, scope, "it is given null or undefined")
        if self.packages:
            subject = self.packages.as_config(subject)
        if name == "assign" and isinstance(subject, Record):
            for source in others:
                self.copy_into(subject, source, node, scope)
            return subject
        if name.startswith(("assign", "define")) and isinstance(subject, Unknown) and "(" not in subject.key:
            cause = self.not_followed(node, scope).cause
            self.heap.assign_unknown(subject.key, self.heap.fresh(cause), cause)
        keys = subject.known_keys() if isinstance(subject, Record) else None
        if keys is None or not isinstance(subject, Record):
            return NOT_MODELLED
        # A key stands in the source where it is written, but a fix to it would change the program.
        names = [literal(key, subject.key_spans.get(key, self.span(node, scope))) for key in keys]
        if name == "keys":
            return names
        if name == "values":
            return [subject.read(key) for key in keys]
        if name == "entries":
            return [[text, subject.read(key)] for text, key in zip(names, keys, strict=True)]
        return NOT_MODELLED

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
        if (
            self.packages
            and isinstance(callee, Unknown)
            and key in self.packages.origins
            and not _is_statement(node)
        ):
            self.packages.note_call(callee, args, result)
            self.heap.escape(
                [arg for arg in args if isinstance(arg, Unknown) and arg.key == STAND_IN], result
            )
        elif only_reads:
            reach = self.heap.reach().add_values(args)
            self.heap.inspect(reach.texts)
            result = result._replace(opaque=result.opaque or reach.has_rules)
        else:
            result = self.heap.escape([callee, *args], result)
        if not key.startswith("console."):
            self.may_throw(node, scope)
        return result._replace(volatile=True) if calls_back else result


def _may_have_method(owner: object, name: str) -> bool:
    if name in INHERITED_KEYS:
        return True
    if isinstance(owner, Text):
        return name in STRING_METHODS
    if isinstance(owner, list):
        return not is_whole(owner) or name in (SET_METHODS if isinstance(owner, Members) else ARRAY_METHODS)
    return not isinstance(owner, Promise) or name in ("then", "catch", "finally")


def _to_set(args: list[object]) -> Members | None:
    """None unless its members are known strings."""
    items = args[0] if args else []
    if not isinstance(items, list) or any(plain(item) is None for item in items):
        return None
    distinct: dict[str | None, object] = {}
    for item in items:
        distinct.setdefault(plain(item), item)
    return Members(distinct.values())


def _is_no_absolute_url(value: object) -> bool:
    text = plain(value)
    return is_nullish(value) or (text is not None and ":" not in text)


def _url_sample(samples: list[bytes | None]) -> bytes | None:
    if not samples or None in samples:
        return None
    parts = [decode(sample or b"") for sample in samples]
    base = parts[-1] + "/" if parts[-1].count("/") == 2 else parts[-1]
    if not re.fullmatch(r"https?://[\w.:-]+(?:/\S*)?", base) or "[" in parts[0]:
        return None
    return encode(urljoin(base, parts[0]) if len(parts) > 1 else base)


def _user_of(node: Node) -> Node | None:
    """The node that gets this one's value."""
    parent = node.parent
    while parent and (
        parent.type in TRANSPARENT
        or (parent.type == "ternary_expression" and node != field(parent, "condition"))
    ):
        node, parent = parent, parent.parent
    return parent


def _is_statement(call: Node) -> bool:
    user = _user_of(call)
    while user and user.type in ("await_expression", "binary_expression"):
        user = _user_of(user)
    return user is not None and user.type == "expression_statement"


def _is_awaited(call: Node, scope: Scope) -> bool:
    """Whether nothing else runs until the promise that it may give is settled."""
    user = _user_of(call)
    if user is None or not scope.function.is_awaited:
        return False
    if user.type == "member_expression" and code(field(user, "property")) == "then" and user.parent:
        return len(children(user.parent.child_by_field_name("arguments"))) == 1 and _is_awaited(
            user.parent, scope
        )
    if user.type == "return_statement":
        # A promise that is returned from a `try` is settled outside it.
        while user and user.type not in (*FUNCTIONS, "try_statement"):
            user = user.parent
        return user is not None and user.type != "try_statement"
    return user.type in ("await_expression", "arrow_function", "export_statement")
