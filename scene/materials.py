"""What a material reads: its output, its nodes and its images."""

from pathlib import Path
from typing import Any

import bpy

from ..core.errors import InputError
from . import versions
from .nodes import upstream


def active_output(material: bpy.types.Material, engine: str) -> Any:
    """The output node that a render engine, "EEVEE" or "CYCLES", would use. None for a node-less material."""
    tree: Any = material.node_tree
    if not versions.uses_nodes(material):
        return None
    return tree.get_output_node(engine) or tree.get_output_node("CYCLES") or tree.get_output_node("EEVEE")


def used_nodes(material: bpy.types.Material | None, engine: str) -> list[Any]:
    return list(upstream(active_output(material, engine))) if material else []


def image_files(image: bpy.types.Image) -> list[Path]:
    """The files that an image is read from. Packed and generated images have none."""
    if image.packed_files or image.source == "GENERATED":
        return []
    path = bpy.path.abspath(image.filepath, library=image.library).replace("\\", "/")
    return [Path(path.replace("<UDIM>", str(tile.number))) for tile in image.tiles]


def require_images(material: bpy.types.Material | None, engine: str) -> None:
    """Refuse an image that Blender would draw magenta."""
    for image in {getattr(node, "image", None) for node in used_nodes(material, engine)} - {None}:
        assert material and image
        owner = f"Image {image.name!r} of material {material.name!r}"
        if missing := [path for path in image_files(image) if not path.is_file()]:
            raise InputError(f"{owner} is missing: {missing[0]}. Put the file back, or pack the image.")
        if not image.size[0]:
            raise InputError(f"{owner} cannot be read. Replace it with a whole image file.")
