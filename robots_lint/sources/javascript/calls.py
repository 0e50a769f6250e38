"""Calls: of the project's own functions, of the few built-in ones that are modelled, and of all others."""

import re
from abc import abstractmethod
from urllib.parse import urljoin

from tree_sitter import Node

from robots_lint.sources.javascript.expressions import distinct
from robots_lint.sources.javascript.methods import NOT_MODELLED, list_method, string_method
from robots_lint.sources.javascript.modules import MUTATORS, children, code, descendants, field, mutates
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    Function,
    Members,
    PackageResult,
    Record,
    Reply,
    Scope,
    Spread,
    anchored,
    holds,
    let_escape,
    to_text,
)
from robots_lint.sources.javascript.operators import Operators
from robots_lint.sources.symbolic.values import Text, Unknown, Unsupported, literal, plain, sample_of
from robots_lint.text import decode, encode

# They give back what they are given.
_WRAPPERS = """Object.freeze Promise.resolve defineEventHandler eventHandler defineCachedEventHandler cachedEventHandler
    defineConfig defineNuxtConfig""".split()
_RESPONSES = ("Response", "NextResponse")
_READS_ONLY = r"console\.\w+|JSON\.stringify|set(?:Response)?Headers?"
# A call that may end the request in another way than with the text.
_ENDS_A_REQUEST = r"(?i)error|redirect|notfound|status|exit|throw|abort|\bsend|\.end$|\.write"


class Calls(Operators):
    @abstractmethod
    def run_function(self, function: Function, args: list[object]) -> object: ...

    @abstractmethod
    def require(self, specifier: str, scope: Scope, node: Node) -> object: ...

    def _arguments(self, node: Node, scope: Scope) -> list[object]:
        listed = node.child_by_field_name("arguments")
        if listed and listed.type == "template_string":  # a tagged template
            return [self.value(listed, scope)]
        return self.items(children(listed), scope)

    def _new_expression(self, node: Node, scope: Scope) -> object:
        maker, args = self.value(field(node, "constructor"), scope), self._arguments(node, scope)
        name = maker.name if isinstance(maker, Unknown) else ""
        if name in _RESPONSES:
            return self._reply(args, node, scope)
        if name == "Set" and all(type(arg) is list for arg in args):
            members = distinct(args[0]) if args and isinstance(args[0], list) else Members()
            if members is not None:
                return members
        result = self._unknown_call(maker, f"new {name}", args, node, scope)
        samples = [sample_of(self.run.known(arg)) for arg in args]
        if name == "URL" and args and None not in samples:
            parts = [decode(sample or b"") for sample in samples]
            address = parts[-1] + "/" * (parts[-1].count("/") == 2)
            if re.fullmatch(r"https?://[\w.:-]+(?:/\S*)?", address) and "[" not in parts[0]:
                return result._replace(
                    sample=encode(urljoin(address, parts[0]) if len(parts) > 1 else address)
                )
        return result

    def _reply(self, args: list[object], node: Node, scope: Scope) -> Reply:
        options = self.run.known(args[1]) if len(args) > 1 else UNDEFINED
        status = options.read("status") if isinstance(options, Record) else options
        if status not in (UNDEFINED, 200) or not args:
            raise self.unsupported(node, scope, "may answer with another status than 200")
        return Reply(args[0])

    def _call_expression(self, node: Node, scope: Scope) -> object:
        callee = field(node, "function")
        if callee.type == "import" or (code(callee) == "require" and not scope.owner("require")):
            specifier = plain(next(iter(self._arguments(node, scope)), None))
            return self.require(specifier, scope, node) if specifier else self._other(node, scope)
        if callee.type != "member_expression":
            function = self.value(callee, scope)
            return self.call(function, self._arguments(node, scope), node, scope)
        owner, name = (
            self.run.known(self.value(field(callee, "object"), scope)),
            code(field(callee, "property")),
        )
        if (owner is None or owner is UNDEFINED) and "?." in code(callee):
            return UNDEFINED
        args = self._arguments(node, scope)
        if isinstance(owner, Text | list):
            return self._method(owner, name, args, node, scope)
        if isinstance(owner, Unknown) and name in ("toString", "trim") and not args:
            return owner
        if isinstance(owner, Unknown) and name == "toLowerCase" and not args:
            return self.result(node, scope, name, [owner])._replace(name=owner.name)
        return self.call(self.member(owner, name, callee, scope), args, node, scope)

    def _method(
        self, owner: Text | list[object], name: str, args: list[object], node: Node, scope: Scope
    ) -> object:
        span = self.span(node, scope)
        if isinstance(owner, Text):
            result = string_method(self.run, owner, name, args, span)
        else:
            result = list_method(
                self.run,
                owner,
                name,
                args,
                span,
                lambda function, values: self.call(function, values, node, scope),
                lambda a, b: self.equal(a, b, node, scope),
            )
        if result is not NOT_MODELLED:
            return result
        result = self._unknown_call(owner, name, args, node, scope)
        if name in MUTATORS:
            let_escape(owner, result._replace(volatile=True))
        return result

    def call(self, function: object, args: list[object], node: Node, scope: Scope) -> object:
        if isinstance(function, Function) and not any(isinstance(arg, Spread) for arg in args):
            return self._own_call(function, args, node, scope)
        name = function.name if isinstance(function, Unknown) else ""
        if isinstance(function, Unknown) and function.key == "@sveltejs/kit text":
            return self._reply(args, node, scope)
        result = self._built_in(name, args, node, scope) if args else NOT_MODELLED
        if result is not NOT_MODELLED:
            return result
        if (
            re.search(_ENDS_A_REQUEST, name)
            and not name.startswith("console.")
            and node.parent
            and node.parent.type == "expression_statement"
        ):
            raise self.unsupported(node, scope)
        return self._unknown_call(
            function, "()", [*args, function] if isinstance(function, Function) else args, node, scope
        )

    def _own_call(self, function: Function, args: list[object], node: Node, scope: Scope) -> object:
        home = function.scope.module
        try:
            value = self.run_function(function, args)
        except Unsupported as unsupported:
            # What the function gives is then unknown, which may be harmless. What it has changed must not matter.
            if home.mutates and (
                home is scope.module or any(isinstance(arg, list | Record | Function) for arg in args)
            ):
                span = self.span(node, scope) if unsupported.span[0] < 0 else unsupported.span
                raise Unsupported(span, unsupported.reason) from None
            return self._unknown_call(function, "()", args, node, scope)._replace(volatile=True)
        if function.node.children[0].type == "async" and not _is_awaited(node):
            return self.result(node, scope, "promise", [value])._replace(volatile=True, opaque=True)
        return (
            anchored(self.run, value, node.byte_range)
            if scope.module is self.main and home is not self.main
            else value
        )

    def _built_in(self, name: str, args: list[object], node: Node, scope: Scope) -> object:
        first = self.run.known(args[0])
        if name in _WRAPPERS:
            return first
        if name == "Boolean":
            return holds(self.run, first)
        if name == "String":
            return first if isinstance(first, Unknown) else to_text(self.run, first, self.span(node, scope))
        if name == "Array.isArray" and not isinstance(first, Unknown):
            return type(first) is list
        if name == "Array.from" and isinstance(first, list) and len(args) == 1:
            return list(first)
        # JavaScript puts keys that are numbers first.
        if isinstance(first, Record) and not first.rest and not any(map(str.isdecimal, first)):
            keys = [literal(key, self.span(node, scope)) for key in first]
            pairs = [list(pair) for pair in zip(keys, first.values(), strict=True)]
            lists = {"Object.keys": keys, "Object.values": list(first.values()), "Object.entries": pairs}
            return lists.get(name, NOT_MODELLED)
        return NOT_MODELLED

    def _unknown_call(
        self, callee: object, operation: str, args: list[object], node: Node, scope: Scope
    ) -> Unknown:
        result = self.result(node, scope, operation, [callee, *args])
        if self.reads_config and isinstance(callee, Unknown) and callee.key in self.packages:
            package = self.packages[result.key] = self.packages[callee.key]
            configs = (
                a
                for a in args
                if isinstance(a, Record | Function) or getattr(a, "key", "") in self.package_results
            )
            self.package_results[result.key] = PackageResult(
                package, callee.name, args, next(configs, result)
            )
            return result
        callbacks = [arg for arg in args if isinstance(arg, Function)]
        if any(map(_may_change_things, callbacks)):
            raise self.unsupported(node, scope)
        if not (isinstance(callee, Unknown) and re.fullmatch(_READS_ONLY, callee.name)):
            for arg in args:
                let_escape(arg, result._replace(volatile=True))
        return result._replace(volatile=True) if callbacks else result


def _is_awaited(call: Node) -> bool:
    """Or handed to the caller, which in the end is the framework."""
    user = call.parent
    while user and user.type in ("parenthesized_expression", "as_expression", "satisfies_expression"):
        user = user.parent
    return user is not None and user.type in ("await_expression", "return_statement", "arrow_function")


def _may_change_things(function: Function) -> bool:
    calls = (node for node in descendants(function.node) if node.type == "call_expression")
    return function.scope.module.mutates and (
        mutates(function.node)
        or any(function.scope.owner(code(field(call, "function")).partition(".")[0]) for call in calls)
    )
