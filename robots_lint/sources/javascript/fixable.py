"""Which literals of a program a fix may rewrite: those that have no other use than to be printed."""

from tree_sitter import Node

from robots_lint.protocol.lines import Span
from robots_lint.sources.javascript.heap import Reach
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.objects import Function
from robots_lint.sources.javascript.syntax import Module
from robots_lint.sources.source import SourceMap
from robots_lint.sources.symbolic.values import Text


class LiteralUses:
    """Collects, over all runs, the places in the source whose text something else depends on."""

    def __init__(self, main: Module) -> None:
        self._main = main
        self._shared: set[Span] = set()
        self._called: set[Node] = set()
        self._mentioned: dict[Node, set[Span]] = {}  # by each top-level function

    def add_run(self, interpreter: Interpreter, text: Text | None) -> None:
        heap = interpreter.heap
        self._shared |= heap.inspected
        self._called |= interpreter.called
        if text is None:
            return
        other_exports, variables = interpreter.top_level_values()
        self._shared |= self._spans(heap.reach().add_values(other_exports)) | _printed_in_two_ways(text)
        for value in variables:
            if isinstance(value, Function) and value.node not in self._called:
                self._mentioned.setdefault(value.node, set()).update(
                    self._spans(heap.reach().add_values([value]))
                )

    def _spans(self, reach: Reach) -> set[Span]:
        spans = {piece.span for text in reach.texts for piece in text.pieces if piece.exact}
        return spans | {node.byte_range for node, scope in reach.nodes if scope.module is self._main}

    def shared_spans(self) -> set[Span]:
        """A function that no run has called is there for something else than robots.txt."""
        unused = [spans for function, spans in self._mentioned.items() if function not in self._called]
        return self._shared.union(*unused)


def _printed_in_two_ways(text: Text) -> set[Span]:
    """As when one constant is a whole path in one line, and the end of a URL in another."""
    prefixes: dict[Span, set[bytes]] = {}
    for start, piece in zip(text.starts, text.pieces, strict=False):
        if piece.exact:
            line_start = text.data.rfind(b"\n", max(start - 200, 0), start) + 1
            prefix = text.data[max(line_start, start - 200) : start].lower().strip()
            prefixes.setdefault(piece.span, set()).add(prefix.removeprefix(b"dis"))
    return {span for span, found in prefixes.items() if len(found) > 1}


class GuardedMap:
    """A source map that offers no shared literal to the fixer. Findings keep their exact places."""

    def __init__(self, inner: SourceMap, shared: set[Span]) -> None:
        self._inner, self._shared = inner, shared

    def to_source(self, span: Span) -> Span:
        return self._inner.to_source(span)

    def literal_span(self, span: Span) -> Span | None:
        found = self._inner.literal_span(span)
        if found is None or any(start <= found[1] and found[0] <= end for start, end in self._shared):
            return None
        return found
