"""The eyes and the mouth: parts that are named so, and the holes and the creases of a face."""

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.edges import following, twins_of
from ...core.groups import connected, group_max, group_min
from ...core.mesh import area_vectors, longest_side
from ..common.characters.roles import Role
from .nearness import fading
from .places import Places

REACH = 0.12
"""As a share of the extent of all features."""
CREASE = np.cos(np.radians(60))
WIDEST_HOLE = 0.4
"""As a share of the face. A wider border is the face's own, along the jaw."""


def from_features(places: Places, roles: Array, reach: float) -> Array:
    """For each place, 0 on a feature and 1 away from all. Hair that hangs before the eyes keeps its line."""
    is_feature, is_skin = np.zeros((2, len(places.points)), bool)
    is_feature[places.triangles[(roles == Role.EYE) | (roles == Role.LINE)]] = True
    is_skin[places.triangles[(roles == Role.FACE) | (roles == Role.BODY)]] = True
    if (roles == Role.FACE).any():
        is_feature[_holes_and_creases(places.points, places.triangles[roles == Role.FACE])] = True
    shares = np.where(is_feature, 0.0, 1.0)
    if is_feature.any():
        sites = places.points[is_feature]
        reach = reach or REACH * longest_side(sites)
        is_near = ((places.points > sites.min(axis=0) - reach) & (places.points < sites.max(axis=0) + reach)).all(1)
        near = np.flatnonzero(is_near & is_skin & ~is_feature)
        shares[near] = fading(reach, sites, np.zeros(len(sites)), places.points[near], np.zeros(len(near)))
    return shares


def _holes_and_creases(points: Array, triangles: Array) -> Array:
    twins, starts = twins_of(triangles), triangles.ravel()
    ends, normals = starts[following(np.arange(len(starts)))], normalized(area_vectors(points[triangles]))
    own, across = np.repeat(normals, 3, axis=0), normals[twins // 3]
    is_hollow = dots(np.cross(own, across), points[ends] - points[starts]) < 0
    is_crease = (twins >= 0) & is_hollow & (dots(own, across) < CREASE)
    border = starts[twins < 0]
    loops = connected(len(points), border, ends[twins < 0])[border]
    widths = [group_max(loops, each, len(points)) - group_min(loops, each, len(points)) for each in points[border].T]
    is_hole = np.max(widths, axis=0)[loops] < WIDEST_HOLE * np.ptp(points[starts], axis=0).max()
    return np.concatenate([starts[is_crease], border[is_hole]])
