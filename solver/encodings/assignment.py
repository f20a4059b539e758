"""A permutation that fits examples, as an assignment. See encodings/permutation-fit.md."""

from collections.abc import Sequence

from solver.core.budget import Budget
from solver.core.task import Example
from solver.engines.model import Model
from solver.rules.permutation import Permutation, groups_of


class Assignment:
    """A Boolean for each output position and each input position that holds the same symbols in every example."""

    def __init__(self, examples: Sequence[Example], arity: int, budget: Budget) -> None:
        self.model = model = Model("A permutation that fits the examples")
        sources = groups_of([example.input for example in examples], arity)
        self._reads: dict[int, dict[int, int]] = {}
        readers: list[list[int]] = [[] for _ in range(arity)]
        for code, positions in groups_of([example.output for example in examples], arity).items():
            options = sources.get(code, [])
            for position in positions:
                budget.check(len(options))
                self._reads[position] = dict(zip(options, model.booleans(len(options))))
                for source, variable in self._reads[position].items():
                    readers[source].append(variable)
        model.exactly_ones += [list(options.values()) for options in self._reads.values()] + readers

    def decode(self, values: Sequence[int]) -> Permutation:
        reads = (self._reads[position].items() for position in range(len(self._reads)))
        return tuple(next(source for source, variable in options if values[variable]) for options in reads)
