"""Checks claims about permutations."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from solver.checker.fits import check_witnesses, examples_in
from solver.checker.hitting import check_bound, differing, pair_in
from solver.checker.review import Review, claimed_bound, require
from solver.core import limits
from solver.core.answer import counted
from solver.core.data import Data
from solver.core.task import Example
from solver.rules import permutation


class _Words:
    def __init__(self, problem: Data) -> None:
        self.arity = problem["arity"].whole(1, limits.ARITY)

    def read(self, word: Data) -> tuple[Any, ...]:
        if not set(map(type, word.of(list))) <= {int, str, bool}:
            raise word.error("expected a list of symbols")
        require(len(word.value) == self.arity, f"{word.path} does not have {counted(self.arity, 'element')}")
        return tuple(word.value)

    def codes(self, examples: Sequence[Example], side: int = 0) -> list[tuple[Any, ...]]:
        """For each position, the symbols that the examples put there."""
        return list(zip(*(example[side] for example in examples))) or [()] * self.arity

    def count(self, examples: Sequence[Example]) -> int:
        codes = Counter(self.codes(examples))
        return math.prod(map(math.factorial, codes.values())) if codes == Counter(self.codes(examples, 1)) else 0


def check_teaching(review: Review) -> None:
    problem, claim = review.proof["problem"], review.proof["claim"]
    words = _Words(problem)
    given = examples_in(problem["given"], words.read)
    pool = examples_in(problem["pool"], words.read) if "pool" in problem.value else None
    alphabet = problem["alphabet"].whole(1) if pool is None else 0
    source = f"over {counted(alphabet, 'symbol')}" if pool is None else "from the pool"
    subject = f"the permutation of {counted(words.arity, 'position')}"
    if claim["status"].value == "impossible":
        review.claim = f"no examples {source} identify {subject}"
        left = words.count(given + (pool or []))
        require(left == 0 or (left > 1 and alphabet <= 1), "some examples do identify it")
        review.mark("witness", "verified")
        why = "Two positions hold equal symbols in every example that there can be, so swapping them goes unseen."
        review.mark("bound", "verified", why if left else "No permutation fits the examples.")
        return

    size, needed = claim["size"].whole(), claim["lower_bound"].whole()
    review.claim = f"{subject} is taught by {counted(size, 'example')} {source}, and not by fewer than {needed}"
    target, examples = problem["target"].all_of(int), examples_in(review.proof["witness"]["examples"], words.read)
    require(sorted(target) == list(range(words.arity)), "the target is not a permutation")
    require(len(examples) == size, f"there are {counted(len(examples), 'example')}, not {size}")
    for number, (word, image) in enumerate(examples + given + (pool or []), 1):
        require(permutation.apply(target, word) == image, f"example {number} does not follow the target")
    if pool is None:
        symbols = {symbol for example in examples for symbol in example.input}
        require(all(type(s) is int and 1 <= s <= alphabet for s in symbols), "a symbol is outside the alphabet")
    else:
        require(set(examples) <= set(pool), "an example is not in the pool")
    require(words.count(given + examples) == 1, "two positions hold equal symbols in every example")
    why = "The examples follow the target, and no two positions hold equal symbols in all, so no other order fits."
    review.mark("witness", "verified", why)

    bound, starts = claimed_bound(claim, size), words.codes(given)
    if pool is None:
        alike = max(Counter(starts).values())
        codes = min(alphabet, alike) ** min(bound - 1, alike.bit_length()) if bound else 0
        require(codes < alike, f"{counted(bound - 1, 'example')} would do")
        why = f"{counted(bound - 1, 'example')} give only {counted(codes, 'code')} for {alike} positions to tell apart."
        review.mark("bound", "verified", f"By counting: {why}" if bound else "Nothing is fewer than 0.")
        return
    cells = words.codes(pool)

    def constraint(origin: Data) -> set[int]:
        first, second = pair_in(origin, words.arity)
        require(starts[first] == starts[second], f"the given examples already tell {origin.path} apart")
        return differing(cells[first], cells[second])

    what = "Any choice needs an example in which each listed pair of positions differs."
    check_bound(review, review.proof["bound"], bound, [1] * len(pool), constraint, what)


def check_fit(review: Review) -> None:
    problem, claim = review.proof["problem"], review.proof["claim"]
    words = _Words(problem)
    examples = examples_in(problem["examples"], words.read)
    impossible = claim["status"].choice("status", ("optimal", "impossible")) == "impossible"
    review.claim = (
        "no permutation fits" if impossible else f"the permutation {review.proof['witness']['rule'].value} fits"
    )
    if impossible:
        review.mark("witness", "verified")
    else:
        check_witnesses(review, examples, permutation.parse, permutation.apply, words.read)
        bits = math.lgamma(words.arity + 1) / math.log(2)
        costs = [claim[key].value for key in ("cost", "lower_bound", "rival_limit") if claim[key].value is not None]
        require(all(type(c) in (int, float) and bits - 1e-6 < c < bits + 1e-6 for c in costs), "a cost is not log2(n!)")
    expected = {key: claim[key].value for key in ("status", "determined", "count") if claim[key].value is not None}
    if problem["errors"].whole():
        review.compare_with_second_engine(expected)
        return
    left = words.count(examples)
    found = {"status": "optimal" if left else "impossible", "determined": left == 1, "count": left}
    for key, value in expected.items():
        require(found[key] == value, f"by counting, {key} is not {value}")
    why = "Positions can trade places exactly when they hold equal symbols in every example, which gives the count."
    review.mark("bound", "verified", why)
