"""Inputs that tell a rule from its rivals: by a local search where there are many, and otherwise by Z3."""

import random
from collections.abc import Sequence
from functools import cache, reduce
from operator import or_

from solver.core.bits import from_flags
from solver.core.errors import Unsettled
from solver.core.run import Run, load
from solver.rules.lists.language import Program, apply, cost
from solver.rules.lists.steps import Values

_CHANGES, _RESTART_AFTER = 1500, 300


def choose_inputs(
    rule: Program, rivals: Sequence[Program], count: int, longest: int, values: range, run: Run
) -> list[Values] | None:
    """Rivals are taken in as they survive, the cheapest first, since a few of them usually show that none exist."""
    active = [] if run.engine == "auto" else list(rivals)
    while True:
        problem = rule, active, count, longest, values, run
        inputs = _climb(*problem) if run.engine == "auto" else None
        if inputs is None and (inputs := load("solver.encodings.lists.symbolic").teaching_inputs(*problem)) is None:
            return None
        outputs = [apply(rule, given) for given in inputs]
        survivors = [rival for rival in rivals if [apply(rival, given) for given in inputs] == outputs]
        if None in outputs or any(rival in active for rival in survivors):
            raise Unsettled("Z3 does not know high powers exactly, and chose inputs that do not serve")
        if not survivors:
            return inputs
        active.append(min(survivors, key=cost))


def _climb(
    rule: Program, rivals: Sequence[Program], count: int, longest: int, values: range, run: Run
) -> list[Values] | None:
    """`count` inputs such that each rival differs from the rule on one of them, if such are found soon."""
    rng = random.Random(run.seed)

    @cache
    def refuted(given: Values) -> int:
        output = apply(rule, given)
        return -1 if output is None else from_flags(apply(rival, given) != output for rival in rivals)

    def score(inputs: list[Values]) -> int:
        masks = list(map(refuted, inputs))
        return -1 if -1 in masks else reduce(or_, masks, 0).bit_count()

    def drawn(length: int) -> Values:
        return tuple(rng.randint(values[0], values[-1]) for _ in range(length))

    inputs: list[Values] = []
    for turn in range(_CHANGES if count else 0):
        run.budget.check(0.1)
        if not turn % _RESTART_AFTER:
            inputs = [drawn(rng.randint(0, longest)) for _ in range(count)]
        slot = rng.randrange(count)
        place = rng.randint(0, len(given := inputs[slot]))
        changed = (given[:place] + drawn(rng.randint(0, 1)) + given[place + rng.randint(0, 1) :])[:longest]
        inputs = max([*inputs[:slot], changed, *inputs[slot + 1 :]], inputs, key=score)
        if score(inputs) == len(rivals):
            run.credit("local-search")
            return inputs
    return None
