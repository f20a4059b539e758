"""Programs in the order of their cost: every beginning is tried, and the last step is solved for."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from solver.core.memo import Memo
from solver.core.run import Run, load
from solver.core.task import Example
from solver.encodings.parameters.branches import LEAST_CONDITION, Branches
from solver.encodings.parameters.finishing import Finisher
from solver.encodings.parameters.goal import ALWAYS_TRIED, Goal, bound
from solver.encodings.parameters.inverses import Undone, undone, without_ends
from solver.encodings.parameters.prefixes import Node, Prefixes
from solver.encodings.parameters.wiring import is_far
from solver.rules.lists.general.branch import Branch
from solver.rules.lists.general.forms import Action, Call, Form
from solver.rules.lists.general.language import GeneralLanguage
from solver.rules.lists.general.numbers import LEAST_BITS
from solver.rules.lists.language import Program, apply, cost
from solver.rules.lists.steps import Values

# Single steps up to these costs get a first look, since a cheap fit keeps all later tables small.
_FIRST_LOOKS = (12, 18)
# The cost of beginnings at which each guess sets in, and for those that go on, how far they stay behind.
_ENDS_FROM, _ENDS_BEHIND, _MOST_ENDS = 9, 3, 6
_INVERSES_FROM, _INVERSES_BEHIND = 16, 7
_BRANCHES_BEHIND, _GUESSED_SIDE, _GUESSED_CONDITION = 15, 18, 13
_SOLVER_AT = 20


@dataclass
class _Target:
    """Beginnings up to the cost `done` have been tried before a solved step and then `ending`."""

    finisher: Finisher
    ending: tuple[Call, ...] = ()
    behind: int = 0
    done: int = -1


class _After(dict[int, Values]):
    """The lists after one more step, worked out as they are asked for."""

    __slots__ = ("call", "inputs", "state")

    def __init__(self, state: Sequence[Values], call: Call, inputs: Sequence[Values], lead: Values) -> None:
        self.state, self.call, self.inputs, self[0] = state, call, inputs, lead

    def __missing__(self, example: int) -> Values:
        self[example] = items = self.call.run(self.state[example], self.inputs[example])
        return items


class ParameterSearch:
    """Lower `most` as programs arrive. No program that has not been given costs less than `bound`.

    With `every`, it gives each fitting program up to `most`, and not only a cheapest one.
    """

    def __init__(
        self,
        language: GeneralLanguage,
        examples: Sequence[Example],
        depth: float,
        most: float,
        run: Run,
        every: bool = False,
    ) -> None:
        self.language, self.depth, self.run, self.every = language, depth, run, every
        self.most = min(most, depth * language.dearest() if language.in_bits and depth else depth)
        self.bound: float = 0
        self.on_bound: Callable[[], None] = lambda: None
        ordered = sorted(dict.fromkeys(examples), key=_informative, reverse=True)
        self.goal = Goal([given for given, _ in ordered], [wanted for _, wanted in ordered], run.budget)
        self._baseline = run.engine == "enumerate" or not examples
        self.prefixes = Prefixes(language, self.goal.inputs, depth - (not self._baseline), not every, run.budget)
        self._leads = Memo(self._bound_to_lead)
        self._unsolved: dict[int, list[tuple[Node, list[Form]]]] = {}

    def programs(self) -> Iterator[Program]:
        return self._enumerate() if self._baseline else self._solve()

    def raise_bound(self, to: float) -> None:
        self.bound = max(self.bound, min(to, self.most + 1))
        self.on_bound()
        if self.bound <= self.most < math.inf or self.bound < self.most:
            self.run.budget.check()

    def _enumerate(self) -> Iterator[Program]:
        self.run.credit("enumerate")
        prefixes, outputs = self.prefixes, tuple(self.goal.outputs)
        yield from [()] * (prefixes.root.state == outputs)
        for total in count(1):
            self.raise_bound(total)
            if total > self.most:
                return
            level = []
            for node in prefixes.grow():
                level.append(node)
                if node.state == outputs:
                    yield node.program
                    if total > self.most:
                        return
            prefixes.levels.append(level)

    def _solve(self) -> Iterator[Program]:
        self.run.credit("inference")
        seen = set()
        for program in self._with_lookalikes(self._candidates()) if self.every else self._candidates():
            if cost(program) <= self.most and self.language.size(program) <= self.depth and program not in seen:
                seen.add(program)
                yield program
        self.raise_bound(math.inf)

    def _with_lookalikes(self, programs: Iterator[Program]) -> Iterator[Program]:
        """Some programs stand for dearer ones that the examples cannot tell from them, but other inputs can."""
        widened = set()
        for program in programs:
            yield program
            beginning, last = program[:-1], program[-1] if program else None
            if isinstance(last, Call) and last.form.ignores_list and not beginning:
                for spent in range(1, int(self.most) - last.cost + 1):
                    yield from ((*node.program, last) for node in self.prefixes.level(spent))
            if isinstance(last, Call) and is_far(last) and (beginning, last.form) not in widened:
                widened.add((beginning, last.form))
                state = [apply(beginning, given) or () for given in self.goal.inputs]
                for price in range(last.form.cost, int(self.most) - cost(beginning) + 1):
                    yield from self._each(self.goal.fitting(last.form.each_call(price), state, price), beginning, ())

    def _candidates(self) -> Iterator[Program]:
        forms, goal, root = self.language.forms, self.goal, self.prefixes.root
        yield from [()] * (root.state == tuple(goal.outputs))
        self.raise_bound(1)
        for most in _FIRST_LOOKS if self.language.in_bits and not self.every else ():
            if self.most == math.inf or most + 4 < self.most:
                yield from self._finish_root(_Target(Finisher(forms, goal, most)))
        if not forms or self.most < 1:
            return
        targets = [_Target(Finisher(forms, goal, self.most))]
        # No last step is cheaper, so all programs up to a cost are covered by beginnings this much below it.
        ahead = min(form.cost + LEAST_BITS * bool(form.parameters) for form in forms)
        ahead = min(ahead, min(form.cost for form in forms) + ALWAYS_TRIED // 2)
        for reached in count():
            if reached + ahead > self.most:
                return
            targets += self._guesses(reached)
            for target in targets:
                while target.done < reached - target.behind:
                    target.done += 1
                    yield from self._probe(target.done, target) if target.done else self._finish_root(target)
            yield from self._branches(reached, reached + ahead)
            if reached == _SOLVER_AT or (not reached and self.depth == 1):
                settled = yield from self._by_solver(targets[0].finisher)
                if settled and not self.every:
                    self._unsolved[0] = []
                    if self.depth == 1:
                        return
            yield from self._look_ahead(reached + ahead, targets[0].finisher)
            self.raise_bound(reached + ahead + 1)

    def _guesses(self, reached: int) -> list[_Target]:
        def target(found: Undone, behind: int, thorough: bool) -> _Target:
            goal = self.goal.aiming_at(found[1])
            return _Target(Finisher(self.language.forms, goal, self.most - cost(found[0]), thorough), found[0], behind)

        if self.every or self.depth < 2 or reached not in (_ENDS_FROM, _INVERSES_FROM):
            return []
        if reached == _INVERSES_FROM:
            return [target(found, _INVERSES_BEHIND, False) for found in undone(self.language.forms, self.goal)]
        ends = without_ends(self.language.forms, self.goal)[:_MOST_ENDS]
        return [target(found, _ENDS_BEHIND + 2 * bool(rank), not rank) for rank, found in enumerate(ends)]

    def _finish_root(self, target: _Target) -> Iterator[Program]:
        state, finisher, ending = self.prefixes.root.state, target.finisher, target.ending
        yield from [ending] * (state == tuple(finisher.goal.outputs))
        for solver in finisher.sifted[state[0]]:
            yield from self._each(solver.fits(state, min(finisher.most, self.most - cost(ending))), (), ending)
        yield from self._each(finisher.starting_afresh(state), (), ending)

    def _each(self, calls: Iterable[Call], beginning: Program, ending: Program) -> Iterator[Program]:
        """Some solvers can go on for ever with dearer calls, which only `every` has a use for."""
        for number, call in enumerate(calls):
            if number > 1000 and not self.every and cost(beginning) + call.cost > self.most:
                return
            yield (*beginning, call, *ending)

    def _bound_to_lead(self, key: tuple[int, bool]) -> list[tuple[Call, Action]]:
        found = []
        for call in self.prefixes.calls(*key):
            self.run.budget.check(0.01)
            if action := bound(call, self.goal.inputs[0]):
                found.append((call, action))
        return found

    def _probe(self, total: int, target: _Target) -> Iterator[Program]:
        """The beginnings of exactly this cost. They are run on the lead alone, and not kept."""
        inputs, budget, finisher = self.goal.inputs, self.run.budget, target.finisher
        given, sifted, spent = inputs[0], finisher.sifted, total + cost(target.ending)
        finisher.narrow(self.most - spent)
        for price in range(1, total + 1) if finisher.most > 0 and self.depth > 1 + len(target.ending) else ():
            if not self.language.calls(price):
                continue
            for node in self.prefixes.level(total - price):
                items, steps = node.state[0], self._leads[price, not node.cost] if node.size + 2 <= self.depth else ()
                for start in range(0, len(steps), 64):
                    budget.check()
                    for call, action in steps[start : start + 64]:
                        try:
                            if solvers := sifted[lead := action(items, given)]:
                                state, beginning = _After(node.state, call, inputs, lead), (*node.program, call)
                                for solver in solvers:
                                    yield from self._each(
                                        solver.fits(state, self.most - spent), beginning, target.ending
                                    )
                        except ArithmeticError:
                            continue

    def _look_ahead(self, total: int, finisher: Finisher) -> Iterator[Program]:
        """The last steps that the solvers leave out are tried one by one, each when its cost comes up."""
        forms = self.language.forms
        for spent in range(total - min(form.cost for form in forms) - ALWAYS_TRIED + 1):
            if spent not in self._unsolved:
                self._unsolved[spent] = [(node, self._left_out(node, finisher)) for node in self.prefixes.level(spent)]
            for node, unsolved in self._unsolved[spent]:
                for form in unsolved:
                    if total - spent >= form.cost + ALWAYS_TRIED:
                        calls = form.calls(total - spent) if spent else form.each_call(total)
                        yield from self._each(self.goal.fitting(calls, node.state, total), node.program, ())

    def _left_out(self, node: Node, finisher: Finisher) -> list[Form]:
        self.run.budget.check()
        forms = [
            form
            for form in finisher.unsolved(node.state, self.most - node.cost)
            if not (node.cost and form.ignores_list)
        ]
        return forms if node.size < self.depth else []

    def _branches(self, reached: int, total: int) -> Iterator[Program]:
        for form in self.language.forms if self.depth > 1 else ():
            if isinstance(form, Branch):
                solver = Branches(form, self.goal)
                for spent in range(
                    total - form.cost - LEAST_CONDITION - min(side.cost for side in [form, *form.sides])
                ):
                    for node in self.prefixes.level(spent):
                        yield from self._each(solver.fits(node.state, total - spent, total, total), node.program, ())
                behind = reached - _BRANCHES_BEHIND
                for node in self.prefixes.level(behind) if behind >= 0 and not self.every else ():
                    side = _GUESSED_SIDE - (7 if behind else 0)
                    found = solver.fits(node.state, self.most - behind, side, _GUESSED_CONDITION)
                    yield from self._each(found, node.program, ())

    def _by_solver(self, finisher: Finisher) -> Generator[Program, None, bool]:
        """Z3 fills in the single steps that the examples do not give. It returns whether it left none open."""
        settled = True
        for form in finisher.unsolved(self.prefixes.root.state, self.most):
            if form.cost + ALWAYS_TRIED <= self.most:
                filling = load("solver.encodings.parameters.filling")
                for bone in filling.last_bones(form, self.goal):
                    settled &= yield from filling.fill((bone,), self.goal, lambda: self.most, self.run)
        return settled


def _informative(example: Example) -> tuple[int, int, int]:
    """Long enough to rule most steps out, and no longer."""
    given, wanted = example
    return min(len(set(wanted)), 6) + min(len(set(given)), 6) + (given != wanted) * 3, -abs(len(given) - 7), len(wanted)
