"""Holds the vertex data of a bake's mesh against what its source gives."""

from dataclasses import replace

from ....core.arrays import Array
from ....core.baked import Baked, for_target
from ....core.findings import Finding
from ....core.vertex_data import unpacked
from ...stored import Stored
from ..corner_rows import stray_layer


def data_is_kept(name: str, stored: Stored, wanted: Baked) -> Finding:
    """`wanted` is as a baker gives it. The bake may hold more, and in other channels."""
    packed = for_target(replace(wanted, textures={}), stored.target)

    def rows(baked: Baked) -> dict[str, Array]:
        mesh = baked.meshes["mesh"]
        data, positions = unpacked(mesh, baked.channels, stored.target), mesh.positions[mesh.triangles].reshape(-1, 3)
        return {"positions": positions} | {key: data[key].reshape(len(positions), -1) for key in packed.channels}

    stray = stray_layer(rows(stored.baked), rows(packed))
    return Finding(name, not stray, f"the corners' {stray} is not the source's" if stray else "it is the source's")
