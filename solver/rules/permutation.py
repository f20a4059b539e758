"""A permutation of positions: `output[i] = input[rule[i]]`."""

from collections.abc import Iterable, Sequence
from typing import Any

from solver.core import limits
from solver.core.errors import InputError, brief

Permutation = tuple[int, ...]


def apply(rule: Permutation, given: Sequence[Any]) -> tuple[Any, ...] | None:
    """None on an input of another length."""
    return tuple([given[position] for position in rule]) if len(given) == len(rule) else None


def parse(text: str) -> Permutation:
    positions = text.strip().strip("[]()").replace(",", " ").split()
    for position in positions:
        if not position.isdecimal() or len(position) > 9:
            raise InputError(f"{brief(position)} is not a position; write a permutation like 2,0,1")
    return validated(map(int, positions))


def validated(positions: Iterable[int]) -> Permutation:
    rule = tuple(positions)
    check_arity(len(rule))
    seen = set()
    for position in rule:
        if position in seen or not 0 <= position < len(rule):
            cause = "occurs twice" if position in seen else "is out of range"
            raise InputError(f"not a permutation of 0..{len(rule) - 1}: position {position} {cause}")
        seen.add(position)
    return rule


def check_arity(arity: int) -> None:
    if arity < 1:
        raise InputError("the arity must be at least 1")
    limits.refuse_above(limits.ARITY, arity, "the arity")


def show(rule: Permutation) -> str:
    return ",".join(map(str, rule))


def groups_of(lists: Sequence[Sequence[Any]], arity: int) -> dict[tuple[Any, ...], list[int]]:
    """Positions by the symbols that `lists` put there. Examples cannot tell the positions of a group apart."""
    groups: dict[tuple[Any, ...], list[int]] = {}
    for position, code in enumerate(zip(*lists) if lists else [()] * arity):
        groups.setdefault(code, []).append(position)
    return groups
