import copy
from itertools import combinations, product

import pytest
from support import stored, table_of

import solver
from solver import Budget, InputError, Options, check_proof
from solver.rules.lists.loading import parse_language

TABLE = table_of([(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0), (1, 1, 1)])
EDGES = solver.Cover.of({f"t{v}": [edge for edge in combinations(range(5), 2) if v in edge] for v in range(5)})
POOL = [(word, word[::-1]) for word in product([1, 2], repeat=3)]
FEW = parse_language("""[steps]
reverse = { kind = "gather", slices = "::-1" }
sort_desc = { kind = "sort", descending = true }
increment = { kind = "map", value = "v + 1" }""")
ANSWERS = {
    "permutation": lambda: solver.teach_permutation(5, 2),
    "one symbol": lambda: solver.teach_permutation(3, 1),
    "pool": lambda: solver.teach_permutation(pool=POOL),
    "fit": lambda: solver.VersionSpace(solver.Permutations(), POOL[1:2]).fit(),
    "concept": lambda: solver.teach_concept(TABLE, "r4"),
    "all": lambda: solver.teach_all(TABLE),
    "identify": lambda: solver.identify(TABLE),
    "dimensions": lambda: solver.dimensions(TABLE),
    "cover": lambda: solver.minimise_suite(EDGES),
    "cover apart": lambda: solver.minimise_suite(EDGES, identify=True),
    "list fit": lambda: solver.VersionSpace(solver.Lists(1, language=FEW), [([1], [1])]).fit(count=True),
    "list equality": lambda: solver.prove_equal(solver.Lists(language=FEW), "reverse", "sort_desc"),
    "list lesson": lambda: solver.teach_rule(solver.Lists(1, language=FEW, max_length=3), "reverse"),
    "by lengths": lambda: solver.prove_task(solver.Lists(language=FEW), [([1, 2], [1, 2, 1])]),
    "by value map": lambda: solver.prove_task(solver.Lists(language=FEW), [([1, 2], [0, 1])]),
    "by states": lambda: solver.prove_task(solver.Lists(language=FEW), [([1, 2, 3], [2, 1, 3])]),
}


def leaves(document, path=()):
    yield path
    children = (
        document.items() if isinstance(document, dict) else enumerate(document) if isinstance(document, list) else ()
    )
    for key, child in children:
        yield from leaves(child, (*path, key))


def changed(proof, path, change):
    proof = copy.deepcopy(proof)
    parent = proof
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = change(parent[path[-1]])
    return proof


def outcome(proof):
    try:
        return check_proof(proof).valid
    except InputError:
        return "unreadable"


@pytest.mark.parametrize("name", ANSWERS)
def test_no_change_to_a_claim_is_accepted(name):
    proof = stored(ANSWERS[name]())
    assert outcome(proof) is True
    flipped = {"optimal": "impossible", "impossible": "optimal"}
    for path in leaves(proof["claim"], ("claim",)):
        for change in (
            lambda value: value + 1 if type(value) in (int, float) else flipped.get(str(value), value),
            lambda value: value - 1 if type(value) in (int, float) else not value if type(value) is bool else value,
        ):
            if (tampered := changed(proof, path, change)) != proof:
                assert outcome(tampered) is not True, path


@pytest.mark.parametrize("name", ANSWERS)
def test_damage_never_crashes_the_checker(name):
    proof = stored(ANSWERS[name]())
    for path in list(leaves(proof))[1:250]:
        for junk in (None, -1, 10**30, "x", [], [[]], {}):
            assert outcome(changed(proof, path, lambda _, junk=junk: junk)) in (True, False, "unreadable")


def test_a_larger_suite_cannot_be_passed_off_as_optimal():
    proof = stored(solver.minimise_suite(EDGES))
    proof["witness"]["chosen"] = proof["problem"]["tests"]
    proof["claim"] |= {"size": 5, "cost": 5, "lower_bound": 5}
    assert "prove only" in check_proof(proof).failure
    proof["bound"]["certificate"] = {"scale": 1, "weights": [[0, 1000]]}
    assert "prove only" in check_proof(proof).failure
    proof["bound"]["certificate"] = None
    assert "less than 5" in check_proof(proof).failure


def test_an_extra_example_cannot_be_passed_off_as_needed():
    proof = stored(solver.teach_permutation(4, 2))
    proof["witness"]["examples"] += proof["witness"]["examples"][:1]
    proof["claim"] |= {"size": 3, "lower_bound": 3}
    assert check_proof(proof).failure == "2 examples would do"


def test_a_limit_leaves_the_proof_unverified():
    verdict = check_proof(stored(solver.minimise_suite(EDGES)), options=Options(budget=Budget(work=1)))
    assert (verdict.valid, verdict.witness, verdict.bound, verdict.exit_status) == (None, "verified", "unverified", 3)
