"""The model's own shadows under suns from all round, as points that are in them or not."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.deforming import posed_points
from ...core.mesh import Mesh
from ...core.views import spread_directions
from .sampling import sampled
from .shapes import Capsules
from .subject import skin_of

SUNS, POINTS = 48, 4096
SLIGHTEST = 0.25
"""A shadow under this share of the mean one, as of a sheet seen from its edge, has less say."""


class Shadows(NamedTuple):
    """Each is on a plane that faces its sun, with the model in some pose."""

    projections: Array
    """(suns, bones, 2, 4): from a bone's point at rest to the plane."""
    points: Array
    """(2, suns, points), in a random order."""
    is_dark: Array
    """(suns, points)."""
    weights: Array
    """(suns, points): the share of its shadow that each stands for, times their count."""

    def some(self, chosen: slice) -> "Shadows":
        return Shadows(self.projections, self.points[..., chosen], self.is_dark[:, chosen], self.weights[:, chosen])

    def flat_ends(self, capsules: Capsules) -> Array:
        """(2 ends, 2 axes, capsules, suns)."""
        whole = np.concatenate([capsules.ends, np.ones((len(capsules.ends), 2, 1))], axis=2)
        return np.einsum("skij,kej->eiks", self.projections[:, capsules.bones], whole).astype(np.float32)

    def distances(self, capsules: Capsules) -> Array:
        """(capsules, suns, points): from each capsule's shadow, and negative in it."""
        start, end = self.flat_ends(capsules)[..., None]
        _, x, y = from_axis(self.points[:, None], start, end)
        return np.sqrt(x * x + y * y) - capsules.radii.astype(np.float32)[:, None, None]


def from_axis(points: Array, start: Array, end: Array) -> tuple[Array, Array, Array]:
    """How far along a segment its nearest point is, and the way from there. Arrays have X and Y first."""
    (x, y), (dx, dy) = points - start, end - start
    shares = ((x * dx + y * dy) * (1 / (dx * dx + dy * dy + np.float32(1e-12)))).clip(0, 1)
    return shares, x - dx * shares, y - dy * shares


def shadows_of(mesh: Mesh, poses: list[Array], random: np.random.Generator) -> Shadows:
    """With poses, a third of the suns see it at rest."""
    rest = np.tile(np.eye(4), (len(skin_of(mesh).names), 1, 1))
    turns = [rest] * max(len(poses) // 2, 1) + poses
    # A shadow is the same from the opposite side, so half the sky has them all.
    directions = spread_directions(SUNS, 0.0, 1.0)[random.permutation(SUNS)]
    parts = [_under(mesh, pose, directions[at :: len(turns)], random) for at, pose in enumerate(turns)]
    projections, points, is_dark, areas = (np.concatenate(each) for each in zip(*parts, strict=True))
    sizes = (areas * is_dark).mean(axis=1, keepdims=True)
    weights = areas / np.maximum(sizes, SLIGHTEST * sizes.mean() or areas.mean())
    return Shadows(projections, points.transpose(2, 0, 1).astype(np.float32, "C"), is_dark, weights.astype(np.float32))


def _under(mesh: Mesh, pose: Array, directions: Array, random: np.random.Generator) -> tuple[Array, ...]:
    corners = posed_points(mesh, pose)[mesh.triangles]
    axes, *samples = sampled(corners, corners, directions, POINTS, random)
    return axes[:, None] @ pose[:, :3], *samples
