"""The wide language on public tasks, and against an enumerator: python benchmarks/wide.py --data DIR"""

import argparse
import json
import multiprocessing
import random
import statistics
import sys
from functools import partial
from pathlib import Path

from measure import duration, geometric_mean, measure, print_header, print_row, times

import solver
from solver import Lists, Options, VersionSpace
from solver.rules.lists.loading import bundled


def list_functions(data):
    return [
        solver.read_task(path)
        for part in ("model", "dataset")
        for path in sorted(data.glob(f"list-functions/{part}/*.json"))
    ]


def dreamcoder(data):
    path = data / "dreamcoder-lists/list_tasks.json"
    types = [(task["type"]["input"], task["type"]["output"]) for task in json.loads(path.read_text())]
    wanted = [("list-of-int", "list-of-int"), ("list-of-int", "int")]
    return [task for task, kind in zip(solver.read_tasks(path), types) if kind in wanted]


def deepcoder(data):
    path = data / "deepcoder/NONE.jsonl"
    inputs = [json.loads(line)["test_problem"]["inputs"] for line in path.read_text().splitlines()]
    return [task for task, names in zip(solver.read_tasks(path), inputs) if len(names) == 1]


def arc(data):
    return solver.read_tasks(data / "arc-1d")


# The tasks, and how many examples are learnt from. With None, all are, and any fit ends the search.
SETS = {
    "list-functions": (list_functions, None),
    "list-functions-8": (list_functions, 8),
    "dreamcoder": (dreamcoder, 10),
    "deepcoder": (deepcoder, None),
    "arc": (arc, 3),
}


def attempt(shown, limit, task):
    family, options = Lists(language="wide"), Options(time_limit=limit)
    if shown is None:
        answer = solver.prove_task(family, task.examples, options=options)
        return {"rule": answer.rule, "first": answer.seconds}
    space = VersionSpace(family, task.examples[:shown], options=options)
    answer = space.fit(rival=False, test=task.examples[shown:] + task.test)
    optimal, right = answer.status == "optimal", answer.test_accuracy == 1
    return {"rule": answer.rule, "first": answer.first_fit_seconds, "optimal": optimal, "right": right}


def public(arguments):
    """Every fifth task was set aside while the language and the search were tuned."""
    print_header(
        f"{arguments.time_limit:g} s a task", "set", "part", "tasks", "fit", "optimal", "right", "median first fit"
    )
    for name in [name for name in SETS if name in arguments.only]:
        read, shown = SETS[name]
        numbered = [(n, task) for n, task in enumerate(read(arguments.data), 1) if n % 5 or not arguments.tuning]
        with multiprocessing.get_context("fork").Pool(arguments.jobs) as pool:
            results = pool.map(partial(attempt, shown, arguments.time_limit), [task for _, task in numbered], 1)
        for (number, task), result in zip(numbered, results):
            print(name, number, task.name, json.dumps(result), file=sys.stderr)
        for part, remainders in [("tuned on", (1, 2, 3, 4)), ("set aside", (0,)), ("all", range(5))]:
            some = [result for (number, _), result in zip(numbered, results) if number % 5 in remainders]
            firsts = [result["first"] for result in some if result["rule"]]
            counts = [sum(result[key] for result in some) if shown else "" for key in ("optimal", "right")]
            print_row(name, part, len(some), len(firsts), *counts, duration(statistics.median(firsts or [0])))


ONE_STEP = ["take(3)", "keep(greater, 40)", "add(17)", "insert_at(2, 55)", "slice(2, 5)", "mod(7)", "swap(1, 4)"]
LONGER = [
    "sort_desc | take(3)",
    "mod(2) | sum",
    "drop(2) | multiply(12)",
    "keep(less, 50) | append(0)",
    "unique | slice(2, 4)",
    "reverse | replace_at(3, 9)",
    "sort_asc | drop(1) | add(3)",
]


def cheapest(engine, examples, limit):
    bundled.cache_clear()
    answer = VersionSpace(Lists(language="wide"), examples, options=Options(engine, time_limit=limit)).cheapest()
    return answer.cost if answer.status == "optimal" else None


def race(limit):
    print_header(
        "Proving the cheapest program, the language's loading included",
        "rule",
        "bits",
        "enumerate",
        "smt",
        "auto",
        "lead",
    )
    family, leads = Lists(language="wide"), []
    cheapest("smt", [((1,), (5,))], limit)
    for rule in ONE_STEP + LONGER:
        rng = random.Random(rule)
        inputs = [tuple(rng.choices(range(100), k=rng.randint(4, 10))) for _ in range(8)]
        examples = [(given, family.run(family.parse(rule), given)) for given in inputs]
        warm = partial(cheapest, "smt", [((1,), (5,))], limit)
        limits = {"enumerate": limit, "smt": 10, "auto": limit}
        runs = [measure(partial(cheapest, e, examples, most), most, warm_up=warm) for e, most in limits.items()]
        assert len({run.result for run in runs} - {None}) == 1
        lead = runs[0].seconds / runs[2].seconds
        leads += [lead] * (runs[0].result is not None)
        print_row(f"`{rule}`".replace("|", "\\|"), runs[2].result, *runs, "> " * (runs[0].result is None) + times(lead))
    print(f"\nGeometric mean where both finish: {times(geometric_mean(leads))}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds list-functions/, deepcoder/ and the others")
    parser.add_argument("--time-limit", type=float, default=10.0, help="for each public task; default: 10")
    parser.add_argument("--jobs", type=int, default=1, help="tasks at a time; default: 1")
    parser.add_argument("--tuning", action="store_true", help="leave out the tasks that are set aside")
    parser.add_argument("--only", nargs="+", choices=["race", *SETS], default=["race", *SETS])
    arguments = parser.parse_args()
    if "race" in arguments.only:
        race(100)
    if arguments.data:
        public(arguments)


if __name__ == "__main__":
    main()
