"""The source's materials, made ready for Blender's exporters."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import bpy
import numpy as np

from ..core.errors import BakeError
from ..core.glb import Glb
from ..core.mesh import Mesh
from . import meshes, versions
from .console import quiet
from .material_maps import image_roles
from .materials import exported_name, used_nodes
from .nodes import Nodes, Socket, linked_from, socket_by_id, upstream
from .scratch import add_object, scratch_data
from .surface import cuts_out

ENGINE = "EEVEE"
PLAIN_INPUTS = {"color": "Base Color", "roughness": "Roughness", "metallic": "Metallic"}


def gltf_swatches(mesh: Mesh) -> Glb:
    """The mesh's materials as Blender's glTF exporter writes them, each on a triangle that has the mesh's layers."""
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
        for material in mesh.materials:
            data.materials.append(material if material is None or _suits_gltf(material) else plain_material(material))
        scene = bpy.data.scenes.new("Export")
        add_object(scene.collection, "Swatches", data)
        with quiet(), _shown(scene):
            try:
                bpy.ops.export_scene.gltf(
                    filepath=str(path), use_active_scene=True, export_current_frame=True, export_animations=False
                )
            except RuntimeError as error:
                cause = [line for line in str(error).splitlines() if "Error" in line][-1]
                raise BakeError(f"Blender's glTF exporter could not write the materials. {cause}") from error
        file = Glb.read(path)
    for primitive, material in zip(file.primitives, mesh.materials, strict=True):
        if material:
            file.document["materials"][primitive["material"]]["name"] = exported_name(material)
    return file


def plain_material(material: bpy.types.Material) -> bpy.types.Material:
    """One Principled BSDF with the material's images wired straight in, which is all that FBX can hold."""
    plain = bpy.data.materials.new(material.name)
    plain.use_backface_culling = material.use_backface_culling
    nodes, used = Nodes(versions.empty_tree(plain)), used_nodes(material, ENGINE)
    bsdf = nodes.add("BsdfPrincipled", tuple(material.diffuse_color), material.metallic, material.roughness)  # pyright: ignore
    nodes.add("OutputMaterial", bsdf.outputs[0])
    # The closure nearest the output comes first, and has the last word.
    for node in reversed([node for node in used if node.type.startswith("BSDF_") or node.type == "EMISSION"]):
        for socket in node.inputs if node.type != "BSDF_TRANSPARENT" else ():
            name = "Base Color" if socket.identifier == "Color" else socket.identifier
            if name in PLAIN_INPUTS.values():
                socket_by_id(bsdf.inputs, name).default_value = socket.default_value
    for node, role in reversed(image_roles(material, ENGINE).items()):
        if role in PLAIN_INPUTS or role == "normal":
            color, alpha = _image_like(nodes, node)
            read = nodes.value("NormalMap", None, color) if role == "normal" else color
            nodes.feed(socket_by_id(bsdf.inputs, PLAIN_INPUTS.get(role, "Normal")), read)
            if role == "color":
                socket_by_id(bsdf.inputs, "Base Color").default_value = (1.0, 1.0, 1.0, 1.0)
            if role == "color" and any(map(cuts_out, used)):
                nodes.feed(socket_by_id(bsdf.inputs, "Alpha"), alpha)
    return plain


def _image_like(nodes: Nodes, node: Any) -> list[Socket]:
    """The outputs of a new node that reads the same image through the same UV map."""
    source = linked_from(node.inputs[0])
    named = [each.uv_map for each in upstream(source and source.node) if each.type == "UVMAP"]
    uv = nodes.value("UVMap", uv_map=named[0]) if named else None
    return list(nodes.add("TexImage", uv, image=node.image, extension=node.extension).outputs)


def _suits_gltf(material: bpy.types.Material) -> bool:
    """The exporter knows the Principled BSDF, and the wiring that its importer gives an unlit material."""
    kinds = {node.type for node in used_nodes(material, ENGINE)}
    return not kinds or "BSDF_PRINCIPLED" in kinds or kinds >= {"EMISSION", "LIGHT_PATH"}


@contextmanager
def _shown(scene: bpy.types.Scene) -> Iterator[None]:
    """The exporter insists on turning a window to the scene, which would cost the user their unkeyed poses.

    So it is handed a window that is none, and no active object, which keeps it from leaving Edit Mode.
    """
    real: Any = bpy.context

    class Context:
        window, active_object = SimpleNamespace(), None

        def __getattr__(self, name: str) -> Any:
            return getattr(real, name)

    window = real.window or bpy.data.window_managers[0].windows[0]  # It sets the cursor of a real one too.
    with real.temp_override(window=window), real.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        bpy.context = Context()  # pyright: ignore[reportAttributeAccessIssue]
        try:
            yield
        finally:
            bpy.context = real
