"""Which macros to define: each program takes a path through its rewritings, and a macro's edges need the macro."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from solver.core.budget import Budget
from solver.encodings.macros.rewritings import Functions, Rewritings
from solver.engines.model import Linear, Model
from solver.rules.lists.language import Language, Program, cost

_FINISHED = -1


class Piece(NamedTuple):
    """Steps as they are, or as one use of the macro that they define."""

    steps: Program
    is_macro: bool = False

    @property
    def cost(self) -> int:
        return 1 if self.is_macro else cost(self.steps)


class _Edge(NamedTuple):
    start: int
    end: int
    piece: Piece
    literal: int


class MacroModel:
    def __init__(self, language: Language, corpus: Mapping[Program, int], budget: Budget) -> None:
        self.model = model = Model("The macros that give the shortest description", tuning="linearization_level:2")
        functions, savings = Functions(language, budget), Counter[int]()
        graphs, spans = [Rewritings(program, functions) for program in corpus], []
        for graph in graphs:
            found: dict[tuple[int, int, int], None] = {}
            for start, end, word in graph.stretches():
                functions.note(word)
                found[start, end, functions.of(word)] = None
            spans.append([span for span in found if span[0] != span[1]])
        definitions = {number: words[0] for number, words in functions.cheapest.items() if len(words[0]) > 1}
        for graph, found_spans in zip(graphs, spans):
            for number, uses in Counter(span[2] for span in found_spans if span[2] in definitions).items():
                price = cost(definitions[number])
                savings[number] += corpus[graph.program] * min(uses, cost(graph.program) // 2) * (price - 1)
        worthy = [number for number, saving in savings.items() if saving > cost(definitions[number])]
        self.defined = dict(zip(worthy, model.booleans(len(worthy))))
        model.minimise = {self.defined[number]: cost(definitions[number]) for number in worthy}
        self.edges: list[list[_Edge]] = []
        for graph, found_spans in zip(graphs, spans):
            budget.check()
            ways = [(0, _FINISHED, Piece(graph.program)), (graph.end, _FINISHED, Piece(()))]
            ways += [(at, to, Piece((step,))) for at in graph.edges for step, to in graph.edges[at].items() if to != at]
            usable = [span for span in found_spans if span[2] in self.defined]
            ways += [(start, end, Piece(definitions[number], True)) for start, end, number in usable]
            self.edges.append(edges := [_Edge(*way, literal) for way, literal in zip(ways, model.booleans(len(ways)))])
            model.clauses += [(~edge.literal, self.defined[span[2]]) for edge, span in zip(edges[::-1], usable[::-1])]
            weight = corpus[graph.program]
            model.minimise |= {edge.literal: weight * edge.piece.cost for edge in edges if edge.piece.cost}
            self._add_flow(edges)

    def _add_flow(self, edges: Sequence[_Edge]) -> None:
        signs: dict[int, dict[int, int]] = {}
        for edge in edges:
            signs.setdefault(edge.start, {})[edge.literal] = 1
            signs.setdefault(edge.end, {})[edge.literal] = -1
        for node, own in signs.items():
            surplus = {0: 1, _FINISHED: -1}.get(node, 0)
            self.model.linears.append(Linear(list(own), list(own.values()), surplus, surplus))

    def path(self, place: int, values: Sequence[int]) -> tuple[list[Piece], list[int]]:
        """A program's pieces, and a clause that forbids them."""
        left, taken, node = [edge for edge in self.edges[place] if values[edge.literal]], [], 0
        while node != _FINISHED:
            taken.append(edge := next(edge for edge in left if edge.start == node))
            left.remove(edge)
            node = edge.end
        return [edge.piece for edge in taken if edge.piece.steps], [~edge.literal for edge in taken]
