"""Programs over lists of whole numbers, in a language of declared steps."""

import copy
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from solver.core import limits
from solver.core.answer import Encoding, counted
from solver.core.errors import InputError, LimitReached, Unsettled, at
from solver.core.run import Run, load
from solver.core.task import Example
from solver.encodings.lists import equality
from solver.encodings.lists.deepening import method_for
from solver.encodings.lists.fitting import Fitting
from solver.families.base import Family, Search
from solver.families.list_schedule import Schedule
from solver.formats.files import File
from solver.formats.languages import read_language
from solver.rules.lists import language as programs
from solver.rules.lists.language import Language, Program, as_values
from solver.rules.lists.steps import Step, Values

_SAMPLES_A_LENGTH = 40


class Lists(Family[Program]):
    """Programs of cost at most `depth`, or of any cost. `max_length` and `values` bound the inputs that we choose."""

    name = "lists"

    def __init__(
        self,
        depth: int | None = None,
        *,
        language: Language | File = "base",
        without: Iterable[str] = (),
        slack: int = 1,
        max_length: int = 8,
        values: range = range(10),
    ) -> None:
        if min(depth or 0, slack, max_length) < 0 or not values or values.step != 1:
            raise InputError("the depth, slack and length cannot be negative, and the values must be a range")
        limits.refuse_above(limits.RULE_STEPS, max(depth or 0, slack), "the depth or slack")
        limits.refuse_above(limits.CHOSEN_LENGTH, max_length, "the length of a chosen input")
        self.language = language if isinstance(language, Language) else read_language(language)
        if without:
            self.language = self.language.without(without.split(",") if isinstance(without, str) else without)
        self.depth, self.slack, self.max_length, self.values = depth, slack, max_length, values
        self._fitting = Fitting(self.language)
        self._spelling: tuple[bool, type] = False, int

    def prepare(self, examples: Sequence[Example]) -> tuple["Lists", list[Example]]:
        prepared = []
        for number, (given, wanted) in enumerate(examples, 1):
            try:
                prepared.append(Example(as_values(given), as_values(wanted)))
            except InputError as error:
                raise InputError(f"example {number}: {error}") from None
        elements = sum([len(given) + len(wanted) for given, wanted in prepared])
        limits.refuse_above(limits.TASK_ELEMENTS, elements, "the number of elements in a task")
        family = copy.copy(self)
        lone = [not isinstance(wanted, tuple | list | range) for _, wanted in examples]
        kinds = {type(item) for alone, (_, wanted) in zip(lone, examples) for item in ([wanted] if alone else wanted)}
        family._spelling = bool(lone) and all(lone), bool if kinds == {bool} else int
        return family, prepared

    def restoring(self, steps: Iterable[Step]) -> "Lists":
        """The same family, with some removed steps put back."""
        names = [step.name for step in set(self.language.removed).difference(steps)]
        return Lists(self.depth, language=self.language.whole().without(names), slack=self.slack)

    def example(self, rule: Program, given: Values) -> Example:
        if (output := self.run(rule, given)) is None:
            raise Unsettled(f"the rule is undefined on {list(given)}, which no example can say")
        return Example(given, output)

    def admit(self, given: Any) -> Values:
        return as_values(given)

    def present(self, output: Values) -> Any:
        lone, kind = self._spelling
        spelt = tuple(map(bool, output)) if kind is bool and set(output) <= {0, 1} else output
        return spelt[0] if lone and len(spelt) == 1 else spelt

    def run(self, rule: Program, given: Values) -> Values | None:
        return programs.apply(rule, given)

    def cost(self, rule: Program) -> float:
        return programs.cost(rule)

    def bits(self, rule: Program) -> float:
        return self.language.bits(rule)

    def show(self, rule: Program) -> str:
        return programs.show(rule)

    def parse(self, text: str) -> Program:
        with at("rule"):
            return self.language.parse(text)

    def python(self, rule: Program) -> str:
        return programs.python(rule)

    def describe(self) -> dict[str, Any]:
        domain = {"max_length": self.max_length, "values": [self.values[0], self.values[-1]]}
        return {"family": self.name, "language": self.language.declaration(), "depth": self.depth, "domain": domain}

    def scope(self) -> str:
        reach = "of any cost" if self.depth is None else f"up to cost {self.depth}"
        bound = "" if self.language.transparent else f", whose products stay below 2^{limits.NUMBER_BITS}"
        return f"programs {reach} in {self.language}{bound}"

    def limits(self) -> Iterator[float]:
        return count() if self.depth is None else iter(range(self.depth + 1))

    def rival_limit(self, cheapest: float) -> float:
        return cheapest + self.slack if self.depth is None else self.depth

    def rules(self, limit: float) -> Iterator[Program]:
        yield ()
        for step in self.language.steps:
            if step.cost <= limit:
                yield from ((step, *rest) for rest in self.rules(limit - step.cost))

    def cheapest(
        self, examples: Sequence[Example], search: Search[Program], run: Run, limit: float | None = None
    ) -> None:
        most = min(math.inf if self.depth is None else self.depth, math.inf if limit is None else limit)
        method = method_for(self.language, examples, run)
        schedule = Schedule(self.language, examples, search, run) if most == math.inf else None
        while search.lower_bound <= most:
            known = None if search.rule is None else self.cost(search.rule)
            run.budget.report(known, search.lower_bound)
            if known == search.lower_bound or (schedule and schedule.settles()):
                return
            try:
                program = method.attempt(int(search.lower_bound))
            except (LimitReached, RecursionError) as stop:
                method = None  # type: ignore[assignment]  # Its memory is needed for the proofs not yet tried.
                if schedule and not run.budget.spent and schedule.settles(last_chance=True):
                    return
                raise LimitReached(str(stop) if isinstance(stop, LimitReached) else "the search is too deep") from None
            if program is not None:
                search.rule = program
                return
            search.lower_bound += 1
        search.impossible = f"no program of cost {most} or less fits"

    def fitting(self, examples: Sequence[Example], limit: float, run: Run) -> Iterator[Program]:
        return self._fitting.programs(examples, int(limit), run)

    def separate(self, first: Program, second: Program, run: Run) -> Values | None:
        return equality.separate(first, second, run)

    def fingerprint(self, rule: Program) -> object:
        return equality.fingerprint(rule)

    def encoding(self, examples: Sequence[Example], limit: float, run: Run, certificate: Any = None) -> Encoding:
        if certificate:
            clauses: Encoding = load("solver.families.list_prover").horn_clauses(
                self.language, examples, certificate, run
            )
            return clauses
        total = int(limit if self.depth is None else min(limit, self.depth))
        model: Encoding = load("solver.encodings.lists.export").whole_model(self.language, examples, total, run)
        return model

    def difference(self, first: Program, second: Program, run: Run) -> Encoding:
        script: Encoding = load("solver.encodings.lists.symbolic").difference(first, second, self.max_length, run)
        return script

    def domain(self) -> str:
        return f"inputs of up to {counted(self.max_length, 'element')} from {self.values[0]}..{self.values[-1]}"

    def sample_inputs(self, seed: int) -> list[Values]:
        rng, low, high = random.Random(seed), self.values[0], self.values[-1]
        samples = []
        for length in range(self.max_length + 1):
            for turn in range(_SAMPLES_A_LENGTH):
                drawn = [rng.randint(low, high) for _ in range(length * 4)]
                different = list(dict.fromkeys(drawn))  # Ties hide rearrangements, so most samples have none.
                samples.append(tuple((different + drawn if turn % 4 < 3 else drawn)[:length]))
        return list(dict.fromkeys(samples))

    def choose_inputs(self, rule: Program, rivals: Sequence[Program], count: int, run: Run) -> list[Values] | None:
        choose = load("solver.encodings.lists.symbolic").teaching_inputs
        inputs: list[Values] | None = choose(rule, rivals, count, self.max_length, self.values, run)
        return inputs
