"""Checks a minimised test suite."""

from fractions import Fraction

from solver.checker.hitting import check_bound, pair_in
from solver.checker.review import Review, claimed_bound, require
from solver.core import limits
from solver.core.answer import counted
from solver.core.data import Data


def check_cover(review: Review) -> None:
    problem, claim = review.proof["problem"], review.proof["claim"]
    tests, things = problem["tests"].all_of(str), problem["things"].all_of(str)
    costs, unit = [cost.whole(0, limits.TOTAL_COST) for cost in problem["costs"].each()], problem["cost_unit"].whole(1)
    covered_by = [frozenset(row.all_of(int)) for row in problem["covered_by"].each()]
    identify, cost = problem["identify"].of(bool), claim["cost"].whole()
    numbers = {test: number for number, test in enumerate(tests)}
    if len(numbers) != len(tests) or len(costs) != len(tests) or len(things) != len(covered_by):
        raise problem.error("each test needs its own name and a cost, and each thing a list of tests")
    if not frozenset().union(*covered_by) <= set(numbers.values()) or sum(costs) > limits.TOTAL_COST:
        raise problem.error("a test's number or the total cost is out of range")
    work = "covers and tells apart" if identify else "covers"
    bound = claim["lower_bound"].whole()
    review.claim = (
        f"a suite of cost {Fraction(cost, unit)} {work} what all {counted(len(tests), 'test')} do, "
        f"and none costs less than {Fraction(bound, unit)}"
    )

    names = review.proof["witness"]["chosen"].all_of(str)
    require(numbers.keys() >= set(names), "a chosen test is not in the suite")
    chosen = {numbers[name] for name in names}
    require(len(chosen) == len(names) == claim["size"].whole(), "the size is not the number of chosen tests")
    require(sum(costs[test] for test in chosen) == cost, f"the chosen tests do not cost {cost}")
    seen: dict[frozenset[int], int] = {}
    for thing, row in enumerate(covered_by):
        require(row & chosen or not row, f"no chosen test covers {things[thing]}")
        other = seen.setdefault(row & chosen, thing)
        require(not identify or covered_by[other] == row, f"no chosen test tells {things[other]} from {things[thing]}")
    review.mark(
        "witness", "verified", f"The chosen suite {work} each of the {counted(len(things), 'thing')} that can be."
    )

    def constraint(origin: Data) -> set[int]:
        if identify:
            rows = [covered_by[row] if row < len(things) else frozenset() for row in pair_in(origin, len(things) + 1)]
            return set(rows[0] ^ rows[1])
        row = origin.all_of(int)
        require(len(row) == 1 and 0 <= row[0] < len(things), f"{origin.path} names no thing to cover")
        return set(covered_by[row[0]])

    what = "Any suite needs a test for each listed thing" + (", or pair of things." if identify else ".")
    check_bound(review, review.proof["bound"], claimed_bound(claim, cost), costs, constraint, what)
