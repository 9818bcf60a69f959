"""What a material reads: its output, its nodes and its images."""

from pathlib import Path
from typing import Any

import bpy

from ..core.errors import InputError
from . import versions
from .nodes import linked_from, upstream
from .wiring import Placed, reached

SOURCE_NAME = "bakehouse_source_name"
"""A custom property of a scratch material: the name of the one that it stands for."""
LACK = "bakehouse_lack"
"""A custom property of an imported material: why it is not what its file meant it to be."""
TOON_RAMP = "toon ramp"


def exported_name(material: bpy.types.Material) -> str:
    return str(material.get(SOURCE_NAME, material.name))


def engine_of(scene: bpy.types.Scene) -> str:
    """Whose material outputs the artist looks at."""
    return "CYCLES" if scene.render.engine == "CYCLES" else "EEVEE"


def active_output(material: bpy.types.Material, engine: str) -> Any:
    """The output node that a render engine, "EEVEE" or "CYCLES", would use. None for a node-less material."""
    tree: Any = material.node_tree
    if not versions.uses_nodes(material):
        return None
    return tree.get_output_node(engine) or tree.get_output_node("CYCLES") or tree.get_output_node("EEVEE")


def is_volume_only(material: bpy.types.Material | None, engine: str) -> bool:
    """Fog, whose faces only bound it."""
    output = material and active_output(material, engine)
    return bool(output and linked_from(output.inputs["Volume"]) and not linked_from(output.inputs["Surface"]))


def used_nodes(material: bpy.types.Material | None, engine: str) -> list[Any]:
    return list(upstream(active_output(material, engine))) if material else []


def placed_nodes(material: bpy.types.Material, engine: str) -> list[Placed]:
    """From its output on. Unlike `used_nodes`, these can be followed across the borders of groups."""
    output = active_output(material, engine)
    return list(reached(output and Placed(output)))


def toon_ramp(material: bpy.types.Material | None) -> Any:
    """The colour ramp that the artist has labelled as the material's shadow ramp, if any. It need not be linked."""
    nodes: Any = material.node_tree.nodes if material and material.node_tree else ()
    ramps = (node for node in nodes if node.type == "VALTORGB")
    return next((node.color_ramp for node in ramps if (node.label or node.name).casefold() == TOON_RAMP), None)


def image_files(image: bpy.types.Image) -> list[Path]:
    """The files that an image is read from. Packed and generated images have none."""
    if image.packed_files or image.source == "GENERATED":
        return []
    path = bpy.path.abspath(image.filepath, library=image.library).replace("\\", "/")
    places = {tile.number: divmod(tile.number - 1001, 10) for tile in image.tiles}
    return [
        Path(path.replace("<UDIM>", str(number)).replace("<UVTILE>", f"u{u + 1}_v{v + 1}"))
        for number, (v, u) in places.items()
    ]


def require_images(material: bpy.types.Material, engine: str) -> None:
    """Refuse an image that Blender would draw magenta, and a material whose own file is missing."""
    if lack := material.get(LACK):
        raise InputError(lack)
    for image in (node.image for node in used_nodes(material, engine) if hasattr(node, "image")):
        if image is None:  # All that the USD importer leaves of a missing file.
            raise InputError(f"Material {material.name!r} has an image texture whose image is missing. Give it one.")
        require_image(image, f"Image {image.name!r} of material {material.name!r}")


def require_image(image: Any, called: str) -> None:
    if missing := [path for path in image_files(image) if not path.is_file()]:
        raise InputError(f"{called} is missing: {missing[0]}. Put the file back, or pack the image.")
    # A sequence has no size until a frame is asked for.
    if image.source not in ("SEQUENCE", "MOVIE") and not image.size[0]:
        raise InputError(f"{called} cannot be read. Replace it with a whole image file.")
