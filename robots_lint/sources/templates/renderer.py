"""One run through a template's tree."""

import re
from collections.abc import Iterator

from robots_lint.protocol.lines import parse_lines
from robots_lint.sources.symbolic.rendering import RULE_KINDS, doubt_about, harmful_hole
from robots_lint.sources.symbolic.run import TRUTHY
from robots_lint.sources.symbolic.values import Piece, Text, Unknown, hole, literal, result_of, unknown
from robots_lint.sources.templates import dialects
from robots_lint.sources.templates.calls import NOT_FOLLOWED, CallEvaluator
from robots_lint.sources.templates.nodes import (
    DOT,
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
from robots_lint.sources.templates.vocabulary import FILTER, model_of

_SKIP_NOTHING = (dialects.GO, dialects.LIQUID, dialects.TWIG, dialects.DJANGO, dialects.NUNJUCKS)  # in a loop


class Renderer(CallEvaluator):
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
            return hole(self.give_up(node.span, NOT_FOLLOWED)._replace(opaque=True), "{}")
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
        innermost, outermost = self.scope.maps[0], self.scope.maps[-1]
        holder = next((variables for variables in self.scope.maps if name in variables), None)
        if declares:
            holder = innermost
        elif self.dialect is dialects.LIQUID:  # a loop's variable hides it until the loop ends
            holder = outermost
        elif holder is None:
            is_local = self.dialect.scopes_loops and self.dialect is not dialects.EJS and name[0] != "@"
            holder = innermost if is_local else outermost
        holder[name] = value

    def _output(self, node: Output) -> Text:
        expr = node.expr
        if expr.op == FILTER and model_of(self.dialect, FILTER, str(expr.value)) == "safe":
            return self.to_text(self.operand(expr.args[0]), node.span)
        text = self.to_text(self.operand(expr), node.span)
        if not (node.escapes and self.engine.escapes):
            return text
        characters = b"".join(character for character, _ in self.dialect.escapes) or b"&<>\"'"
        if not any(set(characters) & set(piece.data) for piece in text.pieces if not piece.hole):
            return text
        if not self.dialect.escapes or text.holes:
            # Whether the engine escapes depends on its settings.
            code = result_of(self.source(node.span), node.span, "escape", [text])
            return hole(code._replace(volatile=True), "{}")
        for character, entity in self.dialect.escapes:
            text = self.run.replace(text, re.compile(re.escape(character)), literal(entity, node.span))
        return text

    def _if(self, node: If) -> Text:
        if node.is_case and self.dialect is dialects.LIQUID:
            return self._liquid_case(node)
        if not self.dialect.scopes_arms:
            return self._first_arm(node)
        self.scope = self.scope.new_child()
        text = self._first_arm(node)
        self.scope = self.scope.parents
        return text

    def _first_arm(self, node: If) -> Text:
        for arm in node.arms:
            value = self.value(arm.test) if arm.test else True
            holds = self.holds(value)
            # In Go, the later arms see a test's variable too, but not its dot.
            if arm.binds and (holds or arm.binds != DOT):
                self.scope[arm.binds] = value
            if holds:
                return self.render(arm.body)
        return Text()

    def _liquid_case(self, node: If) -> Text:
        """It runs each arm that matches."""
        texts = [self.render(arm.body) for arm in node.arms if arm.test and self.holds(self.value(arm.test))]
        if not texts:
            texts = [self.render(arm.body) for arm in node.arms if not arm.test]
        return self.run.join(texts, (0, 0))

    def _for(self, node: For) -> Text:
        items = self.operand(node.items)
        if items is None and self.dialect in _SKIP_NOTHING:
            items = []
        if not isinstance(items, list | Unknown | dict):
            items = self.give_up(node.items.span, "is no list, and the reader follows no other loop")
        if not isinstance(items, list):
            return self._unknown_loop(node, items)
        if not items:
            return self._otherwise_of(node)
        texts = [self._turn(node, item, number, len(items)) for number, item in enumerate(items)]
        return self.run.join(texts, node.items.span)

    def _otherwise_of(self, node: For) -> Text:
        return self._scoped(node.otherwise, {}) if self.dialect.scopes_loops else self.render(node.otherwise)

    def _turn(self, node: For, item: object, number: int, size: int) -> Text:
        """`size` is 0 where it is not known."""
        variables = self._item_variables(node, item)
        loop_variable = self.dialect.loop_variable
        if loop_variable:
            variables[loop_variable] = self._counters(number, size) if size else self._changing("loop", node)
        if node.counter:
            variables[node.counter] = number if size else self._changing(node.counter, node)
        if self.dialect is not dialects.BLADE:
            return self._scoped(node.body, variables)
        # PHP's loop variables live on, but for Blade's own.
        outer_loop = self.scope.get(loop_variable)
        self.scope.update(variables)
        text = self.render(node.body)
        self.scope[loop_variable] = outer_loop
        return text

    def _item_variables(self, node: For, item: object) -> dict[str, object]:
        if len(node.names) == 1 or self.dialect is dialects.GO:
            return dict.fromkeys(node.names, item)
        if isinstance(item, list) and len(item) == len(node.names) and self.dialect is not dialects.TWIG:
            return dict(zip(node.names, item, strict=True))
        if not isinstance(item, Unknown) and self.dialect is not dialects.TWIG:
            self.give_up(node.items.span, "has an item that does not fit the loop's variables")
        return {name: self._changing(name, node) for name in node.names}

    def _counters(self, number: int, size: int) -> dict[str, object]:
        ends: dict[str, object] = {"first": number == 0, "last": number == size - 1}
        if self.dialect is dialects.DJANGO:
            return ends | {"counter": number + 1, "counter0": number}
        if self.dialect is dialects.BLADE:
            return ends | {"iteration": number + 1, "index": number, "count": size}
        return ends | {"index": number + 1, "index0": number, "length": size}

    def _changing(self, name: str, node: For) -> Unknown:
        return unknown(name, node.items.span, volatile=True)

    def _unknown_loop(self, node: For, items: object) -> Text:
        """It is tried with no turn and with one. Only if both give the same rules is the variant decided."""
        span = node.items.span
        subject = result_of(self.source(span), span, "turns", [items])._replace(volatile=True)
        if not self.run.ask(subject, TRUTHY):
            return self._otherwise_of(node)
        self._forget(node)
        self.run.unknown_loops += 1
        text = self._turn(node, self._changing(node.names[-1] if node.names else "item", node), 0, 0)
        self.run.unknown_loops -= 1
        self._forget(node)
        # A second turn would start a line with what the first put at the end of another.
        has_rules = harmful_hole(text) or any(line.kind in RULE_KINDS for line in parse_lines(text.data))
        if has_rules and b"\n" in text.data:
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
