"""String rules from 200 examples: python benchmarks/strings.py [--data DIR]"""

import argparse
import random
import statistics
from functools import partial
from itertools import product
from pathlib import Path

from measure import duration, measure, print_header, print_row
from sklearn.ensemble import HistGradientBoostingClassifier
from string_tasks import CONTROLS, rows, tasks

import solver

PUBLISHED = {"is_prime_47": 80.6, "cycle_count": 96.9, "sha256_parity": 50.1}


def learn(train, errors=0, rival=False):
    space = solver.VersionSpace(solver.Strings(), train, errors=errors, options=solver.Options(time_limit=20))
    answer = space.fit(rival=rival)
    return answer.rule, answer.status


def accuracy(rule, train, test):
    if rule is None:
        return None
    family = solver.Strings().prepare(train)[0]
    return 1 - len(family.misses(family.parse(rule), test)) / len(test)


def shown(share):
    return "no rule" if share is None else f"{share:.1%}"


def code(rule):
    return f"`{rule}`".replace("|", "\\|") if rule else ""


def boosted(train, test):
    (cells, labels), (new_cells, new_labels) = (
        ([list(x.encode()) for x, _ in r], [y for _, y in r]) for r in (train, test)
    )
    return (
        HistGradientBoostingClassifier(min_samples_leaf=5, random_state=0)
        .fit(cells, labels)
        .score(new_cells, new_labels)
    )


def public(data):
    print_header(
        "The public rows, with rivals", "task", "rule", "accuracy", "time", "gradient boosting", "LLM-PV, as published"
    )
    seconds = []
    for path in sorted(data.glob("string-tasks/*.train.csv")) if data else ():
        name = path.name.partition(".")[0]
        train, test = (solver.read_task(path.with_name(f"{name}.{part}.csv")).examples for part in ("train", "test"))
        run = measure(partial(learn, train, rival=True), 30, 0)
        seconds += [run.seconds] * (name not in CONTROLS)
        cells = shown(accuracy(run.result[0], train, test)), run, shown(boosted(train, test))
        print_row(name, code(run.result[0]), *cells, f"{PUBLISHED.get(name, 100)}%")
    print(f"\nMedian: {duration(statistics.median(seconds or [0]))}.")


def trial(task, length, seed, flips=0):
    train, test = rows(task, length, 200, seed), rows(task, length, 200, -seed - 1)
    wrong = random.Random(seed).sample(range(200), flips)
    train = [(x, str(1 - int(y)) if place in wrong else y) for place, (x, y) in enumerate(train)]
    run = measure(partial(learn, train, flips), 30, 0)
    return f"{shown(accuracy(run.result[0], train, test))}, {run}"


def fresh():
    lengths = (20, 50, 100)
    print_header("Fresh rows and hidden positions, by length", "task", *lengths)
    for name in [*tasks(100, 0)[0], *CONTROLS]:
        print_row(name, *(trial((tasks(length, length)[0] | CONTROLS)[name], length, length) for length in lengths))


def longer():
    print_header("Trained at length 10, tested at 100; 8 samples", "task", "exact from 200 rows", "from 1,000")
    for name in ("full_parity", "first_half_parity", "parity3", "pattern1", "pattern2"):
        exact = [0, 0]
        for seed, (place, size) in product(range(1, 9), enumerate((200, 1000))):
            train = rows(task := tasks(10, seed)[0][name], 10, size, seed)
            exact[place] += accuracy(learn(train)[0], train, rows(task, 100, 200, 0)) == 1
        print_row(name, *exact)


def noise():
    print_header("10 of 200 labels flipped, with --errors 10", "task", "seed 1", "seed 2")
    for name in ("pattern1", "pattern2", "at least 55 ones", "3 of 7 positions", "full_parity", "parity3", "parity10"):
        print_row(
            name, *(trial({**tasks(100, seed)[0], **tasks(100, seed)[1]}[name], 100, seed, flips=10) for seed in (1, 2))
        )


def needed():
    print_header("Length 100", "task", "rule from 200 rows", "accuracy", "fewest rows tried from which on it is exact")
    for name, task in (tasks(100, 3)[0] | tasks(100, 3)[1]).items():
        train, test, enough = rows(task, 100, 200, 3), rows(task, 100, 200, 4), ""
        rule = learn(train)[0]
        for size in (200, 140, 100, 70, 50, 30):
            if accuracy(rule if size == 200 else learn(train[:size])[0], train, test) != 1:
                break
            enough = size
        print_row(name, code(rule), shown(accuracy(rule, train, test)), enough)


def main():
    parts = {
        "public": lambda: public(arguments.data),
        "fresh": fresh,
        "longer": longer,
        "noise": noise,
        "needed": needed,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds string-tasks/")
    parser.add_argument("--only", nargs="+", choices=parts)
    arguments = parser.parse_args()
    learn(rows(CONTROLS["random labels"], 20, 200, 0))
    for part in arguments.only or parts:
        parts[part]()


if __name__ == "__main__":
    main()
