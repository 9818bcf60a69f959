"""The hair's ring of shine: streaks round the scalp, as a function of the direction from the head's middle."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.mesh import Mesh, longest_side
from ..common.characters.map_settings import MapSettings
from ..common.characters.probing import scattered
from ..common.characters.roles import Role

STREAKS = 46
FARTHEST = 1.35
"""In the scalp's radii. A bun or a ponytail that stands farther off is not in the ring."""


@dataclass(frozen=True)
class Scalp:
    center: Array
    radius: float

    def angles(self, points: Array) -> tuple[Array, Array]:
        """The turn round it, from -1/2 to 1/2 with 0 towards -Y, and the elevation in degrees."""
        x, y, z = np.moveaxis(points - self.center, -1, 0)
        return np.arctan2(x, -y) / (2 * np.pi), np.degrees(np.arctan2(z, np.hypot(x, y)))

    def nearness(self, points: Array) -> Array:
        return ((FARTHEST - np.linalg.norm(points - self.center, axis=-1) / self.radius) * 8).clip(0, 1)


def scalp_of(mesh: Mesh, roles: Array) -> Scalp | None:
    """The ball that fits the top of the hair. Whatever sticks out of it counts for less in each round."""
    hair, face = (np.flatnonzero(roles == each) for each in (Role.HAIR, Role.FACE))
    if not len(hair):
        return None
    points = scattered(mesh, [hair], np.array([4000]), 0).positions.astype(np.float64)
    top = np.quantile(points[:, 2], 0.98)
    level, is_near = top - 0.6 * np.ptp(points[:, :2], axis=0).min(), np.ones(len(points), bool)
    if len(face):  # Pigtails can outweigh the scalp, so take only what lies close round the head.
        head = mesh.positions[mesh.triangles[face]].reshape(-1, 3)
        middle, reach = (head.min(axis=0) + head.max(axis=0)) / 2, np.ptp(head, axis=0).max()
        level, apart = middle[2], np.abs(points - middle)[:, 0]
        is_near = apart <= max(0.6 * reach, np.quantile(apart, 0.2))
    points = points[is_near]
    upper = points[points[:, 2] >= min(level, np.quantile(points[:, 2], 0.8))]
    middle, size = np.median(upper, axis=0), max(longest_side(upper), 1e-9)
    local = (upper - middle) / size
    center, radius, weights = _refitted(local, np.ones(len(upper)))
    for _ in range(7):
        center, radius, weights = _refitted(local, weights)
    if not 0.1 < radius < 1.5:  # Nothing round: take a ball that it could lie on.
        center, radius = np.array([0, 0, -0.25]), 0.5
    return Scalp(middle + center * size, radius * size)


def _refitted(points: Array, weights: Array) -> tuple[Array, float, Array]:
    terms = np.hstack([2 * points, np.ones((len(points), 1))]) * weights[:, None]
    center = np.linalg.lstsq(terms, np.square(points).sum(axis=1) * weights, rcond=None)[0][:3]
    reach = np.linalg.norm(points - center, axis=1)
    radius = float(np.median(reach))
    return center, radius, 1 / (1 + np.square((reach - radius) / (0.08 * radius + 1e-9)))


def shine(points: Array, scalp: Scalp, settings: MapSettings, seed: int) -> Array:
    """1 in a streak's core, falling to 0 at its edge, so that a shader's threshold can narrow it."""
    if not settings.highlight_width:
        return np.zeros(len(points))
    random = np.random.default_rng(seed)
    lengths = random.uniform(0.3, 0.7, STREAKS) + 0.5 * (np.arange(STREAKS) % 3 == 0)
    lifts, shifts = random.uniform(-0.22, 0.22, STREAKS), random.uniform(-0.2, 0.2, STREAKS)
    turn, elevation = scalp.angles(points)
    along, up = turn * STREAKS, (elevation - settings.highlight_angle) / settings.highlight_width
    values = [0.55 * (1 - abs(up) / 0.2) * (0.75 + 0.25 * np.sin(turn * 14 * np.pi))]
    for nearest in (np.floor(along), np.floor(along) + 1):
        streak = nearest.astype(int) % STREAKS
        across = abs(along - nearest - shifts[streak]) / 0.5
        values.append(1 - across - np.abs((up - lifts[streak] * lengths[streak]) / lengths[streak]) ** 1.4)
    return np.max(values, axis=0).clip(0, 1) * scalp.nearness(points)
