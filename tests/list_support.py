"""Random languages and tasks, and a brute-force search that shares only the steps' interpreters with the product."""

from itertools import product

from hypothesis import strategies as st

from solver import Lists
from solver.core.data import Data
from solver.rules.lists.language import Language, apply, cost

BASE = Lists().language
bounds = st.sampled_from(["", "", "", "1", "2", "3", "-1", "-2", "-3"])
strides = st.sampled_from([1, 1, 1, -1, -1, 2, -2, 3])


def gathers(bounds=bounds):
    slices = st.lists(st.builds("{}:{}:{}".format, bounds, bounds, strides), min_size=1, max_size=3).map(", ".join)
    optional = {"block": st.sampled_from([0, 0, 1, 2, 3]), "min_length": st.sampled_from([0, 0, 2, 3])}
    return st.fixed_dictionaries({"kind": st.just("gather"), "slices": slices}, optional=optional)


def one_of(kind, key, *formulas, **more):
    return st.sampled_from([{"kind": kind, key: formula, **more} for formula in formulas])


sorts = one_of("sort", "descending", False, True) | one_of("fold", "combine", "max(a, v)", "min(v, a)")
increasing_maps = one_of("map", "value", "v + 1", "v - 2", "2 * v", "3 * v + 1", "v")
filters = one_of("filter", "test", "v % 2 == 0", "v > 2", "v != 3", "v % 3", "v < 0 or v > 4")
opaque_steps = st.one_of(
    one_of("map", "value", "-v", "v // 2", "v % 3", "v * v", "abs(v - 2)", "6 // v", "4"),
    one_of("fold", "combine", "a + v", "a - v"),
    one_of("fold", "combine", "a + 1", "a + v", "max(a, v)", start=0),
    one_of("scan", "combine", "a + v", "max(a, v)"),
    one_of("scan", "combine", "a + 1", start=0),
    one_of("filter", "test", "6 % v == 0"),
)
moves = st.one_of(gathers(), gathers(), gathers(bounds | st.sampled_from(["n // 2", "n - 1"])), sorts)


def language_of(*declarations):
    return Language.declared(Data({"steps": {f"s{k}": step for k, step in enumerate(declarations)}}), "random")


def languages_of(steps):
    priced = st.builds(lambda step, price: step | {"cost": price}, steps, st.sampled_from([1, 1, 1, 2]))
    return st.lists(priced, min_size=1, max_size=5).map(lambda declarations: language_of(*declarations))


sublanguages = st.sets(st.sampled_from([step.name for step in BASE.steps]), max_size=12).map(BASE.without)
plain_languages = sublanguages | languages_of(st.one_of(moves, moves, increasing_maps))
languages = st.one_of(
    plain_languages,
    languages_of(st.one_of(moves, increasing_maps, filters)),
    languages_of(st.one_of(moves, increasing_maps, filters, opaque_steps)),
)
numbers = st.sampled_from([st.integers(0, 1), st.integers(-3, 6), st.integers(0, 30), st.integers(2**70, 2**70 + 5)])
input_lists = numbers.flatmap(lambda values: st.lists(st.lists(values, max_size=6).map(tuple), min_size=1, max_size=4))
SMALL_INPUTS = [given for length in range(5) for given in product([-1, 0, 3], repeat=length)]


def programs(language, most, least=0):
    return st.lists(st.sampled_from(language.steps), min_size=least, max_size=most).map(tuple)


@st.composite
def tasks(draw, languages=languages, most=4, spoil=True):
    """A language and examples from one of its programs. Some have one output spoilt."""
    language, inputs = draw(languages), draw(input_lists)
    examples = [(given, given) for given in dict.fromkeys(inputs)]
    for step in draw(programs(language, most, least=1)):
        following = [(given, apply((step,), output)) for given, output in examples]
        if all(output is not None and len(output) < 50 for _, output in following):
            examples = following
    if spoil and examples and not draw(st.integers(0, 3)):
        given, output = examples.pop()
        examples.append((given, tuple(draw(st.permutations(output + given[:1])))[: len(output) or 1]))
    return language, examples


def every_program(language, depth):
    words = (word for length in range(depth + 1) for word in product(language.steps, repeat=length))
    return sorted((word for word in words if cost(word) <= depth), key=cost)


def misses(program, examples):
    return sum(apply(program, given) != wanted for given, wanted in examples)


def least_cost(language, examples, depth):
    goal, levels = tuple(wanted for _, wanted in examples), [{tuple(given for given, _ in examples)}]
    while goal not in levels[-1]:
        if len(levels) > depth:
            return None
        usable = [step for step in language.steps if step.cost <= len(levels)]
        states = {tuple(apply((step,), x) for x in state) for step in usable for state in levels[-step.cost]}
        levels.append({state for state in states if None not in state})
    return len(levels) - 1
