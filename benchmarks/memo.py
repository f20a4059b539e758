"""The certificate memo's tables, and experiments on its five open questions: python benchmarks/memo.py"""

import argparse
import math
import random
import statistics
from itertools import product

import boards
import numpy as np
from measure import print_header, print_row

import solver
from solver import Budget, Options
from solver.core.data import Data
from solver.encodings.certificates.learner import Learner
from solver.encodings.certificates.points import Points
from solver.rules.certificates.objective import Objective, Sample
from solver.rules.certificates.structure import Type, bundled

WORDS = list(product("ab", repeat=3))


def optimum(table, structure=boards.TYPE, limit=30, **more):
    return solver.find_certificate(table, type=structure, options=Options(time_limit=limit), **more)


def learnt(table, structure, seeds, recompressing=True):
    sample = Sample.of(table, None, structure)
    points = Points(sample, Objective(len(sample.truth), sample.label_count))
    for seed in seeds:
        learner = Learner(points, Budget(), recompressing)
        learner.learn(np.random.default_rng(seed).permutation(points.size))
        yield learner.certificate()


def bits(answer):
    return f"{answer.cost:.1f}" + ("" if answer.status == "optimal" else f" (at least {answer.lower_bound:.1f})")


def unseen_accuracy(certificate, seen, target=boards.legal):
    rest = sorted(set(boards.BOARDS).difference(seen))
    return f"{solver.apply_certificate(certificate, boards.table(rest, target)).accuracy:.2%}"


def functions():
    return [boards.table(WORDS, lambda word, n=n: str(n >> WORDS.index(word) & 1)) for n in range(256)]


def learner_table(structure=None):
    structure = structure or bundled("triple")
    print_header(f"The learner on all 256 functions of {structure}", "learner", "optimal", "mean ratio", "worst")
    tables = functions()
    optima = [optimum(table, structure).cost for table in tables]
    for name, recompressing in [("repair only", False), ("with recompression", True)]:
        runs = [[found.bits for found in learnt(t, structure, range(10), recompressing)] for t in tables]
        for orders, pick in [("best of 10 orders", min), ("one order", lambda costs: costs[0])]:
            ratios = [pick(costs) / least for costs, least in zip(runs, optima)]
            share = statistics.mean(ratio < 1 + 1e-9 for ratio in ratios)
            print_row(f"{name}, {orders}", f"{share:.0%}", f"{statistics.mean(ratios):.3f}", f"{max(ratios):.2f}")


def curve():
    print_header("legal, from whole orbits", "boards", "learner", "its accuracy", "optimum", "its accuracy")
    for share in (0.025, 0.05, 0.125, 0.25):
        table = boards.table(seen := boards.drawn_by_orbit(share, 0), boards.legal)
        certificate, best = next(learnt(table, boards.TYPE, [0])), optimum(table)
        accuracies = [unseen_accuracy(found, seen) for found in (certificate, best.certificate)]
        print_row(len(seen), f"{certificate.bits:.1f}", accuracies[0], bits(best), accuracies[1])


def controls():
    print_header("Controls on legal", "method", "bits", "accuracy")
    seen = boards.drawn_by_orbit(0.25, 0)
    rest, labels = sorted(set(boards.BOARDS).difference(seen)), np.array(list(map(boards.legal, seen)))
    truth, cells = np.array(list(map(boards.legal, rest))), np.array(seen).view(np.int32)
    print_row("the commonest label", "3.0", f"{np.mean(truth == 'Illegal'):.2%}")
    nearest = [labels[(cells != board).sum(1).argmin()] for board in np.array(rest).view(np.int32)]
    print_row("the nearest neighbour", "", f"{np.mean(truth == nearest):.2%}")
    shuffled = dict(zip(boards.BOARDS, random.Random(0).sample(list(map(boards.legal, boards.BOARDS)), 3**9)))
    for size in (250, 500, 1000):
        answer = optimum(boards.table(seen := boards.drawn(size / 3**9, 0), shuffled.get), limit=3)
        print_row(
            f"shuffled labels, {size} boards", bits(answer), unseen_accuracy(answer.certificate, seen, shuffled.get)
        )


def orbits():
    learner_table(bundled("pair-plus-one"))
    learner_table(bundled("pair-plus-one").priced("orbits"))
    print_header("Prices of positions", "target", "flat", "by orbits")
    targets = {
        "x in the centre": lambda board: board[4] == "x",
        "x in one corner": lambda board: board[0] == "x",
        "x on one diagonal's ends": lambda board: board[0] == board[8] == "x",
        "simple": boards.simple,
    }
    for name, target in targets.items():
        table = boards.table(boards.BOARDS, lambda board, target=target: str(target(board)))
        print_row(name, *(bits(optimum(table, boards.TYPE.priced(pricing))) for pricing in ("flat", "orbits")))


def gap():
    print_header("The learner's gap on legal, over 5 orders", "boards", "optimum", "best", "mean", "worst")
    samples = {f"25%, seed {seed}": boards.drawn_by_orbit(0.25, seed) for seed in range(3)}
    for name, seen in (samples | {"all": boards.BOARDS}).items():
        table = boards.table(seen, boards.legal)
        costs = [certificate.bits for certificate in learnt(table, boards.TYPE, range(5))]
        print_row(name, bits(optimum(table)), *(f"{pick(costs):.1f}" for pick in (min, statistics.mean, max)))


def draws():
    print_header(
        "25% of the other boards, and some of the 16 draws; 4 samples", "draws seen", "bits", "all draws right"
    )
    every = [board for board in boards.BOARDS if boards.legal(board) == "Draw"]
    for number in (1, 2, 4, 8, 16):
        answers = []
        for seed in range(4):
            seen = [board for board in boards.drawn(0.25, seed) if board not in every]
            answers.append(optimum(boards.table(seen + random.Random(seed).sample(every, number), boards.legal)))
        whole = boards.table(boards.BOARDS, boards.legal)
        said = [solver.apply_certificate(answer.certificate, whole).predictions for answer in answers]
        right = sum([b for b, label in zip(boards.BOARDS, labels) if label == "Draw"] == every for labels in said)
        print_row(number, ", ".join(map(bits, answers)), f"{right} of 4")


def second_type():
    """With a bare set of three coordinates, each of its six permutations gives a line."""
    declared = boards.TYPE.declaration()["type"]
    lines = [
        [3 * row + column for row, column in enumerate(p)] for p in product(range(3), repeat=3) if len(set(p)) == 3
    ]
    bare = Type(Data(declared | {"name": "bare", "lines": declared["lines"][:6] + lines}))
    print_header("The same boards under two types", "target", "tictactoe, 8 lines", "bare, 12 lines")

    def won(board):
        full = [s for s in "xo" if any(board[a] == board[b] == board[c] == s for a, b, c in bare.lines)]
        return full[0] if full else "none"

    def won_on_eight(board):
        return boards.simple(board).replace("Draw", "Illegal")

    for name, target in [("who has one of the 8 lines", won_on_eight), ("who has one of the 12 lines", won)]:
        table = boards.table(boards.BOARDS, target)
        print_row(name, *(bits(optimum(table, structure, 10)) for structure in (boards.TYPE, bare)))


def reuse():
    """One more bit for each atom says whether it is new, or one of the m that were used before, for log2 m + 1."""
    print_header("Optimal certificates sent one after another", "corpus", "alone", "with reuse")
    ends = [lambda board, end=end: str(boards.legal(board) == end) for end in ("XWon", "OWon", "Draw")]
    corpora = {
        "simple, legal and its three endings": [
            boards.table(boards.BOARDS, t) for t in (boards.simple, boards.legal, *ends)
        ],
        "simple alone": [boards.table(boards.BOARDS, boards.simple)],
    }
    for name, tables in corpora.items():
        certificates, used, saved = [optimum(table).certificate for table in tables], set(), 0
        for atom in (atom for certificate in certificates for rule in certificate.rules for atom in rule.atoms):
            saved += (math.log2(boards.TYPE.weight([atom]) / (2 * len(used))) if atom in used else 0) - 1
            used.add(atom)
        alone = sum(certificate.bits for certificate in certificates)
        print_row(name, f"{alone:.1f}", f"{alone - saved:.1f}")


def main():
    parts = {part.__name__: part for part in (learner_table, curve, controls, orbits, gap, draws, second_type, reuse)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts)
    for name in parser.parse_args().only or parts:
        parts[name]()


if __name__ == "__main__":
    main()
