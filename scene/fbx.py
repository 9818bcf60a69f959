"""A mesh as an FBX for Unity or Unreal, and back as the values that the engine's shader sees.

The axes and the unit go into the vertices and the file's header, so that no node has a transform.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.mesh import DATA_COLORS, Chain, MapFiles, Mesh, level_name
from ..core.targets import Target
from ..core.texture import from_srgb
from . import fbx_tiling, meshes, versions
from .console import quiet
from .fbx_skin import add_skin, read_skin
from .fbx_tangents import add_tangents, read_tangents
from .fbx_tree import NAME_END, array_of, child, name_of, read_tree, uncompressed, write_tree
from .flat_colors import flat_colors
from .materials import exported_name
from .mean_colors import mean_colors
from .nodes import Nodes, socket_by_id
from .plain_materials import plain_material
from .scratch import add_object, scratch_data


@dataclass(frozen=True)
class Flavour:
    mirror: Array
    """FBX is right-handed. Each engine's importer negates one axis."""
    forward: str
    up: str


FLAVOURS = {
    Target.UNITY: Flavour(np.diag([-1.0, 1, 1]), "-Z", "Y"),
    Target.UNREAL: Flavour(np.diag([1.0, -1, 1]), "Y", "Z"),
}
EPOCH = {b"Year": 1970, b"Month": 1, b"Day": 1, b"Hour": 0, b"Minute": 0, b"Second": 0, b"Millisecond": 0}
PATHS = (b"FileName", b"Filename", b"RelativeFilename")


def write_fbx(path: Path, mesh: Mesh, name: str, target: Target, maps: MapFiles | None = None) -> None:
    """`mesh` is in the target's axes and unit."""
    _write(path, {name: mesh}, name, target, maps)


def write_fbx_chain(path: Path, chain: Chain, name: str, target: Target, maps: MapFiles | None) -> None:
    """Unity makes a LOD Group of nodes called `_LOD0`, `_LOD1` and so on, and Unreal of a LodGroup's children."""
    _write(path, {level_name(name, at): mesh for at, mesh in enumerate(chain.levels)}, name, target, maps)


def _write(path: Path, named: dict[str, Mesh], name: str, target: Target, maps: MapFiles | None) -> None:
    flavour, first = FLAVOURS[target], next(iter(named.values()))
    with scratch_data():
        scene = bpy.data.scenes.new("Export")
        scene.unit_settings.scale_length = 1 / target.conventions.units_per_metre
        if clip := first.skin and first.skin.clip:
            scene.render.fps = max(round(clip.rate), 1)
            scene.render.fps_base = scene.render.fps / clip.rate
        group, names = None, {}
        if len(named) > 1 and target == Target.UNREAL:
            group = add_object(scene.collection, "Group", None)
            group["fbx_type"] = "LodGroup"
        own = _reading(maps) if maps else bpy.data.materials.new("Export")
        colors = mean_colors(first.materials) | flat_colors(first)
        lent = [
            plain_material(each, color=colors.get(each)) if each else bpy.data.materials.new("Export")
            for each in first.materials
        ]
        for material, plain in zip(first.materials, lent, strict=True):
            names[b"Material", plain.name] = exported_name(material) if material else name
            if material:
                fbx_tiling.to_file(plain)
        for node, mesh in named.items():
            data = meshes.to_blender(replace(mesh, skin=None).transformed(flavour.mirror), "Export")
            for material in lent if mesh.materials else [own]:
                data.materials.append(material)
            holder = add_object(scene.collection, "Export", data)
            holder.parent = group
            names[b"Geometry", data.name] = names[b"Model", holder.name] = node
        as_active: Any = bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0])
        with quiet(), uncompressed(), as_active:
            try:
                bpy.ops.export_scene.fbx(
                    filepath=str(path),
                    apply_scale_options="FBX_SCALE_ALL",
                    use_space_transform=False,
                    axis_forward=flavour.forward,  # pyright: ignore[reportArgumentType]
                    axis_up=flavour.up,  # pyright: ignore[reportArgumentType]
                    mesh_smooth_type="FACE",
                    use_tspace=any(mesh.has_tangents and mesh.tangents is None for mesh in named.values()),
                    colors_type="LINEAR" if DATA_COLORS in first.colors else "SRGB",
                    bake_anim=False,
                    path_mode="COPY" if lent or not maps else "STRIP",
                    embed_textures=bool(lent or not maps),
                )
            except RuntimeError as error:
                raise OSError([line for line in str(error).splitlines() if "Error" in line][-1]) from error
    root, version = read_tree(path)
    _make_repeatable(root, name, names)
    if first.tangents is not None:
        add_tangents(root, replace(first, skin=None).transformed(flavour.mirror))
    if first.skin:
        add_skin(root, first.skin.transformed(flavour.mirror), name)
    write_tree(path, root, version)


def _reading(maps: MapFiles) -> bpy.types.Material:
    """FBX has no place for a packed mask."""
    material = bpy.data.materials.new("Export")
    nodes = Nodes(versions.empty_tree(material))
    color = nodes.add("TexImage", image=bpy.data.images.load(str(maps.color)))
    surface = nodes.add("BsdfPrincipled", color.outputs["Color"])
    if maps.normal:
        normal = nodes.value("TexImage", image=bpy.data.images.load(str(maps.normal)))
        nodes.feed(socket_by_id(surface.inputs, "Normal"), nodes.value("NormalMap", None, normal))
    if maps.cuts_out:
        nodes.feed(socket_by_id(surface.inputs, "Alpha"), color.outputs["Alpha"])
    nodes.add("OutputMaterial", surface.outputs[0])
    return material


def read_fbx(path: Path, target: Target) -> Mesh:
    """The first mesh, which must be of triangles."""
    return read_fbx_meshes(path, target)[0]


def read_fbx_meshes(path: Path, target: Target) -> list[Mesh]:
    root = read_tree(path)[0]
    shapes = (each for each in child(root, b"Objects").elems if each.id == b"Geometry")
    return [_mesh(each, root, target) for each in shapes if each.props[2] == b"Mesh"]


def _mesh(geometry: Any, root: Any, target: Target) -> Mesh:
    corners = array_of(geometry, b"PolygonVertexIndex")
    triangles = np.where(corners < 0, ~corners, corners).reshape(-1, 3)

    def layers(kind: bytes, field: bytes, index: bytes, width: int) -> dict[str, Array]:
        found = {}
        for layer in (element for element in geometry.elems if element.id == kind):
            values = array_of(layer, field).astype(np.float32).reshape(-1, width)
            values = values[array_of(layer, index)] if any(each.id == index for each in layer.elems) else values
            by_vertex = child(layer, b"MappingInformationType").props[0] == b"ByVertice"
            found[child(layer, b"Name").props[0].decode()] = (
                values[triangles] if by_vertex else values.reshape(-1, 3, width)
            )
        return found

    (normals,) = layers(b"LayerElementNormal", b"Normals", b"NormalsIndex", 3).values()
    colors = layers(b"LayerElementColor", b"Colors", b"ColorIndex", 4)
    mesh = Mesh(
        array_of(geometry, b"Vertices").reshape(-1, 3),
        triangles,
        layers(b"LayerElementUV", b"UV", b"UVIndex", 2),
        normals,
        {
            name: each if DATA_COLORS in colors else np.dstack([from_srgb(each[..., :3]), each[..., 3:]])
            for name, each in colors.items()
        },
        tuple(name_of(each) for each in child(root, b"Objects").elems if each.id == b"Material"),
        np.resize(array_of(child(geometry, b"LayerElementMaterial"), b"Materials"), len(triangles)),
        has_tangents=any(element.id == b"LayerElementTangent" for element in geometry.elems),
        skin=read_skin(root, geometry),
        tangents=read_tangents(geometry),
    )
    return mesh.transformed(FLAVOURS[target].mirror)


def _name_images(objects: list[Any]) -> None:
    """By their file's name alone, with a number where two folders hold the same name."""
    names: dict[bytes, bytes] = {}
    for item in (each for each in objects if each.id in (b"Texture", b"Video")):
        fields = [
            *(each for each in item.elems if each.id in PATHS),
            *(each for table in item.elems for each in table.elems if each.props[:1] == [b"Path"]),
        ]
        image = child(item, b"Media").props[0] if item.id == b"Texture" else item.props[1]
        name = child(item, b"RelativeFilename").props[0].replace(b"\\", b"/").rpartition(b"/")[2]
        names.setdefault(image, b"%d_%s" % (len(names), name) if name in names.values() else name)
        for field in fields:
            field.props[-1] = names[image]


def _make_repeatable(root: Any, name: str, names: dict[tuple[bytes, str], str]) -> None:
    """Blender writes the clock, this machine's paths, ids from `hash()`, and names that depend on the open file."""
    named = [*child(root, b"Documents").elems[1:], *child(root, b"Objects").elems]
    ids = {element.props[0]: 1000 + index for index, element in enumerate(named)}
    for element in named:
        written, *kind = element.props[1].partition(NAME_END)
        if element.id not in (b"Texture", b"Video"):
            element.props[1] = names.get((element.id, written.decode()), name).encode() + b"".join(kind)
    named[0].props[2] = name.encode()

    _name_images(named)
    _renumber(root, ids)


def _renumber(element: Any, ids: dict[int, int]) -> None:
    if element.id in EPOCH:
        element.props[0] = EPOCH[element.id]
    if element.props[:1] == [b"Original|ApplicationNativeFile"]:
        element.props[-1] = b""
    for index, code in enumerate(element.props_type):
        if code == ord("L"):
            element.props[index] = ids.get(element.props[index], element.props[index])
    for each in element.elems:
        _renumber(each, ids)
