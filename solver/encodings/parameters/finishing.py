"""The last step of a program is solved for, not searched: which calls take these lists to the outputs?"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, Protocol

from solver.core.memo import Memo
from solver.encodings.parameters.goal import Goal, State, bound, cheap_calls, outcome
from solver.encodings.parameters.numeric import Numeric, dropped_early, fates, is_numeric, sure_places
from solver.encodings.parameters.wiring import Splices, Wiring, matching
from solver.rules.lists.expression import variables_in
from solver.rules.lists.general.branch import Branch
from solver.rules.lists.general.forms import Call, Form
from solver.rules.lists.general.gathers import GatherForm
from solver.rules.lists.general.sweeps import Running, Sweep
from solver.rules.lists.steps import Values

_HEAD, _LONG = 3, 40


class Solver(Protocol):
    def fits(self, state: State, most: float) -> Iterator[Call]:
        """Calls of at most this cost that fit every example."""


class _Known:
    """A call with nothing left to solve."""

    def __init__(self, call: Call, goal: Goal) -> None:
        self.call, self.form, self.goal, self.action = call, call.form, goal, bound(call, goal.inputs[0])
        self.least = call.cost

    def fits(self, state: State, most: float) -> Iterator[Call]:
        return self.goal.fitting([self.call], state, most)


class _Head(dict[int, "_Head"]):
    """The steps that can begin the lead's output from a list with some beginning, and the longer beginnings."""

    __slots__ = ("solvers",)

    def __init__(self, solvers: list[Any]) -> None:
        self.solvers = solvers


class Finisher:
    """`sifted[items]` are the solvers that may succeed where the lead's list is `items`."""

    def __init__(self, forms: Sequence[Form], goal: Goal, most: float, thorough: bool = True) -> None:
        self.goal, self.most = goal, most
        forms = [form for form in forms if form.cost <= most and not isinstance(form, Branch) and _may_end(form, goal)]
        self.wiring = Wiring([form for form in forms if isinstance(form, GatherForm)], goal, most, thorough)
        self._tried = [form for form in forms if not isinstance(form, GatherForm) and not is_numeric(form)]
        self._steps: list[Any] = [
            known
            for form in self._tried
            for call in (() if form.ignores_list else cheap_calls(form, most))
            if (known := _Known(call, goal)).action
        ]
        self._filters: dict[object, list[Numeric]] = {}
        for form in forms:
            if isinstance(form, Sweep) and is_numeric(form):
                alike = (*form.columns, form.outputs[0], form.stops)
                (self._steps if form.test is None else self._filters.setdefault(alike, [])).append(Numeric(form, goal))
        self._numeric = [s for s in chain(self._steps, *self._filters.values()) if isinstance(s, Numeric)]
        self._heads = Memo(lambda solvers: _Head(list(solvers)))
        self._by_length = Memo(lambda length: self._heads[tuple([s for s in self._steps if self._may_have(s, length)])])
        self.sifted = Memo(self._sift, 1 << 18)

    def narrow(self, most: float) -> None:
        """From now on, only calls up to this cost matter."""
        self.most = self.wiring.most = min(self.most, most)
        if len(steps := [solver for solver in self._steps if solver.least <= most]) < len(self._steps):
            self._steps = steps
            self._by_length.clear()
        groups = {key: [solver for solver in group if solver.least <= most] for key, group in self._filters.items()}
        self._filters = {key: group for key, group in groups.items() if group}

    def _may_have(self, solver: Any, length: int) -> bool:
        """Whether a list of this length can give the lead's output."""
        form, given, size = solver.form, self.goal.inputs[0], len(self.goal.outputs[0])
        if isinstance(form, Running):
            return form.folds or length == size
        assert isinstance(form, Sweep)
        rows = form.size(length, len(given))
        if form.times is not None and variables_in(form.times).isdisjoint(form.columns):
            return (result := outcome(solver.action, (1,) * length, given)) is None or len(result) == size
        return form.times is not None or (rows * len(form.outputs) == size if form.test is None else rows >= size)

    def _passes(self, solver: Any, items: Values, whole: bool) -> bool:
        form, given, wanted = solver.form, self.goal.inputs[0], self.goal.outputs[0]
        if not whole and not _reads_in_order(form):
            return True
        if isinstance(solver, Numeric):
            return solver.ranges(list(zip(form.rows(items, given), wanted)), items if whole else None) is not None
        result = outcome(solver.action, items, given)
        return result is not None and result == (wanted if whole else wanted[: len(result)])

    def _sift(self, items: Values) -> Sequence[Solver]:
        head = self._by_length[len(items)]
        for depth, value in enumerate(items[:_HEAD], 1):
            if not head.solvers:
                break
            if value not in head:
                head[value] = _Head([solver for solver in head.solvers if self._passes(solver, items[:depth], False)])
            head = head[value]
        found: list[Solver] = [solver for solver in head.solvers if self._passes(solver, items, True)]
        given, wanted, needed = self.goal.inputs[0], self.goal.outputs[0], self.goal.needed[0]
        for group in self._filters.values() if len(items) >= len(wanted) else ():
            form = group[0].form
            if form.outputs == ["v"] and not needed.issubset(items):
                continue
            if len(items) > _LONG and form.columns != ["v"]:
                dropped = dropped_early(form, items, given, needed)
                group = [solver for solver in group if solver.ranges(dropped)]
            if group and (pairs := fates(form, items, given, wanted)) is not None:
                found += [solver for solver in group if solver.ranges(pairs, items)]
        return (*found, *self.wiring.sift(items))

    def starting_afresh(self, state: State) -> Iterator[Call]:
        """The calls that ignore the list, and so are only ever a whole program."""
        for form in self._tried:
            if form.ignores_list:
                yield from self.goal.fitting(cheap_calls(form, self.most), state, self.most)
        entries = [
            entry for form in self.wiring.forms if form.ignores_list for entry in self.wiring.entries(form, True)
        ]
        yield from Splices(matching(self.wiring.table_of(entries, 0), ()), self.wiring).fits(state, self.most)

    def unsolved(self, state: State, most: float) -> list[Form]:
        """The forms with calls that may fit and were not tried. Such arguments cost at least `ALWAYS_TRIED`."""
        forms: list[Form] = [s.form for s in self._numeric if s.least <= most and s.is_open(state)]
        for form in self._tried:
            moves = isinstance(form, Sweep) and form.outputs == ["v"]
            if form.parameters and (not moves or self.goal.keeps_values(state)):
                forms.append(form)
        return forms + list(self.wiring.unsolved(state))


def _reads_in_order(form: Form) -> bool:
    """Whether the beginning of a list gives the beginning of the result."""
    return (
        not form.folds
        if isinstance(form, Running)
        else isinstance(form, Sweep) and form.key is None and "n" not in form.columns
    )


def _may_end(form: Form, goal: Goal) -> bool:
    """False if the outputs alone rule the form out as a last step."""
    if isinstance(form, Running) and form.folds:
        return all(len(output) == 1 or (not output and form.start is None) for output in goal.outputs)
    if not isinstance(form, Sweep):
        return True
    if form.outputs == ["u"] and form.test is not None:
        return all(sure_places(given, output) is not None for given, output in zip(goal.inputs, goal.outputs))
    if form.outputs == ["u"]:
        return goal.keeps_values(goal.inputs)
    if form.outputs == ["i"] and form.test is not None:
        return all(list(output) == sorted(set(output)) and min(output, default=1) > 0 for output in goal.outputs)
    if form.outputs == [form.key]:
        return all(list(output) == sorted(output, reverse=form.descending) for output in goal.outputs)
    return True
