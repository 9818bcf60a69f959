"""Where the Voronoi cells have their centres: within the solid, and closer together near the impact."""

import numpy as np

from ...core.arrays import Array
from ...core.mesh import longest_side
from .solid import RAYS, Solid

TRIES = 3
"""A site is the loneliest of this many. More would give a honeycomb, and fewer give splinters."""


def sites_in(solid: Solid, count: int, impact: Array, focus: float, random: np.random.Generator) -> Array:
    stretches, size = solid.columns.stretches(RAYS, random), longest_side(solid.mesh.positions)
    drawn = 8 * TRIES * count + 2000
    if len(stretches.volumes):
        picks = random.choice(len(stretches.volumes), drawn, p=stretches.volumes / stretches.volumes.sum())
        pool = stretches.starts[picks] + stretches.vectors[picks] * random.uniform(0.02, 0.98, (drawn, 1))
    else:  # Wires so fine that every ray missed them.
        pool = solid.mesh.positions[random.choice(solid.mesh.triangles.ravel(), drawn)]
    pool += random.normal(0, 1e-4 * size, pool.shape)  # Sites on one ray would be in line.
    densities = (np.linalg.norm(pool - impact, axis=1) / size + 0.08) ** (-3 * focus)
    tried = random.choice(drawn, (count, TRIES), replace=False, p=densities / densities.sum())
    sites = np.full((count, 3), 1e3 * size) + impact
    for index, own in enumerate(tried):
        gaps = np.square(pool[own, None] - sites[: max(index, 1)]).sum(axis=-1).min(axis=1)
        sites[index] = pool[own[(gaps * densities[own] ** (2 / 3)).argmax() if index else 0]]
    return sites
