"""Proofs that no list program fits at any depth."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from list_support import BASE, languages, least_cost, sublanguages, tasks
from support import assert_proved, stored

from solver import Budget, Example, Lists, Options, check_proof, prove_rule, prove_task
from solver.core.run import Run
from solver.families.list_prover import Prover
from solver.rules.lists.language import apply

PERMUTING = ["reverse", "rotate_left", "rotate_right", "pairwise_swap"]


def only(*names):
    return [step.name for step in BASE.steps if step.name not in names]


def shown(rule, lengths=(3, 4, 5, 6)):
    inputs = [(4, 1, 6, 2, 9, 3, 8, 5)[:length] for length in lengths]
    return [(given, apply(BASE.parse(rule), given)) for given in inputs]


UNREACHABLE = {
    "longer": ([([1, 2], [1, 2, 1, 2])], ["duplicate"]),
    "second of six": (shown("every_second", [6]), ["every_second"]),
    "second of four": (shown("every_second", [4]), ["every_second"]),
    "plus one": (shown("increment"), ["increment"]),
    "doubled": (shown("double"), ["double"]),
    "tripled": ([([1, 2, 5], [3, 6, 15])], []),
    "negated": ([([1, 2, 5], [-1, -2, -5])], []),
    "three copies": ([([1, 2], [1, 2] * 3)], []),
    "swapped ends": (shown("swap_ends"), only(*PERMUTING)),
    "the last": (shown("keep_last"), ["keep_last", "every_second"]),
    "no steps": ([([1, 2], [2, 1])], only()),
}


@pytest.mark.parametrize("name", UNREACHABLE)
def test_known_unreachable_tasks(name):
    examples, without = UNREACHABLE[name]
    answer = prove_task(Lists(without=without), examples)
    assert (answer.status, answer.depth, answer.evidence) == ("impossible", None, "checked")
    assert assert_proved(answer).bound == "verified"


@pytest.mark.parametrize("name", [name for name, (_, without) in UNREACHABLE.items() if without])
def test_a_proof_fails_once_the_step_is_back(name):
    examples, without = UNREACHABLE[name]
    proof = stored(prove_task(Lists(without=without), examples))
    proof["problem"]["language"] = BASE.declaration()
    verdict = check_proof(proof)
    assert verdict.exit_status == 1 and verdict.failure


@pytest.mark.parametrize("name", UNREACHABLE)
def test_a_proof_fails_for_another_task(name):
    examples, without = UNREACHABLE[name]
    proof = stored(prove_task(Lists(without=without), examples))
    for example in proof["problem"]["examples"]:
        example["output"] = example["input"]
    assert check_proof(proof).valid is False


@pytest.mark.parametrize(
    ("invariant", "obligation"),
    [("1", "exclude the goal"), ("b < 0", "hold at the start"), ("b == 0", "step decrement does not keep")],
)
def test_a_wrong_invariant_names_its_obligation(invariant, obligation):
    proof = stored(prove_task(Lists(without=["increment"]), shown("increment")))
    proof["bound"]["cases"][0]["invariant"] = invariant
    assert obligation in check_proof(proof).failure


@given(tasks(sublanguages | languages, most=25, spoil=False))
def test_no_argument_holds_against_a_planted_program(task):
    prover = Prover(task[0], [Example(*example) for example in task[1]], Run())
    assert prover.refute(0) is None and prover.refute(300) is None


@given(tasks(most=3), st.data())
def test_impossible_agrees_with_brute_force(task, data):
    language, examples = task
    language = language.without([data.draw(st.sampled_from(language.steps)).name])
    prover = Prover(language, [Example(*example) for example in examples], Run())
    if prover.refute(0) or prover.refute(300):
        assert least_cost(language, examples, 5) is None


def test_a_bounded_proof_claims_its_depth_alone():
    examples, without = shown("keep_last"), ["keep_last", "keep_max"]
    bounded = prove_task(Lists(3, without=without), examples)
    assert (bounded.status, bounded.depth) == ("impossible", 3)
    assert assert_proved(bounded).bound == "re-solved"
    assert prove_task(Lists(without=without), examples).cost == 4
    for depth in (4, None):
        proof = stored(bounded)
        proof["problem"]["depth"] = proof["claim"]["depth"] = depth
        assert check_proof(proof).valid is False


def test_a_search_that_is_cut_short_reports_the_depth_it_excluded():
    options = Options(budget=Budget(work=300))
    answer = prove_task(Lists(without=["reverse"]), shown("reverse", range(3, 9)), options=options)
    assert (answer.status, answer.exit_status) == ("unknown", 3) and answer.depth == answer.lower_bound - 1


def test_a_word_is_constructed_where_the_group_holds_one():
    language = BASE.without(only("rotate_left", "swap_ends"))
    examples = [Example(tuple(range(14)), (9, 2, 13, 5, 0, 11, 7, 3, 12, 1, 8, 4, 10, 6))]
    program = Prover(language, examples, Run()).construct(40_000)
    assert apply(program, examples[0].input) == examples[0].output


def test_what_to_do_next():
    examples = [([3], [3]), ([1, 2], [1, 2, 1, 2]), ([], [])]
    answer = prove_task(Lists(without=["duplicate", "reverse"]), examples[1:]).advised()
    assert (answer.core, answer.core_is_smallest) == ((1,), True)
    assert answer.restoring == {"reverse": False, "duplicate": True}


@pytest.mark.parametrize("step", ["duplicate", "increment", "double", "every_second"])
def test_functions_that_need_their_step(step):
    answer = prove_rule(Lists(without=[step]), step)
    assert answer.status == "impossible" and all(apply(BASE.parse(step), x) == y for x, y in answer.examples)
    assert_proved(answer)


@pytest.mark.parametrize(("step", "cost"), [("rotate_left", 3), ("sort_desc", 2), ("keep_max", 2)])
def test_functions_that_do_not(step, cost):
    answer = prove_rule(Lists(without=[step]), step)
    assert (answer.status, answer.cost) == ("optimal", cost)
    assert_proved(answer)
