"""What deforms a model that was read in its rest pose."""

from dataclasses import dataclass
from typing import NamedTuple

import bpy

from ..core.arrays import Array


class Key(NamedTuple):
    """What a shape key adds at full value, in its mesh's space. Only what changes is listed."""

    name: str
    value: float
    """0 where it is animated or driven."""
    vertices: Array
    offsets: Array
    corners: Array
    normals: Array
    """The corners' normals with the key on."""


class Binding(NamedTuple):
    """Of one part."""

    joints: Array
    """(vertices, influences): indices into the rig's bones, the heaviest first."""
    weights: Array
    keys: tuple[Key, ...]


@dataclass(frozen=True)
class Rig:
    """The bones of all its armatures, each after its parent. With shape keys alone, it has none."""

    names: tuple[str, ...]
    parents: Array
    """-1 for a root."""
    rests: Array
    """(bones, 4, 4), in bake space and with no scale. Y runs along the bone."""
    pose: Array
    """(bones, 4, 4), in bake space: what each bone does to its vertices as the source stands now."""
    bindings: tuple[Binding, ...]
    """One for each of the model's parts."""
    lost_weight: float
    """The most that any vertex lost with its lightest bones."""
    armatures: tuple[bpy.types.Object, ...]
    """The user's. Those of an imported file are gone once it has been read."""
