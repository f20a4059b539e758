"""Puts the arguments together. Each names the examples that it rests on."""

from collections.abc import Callable, Sequence

from solver.checker.review import require
from solver.checker.unreachable import arrangements
from solver.checker.unreachable.invariants import check_invariant
from solver.checker.unreachable.lengths import check_lengths
from solver.core.data import Data
from solver.core.run import Run
from solver.core.task import Example, contradiction
from solver.rules.lists.language import Language
from solver.rules.lists.measures import length_measures, map_measures
from solver.rules.lists.split import Case, cases

Argument = Callable[[Data, Language, Sequence[Example], Run], str]


def check_unreachable(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    """Why no program of any length fits, in words. A false argument is refuted."""
    sound = not language.general or certificate["argument"].value == "contradiction"
    require(sound, "the argument does not hold for steps that take parameters or look at the input")
    return _argue(_ABOUT_THE_TASK, certificate, language.primitive(), examples, run)


def check_case(certificate: Data, language: Language, case: Case, run: Run) -> str:
    """Why no program with this value map fits."""
    if certificate["argument"].value == "value-map":
        require(case.sources, "the outputs are empty, so they say nothing about the value map")
        return check_invariant(certificate, map_measures(language, case.sources, case.images), run)
    require(not language.filters, "an argument about moving elements does not hold with a filter")
    return _argue(_ABOUT_MOVES, certificate, language, case.examples, run)


def _argue(
    arguments: dict[str, Argument], certificate: Data, language: Language, examples: Sequence[Example], run: Run
) -> str:
    check = arguments[certificate["argument"].choice("argument", arguments)]
    used = certificate["examples"].all_of(int)
    require(used and 0 <= min(used) <= max(used) < len(examples), "the argument rests on an example that is not there")
    return check(certificate, language, [examples[index] for index in used], run)


def _check_contradiction(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    require(contradiction(examples), "no input has two outputs")
    return "one input has two outputs"


def _check_length_invariant(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    return check_invariant(certificate, length_measures(language, examples), run)


def _check_all_states(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    count = arrangements.exhaust(examples, lambda _: language.steps, run)
    return f"the steps lead to only {count:,} {'state' if count == 1 else 'states'}, and none of them is the output"


def _check_split(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    require(language.transparent, "a step is neither an increasing map, a filter nor a way of moving elements")
    given = {entry["sources"].all_of(int): entry for entry in certificate["cases"].each()}
    reasons = []
    for case in cases(examples, run.budget):
        mapping = " and ".join(f"{source} to {image}" for source, image in zip(case.sources, case.images))
        require(case.sources in given, f"there is no argument for the value map that takes {mapping}")
        reason = check_case(given[case.sources], language, case, run)
        unchanged = case.sources == case.images
        reasons.append(reason if unchanged else f"if the values go from {mapping}, then {reason}")
    if not reasons:
        return (
            "the steps change all values by one map a * v + b, with a whole a > 0, and none gives the outputs' values"
        )
    more = f"; and likewise for {len(reasons) - 3} more value maps" if len(reasons) > 3 else ""
    return "; ".join(reasons[:3]) + more


_ABOUT_THE_TASK: dict[str, Argument] = {
    "contradiction": _check_contradiction,
    "lengths": check_lengths,
    "length-invariant": _check_length_invariant,
    "all-states": _check_all_states,
    "split": _check_split,
}
_ABOUT_MOVES: dict[str, Argument] = {
    "order": arrangements.check_order,
    "positions": arrangements.check_positions,
    "survivors": arrangements.check_survivors,
    "copies": arrangements.check_copies,
    "states": arrangements.check_states,
    "group": arrangements.check_group,
}
