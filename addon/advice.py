"""A bake in plain words: its figures, and what to set when an engine imports it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from string import Formatter
from typing import Any

from ..bakers import BAKERS
from ..core.targets import Target
from ..pipeline.record import Bake
from .labels import title

Words = dict[tuple[str, object], str]
"""By a key of a file's `import` table and its value: what that is called in one engine."""

INTRODUCTIONS = {
    Target.GLTF: "In three.js, the loader script sets all of this. Elsewhere:",
    Target.GODOT: "Nothing to set. Copy the folder into your project: the import settings and a material come with it.",
    Target.UNITY: "With the importer script in your project, there is nothing to set. By hand:",
    Target.UNREAL: "The import script sets all of this. By hand:",
}
WORDS: dict[Target, Words] = {
    Target.GODOT: {},
    Target.GLTF: {
        ("srgb", True): "sRGB",
        ("srgb", False): "Linear, not sRGB",
        ("mipmaps", False): "No mipmaps",
        ("wrap", "repeat"): "Repeat",
        ("wrap", "clamp"): "Clamp to the edge",
        ("filter", "nearest"): "Nearest filter",
        ("compress", False): "No lossy compression",
        ("full_precision_uvs", True): "Do not quantise its UVs",
        ("generate_lods", False): "Do not simplify it",
        ("vertex_colors", True): "Keep its vertex colours",
    },
    Target.UNITY: {
        ("normal_map", True): "Texture Type: Normal map",
        ("srgb", True): "sRGB: on",
        ("srgb", False): "sRGB: off",
        ("fix_alpha_border", False): "Alpha Is Transparency: off",
        ("mipmaps", False): "Generate Mipmaps: off",
        ("wrap", "repeat"): "Wrap Mode: Repeat",
        ("wrap", "clamp"): "Wrap Mode: Clamp",
        ("filter", "nearest"): "Filter Mode: Point",
        ("compress", False): "Compression: None",
        ("generate_lightmap_uvs", False): "Generate Lightmap UVs: off",
        ("full_precision_uvs", True): "Mesh Compression: Off, and Read/Write: on",
        ("import_normals", True): "Normals: Import",
        ("import_tangents", True): "Tangents: Import",
    },
    Target.UNREAL: {
        ("normal_map", True): "Compression: Normalmap",
        ("srgb", True): "sRGB: on",
        ("srgb", False): "sRGB: off",
        ("mipmaps", False): "Mip Gen: NoMipmaps",
        ("wrap", "repeat"): "Tiling Method: Wrap",
        ("wrap", "clamp"): "Tiling Method: Clamp",
        ("filter", "nearest"): "Filter: Nearest",
        ("compress", False): "Compression: uncompressed, at its own depth",
        ("generate_lightmap_uvs", False): "Generate Lightmap UVs: off",
        ("full_precision_uvs", True): "Use Full Precision UVs: on",
        ("import_normals", True): "Import its normals",
        ("import_tangents", True): "Import its tangents",
        ("vertex_colors", True): "Vertex Color Import: Replace",
        ("import_lods", True): "Import Mesh LODs: on",
        ("nanite", False): "Build Nanite: off",
    },
}


def figures_of(bake: Bake) -> Iterator[str]:
    for figure in BAKERS[bake.job.kind].figures:
        with suppress(KeyError, ValueError, TypeError):  # A metric that this bake lacks, or that was edited.
            if any(bake.metrics[name] for _, name, *_ in Formatter().parse(figure) if name):
                yield figure.format_map(bake.metrics)


def import_advice(bake: Bake) -> dict[str, list[str]]:
    """By the titles of the files that it is for. Files that need the same share an entry."""
    words, roles = WORDS[bake.job.common.target], dict[tuple[str, ...], list[str]]()
    for role, file in bake.files.items():
        if lines := _lines(file.import_settings, words):
            roles.setdefault(lines, []).append(title(role))
    return {", ".join(names): list(lines) for lines, names in roles.items()}


def _lines(settings: Mapping[str, Any], words: Words) -> tuple[str, ...]:
    return tuple(line for (key, value), line in words.items() if settings.get(key) == value)
