"""The colour map and the tint that each of a mesh's materials lends to a runtime shader, as engines get them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.glb_file import Glb
from ....core.images import decode_image
from ....core.mesh import Mesh
from ....core.mips import MipChain
from ....core.texture import Content, Sampling, Texture, to_rgba
from ....scene.swatches import gltf_swatches
from ..fitting.texels import Points

WHITE = np.full((1, 1, 3), 255, np.uint8)
EMPTY_SLOT = {"tint": (1.0, 1.0, 1.0), "vertex_tint": 0.0}


@dataclass(frozen=True)
class Look:
    controls: dict[str, Any]
    pixels: Array = field(default_factory=lambda: WHITE)
    """Materials that share an image share these."""
    layer: int = 0
    """Of the UVs that the texture is read through."""
    mapping: Array = field(default_factory=lambda: np.eye(3, 2))
    """From (u, v, 1), with V down, to the texture."""

    @property
    def has_image(self) -> bool:
        return self.pixels is not WHITE

    @property
    def texture(self) -> Texture:
        return Texture(self.pixels, Content.COLOR, Sampling(wrap=True))

    def inputs(self, points: Points) -> dict[str, Any]:
        """What the numpy back end takes of it."""
        layers, colors = list(points.mesh.uvs.values()), list(points.mesh.colors.values())
        uv = points.between(layers[self.layer]) if self.layer < len(layers) else np.zeros((len(points.triangle), 2))
        return self.controls | {
            "uv": (uv * (1, -1) + (0, 1)) @ self.mapping[:2] + self.mapping[2],
            "vertex_color": points.between(colors[0][..., :3]) if colors else (1.0, 1.0, 1.0),
            "color_map": MipChain(self.pixels, srgb=True, wrap=True),
            **dict.fromkeys(("uv_dx", "uv_dy"), (0.0, 0.0)),
        }


def looks_of(mesh: Mesh) -> list[Look]:
    """One for each of its materials, which are Blender's."""
    file, decoded = gltf_swatches(mesh), {}
    return [
        _look(file, file.document["materials"][primitive["material"]], decoded) if material else Look(EMPTY_SLOT)
        for primitive, material in zip(file.primitives, mesh.materials, strict=True)
    ]


def _look(file: Glb, material: dict[str, Any], decoded: dict[tuple[int, int], Array]) -> Look:
    controls = {key: material["extras"]["controls"][key] for key in EMPTY_SLOT}
    read = material.get("pbrMetallicRoughness", {}).get("baseColorTexture")
    image = file.document["textures"][read["index"]].get("source") if read else None
    if image is None:
        return Look(controls)
    key = image, 3 if material.get("alphaMode", "OPAQUE") == "OPAQUE" else 4
    if key not in decoded:
        decoded[key] = to_rgba(decode_image(file.view(file.document["images"][image]["bufferView"])))[..., : key[1]]
    moved = read.get("extensions", {}).get("KHR_texture_transform", {})
    (x, y), turn = moved.get("scale", (1, 1)), moved.get("rotation", 0.0)
    rows = [(x * np.cos(turn), -x * np.sin(turn)), (y * np.sin(turn), y * np.cos(turn)), moved.get("offset", (0, 0))]
    layer = moved.get("texCoord", read.get("texCoord", 0))
    return Look(controls, decoded[key], layer, np.array(rows))
