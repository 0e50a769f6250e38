"""The few built-in functions, constructors and methods that are modelled."""

import json
import re
from urllib.parse import urljoin

from tree_sitter import Node

from robots_lint.sources.javascript.calls import Calls, is_awaited_at
from robots_lint.sources.javascript.expressions import INHERITED_KEYS, SHORT_CIRCUIT
from robots_lint.sources.javascript.lists import ARRAY_METHODS, SET_METHODS, ListCall
from robots_lint.sources.javascript.objects import (
    NOT_MODELLED,
    UNDEFINED,
    Function,
    Members,
    Promise,
    Provided,
    Record,
    RegExp,
    Reply,
    Scope,
    Spread,
    Thrown,
    awaited,
    from_python,
    holds,
    is_nullish,
    is_whole,
    to_text,
)
from robots_lint.sources.javascript.strings import (
    REARRANGING,
    STRING_METHODS,
    regex_match,
    regex_test,
    string_method,
)
from robots_lint.sources.javascript.syntax import (
    code,
    field,
    has_token,
)
from robots_lint.sources.javascript.uses import TAKES_CALLBACK
from robots_lint.sources.symbolic.values import Text, Unknown, literal, plain, sample_of
from robots_lint.text import decode, encode

# They give back what they are given.
_DEFINERS = re.compile(r"(?:define(?:Cached)?E|cachedE|e)ventHandler|defineHandler|define(?:Nuxt)?Config")
# The same, by their keys. React's `cache` remembers results only while a page renders.
_PASS_THROUGH = re.compile(r"next-intl/routing defineRouting|react (?:[\w*]+\.)?cache")
_NEEDS_AN_OBJECT = re.compile(r"Reflect\.\w+|Array\.from|Object\.(?!freeze|is|prevent|prototype|seal)\w+")
_CHANGES_A_URL = re.compile(
    rb"\.(?:href|protocol|host|hostname|port|pathname|search|hash) ?\+?=[^=]|searchParams"
).search
_RESPONSES = ("Response", "next/server NextResponse")


class BuiltIns(Calls):
    def _new_expression(self, node: Node, scope: Scope) -> object:
        maker, args = self.value(field(node, "constructor"), scope), self.arguments(node, scope)
        if isinstance(maker, Provided):
            return self.call(maker, args, node, scope)
        is_arrow = isinstance(maker, Function) and maker.node.type == "arrow_function"
        if is_arrow or not isinstance(maker, Unknown | Function):
            raise self.error(node, scope, "it is not a constructor")
        name = maker.key if isinstance(maker, Unknown) else ""
        if name in _RESPONSES and is_whole(args):
            return self._reply(args, node, scope)
        words = [word for word in map(plain, args) if word is not None]
        if name == "RegExp" and words and len(words) == len(args):
            self.heap.inspect(args)
            return RegExp(words[0], "".join(words[1:2]))
        if name == "Set" and (members := _to_set(args)) is not None:
            return members
        if self.packages and isinstance(maker, Unknown):
            path = self.packages.path_function(maker, args)
            if path is not NOT_MODELLED:
                return path
        if name == "URL" and all(_is_no_absolute_url(self.run.known(arg)) for arg in args):
            raise self.error(node, scope, "it is given no absolute URL")
        result = self.unknown_call(maker, f"new {name}", args, node, scope)
        if name != "URL":
            return result
        parts = [self.run.known(arg) for arg in args]
        url = _url_sample([sample_of(part) for part in parts])
        if url and all(plain(part) is not None for part in parts) and not _CHANGES_A_URL(scope.module.data):
            return literal(url, self.span(node, scope))
        return result._replace(sample=url)

    def _reply(self, args: list[object], node: Node, scope: Scope) -> Reply:
        body, options = [*args, UNDEFINED, UNDEFINED][:2]
        options, span = self.run.settled(options), self.span(node, scope)
        status = UNDEFINED if is_nullish(options) else self.member(options, "status", node, scope)
        # The text is taken at once, so a later change to a list does not show.
        return Reply(to_text(self.run, body, span) if type(body) is list else body, status, span)

    def built_in_method(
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
        if why := _why_refused(owner, name, args):
            raise self.error(node, scope, why)
        if isinstance(owner, list):
            method = ListCall(
                self.run,
                self.heap,
                span,
                lambda function, values: self.call_back(function, values, node, scope),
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
        if isinstance(owner, RegExp) and name == "exec" and len(args) == 1 and "g" not in owner.flags:
            self.heap.inspect(args)
            if isinstance(args[0], Text) and not args[0].holes:
                return regex_match(self.run, owner, args[0])
        if isinstance(owner, Function) and name == "call" and args:
            return self.call(owner, args[1:], node, scope, this=args[0])
        if isinstance(owner, Function) and name == "apply" and len(args) == 2 and type(args[1]) is list:
            return self.call(owner, list(args[1]), node, scope, this=args[0])
        is_then = name == "then" and len(args) == 1 and isinstance(args[0], Function)
        if isinstance(owner, Promise) and is_then and is_awaited_at(node, scope):
            return Promise(awaited(self.call(args[0], [owner.value], node, scope)))
        return NOT_MODELLED

    def built_in_function(self, function: Unknown, args: list[object], node: Node, scope: Scope) -> object:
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
        if function.name.startswith("createFileRoute("):  # TanStack's `createFileRoute(path)(options)`
            return first
        if _DEFINERS.fullmatch(function.name.rpartition(".")[2]) or _PASS_THROUGH.fullmatch(name):
            return first
        if name == "Boolean":
            return holds(self.run, first)
        if name == "String":
            return to_text(self.run, first, span)
        word = plain(first)
        is_decimal = len(args) == 1 or args[1] == 10
        if name in ("Number", "parseInt") and is_decimal and word and re.fullmatch("[0-9]{1,15}", word):
            self.heap.inspect([first])
            return int(word)
        if name == "Number" and first is None:
            return 0
        if name in ("decodeURI", "decodeURIComponent") and word is not None and "%" not in word:
            self.heap.inspect([first])
            return first
        if name == "Promise.resolve":
            return Promise(awaited(first))
        if name == "Promise.all" and type(first) is list and is_whole(first):
            return Promise([awaited(item) for item in first])
        if name == "JSON.parse" and len(args) == 1 and isinstance(first, Text) and not first.holes:
            return self._parsed_json(first, node, scope)
        if name == "Array.isArray" and not isinstance(first, Unknown):
            return type(first) is list
        if name == "Array.from" and isinstance(first, list) and len(args) == 1:
            return list(first)
        if _NEEDS_AN_OBJECT.fullmatch(name) and (
            first is UNDEFINED or (first is None and name != "Object.create")
        ):
            raise self.error(node, scope, "it is given null or undefined")
        if name.startswith("Object."):
            return self._object_function(name.removeprefix("Object."), first, args[1:], node, scope)
        return NOT_MODELLED

    def _parsed_json(self, text: Text, node: Node, scope: Scope) -> object:
        self.heap.inspect([text])
        self.run.budget.spend(len(text.data) // 16)
        try:
            return from_python(json.loads(decode(text.data)), self.span(node, scope))
        except ValueError:
            raise self.error(node, scope, "it is not given JSON") from None

    def _object_function(
        self, name: str, subject: object, others: list[object], node: Node, scope: Scope
    ) -> object:
        if name == "freeze":
            if not isinstance(subject, Members):  # a frozen Set can still be changed
                self.heap.freeze(subject)
            return subject
        if name == "getPrototypeOf":
            return Unknown(code(node), self.span(node, scope), "Object.prototype", volatile=True)
        if self.packages:
            subject = self.packages.as_config(subject)
        if name == "assign" and isinstance(subject, Record):
            for source in others:
                self.copy_into(subject, source, node, scope)
            return subject
        if name.startswith(("assign", "define")) and isinstance(subject, Unknown) and "(" not in subject.key:
            cause = self.not_followed(node, scope)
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


def _why_refused(owner: object, name: str, args: list[object]) -> str:
    """Why a method throws for these arguments; empty if it does not, or if that is not known."""
    first = args[0] if args else UNDEFINED
    if type(owner) is list and name in ("reduce", "reduceRight") and not owner and len(args) == 1:
        return "the list is empty and there is no first value"
    if type(owner) is list and name in TAKES_CALLBACK and not isinstance(first, Function | Unknown | Spread):
        return "it is not given a function"
    if isinstance(owner, Text) and name == "repeat" and type(first) is int and first < 0:
        return "the count is negative"
    if isinstance(owner, Text) and name in ("replaceAll", "matchAll") and isinstance(first, RegExp):
        return "" if "g" in first.flags else "the pattern has no `g` flag"
    return ""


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
