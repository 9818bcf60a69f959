"""The fringe's shadow as geometry: a skin over the face, which its shader cuts to the fringe's outline and slides."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.mesh import Mesh, area_vectors, edge_vectors
from ...shading.library.toon_head import LONGEST_SHADOW
from ..common.characters.roles import Role
from .front import Head

LIFT = 0.004
"""Off the face, in the head's radii."""


def fringe_triangles(head: Head) -> Array:
    """Those of the face that look forward. They lie in one layer, so nothing is darkened twice."""
    facing = normalized(area_vectors(head.mesh.positions[head.mesh.triangles])) @ head.views.axes[0, 2]
    return np.flatnonzero((head.roles == Role.FACE) & (facing > 0.05))


def fringe_mesh(head: Head, triangles: Array, distance: float) -> Mesh:
    """It has the face's weights and shape keys."""
    mesh = head.mesh
    part, used = mesh.picked(triangles), np.unique(mesh.triangles[triangles])
    smooth = replace(part, normals=None)
    normals, lifts = smooth.corner_normals(), np.zeros_like(part.positions)
    # As it slides, the middles of its facets pass over the corners of the face's, which stand this much higher.
    bulges = np.abs(dots(edge_vectors(part.positions[part.triangles]), normals)).max(axis=1) / 3
    lifts[part.triangles] = normals * (LIFT * head.views.sphere.radius + np.quantile(bulges, 0.75))
    skin = mesh.skin and replace(
        mesh.skin,
        joints=mesh.skin.joints[used],
        weights=mesh.skin.weights[used],
        morphs=tuple(
            replace(each, offsets=each.offsets[used], normals=each.normals[used]) for each in mesh.skin.morphs
        ),
    )
    reach = 2 * LONGEST_SHADOW * distance
    return Mesh(part.positions + lifts, part.triangles, part.uvs, normals, reach=reach, skin=skin)
