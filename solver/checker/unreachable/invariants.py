"""An invariant holds at the start, is kept by each step and fails at the goal."""

from solver.checker.review import require
from solver.core import limits
from solver.core.data import Data
from solver.core.errors import at
from solver.core.run import Run
from solver.engines import smt
from solver.engines.terms import Formula, test
from solver.rules.lists import expression
from solver.rules.lists.measures import Measures


def check_invariant(certificate: Data, measures: Measures, run: Run) -> str:
    text, variables = certificate["invariant"].of(str), measures.variables
    with at(certificate["invariant"].path):
        invariant = expression.parse(text, variables, limits.INVARIANT_CHARACTERS)
    require(expression.is_total(invariant) and "**" not in text, "the invariant may not divide by a variable or use **")
    holds = expression.function(invariant, variables)
    start, goal = (", ".join(f"{name} = {value}" for name, value in zip(variables, values)) for values in measures[2:4])
    require(holds(measures.start), f"the invariant does not hold at the start, where {start}")
    require(not holds(measures.goal), f"the invariant does not exclude the goal, where {goal}")

    formula = Formula()
    before, after = ({name: formula.variable() for name in variables} for _ in range(2))
    culprit, names = formula.variable(), before | {f"{name}_": value for name, value in after.items()}
    steps = (
        f"(and (= {culprit} {number}) {test(change, names)})" for number, change in enumerate(measures.steps.values())
    )
    formula.require(f"(and {test(invariant, before)} (not {test(invariant, after)}) (or false {' '.join(steps)}))")
    run.credit("smt")
    if (reply := smt.ask(formula.script(), run.budget)) is not None:
        values = smt.values_in(reply)
        state = ", ".join(f"{name} = {values[variable]}" for name, variable in before.items())
        require(False, f"the step {list(measures.steps)[values[culprit]]} does not keep the invariant, from {state}")
    shown = text if len(text) < 200 else "the invariant in the proof"
    return f"for {measures.meaning}, {shown} holds at the start and after every step, but the goal needs {goal}"
