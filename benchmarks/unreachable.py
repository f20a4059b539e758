"""Proofs that no list program fits, and the paper's ablation: python benchmarks/unreachable.py [--data DIR]"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from list_tasks import BASE, KINDS, draw_inputs, shown, task
from measure import duration, geometric_mean, measure, print_header, print_row, times

import solver
from solver import Lists, Options, VersionSpace
from solver.rules.lists.language import show

PERMUTING = ("reverse", "rotate_left", "rotate_right", "pairwise_swap")
ABLATED = ("sort_asc", "rotate_left", "increment", "reverse", "duplicate", "keep_last")


def named_tasks():
    def of(step, *lengths):
        return shown(BASE.parse(step), draw_inputs(random.Random(0), lengths or (3, 4, 5, 6)))

    inputs = [given for given, _ in of("identity")]
    yield "twice the length", "duplicate", of("duplicate")
    yield "every second of six", "every_second", of("every_second", 6)
    yield "every second of four", "every_second", of("every_second", 4)
    yield "plus one", "increment", of("increment")
    yield "doubled values", "double", of("double")
    yield "tripled values", "", [(x, [3 * v for v in x]) for x in inputs]
    yield "negated values", "", [(x, [-v for v in x]) for x in inputs]
    yield "three copies", "", [(x, x * 3) for x in inputs]
    yield "swapped ends", ",".join(step.name for step in BASE.steps if step.name not in PERMUTING), of("swap_ends")


def named():
    print_header("Whole commands", "task", "prove --proof", "check")
    with tempfile.TemporaryDirectory() as folder:
        for name, without, examples in named_tasks():
            prove = ["solver.prove", "--without", without, "--proof", f"{folder}/p.json"]
            prove += [f"--example={list(given)} -> {list(wanted)}" for given, wanted in examples]
            commands = [
                [sys.executable, "-m", *call, "--json"] for call in (prove, ["solver.check", f"{folder}/p.json"])
            ]
            proved, checked = (measure(partial(subprocess.check_output, command), 60) for command in commands)
            assert json.loads(proved.result)["status"] == "impossible" and json.loads(checked.result)["valid"]
            print_row(name, proved, checked)


def settle(examples, without=(), limit=10):
    answer = solver.prove_task(Lists(without=without), examples, options=Options(time_limit=limit))
    return answer.status if answer.rule is None else "reachable", answer.seconds


def print_shares(name, outcomes):
    counts, seconds = Counter(status for status, _ in outcomes), sorted(seconds for _, seconds in outcomes)
    cells = [counts[status] for status in ("reachable", "impossible", "unknown")]
    print_row(name, len(outcomes), *cells, f"{1 - cells[2] / len(outcomes):.1%}", duration(seconds[len(seconds) // 2]))


SHARES = ("tasks", "number", "reachable", "impossible", "unknown", "settled", "median time")


def random_tasks(number, seed):
    """Most random removals do not touch the task, so in the second sample one removed step is always its own."""
    print_header("Random programs of 1 to 5 steps, with 1 to 3 steps removed; 10 s each", *SHARES)
    for name, aimed in [("any steps removed", False), ("one of its own steps removed", True)]:
        outcomes, hard = [], []
        for turn in range(number):
            rng = random.Random(f"{seed} {turn} {aimed}")
            program, removed = rng.choices(BASE.steps, k=rng.randint(1, 5)), rng.sample(BASE.steps, rng.randint(1, 3))
            without = [step.name for step in [rng.choice(program) if aimed else removed[0], *removed[1:]]]
            examples = shown(program, draw_inputs(rng, (3, 4, 5, 6)))
            outcomes.append(settle(examples, without))
            if VersionSpace(Lists(6, without=without), examples).cheapest().rule is None:
                hard.append(outcomes[-1])
            if outcomes[-1][0] == "unknown":
                print(f"unknown: {show(program)} without {','.join(without)}: {examples}", file=sys.stderr)
        print_shares(name, outcomes)
        print_shares("of these, with no fit within 6", hard)


def list_functions(data):
    print_header("List Functions in the base language; 10 s each", *SHARES)
    outcomes = []
    for path in sorted(data.glob("list-functions/*/c*.json")):
        outcomes.append(settle(solver.read_task(path).examples))
        if outcomes[-1][0] == "unknown":
            print(f"unknown: {path.parent.name}/{path.name}", file=sys.stderr)
    print_shares("all 11 examples", outcomes)


def bounded():
    def refuted(engine, examples):
        return solver.prove_task(Lists(8), examples, options=Options(engine, time_limit=120)).status

    print_header("No program within depth 8, on tasks of true depth 10", "tasks", "enumerate", "auto", "auto's lead")
    for kind in KINDS:
        tasks = [task(kind, 10, seed) for seed in range(2)]
        runs = [[measure(partial(refuted, engine, t), 125) for t in tasks] for engine in ("enumerate", "auto")]
        assert {run.result for some in runs for run in some} == {"impossible"}
        plain, auto = (geometric_mean([run.seconds for run in some]) for some in runs)
        print_row(kind, duration(plain), duration(auto), times(plain / auto))


def paper_tasks(demonstrations):
    """The paper does not print its 36 tasks, so these are drawn as it describes: depths 2 and 3, lengths 3 to 6."""
    for number in range(36):
        rng = random.Random(number)
        program = tuple(rng.choices(BASE.steps, k=2 + number % 2))
        yield program, shown(program, draw_inputs(rng, rng.choices(range(3, 7), k=6)))[:demonstrations]


def is_decoy(rule, program):
    return solver.prove_equal(Lists(), rule, show(program)).equal is False


def ablation():
    columns = ("still reachable", "no fit", "fits but is wrong", "no fit: at any depth", "only longer", "unknown")
    print_header("One step removed, depth 3, 36 tasks of 4 examples", "removed", *columns)
    for step in ABLATED:
        counts = Counter()
        for program, examples in paper_tasks(4):
            if rule := VersionSpace(Lists(3, without=[step]), examples).cheapest().rule:
                counts["wrong" if is_decoy(rule, program) else "right"] += 1
            else:
                counts.update(["none", settle(examples, [step])[0]])
        shares = [f"{counts[key] / 36:.2f}" for key in ("right", "none", "wrong")]
        print_row(step, *shares, *(counts[key] for key in ("impossible", "reachable", "unknown")))
    print_header("Other functions that fit, depth 3", "examples", "decoys a task", "wrong fits without keep_last")
    for demonstrations in (1, 2, 3, 4, 6):
        tasks = list(paper_tasks(demonstrations))
        decoys = sum(VersionSpace(Lists(3), examples).count().count - 1 for _, examples in tasks)
        fits = [(VersionSpace(Lists(3, without=["keep_last"]), x).cheapest().rule, program) for program, x in tasks]
        wrong = sum(is_decoy(rule, program) for rule, program in fits if rule)
        print_row(demonstrations, f"{decoys / 36:.1f}", f"{wrong / 36:.0%}")


def main():
    parts = {
        "named": named,
        "random": lambda: random_tasks(arguments.tasks, arguments.seed),
        "list-functions": lambda: arguments.data and list_functions(arguments.data),
        "bounded": bounded,
        "ablation": ablation,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds list-functions/")
    parser.add_argument("--tasks", type=int, default=200, help="in each random sample; default: 200")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=parts)
    arguments = parser.parse_args()
    for part in arguments.only or parts:
        parts[part]()


if __name__ == "__main__":
    main()
