"""Shape keys as they come out of an object's modifiers, so that a mirrored or subdivided mesh keeps them."""

from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array, blocks
from ..core.errors import InputError
from . import meshes
from .evaluating import evaluate_for_render
from .rig import Key
from .scratch import remove
from .versions import animated_curves

VERTICES_AT_ONCE = 500_000
STILL = 1e-6
"""A smaller move, as a share of the mesh's size, is rounding."""
UNTURNED = 1e-3


def shape_keys_of(item: Any) -> list[Any]:
    """Those that can be mixed. Absolute keys are a sequence, and are baked as they show."""
    keys = item.data.shape_keys if item.type == "MESH" else None
    return [each for each in keys.key_blocks[1:] if not each.mute] if keys and keys.use_relative else []


def pin(copy: Any, key: Any) -> None:
    """Show one key alone. That is a setting of the object, so its mesh, which is the user's, stays as it is."""
    copy.show_only_shape_key, copy.active_shape_key_index = True, key.id_data.key_blocks.find(key.name)


def read_keys(scene: bpy.types.Scene, copy: Any, rest: bpy.types.Mesh, name: str) -> tuple[Key, ...]:
    """`copy` is an object at rest, and `rest` is what it evaluates to."""
    wanted, keys = shape_keys_of(copy), list[Key]()
    if not wanted:
        return ()
    played = {curve.data_path for curve in animated_curves(wanted[0].id_data)}
    positions, normals = _shape(rest)
    least = STILL * float(np.ptp(positions, axis=0).max())
    for some in blocks(len(wanted), VERTICES_AT_ONCE // len(positions) + 1):
        for block, (moved, turned) in zip(wanted[some], _shapes(scene, copy, wanted[some]), strict=True):
            if (moved.shape, turned.shape) != (positions.shape, normals.shape):
                raise InputError(
                    f"With the shape key {block.name!r}, the modifiers of {name!r} give other vertices than without. "
                    "Lower their merge distance or angle limit, or mute the key."
                )
            if not np.isfinite(moved).all():
                raise InputError(f"The shape key {block.name!r} of {name!r} has coordinates that are not numbers.")
            vertices, corners = _differing(moved, positions, least), _differing(turned, normals, UNTURNED)
            value = 0.0 if block.path_from_id("value") in played else block.value
            keys.append(Key(block.name, value, vertices, (moved - positions)[vertices], corners, turned[corners]))
    return tuple(keys)


def _differing(first: Array, second: Array, least: float) -> Array:
    return np.flatnonzero((abs(first - second) > least).any(axis=1))


def _shape(mesh: Any) -> tuple[Array, Array]:
    return meshes.positions(mesh), meshes.read(mesh.corner_normals, "vector", 3)


def _showing(item: Any, key: Any) -> Any:
    """A copy with that key alone. A pinned key would bring along the one that it is relative to."""
    copy = item.copy()
    if key.relative_key == key.id_data.reference_key:
        pin(copy, key)
        return copy
    copy.data, copy.show_only_shape_key = item.data.copy(), False
    copy.data.shape_keys.animation_data_clear()
    for each in copy.data.shape_keys.key_blocks:
        each.slider_min, each.slider_max, each.value = -1, 1, float(each.name == key.name)
    return copy


def _shapes(scene: bpy.types.Scene, item: Any, keys: list[Any]) -> list[tuple[Array, Array]]:
    copies, found = [_showing(item, key) for key in keys], list[tuple[Array, Array]]()
    evaluate_for_render(
        scene, copies, lambda graph: found.extend(_shape(each.evaluated_get(graph).to_mesh()) for each in copies)
    )
    remove([*copies, *{each.data for each in copies} - {item.data}])
    return found
