"""The cheapest part of a test suite that does the whole suite's work."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from solver.core import limits
from solver.core.answer import Answer, counted, headline, status_of
from solver.core.bits import bitset, members
from solver.core.proof import Proof, make_proof
from solver.core.run import Options, Run
from solver.encodings.hitting.certificate import certify
from solver.encodings.hitting.problem import HittingProblem, ListedConstraints
from solver.encodings.hitting.solve import cheapest_hitting_set
from solver.encodings.separation import CoveredApart
from solver.rules.cover import Cover

_UNCOVERED_SHOWN = 8


@dataclass(frozen=True, kw_only=True, repr=False)
class Suite(Answer):
    """`lower_bound` bounds the cost. `uncovered` is what no test covers."""

    size: int
    cost: float
    lower_bound: float
    chosen: tuple[str, ...]
    uncovered: tuple[str, ...]

    def lines(self) -> Iterator[str]:
        yield headline(self.status, f"{counted(self.size, 'test')}, cost {self.cost}", self.lower_bound)
        yield from (f"  {test}" for test in self.chosen)
        if self.uncovered:
            more = ", ..." if len(self.uncovered) > _UNCOVERED_SHOWN else ""
            yield f"covered by no test ({len(self.uncovered)}): {', '.join(self.uncovered[:_UNCOVERED_SHOWN])}{more}"


def minimise_suite(cover: Cover, *, identify: bool = False, options: Options | None = None) -> Suite:
    """The cheapest tests that cover what the whole suite covers, and with `identify` tell apart what it does."""
    run = Run(options)
    unit = math.lcm(*{cost.denominator for cost in cover.costs or ()})
    costs = [1] * len(cover.tests) if cover.costs is None else [int(cost * unit) for cost in cover.costs]
    limits.refuse_above(limits.TOTAL_COST, sum(costs), "the total cost, counted in its smallest decimal place,")
    problem: HittingProblem = (CoveredApart if identify else ListedConstraints)(cover.covered_by, costs)
    found = cheapest_hitting_set(problem, run)
    seen = list(map(bitset(found.items).__and__, cover.covered_by))
    assert seen.count(0) == cover.covered_by.count(0) and (not identify or len(set(seen)) == len(set(cover.covered_by)))

    def proof() -> Proof:
        data = {"tests": list(cover.tests), "costs": costs, "cost_unit": unit, "identify": identify}
        data |= {"things": list(cover.things), "covered_by": list(map(members, cover.covered_by))}
        claim = {"status": answer.status, "size": answer.size, "cost": found.cost, "lower_bound": found.bound}
        witness, bound = {"chosen": list(answer.chosen)}, certify(found, run.budget)
        return make_proof("cover", answer.engine, problem=data, claim=claim, witness=witness, bound=bound)

    work = "cover and tell apart" if identify else "cover"
    answer: Suite = Suite(
        status=status_of(found.cost, found.bound),
        scope=f"subsets of the {counted(len(cover.tests), 'test')} that {work} what all of them do",
        notes=cover.notes,
        size=len(found.items),
        cost=_number(Fraction(found.cost, unit)),
        lower_bound=_number(Fraction(found.bound, unit)),
        chosen=tuple([cover.tests[test] for test in found.items]),
        uncovered=tuple([thing for thing, tests in zip(cover.things, cover.covered_by) if not tests]),
        proof=proof,
        encoding=found.encoding,
        **run.stamp(),
    )
    return answer


def _number(value: Fraction) -> float:
    return int(value) if value.denominator == 1 else float(value)
