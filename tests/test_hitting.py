import random
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_proved, engines, matrices, subsets

from solver import Budget, Cover, Options, check_proof, minimise_suite
from solver.core.bits import bitset, from_flags, members, transpose
from solver.encodings.hitting.reduce import without_dominated


def cover_of(rows, costs=None):
    tests = [f"t{test}" for test in range(len(rows[0]))]
    return Cover(tests, [f"m{thing}" for thing in range(len(rows))], list(map(from_flags, rows)), costs)


def brute_force(rows, costs, identify):
    def works(chosen):
        seen = [tuple(row[test] for test in chosen) for row in rows]
        covers = all(any(view) == any(row) for view, row in zip(seen, rows))
        return covers and (not identify or len(set(seen)) == len(set(rows)))

    return min(sum(costs[test] for test in chosen) for chosen in subsets(len(costs)) if works(chosen))


def random_rows(seed, height, width, ones):
    rng = random.Random(seed)
    picks = [rng.sample(range(width), ones) for _ in range(height)]
    return [tuple(int(test in pick) for test in range(width)) for pick in picks]


@given(matrices(2, 12, 7), st.lists(st.integers(0, 9), min_size=7, max_size=7), st.booleans(), engines)
def test_cover_matches_brute_force(rows, costs, identify, engine):
    costs = costs[: len(rows[0])]
    answer = minimise_suite(cover_of(rows, costs), identify=identify, options=Options(engine))
    assert (answer.status, answer.cost) == ("optimal", brute_force(rows, costs, identify))
    assert len(answer.uncovered) == sum(not any(row) for row in rows)
    assert_proved(answer)


@pytest.mark.parametrize("seed", range(12))
def test_engines_agree_past_the_reach_of_reductions(seed):
    rows = random_rows(seed, 90, 24, 3)
    costs = [1 + seed % 2 * (test % 5) for test in range(24)]
    answers = [minimise_suite(cover_of(rows, costs), options=Options(engine)) for engine in ("auto", "cpsat", "smt")]
    assert len({(answer.status, answer.cost) for answer in answers}) == 1
    assert [answer.engine for answer in answers[1:]] == ["cpsat", "smt"]
    assert_proved(answers[0])


@given(matrices(2, 12, 7), st.lists(st.integers(0, 3), min_size=7, max_size=7))
def test_reductions_keep_the_optimum(rows, costs):
    costs = costs[: len(rows[0])]
    reduced = without_dominated([from_flags(row) for row in rows if any(row)], costs, Budget())
    after = [tuple(constraint >> test & 1 for test in range(len(costs))) for constraint in reduced.values()]
    assert brute_force(after, costs, False) == brute_force(rows, costs, False)


@pytest.mark.parametrize("engine", ["auto", "cpsat", "smt", "enumerate"])
@pytest.mark.parametrize("identify", [False, True])
def test_a_limit_leaves_a_suite_and_a_true_bound(engine, identify):
    cover = cover_of(random_rows(1, 70, 20, 3))
    optimum = minimise_suite(cover, identify=identify).cost
    statuses = set()
    for work in (0, 1, 3, 10, 30, 100, 200, 400):
        answer = minimise_suite(cover, identify=identify, options=Options(engine, budget=Budget(work=work)))
        assert answer.lower_bound <= optimum <= answer.cost
        assert (answer.status == "optimal") == (answer.lower_bound == answer.cost)
        statuses.add(answer.status)
    assert "feasible" in statuses


def test_a_bound_without_certificate_is_solved_again():
    answer = minimise_suite(
        cover_of([tuple(int(test in pair) for test in range(6)) for pair in combinations(range(6), 2)])
    )
    assert answer.size == 5

    proof = answer.proof()
    proof["bound"]["certificate"] = None
    verdict = check_proof(proof)
    assert (verdict.valid, verdict.bound, verdict.evidence) == (True, "re-solved", "two-solvers")
    proof["bound"]["constraints"] = proof["bound"]["constraints"][:4]
    assert check_proof(proof).valid is False


def test_fractional_costs_are_exact():
    answer = minimise_suite(
        Cover.of({"a": "x", "b": "y", "both": "xy"}, {"a": 0.1, "b": 0.2, "both": Fraction(31, 100)})
    )
    assert (answer.chosen, answer.cost, answer.lower_bound) == (("a", "b"), 0.3, 0.3)


@given(st.lists(st.sets(st.integers(0, 80)), max_size=40))
def test_bit_sets(sets):
    rows = list(map(bitset, sets))
    assert [members(row) for row in rows] == [sorted(items) for items in sets]
    assert transpose(transpose(rows, 81), len(rows)) == rows
