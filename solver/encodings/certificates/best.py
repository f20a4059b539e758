"""The cheapest certificate so far and the proved bound, which all searches share."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from solver.core.run import Run
from solver.encodings.certificates.points import Points
from solver.rules.certificates.certificate import Certificate

# Caps are spaced so that each takes this many times the effort of the one before.
_GROWTH, _TRIFLING = 3, 100


class Best:
    """Searches look for certificates up to `cost`, and offer them."""

    def __init__(self, points: Points, run: Run) -> None:
        self.points, self.run, self.objective = points, run, points.objective
        self.certificate: Certificate | None = None
        self.exact: Fraction | None = None
        self.cost, self.bound, self.proved = math.inf, 0.0, False

    def priced(self, certificate: Certificate) -> Fraction | None:
        """By running it on the rows."""
        return self.objective.exactly(certificate, self.points.sample.errors(certificate))

    def offer(self, certificate: Certificate) -> None:
        if (exact := self.priced(certificate)) is not None and (self.exact is None or exact < self.exact):
            self.certificate, self.exact = certificate, exact
            self.cost = min(self.cost, self.objective.cost(exact))
            self.raise_bound(0)

    def offer_arranged(self, certificate: Certificate) -> None:
        arranged = certificate.vocabulary.arranged
        self.offer(replace(certificate, rules=tuple(r._replace(atoms=arranged(r.atoms)) for r in certificate.rules)))

    def raise_bound(self, bound: float) -> None:
        self.bound = min(max(self.bound, bound), self.cost)
        self.run.budget.report(None if self.exact is None else round(self.cost, 4), round(self.bound, 4))

    def settle(self) -> None:
        self.proved = True
        self.raise_bound(self.cost)

    def prove_by_caps(self, exhaust: Callable[[float], float], shortest: float, longest: float) -> None:
        """`exhaust` offers the certificates up to a cap and returns its effort. Each cap becomes a lower bound."""
        step, before = shortest, 0.0
        while not self.proved:
            cap = self.bound + step
            effort = exhaust(cap := self.cost if self.cost < cap + step / 2 else cap)
            if self.cost <= cap:
                self.settle()
            self.raise_bound(cap)
            growth = math.log(max((effort + _TRIFLING) / (before + _TRIFLING), 1.1), _GROWTH)
            step, before = min(max(step / growth, shortest), longest, 2 * step), effort
