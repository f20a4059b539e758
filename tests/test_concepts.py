from itertools import combinations, count, product

import pytest
from hypothesis import given
from support import assert_proved, engines, matrices, subsets, table_of

from solver import Budget, Options, dimensions, identify, teach_all, teach_concept
from solver.encodings import no_clash


def teaching_size(row, rows):
    others = set(rows) - {row}
    return next(len(s) for s in subsets(len(row)) if all(any(row[c] != other[c] for c in s) for other in others))


def recursive(rows):
    sizes = {row: teaching_size(row, rows) for row in rows}
    least = min(sizes.values(), default=0)
    return max(least, recursive([row for row in sizes if sizes[row] > least])) if rows else 0


def shattering(rows):
    if any(len(set(column)) > 2 for column in zip(*rows)):
        return None
    return max(len(s) for s in subsets(len(rows[0])) if len({tuple(row[c] for c in s) for row in rows}) == 2 ** len(s))


def no_clash_dimension(rows):
    for size in count():
        for sets in product(combinations(range(len(rows[0])), size), repeat=len(rows)):
            if all(any(a[c] != b[c] for c in s + t) for (a, s), (b, t) in combinations(zip(rows, sets), 2)):
                return size


@given(matrices(3, 10, 6), engines)
def test_teaching_and_identifying_match_brute_force(rows, engine):
    table, options = table_of(rows), Options(engine)
    one, each = teach_concept(table, table.names[-1], options=options), teach_all(table, options=options)
    assert one.size == teaching_size(rows[-1], rows)
    assert [concept.size for concept in each.concepts] == [teaching_size(row, rows) for row in dict.fromkeys(rows)]
    apart = identify(table, options=options)
    views = ((len(s), {tuple(row[c] for c in s) for row in rows}) for s in subsets(len(rows[0])))
    assert apart.size == next(size for size, view in views if len(view) == len(set(rows)))
    for answer in (one, each, apart):
        assert answer.status == "optimal"
        assert bool(answer.notes) == (len(set(rows)) < len(rows))
        assert_proved(answer)


@given(matrices(2, 7, 4) | matrices(3, 6, 3), engines)
def test_dimensions_match_brute_force(rows, engine):
    answer = dimensions(table_of(rows), options=Options(engine))
    rows = list(dict.fromkeys(rows))
    sizes = [teaching_size(row, rows) for row in rows]
    expected = [max(sizes), min(sizes), recursive(rows), shattering(rows), no_clash_dimension(rows)]
    assert answer.dimensions == dict(zip(["td", "td_min", "rtd", "vc", "nctd"], expected))
    assert_proved(answer)


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_power_set_with_lazy_clashes(size, monkeypatch):
    monkeypatch.setattr(no_clash, "_ALL_PAIRS_UP_TO", 0)
    answer = dimensions(table_of(list(product([0, 1], repeat=size))))
    assert answer.dimensions == {"td": size, "td_min": size, "rtd": size, "vc": size, "nctd": -(-size // 2)}


def test_a_limit_leaves_true_ranges():
    table = table_of([row for row in product([0, 1], repeat=5) if sum(row) <= 2])
    truth = dimensions(table).dimensions
    for work in range(0, 200, 7):
        answer = dimensions(table, options=Options(budget=Budget(work=work)))
        for key, value in answer.dimensions.items():
            low, high = answer.bounds.get(key, (value, value))
            assert low <= truth[key] <= high
    stopped = teach_all(table, options=Options(budget=Budget(work=20)))
    assert (stopped.status, stopped.size, stopped.exit_status) == ("unknown", None, 3)
