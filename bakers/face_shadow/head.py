"""Finds a character's face, and which way it looks."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, normalized
from ...core.errors import InputError
from ...core.groups import followed
from ...core.mesh import Mesh, area_vectors, triangle_areas
from ...scene.model import Model
from ...scene.skinned import skinned
from ..common.characters.roles import Role, role_of_name, roles_of
from .axes import frame_of, usual_forward
from .profile import Profile
from .settings import Settings

MOST_TRIANGLES = 500_000
TALLEST = 2.5
"""How many times as high as it is deep a head may be, that no name calls one."""
SNAP = np.cos(np.radians(4))
USUAL_BIAS = 2.0
PLAIN_SKEW, PLAIN_NOSE = 0.025, 0.06
"""A head that looks this even, and has such a nose, plainly faces the viewer."""
OPEN = 0.25
"""The share of its area that a face with no back of the head shows, on the whole, in one direction."""


@dataclass(frozen=True)
class Head:
    whole: Mesh
    chosen: Array
    """The face's triangles in it."""
    frame: Array
    """Rows: the character's left, forward and up."""
    corners: Array
    """(chosen, 3, 3) in that frame, about the skull's centre, in half widths of the head."""
    center: Array
    radius: float
    """Both in bake space."""
    features: Array
    """The triangles of its eyes, lashes, brows and mouth."""

    def in_frame(self, triangles: Array) -> Array:
        """Any triangles' corners, as `corners` has the face's."""
        return (self.whole.positions[self.whole.triangles[triangles]] - self.center) @ self.frame.T / self.radius


def find_head(model: Model, settings: Settings) -> Head:
    merged = skinned(model)
    mesh, roles = merged.mesh, roles_of(merged, model, settings)
    up, every = normalized(np.array(settings.up)), mesh.positions[mesh.triangles]
    is_named = roles == Role.FACE
    is_face = is_named if is_named.any() else (roles == Role.BODY) & _on_head_bone(mesh)
    chosen = np.flatnonzero(is_face & area_vectors(every).any(axis=1))
    if not len(chosen):
        raise InputError("nothing in it is a face. Name the face's objects or materials with --face-parts.")
    if len(chosen) > MOST_TRIANGLES:
        raise InputError(f"its face has {len(chosen):,} triangles, and the limit is {MOST_TRIANGLES:,}. Decimate it.")
    given, features = np.array(settings.forward), np.flatnonzero(np.isin(roles, (Role.EYE, Role.LINE)))
    frame = frame_of(given if given.any() else _forward(every[chosen], every[features], up), up)
    points = every[chosen] @ frame.T
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    width, depth, height = high - low
    if min(width, height) < 1e-3 * max(width, height, depth):
        raise InputError("seen from the front, its face has no size. Check --forward, --up and --face-parts.")
    if not is_named.any() and height > TALLEST * depth:
        raise InputError("it is not shaped like a head. Name the face's objects or materials with --face-parts.")
    if any(_is_in_two(points, axis) for axis in range(3)):
        raise InputError("it has several faces. Bake one character at a time, or choose one with --face-parts.")
    center = (low + high) / 2
    # Ears and a neck have little skin. A ball's is spread evenly along any axis.
    radius = min(float(width / 2), 1.4 * _below(points, abs(points[..., 0] - center[0]), 0.75))
    center[2] = (_below(points, points[..., 2], 0.3) + _below(points, points[..., 2], 0.7)) / 2
    center[1] = min(center[1], high[1] - radius)  # A face may have no skull behind it.
    return Head(mesh, chosen, frame, (points - center) / radius, center @ frame, radius, features)


def _is_in_two(corners: Array, axis: int) -> bool:
    """A gap runs across it, with much of its skin on either side."""
    order = np.argsort(corners[..., axis].min(axis=1))
    starts, ends = corners[order, :, axis].min(axis=1), np.maximum.accumulate(corners[order, :, axis].max(axis=1))
    areas = np.cumsum(triangle_areas(corners)[order])
    is_gap = starts[1:] - ends[:-1] > 0.02 * (ends[-1] - starts[0])
    return bool((is_gap & (abs(areas[:-1] / areas[-1] - 0.5) < 0.35)).any())


def _below(corners: Array, values: Array, share: float) -> float:
    """The value that this share of the skin lies below, from one at each corner."""
    middles = values.mean(axis=1)
    order = np.argsort(middles)
    areas = np.cumsum(triangle_areas(corners)[order])
    return float(middles[order[np.searchsorted(areas, share * areas[-1])]])


def _on_head_bone(mesh: Mesh) -> Array:
    """For each triangle. With no bone of such a name, all are."""
    skin, everything = mesh.skin, np.ones(len(mesh.triangles), bool)
    if not skin or not skin.names:
        return everything
    is_head = np.array([role_of_name(name) == Role.FACE for name in skin.names])
    is_top = is_head | (skin.parents < 0)
    follows = is_head[followed(np.where(is_top, np.arange(len(is_top)), skin.parents))]
    chosen = (follows[skin.joints] * skin.weights).sum(axis=1)[mesh.triangles].mean(axis=1) > 0.5
    return chosen if chosen.any() else everything


def _forward(face: Array, features: Array, up: Array) -> Array:
    """Towards its eyes and its mouth; or out of an open face; or by its shape."""
    level = frame_of(usual_forward(up), up)[:2]
    vectors, middles = area_vectors(face), face.mean(axis=1) @ level.T
    areas = np.linalg.norm(vectors, axis=1)
    center = np.average(middles, axis=0, weights=areas)
    spread = np.cov((face @ level.T).reshape(-1, 2).T, aweights=areas.repeat(3))
    own = np.linalg.eigh(spread)[1].T
    ways = np.array([way * sign for way in (*np.eye(2)[::-1], *own) for sign in (1, -1)])
    hint, shown = np.zeros(2), vectors.sum(axis=0) @ level.T / areas.sum()
    if len(features):
        weights = triangle_areas(features) + 1e-30
        hint = np.average(features.mean(axis=1) @ level.T, axis=0, weights=weights) - center
    if np.linalg.norm(shown) > OPEN:
        hint = shown * (-1 if shown @ (center - middles.min(axis=0) / 2 - middles.max(axis=0) / 2) < -1e-6 else 1)
    elif np.linalg.norm(hint) < 0.3 * np.sqrt(np.trace(spread)):
        hint = _by_shape(face, ways, level, up)
    hint = normalized(hint)
    return next((way for way in ways if way @ hint > SNAP), hint) @ level


def _by_shape(face: Array, ways: Array, level: Array, up: Array) -> Array:
    """Of the ways from which it looks symmetric, that with the most nose and detail. The usual one is favoured."""

    def seen_from(way: Array) -> Profile:
        return Profile.of(_fitted(face @ frame_of(way @ level, up).T), 64)

    if (usual := seen_from(ways[0])).skew() < PLAIN_SKEW and usual.nose().height > PLAIN_NOSE:
        return ways[0]
    profiles = [usual, *map(seen_from, ways[1:])]
    skews, likeness = np.array([(each.skew(), each.nose().height + 0.02 * each.detail()) for each in profiles]).T
    # Each way is followed by its opposite. A lopsided face may have an even skull behind it.
    is_even = skews.reshape(-1, 2).min(axis=1).repeat(2) <= 2 * skews.min() + 0.002
    return ways[np.argmax(is_even * (likeness + 0.02) * np.where(ways[:, 1] > SNAP, USUAL_BIAS, 1))]


def _fitted(points: Array) -> Array:
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    return (points - (low + high) / 2) / ((high - low).max() / 2)
