"""The ways to write a program, as a graph. Probes only suggest them: whatever is chosen is then proved."""

from collections.abc import Iterator
from itertools import product

from solver.core.budget import Budget
from solver.core.errors import LimitReached
from solver.core.memo import Memo
from solver.encodings.lists.equality import PROBES
from solver.rules.lists.language import Language, Program, apply, cost
from solver.rules.lists.steps import Step, Values

LONGEST_MACRO, LONGEST_LITERAL = 4, 8
_LONGEST_WINDOW, _MOST_WORDS, _MOST_CELLS, _ROUNDS, _NODES_A_STEP, _EDGES_A_NODE = 3, 4000, 2000, 2, 4, 4
_MOST_FUNCTIONS = 300_000
Outputs = tuple[Values | None, ...]


class Functions:
    """Numbers for what programs do on the probes. The identity is 0."""

    def __init__(self, language: Language, budget: Budget) -> None:
        self.budget, self._outputs = budget, list[Outputs | None]([tuple(PROBES)])
        self._numbers = {self._outputs[0]: 0}
        self.after = Memo(self._after, 2**62)
        self.cheapest: dict[int, list[Program]] = {}
        for length in range(_LONGEST_WINDOW + 1):
            for word in product(language.steps, repeat=length) if len(language.steps) ** length <= _MOST_WORDS else ():
                if all(part in self.cheapest.get(self.of(part), ()) for part in (word[:-1], word[1:]) if word):
                    self.note(word)

    def _after(self, key: tuple[int, Step]) -> int:
        self.budget.check(0.2)
        before, outputs = self._outputs[key[0]], None
        if before and sum(len(values or ()) for values in before) <= _MOST_CELLS:
            outputs = tuple([None if values is None else apply((key[1],), values) for values in before])
        if outputs is None or outputs not in self._numbers:
            self._numbers[outputs] = len(self._outputs)
            self._outputs.append(outputs)
            if len(self._outputs) > _MOST_FUNCTIONS:
                raise LimitReached("the corpus has too many different parts")
        return self._numbers[outputs]

    def of(self, word: Program, number: int = 0) -> int:
        for step in word:
            number = self.after[number, step]
        return number

    def note(self, word: Program) -> None:
        """Keep it if no word that acts alike is cheaper."""
        words = self.cheapest.setdefault(self.of(word), [word])
        if cost(word) < cost(words[0]):
            words.clear()
        if not words or (cost(word) == cost(words[0]) and word not in words):
            words.append(word)


class Rewritings:
    """A node is what a beginning of the program does, and each path from 0 to `end` may be the same function."""

    def __init__(self, program: Program, functions: Functions) -> None:
        self.program, self.functions, self.end = program, functions, functions.of(program)
        self.edges: dict[int, dict[Step, int]] = {0: {}}
        self._add(0, program)
        for _ in range(_ROUNDS):
            for start, _, word in list(self._paths(_LONGEST_WINDOW)):
                for other in functions.cheapest.get(functions.of(word), ()):
                    if len(self.edges) <= _NODES_A_STEP * len(program) and cost(other) <= cost(word):
                        self._add(start, other)

    def _add(self, node: int, word: Program) -> None:
        for step in word:
            if len(self.edges[node]) > _EDGES_A_NODE and word is not self.program:
                return
            self.edges[node][step] = following = self.functions.after[node, step]
            self.edges.setdefault(node := following, {})

    def _paths(self, longest: int) -> Iterator[tuple[int, int, Program]]:
        paths: list[tuple[int, int, Program]] = [(node, node, ()) for node in self.edges]
        for _ in range(longest):
            self.functions.budget.check(0.01 * len(paths))
            paths = [
                (start, to, (*word, step))
                for start, at, word in paths
                for step, to in self.edges[at].items()
                if to != at
            ]
            yield from paths

    def stretches(self) -> Iterator[tuple[int, int, Program]]:
        """What a macro could stand for: a short path, or a longer part of the program as it was written."""
        yield from (path for path in self._paths(LONGEST_MACRO) if len(path[2]) > 1)
        node = 0
        for place, step in enumerate(self.program):
            for stop in range(place + LONGEST_MACRO + 1, min(place + LONGEST_LITERAL, len(self.program)) + 1):
                yield node, self.functions.of(self.program[place:stop], node), self.program[place:stop]
            node = self.functions.after[node, step]
