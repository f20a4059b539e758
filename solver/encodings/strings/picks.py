"""Sets of positions, solved for: by elimination under a modulus, and by CP-SAT or Z3 under a threshold."""

import random
from collections.abc import Iterable, Iterator
from itertools import combinations, product

import numpy as np

from solver.core.bits import from_flags, members
from solver.core.run import load
from solver.encodings.strings.rows import Array, Block, Rows
from solver.engines.model import FALSE, Linear, Model
from solver.rules.strings.grammar import Stage

MOST_PICKED, MOST_CHOSEN = 256, 32
_MOST_FREE, _INFORMATION_SETS, _SOLVER_WORK = 16, 1500, 3000


def _bits(rows: Rows) -> Array:
    """The positions that every row has."""
    return rows.cells[:, : min(int(rows.lengths.min()), MOST_PICKED) if rows.binary else 0]


def _block(rows: Rows, sets: Iterable[Iterable[int]]) -> Block:
    chosen = [
        own
        for own in dict.fromkeys(map(tuple, map(sorted, sets)))
        if own and rows.affords(rows.code.of_pick(len(own)) + 3)
    ]
    return rows.block(
        [(Stage("pick", own), Stage("sum")) for own in chosen], [rows.cells[:, list(own)].sum(1) for own in chosen]
    )


def _missed(rows: Rows, sizes: range) -> None:
    """Sets of these sizes were not all tried. The rest of a rule costs over 8 bits."""
    rows.unsearched = min([rows.unsearched, *(rows.code.of_pick(size) + 8 for size in sizes)])


def _kernel(columns: list[int]) -> list[int]:
    """A basis of the sets of columns that add up to nothing over GF(2)."""
    pivots: dict[int, tuple[int, int]] = {}
    basis = []
    for place, column in enumerate(columns):
        used = 1 << place
        while column and (pivot := pivots.get(column.bit_length())):
            column, used = column ^ pivot[0], used ^ pivot[1]
        if column:
            pivots[column.bit_length()] = column, used
        else:
            basis.append(used)
    return basis


def _lightest(rows: Rows, basis: list[int], width: int, needed: int = 0) -> list[list[int]]:
    """The affordable sets in a kernel that hold the `needed` columns."""
    sums = [0]
    for vector in basis[:_MOST_FREE]:
        sums += [known ^ vector for known in sums]
    most = max([0, *(size for size in range(1, width + 1) if rows.affords(rows.code.of_pick(size) + 3))])
    sets = [found & (1 << width) - 1 for found in sums if found & needed == needed]
    return list(
        map(
            members,
            sorted(
                [own for own in sets if own.bit_count() <= most],
                key=lambda own: rows.code.of_pick(own.bit_count() or 1),
            )[:64],
        )
    )


def parities(rows: Rows) -> Iterator[Block]:
    if not (width := (cells := _bits(rows)).shape[1]) or not rows.affords(rows.code.of_pick(1) + 3):
        return
    columns, everyone, truth = (
        [from_flags(column) for column in cells.T.tolist()],
        (1 << rows.size) - 1,
        from_flags(rows.truth.tolist()),
    )
    basis = _kernel([*columns, everyone, truth])
    if not rows.errors and len(basis) <= _MOST_FREE:
        yield _block(rows, _lightest(rows, basis, width, 2 << width))
    else:
        _missed(rows, range(4, width - 3))
        yield _block(rows, _up_to_three(rows, cells, rows.truth))
        left_out = [(), *_up_to_three(rows, cells, rows.truth ^ cells.sum(1) % 2)]
        yield _block(rows, [set(range(width)).difference(places) for places in left_out])
        yield from _by_information_sets(rows, columns, truth)
    for side in (truth, everyone ^ truth):  # One clause of two is the same on all rows of one label.
        if len(basis := _kernel([*(column & side for column in columns), side])) <= _MOST_FREE // 2:
            yield _block(rows, _lightest(rows, basis, width))


def _up_to_three(rows: Rows, cells: Array, truth: Array) -> Iterator[tuple[int, ...]]:
    """As signs, a parity is a product, and its agreement with the labels a dot product."""
    signs, labels = (1 - 2 * cells).astype(np.float32), (1 - 2 * truth).astype(np.float32)
    enough = rows.size - 2 * rows.errors
    yield from ((int(place),) for place in np.flatnonzero(abs(labels @ signs) >= enough))
    for first in [(), *((place,) for place in range(cells.shape[1]))]:
        rows.run.budget.check(cells.size * 1e-4)
        start = first[0] + 1 if first else 0
        rest, weights = signs[:, start:], labels * signs[:, list(first)].prod(1)
        pairs = np.argwhere(np.triu(abs((rest.T * weights) @ rest) >= enough, 1)) + start
        yield from ((*first, *pair) for pair in pairs[:64].tolist())


def _by_information_sets(rows: Rows, columns: list[int], truth: int) -> Iterator[Block]:
    """A guess: solve on as many rows as there are unknowns, and hope that at most one of them is wrong."""
    rng, width, everyone = random.Random(rows.run.seed), len(columns), (1 << rows.size) - 1
    if not rows.errors:
        for _ in range(_INFORMATION_SETS // 10):
            rows.run.budget.check(width * 0.05)
            order = rng.sample(range(width), width)
            if rows.affords(rows.code.of_pick(4) + 3) and (
                basis := _kernel([everyone, *(columns[k] for k in order), truth])
            ):
                best = min((basis[-1] ^ other for other in [0, *basis[:-1]]), key=int.bit_count)
                yield _block(rows, [[order[k - 1] for k in members(best) if 0 < k <= width]])
        return
    # Each vector is a parity's values on the rows, and above them its positions.
    vectors = [everyone, *(column | 1 << rows.size + place for place, column in enumerate(columns))]
    residue = truth
    for turn in range(_INFORMATION_SETS * (width + 1) // 8 if rows.size > width + 1 else 0):
        if not rows.affords(rows.code.of_pick(4) + 3):
            return
        rows.run.budget.check(0.3)
        place = turn % len(vectors)
        if options := vectors[place] & everyone:
            bit, pivot = 1 << rng.choice(members(options)), vectors[place]
            vectors = [vector ^ pivot if vector & bit and k != place else vector for k, vector in enumerate(vectors)]
            residue ^= pivot if residue & bit else 0
        for guess in [residue, *(residue ^ vector for vector in vectors)] if not turn % 2 else ():
            if (guess & everyone).bit_count() <= rows.errors:
                yield _block(rows, [members(guess >> rows.size)])
                return


def remainders(rows: Rows) -> Iterator[Block]:
    """Sets whose sum has one remainder, modulo 3 or 5, on all rows of one label."""
    cells = _bits(rows)
    for modulus, chosen in product(
        (3, 5), rows.classes if cells.size and rows.affords(rows.code.of_pick(2) + 6) else ()
    ):
        matrix, pivots = (cells[chosen] - cells[chosen[0]]) % modulus, list[int]()
        for place in range(cells.shape[1]):
            rows.run.budget.check(matrix.size * 1e-4)
            if len(found := np.flatnonzero(matrix[len(pivots) :, place])):
                top = len(pivots)
                matrix[[top, top + found[0]]] = matrix[[top + found[0], top]]
                row = matrix[top] * pow(int(matrix[top, place]), -1, modulus) % modulus
                matrix = (matrix - np.outer(matrix[:, place], row)) % modulus
                matrix[top] = row
                pivots.append(place)
        free = [place for place in range(cells.shape[1]) if place not in pivots]
        sets = []
        for some in (
            some for size in range(1, 4 if len(free) <= _MOST_FREE else 0) for some in combinations(free, size)
        ):
            if (weights := -matrix[: len(pivots), list(some)].sum(1) % modulus).max(initial=0) <= 1:
                sets.append([*some, *np.array(pivots, int)[weights == 1].tolist()])
        yield _block(rows, sets)


class ThresholdModel:
    """The fewest positions of which more than some number are ones on just the rows of one label."""

    def __init__(self, rows: Rows, side: bool, most: int) -> None:
        cells = _bits(rows)
        self.model = model = Model("Positions and a threshold that give the labels", tuning="linearization_level:2")
        self.chosen, [threshold] = model.booleans(cells.shape[1]), model.integers([(0, most)])
        wrong = model.booleans(rows.size) if rows.errors else [FALSE] * rows.size
        for row, label, excused in zip(cells, rows.truth, wrong):
            ones = [self.chosen[place] for place in np.flatnonzero(row)]
            low, high = (1, None) if label == side else (None, 0)
            model.linears.append(Linear([*ones, threshold], [1] * len(ones) + [-1], low, high, excused))
        model.linears.append(Linear(self.chosen, [1] * len(self.chosen), 1, most))
        model.linears += [Linear(wrong, [1] * rows.size, high=rows.errors)] * bool(rows.errors)
        model.minimise = dict.fromkeys(self.chosen, 1)


def _by_correlation(cells: Array, wanted: Array, most: int) -> Iterator[list[int]]:
    """Sets of each size whose sum goes well with a label: a position is added, and then any is exchanged."""
    centred = cells - cells.mean(0)
    overlap, leaning, chosen = centred.T @ centred, centred.T @ wanted, list[int]()

    def extended(others: list[int]) -> list[int]:
        spread = overlap[np.ix_(others, others)].sum() + 2 * overlap[others].sum(0) + overlap.diagonal()
        merit = (leaning[others].sum() + leaning) / np.sqrt(np.maximum(spread, 1e-9))
        merit[others] = -np.inf
        return [*others, int(merit.argmax())]

    for _ in range(most):
        chosen = extended(chosen)
        for _ in chosen:
            chosen = extended(chosen[1:])
        yield chosen
        yield from (chosen[:place] + chosen[place + 1 :] for place in range(len(chosen) if len(chosen) < 16 else 0))


def thresholds(rows: Rows) -> Iterator[Block]:
    """The positions that go most with a label are a first guess. The solver then finds the fewest, or that none do."""
    cells = _bits(rows)
    sizes = range(1, min(cells.shape[1], MOST_CHOSEN) + 1)
    for side in (True, False) if cells.size else ():
        wanted = rows.truth == side
        yield _block(rows, _by_correlation(cells, wanted, sizes[-1]))
    for side in (True, False):
        if (most := max([0, *(size for size in sizes if rows.affords(rows.code.of_pick(size) + 3))])) > 1:
            encoded, side_run = ThresholdModel(rows, side, most), rows.run.aside(work=_SOLVER_WORK)
            solution = load("solver.engines.solve").Session(encoded.model, side_run).solve()
            rows.run.absorb(side_run)
            rows.run.budget.check()
            if solution.stopped:
                _missed(rows, range(max(solution.bound, 1), most + 1))
            if solution.values is not None:
                yield _block(rows, [[place for place, chosen in enumerate(encoded.chosen) if solution.values[chosen]]])
