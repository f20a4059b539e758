"""Seeded list tasks of a known true depth: the cost of their shortest program, not of the one that made them."""

import random

from solver import Lists, VersionSpace
from solver.rules.lists.language import apply, cost

KINDS = ("random", "rearrangement", "late sort")
BASE = Lists().language


def draw_inputs(rng, lengths):
    return [tuple(rng.sample(range(max(20, 3 * length)), length)) for length in lengths]


def shown(program, inputs):
    return [(given, apply(program, given)) for given in inputs]


def shortest(language, examples):
    return language.parse(VersionSpace(Lists(100, language=language), examples).cheapest().rule)


def permuting(language):
    return [step for step in language.moves if not step.sorts and step.length(7) == 7]


def task(kind, depth, seed, language=BASE, lengths=(3, 4, 5, 6)):
    """Random steps are inserted into a shortest program, and it is shortened again, until it costs `depth`.

    A "filtered" task is a random one whose shortest program holds a filter.
    """
    rng = random.Random(f"{kind} {depth} {seed}")
    moves = [step for step in language.moves if not step.sorts and step.length(7) > 1]
    steps = {"rearrangement": permuting(language), "late sort": moves}.get(kind, language.steps)
    special = {"late sort": [step for step in language.steps if step.sorts], "filtered": language.filters}.get(kind)
    while True:
        inputs, program = draw_inputs(rng, lengths), (rng.choice(special),) if special else ()
        for _ in range(6 * depth):
            place = rng.randint(0, len(program))
            longer = (*program[:place], rng.choice(steps), *program[place:])
            examples = shown(longer, inputs)
            if max(len(wanted) for _, wanted in examples) > 4 * max(lengths):
                continue
            longer = shortest(language, examples)
            if cost(program) <= cost(longer) <= depth and (not special or set(special) & set(longer)):
                program = longer
            if cost(program) == depth:
                if kind != "late sort" or any(step.sorts for step in program[depth // 2 :]):
                    return shown(program, inputs)
                break


def deepest():
    """Tasks of true depth 22 on lengths 5 to 8. They take too long to grow, so their shortest programs are listed."""
    names = {"v": "reverse", "l": "rotate_left", "r": "rotate_right", "d": "duplicate", "e": "every_second"}
    names |= {"s": "swap_ends", "p": "pairwise_swap"}
    words = {
        1: "psdsrsverrpvrsdpsplspl",
        2: "lpllllvprsrrplllsprrsr",
        3: "lpllsvpdsespslslsdersp",
        5: "lpdlllsllllpsdevlplpsp",
    }
    for seed, word in words.items():
        program = [BASE.step(names[letter]) for letter in word]
        yield shown(program, draw_inputs(random.Random(seed), (5, 6, 7, 8)))
