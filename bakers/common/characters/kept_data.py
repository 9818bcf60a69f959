"""Holds the vertex data of a bake's mesh against what its source gives."""

from dataclasses import replace

from ....core.arrays import Array
from ....core.baked import Baked, for_target
from ....core.findings import Finding
from ....core.mesh import Mesh
from ....core.vertex_data import unpacked
from ...stored import Stored
from ..corner_rows import corner_rows, stray_layer


def without_mask(mesh: Mesh) -> Mesh:
    """Without the first colours' alpha, which the outline's mask takes."""
    first = list(mesh.colors.items())[:1]
    return replace(mesh, colors=mesh.colors | {name: each[..., :3] for name, each in first})


def data_is_kept(name: str, stored: Stored, wanted: Baked) -> Finding:
    """`wanted` is as a baker gives it. The bake may hold more, and in other channels."""
    bare = replace(wanted.meshes["mesh"], normals=None, tangents=None, skin=None)
    packed = for_target(replace(wanted, textures={}, meshes={"mesh": bare}), stored.target)

    def rows(baked: Baked) -> dict[str, Array]:
        mesh = baked.meshes["mesh"]
        data = unpacked(mesh, baked.channels, stored.target)
        return corner_rows(mesh, {key: data[key] for key in packed.channels})

    stray = stray_layer(rows(stored.baked), rows(packed))
    return Finding(name, not stray, f"the corners' {stray} is not the source's" if stray else "it is the source's")
