"""Brute-force twins and strategies that several test files use."""

import json
from itertools import combinations

from hypothesis import strategies as st

from solver import Options, Table, check_proof

engines = st.sampled_from(["auto", "cpsat", "smt", "enumerate"])


def subsets(size):
    return (subset for count in range(size + 1) for subset in combinations(range(size), count))


def table_of(rows):
    columns = [f"c{column}" for column in range(len(rows[0]))]
    return Table([f"r{number}" for number in range(len(rows))], columns, [list(map(str, row)) for row in rows])


def matrices(labels, height=8, width=5):
    return st.integers(1, width).flatmap(
        lambda size: st.lists(st.tuples(*[st.integers(0, labels - 1)] * size), min_size=1, max_size=height)
    )


def stored(answer):
    """The answer's proof, as it comes back from a file."""
    return json.loads(json.dumps(answer.proof()))


def assert_proved(answer):
    verdict = check_proof(stored(answer), options=Options())
    assert verdict.valid is True, verdict
    return verdict
