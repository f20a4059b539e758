"""A local search for good certificates on tables of any size. It proves nothing."""

import random
from functools import cached_property
from typing import NamedTuple

import numpy as np

from solver.encodings.certificates.best import Best
from solver.encodings.certificates.pairs import borders
from solver.encodings.certificates.points import MARGIN, Atoms, unpacked
from solver.rules.certificates.vocabulary import Array

_BITS_A_FORBIDDEN_MISTAKE = 1000.0
_CELLS_A_UNIT = 8_000
_PLACES_TRIED, _LABELS_TRIED, _ROUNDS_A_RESTART = 4, 3, 5


class _Rule(NamedTuple):
    atoms: tuple[int, ...]
    label: int
    cover: int


class LocalSearch:
    """`effort` is in units of about one node of the exact search. `idle` counts rounds since the last gain."""

    def __init__(self, best: Best) -> None:
        self.best, self.points, self.objective, self.budget = best, best.points, best.objective, best.run.budget
        self.rng = random.Random(best.run.seed)
        self.effort, self.idle, self.zeal, self.caution = 0.0, -1, 1.0, 1
        self.rules: list[_Rule] = []
        self.otherwise: int | None = None

    @cached_property
    def atoms(self) -> Atoms:
        return borders(self.points)

    @cached_property
    def _loss(self) -> Array:
        allowed = [self.objective.of_rest(errors) for errors in range(self.objective.most_errors + 1)]
        forbidden = allowed[-1] + _BITS_A_FORBIDDEN_MISTAKE * np.arange(1, self.objective.rows + 1)
        return np.concatenate([allowed, forbidden])

    def round(self) -> None:
        """Drop a few rules, add rules as if mistakes cost more, and new ones still more, and then keep what pays."""
        rng, before, first = self.rng, self.rules, self.idle < 0
        dropped = rng.sample(range(len(before)), min(len(before), rng.choice([1, 1, 2, 3, 3, 8])))
        rules = [rule for place, rule in enumerate(before) if place not in dropped]
        if self.idle % _ROUNDS_A_RESTART == 2:  # Another last label lets the commonest label have the rules.
            rules, self.otherwise = [], rng.randrange(len(self.points.of_label))
        if not first:
            self.zeal, self.caution = rng.choice([1.0, 2.0, 4.0]), rng.choice([1, 3, 30])
            rules = self._descend(rules)
        self.zeal, self.caution, self.otherwise = 1.0, 1 if self.objective.most_errors else 30, None
        rules = self._descend(rules)
        self.idle += 1
        if self._value(rules) < self._value(before) + MARGIN:
            self.idle *= self._value(rules) > self._value(before) - MARGIN
            self.rules = rules

    def _descend(self, rules: list[_Rule]) -> list[_Rule]:
        failures = 0
        while failures < 2:
            value, grown = self._value(rules), self._with_another(rules)
            if self._value(grown) < value - MARGIN:
                rules, failures = self._noted(grown), 0
            else:
                rules = self._polished(rules)
                failures = failures + 1 if self._value(rules) > value - MARGIN else 0
        return self._noted(rules)

    def _noted(self, rules: list[_Rule]) -> list[_Rule]:
        right, otherwise = self._right(rules, self.points.everything)
        errors = self.objective.rows - self.points.count(right)
        if self._price(rules) + self.objective.of_rest(errors) < self.best.cost - MARGIN:
            self.best.offer(self.atoms.certificate([rule[:2] for rule in rules], otherwise))
        return rules

    def _right(self, rules: list[_Rule], remaining: int, otherwise: int | None = None) -> tuple[int, int]:
        """The points that they get right, and the last label: by default the commonest that is left."""
        of_label, right = self.points.of_label, 0
        self._spend(len(rules) * self.points.size // 200 + 1000)
        for _, label, cover in rules:
            taken = remaining & cover
            right, remaining = right | taken & of_label[label], remaining ^ taken
        if (otherwise := self.otherwise if otherwise is None else otherwise) is None:
            otherwise = max(range(len(of_label)), key=lambda label: self.points.count(remaining & of_label[label]))
        return right | remaining & of_label[otherwise], otherwise

    def _price(self, rules: list[_Rule]) -> float:
        return self.objective.of_rule * len(rules) + sum([self.atoms.price[a] for rule in rules for a in rule.atoms])

    def _value(self, rules: list[_Rule]) -> float:
        errors = self.objective.rows - self.points.count(self._right(rules, self.points.everything)[0])
        return self._price(rules) + self.zeal * float(self._loss[errors])

    def _spend(self, cells: int) -> None:
        self.effort += cells / _CELLS_A_UNIT
        self.budget.check(cells / _CELLS_A_UNIT)

    def _stakes(self, rules: list[_Rule], place: int, label: int, otherwise: int | None) -> tuple[int, int, int]:
        """The points that a new rule here would put right, those that it would put wrong, and the mistakes so far."""
        reach, own = self.points.everything, self.points.of_label[label]
        right = self._right(rules, reach, otherwise)[0]
        for rule in rules[:place]:
            reach &= ~rule.cover
        return reach & own & ~right, reach & right & ~own, self.objective.rows - self.points.count(right)

    def _with_another(self, rules: list[_Rule]) -> list[_Rule]:
        points, rng = self.points, self.rng
        labels = range(len(points.of_label))
        right, otherwise = self._right(rules, points.everything)
        missed = [label for label in labels if points.of_label[label] & ~right]
        places = sorted({0, len(rules), *(rng.randint(0, len(rules)) for _ in range(_PLACES_TRIED - 2))})
        if self.best.certificate is None:  # Any exact fit comes first.
            places, missed = [0], [rng.choice(missed)] if missed else []
        options, tried = [rules], set()
        for label in rng.sample(missed, min(len(missed), _LABELS_TRIED)):
            for place in places:
                if (stakes := self._stakes(rules, place, label, otherwise))[0] and stakes not in tried:
                    tried.add(stakes)
                    if atoms := self._grown(*stakes):
                        options.append([*rules[:place], _Rule(atoms, label, self.atoms.cover(atoms)), *rules[place:]])
        return min(options, key=self._value)

    def _supports(self, *sets: int) -> list[Array]:
        members = [np.flatnonzero(unpacked(points, self.points.size)) for points in sets]
        self._spend(sum(map(len, members)) * len(self.points.codes) // 2 + 3 * self.atoms.size + _CELLS_A_UNIT)
        return list(map(self.atoms.support, members))

    def _values(self, gained: Array, lost: Array, errors: int) -> Array:
        values: Array = self.atoms.prices + self.zeal * self._loss.take(
            (errors - gained + lost).astype(int), mode="clip"
        )
        return values

    def _grown(self, gain: int, loss: int, errors: int) -> tuple[int, ...]:
        """Atoms are added by information gain, and at each length the best last atom is tried."""
        atoms, chosen, options = self.atoms, tuple[int, ...](), []
        while loss and len(chosen) < (self.objective.max_atoms or atoms.size):
            gained, lost = self._supports(gain, loss)
            values = self._values(gained, lost * self.caution, errors)
            options.append((values.min() + sum([atoms.price[a] for a in chosen]), (*chosen, int(values.argmin()))))
            total, others = self.points.count(gain), self.points.count(loss)
            merit = gained * np.log((gained + 1e-9) / (gained + lost + 1e-9) * (total + others) / total)
            merit *= (lost < others) / (atoms.prices + self.objective.of_rule)
            if self.idle >= 0:
                merit *= np.random.default_rng(self.rng.getrandbits(32)).uniform(0.6, 1, atoms.size)
            if merit[atom := int(merit.argmax())] <= 0:
                break
            chosen, gain, loss = (*chosen, atom), gain & atoms.column[atom], loss & atoms.column[atom]
        if not options and atoms.size:
            gained, lost = self._supports(gain, loss)
            return (int(self._values(gained, lost, errors).argmin()),)
        return min(options)[1] if options else ()

    def _polished(self, rules: list[_Rule]) -> list[_Rule]:
        """Each rule is dropped, or has one atom dropped, replaced or added, where that pays."""
        for place in reversed(range(len(rules))):
            (atoms, label, _), others = rules[place], rules[:place] + rules[place + 1 :]
            gain, loss, errors = self._stakes(others, place, label, self._right(rules, self.points.everything)[1])
            bases = [atoms[:k] + atoms[k + 1 :] for k in range(len(atoms))]
            changed = [base for base in bases if base]
            for base in bases + [atoms] * (len(atoms) != self.objective.max_atoms):
                cover = self.atoms.cover(base)
                gained, lost = self._supports(gain & cover, loss & cover)
                changed.append((*base, int(self._values(gained, lost, errors).argmin())))
            variants = ([*others[:place], _Rule(c, label, self.atoms.cover(c)), *others[place:]] for c in changed)
            rules = min([others, rules, *variants], key=self._value)
        return rules
