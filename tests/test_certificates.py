"""The cheapest certificate, against exhaustive search and the memo's figures."""

import heapq
import math
import random
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_proved, stored

import solver
from solver import Budget, Options, Table, find_certificate
from solver.core.data import Data
from solver.encodings.certificates.learner import Learner
from solver.encodings.certificates.points import Points
from solver.rules.certificates.objective import Objective, Sample
from solver.rules.certificates.structure import Type, bundled
from solver.rules.certificates.vocabulary import Atom

WORDS = list(product("ab", repeat=3))


def table_of(rows, labels):
    columns = [*(f"c{place}" for place in range(len(rows[0]))), "label"]
    return Table(
        [str(n + 1) for n in range(len(rows))], columns, [(*map(str, row), str(y)) for row, y in zip(rows, labels)]
    )


def function(number):
    return table_of(WORDS, [number >> place & 1 for place in range(8)])


def all_atoms(vocabulary):
    features = enumerate(vocabulary.features)
    return [Atom(place, sign, value) for place, f in features for sign in f.relations for value in f.values]


def cheapest_extensions(vocabulary, measured, longest, weigh):
    """The least weight of a conjunction for each set of points."""
    holds = {atom: frozenset(np.flatnonzero(atom.holds(measured)).tolist()) for atom in all_atoms(vocabulary)}
    if not vocabulary.contextual:
        holds = {a: s for s, a in {holds[a]: a for a in sorted(holds, key=lambda a: -weigh([a]))}.items()}
    found = {}
    for size in range(1, longest + 1):
        for atoms in (permutations if vocabulary.contextual else combinations)(holds, size):
            points = frozenset.intersection(*map(holds.get, atoms))
            found[points] = min(found.get(points, math.inf), weigh(atoms))
    return found


def labellings(extensions, size, labels, header, most=math.inf):
    """The least weight of each labelling of the points: shortest paths from the constants, by overwriting."""
    queue, settled = [(header, (label,) * size) for label in range(labels)], {}
    while queue:
        weight, labelling = heapq.heappop(queue)
        if labelling not in settled and weight <= most:
            settled[labelling] = weight
            for (points, price), label in product(extensions.items(), range(labels)):
                following = tuple(label if point in points else old for point, old in enumerate(labelling))
                if following not in settled:
                    heapq.heappush(queue, (weight * header * price, following))
    return settled


@cache
def on_words(name, pricing="flat"):
    structure = bundled(name).priced(pricing)
    measured = Sample.of(function(1), None, structure).measured
    return structure, labellings(cheapest_extensions(structure, measured, 3, structure.weight), 8, 2, 4)


@pytest.mark.parametrize("name", ["triple", "pair-plus-one"])
def test_all_functions_of_three_positions(name):
    structure, weights = on_words(name)
    for number in range(256):
        answer = find_certificate(function(number), type=structure)
        assert answer.status == "optimal"
        assert answer.certificate.weight == weights[tuple(number >> place & 1 for place in range(8))]


def test_the_memos_figures():
    costs = [math.log2(weight) for weight in on_words("triple")[1].values()]
    assert (sum(costs), max(costs)) == pytest.approx((5048.6828, 28.3399), abs=1e-4)
    others = [math.log2(weight) for weight in on_words("pair-plus-one")[1].values()]
    assert (sum(others) - sum(costs)) / 256 == pytest.approx(3.0331, abs=1e-4)
    single = [int(word == tuple("aab")) for word in WORDS]
    assert find_certificate(table_of(WORDS, single), type="triple").cost == pytest.approx(15.1699, abs=1e-4)
    assert find_certificate(table_of(WORDS, single), type="triple", noisy=True).cost == pytest.approx(8.1699, abs=1e-4)
    assert find_certificate(table_of(WORDS * 10, single * 10), type="triple", noisy=True).cost == pytest.approx(
        21.5098, abs=1e-4
    )
    numbers = [[value] for value in range(1, 9)]
    assert find_certificate(table_of(numbers, [v >= 5 for (v,) in numbers]), noisy=False).cost == pytest.approx(
        8.8074, abs=1e-4
    )
    assert find_certificate(table_of(numbers, [2 < v < 7 for (v,) in numbers]), noisy=False).cost == pytest.approx(
        13.6147, abs=1e-4
    )


@pytest.mark.parametrize(("target", "cost"), [("simple", 44.6113), ("legal", 102.5322)])
def test_tic_tac_toe(target, cost):
    boards, lines = list(product("xob", repeat=9)), bundled("tictactoe").lines

    def label(board):
        x, o = (any(board[a] == board[b] == board[c] == symbol for a, b, c in lines) for symbol in "xo")
        if target == "simple":
            return "X" if x else "O" if o else "none" if "b" in board else "draw"
        ends = {(1, 0, 1): "X", (0, 1, 0): "O", (0, 0, 1): "none" if "b" in board else "draw"}
        return ends.get((x, o, board.count("x") - board.count("o")), "none")

    answer = find_certificate(table_of(boards, list(map(label, boards))), type="tictactoe")
    assert (answer.status, answer.cost, answer.accuracy) == ("optimal", pytest.approx(cost, abs=1e-4), 1)
    assert answer.learner_cost >= answer.cost


@st.composite
def small_tables(draw):
    cells = st.sampled_from(
        [["p", "q"], ["p", "q", "r"], ["1", "2", "3", "4"], ["1", "2.5", "", "7"], ["k"], ["1", "?"]]
    )
    columns, labels = draw(st.lists(cells, min_size=1, max_size=3)), draw(st.sampled_from([2, 2, 3]))
    rng = random.Random(draw(st.integers(0, 10**6)))
    rows = list(dict.fromkeys(tuple(map(rng.choice, columns)) for _ in range(rng.randint(2, 11 - 2 * labels))))
    truth = [rng.randrange(labels) for _ in rows]
    repeats = draw(st.sampled_from([[1], [1, 2, 5], [3, 12, 30]]))
    pairs = [pair for pair in zip(rows, truth) for _ in range(rng.choice(repeats))]
    pairs += [(rng.choice(rows), rng.randrange(labels)) for _ in range(draw(st.sampled_from([0, 0, 1, 4])))]
    return table_of(*zip(*pairs))


def exhaustively(table, noisy=False, penalty=None, longest=4):
    """The least cost, by the definition, or None."""
    sample = Sample.of(table, None, None)
    distinct = {row: number for number, row in enumerate(dict.fromkeys(sample.table.rows))}
    measured = sample.measured[:, [sample.table.rows.index(row) for row in distinct]]
    size, labels = len(table.rows), len(sample.labels)
    weigh = (lambda atoms: 1) if penalty else sample.vocabulary.weight
    extensions = cheapest_extensions(sample.vocabulary, measured, longest, weigh)
    costs = []
    for labelling, weight in labellings(extensions, len(distinct), labels, 2 if penalty else 2 * labels).items():
        wrong = sum(labelling[distinct[row]] != label for row, label in zip(sample.table.rows, sample.truth.tolist()))
        if penalty:
            costs.append(wrong / size + penalty * (math.log2(weight) - 1))
        elif wrong * labels <= size * (labels - 1) * noisy:
            costs.append(math.log2(weight * ((size + 1) * math.comb(size, wrong) * (labels - 1) ** wrong) ** noisy))
    return min(costs, default=None)


engines = st.sampled_from(["auto", "auto", "auto", "enumerate", "cpsat"])


@settings(max_examples=settings().max_examples * 3)
@given(small_tables(), st.booleans(), engines)
def test_the_cheapest_certificate(table, noisy, engine):
    answer, least = find_certificate(table, noisy=noisy, options=Options(engine)), exhaustively(table, noisy)
    assert (answer.status, answer.cost) == (
        ("impossible", None) if least is None else ("optimal", pytest.approx(least))
    )


@settings(max_examples=settings().max_examples * 2)
@given(small_tables(), st.sampled_from([0.001, 0.01, 0.05, 0.2]), st.integers(1, 3), engines)
def test_the_least_penalised_error(table, penalty, atoms, engine):
    answer = find_certificate(table, penalty=penalty, max_atoms=atoms, options=Options(engine))
    assert (answer.status, answer.cost) == ("optimal", pytest.approx(exhaustively(table, False, penalty, atoms)))


@pytest.mark.parametrize("aim", [{"noisy": True}, {"noisy": False}, {"penalty": 0.02}])
@pytest.mark.parametrize("seed", range(6))
def test_searches_agree_without_their_first_guesses(aim, seed, monkeypatch):
    """On small tables the local search usually finds the optimum, which would hide a search that prunes too much."""
    rng = random.Random(seed)
    rows = list({tuple(rng.choices("pqr", k=3)): 0 for _ in range(14)}) * 4
    table = table_of(
        rows, [(a == "p" and b != "q") or (c == "r" and a == "qr"[seed % 2]) or a + b + c == "qqq" for a, b, c in rows]
    )
    expected = find_certificate(table, **aim, options=Options("cpsat"))
    monkeypatch.setattr("solver.encodings.certificates.improving.LocalSearch.round", lambda self: None)
    monkeypatch.setattr("solver.questions.certifying.learnt", lambda best: None)
    answer = find_certificate(table, **aim)
    assert (answer.status, answer.cost) == (expected.status, pytest.approx(expected.cost))


@given(small_tables(), st.sampled_from([{"noisy": True}, {"noisy": False}, {"penalty": 0.03}]), st.integers(0, 40))
def test_a_stopped_search_has_a_true_bound(table, aim, work):
    answer, least = (
        find_certificate(table, **aim, options=Options(budget=Budget(work=work))),
        exhaustively(table, **aim, longest=2 if "penalty" in aim else 4),
    )
    if least is not None:
        assert answer.lower_bound - 1e-9 <= least <= (math.inf if answer.cost is None else answer.cost + 1e-9)


@pytest.mark.parametrize("number", [1, 23, 105, 24, 150])
def test_z3_and_proofs(number):
    answer = find_certificate(function(number), type="triple")
    assert find_certificate(function(number), type="triple", options=Options("smt")).cost == answer.cost
    assert assert_proved(answer).bound == "re-solved"


def test_false_proofs():
    table = table_of(WORDS * 9, [word.count("a") > 1 for word in WORDS] * 9)
    proof = stored(find_certificate(table, type="triple"))
    cheap = proof | {"claim": proof["claim"] | {"cost": 9.0, "lower_bound": 9.0}}
    assert "costs" in solver.check_proof(cheap).failure
    wrong = proof | {"witness": proof["witness"] | {"else": proof["witness"]["rules"][0]["then"]}}
    assert "mistakes" in solver.check_proof(wrong).failure
    proof["witness"]["rules"] *= 2
    proof["claim"] |= dict.fromkeys(["cost", "lower_bound"], math.log2(4 * (4 * 96) ** 2))
    assert "cheaper" in solver.check_proof(proof).failure
    conflict = find_certificate(table_of(WORDS + WORDS[:1], [0] * 8 + [1]), type="triple")
    assert (conflict.status, conflict.conflict, assert_proved(conflict).bound) == ("impossible", ("1", "9"), "verified")
    assert solver.check_proof(stored(conflict) | {"witness": {"rows": [1, 8]}}).valid is False


@given(
    st.sampled_from(["triple", "pair-plus-one"]),
    st.lists(st.sampled_from([0, 1, None]), min_size=8, max_size=8),
    st.sampled_from([0, 1, 3, 5, 8]),
)
def test_rivals(name, labels, slack):
    structure, weights = on_words(name)
    labels[0], labels[5] = 0, 1
    known = {place: label for place, label in enumerate(labels) if label is not None}
    answer = find_certificate(
        table_of([WORDS[place] for place in known], list(known.values())), type=structure, slack=slack
    )
    fitting = [weight for f, weight in weights.items() if all(f[place] == label for place, label in known.items())]
    assert answer.determined == (sum(weight <= min(fitting) * 2**slack for weight in fitting) == 1)
    if answer.rival:
        point = Table(["1"], list(answer.separating_input), [list(answer.separating_input.values())])
        assert answer.certificate.predict(point) == [answer.separating_outputs[0]] != [answer.separating_outputs[1]]


@given(st.integers(0, 255), st.sampled_from(["triple", "pair-plus-one"]))
def test_prices_by_orbits(number, name):
    structure, weights = on_words(name, "orbits")
    assert (
        find_certificate(function(number), type=structure).certificate.weight
        == weights[tuple(number >> k & 1 for k in range(8))]
    )


@pytest.mark.parametrize("pricing", ["flat", "orbits"])
def test_krafts_inequality(pricing):
    """Whatever came before, the atoms take half of the code space: the other half is for a rule's last atom."""
    board = bundled("tictactoe").priced(pricing)
    atoms = all_atoms(board)
    assert len(atoms) == 695 and len(list(board.symmetry.permutations())) == 8
    for before in [[], *([atom] for atom in atoms[:27:3]), [atoms[0], atoms[6]], [atoms[-300]]]:
        assert sum(Fraction(board.weight(before), board.weight([*before, atom])) for atom in atoms) == Fraction(1, 2)
        assert all(board.weight([*before, a]) >= board.weight(before) * board.features[a.feature].weight for a in atoms)


def test_the_learner_is_right_on_all_it_has_seen_and_mostly_optimal():
    structure, weights = on_words("triple")
    rng, optimal = random.Random(0), 0
    for number in range(0, 256, 4):
        sample, found = Sample.of(function(number), None, structure), []
        points = Points(sample, Objective(8, 2))
        for _ in range(10):
            (learner := Learner(points, Budget())).learn(np.array(rng.sample(range(8), 8)))
            assert sample.errors(learner.certificate()) == 0
            found.append(learner.certificate().weight)
        optimal += min(found) == weights[tuple(number >> place & 1 for place in range(8))]
        learner = Learner(points, Budget())
        for point in range(8):
            learner.observe(point)
            assert (learner.certificate().classify(sample.measured) == sample.truth)[: point + 1].all()
    assert optimal >= 0.92 * 64


def test_profiles_of_many_symbols():
    structure = Type(Data({"symbols": list("abcdefghijklmnop"), "positions": 4, "lines": [[0, 1], [2, 3]]}))
    measured = structure.measure(Table(["1"], list("wxyz"), [list("pamm")]))
    shown = {f.name: f.words[measured[k, 0]] for k, f in enumerate(structure.features) if f.name.startswith("line[")}
    assert shown == {"line[0,1]": "ap", "line[2,3]": "mm"}


def test_mushroom(data):
    answer = find_certificate(
        solver.read_table(data / "tables/mushroom/mushroom.csv"), label="Poisonous/Edible", noisy=False
    )
    assert (answer.status, answer.cost) == ("optimal", pytest.approx(73.4807, abs=1e-4))
