"""A whole model for a task and a cost, with nothing left to add lazily."""

from collections.abc import Sequence
from contextlib import suppress

from solver.core.run import Run
from solver.core.task import Example
from solver.encodings.lists.forward import Forward
from solver.encodings.lists.meeting import Meeting
from solver.encodings.lists.ranks import Ranks, Unsuited, split
from solver.encodings.lists.rows import Memory
from solver.encodings.lists.space import Space
from solver.encodings.lists.thresholds import ChainModel, Track
from solver.encodings.lists.transitions import WordModel
from solver.encodings.lists.value_maps import ValueMaps
from solver.engines.model import Model
from solver.rules.lists.language import Language


def whole_model(language: Language, examples: Sequence[Example], total: int, run: Run) -> Model:
    """Threshold bits for one value map, which is one that fits if any does; or else the transition model."""
    with suppress(Unsuited):
        if language.transparent and not language.filters:
            return _threshold_model(language, examples, total, run)
    word = WordModel(language, total, run)
    for example in examples:
        word.add_example(example)
    return word.model


def _threshold_model(language: Language, examples: Sequence[Example], total: int, run: Run) -> Model:
    ranks, maps = Ranks(examples, exact=True, whole=True), ValueMaps(language.maps, examples, run.budget)
    lines = [(line, offset) for offset in range(total + 1) for line in maps.level(offset)]
    if not lines:
        return Model(f"No value map of cost {total} or less makes the outputs' values", clauses=[[]])
    spaces = [Space(language, ranks, maps, line, offset, run.budget, Memory()) for line, offset in lines]
    space = next((s for s in spaces if Meeting(s, run).attempt(total - s.offset) is not None), spaces[0])
    chain = ChainModel(space, Forward(space), total - space.offset, (0, 0))
    chain.model.title += ", followed by v -> {} * v + {}".format(*space.line)
    for example, codes in enumerate(split(ranks.start, ranks.lengths)):
        for threshold in sorted(set(codes))[1:]:
            for high in (False, True):
                chain.add_track(Track(example, threshold, high))
    return chain.model
