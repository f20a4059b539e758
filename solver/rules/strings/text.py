"""String rules as text that can be read back, in words, and as standalone Python."""

import inspect
import json
import re
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from solver.core import limits
from solver.core.errors import InputError, brief, unknown_name
from solver.rules.strings import stages
from solver.rules.strings.grammar import AGGREGATES, KINDS, OPTIONS, TRANSFORMS, Clause, Rule, Stage, Test

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_STAGE = re.compile(rf'\s*(\w+)\s*(?:\(((?:{_QUOTED}|[^")])*)\))?\s*(\|?)')
_TEST = re.compile(r"(?:mod\s*(\d{1,4000})\s*)?(!=|<=|=|>)\s*(-?\d{1,4000})|is\s+(not\s+)?(prime|square)")
_WORDS = {"end": ("n", "n/2"), "other": ("reverse", "n/2")}
_LEAST = {"other": 1, "size": 2, "place+": 0}


def _types(name: str) -> Any:
    types = KINDS[name].arguments
    return chain(types, repeat(types[-1])) if types and types[-1].endswith("+") else types


def _arguments(stage: Stage) -> list[str]:
    pairs = zip(_types(stage.name), stage.arguments)
    return [json.dumps(value, ensure_ascii=False) if kind.startswith("motif") else str(value) for kind, value in pairs]


def _shown_test(test: Test, negated: bool) -> str:
    if test.sign in ("prime", "square"):
        return f"is {'not ' * negated}{test.sign}"
    if negated and test.modulus == 2:
        return f"mod 2 = {1 - test.value}"
    sign = (">", "<=")[negated] if test.sign == ">" else ("=", "!=")[negated]
    return f"mod {test.modulus} " * bool(test.modulus) + f"{sign} {test.value}"


def show(rule: Rule) -> str:
    def clause(measure: Sequence[Stage], test: Test, negated: bool) -> str:
        shown = (stage.name + f"({', '.join(_arguments(stage))})" * bool(stage.arguments) for stage in measure)
        return f"{' | '.join(shown)} {_shown_test(test, negated)}"

    return f" {rule.joint} ".join(clause(*own) for own in rule.clauses)


def in_words(rule: Rule) -> str:
    parts = []
    for measure, test, negated in rule.clauses:
        subject = "the string"
        for stage in measure:
            shown = _arguments(stage)
            other = "its reverse" if shown == ["reverse"] else f"itself shifted by {''.join(shown)}"
            subject = KINDS[stage.name].words.format(*shown, x=subject, all=", ".join(shown), other=other)
        subject = re.sub(r", plus 0$", "", subject).replace("the sum of the places", "the number of places")
        said = {"mod 2 = 0": "is even", "mod 2 = 1": "is odd", "<= 0": "is at most 0", "> 0": "is above 0"}.get(
            _shown_test(test, negated)
        )
        parts.append(f"{subject} {said or _shown_test(test, negated)}")
        parts[-1] += " (by a probable-prime test above 2^64)" * (test.sign == "prime")
        if measure == (Stage("differs", ("reverse",)), Stage("sum")) and test == Test(">"):
            parts[-1] = f"the string is {'not ' * (not negated)}a palindrome"
    return f", {rule.joint} ".join(parts)


def python(rule: Rule, labels: Sequence[Any]) -> str:
    """A user's text appears in it only as the `repr` of a string."""
    used, parts = dict[Any, None](), []
    for measure, test, negated in rule.clauses:
        value = "list(x)"
        for name, arguments in measure:
            used[function := KINDS[name].function] = None
            value = f"{function.__name__}({', '.join([value, *map(repr, arguments)])})"
        if test.sign in ("prime", "square"):
            used[getattr(stages, test.sign)] = None
            parts.append(f"{'not ' * negated}{test.sign}({value})")
        else:
            parts.append(f"{value} {re.sub('(?<![!<])=', '==', _shown_test(test, negated)).replace('mod', '%')}")
    last = f"def rule(x):\n    return {labels[1]!r} if {f' {rule.joint} '.join(parts)} else {labels[0]!r}\n"
    return "\n\n".join([*(re.sub(r"  # noqa.*", "", inspect.getsource(function)) for function in used), last])


def parse(text: str) -> Rule:
    limits.refuse_above(limits.INVARIANT_CHARACTERS, len(text), "the length of a rule")
    first, rest = _clause(text)
    if not rest:
        return Rule((first,))
    if joint := re.match(r"(and|or)\b", rest):
        second, rest = _clause(rest[joint.end() :])
        if not rest:
            return Rule((first, second), joint[1])
    raise InputError(f"{brief(rest)} cannot follow; a rule is one clause, or two with 'and' or 'or'")


def _clause(text: str) -> tuple[Clause, str]:
    measure = []
    while match := _STAGE.match(text):
        if match[1] not in (known := TRANSFORMS if match[3] else AGGREGATES):
            raise unknown_name("transform" if match[3] else "aggregate", match[1], known)
        measure.append(_stage(match[1], re.findall(rf"{_QUOTED}|[^\s,]+", match[2] or "")))
        text = text[match.end() :]
        if not match[3]:
            break
    if not match or not (test := _TEST.match(text)) or (test[1] and (int(test[1]) < 2 or test[2] not in ("=", "!="))):
        raise InputError(f"expected an aggregate and a test such as sum mod 2 = 1, found {brief(text)}")
    if test[5]:
        return Clause(tuple(measure), Test(test[5]), bool(test[4])), text[test.end() :].strip()
    value, modulus, negated = int(test[3]), int(test[1] or 0), test[2] in ("!=", "<=")
    value, negated = (1, not negated) if (modulus, value) == (2, 0) else (value, negated)
    sign = "mod" if modulus else "=" if test[2] in ("=", "!=") else ">"
    return Clause(tuple(measure), Test(sign, value, modulus), negated), text[test.end() :].strip()


def _stage(name: str, written: list[str]) -> Stage:
    types = KINDS[name].arguments
    several = bool(types) and types[-1].endswith("+")
    if (
        len(written) < len(types)
        or (len(written) > len(types) and not several)
        or (name == "unmatched" and len(written) % 2)
    ):
        raise InputError(f"{name} takes {', '.join(types) or 'no arguments'}")
    arguments = []
    for kind, word in zip(_types(name), written):
        try:
            value = json.loads(word) if word[0] in '"-0123456789' else word
        except ValueError:
            value = None
        if kind.startswith("motif"):
            fine = isinstance(value, str) and value != ""
        elif kind in OPTIONS:
            fine = type(value) in (int, str) and value in OPTIONS[kind]
        else:
            fine = value in _WORDS.get(kind, ()) or (type(value) is int and value >= _LEAST.get(kind, value))
        if not fine:
            raise InputError(f"{name}: {brief(word)} is not a valid {kind.rstrip('+')}")
        arguments.append(value)
    return Stage(name, tuple(arguments))
