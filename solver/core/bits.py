"""Sets of small integers, held as the bits of one Python integer."""

from collections.abc import Iterable, Sequence

_FLAGS_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")
_BLOCK_CELLS = 1 << 24


def members(bits: int) -> list[int]:
    """The members, ascending."""
    found = []
    if bits.bit_count() < 32:
        while bits:
            top = bits.bit_length() - 1
            found.append(top)
            bits ^= 1 << top
        return found[::-1]
    digits = bin(bits)[:1:-1]
    member = digits.find("1")
    while member >= 0:
        found.append(member)
        member = digits.find("1", member + 1)
    return found


def bitset(items: Iterable[int]) -> int:
    bits = 0
    for item in items:
        bits |= 1 << item
    return bits


def from_flags(flags: Iterable[int]) -> int:
    """The positions at which `flags` is true."""
    return int(bytes(flags)[::-1].translate(_FLAGS_TO_DIGITS) or b"0", 2)


def transpose(rows: Sequence[int], width: int) -> list[int]:
    """For each member below `width`, the rows that hold it."""
    columns = [0] * width
    block = max(1, _BLOCK_CELLS // max(width, 1))
    for first in range(0, len(rows), block):
        digits = "".join([f"{row:0{width}b}" for row in reversed(rows[first : first + block])])
        part = [int(digits[place::width], 2) for place in range(width - 1, -1, -1)]
        columns = [low | high << first for low, high in zip(columns, part)] if first else part
    return columns
