"""The reports of the mutation tools Major, Stryker and PIT."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, count

from solver.core.bits import bitset
from solver.core.data import Data
from solver.core.errors import InputError, at
from solver.formats.files import File, parse_json, read_text
from solver.formats.grid import Grid, parse_grid
from solver.rules.cover import Cover, refuse_large_cover

Kills = list[tuple[str, Sequence[str]]]


def is_major(grid: Grid) -> bool:
    return grid.column("testno") is not None and grid.column("mutantno") is not None


def parse_major(grid: Grid, path: File) -> Cover:
    """A kill map. Tests take their names from the test map beside it, if there is one."""
    killers: dict[str, list[str]] = {}
    for test, mutant in _pairs(grid, "testno", "mutantno"):
        killers.setdefault(mutant, []).append(test)
    folder, name = os.path.split(path)
    wanted = name.lower().removesuffix(".gz").replace("killmap", "testmap")
    names: dict[str, str] = {}
    for sibling in sorted(os.listdir(folder or ".")) if "killmap" in name.lower() else ():
        if sibling.lower().removesuffix(".gz") == wanted:
            with at(sibling):
                names = dict(_pairs(parse_grid(read_text(os.path.join(folder, sibling))), "testno", "testname"))
    return _cover(list(killers.items()), names, "run Major with exportKillMap")


def _pairs(grid: Grid, first: str, second: str) -> list[tuple[str, str]]:
    left, right = grid.column(first), grid.column(second)
    if left is None or right is None:
        raise InputError(f"expected the columns {first} and {second}")
    pairs = [(row[left], row[right]) for row in grid.rows]
    if not all(map(all, pairs)):
        raise InputError(f"line {grid.lines[list(map(all, pairs)).index(False)]}: a cell is empty")
    return pairs


def parse_stryker(text: str) -> Cover:
    report = Data(parse_json(text))
    if "files" not in report.of(dict):
        raise InputError("this JSON is not a Stryker report: it has no 'files'")
    names = {}
    test_files = report.get("testFiles", {})
    for path in test_files.of(dict):
        for test in test_files[path]["tests"].each():
            names[str(test["id"].value)] = str(test["name"].value)
    kills: Kills = []
    for path in report["files"].of(dict):
        for mutant in report["files"][path]["mutants"].each():
            killers = mutant.get("killedBy")
            tests = [] if killers.value is None else list(map(str, killers.of(list)))
            kills.append((str(mutant["id"].value), tests))
    return _cover(kills, names, "run Stryker with disableBail")


def parse_pit(text: str) -> Cover:
    from xml.etree import ElementTree

    if re.search("<!(DOCTYPE|ENTITY)", text):
        raise InputError("a PIT report has no DOCTYPE; give the mutations.xml that PIT writes")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"not valid XML: {error}") from None
    if root.tag != "mutations":
        raise InputError("this XML is not a PIT report: it does not start with <mutations>")
    kills: Kills = []
    for number, mutation in enumerate(root.iter("mutation"), 1):
        killers = [*mutation.findtext("killingTests", "").split("|"), mutation.findtext("killingTest", "")]
        where = ":".join(mutation.findtext(tag, "").strip() for tag in ("mutatedClass", "mutatedMethod", "lineNumber"))
        kills.append((f"{where}#{number}", [test.strip() for test in killers if test.strip()]))
    return _cover(kills, {}, "run PIT with fullMutationMatrix")


def _cover(kills: Kills, names: Mapping[str, str], remedy: str) -> Cover:
    places = dict(zip(dict.fromkeys(chain.from_iterable(tests for _, tests in kills)), count()))
    refuse_large_cover(len(places), len(kills))
    covered_by = [bitset(map(places.__getitem__, tests)) for _, tests in kills]
    uses = Counter(names.get(test, test) for test in places)
    tests = [name if uses[name := names.get(test, test)] == 1 else f"{name} [{test}]" for test in places]
    notes = []
    if max(map(int.bit_count, covered_by), default=0) == 1:
        notes.append(
            "no mutant has more than one killer, so the report seems to list only the first killer of each, "
            f"and a smaller suite may exist; {remedy} for the full matrix"
        )
    return Cover(tests, [mutant for mutant, _ in kills], covered_by, notes=tuple(notes))
