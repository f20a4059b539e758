"""Runs proving beside a search without a depth limit: between two depths, the cheapest arguments first."""

from collections.abc import Sequence
from typing import Any

from solver.core.run import Run, Stopwatch, load
from solver.core.task import Example
from solver.families.base import Search
from solver.rules.lists.language import Language, Program

# A round begins once the search has passed this depth or taken this many seconds, and gives each attempt this work.
_ROUNDS = [(12, 0.03, 0), (30, 0.15, 3_000), (60, 1.0, 40_000), (120, 4.0, 400_000)]


class Schedule:
    def __init__(self, language: Language, examples: Sequence[Example], search: Search[Program], run: Run) -> None:
        self.language, self.examples, self.search, self.run = language, examples, search, run
        self._rounds, self._stopwatch = list(_ROUNDS), Stopwatch()
        self._proving_seconds = 0.0
        self._prover: Any = None

    def settles(self, last_chance: bool = False) -> bool:
        """Run the rounds that are due. True if the search need not go on."""
        while self._rounds:
            depth, seconds, work = self._rounds[0]
            started = self._stopwatch.seconds
            due = self.search.lower_bound >= depth or started - self._proving_seconds >= seconds
            if not (due or last_chance or (self.search.any_fit_will_do and not work)):
                break
            del self._rounds[0]
            if self._round(work):
                return True
            self._proving_seconds += self._stopwatch.seconds - started
        return False

    def _round(self, work: float) -> bool:
        search = self.search
        if search.rule is not None:
            return False
        self._prover = self._prover or load("solver.families.list_prover").Prover(
            self.language.primitive(), self.examples, self.run
        )
        side = self._prover.run = self.run.aside()
        if refutation := self._prover.refute(work):
            search.impossible, search.certificate = refutation
            self.run.credit_only(side, "invariant")
            return True
        # A word is long, so the search first gets its chance at a short program.
        if work > _ROUNDS[1][2] and (program := self._prover.construct(work)) is not None:
            search.rule, search.first_fit_seconds = program, self.run.seconds
            self.run.absorb(side)
        return search.rule is not None and search.any_fit_will_do
