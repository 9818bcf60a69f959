"""Holds the files that only repeat what others say: the shader's text, and copies of images that a mesh embeds."""

from collections.abc import Iterator

import numpy as np

from ..bakers import baker_of
from ..bakers.stored import Stored
from ..core.findings import Finding
from ..core.glb import Glb
from ..core.images import decode_image, read_image
from ..core.texture import to_rgba
from ..shading.engines import shader_files
from .import_settings import SOURCE_MAP
from .record import Bake, plain_text


def derived_findings(bake: Bake, stored: Stored) -> Iterator[Finding]:
    if not bake.difference(bake.job):  # What another version wrote cannot be compared.
        yield _shaders_hold_the_values(bake, stored)
    if copies := [role for role, file in bake.files.items() if file.import_settings.get(SOURCE_MAP)]:
        yield _copies_are_whole(bake, copies)


def _shaders_hold_the_values(bake: Bake, stored: Stored) -> Finding:
    """An engine takes them from the text, and not from bake.json."""
    material = baker_of(bake.job.kind).load().material(stored.settings, stored.baked)
    for role, (_, text) in shader_files(material, stored.target, stored.baked, stored.name).items():
        if role not in bake.files or plain_text(bake.files[role].path) != text.encode():
            return Finding("shader", False, f"the {role} file is not the one for the values of bake.json. Bake again")
    return Finding("shader", True, "it holds the values of bake.json")


def _copies_are_whole(bake: Bake, copies: list[str]) -> Finding:
    files = [Glb.read(file.path) for file in bake.files.values() if file.path.suffix == ".glb"]
    contents = {
        file.view(each["bufferView"])
        for file in files
        for each in file.document.get("images", ())
        if "bufferView" in each
    }
    embedded = [to_rgba(decode_image(each)) for each in contents]
    for role in copies:
        pixels = read_image(bake.files[role].path)
        is_copy = any(np.array_equal(pixels, each[..., : max(pixels.shape[2], 3)]) for each in embedded)
        is_color = role.startswith(("source_color", "source_emission"))
        if not (is_copy and bake.files[role].import_settings.get("srgb") == is_color):
            wanted = "sRGB" if is_color else "linear"
            return Finding("copies of maps", False, f"{role} is no {wanted} copy of an image that the mesh holds")
    return Finding("copies of maps", True, f"all {len(copies)} are images that the mesh holds")
