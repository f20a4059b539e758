"""Orderings by name or from a file, and the one place where a question consults one."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from solver.core.data import Data, parse_toml
from solver.core.errors import InputError, at, unknown_name
from solver.core.run import Run, load
from solver.core.task import Example
from solver.families.base import Family
from solver.formats.files import File, parse_json, read_text, write_text
from solver.models.heuristic import Heuristic
from solver.models.ordering import ModelFailed, Ordering, Recorded, Shuffled, usable

NAMES = ("default", "heuristic", "random", "learned", "anthropic", "llama")
_SETTINGS = ("order", "model", "deadline", "format")


def read_order(source: File, model: str | None = None, deadline: float | None = None) -> Ordering | None:
    """By its name, or from recorded scores (.json), a preset (.toml) or weights (.npz). None is the default order."""
    name, given = str(source).lower(), {"model": model, "deadline": deadline}
    if name.endswith(".toml"):
        with at(source):
            return _preset(parse_toml(read_text(source)), os.path.dirname(source), model)
    if name in ("anthropic", "llama"):
        backend = load("solver.models.claude").Claude if name == "anthropic" else load("solver.models.llama").Llama
        return backend(**{key: value for key, value in given.items() if value is not None})  # type: ignore[no-any-return]
    if name == "learned" or (name.endswith(".npz") and model is None):
        return load("solver.models.learned").Learned(model if name == "learned" else str(source))  # type: ignore[no-any-return]
    if model is not None:
        raise InputError(f"the ordering {source} takes no model")
    if name in NAMES:
        return {"default": None, "heuristic": Heuristic(), "random": Shuffled()}[name]
    if name.isalpha() and not os.path.exists(source):
        raise unknown_name("ordering or file", str(source), NAMES)
    with at(source):
        recording = Data(parse_json(read_text(source)))
        recording.get("format", 1).whole(1, 1)
        return Recorded(recording["scores"].of(dict))


def _preset(preset: Data, folder: str, model: str | None) -> Ordering | None:
    preset.refuse_other_settings("preset", _SETTINGS)
    preset.get("format", 1).whole(1, 1)
    name = preset["order"].choice("ordering", NAMES)
    if model is None and "model" in preset.value:
        model = preset["model"].of(str)
        model = model if name == "anthropic" else os.path.join(folder, model)
    if (deadline := preset["deadline"].real() if "deadline" in preset.value else None) is not None and deadline <= 0:
        raise preset["deadline"].error("expected seconds above 0")
    return read_order(name, model, deadline)


def write_scores(path: File, scores: Mapping[str, float]) -> None:
    write_text(path, json.dumps({"format": 1, "scores": scores}, indent=1) + "\n")


def consult(order: Ordering, family: Family[Any], examples: Sequence[Example], run: Run) -> tuple[str, ...]:
    """Leave the scores in the run, and return what the answer should note."""
    candidates = family.candidates()
    try:
        run.scores = usable(order.scores(examples, candidates, run), candidates)
    except ModelFailed as failure:
        return (f"the ordering {order.name} failed, so the default order was used: {failure}",)
    return ()
