"""The cheapest list program: split off the value map, and try each total cost in turn with some engine."""

from collections.abc import Callable, Sequence
from typing import Protocol

from solver.core.loop import refine
from solver.core.run import Run, load
from solver.core.task import Example
from solver.encodings.lists.enumeration import Enumeration
from solver.encodings.lists.meeting import Meeting
from solver.encodings.lists.ranks import Ranks, Unsuited
from solver.encodings.lists.rows import Memory
from solver.encodings.lists.space import Space
from solver.encodings.lists.value_maps import Line, ValueMaps
from solver.rules.lists.language import Language, Program


class Method(Protocol):
    def attempt(self, total: int) -> Program | None:
        """A program of this cost, given that there is no cheaper one."""


def method_for(language: Language, examples: Sequence[Example], run: Run) -> Method:
    """The complete method that the run's engine stands for in this language."""
    if run.engine in ("cpsat", "smt"):

        def general() -> Method:
            method: Method = load("solver.encodings.lists.transitions").Transitions(language, examples, run)
            return method

        if not language.transparent:
            return general()
        return Factored(language, examples, run, load("solver.encodings.lists.thresholds").Thresholds, general)
    if run.engine == "enumerate" or not language.transparent:
        return Enumeration(language, examples, run)
    return Factored(language, examples, run, Meeting, lambda: Enumeration(language, examples, run))


class Factored:
    """One search over ranks for each value map that the examples allow."""

    def __init__(
        self,
        language: Language,
        examples: Sequence[Example],
        run: Run,
        search: Callable[[Space, Run], Method],
        fallback: Callable[[], Method],
    ) -> None:
        self.language, self.examples, self.run, self._search, self._fallback = language, examples, run, search, fallback
        self.maps = ValueMaps(language.maps, examples, run.budget)
        self.searches: dict[Line, Method] = {}
        self._ranks: Ranks | None = None
        self._memory = Memory()
        self._instead: Method | None = None

    def attempt(self, total: int) -> Program | None:
        if self._instead is None:
            try:
                found = refine(lambda: self._propose(total), self._refute, self.run.budget)
                return found and found[0]
            except Unsuited:
                self._instead = self._fallback()
        return self._instead.attempt(total)

    def _propose(self, total: int) -> tuple[Program, Line] | None:
        for offset in range(total + 1):
            for line in self.maps.level(offset):
                if line not in self.searches:
                    self._ranks = self._ranks or Ranks(self.examples, bool(self.language.filters))
                    space = Space(self.language, self._ranks, self.maps, line, offset, self.run.budget, self._memory)
                    self.searches[line] = self._search(space, self.run)
                if (program := self.searches[line].attempt(total - offset)) is not None:
                    return program, line
        return None

    def _refute(self, found: tuple[Program, Line]) -> bool:
        assert self._ranks
        if refuted := self._ranks.refute(*found):
            self.searches, self._memory = {}, Memory()
        return refuted
