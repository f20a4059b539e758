"""What a parameter can be, and its prefix-free code: a literal, a reading of the input, or a list of these."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations, permutations
from typing import Any, NamedTuple

from solver.core import limits
from solver.core.errors import InputError, brief
from solver.rules.lists import expression
from solver.rules.lists.expression import Undefined
from solver.rules.lists.gather import split_list
from solver.rules.lists.steps import Values

# A literal, the name of a reading, or ("+" or "-", reading, reading).
Number = int | str | tuple[str, str, str]
LEAST_BITS = 4


class Reading(NamedTuple):
    bits: int
    read: Callable[[Values], int]
    python: str
    least_length: int = 0


def _element(place: int, bits: int) -> Reading:
    return Reading(bits, lambda given: given[place], f"given[{place}]", max(place, 0) + 1)


READINGS = {
    "first": _element(0, 2),
    "last": _element(-1, 2),
    "length": Reading(3, len, "len(given)"),
    "max": Reading(3, max, "max(given)", 1),
    "min": Reading(4, min, "min(given)", 1),
    "second": _element(1, 4),
    "third": _element(2, 5),
    "distinct": Reading(5, lambda given: len(set(given)), "len(set(given))"),
    "sum": Reading(5, sum, "sum(given)"),
    "fourth": _element(3, 6),
    "fifth": _element(4, 6),
}
_PAIRS: list[Number] = [("+", *pair) for pair in combinations(READINGS, 2)]
_PAIRS += [("-", *pair) for pair in permutations(READINGS, 2)]


def value_of(number: Number, given: Values) -> int:
    if isinstance(number, int):
        return number
    if isinstance(number, tuple):
        return value_of(number[1], given) + (1 if number[0] == "+" else -1) * value_of(number[2], given)
    if len(given) < READINGS[number].least_length:
        raise Undefined
    return READINGS[number].read(given)


def python(number: Number) -> str:
    return expression.python(expression.substitute(number, {name: r.python for name, r in READINGS.items()}))


class Parameter(NamedTuple):
    """Its values lie from `low` to `high`. With `pairs`, it may be the sum or difference of two readings.

    The code begins with 0 for a literal, 10 for a reading, 110 for a literal below the origin, and 111 for a pair.
    A literal's distance from the origin is in the exponential Golomb code of order 2. Each item of a list takes one
    more bit, which says whether it is the last.
    """

    low: int | None = None
    high: int | None = None
    pairs: bool = False
    listed: bool = False

    @property
    def origin(self) -> int:
        return max(self.low or 0, min(self.high or 0, 0)) if (self.high or 0) >= 0 else self.high or 0

    def holds(self, value: int) -> bool:
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)

    def bits(self, argument: Any) -> int:
        if self.listed:
            return sum([NUMBER.bits(number) + 1 for number in argument])
        if isinstance(argument, int):
            distance = argument - self.origin
            return 2 * (distance + 4).bit_length() - 2 if distance >= 0 else 2 * (3 - distance).bit_length()
        if isinstance(argument, tuple):
            return 4 + READINGS[argument[1]].bits + READINGS[argument[2]].bits
        return 2 + READINGS[argument].bits

    def within(self, bits: int) -> tuple[int, int]:
        """The lowest and the highest literal of at most this cost."""
        return self.origin + 4 - 2 ** (bits // 2), self.origin + 2 ** (bits // 2 + 1) - 5

    @property
    def readings(self) -> list[Number]:
        return [*READINGS, *_PAIRS] if self.pairs else list(READINGS)

    def literals(self, bits: int) -> Iterator[int]:
        """Those of exactly this cost."""
        for size, first, sign in [(bits // 2, self.origin, 1), (bits // 2 - 1, self.origin - 1, -1)]:
            for distance in range(2**size - 4, 2 ** (size + 1) - 4) if size > 1 and not bits % 2 else ():
                if not self.holds(first + sign * distance):
                    break
                yield first + sign * distance

    def arguments(self, bits: int) -> Iterator[Any]:
        """Those of exactly this cost."""
        if not self.listed:
            yield from self.literals(bits)
            yield from _readings_by_bits(self.pairs).get(bits, ())
            return
        for spent in range(5, bits + 1):
            for rest in self.arguments(bits - spent) if spent < bits else [()]:
                yield from ((first, *rest) for first in NUMBER.arguments(spent - 1))

    def resolve(self, argument: Any, given: Values) -> Any:
        if self.listed:
            return tuple([value_of(number, given) for number in argument])
        if not self.holds(value := value_of(argument, given)):
            raise Undefined
        return value

    def show(self, argument: Any) -> str:
        if not self.listed:
            return expression.python(argument)
        return expression.python(argument[0]) if len(argument) == 1 else f"[{', '.join(map(NUMBER.show, argument))}]"

    def parse(self, text: str) -> Any:
        if self.listed:
            return tuple(map(NUMBER.parse, split_list(text[1:-1] if text[:1] + text[-1:] == "[]" else text)))
        number: Any = expression.parse(text.lower(), READINGS, limits.NUMBER_BITS)
        if isinstance(number, tuple) and number[0] == "+" and number not in _PAIRS:
            number = "+", number[2], number[1]
        if isinstance(number, int) or number in self.readings:
            return number
        pair = ", or a sum or difference of two readings" * self.pairs
        raise InputError(f"{brief(text)} is not a whole number or a reading such as first or length{pair}")


NUMBER = Parameter(pairs=True)
LIST = Parameter(listed=True)


@cache
def _readings_by_bits(pairs: bool) -> dict[int, list[Number]]:
    found: dict[int, list[Number]] = {}
    for number in Parameter(pairs=pairs).readings:
        found.setdefault(NUMBER.bits(number), []).append(number)
    return found
