"""Labelled strings as arrays, and blocks of measures with their values on each."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from solver.core.run import Run
from solver.rules.strings.grammar import Code, Measure, Test

Array = np.ndarray[Any, Any]
SAMPLED = 8


class Block(NamedTuple):
    """Measures of one shape, with a row of `values` each. `tests` join the usual ones, or with `only` replace them."""

    measure: Callable[[int], Measure]
    bits: Array
    values: Array
    tests: Sequence[Test] = ()
    only: bool = False


class Rows:
    def __init__(self, texts: Sequence[str], truth: Sequence[bool], code: Code, errors: int, run: Run) -> None:
        self.texts, self.truth, self.code, self.errors, self.run = texts, np.array(truth), code, errors, run
        self.alphabet, self.lengths = sorted(set().union(*texts)), np.array(list(map(len, texts)))
        self.size, self.longest = len(texts), int(self.lengths.max())
        self.binary, self.digits = (set(self.alphabet) <= set(known) for known in ("01", "0123456789"))
        self.classes = [np.flatnonzero(self.truth == side) for side in (True, False)]
        # The search keeps `cap` at the highest cost of interest. From `unsearched` on, it may have missed a rule.
        self.cap = self.unsearched = float("inf")

    @cached_property
    def cells(self) -> Array:
        """Each symbol's digit, or else its place in the alphabet; -1 beyond a string's end."""
        places = {symbol: int(symbol) if self.digits else place for place, symbol in enumerate(self.alphabet)}
        cells = np.full((self.size, self.longest), -1, np.int32)
        cells[np.arange(self.longest) < self.lengths[:, None]] = [places[s] for text in self.texts for s in text]
        return cells

    def symbol(self, cell: int) -> str:
        return str(cell) if self.digits else self.alphabet[cell]

    def affords(self, bits: float) -> bool:
        """Whether a measure of this cost can be in a rule of interest."""
        return bits + 5 <= self.cap

    def block(self, measures: Sequence[Measure], values: Any, **more: Any) -> Block:
        bits = np.array(list(map(self.code.of_measure, measures)))
        return Block(measures.__getitem__, bits, np.asarray(values).reshape(len(measures), self.size), **more)

    def mostly(self, holds: Callable[[int], bool]) -> bool:
        """Whether it holds on three quarters of the first rows of one label."""
        self.run.budget.check(0.1)
        for members in self.classes:
            rows, misses = members[:SAMPLED].tolist(), 0
            if all((misses := misses + (not holds(row))) * 4 <= len(rows) for row in rows):
                return True
        return False
