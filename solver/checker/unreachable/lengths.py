"""Which lengths the lists can have on the way to the outputs.

The certificate lists the `live` lengths and a trap: a set that no step leaves and that does not hold the goal. The
trap is some `points` and some `rays`, and a ray t stands for t, t * factor, t * factor^2 and so on.
"""

from collections.abc import Sequence

from solver.checker.review import require
from solver.core.data import Data
from solver.core.run import Run
from solver.core.task import Example, show
from solver.rules.lists.language import Language
from solver.rules.lists.measures import needed_lengths
from solver.rules.lists.steps import Step, Values

_POINTS_BEFORE_A_RAY = 64


def live_lengths(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> set[Values]:
    """Every program that fits stays within these lengths."""
    live, points, rays = ({item.all_of(int) for item in certificate[key].each()} for key in ("live", "points", "rays"))
    factor, needed = certificate["factor"].whole(2), needed_lengths(language, examples)
    start, goal = (tuple(len(example[side]) for example in examples) for side in (0, 1))
    fitting = all(len(item) == len(examples) and min(item, default=0) >= 0 for item in live | points | rays)
    require(fitting, "the certificate needs one length, not negative, for each example")

    def on_ray(lengths: Values) -> bool:
        while lengths not in rays and any(lengths) and not any(length % factor for length in lengths):
            lengths = tuple(length // factor for length in lengths)
        return lengths in rays

    def trapped(lengths: Values) -> bool:
        return lengths in points or on_ray(lengths) or any(map(int.__lt__, lengths, needed))

    def leaves(step: Step, lengths: Values) -> str:
        return f"the step {step.name} leads from the lengths {show(lengths)} out of those in the certificate"

    require(start in live or trapped(start), f"the inputs' lengths {show(start)} are not in the certificate")
    require(not trapped(goal), f"the certificate does not exclude the outputs' lengths {show(goal)}")
    for step in language.steps:
        run.budget.check()
        for lengths in live | points:
            after = _after(step, lengths)
            require(trapped(after) or (after in live and lengths not in points), leaves(step, lengths))
        for ray in rays:
            # Far enough out, and on multiples of its grain, a step's length is affine: slope * k + rest at k * ray.
            gather = step.gather
            steady = (not n or (n > 2 * gather.reach and n % gather.grain == 0) for n in ray) if gather else ()
            require(all(steady) and (not gather or gather.constant), leaves(step, ray))
            first, second = _after(step, ray), _after(step, tuple(2 * length for length in ray))
            require(first == second or second == tuple(2 * length for length in first), leaves(step, ray))
            multiples = [tuple(length * factor**power for length in first) for power in range(_POINTS_BEFORE_A_RAY)]
            covered = (
                trapped(first) if first == second else any(map(on_ray, multiples)) and all(map(trapped, multiples))
            )
            require(covered, leaves(step, ray))
    return live


def _after(step: Step, lengths: Values) -> Values:
    after = [step.length(length) for length in lengths]
    require(None not in after, f"the lengths after {step.name} depend on the values")
    return tuple(length or 0 for length in after)


def check_lengths(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    start, goal = (tuple(len(example[side]) for example in examples) for side in (0, 1))
    require(goal not in live_lengths(certificate, language, examples, run), "the outputs' lengths are listed as live")
    subject, shown = ("length", lambda lengths: lengths[0]) if len(examples) == 1 else ("lengths", show)
    reached = [str(shown(item.value)) for item in certificate["points"].each()]
    reached += [
        f"{shown(item.value)} times a power of {certificate['factor'].value}" for item in certificate["rays"].each()
    ]
    listed = ", ".join(reached[:8]) + (", ..." if len(reached) > 8 else "")
    short = " or to a list too short to hold the output's different values" * any(needed_lengths(language, examples))
    if not reached:
        return "the input is too short to hold the output's different values, and no step adds any"
    return f"from the {subject} {shown(start)}, steps lead only to {listed}{short}, never to {shown(goal)}"
