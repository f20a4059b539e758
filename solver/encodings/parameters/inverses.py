"""Last steps undone, so that the step before them can be solved for. This only ever finds programs sooner."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from solver.encodings.parameters.goal import Goal, bound, outcome
from solver.encodings.parameters.ranges import preimage
from solver.rules.lists.expression import Expression, simplify
from solver.rules.lists.general.forms import Call, Form
from solver.rules.lists.general.gathers import OF_LIST, GatherForm, Piece
from solver.rules.lists.general.numbers import LIST, Number
from solver.rules.lists.general.sweeps import Running, Sweep
from solver.rules.lists.steps import Values

Undone = tuple[tuple[Call, ...], list[Values]]


def without_ends(forms: Sequence[Form], goal: Goal) -> list[Undone]:
    """Where all outputs begin or end with the same literals and readings, the outputs without those."""
    found: list[Undone] = [((), list(goal.outputs))]
    for form in forms:
        if isinstance(form, GatherForm) and form.parameters == [LIST] and form.times is None and not form.min_length:
            for side, pieces in [(1, [Piece(0), Piece(OF_LIST)]), (-1, [Piece(OF_LIST), Piece(0)])]:
                if form.pieces == pieces:
                    found += [new for steps, outputs in found for new in _peeled(form, side, steps, outputs, goal)]
    return sorted(found[1:], key=lambda undone: sum(map(len, undone[1])))


def _peeled(form: Form, side: int, steps: tuple[Call, ...], outputs: list[Values], goal: Goal) -> Iterator[Undone]:
    common: list[Number] = []
    for cells in zip(*(output[::side] for output in outputs)):
        if not (numbers := goal.numbers(dict(enumerate(cells)))):
            break
        common.append(numbers[0])
    for size in sorted({len(common), len(common) - 1, min(1, len(common))} - {0, -1}):
        call = form.call([tuple(common[:size][::side])])
        yield (call, *steps), [output[size:] if side > 0 else output[:-size] for output in outputs]


def undone(forms: Sequence[Form], goal: Goal) -> Iterator[Undone]:
    """The outputs as they were before each step without parameters that has a single way back."""
    for form in forms:
        for call in form.calls(form.cost):
            before = [_before(call, given, output) for given, output in zip(goal.inputs, goal.outputs)]
            lists = [items for items in before if items is not None]
            if (
                len(lists) == len(before)
                and lists != list(goal.outputs)
                and any(goal.fitting([call], lists, call.cost))
            ):
                yield (call,), lists


def _before(call: Call, given: Values, output: Values) -> Values | None:
    form, places = call.form, tuple(range(len(output)))
    if isinstance(form, GatherForm) and form.sources == {OF_LIST}:
        sources = outcome(bound(call, given), places, given) or ()
        return tuple(value for _, value in sorted(zip(sources, output))) if sorted(sources) == list(places) else None
    if isinstance(form, Running) and not form.folds and form.start is None:
        items = [*output[:1], *(_solved(form.combine, {"a": a}, total) for a, total in pairwise(output))]
    elif isinstance(form, Sweep) and form.one_to_one and form.key is None:
        known = [{"i": place + 1} | ({"u": given[place]} if place < len(given) else {}) for place in places]
        items = [_solved(form.outputs[0], values, target) for values, target in zip(known, output)]
    else:
        return None
    return None if None in items else tuple(item or 0 for item in items)


def _solved(formula: Expression, known: dict[str, int], target: int) -> int | None:
    try:
        found = preimage(simplify(formula, known), "v", target, target)
    except ArithmeticError:
        return None
    return int(found.low) if found and found.low == found.high else None
