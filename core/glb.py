"""A generated mesh as a .glb, and back as the raw accessor values that a shader sees.

Blender's exporter switches the window's scene and leaves Edit Mode, which a bake must not do to a user's file.
"""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import Array, normalized
from .mesh import Mesh

COMPONENTS = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3}
VERTICES, INDICES = 34962, 34963


def write_glb(path: Path, mesh: Mesh, name: str) -> None:
    attributes = {"POSITION": mesh.positions, "NORMAL": _vertex_normals(mesh)}
    attributes |= {f"TEXCOORD_{index}": _flip_v(uv) for index, uv in enumerate(mesh.uvs)}
    arrays = [*(values.astype("<f4") for values in attributes.values()), mesh.triangles.reshape(-1, 1).astype("<u4")]
    starts = np.cumsum([0, *(array.nbytes for array in arrays)]).tolist()
    primitive = {
        "attributes": {key: index for index, key in enumerate(attributes)},
        "indices": len(attributes),
        "material": 0,
    }
    document = {
        "asset": {"version": "2.0", "generator": "Bakehouse"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "mesh": 0}],
        "meshes": [{"name": name, "primitives": [primitive]}],
        "materials": [{"name": name, "doubleSided": True, "pbrMetallicRoughness": {"metallicFactor": 0}}],
        "accessors": [_accessor(index, array) for index, array in enumerate(arrays)],
        "bufferViews": [
            {
                "buffer": 0,
                "byteOffset": start,
                "byteLength": array.nbytes,
                "target": INDICES if array is arrays[-1] else VERTICES,
            }
            for start, array in zip(starts, arrays, strict=False)
        ],
        "buffers": [{"byteLength": starts[-1]}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", starts[-1], b"BIN\0")
    chunks += b"".join(array.tobytes() for array in arrays)
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def read_glb(path: Path) -> Mesh:
    """The first primitive."""
    content = path.read_bytes()
    (text_size,) = struct.unpack_from("<I", content, 12)
    document, binary = json.loads(content[20 : 20 + text_size]), content[28 + text_size :]

    def values(index: int) -> Array:
        accessor = document["accessors"][index]
        start = document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        width = WIDTHS[accessor["type"]]
        return np.frombuffer(binary, COMPONENTS[accessor["componentType"]], accessor["count"] * width, start).reshape(
            -1, width
        )

    primitive = document["meshes"][0]["primitives"][0]
    attributes = primitive["attributes"]
    uvs = tuple(_flip_v(values(attributes[key])) for key in sorted(attributes) if key.startswith("TEXCOORD_"))
    return Mesh(values(attributes["POSITION"]), values(primitive["indices"]).reshape(-1, 3).astype(np.int64), uvs)


def _accessor(view: int, array: Array) -> dict[str, Any]:
    return {
        "bufferView": view,
        "componentType": next(code for code, kind in COMPONENTS.items() if array.dtype == kind),
        "type": next(name for name, width in WIDTHS.items() if width == array.shape[1]),
        "count": len(array),
        "min": array.min(axis=0).tolist(),
        "max": array.max(axis=0).tolist(),
    }


def _flip_v(uv: Array) -> Array:
    return uv * (1, -1) + (0, 1)


def _vertex_normals(mesh: Mesh) -> Array:
    first, second, third = mesh.positions[mesh.triangles.T]
    sums = np.zeros_like(mesh.positions)
    np.add.at(sums, mesh.triangles, np.cross(second - first, third - first)[:, None])
    return normalized(sums)
