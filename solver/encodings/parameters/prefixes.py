"""The beginnings of programs, by cost. With the plain test of each, this is also the baseline enumerator."""

from collections.abc import Iterator, Sequence
from operator import call as apply
from typing import Any, NamedTuple

from solver.core.budget import Budget
from solver.core.memo import Memo
from solver.encodings.lists.rows import Memory
from solver.encodings.parameters.goal import bound
from solver.rules.lists.general.forms import Action, Call
from solver.rules.lists.general.language import GeneralLanguage
from solver.rules.lists.steps import Values


class Node(NamedTuple):
    """`size` is what counts towards a depth."""

    program: tuple[Call, ...]
    cost: int
    size: int
    state: tuple[Values, ...]


class Prefixes:
    """With `merging`, a program is left out if an earlier one, of no greater size, gives the same lists."""

    def __init__(
        self, language: GeneralLanguage, inputs: Sequence[Values], depth: float, merging: bool, budget: Budget
    ) -> None:
        self.language, self.inputs, self.depth, self.merging, self.budget = language, inputs, depth, merging, budget
        self.root = Node((), 0, 0, tuple(inputs))
        self.levels = [[self.root]]
        self._sizes, self._memory = {self.root.state: 0} if merging else {}, Memory()
        self._everywhere = Memo(self._bound_everywhere)

    def calls(self, price: int, first: bool) -> list[Call]:
        """A step that ignores the list makes the steps before it count only for where they are undefined."""
        calls = self.language.calls(price)
        return calls if first or not self.merging else [call for call in calls if not call.form.ignores_list]

    def size(self, call: Call) -> int:
        return call.size if self.language.in_bits else call.cost

    def _bound_everywhere(self, key: tuple[int, bool]) -> list[tuple[Call, int, list[Action]]]:
        found = []
        for call in self.calls(*key):
            self.budget.check(0.1)
            if call.form.parameters and all(isinstance(argument, int) for argument in call.arguments):
                actions: list[Any] = [bound(call, ())] * len(self.inputs)
            else:
                actions = [bound(call, given) for given in self.inputs]
            if None not in actions:
                found.append((call, self.size(call), actions))
        return found

    def level(self, cost: int) -> list[Node]:
        while len(self.levels) <= cost:
            self.levels.append(list(self.grow()))
        return self.levels[cost]

    def grow(self) -> Iterator[Node]:
        """The nodes of the next level."""
        cost, sizes, inputs = len(self.levels), self._sizes, self.inputs
        for spent, nodes in enumerate(self.levels):
            steps = self._everywhere[cost - spent, not spent] if nodes else ()
            for program, _, size, state in nodes if steps else ():
                for number, (call, more, actions) in enumerate(steps if size < self.depth else ()):
                    if not number % 64:
                        self.budget.check()
                    try:
                        following = tuple(map(apply, actions, state, inputs))
                    except ArithmeticError:
                        continue
                    reached = size + more if self.depth < float("inf") else 0
                    if reached <= self.depth and sizes.get(following, reached + 1) > reached:
                        if self.merging:
                            sizes[following] = reached
                        self._memory.hold(1, 8 * sum(map(len, following)) + 56 * len(inputs) + 200)
                        yield Node((*program, call), cost, reached, following)
