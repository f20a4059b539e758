"""What each ordering is worth, in bits and in time: python benchmarks/guidance.py [--data DIR] [--gguf FILE]"""

import argparse
import math
import random
import statistics
from functools import partial
from itertools import takewhile
from pathlib import Path

from list_tasks import BASE, KINDS, draw_inputs, shown, task
from measure import duration, geometric_mean, measure, print_header, print_row, times
from wide import list_functions

import solver
from solver import Lists, Options, VersionSpace
from solver.core.run import Run
from solver.questions.orders import consult
from solver.questions.training import shortest_programs
from solver.rules.lists.language import apply


def first_fit(programs, examples):
    return next(n for n, program in enumerate(programs, 1) if all(apply(program, x) == y for x, y in examples))


def likelihood(scores, program):
    """Of just these steps occurring, if each score is a probability."""
    odds = (min(max(scores[name], 1e-6), 1 - 1e-6) for name in {step.name for step in program})
    return sum(math.log(p / (1 - p)) for p in odds)


def bits(orders, number):
    """As in the paper: one program for each behaviour up to depth 3, and the candidates tried until one fits."""
    programs, family = [(), *takewhile(lambda program: len(program) <= 3, shortest_programs(BASE))], Lists()
    print_header(
        f"Bits of guidance over {len(programs)} candidates; {number} tasks",
        "ordering",
        "depth 2",
        "depth 3",
        "median nodes",
    )
    rng = random.Random("fresh tasks")
    hidden = [[rng.choices(BASE.steps, k=depth) for _ in range(number)] for depth in (2, 3)]
    tasks = [[shown(program, draw_inputs(rng, rng.choices(range(3, 7), k=4))) for program in some] for some in hidden]

    def nodes(order, examples):
        if order == "shuffled":
            return first_fit(rng.sample(programs, len(programs)), examples)
        if order is None:
            return first_fit(programs, examples)
        consult(order, family, family.prepare(examples)[1], run := Run())
        return first_fit(sorted(programs, key=lambda program: -likelihood(run.scores, program)), examples)

    for name, order in {"shortest first": None, "random programs": "shuffled", **orders}.items():
        pairs = [[(nodes(None, examples), nodes(order, examples)) for examples in some] for some in tasks]
        gains = [f"{statistics.mean(math.log2(plain / ours) for plain, ours in some):+.2f}" for some in pairs]
        print_row(name, *gains, ", ".join(f"{statistics.median(ours for _, ours in some):g}" for some in pairs))


def timed(family, examples, order, engine, limit):
    answer = VersionSpace(family, examples, order=order, options=Options(engine, time_limit=limit)).cheapest()
    return answer.first_fit_seconds or limit, answer.seconds


def race(title, orders, groups, engine, limit):
    print_header(f"{title}: first fit, and the whole search", "tasks", "default", *orders)
    everything = []
    for name, (family, tasks) in groups.items():
        rows = [
            [
                measure(partial(timed, family, t, order, engine, limit), limit + 5).result
                for order in [None, *orders.values()]
            ]
            for t in tasks
        ]
        everything += rows
        print_row(name, *summary(rows))
    if len(groups) > 1:
        print_row("all", *summary(everything))


def summary(rows):
    (first, whole), *others = ([geometric_mean(side) for side in zip(*column)] for column in zip(*rows))
    return [f"{duration(first)}, {duration(whole)}", *(f"{times(first / a)}, {times(whole / b)}" for a, b in others)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds list-functions/")
    parser.add_argument("--gguf", help="a model for the ordering llama, such as make_gguf.py writes")
    parser.add_argument("--tasks", type=int, default=200, help="at each depth, for the bits; default: 200")
    parser.add_argument("--only", nargs="+", choices=["bits", "cpsat", "auto", "enumerate", "wide"])
    arguments = parser.parse_args()
    parts = arguments.only or ["bits", "cpsat", "auto", "enumerate", "wide"]
    orders = {name: solver.read_order(name) for name in ("random", "heuristic", "learned")}
    if "bits" in parts:
        bits(
            orders | ({"llama": solver.read_order("llama", arguments.gguf)} if arguments.gguf else {}), arguments.tasks
        )
    for engine, depths in [("cpsat", (6, 8, 10)), ("auto", (6, 8, 10)), ("enumerate", (3, 4, 5))]:
        if engine in parts:
            timed(family := Lists(), task("random", 3, 0), orders["learned"], engine, 9)
            groups = {
                kind: (family, [task(kind, depth, seed) for depth in depths for seed in (7, 8)]) for kind in KINDS
            }
            race(f"{engine}, at true depths {', '.join(map(str, depths))}", orders, groups, engine, 20)
    if "wide" in parts and arguments.data:
        timed(family := Lists(language="wide"), task("random", 1, 0), orders["learned"], "auto", 9)
        tasks = [task.examples for task in list_functions(arguments.data)[4::5]]
        race("wide, 1 s", {"learned": orders["learned"]}, {"every fifth List Function": (family, tasks)}, "auto", 1)


if __name__ == "__main__":
    main()
