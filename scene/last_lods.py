"""The last LODs that an artist has made: named by a custom property, or as engines name them, `Wall_LOD3`."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from . import meshes
from .model import Part

LAST_LOD = "bakehouse_last_lod"
NAME = re.compile(r"(.*?)(?:_LOD(\d+))?(\.\d+)?", re.IGNORECASE | re.DOTALL)
SLACK = 0.25
"""How far a LOD's bounds may be from its piece's, as a share of the piece's size."""


class Chain(NamedTuple):
    lods: list[Any]
    """The objects that are an object's lower LODs, with the last one last."""
    is_own: bool
    """They are not just those of another object with the same mesh, whose modifiers may differ."""


def chains_of(objects: Iterable[Any]) -> dict[Any, Chain]:
    """For those that have lower LODs."""
    levels: dict[tuple[str, str], list[tuple[int, Any]]] = {}
    for item in bpy.data.objects:
        key, level = _parsed(item.name)
        if level and item.type == "MESH":
            levels.setdefault(key, []).append((level, item))

    def called(name: str) -> list[Any]:
        key, level = _parsed(name)
        return [item for own, item in sorted(levels.get(key, ()), key=lambda each: each[0]) if own > level]

    of_mesh: dict[Any, list[Any]] = {}
    for item in bpy.data.objects:
        if item.data and not of_mesh.get(item.data):
            of_mesh[item.data] = called(item.name) or called(item.data.name)
    chains = {}
    for item in objects:
        own = called(item.name) + _pointed_at(item)
        if (lods := own or of_mesh.get(item.data)) and item not in lods:
            chains[item] = Chain(lods, bool(own))
    return chains


def pose_in(part: Part, lod: Part) -> Array | None:
    """From the LOD's mesh to the part's, or None if it cannot be that part's LOD.

    A LOD may stand on its piece or beside it, and either may have had its rotation and scale applied.
    """
    as_placed = np.linalg.pinv(part.matrix) @ lod.matrix
    beside = as_placed.copy()
    beside[:3, 3] = 0
    high, low = meshes.surface_points(part.mesh), meshes.surface_points(lod.mesh)

    def misfit(pose: Array) -> float:
        moved = low @ pose[:3, :3].T + pose[:3, 3]
        gaps = np.abs([moved.min(axis=0) - high.min(axis=0), moved.max(axis=0) - high.max(axis=0)])
        return float(gaps.max() / max(np.ptp(high, axis=0).max(), 1e-12))

    # Bounds cannot tell a half turn from none, so the meshes' own spaces win unless another pose is clearly better.
    best = min((np.eye(4), 0.0), (as_placed, 0.02), (beside, 0.03), key=lambda each: misfit(each[0]) + each[1])[0]
    return best if misfit(best) <= SLACK else None


def _parsed(name: str) -> tuple[tuple[str, str], int]:
    match = NAME.fullmatch(name)
    assert match
    return (match[1], match[3] or ""), int(match[2] or 0)


def _pointed_at(item: Any) -> list[Any]:
    given = item.get(LAST_LOD) or (item.data and item.data.get(LAST_LOD))
    if not given:
        return []
    found = bpy.data.objects.get(given) if isinstance(given, str) else given
    if not isinstance(found, bpy.types.Object) or found.type != "MESH":
        raise InputError(
            f"The {LAST_LOD} of {item.name!r} is {getattr(given, 'name', given)!r}, which is no mesh object of this "
            "file. Name one, or delete the property."
        )
    return [found]
