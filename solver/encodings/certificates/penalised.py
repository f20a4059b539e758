"""The least error rate plus a penalty for each rule. The last two rules of a list are found by matrix products."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from solver.core.errors import LimitReached
from solver.encodings.certificates.best import Best
from solver.encodings.certificates.pairs import Pairs
from solver.encodings.certificates.points import MARGIN
from solver.rules.certificates.vocabulary import Array

_MOST_CELLS, _BLOCK_CELLS, _MOST_COMPARED, _MOST_STATES = 10**8, 2 * 10**6, 20_000, 10**6
_WORK_A_CELL = 1e-4


class _Node(NamedTuple):
    """The points that no rule has taken, the rules that may still be of use, and which points each of these takes."""

    points: Array
    rules: Array
    takes: Array


class PenalisedSearch:
    """Costs are in mistakes, and a rule costs `self.price` of them."""

    def __init__(self, best: Best) -> None:
        self.best, self.points, self.budget = best, best.points, best.run.budget
        points, objective = self.points, best.objective
        assert objective.penalty is not None
        price, self.rows = objective.penalty * objective.rows, objective.rows
        # Costs are multiples of one fraction, so ties need no search unless that is too fine for floats.
        self.price, self.margin = float(price), 0.5 / price.denominator if price.denominator < 10**6 else -MARGIN
        self.real: Any = np.float32 if self.rows < 2**24 else np.float64
        self.by_label = (np.eye(len(points.of_label))[points.truth] * points.weights[:, None]).astype(self.real)
        self.forced = (points.forced * points.weights).astype(self.real)
        self.pairs, self.cap = Pairs(points, self.budget), 0.0
        self.conjunctions: list[tuple[int, ...]] = []
        self._reached: dict[bytes, float] = {}
        self.meanwhile: Callable[[], None] = lambda: None

    def run(self, meanwhile: Callable[[], None]) -> None:
        best, self.meanwhile, step = self.best, meanwhile, max(self.price, 1)
        root = self._candidates()
        best.run.credit("branch-and-bound")
        while not best.proved:
            self.cap = max(self.cap, best.bound * self.rows + step) + step
            self.cap = math.inf if best.cost * self.rows < self.cap + step else self.cap
            self._reached.clear()
            try:
                self._visit(root, (), 0)
            except RecursionError:
                raise LimitReached("the search is too deep") from None
            if best.cost * self.rows <= self.cap:
                best.settle()
            best.raise_bound((self.cap - abs(self.margin)) / self.rows)

    def _candidates(self) -> _Node:
        """A rule pays only if it gets more rows right than it costs."""
        pairs, points, parts, labels = self.pairs, self.points, [np.zeros((0, self.points.size), bool)], list[int]()
        for label in range(len(points.of_label)):
            own = np.flatnonzero(pairs.labels == label)
            self._afford(len(own))
            single, right = pairs.subset(own).matrix(np.arange(points.size)), self.by_label[:, label]
            level, takes = [tuple[int, ...]()], np.ones((1, points.size), bool)
            for _ in range(min(self.best.objective.max_atoms or len(own), len(own))):
                self.budget.check()
                self._afford(len(level) * len(own) // points.size)
                rights, wrongs = (takes * weights for weights in (right, self.by_label.sum(1) - right))
                pays = (rights @ single.T > self.price) & (wrongs @ single.T < wrongs.sum(1)[:, None])
                shorter, added = np.nonzero(pays & (np.arange(len(own)) > np.array([c[-1:] or (-1,) for c in level])))
                if not len(added):
                    break
                self._afford(len(labels) + len(added))
                level = [(*level[k], atom) for k, atom in zip(shorter.tolist(), added.tolist())]
                parts.append(takes := takes[shorter] & single[added])
                self.conjunctions += [tuple(own[list(atoms)].tolist()) for atoms in level]
                labels += [label] * len(level)
        self.labels = np.array(labels, int)
        return _Node(np.arange(points.size), np.arange(len(labels)), np.concatenate(parts))

    def _afford(self, rules: int) -> None:
        if rules * self.points.size > _MOST_CELLS:
            raise LimitReached("there are too many candidate rules for a proof")

    def _undominated(self, takes: Array, labels: Array, merit: Array, truth: Array) -> Array:
        """Without the rules for which another of the label takes all the same right points, and no more wrong ones."""
        kept = [np.zeros(0, int)]
        for label in np.unique(labels):
            order = np.flatnonzero(labels == label)
            order = order[np.argsort(-merit[order], kind="stable")]
            agrees, front = (takes[order] == (truth == label)).astype(self.real), np.zeros(0, int)
            for start in range(0, len(order), 256):
                block = np.arange(start, min(start + 256, len(order)))
                rivals = np.concatenate([front[:_MOST_COMPARED], block])
                self.budget.check(len(block) * len(rivals) * _WORK_A_CELL)
                within = agrees[block] @ agrees[rivals].T == agrees[block].sum(1)[:, None]
                front = np.concatenate([front, block[~(within & (rivals < block[:, None])).any(1)]])
            kept.append(order[front])
        return np.concatenate(kept)

    def _room(self, spent: float) -> float:
        return min(self.cap, self.best.cost * self.rows) - self.margin - spent

    def _offer(self, rules: tuple[int, ...], left: Array) -> None:
        listed = [(self.conjunctions[rule], int(self.labels[rule])) for rule in rules]
        self.best.offer(self.pairs.certificate(listed, int(left.argmax())))

    def _visit(self, node: _Node, before: tuple[int, ...], spent: float) -> None:
        """Lists that go on from `before` with one or two rules, and then those with more."""
        self.budget.check(2 + node.takes.size * _WORK_A_CELL / 10)
        self.meanwhile()
        price, weights, truth = self.price, self.by_label[node.points], self.points.truth[node.points]
        takes = node.takes.astype(self.real)
        counts, labels, total = takes @ weights, self.labels[node.rules], weights.sum(0)
        right = counts[np.arange(len(labels)), labels]
        wrong, useful = counts.sum(1) - right, np.flatnonzero(right > price)
        unavoidable = self.forced[node.points].sum() - takes @ self.forced[node.points]
        firsts = useful[(wrong + unavoidable)[useful].astype(float) + price < self._room(spent)]
        if not len(firsts):
            return
        left = total - counts[firsts]
        alone = wrong[firsts] + left.sum(1) - left.max(1)
        if float(alone.min()) + price < self._room(spent):
            self._offer((*before, node.rules[firsts[alone.argmin()]]), left[alone.argmin()])
        firsts = firsts[(wrong + unavoidable)[firsts].astype(float) + 2 * price < self._room(spent)]
        deep = float((wrong + unavoidable)[firsts].min(initial=self.rows)) + 4 * price < self._room(spent)
        if deep:
            useful = useful[self._undominated(node.takes[useful], labels[useful], (right - wrong)[useful], truth)]
            firsts = np.intersect1d(firsts, useful)
        else:
            firsts = firsts[self._undominated(node.takes[firsts], labels[firsts], (right - wrong)[firsts], truth)]
        firsts = firsts[np.argsort((wrong - right)[firsts], kind="stable")]
        seconds = takes[useful]
        sides = [(np.flatnonzero(truth == label), label) for label in range(len(total))]
        by_side = [(side, (seconds[:, side] * weights[side, label]).T) for side, label in sides]
        height = max(1, _BLOCK_CELLS // (len(useful) * len(total)))
        for block in (firsts[start : start + height] for start in range(0, len(firsts), height)):
            self.budget.check(len(block) * len(useful) * _WORK_A_CELL)
            taken = [(1 - takes[block][:, side]) @ columns for side, columns in by_side]
            left = total - counts[block]
            correct = np.maximum.reduce(taken) + np.maximum.reduce(
                [left[:, [k]] - part for k, part in enumerate(taken)]
            )
            errors = wrong[block] + left.sum(1) - correct.max(1)
            if float(errors.min()) + 2 * price < self._room(spent):
                first = int(errors.argmin())
                second = int(correct[first].argmax())
                gains = np.array([part[first, second] for part in taken])
                rules = [*before, node.rules[block[first]], node.rules[useful[second]]]
                listed = [(self.conjunctions[rule], int(self.labels[rule])) for rule in rules]
                listed[-1] = listed[-1][0], int(gains.argmax())
                self.best.offer(self.pairs.certificate(listed, int((left[first] - gains).argmax())))
        inherited = node.takes[useful]
        for first in firsts.tolist():
            paid = spent + price + float(wrong[first])
            if float(unavoidable[first]) + 2 * price < self._room(paid):
                stay = np.flatnonzero(~node.takes[first])
                key = np.packbits(np.bincount(node.points[stay], minlength=self.points.size) > 0).tobytes()
                if paid < self._reached.get(key, math.inf):
                    if len(self._reached) < min(_MOST_STATES, _MOST_CELLS * 20 // self.points.size):
                        self._reached[key] = paid
                    child = _Node(node.points[stay], node.rules[useful], inherited.take(stay, 1))
                    self._visit(child, (*before, node.rules[first]), paid)
