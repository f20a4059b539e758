"""Choose the cheapest set of items that holds a member of every constraint. Sets are bit sets."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from solver.core.bits import members


class HittingProblem(ABC):
    """Constraints are produced on demand, and none is empty. `origins` maps each one so far to where it came from."""

    def __init__(self, costs: Sequence[int]) -> None:
        self.costs = costs
        self.origins: dict[int, tuple[int, ...]] = {}

    @abstractmethod
    def unhit(self, chosen: int) -> list[int]:
        """Some constraints that `chosen` misses, the smaller the better; none only if it hits them all."""


class ListedConstraints(HittingProblem):
    """Constraints that are all known at the start. Empty ones are left out."""

    def __init__(self, constraints: Sequence[int], costs: Sequence[int]) -> None:
        super().__init__(costs)
        self.origins = {constraint: (index,) for index, constraint in enumerate(constraints) if constraint}

    def unhit(self, chosen: int) -> list[int]:
        return [constraint for constraint in self.origins if not constraint & chosen]


@dataclass
class Choice:
    """A hitting set, its cost, and a proved bound on the cost of any other."""

    chosen: int
    cost: int
    bound: int


def price(chosen: int, costs: Sequence[int]) -> int:
    return sum([costs[item] for item in members(chosen)])
