"""All the certificates that use given pairs, and as many others as they can afford, rule by rule from the first."""

import math
from collections.abc import Iterator
from itertools import combinations, count

from solver.core.bits import members
from solver.core.memo import Memo
from solver.encodings.certificates.best import Best
from solver.encodings.certificates.conjunctions import Conjunctions
from solver.encodings.certificates.pairs import Pairs
from solver.encodings.certificates.points import MARGIN

_REMEMBERED_BYTES = 2**28
Rules = tuple[tuple[tuple[int, ...], int], ...]


class Arranging:
    """With no pairs given, this is the plain search over the sets of points that are settled.

    With `thorough`, it also tries atoms and rules that make no difference on the points.
    """

    def __init__(self, pairs: Pairs, best: Best, thorough: bool) -> None:
        self.pairs, self.points, self.best, self.thorough = pairs, pairs.points, best, thorough
        self.objective, self.budget = best.objective, best.run.budget
        self.cap, self._rest = 0.0, Memo(self.objective.of_rest)

    def run(self, chosen: int, allowed: int, remaining: int, errors: int) -> None:
        """`errors` are paid for already, and their points are gone."""
        pairs = self.pairs
        self._allowed = allowed & ~chosen
        self._chosen = [members(chosen & own) for own in pairs.for_label]
        self._reached: dict[tuple[int, int, int], tuple[float, Rules]] = {}
        owed = sum([pairs.price[pair] for pair in members(chosen)]) + self.objective.of_rule * sum(
            map(bool, self._chosen)
        )
        self._go_on((), remaining, chosen, owed, errors)

    def _slack(self, bits: float, errors: int) -> float:
        rest: float = self._rest[errors]
        return min(self.cap, self.best.cost) + MARGIN - bits - rest

    def _go_on(self, rules: Rules, remaining: int, unused: int, bits: float, errors: int) -> None:
        """`bits` include the unused pairs, and one more rule for each of their labels."""
        self.best.tick(0.5)
        if not (self.thorough or self._is_news((remaining, unused, errors), rules, bits)):
            return
        points, header, slack = self.points, self.objective.of_rule, self._slack(bits, errors)
        mistake = slack - self._slack(bits, errors + 1)
        for label, own in enumerate(() if unused else points.of_label):
            wrong = remaining & ~own
            if (not wrong or self.objective.noisy) and self._slack(bits, errors + points.count(wrong)) >= 0:
                self.best.offer(self.pairs.certificate(rules, label).arranged())
        for label, own in enumerate(points.of_label):
            if not (own & remaining or self.thorough):
                continue
            owed = unused & self.pairs.for_label[label]
            wrong, allowed = remaining & ~own, self._allowed & self.pairs.for_label[label]
            # What it takes to go on with a rule that is not yet pure: an atom, or a mistake.
            mending = min(self.pairs.price[allowed.bit_length() - 1] if allowed else math.inf, mistake)
            for atoms, cover, left, extra in self._from_chosen(label, remaining, owed, slack):
                extra += header if left or not owed else 0
                if extra + (mending if cover & wrong else 0) > slack:
                    continue
                for more, price, given_up in self._completions(label, cover, not atoms, bits + extra, errors):
                    final = cover & self.pairs.cover(more)
                    if final & own or self.thorough:
                        longer = (*rules, (atoms + more, label))
                        self._go_on(longer, remaining ^ final, unused ^ owed | left, price, given_up)

    def _is_news(self, key: tuple[int, int, int], rules: Rules, bits: float) -> bool:
        """Whether no other beginning has led here for less, or for exactly the same."""
        known, others = self._reached.get(key, (math.inf, ()))
        if known < bits - MARGIN or (known <= bits + MARGIN and self._prices(others) == self._prices(rules)):
            return False
        if len(self._reached) * (self.points.size // 8 + 500) < _REMEMBERED_BYTES:
            self._reached[key] = bits, rules
        return True

    def _prices(self, rules: Rules) -> tuple[int, list[float]]:
        return len(rules), sorted([self.pairs.price[atom] for atoms, _ in rules for atom in atoms])

    def _from_chosen(
        self, label: int, cover: int, owed: int, slack: float
    ) -> Iterator[tuple[tuple[int, ...], int, int, float]]:
        """Subsets of the given pairs, with the points covered, the pairs still owed, and the price of repeats."""
        pairs, own, chosen = self.pairs, self.points.of_label[label], self._chosen[label]
        stack: list[tuple[tuple[int, ...], int, int, float, int]] = [((), cover, owed, 0.0, 0)]
        for turn in count(1):
            if not stack:
                return
            if not turn % 64:
                self.best.tick()
            atoms, cover, left, extra, first = stack.pop()
            yield atoms, cover, left, extra
            if not ((wrong := cover & ~own) or self.thorough):
                continue
            for following, pair in enumerate(chosen[first:], first + 1):
                price = extra if owed >> pair & 1 else extra + pairs.price[pair]
                if price <= slack and (self.thorough or wrong & pairs.column[pair] != wrong):
                    smaller = cover & pairs.column[pair]
                    if self.thorough or smaller & own:
                        stack.append(((*atoms, pair), smaller, left & ~(1 << pair), price, following))

    def _completions(
        self, label: int, cover: int, empty: bool, bits: float, errors: int
    ) -> Iterator[tuple[tuple[int, ...], float, int]]:
        """New atoms that shut the other labels' points out of a rule, but for those that are paid for."""
        if (slack := self._slack(bits, errors)) < 0:
            return
        allowed = self.pairs.within(self._allowed & self.pairs.for_label[label], slack)
        for atoms, price, given_up in self._pure(cover & ~self.points.of_label[label], allowed, bits, errors):
            if atoms or not empty:
                yield atoms, price, given_up
            spare = members(self.pairs.within(allowed, self._slack(price, given_up))) if self.thorough else []
            for size in range(1, len(spare) + 1):
                if size * self.pairs.price[spare[-1]] > self._slack(price, given_up):
                    break
                for idle in combinations([atom for atom in spare if atom not in atoms], size):
                    self.budget.check(0.01)
                    if self._slack(total := price + sum([self.pairs.price[atom] for atom in idle]), given_up) >= 0:
                        yield atoms + idle, total, given_up

    def _pure(self, wrong: int, allowed: int, bits: float, errors: int) -> Iterator[tuple[tuple[int, ...], float, int]]:
        pairs, weights = self.pairs, self.points.weights
        while wrong and self._slack(bits, errors + 1) >= 0:
            self.budget.check(0.1)
            if not (allowed := pairs.within(allowed, self._slack(bits, errors))):
                wrong, errors = 0, errors + self.points.count(wrong)
                break
            point = wrong.bit_length() - 1
            for atom in reversed(members(allowed & ~pairs.row[point])):
                allowed ^= 1 << atom
                for rest, price, paid in self._pure(
                    wrong & pairs.column[atom], allowed, bits + pairs.price[atom], errors
                ):
                    yield (atom, *rest), price, paid
            wrong, errors = wrong ^ 1 << point, errors + int(weights[point])
        search = Conjunctions(pairs, self.budget)
        search.room = self._slack(bits, errors)
        if search.room >= 0:
            yield from ((atoms, bits + price, errors) for atoms, price in search.shutting_out(wrong, allowed))
