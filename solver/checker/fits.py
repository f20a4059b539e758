"""The part of checking a fit that is the same for every family: running the rule and its rival."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from solver.checker.review import Review, require
from solver.core.data import Data
from solver.core.errors import at
from solver.core.task import Example

Rule = TypeVar("Rule")


def examples_in(listed: Data, read: Callable[[Data], Any]) -> list[Example]:
    return [Example(read(example["input"]), read(example["output"])) for example in listed.each()]


def check_witnesses(
    review: Review,
    examples: Sequence[Example],
    parse: Callable[[str], Rule],
    apply: Callable[[Rule, Any], Any],
    read: Callable[[Data], Any],
) -> tuple[Rule, Rule | None]:
    """The rule, and the rival if the proof claims one."""
    witness, errors = review.proof["witness"], review.proof["problem"]["errors"].whole()

    def fitting(key: str) -> Rule:
        text = witness[key].of(str)
        with at(f"witness.{key}"):
            rule = parse(text)
        missed = [number for number, (given, wanted) in enumerate(examples, 1) if apply(rule, given) != wanted]
        require(len(missed) <= errors, f"the {key} {text} does not fit example {missed[-1] if missed else ''}")
        return rule

    rule, rival = fitting("rule"), None
    if review.proof["claim"]["determined"].value is False:
        rival, given = fitting("rival"), read(witness["separating_input"])
        require(apply(rule, given) != apply(rival, given), "the rule and its rival agree on the separating input")
        review.explanation.append("The rival fits too, and differs from the rule on the separating input.")
    review.mark("witness", "verified", "The rule was run on each example, and fits.")
    return rule, rival
