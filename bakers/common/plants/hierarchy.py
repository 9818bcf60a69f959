"""A model's skeleton: the artist's own, or one that is found."""

import numpy as np

from ....core.arrays import Array, dots, normalized
from ....core.groups import group_max, group_min
from ....scene.merge import Merged
from ....scene.model import Model
from ..parts import Parts, loose_parts, welded
from .choices import Hierarchy
from .finding import found_skeleton
from .shapes import Shapes, shapes_of
from .skeleton import Skeleton, frames_along, seams

STILL, ORDER = "still", "order"
"""Custom properties of an object, after `bakehouse_`."""


def skeleton_of(model: Model, merged: Merged, hierarchy: Hierarchy, loose: Shapes | None = None) -> Skeleton:
    """With every level that there is. `loose` saves measuring the mesh's loose parts again."""
    matrices = _matrices(model)
    if keeps_objects(model, merged, hierarchy):
        return _of_objects(model, merged, matrices, keep_axes=hierarchy == Hierarchy.OBJECTS)
    return found_skeleton(merged.mesh, merged.owners, matrices[:, :3, 3], hierarchy == Hierarchy.FLAT, loose)


def keeps_objects(model: Model, merged: Merged, hierarchy: Hierarchy) -> bool:
    """Under `auto`, most objects must have a parent, and an origin at their own edge that they do not share with it.

    Importers and scattering make hierarchies too, but leave origins at the root's or at the middle.
    """
    if hierarchy != Hierarchy.AUTO:
        return hierarchy == Hierarchy.OBJECTS
    parents = np.array([part.parent for part in model.parts])
    is_instance = np.array([part.is_instance for part in model.parts])
    is_parented = (parents >= 0) & (is_instance == is_instance[parents])
    if is_parented.sum() < len(parents) / 2:
        return False
    # One crown under one trunk is how a file is kept tidy, however its origin lies.
    if is_parented.sum() < 3 and loose_parts(merged.mesh, merged.owners).count > 3 * len(parents):
        return False
    origins, owners = _matrices(model)[:, :3, 3], np.repeat(merged.owners, 3)
    corners = merged.mesh.positions[merged.mesh.triangles.ravel()]
    low, high = (
        np.stack([extreme(owners, each, len(parents)) for each in corners.T], axis=1)
        for extreme in (group_min, group_max)
    )
    sizes = np.linalg.norm(high - low, axis=1)
    gaps = group_min(owners, np.linalg.norm(corners - origins[owners], axis=1), len(parents))
    is_placed = (gaps < 0.4 * sizes) & (np.linalg.norm(origins - (low + high) / 2, axis=1) > 0.15 * sizes)
    is_placed &= np.linalg.norm(origins - origins[parents], axis=1) > 0.01 * sizes
    return bool(is_placed[is_parented].mean() >= 0.8)


def _matrices(model: Model) -> Array:
    return np.linalg.inv(model.place()) @ np.array([part.matrix for part in model.parts])


def _of_objects(model: Model, merged: Merged, matrices: Array, keep_axes: bool) -> Skeleton:
    """Without `keep_axes`, an X axis that does not run along its object gives way to one that does."""
    mesh, labels = merged.mesh, merged.owners
    triangles = welded(mesh, np.zeros_like(labels))
    parts = Parts.labelled(mesh.positions, triangles, labels)
    shapes, pivots = shapes_of(parts), matrices[:, :3, 3]
    parents = np.array([index if part.parent < 0 else part.parent for index, part in enumerate(model.parts)])
    axes, outward = normalized(matrices[:, :3, 0]), normalized(parts.centers - pivots)
    if not keep_axes:
        axes = np.where((dots(axes, outward) > 0.7)[:, None], axes, outward)
    is_slender = shapes.is_stem | shapes.is_slender | (np.bincount(parents, minlength=len(parents)) > 1)
    is_still = np.array([bool(part.properties.get(STILL)) for part in model.parts])
    is_joined = (is_slender & (parents != np.arange(len(parents))))[labels, None] & seams(triangles, labels, parents)
    return Skeleton(
        labels,
        is_joined | is_still[labels, None],
        parents,
        pivots,
        frames_along(axes, normalized(matrices[:, :3, 2])),
        is_slender,
        np.array([part.properties.get(ORDER, np.inf) for part in model.parts]),
    )
