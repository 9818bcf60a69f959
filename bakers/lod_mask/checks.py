"""Holds a bake's files against its source, and pulls a camera back from them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import Length
from ...core.errors import InputError
from ...core.findings import Finding, at_least, at_most
from ...core.groups import group_argmax, group_min
from ...core.mesh import Mesh, triangle_areas
from ...scene.merge import merged
from ...scene.model import Model
from ..common.corner_rows import layers_of, stray_layer
from ..common.cut_outs import CutOuts
from ..common.kept_mesh import mesh_is_kept
from ..common.plants.blowing import Wind
from ..common.plants.carrying import altered_tables, as_stored
from ..common.plants.decoding import vertex_data
from ..common.plants.neighbours import nearest_of, pairs_within
from ..common.plants.storing import WindData
from ..common.ranking import ranks_of
from ..common.recorded import margins_are, only_colors_are_srgb, values_are
from ..stored import Stored
from .bake import STILL, fade_start, solid_areas, switch_distances, thinning_data, thinning_start
from .plant import Plant, plant_of, swaying
from .pull_back import PullBack, widest_of
from .settings import Method
from .shader import material
from .spread import spread_of

LEAST_TIPS = 64
"""Of fewer parts, a random quarter is too often as even as any."""
MOST_TRIANGLES = 20_000
"""Of more, a seeded sample is moved."""


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    _require_whole(stored)
    source = merged(model)
    mesh, wind = swaying(model, source.mesh, stored.target)
    yield (kept := mesh_is_kept(mesh, stored.mesh_in_blender("mesh")))
    yield _dither_is_blue(stored.baked.textures["dither"].pixels[..., 0])
    yield only_colors_are_srgb(stored)
    if wind and kept.passed:
        yield _pivots_are_kept(stored, mesh, wind)
    if stored.settings.method == Method.DITHER:
        yield values_are(stored, (wind or STILL).shader | {"fade_start": Length(fade_start(mesh, stored.settings))})
        yield margins_are(stored, {"mesh": (wind or STILL).reach})
    if stored.settings.method == Method.DITHER or not kept.passed:
        return
    yield (levels := _levels_are_prefixes(stored))
    if levels.passed:
        plant = plant_of(model, source, stored.settings.hierarchy, stored.seed, stored.target)
        ranks = element_ranks(stored, plant)
        yield _switches_are_unseen(stored)
        yield from _ranks_suit(plant, ranks)
        yield from _thinning_suits(stored, model, plant, ranks)
        yield from _pulled_back(PullBack(stored, model))


def _require_whole(stored: Stored) -> None:
    baked, settings = stored.baked, stored.settings
    lacking = sorted(settings.levels.keys() - baked.meshes.keys())
    if settings.method == Method.THIN and np.shape(baked.shader.get("lod_distances")) != (len(settings.keep),):
        lacking.append("lod_distances")
    if lacking:
        raise InputError(f"{stored.name} has no usable {lacking[0]!r}. Bake again.")


def low_frequencies(dots: Array) -> float:
    """A tiling pattern's power below half the frequency of its dots' spacing, over what white noise has there."""
    share, frequencies = dots.mean(), np.hypot(*np.meshgrid(*map(np.fft.fftfreq, dots.shape), indexing="ij"))
    is_low = (frequencies > 0) & (frequencies < 0.5 * np.sqrt(min(share, 1 - share)))
    return float(np.mean(abs(np.fft.fft2(dots)[is_low]) ** 2) / (dots.size * share * (1 - share)))


def _dither_is_blue(mask: Array) -> Finding:
    if mask.dtype != np.uint8 or np.ptp(np.bincount(mask.ravel(), minlength=256)):
        return Finding("dither", False, "the mask does not hold every byte equally often")
    worst = max(low_frequencies(mask < threshold) for threshold in range(32, 256, 32))
    return at_most("dither", "at the worst threshold, the mask's low frequencies over white noise's are", worst, 0.5)


def _pivots_are_kept(stored: Stored, mesh: Mesh, wind: WindData) -> Finding:
    source = as_stored(mesh, wind, stored.target)
    wanted = {name: each for name, each in _data_by_place(source).items() if name not in ("rank", "spread")}
    lost = stray_layer(_data_by_place(stored), wanted) or next(iter(altered_tables(stored, source)), "")
    held = ", ".join([*list(wanted)[1:], *wind.textures])
    return Finding("pivots", not lost, f"its {lost} is not the source's" if lost else f"its {held} are the source's")


def _data_by_place(stored: Stored) -> dict[str, Array]:
    mesh = stored.baked.meshes["mesh"]
    return {"positions": mesh.positions[mesh.triangles], **vertex_data(stored)}


def _levels_are_prefixes(stored: Stored) -> Finding:
    meshes, ranks = stored.baked.meshes, vertex_data(stored)["rank"]
    if not np.all((ranks >= 0) & (ranks <= 1) & (ranks == ranks[:, :1])):
        return Finding("levels", False, "a rank lies outside 0-1, or differs between the corners of a triangle")
    for role, share in list(stored.settings.levels.items())[1:]:
        is_kept = ranks[:, 0].astype(np.float64) < share
        if not _are_alike(_keys(meshes["mesh"], is_kept), _keys(meshes[role])):
            return Finding("levels", False, f"{role} is not just the parts whose rank is below {share:g}")
        if lost := stray_layer(layers_of(meshes[role]), layers_of(meshes["mesh"])):
            return Finding("levels", False, f"the {lost} of {role} are not those of the whole mesh")
    counts = ", ".join(f"{len(meshes[role].triangles):,}" for role in stored.settings.levels)
    return Finding("levels", True, f"each is just the parts whose rank is below its share: {counts} triangles")


def _keys(mesh: Mesh, chosen: Array | slice = slice(None)) -> Array:
    """Files reorder corners. So each one's place and UVs are mixed into one number, and those are sorted."""
    columns = np.concatenate([mesh.positions[mesh.triangles], *mesh.uvs.values()], axis=-1)[chosen]
    return np.sort(columns @ np.random.default_rng(0).uniform(0.5, 1, columns.shape[-1]), axis=None)


def _are_alike(first: Array, second: Array) -> bool:
    return first.shape == second.shape and bool(np.all(abs(first - second) <= 1e-5 * (1 + abs(first).max(initial=0))))


def _thinning_suits(stored: Stored, model: Model, plant: Plant, ranks: Array) -> Iterator[Finding]:
    """Given the ranks that the file holds, the source fixes every distance, pivot and way of widening."""
    settings, wind = stored.settings, plant.wind or STILL
    lengths = {"thin_start": thinning_start(plant, settings), "lod_distances": switch_distances(plant, ranks, settings)}
    wanted = {name: Length(each) for name, each in lengths.items()} | {"thin_least": settings.keep[-1]}
    yield values_are(stored, wind.shader | wanted, 0.02)
    spread = spread_of(plant, solid_areas(plant, CutOuts(model, plant.mesh)), ranks, settings.keep[-1])
    widest = float(np.linalg.norm(spread, axis=2).max()) * widest_of(stored)
    yield margins_are(stored, dict.fromkeys(settings.levels, float(wind.reach + widest)))
    source = as_stored(plant.mesh, replace(wind, vertex_data=thinning_data(plant, ranks, spread)), stored.target)
    # Where two survivors are as near to a part, rounding decides which of them widens for it.
    lost = stray_layer(_data_by_place(stored), _data_by_place(source), max(0.5 * spread.any(axis=(1, 2)).mean(), 0.01))
    yield Finding(
        "parts", not lost, f"their {lost} is not the source's" if lost else "they turn and widen as the source's"
    )


def _switches_are_unseen(stored: Stored) -> Finding:
    """The whole vertex stage, with its wind, and the viewer on the side where each part is nearest to it."""
    mesh, wind = stored.mesh_in_blender("mesh"), Wind(stored, material=material(stored.settings, stored.baked))
    left = 0.0
    for share, distance in zip(stored.settings.keep, stored.baked.shader["lod_distances"], strict=True):
        wind.data["viewer"] = normalized(wind.data["pivot"] + 1e-9) * distance
        going = np.random.default_rng(0).permutation(np.flatnonzero(wind.data["rank"][:, 0] >= share))[:MOST_TRIANGLES]
        if len(going):
            rest = mesh.positions[mesh.triangles[going]]
            moved = wind.moved(rest, going[:, None] * 3 + np.arange(3), (0.8, 0.3, 0.0), 10.3)
            after, before = (triangle_areas(each).sum() for each in (moved, rest))
            left = np.max([left, after / (before + 1e-30)])
    return at_most("switch", "of the area that a switch takes away, the percentage still there is", 100 * left, 0.01)


def element_ranks(stored: Stored, plant: Plant) -> Array:
    """The exported rank at one triangle of each of the source's elements."""
    mesh, skeleton = stored.mesh_in_blender("mesh"), plant.skeleton
    middles = plant.pieces.middles[group_argmax(skeleton.of_triangle, plant.pieces.areas, skeleton.count)]
    radii = np.full(skeleton.count, 2e-6 * np.abs(mesh.positions).max())
    elements, triangles, _ = pairs_within(middles, radii, mesh.positions[mesh.triangles].mean(axis=1))
    return group_min(elements, vertex_data(stored)["rank"][triangles, 0], skeleton.count)


def bare_radius_cut(places: Array, is_kept: Array, probes: Array, draws: int) -> float:
    """By what share the farthest probe from any kept place is nearer than in random draws of as many."""

    def radius(kept: Array) -> float:
        return float(np.linalg.norm(probes - places[kept][nearest_of(probes, places[kept])], axis=1).max())

    random = np.random.default_rng(0)
    return 1 - radius(is_kept) / float(np.mean([radius(random.permutation(is_kept)) for _ in range(draws)]) + 1e-30)


def _ranks_suit(plant: Plant, ranks: Array) -> Iterator[Finding]:
    places = plant.places[plant.tips]
    early = int(np.sum(ranks[plant.skeleton.parents] > ranks) + np.sum(ranks[plant.is_fixed] > 0))
    yield Finding("parents", not early, f"{early:,} parts outlast what bears them, or go although they are fixed")
    if len(places) >= LEAST_TIPS:
        is_kept = ranks_of(np.argsort(ranks[plant.tips], kind="stable")) < 0.25
        cut = bare_radius_cut(places, is_kept, places, int(np.clip(100_000 // len(places), 2, 20)))
        what = "with a quarter kept, the largest bare radius is less than a random quarter's by a percentage of"
        yield at_least("evenness", what, 100 * cut, 30.0)


def _pulled_back(pull_back: PullBack) -> Iterator[Finding]:
    error, change = pull_back.worst()
    yield at_most("coverage", "at any distance, it differs from LOD0's by a percentage of", 100 * error, 10.0)
    what = "with the camera 1% farther each frame, the largest change over that of a hard switch is"
    yield at_most("popping", what, change / pull_back.hard_change(), 0.2)
