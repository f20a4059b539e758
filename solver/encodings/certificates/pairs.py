"""Which atoms are worth having in a rule with which label."""

import numpy as np

from solver.core.budget import Budget
from solver.encodings.certificates.points import Atoms, Points, packed
from solver.rules.certificates.vocabulary import Array

_MOST_COMPARED, _SAMPLED = 3000, 256


class Pairs(Atoms):
    """Atoms, each for the rules of one label.

    Unless all are kept, one is dropped if another costs no more, holds wherever it does among the label's points,
    and fails wherever it does among the others. Putting that one in its place never adds a mistake.
    """

    def __init__(self, points: Points, budget: Budget, keep_all: bool = False) -> None:
        atoms, labels = points.atoms, range(len(points.of_label))
        supports = [atoms.support(np.flatnonzero(points.truth == label)) for label in labels]
        total, kept = sum(supports), []
        for label, right in enumerate(supports):
            budget.check()
            if keep_all:
                kept.append(np.arange(atoms.size))
            else:
                others = points.count(points.everything ^ points.of_label[label])
                useful = _on_a_border(atoms, right, total - right) & (right > 0) & (total - right < others)
                kept.append(_undominated(atoms, np.flatnonzero(useful), 2 * right - total, label, budget))
        order = np.argsort(chosen := np.concatenate(kept), kind="stable")
        super().__init__(points, atoms.table[:, chosen[order]])
        self.labels = np.repeat(labels, list(map(len, kept)))[order]
        self.label: list[int] = self.labels.tolist()
        self.for_label = [packed(self.labels == label) for label in labels]


def borders(points: Points) -> Atoms:
    """The atoms, without thresholds that are of no use to any label."""
    atoms = points.atoms
    supports = [atoms.support(np.flatnonzero(points.truth == label)) for label in range(len(points.of_label))]
    total = sum(supports)
    return atoms.subset(np.logical_or.reduce([_on_a_border(atoms, right, total - right) for right in supports]))


def _on_a_border(atoms: Atoms, right: Array, wrong: Array) -> Array:
    """Neighbouring thresholds are nested, so counts alone show where one is as good as the other."""
    chained = atoms.nested[1:] & (atoms.table[:2, 1:] == atoms.table[:2, :-1]).all(0)
    earlier = np.flatnonzero(chained)
    widths = atoms.high - atoms.low
    small = np.where(widths[earlier] < widths[earlier + 1], earlier, earlier + 1)
    large = 2 * earlier + 1 - small
    keep = np.ones(atoms.size, bool)
    keep[large[right[large] == right[small]]] = False
    keep[small[(right[large] > right[small]) & (wrong[large] == wrong[small])]] = False
    return keep


def _undominated(atoms: Atoms, candidates: Array, merit: Array, label: int, budget: Budget) -> Array:
    if len(candidates) > _MOST_COMPARED:
        return candidates
    points = atoms.points
    order = candidates[np.lexsort((-candidates, -merit[candidates], atoms.prices[candidates]))]
    sides = [np.flatnonzero((points.truth == label) == side) for side in (True, False)]
    sampled = np.concatenate(
        [side[np.linspace(0, len(side), min(len(side), _SAMPLED), False, dtype=int)] for side in sides]
    )
    agrees = (atoms.subset(order).matrix(sampled) == (points.truth[sampled] == label)).astype(np.float32)
    suspects = np.tril(agrees @ (1 - agrees).T == 0, -1)
    others = points.everything ^ points.of_label[label]
    kept, good = np.ones(len(order), bool), [atoms.column[atom] ^ others for atom in order.tolist()]
    for place in np.flatnonzero(suspects.any(1)).tolist():
        budget.check(0.1)
        mine = good[place]
        kept[place] = not any(mine & good[other] == mine for other in np.flatnonzero(suspects[place] & kept).tolist())
    undominated: Array = order[kept]
    return undominated
