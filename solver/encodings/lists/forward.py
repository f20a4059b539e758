"""The search from the inputs on. Work is put off until a total cost is asked for that could use it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, compress, repeat
from operator import eq

from solver.encodings.lists.lengths import Edge
from solver.encodings.lists.rows import Shelf, chunks, discard_all
from solver.encodings.lists.space import Group, Sieve, Space
from solver.rules.lists.language import Program


class Batch:
    """The states of a group whose cheapest program has exactly some cost.

    `reshaped` are those whose multiset may be new. Each other one has a cheaper twin, and sorting it gives nothing.
    """

    __slots__ = ("cost", "expanded", "group", "reordered", "reshaped", "sieved", "sifted", "sources", "states")
    states: list[bytes]
    reshaped: Shelf
    reordered: Shelf

    def __init__(self, group: Group, cost: int) -> None:
        self.group, self.cost = group, cost
        self.sources: list[tuple[Edge | Sieve, Batch]] = []
        self.sifted: list[bytes] = []
        self.expanded = False
        self.sieved = 0


class Forward:
    def __init__(self, space: Space) -> None:
        self.space = space
        self._tips: dict[int, list[Batch]] = {}
        self._waiting: dict[int, dict[Group, Batch]] = {}
        self._seen: dict[Group, list[tuple[int, dict[bytes, None]]]] = {}
        self._batch(space.start, 0).sifted.append(space.ranks.start)

    def _batch(self, group: Group, cost: int) -> Batch:
        waiting = self._waiting.setdefault(cost, {})
        if group not in waiting:
            waiting[group] = Batch(group, cost)
        return waiting[group]

    def frontier(self, total: int, stops: Callable[[Batch, int], bool]) -> Iterator[Batch]:
        """Batches, one of which every cheapest program of cost `total` passes through after its last filter.

        `stops(batch, cost left)` says whether a batch is to be one of them, or to be searched past. No filter can
        be undone, so the search goes on wherever one may yet remove something.
        """
        space = self.space
        filters = bool(space.language.filters)
        for cost in range(total + 1):
            left = total - cost
            tips, waiting = self._tips.setdefault(cost, []), self._waiting.get(cost, {})
            for group in list(waiting):
                if space.graph.within(group.lengths, left) or (filters and self._sieves(group, left)):
                    tips += self._build(waiting.pop(group))
            for batch in tips:
                sieves = self._sieves(batch.group, left) if filters else ()
                if not batch.expanded:
                    if not left or (not sieves and stops(batch, left)):
                        yield batch
                    else:
                        self._expand(batch)
                for sieve in sieves:
                    if sieve.cost > batch.sieved:
                        self._sift(sieve, batch)
                batch.sieved = left
            if not filters:
                tips[:] = [batch for batch in tips if not batch.expanded]

    def _expand(self, batch: Batch) -> None:
        batch.expanded = True
        lengths, phase, gone = batch.group
        for edge in self.space.graph.edges(lengths):
            group = batch.group if edge.after == lengths else Group(edge.after, phase, gone)
            self._batch(group, batch.cost + edge.cost).sources.append((edge, batch))

    def _sieves(self, group: Group, most: int) -> list[Sieve]:
        return [sieve for sieve in self.space.sieves(group, most) if not sieve.codes <= group.gone]

    def _sift(self, sieve: Sieve, source: Batch) -> None:
        found: dict[Group, list[bytes]] = {}
        for rows in chunks(source.states, sum(source.group.lengths), self.space.budget):
            for group, state in self.space.sift(sieve, source.group, rows.states):
                found.setdefault(group, []).append(state)
        for group, states in found.items():
            batch = self._batch(group, source.cost + sieve.cost)
            batch.sources.append((sieve, source))
            batch.sifted += states

    def _build(self, batch: Batch) -> list[Batch]:
        """The batch with its states, unless none is new."""
        space, seen = self.space, self._seen.setdefault(batch.group, [])
        width = sum(batch.group.lengths)
        # Dictionaries keep their order whatever the hash seed, so ties always break the same way.
        reordered = dict.fromkeys(chain.from_iterable(self._moved(batch, keeping=True)))
        reshaped = dict.fromkeys(chain(batch.sifted, chain.from_iterable(self._moved(batch, keeping=False))))
        discard_all(reshaped, reordered)
        for cost, states in seen:
            if cost <= batch.cost:
                discard_all(reordered, states)
                discard_all(reshaped, states)
        if not reordered and not reshaped:
            return []
        batch.reordered, batch.reshaped = Shelf(list(reordered), width), Shelf(list(reshaped), width)
        batch.states = batch.reshaped.states + batch.reordered.states
        reordered |= reshaped
        seen.append((batch.cost, reordered))
        space.memory.hold(len(batch.states), width)
        return [batch]

    def _moved(self, batch: Batch, keeping: bool) -> Iterator[Iterable[bytes]]:
        """What the moves into a batch give: the states that have a cheaper twin if `keeping`, and else the rest."""
        space = self.space
        for edge, source in batch.sources:
            if isinstance(edge, Sieve):
                continue
            uniform = edge.uniform
            if keeping == (uniform and edge.before == edge.after):
                for rows in source.reshaped.rows(space.budget):
                    yield space.move(edge, rows) if uniform else space.alive(space.move(edge, rows))
            if keeping == uniform and not edge.sorts:
                for rows in source.reordered.rows(space.budget):
                    yield rows.gather(edge.sources) if uniform else space.alive(rows.gather(edge.sources))

    def path(self, batch: Batch, state: bytes) -> Program:
        """The steps that lead to a state."""
        steps: Program = ()
        while batch.sources:
            last, batch, state = self._predecessor(batch, state)
            steps = last + steps
        return steps

    def _predecessor(self, batch: Batch, state: bytes) -> tuple[Program, Batch, bytes]:
        space = self.space
        for edge, source in batch.sources:
            if isinstance(edge, Sieve):
                sifted = space.sift(edge, source.group, source.states)
                for earlier in compress(source.states, map(eq, sifted, repeat((batch.group, state)))):
                    return edge.steps, source, earlier
                continue
            for shelf in (source.reshaped,) if edge.sorts else (source.reshaped, source.reordered):
                for rows in shelf.rows(space.budget):
                    if state in (moved := list(space.move(edge, rows))):
                        return (edge.step,), source, rows.states[moved.index(state)]
        raise AssertionError
