"""Holds the exported proxy's shadows against the source's, at rest and in the wind."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.findings import Finding, at_least, at_most
from ...core.groups import group_means
from ...core.mesh import Mesh, area_vectors
from ...core.raster import silhouette_iou
from ...core.views import Views
from ...scene import meshes
from ...scene.decimate import decimations
from ...scene.merge import merged
from ...scene.model import Model
from ..common.plants.blowing import Wind
from ..common.plants.neighbours import nearest_of
from ..stored import Stored
from .bake import plate_count
from .settings import Settings, Shape
from .shadows import TRIAL_SIDE, TRIAL_SUNS, cast_by_model, framing, shadows_of, sun_views
from .swaying import drift, source_of, sways

TURN = 1.0
"""Of the suns, which the bake has not seen."""
UNSEEN = 0.05
"""An error in IoU that nobody would notice in a shadow."""
GUSTS = (((1.2, -0.5, 0.0), 10.0), ((0.1, 1.0, 0.0), 21.0))
MISSED_MOTION = {Shape.MESH: 0.7, Shape.PLATE: 1.0}
"""A proxy that stands still misses nearly all of it. Four corners may do no better, but must not flail."""
MOST_TRIANGLES = 50_000


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    baked, settings = stored.baked, stored.settings
    if "mesh" not in baked.meshes or not baked.meshes["mesh"].uvs or "shadow_iou" not in baked.metrics:
        raise InputError(f"{stored.name} has no usable mesh or 'shadow_iou'. Bake again.")
    source, proxy = merged(model).mesh, stored.mesh_in_blender("mesh")
    count, most = len(proxy.triangles), plate_count(len(source.triangles), settings)
    yield Finding("triangles", count <= most, f"{count:,} of the source's {len(source.triangles):,}, may be {most:,}")
    views = sun_views(framing(source.positions), TRIAL_SUNS, TRIAL_SIDE, settings.lowest_sun, TURN)
    wanted = cast_by_model(model, views)
    iou = silhouette_iou(wanted, shadows_of(stored, proxy.positions[proxy.triangles], views))
    yield at_least("shadow", f"IoU under {TRIAL_SUNS} new suns is", iou, baked.metrics["shadow_iou"] - UNSEEN)
    if settings.shape == Shape.MESH:
        usual = 1 - silhouette_iou(wanted, decimated_shadows(model, source, count, views))
        coarseness = UNSEEN * max(Settings.detail / settings.detail, 1)
        yield at_most("decimate", f"where Decimate errs by {usual:.3f}, it errs by", 1 - iou, usual + coarseness)
    if sways(model):
        yield _sways_along(stored, model)


def decimated_shadows(model: Model, source: Mesh, count: int, views: Views) -> Array:
    """Of the source after Blender's Decimate, in its own materials."""
    (low,) = decimations(source, [count])
    if not len(low.triangles):
        return np.zeros(views.shape, bool)
    data = meshes.to_blender(low, "Decimated")
    for material in low.materials:
        data.materials.append(material)
    part = replace(model.parts[0], mesh=data, matrix=model.place())
    return cast_by_model(replace(model, parts=[part]), views)


def _sways_along(stored: Stored, model: Model) -> Finding:
    """Each of the proxy's triangles is held against the mean of the source's that are nearest to it."""
    if "sway" not in stored.baked.channels:
        return Finding("sway", False, "the source has pivot data, and the proxy has none")
    (middles, moves, _), (source_middles, source_moves, areas) = _blown(stored), _blown(source_of(stored, model))
    nearest = nearest_of(source_middles, middles)
    wanted = group_means(nearest, source_moves, areas, len(middles))[nearest]
    missed = (
        np.linalg.norm(moves[nearest] - wanted, axis=1) @ areas / (np.linalg.norm(source_moves, axis=1) @ areas + 1e-12)
    )
    return at_most(
        "sway", "of the source's motion in the wind, it misses", missed, MISSED_MOTION[stored.settings.shape]
    )


def _blown(stored: Stored) -> tuple[Array, Array, Array]:
    """The middles of some of a mesh's triangles, how they move, and their areas."""
    mesh = stored.mesh_in_blender("mesh")
    chosen = np.arange(0, len(mesh.triangles), 1 + len(mesh.triangles) // MOST_TRIANGLES)
    corners = mesh.positions[mesh.triangles[chosen]]
    moves = drift(Wind(stored), corners, chosen[:, None] * 3 + np.arange(3), GUSTS)
    return corners.mean(axis=1), moves.mean(axis=1), np.linalg.norm(area_vectors(corners), axis=1)
