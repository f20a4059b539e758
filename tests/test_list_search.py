"""Each engine against brute force: the cheapest program, rivals, counts and mislabelled examples."""

import os
import random
import subprocess
import sys
from functools import partial
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from list_support import BASE, SMALL_INPUTS, every_program, least_cost, misses, plain_languages, sublanguages, tasks
from support import assert_proved, engines

from solver import Budget, Lists, Options, VersionSpace
from solver.core.run import Run
from solver.encodings.lists import backward, hash_join
from solver.encodings.lists.export import whole_model
from solver.engines.solve import Session
from solver.rules.lists.language import apply, cost

ENGINES = ["auto", "cpsat", "smt", "enumerate"]
BAIT = [([1, 3, 7], [7]), ([2, 4, 9], [9])]
SHUFFLED = [tuple(random.Random(seed).sample(range(-30, 60), seed % 20)) for seed in range(120)]
SHUFFLED += [tuple(random.Random(length).sample(range(-99, 300), length)) for length in range(20, 200, 3)]


def cheapest(language, examples, depth, engine="auto", **more):
    return VersionSpace(Lists(depth, language=language), examples, options=Options(engine), **more).cheapest()


@pytest.mark.parametrize("engine", ENGINES)
@given(tasks())
def test_the_cheapest_program(engine, task):
    answer, expected = cheapest(*task, 4, engine), least_cost(*task, 4)
    assert (answer.status, answer.cost) == ("impossible" if expected is None else "optimal", expected)


@given(tasks(most=9))
def test_deep_programs(task):
    found = cheapest(*task, 6).cost
    assert found == least_cost(*task, 6 if found is None and len(task[0].steps) < 8 else found or 4)


@given(tasks(most=9), st.integers(1, 4))
def test_the_join_for_large_levels(task, common):
    expected = cheapest(*task, 7 if task[0].transparent else 3).cost
    with patch.object(backward, "_LARGE", 1), patch.object(hash_join, "_WORTH_A_HASH", common):
        assert cheapest(*task, 7 if task[0].transparent else 3).cost == expected


@given(tasks(plain_languages, most=12, spoil=False))
def test_the_solver_and_the_meeting_agree_beyond_brute_force(task):
    assert cheapest(*task, 9, "cpsat").cost == cheapest(*task, 9).cost


@pytest.mark.parametrize("engine", ["auto", "cpsat"])
@pytest.mark.parametrize(("count", "lengths"), [(40, (1, 9)), (2, (300, 400)), (12, (90, 100))])
def test_many_and_long_examples(engine, count, lengths):
    rng, program = random.Random(count), BASE.parse("pairwise_swap | every_second | sort_desc | rotate_left | double")
    inputs = [tuple(rng.sample(range(-999, 999), rng.randint(*lengths))) for _ in range(count)]
    answer = cheapest(BASE, [(x, apply(program, x)) for x in inputs], None, engine)
    assert (answer.status, answer.cost) == ("optimal", 5)
    assert answer.engine == {"auto": "meet-in-the-middle"}.get(engine, engine)


@given(tasks(most=3), st.integers(0, 3), st.sampled_from(["cpsat", "smt"]))
def test_an_exported_model_is_whole(task, total, engine):
    language, examples = task
    run, least = Run(Options(engine)), least_cost(language, examples, 3)
    if least is None or total <= least:
        model = whole_model(language, VersionSpace(Lists(), examples).examples, total, run)
        assert (Session(model, run).decide() is not None) == (total == least)


@given(tasks(most=3), engines)
@settings(max_examples=settings().max_examples // 2)
def test_rivals_and_counts(task, engine):
    language, examples = task
    answer = VersionSpace(Lists(3, language=language), examples, options=Options(engine)).fit(count=True)
    fitting = [program for program in every_program(language, 3) if not misses(program, examples)]
    functions = {tuple(apply(program, x) for x in SMALL_INPUTS + SHUFFLED) for program in fitting}
    if answer.determined is not None:
        assert answer.determined == (len(functions) == 1) or len(answer.separating_input) > 4
    if answer.count is not None:
        assert answer.count == len(functions) or (answer.count > len(functions) and not language.transparent)
    if answer.rival:
        rule, rival = language.parse(answer.rule), language.parse(answer.rival)
        shorter = [x for x in SMALL_INPUTS + SHUFFLED if len(x) < len(answer.separating_input)]
        assert rival in fitting and all(apply(rule, x) == apply(rival, x) for x in shorter)


@given(tasks(sublanguages, most=3))
@settings(max_examples=25)
def test_counting_is_settled_in_the_base_language(task):
    language, examples = task
    auto, plain = (
        VersionSpace(Lists(4, language=language), examples, options=Options(engine)).count()
        for engine in ("auto", "enumerate")
    )
    assert (auto.count, auto.stopped) == (plain.count, None)


@given(tasks(most=3), st.integers(1, 2), engines)
def test_mislabelled_examples(task, errors, engine):
    language, examples = task
    examples = [*examples, ((1, 2), (99,))]
    answer = cheapest(language, examples, 3, engine, errors=errors)
    scores = [(cost(program), misses(program, examples)) for program in every_program(language, 3)]
    best = min((score for score in scores if score[1] <= errors), default=(None, 0))
    assert (answer.cost, len(answer.given_up)) == best


@given(tasks(plain_languages, most=3), engines)
@settings(max_examples=25)
def test_proofs_of_fits(task, engine):
    answer = VersionSpace(Lists(3, language=task[0]), task[1], options=Options(engine)).fit(count=True)
    if not answer.stopped:
        assert_proved(answer)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("depth", [None, 3])
def test_the_bait(engine, depth):
    answer = VersionSpace(Lists(depth), BAIT, options=Options(engine)).fit(predict=[[5, 1]])
    predicted = {answer.rule: answer.predictions, answer.rival: answer.rival_predictions}
    assert predicted == {"keep_last": ((1,),), "keep_max": ((5,),)}
    assert (answer.determined, len(answer.separating_input)) == (False, 2)


def test_one_input_with_two_outputs():
    answer = VersionSpace(Lists(), [([1], [1]), ([2], [2]), ([1], [2])]).fit()
    assert answer.status == "impossible" and "example 1 ([1] -> [1]) and example 3 ([1] -> [2])" in answer.reason
    assert_proved(answer)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_limit_is_never_a_proof(engine):
    program = BASE.parse("swap_ends | rotate_left | pairwise_swap | " * 3 + "reverse")
    examples = [(x, apply(program, x)) for x in SHUFFLED[5:9]]
    answer = VersionSpace(Lists(12), examples, options=Options(engine, budget=Budget(work=20))).fit()
    assert (answer.status, answer.exit_status) == ("unknown", 3) and answer.lower_bound <= 10


def test_lone_numbers_are_shown_as_written():
    answer = VersionSpace(Lists(), [([1, 9, 3], 9), ([4, 2], 4)]).fit(predict=[[0, 8, 1]])
    assert (answer.rule, answer.predictions) == ("keep_max", (8,))


def test_ties_break_the_same_way_in_every_process():
    script = """
import random, solver
for seed in range(60):
    rng, family = random.Random(seed), solver.Lists()
    rule, given = tuple(rng.choices(family.language.steps, k=9)), tuple(rng.sample(range(20), 6))
    print(solver.VersionSpace(family, [(given, family.run(rule, given))]).cheapest().rule)
"""
    run = partial(subprocess.check_output, [sys.executable, "-c", script])
    assert run(env=os.environ | {"PYTHONHASHSEED": "1"}) == run(env=os.environ | {"PYTHONHASHSEED": "2"})
