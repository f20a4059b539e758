"""The fewest examples after which one permutation is left."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from solver.core.answer import counted, plain, status_of
from solver.core.errors import InputError, at
from solver.core.proof import Proof, make_proof
from solver.core.run import Options, Run
from solver.core.task import Example
from solver.encodings.hitting.certificate import certify
from solver.encodings.hitting.solve import cheapest_hitting_set
from solver.encodings.position_codes import PositionCodes
from solver.encodings.separation import AllApart, PackedRows
from solver.families.permutations import Permutations
from solver.questions.teaching_answer import Teaching
from solver.rules import permutation
from solver.rules.permutation import Permutation, groups_of


@dataclass(frozen=True, kw_only=True, repr=False)
class PermutationTeaching(Teaching):
    """`random_examples` is how many uniformly random examples identify the target with 95% probability."""

    random_examples: int | None = None

    def lines(self) -> Iterator[str]:
        yield from super().lines()
        if self.random_examples is not None:
            yield f"random examples needed for a 95% chance: {self.random_examples}"


def teach_permutation(
    arity: int | None = None,
    alphabet: int | None = None,
    *,
    target: Iterable[int] | None = None,
    given: Sequence[Sequence[Any]] = (),
    pool: Sequence[Sequence[Any]] | None = None,
    options: Options | None = None,
) -> PermutationTeaching:
    """The fewest examples that, added to `given`, fit no permutation but `target`.

    They are made of the symbols 1 to `alphabet`, or picked from `pool`. The default target is drawn from the seed
    among those that fit.
    """
    run = Run(options)
    rule = None if target is None else permutation.validated(target)
    if rule is not None and arity not in (None, len(rule)):
        raise InputError(f"the target has {counted(len(rule), 'position')}, but the arity is {arity}")
    if pool is None and (alphabet is None or alphabet < 1):
        raise InputError("give an alphabet of at least 1 symbol, or a pool of examples")
    family = Permutations(arity if rule is None else len(rule))
    known: list[list[Example]] = []
    for name, examples in [("given", given), ("pool", pool or ())]:
        with at(name):
            if examples:
                family, examples = family.prepare([Example(*example) for example in examples])
            known.append([Example(*example) for example in examples])
            if rule is not None and (wrong := family.misses(rule, known[-1])):
                raise InputError(f"example {wrong[0] + 1} does not follow the target")
    if not family.arity:
        raise InputError("give an arity, a target or some examples")
    lesson = _Lesson(family, rule or _drawn(family, known[0] + known[1], run.seed), known[0], run)
    if pool is None and alphabet is not None:
        return lesson.from_alphabet(alphabet)
    return lesson.from_pool(known[1])


def random_examples_needed(groups: Iterable[int], alphabet: int) -> int:
    """The fewest random examples that split groups of these sizes into single positions with probability 0.95."""
    sizes = [size for size in groups if size > 1]
    pairs = sum(math.comb(size, 2) for size in sizes)
    for examples in count():
        codes = alphabet**examples
        # With s = pairs / codes, the probability lies between 1 - s and 1 / (1 + s), which mostly decides.
        if 20 * pairs <= codes:
            return examples
        if 19 * pairs <= codes:
            favourable = math.prod(math.perm(codes, size) for size in sizes)
            if 20 * favourable >= 19 * codes ** sum(sizes):
                return examples
    raise AssertionError


def _drawn(family: Permutations, examples: list[Example], seed: int) -> Permutation | None:
    if (groups := family.matching(examples)) is None:
        return None
    shuffler = random.Random(seed)
    reads: dict[int, int] = {}
    for positions, sources in groups:
        reads.update(zip(positions, shuffler.sample(sources, len(sources))))
    return tuple(reads[position] for position in range(family.arity))


class _Lesson:
    def __init__(self, family: Permutations, target: Permutation | None, given: list[Example], run: Run) -> None:
        self.family, self.target, self.given, self.run = family, target, given, run
        self.groups = list(groups_of([example.input for example in given], family.arity).values())
        self.scope = family.scope() + (f", after {counted(len(given), 'given example')}" if given else "")
        self.source: dict[str, Any] = {}

    def from_alphabet(self, alphabet: int) -> PermutationTeaching:
        self.scope += f"; examples over the symbols 1..{alphabet}"
        self.source = {"alphabet": alphabet}
        if (
            refusal := self._impossible(self.groups if alphabet == 1 else [], "with one symbol, no example")
        ) is not None:
            return refusal
        encoded = PositionCodes(self.groups, alphabet)
        with self.run.until_limit():
            inputs = encoded.solve(self.run)
            chance = random_examples_needed(map(len, self.groups), alphabet)
            answer = self._answer(inputs, len(inputs), lambda: None)
            return replace(answer, random_examples=chance, encoding=lambda: encoded.model)
        bound = self.run.budget.bound
        return PermutationTeaching(
            status="unknown",
            scope=self.scope,
            target=self.target,
            lower_bound=bound if isinstance(bound, int) else 0,
            encoding=lambda: encoded.model,
            **self.run.stamp(),
        )

    def from_pool(self, pool: list[Example]) -> PermutationTeaching:
        self.scope += f"; examples from a pool of {len(pool)}"
        self.source = {"pool": plain(pool)}
        inputs, arity = [example.input for example in pool], self.family.arity
        together = groups_of([example.input for example in self.given] + inputs, arity).values()
        if (refusal := self._impossible(together, "no example in the pool")) is not None:
            return refusal
        starts = {position: number for number, group in enumerate(self.groups) for position in group}
        problem = AllApart(PackedRows.of_columns(inputs, arity), [1] * len(pool), [starts[p] for p in range(arity)])
        found = cheapest_hitting_set(problem, self.run)
        chosen = [inputs[item] for item in found.items]
        answer = self._answer(chosen, found.bound, lambda: certify(found, self.run.budget))
        return replace(answer, encoding=found.encoding)

    def _impossible(self, groups: Iterable[list[int]], subject: str) -> PermutationTeaching | None:
        if self.target is None:
            reason = "no permutation fits the examples"
        elif pair := next((group[:2] for group in groups if len(group) > 1), None):
            reason = f"{subject} tells positions {pair[0]} and {pair[1]} apart"
        else:
            return None
        return PermutationTeaching(
            status="impossible",
            reason=reason,
            scope=self.scope,
            target=self.target,
            proof=lambda: self._proof({"status": "impossible"}, None, None),
            **self.run.stamp(),
        )

    def _answer(self, inputs: list[tuple[Any, ...]], lower_bound: int, bound: Any) -> PermutationTeaching:
        assert self.target is not None
        examples = tuple(Example(given, self.family.run(self.target, given)) for given in inputs)
        assert self.family.count([*self.given, *examples], 0, self.run) == 1
        status = status_of(len(examples), lower_bound)
        claim = {"status": status, "size": len(examples), "lower_bound": lower_bound}
        return PermutationTeaching(
            status=status,
            scope=self.scope,
            target=self.target,
            size=len(examples),
            lower_bound=lower_bound,
            examples=tuple(Example(*map(self.family.present, example)) for example in examples),
            proof=lambda: self._proof(claim, {"examples": plain(examples)}, bound()),
            **self.run.stamp(),
        )

    def _proof(self, claim: Any, witness: Any, bound: Any) -> Proof:
        problem = {"arity": self.family.arity, "target": plain(self.target), "given": plain(self.given), **self.source}
        engine = self.run.stamp()["engine"]
        return make_proof("teach-permutation", engine, problem=problem, claim=claim, witness=witness, bound=bound)
