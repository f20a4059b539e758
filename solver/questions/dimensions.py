"""The five dimensions of a finite concept class."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from solver.core.answer import Answer
from solver.core.bits import bitset, members
from solver.core.errors import LimitReached
from solver.core.run import Options, Run
from solver.encodings.hitting.solve import HittingSet
from solver.encodings.no_clash import counting_bound, no_clash_sets
from solver.encodings.shattering import shattered_set
from solver.questions.concepts import ConceptClass
from solver.rules.table import Table

_NAMES = {"td": "teaching", "td_min": "best-case teaching", "rtd": "recursive teaching", "vc": "VC", "nctd": "no-clash"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Dimensions(Answer):
    """A dimension is None where it is undefined or open. `bounds` gives the range of each one that is open."""

    dimensions: dict[str, int | None]
    bounds: dict[str, tuple[int, int]]

    def lines(self) -> Iterator[str]:
        yield from super().lines()
        for key, value in self.dimensions.items():
            shown = "between {} and {}".format(*self.bounds[key]) if key in self.bounds else value
            yield f"  {_NAMES[key]} dimension ({key}): {'undefined' if shown is None else shown}"


def dimensions(table: Table, *, options: Options | None = None) -> Dimensions:
    """The teaching, best-case teaching, recursive teaching, VC and no-clash teaching dimensions."""
    run = Run(options)
    concepts = ConceptClass(table)
    state = _Measuring(concepts, run)
    with run.until_limit():
        state.teaching()
        state.recursive()
        state.shattering()
        state.no_clash()
    values = {key: None if key not in state.low or state.is_open(key) else state.low[key] for key in _NAMES}
    bounds = {key: (low, state.high[key]) for key, low in state.low.items() if state.is_open(key)}
    undefined = () if "vc" in state.low else ("the VC dimension is undefined: a column has more than two labels",)
    answer: Dimensions = Dimensions(
        status="unknown" if bounds else "optimal",
        scope=concepts.scope,
        notes=concepts.notes + undefined,
        dimensions=values,
        bounds=bounds,
        proof=None if bounds else lambda: concepts.proof("dimensions", answer, {"dimensions": values}, state.witness),
        encoding=max(state.taught, key=lambda found: found.cost).encoding if state.taught else None,
        **run.stamp(),
    )
    return answer


class _Measuring:
    """Narrows each dimension's range, so that a limit leaves what is known."""

    def __init__(self, concepts: ConceptClass, run: Run) -> None:
        self.concepts, self.run = concepts, run
        keys = [key for key in _NAMES if key != "vc" or concepts.packed.planes == 1]
        self.low = dict.fromkeys(keys, 0)
        self.high = dict.fromkeys(keys, min(concepts.packed.width, len(concepts.rows) - 1))
        self.witness: dict[str, Any] = {}
        self.taught: list[HittingSet] = []

    def is_open(self, key: str) -> bool:
        return self.low[key] < self.high[key]

    def teaching(self) -> None:
        for found in self.concepts.teach_each(self.run):
            self.taught.append(found)
            self.low["td"], self.high["td_min"] = max(self.low["td"], found.cost), min(self.high["td_min"], found.cost)
        self.high["td"] = self.high["rtd"] = self.high["nctd"] = self.low["td"]
        self.low["td_min"] = self.low["rtd"] = self.high["td_min"]
        self.witness["teaching_sets"] = [found.items for found in self.taught]

    def recursive(self) -> None:
        """Taking a concept away never makes another harder, so any that is within the largest size so far may go."""
        left, plan = self.concepts.sets.everyone, []
        known = dict(enumerate(self.taught))
        while left:
            before = left
            for concept in members(left):
                found = known[concept]
                # A bound stands for as long as the concepts that gave it are there.
                rivals = bitset(other for _, other in found.problem.origins.values())
                if found.cost > self.low["rtd"] and rivals & ~left:
                    known[concept] = found = self.concepts.teach(concept, self.run, left)
                    if self.run.stopped:
                        raise LimitReached(self.run.stopped)
                if found.cost <= self.low["rtd"]:
                    plan.append((concept, found.items))
                    left ^= 1 << concept
            if left == before:
                self.low["rtd"] += 1
        self.high["rtd"] = self.high["nctd"] = self.low["rtd"]
        self.witness["plan"] = [{"concept": concept, "columns": columns} for concept, columns in plan]
        # No two sets of a recursive plan clash.
        self.witness["no_clash"] = [columns for _, columns in sorted(plan)]

    def shattering(self) -> None:
        if "vc" not in self.low:
            return
        self.witness["shattered"] = []
        for size in count(1):
            if (columns := shattered_set(self.concepts.sets, size, self.run)) is None:
                self.high["vc"] = self.low["vc"]
                return
            self.low["vc"], self.witness["shattered"] = size, columns

    def no_clash(self) -> None:
        self.low["nctd"] = max(counting_bound(self.concepts.packed), min(1, self.high["nctd"]))
        while self.is_open("nctd"):
            self.run.budget.report(self.high["nctd"], self.low["nctd"])
            if (shown := no_clash_sets(self.concepts.sets, self.high["nctd"] - 1, self.run)) is None:
                self.low["nctd"] = self.high["nctd"]
            else:
                self.witness["no_clash"] = list(map(members, shown))
                self.high["nctd"] = max(map(int.bit_count, shown))
