"""The source's materials, as Blender's glTF exporter writes them."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..core.errors import BakeError
from ..core.glb import Glb
from ..core.mesh import Mesh
from . import meshes, versions
from .active_scene import as_active
from .color_wiring import ENGINE, MESH_READERS, colored_closures
from .console import quiet
from .flat_colors import FlatColor, flat_colors
from .materials import exported_name, placed_nodes, used_nodes
from .mean_colors import mean_colors
from .nodes import Nodes
from .plain_materials import plain_material, reader_like
from .scratch import add_object, scratch_data
from .surface import editable_copy


def gltf_swatches(mesh: Mesh) -> Glb:
    """Each of the mesh's materials, on a triangle that has the mesh's layers."""
    count = len(mesh.materials)
    swatches = replace(
        mesh,
        positions=np.tile(np.eye(3), (count, 1)),
        triangles=np.arange(3 * count).reshape(-1, 3),
        uvs={name: np.zeros((count, 3, 2)) for name in mesh.uvs},
        colors={name: np.ones((count, 3, 4)) for name in mesh.colors},
        normals=None,
        slots=np.arange(count),
    )
    with scratch_data(), tempfile.TemporaryDirectory() as folder:
        data, path = meshes.to_blender(swatches, "Swatches"), Path(folder) / "swatches.glb"
        flat = flat_colors(mesh)
        for material in mesh.materials:
            data.materials.append(material and _exportable(material, flat.get(material)))
        scene = bpy.data.scenes.new("Export")
        add_object(scene.collection, "Swatches", data)
        with quiet(), as_active(scene):
            try:
                bpy.ops.export_scene.gltf(
                    filepath=str(path), use_active_scene=True, export_current_frame=True, export_animations=False
                )
            except RuntimeError as error:
                cause = [line for line in str(error).splitlines() if "Error" in line][-1]
                raise BakeError(f"Blender's glTF exporter could not write the materials. {cause}") from error
        file = Glb.read(path)
    _read_first_uvs(file.document.get("materials", []))
    colors = mean_colors(mesh.materials)
    for primitive, material in zip(file.primitives, mesh.materials, strict=True):
        if material:
            written = file.document["materials"][primitive["material"]]
            if material in colors:
                look = written.setdefault("pbrMetallicRoughness", {})
                look["baseColorFactor"] = [*colors[material], look.get("baseColorFactor", [1.0])[-1]]
            written |= {"name": exported_name(material), "extras": {"controls": _controls(material, written)}}
    return file


def _read_first_uvs(part: Any) -> None:
    """Where a mesh lacks the UVs that a texture names, the exporter writes the channel -1, which glTF forbids."""
    if isinstance(part, dict) and part.get("texCoord", 0) < 0:
        del part["texCoord"]
    for each in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        _read_first_uvs(each)


def _controls(material: bpy.types.Material, written: dict[str, Any]) -> dict[str, Any]:
    """What makes a runtime shader's plain surface look like this material. glTF itself always uses the colours."""
    look, kinds = written.get("pbrMetallicRoughness", {}), {node.type for node in used_nodes(material, ENGINE)}
    return {
        "tint": look.get("baseColorFactor", [1.0] * 3)[:3],
        "vertex_tint": float(not kinds.isdisjoint(MESH_READERS)),
        **({} if "metallicRoughnessTexture" in look else {"roughness": look.get("roughnessFactor", 1.0)}),
    }


def _exportable(material: bpy.types.Material, flat: FlatColor | None) -> bpy.types.Material:
    """The exporter writes no colour for a material with an output for each engine, as old files have."""
    if not _suits_gltf(material):
        return plain_material(material, tint_by_node=True, color=flat)
    if flat:
        return _recolored(material, flat)
    outputs = sum(each.type == "OUTPUT_MATERIAL" for each in (material.node_tree.nodes if material.node_tree else ()))
    return editable_copy(material, ENGINE)[0] if outputs > 1 else material


def _recolored(material: bpy.types.Material, flat: FlatColor) -> bpy.types.Material:
    """A copy keeps what the plain material would lose, such as emission, but it shares its groups with the source."""
    copy: Any = editable_copy(material, ENGINE)[0]
    nodes, closures = Nodes(copy.node_tree), colored_closures(placed_nodes(copy, ENGINE))
    if any(each.within for each in closures):
        return plain_material(material, color=flat)
    color = reader_like(nodes, flat.reader, flat.image).outputs[0]
    for each in closures:
        nodes.feed(each.node.inputs[0], color)
    return copy


def _suits_gltf(material: bpy.types.Material) -> bool:
    """The exporter knows a Principled BSDF with its own alpha, and an unlit material as its importer wires one."""
    kinds = {node.type for node in used_nodes(material, ENGINE)}
    return (
        not versions.uses_nodes(material)
        or ("BSDF_PRINCIPLED" in kinds and kinds.isdisjoint(("BSDF_TRANSPARENT", "SHADERTORGB")))
        or kinds >= {"EMISSION", "LIGHT_PATH"}
    )
