"""The images of a material, and what each is for."""

import hashlib
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..core.errors import InputError
from ..core.map_names import Purpose, purpose_of
from ..core.maps import Map, Maps, as_set, file_map
from ..core.texture import to_bytes
from .materials import image_files, placed_nodes, require_image, require_images, used_nodes
from .previews import refuse_preview
from .wiring import reached

SOCKET_ROLES = {
    ("BSDF_PRINCIPLED", "Base Color"): "color",
    ("BSDF_DIFFUSE", "Color"): "color",
    ("EMISSION", "Color"): "color",
    ("BSDF_PRINCIPLED", "Roughness"): "roughness",
    ("BSDF_PRINCIPLED", "Metallic"): "metallic",
    ("NORMAL_MAP", "Color"): "normal",
    ("DISPLACEMENT", "Height"): "height",
    ("BUMP", "Height"): "height",
    ("OUTPUT_MATERIAL", "Displacement"): "height",
}


def image_roles(material: bpy.types.Material, engine: str) -> dict[Any, str]:
    """Each image node that is in use, with the role of the inputs that it feeds. Empty where they do not agree."""
    images = (node for node in used_nodes(material, engine) if node.type == "TEX_IMAGE" and node.image)
    fed: dict[Any, set[str]] = {node: set() for node in images}
    for placed in placed_nodes(material, engine):
        for socket in placed.node.inputs:
            if role := SOCKET_ROLES.get((placed.node.type, socket.identifier)):
                for each in fed.keys() & {feeder.node for feeder in reached(placed.source(socket).owner)}:
                    fed[each].add(role)
    # A colour map often drives the roughness or a bump as well.
    return {
        node: "color" if "color" in roles else roles.pop() if len(roles) == 1 else "" for node, roles in fed.items()
    }


def image_purposes(material: bpy.types.Material, engine: str) -> dict[bpy.types.Image, Purpose]:
    """By each image's name where that says it, else by its wiring, unless another map has that role."""
    wired = {node.image: role for node, role in image_roles(material, engine).items()}
    purposes = {image: purpose_of(_file_name(image)) for image in wired}
    for image, role in wired.items():
        if not purposes[image].role and role not in {purpose.role for purpose in purposes.values()}:
            purposes[image] = Purpose(role)
    return purposes


def material_maps(material: bpy.types.Material, engine: str) -> Maps:
    refuse_preview(material)
    require_images(material, engine)
    purposes = image_purposes(material, engine)
    if not purposes:
        raise InputError(f"Material {material.name!r} uses no image. Bake its procedural textures to images first.")
    return as_set([_map(image, purpose) for image, purpose in purposes.items()])


def image_maps(image: bpy.types.Image) -> Maps:
    refuse_preview(image)
    require_image(image, f"Image {image.name!r}")
    return as_set([_map(image, purpose_of(_file_name(image)))])


def _file_name(image: bpy.types.Image) -> str:
    return bpy.path.basename(image.filepath.replace("\\", "/")) or image.name


def _map(image: Any, purpose: Purpose) -> Map:
    if image.source not in ("FILE", "GENERATED"):
        raise InputError(f"Image {image.name!r} is a movie, a sequence or a UDIM set. Use a single image.")
    if image.is_dirty or image.source == "GENERATED":
        found = _held_map(image, purpose)
    elif image.packed_file:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"packed{Path(_file_name(image)).suffix}"
            path.write_bytes(image.packed_file.data)
            found = file_map(path, purpose)
            pixels = found.decode()
        found = replace(found, decode=lambda: pixels)
    else:
        found = file_map(image_files(image)[0], purpose)
    is_picture = not purpose.role and not image.colorspace_settings.is_data
    return replace(found, name=_file_name(image), is_picture=is_picture)


def _held_map(image: Any, purpose: Purpose) -> Map:
    """One that exists only in Blender's memory."""
    values = np.empty((image.size[1], image.size[0], image.channels), np.float32)
    image.pixels.foreach_get(values.ravel())
    pixels = values[::-1] if image.is_float else to_bytes(values[::-1])
    return Map(image.name, tuple(image.size), hashlib.sha256(pixels.tobytes()).hexdigest(), lambda: pixels, purpose)
