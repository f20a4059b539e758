"""Expressions run backwards: where must an unknown lie for the value to come out as wanted?"""

import math
from typing import Any, NamedTuple

from solver.rules.lists.expression import TRUTHS, Expression


class Range(NamedTuple):
    """The whole numbers from `low` to `high` that divide `multiple`. An end may be infinite."""

    low: Any = -math.inf
    high: Any = math.inf
    multiple: int = 0

    def holds(self, value: int) -> bool:
        return bool(self.low <= value <= self.high and (not self.multiple or (value and not self.multiple % value)))


ANY = Range()
_NEGATED = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


def meet(first: Range | None, second: Range | None) -> Range | None:
    if first is None or second is None:
        return None
    if second is ANY or first is ANY:
        return first if second is ANY else second
    low, high = max(first.low, second.low), min(first.high, second.high)
    if multiple := math.gcd(first.multiple, second.multiple):
        low, high = max(low, -multiple), min(high, multiple)
    return Range(low, high, multiple) if low <= high else None


def _join(first: Range | None, second: Range | None) -> Range | None:
    if first is None or second is None:
        return first or second
    return Range(min(first.low, second.low), max(first.high, second.high), math.lcm(first.multiple, second.multiple))


def _shifted(end: Any, by: int) -> Any:
    return end if isinstance(end, float) else end + by


def where_true(test: Expression, unknown: str, truth: bool) -> Range | None:
    if not truth:
        return preimage(test, unknown, 0, 0)
    return _join(preimage(test, unknown, 1, math.inf), preimage(test, unknown, -math.inf, -1))


def preimage(formula: Expression, unknown: str, low: Any, high: Any) -> Range | None:
    """It holds every value of the unknown that puts a simplified formula from `low` to `high`, and may hold others."""
    if low > high:
        return None
    if not isinstance(formula, tuple):
        return (
            Range(low, high)
            if formula == unknown
            else ANY
            if isinstance(formula, str) or low <= formula <= high
            else None
        )
    sign, left, right = formula[0], formula[1], formula[-1]
    if sign == "if":
        sides = [(True, formula[2]), (False, right)]
        return _join(*(meet(where_true(left, unknown, t), preimage(side, unknown, low, high)) for t, side in sides))
    if sign == "abs":
        return _join(preimage(left, unknown, max(low, 0), high), preimage(left, unknown, -high, -max(low, 0)))
    if sign in TRUTHS and (low <= 0 <= high) == (low <= 1 <= high):
        return ANY if low <= 0 <= high else None
    if isinstance(left, int) == isinstance(right, int):
        return ANY
    known, inner, on_left = (left, right, True) if isinstance(left, int) else (right, left, False)
    if sign in TRUTHS:
        sign = sign if low <= 1 <= high else _NEGATED[sign]
        found: Range | None = _compared(_MIRRORED.get(sign, sign) if on_left else sign, known)
    else:
        found = _operand(sign, known, on_left, low, high)
    if found is None or found is ANY:
        return found
    return (
        meet(found, Range(-math.inf, math.inf, found.multiple))
        if inner == unknown
        else preimage(inner, unknown, found.low, found.high)
    )


def _compared(sign: str, known: int) -> Range:
    low = {"==": known, ">=": known, ">": known + 1}.get(sign, -math.inf)
    return ANY if sign == "!=" else Range(low, {"==": known, "<=": known, "<": known - 1}.get(sign, math.inf))


def _operand(sign: str, known: int, on_left: bool, low: Any, high: Any) -> Range | None:
    """Where the other operand lies."""
    if sign == "+" or (sign == "-" and not on_left):
        by = known if sign == "-" else -known
        return Range(_shifted(low, by), _shifted(high, by))
    if sign == "-":
        return Range(_shifted(-high, known), _shifted(-low, known))
    if sign == "min":
        return None if known < low else Range(low, high if known > high else math.inf)
    if sign == "max":
        return None if known > high else Range(low if known < low else -math.inf, high)
    if low != high:
        return ANY
    if sign == "*":
        return (None if low else ANY) if not known else None if low % known else Range(low // known, low // known)
    if on_left:
        return {"//": _divisor, "%": _modulus, "**": _exponent}[sign](known, low)
    return Range(low * known, low * known + known - 1) if sign == "//" and known > 0 else ANY


def _divisor(dividend: int, quotient: int) -> Range | None:
    if not dividend:
        return None if quotient else ANY
    size, times = abs(dividend), abs(quotient)
    if quotient >= 0:
        least, most = size // (times + 1) + 1, size // times if times else math.inf
    else:
        least, most = -(-size // times), -(-size // (times - 1)) - 1 if times > 1 else math.inf
    return Range(least, most) if (dividend > 0) == (quotient >= 0) else Range(-most, -least)


def _modulus(dividend: int, rest: int) -> Range:
    return Range(rest + 1 if rest > 0 else -math.inf, rest - 1 if rest < 0 else math.inf, abs(dividend - rest))


def _exponent(base: int, power: int) -> Range | None:
    if abs(base) < 2:
        return ANY if power in (1, base) else None
    exponent = round(math.log(abs(power), abs(base))) if power else 0
    return Range(exponent, exponent) if base**exponent == power else None
