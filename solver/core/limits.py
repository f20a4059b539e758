"""Every limit on the size of input. docs/limits.md states them, and a test keeps it true."""

from solver.core.errors import InputError

FILE_BYTES = 256 * 2**20
ARITY = 200_000
TABLE_CELLS = 20_000_000
TABLE_COLUMNS = 20_000
COVER_CELLS = 2_000_000_000
TOTAL_COST = 2**53
TASK_ELEMENTS = 1_000_000
LIST_LENGTH = 4_000_000
NUMBER_BITS = 14_000
LANGUAGE_STEPS = 500
STEP_COST = 100
MACRO_STEPS = 100
CORPUS_STEPS = 200_000
RULE_STEPS = 100_000
EXPRESSION_CHARACTERS = 300
SLICE_NUMBER = 1_000
PARAMETERS = 4
OPTIONS = 32
BUILT_LENGTH = 1_000
CHOSEN_LENGTH = 200
INVARIANT_CHARACTERS = 20_000
TYPE_POSITIONS = 64
TYPE_SYMBOLS = 16
TYPE_PROFILES = 5_000
LABELS = 1_000
SEARCH_BYTES = 4 * 2**30


def refuse_above(limit: int, size: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} is above the limit of {limit:,}")
