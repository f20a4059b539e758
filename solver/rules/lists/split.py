"""In a language of increasing maps, moves and filters, each output value is the image of an input value under one
map `a * v + b`. Two output values pin that map down, so the examples leave a few cases, each a task of rearranging.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from solver.core.budget import Budget
from solver.core.task import Example
from solver.rules.lists.steps import Values


class Case(NamedTuple):
    """The map takes `sources` to `images`. `examples` have their outputs as they were before it."""

    sources: Values
    images: Values
    examples: list[Example]


def cases(examples: Sequence[Example], budget: Budget) -> Iterator[Case]:
    inputs = [set(given) for given, _ in examples]
    holder = {
        value: place
        for place in sorted(range(len(inputs)), key=lambda place: -len(inputs[place]))
        for value in examples[place].output
    }
    images = tuple(sorted(sorted(holder, key=lambda value: len(inputs[holder[value]]))[:2]))
    for sources in product(*(sorted(inputs[holder[value]]) for value in images)):
        budget.check(0.01)
        slope = 1
        if len(images) == 2:
            if sources[1] <= sources[0] or (images[1] - images[0]) % (sources[1] - sources[0]):
                continue
            slope = (images[1] - images[0]) // (sources[1] - sources[0])
        offset = images[0] - slope * sources[0] if images else 0
        if all(
            (value - offset) % slope == 0 and (value - offset) // slope in given
            for given, (_, wanted) in zip(inputs, examples)
            for value in wanted
        ):
            outputs = [tuple([(value - offset) // slope for value in wanted]) for _, wanted in examples]
            yield Case(sources, images, [Example(given, output) for (given, _), output in zip(examples, outputs)])
