"""Textures as images that the node groups can read. They are packed, so that a .blend stands alone."""

import tempfile
from pathlib import Path

import bpy

from ..core.images import suffix_for, write_image
from ..core.texture import Content, Texture, to_rgba
from .backends.nodes import WRAPS


def file_image(path: Path, texture: Texture) -> bpy.types.Image:
    """`texture` is what the file holds."""
    image = bpy.data.images.load(str(path))
    image.alpha_mode = "CHANNEL_PACKED"
    image.use_half_precision = False
    assert image.colorspace_settings
    if texture.content != Content.COLOR:
        image.colorspace_settings.is_data = True
    image[WRAPS] = texture.sampling.wrap
    image.pack()
    return image


def texture_image(name: str, texture: Texture) -> bpy.types.Image:
    """For one that has no file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"texture{suffix_for(texture.pixels)}"
        write_image(path, to_rgba(texture.pixels))
        image = file_image(path, texture)
    image.name, image.filepath_raw = name, f"//{path.name}"
    image.packed_files[0].filepath = image.filepath_raw
    return image
