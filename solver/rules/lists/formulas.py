"""A gather on a list of unknown length `n`, as arithmetic: how long the result is, and what its element `i` reads."""

from functools import reduce

from solver.rules.lists.expression import Expression, substitute
from solver.rules.lists.gather import Gather, Slice


def length_formula(gather: Gather) -> Expression:
    length: Expression
    if size := gather.block:
        tails = [len(gather.cut(tuple(range(rest)))) for rest in range(size)]
        length = ("+", ("*", len(gather.cut(tuple(range(size)))), ("//", "n", size)), _lookup(("%", "n", size), tails))
    else:
        length = reduce(
            lambda left, right: ("+", left, right), [progression(*part, part[2] > 0)[1] for part in gather.slices]
        )
    return ("if", ("<", "n", gather.min_length), "n", length) if gather.min_length else length


def source_formula(gather: Gather) -> Expression:
    source = _block_source(gather) if gather.block else _slice_source(gather.slices)
    return ("if", ("<", "n", gather.min_length), "i", source) if gather.min_length else source


def _slice_source(slices: tuple[Slice, ...]) -> Expression:
    first, count = progression(*slices[0], slices[0][2] > 0)
    here = ("+", first, ("*", slices[0][2], "i"))
    if len(slices) == 1:
        return here
    return "if", ("<", "i", count), here, substitute(_slice_source(slices[1:]), {"i": ("-", "i", count)})


def _block_source(gather: Gather) -> Expression:
    size, blocks = gather.block, ("//", "n", gather.block)
    inner = gather.cut(tuple(range(size)))
    beyond = ("-", "i", ("*", len(inner), blocks))
    tails = [_lookup(beyond, list(gather.cut(tuple(range(rest))))) for rest in range(size)]
    in_tail = ("+", ("*", size, blocks), _lookup(("%", "n", size), tails))
    if not inner:
        return in_tail
    in_block = ("+", ("*", size, ("//", "i", len(inner))), _lookup(("%", "i", len(inner)), list(inner)))
    return "if", ("<", beyond, 0), in_block, in_tail


def _lookup(index: Expression, values: list[Expression] | list[int], first: int = 0) -> Expression:
    if len(values) < 2:
        return values[0] if values else 0
    half = len(values) // 2
    return (
        "if",
        ("<", index, first + half),
        _lookup(index, values[:half], first),
        _lookup(index, values[half:], first + half),
    )


def progression(
    start: Expression | None, stop: Expression | None, stride: Expression, forwards: bool
) -> tuple[Expression, Expression]:
    """The first position of a slice and how many it takes, by Python's rules for negative and missing bounds."""
    low, high = (0, "n") if forwards else (-1, ("-", "n", 1))

    def place(bound: Expression | None, default: Expression) -> Expression:
        if bound is None:
            return default
        from_end, from_start = ("max", ("+", "n", bound), low), ("min", bound, high)
        if isinstance(bound, int):
            return from_end if bound < 0 else from_start
        return "if", ("<", bound, 0), from_end, from_start

    first, last = (place(start, low), place(stop, high)) if forwards else (place(start, high), place(stop, low))
    span = ("max", 0, ("-", last, first) if forwards else ("-", first, last))
    size = abs(stride) if isinstance(stride, int) else ("abs", stride)
    return first, span if size == 1 else ("//", ("+", span, ("-", size, 1)), size)
