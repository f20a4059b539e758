"""The linear relaxation of a covering problem, on OR-Tools' GLOP. Floats only: callers make the result exact."""

from collections.abc import Sequence

from solver.core.budget import Budget
from solver.core.errors import LimitReached
from solver.core.run import load
from solver.engines.interrupt import interruptibly


class CoveringRelaxation:
    """Minimise cost over fractional items, with each row summing to at least 1. Solves start from the last basis."""

    def __init__(self, rows: Sequence[Sequence[int]], costs: Sequence[int], budget: Budget) -> None:
        self._budget = budget
        self._solver = solver = load("ortools.linear_solver.pywraplp").Solver.CreateSolver("GLOP")
        solver.SetSolverSpecificParametersAsString("use_dual_simplex:true use_preprocessing:false")
        self._items = {item: solver.NumVar(0, solver.infinity(), "") for item in sorted(set().union(*rows))}
        for item, variable in self._items.items():
            solver.Objective().SetCoefficient(variable, costs[item])
        self._rows = [solver.Constraint(1, solver.infinity()) for _ in rows]
        for constraint, row in zip(self._rows, rows):
            budget.check()
            for item in row:
                constraint.SetCoefficient(self._items[item], 1)

    def fix(self, item: int, taken: bool | None) -> None:
        """Take an item, forbid it, or with None leave it free again."""
        self._items[item].SetBounds(int(taken is True), 0 if taken is False else self._solver.infinity())

    def solve(self) -> tuple[dict[int, float], list[float]]:
        """The share of each item and the dual weight of each row."""
        self._budget.check()
        if interruptibly(self._solver.Solve, self._solver.InterruptSolve, self._budget) != self._solver.OPTIMAL:
            raise LimitReached(self._budget.spent or "the LP solver gave up")
        shares = {item: variable.solution_value() for item, variable in self._items.items()}
        return shares, [row.dual_value() for row in self._rows]
