"""String rules: the search against brute force, what it declines, and text that stays text."""

import json
import math
import random
from itertools import combinations, product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_proved, stored

import solver
from solver import InputError, Options, Strings, VersionSpace
from solver.core.run import Run
from solver.encodings.strings.rows import Rows
from solver.encodings.strings.search import SKELETONS
from solver.models.ordering import Recorded
from solver.rules.strings import stages, text
from solver.rules.strings.grammar import KINDS, Clause, Code, Rule, Stage, holds, measured
from solver.rules.strings.grammar import Test as Check

RULES = [
    "sum mod 3 = 1",
    "slice(3, 11) | sum mod 2 = 0",
    "slice(0, n/2) | sum > 4",
    "pick(1, 4, 9, 13, 17) | sum mod 2 = 1",
    "pick(0, 5, 6, 12, 19) | sum > 2",
    "pick(2, 3, 8, 15) | sum mod 3 != 1",
    'count("11010") > 0',
    'count("011") mod 2 = 1',
    'slice(-3, n) | count("101") > 0',
    "differs(reverse) | sum <= 8",
    "local(110, ring) | local(110, ring) | sum > 11",
    "number(2, 0) mod 7 = 0",
    "longest_run > 4",
    'excess("1", "0") > 0',
    'count("0000") > 0 and sum mod 2 = 1',
    "runs > 12 or slice(0, 4) | sum = 1",
]


def labelled(rule, size=160, length=20, seed=0):
    rng, parsed = random.Random(seed), text.parse(rule)
    texts = ["".join(rng.choices("01", k=length)) for _ in range(size)]
    return [(x, "yes" if holds(parsed, x) else "no") for x in texts]


@pytest.mark.parametrize("rule", RULES)
def test_a_planted_rule_is_learnt(rule):
    answer = VersionSpace(Strings(), labelled(rule)).fit(rival=False, test=labelled(rule, seed=1), python=True)
    assert (answer.status, answer.test_accuracy) == ("optimal", 1)
    assert answer.cost <= Code(2, 20).of_rule(text.parse(rule)) + 1e-6
    assert text.show(text.parse(rule)) == rule
    exec(answer.python, names := {})
    assert all(names["rule"](x) == y for x, y in labelled(rule, seed=2))


words = st.sampled_from(["01", "01", "0123456789", "ab()", "u1v23"]).flatmap(
    lambda alphabet: st.lists(st.text(alphabet, max_size=7), min_size=2, max_size=8)
)


@settings(max_examples=settings().max_examples // 2)
@given(words)
def test_each_skeleton_measures_as_the_interpreter_does(texts):
    code = Code(len(set("".join(texts))), max(map(len, texts)))
    rows = Rows(texts, [place % 2 == 0 for place in range(len(texts))], code, 0, Run())
    rows.cap = 36
    for block in (block for skeleton in SKELETONS.values() for block in skeleton(rows)):
        for place in range(0, len(block.bits), 1 + len(block.bits) // 20):
            measure = block.measure(place)
            assert block.values[place].tolist() == [measured(measure, x) for x in texts], measure
            assert block.bits[place] == pytest.approx(code.of_measure(measure))


@given(st.integers(0, 10**6), st.integers(0, 2), st.sampled_from(["auto", "auto", "smt"]))
def test_no_set_of_positions_is_missed(seed, errors, engine):
    rng = random.Random(seed)
    texts = rng.sample(["".join(word) for word in product("01", repeat=6)], 24)
    sets = [own for size in range(1, 7) for own in combinations(range(6), size)]
    checks = [Check("mod", 1, 2), *(Check(">", k) for k in range(5))]
    rules = [
        Rule((Clause((Stage("pick", s), Stage("sum")), c, no),)) for s in sets for c in checks for no in (False, True)
    ]
    planted = rng.choice(rules)
    examples = [(x, holds(planted, x) != (place < errors)) for place, x in enumerate(texts)]
    if len({label for _, label in examples}) == 2:
        space = VersionSpace(Strings(margin=-100), examples, errors=errors, options=Options(engine))
        least = min(space.family.cost(rule) for rule in rules if len(space.family.misses(rule, examples)) <= errors)
        assert space.cheapest().lower_bound <= least + 1e-6


def test_the_code_is_prefix_free():
    code = Code(2, 20)
    assert sum(2.0**-kind.bits for kind in KINDS.values()) <= 1
    checks = [Check(sign, k) for sign in "=>" for k in range(-300, 300)] + [Check("prime"), Check("square")]
    checks += [Check("mod", r, m) for m in range(2, 200) for r in range(m)]
    assert sum(2**-check.bits for check in checks) <= 1
    ends = [0, "n", "n/2", *range(1, 20), *range(-19, 0)]
    assert sum(2 ** -code.of_stage(Stage("slice", pair)) for pair in product(ends, repeat=2)) <= 2**-3
    assert sum(math.comb(20, size) * 2 ** -code.of_pick(size) for size in range(1, 21)) <= 2**-4


@given(st.integers(-5, 10**5) | st.integers(2**60, 2**70))
def test_primes(number):
    assert stages.prime(number) == sympy.isprime(number) and stages.prime(sympy.nextprime(number))


@pytest.mark.parametrize(("size", "length", "status"), [(100, 100, "impossible"), (40, 100, "unknown")])
def test_noise_gets_no_rule(size, length, status):
    rng = random.Random(size)
    answer = VersionSpace(Strings(), [("".join(rng.choices("01", k=length)), k % 2) for k in range(size)]).fit()
    assert answer.rule is None and answer.status in (status, "impossible")


@pytest.mark.parametrize("rule", ['count("11010") > 0', "pick(1, 9, 13) | sum mod 2 = 1", "sum > 10"])
def test_wrong_labels(rule):
    examples = [(x, {"yes": "no", "no": "yes"}[y] if k % 20 == 0 else y) for k, (x, y) in enumerate(labelled(rule))]
    answer = VersionSpace(Strings(), examples, errors=8).fit(test=labelled(rule, seed=1))
    assert (answer.test_accuracy, answer.given_up) == (1, tuple(range(1, 161, 20)))
    assert_proved(answer)


def test_bounds_on_the_error():
    examples = labelled("sum mod 2 = 1", 200)
    occam = VersionSpace(Strings(), examples).cheapest()
    assert (occam.bound, occam.error_bound) == ("Occam", pytest.approx((9 * math.log(2) + math.log(20)) / 200))
    held = VersionSpace(Strings(), examples, holdout=0.5).cheapest()
    assert (held.bound, held.holdout_accuracy, held.rule) == ("validation", 1, occam.rule)
    assert math.log(20) / 100 <= held.error_bound <= math.log(100) / 100


def test_false_proofs():
    proof = stored(VersionSpace(Strings(), labelled("sum mod 2 = 1")).fit())
    assert solver.check_proof(proof).valid
    for part, change in [("witness", {"rule": "sum > 3"}), ("claim", {"cost": 5}), ("claim", {"lower_bound": 9})]:
        assert solver.check_proof(proof | {part: proof[part] | change}).valid is False


@given(st.dictionaries(st.sampled_from([*SKELETONS, "other"]), st.floats()) | st.sampled_from(["heuristic", "random"]))
@settings(max_examples=8)
def test_an_ordering_changes_no_cost(order):
    order = order if isinstance(order, str) else Recorded(order)
    answer = VersionSpace(Strings(), labelled("slice(3, 11) | sum mod 2 = 0"), order=order).cheapest()
    assert (answer.status, answer.rule) == ("optimal", "slice(3, 11) | sum mod 2 = 0")


def test_text_stays_text(command, file):
    rng = random.Random(0)
    texts = ["", *("".join(rng.choices("{}[]'\\", k=rng.randint(1, 9))) for _ in range(80))]
    labels = ['it\'s "odd"' if "'\\" in x else "007" for x in texts]
    csv = "x,y\n" + "".join(f'{x},"{y.replace(chr(34), chr(34) * 2)}"\n' for x, y in zip(texts, labels))
    document = json.dumps({"examples": [{"input": x, "output": y} for x, y in zip(texts, labels)]})
    for path, flags in [(file(csv, "t.csv"), []), (file(document, "t.json"), ["--family", "strings"])]:
        answer = command("fit", path, *flags, "--predict", "['\\]", "--predict", "", "--python", "--json").json
        assert answer["predictions"] == ['it\'s "odd"', "007"]
        exec(answer["python"], names := {})
        assert list(map(names["rule"], texts)) == labels


def test_zeros_and_long_numbers_survive(file):
    rows = [("0011", "a"), ("9" * 100, "b")]
    assert solver.read_task(file("x;y\n0011;a\n" + "9" * 100 + ";b\n")).examples == tuple(rows)
    assert solver.read_task(file("note,Y,X\n1 2,a,0011\n,b," + "9" * 100)).examples == tuple(rows)
    assert solver.read_task(file("0011 -> a\n" + "9" * 100 + " -> b\n"), as_text=True).examples == tuple(rows)
    assert solver.read_task(file('x,y\n"[1, 2]","[2, 1]"\n')).examples == (((1, 2), (2, 1)),)


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        ("x,y\n01,a\n10,a\n", 2, "these examples have 1"),
        ("x,y\n01,a\n10,b\n11,c\n", 2, "these examples have 3"),
        ("x,y\n01,a\n10,b\n01,b\n", 0, "example 1 (01 -> a) and example 3 (01 -> b)"),
        ("x,y\n01,a\n10,\n", 2, "example 2: expected a label"),
        ("x,y\n1.01E+99,a\n10,b\n", 2, "line 2: a spreadsheet has rounded"),
        ("x,y\n,a\n0,b\n", 0, "no rule fits"),
    ],
)
def test_odd_input(command, file, content, status, message):
    outcome = command("fit", file(content))
    assert outcome.status == status and message in outcome.out + outcome.err


@pytest.mark.parametrize(
    "rule", ["summ > 1", "sum", "sum mod 1 = 0", "pick(-1) | sum > 0", "local(256, zero) | sum > 0", "sum > 0 but"]
)
def test_a_bad_rule(rule):
    with pytest.raises(InputError):
        text.parse(rule)


def test_the_papers_tasks(data):
    for path in sorted(data.glob("string-tasks/*.train.csv")):
        test = solver.read_task(str(path).replace(".train.", ".test.")).examples[:100]
        answer = VersionSpace(Strings(), solver.read_task(path).examples).fit(test=test)
        assert answer.test_accuracy == (None if "sha256" in path.name else 1), path.name
        assert "palindrome" not in path.name or answer.rival == "differs(reverse) | sum <= 0"
