"""Conjunctions that shut some points out."""

from collections.abc import Iterator

from solver.core.budget import Budget
from solver.encodings.certificates.points import MARGIN, Atoms

_POINTS_TRIED = 4


class Conjunctions:
    def __init__(self, atoms: Atoms, budget: Budget) -> None:
        self.atoms, self.budget = atoms, budget
        self.room = 0.0

    def shutting_out(self, wrong: int, allowed: int, spent: float = 0) -> Iterator[tuple[tuple[int, ...], float]]:
        """With their prices, all minimal ones within `room`, which may be lowered meanwhile, and some others."""
        if not wrong:
            yield (), spent
            return
        price, column, row = self.atoms.price, self.atoms.column, self.atoms.row
        if not (allowed := self.atoms.within(allowed, self.room - spent)):
            return
        self.budget.check(0.1)
        several = self.atoms.within(allowed, self.room - spent - price[allowed.bit_length() - 1])
        lone = allowed
        while lone:  # An atom that fails names a point, which rules out all others that hold there.
            atom = lone.bit_length() - 1
            if left := wrong & column[atom]:
                lone &= ~row[left.bit_length() - 1]
            else:
                lone, several = lone ^ 1 << atom, several & ~(1 << atom)
                if spent + price[atom] < self.room + MARGIN:
                    yield (atom,), spent + price[atom]
        options = self.fewest(wrong, several) if several else 0
        while options:
            atom = options.bit_length() - 1
            options, several = options ^ 1 << atom, several ^ 1 << atom
            for rest, total in self.shutting_out(wrong & column[atom], several, spent + price[atom]):
                yield (atom, *rest), total

    def can_shut_out(self, wrong: int, allowed: int) -> bool:
        while wrong and (options := allowed & ~self.atoms.row[wrong.bit_length() - 1]):
            wrong &= self.atoms.column[options.bit_length() - 1]
        return not wrong

    def fewest(self, wrong: int, allowed: int) -> int:
        """The allowed atoms that fail at a point where few do."""
        row, column = self.atoms.row, self.atoms.column
        best: int = allowed & ~row[wrong.bit_length() - 1]
        options = best
        for _ in range(_POINTS_TRIED):
            if not options or not (left := wrong & column[options.bit_length() - 1]):
                break
            wrong, options = left, allowed & ~row[left.bit_length() - 1]
            best = min(best, options, key=int.bit_count)
        return best
