"""Holds the exported proxy's shadows against the source's, at rest and in the wind."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, normalized
from ...core.errors import InputError
from ...core.findings import Finding, at_least, at_most
from ...core.mesh import Mesh, area_vectors
from ...core.raster import silhouette_iou
from ...core.views import Views
from ...scene.decimate import decimations
from ...scene.merge import merged
from ...scene.model import Model
from ...scene.wearing import as_model
from ..common.corner_rows import layers_of, stray_layer
from ..common.plants.carrying import altered_tables, as_stored, carried
from ..common.plants.decoding import vertex_data
from ..common.plants.storing import WindData
from ..common.recorded import margins_are, only_colors_are_srgb, values_are
from ..stored import Stored
from .bake import LEAST_IOU, plate_count
from .settings import Settings, Shape
from .shadows import TRIAL_SIDE, TRIAL_SUNS, cast_by_model, framing, shadows_of, sun_views
from .swaying import missed_motion, source_of, sways

TURN = 1.0
"""Of the suns, which the bake has not seen."""
UNSEEN = 0.05
"""An error in IoU that nobody would notice in a shadow."""
MOTION_SLACK, FLAILING = 0.05, 1.5
"""A proxy that stands still misses at most 1."""


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    baked, settings = stored.baked, stored.settings
    if "mesh" not in baked.meshes or not baked.meshes["mesh"].uvs or "shadow_iou" not in baked.metrics:
        raise InputError(f"{stored.name} has no usable mesh or 'shadow_iou'. Bake again.")
    source, proxy = merged(model).mesh, stored.mesh_in_blender("mesh")
    count, most = len(proxy.triangles), plate_count(len(source.triangles), settings)
    yield Finding("triangles", count <= most, f"{count:,} of the source's {len(source.triangles):,}, may be {most:,}")
    yield only_colors_are_srgb(stored, "color")
    yield from _data_is_the_sources(stored, *carried(model, source, stored.target))
    views = sun_views(framing(source.positions), TRIAL_SUNS, TRIAL_SIDE, settings.lowest_sun, TURN)
    wanted = cast_by_model(model, views)
    iou = silhouette_iou(wanted, shadows_of(stored, proxy.positions[proxy.triangles], views))
    yield at_least("shadow", f"IoU under {TRIAL_SUNS} new suns is", iou, baked.metrics["shadow_iou"] - UNSEEN)
    if settings.shape == Shape.MESH:
        usual = 1 - silhouette_iou(wanted, decimated_shadows(model, source, count, views))
        bound = min(usual + UNSEEN * max(Settings.detail / settings.detail, 1), 1 - LEAST_IOU + UNSEEN)
        yield at_most("decimate", f"where Decimate errs by {usual:.3f}, it errs by", 1 - iou, bound)
    if sways(model):
        yield _sways_along(stored, model)


def _data_is_the_sources(stored: Stored, source: Mesh, wind: WindData | None) -> Iterator[Finding]:
    """Each corner takes all but its place, its normal and its first UVs from one corner of the source."""
    proxy = stored.mesh_in_blender("mesh")
    wanted, found = (list(layers_of(each).items())[2:] for each in (source, proxy))
    wanted, found, altered = {name: each for name, each in wanted if name != "UVs 0"}, dict(found), []
    if wind:
        yield values_are(stored, wind.shader)
        yield margins_are(stored, {"mesh": wind.reach})
        plant = as_stored(source, wind, stored.target)
        wanted, found, altered = wanted | vertex_data(plant), found | vertex_data(stored), altered_tables(stored, plant)
    found, wanted = ({name: each.reshape(3 * len(each), -1) for name, each in own.items()} for own in (found, wanted))
    lost = (stray_layer(found, wanted) if wanted else "") or next(iter(altered), "")
    yield Finding(
        "data", not lost, f"its {lost} is not the source's" if lost else "all that it carries is the source's"
    )
    faces = normalized(area_vectors(proxy.positions[proxy.triangles]))
    askew = np.mean(np.einsum("tj,tcj->tc", faces, proxy.corner_normals()) < 0.98)
    yield at_most("normals", "the percentage that are not their plate's is", 100 * askew, 5.0)


def decimated_shadows(model: Model, source: Mesh, count: int, views: Views) -> Array:
    """Of the source after Blender's Decimate, in its own materials."""
    (low,) = decimations(source, [count])
    if not len(low.triangles):
        return np.zeros(views.shape, bool)
    return cast_by_model(as_model(low, model), views)


def _sways_along(stored: Stored, model: Model) -> Finding:
    """How well a proxy can follow depends on how many leaves share a triangle, so the bound is the bake's own."""
    if "sway" not in stored.baked.channels or "missed_motion" not in stored.baked.metrics:
        return Finding("sway", False, "the source has pivot data, and the proxy has none")
    bound = min(stored.baked.metrics["missed_motion"] + MOTION_SLACK, FLAILING)
    missed = missed_motion(stored, source_of(stored, model))
    return at_most("sway", "of the source's motion in the wind, it misses", missed, bound)
