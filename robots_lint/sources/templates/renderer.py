"""One run through a template's tree."""

import re
from collections.abc import Iterator

from robots_lint.protocol.lines import parse_lines
from robots_lint.sources.symbolic.rendering import RULE_KINDS, doubt_about, harmful_hole
from robots_lint.sources.symbolic.run import TRUTHY
from robots_lint.sources.symbolic.strings import replace
from robots_lint.sources.symbolic.values import Piece, Text, Unknown, hole, literal, result_of, unknown
from robots_lint.sources.templates import dialects
from robots_lint.sources.templates.calls import Calls
from robots_lint.sources.templates.nodes import (
    Assign,
    Capture,
    For,
    If,
    Literal,
    Node,
    Opaque,
    Output,
    bodies,
)
from robots_lint.text import shorten

_LOOP_VARIABLES = {
    "liquid": "forloop",
    "django": "forloop",
    "blade": "$loop",
    "go": "",
    "ruby": "",
    "ejs": "",
}
_UNESCAPED = ("safe", "raw")


class Renderer(Calls):
    escapes_all = True  # False where the engine is known not to escape what it prints

    def render(self, nodes: list[Node]) -> Text:
        self.run.budget.spend(len(nodes))
        return self.run.join([self._node(node) for node in nodes], (0, 0))

    def _scoped(self, nodes: list[Node], variables: dict[str, object]) -> Text:
        self.scope = self.scope.new_child(variables)
        text = self.render(nodes)
        self.scope = self.scope.parents
        return text

    def _node(self, node: Node) -> Text:
        if isinstance(node, Literal):
            return Text([Piece(self.data[node.start : node.end], (node.start, node.end), exact=True)])
        if isinstance(node, Output):
            return self._output(node)
        if isinstance(node, Opaque):
            code = self.source(node.span)
            self.run.pass_over(node.span, f"`{shorten(code, 80)}` is code that the reader does not follow")
            return hole(unknown(code, node.span, opaque=True), "{}")
        if isinstance(node, If):
            return self._if(node)
        if isinstance(node, For):
            return self._for(node)
        if isinstance(node, Assign):
            value = self.named(node.name, node.expr.span, lambda: self.value(node.expr))
            self._assign(node.name, value, declares=node.declares)
        elif isinstance(node, Capture):
            self._assign(node.name, self.render(node.body), declares=self.dialect is dialects.JINJA)
        else:
            return self._scoped(node.body, {})
        return Text()

    def _assign(self, name: str, value: object, *, declares: bool) -> None:
        maps = self.scope.maps
        new = maps[0] if self.dialect.scopes_loops and self.dialect is not dialects.EJS else maps[-1]
        (maps[0] if declares else next((each for each in maps if name in each), new))[name] = value

    def _output(self, node: Output) -> Text:
        text = self.to_text(self.operand(node.expr), node.span)
        is_special = any(re.search(rb"""[&<>"']""", piece.data) for piece in text.pieces if not piece.hole)
        if not (is_special and node.escapes and self.escapes_all) or node.expr.value in _UNESCAPED:
            return text
        if self.dialect.escapes is None or text.holes:
            # Whether the engine escapes depends on its settings.
            code = result_of(self.source(node.span), node.span, "escape", [text])
            return hole(code._replace(volatile=True), "{}")
        marks = zip(
            (b"&", b"<", b">", b'"', b"'"), (b"&amp;", b"&lt;", b"&gt;", *self.dialect.escapes), strict=True
        )
        for mark, entity in marks:
            text = replace(text, re.compile(mark), literal(entity, node.span), self.run)
        return text

    def _if(self, node: If) -> Text:
        if node.is_case and self.dialect is dialects.LIQUID:  # it runs each arm that matches
            texts = [
                self.render(arm.body) for arm in node.arms if arm.test and self.holds(self.value(arm.test))
            ]
            rest = (self.render(arm.body) for arm in node.arms if not arm.test)
            return self.run.join(texts or list(rest), (0, 0))
        for arm in node.arms:
            value = self.value(arm.test) if arm.test else True
            if self.holds(value):
                variables = {arm.binds: value} if arm.binds else {}
                return (
                    self._scoped(arm.body, variables) if self.dialect.scopes_arms else self.render(arm.body)
                )
        return Text()

    def _for(self, node: For) -> Text:
        items = self.operand(node.items)
        if items is None and self.dialect.name in ("go", "liquid", "twig", "django", "nunjucks"):
            items = []
        if not isinstance(items, list):
            return self._unknown_loop(node, items)
        if not items:
            return self._otherwise_of(node)
        return self.run.join(
            [self._turn(node, item, number, len(items)) for number, item in enumerate(items)], node.items.span
        )

    def _otherwise_of(self, node: For) -> Text:
        return self._scoped(node.otherwise, {}) if self.dialect.scopes_loops else self.render(node.otherwise)

    def _turn(self, node: For, item: object, number: int, size: int) -> Text:
        variables = dict.fromkeys(node.names, item)
        if len(node.names) > 1 and self.dialect is not dialects.GO:
            is_tuple = (
                isinstance(item, list) and len(item) == len(node.names) and self.dialect is not dialects.TWIG
            )
            parts = (
                item
                if isinstance(item, list) and is_tuple
                else [self._changing(name, node) for name in node.names]
            )
            variables = dict(zip(node.names, parts, strict=True))
        counters = {
            "index": number + 1,
            "index0": number,
            "first": number == 0,
            "last": number == size - 1,
            "length": size,
        }
        if self.dialect is dialects.BLADE:
            counters["index"] = number
        variables[_LOOP_VARIABLES.get(self.dialect.name, "loop")] = (
            counters if size else self._changing("loop", node)
        )
        variables[node.counter] = number if size else self._changing(node.counter, node)
        variables.pop("", None)
        if self.dialect is dialects.BLADE:  # PHP's loop variables live on
            self.scope.update(variables)
            return self.render(node.body)
        return self._scoped(node.body, variables)

    def _changing(self, name: str, node: For) -> Unknown:
        return unknown(name, node.items.span, volatile=True)

    def _unknown_loop(self, node: For, items: object) -> Text:
        """It is tried with no turn and with one. Only if both give the same rules is the variant decided."""
        subject = result_of(self.source(node.items.span), node.items.span, "turns", [items])._replace(
            volatile=True
        )
        if not self.run.ask(subject, TRUTHY):
            return self._otherwise_of(node)
        self._forget(node)
        self.run.unknown_loops += 1
        text = self._turn(node, self._changing(node.names[-1] if node.names else "item", node), 0, 0)
        self.run.unknown_loops -= 1
        self._forget(node)
        # A second turn would start a line with what the first put at the end of another.
        if b"\n" in text.data and (
            harmful_hole(text) or any(line.kind in RULE_KINDS for line in parse_lines(text.data))
        ):
            self.run.pass_over(subject.span, doubt_about(subject).reason)
        return text

    def _forget(self, node: For) -> None:
        """What the body assigns may have any value, before a turn and after the last."""
        for name in _assigned(node.body, captures=self.dialect is not dialects.JINJA):
            self._assign(name, self._changing(name, node)._replace(opaque=True), declares=False)


def _assigned(nodes: list[Node], *, captures: bool) -> Iterator[str]:
    for node in nodes:
        if (isinstance(node, Capture) and captures) or (isinstance(node, Assign) and not node.declares):
            yield node.name
        for body in bodies(node):
            yield from _assigned(body, captures=captures)
