"""One of the source's materials, as its .glb holds it, in the terms of a Godot shader's uniforms."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..core.glb import Glb
from ..core.texture import Content
from ..shading.material import Material


class LentMap(NamedTuple):
    stem: str
    """Of the role that its copy gets."""
    encoded: bytes
    content: Content
    has_alpha: bool


class Look(NamedTuple):
    values: dict[str, Any]
    maps: dict[str, LentMap]
    """By the sampler's name, less `_map`."""


def look_of(material: Material, glb: Glb, source: Mapping[str, Any]) -> Look:
    """All maps share one set of UVs, so one that is laid out otherwise than the first is left out."""
    surface = source.get("pbrMetallicRoughness", {})
    reads = {"color": (surface.get("baseColorTexture"), Content.COLOR)}
    if material.is_lit:
        reads |= {
            "source_normal": (source.get("normalTexture"), Content.TANGENT_NORMAL),
            "source_finish": (surface.get("metallicRoughnessTexture"), Content.DATA),
            "source_occlusion": (source.get("occlusionTexture"), Content.DATA),
            "source_emission": (source.get("emissiveTexture"), Content.COLOR),
        }
    is_cut = source.get("alphaMode", "OPAQUE") != "OPAQUE" and source.get("alphaCutoff") != 0
    layout, maps = dict[str, Any](), dict[str, LentMap]()
    for name, (read, content) in reads.items():
        image = glb.document["textures"][read["index"]].get("source") if read else None
        if image is not None and _are_alike(layout := layout or _layout(read), _layout(read)):
            encoded = glb.view(glb.document["images"][image]["bufferView"])
            stem = f"source_{name.removeprefix('source_')}"
            maps[name] = LentMap(stem, encoded, content, is_cut and name == "color")
    controls = {key: each for key, each in source["extras"]["controls"].items() if key in material.controls}
    return Look(controls | layout | (_factors(source, maps) if material.is_lit else {}), maps)


def _factors(source: Mapping[str, Any], maps: Mapping[str, LentMap]) -> dict[str, Any]:
    """A factor on a map that was left out would be taken for the value itself."""
    surface, values = source.get("pbrMetallicRoughness", {}), dict[str, Any]()
    if "source_normal" in maps:
        values["source_normal_scale"] = float(source["normalTexture"].get("scale", 1.0))
    if "source_finish" in maps:
        values["roughness"] = float(surface.get("roughnessFactor", 1.0))
    if "source_finish" in maps or "metallicRoughnessTexture" not in surface:
        values["source_metallic"] = float(surface.get("metallicFactor", 1.0))
    if "source_emission" in maps or "emissiveTexture" not in source:
        strength = source.get("extensions", {}).get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1.0)
        values["source_emission"] = [float(each * strength) for each in source.get("emissiveFactor", (0, 0, 0))]
    return values


def _are_alike(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    """But for rounding, since a flattened colour's mapping is worked out anew."""
    return all(math.dist(first[key], second[key]) < 1e-4 for key in first)


def _layout(read: Mapping[str, Any]) -> dict[str, Any]:
    """From a texture's UV channel and its KHR_texture_transform."""
    transform = read.get("extensions", {}).get("KHR_texture_transform", {})
    (x, y), angle = transform.get("scale", (1.0, 1.0)), transform.get("rotation", 0.0)
    is_second = transform.get("texCoord", read.get("texCoord", 0)) == 1
    u, v = (x * math.cos(angle), y * math.sin(angle)), (-x * math.sin(angle), y * math.cos(angle))
    rows = [(0.0, 0.0, *each) if is_second else (*each, 0.0, 0.0) for each in (u, v)]
    return {"source_u": rows[0], "source_v": rows[1], "source_offset": transform.get("offset", (0.0, 0.0))}
