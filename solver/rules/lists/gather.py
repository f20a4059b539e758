"""A gather picks elements by position: Python slices, one after another, of the list or of each block of it."""

import math
import re
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from solver.core import limits
from solver.core.errors import InputError, brief
from solver.rules.lists import expression
from solver.rules.lists.expression import Expression

Slice = tuple[Expression | None, Expression | None, int]
_CACHED_LENGTHS = 4096


class Gather:
    """Bounds may use `n`, the length of the list or block. A list shorter than `min_length` stays as it is."""

    def __init__(self, slices: Sequence[Slice], block: int = 0, min_length: int = 0) -> None:
        self.slices, self.block, self.min_length = tuple(slices), block, min_length
        self.constant = not any(isinstance(bound, tuple | str) for part in slices for bound in part)
        self._sources: dict[int, tuple[int, ...]] = {}
        self._getters: dict[int, Callable[[Any], Any]] = {}
        self._fixed: list[slice] | None = [slice(*part) for part in slices] if self.constant else None
        self.apply = self._interpreter()

    def sources(self, length: int) -> tuple[int, ...]:
        """The position that each element of the result comes from."""
        if length in self._sources:
            return self._sources[length]
        sources = positions = tuple(range(length))
        if length >= self.min_length and not self.block:
            sources = self.cut(positions)
        elif length >= self.min_length:
            whole, inner = length - length % self.block, self.cut(positions[: self.block])
            sources = tuple([start + place for start in range(0, whole, self.block) for place in inner])
            sources += self.cut(positions[whole:])
        if length < _CACHED_LENGTHS:
            self._sources[length] = sources
        return sources

    def length(self, length: int) -> int:
        """The length of the result, without building it."""
        if length < self.min_length:
            return length
        if self.block:
            return length // self.block * self._cut_length(self.block) + self._cut_length(length % self.block)
        return self._cut_length(length)

    def cut(self, items: tuple[Any, ...]) -> tuple[Any, ...]:
        """The slices of one list or block."""
        result: tuple[Any, ...] = ()
        for part in self._fixed or self._slices_at(len(items)):
            result += items[part]
        return result

    def _cut_length(self, length: int) -> int:
        total = 0
        for part in self._fixed or self._slices_at(length):
            start, stop, stride = part.indices(length)
            if (count := -((start - stop) // stride)) > 0:
                total += count
        return total

    def _slices_at(self, length: int) -> list[slice]:
        def value(bound: Expression | None) -> int | None:
            return None if bound is None else expression.function(bound, "n")([length])

        return [slice(value(start), value(stop), stride) for start, stop, stride in self.slices]

    def _interpreter(self) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
        fixed = self._fixed
        if fixed is None or self.block or self.min_length or len(fixed) > 2:
            return self._by_positions
        if len(fixed) == 1:
            return itemgetter(fixed[0])
        first, second = fixed
        return lambda items: items[first] + items[second]

    def _by_positions(self, items: tuple[Any, ...]) -> tuple[Any, ...]:
        getter = self._getters.get(len(items))
        if getter is None:
            sources = self.sources(len(items))
            getter = itemgetter(*sources) if sources[1:] else lambda items: tuple([items[place] for place in sources])
            if len(items) < _CACHED_LENGTHS:
                self._getters[len(items)] = getter
        return getter(items)

    @property
    def grain(self) -> int:
        """The number of elements after which the pattern of what is taken repeats."""
        return self.block or math.lcm(*(abs(stride) for *_, stride in self.slices))

    @property
    def reach(self) -> int:
        """With constant bounds, how far from either end an element may be treated out of that pattern."""
        bounds = [abs(bound) for part in self.slices for bound in part[:2] if isinstance(bound, int)]
        return self.min_length + self.grain - 1 + (0 if self.block else max(bounds, default=0))

    @property
    def ignores_position(self) -> bool:
        """Whether every element is treated alike, so that dropping some before or after gives the same."""
        whole = all(part in ((None, None, 1), (None, None, -1)) for part in self.slices)
        return self.min_length <= 1 and (self.block == 1 or (whole and not self.block))

    def python(self) -> str:
        def bound(value: Expression | None) -> str:
            length = "len(b)" if self.block else "len(x)"
            return "" if value is None else expression.python(expression.substitute(value, {"n": length}))

        parts = [f"{bound(start)}:{bound(stop)}" + f":{stride}" * (stride != 1) for start, stop, stride in self.slices]
        name = "b" if self.block else "x"
        text = " + ".join(name if part == ":" else f"{name}[{part}]" for part in parts)
        if self.block:
            text = f"[v for i in range(0, len(x), {self.block}) for b in [x[i : i + {self.block}]] for v in {text}]"
        return f"{text} if len(x) >= {self.min_length} else x" if self.min_length else text


def split_list(text: str) -> list[str]:
    """At the commas outside brackets."""
    parts, depth = [""], 0
    for token in re.split(r"([][(),])", text):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts]


def parse_slices(text: str) -> list[Slice]:
    limits.refuse_above(limits.EXPRESSION_CHARACTERS, len(text), "the length of the slices")
    slices = []
    for part in split_list(text) if "(" in text else text.split(","):
        bounds = part.split(":")
        if len(bounds) not in (2, 3):
            raise InputError(f"{brief(part.strip())} is not a slice such as 1:, :-1 or ::2")
        start, stop, stride = map(_bound, [*bounds, ""][:3])
        if stride == 0 or not isinstance(stride, int | None):
            raise InputError(f"the stride of {brief(part.strip())} must be a whole number other than 0")
        slices.append((start, stop, stride or 1))
    return slices


def _bound(text: str) -> Expression | None:
    if not (text := text.strip()):
        return None
    bound = int(text) if text.removeprefix("-").isdecimal() else expression.parse(text, "n")
    if isinstance(bound, int):
        limits.refuse_above(limits.SLICE_NUMBER, abs(bound), "a number in a slice")
    elif not expression.is_total(bound) or "**" in text:
        raise InputError(f"{brief(text)} may divide only by a number other than 0, and has no powers")
    return bound
