"""The building as a kit: each distinct mesh and material pairing once, with all the places where it stands."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.mesh import area_vectors
from ...scene.digest import mesh_digests
from ...scene.model import Model, Part
from ...scene.object_inputs import RANDOM

MOST_STRETCH = 2.01
"""A copy that is scaled by more than this, along any axis, gets a module of its own, to keep the texels even."""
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
    """Meshes count by their content, since duplicating an object or importing a file twice copies them."""
    digests, alike = mesh_digests(model), dict[Any, list[int]]()
    for index, part in enumerate(model.parts):
        # A random tint for each object would leave nothing to share.
        inputs = sorted((name, value) for name, value in part.inputs.items() if name != RANDOM)
        alike.setdefault((digests[part.mesh], *inputs), []).append(index)
    modules = [module for _, parts in sorted(alike.items()) for module in _by_scale(model, np.array(parts))]
    for module in modules:
        if not area_vectors(module.triangles).any():
            raise InputError(f"The faces of {module.name!r} have no area. Delete it, or leave it out.")
    return modules


def placed_points(points: Array, placements: Array) -> Array:
    """(copies, points, 3)."""
    return points @ placements[:, :3, :3].transpose(0, 2, 1) + placements[:, None, :3, 3]


def _by_scale(model: Model, parts: Array) -> list[Module]:
    matrices, to_bake_space = np.array([model.parts[index].matrix for index in parts]), np.linalg.inv(model.place())
    lods = (model.last_lods.get(model.parts[index].mesh) for index in parts)
    modules, lod = [], next(filter(None, lods), None)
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
