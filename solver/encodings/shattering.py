"""A set of instances on which two-valued concepts take every pattern. See encodings/shattering.md."""

from itertools import combinations

from solver.core.run import Run
from solver.encodings.separation import RowSets
from solver.engines.model import Model
from solver.engines.solve import Session


def shattered_set(sets: RowSets, size: int, run: Run) -> list[int] | None:
    """`size` columns that are shattered, or None if there are none."""
    columns = sets.differing(0)
    if len(sets.packed.rows) < 2**size:
        return None
    if run.engine in ("cpsat", "smt"):
        return _by_solver(columns, len(sets.packed.rows), size, run)
    run.credit("branch-and-bound" if run.engine == "auto" else "enumerate")

    def extend(chosen: list[int], cells: list[int], candidates: list[int]) -> list[int] | None:
        missing = size - len(chosen)
        if not missing:
            return chosen
        run.budget.check()
        # Each cell has to split into halves that can both be split `missing - 1` more times.
        half = 2 ** (missing - 1)
        for cell in sorted(cells, key=int.bit_count):
            most = cell.bit_count() - half
            candidates = [column for column in candidates if half <= (cell & columns[column]).bit_count() <= most]
        for place, column in enumerate(candidates[: max(0, len(candidates) - missing + 1)]):
            halves = [part for cell in cells for part in (cell & columns[column], cell & ~columns[column])]
            if found := extend([*chosen, column], halves, candidates[place + 1 :]):
                return found
        return None

    return extend([], [sets.everyone], list(range(len(columns))))


def _by_solver(columns: list[int], height: int, size: int, run: Run) -> list[int] | None:
    model = Model(f"{size} instances on which the concepts take every pattern")
    picks = [model.booleans(len(columns)) for _ in range(size)]
    model.exactly_ones += picks
    for earlier, later in combinations(picks, 2):
        model.implications += [(pick, [~other for other in later[: column + 1]]) for column, pick in enumerate(earlier)]
    labels = [model.booleans(size) for _ in range(height)]
    for slot, slot_picks in enumerate(picks):
        for pick, ones in zip(slot_picks, columns):
            run.budget.check()
            cells = [row[slot] if ones >> number & 1 else ~row[slot] for number, row in enumerate(labels)]
            model.implications.append((pick, cells))
    for pattern in range(2**size):
        run.budget.check()
        witnesses = model.booleans(height)
        model.clauses.append(witnesses)
        for witness, row in zip(witnesses, labels):
            model.implications.append((witness, [v if pattern >> slot & 1 else ~v for slot, v in enumerate(row)]))
    values = Session(model, run).decide()
    return None if values is None else [[values[pick] for pick in slot].index(1) for slot in picks]
