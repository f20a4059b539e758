"""Trains the learned ordering for a list language, on tasks that it makes up."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from solver.core.answer import Result
from solver.core.errors import InputError
from solver.core.run import Options, Run
from solver.core.task import Example
from solver.encodings.lists.equality import fingerprint
from solver.families.lists import Lists
from solver.formats.files import File, write_file
from solver.models.features import features
from solver.models.learned import Array, train
from solver.rules.lists.language import Language, Program, apply

_SHORT_PROGRAMS, _DEAREST = 20_000, 40


@dataclass(frozen=True, kw_only=True, repr=False)
class Training(Result):
    """`exact` is the share of fresh tasks for which just the program's steps score above 1/2."""

    tasks: int
    exact: float

    def lines(self) -> Iterator[str]:
        yield f"trained on {self.tasks:,} tasks; it names exactly the steps of {self.exact:.0%} of fresh ones"


def shortest_programs(language: Language) -> Iterator[Program]:
    """By cost, the first program for each way of acting on a few probes."""
    levels, seen, tried = [[Program()]], {fingerprint(())}, count()
    for total in range(1, _DEAREST):
        levels.append([])
        for program in (
            (*p, step) for price in range(1, total + 1) for p in levels[total - price] for step in language.calls(price)
        ):
            if next(tried) > _SHORT_PROGRAMS:
                return
            if (key := fingerprint(program)) not in seen:
                seen.add(key)
                levels[-1].append(program)
                yield program


def _tasks(language: Language, rng: random.Random, run: Run) -> Iterator[tuple[list[Example], Program]]:
    """Half are short programs, and half random chains, each replaced by a short one if that acts alike."""
    short = {fingerprint(program): program for program in shortest_programs(language)} | {fingerprint(()): ()}
    listed, calls = list(short.values()), language.cheap_calls_by_step()
    while True:
        run.budget.check()
        size = rng.randint(1, 3 if language.in_bits else 9)
        program = tuple(rng.choice(own) for own in rng.choices(list(calls.values()), k=size))
        cheap = listed[int(len(listed) * rng.random() ** 2)]
        program = cheap if rng.random() < 0.5 else short.get(fingerprint(program), program)
        values, longest = range(rng.choice([10, 20, 20, 100])), rng.choice([6, 6, 10])
        draw = rng.sample if rng.random() < 0.7 else lambda values, k: rng.choices(values, k=k)
        inputs = [tuple(draw(values, k=rng.randint(3, longest))) for _ in range(rng.randint(3, 8))]
        outputs = [apply(program, given) for given in inputs]
        if examples := [Example(given, output) for given, output in zip(inputs, outputs) if output is not None]:
            yield examples, program


def train_order(family: Lists, path: File, *, tasks: int = 100_000, options: Options | None = None) -> Training:
    """Write weights for `read_order`. The same seed gives the same tasks."""
    run, names = Run(options), [step.name for step in family.language.steps]
    if not names or tasks < 1:
        raise InputError("training needs a language with a step, and at least one task")
    inputs, targets = list[Array](), list[list[bool]]()
    for examples, program in islice(_tasks(family.language, random.Random(run.seed), run), tasks + tasks // 50 + 1):
        run.budget.report(len(inputs), tasks)
        used = {step.template for step in program}
        inputs.append(features(examples))
        targets.append([name in used for name in names])
    seen, wanted = np.array(inputs), np.array(targets, np.float32)
    network = train(seen[:tasks], wanted[:tasks], names, run.seed % 2**63, run.budget)
    write_file(path, network.stored())
    exact = ((network.activations(seen[tasks:])[-1] > 0.5) == wanted[tasks:]).all(1).mean()
    return Training(tasks=tasks, exact=float(exact), seconds=run.seconds)
