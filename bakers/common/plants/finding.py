"""A skeleton from geometry alone."""

import numpy as np

from ....core.arrays import Array, dots
from ....core.groups import group_means
from ....core.mesh import Mesh
from ..parts import Parts, loose_parts
from .attaching import find_joints
from .ends import Ends, ends_of
from .footing import footing_of
from .forks import split_at_forks
from .shapes import Shapes, shapes_of
from .skeleton import Skeleton, frames_along, seams
from .stacks import stack_labels


def found_skeleton(
    mesh: Mesh, owners: Array, origins: Array, flat: bool = False, loose: Shapes | None = None
) -> Skeleton:
    """`owners` tells each triangle's object or instance, and `origins` where those have their origin.

    With `flat`, nothing is split and nothing has a parent, but each part still turns where it is attached.
    `loose` saves measuring the mesh's loose parts again.
    """
    uvs = next(iter(mesh.uvs.values()), np.zeros((len(mesh.triangles), 3, 2)))

    def measured(shapes: Shapes) -> tuple[Parts, Shapes, Ends]:
        parts = shapes.parts
        return parts, shapes, ends_of(parts, shapes, uvs, _own_origins(parts.of_parts(owners), origins))

    parts, shapes, ends = measured(loose or shapes_of(loose_parts(mesh, owners)))
    stacks = stack_labels(parts, shapes, ends)
    is_one_skin = np.bincount(stacks) == 1
    if not is_one_skin.all():
        stacked = Parts(parts.points, parts.triangles, stacks[parts.of_triangle], len(is_one_skin))
        parts, shapes, ends = measured(shapes_of(stacked))
    slots = np.zeros(parts.count, np.intp) if mesh.slots is None else parts.of_parts(mesh.slots)
    footing = footing_of(parts, shapes, ends, slots)
    joints = find_joints(parts, shapes, ends, footing, slots)
    is_root = (joints.holds < 0) | flat
    forks = split_at_forks(parts, shapes, shapes.is_stem & is_one_skin & (not flat), joints.pivots, is_root)
    labels, count = forks.labels, parts.count + len(forks.parents)
    parents = np.concatenate([np.where(is_root, np.arange(parts.count), labels[joints.holds]), forks.parents])
    is_held, pivots = np.zeros(parts.triangles.shape, bool), joints.pivots
    if len(forks.parents):
        is_held = seams(parts.triangles, labels, parents)
        pivots = np.concatenate([pivots, _seam_middles(parts, labels, is_held, count)[parts.count :]])
    wholes = np.empty(count, np.intp)
    wholes[labels] = parts.of_triangle
    axes = np.where(footing.is_still[wholes, None], 0, group_means(labels, parts.middles, parts.areas, count) - pivots)
    return Skeleton(
        labels,
        is_held | (footing.is_still | joints.is_decal)[parts.of_triangle, None],
        parents,
        pivots,
        frames_along(axes, _normals(parts, shapes)[wholes]),
        (shapes.is_stem | shapes.is_slender)[wholes],
        np.full(count, np.inf),
    )


def _own_origins(owners: Array, origins: Array) -> Array:
    """For a part that is a whole object, its origin, unless objects share that by having been applied."""
    is_own = np.bincount(owners)[owners] == 1
    _, places, counts = np.unique(origins.round(5), axis=0, return_inverse=True, return_counts=True)
    is_own &= (counts[places.ravel()] <= len(origins) / 2)[owners]
    return np.where(is_own[:, None], origins[owners], np.nan)


def _seam_middles(parts: Parts, labels: Array, is_seam: Array, count: int) -> Array:
    owners = np.broadcast_to(labels[:, None], is_seam.shape)[is_seam]
    owners, vertices = np.unique(np.stack([owners, parts.triangles[is_seam]]), axis=1)
    return group_means(owners, parts.points[vertices], np.ones(len(owners)), count)


def _normals(parts: Parts, shapes: Shapes) -> Array:
    """A sheet's front, and otherwise up."""
    thinnest = shapes.frames[:, 2]
    fronts = dots(thinnest, parts.sums(parts.area_vectors))
    return np.where(shapes.is_sheet[:, None], thinnest * np.where(fronts < 0, -1, 1)[:, None], (0, 0, 1))
