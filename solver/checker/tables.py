"""Checks claims about a finite concept class."""

from collections.abc import Iterable, Sequence
from functools import cache

from solver.checker.hitting import check_bound, differing, pair_in
from solver.checker.review import Review, claimed_bound, require
from solver.core.answer import counted
from solver.core.data import Data
from solver.core.errors import at
from solver.rules.table import Table


def table_in(proof: Data) -> Table:
    problem = proof["problem"]
    rows = [row.all_of(str) for row in problem["rows"].each()]
    names, columns = problem["names"].all_of(str), problem["columns"].all_of(str)
    with at("problem"):
        return Table(names, columns, rows)


class _Concepts:
    def __init__(self, review: Review) -> None:
        self.review, self.table = review, table_in(review.proof)
        self.rows, self.names = self.table.rows, self.table.names
        self.places = {column: place for place, column in enumerate(self.table.columns)}
        require(len(set(self.rows)) == len(self.rows), "two concepts are equal")
        require(len(self.places) == len(self.table.columns), "two columns have one name")
        self.holders = cache(self._holders)

    def _holders(self, column: int, cell: str) -> frozenset[int]:
        return frozenset(number for number, row in enumerate(self.rows) if row[column] == cell)

    def columns(self, names: Iterable[str]) -> list[int]:
        for name in (listed := list(names)):
            require(name in self.places, f"there is no column {name!r}")
        return [self.places[name] for name in listed]

    def agreeing(self, concept: int, columns: Sequence[int]) -> frozenset[int]:
        self.review.run.budget.check()
        require(all(0 <= column < len(self.places) for column in columns), "a column's number is out of range")
        sets = sorted((self.holders(column, self.rows[concept][column]) for column in columns), key=len)
        return (sets[0].intersection(*sets[1:]) if sets else frozenset(range(len(self.rows)))) - {concept}

    def check_taught(self, concept: int, examples: Data, size: int) -> None:
        columns = self.columns(example["input"].of(str) for example in examples.each())
        name = self.names[concept]
        require(len(columns) == size, f"{name} has {counted(len(columns), 'example')}, not {size}")
        for column, example in zip(columns, examples.each()):
            require(example["output"].of(str) == self.rows[concept][column], f"{example.path} is not true of {name}")
        if others := self.agreeing(concept, columns):
            require(False, f"the examples for {name} also fit {self.names[min(others)]}")
        self.review.mark("witness", "verified", "The examples are true of their concept, and of no other.")

    def check_bound(self, evidence: Data, bound: int, target: int | None) -> None:
        def constraint(origin: Data) -> set[int]:
            first, second = pair_in(origin, len(self.rows))
            require(target in (None, first, second), f"{origin.path} does not involve the target")
            return differing(self.rows[first], self.rows[second])

        what = "Any choice of columns needs one on which each listed pair of rows differs."
        check_bound(self.review, evidence, bound, [1] * len(self.places), constraint, what)


def check_concept(review: Review) -> None:
    concepts, claim = _Concepts(review), review.proof["claim"]
    target, size = claim["target"].whole(0, len(concepts.rows) - 1), claim["size"].whole()
    needed = claim["lower_bound"].whole()
    review.claim = f"{concepts.names[target]} is taught by {counted(size, 'example')}, and not by fewer than {needed}"
    concepts.check_taught(target, review.proof["witness"]["examples"], size)
    concepts.check_bound(review.proof["bound"], claimed_bound(claim, size), target)


def check_all_concepts(review: Review) -> None:
    concepts, claim = _Concepts(review), review.proof["claim"]
    review.claim = f"each concept's teaching set is smallest, and the teaching dimension is {claim['size'].whole()}"
    lessons, bounds = review.proof["witness"].each(), review.proof["bound"].each()
    require(claim["status"].value == "optimal", "the status is not optimal")
    require(len(lessons) == len(bounds) == len(concepts.rows), "not every concept has a teaching set and a bound")
    sizes = [lesson["size"].whole() for lesson in lessons]
    require(max(sizes) == claim["size"].value, f"the largest teaching set has {counted(max(sizes), 'example')}")
    for concept, lesson in enumerate(lessons):
        concepts.check_taught(concept, lesson["examples"], sizes[concept])
    for concept, bound in enumerate(bounds):
        concepts.check_bound(bound, sizes[concept], concept)


def check_identifying(review: Review) -> None:
    concepts, claim = _Concepts(review), review.proof["claim"]
    size, needed = claim["size"].whole(), claim["lower_bound"].whole()
    review.claim = f"all rows are told apart by {counted(size, 'column')}, and not by fewer than {needed}"
    columns = concepts.columns(review.proof["witness"]["columns"].all_of(str))
    require(len(columns) == size, f"there are {counted(len(columns), 'column')}, not {size}")
    seen: dict[tuple[str, ...], int] = {}
    for number, row in enumerate(concepts.rows):
        other = seen.setdefault(tuple([row[column] for column in columns]), number)
        require(other == number, f"the columns do not tell {concepts.names[other]} from {concepts.names[number]}")
    review.mark("witness", "verified", "No two rows agree on the chosen columns.")
    concepts.check_bound(review.proof["bound"], claimed_bound(claim, size), None)


def check_dimensions(review: Review) -> None:
    concepts, witness = _Concepts(review), review.proof["witness"]
    claimed, everyone = review.proof["claim"]["dimensions"], range(len(concepts.rows))
    values = {key: claimed[key].whole() for key in ("td", "td_min", "rtd", "nctd")}
    review.claim = "the dimensions are " + ", ".join(f"{key} = {value}" for key, value in claimed.of(dict).items())
    require(review.proof["claim"]["status"].value == "optimal", "the status is not optimal")

    def sets_for_all(key: str, sets: list[tuple[int, ...]]) -> list[frozenset[int]]:
        require(len(sets) == len(everyone), f"not every concept has a set for {key}")
        require(max(map(len, sets)) <= values[key], f"a set for {key} is larger than {values[key]}")
        return [concepts.agreeing(concept, columns) for concept, columns in enumerate(sets)]

    teaching = [columns.all_of(int) for columns in witness["teaching_sets"].each()]
    require(not any(sets_for_all("td", teaching)), "a teaching set leaves another concept")
    require(min(map(len, teaching)) <= values["td_min"], f"no teaching set has only {values['td_min']} examples")
    plan = {step["concept"].whole(): step["columns"].all_of(int) for step in witness["plan"].each()}
    require(sorted(plan) == list(everyone), "the recursive plan does not teach each concept once")
    turn = {concept: place for place, concept in enumerate(plan)}
    for concept, others in enumerate(sets_for_all("rtd", [plan[concept] for concept in everyone])):
        require(
            all(turn[other] < turn[concept] for other in others), "a step of the recursive plan leaves two concepts"
        )
    agreeing = sets_for_all("nctd", [columns.all_of(int) for columns in witness["no_clash"].each()])
    require(
        not any(concept in agreeing[other] for concept in everyone for other in agreeing[concept]), "two sets clash"
    )
    if claimed["vc"].value is not None:
        columns = witness["shattered"].all_of(int)
        concepts.agreeing(0, columns)
        patterns = {tuple(row[column] for column in columns) for row in concepts.rows}
        require(
            len(columns) == claimed["vc"].whole() and len(patterns) == 2 ** len(columns), "the set is not shattered"
        )
    review.mark("witness", "verified", "The teaching sets, the plan, the no-clash sets and the shattered set all hold.")
    review.compare_with_second_engine({"dimensions": claimed.value})
