"""The numbers of a last map or filter, from what each element must become."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import merge
from itertools import count, islice, product, takewhile
from typing import Any

from solver.core.memo import Memo
from solver.encodings.parameters.goal import Goal, State
from solver.encodings.parameters.ranges import Range, meet, preimage, where_true
from solver.rules.lists.expression import simplify, variables_in
from solver.rules.lists.general.forms import Call, Form
from solver.rules.lists.general.numbers import LEAST_BITS, Number, Parameter
from solver.rules.lists.general.sweeps import Sweep
from solver.rules.lists.steps import Values

Ranges = tuple[Range, ...]
_LITERALS_TRIED = 16  # All that cost less than `ALWAYS_TRIED`.
_LITERALS_SCANNED = 128
_BEGINNING = 12


def is_numeric(form: Form) -> bool:
    """Whether its parameters decide each element's fate by itself."""
    if not isinstance(form, Sweep) or not form.parameters or form.key is not None:
        return False
    return form.one_to_one or (form.test is not None and variables_in(form.outputs[0]).isdisjoint(form.variables))


def fates(form: Sweep, items: Values, given: Values, wanted: Values) -> list[tuple[Any, int]] | None:
    """For a filter, the elements that are surely kept (1) or dropped (0). None if no choice gives `wanted`."""
    if form.columns == form.outputs == ["v"] and not form.stops:  # Equal elements share their fate.
        kept = frozenset(wanted).__contains__
        return [(item, kept(item)) for item in dict.fromkeys(items)] if tuple(filter(kept, items)) == wanted else None
    rows = list(form.rows(items[: len(wanted) + 2] if form.stops and "n" not in form.columns else items, given))
    try:
        shown = items[: len(rows)] if form.outputs == ["v"] else tuple(map(form.shown, rows))
    except ArithmeticError:
        return []
    if form.stops:
        return list(zip(rows, [1] * len(wanted) + [0])) if shown[: len(wanted)] == wanted else None
    known = sure_places(shown, wanted)
    return None if known is None else [(rows[place], fate) for place, fate in known]


def dropped_early(form: Sweep, items: Values, given: Values, needed: frozenset[int]) -> list[tuple[Any, int]]:
    """Some of the `fates`, for which the beginning of a long list is enough."""
    if "n" in form.columns or form.stops:
        return []
    try:
        return [(row, 0) for row in form.rows(items[:_BEGINNING], given) if form.shown(row) not in needed]
    except ArithmeticError:
        return []


@lru_cache(256)
def sure_places(shown: Values, wanted: Values) -> list[tuple[int, int]] | None:
    """The places that every way of picking `wanted` from `shown` takes (1) or leaves (0)."""
    earliest = _embedding(shown, wanted)
    if earliest is None:
        return None
    found: list[int | None] = [0] * len(shown)
    for value, first, last in zip(wanted, earliest, reversed(_embedding(shown[::-1], wanted[::-1]) or [])):
        for place in range(first, last := len(shown) - last):
            if shown[place] == value:
                found[place] = 1 if first + 1 == last else None
    return [(place, fate) for place, fate in enumerate(found) if fate is not None]


def _embedding(items: Values, wanted: Values) -> list[int] | None:
    places, place = [], -1
    try:
        for value in wanted:
            places.append(place := items.index(value, place + 1))
    except ValueError:
        return None
    return places


class Numeric:
    def __init__(self, form: Sweep, goal: Goal) -> None:
        self.form, self.goal, self.least = form, goal, form.cost + LEAST_BITS * len(form.parameters)
        self._allowed = tuple(
            Range(-math.inf if p.low is None else p.low, math.inf if p.high is None else p.high)
            for p in form.parameters
        )
        self._order = [*range(1, len(goal.inputs)), 0]
        self._demands = Memo(self._demand, 1 << 14)

    def _demand(self, pair: tuple[Any, int]) -> Ranges | None:
        form, (row, target) = self.form, pair
        known = dict(zip(form.columns, row if form.columns[1:] else [row]))
        try:
            formula = simplify(form.outputs[0] if form.test is None else form.test, known)
        except ArithmeticError:
            return None
        ranges: list[Any] = [
            preimage(formula, name, target, target) if form.test is None else where_true(formula, name, bool(target))
            for name in form.variables
        ]
        return None if None in ranges else tuple(ranges)

    def ranges(self, pairs: list[tuple[Any, int]], items: Values | None = None, example: int = 0) -> Ranges | None:
        """Where the parameters lie if each element gives its target, or has its fate.

        Given the whole list, a lone parameter with few values left is settled by running them.
        """
        found = []
        lone = items is not None and len(self._allowed) == 1
        for place, (low, high, multiple) in enumerate(self._allowed):
            for demand in map(self._demands.__getitem__, pairs):  # This is `meet`, unrolled.
                if demand is None:
                    return None
                least, most, factor = demand[place]
                if factor:
                    multiple = math.gcd(multiple, factor)
                    least, most = max(least, -multiple), min(most, multiple)
                if least > low or most < high:
                    low, high = least if least > low else low, most if most < high else high
                    if low > high:
                        return None
                    if lone and type(low) is type(high) is int and high - low < 5:
                        return self._by_running(range(low, high + 1), items or (), example)
            if lone and 0 < multiple <= _LITERALS_SCANNED:
                divisors = (k for k in range(low, high + 1) if k and not multiple % k)
                return self._by_running(divisors, items or (), example)
            found.append(Range(low, high, multiple))
        return tuple(found)

    def _by_running(self, values: Iterable[int], items: Values, example: int) -> Ranges | None:
        given, wanted, found = self.goal.inputs[example], self.goal.outputs[example], []
        for value in values:
            try:
                if self.form.actions[value,](items, given) == wanted:
                    found.append(value)
            except ArithmeticError:
                continue
        return (Range(found[0], found[-1]),) if found else None

    def _on(self, items: Values, example: int) -> Ranges | None:
        form, given, wanted = self.form, self.goal.inputs[example], self.goal.outputs[example]
        pairs = None
        if form.test is not None:
            pairs = fates(form, items, given, wanted)
        elif form.size(len(items), len(given)) == len(wanted):
            pairs = list(zip(form.rows(items, given), wanted))
        return None if pairs is None else self.ranges(pairs, items, example)

    def _candidates(self, state: State) -> tuple[list[list[Number]], bool] | None:
        """Values to try for each parameter, and whether there may be more."""
        goal, parameters = self.goal, self.form.parameters
        literals: list[Range | None] = list(self._allowed)
        readings: list[Any] = [None] * len(parameters)
        for example in self._order:
            if (ranges := self._on(state[example], example)) is None:
                self._order.insert(0, self._order.pop(self._order.index(example)))  # It may well refute the next too.
                return None
            for place, (parameter, allowed) in enumerate(zip(parameters, ranges)):
                if readings[place] is None:
                    one = parameter.pairs and allowed.low == allowed.high
                    readings[place] = goal.readings_with(example, allowed.low) if one else goal.defined[parameter]
                readings[place] = [number for number in readings[place] if allowed.holds(goal.column[number][example])]
                literals[place] = meet(literals[place], allowed)
                if not literals[place] and not readings[place]:
                    return None
        options, more = [], False
        for parameter, common, read in zip(parameters, literals, readings):
            scanned = list(islice(_literals(parameter, common), _LITERALS_SCANNED)) if common else []
            found: list[Number] = [value for value in scanned if common and common.holds(value)]
            more |= len(scanned) == _LITERALS_SCANNED or len(found) > _LITERALS_TRIED
            options.append(found[:_LITERALS_TRIED] + read)
        return options, more

    def fits(self, state: State, most: float) -> Iterator[Call]:
        if self.least <= most and (found := self._candidates(state)):
            yield from self.goal.fitting(map(self.form.call, product(*found[0])), state, most)

    def is_open(self, state: State) -> bool:
        found = self._candidates(state)
        return found is not None and found[1]


def _literals(parameter: Parameter, allowed: Range) -> Iterator[int]:
    """The cheapest first."""
    upwards = takewhile(lambda value: value <= allowed.high, count(max(parameter.origin, allowed.low)))
    downwards = takewhile(lambda value: value >= allowed.low, count(min(parameter.origin - 1, allowed.high), -1))
    return merge(upwards, downwards, key=parameter.bits)
