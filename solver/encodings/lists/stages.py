"""A normal form: each map and filter stands as early as it commutes, which cuts a program into stages."""

from itertools import chain

from solver.rules.lists.language import Program
from solver.rules.lists.steps import Step

# Maps and filters, or steps that move elements, or one step of any other kind.
Stage = Program


def is_pointwise(step: Step) -> bool:
    return step.kind in ("map", "filter") and step.total


def _commutes(pointwise: Step, move: Step) -> bool:
    assert move.gather
    if pointwise.kind == "filter":
        return move.gather.ignores_position
    return bool(pointwise.affine) or not move.sorts


def stages(program: Program) -> list[Stage]:
    found: list[Stage] = []
    for step in program:
        last = found[-1] if found else ()
        if last and step.gather and last[0].gather:
            found[-1] += (step,)
        elif is_pointwise(step):
            passed = found.pop() if last and last[0].gather else ()
            cut = max((place + 1 for place, move in enumerate(passed) if not _commutes(step, move)), default=0)
            found += [passed[:cut]] if cut else []
            found.append((*found.pop(), step) if found and is_pointwise(found[-1][0]) else (step,))
            found += [passed[cut:]] if passed[cut:] else []
        else:
            found.append((step,))
    return found


def in_order(program: Program) -> Program:
    """The same function, with its steps in the order of its stages."""
    return tuple(chain.from_iterable(stages(program)))
