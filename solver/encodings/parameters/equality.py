"""Are two programs with parameters the same function? Z3 compares what lies between their shared ends."""

from collections.abc import Iterator
from typing import Any

from solver.core.errors import LimitReached
from solver.core.run import Run
from solver.encodings.lists.stages import in_order
from solver.encodings.parameters.symbolic import CallFormula
from solver.rules.lists.general.sweeps import Running, Sweep
from solver.rules.lists.language import Program, shared_end, shared_start

_WORK_A_QUERY = 1000


def compare(first: Program, second: Program, run: Run) -> int | None:
    """None with a proof that they agree on all lists. Otherwise a length at which they may differ."""
    suspect = 0
    for left, right, at_start in dict.fromkeys(_parts(first, second)):
        if left == right:
            return None
        for question in (_by_element, _by_place):
            side = run.aside(work=_WORK_A_QUERY)
            try:
                length = question(left, right, at_start, side)
            except LimitReached:
                run.budget.check()
                continue
            run.absorb(side)
            if length is None:
                return None
            suspect = max(suspect, length)
    return suspect


def _parts(first: Program, second: Program) -> Iterator[tuple[Program, Program, bool]]:
    """If the two of any pair are equal, so are the programs."""
    for left, right in [(first, second), (_in_order(first), _in_order(second))]:
        for head in (shared_start(left, right), 0):
            most = shared_end(left[head:], right[head:])
            for tail in (most, max(most - 1, 0), 0):
                yield left[head : len(left) - tail], right[head : len(right) - tail], not head


def _in_order(program: Program) -> Program:
    calls = {call.plain: call for call in program}
    return tuple(calls[step] for step in in_order(tuple(call.plain for call in program)))


def _by_place(first: Program, second: Program, at_start: bool, run: Run) -> int | None:
    """Each place of the two results, on a list of any length."""
    formula = CallFormula(run)
    given = formula.unknown_list()
    formula.require(formula.differ_on(first, second, given if at_start else formula.unknown_list(), given))
    values = formula.solve()
    return None if values is None else values[given.length]


def _by_element(first: Program, second: Program, at_start: bool, run: Run) -> int | None:
    """By induction: they agree on the empty list, and on what one more element adds to the result or the total."""
    folds = [bool(program) and _is_total_with_start(program[-1]) for program in (first, second)]
    if folds[0] != folds[1] or not all(_streams(program[: len(program) - folds[0]]) for program in (first, second)):
        return 0
    formula = CallFormula(run)
    given = formula.unknown_list()
    on_nothing = formula.differ_on(first, second, formula.listed([]), given)
    formula.offset, formula.carried = formula.variable(), formula.variable()
    item = given.at(formula.offset) if at_start else formula.variable()
    there = f"(<= 0 {formula.offset})" + f" (< {formula.offset} {given.length})" * at_start
    formula.require(
        f"(or {on_nothing} (and {there} {formula.differ_on(first, second, formula.listed([item]), given)}))"
    )
    return None if formula.solve() is None else 0


def _is_total_with_start(call: Any) -> bool:
    return isinstance(call.form, Running) and call.form.folds and call.form.start is not None


def _streams(program: Any) -> bool:
    """Whether each element's share of the result depends only on its value and its first position."""
    known = {"v", "i", "u"}
    for form in (call.form for call in program):
        if not isinstance(form, Sweep) or form.key is not None or form.stops or not known.issuperset(form.columns):
            return False
        known = known if form.one_to_one else {"v"}
    return True
