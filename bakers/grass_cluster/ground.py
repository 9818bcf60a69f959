"""Where grass can grow, and how densely: a square that tiles, or the top of a mesh."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, blocks, in_threads, normalized
from ...core.errors import InputError
from ...core.mesh import Mesh
from ...core.raster import nearest_triangles
from ...core.sphere import Sphere
from ...core.views import Views
from ..common.fitting.texels import barycentric
from .scatter import scattered

LEAST_SIDE, MOST_SIDE = 512, 2048
"""Of the picture from above that tells which triangle to try."""
FIRST_TRIES, TRIES_AT_ONCE, MOST_TRIES = 1 << 16, 1 << 22, 40_000_000
NEIGHBOURS = ((0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1))


class Spots(NamedTuple):
    heights: Array
    densities: Array
    """From 0, which is also what lies off the ground, to 1."""
    normals: Array


@dataclass(frozen=True)
class Square:
    extent: float
    image: Array | None
    """Densities, with rows from the top."""

    @property
    def bounds(self) -> Array:
        return np.array([[-0.5, -0.5], [0.5, 0.5]]) * self.extent

    def at(self, places: Array) -> Spots:
        up = np.broadcast_to((0.0, 0.0, 1.0), (len(places), 3))
        return Spots(np.zeros(len(places)), _read(self.image, places / self.extent + 0.5), up)


class Terrain:
    """Only what is seen from above counts, so nothing grows on walls or undersides."""

    def __init__(self, mesh: Mesh, weights: Array | None = None, image: Array | None = None) -> None:
        """`weights` are at the mesh's corners. Without UVs, the image is laid over the mesh from above."""
        self.corners, self.normals, self.image = mesh.positions[mesh.triangles], mesh.corner_normals(), image
        self.weights = np.ones(mesh.triangles.shape) if weights is None else weights
        fertile = self.corners[self.weights.max(axis=1) > 0, :, :2].reshape(-1, 2)
        self.bounds = np.array([fertile.min(axis=0), fertile.max(axis=0)])
        sizes = self.bounds[1] - self.bounds[0]
        if sizes.min() <= 1e-6 * sizes.max():
            raise InputError("The ground has no area as seen from above. Turn it so that Z is up.")
        flat = mesh.positions[:, :2]
        self.uvs = next(iter(mesh.uvs.values()), (self.corners[..., :2] - flat.min(axis=0)) / np.ptp(flat, axis=0))
        side = int(np.clip(8 * len(self.corners) ** 0.5, LEAST_SIDE, MOST_SIDE))
        xs, ys = ((np.arange(side) + 0.5) / side * size for size in sizes)
        above = Views(Sphere(np.append(self.bounds[0], 0), 1.0), np.eye(3)[None], xs[None], ys[None])
        self.topmost = nearest_triangles(self.corners, above)[1][0]

    def at(self, places: Array) -> Spots:
        cells = (places - self.bounds[0]) / (self.bounds[1] - self.bounds[0]) * len(self.topmost)
        under, shares = np.full(len(places), -1), np.zeros((len(places), 3))
        for step in NEIGHBOURS:
            left = np.flatnonzero(under < 0)
            columns, rows = (cells[left] + step).astype(np.intp).clip(0, len(self.topmost) - 1).T
            tried = self.topmost[rows, columns]
            left, tried = left[tried >= 0], tried[tried >= 0]
            shares[left] = barycentric(self.corners[tried, :, :2], np.arange(len(tried)), places[left])
            under[left] = np.where(shares[left].min(axis=1) > -1e-9, tried, -1)

        def blended(values: Array) -> Array:
            return np.einsum("pc,pc...->p...", shares, values[under])

        densities = blended(self.weights) * _read(self.image, blended(self.uvs)) * (under >= 0)
        normals = normalized(blended(self.normals))
        return Spots(blended(self.corners[..., 2]), densities, normals * np.where(normals[:, 2:] < 0, -1, 1))


Ground = Square | Terrain


def sown(ground: Ground, count: int, random: np.random.Generator) -> Array:
    """(count, 2) places, as dense as the ground says."""
    if isinstance(ground, Square) and ground.image is None:
        return (scattered(count, random) - 0.5) * ground.extent
    share = len(_tried(ground, FIRST_TRIES, random)) / FIRST_TRIES
    if share * MOST_TRIES < count:
        raise InputError(
            f"Grass can grow on {share:.3%} of the ground's bounds, which is too little to find {count:,} places. "
            "Paint more of it, or cut the ground down to where the grass is, stray faces too."
        )
    found = np.empty((0, 2))
    while len(found) < count:
        tries = min(int(1.03 * (count - len(found)) / share) + 100, TRIES_AT_ONCE)
        found = np.concatenate([found, _tried(ground, tries, random)])
    return found[:count]


def _tried(ground: Ground, tries: int, random: np.random.Generator) -> Array:
    low, high = ground.bounds
    places = low + scattered(tries, random) * (high - low)
    densities = np.concatenate(in_threads(lambda some: ground.at(places[some]).densities, blocks(tries, FIRST_TRIES)))
    return places[random.random(tries) < densities]


def _read(image: Array | None, uvs: Array) -> Array:
    """The texel that each UV lies in. Blending would let grass creep into what is painted black."""
    if image is None:
        return np.ones(len(uvs))
    rows, columns = image.shape
    return image[
        np.floor((1 - uvs[:, 1]) * rows).astype(np.intp) % rows, np.floor(uvs[:, 0] * columns).astype(np.intp) % columns
    ]
