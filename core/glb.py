"""A mesh as a .glb, and back as the raw accessor values that a shader sees.

Blender's exporter would round the normals and drop what it takes for unused, so it only lends its materials.
"""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from .arrays import Array, distinct_rows
from .mesh import Chain, MapFiles, Mesh, level_name
from .tangents import tangents

COMPONENTS = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
VERTICES, INDICES = 34962, 34963
LINEAR, TRILINEAR, CLAMP = 9729, 9987, 33071
MATERIAL_KEYS = ("extensionsUsed", "extensionsRequired", "materials", "textures", "samplers", "images")


@dataclass(frozen=True)
class Glb:
    document: dict[str, Any]
    binary: bytes

    @classmethod
    def read(cls, path: Path) -> "Glb":
        content = path.read_bytes()
        (text_size,) = struct.unpack_from("<I", content, 12)
        return cls(json.loads(content[20 : 20 + text_size]), content[28 + text_size :])

    def view(self, index: int) -> bytes:
        view = self.document["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def values(self, index: int) -> Array:
        accessor = self.document["accessors"][index]
        width, kind = WIDTHS[accessor["type"]], COMPONENTS[accessor["componentType"]]
        data = self.view(accessor["bufferView"])
        return np.frombuffer(data, kind, accessor["count"] * width, accessor.get("byteOffset", 0)).reshape(-1, width)

    @property
    def primitives(self) -> list[dict[str, Any]]:
        return self.document["meshes"][0]["primitives"]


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
    buffer, lent, own = _Buffer(), [], []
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
        for node, mesh in zip(nodes, meshes, strict=True)
    ]
    document = {
        "asset": {"version": "2.0", "generator": "Bakehouse"},
        "scene": 0,
        "scenes": [{"nodes": shown}],
        "nodes": nodes,
        "meshes": written,
        **look,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer.data), b"BIN\0")
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(buffer.data)) + chunks + buffer.data)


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
    return [_joined(file, mesh["primitives"]) for mesh in file.document["meshes"]]


def _joined(file: Glb, primitives: list[dict[str, Any]]) -> Mesh:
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
        {key: joined[key][triangles] for key in sorted(joined) if key.startswith("COLOR_")},
        tuple(
            file.document["materials"][each["material"]]["name"] if "material" in each else None for each in primitives
        ),
        np.repeat(np.arange(len(indices)), list(map(len, indices))),
        has_tangents="TANGENT" in joined,
    )


class _Buffer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []

    def view(self, data: bytes, **more: int) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **more})
        self.data += data + b"\0" * (-len(data) % 4)
        return len(self.views) - 1

    def accessor(self, array: Array, target: int, **more: Any) -> int:
        self.accessors.append(
            {
                "bufferView": self.view(array.tobytes(), target=target),
                "componentType": next(code for code, kind in COMPONENTS.items() if array.dtype == kind),
                "type": next(name for name, width in WIDTHS.items() if width == array.shape[1]),
                "count": len(array),
                **more,
            }
        )
        return len(self.accessors) - 1


def _primitives(buffer: _Buffer, mesh: Mesh, worn: list[dict[str, int]]) -> list[dict[str, Any]]:
    corners = {"POSITION": mesh.positions[mesh.triangles], "NORMAL": mesh.corner_normals()}
    corners |= {"TANGENT": tangents(mesh)} if mesh.has_tangents else {}
    corners |= {f"TEXCOORD_{index}": _flip_v(uv) for index, uv in enumerate(mesh.uvs.values())}
    corners |= {f"COLOR_{index}": color for index, color in enumerate(mesh.colors.values())}
    slots = np.zeros(len(mesh.triangles), int) if mesh.slots is None else mesh.slots
    return [
        _primitive(buffer, {key: values[slots == slot] for key, values in corners.items()}) | worn[slot]
        for slot in np.unique(slots)
    ]


def _primitive(buffer: _Buffer, corners: dict[str, Array]) -> dict[str, Any]:
    """Corners that agree in everything become one vertex."""
    flat = {key: values.reshape(-1, values.shape[-1]).astype("<f4") + np.float32(0) for key, values in corners.items()}
    kept, indices = distinct_rows(np.hstack(list(flat.values())))
    bounds = {"min": flat["POSITION"].min(axis=0).tolist(), "max": flat["POSITION"].max(axis=0).tolist()}
    return {
        "attributes": {
            key: buffer.accessor(values[kept], VERTICES, **(bounds if key == "POSITION" else {}))
            for key, values in flat.items()
        },
        "indices": buffer.accessor(indices.astype("<u4")[:, None], INDICES),
    }


def _flip_v(uv: Array) -> Array:
    return uv * np.float32((1, -1)) + np.float32((0, 1))
