"""The card: the smallest convex polygon of at most eight corners that holds the model from every view."""

import numpy as np

from ...core.arrays import Array
from ...core.mesh import Mesh
from ...core.sphere import Sphere

CORNERS = 8
EDGE_NORMALS = 72
"""Directions that an edge may face. A multiple of four, so that the frame's own sides are among them."""
PROFILE_BINS = 512
LIGHTMAP_MARGIN = 0.04


class Profile:
    """The model spun about the vertical through the sphere's centre: how far it reaches at each height.

    A card turns to every side, so only this shape counts. It is made from what rays hit, which leaves out the
    transparent corners of leaf cards.
    """

    def __init__(self, sphere: Sphere) -> None:
        self.sphere = sphere
        self.reaches: list[Array] = []

    def add(self, points: Array) -> None:
        x, y, z = ((points - self.sphere.center) / self.sphere.radius).T
        reach = np.full(PROFILE_BINS, -np.inf)
        np.maximum.at(reach, np.clip(((z + 1) / 2 * PROFILE_BINS).astype(int), 0, PROFILE_BINS - 1), np.hypot(x, y))
        self.reaches.append(reach)

    def support(self, heights: Array) -> Array:
        """How far the shape extends along directions with these Z components, in radii."""
        reach = np.max(self.reaches, axis=0)
        z = (np.flatnonzero(reach >= 0) + 0.5) * 2 / PROFILE_BINS - 1
        extents = heights[..., None] * z + np.sqrt(1 - heights[..., None] ** 2) * reach[reach >= 0]
        return extents.max(axis=-1) + 1 / PROFILE_BINS


def card_outline(profile: Profile, steepest: float, margin: float) -> Array:
    """Corners, anticlockwise, in a square from -1 to 1. `steepest` is the sine of the highest view's elevation."""
    angles = np.arange(EDGE_NORMALS) * 2 * np.pi / EDGE_NORMALS
    tilts = np.cos(np.linspace(0, np.arcsin(min(steepest, 1.0)), 48))
    offsets = np.minimum(profile.support(np.sin(angles)[:, None] * tilts).max(axis=1) + margin, 1.0)
    return smallest_polygon(angles, offsets)


def smallest_polygon(angles: Array, offsets: Array) -> Array:
    """From lines that bound a shape, the few that enclose the least area, with corners inside the square.

    A polygon's area is a sum over its corners, each of which depends on two edges alone. So this is a shortest
    closed path through the lines.
    """
    turn = (angles[None] - angles[:, None]) % (2 * np.pi)
    is_convex = (turn > 1e-6) & (turn < np.pi - 1e-6)
    sine = np.where(is_convex, np.sin(turn), 1.0)
    first, second = offsets[:, None], offsets[None]
    x = (first * np.sin(angles)[None] - second * np.sin(angles)[:, None]) / sine
    y = (second * np.cos(angles)[:, None] - first * np.cos(angles)[None]) / sine
    areas = (2 * first * second - (first**2 + second**2) * np.cos(turn)) / sine / 2
    areas[~is_convex | (np.maximum(abs(x), abs(y)) > 1 + 1e-9)] = np.inf
    # Open paths only ever go to a later line, so that closing one goes round exactly once.
    onward = np.where(np.arange(len(angles))[:, None] < np.arange(len(angles)), areas, np.inf)
    np.fill_diagonal(onward, 0.0)
    paths, before = onward, []
    for _ in range(CORNERS - 2):
        through = paths[:, :, None] + onward
        before.append(through.argmin(axis=1))
        paths = through.min(axis=1)
    start, last = np.unravel_index(np.argmin(paths + areas.T), paths.shape)
    lines = [last]
    for earlier in reversed(before):
        lines.append(earlier[start, lines[-1]])
    chosen = np.unique([start, *lines])
    corners = np.stack([x, y], axis=-1)[chosen, np.roll(chosen, -1)]
    return corners[np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1) > 1e-6].clip(-1, 1)


def area_share(outline: Array) -> float:
    """Of the square that the sphere fills."""
    following = np.roll(outline, -1, axis=0)
    return float((outline[:, 0] * following[:, 1] - outline[:, 1] * following[:, 0]).sum() / 8)


def card_mesh(outline: Array, sphere: Sphere, lightmap_share: float | None) -> Mesh:
    """Upright through the sphere's centre, facing -Y. UV 0 spans a frame."""
    positions = sphere.center + sphere.radius * np.insert(outline, 1, 0.0, axis=1)
    fan = np.array([(0, corner, corner + 1) for corner in range(1, len(outline) - 1)])
    uvs = {"UV0": (outline[fan] + 1) / 2}
    if lightmap_share is not None:
        uvs["UV1"] = (uvs["UV0"] * (1 - 2 * LIGHTMAP_MARGIN) + LIGHTMAP_MARGIN) * lightmap_share
    return Mesh(positions, fan, uvs)
