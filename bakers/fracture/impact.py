"""The blow that breaks the object: where it lands, and how the shards leave it."""

from typing import NamedTuple

import bpy  # noqa: F401  # It brings mathutils.
import numpy as np

from ...core.arrays import Array, normalized
from ...core.mesh import Mesh
from ..common.surface_trees import loose_tree
from .shards import Shards

GRAVITY = 9.81
MOST_TRIANGLES = 5_000
REACH = 0.33
"""As a share of the size: where the blow has half its strength."""
MOST_SPIN = 12.0


class Impact(NamedTuple):
    point: Array
    push: Array
    """Into the object, and level. It is shorter the nearer the blow is to the middle."""


def impact_on(mesh: Mesh, shares: tuple[float, ...]) -> Impact:
    """One that is asked for on the bounds lands on the nearest surface. One within them stays where it is."""
    low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
    point, inwards, extents = low + (high - low) * shares, 1 - 2 * np.array(shares), high - low
    if shares[:2] == (0.5, 0.0) and extents[0] < extents[1] / 2:  # A wall is hit on its face, whichever way it runs.
        point, inwards = low + extents * np.array(shares)[[1, 0, 2]], inwards[[1, 0, 2]]
    if abs(inwards).max() == 1:
        corners = mesh.positions[mesh.triangles[:: len(mesh.triangles) // MOST_TRIANGLES + 1]] - low
        tree = loose_tree(corners)
        point = low + np.array(tree.find_nearest((point - low).tolist())[0])
    return Impact(point, inwards * (1, 1, 0))


def thrown(
    shards: Shards, impact: Impact, strength: float, fps: float, random: np.random.Generator
) -> tuple[Array, Array]:
    """Velocities and spins. They grow with the object as the speed of a fall does, so any size scatters alike."""
    spokes = shards.pivots - impact.point
    distances = np.linalg.norm(spokes, axis=1, keepdims=True) / shards.size
    near = 1 / (1 + np.square(distances / REACH))
    # All spreads a little from the impact, so that no neighbour holds another back.
    spread = spokes / shards.size * 0.45 + normalized(spokes) * near * 0.3
    lift = np.array([0, 0, 0.3]) * near
    scatter = random.normal(0, 0.05, spokes.shape) * near
    speed = strength * (GRAVITY * shards.size) ** 0.5
    velocities = speed * (spread + impact.push * near * 0.62 + lift + scatter)
    turns = random.normal(0, 0.16, spokes.shape) * near * speed / np.maximum(shards.radii, 0.03 * shards.size)[:, None]
    rates = np.linalg.norm(turns, axis=1, keepdims=True)
    return velocities, normalized(turns) * np.minimum(rates, min(MOST_SPIN, fps / 2))
