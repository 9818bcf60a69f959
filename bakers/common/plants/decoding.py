"""A skeleton from the exported files, read by the format's rules and not by the shader."""

import numpy as np

from ....core.arrays import Array, distinct_rows, normalized
from ....core.baked import blender_matrix
from ....core.errors import InputError
from ....core.groups import group_means
from ....core.vertex_data import as_seen, unpacked
from ....shading.library.pivots import INDEX_BIAS, LEVELS
from ...stored import Stored
from .neighbours import nearest_of
from .skeleton import Skeleton, frames_along


def vertex_data(stored: Stored, role: str = "mesh") -> dict[str, Array]:
    return unpacked(stored.baked.meshes[role], stored.baked.channels, stored.target)


def texel_places(stored: Stored) -> Array:
    """(triangles, 3, 2): each corner's column and row in the textures, with a texel's centre at a half."""
    uv = as_seen(vertex_data(stored)["element"], stored.target)
    return np.stack([uv[..., 0], 1 - uv[..., 1]], axis=-1) * stored.baked.textures["position"].pixels.shape[1::-1]


def decoded(stored: Stored) -> Skeleton:
    """In Blender's axes and in metres. A triangle goes with its first corner."""
    read = _from_textures if "element" in stored.baked.channels else _from_uvs
    labels, parents, pivots, axes = read(stored)
    above = parents
    for _ in range(LEVELS - 2):
        above = parents[above]
    if (parents[above] != above).any():
        raise InputError(f"{stored.name} has parents that run in a circle, or more than {LEVELS} levels. Bake again.")
    count, is_held = len(parents), vertex_data(stored)["sway"] < 1e-6
    frames = frames_along(axes, np.zeros_like(axes))
    return Skeleton(labels, is_held, parents, pivots, frames, np.zeros(count, bool), np.full(count, np.inf))


def _from_textures(stored: Stored) -> tuple[Array, Array, Array, Array]:
    position, axis = (stored.baked.textures[role].pixels for role in ("position", "axis"))
    if (position.dtype, axis.dtype, position.shape[2], axis.shape) != (np.float16, np.uint8, 4, position.shape):
        raise InputError(
            f"{stored.paths['position']} must be RGBA in half floats, and the axes' map bytes of its size."
        )
    columns, rows = np.floor(texel_places(stored)[:, 0]).astype(np.int64).T
    labels = rows * position.shape[1] + columns
    count = int(labels.max()) + 1
    texels = position.reshape(-1, 4)[:count]
    parents = texels[:, 3].copy().view(np.uint16).astype(np.int64) - INDEX_BIAS
    if (
        labels.min() < 0
        or count > len(texels)
        or not np.bincount(labels).all()
        or not 0 <= parents.min() <= parents.max() < count
    ):
        raise InputError(f"{stored.name} has corners or parents that name no element of its textures. Bake again.")
    to_blender = blender_matrix(stored.target)
    return (
        labels,
        parents,
        texels[:, :3] @ to_blender,
        normalized((axis.reshape(-1, 4)[:count, :3] - 127.5) @ to_blender),
    )


def _from_uvs(stored: Stored) -> tuple[Array, Array, Array, Array]:
    """Triangles with the same data are one element, and its parent is the one whose pivot it names."""
    data, mesh = vertex_data(stored), stored.mesh_in_blender("mesh")
    own, named = (
        data.get(name, data["pivot"])[:, 0] @ blender_matrix(stored.target) for name in ("pivot", "parent_pivot")
    )
    keys = np.column_stack([own.round(4) + 0.0, named.round(4) + 0.0, data["random"][:, 0]])
    kept, labels = distinct_rows(keys.astype(np.float32))
    pivots, named = own[kept], named[kept]
    levels = np.where(np.linalg.norm(pivots - named, axis=1) < 1e-4, 0, 1)
    if "parent_pivot" in data:
        levels[data["random"][kept, 0] > 0.5] = 2
    parents = np.arange(len(kept))
    for level in (1, 2):
        above, below = np.flatnonzero(levels == level - 1), np.flatnonzero(levels == level)
        if len(above) and len(below):
            parents[below] = above[nearest_of(named[below], pivots[above])]
    middles = group_means(labels, mesh.positions[mesh.triangles].mean(axis=1), np.ones(len(labels)), len(kept))
    return labels, parents, pivots, middles - pivots
