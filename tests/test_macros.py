"""Library learning, and languages with macros."""

import json
import random
from functools import cache
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from list_support import BASE, SMALL_INPUTS, language_of, least_cost, programs
from support import assert_proved

import solver
from solver import InputError, Lists, Options, Task, VersionSpace
from solver.rules.lists.language import apply, show
from solver.rules.lists.loading import parse_language

MOTIFS = ["reverse | duplicate", "sort_asc | every_second", "double | swap_ends", "rotate_left | increment"]
# No two words of these are the same function, so only the text can be compressed.
FREE = language_of(*({"kind": "map", "value": f"3 * v + {digit}"} for digit in range(3)))


def shortest_description(words):
    parts = {
        word[start:stop] for word in words for start in range(len(word)) for stop in range(start + 2, len(word) + 1)
    }
    repeated = [part for part in parts if sum(w[k : k + len(part)] == part for w in words for k in range(len(w))) > 1]

    def total(macros):
        @cache
        def length(word):
            sizes = [1, *(len(macro) for macro in macros if word[: len(macro)] == macro)]
            return 1 + min(length(word[size:]) for size in sizes) if word else 0

        return sum(map(len, macros)) + sum(map(length, words))

    return min(total(macros) for size in range(5) for macros in combinations(repeated, size))


@given(st.lists(programs(FREE, 4), max_size=4), st.integers(1, 3), st.sampled_from(["auto", "auto", "smt"]))
def test_the_shortest_description(words, copies, engine):
    library = solver.compress_corpus(Lists(language=FREE), list(map(show, words * copies)), options=Options(engine))
    assert (library.status, library.cost) == ("optimal", shortest_description(words * copies))


@given(st.lists(programs(BASE, 5), min_size=1, max_size=4))
def test_rewritten_programs_are_the_same_functions(words):
    library = solver.compress_corpus(Lists(), list(map(show, words * 3)))
    assert library.cost <= library.original_cost
    for word, rewritten in zip(words, map(library.language.parse, library.programs)):
        for values in [*SMALL_INPUTS[::9], tuple(range(33, 0, -1))]:
            assert apply(word, values) == apply(rewritten, values)


def test_agreement_on_the_probes_is_not_enough():
    steps = [{"kind": "gather", "slices": slices} for slices in (":50", "::-1")]
    library = solver.compress_corpus(Lists(language=language_of(*steps)), ["s0 | s1", "s1 | s0", "s0"])
    assert library.programs == ("s0 | s1", "s1 | s0", "s0")


def test_a_stream_like_the_papers_gives_its_motifs():
    rng, stream = random.Random(0), []
    for _ in range(70):
        parts = [rng.choice(MOTIFS), rng.choice(BASE.steps).name][:: rng.choice([1, -1])]
        inputs = [tuple(rng.sample(range(20), length)) for length in (3, 4, 5, 6)]
        stream.append(Task(tuple(solver.Example(x, apply(BASE.parse(" | ".join(parts)), x)) for x in inputs)))
    library = solver.grow_library(Lists(), stream)
    assert all(any(solver.prove_equal(Lists(), motif, m.steps).equal for m in library.macros) for motif in MOTIFS)
    assert library.rounds[-1].mean_cost < library.rounds[0].mean_cost and library.rounds[-1].solved == 10


@pytest.fixture
def library(command, file):
    assert (
        command("compress", file("reverse | duplicate\n" * 3 + "double | swap_ends\n" * 3), "--out", "l.toml").status
        == 0
    )
    return solver.read_language("l.toml")


@pytest.mark.parametrize("engine", ["auto", "cpsat", "smt", "enumerate"])
def test_every_question_works_with_macros(library, engine):
    family, options = Lists(language=library), Options(engine)
    examples = [
        (x, apply(BASE.parse("reverse | duplicate | double | swap_ends"), x)) for x in [(1, 5, 2), (4, 3, 8, 6)]
    ]
    answer = VersionSpace(family, examples, options=options).fit(python=True)
    assert answer.cost == least_cost(library, examples, 3) == 2 and answer.determined is not None
    assert_proved(answer)
    exec(answer.python, names := {})
    assert names["rule"](examples[0][0]) == list(examples[0][1])
    assert solver.prove_equal(family, "m1 | m2", "duplicate | reverse | swap_ends | double", options=options).equal


def test_proofs_see_through_macros(library):
    answer = solver.prove_task(Lists(language=library, without=["duplicate"]), [((1, 2), (1, 2, 1, 2))])
    assert (answer.status, answer.depth, assert_proved(answer).bound) == ("impossible", None, "verified")
    assert solver.teach_rule(Lists(1, language=library), "m1").size == 1


def test_tasks_are_solved_first(command, file):
    tasks = [{"examples": [{"input": [1, 2, 4], "output": [5, 3, 2]}]}] * 3 + [{"examples": [[[1], [2]], [[1], [3]]]}]
    answer = command("compress", file(json.dumps(tasks)), "--json").json
    assert (answer["original_cost"], answer["cost"], answer["notes"]) == (6, 5, ["left out 1 task without a program"])
    assert "line 2: rule: unknown step" in command("compress", file("reverse\nrevers")).err
    assert "would overwrite" in command("compress", file("reverse"), "--out", "input.txt").err
    assert Path("input.txt").read_text() == "reverse"


@pytest.mark.parametrize(("steps", "message"), [("m", "unknown step"), ("identity", "expected 1 to")])
def test_a_bad_macro(steps, message):
    with pytest.raises(InputError, match=message):
        parse_language(f'[steps]\nflip = {{ kind = "sort" }}\nm = {{ kind = "macro", steps = "{steps}" }}')
