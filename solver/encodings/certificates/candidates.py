"""Every rule of a few atoms that could pay its penalty, as a packed matrix of the rows that it takes."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from solver.core.errors import LimitReached
from solver.encodings.certificates.pairs import Pairs
from solver.rules.certificates.vocabulary import Array

_WORK_A_PRODUCT, _SMALL_PRODUCT = 4e-7, 4_000_000
_MOST_BITS, _MOST_RULES = 2**31, 10**6
_FIRST_STRETCH, _LONGEST_STRETCH, _SAMPLED, _MOST_COMPARED = 64, 1024, 192, 4000


def pack(flags: Array) -> Array:
    return np.packbits(flags, axis=-1)


class Candidates:
    """Equal rows are one, and `regret[row, label]` is how many more mistakes a label makes there than the best."""

    def __init__(self, pairs: Pairs, price: float, longest: int, tick: Callable[[float], None]) -> None:
        self.tick, points = tick, pairs.points
        self.real: Any = np.float32 if points.objective.rows < 2**24 else np.float64
        _, firsts, merged = np.unique(points.first_equal[points.rows], return_index=True, return_inverse=True)
        counts = np.zeros((len(firsts), len(points.of_label)), self.real)
        counts[merged, points.truth] = points.weights
        regret = counts.max(1, keepdims=True) - counts
        # Heavy rows first and the rest at random, so that a short stretch of rows says much.
        order = np.lexsort((np.random.default_rng(0).random(len(firsts)), -regret.max(1)))
        self.regret, self.size = regret[order], len(order)
        self.relief = self.regret.max(1, keepdims=True) - self.regret
        self.forced = points.objective.rows - int(counts.max(1).sum())
        self.atoms: list[list[int]] = []
        labels, parts = list[int](), [pack(np.zeros((0, self.size), bool))]
        for label in range(len(points.of_label)):
            own = np.flatnonzero(pairs.labels == label)
            self._afford(len(own) * 8)
            single = pack(pairs.subset(own).matrix(firsts[order]))
            for atoms, takes in self._conjunctions(single, label, price, longest):
                self.atoms += own[atoms].tolist()
                labels += [label] * len(atoms)
                parts.append(takes)
        self.labels, self.takes = np.array(labels, int), np.concatenate(parts)

    def stretches(self, shape: tuple[int, ...]) -> Iterator[slice]:
        """Of the rows, ever longer, for a product of this shape. A small one takes them all at once."""
        start, least = 0, max(_FIRST_STRETCH, _SMALL_PRODUCT // ((shape[0] + 30) * shape[1] + 1) // 8 * 8)
        while start < self.size:
            yield slice(start, start := min(start + max(min(start, _LONGEST_STRETCH), least), self.size))

    def unpack(self, sets: Array, stretch: slice) -> Array:
        octets = sets[:, stretch.start // 8 : (stretch.stop + 7) // 8]
        return np.unpackbits(octets, axis=1, count=stretch.stop - stretch.start).astype(self.real)

    def product(self, left: Array, right: Array) -> Array:
        self.tick(0.5 + (left.size * len(right) + 30 * right.size) * _WORK_A_PRODUCT)
        result: Array = left @ right.T
        return result

    def _afford(self, rules: int) -> None:
        if rules > _MOST_RULES or rules * self.size > _MOST_BITS:
            raise LimitReached("there are too many candidate rules for a proof")

    def _conjunctions(self, single: Array, label: int, price: float, longest: int) -> Iterator[tuple[Array, Array]]:
        """Each atom must shut out a row where the label is not the best."""
        atoms, takes = np.zeros((1, 0), int), pack(np.ones((1, self.size), bool))
        for length in range(longest):
            self._afford(len(atoms) * len(single) // 20)
            gained, spared = np.zeros((2, len(atoms), len(single)), self.real)
            for stretch in (slice(k, min(k + 256, self.size)) for k in range(0, self.size, 256)):
                inside, added = self.unpack(takes, stretch), self.unpack(single, stretch)
                gained += self.product(inside * self.relief[stretch, label], added)
                spared += self.product(inside * self.regret[stretch, label], 1 - added)
            later = np.arange(len(single)) > (atoms[:, -1:] if length else -1)
            shorter, last = np.nonzero((gained.astype(float) > price) & (spared > 0) & later)
            if not len(last):
                return
            self._afford(len(self.atoms) + len(last))
            atoms, takes = np.column_stack([atoms[shorter], last]), takes[shorter] & single[last]
            yield atoms, takes

    def drop_dominated(self) -> None:
        """As for single atoms in `Pairs`. A sample of the rows names a suspect, and all the rows confirm it."""
        kept, sample = [np.zeros(0, int)], slice(0, min(self.size, _SAMPLED))
        for label in np.unique(self.labels):
            wanted, unwanted = self.relief[:, label] > 0, self.regret[:, label] > 0
            order, masks = np.flatnonzero(self.labels == label), (pack(wanted), pack(unwanted))
            good = np.concatenate([self.takes[order] & masks[0], ~self.takes[order] & masks[1]], axis=1)
            ranked = np.argsort(-np.bitwise_count(good).sum(1, dtype=int), kind="stable")
            order, good = order[ranked], good[ranked]
            inside = self.unpack(self.takes[order], sample)
            seen = np.concatenate([inside[:, wanted[sample]], 1 - inside[:, unwanted[sample]]], axis=1)
            front = np.zeros(0, int)
            for block in (np.arange(k, min(k + 256, len(order))) for k in range(0, len(order), 256)):
                rivals = np.concatenate([front[:_MOST_COMPARED], block])
                suspects = (self.product(seen[block], seen[rivals]) == seen[block].sum(1)[:, None]) & (
                    rivals < block[:, None]
                )
                stays = np.ones(len(block), bool)
                for _ in range(4):
                    open_ = np.flatnonzero(suspects.any(1) & stays)
                    chosen = suspects[open_].argmax(1)
                    stays[open_] = (good[block[open_]] & ~good[rivals[chosen]]).any(1)
                    suspects[open_, chosen] = False
                front = np.concatenate([front, block[stays]])
            kept.append(order[front])
        rules = np.concatenate(kept)
        self.labels, self.takes, self.atoms = self.labels[rules], self.takes[rules], [self.atoms[k] for k in rules]
