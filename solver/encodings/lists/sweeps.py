"""Decides whether two chains of moves are the same function on all lists. See encodings/program-equality.md.

With constant slices, the positions that a chain reads are a few sweeps over the input, each periodic away from the
input's two ends. Past a cutoff, one more period of input adds one period to each sweep, and nothing else changes.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial, reduce
from operator import or_
from typing import Any, NamedTuple

from solver.core.budget import Budget
from solver.rules.lists.language import Program, apply
from solver.rules.lists.steps import Values

_LARGEST_TRUTH_TABLE = 14
_BLOCK, _CACHED_LENGTHS, _CACHED_STEPS = 16, 256, 10


class Shape(NamedTuple):
    """A chain at one length: the output is `sorted(x[p] for p in bag)` at `picks`, or with no bag, `x` at `picks`."""

    bag: Sequence[int] | None
    picks: Sequence[int]


def unlike_shapes(first: Program, second: Program, end: int, budget: Budget) -> Iterator[tuple[int, Shape, Shape]]:
    """The lengths up to `end` at which the two chains' shapes differ."""
    for start in range(0, end + 1, _BLOCK):
        budget.check()
        shapes = _cached_shapes if start < _CACHED_LENGTHS else _shapes
        left, right = shapes(first, start), shapes(second, start)
        if left != right:
            yield from ((n, Shape(*a), Shape(*b)) for n, a, b in zip(range(start, end + 1), left, right) if a != b)


def _shapes(chain: Program, start: int) -> list[tuple[Sequence[int] | None, Sequence[int]]]:
    first_sort = next((place for place, step in enumerate(chain) if step.sorts), len(chain))
    gathers, after = chain[:first_sort], chain[first_sort:]
    befores: Sequence[bytes | Values]
    if start < _CACHED_LENGTHS and len(gathers) <= _CACHED_STEPS:
        befores = _positions(gathers, start)
    else:
        pack = bytes if start < _CACHED_LENGTHS else tuple
        befores = [pack(apply(gathers, tuple(range(n))) or ()) for n in range(start, start + _BLOCK)]
    return [_sorted_shape(before, after) for before in befores] if after else [(None, before) for before in befores]


_cached_shapes = lru_cache(4096)(_shapes)


@lru_cache(8192)
def _positions(gathers: Program, start: int) -> list[bytes]:
    """Counting compares thousands of short chains, which share their beginnings."""
    if not gathers:
        return [bytes(range(n)) for n in range(start, start + _BLOCK)]
    earlier = _positions(gathers[:-1], start)
    last: Any = gathers[-1].apply if len(earlier[-1]) < 1000 else partial(apply, gathers[-1:])
    return list(map(bytes, map(last, earlier)))


@lru_cache(16384)
def _picks(after: Program, size: int) -> tuple[Values, int]:
    """The ranks that the steps from the first sort on take, and how far from an end the most central one is."""
    picks = apply(after, tuple(range(size))) or ()
    return picks, max([min(pick, size - 1 - pick) for pick in set(picks)], default=0)


def _sorted_shape(before: bytes | Values, after: Program) -> tuple[Sequence[int] | None, Sequence[int]]:
    picks, central = _picks(after, len(before))
    support = set(before)
    if len(support) < 2 or not picks:
        return None, before[:1] * len(picks)
    if len(support) == len(before):
        return sorted(before), picks
    # The least and the greatest value do not depend on how often each is there, and no rank on a common factor.
    weights = Counter(before).values() if central else [1]
    if central < min(weights):
        return sorted(support), tuple([0 if 2 * pick < len(before) else len(support) - 1 for pick in picks])
    factor = math.gcd(*weights)
    return sorted(before)[::factor], tuple([pick // factor for pick in picks]) if factor > 1 else picks


def cutoff(chains: Iterable[Program]) -> tuple[int, int] | None:
    """A length from which the chains are periodic, and the period. None if a slice depends on `n`."""
    deepest, common = 0, 1
    for chain in chains:
        depth, period, cells = 0, 1, 1  # Each sweep has a multiple of `cells` elements for each period of input.
        for step in chain:
            gather = step.gather
            if not gather or not gather.constant:
                return None
            cells = 1 if step.sorts else cells
            grain, reach = gather.grain, gather.reach
            scale = grain // math.gcd(grain, cells)
            period, cells = period * scale, cells * scale
            depth += -(-reach // cells) * period
            cells = cells // grain * (max(1, len(gather.cut(tuple(range(grain))))) if gather.block else 1)
        deepest, common = max(deepest, depth), math.lcm(common, period)
    return 2 * deepest + 4 * common, common


def separate_shapes(first: Shape, second: Shape, length: int) -> Values | bool:
    """An input on which two unlike shapes differ; else True if they are surely the same function, or False.

    Every output is an order statistic, so if they differ at all, they do on an input of zeros and ones.
    """
    if len(first.picks) != len(second.picks) or first.bag is second.bag is None:
        return tuple(range(length))
    places = sorted({*(first.bag or first.picks), *(second.bag or second.picks)})
    if len(places) > _LARGEST_TRUTH_TABLE:
        return False
    rows = 1 << len(places)
    columns = {place: int(("1" * 2**bit + "0" * 2**bit) * (rows >> bit + 1), 2) for bit, place in enumerate(places)}
    tables = [_truth_tables(form, columns, (1 << rows) - 1) for form in (first, second)]
    if unlike := reduce(or_, (left ^ right for left, right in zip(*tables)), 0):
        row = (unlike & -unlike).bit_length() - 1
        return tuple(columns.get(place, 0) >> row & 1 for place in range(length))
    return True


def _truth_tables(form: Shape, columns: dict[int, int], always: int) -> list[int]:
    if form.bag is None:
        return [columns[pick] for pick in form.picks]
    at_least = [always]
    for place in form.bag:
        at_least = [always, *(have | fewer & columns[place] for have, fewer in zip([*at_least[1:], 0], at_least))]
    return [at_least[len(form.bag) - pick] for pick in form.picks]
