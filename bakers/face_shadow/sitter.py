"""What a preview shows the map on: the character, or for masks alone, a card."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.mesh import Mesh, halved
from ...scene.model import Model
from ..declaration import Sources
from ..stored import Stored
from .bake import read_sources
from .from_head import face_data

SKIN = (1.0, 0.74, 0.58)


@dataclass(frozen=True)
class Sitter:
    mesh: Mesh
    """In bake space, at rest. A card has no materials."""
    data: dict[str, Array]
    """`face_uv` and `face_share`, at its corners."""
    frame: Array
    center: Array
    span: float
    """The side of a picture of the face."""
    model: Model | None = None


def sitter_of(stored: Stored, sources: Sources) -> Sitter:
    reading = read_sources(sources, stored.settings)
    if layout := reading.layout:
        head, model = layout.head, sources.named.get("head", sources.main)
        span = 1.3 * head.radius * max(2.0, 2 * float(abs(head.corners[..., 2]).max()))
        return Sitter(head.whole, face_data(layout), head.frame, head.center, span, model)
    rows, columns, _ = stored.baked.textures["face"].pixels.shape
    uvs, triangles = np.array([(0.0, 1.0), (1, 1), (1, 0), (0, 0)]), halved(np.arange(4)[None])
    points = (uvs - 0.5) * (columns, -rows) / max(rows, columns) @ reading.frame[::2]
    data = {"face_uv": uvs[triangles], "face_share": np.ones(triangles.shape)}
    return Sitter(Mesh(points, triangles), data, reading.frame, np.zeros(3), 1.06)
