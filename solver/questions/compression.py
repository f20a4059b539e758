"""Which macros shorten a corpus of list programs most?"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from solver.core import limits
from solver.core.answer import Answer, counted, headline, status_of, unprinted
from solver.core.data import Data
from solver.core.errors import InputError, LimitReached, Unsettled, at
from solver.core.run import Options, Run
from solver.core.task import Task
from solver.encodings.lists.equality import separate
from solver.encodings.macros.choice import MacroModel, Piece
from solver.encodings.macros.rewritings import LONGEST_LITERAL, LONGEST_MACRO
from solver.engines.solve import Session
from solver.families.lists import Lists
from solver.models.ordering import Recorded
from solver.questions.version_space import VersionSpace
from solver.rules.lists.language import Language, Program, cost, expanded, show

_SECONDS_A_TASK, _SHARE_FOR_TASKS, _SHARE_FOR_SOLVER, _REMEMBERED_ROUNDS = 1, 0.7, 0.85, 6


class Definition(NamedTuple):
    name: str
    steps: str
    uses: int


class Round(NamedTuple):
    """`macros` are those that its tasks were solved with."""

    solved: int
    mean_cost: float
    seconds: float
    macros: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Library(Answer):
    """`cost` is that of the macros' definitions and of `programs`, each proved equal to the one that was given."""

    original_cost: int
    cost: int
    lower_bound: int
    macros: tuple[Definition, ...]
    programs: tuple[str, ...]
    rounds: tuple[Round, ...] = ()
    language: Language = unprinted()
    scores: Mapping[str, float] = unprinted()

    def lines(self) -> Iterator[str]:
        for number, (solved, mean_cost, seconds, macros) in enumerate(self.rounds, 1):
            outcome = f"{solved} solved with {counted(len(macros), 'macro')}, at a mean cost of {mean_cost:.1f}"
            yield f"round {number}: {outcome} ({seconds:.3f} s)"
        found = f"{counted(len(self.macros), 'macro')}, and the cost falls from {self.original_cost} to {self.cost}"
        yield headline(self.status, found, self.lower_bound)
        yield from (f"  {name} = {steps}  ({counted(uses, 'use')})" for name, steps, uses in self.macros)


def compress_corpus(family: Lists, corpus: Iterable[str | Task], *, options: Options | None = None) -> Library:
    """The macros that give the shortest total description. A task without a rule is solved first."""
    run, tasks = Run(options), _tasks(family, corpus)
    solving = run.aside(run.budget.seconds_left * _SHARE_FOR_TASKS)
    programs = [program for task in tasks if (program := _program(family, task, None, solving)) is not None]
    run.stopped = solving.budget.spent if len(programs) < len(tasks) else None
    return _noting(_library(family.language.primitive(), programs, run, False), len(tasks) - len(programs))


def grow_library(
    family: Lists, stream: Iterable[Task], *, round_size: int = 10, options: Options | None = None
) -> Library:
    """Solve the tasks in rounds, each with the macros that have paid for their wider search in recent ones."""
    run, tasks, base = Run(options), _tasks(family, stream), family.language.primitive()
    library, solved, rounds = _library(base, [], run, True), list[list[Program]](), list[Round]()
    with run.until_limit():
        for start in range(0, len(tasks), round_size):
            began, current, scores = (
                run.seconds,
                family.over(library.language),
                library.scores if library.macros else None,
            )
            # A stated rule is the answer, so it is only used where there is nothing to solve.
            batch = [replace(task, rule=None) if task.examples else task for task in tasks[start : start + round_size]]
            solved.append([program for task in batch if (program := _program(current, task, scores, run)) is not None])
            run.budget.check()
            mean = sum(map(cost, solved[-1])) / max(len(solved[-1]), 1)
            rounds.append(Round(len(solved[-1]), mean, run.seconds - began, tuple(m.steps for m in library.macros)))
            library = _library(base, [program for some in solved[-_REMEMBERED_ROUNDS:] for program in some], run, True)
    return _noting(replace(library, rounds=tuple(rounds), **run.stamp()), len(tasks) - sum(map(len, solved)))


def _tasks(family: Lists, corpus: Iterable[str | Task]) -> list[Task]:
    if family.language.general:
        raise InputError("macros need a language whose steps neither take parameters nor look at the input")
    return [
        Task((), name=f"program {n}", rule=item) if isinstance(item, str) else item for n, item in enumerate(corpus, 1)
    ]


def _noting(library: Library, unsolved: int) -> Library:
    return replace(library, notes=(f"left out {counted(unsolved, 'task')} without a program",) * bool(unsolved))


def _program(family: Lists, task: Task, scores: Mapping[str, float] | None, run: Run) -> Program | None:
    with at(task.name):
        if task.rule is not None:
            return family.parse(task.rule)
        options = replace(run.options(), time_limit=_SECONDS_A_TASK)
        space = VersionSpace(family, task.examples, order=Recorded(scores) if scores else None, options=options)
        answer = space.cheapest()
    return family.parse(answer.rule) if answer.rule and answer.status == "optimal" else None


def _library(language: Language, written: Sequence[Program], run: Run, must_pay: bool) -> Library:
    programs = list(map(expanded, written))
    limits.refuse_above(limits.CORPUS_STEPS, sum(map(len, programs)), "the number of steps in a corpus")
    corpus, bound, encoded = Counter(programs), 0, None
    pieces = {program: [Piece(program)] for program in corpus}
    with run.until_limit():
        encoded = MacroModel(language, corpus, run.budget)
        pieces, bound = _solved(encoded, list(corpus), run)
    uses = Counter(piece.steps for program in programs for piece in pieces[program] if piece.is_macro)
    kept = Counter({steps: times for steps, times in uses.items() if times * (cost(steps) - 1) > cost(steps)})
    if must_pay:
        kept = _paying(kept, sum(piece.cost for program in programs for piece in pieces[program]), language)
    free = (name for number in count(1) if (name := f"m{number}") not in [step.name for step in language.steps])
    names = {steps: next(free) for steps, _ in kept.most_common()}
    grown = language.with_macros({name: Data({"kind": "macro", "steps": show(steps)}) for steps, name in names.items()})

    def named(piece: Piece) -> Program:
        return (grown.step(names[piece.steps]),) if piece.is_macro and piece.steps in names else piece.steps

    rewritten = {program: sum(map(named, pieces[program]), ()) for program in corpus}
    total = sum(map(cost, names)) + sum(cost(rewritten[program]) for program in programs)
    used = Counter(step.name for program in programs for step in rewritten[program])
    scope = f"macros of up to {LONGEST_MACRO} steps in the rewritings found, or {LONGEST_LITERAL} as written"
    return Library(
        status=status_of(total, bound),
        scope=f"{scope}, for {counted(len(programs), 'program')} in {language}",
        original_cost=sum(map(cost, programs)),
        cost=total,
        lower_bound=bound,
        macros=tuple(Definition(name, show(steps), uses[steps]) for steps, name in names.items()),
        programs=tuple(show(rewritten[program]) for program in programs),
        language=grown,
        scores={step.name: (used[step.name] + 1) / (len(programs) + 2) for step in grown.steps},
        encoding=None if encoded is None else lambda: encoded.model,
        **run.stamp(),
    )


def _solved(encoded: MacroModel, programs: list[Program], run: Run) -> tuple[dict[Program, list[Piece]], int]:
    """A rewriting that cannot be proved equal to its program is forbidden, and the model is solved again."""
    side = run.aside(run.budget.seconds_left * _SHARE_FOR_SOLVER)
    session = Session(encoded.model, side)
    while True:
        solution = session.solve()
        run.absorb(side)
        if solution.values is None:
            raise LimitReached(solution.stopped)
        pieces, refuted = {}, False
        for place, program in enumerate(programs):
            pieces[program], clause = encoded.path(place, solution.values)
            if not _proved_equal(program, sum((piece.steps for piece in pieces[program]), ()), run):
                encoded.model.clauses.append(clause)
                pieces[program], refuted = [Piece(program)], True
        if solution.stopped or not refuted:
            run.stopped = solution.stopped or run.stopped
            return pieces, solution.bound


def _proved_equal(first: Program, second: Program, run: Run) -> bool:
    try:
        return first == second or separate(first, second, run.aside(engine="auto")) is None
    except Unsettled:
        return False


def _paying(uses: Counter[Program], total: int, language: Language) -> Counter[Program]:
    """A search takes about width^depth. Macros go, the least useful first, while that falls without them."""
    kept = uses.copy()
    for steps in sorted(uses, key=lambda steps: uses[steps] * (cost(steps) - 1)):
        width, longer = len(language.steps) + len(kept), total + uses[steps] * (cost(steps) - 1)
        if longer * math.log(width - 1) > total * math.log(width):
            break
        total = longer
        del kept[steps]
    return kept
