"""Puts a copy of each module's last LOD wherever the module stands, all in one mesh."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array
from ...core.mesh import DATA_COLORS, Mesh
from ...core.poses import placed_normals, placed_points
from ..common.fitting.low import UV
from .encoding import id_colors
from .kit import Module


def assembled(modules: Sequence[Module], lods: Sequence[Mesh], pieces: Array, ids: Array) -> tuple[Mesh, Array]:
    """The mesh, and each triangle's piece. `pieces` is by part, and `ids` by piece.

    Every face stays, since the neighbour that hides it may be destroyed.
    """
    copies = [copied(lod, module.placements) for module, lod in zip(modules, lods, strict=True)]
    owners = np.concatenate(
        [np.repeat(pieces[module.parts], len(lod.triangles)) for module, lod in zip(modules, lods, strict=True)]
    )
    starts, order = np.cumsum([0, *(len(each.positions) for each in copies)]), np.argsort(ids[owners], kind="stable")
    mesh = Mesh(
        np.concatenate([each.positions for each in copies]),
        np.concatenate([each.triangles + start for each, start in zip(copies, starts, strict=False)])[order],
        {UV: np.concatenate([each.uvs[UV] for each in copies])[order]},
        np.concatenate([each.corner_normals() for each in copies])[order],
        {DATA_COLORS: id_colors(np.repeat(ids[owners[order], None], 3, axis=1))},
        has_tangents=True,
    )
    return mesh, owners[order]


def copied(mesh: Mesh, placements: Array) -> Mesh:
    """A mirrored copy's faces are turned round."""
    linear, count = placements[:, :3, :3], mesh.triangles.size
    corners = np.arange(count).reshape(-1, 3)
    corners = np.where((np.linalg.det(linear) < 0)[:, None, None], corners[:, ::-1], corners)
    copy = np.arange(len(placements))[:, None, None]
    return Mesh(
        placed_points(mesh.positions, placements).reshape(-1, 3),
        (mesh.triangles.ravel()[corners] + copy * len(mesh.positions)).reshape(-1, 3),
        {name: uv.reshape(count, 2)[corners].reshape(-1, 3, 2) for name, uv in mesh.uvs.items()},
        placed_normals(mesh.corner_normals().reshape(count, 3), linear)[copy, corners].reshape(-1, 3, 3),
    )
