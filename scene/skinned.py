"""A model at rest as one mesh, with its bones, weights and morph targets."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, distinct_rows
from ..core.mesh import Mesh
from ..core.poses import placed_normals
from ..core.skin import Morph, Skin
from . import meshes
from .merge import Merged, merged
from .model import Model, Part
from .rig import Binding, Key, Rig

NORMAL_STEPS = 256
"""To a unit: how finely two corners must agree in what morphs do to their normals, to share a vertex."""


class _Change(NamedTuple):
    """What a shape key of one part does to the merged mesh."""

    vertices: Array
    offsets: Array
    corners: Array
    normals: Array


_shared: dict[int, Merged] = {}
"""By the identity of a model that is inside `skinned_once`."""


@contextmanager
def skinned_once(model: Model) -> Iterator[Merged]:
    """Within this, `skinned` gives the same mesh again, so that the steps of one bake or check share it."""
    if id(model) in _shared:
        yield _shared[id(model)]
        return
    _shared[id(model)] = skinned(model)
    try:
        yield _shared[id(model)]
    finally:
        del _shared[id(model)]


def skinned(model: Model) -> Merged:
    """As `merged`. Where the model has a rig, the mesh has a skin."""
    if id(model) in _shared:
        return _shared[id(model)]
    whole = merged(model)
    if not (rig := model.rig):
        return whole
    mesh, first = whole.mesh, 0
    width = max(each.joints.shape[1] for each in rig.bindings)
    joints, weights = np.zeros((len(mesh.positions), width), int), np.zeros((len(mesh.positions), width), np.float32)
    changes: dict[tuple[str, float], list[_Change]] = {}
    owners, starts = np.unique(whole.owners, return_index=True)
    for start, index in sorted(zip(starts.tolist(), owners.tolist(), strict=True)):
        part, binding = model.parts[index], rig.bindings[index]
        is_used = np.bincount(meshes.corner_vertices(part.mesh), minlength=len(part.mesh.vertices)) > 0
        own = np.s_[first : first + int(is_used.sum()), : binding.joints.shape[1]]
        joints[own], weights[own] = binding.joints[is_used], binding.weights[is_used]
        places = np.where(is_used, first + np.cumsum(is_used) - 1, -1)
        for key, change in _changes(model, index, binding, places, 3 * start, mesh):
            changes.setdefault((key.name, key.value), []).append(change)
        first += int(is_used.sum())
    return replace(whole, mesh=_with_morphs(mesh, rig, joints, weights, changes))


def triangle_loops(part: Part) -> Array:
    """(triangles, 3): the corner of the part's own mesh behind each of its corners in the merged one."""
    loops = meshes.read(part.mesh.loop_triangles, "loops", 3, np.int32)
    return loops[:, ::-1] if np.linalg.det(part.matrix[:3, :3]) < 0 else loops


def _changes(
    model: Model, index: int, binding: Binding, places: Array, first_corner: int, mesh: Mesh
) -> list[tuple[Key, _Change]]:
    """`places` has each of the part's vertices in the merged mesh, or -1."""
    if not binding.keys:
        return []
    part = model.parts[index]
    linear = part.matrix[:3, :3] * model.scale
    loops = triangle_loops(part).ravel()

    def change(key: Key) -> _Change:
        rows = np.full(len(part.mesh.loops), -1)
        rows[key.corners] = np.arange(len(key.corners))
        corners, is_used = np.flatnonzero(rows[loops] >= 0), places[key.vertices] >= 0
        turned = placed_normals(key.normals[rows[loops[corners]]], linear[None])[0]
        normals = turned - mesh.corner_normals().reshape(-1, 3)[first_corner + corners]
        return _Change(places[key.vertices[is_used]], key.offsets[is_used] @ linear.T, first_corner + corners, normals)

    return [(key, change(key)) for key in binding.keys]


def _with_morphs(
    mesh: Mesh, rig: Rig, joints: Array, weights: Array, changes: dict[tuple[str, float], list[_Change]]
) -> Mesh:
    """Files hold a morph's normals by vertex, so a vertex is split where its corners' differ, as at a hard edge."""
    old, corners = _split(mesh, changes) if changes else (np.arange(len(mesh.positions)), mesh.triangles.ravel())
    morphs: dict[str, Morph] = {}
    for (name, value), parts in changes.items():
        offsets, normals = np.zeros((len(mesh.positions), 3), np.float32), np.zeros((len(old), 3), np.float32)
        for each in parts:
            offsets[each.vertices], normals[corners[each.corners]] = each.offsets, each.normals
        # Keys of one name are one morph, unless the artist has set them to different values.
        free = next(each for count in range(len(changes)) if (each := name + "_" * count) not in morphs)
        morphs[free] = Morph(free, offsets[old], normals, value)
    skin = Skin(rig.names, rig.parents, rig.rests, joints[old], weights[old], tuple(morphs.values()))
    return replace(mesh, positions=mesh.positions[old], triangles=corners.reshape(-1, 3), skin=skin)


def _split(mesh: Mesh, changes: dict[tuple[str, float], list[_Change]]) -> tuple[Array, Array]:
    """The old vertex for each new one, and each corner's new one."""
    marks, factors = np.zeros((mesh.triangles.size, 3)), np.random.default_rng(0).uniform(1, 2, len(changes))
    for factor, parts in zip(factors, changes.values(), strict=True):
        for each in parts:
            marks[each.corners] += each.normals * factor
    rows = np.zeros((mesh.triangles.size, 4), np.int32)
    rows[:, 0] = mesh.triangles.ravel()
    for each in chain.from_iterable(changes.values()):
        rows[each.corners, 1:] = np.rint(marks[each.corners] * NORMAL_STEPS)
    kept, corners = distinct_rows(rows)
    return mesh.triangles.ravel()[kept], corners
