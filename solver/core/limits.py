"""Every limit on the size of input. docs/limits.md states them, and a test keeps it true."""

from solver.core.errors import InputError

FILE_BYTES = 256 * 2**20
ARITY = 200_000
TABLE_CELLS = 20_000_000
TABLE_COLUMNS = 20_000
COVER_CELLS = 2_000_000_000
TOTAL_COST = 2**53


def refuse_above(limit: int, size: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} is above the limit of {limit:,}")
