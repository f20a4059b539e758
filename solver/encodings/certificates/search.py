"""Branch and bound on which atoms occur in rules of which label, and which points are given up.

Both are items of a hitting set. The pairs come first, and a point becomes an item when a cycle first holds it.
"""

from bisect import bisect_right
from itertools import groupby

from solver.core.bits import members
from solver.encodings.certificates.arranging import Arranging
from solver.encodings.certificates.best import Best
from solver.encodings.certificates.cycles import Cycle, Peeling
from solver.encodings.certificates.pairs import Pairs
from solver.encodings.certificates.points import MARGIN
from solver.encodings.hitting.bounds import greedy

_STEPS, _NODES_A_DIVE = (1.0, 8.0), 50
# What an item has left below this many bits is not worth a step of the ascent.
_CRUMB = 1.0
# Items by their price, the cheapest first.
Classes = list[tuple[float, int]]


class PairSearch:
    """It runs under a rising cap, and each cap that it exhausts is a lower bound."""

    def __init__(self, best: Best, thorough: bool = False) -> None:
        self.best, self.points, self.objective, self.budget = best, best.points, best.objective, best.run.budget
        self.pairs = pairs = Pairs(self.points, self.budget, thorough)
        self.peeling, self.arranging = Peeling(pairs), Arranging(pairs, best, thorough)
        self.cap, self.pool = 0.0, list[int]()
        self._until_dive = _NODES_A_DIVE
        self._classes: Classes = []
        below = pairs.size
        for price, alike in groupby(reversed(pairs.price)):
            below -= (size := sum(1 for _ in alike))
            self._classes.append((price, (1 << size) - 1 << below))
        self._items: dict[int, int] = {}
        self._points: list[int] = []
        self._by_rows: dict[int, int] = {}
        self._rest = [self.objective.of_rest(0)]

    def run(self) -> None:
        self.best.prove_by_caps(self.exhaust, *_STEPS)

    def exhaust(self, cap: float) -> None:
        self.best.run.credit("branch-and-bound")
        self.cap = self.arranging.cap = cap
        while self._rest[-1] <= cap + MARGIN:
            self._rest.append(self.objective.of_rest(len(self._rest)))
        self._visit(0, 0, 0.0, 0, self.pairs.everything, [], (0, 0))

    def _constraint(self, cycle: Cycle) -> int:
        items = cycle.pairs
        for point in cycle.points if self.objective.noisy else ():
            if point not in self._items:
                self._items[point], rows = 1 << self.pairs.size + len(self._points), int(self.points.weights[point])
                self._by_rows[rows] = self._by_rows.get(rows, 0) | self._items[point]
                self._points.append(point)
            items |= self._items[point]
        return items

    def _remaining(self, chosen: int) -> int:
        return self.points.everything ^ sum(1 << self._points[k] for k in members(chosen >> self.pairs.size))

    def _more_constraints(self, chosen: int) -> list[int]:
        found = list(
            map(self._constraint, self.peeling.cycles(chosen & self.pairs.everything, self._remaining(chosen)))
        )
        self.pool += found
        return found

    def _greedily(self, unhit: list[int]) -> int:
        """Pairs that hit these, whatever they cost. What they still lack strengthens the bound elsewhere."""
        constraints = [constraint & self.pairs.everything for constraint in unhit]
        return greedy([constraint for constraint in constraints if constraint], self.pairs.price, self.budget)

    def _visit(
        self, chosen: int, labels: int, bits: float, errors: int, allowed: int, unhit: list[int], known: tuple[int, int]
    ) -> None:
        """`known` is how many constraints and points the parent had seen."""
        self.best.tick()
        self._until_dive -= 1
        pairs, pool, rest = self.pairs, self.pool, self._rest
        rules = max(labels.bit_count(), 0 if self.objective.noisy else len(self.points.of_label) - 1)
        most = min(self.cap, self.best.cost) + MARGIN - bits - self.objective.of_rule * rules
        if (spare := bisect_right(rest, most) - 1 - errors) < 0:
            return
        unhit += [constraint for constraint in pool[known[0] :] if not constraint & chosen]
        if not unhit and not (unhit := self._more_constraints(chosen)):
            self.arranging.run(chosen & pairs.everything, allowed & pairs.everything, self._remaining(chosen), errors)
            return
        if self._until_dive <= 0:
            self._until_dive = _NODES_A_DIVE + len(pool) // 4
            unhit += self._more_constraints(chosen | self._greedily(unhit))
        classes, room = self._classes, most - rest[errors]
        if spare:  # Each mistake costs less than the one before, so their mean price is a bound.
            allowed |= (1 << len(self._points)) - (1 << known[1]) << pairs.size
            each = (rest[errors + spare] - rest[errors]) / spare
            classes = sorted(classes + [(each * rows, items) for rows, items in self._by_rows.items() if rows <= spare])
        allowed, unhit = _narrowed(allowed, unhit, classes, room)
        known = len(pool), len(self._points)
        prices = {item: price for price, items in classes for item in members(items & unhit[0])}
        children = [(item, [c for c in unhit if not c & bit]) for item in prices for bit in [1 << item]]
        children.sort(key=lambda child: (len(child[1]) - len(unhit)) / (prices[child[0]] + MARGIN))
        for item, left in children:
            allowed ^= (bit := 1 << item)
            if item < pairs.size:
                self._visit(
                    chosen | bit, labels | 1 << pairs.label[item], bits + prices[item], errors, allowed, left, known
                )
            else:
                rows = int(self.points.weights[self._points[item - pairs.size]])
                self._visit(chosen | bit, labels, bits, errors + rows, allowed, left, known)


def _narrowed(allowed: int, unhit: list[int], classes: Classes, room: float) -> tuple[int, list[int]]:
    """The items that may be in a hitting set within `room`, and the constraints on those, the smallest first."""
    classes = [(price, part) for price, items in classes if price <= room and (part := items & allowed)]
    allowed = sum([items for _, items in classes])
    if allowed and room < 2 * classes[0][0]:
        for constraint in unhit:
            if not (allowed := allowed & constraint):
                return 0, [0]
        return allowed, [allowed]
    while True:
        unhit = sorted([constraint & allowed for constraint in unhit], key=int.bit_count)
        if not (fewer := unhit[0] and _ascend(unhit, [(price, items & allowed) for price, items in classes], room)):
            return 0, [0]
        if fewer == allowed or not (unhit[0] & ~fewer or fewer.bit_count() * 4 < allowed.bit_count() * 3):
            return fewer, [constraint & fewer for constraint in unhit]
        allowed = fewer


def _ascend(unhit: list[int], left: Classes, room: float) -> int:
    """Each constraint takes from all its items what the cheapest has left. It returns those that still fit."""
    spent = 0
    for constraint in unhit:
        if constraint & spent:
            continue
        taken, following = 0.0, []
        for price, items in left:
            if inside := items & constraint:
                if not taken:
                    taken, room = price, room - price
                    if room < 0:
                        return 0
                if price - taken > _CRUMB:
                    following.append((price - taken, inside))
                else:
                    spent |= inside
                if inside != items:
                    following.append((price, items ^ inside))
            elif items:
                following.append((price, items))
        following.sort()
        left = following
    return spent + sum([items for price, items in left if price <= room])
