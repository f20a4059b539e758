"""A last branch: two calls that between them fit the examples, and a condition that says which is which."""

from collections.abc import Iterator

from solver.core.bits import from_flags
from solver.core.memo import Memo
from solver.encodings.parameters.goal import Goal, State
from solver.rules.lists.general.branch import Branch, Condition, conditions
from solver.rules.lists.general.forms import Call

LEAST_CONDITION = 6


class Branches:
    def __init__(self, form: Branch, goal: Goal) -> None:
        self.form, self.goal = form, goal
        self._splits = Memo(self._splits_of)

    def _splits_of(self, bits: int) -> dict[int, list[Condition]]:
        """The conditions of this cost, by the examples on which they hold."""
        found: dict[int, list[Condition]] = {}
        for condition in conditions(bits):
            self.goal.budget.check(0.01)
            try:
                found.setdefault(from_flags(map(condition.holds, self.goal.inputs)), []).append(condition)
            except ArithmeticError:
                continue
        return found

    def fits(self, state: State, most: float, dearest_side: int, dearest_condition: int) -> Iterator[Call]:
        """With the two bounds high enough, this finds all. Otherwise it is a quick look at dearer branches."""
        goal, spare = self.goal, most - self.form.cost
        examples, everyone = range(len(goal.inputs)), (1 << len(goal.inputs)) - 1
        prices = range(int(min(dearest_side, spare - LEAST_CONDITION - 1)) + 1)
        sides = [None, *(call for price in prices for form in self.form.sides for call in form.calls(price))]

        def meets(side: Call | None, example: int) -> bool:
            goal.budget.check(0.01)
            return goal.meets(side, state, example) if side else state[example] == goal.outputs[example]

        def fitting(example: int) -> dict[int, list[Call | None]]:
            found: dict[int, list[Call | None]] = {}
            for side in sides:
                if example < 0 or meets(side, example):
                    found.setdefault(from_flags(meets(side, k) for k in examples), []).append(side)
            return found

        by_example = Memo(fitting)
        for mine, firsts in by_example[0].items():
            # The other side must fit the first example that this one misses, and may do anything if there is none.
            for theirs, seconds in by_example[((everyone & ~mine) & -(everyone & ~mine)).bit_length() - 1].items():
                if mine | theirs == everyone:
                    yield from self._between(firsts, seconds, (mine, theirs), spare, dearest_condition)

    def _between(
        self, firsts: list[Call | None], seconds: list[Call | None], fit: tuple[int, int], spare: float, dearest: int
    ) -> Iterator[Call]:
        everyone = fit[0] | fit[1]
        for bits in range(LEAST_CONDITION, int(min(dearest, spare - _price(firsts[0]) - _price(seconds[0]))) + 1):
            for holding, found in self._splits[bits].items():
                with_lead = holding if holding & 1 else everyone ^ holding
                if not with_lead & ~fit[0] and with_lead | fit[1] == everyone:
                    for first in firsts:
                        self.goal.budget.check()
                        for second in (side for side in seconds if side != first):
                            if bits + _price(first) + _price(second) > spare:
                                break
                            pair = (first, second) if holding & 1 else (second, first)
                            yield from (self.form.call([condition, *pair]) for condition in found)


def _price(side: Call | None) -> int:
    return side.cost if side else 1
