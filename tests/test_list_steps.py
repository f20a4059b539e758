"""What is derived from a declaration agrees with the interpreter, and the interpreter with plain Python."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from list_support import BASE, gathers, input_lists, language_of, languages, moves, programs

from solver import InputError, Lists, read_language
from solver.rules.lists import expression
from solver.rules.lists.formulas import length_formula, source_formula
from solver.rules.lists.language import apply, python, show

MEANINGS = {
    "reverse": [2, 5, 1, 4, 3],
    "rotate_left": [4, 1, 5, 2, 3],
    "rotate_right": [2, 3, 4, 1, 5],
    "duplicate": [3, 4, 1, 5, 2] * 2,
    "every_second": [3, 1, 2],
    "increment": [4, 5, 2, 6, 3],
    "double": [6, 8, 2, 10, 4],
    "swap_ends": [2, 4, 1, 5, 3],
    "sort_asc": [1, 2, 3, 4, 5],
    "sort_desc": [5, 4, 3, 2, 1],
    "keep_last": [2],
    "keep_max": [5],
    "decrement": [2, 3, 0, 4, 1],
    "pairwise_swap": [4, 3, 5, 1, 2],
}


def test_the_base_language():
    assert {step.name: list(step.apply((3, 4, 1, 5, 2))) for step in BASE.steps} == MEANINGS
    assert {step.apply(()) for step in BASE.steps} == {()}
    assert apply(BASE.parse("swap_ends"), (7,)) == (7,)


@given(moves, st.integers(0, 14))
def test_formulas_match_the_gather(declaration, length):
    gather = language_of(declaration).steps[0].gather
    sources = gather.apply(tuple(range(length)))
    assert gather.length(length) == len(sources) == expression.function(length_formula(gather), "n")([length])
    source = expression.function(source_formula(gather), "ni")
    assert sources == gather.sources(length) == tuple(source([length, place]) for place in range(len(sources)))


@given(gathers(), st.integers(0, 9))
def test_a_gather_is_python_slices(declaration, length):
    items, size = list(range(length)), declaration.get("block") or length or 1
    blocks = [items[start : start + size] for start in range(0, length, size)]
    picked = [v for block in blocks for part in declaration["slices"].split(",") for v in eval(f"{block}[{part}]")]
    expected = items if length < declaration.get("min_length", 0) else picked
    assert list(language_of(declaration).steps[0].apply(tuple(items))) == expected


@given(languages, input_lists, st.data())
def test_printed_rules_mean_the_same(language, inputs, data):
    program, names = data.draw(programs(language, 4)), {}
    assert language.parse(show(program)) == program
    exec(python(program), names)
    for values in inputs:
        if (output := apply(program, values)) is not None:
            assert names["rule"](values) == list(output)


@pytest.mark.parametrize("text", ["Reverse|increment", " reverse -> increment ", "reverse → identity |> increment"])
def test_rules_as_people_type_them(text):
    assert show(BASE.parse(text)) == "reverse | increment"


@pytest.mark.parametrize(
    ("text", "message"),
    [("reverse | incremnt", "did you mean 'increment'"), ("reverse ||", "a step is missing"), ("double", "removed")],
)
def test_bad_rules(text, message):
    with pytest.raises(InputError, match=message):
        Lists(without=["double"]).parse(text)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('{ kind = "gathr", slices = ":" }', "steps.f.kind: unknown kind of step 'gathr'; did you mean 'gather'"),
        ('{ kind = "gather" }', "steps.f: 'slices' is missing"),
        ('{ kind = "gather", slices = "::0" }', "steps.f.slices: the stride"),
        ('{ kind = "gather", slices = "3" }', "not a slice"),
        ('{ kind = "gather", slices = ":9999" }', "above the limit"),
        ('{ kind = "map", value = "z + 1" }', "steps.f.value: unknown variable 'z'"),
        ('{ kind = "map", value = "v / 2" }', "is not allowed"),
        ('{ kind = "map", value = "open(v)" }', "is not allowed"),
        ('{ kind = "map", value = "v +" }', "not an expression"),
        ('{ kind = "sort", cost = 0 }', "steps.f.cost: expected a whole number from 1 to 100"),
        ('{ kind = "sort", decending = true }', "did you mean 'descending'"),
        ('{ kind = "sort"', "not valid TOML"),
        ('"sort"', "steps.f: expected an object"),
    ],
)
def test_bad_language_files(file, step, message):
    with pytest.raises(InputError, match=r"mine\.toml: ") as refusal:
        read_language(file(f"[steps]\nf = {step}\n", "mine.toml"))
    assert message in str(refusal.value)
