"""The certificate memo's incremental learner: cheapest repair, with prune, broaden, merge and replay."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from solver.core.budget import Budget
from solver.core.errors import LimitReached
from solver.encodings.certificates.conjunctions import Conjunctions
from solver.encodings.certificates.points import MARGIN, Points, packed, unpacked
from solver.rules.certificates.certificate import Certificate
from solver.rules.certificates.vocabulary import Array

_FIRST_ROOM, _MORE_ROOM = 2, 4.0
_REPLAY_WORK = 300


class _Rule(NamedTuple):
    atoms: tuple[int, ...]
    label: int
    cover: int
    price: float


class Learner:
    """After each example, its certificate is right on all that it has `seen`."""

    def __init__(self, points: Points, budget: Budget, recompressing: bool = True) -> None:
        self.points, self.atoms, self.budget, self.recompressing = points, points.atoms, budget, recompressing
        self.rules: list[_Rule] = []
        self.otherwise, self.seen, self._step = 0, 0, 0.02 + points.size * 2e-6

    def certificate(self) -> Certificate:
        certificate = self.atoms.certificate([rule[:2] for rule in self.rules], self.otherwise)
        return certificate.arranged()

    def observe(self, point: int) -> None:
        label = int(self.points.truth[point])
        self.otherwise, self.seen = self.otherwise if self.seen else label, self.seen | 1 << point
        if self._wrong(self.rules) >> point & 1:
            if (rule := self._cheapest(label, 1 << point, self.seen, math.inf)) is None:
                raise LimitReached("no rule takes this row without another")
            self.rules.insert(0, rule)
            if self.recompressing:
                self._merge_any(self._groups(only_first=True))

    def learn(self, order: Array, replaying: bool = True) -> None:
        """The same as observing each point in turn, and recompressing at the end."""
        done, flags = 0, np.zeros(self.points.size, bool)
        while done < len(order):
            self.seen = packed(flags)
            self.observe(int(order[done]))
            ahead = np.flatnonzero(unpacked(self._wrong(self.rules), self.points.size)[order[done + 1 :]])
            following = done + 1 + int(ahead[0]) if len(ahead) else len(order)
            flags[order[done:following]], done = True, following
        self.seen = packed(flags)
        while self.recompressing and self._merge_any(self._groups(only_first=False)):
            pass
        if self.recompressing and replaying:
            self._replay(order)

    def _replay(self, order: Array) -> None:
        """Again in reverse, and again with a point of each other label first."""
        labels = self.points.truth[order]
        firsts = [int(np.argmax(labels == label)) for label in np.unique(labels) if label != self.otherwise]
        for other in [order[::-1], *(np.roll(order, -first) for first in firsts)]:
            again = Learner(self.points, Budget(work=_REPLAY_WORK, parent=self.budget))
            try:
                again.learn(other, replaying=False)
            except LimitReached:
                if self.budget.spent:
                    return
                continue
            if _price(again.rules) < _price(self.rules) - MARGIN:
                self.rules, self.otherwise = again.rules, again.otherwise

    def _wrong(self, rules: list[_Rule]) -> int:
        remaining, right = self.points.everything, 0
        for rule in rules:
            right, remaining = (
                right | remaining & rule.cover & self.points.of_label[rule.label],
                remaining & ~rule.cover,
            )
        return self.points.everything ^ (right | remaining & self.points.of_label[self.otherwise])

    def _groups(self, only_first: bool) -> Iterator[tuple[int, ...]]:
        """Rules of one label: all of them, any two, or one, for which merging is broadening."""
        for label in [self.rules[0].label] if only_first else range(len(self.points.of_label)):
            alike = [place for place, rule in enumerate(self.rules) if rule.label == label]
            groups = [tuple(alike), *combinations(alike, 2), *combinations(alike, 1)]
            yield from (g for g in dict.fromkeys(groups) if g and (not only_first or (g[0] == 0 and len(g) > 1)))

    def _merge_any(self, groups: Iterator[tuple[int, ...]]) -> bool:
        """Put one cheaper rule, or none, in the place of some."""
        for group in groups:
            self.budget.check(self._step * (1 + len(self.rules)))
            label, others = self.rules[group[0]].label, [r for k, r in enumerate(self.rules) if k not in group]
            if not (needed := self._wrong(others) & self.seen):
                self.rules = others
                return True
            reach = self.seen
            for rule in others[: (place := _last_place(others, needed))]:
                reach &= ~rule.cover
            if merged := self._cheapest(label, needed, reach, _price([self.rules[k] for k in group]) - 3 * MARGIN):
                self.rules = [*others[:place], merged, *others[place:]]
                return True
        return False

    def _cheapest(self, label: int, needed: int, reach: int, most: float) -> _Rule | None:
        """The cheapest rule that takes the needed points, and no point in reach of another label."""
        atoms, header = self.atoms, self.points.objective.of_rule
        wrong, allowed, doubtful = reach & ~self.points.of_label[label], 0, atoms.row[needed.bit_length() - 1]
        while doubtful and needed & needed - 1:
            self.budget.check(self._step)
            atom = doubtful.bit_length() - 1
            if missed := needed & ~atoms.column[atom]:
                doubtful &= atoms.row[missed.bit_length() - 1]
            else:
                allowed, doubtful = allowed | 1 << atom, doubtful ^ 1 << atom
        search, found, room = Conjunctions(atoms, self.budget), None, _FIRST_ROOM * atoms.price[-1]
        if not wrong or not search.can_shut_out(wrong, allowed := allowed | doubtful):
            return None
        while found is None and search.room < most - header:
            search.room, room = min(room, most - header), room + _MORE_ROOM
            for chosen, price in search.shutting_out(wrong, allowed):
                found, search.room = _Rule(chosen, label, atoms.cover(chosen), header + price), price - 3 * MARGIN
        return found


def _last_place(rules: list[_Rule], needed: int) -> int:
    """The later a rule stands, the fewer points it must shut out."""
    return next((place for place, rule in enumerate(rules) if rule.cover & needed), len(rules))


def _price(rules: list[_Rule]) -> float:
    return sum([rule.price for rule in rules])
