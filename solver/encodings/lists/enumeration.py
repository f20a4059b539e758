"""The baseline: try programs by cost, and keep one for each tuple of outputs."""

from collections.abc import Sequence

from solver.core.run import Run
from solver.core.task import Example
from solver.encodings.lists.rows import Memory
from solver.rules.lists.language import Language, Program
from solver.rules.lists.steps import Step, Values

State = tuple[Values, ...]
_CELLS_BETWEEN_CHECKS = 50_000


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
        if self.goal not in self.parents:
            return None
        steps, state = [], self.goal
        while edge := self.parents[state]:
            step, state = edge
            steps.append(step)
        return tuple(reversed(steps))

    def _level(self, cost: int) -> list[State]:
        parents, goal = self.parents, self.goal
        found: list[State] = []
        for price in sorted({step.cost for step in self.steps if step.cost <= cost}):
            steps = [(step, step.apply) for step in self.steps if step.cost == price]
            cells = counted = 0
            for state in self.levels[cost - price]:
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
