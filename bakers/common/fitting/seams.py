"""Where to cut a small mesh open. Each cut edge costs a vertex, so there are as few as will let it lie flat.

First it is cut into discs, along a tree and its cotree (Eppstein, 2003). Then seams run on to the vertices where
flattening would change the scale most (Ben-Chen, Gotsman and Bunin, 2008).
"""

from functools import cached_property

import numpy as np

from ....core.arrays import Array, dots, normalized
from ....core.edges import fans, following, patches, twins_of
from ....core.mesh import area_vectors, corner_angles, edge_vectors
from .low import Shape

FLAT = np.cos(np.radians(4))
LARGE_OF_ALL, LARGE_OF_LARGEST = 0.08, 0.55
"""A large flat face has these shares of the whole area, and of the largest face's."""
SADDLE = 0.4
"""The excess of angle round a vertex, in radians."""
EVEN_ENOUGH = 0.07
"""The root mean square of the scale's logarithm at which more seams gain nothing."""


class Surface:
    """Edges are numbered as in `core.edges`. A mask of seams holds both twins, and every open edge."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.twins = twins_of(shape.triangles)
        self.starts, self.ends = shape.triangles.ravel(), shape.triangles[:, [1, 2, 0]].ravel()
        vectors = area_vectors(shape.corners)
        self.areas, self.normals = np.linalg.norm(vectors, axis=1), normalized(vectors)
        self.angles = corner_angles(shape.corners)
        self.lengths = np.linalg.norm(edge_vectors(shape.corners), axis=2).ravel()
        self.is_open = self.twins < 0
        self.bends = dots(np.repeat(self.normals, 3, axis=0), self.normals[self.twins // 3])
        """The cosine between the normals on each edge's two sides."""

    def vertices(self, seams: Array) -> int:
        return int(fans(self.twins, ~seams).max()) + 1

    def borders(self, labels: Array) -> Array:
        """The edges between triangles of different labels."""
        return self.is_open | (np.repeat(labels, 3) != labels[self.twins // 3])

    @cached_property
    def is_manifold(self) -> bool:
        return self.vertices(self.is_open) == len(self.shape.positions)

    @cached_property
    def flat_faces(self) -> Array:
        return patches(self.twins, self.bends > FLAT)

    @cached_property
    def large_faces(self) -> Array:
        """For each triangle, a label from 1 if it is part of a large flat face, else 0."""
        face = self.flat_faces
        areas = np.bincount(face, self.areas)
        # A smooth curve is a chain of flat edges too, but its normals do not add up to its area.
        summed = np.linalg.norm([np.bincount(face, each * self.areas) for each in self.normals.T], axis=0)
        areas *= summed > FLAT * areas
        is_large = areas >= max(LARGE_OF_ALL * self.areas.sum(), LARGE_OF_LARGEST * areas.max())
        return (face + 1) * is_large[face]

    @property
    def rims(self) -> Array:
        """The sharp edges between saddles, as round a window."""
        is_saddle = (self._curvatures < -SADDLE) & ~self._on(self.is_open)
        runs_between = is_saddle[self.starts] & is_saddle[self.ends] & (self.bends < 0.6)
        # An edge through the wall has such edges at both its ends too, but turns inwards.
        opposite = self.shape.positions[self.ends[following(self.twins)]] - self.shape.positions[self.starts]
        is_rim = runs_between & (dots(np.repeat(self.normals, 3, axis=0), opposite) < 0)
        return is_rim & is_rim[self.twins]

    def seams_within(self, forced: Array, whole: Array, most: int) -> Array | None:
        """That make at most this many vertices. `whole` marks triangles that are flat as they are."""
        seams = self._into_discs(forced | self.is_open, np.repeat(whole, 3))
        if self.vertices(seams) > most:
            return None
        roots = self._roots(self._on(seams))
        while (longer := self._lengthened(seams, roots, most)) is not None:
            seams = longer
        return seams

    def _lengthened(self, seams: Array, roots: Array, most: int) -> Array | None:
        """By the path that evens the scale most for each vertex that it costs."""
        is_pinned = self._on(seams) | roots
        free = np.flatnonzero(~is_pinned)
        masses = np.bincount(self.starts, np.repeat(self.areas, 3))[free] / (3 * self.areas.sum())
        green = np.linalg.inv(self._laplacian[np.ix_(free, free)])
        scales: Array = green @ self._curvatures[free]
        if (energy := float(masses @ scales**2)) < EVEN_ENOUGH**2:
            return None
        left = masses @ (scales[:, None] - green * (scales / green.diagonal())) ** 2
        distances = self._distances[:, is_pinned].min(axis=1)
        costs = np.floor(distances[free] + 1e-9)
        # A closed shell's first edge is free. A seam that ends in a saddle would open into an overlap.
        is_possible = (costs <= most - self.vertices(seams) + (not seams.any())) & (scales > 0)
        gains = np.where(is_possible, (energy - left) / costs, 0)
        if gains.max() <= 0:
            return None
        longer, onward, at = seams.copy(), self._toward(distances), int(free[gains.argmax()])
        while not is_pinned[at]:
            longer[[onward[at], self.twins[onward[at]]]] = True
            at = int(self.ends[onward[at]])
        return longer

    def parted(self, seams: Array, first: int, second: int) -> Array:
        """With the shortest seam that puts two triangles of a chart into different ones."""
        joined = np.flatnonzero(~seams)
        here, there = joined // 3, self.twins[joined] // 3
        steps = np.full((2, len(self.areas)), np.inf)
        steps[0, first] = steps[1, second] = 0
        while (steps[:, here] > steps[:, there] + 1).any():
            for row in steps:
                np.minimum.at(row, here, row[there] + 1)
        chart = np.isfinite(steps[0])
        nearness = np.subtract(*np.where(chart, steps, 0))
        sides = [chart & (nearness <= level) for level in np.unique(nearness[chart])[:-1]]
        return min((seams | self.borders(side) for side in sides), key=np.count_nonzero)

    def _on(self, seams: Array) -> Array:
        return np.bincount(self.starts, seams) > 0

    @cached_property
    def _costs(self) -> Array:
        """Of cutting each edge: a vertex, and a little more if it is long or lies flat."""
        return 1 + 0.02 * self.lengths / self.lengths.max() + 0.02 * (self.bends > FLAT)

    @cached_property
    def _distances(self) -> Array:
        table = np.full((len(self.shape.positions),) * 2, np.inf)
        table[self.starts, self.ends] = table[self.ends, self.starts] = self._costs
        np.fill_diagonal(table, 0)
        for via in range(len(table)):
            np.minimum(table, table[via] + table[via, :, None], out=table)
        return table

    @cached_property
    def _curvatures(self) -> Array:
        return 2 * np.pi - np.bincount(self.starts, self.angles.ravel())

    @cached_property
    def _laplacian(self) -> Array:
        weights = np.zeros((len(self.shape.positions),) * 2)
        opposite = np.clip(self.angles[:, [2, 0, 1]].ravel(), 1e-3, np.pi - 1e-3)
        np.add.at(weights, (self.starts, self.ends), 0.5 / np.tan(opposite))
        weights += weights.T
        return np.diag(weights.sum(axis=1) + 1e-6) - weights

    def _roots(self, is_reached: Array) -> Array:
        """The most pointed vertex of each shell that has no seam yet."""
        scores = np.where(np.isfinite(self._distances), self._curvatures.round(6), -np.inf)
        is_first = scores.argmax(axis=1) == np.arange(len(scores))
        return is_first & (self._distances[:, is_reached] == np.inf).all(axis=1)

    def _toward(self, distances: Array) -> Array:
        """For each vertex, the edge that starts its shortest path."""
        order = np.lexsort((distances[self.ends] + self._costs, self.starts))
        return order[np.searchsorted(self.starts[order], np.arange(len(distances)))]

    def _into_discs(self, forced: Array, whole: Array) -> Array:
        is_reached = self._on(forced)
        distances = self._distances[:, is_reached | self._roots(is_reached)].min(axis=1)
        loops = distances[self.starts] + distances[self.ends] + self._costs
        paths = self._toward(distances)[distances > 0]
        loops[paths] = loops[self.twins[paths]] = 0
        # Triangles are joined across the edges whose loops are longest, until each chart is a tree of them.
        leaders, seams = list(range(len(self.areas))), forced | ~whole
        order = np.argsort(-loops, kind="stable")
        order = order[(~forced & (self.twins > np.arange(len(forced))))[order]]
        for edge, twin in zip(order.tolist(), self.twins[order].tolist(), strict=True):
            first, second = edge // 3, twin // 3
            while leaders[first] != first:
                first = leaders[first]
            while leaders[second] != second:
                second = leaders[second]
            if first != second:
                leaders[max(first, second)] = min(first, second)
                seams[edge] = seams[twin] = False
        while (
            is_tip := seams & ~forced & (np.bincount(self.starts, seams.astype(int) + self.is_open)[self.starts] == 1)
        ).any():
            seams[is_tip] = seams[self.twins[is_tip]] = False
        return seams
