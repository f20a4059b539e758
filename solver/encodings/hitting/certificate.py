"""Evidence for a hitting set's lower bound: disjoint constraints, an exact LP dual, or a few cases with one each."""

import math
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

from solver.core.bits import members
from solver.core.budget import Budget
from solver.core.errors import LimitReached
from solver.encodings.hitting.bounds import packing
from solver.encodings.hitting.reduce import without_dominated
from solver.encodings.hitting.solve import HittingSet
from solver.engines.lp import CoveringRelaxation

_SCALE = 10**6
_MOST_CASES = 2000
_DEEPEST = 60
_SECONDS = 5.0


def certify(found: HittingSet, budget: Budget) -> dict[str, Any]:
    """The constraints that the bound rests on, by origin, and a certificate over them if one is found soon."""
    costs = found.problem.costs
    pool = list(dict.fromkeys(found.pool))
    certificate = items = None
    try:
        budget = Budget(min(_SECONDS, budget.seconds_left / 2), parent=budget)
        weights = packing(pool, costs, budget)
        if sum(weights.values()) >= found.bound:
            pool = list(weights)
            certificate = {"scale": 1, "weights": list(map(list, enumerate(weights.values())))}
        else:
            reduced = without_dominated(pool, costs, budget)
            pool, items = list(reduced), members(reduce(or_, reduced.values(), 0))
            certificate = _Cases(list(reduced.values()), costs, found.bound, budget).prove(0, 0)
    except LimitReached:
        pass
    origins = [list(found.problem.origins[constraint]) for constraint in pool]
    return {"constraints": origins, "items": items, "certificate": certificate}


class _Cases:
    """Splits on fractional items until each case has a dual that reaches the bound."""

    def __init__(self, pool: list[int], costs: Sequence[int], bound: int, budget: Budget) -> None:
        self.pool, self.costs, self.bound = pool, costs, bound
        self.rows = [members(constraint) for constraint in pool]
        self.relaxation = CoveringRelaxation(self.rows, costs, budget)
        self.cases_left = _MOST_CASES

    def prove(self, taken: int, barred: int) -> dict[str, Any]:
        self.cases_left -= 1
        if self.cases_left < 0 or (taken | barred).bit_count() > _DEEPEST:
            raise LimitReached("too many cases")
        for index, constraint in enumerate(self.pool):
            if not constraint & ~barred:
                return {"scale": 1, "weights": [[index, self.bound]]}
        shares, duals = self.relaxation.solve()
        weights = {row: weight for row, dual in enumerate(duals) if (weight := math.floor(dual * _SCALE + 1e-3)) > 0}
        if self._worth(weights, taken, barred) > (self.bound - 1) * _SCALE:
            return {"scale": _SCALE, "weights": list(map(list, weights.items()))}
        item = max(shares, key=lambda item: min(shares[item], 1 - shares[item]) * (self.costs[item] + 1))
        if (taken | barred) >> item & 1:
            raise LimitReached("rounding hides the bound")
        case: dict[str, Any] = {"item": item}
        self.relaxation.fix(item, True)
        case["with"] = self.prove(taken | 1 << item, barred)
        self.relaxation.fix(item, False)
        case["without"] = self.prove(taken, barred | 1 << item)
        self.relaxation.fix(item, None)
        return case

    def _worth(self, weights: dict[int, int], taken: int, barred: int) -> int:
        slack = {item: self.costs[item] * _SCALE for item in members(taken)}
        for row, weight in weights.items():
            for item in self.rows[row]:
                slack[item] = slack.get(item, self.costs[item] * _SCALE) - weight
        paid = (left for item, left in slack.items() if taken >> item & 1 or (left < 0 and not barred >> item & 1))
        return sum(weights.values()) + sum(paid)
