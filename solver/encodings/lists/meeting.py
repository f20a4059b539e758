"""Meeting in the middle: a complete search for a chain of moves and filters. See encodings/meet-in-the-middle.md."""

from typing import Any

from solver.core.run import Run, load
from solver.encodings.lists.backward import Level, TooHeavy
from solver.encodings.lists.forward import Batch, Forward
from solver.encodings.lists.join import matches
from solver.encodings.lists.space import Space
from solver.rules.lists.language import Program

_PATTERN_WORK = 1.5  # What a pattern costs to make and join, against a forward state.
_LEEWAY = 2  # How far before the middle the two sides may meet.


class Meeting:
    def __init__(self, space: Space, run: Run) -> None:
        self.space, self.run, self.forward = space, run, Forward(space)
        self._hashed: Any = None

    def attempt(self, total: int) -> Program | None:
        """A program of this cost, given that there is no cheaper one."""
        self.run.credit("meet-in-the-middle")
        space = self.space
        for batch in self.forward.frontier(total, self._meets):
            level = space.backward.level(batch.group.lengths, total - batch.cost, lazily=True)
            if level and (met := self._join(batch, level)):
                return self.forward.path(batch, met[0]) + met[1] + space.finish(batch.group)
        return None

    def _join(self, batch: Batch, level: Level) -> tuple[bytes, Program] | None:
        """A state of the batch, and the moves that take it to the target."""
        space = self.space
        for states, node, goal in matches(batch.states, len(batch.reshaped.states), level, space, level.large):
            return states[0], space.backward.path(level, node, goal)
        if level.large:
            self._hashed = self._hashed or load("solver.encodings.lists.hash_join").HashJoin(space.budget)
            if found := self._hashed.first_match(batch.states, level):
                state, edge, later, pattern = found
                return state, (edge.step, *space.backward.path(later, pattern, None))
        return None

    def _meets(self, batch: Batch, left: int) -> bool:
        """The two sides meet wherever the backward one is the smaller, which differs from one length to the next."""
        backward, lengths = self.space.backward, batch.group.lengths
        too_early = batch.cost < (batch.cost + left) // 2 - _LEEWAY
        if too_early or backward.work(lengths, left) * _PATTERN_WORK > len(batch.states):
            return False
        try:
            backward.level(lengths, left, lazily=True)
        except TooHeavy:
            return False
        return True
