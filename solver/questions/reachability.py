"""Can a list language express a task, or a function, at all?"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from solver.core.answer import Answer, headline, plain, status_of, unprinted
from solver.core.errors import InputError
from solver.core.loop import refine
from solver.core.proof import Proof, make_proof
from solver.core.run import Options, Run
from solver.core.task import Example
from solver.families.base import Search
from solver.families.lists import Lists
from solver.questions.version_space import VersionSpace
from solver.rules.lists.language import Program

_SECONDS_FOR_ADVICE = 0.25


@dataclass(frozen=True, kw_only=True, repr=False)
class Reachability(Answer):
    """`depth` is the cost up to which no program fits: None for an `impossible` means any depth.
    Where costs are bits, it counts steps, and `max_bits` bounds the cost.

    `advised()` adds `core`, the numbers of some examples that are impossible by themselves, and `restoring`: for
    each removed step, whether the task is reachable with it, or None if that was not settled in a moment.
    """

    rule: str | None = None
    cost: float | None = None
    lower_bound: float | None = None
    depth: int | None = None
    max_bits: int | None = None
    unit: str = unprinted("")
    examples: tuple[Example, ...] | None = None
    core: tuple[int, ...] | None = None
    core_is_smallest: bool | None = None
    restoring: dict[str, bool | None] | None = None

    @property
    def exit_status(self) -> int:
        return 3 if self.status == "unknown" else 0

    def lines(self) -> Iterator[str]:
        if self.rule is not None:
            found = f"reachable by {self.rule}  (cost {self.cost}{self.unit})"
            yield headline(self.status, found, f"{self.lower_bound}{self.unit}")
        elif self.status == "unknown":
            excluded = self.max_bits if self.unit else self.depth
            yield "unknown" + ("" if excluded is None else f": no program of cost {excluded}{self.unit} or less fits")
        else:
            bounds = [f"depth {self.depth}"] * (self.depth is not None)
            bounds += [f"{self.max_bits} bits"] * (self.max_bits is not None)
            yield f"impossible {'up to ' + ' and '.join(bounds) if bounds else 'at any depth'}: {self.reason}"
            yield from (f"  {example}" for example in self.examples or ())

    def footer(self) -> Iterator[str]:
        yield from super().footer()
        if self.core:
            size = "a smallest" if self.core_is_smallest else "an"
            noun = "example" if len(self.core) == 1 else "examples"
            yield f"{size} impossible subset: {noun} {', '.join(map(str, self.core))}"
        for step, helps in (self.restoring or {}).items():
            yield f"with {step}: " + {True: "reachable", False: "still impossible", None: "not settled"}[helps]


def prove_task(family: Lists, examples: Iterable[Sequence[Any]], *, options: Options | None = None) -> Reachability:
    """A program that fits the examples, or a proof that none does within the family's depth, which may be any."""
    run, space = Run(options), VersionSpace(family, examples)
    search = space.search(run, Search(any_fit_will_do=True))

    def restores(larger: Lists, side: Run) -> bool | None:
        return _reachable(larger, space.examples, side)

    return _answer(family, space.examples, search, run, restores, None)


def prove_rule(family: Lists, rule: str, *, options: Options | None = None) -> Reachability:
    """A program that is the same function as `rule`, which may use removed steps, or examples that none can meet."""
    run, target = Run(options), family.restoring(family.language.removed).parse(rule)
    examples, search = _express(family, target, run)

    def restores(larger: Lists, side: Run) -> bool | None:
        return _verdict(_express(larger, target, side)[1])

    return _answer(family, examples, search, run, restores, family.show(target))


def _express(family: Lists, target: Program, run: Run) -> tuple[list[Example], Search[Program]]:
    examples: list[Example] = []
    search: Search[Program] = Search(any_fit_will_do=True)

    def propose() -> Program | None:
        search.rule = None
        family.cheapest(examples, search, run)
        return search.rule

    def refute(program: Program) -> bool:
        search.rule = None
        if (given := family.separate(target, program, run)) is None:
            search.rule = program
        else:
            examples.append(family.example(target, given))
        return given is not None

    with run.until_limit():
        refine(propose, refute, run.budget)
    if run.stopped:
        search.rule = None
        with suppress(InputError):  # It may use a removed step.
            rule = family.parse(family.show(target))
            search.rule = rule if family.in_scope(rule) else None
    return examples, search


def _verdict(search: Search[Program]) -> bool | None:
    return False if search.impossible else True if search.rule is not None else None


def _reachable(family: Lists, examples: Sequence[Example], run: Run) -> bool | None:
    return _verdict(VersionSpace(family, examples).search(run, Search(any_fit_will_do=True)))


def _answer(
    family: Lists,
    examples: list[Example],
    search: Search[Program],
    run: Run,
    restores: Callable[[Lists, Run], bool | None],
    target: str | None,
) -> Reachability:
    cost = None if search.rule is None else family.cost(search.rule)
    excluded = int(search.lower_bound) - 1 if search.lower_bound and cost is None else None

    def proof() -> Proof:
        problem = {**family.describe(), "examples": plain(examples)}
        if target is not None:
            problem |= {"rule": target, "rule_language": family.language.whole().declaration()}
        claim = {key: getattr(answer, key) for key in ("status", "cost", "lower_bound", "depth", "max_bits")}
        if answer.status == "feasible":  # The program answers the question, and the bound would be slow to check.
            claim["lower_bound"] = 0
        return make_proof(
            "reach-lists",
            answer.engine,
            problem=problem,
            claim=claim,
            witness={"rule": answer.rule},
            bound=search.certificate,
        )

    def advice() -> dict[str, Any]:
        share = _SECONDS_FOR_ADVICE / max(1, len(family.language.removed))
        restoring = {
            step.name: restores(family.restoring([step]), run.aside(share)) for step in family.language.removed
        }
        core, smallest = _smallest_core(family, examples, run.aside(_SECONDS_FOR_ADVICE))
        return {"core": core, "core_is_smallest": smallest, "restoring": restoring}

    answer: Reachability = Reachability(
        status="impossible" if search.impossible else status_of(cost, search.lower_bound),
        reason=search.impossible,
        scope=family.scope() + ("" if target is None else f", as the function {target} on all lists"),
        evidence="checked" if search.certificate else "one-solver",
        notes=family.advice() if search.rule is None else (),
        rule=None if search.rule is None else family.show(search.rule),
        cost=cost,
        lower_bound=None if search.impossible else search.lower_bound,
        depth=family.depth if search.impossible else None if family.unit else excluded,
        max_bits=family.max_bits if search.impossible else excluded if family.unit else None,
        unit=family.unit,
        examples=tuple(examples) if target is not None and search.impossible else None,
        proof=proof if search.impossible or cost is not None else None,
        encoding=lambda: family.encoding(
            examples, search.lower_bound if cost is None else cost, Run(), search.certificate
        ),
        advice=advice if search.impossible else None,
        **run.stamp(),
    )
    return answer


def _smallest_core(family: Lists, examples: list[Example], run: Run) -> tuple[tuple[int, ...], bool]:
    """The numbers of an impossible subset, and whether every smaller subset was seen to be reachable."""
    core, smaller_are_reachable = tuple(range(len(examples))), True

    def reachable(subset: Sequence[int]) -> bool | None:
        run.budget.check()
        return _reachable(family, [examples[index] for index in subset], run.aside(_SECONDS_FOR_ADVICE / 5))

    with run.until_limit():
        for index in reversed(core):
            if len(core) > 1 and reachable(rest := tuple(other for other in core if other != index)) is False:
                core = rest
        for size in range(1, len(core)):
            verdicts = set()
            for subset in combinations(range(len(examples)), size):
                if (verdict := reachable(subset)) is False:
                    return tuple(index + 1 for index in subset), smaller_are_reachable
                verdicts.add(verdict)
            smaller_are_reachable = None not in verdicts
    return tuple(index + 1 for index in core), smaller_are_reachable and not run.stopped
