"""Concept classes in CSV."""

from collections.abc import Iterable

from solver.core.errors import InputError, at
from solver.formats.files import File, read_text
from solver.formats.grid import Grid, parse_grid
from solver.rules.table import Table, find_name, split_names


def read_table(path: File, *, name_column: str | None = None, ignore: Iterable[str] = ()) -> Table:
    """The first column names the rows if its header is `name` or blank; otherwise they are numbered from 1."""
    with at(path):
        return table_from(parse_grid(read_text(path)), name_column, ignore)


def table_from(grid: Grid, name_column: str | None, ignore: Iterable[str]) -> Table:
    header = grid.header
    naming = 0 if header[0].casefold() in ("name", "") else None
    if name_column is not None:
        naming = find_name("column", name_column, header)
    dropped = {naming, *(find_name("column", name, header) for name in split_names(ignore, header))}
    kept = [place for place in range(len(header)) if place not in dropped]
    first: dict[str, int] = {}
    for place in kept:
        if not header[place]:
            raise InputError(f"column {place + 1} has cells but no header")
        if first.setdefault(header[place], place) != place:
            raise InputError(f"columns {first[header[place]] + 1} and {place + 1} are both named {header[place]!r}")
    names = [str(number) if naming is None else row[naming] for number, row in enumerate(grid.rows, 1)]
    rows = grid.rows if len(kept) == len(header) else [[row[place] for place in kept] for row in grid.rows]
    return Table(names, list(first), rows)
