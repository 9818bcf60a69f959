"""A baker's values at a mesh's corners, stored in the UV channels that are free."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Array
from .errors import InputError
from .mesh import Mesh
from .targets import Target

MOST_UVS = 8


@dataclass(frozen=True)
class Coordinates:
    """A place in one of the bake's textures, with V up. An engine's plain texture read finds it."""

    uv: Array


def as_seen(uv: Array, target: Target) -> Array:
    """What the engine's shader reads from a UV of Blender's. It is also the way back."""
    return uv if target.conventions.v_up else np.stack([uv[..., 0], 1 - uv[..., 1]], axis=-1)


def first_free_uv(mesh: Mesh, needed: int, target: Target, taken: int = 0) -> int:
    """Refuses a mesh that has no room for so many more channels."""
    first = max(len(mesh.uvs), taken, target.conventions.first_data_uv)
    if first + needed > MOST_UVS:
        raise InputError(
            f"The bake needs {needed} free UV channels of {MOST_UVS}, and {len(mesh.uvs)} are taken: "
            f"{', '.join(map(repr, mesh.uvs))}. Delete {first + needed - MOST_UVS} that you do not need."
        )
    return first


def packed(
    mesh: Mesh, values: Mapping[str, Array], target: Target, taken: int = 0
) -> tuple[Mesh, dict[str, list[str]]]:
    """The mesh with more UV channels, and where each component went. Values are as the shader must see them.

    `taken` is how many channels the bake's other meshes use already.
    """
    components = np.concatenate([np.atleast_3d(each) for each in values.values()], axis=-1, dtype=np.float32)
    needed = -(-components.shape[-1] // 2)
    first = first_free_uv(mesh, needed, target, taken)
    components = np.pad(components, ((0, 0), (0, 0), (0, components.shape[-1] % 2)))
    # A channel that is skipped must still be there. The first UVs are the best guess at what a lightmap wants.
    filler = next(iter(mesh.uvs.values()), np.zeros((len(mesh.triangles), 3, 2), np.float32))
    added = [filler] * (first - len(mesh.uvs)) + [as_seen(uv, target) for uv in np.split(components, needed, axis=-1)]
    uvs = dict(mesh.uvs)
    for uv in added:
        name = f"UV{len(uvs)}"
        while name in uvs or name in mesh.colors:
            name += "_"
        uvs[name] = uv
    places = (f"uv{channel}.{axis}" for channel in range(first, MOST_UVS) for axis in "xy")
    channels = {name: [next(places) for _ in range(np.atleast_3d(each).shape[-1])] for name, each in values.items()}
    return replace(mesh, uvs=uvs), channels


def place_of(component: str) -> tuple[int, int]:
    """The UV channel and the axis that an entry such as `uv1.x` names."""
    return int(component[2]), "xy".index(component[-1])


def places_in(mesh: Mesh) -> list[str]:
    """Every entry that `channels` could name for this mesh."""
    uvs = [f"uv{channel}.{axis}" for channel in range(len(mesh.uvs)) for axis in "xy"]
    return uvs + [f"color.{part}" for part in "rgba" if mesh.colors]


def unpacked(mesh: Mesh, channels: Mapping[str, Sequence[str]], target: Target) -> dict[str, Array]:
    """Each value that the mesh holds, as the shader sees it: (triangles, 3), then its components if it has several."""
    layers = [*(as_seen(uv, target) for uv in mesh.uvs.values()), *list(mesh.colors.values())[:1]]
    held = dict(zip(places_in(mesh), (each for layer in layers for each in np.moveaxis(layer, -1, 0)), strict=True))
    columns = {name: [held[place] for place in places] for name, places in channels.items() if held.keys() >= {*places}}
    return {name: np.stack(each, axis=-1) if len(each) > 1 else each[0] for name, each in columns.items()}
