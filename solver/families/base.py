"""What a kind of rule must offer to get every question."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from solver.core.answer import Encoding
from solver.core.errors import InputError, Unsettled
from solver.core.run import Run
from solver.core.task import Example
from solver.models.ordering import Candidate

Rule = TypeVar("Rule")


@dataclass
class Search(Generic[Rule]):
    """What a search knows so far. It is filled in as the search goes, so that a limit loses nothing."""

    rule: Rule | None = None
    lower_bound: float = 0
    impossible: str | None = None
    certificate: Any = None
    first_fit_seconds: float | None = None
    any_fit_will_do: bool = False


class Rival(NamedTuple):
    rule: Any
    input: Any


class Family(ABC, Generic[Rule]):
    """A set of rules with a price. `limit` always means the highest cost in scope."""

    name: str
    counts_cheaply = False
    anytime = False  # Whether `cheapest` finds dear rules long before it has ruled the cheap ones out.
    unit = ""
    # Whether it is a learner: its answers bound the error on new rows, and its proofs claim only a fit.
    predicts = False

    def prepare(self, examples: Sequence[Example]) -> tuple["Family[Rule]", list[Example]]:
        """The family with whatever it learns from the examples' shape, and the examples in its own terms."""
        return self, list(examples)

    def admit(self, given: Any) -> Any:
        """An input in the family's own terms, or an `InputError`."""
        return given

    def admit_output(self, output: Any) -> Any:
        return self.admit(output)

    def allowing(self, errors: int) -> "Family[Rule] | None":
        """The same family with `cheapest` and `fitting` allowing for errors, if it has a way of its own."""
        return None

    def words(self, rule: Rule) -> str | None:
        return None

    def present(self, output: Any) -> Any:
        """An output as the user's examples spell it."""
        return output

    @abstractmethod
    def run(self, rule: Rule, given: Any) -> Any:
        """The plain interpreter. None where the rule is undefined."""

    @abstractmethod
    def cost(self, rule: Rule) -> float: ...

    def bits(self, rule: Rule) -> float:
        return self.cost(rule)

    @abstractmethod
    def show(self, rule: Rule) -> str: ...

    @abstractmethod
    def parse(self, text: str) -> Rule: ...

    def python(self, rule: Rule) -> str:
        """The rule as the source of a standalone function."""
        raise InputError(f"the family {self.name} cannot print a rule as Python")

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """The family as plain data, for a proof."""

    @abstractmethod
    def scope(self) -> str:
        """In words, the rules that the search for the cheapest one ranges over."""

    def all_inputs(self) -> str:
        """In words, the inputs on which equal rules agree."""
        return "all inputs"

    def candidates(self) -> list[Candidate]:
        """What an ordering scores."""
        raise InputError(f"the search of the family {self.name} takes no ordering")

    def advice(self) -> tuple[str, ...]:
        """What to try when nothing was found."""
        return ()

    def in_scope(self, rule: Rule) -> bool:
        return True

    @abstractmethod
    def limits(self) -> Iterator[float]:
        """Every cost that a rule can have, ascending."""

    @abstractmethod
    def rival_limit(self, cheapest: float) -> float:
        """The highest cost at which another rule counts as a rival."""

    @abstractmethod
    def rules(self, limit: float) -> Iterator[Rule]:
        """Every rule, by brute force."""

    def cheapest(self, examples: Sequence[Example], search: Search[Rule], run: Run, limit: float | None = None) -> None:
        """Leave in `search` a cheapest rule that fits, or the reason why there is none."""
        run.credit("enumerate")
        for cost in self.limits():
            if limit is not None and cost > limit:
                break
            search.rule = min(self.fitting(examples, cost, run), key=self.cost, default=None)
            if search.rule is not None:
                search.lower_bound = self.cost(search.rule)
                return
        search.impossible = "no rule fits"

    def fitting(self, examples: Sequence[Example], limit: float, run: Run) -> Iterator[Rule]:
        """Rules that fit: at least one for each function."""
        for rule in self.rules(limit):
            run.budget.check()
            if not self.misses(rule, examples):
                yield rule

    @abstractmethod
    def separate(self, first: Rule, second: Rule, run: Run) -> Any:
        """A smallest input on which two rules differ, or None if they are proved equal. May raise `Unsettled`."""

    def fingerprint(self, rule: Rule) -> object:
        """Something that equal functions share. It only saves calls of `separate`."""
        return None

    def encoding(self, examples: Sequence[Example], limit: float, run: Run, certificate: Any = None) -> Encoding:
        raise InputError(f"the family {self.name} has no encoding to export")

    def difference(self, first: Rule, second: Rule, run: Run) -> Encoding:
        """A model whose solutions separate two rules."""
        raise InputError(f"the family {self.name} has no encoding to export")

    def domain(self) -> str:
        """In words, the inputs that may be chosen for people."""
        raise InputError(f"the family {self.name} has no inputs to choose from")

    def sample_inputs(self, seed: int) -> list[Any]:
        """Inputs of the domain that are worth trying before a solver is asked."""
        return []

    def choose_inputs(self, rule: Rule, rivals: Sequence[Rule], count: int, run: Run) -> list[Any] | None:
        """`count` inputs of the domain such that each rival differs from `rule` on one, or None if there are none."""
        raise InputError(f"the family {self.name} cannot run a rule on a symbolic input")

    def misses(self, rule: Rule, examples: Sequence[Example]) -> list[int]:
        return [index for index, (given, wanted) in enumerate(examples) if self.run(rule, given) != wanted]

    def rival(self, rule: Rule, candidates: Iterable[Rule], run: Run) -> Rival | None:
        """The first candidate that is another function than `rule`."""
        unsettled = None
        for candidate in candidates:
            try:
                if candidate != rule and (given := self.separate(rule, candidate, run)) is not None:
                    return Rival(candidate, given)
            except Unsettled as doubt:
                unsettled = doubt
        if unsettled:
            raise unsettled
        return None

    def functions(self, candidates: Iterable[Rule], run: Run) -> list[Rule]:
        """One rule for each function among the candidates."""
        groups: dict[object, list[Rule]] = {}
        for rule in candidates:
            group = groups.setdefault(self.fingerprint(rule), [])
            if all(self.separate(known, rule, run) is not None for known in group):
                group.append(rule)
        return [rule for group in groups.values() for rule in group]

    def count(self, examples: Sequence[Example], limit: float, run: Run) -> int:
        """How many different functions fit."""
        return len(self.functions(self.fitting(examples, limit, run), run))
