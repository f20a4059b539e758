"""Cheap bounds: a greedy hitting set from above, and a packing of constraints from below."""

import heapq
import math
from collections.abc import Sequence

from solver.core.bits import bitset, members, transpose
from solver.core.budget import Budget


def greedy(constraints: Sequence[int], costs: Sequence[float], budget: Budget) -> int:
    """Take the item that hits most for its cost until all is hit, then drop what has become needless."""
    columns = transpose(constraints, len(costs))
    unhit = (1 << len(constraints)) - 1
    queue = [(costs[item] / column.bit_count(), item) for item, column in enumerate(columns) if column]
    heapq.heapify(queue)
    taken = []
    while unhit:
        budget.check()
        _, item = heapq.heappop(queue)
        if gain := (columns[item] & unhit).bit_count():
            if costs[item] / gain > (queue[0][0] if queue else math.inf):
                heapq.heappush(queue, (costs[item] / gain, item))
            else:
                taken.append(item)
                unhit &= ~columns[item]
    chosen = bitset(taken)
    for item in sorted(taken, key=costs.__getitem__, reverse=True):
        budget.check()
        rest = chosen ^ 1 << item
        if all(constraints[row] & rest for row in members(columns[item])):
            chosen = rest
    return chosen


def packing(constraints: Sequence[int], costs: Sequence[int], budget: Budget) -> dict[int, int]:
    """Weights on constraints such that those holding an item weigh no more than it costs. Their sum is a bound.

    With equal costs these are disjoint constraints.
    """
    slack = list(costs)
    used_up = 0
    weights = {}
    for constraint in sorted(constraints, key=int.bit_count):
        if not constraint & used_up:
            budget.check()
            items = members(constraint)
            weights[constraint] = weight = min([slack[item] for item in items])
            for item in items:
                slack[item] -= weight
                if not slack[item]:
                    used_up |= 1 << item
    return weights
