"""Teaching sets of at most k examples of which no two clash. See encodings/no-clash.md.

Kirkpatrick, Simon and Zilles (2019) define the measure. Two concepts clash when each agrees with the other's
examples, so one of the two must show an instance on which they differ.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from solver.core.bits import bitset, from_flags, members
from solver.core.loop import refine
from solver.core.run import Run
from solver.encodings.separation import PackedRows, RowSets
from solver.engines.model import Linear, Model
from solver.engines.solve import Session

_ALL_PAIRS_UP_TO = 200
_CLASHES_A_CONCEPT = 8


def no_clash_sets(sets: RowSets, size: int, run: Run) -> list[int] | None:
    """For each concept a bit set of at most `size` instances, or None if there are no such sets."""
    if run.engine == "enumerate":
        return _backtrack(sets.packed, size, run)
    encoded = NoClashModel(sets.packed, size, run)
    session = Session(encoded.model, run)

    def propose() -> list[int] | None:
        values = session.decide()
        return None if values is None else [from_flags(values[v] for v in shown) for shown in encoded.shows]

    def refute(shown: list[int]) -> bool:
        clashes = []
        for concept in range(len(shown)):
            run.budget.check()
            clashes += [(concept, other) for other in islice(_clashes(sets, shown, concept), _CLASHES_A_CONCEPT)]
        for pair in clashes:
            encoded.forbid_clash(*pair)
        return bool(clashes)

    return refine(propose, refute, run.budget)


class NoClashModel:
    def __init__(self, packed: PackedRows, size: int, run: Run) -> None:
        self.packed = packed
        self.model = Model(f"Teaching sets of at most {size} examples, no two of which clash")
        self.shows = [self.model.booleans(packed.width) for _ in packed.rows]
        self.model.linears += [Linear(shown, [1] * packed.width, high=size) for shown in self.shows]
        if len(packed.rows) <= _ALL_PAIRS_UP_TO:
            for pair in combinations(range(len(packed.rows)), 2):
                run.budget.check()
                self.forbid_clash(*pair)

    def forbid_clash(self, first: int, second: int) -> None:
        differing = members(self.packed.fold(self.packed.rows[first] ^ self.packed.rows[second]))
        self.model.clauses.append([self.shows[row][column] for row in (first, second) for column in differing])


def counting_bound(packed: PackedRows) -> int:
    """With two labels, each pair of concepts that differ on one instance needs an example of its own."""
    if packed.planes > 1:
        return 0
    rows = set(packed.rows)
    pairs = sum(row ^ 1 << column in rows for row in rows for column in members(row))
    return -(-pairs // len(rows))


def _clashes(sets: RowSets, shown: Sequence[int], concept: int) -> Iterator[int]:
    packed, differing = sets.packed, sets.differing(concept)
    agreeing = (1 << concept) - 1
    for column in members(shown[concept]):
        agreeing &= ~differing[column]
    row = packed.rows[concept]
    return (other for other in members(agreeing) if not (row ^ packed.rows[other]) & packed.mask(shown[other]))


def _backtrack(packed: PackedRows, size: int, run: Run) -> list[int] | None:
    run.credit("enumerate")
    rows = packed.rows
    shown: list[int] = []
    choices = [combinations(range(packed.width), size)]
    while choices and len(shown) < len(rows):
        run.budget.check()
        if (columns := next(choices[-1], None)) is None:
            choices.pop()
            shown = shown[:-1]
        elif all((rows[len(shown)] ^ row) & packed.mask(bitset(columns) | own) for row, own in zip(rows, shown)):
            shown.append(bitset(columns))
            choices.append(combinations(range(packed.width), size))
    return shown if choices else None
