"""The states between the inputs and one target, and the steps between them, in batches.

A filter tests values, so it matters which map has been applied by then: its phase. Maps are only ever applied just
before a filter or at the end, and what they cost beyond the cheapest way to the final map is charged to the filter.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from solver.core.budget import Budget
from solver.encodings.lists.backward import Backward
from solver.encodings.lists.lengths import Edge, LengthGraph, Lengths
from solver.encodings.lists.ranks import Ranks
from solver.encodings.lists.rows import Memory, Rows
from solver.encodings.lists.value_maps import IDENTITY, Line, ValueMaps
from solver.rules.lists.language import Language, Program
from solver.rules.lists.steps import Values


class Group(NamedTuple):
    """States that the same steps apply to in the same way. `gone` are the codes that filters have removed."""

    lengths: Lengths
    phase: Line = IDENTITY
    gone: frozenset[int] = frozenset()


class Sieve(NamedTuple):
    """Maps and then a filter, which removes `codes`."""

    steps: Program
    cost: int
    phase: Line
    codes: frozenset[int]


class Space:
    """Costs here leave out `offset`, the least cost of the final map `line`."""

    def __init__(
        self, language: Language, ranks: Ranks, maps: ValueMaps, line: Line, offset: int, budget: Budget, memory: Memory
    ) -> None:
        self.language, self.ranks, self.maps, self.line, self.offset = language, ranks, maps, line, offset
        self.budget, self.memory = budget, memory
        self.target = ranks.target(line)
        self.start = Group(ranks.lengths)
        needed = tuple([len(set(part)) for part in self.target])
        self.graph = LengthGraph(language.moves, tuple(map(len, self.target)), needed)
        self.backward = Backward(self.graph, self.target, budget, memory)
        self.goal = b"".join(self.target)
        self._needed = bytes(set(self.goal))
        self._sieves: dict[tuple[Line, int], list[Sieve]] = {}

    def move(self, edge: Edge, rows: Rows) -> Iterable[bytes]:
        return (rows.sorted() if edge.sorts else rows).gather(edge.sources)

    def alive(self, states: Iterable[bytes]) -> list[bytes]:
        """The states that still hold every value of the target."""
        missing = self._needed.translate
        return [state for state in states if not missing(None, state)]

    def finish(self, group: Group) -> Program:
        """The maps that end a program."""
        return self.maps.program(group.phase, self.line, self.offset)

    def sieves(self, group: Group, most: int) -> list[Sieve]:
        """The filters of at most this cost that keep every value of the outputs."""
        if not self.language.filters:
            return []
        if (group.phase, most) not in self._sieves:
            self._sieves[group.phase, most] = list(self._find_sieves(group.phase, most))
        return self._sieves[group.phase, most]

    def _find_sieves(self, phase: Line, most: int) -> Iterable[Sieve]:
        towards = self.maps.towards(self.line)
        self.maps.program(phase, self.line, self.offset)
        here = towards.costs[phase]
        towards.level(here + most)
        onwards = self.maps.onwards(phase, towards.costs.__contains__)
        for cost in range(here + most):
            for line in onwards.level(cost):
                detour = cost + towards.costs[line] - here
                for step in self.language.filters:
                    if detour + step.cost <= most and (codes := self._removed(step.apply, line)) is not None:
                        yield Sieve((*onwards.path(line), step), detour + step.cost, line, codes)

    @cached_property
    def _kept_values(self) -> set[int]:
        slope, offset = self.line
        return {(value - offset) // slope for _, wanted in self.ranks.examples for value in wanted}

    def _removed(self, keep: Callable[[Values], Values], line: Line) -> frozenset[int] | None:
        slope, offset = line
        if len(keep(tuple([slope * value + offset for value in self._kept_values]))) < len(self._kept_values):
            return None
        inputs = (self.ranks.examples[index].input for index in self.ranks.thresholds)
        return frozenset(self.ranks.encode([v for v in given if not keep((slope * v + offset,))] for given in inputs))

    def sift(self, sieve: Sieve, group: Group, states: Iterable[bytes]) -> Iterable[tuple[Group, bytes]]:
        removed, gone = bytes(sieve.codes), group.gone | sieve.codes
        owners, groups = self._owners, dict[bytes, Group]()
        for state in states:
            kept = state.translate(None, removed)
            shape = kept.translate(owners)
            if shape not in groups:
                groups[shape] = Group(tuple(map(shape.count, range(len(group.lengths)))), sieve.phase, gone)
            yield groups[shape], kept

    @cached_property
    def _owners(self) -> bytes:
        """For each code, the number of its example."""
        sizes = [len(thresholds) + 1 for thresholds in self.ranks.thresholds.values()]
        return (b"\0" + b"".join(bytes([number]) * size for number, size in enumerate(sizes))).ljust(256, b"\0")
