"""The finite automaton over lengths, with the lengths that grow without end folded into rays."""

from collections.abc import Sequence
from typing import Any

from solver.core.budget import Budget
from solver.core.task import Example
from solver.rules.lists.language import Language
from solver.rules.lists.measures import needed_lengths
from solver.rules.lists.steps import Values

_MOST_NODES = 3000


def length_certificate(language: Language, examples: Sequence[Example], budget: Budget) -> dict[str, Any] | None:
    """The lengths from which the outputs' can be reached, and the rest as a trap. None if the former are not finite."""
    if any(step.length(0) is None for step in language.steps):
        return None
    gathers = [step.gather for step in language.steps if step.gather]
    factor = max([2, *(gather.length(10**6 * gather.grain) // (10**6 * gather.grain) for gather in gathers)])
    needed = needed_lengths(language, examples)
    start, goal = (tuple(len(example[side]) for example in examples) for side in (0, 1))
    rays: dict[Values, None] = {}

    def node(lengths: Values) -> Values:
        origin = lengths
        while origin not in rays and any(origin) and not any(length % factor for length in origin):
            origin = tuple(length // factor for length in origin)
        if origin in rays:
            return origin
        steady = all(not n or (n > 2 * gather.reach and n % gather.grain == 0) for n in lengths for gather in gathers)
        if steady and sum(lengths) > max(sum(goal), sum(start)):
            rays[lengths] = None
        return lengths

    queue = [start] if all(map(int.__ge__, start, needed)) else []
    sources: dict[Values, set[Values]] = {lengths: set() for lengths in queue}
    for lengths in queue:
        budget.check()
        if len(queue) > _MOST_NODES:
            return None
        # From a ray, the first few multiples stand for all. The checker will see whether they really do.
        members = [tuple(n * factor**power for n in lengths) for power in range(3 if lengths in rays else 1)]
        for after in {tuple(step.length(n) or 0 for n in member) for step in language.steps for member in members}:
            if all(map(int.__ge__, after, needed)):
                if (after := node(after)) not in sources:
                    queue.append(after)
                sources.setdefault(after, set()).add(lengths)
    live = [goal] if goal in sources else []
    for lengths in live:
        live += sources[lengths].difference(live)
    if not rays.keys().isdisjoint(live):
        return None
    parts = {"live": live, "points": sources.keys() - live - rays.keys(), "rays": rays}
    return {"factor": factor} | {key: sorted(map(list, part)) for key, part in parts.items()}
