"""How a material's nodes make its colour, and so what a mesh file can hold of it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from mathutils import Euler, Matrix

from ..core.arrays import Array
from .materials import placed_nodes
from .nodes import socket_by_id
from .object_inputs import PROCEDURALS
from .surface import cuts_out
from .wiring import Placed, Source, reached

ENGINE = "EEVEE"
MESH_READERS = ("VERTEX_COLOR", "ATTRIBUTE")
DATA_READERS = ("TEX_IMAGE", *MESH_READERS)
MAIN_CLOSURES = ("BSDF_PRINCIPLED", "BSDF_DIFFUSE")
NOT_BY_UVS = (
    *MESH_READERS,
    *("NEW_GEOMETRY", "TEX_COORD", "TANGENT", "WIREFRAME", "BEVEL", "BUMP", "NORMAL_MAP", "TEX_ENVIRONMENT"),
    *("OBJECT_INFO", "PARTICLE_INFO", "HAIR_INFO", "POINT_INFO", "CAMERA", "FRESNEL", "LAYER_WEIGHT"),
)


class Tile(NamedTuple):
    """One repeat of a colour that only UVs decide."""

    readers: list[Placed]
    """Its image nodes, from the one that repeats least, whose coordinates the tile has."""
    to_uvs: Array
    """3x3, from those coordinates."""
    size: Array
    """The columns and rows that would hold every image's texels."""


def colored_closures(used: list[Placed]) -> list[Placed]:
    """An Emission that is added to a surface is no part of that surface's colour."""
    lit = (each for each in used if each.node.type.startswith(("BSDF_", "EMISSION")))
    closures = [each for each in lit if each.node.type != "BSDF_TRANSPARENT"]
    added = {source.owner for each in used if each.node.type == "ADD_SHADER" for source in each.sources()}
    return [each for each in closures if each.node.type != "EMISSION" or each not in added] or closures


def is_worked_out(material: Any) -> bool:
    """Its colour is neither one plain value, nor read from an image or from the mesh."""
    used = placed_nodes(material, ENGINE)
    feeds = _feeds(used, colored_closures(used))
    kinds = {_kind(each) for feed in feeds for each in _coloring(feed, used)}
    return kinds.isdisjoint(DATA_READERS) and (len(feeds) > 1 or bool(kinds - {"RGB"}) or _is_unshaded(used))


def tile_of(material: Any, uv_maps: Sequence[str]) -> Tile | None:
    """None if a file can hold the colour as it is wired, or if no image could."""
    used = placed_nodes(material, ENGINE)
    closures = colored_closures(used)
    main = {*_feeds(used, [each for each in closures if each.node.type in MAIN_CLOSURES] or closures)}
    if not main or (len(main) == 1 and _is_a_tinted_image(*main) and not _is_unshaded(used)):
        return None
    # A file multiplies by the vertex colours itself, so they may be a factor, and nothing else.
    tints = {each for feed in main for each in _factors(feed) if _kind(each) in MESH_READERS}
    sources = [each for each in _coloring(_surface(used), used) if each not in tints]
    readers = list(dict.fromkeys(each.owner for each in sources if each.owner and _kind(each) == "TEX_IMAGE"))
    layouts = [layout for each in readers if _is_flat(each.node) and (layout := layout_of(each))]
    layers = {name if name in uv_maps[1:] else "" for name, _ in layouts}
    if len(layers) != 1 or len(layouts) < len(readers) or not all(map(_goes_by_uvs, sources)):
        return None
    planes = np.array([plane for _, plane in layouts])
    repeats = np.abs(np.linalg.det(planes))
    if repeats.min() < 1e-9:
        return None
    to_uvs = np.linalg.inv(planes[repeats.argmin()])
    sizes = np.array([each.node.image.size for each in readers])
    texels = np.linalg.norm((planes @ to_uvs)[:, :2, :2] * sizes[:, :, None], axis=1)
    return Tile([readers[each] for each in repeats.argsort(kind="stable")], to_uvs, texels.max(axis=0).round())


def layout_of(reader: Placed) -> tuple[str, Array] | None:
    """The UV map that an image node reads, and what Mapping nodes do to it, as 3x3. None for other coordinates."""
    found = _mapping(reader)
    return found and (found[0], np.array(found[1])[np.ix_((0, 1, 3), (0, 1, 3))])


def held(placed: Placed, socket: Any) -> Any:
    """An input's own value, or that of the group's input or the Value node that stands for it."""
    source = placed.source(socket)
    if _kind(source) == "VALUE":
        value = source.socket.default_value
        return value if socket.type == "VALUE" else (value,) * len(socket.default_value)
    return (socket if source.owner or source.socket.type != socket.type else source.socket).default_value


def tint(placed: Placed, socket: Any) -> tuple[float, ...]:
    """The constant part of a colour: its own value, an RGB node's, or what an image is multiplied by."""
    output, owner = placed.source(socket)
    if owner and owner.node.type == "RGB":
        return tuple(output.default_value)[:3]
    if owner and getattr(owner.node, "blend_type", "") == "MULTIPLY":
        factors = [tint(owner, each) for each in owner.node.inputs if each.enabled and each.type == "RGBA"]
        return tuple(np.prod(factors, axis=0).tolist())
    has_data = any(each.node.type in DATA_READERS for each in reached(owner))
    return (1.0, 1.0, 1.0) if has_data else tuple(held(placed, socket))[:3]


def opacity_source(used: list[Placed]) -> Source | None:
    """The output of the image that cuts the surface out, if one does."""
    for cutter in (each for each in used if cuts_out(each.node)):
        first = cutter.source(socket_by_id(cutter.node.inputs, "Alpha") or cutter.node.inputs[0])
        for source in (first, *(source for each in reached(first.owner) for source in each.sources())):
            if _kind(source) == "TEX_IMAGE":
                return source
    return None


def _kind(source: Source) -> str:
    return source.owner.node.type if source.owner else ""


def _surface(used: list[Placed]) -> Source:
    return used[0].source(used[0].node.inputs["Surface"])


def _is_unshaded(used: list[Placed]) -> bool:
    """Its colour goes straight into the output, or comes out of a Shader to RGB, as in toon materials."""
    return len(used) > 1 and (not colored_closures(used) or any(each.node.type == "SHADERTORGB" for each in used))


def _feeds(used: list[Placed], closures: list[Placed]) -> list[Source]:
    return [_surface(used)] if _is_unshaded(used) else [each.source(each.node.inputs[0]) for each in closures]


def _coloring(start: Source, used: list[Placed]) -> Iterator[Source]:
    """The outputs that a colour depends on, as far as the images."""
    seen, waiting, closures = set[Source](), [start], colored_closures(used)
    while waiting:
        source = waiting.pop()
        if (owner := source.owner) and source not in seen:
            seen.add(source)
            yield source
            if owner.node.type.startswith(("BSDF_", "EMISSION")):
                waiting += owner.sources()[:1] if owner in closures else []
            elif owner.node.type != "TEX_IMAGE":
                waiting += owner.sources()[cuts_out(owner.node) :]


def _factors(source: Source) -> list[Source]:
    """Of a colour that is a plain product. Any other is its own only factor."""
    if source.owner and _kind(source) == "MIX" and source.owner.node.blend_type == "MULTIPLY":
        share, *sides = source.owner.sources()
        if source.socket.type == "RGBA" and not share.owner and share.socket.default_value == 1:
            return [each for side in sides for each in _factors(side)]
    return [source]


def _is_a_tinted_image(source: Source) -> bool:
    kinds = [_kind(each) or "RGB" for each in _factors(source) if _kind(each) not in MESH_READERS]
    return sorted(kinds) in (["TEX_IMAGE"], ["RGB", "TEX_IMAGE"], ["RGB"], [])


def _goes_by_uvs(source: Source) -> bool:
    if source.owner and _kind(source) in PROCEDURALS:
        return source.owner.sources()[0].owner is not None
    return _kind(source) not in NOT_BY_UVS or source.socket.identifier in ("UV", "Backfacing")


def _is_flat(reader: Any) -> bool:
    image = reader.image
    return reader.projection == "FLAT" and image and image.source in ("FILE", "GENERATED") and image.size[0] > 0


def _mapping(reader: Placed) -> tuple[str, Matrix] | None:
    output, owner = reader.source(reader.node.inputs[0])
    if not owner:
        return ("", Matrix()) if reader.node.type == "TEX_IMAGE" else None
    if output.identifier == "UV":
        return getattr(owner.node, "uv_map", ""), Matrix()
    if owner.node.type != "MAPPING" or owner.node.vector_type not in ("POINT", "TEXTURE"):
        return None
    if not (inner := _mapping(owner)) or any(_kind(each) not in ("", "VALUE") for each in owner.sources()[1:]):
        return None
    place, turn, scale = (held(owner, each) for each in owner.node.inputs[1:])
    matrix = Matrix.LocRotScale(place, Euler(turn), scale)
    return inner[0], (matrix if owner.node.vector_type == "POINT" else matrix.inverted_safe()) @ inner[1]
