"""Test suites in the forms that need no tool of their own: plain CSV, `test: ids` lines and OR-Library files."""

import re
from fractions import Fraction
from itertools import islice

from solver.core.bits import bitset, from_flags
from solver.core.errors import InputError, at, brief
from solver.formats.files import File, read_text
from solver.formats.grid import Grid, parse_grid
from solver.formats.mutation_reports import is_major, parse_major, parse_pit, parse_stryker
from solver.rules.cover import Cover, refuse_large_cover

_MARKS = {"1": 1, "1.0": 1, "1,0": 1, "true": 1, "yes": 1, "x": 1} | dict.fromkeys(
    ["0", "0.0", "0,0", "false", "no", ""], 0
)
# The name ends at the last colon that a blank follows, or else at the last colon: `a.py::test: b.py:12` works.
_TEST_LINE = re.compile(r"(.*[^:\s])\s*:(?:\s+(.*)|$)|(.*[^:]):([^:]*)")


def read_cover(path: File) -> Cover:
    """Reads any form in docs/files.md, told apart by content."""
    with at(path):
        text = read_text(path)
        first = text.lstrip()[0]
        if first == "{":
            return parse_stryker(text)
        if first == "<":
            return parse_pit(text)
        if re.fullmatch(r"[\d\s]+", text) and len(text.split(None, 2)) > 2 and "\t" not in text.strip().split("\n")[0]:
            return _parse_or_library(text)
        lines = [(number, line) for number, line in enumerate(map(str.strip, text.split("\n")), 1) if line]
        lines = [(number, line) for number, line in lines if line[0] != "#"]
        if _lists_ids([line for _, line in lines]):
            return _parse_lines(lines)
        grid = parse_grid(text)
        return parse_major(grid, path) if is_major(grid) else _parse_matrix(grid)


def _lists_ids(lines: list[str]) -> bool:
    """Most lines hold a colon. In a CSV whose test names do, a separator follows the name, as it does the header."""
    named = [line for line in lines[:200] if ":" in line]
    if len(named) * 2 < len(lines[:200]) or not named:
        return False
    header = next((line for line in lines[:200] if re.search(r"[,;\t|]\W*\w", line)), None)
    return header is None or bool(re.match(r"[^,;\t|]*[^:]:(?!:)", header))


def _parse_lines(lines: list[tuple[int, str]]) -> Cover:
    suite: dict[str, list[str]] = {}
    for number, line in lines:
        if match := _TEST_LINE.fullmatch(line):
            ids = (match[2] or match[4] or "").replace(",", " ").replace(";", " ").split()
            suite.setdefault((match[1] or match[3]).strip(), []).extend(ids)
        elif suite:
            raise InputError(f"line {number}: expected 'test: ids', found {brief(line)}")
    return Cover.of(suite)


def _parse_matrix(grid: Grid) -> Cover:
    if len(grid.header) < 2:
        raise InputError("expected a test's name and then a 0/1 column for each thing, but there is only one column")
    cost_column = grid.column("cost") or None
    seen: dict[str, int] = {}
    for line, row in zip(grid.lines, grid.rows):
        if seen.setdefault(row[0], line) != line:
            raise InputError(f"line {line}: the test {brief(row[0])} is also on line {seen[row[0]]}")
    things, covered_by, costs = [], [], None
    for place, cells in islice(enumerate(zip(*grid.rows)), 1, None):
        if place == cost_column:
            costs = [_cost(cell, line) for cell, line in zip(cells, grid.lines)]
            continue
        marks = {cell: _MARKS.get(cell.casefold(), -1) for cell in dict.fromkeys(cells)}
        for cell, mark in marks.items():
            if mark < 0:
                where = f"line {grid.lines[cells.index(cell)]}, column {grid.header[place]!r}"
                raise InputError(f"{where}: expected 0 or 1, found {brief(cell)}")
        things.append(grid.header[place])
        covered_by.append(from_flags(map(marks.__getitem__, cells)))
    if all(thing in ("0", "1") for thing in things) and len(set(things)) < len(things):
        raise InputError("the first row holds 0s and 1s where a header should name the things to cover")
    return Cover(list(seen), things, covered_by, costs)


def _cost(cell: str, line: int) -> Fraction:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise InputError(f"line {line}: the cost {cell} could be {cell.replace(',', '')} or {cell.replace(',', '.')}")
    if not re.fullmatch(r"\+?(\d{1,30}[.,]?\d{0,30}|[.,]\d{1,30})([eE][-+]?\d{1,2})?", cell):
        raise InputError(f"line {line}: a cost must be a number that is not negative, found {brief(cell)}")
    return Fraction(cell.replace(",", "."))


def _parse_or_library(text: str) -> Cover:
    if re.search(r"\d{19}", text):
        raise InputError("an OR-Library file holds no number of 19 digits or more")
    height, width, *numbers = map(int, text.split())
    refuse_large_cover(width, height)
    covered_by, place = [], width
    for row in range(1, height + 1):
        if place >= len(numbers) or place + numbers[place] >= len(numbers):
            raise InputError(f"the OR-Library file ends in row {row} of {height}")
        columns = numbers[place + 1 : place + 1 + numbers[place]]
        if columns and not 1 <= min(columns) <= max(columns) <= width:
            raise InputError(f"row {row} names a column outside 1..{width}")
        covered_by.append(bitset(columns) >> 1)
        place += len(columns) + 1
    if place != len(numbers):
        raise InputError(f"the OR-Library file does not end after its {height} rows and {width} columns")
    return Cover(list(map(str, range(1, width + 1))), list(map(str, range(1, height + 1))), covered_by, numbers[:width])
