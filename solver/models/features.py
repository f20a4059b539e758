"""What the learned ordering sees of a list task. Weights name the version that they were trained on."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from solver.core.task import Example

VERSION = 1
_EXAMPLES, _LONGEST = 12, 200
_SLOPES, _SHIFTS = (1, 2, 4, 8, 16, 3, 5, -1), range(-7, 8)
_OUTPUT_PLACES, _INPUT_PLACES, _STRIDES = (0, 1, 2, -2, -1), (0, 1, 2, 3, -4, -3, -2, -1), range(-4, 5)


def _line(examples: Sequence[Example]) -> tuple[int, int] | None:
    """A map a * v + b under which each output's values are among its input's."""
    pairs = [(set(given), set(wanted)) for given, wanted in examples if wanted]
    for slope in _SLOPES if pairs else ():
        lowest = min(pairs[0][1])
        for shift in sorted([lowest - slope * value for value in pairs[0][0]], key=abs):
            if all(
                (v - shift) % slope == 0 and (v - shift) // slope in given for given, wanted in pairs for v in wanted
            ):
                return slope, shift
    return None


def _ends(items: Sequence[int], places: Sequence[int], missing: object) -> list[Any]:
    return [items[place] if -len(items) <= place < len(items) else missing for place in places]


def _wiring(source: Sequence[int], wanted: Sequence[int]) -> list[float]:
    """Which ends of the output come from which ends of the source, and how far apart neighbours come from."""
    theirs = _ends(source, _INPUT_PLACES, None)
    found: list[float] = [value == other for value in _ends(wanted, _OUTPUT_PLACES, "") for other in theirs]
    places = {value: place for place, value in enumerate(source)}
    strides = [places[b] - places[a] for a, b in pairwise(wanted) if a in places and b in places]
    return found + [strides.count(stride) / max(len(strides), 1) for stride in _STRIDES]


def _shape(given: Sequence[int], wanted: Sequence[int]) -> list[float]:
    n, m, ours, theirs = len(given), len(wanted), set(given), set(wanted)
    rest, output = iter(given), list(wanted)
    facts = [
        m == size for size in (0, 1, 2, 3, n - 2, n - 1, n, n + 1, n + 2, 2 * n, 4 * n, 8 * n, -(-n // 2), -(-n // 4))
    ]
    facts += [m < n, m > n, theirs <= ours, ours <= theirs, len(theirs) == m, len(theirs) == 1, theirs <= {0, 1}]
    facts += [output == sorted(output), output == sorted(output, reverse=True), all(value in rest for value in output)]
    facts += [wanted[:n] == given, wanted[m - n :] == given, output[: m // 2] == output[m // 2 :], sum(given) in theirs]
    facts += [n in theirs, 0 in theirs, len({value % 2 for value in theirs}) == 1]
    top, high = max(ours, default=0), max(theirs, default=0)
    facts += [
        high > top,
        high < top,
        high < 10,
        high > 10 * top,
        high <= n,
        min(theirs, default=0) < min(ours, default=0),
    ]
    return [*facts, len(theirs & ours) / max(len(theirs), 1), len(theirs & ours) / max(len(ours), 1)]


def features(examples: Sequence[Example]) -> np.ndarray[Any, Any]:
    """Means over the examples. Odd and even lengths are wired differently, so each has its own."""
    shown = [Example(given[:_LONGEST], wanted[:_LONGEST]) for given, wanted in examples[:_EXAMPLES]]
    shown = shown or [Example((), ())]
    slope, shift = (line := _line(shown)) or (1, 0)
    shapes, wirings = [], [list[list[float]](), list[list[float]]()]
    for given, wanted in shown:
        undone = tuple([(value - shift) // slope for value in wanted])
        shapes.append(_shape(given, undone))
        wirings[len(given) % 2].append(_wiring(given, undone) + _wiring(sorted(given), undone))
    overall = [line is None, *(line is not None and slope == a for a in _SLOPES), *(shift == b for b in _SHIFTS)]
    overall += [len({output[end] for _, output in shown if output}) == 1 for end in (0, -1)]
    overall += [len({len(output) for _, output in shown}) == 1, abs(shift) > _SHIFTS[-1]]
    means = [np.mean(rows, 0) for rows in (shapes, wirings[0] or wirings[1], wirings[1] or wirings[0])]
    return np.concatenate([overall, *means]).astype(np.float32)
