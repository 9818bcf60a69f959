"""A material as one Principled BSDF with its images wired straight in, which is all that FBX can hold."""

from typing import Any

import bpy
import numpy as np

from . import versions
from .material_maps import image_roles
from .materials import placed_nodes
from .nodes import Nodes, Socket, socket_by_id
from .paint import pixels_of
from .surface import cuts_out
from .wiring import Placed, Source, reached

ENGINE = "EEVEE"
INPUTS = {"color": "Base Color", "roughness": "Roughness", "metallic": "Metallic"}
DATA_READERS = ("TEX_IMAGE", "VERTEX_COLOR", "ATTRIBUTE")


def plain_material(
    material: Any, tint_by_node: bool = False, color: tuple[float, ...] | None = None
) -> bpy.types.Material:
    """FBX takes a tint from the socket's own value, and glTF only from a node. `color` stands for its nodes' own."""
    plain = bpy.data.materials.new(material.name)
    plain.use_backface_culling = material.use_backface_culling
    nodes, used = Nodes(versions.empty_tree(plain)), placed_nodes(material, ENGINE)
    bsdf = nodes.add("BsdfPrincipled", tuple(material.diffuse_color), material.metallic, material.roughness)
    nodes.add("OutputMaterial", bsdf.outputs[0])
    main = min(
        _closures(used), key=lambda each: each.node.type not in ("BSDF_PRINCIPLED", "BSDF_DIFFUSE"), default=None
    )
    base = socket_by_id(bsdf.inputs, "Base Color")
    if main:
        nodes.feed(base, _tint(main, main.node.inputs[0]))
        for name in ("Roughness", "Metallic", "Alpha"):
            if (socket := socket_by_id(main.node.inputs, name)) and main.node.type != "BSDF_DIFFUSE":
                socket_by_id(bsdf.inputs, name).default_value = _held(main, socket)
    if color:
        nodes.feed(base, color)
    places = {each.node: each for each in reversed(used)}
    for node, role in reversed(image_roles(material, ENGINE).items()):
        if role in INPUTS or role == "normal":
            read = _like(nodes, places[node]).outputs[0]
            if role == "normal":
                read = nodes.value("NormalMap", None, read)
            elif role == "color" and tint_by_node and base.default_value[:3] != (1, 1, 1):
                read = nodes.value("Mix", 1.0, read, base.default_value[:], data_type="RGBA", blend_type="MULTIPLY")
            nodes.feed(socket_by_id(bsdf.inputs, INPUTS.get(role, "Normal")), read)
    if (opacity := _opacity_source(used)) and opacity.owner:
        alpha = socket_by_id(_like(nodes, opacity.owner).outputs, opacity.socket.identifier)
        nodes.feed(socket_by_id(bsdf.inputs, "Alpha"), alpha)
    return plain


def is_worked_out(material: Any) -> bool:
    """Its colour is neither one plain value, nor read from an image or from the mesh."""
    used = placed_nodes(material, ENGINE)
    feeds = [each.source(each.node.inputs[0]).owner for each in _without_added_glow(_closures(used), used)]
    kinds = {each.node.type for feed in feeds for each in reached(feed)}
    if not feeds:  # A colour may be wired straight into a shader's socket.
        kinds = {each.node.type for each in used[1:]}
    return kinds.isdisjoint(DATA_READERS) and bool(len(feeds) > 1 or kinds - {"RGB"} or (kinds and not feeds))


def _closures(used: list[Placed]) -> list[Placed]:
    lit = (each for each in used if each.node.type.startswith(("BSDF_", "EMISSION")))
    return [each for each in lit if each.node.type != "BSDF_TRANSPARENT"]


def _without_added_glow(closures: list[Placed], used: list[Placed]) -> list[Placed]:
    """An Emission that is added to a surface is no part of that surface's colour."""
    added = {source.owner for each in used if each.node.type == "ADD_SHADER" for source in each.sources()}
    return [each for each in closures if each.node.type != "EMISSION" or each not in added] or closures


def _held(placed: Placed, socket: Any) -> Any:
    """An input's own value, or that of the group's input that stands for it."""
    source = placed.source(socket)
    return (socket if source.owner or source.socket.type != socket.type else source.socket).default_value


def _tint(placed: Placed, socket: Any) -> tuple[float, ...]:
    """The constant part of a colour: its own value, an RGB node's, or what an image is multiplied by."""
    output, owner = placed.source(socket)
    if owner and owner.node.type == "RGB":
        return tuple(output.default_value)[:3]
    if owner and getattr(owner.node, "blend_type", "") == "MULTIPLY":
        factors = [_tint(owner, each) for each in owner.node.inputs if each.enabled and each.type == "RGBA"]
        return tuple(np.prod(factors, axis=0).tolist())
    has_data = any(each.node.type in DATA_READERS for each in reached(owner))
    return (1.0, 1.0, 1.0) if has_data else tuple(_held(placed, socket))[:3]


def _opacity_source(used: list[Placed]) -> Source | None:
    """The output of the image that cuts the surface out, if one does."""
    for cutter in (each for each in used if cuts_out(each.node)):
        first = cutter.source(socket_by_id(cutter.node.inputs, "Alpha") or cutter.node.inputs[0])
        for source in (first, *(source for each in reached(first.owner) for source in each.sources())):
            if source.owner and source.owner.node.type == "TEX_IMAGE":
                return source
    return None


def _like(nodes: Nodes, reader: Placed) -> Any:
    """A new image node that reads the same image through the same UV map and mapping."""
    uv = _coordinates(nodes, reader)
    return nodes.add("TexImage", uv, image=_embeddable(reader.node.image), extension=reader.node.extension)


def _coordinates(nodes: Nodes, reader: Placed) -> Socket | None:
    owner = reader.source(reader.node.inputs[0]).owner
    if owner and owner.node.type == "MAPPING":
        inner = _coordinates(nodes, owner) or nodes.value("UVMap")
        values = [tuple(_held(owner, each)) for each in owner.node.inputs if each.enabled]
        return nodes.value("Mapping", inner, *values[1:], vector_type=owner.node.vector_type)
    named = [each.node.uv_map for each in reached(owner) if each.node.type == "UVMAP"]
    return nodes.value("UVMap", uv_map=named[0]) if named else None


def _embeddable(image: Any) -> bpy.types.Image:
    """The FBX exporter embeds only what is in a file or packed."""
    if image.source != "GENERATED" and not image.is_dirty:
        return image
    made: Any = bpy.data.images.new(image.name, *image.size, alpha=True, is_data=image.colorspace_settings.is_data)
    made.pixels.foreach_set(pixels_of(image))
    made.pack()
    made.filepath_raw = f"//{bpy.path.clean_name(image.name)}.png"
    return made
