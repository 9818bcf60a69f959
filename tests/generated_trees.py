"""Seeded trees whose parents, pivots and axes are known, as one shuffled mesh."""

from dataclasses import dataclass

import numpy as np

from bakehouse.core.arrays import Array, normalized
from bakehouse.core.mesh import Mesh

# For the trunk, the branches and the twigs: length, radius at the base, sides and rings.
STEMS = ((10.0, 0.3, 12, 16), (4.0, 0.07, 8, 8), (1.0, 0.018, 6, 4))
LEAF_LENGTH, LEAF_WIDTH = 0.15, 0.08
TAPER = 0.3
"""The radius at a stem's tip, as a share of that at its base."""


@dataclass(frozen=True)
class Tree:
    mesh: Mesh
    of_triangle: Array
    parents: Array
    pivots: Array
    axes: Array
    levels: Array


def generated_tree(
    seed: int,
    counts: tuple[int, int, int] = (50, 500, 4449),
    gap: float = 0.0,
    uvs: bool = True,
    bend: float = 0.15,
    closed: bool = False,
) -> Tree:
    """Each part starts at a random place of a random parent, a fifth of the radius under the bark, at a random angle.

    With `gap`, it starts between half of that and all of it outside the bark. Stems are arcs of up to `bend` radians.
    """
    random = np.random.default_rng(seed)
    pivots, axes, parents = [np.zeros((1, 3))], [np.array([[0.0, 0, 1]])], [np.zeros(1, int)]
    points, quads, owners, corner_uvs, first = [], [], [], [], 0
    for level, count in enumerate((1, *counts)):
        start, along = pivots[level][:, None], axes[level][:, None]
        across = normalized(np.cross(along, random.normal(size=along.shape)))
        if level == 3:
            outline = np.array([(0, -0.5), (0, 0.5), (1, 0.5), (1, -0.5)])
            shape = start + along * outline[:, :1] * LEAF_LENGTH + across * outline[:, 1:] * LEAF_WIDTH
            faces, unwrapped = np.arange(4)[None], (outline[:, ::-1] + np.array([0.5, 0]))[None]
        else:
            stems = _Stems(level, start, along, across, random.uniform(0, bend, (count, 1, 1)))
            shape, faces, unwrapped = stems.tubes(closed)
            hosts = random.integers(count, size=counts[level])
            shares, angles = (
                random.uniform(0.25 if level == 0 else 0.1, 0.98, len(hosts)),
                random.uniform(0, 7, len(hosts)),
            )
            middles, tangents, outward, radii = stems.at(hosts, shares, angles)
            depths = random.uniform(0.5, 1, (len(hosts), 1)) * gap if gap else -0.2 * radii
            pivots.append(middles + outward * (radii + depths))
            leaning = normalized(random.normal(size=outward.shape))
            axes.append(normalized(outward + 0.8 * leaning + 0.3 * tangents))
            parents.append(first + hosts)
        offsets = sum(map(len, points)) + np.arange(count)[:, None, None] * shape.shape[1]
        quads.append((faces + offsets).reshape(-1, 4))
        points.append(shape.reshape(-1, 3))
        owners.append(first + np.repeat(np.arange(count), len(faces)))
        corner_uvs.append(np.tile(unwrapped, (count, 1, 1)))
        first += count
    halves = [[0, 1, 2], [0, 2, 3]]
    triangles, unwrapped = np.concatenate(quads)[:, halves].reshape(-1, 3), np.concatenate(corner_uvs)[:, halves]
    positions = np.concatenate(points).astype(np.float32).astype(np.float64)
    places, order = random.permutation(len(positions)), random.permutation(len(triangles))
    mesh = Mesh(
        positions[np.argsort(places)],
        places[triangles][order],
        {"UVMap": unwrapped.reshape(-1, 3, 2)[order]} if uvs else {},
    )
    truths = (np.concatenate(each) for each in (parents, pivots, axes))
    return Tree(mesh, np.repeat(np.concatenate(owners), 2)[order], *truths, np.repeat(np.arange(4), (1, *counts)))


class _Stems:
    """Tapered arcs. Each array has a row for each stem."""

    def __init__(self, level: int, starts: Array, along: Array, across: Array, bends: Array) -> None:
        self.length, self.radius, self.sides, self.rings = STEMS[level]
        self.starts, self.along, self.across, self.bends = starts, along, across, bends + 1e-6

    def at(self, rows: Array, shares: Array, angles: Array) -> tuple[Array, Array, Array, Array]:
        """The middle, the tangent, the outward direction and the radius at a place on each of these stems."""
        starts, along, across, bends = (each[rows, 0] for each in (self.starts, self.along, self.across, self.bends))
        turns, angles = bends * shares[:, None], angles[:, None]
        middles = starts + self.length / bends * (along * np.sin(turns) + across * (1 - np.cos(turns)))
        tangents = along * np.cos(turns) + across * np.sin(turns)
        side = np.cross(along, across)
        outward = np.cross(side, tangents) * np.cos(angles) + side * np.sin(angles)
        return middles, tangents, outward, self.radius * (1 - (1 - TAPER) * shares[:, None])

    def tubes(self, closed: bool) -> tuple[Array, Array, Array]:
        """All stems' points, and one stem's quads with their UVs."""
        rows, rings, sides = (each.ravel() for each in np.indices((len(self.starts), self.rings, self.sides)))
        middles, _, outward, radii = self.at(rows, rings / (self.rings - 1), sides * 2 * np.pi / self.sides)
        cells = np.indices((self.rings - 1, self.sides)).reshape(2, -1, 1) + np.array([[[0, 0, 1, 1]], [[0, 1, 1, 0]]])
        quads = cells[0] * self.sides + cells[1] % self.sides
        unwrapped = np.stack([cells[1] / self.sides, cells[0] / (self.rings - 1)], axis=-1)
        if closed:  # The sides are even in number, so quads can fill a ring.
            lid = (
                np.arange(self.sides // 2 - 1)[:, None] * np.array([1, 1, -1, -1])
                + np.array([0, 1, -2, -1]) % self.sides
            )
            quads = np.concatenate([quads, lid[:, ::-1], lid + (self.rings - 1) * self.sides])
            unwrapped = np.concatenate([unwrapped, np.zeros((2 * len(lid), 4, 2))])
        return (middles + outward * radii).reshape(len(self.starts), -1, 3), quads, unwrapped


def scores(tree: Tree, of_triangle: Array, parents: Array, pivots: Array, axes: Array) -> dict[str, float]:
    """A true part is matched with the element that holds most of its triangles. Its parent must be that of its own."""
    pairs, counts = np.unique(np.stack([tree.of_triangle, of_triangle]), axis=1, return_counts=True)
    matches = np.empty(len(tree.parents), int)
    matches[pairs[0, np.argsort(counts)]] = pairs[1, np.argsort(counts)]
    is_own = np.bincount(matches)[matches] == 1
    errors = np.linalg.norm(pivots[matches] - tree.pivots, axis=1) * 100
    angles = np.degrees(np.arccos(np.einsum("ij,ij->i", normalized(axes[matches]), tree.axes).clip(-1, 1)))
    return {
        "parents": float((is_own & (parents[matches] == matches[tree.parents])).mean()),
        **{
            name: float(np.median(errors[tree.levels == level]))
            for level, name in ((1, "branch"), (2, "twig"), (3, "leaf"))
        },
        "leaf axis": float(np.median(angles[tree.levels == 3])),
    }
