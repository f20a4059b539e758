"""Examples and tasks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple


class Example(NamedTuple):
    input: Any
    output: Any

    def __str__(self) -> str:
        return f"{show(self.input)} -> {show(self.output)}"


@dataclass(frozen=True)
class Task:
    """Examples, and test cases whose output is None where the task does not give it."""

    examples: tuple[Example, ...]
    test: tuple[Example, ...] = ()
    name: str = ""
    rule: str | None = None


def show(value: Any) -> str:
    """A value as people type it."""
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(show, value)) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    return "undefined" if value is None else str(value) or '""'


def contradiction(examples: Iterable[Example]) -> tuple[int, int] | None:
    """The indices of two examples with one input and different outputs."""
    first: dict[Any, tuple[int, Any]] = {}
    for index, (given, wanted) in enumerate(examples):
        earlier, output = first.setdefault(given, (index, wanted))
        if output != wanted:
            return earlier, index
    return None
