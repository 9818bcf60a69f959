"""Lays charts flat, in metres. Points of the plane are complex numbers.

A least-squares conformal map (Lévy and others, 2002) is the start. It is then made as rigid as possible (Liu and
others, 2008), with more weight on the triangles that get squashed.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....core.arrays import Array, blocks
from ....core.edges import fans, following, patches
from ....core.groups import group_argmax
from ....core.raster import runs
from .outlines import cross
from .seams import Surface

RIGID_ROUNDS, OPENING_ROUNDS = 4, 6
THINNEST = 0.1
"""No triangle may be squashed to less of its width."""
OPENING, OUTLINE_WEIGHT = 0.14, 6.0
"""How much of each inward turn of an outline a round straightens, and how firmly."""


class Flat(NamedTuple):
    places: Array
    """Of each corner."""
    stretch: float
    """The root mean square of its logarithm."""
    crossing: tuple[int, int] | None
    """Two triangles of a chart that lie over each other."""


def flattened(surface: Surface, seams: Array, most_stretch: float) -> Flat | None:
    """None if a triangle folds over, or the stretch is too great. It has a crossing only if that cannot be helped."""
    fan, charts = fans(surface.twins, ~seams), patches(surface.twins, ~seams)
    lengths, areas = surface.lengths.reshape(-1, 3), np.maximum(surface.areas, 1e-30)
    own = np.stack([0 * areas, lengths[:, 0], lengths[:, 2] * np.exp(1j * surface.angles[:, 0])], axis=1)
    # On a triangle, the map is `turn * z + skew * conj(z)`, and both are linear in its corners' places.
    slopes = 1j * (own[:, [2, 0, 1]] - own[:, [1, 2, 0]]) / (4 * areas[:, None])
    skews = np.zeros((len(areas), fan.max() + 1), complex)
    np.put_along_axis(skews, fan.reshape(-1, 3), slopes, axis=1)
    turns, shares = skews.conj(), areas / areas.sum()
    anchor = 1e-9 * np.eye(skews.shape[1]) / areas.sum()
    largest = turns[group_argmax(charts, areas, charts.max() + 1)]
    places = np.linalg.solve(turns.T * shares @ skews + largest.conj().T @ largest + anchor, largest.conj().sum(axis=0))
    weights, crossed, outline = shares, None, _Outline(fan, seams)
    for step in range(RIGID_ROUNDS + OPENING_ROUNDS + 1):
        turn, skew = turns @ places, np.abs(skews @ places)
        longest, shortest = np.abs(turn) + skew, np.maximum(np.abs(turn) - skew, 0.05)
        stretch = float(np.sqrt(shares @ (np.log(longest + 1e-9) ** 2 + np.log(shortest) ** 2) / 2))
        if step >= RIGID_ROUNDS or stretch < 0.01:
            if stretch > most_stretch:
                break
            if shortest.min() > THINNEST:
                flat = Flat(places[fan], stretch, overlap(places[fan], seams, charts))
                if not flat.crossing:
                    return flat
                crossed = crossed or flat
        weights = np.sqrt(weights * shares) / np.minimum(shortest, 1.0) if step else shares
        system, pull = 2 * (turns.T * weights @ skews).real, skews.T @ (weights * np.exp(1j * np.angle(turn)))
        if step >= RIGID_ROUNDS:
            firmness = OUTLINE_WEIGHT / areas.sum()
            system += firmness * outline.edges.T @ outline.edges
            pull += firmness * outline.edges.T @ outline.opened(places)
        places = np.linalg.solve(system + anchor, pull)
    return crossed


class _Outline:
    """The charts' outer edges. Straightening their inward turns parts the two sides of a slit."""

    def __init__(self, fan: Array, seams: Array) -> None:
        self.fan, outer = fan, np.flatnonzero(seams)
        self.starts, self.ends = fan[outer], fan[following(outer)]

    @cached_property
    def edges(self) -> Array:
        """Gives them from the places."""
        unit = np.eye(self.fan.max() + 1)
        return unit[self.ends] - unit[self.starts]

    @cached_property
    def loops(self) -> list[Array]:
        leaving, loops = {start: edge for edge, start in enumerate(self.starts.tolist())}, []
        while leaving:
            loop = [leaving.popitem()[1]]
            while (end := int(self.ends[loop[-1]])) in leaving:
                loop.append(leaving.pop(end))
            loops.append(np.array(loop))
        return loops

    def opened(self, places: Array) -> Array:
        corners = places[self.fan].reshape(-1, 3)
        angles = np.angle((corners[:, [2, 0, 1]] - corners) * (corners[:, [1, 2, 0]] - corners).conj())
        turns, edges = np.pi - np.bincount(self.fan, np.abs(angles).ravel())[self.starts], self.edges @ places
        for loop in self.loops:
            inward, outward = np.maximum(-turns[loop], 0), np.maximum(turns[loop], 0)
            if outward.sum() > inward.sum():  # Else it is the rim of a hole.
                change = np.cumsum(OPENING * (inward - outward * inward.sum() / outward.sum()))
                edges[loop] *= np.exp(1j * (change - change.mean()))
        return edges


def overlap(places: Array, seams: Array, charts: Array) -> tuple[int, int] | None:
    """Two triangles of one chart whose outer edges cross."""
    edges = np.flatnonzero(seams)
    edges = edges[np.argsort(charts[edges // 3], kind="stable")]
    chart, starts = charts[edges // 3], places[edges]
    along, later = places[following(edges)] - starts, np.arange(1, len(edges) + 1)
    counts = np.searchsorted(chart, chart, "right") - later
    for some in blocks(len(edges), 256):
        first, second = runs(later[some], counts[some])
        first += some.start
        turn, apart = cross(along[first], along[second]), starts[second] - starts[first]
        turn[np.abs(turn) < 1e-6 * np.abs(along[first] * along[second])] = np.inf
        shares = np.stack([cross(apart, along[second]), cross(apart, along[first])]) / turn
        for at in np.flatnonzero((np.abs(shares - 0.5) < 0.5 - 1e-4).all(axis=0))[:1]:
            return int(edges[first[at]] // 3), int(edges[second[at]] // 3)
    return None
