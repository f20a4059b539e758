"""The record of one proof being checked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from solver.core.data import Data
from solver.core.errors import LimitReached
from solver.core.run import Run

Part = Literal["witness", "bound"]
_WEAKEST_FIRST = ("unverified", "re-solved", "verified")


class Refuted(Exception):
    """An obligation of the proof fails."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Refuted(otherwise)


@dataclass
class Review:
    """`ask_again` answers the proof's question afresh and returns the answer's fields. None forbids re-solving."""

    proof: Data
    run: Run
    ask_again: Callable[[Data, Run], dict[str, Any]] | None
    claim: str = ""
    explanation: list[str] = field(default_factory=list)
    states: dict[Part, str] = field(default_factory=dict)

    def mark(self, part: Part, state: str, why: str | None = None) -> None:
        """A part is as strong as its weakest obligation."""
        self.states[part] = min(state, self.states.get(part, state), key=_WEAKEST_FIRST.index)
        if why and why not in self.explanation:
            self.explanation.append(why)

    @contextmanager
    def second_engine(self) -> Iterator[Run]:
        """A run on an engine that did not find the answer. If it meets a limit, the bound stays unverified."""
        side = self.run.aside(engine="cpsat" if "smt" in self.proof["engine"].of(str) else "smt")
        if self.run.engine != "auto" and self.run.engine not in self.proof["engine"].of(str):
            side.engine = self.run.engine
        if self.ask_again is None:
            side.budget.cancel()
        try:
            yield side
        except LimitReached as limit:
            self.run.stopped = str(limit)
            self.mark("bound", "unverified", "A part has no certificate, and the second engine did not finish it.")

    def compare_with_second_engine(self, expected: dict[str, Any]) -> None:
        with self.second_engine() as side:
            side.budget.check()
            assert self.ask_again
            found = self.ask_again(self.proof, side)
            if found["stopped"]:
                raise LimitReached(found["stopped"])
            for key, value in expected.items():
                require(found[key] == value, f"solved again, {key} is {found[key]}, not {value}")
            self.mark("bound", "re-solved", f"The rest has no certificate. Solved again ({side.engine}), it agrees.")


def claimed_bound(claim: Data, cost: int) -> int:
    """The lower bound, once the status is seen to agree with it."""
    bound = claim["lower_bound"].whole()
    status = claim["status"].choice("status", ("optimal", "feasible", "impossible", "unknown"))
    require(status in ("optimal", "feasible"), f"a proof with a witness cannot claim {status!r}")
    require(bound <= cost, f"the lower bound {bound} is above the witness's own cost {cost}")
    require(status != "optimal" or bound == cost, f"it claims optimal, but the bound {bound} is below the cost {cost}")
    return bound
