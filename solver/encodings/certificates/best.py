"""The cheapest certificate so far and the proved bound, which all searches share."""

import math
from collections.abc import Callable
from fractions import Fraction

from solver.core.run import Run
from solver.encodings.certificates.points import Points
from solver.rules.certificates.certificate import Certificate

# Caps are spaced so that each takes this many times the effort of the one before.
_GROWTH, _TRIFLING = 3, 100


class _Overshot(Exception):
    """A cap takes far longer than expected. A lower one may find a certificate that makes it needless."""


class Best:
    """Searches look for certificates up to `cost`, and offer them."""

    def __init__(self, points: Points, run: Run) -> None:
        self.points, self.run, self.objective = points, run, points.objective
        self.certificate: Certificate | None = None
        self.exact: Fraction | None = None
        self.cost, self.bound, self.proved = math.inf, 0.0, False
        self.effort, self._patience = 0.0, math.inf
        self.meanwhile: Callable[[float], None] = lambda effort: None

    def priced(self, certificate: Certificate) -> Fraction | None:
        """By running it on the rows."""
        return self.objective.exactly(certificate, self.points.sample.errors(certificate))

    def offer(self, certificate: Certificate) -> None:
        if (exact := self.priced(certificate)) is not None and (self.exact is None or exact < self.exact):
            self.certificate, self.exact = certificate, exact
            self.cost = min(self.cost, self.objective.cost(exact))
            self.raise_bound(0)

    def raise_bound(self, bound: float) -> None:
        self.bound = min(max(self.bound, bound), self.cost)
        self.run.budget.report(None if self.exact is None else round(self.cost, 4), round(self.bound, 4))

    def settle(self) -> None:
        self.proved = True
        self.raise_bound(self.cost)

    def tick(self, effort: float = 1) -> None:
        """A search calls this at each node, so that `meanwhile` can keep pace with it."""
        self.run.budget.check(effort)
        self.meanwhile(effort)
        self.effort += effort
        if self.effort > self._patience:
            raise _Overshot

    def prove_by_caps(self, exhaust: Callable[[float], None], shortest: float, longest: float) -> None:
        """`exhaust` offers the certificates up to a cap. Each cap becomes a lower bound."""
        step, before = shortest, 0.0
        while not self.proved:
            cap = self.cost if self.cost < self.bound + 1.5 * step else self.bound + step
            self.effort, self._patience = 0, _GROWTH**2 * (before + 3 * _TRIFLING) if step > shortest else math.inf
            try:
                exhaust(cap)
            except _Overshot:
                step = max(min(step, cap - self.bound) / 2, shortest)
                continue
            finally:
                self._patience = math.inf
            if self.cost <= cap:
                self.settle()
            self.raise_bound(cap)
            growth = math.log(max((self.effort + _TRIFLING) / (before + _TRIFLING), 1.1), _GROWTH)
            step, before = min(max(step / growth, shortest), longest, 2 * step), self.effort
