"""The join with a large level, whose patterns are never listed.

The patterns of the levels after it are arrays, and a step before them only renames their cells. Where many patterns
know the same cells, one hash of those rules out nearly all states. The rest are matched by ANDing bit sets.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy

from solver.core.budget import Budget
from solver.encodings.lists.backward import KNOWN, Level
from solver.encodings.lists.lengths import Edge

_WORTH_A_HASH = 24
_CACHE_BYTES = 1 << 19


class _Patterns(NamedTuple):
    """Pattern k has `codes[i, k]` in cell `cells[i, k]`. `cells` has a single column if they all share it."""

    listed: list[bytes]
    cells: Any
    codes: Any


class _Source(NamedTuple):
    edge: Edge
    later: Level
    patterns: _Patterns


class HashJoin:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._arrays: dict[Level, list[_Patterns]] = {}

    def first_match(self, states: list[bytes], level: Level) -> tuple[bytes, Edge, Level, bytes] | None:
        """A state, and a step that takes it to a pattern of a later level."""
        grid = _by_cell(states)
        alike: dict[bytes, list[_Source]] = {}
        bit_sets = _BitSets(grid)
        for source in self._sources(level):
            if source.patterns.cells.shape[1] == 1:
                alike.setdefault(source.patterns.cells.tobytes(), []).append(source)
            elif found := bit_sets.first_match(source.patterns, self.budget):
                return states[found[0]], source.edge, source.later, found[1]
        for sources in alike.values():
            self.budget.check()
            cells = sources[0].patterns.cells[:, 0]
            for row in _likely_rows(grid, cells, numpy.hstack([source.patterns.codes for source in sources])):
                for edge, later, patterns in sources:
                    for number in (patterns.codes == grid[cells, row, None]).all(axis=0).nonzero()[0]:
                        return states[row], edge, later, patterns.listed[number]
        return None

    def _sources(self, level: Level) -> Iterator[_Source]:
        for edge, later in level.sources:
            wiring = numpy.array(list(edge.sources))
            for listed, cells, codes in () if edge.sorts else self._grouped(later):
                self.budget.check()
                cells = wiring[cells]
                if cells.shape[1] == 1:
                    order = cells[:, 0].argsort()
                    cells, codes = cells[order], codes[order]
                    if ((cells[1:] == cells[:-1]) & (codes[1:] != codes[:-1])).any(axis=0).all():
                        continue  # In every pattern, two readers of one cell disagree.
                yield _Source(edge, later, _Patterns(listed, cells, codes))

    def _grouped(self, level: Level) -> list[_Patterns]:
        if level not in self._arrays:
            groups: dict[bytes | int, list[bytes]] = {}
            for rows in level.shelf.rows(self.budget):
                for pattern in rows.states:
                    groups.setdefault(pattern.translate(KNOWN), []).append(pattern)
            for mask in [mask for mask, group in groups.items() if len(group) < _WORTH_A_HASH]:
                groups.setdefault(groups[mask][0].count(0), []).extend(groups.pop(mask))
            self._arrays[level] = [_arrays(group, isinstance(key, bytes)) for key, group in groups.items()]
        return self._arrays[level]


def _arrays(patterns: list[bytes], alike: bool) -> _Patterns:
    """For patterns that know equally many cells."""
    rows = numpy.frombuffer(b"".join(patterns), numpy.uint8).reshape(len(patterns), -1)
    shown = rows[:1] if alike else rows
    cells = shown.nonzero()[1].reshape(len(shown), -1)
    codes = rows[:, cells[0]] if alike else numpy.take_along_axis(rows, cells, 1)
    return _Patterns(patterns, cells.T, numpy.ascontiguousarray(codes.T))


def _by_cell(states: list[bytes]) -> Any:
    grid = numpy.empty((len(states[0]), len(states)), numpy.uint8)
    for start in range(0, len(states), 2048):  # A transpose is several times faster in pieces that fit the cache.
        piece = states[start : start + 2048]
        grid[:, start : start + 2048] = numpy.frombuffer(b"".join(piece), numpy.uint8).reshape(len(piece), -1).T
    return grid


class _BitSets:
    """For each cell and code, the states that have the code there."""

    def __init__(self, grid: Any) -> None:
        self.lowest, highest = grid.min(axis=1).astype(int), grid.max(axis=1).astype(int)
        self.sizes = highest - self.lowest + 1
        self.first = numpy.cumsum(self.sizes) - self.sizes + 1  # Set 0 is empty.
        size = -(-grid.shape[1] // 8)
        sets = numpy.zeros((self.sizes.sum() + 1, size + -size % 8), numpy.uint8)
        for column, low, high, first in zip(grid, self.lowest, highest, self.first):
            codes = numpy.arange(low, high + 1).astype(numpy.uint8)[:, None]
            sets[first : first + len(codes), :size] = numpy.packbits(column == codes, axis=1)
        self.sets = sets.view(numpy.uint64)

    def first_match(self, patterns: _Patterns, budget: Budget) -> tuple[int, bytes] | None:
        places = patterns.codes - self.lowest[patterns.cells]
        keys = (self.first[patterns.cells] + places) * ((places >= 0) & (places < self.sizes[patterns.cells]))
        keys = keys[numpy.argsort(numpy.arange(len(keys)) % 4, kind="stable")]  # Neighbours say much the same.
        size = _CACHE_BYTES // self.sets[0].nbytes + 1
        for start in range(0, keys.shape[1], size):
            budget.check()
            numbers = numpy.arange(start, min(start + size, keys.shape[1]))
            left = self.sets[keys[0, numbers]]
            for done, row in enumerate(keys[1:]):
                left &= self.sets[row[numbers]]
                if done % 3 == 2:
                    alive = numpy.bitwise_or.reduce(left, axis=1) != 0
                    if not len(numbers := numbers[alive]):
                        break
                    left = left[alive]
            for number, bits in zip(numbers, left):
                for state in numpy.unpackbits(bits.view(numpy.uint8)).nonzero()[0]:
                    return int(state), patterns.listed[number]
        return None


def _likely_rows(grid: Any, cells: Any, codes: Any) -> list[int]:
    """Every state that has the codes of some pattern in these cells, and very few others."""
    size = 2 if codes.shape[1] < 1024 else 3
    spread = slice(None, None, max(1, len(cells) // (4 * size)))
    possible = numpy.zeros(256**size, bool)
    possible[_short_hashes(codes[spread], size)] = True
    rows = possible.take(_short_hashes([grid[cell] for cell in cells[spread]], size)).nonzero()[0]
    weights = numpy.cumprod(numpy.full(len(cells), 0x9E3779B1, numpy.uint32), dtype=numpy.uint32)
    known, hashes = (numpy.einsum("i,ik", weights, part) for part in (codes, grid[cells[:, None], rows]))
    known.sort()
    return list(rows[known.take(known.searchsorted(hashes), mode="clip") == hashes])


def _short_hashes(columns: Any, size: int) -> Any:
    """Of `size` bytes, each worked out by itself, since arithmetic on bytes is ten times as fast."""
    total = numpy.zeros(len(columns[0]), numpy.uint32)
    for place in range(min(size, len(columns))):
        part = columns[place].copy()
        for column in columns[place + size :: size]:
            part *= 11
            part += column
        total <<= 8
        total += part
    return total
