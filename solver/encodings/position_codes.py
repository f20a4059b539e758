"""The fewest examples that identify a permutation. See encodings/permutation-teaching.md.

Read down a position, the examples spell its code, and they identify the permutation exactly when positions that
could still be confused get different codes.
"""

from collections.abc import Sequence
from itertools import count, pairwise, product

from solver.core.run import Run
from solver.engines.model import Linear, Model
from solver.engines.solve import Session


class PositionCodes:
    """`groups` are the sets of positions that earlier examples leave together."""

    def __init__(self, groups: Sequence[Sequence[int]], alphabet: int) -> None:
        self.groups, self.alphabet = groups, alphabet
        self.model = model = Model("The fewest examples that give each position its own code")
        # The newer linear propagator is quadratic on a long chain: minutes at 10,000 positions, against 0.05 s.
        model.tuning = "new_linear_propagation:false linearization_level:0 cp_model_probing_level:0 symmetry_level:0"
        size = max(map(len, groups), default=1)
        # Positions of a group are interchangeable, so their codes ascend, and smaller groups reuse the first ones.
        # Closing the gaps between ascending codes loses nothing, so code k needs no value above `size - 1`.
        self.codes = model.integers((rank, size - 1) for rank in range(size))
        model.linears += [Linear(pair, (-1, 1), low=1) for pair in pairwise(self.codes)]
        self.used: list[int] = []
        capacity = 1
        while capacity < size:
            self.used.append(model.boolean())
            model.linears.append(Linear([self.codes[-1]], [1], high=capacity - 1, unless=self.used[-1]))
            capacity *= alphabet
        model.minimise = dict.fromkeys(self.used, 1)

    def solve(self, run: Run) -> list[tuple[int, ...]]:
        """The inputs, over the symbols 1 to `alphabet`."""
        if run.engine == "enumerate":
            return self._enumerate(run)
        values = Session(self.model, run).decide()
        assert values is not None
        code = {position: values[variable] for group in self.groups for position, variable in zip(group, self.codes)}
        codes = [code[position] for position in range(len(code))]
        units = [self.alphabet**digit for digit in range(sum(values[used] for used in self.used))]
        return [tuple([code // unit % self.alphabet + 1 for code in codes]) for unit in reversed(units)]

    def _enumerate(self, run: Run) -> list[tuple[int, ...]]:
        run.credit("enumerate")
        arity = sum(map(len, self.groups))
        symbols = range(1, min(self.alphabet, arity) + 1)
        for size in count():
            run.budget.report(None, size)
            for cells in product(symbols, repeat=size * arity):
                run.budget.check()
                if all(len({cells[position::arity] for position in group}) == len(group) for group in self.groups):
                    return [cells[start : start + arity] for start in range(0, len(cells), arity)]
        raise AssertionError
