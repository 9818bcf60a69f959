"""The light's angle at which each point of a head falls into shadow, for light that goes round its left.

The edge comes from smoothed normals. The nose casts its shadow ahead of it, and a triangle on the far cheek lags.
Angles are in degrees here, and lengths in half widths of the head.
"""

import numpy as np

from ...core.arrays import Array
from ...core.height_grid import between_texels
from ...shading.library.face import MARGIN
from .profile import BESIDE, Nose, Profile
from .scan import BEARINGS, HEIGHTS, Scan, bearings_of, scan_of
from .settings import Settings
from .smoothing import softened, weights

FINE_HEIGHTS, FINE_BEARINGS = np.linspace(90, -90, 181), np.linspace(-180, 180, 361)
SLOWEST = 0.45
"""The least that the light turns while the edge moves by one degree. Less would let the edge leap over a flat cheek."""
KNEE = 12.0
"""What would be dark under a light in front falls within these degrees instead, and likewise at the back."""
PROFILE_SIDE = 384
LAG, FADE, STEEPNESS = 8.0, 14.0, 900.0
"""The triangle is whole until the edge is LAG past it, and gone FADE later. Outside, the angle falls this steeply."""
CORNER = 0.02
"""The radius of the triangle's corners."""
DELAYS = (0, 0.05, 0.15, 0.3, 0.6), (180, 42, 25, 11, 0)
"""At these shares of its height, the nose casts so much later than it would."""
ROUNDING = 4.0
"""Where two shadows meet, over this many degrees."""


class Pattern:
    def __init__(self, corners: Array, scan: Scan, settings: Settings) -> None:
        self.edge, self.profile = _edge_angles(scan, settings.smoothing), Profile.of(corners, PROFILE_SIDE)
        self.nose = nose = self.profile.nose()
        x, z = np.broadcast_arrays(self.profile.across, -self.profile.across[:, None])
        self.cast = _cast_angles(self.profile, nose, settings)
        plain = self.plain_at(np.stack([x, self.profile.depths, z], axis=-1))
        self.held = _triangle_angles(self.profile, _triangle(self.profile, nose, settings.triangle), plain)

    @classmethod
    def from_right(cls, corners: Array, settings: Settings) -> "Pattern":
        """That of the head's mirror image. Mirror the points too."""
        mirrored = corners * (-1, 1, 1)
        return cls(mirrored, scan_of(mirrored), settings)

    def plain_at(self, points: Array) -> Array:
        bearing, height = bearings_of(points)
        return between_texels(self.edge, 90 - height, bearing + 180)

    def at(self, points: Array) -> Array:
        """(points, 2): the crisp and the soft angle, as shares of half a turn."""
        plain = self.plain_at(points)
        crisp, near = plain.copy(), np.flatnonzero((points[:, 1] > 0) & (points[:, 0] < 0.5))
        cast, held = (self.profile.read(each, points[near, 0], points[near, 2]) for each in (self.cast, self.held))
        crisp[near] = -_rounded_least(-_rounded_least(plain[near], cast), -held)
        return (np.stack([crisp, plain], axis=1) / 180).clip(2 * MARGIN, 1 - 2 * MARGIN)


def _rounded_least(first: Array, second: Array) -> Array:
    return np.minimum(first, second) - np.maximum(ROUNDING - abs(first - second), 0) ** 2 / (4 * ROUNDING)


def _edge_angles(scan: Scan, smoothing: float) -> Array:
    """By height and bearing. They rise along each row, so there is one edge, and it never turns back."""
    (x, y, _), turn = np.moveaxis(scan.normals, -1, 0), np.radians(BEARINGS)
    down, across = weights(FINE_HEIGHTS, HEIGHTS, smoothing), weights(FINE_BEARINGS, BEARINGS, smoothing, 360)
    aside = down @ (x * np.cos(turn) - y * np.sin(turn)) @ across.T
    # Where there is no skin, or it faces up or down, the head counts as a ball.
    outward = down @ (x * np.sin(turn) + y * np.cos(turn) + 0.05).clip(0.05) @ across.T
    spare = np.degrees(np.arctan2(aside, outward)) + (1 - SLOWEST) * FINE_BEARINGS
    rising = (np.maximum.accumulate(spare, axis=1) + np.minimum.accumulate(spare[:, ::-1], axis=1)[:, ::-1]) / 2
    even = weights(FINE_HEIGHTS, FINE_HEIGHTS, 4) @ rising @ weights(FINE_BEARINGS, FINE_BEARINGS, 5).T
    facing = even + SLOWEST * FINE_BEARINGS
    past = np.maximum(abs(facing) - (90 - KNEE), 0)
    return (90 + facing - np.sign(facing) * (past + KNEE * np.expm1(-past / KNEE))).astype(np.float32)


def _cast_angles(profile: Profile, nose: Nose, settings: Settings) -> Array:
    """From the front: the first angle at which the nose stands between a point and the light."""
    angles = np.full(profile.depths.shape, 180, np.float32)
    if not (nose.height and settings.nose):
        return angles
    x, above = profile.across, (-profile.across[:, None] - nose.level) / nose.chin
    bump = softened(profile.ridges() * (1 - (above / np.where(above > 0, 1.0, 0.4)) ** 4).clip(0), 10)
    depths = softened(profile.depths, 6) + (settings.nose - 1) * bump
    # Only the nose casts, and its low slopes late. Otherwise every facet and fold near it would.
    delays = np.interp(bump / max(bump.max(), 1e-6), *DELAYS).astype(np.float32)
    rows, columns = np.flatnonzero(abs(above[:, 0]) < 1.1), np.flatnonzero((x > -0.9) & (x < 0.05))
    part, casters = np.ix_(rows, columns), np.flatnonzero(abs(x) < BESIDE)[::2, None, None]
    steps = np.maximum(casters - columns, 0.5).astype(np.float32)
    way = rows[:, None] - steps * np.float32(np.tan(np.radians(settings.light_height))), casters
    slopes = (between_texels(depths, *way) - depths[part]) / (steps * np.float32(profile.step))
    blocked = 90 - np.degrees(np.arctan(slopes)) + between_texels(delays, *way)
    angles[part] = blocked.min(axis=0, where=casters > columns, initial=180)
    return softened(angles + STEEPNESS * x.clip(0).astype(np.float32), 14)


def _triangle(profile: Profile, nose: Nose, size: float) -> Array:
    """Its corners' x and z, anticlockwise: under the eye, with its point down beside the mouth."""
    top = nose.level + 0.6 * (nose.chin - 0.5) + 0.01
    width = profile.is_face[np.argmin(abs(profile.across + top))].sum() * profile.step / 2
    corners = np.array([(-0.22, 0.02), (-0.62, -0.04), (-0.34, -0.56)]) * (np.clip(width, 0.7, 1), nose.chin) + (0, top)
    return corners.mean(axis=0) + (corners - corners.mean(axis=0)) * size


def _triangle_angles(profile: Profile, corners: Array, plain: Array) -> Array:
    """From the front: the angle up to which the triangle keeps each point lit."""
    sides = np.roll(corners, -1, axis=0) - corners
    if not sides.any():
        return np.zeros_like(plain)
    x, z = profile.across - corners[:, :1, None], -profile.across[:, None] - corners[:, 1:, None]
    wide, high = sides.T[..., None, None]
    along = ((x * wide + z * high) / (wide**2 + high**2)).clip(0, 1)
    apart, is_inside = np.hypot(x - along * wide, z - along * high).min(axis=0), (z * wide > x * high).all(axis=0)
    passed, within = profile.read(plain, *corners.T).max(), np.where(is_inside, apart, -apart) + CORNER
    return softened(passed + LAG + within * np.where(within > 0, FADE / within.max(), STEEPNESS), 8)
