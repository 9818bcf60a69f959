"""The shards' mesh as it is written: with the inside material and its UVs, and the mark on the broken edges."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.mesh import Mesh
from ...scene import versions
from ...scene.color_wiring import ENGINE
from ...scene.materials import SOURCE_NAME, used_nodes
from ...scene.model import Model
from ...scene.nodes import Nodes, socket_by_id
from ...scene.surface import cuts_out
from .layers import BARE
from .settings import Settings
from .shards import Shards

INSIDE = "Inside"
MARKS = "Broken edges"


def inside_material(lender: Model | None, settings: Settings, others: tuple[Any, ...]) -> bpy.types.Material:
    if lender:
        lent = next(filter(None, lender.materials()), None)
        if not lent:
            raise InputError(f"--inside names {lender.parts[0].name!r}, which has no material to lend. Give it one.")
        return lent
    material: Any = bpy.data.materials.new(INSIDE)
    material[SOURCE_NAME] = INSIDE + " (cut)" * any(each and each.name == INSIDE for each in others)
    material.diffuse_color, material.roughness = (*settings.inside_color, 1.0), 0.9
    nodes = Nodes(versions.empty_tree(material))
    nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", settings.inside_color, 0.0, 0.9))
    return material


def dressed(shards: Shards, lender: Model | None, settings: Settings) -> tuple[Mesh, Array | None]:
    """Also gives the marks, if the colours' alpha cannot take them."""
    mesh = shards.mesh
    assert mesh.slots is not None
    if shards.edge is None:
        return mesh, None
    is_bare, inside = mesh.slots == BARE, inside_material(lender, settings, mesh.materials)
    materials = (*mesh.materials, *([] if inside in mesh.materials else [inside]))
    worn, slots = np.unique(np.where(is_bare, materials.index(inside), mesh.slots), return_inverse=True)
    uvs = {
        name: np.where(is_bare[:, None, None], uv / np.float32(settings.inside_tile), uv)
        for name, uv in mesh.uvs.items()
    }
    mesh = replace(mesh, uvs=uvs, materials=tuple(materials[slot] for slot in worn), slots=slots)
    # Engines multiply by the first colours, so only an alpha that nothing reads can hold a mark unseen.
    name, colors = next(iter(mesh.colors.items()), (MARKS, np.ones((len(slots), 3, 4), np.float32)))
    if (colors[..., 3] < 0.999).any() or any(map(_has_alpha, mesh.materials)):
        return mesh, shards.edge
    return replace(mesh, colors=mesh.colors | {name: np.dstack([colors[..., :3], shards.edge])}), None


def _has_alpha(material: Any) -> bool:
    nodes = used_nodes(material, ENGINE)
    alphas = (socket_by_id(each.inputs, "Alpha").default_value for each in nodes if each.type == "BSDF_PRINCIPLED")
    return any(map(cuts_out, nodes)) or any(alpha < 1 for alpha in alphas)
