"""Hands a model to the engine that the run asks for."""

from collections.abc import Callable, Sequence

from solver.core.errors import LimitReached
from solver.core.run import Run
from solver.engines import cpsat, smt
from solver.engines.model import Model, Solution

Progress = Callable[[int | None, int], None]


class Session:
    """Solves one model again and again as it grows. Z3 is used when it is asked for, and CP-SAT otherwise."""

    def __init__(self, model: Model, run: Run) -> None:
        self.model, self.run = model, run
        self._cpsat = None if run.engine == "smt" else cpsat.Session(model)

    def solve(self, progress: Progress | None = None) -> Solution:
        """The best that the budget allows. `progress` hears of each better cost and bound."""
        self.run.budget.check()
        self.run.credit("cpsat" if self._cpsat else "smt")
        return self._cpsat.solve(self.run, progress) if self._cpsat else smt.solve(self.model, self.run)

    def decide(self) -> Sequence[int] | None:
        """An optimal solution, or None when it is proved that there is none. Anything less raises `LimitReached`."""
        solution = self.solve()
        if solution.stopped:
            raise LimitReached(solution.stopped)
        return solution.values
