"""The building as a kit: each distinct mesh and material pairing once, with all the places where it stands."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.mesh import area_vectors
from ...scene import meshes
from ...scene.digest import mesh_digests
from ...scene.model import Model, Part
from ...scene.object_inputs import RANDOM

MOST_STRETCH = 2.01
"""A copy that is scaled by more than this, along any axis, gets a module of its own, to keep the texels even."""
SAME = 1e-3
"""Meshes are the same if their vertices are this near, as a share of their radius."""
THINNEST = 1e-4
"""An object that is scaled flat is given this share of its size, so that its matrix has an inverse."""


@dataclass(frozen=True)
class Module:
    model: Model
    """One copy, never a mirrored one. The module's space is this model's bake space."""
    parts: Array
    """Each copy's index among the building's parts."""
    placements: Array
    """(copies, 4, 4), from the module's space to the building's bake space."""
    last_lod: Part | None
    """The artist's, with a matrix into the module's space."""

    @cached_property
    def triangles(self) -> Array:
        return np.concatenate(list(self.model.triangles()))

    @property
    def name(self) -> str:
        return self.model.parts[0].name


def modules_of(model: Model) -> list[Module]:
    model, alike = _with_shared_meshes(model), dict[Any, list[int]]()
    for index, part in enumerate(model.parts):
        # A random tint for each object would leave nothing to share.
        inputs = sorted((name, value) for name, value in part.inputs.items() if name != RANDOM)
        alike.setdefault((part.mesh, *inputs), []).append(index)
    modules = [module for parts in alike.values() for module in _by_scale(model, np.array(parts))]
    for module in modules:
        if not area_vectors(module.triangles).any():
            raise InputError(f"The faces of {module.name!r} have no area. Delete it, or leave it out.")
    return modules


def _with_shared_meshes(model: Model) -> Model:
    """Duplicating an object copies its mesh, and applying a transform or exporting moves the copy's vertices too."""
    firsts: dict[Any, list[tuple[Any, Array]]] = {}
    shared: dict[Any, tuple[Any, Array]] = {}
    for mesh, digest in mesh_digests(model, any_pose=True).items():
        points = meshes.positions(mesh).astype(np.float64)
        # Boxes of every size have one digest, and their spread keeps most of them from being compared.
        known = firsts.setdefault((digest, f"{points.var(axis=0).sum():.2g}"), [])
        moves = ((first, _rigid_move(theirs, points)) for first, theirs in known)
        shared[mesh] = next(((first, move) for first, move in moves if move is not None), (mesh, np.eye(4)))
        known += [(mesh, points)] * (shared[mesh][0] == mesh)
    parts = [
        replace(each, mesh=shared[each.mesh][0], matrix=each.matrix @ shared[each.mesh][1]) for each in model.parts
    ]
    lods = {
        shared[mesh][0]: replace(lod, matrix=np.linalg.inv(shared[mesh][1]) @ lod.matrix)
        for mesh, lod in model.last_lods.items()
    }
    return replace(model, parts=parts, last_lods=lods)


def _rigid_move(start: Array, end: Array) -> Array | None:
    """The turn and shift that carry some points onto others, if any do (Kabsch, 1976)."""
    if start.shape != end.shape:
        return None
    if np.array_equal(start, end):
        return np.eye(4)
    first, second = start - start.mean(axis=0), end - end.mean(axis=0)
    left, _, right = np.linalg.svd(second.T @ first)
    move = np.eye(4)
    move[:3, :3] = left * (1, 1, np.linalg.det(left @ right)) @ right
    move[:3, 3] = end.mean(axis=0) - move[:3, :3] @ start.mean(axis=0)
    return move if np.abs(first @ move[:3, :3].T - second).max() <= SAME * np.abs(first).max() else None


def _by_scale(model: Model, parts: Array) -> list[Module]:
    matrices, to_bake_space = np.array([model.parts[index].matrix for index in parts]), np.linalg.inv(model.place())
    modules, lod = [], model.last_lods.get(model.parts[parts[0]].mesh)
    while len(parts):
        typical = _typical(matrices)
        pose = _proper(matrices[typical])
        placements = to_bake_space @ matrices @ np.linalg.inv(pose) @ model.place()
        stretches = np.linalg.svd(placements[:, :3, :3], compute_uv=False)
        is_alike = (stretches[:, 0] < MOST_STRETCH) & (stretches[:, 2] > 1 / MOST_STRETCH)
        is_alike |= (stretches[:, 2] < THINNEST) & (np.abs(np.log(stretches[:, :2] + 1e-30)) < 0.1).all(axis=1)
        is_alike[typical] = True
        alone = replace(model, parts=[replace(model.parts[parts[typical]], matrix=pose)], pieces=[])
        own = lod and replace(lod, matrix=to_bake_space @ pose @ lod.matrix)
        modules.append(Module(alone, parts[is_alike], placements[is_alike], own))
        parts, matrices = parts[~is_alike], matrices[~is_alike]
    return modules


def _typical(matrices: Array) -> int:
    """The copy of the middle size that stands the most upright and square."""
    linear = matrices[:, :3, :3]
    sizes = np.linalg.norm(linear, axis=(1, 2))
    off_size = np.abs(np.log(sizes / np.sort(sizes)[len(sizes) // 2])).round(2)
    askew = (np.abs(linear).sum(axis=(1, 2)) / sizes).round(3)
    return int(np.lexsort((np.linalg.det(linear) < 0, -(linear[:, 2, 2] / sizes).round(3), askew, off_size))[0])


def _proper(matrix: Array) -> Array:
    """Neither flat nor mirrored."""
    left, stretches, right = np.linalg.svd(matrix[:3, :3])
    proper = matrix.copy()
    if stretches[2] < THINNEST * stretches[0]:
        proper[:3, :3] = left * np.maximum(stretches, THINNEST * stretches[0]) @ right
    proper[0, :3] *= np.sign(np.linalg.det(proper[:3, :3]))
    return proper
