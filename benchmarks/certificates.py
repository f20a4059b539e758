"""Optimal certificates: speed, CORELS, and held-out accuracy: python benchmarks/certificates.py [--data DIR]"""

import argparse
import importlib
import random
import statistics
import sys
import warnings
from collections import Counter
from functools import partial
from pathlib import Path

import boards
import numpy as np
from measure import geometric_mean, measure, print_header, print_row, times

import solver
from solver import Options, Table

# The file, the label's column if it is not the last, and columns to leave out.
TABLES = {
    "adult": ("adult/adult-train.csv.gz", None, ()),
    "car": ("car/car.csv", None, ()),
    "chess": ("kr-vs-kp/kr-vs-kp.csv", None, ()),
    "htru2": ("htru2/htru2.csv.gz", None, ()),
    "monks-1": ("monks/monks-1-train.csv", None, ()),
    "monks-2": ("monks/monks-2-train.csv", None, ()),
    "monks-3": ("monks/monks-3-train.csv", None, ()),
    "mushroom": ("mushroom/mushroom.csv", "Poisonous/Edible", ()),
    "soybean": ("soybean/soybean.csv", None, ()),
    "tic-tac-toe": ("tic-tac-toe/tic-tac-toe.csv", None, ()),
    "vote": ("vote/vote.csv", "Party", ()),
    "zoo": ("zoo/zoo.csv", None, ("animal",)),
}


def table_of(columns, rows):
    return Table([str(number) for number in range(len(rows))], columns, rows)


def read(data, name, part="train"):
    """With the label last."""
    file, label, ignored = TABLES[name]
    table = solver.read_table(data / "tables" / file.replace("train", part), ignore=ignored)
    order = sorted(range(len(table.columns)), key=lambda place: table.columns[place] == label)
    rows = [[row[place] for place in order] for row in table.rows]
    return table_of([table.columns[place] for place in order], [[*row[:-1], row[-1].rstrip(".")] for row in rows])


def found(table, limit, engine="auto", **aim):
    answer = solver.find_certificate(table, options=Options(engine, time_limit=limit), **aim)
    return answer.status, answer.cost, answer.lower_bound, answer.learner_cost


def outcome(run):
    status, _, bound, _ = run.result
    return str(run) if status == "optimal" else f"bound {bound:.1f}"


def hard_cases(data):
    typed = {"type": boards.TYPE}
    yield "simple", boards.table(boards.BOARDS, boards.simple), typed
    yield "legal", boards.table(boards.BOARDS, boards.legal), typed
    if data:
        yield "mushroom, exact", read(data, "mushroom"), {"noisy": False}


def proofs(data):
    print_header("Proved optima", "data", "bits", "learner", "auto", "cpsat")
    for name, table, aim in hard_cases(data):
        auto, cpsat = (measure(partial(found, table, 90, e, **aim), 95, 3 * (e == "auto")) for e in ("auto", "cpsat"))
        print_row(name, f"{auto.result[1]:.4f}", f"{auto.result[3]:.4f}", outcome(auto), outcome(cpsat))
    print_header("25% samples of legal", "sample", "bits", "learner", "auto")
    for seed in range(10, 15):
        for name, draw in [("boards", boards.drawn), ("orbits", boards.drawn_by_orbit)]:
            run = measure(partial(found, boards.table(draw(0.25, seed), boards.legal), 30, type=boards.TYPE), 35)
            print_row(f"{name}, seed {seed}", f"{run.result[1]:.4f}", f"{run.result[3] or 0:.4f}", outcome(run))


def for_corels(table):
    """CORELS takes two labels and yes/no columns. A column of many numbers becomes its quartile."""
    columns = []
    for cells in zip(*table.rows):
        if len(set(cells)) > 50:
            numbers = np.array(cells, float)
            cells = list(map(str, np.searchsorted(np.quantile(numbers, [0.25, 0.5, 0.75]), numbers)))
        columns.append(cells)
    commonest = Counter(columns[-1]).most_common(1)[0][0]
    columns[-1] = [str(label == commonest) for label in columns[-1]]
    values = [sorted(set(cells)) for cells in columns]
    flags = [np.array(cells) == v for cells, own in zip(columns, values) for v in own[len(own) < 3 :]]
    return table_of(table.columns, list(zip(*columns))), np.array(flags[:-1]).T, flags[-1]


def corels(flags, labels, penalty, atoms, policy):
    model = sys.modules["corels"].CorelsClassifier(
        penalty, 2 * 10**9, policy=policy, verbosity=[], max_card=atoms, min_support=penalty
    )
    return float(np.mean(model.fit(flags, labels).predict(flags) != labels)) + penalty * (len(model.rl_.rules) - 1)


def against_corels(data, limit=10):
    print_header("Error rate + c * rules", "table", "atoms", "c", "optimum", "ruleproof", "CORELS", "lead")
    leads = {}
    importlib.import_module("corels")
    for name in TABLES:
        table, flags, labels = for_corels(read(data, name))
        for atoms, penalty in [(1, 0.01), (2, 0.05), (2, 0.02)]:
            aim = {"penalty": penalty, "max_atoms": atoms, "categorical": table.columns[:-1]}
            ours = measure(partial(found, table, limit, **aim), limit + 2)
            theirs = measure(partial(corels, flags, labels, penalty, atoms, "lower_bound"), limit)
            if not theirs.failure:
                theirs = min(theirs, measure(partial(corels, flags, labels, penalty, atoms, "bfs"), limit), key=seconds)
            assert theirs.failure != "crashed"
            proved = ours.result[0] == "optimal"
            assert theirs.failure or not proved or abs(theirs.result - ours.result[1]) < 1e-9, (ours, theirs)
            lead = theirs.seconds / ours.seconds if proved or not theirs.failure else None
            leads.setdefault(atoms, []).extend([lead] * bool(lead))
            ratio = "" if lead is None else "> " * bool(theirs.failure) + "< " * (not proved) + times(lead)
            print_row(name, atoms, penalty, f"{ours.result[1]:.4f}", ours if proved else f"> {limit} s", theirs, ratio)
    means = [f"{times(geometric_mean(some))} with {atoms}" for atoms, some in leads.items()]
    overall = times(geometric_mean([lead for some in leads.values() for lead in some]))
    print(f"\nGeometric mean where either finishes: {overall}; {', '.join(means)} atoms.")


def seconds(run):
    return run.seconds


def frames(train, test):
    import pandas as pd

    both = pd.DataFrame([*train.rows, *test.rows], columns=train.columns)
    labels = both.pop(train.columns[-1]).to_numpy()
    for name in both:
        numbers = pd.to_numeric(both[name], errors="coerce")
        both[name] = numbers if numbers.notna().all() else both[name].astype(object)
    return both, labels, len(train.rows)


def tree(train, test):
    """Its pruning is chosen by cross-validation."""
    import pandas as pd
    from sklearn.model_selection import GridSearchCV
    from sklearn.tree import DecisionTreeClassifier

    both, labels, size = frames(train, test)
    cells, grid = pd.get_dummies(both), {"ccp_alpha": [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03]}
    model = GridSearchCV(DecisionTreeClassifier(random_state=0), grid, cv=3).fit(cells[:size], labels[:size])
    return model.score(cells[size:], labels[size:]), model.best_estimator_.get_n_leaves() - 1


def ripper(train, test):
    """One rule set for each label but the commonest, the rarest first, as RIPPER does it."""
    from wittgenstein import RIPPER

    both, labels, size = frames(train, test)
    *rare, commonest = sorted(counts := Counter(labels[:size]), key=counts.get)
    predicted, left, atoms = np.full(len(labels), None), np.arange(len(labels)) < size, 0
    for label in rare:
        model = RIPPER(random_state=0)
        model.fit(both[left], (labels[left] == label).astype(int), pos_class=1)
        predicted[np.array(model.predict(both), bool) & np.equal(predicted, None)] = label
        left, atoms = left & (labels != label), atoms + sum(len(rule.conds) for rule in model.ruleset_.rules)
    predicted[np.equal(predicted, None)] = commonest
    return float(np.mean(predicted[size:] == labels[size:])), atoms


def certified(limit, train, test):
    answer = solver.find_certificate(train, test=test, options=Options(time_limit=limit))
    return answer.test_accuracy, sum(len(rule.atoms) for rule in answer.certificate.rules), answer.status


def split(data, name, seed=0, size=None):
    table = read(data, name)
    if "train" in TABLES[name][0] and size is None:
        return table, read(data, name, "test")
    rows = random.Random(seed).sample(table.rows, len(table.rows))
    size = size or len(rows) * 3 // 4
    return table_of(table.columns, rows[:size]), table_of(table.columns, rows[size : size + max(5000, size)])


def accuracy(data, limit):
    print_header(
        f"Held-out accuracy, and tests in the model; {limit:g} s",
        "table",
        "ruleproof",
        "status",
        "MB",
        "tree",
        "RIPPER",
    )
    for name in TABLES:
        runs = [
            measure(partial(learn, *split(data, name)), 300, 0) for learn in (partial(certified, limit), tree, ripper)
        ]
        cells = [run.failure or f"{run.result[0]:.1%}, {run.result[1]}" for run in runs]
        print_row(name, cells[0], runs[0].result[2], f"{runs[0].megabytes:.0f}", *cells[1:])


def few_rows(data):
    print_header(
        "100 training rows, the mean of 5 draws; 2 s", "table", "ruleproof", "tree", "RIPPER", "commonest label"
    )
    for name in ("adult", "htru2", "chess"):
        splits = [split(data, name, seed, 100) for seed in range(5)]
        means = [statistics.mean(learn(*s)[0] for s in splits) for learn in (partial(certified, 2), tree, ripper)]
        majority = Counter(row[-1] for row in splits[0][1].rows).most_common(1)[0][1] / len(splits[0][1].rows)
        print_row(name, *(f"{mean:.1%}" for mean in [*means, majority]))


def main():
    parts = {"proofs": proofs, "corels": against_corels, "few-rows": few_rows}
    parts["accuracy"] = lambda data: accuracy(data, arguments.time_limit)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds tables/")
    parser.add_argument("--time-limit", type=float, default=10.0, help="for each table's accuracy; default: 10")
    parser.add_argument("--only", nargs="+", choices=parts)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    found(boards.table(boards.BOARDS[:50], boards.simple), 5, "cpsat", type=boards.TYPE)
    for part in arguments.only or parts:
        if arguments.data or part == "proofs":
            parts[part](arguments.data)


if __name__ == "__main__":
    main()
