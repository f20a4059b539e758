"""Cheap candidates for arguments: invariants of value maps that Spacer misses, and clashes between two examples."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

from solver.core.budget import Budget
from solver.core.task import Example
from solver.rules.lists.language import Language
from solver.rules.lists.measures import Measures

_MOST_VALUES = 200


def map_invariants(language: Language, measures: Measures) -> Iterator[str]:
    lines = [step.affine for step in language.maps if step.affine]
    name, start, goal = measures.variables[-1], measures.start[-1], measures.goal[-1]
    if len(measures.variables) == 2:
        slope = measures.goal[0]
        slopes = _closure(1, lambda value: [a * value for a, _ in lines if a * value <= slope])
        if slopes and slope not in slopes:
            yield " or ".join([*(f"a == {value}" for value in slopes), f"a > {slope}"])
    if goal > start and all(a * start + b <= start for a, b in lines):
        yield f"{name} <= {start}"
    if goal < start and all(a * start + b >= start for a, b in lines):
        yield f"{name} >= {start}"
    for modulus in dict.fromkeys([*range(2, 13), math.gcd(*(b for a, b in lines if a == 1)) or 2]):
        residues = _closure(start % modulus, lambda value: [(a * value + b) % modulus for a, b in lines])  # noqa: B023
        if residues and goal % modulus not in residues:
            yield " or ".join(f"{name} % {modulus} == {value}" for value in residues)
            break
    far = max(abs(start), abs(goal), *(abs(b) for _, b in lines), 0)
    near = _closure(start, lambda value: [a * value + b for a, b in lines if abs(a * value + b) <= far])
    if near and goal not in near:
        yield " or ".join([*(f"{name} == {value}" for value in near), f"abs({name}) > {far}"])


def _closure(start: int, following: Callable[[int], list[int]]) -> list[int] | None:
    found = [start]
    for value in found:
        found += set(following(value)).difference(found)
        if len(found) > _MOST_VALUES:
            return None
    return sorted(found)


def order_clash(examples: Sequence[Example], budget: Budget) -> tuple[list[int], list[int]] | None:
    """Two examples and thresholds whose marks are nested in the inputs and not in the outputs."""
    by_length: dict[int, list[int]] = {}
    for index, (given, _) in enumerate(examples):
        by_length.setdefault(len(given), []).append(index)
    for group in by_length.values():
        for pair in permutations(group, 2):
            (few, few_after), (many, many_after) = (examples[index] for index in pair)
            for threshold in set(few):
                budget.check(0.1)
                other = min(value for mark, value in zip(few, many) if mark >= threshold)
                if any(mark >= threshold and value < other for mark, value in zip(few_after, many_after)):
                    return list(pair), [threshold, other]
    return None
