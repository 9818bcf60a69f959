"""A model as one mesh in bake space, with all that its corners carry."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.mesh import Mesh
from ..core.poses import placed_normals, placed_points
from . import meshes
from .materials import SOURCE_NAME, used_nodes
from .model import Model

MOST_TRIANGLES = 5_000_000
LAYER_FIELDS = ("uv_map", "layer_name", "attribute_name")
"""Where shader nodes name a UV map or a colour attribute."""


@dataclass(frozen=True)
class Merged:
    mesh: Mesh
    """UV maps and colours are matched by place, not by name, as an engine would match them. The render ones lead."""
    owners: Array
    """Each triangle's index into the model's parts."""
    faces: Array
    """Each triangle's polygon."""
    loops: Array
    """(triangles, 3): each corner's place among all polygons' corners."""

    def picked(self, triangles: Array) -> "Merged":
        """Only these, with the vertices and the materials that they use."""
        return Merged(self.mesh.picked(triangles), self.owners[triangles], self.faces[triangles], self.loops[triangles])

    def polygons(self) -> tuple[Array, Array]:
        """The source's own faces, as `meshes.to_blender` takes them."""
        _, corners = np.unique(self.loops, return_index=True)
        return corners, np.flatnonzero(np.diff(self.faces[corners // 3], prepend=-1))


def require_few_triangles(model: Model) -> None:
    counts = {mesh: len(mesh.loop_triangles) for mesh in model.meshes()}
    if (count := sum(counts[part.mesh] for part in model.parts)) > MOST_TRIANGLES:
        raise InputError(
            f"It has {count:,} triangles with its instances, and the limit is {MOST_TRIANGLES:,}. Bake it in parts."
        )


def merged(model: Model) -> Merged:
    require_few_triangles(model)
    placed: dict[Any, list[int]] = {}
    for index, part in enumerate(model.parts):
        placed.setdefault(part.mesh, []).append(index)
    uv_names, color_names = (_shared_names(list(map(layers, placed))) for layers in (_uv_layers, _color_layers))
    named = {each: _named_layers(each, model.engine) for each in model.materials()}
    to_bake_space = np.linalg.inv(model.place())
    slots_of: dict[tuple[Any, tuple[tuple[str, str], ...]], int] = {}
    pieces, vertices, faces, loops = [], 0, 0, 0
    for mesh, users in placed.items():
        piece = _placed(
            mesh, to_bake_space @ np.array([model.parts[user].matrix for user in users]), uv_names, color_names
        )
        renamed = {
            layer.name: name
            for layer, name in (
                *zip(_uv_layers(mesh), uv_names, strict=False),
                *zip(_color_layers(mesh), color_names, strict=False),
            )
        }
        worn = [
            (each, tuple(sorted((old, new) for old, new in renamed.items() if old != new and old in named[each])))
            for each in mesh.materials
        ]
        numbers = np.array([slots_of.setdefault(each, len(slots_of)) for each in worn])
        piece["slots"] = numbers.take(piece["slots"], mode="clip")
        piece["owners"] = np.repeat(users, len(mesh.loop_triangles))
        for key, offset in (("triangles", vertices), ("faces", faces), ("loops", loops)):
            piece[key] += offset
        vertices, faces, loops = (
            total + len(users) * len(items)
            for total, items in ((vertices, mesh.vertices), (faces, mesh.polygons), (loops, mesh.loops))
        )
        pieces.append(piece)
    whole = {key: np.concatenate([piece[key] for piece in pieces]) for key in pieces[0]}
    used, slots = np.unique(whole["slots"], return_inverse=True)
    is_used = np.bincount(whole["triangles"].ravel(), minlength=vertices) > 0
    materials = list(slots_of)
    mesh = Mesh(
        whole["positions"][is_used],
        (np.cumsum(is_used) - 1)[whole["triangles"]],
        {name: whole["uv", name] for name in uv_names},
        whole["normals"],
        {name: whole["color", name] for name in color_names},
        tuple(_renamed(materials[slot][0], dict(materials[slot][1])) for slot in used),
        slots,
    )
    return Merged(mesh, whole["owners"], whole["faces"], whole["loops"])


def _placed(mesh: Any, matrices: Array, uv_names: list[str], color_names: list[str]) -> dict[Any, Array]:
    """One mesh's arrays, repeated for each of its placements. A mirrored copy's faces are turned round."""
    copies, linear = np.arange(len(matrices))[:, None, None], matrices[:, :3, :3]
    is_mirrored = (np.linalg.det(linear) < 0)[:, None, None]
    loops = meshes.read(mesh.loop_triangles, "loops", 3, np.int32)
    faces = meshes.read(mesh.loop_triangle_polygons, "value", dtype=np.int32).ravel()
    ends = np.append(meshes.read(mesh.polygons, "loop_start", dtype=np.int32), np.int32(len(mesh.loops)))
    first_and_last = (ends[faces] + ends[faces + 1] - 1)[:, None]
    corners = np.where(is_mirrored, loops[:, ::-1], loops)
    places = np.where(is_mirrored, first_and_last - corners, corners)
    vertices = meshes.corner_vertices(mesh)
    normals = placed_normals(meshes.read(mesh.corner_normals, "vector", 3), linear)
    arrays: dict[Any, Array] = {
        "triangles": vertices[corners] + copies * len(mesh.vertices),
        "normals": normals[copies, corners],
        "loops": places + copies * len(mesh.loops),
        "faces": faces + copies[:, 0] * len(mesh.polygons),
        "slots": np.broadcast_to(meshes.face_slots(mesh)[faces, 0], corners.shape[:2]),
        "positions": placed_points(meshes.positions(mesh), matrices),
    }
    uvs, colors = _uv_layers(mesh), _color_layers(mesh)
    for index, name in enumerate(uv_names):
        values = (
            meshes.read(uvs[index].uv, "vector", 2) if index < len(uvs) else np.zeros((len(vertices), 2), np.float32)
        )
        arrays["uv", name] = values[corners]
    for index, name in enumerate(color_names):
        values = (
            meshes.read(colors[index].data, "color", 4)
            if index < len(colors)
            else np.ones((len(vertices), 4), np.float32)
        )
        arrays["color", name] = values[
            vertices[corners] if index < len(colors) and colors[index].domain == "POINT" else corners
        ]
    return {key: values.reshape(-1, *values.shape[2:]) for key, values in arrays.items()}


def _uv_layers(mesh: Any) -> list[Any]:
    return sorted(mesh.uv_layers, key=lambda layer: not layer.active_render)


def _color_layers(mesh: Any) -> list[Any]:
    colors = mesh.color_attributes
    return sorted(colors, key=lambda layer: layer.name != colors.default_color_name)


def _shared_names(layers: list[list[Any]]) -> list[str]:
    """A name for each place: the first that a mesh has there, made distinct."""
    names: list[str] = []
    for each in layers:
        for layer in each[len(names) :]:
            names.append(layer.name + f"_{len(names)}" * (layer.name in names))
    return names


def _named_layers(material: Any, engine: str) -> set[str]:
    return {getattr(node, field, "") for node in used_nodes(material, engine) for field in LAYER_FIELDS}


def _renamed(material: Any, names: dict[str, str]) -> Any:
    """The material itself, or a scratch copy that reads the merged mesh's layers."""
    if not names:
        return material
    copy = material.copy()
    copy[SOURCE_NAME] = material.name
    trees = [copy.node_tree]
    for tree in trees:
        for node in tree.nodes:
            if getattr(node, "node_tree", None):
                node.node_tree = node.node_tree.copy()
                trees.append(node.node_tree)
            for field in LAYER_FIELDS:
                if getattr(node, field, "") in names:
                    setattr(node, field, names[getattr(node, field)])
    return copy
