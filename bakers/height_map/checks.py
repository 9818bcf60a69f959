"""Holds the files against rays that are cast at the terrain, and against maps that are made again."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import blender_matrix, target_matrix
from ...core.channels import Channel
from ...core.findings import Finding, at_most
from ...core.height_grid import between_texels
from ...core.texture import to_floats, to_srgb
from ...scene.capture import Capture
from ...scene.model import Model
from ...shading.backends.arrays import evaluate
from ..common.one_space import in_one_space
from ..common.recorded import only_colors_are_srgb, texels_are, values_are
from ..common.running import resting_inputs
from ..common.surface_trees import loose_tree
from ..declaration import Sources
from ..stored import Stored
from .bake import CHANNELS, Relief, grain_texture, look_shape, relief_of, seen_at, shape_textures
from .shader import MATERIAL, ground_blend, ground_height

LATTICE = 48
"""Rays along each side."""
ON_CLIFFS = 0.02
"""The share of the rays that may meet a cliff's very edge, where either height is right."""
PATCHES, PATCH = 48, 8
COLOR_ERROR, NORMAL_ERROR, ROUGHNESS_ERROR = 0.04, 0.06, 0.005


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    terrain: Model = in_one_space(sources).main
    relief = relief_of(terrain, stored.settings)
    yield (values := values_are(stored, relief.values(), share=1e-5))
    yield only_colors_are_srgb(stored, "ground_color")
    wanted = shape_textures(relief, stored.settings, stored.target) | {"grain": grain_texture(stored.seed)}
    yield texels_are(stored, wanted)
    if values.passed:
        yield from _against_rays(stored, terrain, relief)
        yield from _look(stored, terrain, relief)


def _against_rays(stored: Stored, terrain: Model, relief: Relief) -> Iterator[Finding]:
    area, random, inputs = relief.area, np.random.default_rng(0), resting_inputs(stored, MATERIAL)
    to_target, unit = target_matrix(stored.target), stored.target.conventions.units_per_metre

    def errors(points: Array) -> Array:
        return abs(evaluate(ground_height, inputs | {"point": points @ to_target})["result"] / unit - points[:, 2])

    rows, columns = (np.unique(random.integers(count, size=LATTICE)) for count in (area.rows, area.columns))
    centers = _hits(terrain, *area.places(rows, columns))
    between = _hits(terrain, *area.places(*(each + random.uniform(-0.5, 0.5, len(each)) for each in (rows, columns))))
    if not (len(centers) and len(between)):  # A thin path in a wide map. The texels were compared all the same.
        centers = between = _known_points(relief)
    # A step of 16 bits, and what single floats lose of a far place on a slope.
    slack = relief.span / 2**15 + 2e-6 * float(abs(centers).max()) + 1e-4
    error = float(np.quantile(errors(centers), 1 - ON_CLIFFS))
    yield at_most("height", "at texels' centres, the height is off a ray's by millimetres:", error * 1e3, slack * 1e3)
    grid = between_texels(relief.heights, *area.cells(between[:, 0], between[:, 1]))
    allowed = float(np.nan_to_num(abs(grid - between[:, 2]), nan=relief.span).mean()) * 1.1 + slack
    yield at_most("fit", "between them, its mean error in metres is", float(errors(between).mean()), allowed)
    up, clear = to_target[2] / unit, 10.0 + 100 * area.texel
    foot, top = (
        evaluate(ground_blend, inputs | {"point": centers @ to_target + up * lift * unit, "facing": up})["result"]
        for lift in (0.0, clear)
    )
    wrong = np.mean((foot < 0.95) | (top > 0.05))
    yield at_most("blend", "the blend is not whole at the ground, or not gone far over it, for the share", wrong, 0.05)


def _known_points(relief: Relief) -> Array:
    rows, columns = (each[: LATTICE**2] for each in np.nonzero(np.isfinite(relief.heights)))
    return np.column_stack([*relief.area.places(rows, columns), relief.heights[rows, columns]])


def _hits(terrain: Model, xs: Array, ys: Array) -> Array:
    """Of rays that fall through a lattice. Only triangles that reach over some of its lines go into the tree."""
    lines, start = (np.sort(xs), np.sort(ys)), np.array([xs.min(), ys.min(), 0.0])

    def crossed(corners: Array) -> Array:
        spans = (np.searchsorted(each, corners[..., axis]) for axis, each in enumerate(lines))
        return corners[np.logical_and(*(np.ptp(each, axis=1) > 0 for each in spans))]

    corners = np.concatenate([crossed(each) for each in terrain.triangles()]).reshape(-1, 3) - start
    if not len(corners):
        return corners
    tree = loose_tree(corners)
    top = float(corners[:, 2].max()) + 1
    found = (tree.ray_cast((x - start[0], y - start[1], top), (0, 0, -1))[0] for x in xs for y in ys)
    return np.array([each[:] for each in found if each is not None]).reshape(-1, 3) + start


def _look(stored: Stored, terrain: Model, relief: Relief) -> Iterator[Finding]:
    """By means over small patches, since other rays see other grains of a fine texture."""
    shape = look_shape(relief.area, stored.settings)
    color, normal = (stored.baked.textures[f"ground_{name}"].pixels for name in ("color", "normal"))
    if (color.shape, normal.shape) != ((*shape, 3), (*shape, 4)):
        yield Finding("colour", False, f"the ground's colour and normal should be {shape[1]}x{shape[0]}")
        return
    random, side = np.random.default_rng(0), min(PATCH, min(shape) // 2)
    down, across = np.indices((side, side)).reshape(2, -1)
    rows, columns = (random.integers(count - side + 1, size=(PATCHES, 1)) for count in shape)
    texels = ((rows + down) * shape[1] + columns + across).ravel()
    hits = seen_at(Capture(terrain, CHANNELS, stored.seed), relief, shape, texels, 4)
    weights = (hits.coverage > 0.99).reshape(PATCHES, -1, 1)

    def error(found: Array, wanted: Array) -> float:
        sums = ((found - wanted).reshape(PATCHES, side**2, -1) * weights).sum(axis=1)
        return float(abs(sums).max(axis=1).sum() / max(weights.sum(), 1))

    color, normal = (to_floats(each.reshape(-1, each.shape[2])[texels]) for each in (color, normal))
    seen = to_srgb(hits.values[Channel.COLOR].clip(0, 1))
    yield at_most("colour", "the ground's colour is off its materials' by", error(color, seen), COLOR_ERROR)
    found = np.hstack([normalized((normal[:, :3] * 2 - 1) @ blender_matrix(stored.target)), normal[:, 3:]])
    wanted = np.hstack([normalized(hits.values[Channel.NORMAL]), hits.values[Channel.ROUGHNESS]])
    yield at_most("normal", "its normal and roughness are off by", error(found, wanted), NORMAL_ERROR)
    beyond = _beyond_grain(found[:, 3].reshape(PATCHES, -1), wanted[:, 3].reshape(PATCHES, -1), weights[..., 0])
    yield at_most("roughness", "where it is even, it is off by", beyond, ROUGHNESS_ERROR)


def _beyond_grain(found: Array, wanted: Array, is_covered: Array) -> float:
    """The mean error of patches, less what each varies by. On level ground, a normal's Z is much like a roughness."""
    counts = is_covered.sum(axis=1)
    gaps = abs(((found - wanted) * is_covered).sum(axis=1))
    grain = np.where(is_covered, wanted, 0).max(axis=1) - np.where(is_covered, wanted, 1).min(axis=1)
    return float((gaps - grain * counts).clip(0).sum() / max(counts.sum(), 1))
