"""A mesh as a .glb, and back as the raw accessor values that a shader sees.

Blender's exporter would round the normals and drop what it takes for unused, so it only lends its materials.
"""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import Array, distinct_rows
from .mesh import Mesh
from .tangents import tangents

COMPONENTS = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
VERTICES, INDICES = 34962, 34963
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


def write_glb(path: Path, mesh: Mesh, name: str, swatches: Glb | None = None) -> None:
    """`swatches` has a primitive in each of the mesh's materials, in their order."""
    buffer = _Buffer()
    if swatches:
        look = {key: swatches.document[key] for key in MATERIAL_KEYS if key in swatches.document}
        for image in look.get("images", ()):
            image["bufferView"] = buffer.view(swatches.view(image["bufferView"]))
        worn = [{"material": each["material"]} if "material" in each else {} for each in swatches.primitives]
    else:
        look = {"materials": [{"name": name, "doubleSided": True, "pbrMetallicRoughness": {"metallicFactor": 0}}]}
        worn = [{"material": 0}]
    corners = {"POSITION": mesh.positions[mesh.triangles], "NORMAL": mesh.corner_normals()}
    corners |= {"TANGENT": tangents(mesh)} if mesh.has_tangents else {}
    corners |= {f"TEXCOORD_{index}": _flip_v(uv) for index, uv in enumerate(mesh.uvs.values())}
    corners |= {f"COLOR_{index}": color for index, color in enumerate(mesh.colors.values())}
    slots = np.zeros(len(mesh.triangles), int) if mesh.slots is None else mesh.slots
    primitives = [
        _primitive(buffer, {key: values[slots == slot] for key, values in corners.items()}) | worn[slot]
        for slot in np.unique(slots)
    ]
    document = {
        "asset": {"version": "2.0", "generator": "Bakehouse"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "mesh": 0}],
        "meshes": [{"name": name, "primitives": primitives}],
        **look,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer.data), b"BIN\0")
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(buffer.data)) + chunks + buffer.data)


def read_glb(path: Path) -> Mesh:
    """The first mesh, with its primitives joined."""
    file = Glb.read(path)
    joined = {
        key: np.concatenate([file.values(each["attributes"][key]) for each in file.primitives])
        for key in file.primitives[0]["attributes"]
    }
    starts = np.cumsum(
        [0, *(file.document["accessors"][each["attributes"]["POSITION"]]["count"] for each in file.primitives)]
    )
    indices = [file.values(each["indices"]).reshape(-1, 3).astype(np.int64) for each in file.primitives]
    triangles = np.concatenate([each + start for each, start in zip(indices, starts, strict=False)])
    return Mesh(
        joined["POSITION"],
        triangles,
        {key: _flip_v(joined[key])[triangles] for key in sorted(joined) if key.startswith("TEXCOORD_")},
        joined["NORMAL"][triangles],
        {key: joined[key][triangles] for key in sorted(joined) if key.startswith("COLOR_")},
        tuple(
            file.document["materials"][each["material"]]["name"] if "material" in each else None
            for each in file.primitives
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
