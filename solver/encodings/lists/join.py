"""Which forward states match which backward nodes. Sets of states are bit sets, one for each cell and code."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, compress, repeat

from solver.core.bits import members
from solver.core.budget import Budget
from solver.encodings.lists.backward import Level, SortGoal, is_even
from solver.encodings.lists.lengths import spans
from solver.encodings.lists.space import Space

Match = tuple[list[bytes], bytes, SortGoal | None]


def matches(states: list[bytes], reshaped: int, level: Level, space: Space, bags_only: bool = False) -> Iterator[Match]:
    """For each node that some states match: those states, the node, and its goal if it is a bag.

    Where only the multiset matters, only the first `reshaped` states are looked at.
    """
    patterns = [] if bags_only else level.patterns
    wild = [pattern for pattern in patterns if 0 in pattern]
    if len(wild) < len(patterns):
        small, large = sorted([states, patterns], key=len)
        for state in sorted(set(small).intersection(large)):
            yield [state], state, None
    if not wild and not level.bags:
        return
    columns = _Columns(states)
    for start in range(0, len(wild), 1024):
        space.budget.check()
        for pattern in wild[start : start + 1024]:
            if chosen := columns.matching(pattern):
                yield columns.listed(chosen), pattern, None
    if level.bags:
        yield from _match_bags(columns, reshaped, level, space.target, space.budget)


@cache
def _digits_for(code: int) -> bytes:
    return b"0" * code + b"1" + b"0" * (255 - code)


class _Columns(dict[int, int]):
    """`self[256 * cell + code]` is the set of states that have the code in the cell."""

    def __init__(self, states: list[bytes]) -> None:
        self.states, self.everyone = states, (1 << len(states)) - 1
        self._cells, self._width = b"".join(reversed(states)), len(states[0])

    def __missing__(self, key: int) -> int:
        cell, code = divmod(key, 256)
        self[key] = holders = int(self._cells[cell :: self._width].translate(_digits_for(code)), 2)
        return holders

    def matching(self, pattern: bytes) -> int:
        left, key = self.everyone, 0
        for code in pattern:
            if code and not (left := left & self[key + code]):
                break
            key += 256
        return left

    def listed(self, chosen: int) -> list[bytes]:
        return [self.states[row] for row in members(chosen)]


def _match_bags(
    columns: _Columns, reshaped: int, level: Level, target: Sequence[bytes], budget: Budget
) -> Iterator[Match]:
    goals_by_weights: dict[bytes, list[SortGoal]] = {}
    for goal, bag in level.bags.items():
        for weights in bag:
            goals_by_weights.setdefault(weights, []).append(goal)
    examples = [(span, set(part), dict[bytes, int]()) for span, part in zip(spans(level.lengths), target)]
    for weights, goals in goals_by_weights.items():
        budget.check()
        # Only states in which every value of the target enters the sort are looked at one by one.
        left = (1 << reshaped) - 1 if is_even(weights, level.lengths) else columns.everyone
        for span, needed, known in examples:
            part = weights[span]
            if part not in known:
                known[part] = _holding_all(columns, needed, list(compress(range(span.start, span.stop), part)))
            if not (left := left & known[part]):
                break
        by_multiset: dict[bytes, list[bytes]] = {}
        for state in columns.listed(left):
            by_multiset.setdefault(bytes(sorted(chain.from_iterable(map(repeat, state, weights)))), []).append(state)
        for ordered, states in by_multiset.items():
            budget.check()
            for goal in goals:
                if goal.accepts(ordered):
                    yield states, weights, goal


def _holding_all(columns: _Columns, codes: set[int], cells: list[int]) -> int:
    left = columns.everyone
    for code in codes:
        holders = 0
        for cell in cells:
            holders |= columns[256 * cell + code]
        if not (left := left & holders):
            break
    return left
