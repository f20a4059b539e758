"""Z3 fills in all the numbers of a skeleton at once, each as a literal or as a reading of the input."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from solver.core.errors import LimitReached
from solver.core.run import Run
from solver.encodings.parameters.goal import Goal
from solver.encodings.parameters.symbolic import CallFormula, Items, Term
from solver.engines import smt
from solver.rules.lists.general.forms import Call, Form
from solver.rules.lists.general.numbers import LEAST_BITS, NUMBER, Number, Parameter
from solver.rules.lists.language import Program, apply, cost

_WORK_A_QUERY = 3000


class Bone(NamedTuple):
    """A form whose numbers are open. If it takes a list, that has `items` of them."""

    form: Form
    items: int = 0

    @property
    def cost(self) -> int:
        """With the cheapest arguments."""
        return self.form.cost + sum(
            self.items * (LEAST_BITS + 1) if p.listed else LEAST_BITS for p in self.form.parameters
        )


Skeleton = tuple[Bone | Call, ...]


def last_bones(form: Form, goal: Goal) -> list[Bone]:
    """A last step's list either shows whole in an output, or may as well be short."""
    longest = max([1, *map(len, goal.outputs)])
    return [Bone(form, n) for n in range(1, longest + 1)] if any(p.listed for p in form.parameters) else [Bone(form)]


def skeleton_of(program: Program) -> Skeleton:
    calls = [call for call in program if isinstance(call, Call)]
    items = [sum(len(k) for p, k in zip(call.form.parameters, call.arguments) if p.listed) for call in calls]
    return tuple(Bone(call.form, size) if call.form.parameters else call for call, size in zip(calls, items))


@dataclass
class _Open:
    """`choice` is 0 for the literal, and otherwise counts into `readings`."""

    parameter: Parameter
    readings: list[Number]
    literal: str
    choice: str


class Filling(CallFormula):
    def __init__(self, skeleton: Skeleton, goal: Goal, run: Run) -> None:
        super().__init__(run)
        self.goal, self.skeleton, self.open = goal, skeleton, list[_Open]()
        self.calls = tuple(map(self._opened, skeleton))
        self.refuted = False
        for self.example, (given, wanted) in enumerate(zip(goal.inputs, goal.outputs)):
            result, defined = self.outcome(self.calls, self.listed(given), self.listed(given))
            demands = [defined, self.value(("==", result.length, len(wanted)))]
            if 0 not in demands:
                demands += [self.value(("==", result.at(place), value)) for place, value in enumerate(wanted)]
            self.require(f"(and true {' '.join(self.truth(demand) for demand in dict.fromkeys(demands))})")
            if 0 in demands:
                self.refuted = True
                break

    def _opened(self, bone: Bone | Call) -> Call:
        if isinstance(bone, Call):
            return bone
        arguments = [
            tuple(self._unknown(NUMBER) for _ in range(bone.items)) if parameter.listed else self._unknown(parameter)
            for parameter in bone.form.parameters
        ]
        return Call(bone.form, tuple(arguments), 0)

    def _unknown(self, parameter: Parameter) -> _Open:
        cheapest = {self.goal.column[number]: number for number in reversed(self.goal.defined[parameter])}
        self.open.append(unknown := _Open(parameter, list(cheapest.values()), self.variable(), self.variable()))
        self.require(f"(<= 0 {unknown.choice} {len(cheapest)})")
        return unknown

    def number(self, number: Any, given: Items) -> Term:
        if not isinstance(number, _Open):
            return super().number(number, given)
        values = [smt.number(self.goal.column[reading][self.example]) for reading in number.readings]
        return self.name(_lookup(number.choice, [number.literal, *values]))

    def _extra_bits(self, unknown: _Open, spare: int) -> str:
        """What the number costs above the least, as far as `spare` can tell."""
        parameter, steps = unknown.parameter, []
        for bits in range(LEAST_BITS, LEAST_BITS + spare + 1, 2):
            low, high = map(smt.number, parameter.within(bits))
            steps.append(f"(ite (<= {low} {unknown.literal} {high}) 0 2)")
        readings = [str(parameter.bits(reading) - LEAST_BITS) for reading in unknown.readings]
        return _lookup(unknown.choice, [f"(+ 0 {' '.join(steps)})", *readings])

    def at_most(self, most: float) -> None:
        if most < math.inf:
            spare = int(most) - sum(bone.cost for bone in self.skeleton)
            self.require(f"(<= (+ 0 0 {' '.join(self._extra_bits(k, spare) for k in self.open)}) {smt.number(spare)})")

    def program(self, values: dict[str, int]) -> Program:
        def chosen(argument: Any) -> Any:
            if isinstance(argument, tuple):
                return tuple(map(chosen, argument))
            return [values[argument.literal], *argument.readings][values[argument.choice]]

        pairs = zip(self.skeleton, self.calls)
        return tuple(call if bone is call else call.form.call(chosen(call.arguments)) for bone, call in pairs)


def _lookup(index: str, options: Sequence[str]) -> str:
    return (
        "".join(f"(ite (= {index} {k}) {option} " for k, option in enumerate(options[:-1]))
        + options[-1]
        + ")" * (len(options) - 1)
    )


def fits(program: Program, goal: Goal) -> bool:
    return all(apply(program, given) == wanted for given, wanted in zip(goal.inputs, goal.outputs))


def fill(skeleton: Skeleton, goal: Goal, most: Callable[[], float], run: Run) -> Generator[Program, None, bool]:
    """Ever cheaper programs with this skeleton. It returns whether the last is proved cheapest, or none to exist."""
    least, best = sum(bone.cost for bone in skeleton), most()
    try:
        formula = Filling(skeleton, goal, run) if least <= best else None
        while formula and not formula.refuted and least <= (best := min(best, most())):
            formula.at_most(best)
            formula.run = run.aside(work=_WORK_A_QUERY)
            run.credit("smt")
            if (values := formula.solve()) is None:
                break
            if not fits(program := formula.program(values), goal):
                return False
            best = cost(program) - 1
            yield program
    except LimitReached:
        run.budget.check()
        return False
    return True


def fillings(skeleton: Skeleton, total: int) -> Iterator[Program]:
    """By brute force, the programs of exactly this cost."""
    if not skeleton:
        yield from [()] * (total == 0)
        return
    bone, rest = skeleton[0], skeleton[1:]
    for price in range(bone.cost, total - sum(later.cost for later in rest) + 1) if rest else [total]:
        for call in [bone] * (price == bone.cost) if isinstance(bone, Call) else bone.form.each_call(price):
            yield from ((call, *others) for others in fillings(rest, total - price))


def export(program: Program, goal: Goal, run: Run) -> smt.Script:
    formula = Filling(skeleton_of(program), goal, run)
    formula.at_most(cost(program))
    return smt.Script(f"; The numbers of a skeleton, within {cost(program)} bits\n{formula.script()}")
