"""A mesh's own tangents, added to an FBX that holds the mesh; and back. Blender's exporter would make others."""

import numpy as np

from ..core.arrays import Array
from ..core.mesh import Mesh
from .fbx_tree import Element, array_of, child, element


def add_tangents(root: Element, mesh: Mesh) -> None:
    """To the first mesh, whose triangles are in the same order."""
    assert mesh.tangents is not None
    geometry, (along, signs) = child(child(root, b"Objects"), b"Geometry"), np.split(mesh.tangents, [3], axis=-1)
    layer = child(geometry, b"Layer")
    for kind, vectors in ((b"Binormal", np.cross(mesh.corner_normals(), along) * signs), (b"Tangent", along)):
        fields = [
            element(b"Version", b"I", 102),
            element(b"Name", b"S", next(iter(mesh.uvs), "").encode()),
            element(b"MappingInformationType", b"S", b"ByPolygonVertex"),
            element(b"ReferenceInformationType", b"S", b"Direct"),
            element(kind + b"s", b"d", vectors.astype(np.float64).ravel()),
            element(kind + b"sW", b"d", signs.astype(np.float64).ravel()),
        ]
        place = next(at for at, each in enumerate(geometry.elems) if each is layer)
        geometry.elems.insert(place, element(b"LayerElement" + kind, b"I", 0, holds=fields))
        listed = [element(b"Type", b"S", b"LayerElement" + kind), element(b"TypedIndex", b"I", 0)]
        layer.elems.append(element(b"LayerElement", holds=listed))


def read_tangents(geometry: Element) -> Array | None:
    """None for Blender's, which have no fourth value."""
    for layer in geometry.elems:
        if any(each.id == b"TangentsW" for each in layer.elems):
            parts = array_of(layer, b"Tangents").reshape(-1, 3, 3), array_of(layer, b"TangentsW").reshape(-1, 3)
            return np.dstack(parts).astype(np.float32)
    return None
