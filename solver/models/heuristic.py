"""The paper's cheap features: a candidate scores by how well its own effects match the examples'."""

from collections.abc import Mapping, Sequence
from typing import Any

from solver.core.run import Run
from solver.core.task import Example
from solver.models.ordering import Candidate, Ordering

_EXAMPLES = 16


def effects(examples: Sequence[Example]) -> set[str]:
    """What happens in at least half of the examples."""
    seen: list[str] = []
    for given, wanted in (shown := examples[:_EXAMPLES]):
        known, same_size = set(given) >= set(wanted), len(given) == len(wanted)
        ranks = [sorted(range(len(side)), key=side.__getitem__) for side in (given, wanted)]
        ordered = len(set(wanted)) > 2 and sorted(given) not in (list(given), list(given[::-1]))
        facts = {
            "longer": len(wanted) > len(given),
            "shorter": len(wanted) < len(given),
            "single": len(wanted) == 1 < len(given),
            "moved": same_size and ranks[0] != ranks[1],
            "larger": not known and max(wanted) > max(given, default=0),
            "smaller": not known and min(wanted) < min(given, default=0),
            "even": not known and not any(value % 2 for value in wanted),
            "ascending": ordered and list(wanted) == sorted(wanted),
            "descending": ordered and list(wanted) == sorted(wanted, reverse=True),
            "largest": wanted == (max(given, default=0),),
        }
        seen += [name for name, holds in facts.items() if holds]
    return {name for name in seen if 2 * seen.count(name) >= len(shown)}


def _characters(examples: Sequence[Example]) -> set[str]:
    """The kinds of character in some strings."""
    symbols = set().union(*(given for given, _ in examples[:_EXAMPLES]))
    return {"bit" if s in "01" else "digit" if s.isdigit() else "letter" if s.isalpha() else "sign" for s in symbols}


class Heuristic(Ordering):
    name = "heuristic"

    def scores(self, examples: Sequence[Example], candidates: Sequence[Candidate], run: Run) -> Mapping[str, Any]:
        if examples and isinstance(examples[0].input, str):
            ours = _characters(examples)
            return {name: len(ours & _characters(own)) / len(ours | _characters(own)) for name, own in candidates}
        observed, found = effects(examples), {}
        # A rearrangement is hard to see once the length has changed.
        hidden = {"moved"} if observed & {"longer", "shorter"} else set()
        for name, own in ((name, effects(shown)) for name, shown in candidates):
            explained = len(own & observed)
            found[name] = (
                (1 - 0.8 * 0.5**explained) * 0.2 ** len(own - observed - hidden) / (2 if own == {"moved"} else 1)
            )
        return found
