"""The certificate memo's tic-tac-toe targets, and samples of them."""

import random
from itertools import product

import solver
from solver.rules.certificates.structure import bundled

TYPE = bundled("tictactoe")
BOARDS = list(product("xob", repeat=9))


def wins(board, symbol):
    return any(board[a] == board[b] == board[c] == symbol for a, b, c in TYPE.lines)


def simple(board):
    return "XWon" if wins(board, "x") else "OWon" if wins(board, "o") else "Illegal" if "b" in board else "Draw"


def legal(board):
    outcome = wins(board, "x"), wins(board, "o"), board.count("x") - board.count("o")
    ends = {(True, False, 1): "XWon", (False, True, 0): "OWon"} | ({} if "b" in board else {(False, False, 1): "Draw"})
    return ends.get(outcome, "Illegal")


def table(boards, target):
    columns = [*(f"c{place}" for place in range(len(boards[0]))), "label"]
    return solver.Table([str(n + 1) for n in range(len(boards))], columns, [(*b, target(b)) for b in boards])


def orbits():
    symmetries, found = list(TYPE.symmetry.permutations()), {}
    for board in BOARDS:
        found.setdefault(min(tuple(board[place] for place in image) for image in symmetries), []).append(board)
    return list(found.values())


def drawn(share, seed):
    return random.Random(seed).sample(BOARDS, round(share * len(BOARDS)))


def drawn_by_orbit(share, seed):
    groups = orbits()
    return [board for orbit in random.Random(seed).sample(groups, round(share * len(groups))) for board in orbit]
