"""Another certificate that costs little more, and a point where the two differ."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solver.core.bits import members
from solver.core.errors import Unsettled
from solver.core.memo import Memo
from solver.encodings.certificates.best import Best
from solver.encodings.certificates.points import MARGIN, packed
from solver.encodings.certificates.search import PairSearch
from solver.rules.certificates.certificate import Certificate, Rule
from solver.rules.table import Table


class Rival(NamedTuple):
    certificate: Certificate
    cost: float
    point: dict[str, str]
    labels: tuple[str, str]


class _Found(Exception):
    pass


class _Watch(Best):
    """It stands in for the best certificate, and compares each one offered with that."""

    def __init__(self, best: Best, limit: float) -> None:
        super().__init__(best.points, best.run)
        assert best.certificate
        self.ours, self.cost, self.unsettled = best.certificate, limit, False
        self._measured = Memo(self._probed, 4)

    def _probed(self, options: tuple[tuple[str, tuple[str, ...]], ...]) -> tuple[Table, bool, np.ndarray]:
        table, complete = probes(dict(options))
        return table, complete, self.ours.vocabulary.measure(table)

    def offer(self, certificate: Certificate) -> None:
        self.run.budget.check()
        if (exact := self.priced(certificate)) is None or self.objective.cost(exact) > self.cost + MARGIN:
            return
        atoms = {atom for rule in self.ours.rules + certificate.rules for atom in rule.atoms}
        options = self.ours.vocabulary.options(atoms)
        table, complete, measured = self._measured[tuple((name, tuple(cells)) for name, cells in options.items())]
        ours, theirs = self.ours.classify(measured), certificate.classify(measured)
        for row in np.flatnonzero(ours != theirs)[:1]:
            labels = certificate.labels[ours[row]], certificate.labels[theirs[row]]
            raise _Found(
                Rival(certificate, self.objective.cost(exact), dict(zip(table.columns, table.rows[row])), labels)
            )
        self.unsettled |= not complete


def probes(options: dict[str, tuple[str, ...]], most: int = 100_000) -> tuple[Table, bool]:
    """Each combination of these cells, or where there are too many a sample, and which it is."""
    total = stride = int(np.prod([len(cells) for cells in options.values()], dtype=object))
    rng, columns = np.random.default_rng(0), []
    for cells in options.values():
        stride //= len(cells)
        picks = rng.integers(len(cells), size=most // 10) if total > most else np.arange(total) // stride % len(cells)
        columns.append(np.array(cells, dtype=object)[picks].tolist())
    rows = list(zip(*columns)) or [()]
    return Table([""] * len(rows), list(options), rows), total <= most


def _neighbours(best: Best) -> Iterator[Certificate]:
    """One atom exchanged for another that changes no decision on the rows."""
    assert best.certificate
    ours, points, atoms = best.certificate, best.points, best.points.atoms
    measured = points.sample.measured[:, points.rows]
    deciders = ours.deciders(measured)
    for place, rule in reversed(list(enumerate(ours.rules))):
        own = deciders == place
        fitting = atoms.support(np.flatnonzero(own)) == points.weights[own].sum()
        for dropped in rule.atoms:
            rest = tuple(atom for atom in rule.atoms if atom != dropped)
            others = np.logical_and.reduce(
                [deciders > place, points.truth != rule.label, *(a.holds(measured) for a in rest)]
            )
            for atom in reversed(members(packed(fitting & (atoms.support(np.flatnonzero(others)) == 0)))):
                changed = Rule(rest + atoms.certificate([([atom], 0)], 0).rules[0].atoms, rule.label)
                yield replace(ours, rules=(*ours.rules[:place], changed, *ours.rules[place + 1 :]))


def find_rival(best: Best, limit: float) -> Rival | None:
    """None only if every certificate up to `limit` is the same function as the best one."""
    watch = _Watch(best, limit)
    try:
        for certificate in _neighbours(best):
            watch.offer(certificate.arranged())
        PairSearch(watch, thorough=True).exhaust(limit)
    except _Found as found:
        rival: Rival = found.args[0]
        return rival
    if watch.unsettled:
        raise Unsettled("other certificates agree with this one on a sample of points, and there are too many to try")
    return None
