"""The one interface: a task and the candidates go in, and scores come out."""

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

from solver.core.run import Run
from solver.core.task import Example, show

_SHOWN_EXAMPLES, _SHOWN_CHARACTERS = 12, 300


class Candidate(NamedTuple):
    """Something that a search may try, such as a step, with examples of what it does."""

    name: str
    examples: Sequence[Example]


class ModelFailed(Exception):
    """The search goes on in its default order. The message is shown, so it holds nothing that a server sent."""


class Ordering(ABC):
    name: str

    @abstractmethod
    def scores(self, examples: Sequence[Example], candidates: Sequence[Candidate], run: Run) -> Mapping[str, Any]:
        """By name, how likely each candidate is to occur in the rule: best from 0 to 1, but any numbers will do."""


class Recorded(Ordering):
    def __init__(self, scores: Mapping[str, Any], name: str = "recorded") -> None:
        self.recorded, self.name = scores, name

    def scores(self, examples: Sequence[Example], candidates: Sequence[Candidate], run: Run) -> Mapping[str, Any]:
        return self.recorded


class Shuffled(Ordering):
    name = "random"

    def scores(self, examples: Sequence[Example], candidates: Sequence[Candidate], run: Run) -> Mapping[str, Any]:
        rng = random.Random(f"{run.seed} {described(examples)}")
        return {candidate.name: rng.random() for candidate in candidates}


def usable(scores: Mapping[str, Any], candidates: Sequence[Candidate]) -> dict[str, float]:
    """From 0 to 1 for every candidate. One without a finite number comes last, and other names are dropped."""
    loose = {str(name).strip().casefold(): score for name, score in scores.items()}
    given = {c.name: scores.get(c.name, loose.get(c.name.casefold())) for c in candidates}
    finite = {name: float(score) for name, score in given.items() if isinstance(score, Real) and abs(score) < 1e300}  # type: ignore[operator]
    if candidates and not finite:
        raise ModelFailed("it gave no finite score for any candidate")
    low, high = min([0.0, *finite.values()]), max([1.0, *finite.values()])
    return {name: (finite.get(name, low) - low) / (high - low) for name in given}


def softmax(logits: Sequence[float]) -> list[float]:
    weights = [math.exp(logit - max(logits)) for logit in logits]
    return [weight / sum(weights) for weight in weights]


def described(examples: Sequence[Example]) -> list[str]:
    """Lines for a prompt."""
    return [" -> ".join(show(side)[:_SHOWN_CHARACTERS] for side in example) for example in examples[:_SHOWN_EXAMPLES]]
