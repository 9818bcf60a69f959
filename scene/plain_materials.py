"""A material as one Principled BSDF with its images wired straight in, which is all that FBX can hold."""

import math
from typing import Any

import bpy
import numpy as np

from . import versions
from .color_wiring import ENGINE, MAIN_CLOSURES, colored_closures, held, layout_of, opacity_source, tint
from .flat_colors import FlatColor
from .material_maps import image_roles
from .materials import placed_nodes
from .nodes import Nodes, Socket, socket_by_id
from .paint import pixels_of
from .wiring import Placed, reached

INPUTS = {"color": "Base Color", "roughness": "Roughness", "metallic": "Metallic"}


def plain_material(
    material: Any, tint_by_node: bool = False, color: tuple[float, ...] | FlatColor | None = None
) -> bpy.types.Material:
    """FBX takes a tint from the socket's own value, and glTF only from a node. `color` stands for its nodes' own."""
    plain = bpy.data.materials.new(material.name)
    plain.use_backface_culling = material.use_backface_culling
    nodes, used = Nodes(versions.empty_tree(plain)), placed_nodes(material, ENGINE)
    bsdf = nodes.add("BsdfPrincipled", tuple(material.diffuse_color), material.metallic, material.roughness)
    nodes.add("OutputMaterial", bsdf.outputs[0])
    main = min(colored_closures(used), key=lambda each: each.node.type not in MAIN_CLOSURES, default=None)
    base, alpha = socket_by_id(bsdf.inputs, "Base Color"), socket_by_id(bsdf.inputs, "Alpha")
    if main:
        nodes.feed(base, tint(main, main.node.inputs[0]))
        for name in ("Roughness", "Metallic", "Alpha"):
            if (socket := socket_by_id(main.node.inputs, name)) and main.node.type != "BSDF_DIFFUSE":
                socket_by_id(bsdf.inputs, name).default_value = held(main, socket)
    if color:
        nodes.feed(base, 1.0 if isinstance(color, FlatColor) else color)
    places = {each.node: each for each in reversed(used)}
    for node, role in reversed(image_roles(material, ENGINE).items()):
        if role in INPUTS or role == "normal":
            read = reader_like(nodes, places[node]).outputs[0]
            if role == "normal":
                read = nodes.value("NormalMap", None, read)
            elif role == "color" and tint_by_node and base.default_value[:3] != (1, 1, 1):
                read = nodes.value("Mix", 1.0, read, base.default_value[:], data_type="RGBA", blend_type="MULTIPLY")
            nodes.feed(socket_by_id(bsdf.inputs, INPUTS.get(role, "Normal")), read)
    if (opacity := opacity_source(used)) and opacity.owner:
        nodes.feed(alpha, socket_by_id(reader_like(nodes, opacity.owner).outputs, opacity.socket.identifier))
    if isinstance(color, FlatColor):
        flat = reader_like(nodes, color.reader, color.image)
        nodes.feed(base, flat.outputs[0])
        if color.has_alpha:
            nodes.feed(alpha, flat.outputs[1])
    return plain


def reader_like(nodes: Nodes, reader: Placed, image: bpy.types.Image | None = None) -> Any:
    """A new image node with the same UV map and mapping, and by default the same image."""
    uv = _coordinates(nodes, reader)
    return nodes.add("TexImage", uv, image=image or _embeddable(reader.node.image), extension=reader.node.extension)


def _coordinates(nodes: Nodes, reader: Placed) -> Socket | None:
    """With at most one Mapping node, of the type Point, which is all that the exporters read."""
    named = (each.node.uv_map for each in reached(reader) if each.node.type == "UVMAP")
    name, plane = layout_of(reader) or (next(named, ""), np.eye(3))
    if np.allclose(plane, np.eye(3)):
        return nodes.value("UVMap", uv_map=name) if name else None
    (a, b, x), (c, d, y), _ = plane.tolist()
    turn = math.atan(c / a) if a else math.pi / 2  # A mirrored texture is not turned, which not all engines can do.
    cos, sin = math.cos(turn), math.sin(turn)
    scale = (a * cos + c * sin, d * cos - b * sin, 1.0)
    return nodes.value("Mapping", nodes.value("UVMap", uv_map=name), (x, y), (0.0, 0.0, turn), scale)


def _embeddable(image: Any) -> bpy.types.Image:
    """The FBX exporter embeds only what is in a file or packed."""
    if image.source != "GENERATED" and not image.is_dirty:
        return image
    made: Any = bpy.data.images.new(image.name, *image.size, alpha=True, is_data=image.colorspace_settings.is_data)
    made.pixels.foreach_set(pixels_of(image))
    made.pack()
    made.filepath_raw = f"//{bpy.path.clean_name(image.name)}.png"
    return made
