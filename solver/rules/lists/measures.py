"""Numbers that describe a state, and how each step may change them, as derived from the declarations."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from solver.core.task import Example
from solver.rules.lists.expression import Expression, substitute
from solver.rules.lists.formulas import length_formula
from solver.rules.lists.language import Language
from solver.rules.lists.steps import Step, Values


class Measures(NamedTuple):
    """`steps` relate each variable, such as `n1`, to its value after the step, `n1_`."""

    meaning: str
    variables: tuple[str, ...]
    start: Values
    goal: Values
    steps: dict[str, Expression]


def every(conditions: Iterable[Expression]) -> Expression:
    return _tree(list(conditions), 1)


def some(conditions: Iterable[Expression]) -> Expression:
    return _tree(list(conditions), 0)


def _tree(conditions: list[Expression], empty: int) -> Expression:
    if len(conditions) < 2:
        return conditions[0] if conditions else empty
    left, right = _tree(conditions[: len(conditions) // 2], empty), _tree(conditions[len(conditions) // 2 :], empty)
    return ("if", left, right, 0) if empty else ("if", left, 1, right)


def needed_lengths(language: Language, examples: Sequence[Example]) -> Values:
    """A list that is ever shorter than this cannot become the output: only a scan adds to two or more values."""
    scans = any(step.kind == "scan" for step in language.steps)
    return tuple(0 if scans or (different := len(set(wanted))) < 2 else different for _, wanted in examples)


def length_measures(language: Language, examples: Sequence[Example]) -> Measures:
    names = tuple(f"n{number}" for number in range(1, len(examples) + 1))
    floors = [(">=", f"{name}_", needed) for name, needed in zip(names, needed_lengths(language, examples))]
    steps = {step.name: every([*(_length_change(step, name) for name in names), *floors]) for step in language.steps}
    start, goal = (tuple(len(example[side]) for example in examples) for side in (0, 1))
    return Measures(f"the lengths of the lists ({', '.join(names)})", names, start, goal, steps)


def _length_change(step: Step, name: str) -> Expression:
    if step.gather:
        return "==", f"{name}_", substitute(length_formula(step.gather), {"n": name})
    if step.kind == "fold":
        return "==", f"{name}_", ("min", name, 1) if step.start is None else 1
    return "<=" if step.kind == "filter" else "==", f"{name}_", name


def map_measures(language: Language, sources: Values, images: Values) -> Measures:
    """What the increasing maps make of one value, or for two values, the line through them."""
    lines = {step.name: step.affine for step in language.steps if step.affine}
    if len(sources) == 1:
        steps: dict[str, Expression] = {name: ("==", "v_", ("+", ("*", a, "v"), b)) for name, (a, b) in lines.items()}
        return Measures(f"what the value {sources[0]} has become (v)", ("v",), sources, images, steps)
    slope = (images[1] - images[0]) // (sources[1] - sources[0])
    steps = {
        name: every([("==", "a_", ("*", a, "a")), ("==", "b_", ("+", ("*", a, "b"), b))])
        for name, (a, b) in lines.items()
    }
    return Measures("the map a * v + b so far", ("a", "b"), (1, 0), (slope, images[0] - slope * sources[0]), steps)
