"""Lengths evolve on their own. This is the automaton over the examples' lengths, with the wiring of each edge."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, repeat
from operator import ge
from typing import Any

from solver.rules.lists.steps import Step

Lengths = tuple[int, ...]
# Bytes while every cell and the wildcard after them have a number below 256, since `Rows.gather` is then fastest.
Wiring = bytes | Sequence[int]
_CELLS = bytes(range(256))


def spans(lengths: Lengths) -> list[slice]:
    """Where each example lies in a state."""
    return [slice(start, stop) for start, stop in pairwise(accumulate(lengths, initial=0))]


class Edge:
    """A step that moves elements, at given lengths. Cells are numbered across all examples."""

    __slots__ = ("_readers", "_sources", "_spans", "_uniform", "after", "before", "cost", "sorts", "step")

    def __init__(self, step: Step, before: Lengths, after: Lengths, places: list[slice]) -> None:
        self.step, self.cost, self.sorts = step, step.cost, step.sorts
        self.before, self.after, self._spans = before, after, places
        self._sources: Wiring | None = None
        self._readers: list[Wiring] | None = None
        self._uniform: bool | None = None

    @property
    def sources(self) -> Wiring:
        """For each cell after the step, the cell that it reads (of the sorted state, if the step sorts)."""
        if self._sources is None:
            assert self.step.gather
            gather: Any = self.step.gather.apply
            if (width := sum(self.before)) < 256:
                self._sources = b"".join([bytes(gather(_CELLS[span])) for span in self._spans])
            else:
                cells = tuple(range(width))
                self._sources = [source for span in self._spans for source in gather(cells[span])]
        return self._sources

    @property
    def readers(self) -> list[Wiring]:
        """The inverse of `sources`: one reader of each cell, then another, and so on, or else the wildcard."""
        if self._readers is None:
            sources, width = self.sources, sum(self.before)
            narrow = isinstance(sources, bytes) and len(sources) < 256
            self._readers = _invert_bytes(bytes(sources), width) if narrow else _invert(sources, width)
        return self._readers

    @property
    def uniform(self) -> bool:
        """Whether it reads every cell equally often, so that the multiset before decides the one after."""
        if self._uniform is None:
            layers = self.readers
            self._uniform = len(layers) * sum(self.before) == len(self.sources)
        return self._uniform


def _invert_bytes(sources: bytes, width: int) -> list[Wiring]:
    table, left = sources.ljust(256), _CELLS[: len(sources)]
    wildcards = _CELLS[len(sources) : len(sources) + 1] * width
    layers: list[Wiring] = []
    while left or not layers:
        layer = bytes.maketrans(_CELLS[:width] + left.translate(table), wildcards + left)[:width]
        layers.append(layer)
        left = left.translate(None, layer)
    return layers


def _invert(sources: Wiring, width: int) -> list[Wiring]:
    left = dict(enumerate(sources))
    layers: list[Wiring] = []
    while left or not layers:
        reader = dict(zip(left.values(), left))
        layer = list(map(reader.get, range(width), repeat(len(sources))))
        layers.append(bytes(layer) if len(sources) < 256 else layer)
        for used in reader.values():
            del left[used]
    return layers


class LengthGraph:
    """Only lengths that could still hold the `needed` number of different values in each example."""

    def __init__(self, moves: Sequence[Step], goal: Lengths, needed: Lengths) -> None:
        self.moves, self.goal, self.needed = moves, goal, needed
        self._measures = [step.gather.length for step in moves if step.gather]
        self._images: dict[int, list[int]] = {}
        self._edges: dict[Lengths, list[Edge]] = {}
        self._changes: dict[Lengths, list[tuple[int, Lengths]]] = {}
        self._enough: dict[Lengths, int] = {goal: 0}
        self._too_little: dict[Lengths, int] = {}

    def edges(self, lengths: Lengths) -> list[Edge]:
        if lengths not in self._edges:
            places = spans(lengths)
            self._edges[lengths] = [Edge(step, lengths, after, places) for step, after in self._following(lengths)]
        return self._edges[lengths]

    def _following(self, lengths: Lengths) -> list[tuple[Step, Lengths]]:
        images = self._images
        for length in lengths:
            if length not in images:
                images[length] = [measure(length) for measure in self._measures]
        afters = zip(*map(images.__getitem__, lengths)) if lengths else [()] * len(self.moves)
        pairs = zip(self.moves, afters)
        return [(step, after) for step, after in pairs if after == lengths or all(map(ge, after, self.needed))]

    def within(self, lengths: Lengths, cost: int) -> bool:
        """Whether moves of at most this cost lead to the goal's lengths."""
        if self._enough.get(lengths, cost + 1) <= cost:
            return True
        if cost <= self._too_little.get(lengths, 0):
            return False
        if lengths not in self._changes:
            changes = [(step.cost, after) for step, after in self._following(lengths) if after != lengths]
            self._changes[lengths] = sorted(changes, key=lambda change: change[1])
        for price, after in self._changes[lengths]:
            if self.within(after, cost - price):
                self._enough[lengths] = self._enough[after] + price
                return True
        self._too_little[lengths] = cost
        return False
