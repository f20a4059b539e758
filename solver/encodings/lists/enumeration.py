"""The baseline: try programs by cost, and keep one for each tuple of outputs."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat

from solver.core.run import Run
from solver.core.task import Example
from solver.encodings.lists.rows import Memory
from solver.rules.lists.language import Language, Program
from solver.rules.lists.steps import Step, Values

State = tuple[Values, ...]
Move = tuple[Step, Callable[[Values], Values]]
_CELLS_BETWEEN_CHECKS, _MOST_SORTED, _UNLIKELY = 50_000, 500, 1e-4


class Enumeration:
    def __init__(self, language: Language, examples: Sequence[Example], run: Run) -> None:
        self.steps, self.run, self.memory = language.steps, run, Memory()
        start = tuple(example.input for example in examples)
        self.goal = tuple(example.output for example in examples)
        self.parents: dict[State, tuple[Step, State] | None] = {start: None}
        self.levels = [[start]]

    def attempt(self, total: int) -> Program | None:
        """A program of this cost, given that there is no cheaper one. It stops at the first fit."""
        self.run.credit("enumerate")
        while len(self.levels) <= total and self.goal not in self.parents:
            self.levels.append(self._level(len(self.levels)))
        return self._path(self.goal) if self.goal in self.parents else None

    def _path(self, state: State) -> Program:
        steps = []
        while edge := self.parents[state]:
            step, state = edge
            steps.append(step)
        return tuple(reversed(steps))

    def _in_order(self, states: list[State], steps: list[Move]) -> Iterable[tuple[State, list[Move]]]:
        """With scores, the likeliest programs of a level come first. A large one goes by its beginnings."""
        if not self.run.scores:
            return zip(states, repeat(steps))
        odds = {step: math.log(self.run.scores[step.name] + _UNLIKELY) for step in self.steps}
        before = [sum(map(odds.__getitem__, self._path(state))) for state in states]
        if len(states) * len(steps) > _MOST_SORTED:
            return ((states[n], steps) for n in sorted(range(len(states)), key=before.__getitem__, reverse=True))
        pairs = sorted((-known - odds[move[0]], n, k) for n, known in enumerate(before) for k, move in enumerate(steps))
        return ((states[n], [steps[k]]) for _, n, k in pairs)

    def _level(self, cost: int) -> list[State]:
        parents, goal = self.parents, self.goal
        found: list[State] = []
        for price in sorted({step.cost for step in self.steps if step.cost <= cost}):
            priced = [(step, step.apply) for step in self.steps if step.cost == price]
            cells = counted = 0
            for state, steps in self._in_order(self.levels[cost - price], priced):
                width = sum(map(len, state)) + 6 * len(state)
                cells += width * len(steps)
                if cells > _CELLS_BETWEEN_CHECKS:
                    self.run.budget.check(100)
                    self.memory.hold(len(found) - counted, 8 * width)
                    cells, counted = 0, len(found)
                for step, apply in steps:
                    try:
                        following = tuple(map(apply, state))
                    except ArithmeticError:
                        continue
                    if following not in parents:
                        parents[following] = step, state
                        if following == goal:
                            return found
                        found.append(following)
        return found
