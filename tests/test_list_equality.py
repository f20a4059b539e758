"""Equality on all lists, and teaching a list rule."""

import random
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from list_support import BASE, SMALL_INPUTS, every_program, gathers, language_of, languages, languages_of, programs
from support import assert_proved, engines

from solver import Lists, Options, prove_equal, teach_rule
from solver.core.run import Run
from solver.encodings.lists.sweeps import cutoff
from solver.encodings.lists.symbolic import gathers_differ, input_of_length
from solver.rules.lists.language import apply, show

LONG_INPUTS = [tuple(random.Random(seed).choices(range(-40, 40), k=seed % 70)) for seed in range(210)]


@given(languages, engines, st.data())
def test_equality_against_many_inputs(language, engine, data):
    first = data.draw(programs(language, 4))
    second = tuple(data.draw(st.permutations(first) | programs(language, 4)))
    answer = prove_equal(Lists(language=language), show(first), show(second), options=Options(engine))
    unlike = [len(x) for x in SMALL_INPUTS + LONG_INPUTS if apply(first, x) != apply(second, x)]
    if answer.equal is False:
        assert len(answer.separating_input) <= min(unlike, default=1000)
    else:
        assert not unlike


@given(languages_of(gathers()), st.data())
def test_the_cutoff_and_z3_agree_on_gathers(language, data):
    head, tail = data.draw(programs(language, 2)), data.draw(programs(language, 2))
    first, second = (head + data.draw(programs(language, 2)) + tail for _ in range(2))
    end = sum(cutoff([first, second]))
    unlike = [n for n in range(min(3 * end, 400)) if apply(first, tuple(range(n))) != apply(second, tuple(range(n)))]
    assert not unlike or unlike[0] <= end
    if end < 100:
        assert gathers_differ(first, second, Run()) == bool(unlike)


@given(languages, st.integers(0, 3), st.data())
def test_symbolic_lists(language, length, data):
    first, second = data.draw(programs(language, 3)), data.draw(programs(language, 3))
    if all(step.total and step.formula != ("*", "v", "v") for step in first + second):
        found = input_of_length(first, second, length, Run())
        inputs = [x for x in SMALL_INPUTS if len(x) == length] if found is None else [found]
        assert any(apply(first, x) != apply(second, x) for x in inputs) == (found is not None)


@pytest.mark.parametrize(
    ("first", "second", "length"),
    [
        ("keep_last", "reverse | every_second | every_second | every_second", 9),
        ("keep_last", "reverse" + " | every_second" * 7, 129),
        ("increment | double", "double | increment", 1),
        ("keep_max", "sort_asc | keep_last", None),
        ("increment | double", "double | increment | increment", None),
        ("reverse | rotate_left | reverse", "rotate_right", None),
        ("duplicate | sort_asc | every_second", "sort_desc | reverse", None),
        ("pairwise_swap | pairwise_swap", "identity", None),
    ],
)
def test_known_pairs(first, second, length):
    answer = prove_equal(Lists(), first, second)
    assert (answer.equal, answer.separating_input and len(answer.separating_input)) == (length is None, length)
    assert_proved(answer)


def test_what_is_not_settled_is_unknown():
    family = Lists(language=language_of({"kind": "scan", "combine": "max(a, v)"}, {"kind": "sort"}))
    answer = prove_equal(family, "s1 | s0", "s1")
    assert (answer.status, answer.equal, answer.exit_status) == ("unknown", None, 3)


@given(st.sets(st.sampled_from(BASE.steps), min_size=1, max_size=5), st.data())
@settings(max_examples=30)
def test_the_fewest_examples(steps, data):
    language = BASE.without(step.name for step in BASE.steps if step not in steps)
    rule, domain = data.draw(programs(language, 2)), [x for n in range(4) for x in product(range(2), repeat=n)]
    answer = teach_rule(Lists(2, language=language, max_length=3, values=range(2)), show(rule))
    rivals = [p for p in every_program(language, 2) if any(apply(p, x) != apply(rule, x) for x in LONG_INPUTS)]

    def teaches(inputs):
        return all(any(apply(rival, x) != apply(rule, x) for x in inputs) for rival in rivals)

    if teaches(domain):
        assert answer.status == "optimal" and teaches([x for x, _ in answer.examples])
        assert not answer.size or not any(map(teaches, combinations(domain, answer.size - 1)))
    else:
        assert answer.status == "impossible"
    assert_proved(answer)


def test_given_examples_count_towards_teaching():
    alone = teach_rule(Lists(2), "keep_max")
    assert alone.size >= 1 and teach_rule(Lists(2), "keep_max", given=alone.examples).size == 0
