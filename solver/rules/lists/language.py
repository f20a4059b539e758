"""A language of steps, and programs over it: parsing, printing, pricing and the plain interpreter."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from solver.core import limits
from solver.core.data import Data
from solver.core.errors import InputError, LimitReached, brief, unknown_name
from solver.rules.lists.steps import Step, Values

Program = tuple[Step, ...]


class Language:
    """`removed` are steps of the declaration that programs may not use."""

    def __init__(self, name: str, steps: Sequence[Step], removed: Sequence[Step] = ()) -> None:
        self.name, self.steps, self.removed = name, tuple(steps), tuple(removed)
        self.moves = [step for step in steps if step.gather]
        self.maps = [step for step in steps if step.affine]
        self.filters = [step for step in steps if step.kind == "filter" and step.total]
        # Any other step makes values that the examples do not show, which rules out the search over ranks.
        self.transparent = len(self.moves) + len(self.maps) + len(self.filters) == len(self.steps)

    @classmethod
    def declared(cls, declaration: Data, name: str = "") -> "Language":
        """From the contents of a language file."""
        for key in declaration.of(dict):
            if key not in ("name", "steps", "format"):
                raise declaration.error(unknown_name("setting of a language", key, ["name", "steps"]))
        declaration.get("format", 1).whole(1, 1)
        steps = declaration["steps"]
        limits.refuse_above(limits.LANGUAGE_STEPS, len(steps.of(dict)), "the number of steps")
        for key in steps.value:
            if not (key.isascii() and key.isidentifier()) or key.lower() == "identity":
                raise steps.error(f"{brief(key)} cannot name a step; use letters, digits and _, and not 'identity'")
        declared = [Step(key, steps[key], rank) for rank, key in enumerate(steps.value)]
        return cls(declaration.get("name", name).of(str), declared)

    def declaration(self) -> dict[str, Any]:
        return {"name": self.name, "steps": {step.name: step.declaration for step in self.steps}}

    def __str__(self) -> str:
        without = f" without {', '.join(step.name for step in self.removed)}" if self.removed else ""
        return f"the language {self.name}{without}"

    def without(self, names: Iterable[str]) -> "Language":
        dropped = {self.whole().step(name) for name in names if name.strip().lower() not in ("", "identity")}
        removed = sorted(dropped.union(self.removed), key=lambda step: step.rank)
        return Language(self.name, [step for step in self.steps if step not in dropped], removed)

    def whole(self) -> "Language":
        """With the removed steps put back."""
        return Language(self.name, sorted(self.steps + self.removed, key=lambda step: step.rank))

    def step(self, name: str) -> Step:
        by_name = {step.name: step for step in self.steps}
        loose = {known.lower(): step for known, step in by_name.items()}
        if step := by_name.get(name.strip()) or loose.get(re.sub(r"[\s-]+", "_", name.strip().lower())):
            return step
        if any(step.name == name.strip() for step in self.removed):
            raise InputError(f"the step {name.strip()} has been removed from the language")
        raise unknown_name("step", name.strip(), [*by_name, "identity"])

    def parse(self, text: str) -> Program:
        """`reverse | increment`, read left to right."""
        names = re.split(r"\|>?|->|→", text)
        limits.refuse_above(limits.RULE_STEPS, len(names), "the number of steps in a rule")
        if not all(map(str.strip, names)):
            raise InputError(f"a step is missing in {brief(text)}; the empty rule is 'identity'")
        steps = {name: self.step(name) for name in dict.fromkeys(names) if name.strip().lower() != "identity"}
        return tuple(steps[name] for name in names if name in steps)

    def bits(self, program: Program) -> float:
        """A prefix-free code: each unit of cost is one choice among the steps and "stop"."""
        return (cost(program) + 1) * math.log2(len(self.steps) + 1)


def cost(program: Program) -> int:
    return sum([step.cost for step in program])


def show(program: Program) -> str:
    return " | ".join(step.name for step in program) or "identity"


def apply(program: Program, values: Values) -> Values | None:
    """None where the program is undefined."""
    try:
        for step in program:
            if len(values) > 1000 and step.gather and step.gather.length(len(values)) > limits.LIST_LENGTH:
                raise LimitReached(f"a list grew beyond the limit of {limits.LIST_LENGTH:,} elements")
            values = step.apply(values)
    except ArithmeticError:
        return None
    return values


def python(program: Program) -> str:
    body = "".join(f"    x = {step.python()}  # {step.name}\n" for step in program)
    imports = "    from itertools import accumulate\n\n" if "accumulate(x" in body else ""
    return f"def rule(x):\n{imports}    x = list(x)\n{body}    return x\n"


def as_values(given: Any) -> Values:
    """A list of whole numbers. A lone number or Boolean is a list of one."""
    items = tuple(given) if isinstance(given, tuple | list | range) else (given,)
    if set(map(type, items)) <= {int}:
        return items
    for item in items:
        if not hasattr(item, "__index__"):
            raise InputError(f"expected a list of whole numbers, found {brief(item)}")
    return tuple(map(int, items))
