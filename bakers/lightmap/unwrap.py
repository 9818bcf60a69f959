"""Gives a model its lightmap UVs, or finds those that it has."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.edges import patches, twins_of
from ...core.errors import InputError
from ...core.mesh import Mesh
from ...core.raster import covered_texels
from ...core.tangents import uv_areas
from ...core.vertex_data import MOST_UVS
from ...scene.merge import Merged
from ...scene.model import Model
from .charts import charted
from .doubles import Singles, singles_of
from .packing import packed
from .settings import Settings, Uvs
from .welding import UV_STEPS, by_owner, corner_numbers

LAYER, WEIGHT = "Lightmap", "lightmap_scale"
LEAST_WEIGHT, MOST_WEIGHT = 0.01, 16.0
MOST_SHARED = 0.002
"""Of the texels in use: those that two faces may lie on."""


def with_lightmap_uvs(model: Model, source: Merged, settings: Settings) -> Mesh:
    """They are its last layer."""
    mesh = source.mesh
    if settings.uvs == Uvs.KEEP:
        _require_usable(mesh, settings.size)
        return mesh if len(mesh.uvs) > 1 else _with_layer(mesh, lightmap_uvs(mesh))
    if len(mesh.uvs) >= MOST_UVS:
        raise InputError(f"All {MOST_UVS} UV channels are taken. Delete one, or bake into the last with --uvs keep.")
    singles = singles_of(mesh, by_owner(source.owners))
    area, owners = float(singles.mesh.areas().sum()), source.owners[singles.kept]
    if not area:
        raise InputError("Its faces have no area. Check its scale.")
    left, _, right = np.linalg.svd(np.array([part.matrix[:3, :3] for part in model.parts]))
    turns = left @ right
    charts = charted(singles.mesh, owners, turns * np.linalg.det(turns)[:, None, None], 1.3 * area**0.5 / settings.size)
    weights = np.ones(len(charts.extents))
    weights[charts.labels] = np.array([part.properties.get(WEIGHT, 1.0) for part in model.parts])[owners]
    weights = np.nan_to_num(weights).clip(LEAST_WEIGHT, MOST_WEIGHT)
    return _with_layer(mesh, singles.spread(packed(charts, weights, settings.size, settings.padding)))


def _with_layer(mesh: Mesh, uv: Array) -> Mesh:
    name = LAYER
    while name in mesh.uvs or name in mesh.colors:
        name += "_"
    # Engines look for a lightmap's UVs in channel 1.
    return replace(mesh, uvs={**(mesh.uvs or {"UVMap": np.zeros_like(uv)}), name: uv})


def lightmap_uvs(mesh: Mesh) -> Array:
    return list(mesh.uvs.values())[-1]


def lit_faces(mesh: Mesh) -> Singles:
    """Of doubles that lie on the same texels, one is enough."""
    return singles_of(mesh, lightmap_uvs(mesh) * UV_STEPS)


def islands(mesh: Mesh, uv: Array) -> tuple[Array, Array]:
    """Each triangle's chart, and whether each edge is a chart's border."""
    twins = twins_of(corner_numbers(mesh, uv * UV_STEPS))
    return patches(twins, twins >= 0), twins < 0


def shared_texels(uv: Array, size: int) -> float:
    """The share of the covered texels that are covered again."""
    if (area := float(np.abs(uv_areas(uv)).sum())) > 2:  # Drawing so many layers would take long.
        return 1 - 1 / area
    # Off the texels' centres, through which the diagonal of a square runs.
    _, row, column = covered_texels(uv.astype(np.float64) + np.array([0.0131, 0.0077]) / size, size, size)
    return 1 - np.count_nonzero(np.bincount(row * size + column)) / len(row) if len(row) else 0.0


def is_in_square(uv: Array) -> bool:
    return bool(uv.min() >= -1e-4 and uv.max() <= 1 + 1e-4)


def has_room(mesh: Mesh, uv: Array) -> bool:
    """Next to none of its surface is without area in the map."""
    areas = mesh.areas()
    return bool(areas[uv_areas(uv) == 0].sum() < 0.01 * areas.sum())


def _require_usable(mesh: Mesh, size: int) -> None:
    mend = "Lay it out as one atlas for all the objects, or use --uvs new."
    if not mesh.uvs:
        raise InputError("It has no UV map to keep. Use --uvs new.")
    name, uv = list(mesh.uvs)[-1], lightmap_uvs(mesh)
    if not is_in_square(uv):
        raise InputError(f"Its UV map {name!r} leaves the square from 0 to 1. {mend}")
    if not has_room(mesh, uv):
        raise InputError(f"Some faces have no area in its UV map {name!r}. {mend}")
    if (shared := shared_texels(uv[lit_faces(mesh).kept], size)) > MOST_SHARED:
        raise InputError(f"In its UV map {name!r}, {shared:.1%} of the faces lie on others. {mend}")
