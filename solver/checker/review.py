"""The record of one proof being checked."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from solver.core.data import Data
from solver.core.errors import LimitReached
from solver.core.run import Run

Part = Literal["witness", "bound"]
AskAgain = Callable[[Data, Collection[str], Run], dict[str, Any]]
_WEAKEST_FIRST = ("unverified", "re-solved", "verified")


class Refuted(Exception):
    """An obligation of the proof fails."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Refuted(otherwise)


@dataclass
class Review:
    """`ask_again` works out the named facts about the proof's problem afresh. None forbids re-solving."""

    proof: Data
    run: Run
    ask_again: AskAgain | None
    claim: str = ""
    explanation: list[str] = field(default_factory=list)
    states: dict[Part, str] = field(default_factory=dict)

    def mark(self, part: Part, state: str, why: str | None = None) -> None:
        """A part is as strong as its weakest obligation."""
        self.states[part] = min(state, self.states.get(part, state), key=_WEAKEST_FIRST.index)
        if why and why not in self.explanation:
            self.explanation.append(why)

    @contextmanager
    def second_engine(self, engine: str | None = None) -> Iterator[Run]:
        """A run on an engine that did not find the answer. If it meets a limit, the bound stays unverified."""
        first = self.proof["engine"].of(str)
        side = self.run.aside(engine=engine or ("cpsat" if "smt" in first else "smt"))
        if self.run.engine != "auto" and self.run.engine not in first:
            side.engine = self.run.engine
        if self.ask_again is None:
            side.budget.cancel()
        try:
            yield side
        except LimitReached as limit:
            self.run.stopped = str(limit)
            self.mark("bound", "unverified", "A part has no certificate, and the second engine did not finish it.")

    def compare_with_second_engine(self, expected: dict[str, Any], engine: str | None = None) -> None:
        self.mark("bound", "verified")
        if not expected:
            return
        with self.second_engine(engine) as side:
            side.budget.check()
            assert self.ask_again
            found = self.ask_again(self.proof, expected.keys(), side)
            for key, value in expected.items():
                require(found[key] == value, f"solved again, {key!r} is {found[key]}, where the proof has {value}")
            self.mark("bound", "re-solved", f"The rest has no certificate. Solved again ({side.engine}), it agrees.")


def claimed_bound(claim: Data, cost: int) -> int:
    """The lower bound, once the status is seen to agree with it."""
    bound = claim["lower_bound"].whole()
    status = claim["status"].choice("status", ("optimal", "feasible", "impossible", "unknown"))
    require(status in ("optimal", "feasible"), f"a proof with a witness cannot claim {status!r}")
    require(bound <= cost, f"the lower bound {bound} is above the witness's own cost {cost}")
    require(status != "optimal" or bound == cost, f"it claims optimal, but the bound {bound} is below the cost {cost}")
    return bound
