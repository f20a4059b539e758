"""Checks that every set of items that meets some constraints costs at least a bound."""

from collections.abc import Callable, Sequence

from solver.checker.review import Review, require
from solver.core.answer import counted
from solver.core.data import Data
from solver.engines.model import Linear, Model
from solver.engines.solve import Session


def check_bound(
    review: Review, evidence: Data, bound: int, costs: Sequence[int], constraint: Callable[[Data], set[int]], what: str
) -> None:
    """`constraint` rebuilds one from its origin in the problem, so the proof cannot make any up."""
    rows = []
    for origin in evidence["constraints"].each():
        review.run.budget.check()
        rows.append(constraint(origin))
        require(rows[-1], f"{origin.path} is no constraint: nothing can meet it")
    review.explanation += [what] * (what not in review.explanation)
    if evidence["items"].value is not None:
        rows = _cut_down(review, rows, set(evidence["items"].all_of(int)), costs)
    if evidence["certificate"].value is None and bound:
        _solve_again(review, rows, costs, bound)
        return
    cases = _check_case(review, evidence["certificate"], rows, costs, bound, {}) if bound else 0
    if cases > 1:
        how = "Split into cases by whether some items are chosen, each case has weights on these (an exact LP dual)"
    elif bound and evidence["certificate"]["scale"].value == 1 and set(costs) == {1}:
        how = "Some of these share nothing, so each needs a choice of its own: they are disjoint constraints"
    else:
        how = "These carry weights, and no choice pays off more weight than it costs: an exact LP dual"
    review.mark("bound", "verified", f"{how}, and that reaches the bound." if bound else "Nothing costs less than 0.")


def _cut_down(review: Review, rows: list[set[int]], kept: set[int], costs: Sequence[int]) -> list[set[int]]:
    """Only the `kept` items need be considered if each other one can be traded for one of them."""
    cut = [row & kept for row in rows]
    stand_ins: dict[int, set[int]] = {}
    for row, left in zip(rows, cut):
        review.run.budget.check()
        for item in row - kept:
            stand_ins[item] = stand_ins[item] & left if item in stand_ins else left
    for item, others in stand_ins.items():
        require(any(costs[other] <= costs[item] for other in others), f"no listed item can stand in for item {item}")
    return cut


def _check_case(
    review: Review, case: Data, rows: list[set[int]], costs: Sequence[int], bound: int, fixed: dict[int, bool]
) -> int:
    review.run.budget.check()
    if "item" in case.of(dict):
        item = case["item"].whole(0, len(costs) - 1)
        require(item not in fixed, f"{case.path} splits on item {item} again")
        sides = [("with", True), ("without", False)]
        return sum(_check_case(review, case[key], rows, costs, bound, fixed | {item: taken}) for key, taken in sides)
    # For weights y >= 0, cost(S) >= sum(y) + the sum over S of (an item's cost - the weight of its constraints).
    scale, total = case["scale"].whole(1), 0
    load = dict.fromkeys(fixed, 0)
    for entry in case["weights"].each():
        if len(pair := entry.each()) != 2:
            raise entry.error("expected a constraint's number and its weight")
        row, weight = pair[0].whole(), pair[1].whole()
        require(row < len(rows), f"{entry.path} weighs a constraint that is not listed")
        total += weight
        for item in rows[row]:
            load[item] = load.get(item, 0) + weight
    for item, weight in load.items():
        left = costs[item] * scale - weight
        total += (left if fixed[item] else 0) if item in fixed else min(left, 0)
    require(total > (bound - 1) * scale, f"the weights at {case.path} prove only {-(-total // scale)}, not {bound}")
    return 1


def _solve_again(review: Review, rows: list[set[int]], costs: Sequence[int], bound: int) -> None:
    with review.second_engine() as side:
        model = Model("A hitting set below the bound")
        chosen = model.booleans(len(costs))
        model.clauses += [[chosen[item] for item in sorted(row)] for row in rows]
        model.linears.append(Linear(chosen, costs, high=bound - 1))
        require(Session(model, side).decide() is None, f"the listed constraints can be met for less than {bound}")
        name = "Z3" if side.engine == "smt" else "CP-SAT"
        review.mark("bound", "re-solved", f"There is no certificate, so {name} solved it again: nothing is cheaper.")


def pair_in(origin: Data, size: int) -> tuple[int, int]:
    pair = origin.all_of(int)
    require(
        len(pair) == 2 and 0 <= min(pair) <= max(pair) < size, f"{origin.path} is no pair among {counted(size, 'row')}"
    )
    return pair[0], pair[1]


def differing(first: Sequence[object], second: Sequence[object]) -> set[int]:
    return {place for place, cells in enumerate(zip(first, second)) if cells[0] != cells[1]}
