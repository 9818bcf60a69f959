"""Lays charts flat, in metres. Points of the plane are complex numbers.

A least-squares conformal map (Lévy and others, 2002) is the start. It is then made as rigid as possible (Liu and
others, 2008), with more weight on the triangles that get squashed.
"""

import numpy as np

from ....core.arrays import Array, blocks
from ....core.edges import following
from ....core.groups import group_argmax
from ....core.raster import runs
from .outlines import cross
from .seams import Surface

ROUNDS = 8
THINNEST = 0.12
"""No triangle may be squashed to less of its width."""


def flattened(surface: Surface, fan: Array, charts: Array) -> tuple[Array, float] | None:
    """Each corner's place, and the root mean square of the stretch's logarithm. None if a triangle folds over."""
    lengths, areas = surface.lengths.reshape(-1, 3), surface.areas
    own = np.stack([0 * areas, lengths[:, 0], lengths[:, 2] * np.exp(1j * surface.angles[:, 0])], axis=1)
    # On a triangle, the map is `turn * z + skew * conj(z)`, and both are linear in its corners' places.
    slopes = 1j * (own[:, [2, 0, 1]] - own[:, [1, 2, 0]]) / (4 * np.maximum(areas, 1e-30)[:, None])
    skews = np.zeros((len(areas), fan.max() + 1), complex)
    np.put_along_axis(skews, fan.reshape(-1, 3), slopes, axis=1)
    turns, shares = skews.conj(), areas / areas.sum()
    anchor = 1e-9 * np.eye(skews.shape[1]) / areas.sum()
    largest = turns[group_argmax(charts, areas, charts.max() + 1)]
    system = turns.T * shares @ skews + largest.conj().T @ largest + anchor
    places, best = np.linalg.solve(system, largest.conj().sum(axis=0)), None
    weights = shares
    for step in range(ROUNDS + 1):
        turn, skew = turns @ places, np.abs(skews @ places)
        longest, shortest = np.abs(turn) + skew, np.abs(turn) - skew
        if shortest.min() > THINNEST:
            stretch = float(np.sqrt(shares @ (np.log(longest) ** 2 + np.log(shortest) ** 2) / 2))
            best = (places[fan], stretch) if best is None or stretch < best[1] else best
            if stretch < 1e-3:
                break
        weights = np.sqrt(weights * shares) / np.clip(shortest, 0.05, 1.0) if step else shares
        system = 2 * (turns.T * weights @ skews).real + anchor
        places = np.linalg.solve(system, skews.T @ (weights * np.exp(1j * np.angle(turn))))
    return best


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
