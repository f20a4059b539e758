"""The cheapest rule that may miss a few examples, for any family."""

from collections.abc import Sequence

from solver.core.run import Run
from solver.core.task import Example, contradiction
from solver.families.base import Family, Rule, Search


def cheapest_despite(
    errors: int, family: Family[Rule], examples: Sequence[Example], search: Search[Rule], run: Run
) -> None:
    """Among the cheapest rules that miss at most `errors` examples, one that misses the fewest."""
    known: dict[frozenset[int], Rule] = {}

    def fit(kept: frozenset[int], limit: float, refuted: set[frozenset[int]]) -> Rule | None:
        if kept not in known and kept not in refuted:
            subset = [examples[index] for index in sorted(kept)]
            attempt: Search[Rule] = Search()
            if not contradiction(subset):
                family.cheapest(subset, attempt, run, limit)
            if attempt.rule is None:
                refuted.add(kept)
            else:
                known[kept] = attempt.rule
        return known.get(kept)

    def within(allowed: int, limit: float, refuted: set[frozenset[int]]) -> Rule | None:
        """An example that the rule in hand misses is either fitted or given up, and both are tried."""
        cases: list[tuple[frozenset[int], frozenset[int]]] = [(frozenset(), frozenset())]
        while cases:
            run.budget.check()
            kept, dropped = cases.pop()
            if len(dropped) == allowed:
                kept = frozenset(range(len(examples))) - dropped
            if (rule := fit(kept, limit, refuted)) is None:
                continue
            missed = family.misses(rule, examples)
            if len(missed) <= allowed:
                return rule
            example = next(index for index in missed if index not in dropped)
            cases += [(kept, dropped | {example}), (kept | {example}, dropped)]
        return None

    for limit in family.limits():
        search.lower_bound = limit
        run.budget.report(None, search.lower_bound)
        refuted: set[frozenset[int]] = set()
        allowed = min(errors, len(examples))
        while allowed >= 0 and (rule := within(allowed, limit, refuted)) is not None:
            search.rule = rule
            allowed = len(family.misses(rule, examples)) - 1
        if search.rule is not None:
            return
    search.impossible = f"every rule misses more than {errors} of the examples"
