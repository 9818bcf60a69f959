"""A mesh as a .glb, and back as the raw accessor values that a shader sees.

Blender's exporter would round the normals and drop what it takes for unused, so it only lends its materials.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from .arrays import Array, distinct_rows
from .glb_file import INDICES, VERTICES, Buffer, Glb
from .glb_skin import add_skin, read_skin, skin_primitive
from .mesh import Chain, MapFiles, Mesh, level_name
from .tangents import tangents

LINEAR, TRILINEAR, CLAMP = 9729, 9987, 33071
OWN_TANGENTS = "own_tangents"
MATERIAL_KEYS = ("extensionsUsed", "extensionsRequired", "materials", "textures", "samplers", "images")


def write_glb(path: Path, mesh: Mesh, name: str, swatches: Glb | None = None, maps: MapFiles | None = None) -> None:
    """`swatches` has a primitive in each of the mesh's materials, in their order."""
    _write(path, [mesh], [{"name": name, "mesh": 0}], [0], name, swatches, maps)


def write_glb_chain(
    path: Path, chain: Chain, name: str, swatches: Glb | None, maps: MapFiles | None, shows_all: bool
) -> None:
    """A node for each level. Unless the scene `shows_all`, it holds the first, which names the rest by MSFT_lod."""
    numbers = list(range(len(chain.levels)))
    nodes: list[dict[str, Any]] = [
        {"name": level_name(name, at), "mesh": at, "extras": {"visible_from": begin, "visible_to": end}}
        for at, begin, end in zip(numbers, chain.distances, (*chain.distances[1:], 0.0), strict=True)
    ]
    if not shows_all:
        nodes[0]["extensions"] = {"MSFT_lod": {"ids": numbers[1:]}}
        nodes[0]["extras"]["MSFT_screencoverage"] = [size**2 for size in (*chain.screen_sizes[1:], 0.0)]
    _write(path, chain.levels, nodes, numbers if shows_all else [0], name, swatches, maps)


def _write(
    path: Path,
    meshes: Sequence[Mesh],
    nodes: list[dict[str, Any]],
    shown: list[int],
    name: str,
    swatches: Glb | None,
    maps: MapFiles | None,
) -> None:
    buffer, lent, own = Buffer(), [], []
    look = {key: swatches.document[key] for key in MATERIAL_KEYS if key in swatches.document} if swatches else {}
    if swatches:
        for image in look.get("images", ()):
            image["bufferView"] = buffer.view(swatches.view(image["bufferView"]))
        lent = [{"material": each["material"]} if "material" in each else {} for each in swatches.primitives]
    if not (swatches and all(mesh.materials for mesh in meshes)):
        plain = {"name": name, "doubleSided": True, "pbrMetallicRoughness": {"metallicFactor": 0}}
        own = [{"material": _added(look, "materials", plain | (_reading(maps, look) if maps else {}))}]
    for extension in nodes[0].get("extensions", ()):
        _added(look, "extensionsUsed", extension)
    written = [
        {"name": node["name"], "primitives": _primitives(buffer, mesh, lent if swatches and mesh.materials else own)}
        | ({} if mesh.tangents is None else {"extras": {OWN_TANGENTS: True}})
        for node, mesh in zip(nodes, meshes, strict=True)
    ]
    document = {
        "asset": {"version": "2.0", "generator": "Bakehouse"},
        "scene": 0,
        "scenes": [{"nodes": shown}],
        "nodes": nodes,
        "meshes": written,
        **look,
    }
    if meshes[0].skin:
        add_skin(buffer, document, meshes[0].skin)
    document |= {
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    Glb(document, bytes(buffer.data)).write(path)


def _added(look: dict[str, Any], key: str, item: Any) -> int:
    look.setdefault(key, []).append(item)
    return len(look[key]) - 1


def _reading(maps: MapFiles, look: dict[str, Any]) -> dict[str, Any]:
    """The fields of a material that reads these files."""
    filters = {"magFilter": LINEAR, "minFilter": TRILINEAR if maps.has_mips else LINEAR}
    sampler = _added(look, "samplers", filters | {"wrapS": CLAMP, "wrapT": CLAMP})

    def texture(path: Path) -> dict[str, int]:
        image = _added(look, "images", {"uri": quote(path.name)})
        return {"index": _added(look, "textures", {"sampler": sampler, "source": image})}

    color, mask = {"baseColorTexture": texture(maps.color)}, maps.mask and texture(maps.mask)
    return {
        "pbrMetallicRoughness": color | ({"metallicRoughnessTexture": mask} if mask else {"metallicFactor": 0}),
        **({"normalTexture": texture(maps.normal)} if maps.normal else {}),
        **({"occlusionTexture": mask} if mask else {}),
        **({"alphaMode": "MASK"} if maps.cuts_out else {}),
    }


def read_glb(path: Path) -> Mesh:
    """The first mesh, with its primitives joined."""
    return read_glb_meshes(path)[0]


def read_glb_meshes(path: Path) -> list[Mesh]:
    file = Glb.read(path)
    return [_joined(file, mesh) for mesh in file.document["meshes"]]


def _joined(file: Glb, mesh: dict[str, Any]) -> Mesh:
    primitives = mesh["primitives"]
    joined = {
        key: np.concatenate([file.values(each["attributes"][key]) for each in primitives])
        for key in primitives[0]["attributes"]
    }
    starts = np.cumsum(
        [0, *(file.document["accessors"][each["attributes"]["POSITION"]]["count"] for each in primitives)]
    )
    indices = [file.values(each["indices"]).reshape(-1, 3).astype(np.int64) for each in primitives]
    triangles = np.concatenate([each + start for each, start in zip(indices, starts, strict=False)])
    return Mesh(
        joined["POSITION"],
        triangles,
        {key: _flip_v(joined[key])[triangles] for key in sorted(joined) if key.startswith("TEXCOORD_")},
        joined["NORMAL"][triangles],
        {key: joined.get(f"_{key}", joined[key])[triangles] for key in sorted(joined) if key.startswith("COLOR_")},
        tuple(
            file.document["materials"][each["material"]]["name"] if "material" in each else None for each in primitives
        ),
        np.repeat(np.arange(len(indices)), list(map(len, indices))),
        has_tangents="TANGENT" in joined,
        skin=read_skin(file, mesh, joined) if "JOINTS_0" in joined or "weights" in mesh else None,
        tangents=joined["TANGENT"][triangles] if OWN_TANGENTS in mesh.get("extras", ()) else None,
    )


def _primitives(buffer: Buffer, mesh: Mesh, worn: list[dict[str, int]]) -> list[dict[str, Any]]:
    corners = {"POSITION": mesh.positions[mesh.triangles], "NORMAL": mesh.corner_normals()}
    corners |= {"TANGENT": tangents(mesh)} if mesh.has_tangents else {}
    corners |= {f"TEXCOORD_{index}": _flip_v(uv) for index, uv in enumerate(mesh.uvs.values())}
    for index, color in enumerate(mesh.colors.values()):
        corners[f"COLOR_{index}"] = allowed = color.clip(0, 1)
        if not np.array_equal(allowed, color):  # glTF forbids others, so they get an attribute of their own.
            corners[f"_COLOR_{index}"] = color
    slots = np.zeros(len(mesh.triangles), int) if mesh.slots is None else mesh.slots
    return [_primitive(buffer, mesh, corners, slots == slot) | worn[slot] for slot in np.unique(slots)]


def _primitive(buffer: Buffer, mesh: Mesh, corners: dict[str, Array], chosen: Array) -> dict[str, Any]:
    """Corners that agree in everything become one vertex. Under a skin, they must also have been one."""
    flat = {
        key: each[chosen].reshape(-1, each.shape[-1]).astype("<f4") + np.float32(0) for key, each in corners.items()
    }
    vertices = mesh.triangles[chosen].reshape(-1, 1).astype(np.uint32)
    kept, indices = distinct_rows(np.hstack([*flat.values(), *([vertices.view("<f4")] if mesh.skin else [])]))
    primitive = {
        "attributes": {key: buffer.accessor(each[kept], VERTICES, key == "POSITION") for key, each in flat.items()},
        "indices": buffer.accessor(indices.astype("<u4")[:, None], INDICES),
    }
    if mesh.skin:
        skin_primitive(buffer, primitive, mesh.skin, vertices[kept, 0])
    return primitive


def _flip_v(uv: Array) -> Array:
    return uv * np.float32((1, -1)) + np.float32((0, 1))
