"""Holds the exported proxy's shadows against the source's, at rest and in the wind."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.findings import Finding, at_least, at_most
from ...core.mesh import Mesh
from ...core.raster import silhouette_iou
from ...core.sphere import Sphere
from ...core.views import Views
from ...scene import meshes
from ...scene.decimate import decimations
from ...scene.merge import merged
from ...scene.model import Model
from ..common.cut_outs import CutOuts
from ..common.plants.blowing import Wind
from ..stored import Stored
from .bake import plate_count
from .settings import Shape
from .shadows import TRIAL_SIDE, TRIAL_SUNS, cast_by_model, framing, shadows_of, sun_views
from .swaying import source_as_stored

TURN = 1.0
"""Of the suns, which the bake has not seen."""
UNSEEN = 0.05
"""An error in IoU that nobody would notice in a shadow."""
GALE, MOMENTS = (2.0, 0.6, 0.0), (9.5, 11.0)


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
        yield at_most("decimate", f"where Decimate errs by {usual:.3f}, it errs by", 1 - iou, usual + UNSEEN)
    if model.earlier and "sway" in model.earlier.baked.channels:
        yield _sways_along(stored, model, views)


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


def blown(stored: Stored, time: float) -> Array:
    """A mesh's corners in a strong wind."""
    mesh = stored.mesh_in_blender("mesh")
    corners = mesh.positions[mesh.triangles]
    return Wind(stored).moved(corners, np.arange(corners.size // 3), GALE, time)


def _sways_along(stored: Stored, model: Model, views: Views) -> Finding:
    if "sway" not in stored.baked.channels:
        return Finding("sway", False, "the source has pivot data, and the proxy has none")
    plant, proxy = source_as_stored(stored, model), stored.mesh_in_blender("mesh")
    mesh = plant.mesh_in_blender("mesh")
    cut_outs, errors = CutOuts(model, mesh), np.zeros(2)
    views = replace(views[::2], sphere=Sphere(views.sphere.center, views.sphere.radius * 1.3))
    still = shadows_of(stored, proxy.positions[proxy.triangles], views)
    for time in MOMENTS:
        wanted = cut_outs.silhouettes(np.arange(len(mesh.triangles)), blown(plant, time), views)
        errors += [1 - silhouette_iou(wanted, each) for each in (shadows_of(stored, blown(stored, time), views), still)]
    moving, resting = errors / len(MOMENTS)
    return at_most("sway", f"in a gale, where a still proxy errs by {resting:.3f}, it errs by", moving, resting)
