"""Examples as bytes. Moving and sorting commute with any monotone map, so a value can stand for its rank.

A view may leave examples out and give neighbouring values one code. That is a relaxation: a program that fits the
examples fits the view, and one that fits only the view makes it finer.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from solver.core.task import Example
from solver.encodings.lists.value_maps import Line
from solver.rules.lists.language import Program, apply
from solver.rules.lists.steps import Values

_CODES = 255  # Byte 0 is a wildcard.
_FIRST_CODES = 160
_ENOUGH_EXAMPLES, _ENOUGH_CELLS, _MANY_CELLS = 4, 32, 120
_NEW_THRESHOLDS = 8


class Unsuited(Exception):
    """A search over ranks cannot take this task, as when it needs more codes than a byte has."""


class Ranks:
    """`thresholds[k]` cut the values of example k into codes. Each example's codes lie above the one's before."""

    def __init__(self, examples: Sequence[Example], exact: bool, whole: bool = False) -> None:
        """`exact` gives every value of a viewed example its own code, which filters need. `whole` views them all."""
        self.examples, self.exact = examples, exact
        self.thresholds: dict[int, list[int]] = {}
        chosen = range(len(examples)) if whole else _representatives(examples)
        for index in chosen:
            values = sorted(set(examples[index].input))[1:]
            self.thresholds[index] = values[:: 1 if exact else len(values) * len(chosen) // _FIRST_CODES + 1]
        self._encode_inputs()

    def _encode_inputs(self) -> None:
        if sum(map(len, self.thresholds.values())) + len(self.thresholds) > _CODES:
            raise Unsuited
        inputs = [self.examples[index].input for index in self.thresholds]
        self.lengths, self.start = tuple(map(len, inputs)), self.encode(inputs)

    def encode(self, lists: Iterable[Iterable[int]]) -> bytes:
        """One list for each viewed example, holding values of its input."""
        codes, first = [], 1
        for thresholds, values in zip(self.thresholds.values(), lists):
            codes += [first + bisect_right(thresholds, value) for value in values]
            first += len(thresholds) + 1
        return bytes(codes)

    def target(self, line: Line) -> list[bytes]:
        """Each viewed output as it was before the map `line`."""
        slope, offset = line
        outputs = [[(value - offset) // slope for value in self.examples[index].output] for index in self.thresholds]
        return split(self.encode(outputs), map(len, outputs))

    def refute(self, program: Program, line: Line) -> bool:
        """If the program misses an example, make the view fine enough to show it."""
        for index, (given, wanted) in enumerate(self.examples):
            got = apply(program, given)
            if got != wanted:
                assert got is not None
                self._sharpen(index, got, wanted, line)
                return True
        return False

    def _sharpen(self, index: int, got: Values, wanted: Values, line: Line) -> None:
        values = sorted(set(self.examples[index].input))[1:]
        if not self.exact and (index in self.thresholds or len(values) > 2 * _NEW_THRESHOLDS):
            confused = {(max(pair) - line[1]) // line[0] for pair in zip(got, wanted) if pair[0] != pair[1]}
            values = sorted(confused)[:: len(confused) // _NEW_THRESHOLDS + 1]
        self.thresholds[index] = sorted({*values, *self.thresholds.get(index, ())})
        self._encode_inputs()


def split(cells: bytes, lengths: Iterable[int]) -> list[bytes]:
    parts, start = [], 0
    for length in lengths:
        parts.append(cells[start : start + length])
        start += length
    return parts


def _representatives(examples: Sequence[Example]) -> list[int]:
    """A few examples to begin with: different lengths first, and those near six, which say much in few cells."""
    if len(examples) <= _ENOUGH_EXAMPLES and sum(len(given) for given, _ in examples) <= _MANY_CELLS:
        return list(range(len(examples)))
    by_length: dict[int, list[int]] = {}
    for index in sorted(range(len(examples)), key=lambda index: -len(set(examples[index].input))):
        by_length.setdefault(len(examples[index].input), []).append(index)
    turns = [(turn, abs(length - 6), index) for length, group in by_length.items() for turn, index in enumerate(group)]
    chosen, cells = [], 0
    for *_, index in sorted(turns):
        chosen.append(index)
        cells += max(1, len(examples[index].input))
        if cells >= (_ENOUGH_CELLS if len(chosen) >= _ENOUGH_EXAMPLES else _MANY_CELLS):
            break
    return chosen
