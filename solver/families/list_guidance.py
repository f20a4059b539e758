"""How a list search follows an ordering: favourite steps come first, and get a short search of their own."""

from collections.abc import Callable, Mapping, Sequence

from solver.core.run import Run
from solver.core.task import Example
from solver.families.base import Family, Search
from solver.rules.lists.language import Language, Program

# The favourites hold this share of the scores. Their search gets little work where the main one is anytime too.
_SHARE, _WORK, _WORK_IF_ANYTIME, _DEEPEST = 0.97, 5000, 300, 12


def in_order(language: Language, scores: Mapping[str, float]) -> Language:
    return language.restricted(sorted(language.steps, key=lambda step: -scores[step.name]), language.removed)


def try_favourites(
    over: Callable[[Language], Family[Program]],
    language: Language,
    examples: Sequence[Example],
    search: Search[Program],
    run: Run,
    most: float,
) -> None:
    """It may leave a first fit in `search`, but never a bound. `language` is in order."""
    scores, size = [run.scores[step.name] for step in language.steps], 0
    while size < len(scores) and sum(scores[:size]) < _SHARE * sum(scores):
        size += 1
    if search.rule is not None or run.engine == "enumerate" or not 0 < size < len(scores):
        return
    side, attempt = (
        run.aside(work=_WORK_IF_ANYTIME if language.in_bits else _WORK),
        Search[Program](any_fit_will_do=True),
    )
    side.scores = {}
    with side.until_limit():
        family = over(language.without([step.name for step in language.steps[size:] if not step.parts]))
        family.cheapest(examples, attempt, side, most if language.in_bits else min(most, _DEEPEST))
    if attempt.rule is not None:
        search.rule, search.first_fit_seconds = attempt.rule, run.seconds
        run.absorb(side)
