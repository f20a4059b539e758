"""Checks that a string rule fits and costs what is claimed. That none is cheaper is no part of the proof."""

import math
from typing import Any

from solver.checker.fits import check_witnesses, examples_in
from solver.checker.review import Review, require
from solver.core.task import contradiction
from solver.rules.strings.grammar import Code, Rule, holds
from solver.rules.strings.text import parse


def check_fit(review: Review) -> None:
    problem, claim = review.proof["problem"], review.proof["claim"]
    examples = examples_in(
        problem["examples"], lambda data: data.value if isinstance(data.value, int) else data.of(str)
    )
    labels, texts = problem["labels"].of(list), [example["input"].of(str) for example in problem["examples"].each()]
    if claim["status"].choice("status", ("feasible", "impossible")) == "impossible":
        review.claim = "no rule fits the examples"
        require(contradiction(examples) and not problem["errors"].whole(), "no string has two labels")
        review.mark("witness", "verified", "One string has two labels.")
        review.mark("bound", "verified")
        return
    review.claim = f"{review.proof['witness']['rule'].of(str)} fits, and costs {claim['cost'].real():.2f} bits"
    sizes = [size.whole(0, 2**32) for size in problem["code"].each()]
    require(len(labels) == len(sizes) == 2, "there are not two labels, and two sizes for the code")
    require(sizes[0] >= len(set().union(*texts)) and sizes[1] >= max([0, *map(len, texts)]), "the code is too small")
    require(not claim["lower_bound"].value and not claim["determined"].value, "it claims more than a fit and a rival")

    def label(rule: Rule, given: str) -> Any:
        return None if (outcome := holds(rule, given)) is None else labels[outcome]

    rule, _ = check_witnesses(review, examples, parse, label, lambda data: data.of(str))
    require(math.isclose(bits := Code(*sizes).of_rule(rule), claim["cost"].real()), f"the rule costs {bits}")
    review.mark("bound", "verified", "The proof claims no bound.")
