"""Finds a good certificate at once, then improves it and proves a bound side by side."""

import math
from contextlib import suppress

import numpy as np

from solver.core.budget import Budget
from solver.core.errors import LimitReached
from solver.core.run import load
from solver.encodings.certificates.arranging import Arranging
from solver.encodings.certificates.best import Best
from solver.encodings.certificates.improving import LocalSearch
from solver.encodings.certificates.learner import Learner
from solver.encodings.certificates.pairs import Pairs
from solver.encodings.certificates.penalised import PenalisedSearch
from solver.encodings.certificates.points import MARGIN
from solver.encodings.certificates.search import PairSearch
from solver.rules.certificates.certificate import Certificate

_LEARNER_WORK, _LEARNER_ATOMS = 6000, 5000
# The local search's share of the work: small while a proof is in sight, and large when it is this many rules away.
_NEAR, _FAR, _RULES_AWAY = 0.1, 2.0, 25
_IDLE_ROUNDS, _HEAD_START = 300, 30.0


def learnt(best: Best) -> Certificate | None:
    """The incremental learner's certificate for one order of the rows, unless it takes too long."""
    points, run = best.points, best.run
    if best.objective.most_errors or points.atoms.size > _LEARNER_ATOMS:
        return None
    learner = Learner(points, Budget(work=_LEARNER_WORK, parent=run.budget))
    with suppress(LimitReached):
        learner.learn(np.random.default_rng(run.seed % 2**63).permutation(points.size))
    if best.priced(certificate := learner.certificate()) is None:
        return None
    best.offer(certificate)
    return certificate


def solve(best: Best) -> None:
    """Leave in `best` the cheapest certificate, or at a limit what is known."""
    points, objective, run = best.points, best.objective, best.run
    for label in range(len(points.of_label)):
        best.offer(points.atoms.certificate([], label))
    forced = int(points.weights[points.forced].sum())
    least_rule = objective.of_rule + min(points.atoms.price[-1:], default=math.inf)
    best.raise_bound(objective.of_rest(forced) + least_rule - MARGIN)
    if best.cost == best.bound:
        best.settle()
        return
    local, contextual = LocalSearch(best), points.sample.vocabulary.contextual
    if best.certificate is None or objective.noisy:
        run.credit("local-search")
        local.round()
    if run.engine == "cpsat" and not contextual and not objective.most_errors:
        load("solver.encodings.certificates.hitting").solve_by_cycles(best)
    elif run.engine in ("cpsat", "smt") and not contextual:
        load("solver.encodings.certificates.slots").solve_by_slots(best)
    elif run.engine == "enumerate" and objective.penalty is None:
        _enumerate(best, contextual)
    else:
        _side_by_side(best, local, contextual)


def cheaper_than(certificate: Certificate, bound: float, best: Best) -> Certificate | None:
    """A certificate that refutes a bound, which is either this one's exact cost or below it."""
    best.offer(certificate)
    exactly, best.cost = bound >= best.cost - MARGIN / 100, min(bound, best.cost)
    with best.run.until_limit():
        solve(best)
    if best.certificate is not certificate and (exactly or best.cost < bound - MARGIN):
        return best.certificate
    if best.run.stopped:
        raise LimitReached(best.run.stopped)
    return None


def _enumerate(best: Best, contextual: bool) -> None:
    best.run.credit("enumerate")
    search = Arranging(pairs := Pairs(best.points, best.run.budget, contextual), best, contextual)

    def exhaust(cap: float) -> None:
        search.cap = cap
        search.run(0, pairs.everything, best.points.everything, 0)

    best.prove_by_caps(exhaust, 4, 4)


def _side_by_side(best: Best, local: LocalSearch, contextual: bool) -> None:
    budget, owed = best.run.budget, -_HEAD_START

    def meanwhile(effort: float) -> None:
        nonlocal owed
        far = best.cost - best.bound > _RULES_AWAY * best.objective.of_rule
        owed += effort * (_FAR if far else _NEAR) / (1 + max(local.idle, 0) / 30)
        if local.effort < owed:
            best.run.credit("local-search")
            local.round()

    best.meanwhile = meanwhile
    try:
        (PairSearch(best, contextual) if best.objective.penalty is None else PenalisedSearch(best)).run()
    except (LimitReached, RecursionError) as stop:
        while not budget.spent and local.idle < _IDLE_ROUNDS:
            best.run.credit("local-search")
            local.round()
        raise LimitReached(str(stop) if isinstance(stop, LimitReached) else "the search is too deep") from None
