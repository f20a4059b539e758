"""Why moving elements cannot turn the inputs into the outputs. Here the outputs hold the inputs' own values."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, permutations, product

from solver.checker.review import require
from solver.checker.unreachable.lengths import live_lengths
from solver.core.data import Data
from solver.core.errors import LimitReached
from solver.core.run import Run, load
from solver.core.task import Example, show
from solver.rules.lists.language import Language
from solver.rules.lists.steps import Step, Values

_MOST_ASSIGNMENTS = 5000
_MOST_CELLS = 30_000_000


def check_order(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    """Moving and sorting commute with marking the values from a threshold up, and marking more never unmarks."""
    thresholds = certificate["thresholds"].all_of(int)
    require(len(examples) == len(thresholds) == 2, "this argument needs two examples, each with a threshold")
    (few, few_after), (many, many_after) = (
        [[value >= threshold for value in side] for side in example] for example, threshold in zip(examples, thresholds)
    )
    require(len(few) == len(many) and all(map(bool.__le__, few, many)), "the inputs' marks are not nested")
    require(not all(map(bool.__le__, few_after, many_after)), "the outputs' marks are nested too")
    return (
        f"wherever {show(examples[0].input)} is at least {thresholds[0]}, {show(examples[1].input)} is at least "
        f"{thresholds[1]}; moving and sorting keep that so, but it is not so of the outputs"
    )


def check_positions(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    """Without a sort, a program reads fixed positions at each length; with one, it outputs fixed ranks."""
    by_length: dict[int, list[Example]] = {}
    for example in examples:
        by_length.setdefault(len(example.input), []).append(example)
    moved = ranked = None
    for length, group in by_length.items():
        inputs, outputs = (set(zip(*side)) for side in zip(*group))
        moved = length if not outputs <= inputs else moved
        ordered = sorted(outputs)
        ranked = length if any(list(row) != sorted(row) for row in zip(*ordered)) else ranked
    require(moved is not None, "one choice of positions gives all outputs of each length")
    reason = f"no choice of positions gives the outputs for all the inputs of length {moved}"
    if not any(step.sorts for step in language.moves):
        return f"{reason}, and no step sorts"
    require(ranked is not None, "a program that sorts is not ruled out")
    return f"{reason}, and after a sort the outputs for length {ranked} would all rise and fall in the same places"


def check_survivors(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    """A step that sorts keeps every value or one extreme, so it suffices that no other step drops an element."""
    for step in language.moves:
        if (gather := step.gather) and not step.sorts:
            require(gather.constant, f"the slices of {step.name} depend on the length")
            # Beyond these lengths, a longer list only repeats the pattern in its middle.
            for length in range(2 * gather.reach + 3 * gather.grain + 1):
                run.budget.check(length / 100)
                require(len(_reads(step, length)) == length, f"{step.name} drops an element of a list of {length}")
    for given, wanted in examples:
        if given and set(wanted) not in (set(given), {min(given)}, {max(given)}):
            return f"the steps keep all the values of {show(given)} or only an extreme one, and the output does neither"
    require(False, "each output holds all of its input's values, or only the least or greatest")
    raise AssertionError


def check_copies(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    live = live_lengths(certificate["lengths"], language, examples, run)
    for place, (given, wanted) in enumerate(examples):
        reads = [(lengths[place], _reads(step, lengths[place])) for step, lengths in _live_steps(language, live)]
        before, after = Counter(given), Counter(wanted)
        if all(max(read.values(), default=0) < 2 for _, read in reads) and (extra := after - before):
            return f"no step on the way copies an element, but {show(given)} has too few of the value {min(extra)}"
        uniform = all(len({read[cell] for cell in range(length)}) < 2 for length, read in reads)
        if uniform and any(after[value] * len(given) != count * len(wanted) for value, count in before.items()):
            return f"every step on the way keeps the values of {show(given)} in proportion, and the output does not"
    require(False, "the steps can change how often each value occurs")
    raise AssertionError


def check_states(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    live = live_lengths(certificate["lengths"], language, examples, run)
    steps = {lengths: [step for step, _ in _live_steps(language, live, lengths)] for lengths in live}
    count = exhaust(examples, lambda state: steps.get(tuple(map(len, state)), []), run)
    return f"moving elements leads to only {count:,} states of useful lengths, and none of them is the output"


def exhaust(examples: Sequence[Example], steps_at: Callable[[tuple[Values, ...]], Sequence[Step]], run: Run) -> int:
    """The number of reachable states, none of which may be the goal."""
    start, goal = (tuple(example[side] for example in examples) for side in (0, 1))
    seen, queue, cells = {start}, [start], 0
    for state in queue:
        require(state != goal, "the outputs can be reached")
        width = sum(map(len, state)) + 10
        run.budget.check(width / 20)
        if (cells := cells + width) > _MOST_CELLS:
            raise LimitReached("too many states to list")
        for step in steps_at(state):
            try:
                following = tuple(map(step.apply, state))
            except ArithmeticError:
                continue
            if following not in seen:
                seen.add(following)
                queue.append(following)
    return len(seen)


def check_group(certificate: Data, language: Language, examples: Sequence[Example], run: Run) -> str:
    """The steps that matter are sorts and permutations. After the last sort, the permutations form a group."""
    live = live_lengths(certificate["lengths"], language, examples, run)
    lengths = tuple(len(example.input) for example in examples)
    require(
        live == {lengths} and lengths == tuple(len(example.output) for example in examples), "the lengths can change"
    )
    steps, sizes = [step for step, _ in _live_steps(language, live)], sorted(set(lengths))
    require(all(len(_reads(step, size)) == size for step in steps for size in sizes), "a step is not a permutation")
    require(any(sizes), "there is nothing to permute")
    sympy = load("sympy.combinatorics")
    run.credit("schreier-sims")

    def cells(lists: Sequence[Values]) -> list[tuple[int, Values]]:
        """Examples of one length move together, so a position holds all their values."""
        groups = ((size, [values for values in lists if len(values) == size]) for size in sizes)
        return [(size, cell) for size, group in groups for cell in zip(*group)]

    def moved(step: Step) -> list[int]:
        return [sum(sizes[:k]) + source for k, size in enumerate(sizes) for source in step.apply(tuple(range(size)))]

    generators = [sympy.Permutation(moved(step)) for step in steps if not step.sorts]
    group = sympy.PermutationGroup(generators or [sympy.Permutation(sum(sizes) - 1)])
    inputs, goal = [example.input for example in examples], cells([example.output for example in examples])
    for start in [inputs, *([step.apply(given) for given in inputs] for step in steps if step.sorts)]:
        for assignment in _assignments(cells(start), goal):
            run.budget.check()
            require(not group.contains(sympy.Permutation(assignment)), "the rearrangement is in the group")
    names = ", ".join(step.name for step in steps if not step.sorts) or "no steps"
    even_sorted = ", even after a sort" * any(step.sorts for step in steps)
    return (
        f"on the lengths {show(sizes)}, {names} generate a group of {group.order():,} rearrangements, "
        f"and none of them gives the outputs{even_sorted}"
    )


def _assignments(start: Sequence[object], goal: Sequence[object]) -> Iterator[list[int]]:
    """Each way in which the goal's positions can read the start's."""
    if Counter(start) != Counter(goal):
        return
    sources, readers = (
        [[p for p, cell in enumerate(side) if cell == kind] for kind in dict.fromkeys(start)] for side in (start, goal)
    )
    if math.prod(math.factorial(len(group)) for group in sources) > _MOST_ASSIGNMENTS:
        raise LimitReached("too many ties to try each assignment")
    for choice in product(*map(permutations, sources)):
        yield [source for _, source in sorted(zip(chain(*readers), chain(*choice)))]


def _live_steps(language: Language, live: set[Values], only: Values | None = None) -> Iterator[tuple[Step, Values]]:
    for lengths, step in product(live if only is None else [only], language.moves):
        if tuple(map(step.length, lengths)) in live:
            yield step, lengths


def _reads(step: Step, length: int) -> Counter[int]:
    assert step.gather
    require(length < 10**6, "a live length is too large to check")
    return Counter(step.gather.sources(length))
