"""Reductions that keep the optimum: dominated constraints and items go, and what is left falls into components."""

from collections.abc import Iterator, Sequence

from solver.core.bits import bitset, members, transpose
from solver.core.budget import Budget


def without_dominated(constraints: Sequence[int], costs: Sequence[int], budget: Budget) -> dict[int, int]:
    """The constraints that hold no other, each mapped to itself cut down to the items that no other item replaces.

    A forced item ends as a constraint of its own, and has by then dominated every constraint that it hits.
    """
    rows = sorted(set(constraints), key=int.bit_count)
    columns = transpose(rows, len(costs))
    cheapest_first = sorted(range(len(costs)), key=costs.__getitem__)
    items = bitset({columns[item]: item for item in reversed(cheapest_first) if columns[item]}.values())
    live = (1 << len(rows)) - 1
    while True:
        for row in members(live):
            if live >> row & 1:
                budget.check()
                live ^= _others_in_all(rows[row] & items, columns, live ^ 1 << row)
        before = items
        for item in members(items):
            budget.check()
            hit = columns[item] & live
            if not hit or _any_within(_others_in_all(hit, rows, items ^ 1 << item), costs, costs[item]):
                items ^= 1 << item
        if items == before:
            return {rows[row]: rows[row] & items for row in members(live)}


def _others_in_all(indices: int, sets: Sequence[int], candidates: int) -> int:
    while indices and candidates:
        index = indices.bit_length() - 1
        candidates &= sets[index]
        indices ^= 1 << index
    return candidates


def _any_within(items: int, costs: Sequence[int], limit: int) -> bool:
    while items:
        item = items.bit_length() - 1
        if costs[item] <= limit:
            return True
        items ^= 1 << item
    return False


def components(constraints: Sequence[int], budget: Budget) -> Iterator[list[int]]:
    """Groups of constraints that share no item."""
    left = list(constraints)
    while left:
        items, before = left[0], 0
        while items != before:
            budget.check()
            before = items
            for constraint in left:
                if constraint & items:
                    items |= constraint
        yield [constraint for constraint in left if constraint & items]
        left = [constraint for constraint in left if not constraint & items]
