"""How often a rule may be wrong on new rows from the same source, at 95% confidence."""

import math
import random
from collections.abc import Sequence

from solver.core.errors import InputError
from solver.core.task import Example

CANDIDATES, _RISK = 5, 0.05


def held_out(examples: Sequence[Example], share: float, seed: int) -> list[int]:
    """Which examples to hold out. Files are often sorted by label, so they are drawn at random."""
    if not 0 < share < 1 or not 0 < (size := round(share * len(examples))) < len(examples):
        raise InputError("the share to hold out must leave examples on both sides")
    return sorted(random.Random(seed).sample(range(len(examples)), size))


def error_bound(bits: float, errors: int, rows: int) -> float:
    """For a rule chosen with this many bits. The rows must be independent draws."""
    spread = (bits * math.log(2) + math.log(1 / _RISK)) / rows
    return min(1.0, errors / rows + math.sqrt(spread / 2) if errors else spread)
