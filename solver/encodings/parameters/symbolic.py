"""Calls run on lists and numbers that are not known yet, for Z3. See encodings/solving-parameters.md."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, reduce
from itertools import accumulate
from typing import Any, NamedTuple

from solver.core import limits
from solver.core.errors import Unsettled
from solver.core.memo import Memo
from solver.core.run import Run
from solver.encodings.lists.symbolic import ListFormula
from solver.engines.terms import term, test
from solver.rules.lists.expression import Expression, definedness, simplify, variables_in
from solver.rules.lists.formulas import length_formula, progression, source_formula
from solver.rules.lists.general.branch import Branch, Condition
from solver.rules.lists.general.forms import Call
from solver.rules.lists.general.gathers import OF_INPUT, OF_LIST, GatherForm
from solver.rules.lists.general.numbers import NUMBER, READINGS, Parameter
from solver.rules.lists.general.sweeps import Generated, Running, Sweep
from solver.rules.lists.language import Program

# A number that is known, or the name of one in the script.
Term = Any
_NAMES = Memo(lambda name: name)
_EXACT_POWERS, _MOST_CELLS = 16, 100


class Items(NamedTuple):
    """`capacity` bounds the length, if anything does. `at` means nothing outside the list."""

    length: Term
    at: Callable[[Term], Term]
    capacity: int | None


class CallFormula(ListFormula):
    """Where the input has a known length, the bound on built lists applies. That on numbers never does."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.needs: list[Term] = []
        # For an induction: how many elements came before the list, and the total that they left.
        self.offset: Term = 0
        self.carried: Term = None
        self._free_readings = Memo(lambda name: self.variable())
        self._powers = Memo(self._power)

    def value(self, formula: Expression, known: Mapping[str, Term] | None = None) -> Term:
        try:
            simple = simplify(formula, known or {})
        except ArithmeticError:  # `definedness` rules this case out.
            return 0
        return self.name(term(self._solvable(simple), _NAMES)) if isinstance(simple, tuple) else simple

    def truth(self, formula: Expression) -> str:
        return test(self.value(formula), _NAMES)

    def _solvable(self, formula: Expression) -> Expression:
        if not isinstance(formula, tuple):
            return formula
        sign, *operands = formula
        if sign not in ("//", "%", "**"):
            return sign, *map(self._solvable, operands)
        left, right = map(self.value, operands)
        if sign == "**":
            power: Expression = self._powers[left, right]
            return power
        below = ("div" if sign == "//" else "mod", ("-", 0, left), ("-", 0, right))
        return "if", (">", right, 0), (below[0], left, right), below if sign == "//" else ("-", 0, below)

    def _power(self, key: tuple[Term, Term]) -> Term:
        """A high power is only known to be large, which may allow too much but never too little."""
        base, exponent = key
        powers = list(accumulate([base] * _EXACT_POWERS, lambda a, b: self.value(("*", a, b)), initial=1))
        if isinstance(exponent, int) and 0 <= exponent <= _EXACT_POWERS:
            return powers[exponent]
        large = self.variable()
        self.require(self.truth((">", ("abs", large), 2**_EXACT_POWERS)))
        high = ("if", (">", ("abs", base), 1), large, ("if", ("%", exponent, 2), base, ("abs", base)))
        return self.first_of([(("==", exponent, k), power) for k, power in enumerate(powers)], self.value(high))

    def first_of(self, cases: Sequence[tuple[Expression, Term]], otherwise: Term = 0) -> Term:
        for condition, result in reversed(cases):
            otherwise = otherwise if result == otherwise else self.value(("if", condition, result, otherwise))
        return otherwise

    def total(self, parts: Iterable[Expression]) -> Term:
        return reduce(lambda so_far, part: self.value(("+", so_far, part)) if part else so_far, parts, 0)

    def listed(self, cells: Sequence[Term], length: Term = None) -> Items:
        def at(place: Term) -> Term:
            if isinstance(place, int):
                return cells[place] if 0 <= place < len(cells) else 0
            return self.first_of([(("==", place, k), cell) for k, cell in enumerate(cells)])

        return Items(len(cells) if length is None else length, cache(at), len(cells))

    def unknown_list(self) -> Items:
        """Of any length."""
        length = self.variable()
        self.lines.append(f"(declare-fun at{length} (Int) Int) (assert (<= 0 {length}))")
        return Items(length, lambda place: self.name(f"(at{length} {term(place, _NAMES)})"), None)

    def cells(self, items: Items) -> list[Term]:
        capacity = items.length if isinstance(items.length, int) else items.capacity
        if capacity is None or capacity > _MOST_CELLS:
            raise Unsettled("Z3 is not given this step on a long list, or on one whose length has no bound")
        return [items.at(place) for place in range(capacity)]

    def outcome(self, program: Program, items: Items, given: Items) -> tuple[Items, Term]:
        """The result, and whether it is defined."""
        outer, self.needs = self.needs, []
        for call in program:
            assert isinstance(call, Call)
            self.run.budget.check()
            items = self._call(call, items, given)
        needs, self.needs = self.needs, outer
        return items, self.first_of([(("==", need, 0), 0) for need in dict.fromkeys(needs)], 1)

    def differ(self, first: Program, second: Program, cells: Sequence[str]) -> str:
        return self.differ_on(first, second, self.listed(cells), self.listed(cells))

    def defined(self, program: Program, cells: Sequence[str]) -> str:
        return self.truth(self.outcome(program, self.listed(cells), self.listed(cells))[1])

    def differ_on(self, first: Program, second: Program, items: Items, given: Items) -> str:
        """It may only be asserted, not denied: the place where they differ is a free variable."""
        (left, mine), (right, theirs) = (self.outcome(program, items, given) for program in (first, second))
        short = isinstance(left.length, int) and left.length <= _MOST_CELLS
        places = range(left.length) if short else [self.variable()]
        inside = [(("if", (">=", k, 0), ("<", k, left.length), 0), ("!=", left.at(k), right.at(k))) for k in places]
        cases = [(("!=", left.length, right.length), 1), *((("if", *pair, 0), 1) for pair in inside)]
        return self.truth(("if", ("!=", mine, theirs), 1, ("if", mine, self.first_of(cases), 0)))

    def need(self, condition: Expression, known: Mapping[str, Term] | None = None, when: Term = 1) -> None:
        self.needs.append(self.value(("if", when, self.value(condition, known), 1)))

    def checked(self, formula: Expression, known: Mapping[str, Term], when: Term = 1) -> Term:
        self.need(definedness(formula), known, when)
        return self.value(formula, known)

    def number(self, number: Any, given: Items) -> Term:
        if isinstance(number, int):
            return number
        if isinstance(number, tuple):
            return self.value((number[0], self.number(number[1], given), self.number(number[2], given)))
        self.need((">=", given.length, least := READINGS[number].least_length))
        if number == "length":
            return given.length
        if number not in ("max", "min", "sum", "distinct"):
            return given.at(self.value(("-", given.length, 1)) if number == "last" else least - 1)
        if given.capacity is None:
            return self._free_readings[number]
        cells = self.cells(given)
        if number == "distinct":
            return self.total(("==", self._occurrences(cell, cells[:k]), 0) for k, cell in enumerate(cells))
        return self.total(cells) if number == "sum" else reduce(lambda a, b: self.value((number, a, b)), cells or [0])

    def _occurrences(self, value: Term, cells: Sequence[Term]) -> Term:
        return self.total(("==", value, cell) for cell in cells)

    def _argument(self, parameter: Parameter, argument: Any, given: Items) -> Any:
        if parameter.listed:
            return self.listed([self._argument(NUMBER, item, given) for item in argument])
        value = self.number(argument, given)
        for sign, bound in [(">=", parameter.low), ("<=", parameter.high)]:
            self.need(1 if bound is None else (sign, value, bound))
        return value

    def _call(self, call: Call, items: Items, given: Items) -> Items:
        form = call.form
        if isinstance(form, Branch):
            return self._branch(call.arguments[0], call.arguments[1:], items, given)
        arguments = [self._argument(*pair, given) for pair in zip(form.parameters, call.arguments)]
        known = dict(zip(form.variables, arguments))
        self.need(1 if form.requires is None else self.checked(form.requires, known))
        if isinstance(form, GatherForm):
            return self._gathered(form, known, items, given)
        if isinstance(form, Sweep):
            return self._swept(form, known, items, given)
        if isinstance(form, Running):
            return self._totals(form, known, items)
        assert isinstance(form, Generated)
        length = self._built(self.value(("max", 0, self.checked(form.length, known))), given)
        self.need(_unless_it_varies(definedness(form.value), ["i"]), known, length)
        return Items(length, lambda place: self.value(form.value, known | {"i": self.value(("+", place, 1))}), None)

    def _built(self, length: Term, given: Items, when: Term = 1) -> Term:
        if given.capacity is not None:
            self.need(("<=", length, limits.BUILT_LENGTH + 10 * given.capacity), when=when)
        return length

    def _repeated(self, times: Term, given: Items) -> None:
        self.need(("<=", times, limits.BUILT_LENGTH), when=int(given.capacity is not None))

    def _either(self, condition: Term, then: Items, otherwise: Items) -> Items:
        if isinstance(condition, int):
            return then if condition else otherwise
        return Items(
            self.first_of([(condition, then.length)], otherwise.length),
            cache(lambda place: self.first_of([(condition, then.at(place))], otherwise.at(place))),
            None if then.capacity is None or otherwise.capacity is None else max(then.capacity, otherwise.capacity),
        )

    def _branch(self, condition: Condition, sides: Sequence[Call | None], items: Items, given: Items) -> Items:
        number = self.number(condition.number, given)
        if condition.sign == "in":
            holds = self._occurrences(number, self.cells(given))
        else:
            holds = self.value((condition.sign, self.number(condition.reading, given), number))
        (then, first), (otherwise, second) = (self.outcome((side,) if side else (), items, given) for side in sides)
        self.need(("if", holds, first, second))
        return self._either(holds, then, otherwise)

    def _gathered(self, form: GatherForm, known: dict[str, Any], items: Items, given: Items) -> Items:
        acts = self.value((">=", items.length, self.checked(form.min_length, known)))
        times = 1 if form.times is None else self.value(("max", 0, self.checked(form.times, known)))
        self._repeated(times, given)
        if form.blocks:
            reads, sizes = source_formula(form.blocks), {"n": items.length}
            length = self.value(length_formula(form.blocks), sizes)
            most = None if items.capacity is None else max(map(form.blocks.length, range(items.capacity + 1)))
            parts = [Items(length, lambda place: items.at(self.value(reads, sizes | {"i": place})), most)]
        else:
            sources = {OF_LIST: items, OF_INPUT: given}
            parts = [
                self._sliced(sources[source], bounds, known | {"n": items.length}, acts)
                if source < 0
                else known[f"p{source}"]
                for source, bounds in form.pieces
            ]
        starts = list(accumulate([part.length for part in parts], lambda a, b: self.value(("+", a, b)), initial=0))

        def at(place: Term) -> Term:
            place = place if times == 1 else self.value(("%", place, starts[-1]))
            cells = [part.at(self.value(("-", place, start))) for part, start in zip(parts, starts)]
            return self.first_of([(("<", place, end), cell) for end, cell in zip(starts[1:-1], cells)], cells[-1])

        capacities = [part.capacity for part in parts if part.capacity is not None]
        most = sum(capacities) * times if len(capacities) == len(parts) and isinstance(times, int) else None
        length = self._built(starts[-1] if times == 1 else self.value(("*", starts[-1], times)), given, acts)
        return self._either(acts, Items(length, cache(at), most), items)

    def _sliced(self, source: Items, bounds: Sequence[Any], known: dict[str, Any], when: Term) -> Items:
        start, stop, stride = (None if bound is None else self.checked(bound, known, when) for bound in bounds)
        self.need(stride := 1 if stride is None else stride, when=when)
        ways = zip(progression(start, stop, stride, True), progression(start, stop, stride, False))
        first, length = (self.value(("if", (">", stride, 0), *way), {"n": source.length}) for way in ways)
        return Items(length, lambda place: source.at(self.value(("+", first, ("*", stride, place)))), source.capacity)

    def _swept(self, form: Sweep, known: dict[str, Any], items: Items, given: Items) -> Items:
        size = self.value(("max", 0, ("-", items.length, 1))) if "w" in form.columns else items.length
        size = self.value(("min", size, ("max", 0, ("-", given.length, self.offset)))) if "u" in form.columns else size
        counts = not {"seen", "count"}.isdisjoint(form.columns)

        def row(place: Term) -> dict[str, Term]:
            value, following = items.at(place), self.value(("+", place, 1))
            columns: dict[str, Callable[[], Term]] = {
                "v": lambda: value,
                "i": lambda: self.value(("+", following, self.offset)),
                "n": lambda: items.length,
                "u": lambda: given.at(self.value(("+", place, self.offset))),
                "w": lambda: items.at(following),
                "seen": lambda: self._occurrences(value, self.cells(items)[: place + 1]),
                "count": lambda: self._occurrences(value, self.cells(given)),
            }
            return known | {name: columns[name]() for name in form.columns}

        defined = definedness(form.outputs[0])
        if form.one_to_one and form.key is None and not counts and variables_in(defined).isdisjoint(form.columns):
            self.need(defined, known, size)
            return Items(size, cache(lambda place: self.value(form.outputs[0], row(place))), items.capacity)
        rows = [(row(place), self.value(("<", place, size))) for place in range(len(self.cells(items)))]
        if form.key is not None:
            return self._in_order(form, form.key, rows, size)
        expanded = self._expanded(form, rows, given)
        if form.test is None and not form.one_to_one:
            self._built(expanded.length, given)
        return expanded

    def _in_order(self, form: Sweep, key: Expression, rows: list[tuple[dict[str, Term], Term]], size: Term) -> Items:
        keys, ranked = [self.checked(key, row, present) for row, present in rows], []
        for place, (row, present) in enumerate(rows):
            self.run.budget.check()
            signs = [(">" if form.descending else "<") + "=" * (other < place) for other in range(len(rows))]
            rank = self.total(("if", r[1], (sign, k, keys[place]), 0) for sign, k, r in zip(signs, keys, rows))
            ranked.append((self.value(("if", present, rank, -1)), self.checked(form.outputs[0], row, present)))
        cells = [self.first_of([(("==", rank, k), value) for rank, value in ranked]) for k in range(len(rows))]
        return self.listed(cells, size)

    def _expanded(self, form: Sweep, rows: list[tuple[dict[str, Term], Term]], given: Items) -> Items:
        """Each row gives some cells, which begin where those of the row before end."""
        ends, going, width = [0], 1, len(form.outputs)
        for row, present in rows:
            self.run.budget.check()
            turns = reached = self.value(("if", going, present, 0))
            if form.test is not None:
                turns = self.value(("if", reached, ("!=", self.checked(form.test, row, reached), 0), 0))
                going = turns if form.stops else going
            elif form.times is not None:
                turns = self.value(("if", reached, ("max", 0, self.checked(form.times, row, reached)), 0))
                self._repeated(turns, given)
            for output in form.outputs:
                self.need(_unless_it_varies(definedness(output), ["j"]), row, turns)
            ends.append(self.value(("+", ends[-1], ("*", width, turns))))

        def cell(row: dict[str, Term], offset: Term) -> Term:
            row = row | {"j": self.value(("+", ("//", offset, width), 1))} if form.times is not None else row
            *others, last = (self.value(output, row) for output in form.outputs)
            return self.first_of([(("==", ("%", offset, width), k), value) for k, value in enumerate(others)], last)

        def at(place: Term) -> Term:
            cells = [cell(row, self.value(("-", place, start))) for (row, _), start in zip(rows, ends)]
            return self.first_of([(("<", place, end), value) for end, value in zip(ends[1:], cells)])

        return Items(ends[-1], cache(at), len(rows) * width if form.times is None else None)

    def _totals(self, form: Running, known: dict[str, Any], items: Items) -> Items:
        total, totals = None if form.start is None else self.checked(form.start, known), []
        total = total if self.carried is None else self.carried
        for place, cell in enumerate(self.cells(items)):
            present = self.value(("<", place, items.length))
            if total is not None:
                cell = self.first_of(
                    [(present, self.checked(form.combine, known | {"a": total, "v": cell}, present))], total
                )
            totals.append(total := cell)
        if not form.folds or total is None:
            return self.listed(totals, items.length)
        return self.listed([total], self.value(("min", items.length, 1)) if form.start is None else 1)


def _unless_it_varies(condition: Expression, variables: Sequence[str]) -> Expression:
    if not variables_in(condition).isdisjoint(variables):
        raise Unsettled("Z3 is not given a step that may be undefined at any of an unbounded number of places")
    return condition
