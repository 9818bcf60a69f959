"""A fingerprint of all that a bake can see of a model, and of nothing else.

Selection, node positions and other objects leave it unchanged, and so do saving the file and all names but pieces'.
"""

import hashlib
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from . import meshes
from .closures import BAKED_INPUTS
from .materials import exported_name, image_files, toon_ramp, used_nodes
from .model import Model
from .nodes import available, linked_from
from .rig import Binding
from .weights import corner_weights, groups_by_mesh, vertex_weights

FAR = 128
"""In metres."""
ATTRIBUTE_FIELDS = {
    "FLOAT": ("value", 1),
    "INT": ("value", 1),
    "BOOLEAN": ("value", 1),
    "FLOAT2": ("vector", 2),
    "FLOAT_VECTOR": ("vector", 3),
    "FLOAT_COLOR": ("color", 4),
    "BYTE_COLOR": ("color", 4),
}
EXPORTED_INPUTS = (
    *("IOR", "Specular IOR Level", "Specular Tint", "Anisotropic", "Anisotropic Rotation"),
    *("Coat Weight", "Coat Roughness", "Coat Normal", "Sheen Weight", "Sheen Roughness", "Sheen Tint"),
)
# What every node or data-block has: labels, places and flags of the editor.
EDITOR_PROPERTIES = {*bpy.types.Node.bl_rna.properties.keys(), "node_tree", "is_active_output", "select"}
RAMPS_AND_CURVES = (
    bpy.types.ColorRamp,
    bpy.types.ColorRampElement,
    bpy.types.CurveMapping,
    bpy.types.CurveMap,
    bpy.types.CurveMapPoint,
)


def model_digest(model: Model, passes_through: bool = False) -> str:
    """A mesh that passes through also carries its hierarchy, its materials' names, and more of their inputs."""
    shapes = mesh_digests(model, passes_through)
    parts = [
        digest(shapes[part.mesh], part.matrix, part.inputs, *far_places(part.matrix[:3, 3])) for part in model.parts
    ]
    parts = _with_rig(model, parts)
    if passes_through:
        above = [parts[part.parent] if part.parent >= 0 else "" for part in model.parts]
        parts = list(map(digest, parts, above, [(part.is_instance, part.properties) for part in model.parts]))
    pieces = [
        digest(each.name, each.claim, each.claimed_as, *sorted(parts[part] for part in each.parts))
        for each in model.pieces
    ]
    lods = [digest(shapes[mesh], *_mesh(lod.mesh), lod.matrix) for mesh, lod in model.last_lods.items()]
    return digest(*sorted(parts), *pieces, *sorted(lods), *_space(model))


def bare_digest(model: Model, with_names: bool) -> str:
    """Of its shapes and its rig. `with_names` adds its UVs, and the names of its objects and materials."""
    shapes = {
        mesh: digest(
            shape_digest(mesh),
            meshes.read(mesh.polygons, "loop_start", dtype=np.int32),
            *(_labels(mesh) if with_names else ()),
        )
        for mesh in model.meshes()
    }
    parts = [
        digest(shapes[part.mesh], part.matrix, part.name * with_names, *far_places(part.matrix[:3, 3]))
        for part in model.parts
    ]
    return digest(*sorted(_with_rig(model, parts)), *_space(model))


def _labels(mesh: Any) -> Iterator[Any]:
    yield [material and exported_name(material) for material in mesh.materials]
    yield meshes.face_slots(mesh)
    for layer in mesh.uv_layers:
        yield from (layer.name, layer.active_render, meshes.read(layer.uv, "vector", 2))


def _with_rig(model: Model, parts: list[str]) -> list[str]:
    """But for its pose, which no bake holds."""
    if not (rig := model.rig):
        return parts
    bones = digest(rig.names, rig.parents, np.round(rig.rests * 4096).astype(np.int64))
    return list(map(digest, parts, ([bones, *_binding(each)] for each in rig.bindings)))


def _space(model: Model) -> list[np.ndarray]:
    return [model.origin, np.array([model.scale]), *far_places(model.origin * model.scale)]


def far_places(metres: np.ndarray) -> list[np.ndarray]:
    """For a digest, whose floats lose steps of 12 cm at 5 km: where any is far out, all of them to 4 mm."""
    return [np.round(metres * 256).astype(np.int64)] if np.abs(metres).max() > FAR else []


def shading_digest(model: Model) -> str:
    """Of its normals alone."""
    return digest(*sorted(digest(_coarse_normals(mesh)) for mesh in model.meshes()))


def mesh_digests(model: Model, passes_through: bool = False, any_pose: bool = False) -> dict[bpy.types.Mesh, str]:
    """Of each mesh with its materials. Copies of one have the same; with `any_pose`, wherever their vertices are."""
    reader = NodeReader(model.engine, passes_through)
    materials = {material: reader.material(material) for material in model.materials()}
    return {mesh: digest(*_mesh(mesh, any_pose), *map(materials.get, mesh.materials)) for mesh in model.meshes()}


def shape_digest(mesh: bpy.types.Mesh) -> str:
    """Of its vertices and faces alone."""
    return digest(meshes.positions(mesh), meshes.corner_vertices(mesh))


def groups_digest(model: Model) -> str:
    """Of its vertex groups, which only a kind that reads weights can see."""
    groups = groups_by_mesh(model.meshes()).items()
    return digest(*(digest(name, corner_weights(mesh, name)) for mesh, names in groups for name in names))


def painted_digest(model: Model) -> str:
    """Of the vertex groups that are no bones."""
    bones = set(model.rig.names if model.rig else ())
    groups = groups_by_mesh(model.meshes()).items()
    painted = {mesh: [name for name in names if name not in bones] for mesh, names in groups}
    return digest(*(digest(names, *vertex_weights(mesh, names)) for mesh, names in painted.items() if names))


def digest(*items: Any) -> str:
    total = hashlib.sha256()
    for item in items:
        if isinstance(item, np.ndarray) and item.dtype.kind == "f":
            # Without their last bits, which differ between processors and between versions of an importer.
            item = ((item.astype(np.float32) + np.float32(0)).view(np.uint32) + np.uint32(128)) >> 8  # noqa: PLW2901
        data = (
            item.tobytes() if isinstance(item, np.ndarray) else item if isinstance(item, bytes) else repr(item).encode()
        )
        total.update(len(data).to_bytes(8, "little"))
        total.update(data)
    return total.hexdigest()


def _binding(binding: Binding) -> Iterator[str]:
    yield digest(binding.joints, np.round(binding.weights * 4096).astype(np.int32))
    yield from (digest(key.name, key.value, key.vertices, key.offsets) for key in binding.keys)


def _coarse_normals(mesh: Any) -> np.ndarray:
    return np.round(meshes.read(mesh.corner_normals, "vector", 3) * 16).astype(np.int8)


def _mesh(mesh: Any, any_pose: bool = False) -> Iterator[Any]:
    yield meshes.corner_vertices(mesh)
    yield meshes.read(mesh.polygons, "loop_start", dtype=np.int32)
    yield meshes.face_slots(mesh)
    yield meshes.smooth_faces(mesh)
    yield [layer.name for layer in mesh.uv_layers if layer.active_render], mesh.color_attributes.default_color_name
    yield None if any_pose else _coarse_normals(mesh)
    for attribute in sorted(mesh.attributes, key=lambda each: each.name):
        is_structure = attribute.name in ("material_index", "sharp_face", "sharp_edge", "custom_normal")
        is_structure |= any_pose and attribute.name == "position"
        if attribute.data_type in ATTRIBUTE_FIELDS and not (attribute.name.startswith(".") or is_structure):
            yield attribute.name, attribute.domain
            yield meshes.read(attribute.data, *ATTRIBUTE_FIELDS[attribute.data_type])


class NodeReader:
    def __init__(self, engine: str, passes_through: bool) -> None:
        self.engine, self.passes_through = engine, passes_through
        self.closure_inputs = BAKED_INPUTS + EXPORTED_INPUTS * passes_through
        self.images: dict[bpy.types.Image, str] = {}

    def material(self, material: Any) -> str:
        if material is None:
            return ""
        nodes = {node: index for index, node in enumerate(used_nodes(material, self.engine))}
        plain = None if nodes else (material.diffuse_color[:], material.metallic, material.roughness)
        name = exported_name(material) * self.passes_through
        if ramp := toon_ramp(material):
            name = digest(name, self._value(ramp))
        return digest(name, plain, material.use_backface_culling, *(list(self._node(node, nodes)) for node in nodes))

    def nodes(self, used: list[Any]) -> str:
        """Of a world's or a lamp's."""
        order = {node: index for index, node in enumerate(used)}
        return digest(*(list(self._node(node, order)) for node in used))

    def _node(self, node: Any, order: dict[Any, int]) -> Iterator[Any]:
        """Of a closure, only the inputs that are baked count. Blender's versions keep changing the others."""
        is_closure = node.type.startswith("BSDF_")
        yield node.bl_idname, [] if is_closure else self._properties(node)
        for socket in available(node.inputs):
            if is_closure and socket.identifier not in self.closure_inputs:
                continue
            source = linked_from(socket)
            yield (
                (order[source.node], source.identifier)
                if source
                else self._value(getattr(socket, "default_value", None))
            )
        if node.type in ("VALUE", "RGB", "NORMAL"):  # These keep their value on the output.
            yield self._value(node.outputs[0].default_value)

    def _properties(self, item: Any) -> list[tuple[str, Any]]:
        """Those that are not at their default, so that one added by a later Blender changes nothing."""
        ignored = EDITOR_PROPERTIES if isinstance(item, bpy.types.Node) else ("rna_type", "select")
        values = {
            each.identifier: (self._value(getattr(item, each.identifier)), each)
            for each in item.bl_rna.properties
            if each.identifier not in ignored
        }
        return sorted(
            (name, value)
            for name, (value, each) in values.items()
            if value != self._value(getattr(each, "default", None))
        )

    def _value(self, value: Any) -> Any:
        if isinstance(value, float):
            return f"{value:.5g}"
        if isinstance(value, bpy.types.Image):
            return self._image(value)
        if isinstance(value, bpy.types.Object):
            return self._value(value.matrix_world)
        if isinstance(value, RAMPS_AND_CURVES):
            return self._properties(value)
        if isinstance(value, bpy.types.bpy_struct):
            return None
        if hasattr(value, "__len__") and not isinstance(value, str):
            return [self._value(each) for each in value]
        return value

    def _image(self, image: Any) -> str:
        if image not in self.images:
            if image.is_dirty or image.source == "GENERATED":
                content = [np.empty(len(image.pixels), np.float32)]
                image.pixels.foreach_get(content[0])
            else:
                packed = [file.packed_file.data for file in image.packed_files]
                content = packed or [path.read_bytes() for path in image_files(image)]
            self.images[image] = digest(*content, image.colorspace_settings.name, image.alpha_mode)
        return self.images[image]
