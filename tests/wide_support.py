"""Small random languages with parameters, and tasks in them."""

from functools import cache

from hypothesis import strategies as st

from solver import Lists
from solver.core.data import Data
from solver.rules.lists.language import Language, apply

WIDE = Lists(language="wide").language
OF_USERS = {
    "line": {"kind": "map", "parameters": {"a0": "..", "b0": "-3..3"}, "value": "a0 * v + b0"},
    "clip": {"kind": "map", "parameters": {"top": "2..40"}, "value": "min(v, top) // (n - 2)"},
    "between": {"kind": "filter", "parameters": {"lo": "..", "hi": ".."}, "test": "lo < v and v < hi"},
    "share": {"kind": "map", "parameters": {"k": ".."}, "value": "k // v"},
    "sparse": {"kind": "filter", "parameters": {"k": "1.."}, "test": "i % k == 0", "value": "v + k"},
    "nearest": {"kind": "sort", "parameters": {"k": ".."}, "key": "abs(v - k)", "descending": True},
    "horner": {"kind": "fold", "parameters": {"k": "0.."}, "combine": "a * k + v", "start": "k"},
    "half": {"kind": "gather", "parameters": {"k": "..-1"}, "slices": "n // 2::k, input[:1]"},
    "wrap": {"kind": "gather", "parameters": {"items": "list"}, "slices": "items, 1:, items", "min_length": 1},
    "steps": {"kind": "generate", "parameters": {"k": "0..5"}, "length": "k", "value": "i * k"},
}
DECLARED = WIDE.declaration()
STEPS = DECLARED["steps"] | {name: step | {"cost": 6} for name, step in OF_USERS.items()}


@cache
def language_of(*names):
    return Language.declared(Data(DECLARED | {"name": "small", "steps": {name: STEPS[name] for name in names}}))


languages = st.lists(st.sampled_from(list(STEPS)), min_size=1, max_size=4, unique=True).map(lambda s: language_of(*s))
_values = st.sampled_from([st.integers(0, 2), st.integers(-3, 6), st.integers(0, 30)])
lists = _values.flatmap(lambda values: st.lists(values, max_size=6).map(tuple))


def calls(language, dearest):
    """Each form is as likely as any other, however many calls it has."""

    def of(form):
        prices = [price for price in range(form.cost, min(form.cost + 17, dearest + 1)) if form.calls(price)]
        return (
            st.sampled_from(prices).flatmap(lambda price: st.sampled_from(form.calls(price))) if prices else st.none()
        )

    return st.sampled_from(language.forms).flatmap(of)


@st.composite
def programs(draw, language, bits):
    program = []
    while len(program) < 3 and (call := draw(calls(language, bits))):
        program.append(call)
        bits -= call.cost
    return tuple(program)


@st.composite
def tasks(draw, bits):
    language = draw(languages)
    program, inputs = draw(programs(language, bits + 3)), draw(st.lists(lists, min_size=1, max_size=4, unique=True))
    outputs = [apply(program, given) for given in inputs]
    examples = [(given, output) for given, output in zip(inputs, outputs) if output is not None and len(output) < 30]
    return language, examples or [((1,), (2, 3))]
