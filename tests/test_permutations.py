import math
from fractions import Fraction
from itertools import count, permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_proved, engines, subsets

from solver import Budget, InputError, Options, Permutations, VersionSpace, teach_permutation
from solver.questions.permutation_teaching import random_examples_needed


def survivors(arity, examples, errors=0):
    def misses(rule):
        return sum(tuple(given[i] for i in rule) != tuple(wanted) for given, wanted in examples)

    return [rule for rule in permutations(range(arity)) if misses(rule) <= errors]


@st.composite
def lessons(draw, most=4):
    target = draw(st.integers(1, 4).flatmap(lambda arity: st.permutations(range(arity))))
    words = draw(st.lists(st.tuples(*[st.integers(1, 2)] * len(target)), max_size=most))
    return target, [(word, tuple(word[i] for i in target)) for word in words]


@pytest.mark.parametrize(
    ("arity", "alphabet"), [(1, 1), (1, 2), (2, 2), (5, 2), (8, 2), (9, 2), (125, 5), (126, 5), (7, 10**30)]
)
@pytest.mark.parametrize("engine", ["auto", "smt"])
def test_size_is_the_closed_form(arity, alphabet, engine):
    answer = teach_permutation(arity, alphabet, options=Options(engine))
    assert answer.size == answer.lower_bound == next(size for size in count() if alphabet**size >= arity)
    assert answer.engine == {"auto": "cpsat"}.get(engine, engine)
    assert assert_proved(answer).evidence == "checked"


def test_ten_thousand_positions():
    assert teach_permutation(10_001, 10).size == 5


@given(lessons(2), engines)
def test_given_matches_brute_force(lesson, engine):
    target, known = lesson
    answer = teach_permutation(len(target), 2, target=target, given=known, options=Options(engine))
    every = [(word, tuple(word[i] for i in target)) for word in product([1, 2], repeat=len(target))]
    sizes = (
        n for n in count() for more in product(every, repeat=n) if len(survivors(len(target), [*known, *more])) == 1
    )
    assert answer.size == next(sizes)
    assert survivors(len(target), [*known, *answer.examples]) == [tuple(target)]
    assert_proved(answer)


@given(lessons(6), st.integers(0, 1), engines)
def test_pool_matches_brute_force(lesson, split, engine):
    target, examples = lesson
    known, pool = examples[:split], examples[split:]
    answer = teach_permutation(len(target), given=known, pool=pool, options=Options(engine))
    sizes = (len(s) for s in subsets(len(pool)) if len(survivors(len(target), known + [pool[i] for i in s])) == 1)
    assert answer.size == next(sizes, None)
    assert answer.status == ("impossible" if answer.size is None else "optimal")
    assert_proved(answer)


@given(lessons(), st.booleans(), st.integers(0, 1), engines)
def test_fit_matches_brute_force(lesson, spoil, errors, engine):
    target, examples = lesson
    if spoil and examples:
        examples[0] = (examples[0][0], examples[0][1][::-1])
    left = survivors(len(target), examples, errors)
    answer = VersionSpace(Permutations(len(target)), examples, errors=errors, options=Options(engine)).fit(count=True)
    assert answer.status == ("optimal" if left else "impossible")
    if left:
        assert (answer.count, answer.determined, answer.bits) == (len(left), len(left) == 1, math.log2(len(left)))
    assert_proved(answer)


def test_random_examples():
    assert [teach_permutation(5, size).random_examples for size in (2, 3, 5, 10, 20)] == [8, 5, 4, 3, 2]


@given(st.lists(st.integers(1, 30), min_size=1, max_size=3), st.integers(2, 400))
def test_random_examples_match_the_exact_product(groups, alphabet):
    def chance(examples):
        return math.prod(max(0, 1 - Fraction(taken, alphabet**examples)) for size in groups for taken in range(size))

    assert random_examples_needed(groups, alphabet) == next(n for n in count() if chance(n) >= Fraction(19, 20))


def test_one_symbol_is_impossible():
    answer = teach_permutation(3, 1)
    assert answer.status == "impossible"
    assert "positions 0 and 1" in answer.reason
    assert_proved(answer)


def test_the_seed_draws_the_target():
    targets = [teach_permutation(9, 2, options=Options(seed=seed)).target for seed in (1, 1, 2)]
    assert targets[0] == targets[1] != targets[2]


def test_given_must_follow_the_target():
    with pytest.raises(InputError, match="example 1 does not follow"):
        teach_permutation(2, 2, target=[0, 1], given=[([1, 2], [2, 1])])


def test_a_limit_is_never_a_proof():
    answer = teach_permutation(9, 2, options=Options("enumerate", budget=Budget(work=1000)))
    assert (answer.status, answer.lower_bound, answer.exit_status) == ("unknown", 2, 3)


def test_an_answer_has_no_truth_value_and_shows_as_text():
    answer = VersionSpace(Permutations(), [(["<b>", "x"], ["x", "<b>"])]).fit(predict=[["<i>", "y"]])
    with pytest.raises(TypeError):
        bool(answer)
    assert "&lt;i&gt;" in answer._repr_html_()
    assert repr(answer).startswith("optimal: 1,0")
