"""Steps with parameters: their code, their text, and what Z3 is told about them."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wide_support import WIDE, languages, lists, programs

import solver
from solver import InputError, Lists
from solver.core.errors import Unsettled
from solver.core.run import Run
from solver.encodings.parameters.symbolic import CallFormula
from solver.engines import smt
from solver.rules.lists.general.numbers import LIST, NUMBER, Parameter
from solver.rules.lists.language import apply, cost, python, show
from solver.rules.lists.loading import parse_language

some_programs = languages.flatmap(lambda language: st.tuples(st.just(language), programs(language, 40)))
many = settings(max_examples=settings().max_examples * 4)
SMALL_INPUTS = [given for length in range(5) for given in product([-1, 0, 2, 5], repeat=length)]


@pytest.mark.parametrize("parameter", [NUMBER, LIST, Parameter(), Parameter(1), Parameter(None, -2), Parameter(-3, 9)])
def test_the_code_of_a_parameter_is_prefix_free(parameter):
    priced = [(bits, argument) for bits in range(21) for argument in parameter.arguments(bits)]
    assert all(parameter.bits(argument) == bits for bits, argument in priced)
    assert len({argument for _, argument in priced}) == len(priced)
    assert sum(2.0**-bits for bits, _ in priced) <= 1


def test_the_code_of_programs_is_prefix_free():
    assert sum(2.0 ** -cost(rule) for rule in Lists(language="wide").rules(19) if rule) <= 1
    assert sum(len(WIDE.calls(bits)) * 2.0**-bits for bits in range(21)) <= 1 / 2


@many
@given(some_programs, lists)
def test_a_program_prints_parses_and_runs_as_python(drawn, given):
    language, program = drawn
    assert language.parse(show(program)) == program and cost(language.parse(show(program))) == cost(program)
    names = {}
    exec(python(program), names)
    if (output := apply(program, given)) is not None:
        assert names["rule"](given) == list(output)
        assert apply(tuple(call.plain for call in program), given) == output


@many
@given(some_programs, lists)
def test_z3_runs_a_program_as_the_interpreter_does(drawn, given):
    formula, output = CallFormula(Run()), apply(drawn[1], given)
    cells = [formula.variable() for _ in given]
    for cell, value in zip(cells, given):
        formula.require(f"(= {cell} {smt.number(value)})")
    try:
        result, defined = formula.outcome(drawn[1], formula.listed(cells), formula.listed(cells))
    except Unsettled:
        return
    demands = [("==", defined, int(output is not None))]
    if output is not None:
        demands += [("==", result.length, len(output)), *(("==", result.at(k), v) for k, v in enumerate(output[:9]))]
    claim = f"(and {' '.join(map(formula.truth, demands))})"
    # A high power is only bounded, so there the true result must be possible. Elsewhere it must be certain.
    formula.require(claim if (loose := "power" in show(drawn[1])) else f"(not {claim})")
    assert (formula.solve() is not None) == loose or (loose and output is None)


@many
@given(languages.flatmap(lambda language: st.tuples(*[programs(language, 26)] * 3)), st.booleans())
def test_equality_is_never_wrong(three, shuffled):
    first, second = (
        (three[0] + three[1], three[1] + three[0]) if shuffled else (three[0] + three[2], three[1] + three[2])
    )
    try:
        found = Lists(language="wide").separate(first, second, Run())
    except Unsettled:
        return
    if found is not None:
        assert apply(first, found) != apply(second, found)
    else:
        pairs = [(apply(first, given), apply(second, given)) for given in SMALL_INPUTS]
        assert all(left == right or "power" in show(first + second) for left, right in pairs)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("pick(3)", "drop(2) | take(1)"),
        ("take(first)", "slice(1, first)"),
        ("append(3) | reverse", "reverse | prepend(3)"),
        ("keep(greater, 3)", "keep(at_least, 4)"),
        ("mod(2) | sum", "positions(not_multiple, 2) | length"),
        ("keep(greater, first) | sum", "select(greater, first) | sum"),
        ("keep(less, last) | sort_desc", "sort_desc | keep(less, last)"),
        ("sort_asc | take(3)", "order_by | take(3)"),
        ("add(2) | mod(4)", "add(-10) | mod(4)"),
        ("interleave", "stutter(2)"),
    ],
)
def test_equal_functions(first, second):
    assert solver.prove_equal(Lists(language="wide"), first, second).equal is True


def test_a_difference_on_long_lists_is_found():
    answer = solver.prove_equal(Lists(language="wide"), "take(100) | append(first)", "take(101) | append(first)")
    assert len(answer.separating_input) == 101


@pytest.mark.parametrize(
    "rule",
    [
        "tile(1000) | tile(1000)",
        "range(0, 1000000000000)",
        "power(1000000000000)",
        "add(99999) | count_up",
        "take(min)",
    ],
)
def test_a_step_that_would_blow_up_or_is_out_of_range_is_undefined(rule):
    assert apply(WIDE.parse(rule), (2, -3)) is None


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("take", "expected 1 argument"),
        ("take(1.5)", "not allowed"),
        ("take(frist)", "first"),
        ("keep(grater, 2)", "greater"),
        ("take(first + last)", "not a whole number or a reading"),
        ("if(first > 2, take(1))", "a condition and two steps"),
        ("take(3", "not a step"),
    ],
)
def test_a_bad_rule(rule, message):
    with pytest.raises(InputError, match=message):
        WIDE.parse(rule)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('kind = "map", parameters = { k = "9..1" }, value = "v + k"', "steps.s.parameters.k: the range is empty"),
        ('kind = "map", parameters = { k = "numbre" }, value = "v + k"', "number"),
        ('kind = "map", parameters = { v = ".." }, value = "v"', "plain name"),
        ('kind = "map", parameters = { k = "list" }, value = "v + k"', "a list parameter"),
        ('kind = "map", parameters = { k = ".." }, value = "v + j"', "variable"),
        ('kind = "gather", parameters = { k = ".." }, slices = "k"', "not a slice"),
    ],
)
def test_a_bad_declaration(step, message):
    with pytest.raises(InputError, match=message):
        parse_language(f"[steps]\ns = {{ {step} }}")
