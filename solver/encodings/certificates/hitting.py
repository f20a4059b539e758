"""An exact fit by a solver: the cheapest pairs that hit every cycle, over and over, each time arranged into rules."""

from collections.abc import Iterator
from functools import reduce
from operator import and_

from solver.core.bits import from_flags, members
from solver.encodings.certificates.arranging import Arranging
from solver.encodings.certificates.best import Best
from solver.encodings.certificates.cycles import Peeling
from solver.encodings.certificates.pairs import Pairs
from solver.encodings.certificates.points import MARGIN
from solver.encodings.certificates.slots import SCALE, scaled
from solver.encodings.hitting.model import WHOLE_LP
from solver.engines.model import Model
from solver.engines.solve import Session


def solve_by_cycles(best: Best) -> None:
    points, header = best.points, best.objective.of_rule
    pairs, model = (
        Pairs(points, best.run.budget),
        Model("Pairs of atom and label that hit every cycle", tuning=WHOLE_LP),
    )
    has, labels = model.booleans(pairs.size), model.booleans(len(points.of_label))
    # All labels but one need a rule, and that one too if it has a pair.
    every_label = model.boolean()
    model.implications += [(~used, [~has[pair] for pair in members(own)]) for used, own in zip(labels, pairs.for_label)]
    model.clauses.append([every_label, *(~used for used in labels)])
    model.minimise = dict(zip(has, map(scaled, pairs.price))) | {every_label: scaled(header)}
    peeling, arranging, session = Peeling(pairs), Arranging(pairs, best, False), Session(model, best.run)
    pool, done = list[int](), set[int]()
    while (values := session.decide()) is not None:
        bound = header * len(labels) + sum(price * values[item] for item, price in model.minimise.items()) / SCALE
        if bound > best.cost + MARGIN:
            break
        best.raise_bound(bound - MARGIN)
        # Solutions come in crowds that differ in one pair, and a call of the solver for each would be slow.
        crowd = [from_flags(values[pair] for pair in has)]
        while crowd:
            best.run.budget.check()
            if (chosen := crowd.pop()) in done or not all(chosen & cycle for cycle in pool):
                continue
            if cycles := [cycle.pairs for cycle in peeling.cycles(chosen, points.everything)]:
                model.clauses += [[has[pair] for pair in members(cycle)] for cycle in cycles]
                pool += cycles
            else:
                best.run.credit("enumerate")
                arranging.cap = best.cost
                arranging.run(chosen, pairs.everything, points.everything, 0)
                model.clauses.append([~has[pair] for pair in members(chosen)])
                done.add(chosen)
            crowd += _exchanges(chosen, pool, pairs, min(best.cost, bound + 3 * header) - header * len(labels))
    best.settle()


def _exchanges(chosen: int, pool: list[int], pairs: Pairs, room: float) -> Iterator[int]:
    """The hitting sets within `room` that have another pair in the place of one."""
    room -= sum([pairs.price[pair] for pair in members(chosen)])
    for pair in members(chosen):
        rest = chosen ^ 1 << pair
        if unhit := [cycle for cycle in pool if not cycle & rest]:
            others = reduce(and_, unhit, pairs.within(pairs.everything & ~chosen, room + pairs.price[pair]))
            yield from (rest | 1 << other for other in members(others))
