"""The value half of a program. Increasing maps commute with moving elements, so together they are one `a * v + b`."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from solver.core.budget import Budget
from solver.core.frontier import Frontier
from solver.core.task import Example
from solver.rules.lists.language import Program
from solver.rules.lists.steps import Step

Line = tuple[int, int]
IDENTITY: Line = (1, 0)


class ValueMaps:
    """The maps that the steps compose to and under which each output's values are among its input's."""

    def __init__(self, steps: Sequence[Step], examples: Sequence[Example], budget: Budget) -> None:
        self._lines = [(step, step.cost, *step.affine) for step in steps if step.affine]
        self._budget = budget
        self._shown = sorted(
            ((set(given), set(wanted)) for given, wanted in examples if wanted), key=lambda e: len(e[0])
        )
        scalings = [(cost, slope) for _, cost, slope, _ in self._lines if slope > 1]
        self._slopes = Frontier(1, lambda a: [(None, cost, a * slope) for cost, slope in scalings], budget)
        self._towards: dict[Line, Frontier[Line]] = {}
        self._open: list[Line] = []
        self._levels: list[list[Line]] = []

    def level(self, cost: int) -> list[Line]:
        """The possible maps whose cheapest program has exactly this cost."""
        if not self._shown:
            return self._all.level(cost)
        while len(self._levels) <= cost:
            reached = len(self._levels)
            for slope in self._slopes.level(reached):
                self._open += self._lines_with(slope)
            found = [line for line in self._open if IDENTITY in self.towards(line).level(reached)]
            self._open = [line for line in self._open if line not in found]
            self._levels.append(found)
        return self._levels[cost]

    @cached_property
    def _all(self) -> Frontier[Line]:
        return self.onwards(IDENTITY, lambda line: True)

    def _lines_with(self, slope: int) -> Iterator[Line]:
        inputs, outputs = self._shown[0]
        lowest = min(outputs)
        for source in sorted(inputs):
            offset = lowest - slope * source
            if all(
                (value - offset) % slope == 0 and (value - offset) // slope in given
                for given, wanted in self._shown
                for value in wanted
            ):
                yield slope, offset

    def towards(self, goal: Line) -> Frontier[Line]:
        """The maps from which steps lead on to `goal`. Peeling steps off the end keeps this small."""

        def peel(line: Line) -> list[tuple[Step, int, Line]]:
            a, b = line
            return [
                (step, cost, (a // slope, (b - offset) // slope))
                for step, cost, slope, offset in self._lines
                if a % slope == 0 and (b - offset) % slope == 0
            ]

        if goal not in self._towards:
            self._towards[goal] = Frontier(goal, peel, self._budget)
        return self._towards[goal]

    def onwards(self, start: Line, allowed: Callable[[Line], bool]) -> Frontier[Line]:
        def extend(line: Line) -> list[tuple[Step, int, Line]]:
            edges = [(step, cost, (a * line[0], a * line[1] + b)) for step, cost, a, b in self._lines]
            return [edge for edge in edges if allowed(edge[2])]

        return Frontier(start, extend, self._budget)

    def program(self, start: Line, goal: Line, most: int) -> Program:
        """The cheapest steps from `start` to `goal`, which are known to cost at most `most`."""
        frontier = self.towards(goal)
        for cost in range(most + 1):
            if start in frontier.costs:
                break
            frontier.level(cost)
        return tuple(reversed(frontier.path(start)))
