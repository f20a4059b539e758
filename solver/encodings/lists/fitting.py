"""Every fitting program up to a cost, for rivals and counting.

States are layered by exact cost and never merged across layers, so every program is a path. The paths that reach
the outputs are then walked, leaving out any that holds a run of steps proved equal to an earlier one.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple, Protocol

from solver.core.run import Run
from solver.core.task import Example
from solver.encodings.lists.backward import TooHeavy
from solver.encodings.lists.equality import fingerprint, proved_equal
from solver.encodings.lists.join import matches
from solver.encodings.lists.ranks import Ranks, Unsuited
from solver.encodings.lists.rows import Memory, chunks
from solver.encodings.lists.space import Group, Space
from solver.encodings.lists.value_maps import ValueMaps
from solver.rules.lists.language import Language, Program, apply, cost

_WORTH_A_JOIN = 24


class Transition(NamedTuple):
    """`steps` take each of `sources` to the one of `results` in the same place, which belongs to `group`."""

    steps: Program
    cost: int
    group: Any
    sources: Sequence[Any]
    results: Sequence[Any]


class Terrain(Protocol):
    start: tuple[Hashable, Hashable]
    goal: Hashable
    offset: int

    def onwards(self, group: Any, states: list[Any], left: int, total: int) -> Iterable[Transition]: ...

    def finish(self, group: Any) -> Program: ...


class Rewrites:
    """Runs of steps that are proved equal to an earlier one: cheaper, or shorter, or first in the language's order.

    The earliest program for each function holds none, so leaving them out loses no function.
    """

    def __init__(self, alphabet: Sequence[Any]) -> None:
        self.alphabet = frozenset(alphabet)
        self._earliest: dict[int, Program] = {}
        self._known: dict[Program, bool] = {}
        for word in [(), *((step,) for step in alphabet)]:
            self._earliest.setdefault(fingerprint(word), word)

    def redundant(self, word: Program, run: Run) -> bool:
        """Whether the word ends in such a run."""
        if word not in self._known:
            self._known[word] = (len(word) > 1 and self.redundant(word[1:], run)) or self._replaceable(word, run)
        return self._known[word]

    def _replaceable(self, word: Program, run: Run) -> bool:
        key = fingerprint(word)
        other = self._earliest[key] = min(word, self._earliest.get(key, word), key=_order)
        return other != word and proved_equal(word, other, run)


def _order(word: Program) -> tuple[int, int, list[int]]:
    return cost(word), len(word), [step.rank for step in word]


class Fitting:
    """It remembers the rewrites that it has proved, which hold for every task in the language."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._rewrites: dict[bool, Rewrites] = {}

    def programs(self, examples: Sequence[Example], limit: int, run: Run) -> Iterator[Program]:
        """At least one fitting program for each function, the cheapest first."""
        language = self.language
        try:
            ranked = language.transparent and run.engine != "enumerate"
            ranks = Ranks(examples, bool(language.filters)) if ranked else None
        except Unsuited:
            ranks = None
        if bool(ranks) not in self._rewrites:
            self._rewrites[bool(ranks)] = Rewrites(language.moves if ranks else language.steps)
        maps, memory = ValueMaps(language.maps, examples, run.budget), Memory()
        terrains: list[Terrain] = [] if ranks else [_Values(language, examples, run)]
        for total in range(limit + 1):
            run.budget.check()
            if ranks:
                terrains += [
                    _Ranks(Space(language, ranks, maps, line, total, run.budget, memory)) for line in maps.level(total)
                ]
            for terrain in terrains:
                for program in _paths(terrain, total - terrain.offset, self._rewrites[bool(ranks)], run):
                    if all(apply(program, given) == wanted for given, wanted in examples):
                        yield program


def _paths(terrain: Terrain, total: int, rewrites: Rewrites, run: Run) -> Iterator[Program]:
    live = _live_edges(terrain, total)
    stack: list[tuple[int, Any, Any, Program, Program]] = []
    if terrain.start[1] in live.get((0, terrain.start[0]), ()):
        stack.append((0, *terrain.start, (), ()))
    while stack:
        run.budget.check()
        spent, group, state, program, word = stack.pop()
        if spent == total:
            yield program + terrain.finish(group)
        for steps, price, following, result in live[spent, group][state]:
            longer = word + steps if steps[-1] in rewrites.alphabet else ()
            if not longer or not rewrites.redundant(longer, run):
                stack.append((spent + price, following, result, program + steps, longer))


def _live_edges(terrain: Terrain, total: int) -> dict[tuple[int, Any], dict[Any, list[Any]]]:
    """For each cost and group, the states from which the goal lies at exactly `total`, with the edges that lead on."""
    layers: list[dict[Any, dict[Any, None]]] = [{} for _ in range(total + 1)]
    layers[0][terrain.start[0]] = {terrain.start[1]: None}
    taken, memory = [], Memory()
    for spent in range(total):
        for group, states in layers[spent].items():
            for edge in terrain.onwards(group, list(states), total - spent, total):
                if spent + edge.cost == total:
                    sources = [source for source, result in zip(edge.sources, edge.results) if result == terrain.goal]
                    edge = edge._replace(sources=sources, results=[terrain.goal] * len(sources))
                if edge.results:
                    memory.hold(len(edge.results), 2 * _size(edge.results[0]))
                    layers[spent + edge.cost].setdefault(edge.group, {}).update(dict.fromkeys(edge.results))
                    taken.append((spent, group, edge))
        layers[spent] = {}
    live: dict[tuple[int, Any], dict[Any, list[Any]]]
    live = {(total, group): {terrain.goal: []} for group, states in layers[total].items() if terrain.goal in states}
    for spent, group, (steps, price, following, sources, results) in reversed(taken):
        if onward := live.get((spent + price, following)):
            for source, result in compress(zip(sources, results), map(onward.__contains__, results)):
                live.setdefault((spent, group), {}).setdefault(source, []).append((steps, price, following, result))
    return live


def _size(state: Any) -> int:
    return len(state) if isinstance(state, bytes) else sum(4 * len(values) + 24 for values in state)


class _Values:
    """Tuples of lists, under every step: what an enumerator does."""

    offset = 0

    def __init__(self, language: Language, examples: Sequence[Example], run: Run) -> None:
        self.steps, self.budget = language.steps, run.budget
        self.start: tuple[Hashable, Hashable] = None, tuple(example.input for example in examples)
        self.goal: Hashable = tuple(example.output for example in examples)

    def onwards(self, group: Any, states: list[Any], left: int, total: int) -> Iterable[Transition]:
        for start in range(0, len(states), 512):
            for step in self.steps:
                self.budget.check()
                sources, results = [], []
                for state in states[start : start + 512] if step.cost <= left else ():
                    try:
                        results.append(tuple(map(step.apply, state)))
                    except ArithmeticError:
                        continue
                    sources.append(state)
                yield Transition((step,), step.cost, None, sources, results)

    def finish(self, group: Any) -> Program:
        return ()


class _Ranks:
    """Ranks under moves and filters. In the second half, only states that the backward search knows go on."""

    def __init__(self, space: Space) -> None:
        self.space, self.offset, self.finish = space, space.offset, space.finish
        self.start: tuple[Hashable, Hashable] = space.start, space.ranks.start
        self.goal: Hashable = space.goal

    def onwards(self, group: Group, states: list[bytes], left: int, total: int) -> Iterable[Transition]:
        space = self.space
        sieves = space.sieves(group, left)
        settled = all(sieve.codes <= group.gone for sieve in sieves)
        if settled and not space.graph.within(group.lengths, left):
            return
        if settled and 2 * left <= total + 1 and len(states) > _WORTH_A_JOIN:
            states = self._joined(group, states, left)
        for rows in chunks(space.alive(states), sum(group.lengths), space.budget):
            for edge in space.graph.edges(group.lengths):
                if edge.cost <= left and (not settled or space.graph.within(edge.after, left - edge.cost)):
                    following = Group(edge.after, group.phase, group.gone)
                    yield Transition((edge.step,), edge.cost, following, rows.states, list(space.move(edge, rows)))
            for sieve in sieves:
                parts: dict[Group, list[tuple[bytes, bytes]]] = {}
                for state, (following, result) in zip(rows.states, space.sift(sieve, group, rows.states)):
                    parts.setdefault(following, []).append((state, result))
                for following, pairs in parts.items():
                    yield Transition(sieve.steps, sieve.cost, following, *zip(*pairs))

    def _joined(self, group: Group, states: list[bytes], left: int) -> list[bytes]:
        try:
            levels = [level for cost in range(left + 1) if (level := self.space.backward.level(group.lengths, cost))]
        except TooHeavy:
            return states
        found = (matched for level in levels for matched, _, _ in matches(states, len(states), level, self.space))
        return list(dict.fromkeys(state for matched in found for state in matched))
