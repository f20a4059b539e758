"""Can some pairs of atom and label make an exact certificate at all? If not, a cycle of points says what is lacking."""

from typing import NamedTuple

import numpy as np

from solver.core.bits import members
from solver.core.memo import Memo
from solver.encodings.certificates.pairs import Pairs
from solver.encodings.certificates.points import unpacked

_MOST_CELLS, _MORE_WALKS = 400_000, 6


class Cycle(NamedTuple):
    """A certificate that is right on all the points has one of the pairs: look at the first rule to fire on any."""

    pairs: int
    points: tuple[int, ...]


class Peeling:
    def __init__(self, pairs: Pairs) -> None:
        self.pairs, self.points = pairs, pairs.points
        self._groups = Memo(self._groups_of, min(max(64, 2**22 // self.points.size), 1024))

    def _groups_of(self, key: tuple[int, int]) -> list[tuple[int, int]]:
        """A label's points by which of its chosen atoms hold, each with the other points where those all hold too."""
        label, chosen = key
        if not chosen:
            return [(self.points.of_label[label], self.points.everything ^ self.points.of_label[label])]
        column, found = self.pairs.column[top := chosen.bit_length() - 1], []
        for group, blockers in self._groups[label, chosen ^ 1 << top]:
            if inside := group & column:
                found.append((inside, blockers & column))
            if inside != group:
                found.append((group ^ inside, blockers))
        return found

    def cycles(self, chosen: int, remaining: int) -> list[Cycle]:
        """None if rules of the chosen pairs can take all the points away."""
        stuck = [group for key in enumerate(self.pairs.for_label) for group in self._groups[key[0], key[1] & chosen]]
        while stuck:
            blocked = []
            for group, blockers in stuck:
                if blockers & remaining and group & remaining:
                    blocked.append((group, blockers))
                else:
                    remaining &= ~group
            if len(blocked) == len(stuck):
                break
            stuck = blocked
        visited: set[int] = set()
        starts = [points.bit_length() - 1 for of_label in self.points.of_label if (points := of_label & remaining)]
        starts += [(group & remaining).bit_length() - 1 for group, _ in stuck[:_MORE_WALKS]]
        found = []
        for point in starts if stuck else ():
            walk = []
            while point not in visited:
                walk.append(point)
                blockers = next(blockers for group, blockers in stuck if group >> point & 1) & remaining
                visited.add(point)
                point = self._nearest(point, blockers)
            if point in walk:
                found.append(self._cycle(walk[walk.index(point) :]))
        return found

    def _own(self, point: int) -> int:
        pairs: int = self.pairs.row[point] & self.pairs.for_label[self.points.truth[point]]
        return pairs

    def _cycle(self, points: list[int]) -> Cycle:
        pairs = 0
        for point, blocker in zip(points, [*points[1:], points[0]]):
            pairs |= self._own(point) & ~self.pairs.row[blocker]
        return Cycle(pairs, tuple(points))

    def _nearest(self, point: int, blockers: int) -> int:
        """By all pairs, not only those still allowed: a small cycle serves the whole search."""
        pairs, codes, bins = self.pairs, self.points.codes, self.points.starts[-1] + 1
        own = np.array(members(self._own(point)), int)
        signs = np.where(pairs.negated[own], -1, 1)
        holding = (np.bincount(pairs.low[own], signs, bins) - np.bincount(pairs.high[own], signs, bins)).cumsum()
        others = np.flatnonzero(unpacked(blockers, self.points.size))
        others = others[:: 1 + len(others) * len(codes) // _MOST_CELLS]
        return int(others[holding.astype(np.int32).take(codes.take(others, 1)).sum(0).argmax()])
