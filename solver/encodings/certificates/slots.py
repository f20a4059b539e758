"""The certificate with a given number of rules, as a model for CP-SAT and Z3. See encodings/certificates.md."""

import math
from collections.abc import Sequence
from itertools import count, pairwise, takewhile

import numpy as np

from solver.core.bits import members
from solver.core.budget import Budget
from solver.core.errors import LimitReached
from solver.encodings.certificates.best import Best
from solver.encodings.certificates.pairs import Pairs
from solver.encodings.certificates.points import MARGIN
from solver.engines.model import FALSE, TRUE, Linear, Model
from solver.engines.solve import Session
from solver.rules.certificates.certificate import Certificate

SCALE = 10**6
_POINTS_A_LABEL, _MOST_LITERALS = 2, 20_000_000


def scaled(cost: float) -> int:
    """Never above the true cost, so that bounds stay valid."""
    return max(0, math.floor((cost - MARGIN) * SCALE))


class Slots:
    def __init__(self, pairs: Pairs, size: int, most: float) -> None:
        self.pairs, self.points, objective = pairs, pairs.points, pairs.points.objective
        self.fixed = objective.of_rest(0) + size * objective.of_rule
        self.model = model = Model(f"A certificate of {size} rules. Its cost is {self.fixed:.6f} + objective / {SCALE}")
        self.inside: set[int] = set()
        self.uses = [model.booleans(pairs.size) for _ in range(size)]
        self.says = [model.booleans(len(self.points.of_label)) for _ in range(size + 1)]
        model.exactly_ones += self.says
        for uses, says in zip(self.uses, self.says):
            model.clauses.append(uses)
            model.implications += [
                (~said, [~uses[k] for k in members(own)]) for said, own in zip(says, pairs.for_label)
            ]
            model.minimise |= dict(zip(uses, map(scaled, pairs.price)))
            if objective.max_atoms:
                model.linears.append(Linear(uses, [1] * len(uses), high=objective.max_atoms))
        rests = (objective.of_rest(errors) - objective.of_rest(0) for errors in range(objective.most_errors + 1))
        paid = list(map(scaled, takewhile(lambda rest: self.fixed + rest <= most + MARGIN, rests)))
        self.mistakes = model.booleans(max(len(paid) - 1, 0))
        model.clauses += [(fewer, ~more) for fewer, more in pairwise(self.mistakes)]
        model.minimise |= {mistake: after - before for mistake, (before, after) in zip(self.mistakes, pairwise(paid))}
        self._missed: dict[int, int] = {}

    def add(self, points: Sequence[int]) -> None:
        model, pairs = self.model, self.pairs
        self.inside.update(points)
        if len(self.inside) * len(self.uses) * pairs.size > _MOST_LITERALS:
            raise LimitReached("the model would be too large")
        for point in points:
            missed, label = model.boolean() if self.mistakes else FALSE, self.points.truth[point]
            failing, open_, self._missed[missed] = (
                members(pairs.everything ^ pairs.row[point]),
                ~missed,
                int(self.points.weights[point]),
            )
            for uses, says in zip(self.uses, self.says):
                fires, later = model.booleans(2)
                model.implications.append((fires, [~uses[pair] for pair in failing]))
                model.clauses += [
                    (fires, *[uses[pair] for pair in failing]),
                    (~open_, ~fires, says[label]),
                    (~open_, fires, later),
                ]
                open_ = later
            model.clauses.append((~open_, self.says[-1][label]))
        if self.mistakes:
            weights = [*self._missed.values(), *[-1] * len(self.mistakes)]
            model.linears.append(Linear([*self._missed, *self.mistakes], weights, high=0))

    def at_most(self, cost: float) -> None:
        if cost < math.inf:
            variables, weights = list(self.model.minimise), list(self.model.minimise.values())
            self.model.linears.append(Linear(variables, weights, high=math.floor((cost - self.fixed + MARGIN) * SCALE)))

    def priced_otherwise(self, values: Sequence[int]) -> None:
        """Rounding hides tiny differences, so only the same number of atoms of each price is known to cost the same."""
        model, groups, ways = self.model, [list(self.mistakes)], [~TRUE]
        for price in set(self.pairs.price) - {0}:
            groups.append([uses[pair] for uses in self.uses for pair in np.flatnonzero(self.pairs.prices == price)])
        for group in filter(None, groups):
            total, (fewer, more) = sum(values[variable] for variable in group), model.booleans(2)
            model.linears.append(Linear(group, [1] * len(group), high=total - 1, unless=~fewer))
            model.linears.append(Linear(group, [1] * len(group), low=total + 1, unless=~more))
            ways += [fewer, more]
        model.clauses.append(ways)

    def decode(self, values: Sequence[int]) -> Certificate:
        labels = [[values[said] for said in says].index(1) for says in self.says]
        atoms = [[pair for pair, used in enumerate(uses) if values[used]] for uses in self.uses]
        return self.pairs.certificate(list(zip(atoms, labels)), labels[-1])


def solve_by_slots(best: Best) -> None:
    """One model for each number of rules. Points come in as solutions get them wrong."""
    points, objective, run = best.points, best.objective, best.run
    pairs, hard = Pairs(points, run.budget), list[int]()
    each = objective.of_rule + min(pairs.price, default=math.inf)
    for size in count():
        least = objective.of_rest(int(points.weights[points.forced].sum())) + (size and size * each)
        if least > best.cost + MARGIN or size > points.size:
            best.settle()
            return
        best.raise_bound(least)
        slots = Slots(pairs, size, best.cost)
        slots.add(hard)
        session = Session(slots.model, run)
        slots.at_most(best.cost)
        while (values := session.decide()) is not None:
            best.offer(certificate := slots.decode(values))
            slots.at_most(best.cost)
            wrong = certificate.classify(points.sample.measured[:, points.rows]) != points.truth
            wrong[hard] = False
            if not wrong.any():
                slots.priced_otherwise(values)
                continue
            batch = _POINTS_A_LABEL + len(slots.mistakes)
            more = [
                k
                for y in range(len(points.of_label))
                for k in _spread(np.flatnonzero(wrong & (points.truth == y)).tolist(), batch)
            ]
            slots.add(more)
            hard += more


def _spread(points: list[int], size: int) -> list[int]:
    return points[:: max(1, len(points) // size)][:size]


def whole_model(best: Best) -> Model:
    """With every point, and as many rules as the best certificate has."""
    assert best.certificate
    slots = Slots(Pairs(best.points, Budget()), len(best.certificate.rules), best.cost)
    slots.add(range(best.points.size))
    return slots.model
