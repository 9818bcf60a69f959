"""A wooded valley to put in the fog, with the bake's light in its vertex colours.

It runs along +Y, and is seen from a knoll at the origin.
"""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Array, normalized
from ...core.height_grid import between_texels, slopes_of
from ...core.mesh import Mesh, area_vectors, grid_quads, halved
from ...core.noise import tiling_noise
from .lights import Light

DEPTH, REACH = 95.0, 1500.0
"""Of its floor under the knoll, and of its land from there, in metres."""
TEXELS, SPOKES, RINGS, TREES = 512, 420, 170, 14_000
MEADOW, WOOD, ROCK = np.array([(0.13, 0.17, 0.04), (0.035, 0.065, 0.025), (0.2, 0.18, 0.16)])


class Valley:
    def __init__(self, skylight: Callable[[Array], Array], sun: Light) -> None:
        """`skylight` gives the colour of a white surface from its normals."""
        self.skylight, self.sun, self.random = skylight, sun, np.random.default_rng(5)
        x, y = np.meshgrid(*[np.linspace(-REACH, REACH, TEXELS)] * 2)
        crests = sum(0.47**octave * (0.8 - abs(self._noise(110 / 2**octave))) for octave in range(5))
        aside = abs(x - 130 * np.sin(y / 170) - 40)
        rise = (1 - np.exp(-((aside / 400) ** 1.6))) * np.clip(np.hypot(x, y) / 500, 0, 1)
        land = rise * (135 + 42 * crests) + np.clip(y - 700, 0, 600) * (0.2 + 0.05 * crests) + 3 * crests - DEPTH
        knoll = np.exp(-np.maximum(np.hypot(x, y) - 8, 0) / 55)
        self.heights, self.woods = land * (1 - knoll) - 0.15 * knoll, self._noise(24, octaves=3)

    def meshes(self) -> list[Mesh]:
        return [self._ground(), self._trees()]

    def _ground(self) -> Mesh:
        """Its rings widen with distance, and its spokes are densest down the valley."""
        share = np.linspace(-1, 1, SPOKES)
        turns, radii = np.pi * (0.35 * share + 0.65 * share**5), REACH * np.linspace(0, 1, RINGS)[:, None] ** 1.6
        points = self._on_ground(np.dstack([radii * np.sin(turns), radii * np.cos(turns)]).reshape(-1, 2))
        triangles, normals = halved(grid_quads(RINGS - 1, SPOKES - 1)[:, [0, 3, 2, 1]]), self._normals(points)
        wooded = self._wooded(points, normals)[:, None]
        bare = np.clip((0.8 - normals[:, 2:]) * 7 + (points[:, 2:] - 60) / 90 * (points[:, 2:] > 60), 0, 1)
        albedo = (MEADOW * (1 - wooded) + WOOD * wooded) * (1 - bare) + ROCK * bare
        albedo = albedo * self.random.uniform(0.88, 1.12, (len(points), 1))
        return painted(points, triangles, (albedo * self._light(normals, self._sunlit(points)))[triangles])

    def _trees(self) -> Mesh:
        """Firs of three cones."""
        turns = self.random.normal(0, 0.6, 3 * TREES)
        radii = 70 + 1100 * self.random.random(3 * TREES) ** 1.15
        roots = self._on_ground(np.column_stack([np.sin(turns), np.cos(turns)]) * radii[:, None])
        roots = roots[self.random.random(len(roots)) < self._wooded(roots, self._normals(roots))][:TREES]
        around = np.linspace(0, 2 * np.pi, 5)
        rim = np.column_stack([np.cos(around), np.sin(around), 0 * around])
        cones = [
            [rim[side] * width + (0, 0, foot), rim[side + 1] * width + (0, 0, foot), (0, 0, tip)]
            for width, foot, tip in ((0.23, 0.05, 0.62), (0.17, 0.35, 0.82), (0.11, 0.62, 1.0))
            for side in range(4)
        ]
        fir, sizes = np.array(cones), self.random.uniform(7, 15, (len(roots), 1, 1, 1))
        light = self._light(normalized(area_vectors(fir)), self._sunlit(roots + np.array([0, 0, 8]))[:, None])
        shades = self.random.uniform(0.7, 1.5, (len(roots), 1, 1, 1)) * np.array([0.6, 0.6, 1.3])[:, None]
        points = (roots[:, None, None] + fir * sizes).reshape(-1, 3)
        colors = (WOOD * light[:, :, None] * shades).reshape(-1, 3, 3)
        return painted(points, np.arange(len(points)).reshape(-1, 3), colors)

    def _light(self, normals: Array, sunlit: Array) -> Array:
        facing = np.maximum(normals @ self.sun.toward, 0) * sunlit
        return self.skylight(normals) + self.sun.color / np.pi * facing[..., None]

    def _sunlit(self, points: Array) -> Array:
        """With a soft edge, by how far under the land's outline the sun is."""
        clearance = np.ones(len(points))
        for distance in np.geomspace(10, 900, 20):
            passed = points + self.sun.toward * distance
            clearance = np.minimum(clearance, (passed[:, 2] - self._at(self.heights, passed)) / distance)
        return np.clip(clearance * 20 + 0.7, 0, 1)

    def _wooded(self, points: Array, normals: Array) -> Array:
        suits = self._at(self.woods, points) + 0.55 - np.maximum(points[:, 2] - 15, 0) / 30
        return np.clip(suits * 2.5, 0, 1) * (normals[:, 2] > 0.7)

    def _normals(self, points: Array) -> Array:
        # These rows run up Y, where those of a height grid run down.
        east, south = (self._at(each, points) for each in slopes_of(self.heights, 2 * REACH / TEXELS))
        return normalized(np.column_stack([-east, south, np.ones(len(points))]))

    def _on_ground(self, places: Array) -> Array:
        return np.column_stack([places, self._at(self.heights, places)])

    def _at(self, grid: Array, points: Array) -> Array:
        columns, rows = np.clip(points[:, :2] / (2 * REACH) + 0.5, 0, 1).T * (TEXELS - 1)
        return between_texels(grid, rows, columns)

    def _noise(self, wavelength: float, octaves: float = 0.5) -> Array:
        return tiling_noise((TEXELS, TEXELS), wavelength, self.random, octaves)


def painted(points: Array, triangles: Array, colors: Array) -> Mesh:
    """`colors` are RGB at the corners."""
    return Mesh(points, triangles, colors={"Light": np.insert(colors, 3, 1.0, axis=2)})
