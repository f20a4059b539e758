"""Any language as one automaton for each example, on a shared word. See encodings/transitions.md.

It is complete for steps of every kind and values of any size, and slow: each example's own lists are listed.
"""

from collections.abc import Sequence

from solver.core.loop import refine
from solver.core.run import Run
from solver.core.task import Example
from solver.encodings.lists.rows import Memory
from solver.engines.model import TRUE, Model
from solver.engines.solve import Session
from solver.rules.lists.language import Language, Program, apply
from solver.rules.lists.steps import Step, Values


class WordModel:
    def __init__(self, language: Language, total: int, run: Run) -> None:
        self.total, self.run, self.memory = total, run, Memory()
        self.model = model = Model(f"A program of cost {total}, as a word that each example's automaton accepts")
        model.tuning = "linearization_level:0 cp_model_probing_level:0 symmetry_level:0"
        self.choices = [
            {step: model.boolean() for step in language.steps if spent + step.cost <= total} for spent in range(total)
        ]
        if run.scores:  # The language's steps are in their order.
            model.order = [chosen for choices in self.choices for chosen in choices.values()]
            model.tuning += " search_branching:FIXED_SEARCH"
        stops = [TRUE, *model.booleans(total)]
        for spent, choices in enumerate(self.choices):
            model.exactly_ones.append([~stops[spent], *choices.values()])
            model.clauses += [[~chosen, stops[spent + step.cost]] for step, chosen in choices.items()]

    def add_example(self, example: Example) -> None:
        layers: list[dict[Values, list[tuple[Step, Values | None]]]] = [{} for _ in range(self.total + 1)]
        layers[0][example.input] = []
        for spent, choices in enumerate(self.choices):
            for values, edges in layers[spent].items():
                self.run.budget.check()
                self.memory.hold(len(choices), 8 * len(values))
                edges += [(step, apply((step,), values)) for step in choices]
                for step, result in edges:
                    if result is not None:
                        layers[spent + step.cost].setdefault(result, [])
        # Only lists from which this example's output can still be reached get a variable.
        holds: dict[tuple[int, Values | None], int] = {(self.total, example.output): TRUE}
        for spent in reversed(range(self.total)):
            for values, edges in layers[spent].items():
                self.run.budget.check()
                onward = {step: holds.get((spent + step.cost, result)) for step, result in edges}
                if useful := [(self.choices[spent][step], to) for step, to in onward.items() if to is not None]:
                    here = holds[spent, values] = self.model.boolean()
                    self.model.clauses.append([~here, *(chosen for chosen, _ in useful)])
                    self.model.clauses += [[~here, ~chosen, to] for chosen, to in useful]
        self.model.clauses.append([holds.get((0, example.input), ~TRUE)])

    def decode(self, values: Sequence[int]) -> Program:
        steps, spent = [], 0
        while spent < self.total:
            steps.append(next(step for step, chosen in self.choices[spent].items() if values[chosen]))
            spent += steps[-1].cost
        return tuple(steps)


class Transitions:
    def __init__(self, language: Language, examples: Sequence[Example], run: Run) -> None:
        self.language, self.run = language, run
        self.examples = sorted(examples, key=lambda example: len(example.input))
        self.used: list[Example] = []

    def attempt(self, total: int) -> Program | None:
        word = WordModel(self.language, total, self.run)
        for example in self.used:
            word.add_example(example)
        session = Session(word.model, self.run)

        def propose() -> Program | None:
            values = session.decide()
            return None if values is None else word.decode(values)

        def refute(program: Program) -> bool:
            for example in self.examples:
                if apply(program, example.input) != example.output:
                    self.used.append(example)
                    word.add_example(example)
                    return True
            return False

        return refine(propose, refute, self.run.budget)
