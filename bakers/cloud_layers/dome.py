"""The dome, with a UV set for each layer, and the layers' values."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked
from ...core.domes import sphere_mesh
from ...core.mesh import Mesh
from ...core.panoramas import direction_at
from ...core.vertex_data import Coordinates
from ...shading.backends.arrays import evaluate
from ...shading.library.skies import SKY_REACH
from .forms import FORMS
from .settings import LAYERS, Settings
from .shader import layer_uv

RADIUS = 100.0
"""In the file. The shader puts it near the far plane."""
SEGMENTS, RINGS, RINGS_BELOW = 64, 52, 4
WIND_SHEAR = 0.35
"""The wind grows with this power of the altitude."""


def layer_values(settings: Settings) -> dict[str, dict[str, float]]:
    """By layer, the fields of the shader's `Layer`. Lengths stay in metres for every target."""
    return {
        name: FORMS[form][1]._asdict()
        | {
            "altitude": altitude,
            "horizon": horizon,
            "tile": FORMS[form][1].tile * altitude * settings.cloud_size,
            "haste": (altitude / settings.altitudes[0]) ** WIND_SHEAR,
        }
        for name, form, altitude, horizon in zip(
            LAYERS, settings.forms, settings.altitudes, settings.horizons, strict=True
        )
    }


def layer_uvs(rays: Array, settings: Settings) -> dict[str, Array]:
    """By channel, for unit directions in Blender's axes. V runs down."""
    return {
        f"{name}_uv": evaluate(layer_uv, {"ray": rays} | {f"layer_{key}": each for key, each in values.items()})[
            "result"
        ]
        for name, values in layer_values(settings).items()
    }


def dome(settings: Settings) -> Baked:
    mesh = _crowded_at_horizon(sphere_mesh(1.0, SEGMENTS, RINGS, inward=True))
    uvs = layer_uvs(mesh.positions[mesh.triangles], settings)
    values = {
        f"layer_{name}_{key}": each for name, layer in layer_values(settings).items() for key, each in layer.items()
    }
    return Baked(
        meshes={"mesh": replace(mesh, positions=mesh.positions * RADIUS, reach=SKY_REACH)},
        shader=values,
        vertex_data={"mesh": {name: Coordinates(uv * (1, -1) + (0, 1)) for name, uv in uvs.items()}},
    )


def _crowded_at_horizon(sphere: Mesh) -> Mesh:
    """There the UVs change fastest. Under it, the dome only closes the backdrop."""
    uvs = sphere.uvs["UVMap"]
    over = (uvs[..., 1] * RINGS - RINGS_BELOW) / (RINGS - RINGS_BELOW)
    v = 0.5 + 0.5 * np.where(over > 0, np.abs(over) ** 2, over * (RINGS - RINGS_BELOW) / RINGS_BELOW)
    corners, positions = direction_at(uvs[..., 0], 1 - v), np.empty_like(sphere.positions)
    positions[sphere.triangles] = corners
    normals = -positions[sphere.triangles].astype(np.float32)
    return Mesh(positions, sphere.triangles, {"UVMap": np.dstack([uvs[..., 0], v]).astype(np.float32)}, normals)
