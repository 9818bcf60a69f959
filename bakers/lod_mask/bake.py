"""From a model to its levels, with the data that thins one into the next."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, Length, Point, picked_data
from ...core.errors import InputError
from ...core.mesh import Mesh, longest_side
from ...core.texture import TABLE, Texture
from ...core.vertex_data import first_free_uv
from ...scene.merge import Merged, merged
from ...scene.model import Model
from ...shading.library.thinning import thinning_values
from ..common.cut_outs import CutOuts
from ..common.plants.storing import WindData, at_corners
from ..declaration import Run
from .blue_noise import blue_noise
from .plant import Plant, plant_of, swaying
from .ranks import ranks_for
from .settings import Method, Settings
from .spread import spread_of
from .watching import Shrinking
from .widening import widening_for

PART_SIZES, PLANT_SIZES, FADE_SIZES = 40, 4, 10
"""Thinning starts this many usual parts away, where one is some 24 pixels of 1080, or this many plants if nearer.
A fade starts where the plant is some 100 pixels."""
SLACK = 1.001
"""A switch comes this much later than it could, so that no GPU's rounding leaves a speck to vanish at it."""
STILL = WindData(0.0, {}, {})


def bake(model: Model, settings: Settings, run: Run) -> Baked:
    run.progress.step(0.0, 0.1, "Merging")
    baked = (_thinned if settings.method == Method.THIN else _whole)(model, merged(model), settings, run)
    dither = Texture(blue_noise(settings.dither_size, run.seed)[..., None], sampling=replace(TABLE, wrap=True))
    return replace(baked, textures=baked.textures | {"dither": dither})


def fade_start(mesh: Mesh, settings: Settings) -> float:
    return settings.distance or FADE_SIZES * longest_side(mesh.positions)


def thinning_start(plant: Plant, settings: Settings) -> float:
    size, areas = longest_side(plant.mesh.positions), np.bincount(plant.skeleton.of_triangle, plant.pieces.areas)
    usual = float(np.sqrt(np.median(areas[plant.tips])))
    return settings.distance or max(min(PART_SIZES * usual, PLANT_SIZES * size), 0.01 * size)


def solid_areas(plant: Plant, cut_outs: CutOuts) -> Array:
    return np.bincount(plant.skeleton.of_triangle, plant.pieces.areas * np.maximum(cut_outs.solid_shares, 0.01))


def switch_distances(plant: Plant, ranks: Array, settings: Settings) -> Array:
    """An engine switches by the distance of the mesh's origin, and the nearest pivot may be nearer than that."""
    radius = float(np.linalg.norm(plant.skeleton.pivots[ranks >= settings.keep[-1]], axis=1).max(initial=0))
    return SLACK * (2 * thinning_start(plant, settings) / np.array(settings.keep) + radius)


def thinning_data(plant: Plant, ranks: Array, spread: Array) -> dict[str, Any]:
    """At the corners: the wind's data, if it has any, and the thinning's."""
    data = {"pivot": Point(at_corners(plant.skeleton.pivots, plant.skeleton)), **(plant.wind or STILL).vertex_data}
    return data | {"rank": at_corners(ranks, plant.skeleton), "spread": Point(spread)}


def _data_uvs(wind: WindData) -> int:
    """How many UV channels `thinning_data` fills."""
    widths = {"pivot": 3, "parent_pivot": 3, "spread": 3, "element": 2}
    return (sum(widths.get(name, 1) for name in {"pivot", "rank", "spread", *wind.vertex_data}) + 1) // 2


def _whole(model: Model, source: Merged, settings: Settings, run: Run) -> Baked:
    mesh, wind = swaying(model, source.mesh, run.target)
    wind = wind or STILL
    return Baked(
        wind.textures,
        {"mesh": replace(mesh, reach=wind.reach)},
        wind.shader | {"fade_start": Length(fade_start(mesh, settings))},
        vertex_data={"mesh": wind.vertex_data} if wind.vertex_data else {},
    )


def _thinned(model: Model, source: Merged, settings: Settings, run: Run) -> Baked:
    run.progress.step(0.1, 0.4, "Finding parts")
    plant = plant_of(model, source, settings.hierarchy, run.seed, run.target)
    mesh, skeleton, wind, least = plant.mesh, plant.skeleton, plant.wind or STILL, settings.keep[-1]
    if len(plant.tips) < 2:
        what = "It is one part" if plant.pieces.count == 1 else "It has no two loose parts that could go"
        raise InputError(
            f"{what}, so it cannot be thinned. Use --method dither for the dither mask and its cross-fade."
        )
    first_free_uv(mesh, _data_uvs(wind), run.target)
    run.progress.step(0.4, 0.6, "Ranking")
    cut_outs, labels = CutOuts(model, mesh), skeleton.of_triangle
    areas, start = solid_areas(plant, cut_outs), thinning_start(plant, settings)
    ranks = ranks_for(plant, areas, settings.keep, start, run.seed)
    spread = spread_of(plant, areas, ranks, least)
    progress = run.progress.step(0.6, 1.0, "Matching the coverage")
    shrinking = Shrinking(mesh.positions.take(mesh.triangles, axis=0), spread, skeleton.pivots.take(labels, axis=0))
    widening = widening_for(shrinking, ranks[labels], least, cut_outs, progress)
    order = np.argsort(ranks[labels], kind="stable")
    data = picked_data(thinning_data(plant, ranks, spread), order)
    counts = {role: int(np.sum(ranks[labels] < share)) for role, share in settings.levels.items()}
    reach = wind.reach + float(shrinking.reaches[1].max() * widening.max())
    switches = switch_distances(plant, ranks, settings)
    return Baked(
        wind.textures,
        {role: replace(mesh.picked(order[:count]), reach=reach) for role, count in counts.items()},
        wind.shader | thinning_values(start, least, widening) | {"lod_distances": Length(switches)},
        metrics={
            "parts": skeleton.count,
            "fixed_parts": int(plant.is_fixed.sum()),
            **{f"{role}_triangles": count for role, count in counts.items()},
        },
        vertex_data={role: picked_data(data, slice(count)) for role, count in counts.items()},
    )
