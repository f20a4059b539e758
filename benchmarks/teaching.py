"""Teaching sets against RC2, HiGHS and an enumerator: python benchmarks/teaching.py --data DIR"""

import argparse
import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import hitting_peers as peers
from measure import duration, geometric_mean, measure, print_header, print_row, times

import solver

PEERS = {"RC2": [peers.rc2, peers.rc2_tuned], "HiGHS": [peers.highs], "enumerator": [peers.enumerator]}


def warm_up():
    for engine in ("auto", "cpsat"):
        options = solver.Options(engine)
        solver.identify(solver.Table(["a", "b"], ["x"], [["0"], ["1"]]), options=options)
        solver.minimise_suite(solver.Cover.of({"t": "a"}), options=options)
        solver.teach_permutation(2, 2, options=options)


def ours(question, engine, limit):
    answer = question(options=solver.Options(engine, time_limit=limit))
    return answer.status, getattr(answer, "cost", answer.size), answer.engine, answer.lower_bound


def race(title, cases, limit):
    print_header(title, "instance", "optimum", "auto", "work done by", "MB", "cpsat", *PEERS, "better peer / auto")
    ratios = []
    for name, question, direct in cases:
        auto, cpsat = (measure(partial(ours, question, engine, limit), limit + 2) for engine in ("auto", "cpsat"))
        status, optimum, engine, bound = auto.result
        if cpsat.failure or cpsat.result[0] != "optimal":
            cpsat.failure = f"> {duration(limit)}"
        rivals = [
            min((measure(partial(direct, solve), limit) for solve in settings), key=lambda run: run.seconds)
            for settings in PEERS.values()
        ]
        if status != "optimal":
            print_row(name, f"{bound} to {optimum}", f"> {duration(limit)}", engine, "", cpsat, *rivals, "")
            continue
        assert all(run.failure or run.result == optimum for run in rivals), (name, rivals)
        better = min(rivals[:2], key=lambda run: run.seconds)
        ratios.append(better.seconds / auto.seconds)
        ratio = ("> " if better.failure else "") + times(ratios[-1])
        print_row(name, optimum, auto, engine, f"{auto.megabytes:.0f}", cpsat, *rivals, ratio)
    print(f"\nGeometric mean: {times(geometric_mean(ratios))}. Worst: {times(min(ratios))}.")


def listed(data, folder):
    files = json.loads((data / folder / "expected.json").read_text())["files"]
    return [(name, data / folder / name, facts) for name, facts in files.items()]


def table_cases(data, every_concept):
    for name, path, facts in listed(data, "tables"):
        if "test" in name or name.startswith(("monks/monks-2", "monks/monks-3")):
            continue
        table = solver.read_table(path, ignore=facts["left_out"])
        if not every_concept:
            yield name.split("/")[0], partial(solver.identify, table), partial(peers.identify, table=table)
        elif len(table.rows) < 2000:
            yield name.split("/")[0], partial(solver.teach_all, table), partial(peers.teach_all, table=table)


def cover_cases(data, folder):
    for name, path, _ in listed(data, folder):
        suite = solver.read_cover(path)
        for apart in (False, True) if name.startswith("major") else (False,):
            label = name.split(".")[0].removesuffix("/killMap") + (" --identify" if apart else "")
            question = partial(solver.minimise_suite, suite, identify=apart)
            yield label, question, partial(peers.cover, suite=suite, apart=apart)


def permutations(limit):
    print_header("Permutations over two symbols", "arity", "examples", "cpsat", "smt", "enumerate")
    for arity in (5, 8, 9, 100, 10_000, 100_000):
        question = partial(solver.teach_permutation, arity, 2)
        runs = [measure(partial(ours, question, engine, limit), limit + 2) for engine in ("cpsat", "smt", "enumerate")]
        cells = [run if not run.failure and run.result[0] == "optimal" else f"> {duration(limit)}" for run in runs]
        print_row(f"{arity:,}", runs[0].result[1], *cells)


def start_up(limit):
    print_header("Whole commands", "command", "wall time")
    for arguments in (
        ["-c", "from ortools.sat.python import cp_model"],
        ["-m", "solver.teach", "--help"],
        ["-m", "solver.teach", "--arity", "5", "--alphabet", "2"],
        ["-m", "solver.teach", "--arity", "10000", "--alphabet", "2"],
    ):
        call = partial(subprocess.check_call, [sys.executable, *arguments], stdout=subprocess.DEVNULL)
        print_row(f"`python {' '.join(arguments)}`", measure(call, limit, repeat_within=1.5))


def main():
    parts = {
        "commands": lambda: start_up(limit),
        "permutations": lambda: permutations(limit),
        "identify": lambda: race("Tables: --identify", table_cases(data, False), limit),
        "all": lambda: race("Tables: --all", table_cases(data, True), limit),
        "kills": lambda: race("Kill and coverage matrices", cover_cases(data, "kill-matrices"), limit),
        "hard": lambda: race("Hard covers", cover_cases(data, "set-cover"), limit),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds tables/, kill-matrices/ and set-cover/")
    parser.add_argument("--time-limit", type=float, default=10.0, help="for each run; default: 10")
    parser.add_argument("--only", nargs="+", choices=parts)
    arguments = parser.parse_args()
    data, limit = arguments.data, arguments.time_limit
    warm_up()
    for part in arguments.only or parts:
        if data or part in ("commands", "permutations"):
            parts[part]()


if __name__ == "__main__":
    main()
