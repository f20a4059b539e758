"""The permutations of positions that keep a type's blocks and lines. A site is a position, or after those a line."""

from collections.abc import Iterator, Sequence
from typing import Any

from solver.core.memo import Memo
from solver.core.run import load


class Symmetry:
    def __init__(self, size: int, blocks: Sequence[Sequence[int]], lines: Sequence[Sequence[int]]) -> None:
        self.size, self._groups = size, [*lines, *blocks]
        self._kinds = ["position"] * size + ["line"] * len(lines) + ["block"] * len(blocks)
        self._orbits = Memo(self._orbits_of)

    def _graph(self, fixed: Sequence[int]) -> Any:
        graph = load("networkx").Graph()
        colours = dict(enumerate(self._kinds))
        for rank, site in enumerate(fixed):
            colours[site] += f" {rank}"
        graph.add_nodes_from((site, {"colour": colour}) for site, colour in colours.items())
        graph.add_edges_from((site, k) for site, group in enumerate(self._groups, self.size) for k in group)
        return graph

    def permutations(self) -> Iterator[tuple[int, ...]]:
        graph = self._graph([])
        for mapping in load("networkx").vf2pp_all_isomorphisms(graph, graph, "colour"):
            yield tuple(mapping[place] for place in range(self.size))

    def _orbits_of(self, key: tuple[str, frozenset[int]]) -> list[list[int]]:
        """Of the sites of one kind, under the symmetries that fix some."""
        kind, fixed, alike = key[0], sorted(key[1]), load("networkx").vf2pp_is_isomorphic
        orbits: list[tuple[Any, list[int]]] = []
        for site in (site for site, own in enumerate(self._kinds) if own == kind):
            graph = self._graph([*fixed, site])
            orbit = next((sites for other, sites in orbits if alike(graph, other, "colour")), None)
            if orbit is None:
                orbits.append((graph, orbit := []))
            orbit.append(site)
        return [sites for _, sites in orbits]

    def weight(self, site: int, chosen: frozenset[int]) -> int:
        """One choice among the orbits that the chosen sites leave, and one within the orbit."""
        orbits = self._orbits[self._kinds[site], chosen]
        return len(orbits) * next(len(orbit) for orbit in orbits if site in orbit)

    def least_weight(self, site: int) -> int:
        """Whatever is chosen before: an orbit only shrinks by splitting."""
        return min(self.weight(site, frozenset()), len(self._orbits[self._kinds[site], frozenset()]) + 1)
