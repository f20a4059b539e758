"""The direct model of each teaching question, as a careful user would build it, for RC2, HiGHS and an enumerator."""

from itertools import combinations, count

import numpy as np
from pysat.examples.rc2 import RC2, RC2Stratified
from pysat.formula import WCNF
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array


def rc2(matrix, costs, **settings):
    formula = WCNF()
    formula.nv = len(costs)
    numbers = np.arange(1, len(costs) + 1)
    formula.hard = [numbers[row].tolist() for row in matrix]
    for item in np.flatnonzero(matrix.any(axis=0)).tolist():
        formula.append([-item - 1], weight=int(costs[item]))
    with (RC2Stratified if len(set(costs)) > 1 else RC2)(formula, **settings) as solver:
        solver.compute()
        return solver.cost


def rc2_tuned(matrix, costs):
    """The settings of RC2's MaxSAT Evaluation entry. They help on hard instances and cost time on easy ones."""
    return rc2(matrix, costs, adapt=True, exhaust=True, minz=True)


def highs(matrix, costs):
    rows = LinearConstraint(csr_array(matrix, dtype=float), lb=1)
    result = milp(costs, constraints=rows, integrality=1, bounds=Bounds(0, 1), options={"mip_rel_gap": 0})
    return round(result.fun)


def enumerator(matrix, costs):
    columns = [int.from_bytes(np.packbits(column).tobytes()) for column in matrix.T]
    everything = int.from_bytes(np.packbits(np.ones(len(matrix), bool)).tobytes())
    best, cheapest = sum(costs), sorted(costs)
    for size in count():
        if sum(cheapest[:size]) >= best:
            return best
        for items in combinations(range(len(costs)), size):
            hit = 0
            for item in items:
                hit |= columns[item]
            if hit == everything:
                best = min(best, sum(costs[item] for item in items))
                if best == sum(cheapest[:size]):
                    return best


def distinct(matrix):
    packed = np.ascontiguousarray(np.packbits(matrix, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    if packed.shape[1] <= 8:
        keys = np.pad(packed, [(0, 0), (0, 8 - packed.shape[1])]).view(np.uint64).ravel()
    kept = matrix[np.unique(keys, return_index=True)[1]]
    return kept[kept.any(axis=1)]


def coded(rows):
    codes = {}
    return np.array([[codes.setdefault(cell, len(codes)) for cell in row] for row in dict.fromkeys(map(tuple, rows))])


def all_pairs(rows):
    """Each different constraint once. Batches keep the memory to what the distinct constraints need."""
    found, batch = [], []
    for index in range(len(rows) - 1):
        batch.append(rows[index + 1 :] != rows[index])
        if len(batch) * rows.size > 2**25 or index == len(rows) - 2:
            found.append(distinct(np.concatenate(batch)))
            batch = []
    return distinct(np.concatenate(found))


def identify(solve, table):
    return solve(all_pairs(coded(table.rows)), [1] * len(table.columns))


def teach_all(solve, table):
    rows = coded(table.rows)
    return max(solve(distinct(rows != row), [1] * len(table.columns)) for row in rows)


def cover(solve, suite, apart=False):
    width = len(suite.tests)
    rows = set(suite.covered_by) - {0}
    if apart:
        rows |= {first ^ second for first, second in combinations(rows, 2)}
    packed = np.frombuffer(b"".join(row.to_bytes(width // 8 + 1, "little") for row in rows), np.uint8)
    matrix = np.unpackbits(packed.reshape(len(rows), -1), axis=1, count=width, bitorder="little").view(bool)
    return solve(matrix, list(suite.costs or [1] * width))
