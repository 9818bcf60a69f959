"""Holds a trail's files against its source: the terrain, what passed over it, and the spring's own equation."""

import math
from collections.abc import Iterator

import numpy as np
from mathutils.bvhtree import BVHTree

from ...core.arrays import Array
from ...core.baked import blender_matrix
from ...core.findings import Finding, at_least, at_most
from ...core.texture import to_bytes
from ...core.vertex_data import unpacked
from ...shading.library.trails import FLAT, SWING, UPRIGHT
from ..common.recorded import margins_are, only_colors_are_srgb, values_are
from ..declaration import Sources
from ..stored import Stored
from .bake import shader_values
from .blades import grown_blades
from .probes import Passing, corner_of, ground_tree, passing, within
from .running import frames_of
from .settings import Cover
from .sheet import grain_slopes, sheet_mesh
from .stage import Stage, stage_of
from .updates import TENT

PROBES = 100
"""Of each sort: where the map shows a track, and where the source went."""
MOST_READINGS = 300_000
"""Places times samples. A long trail gets fewer places."""
STEP = FLAT / SWING
"""A bend map's least step, in radians."""


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    stage = stage_of(sources, stored.settings)
    # Far from the world's origin, a larger share would be many texels.
    yield values_are(stored, shader_values(stage), share=1e-5)
    yield only_colors_are_srgb(stored)
    yield margins_are(stored, {"mesh": stage.settings.metres_deep * stage.settings.is_grass})
    yield (layout := _layout(stored, stage))
    if not layout.passed:
        return
    pixels, tree = stored.baked.textures[stage.settings.role].pixels, ground_tree(stage)
    yield _mesh(stored, stage, tree)
    yield _shading(stored, stage)
    yield _border(pixels, stage)
    column, row = _probes(pixels, stage)
    history = np.array([stage.book.take(pixels, frame)[:, row, column] for frame in range(stage.book.frames)], float)
    places = stage.grid.places(column, row)
    if stage.settings.is_grass:
        yield from _path(history, passing(stage, tree, places), places, stage)
        yield _rebound(history[:, 0], stage)
    else:
        around = places[:, None] + np.array([(x, y) for y in TENT for x in TENT]) * stage.grid.texel
        yield from _dents(history[:, 0] / 255, passing(stage, tree, around.reshape(-1, 2)), stage)
        yield _grain(stored.baked.textures["grain"].pixels)
    yield _replay(pixels, stage)


def _layout(stored: Stored, stage: Stage) -> Finding:
    texture, (width, height) = stored.baked.textures[stage.settings.role], stage.book.size
    fits = (texture.pixels.shape, texture.pixels.dtype, texture.sampling.mipmaps) == (
        (height, width, 3),
        np.uint8,
        False,
    )
    return Finding(
        "layout", fits, f"the flipbook {'is' if fits else 'should be'} {width}x{height} RGB bytes with no mips"
    )


def _mesh(stored: Stored, stage: Stage, tree: BVHTree) -> Finding:
    mesh, settings = stored.mesh_in_blender("mesh"), stage.settings
    some = slice(None, None, len(mesh.triangles) // PROBES + 1)
    corners = mesh.positions[mesh.triangles[some]]
    if not settings.is_grass:
        lowered = corners.mean(axis=1) - (0, 0, settings.metres_deep - settings.sinking)
        off = _farthest(tree, lowered - corner_of(stage)) / settings.metres_deep
        return at_most("mesh", "the surface's distance from where it belongs, in depths", off, 0.05)
    roots = unpacked(stored.baked.meshes["mesh"], stored.baked.channels, stored.target)["root"][some]
    roots = roots @ blender_matrix(stored.target)
    tall = float(np.linalg.norm(corners - roots, axis=2).max()) / settings.metres_deep
    off = _farthest(tree, roots[:, 0] - corner_of(stage)) / stage.grid.texel
    detail = f"roots are at most {off:.2f} texels off the terrain, and blades {tall:.2f} depths long; each may be 1.1"
    return Finding("mesh", max(off, tall) <= 1.1, detail)


def _shading(stored: Stored, stage: Stage) -> Finding:
    is_grass, mesh = stage.settings.is_grass, stored.mesh_in_blender("mesh")
    made = grown_blades(stage, np.random.default_rng(stored.seed))[0] if is_grass else sheet_mesh(stage)
    given, expected = (
        np.dstack([each.corner_normals(), *(colors[..., :3] for colors in each.colors.values())]).mean(axis=1)
        for each in (mesh, made)
    )
    error = float(np.abs(given - expected).max()) if given.shape == expected.shape else math.inf
    return at_most("shading", "the most that the mesh's normals and colours are off", error, 0.02)


def _farthest(tree: BVHTree, points: Array) -> float:
    distances = (tree.find_nearest(point)[3] for point in points.tolist())
    return max(math.inf if each is None else each for each in distances)


def _rest(stage: Stage) -> Array:
    return np.array([UPRIGHT, UPRIGHT, 0]) * stage.settings.is_grass


def _border(pixels: Array, stage: Stage) -> Finding:
    (columns, rows), grid = stage.book.grid, stage.grid
    cells = pixels.reshape(rows, grid.rows, columns, grid.columns, 3).swapaxes(1, 2)
    edges = np.concatenate([cells[:, :, 0], cells[:, :, -1], cells[:, :, :, 0], cells[:, :, :, -1]], axis=2)
    used = edges.reshape(rows * columns, -1, 3)[: stage.book.frames * stage.book.slices]
    return at_most("border", "the share of outermost texels that are not at rest", (used != _rest(stage)).mean(), 0.0)


def _probes(pixels: Array, stage: Stage) -> tuple[Array, Array]:
    """Columns and rows, inside the fade."""
    grid, book, random = stage.grid, stage.book, np.random.default_rng(0)
    frames = np.unique(np.linspace(0, book.frames - 1, 12).astype(int))
    is_marked = np.any([book.take(pixels, frame)[-1, ..., 0] != _rest(stage)[0] for frame in frames], axis=0)
    count = min(PROBES, MOST_READINGS // stage.motion.count + 1)
    marked = random.permutation(np.flatnonzero(is_marked))[:count]
    boxes = np.concatenate(
        [each.boxes[~np.isnan(tops)] for each, tops in zip(stage.movers, stage.ceilings, strict=True)]
    )
    low, high = boxes[random.integers(len(boxes), size=count)].transpose(1, 0, 2)
    on_path = grid.cells(low + (high - low) * random.random(low.shape))
    column, row = np.concatenate([on_path, np.divmod(marked, grid.columns)[::-1]], axis=1)
    inside = np.minimum(np.minimum(column, grid.columns - 1 - column), np.minimum(row, grid.rows - 1 - row))
    return column[inside >= stage.fade], row[inside >= stage.fade]


def _share(is_right: Array) -> float:
    return float(is_right.mean()) if is_right.size else 1.0


def _dents(history: Array, passed: Passing, stage: Stage) -> Iterator[Finding]:
    settings, kept, seconds = stage.settings, list(stage.kept), 1 / stage.motion.rate
    weights = np.array([TENT[x] * TENT[y] for y in TENT for x in TENT])
    pressed, most = (
        np.clip(1 - each / settings.metres_deep, 0, 1).reshape(len(each), -1, len(weights)) @ weights
        for each in (passed.clearances, passed.nearest)
    )
    least = pressed.copy()
    since = np.arange(len(most))[:, None]
    since = (since - np.maximum.accumulate(np.where(most > 0, since, -(1 << 30)), axis=0)) * seconds
    left = 0.5 ** (seconds / settings.refill) if settings.refill else 1.0
    for sample in range(1, len(least)):
        for dents in (least, most):
            np.maximum(dents[sample], dents[sample - 1] * left, out=dents[sample])
    dent, _, wet = np.moveaxis(history, -1, 0)
    fits = ((dent >= least[kept] - 0.01) & (dent <= most[kept] + 0.01)).all(axis=0)
    what = f"of {len(fits)} places, the share whose dent is that of the objects' undersides to 1% in every frame"
    yield at_least("shape", what, _share(fits), 0.97)
    wettest = np.clip(1 - since[kept] / settings.dry, 0, 1) * (settings.cover == Cover.SAND)
    is_soaked = (pressed[kept] > np.maximum(0.6 * dent, 0.26)) & (wettest > 0)
    dries = ((wet <= wettest + 0.01) & (wet >= is_soaked - 0.01)).all(axis=0)
    yield at_least("wetness", "the share that is wet when sand is pressed, and dries in time", _share(dries), 0.97)


def _grain(pixels: Array) -> Finding:
    error = np.abs(to_bytes(grain_slopes(pixels[..., 2] / 255)).astype(int) - pixels[..., :2]).max()
    return at_most("grain", "the most bytes by which its slopes differ from those of its heights", error, 1)


def _path(history: Array, passed: Passing, places: Array, stage: Stage) -> Iterator[Finding]:
    settings, kept = stage.settings, list(stage.kept)
    leans = np.linalg.norm(history[:, -1, :, :2] - UPRIGHT, axis=-1) * STEP
    ducks = np.minimum(
        np.arccos(np.clip(passed.clearances[kept] / settings.metres_deep, 0, 1)), math.radians(settings.bend)
    )
    treads = (ducks > 0.3) & (passed.speeds[kept] > 2 * settings.threshold)
    # Beside a foot that stands, it is that foot which the grass answers to.
    what = f"of {treads.sum()} places and frames under a moving object, the share where grass has given way"
    yield at_least("trodden", what, _share((leans >= ducks - 2 * STEP)[treads]), 0.8)
    is_near = np.zeros((stage.motion.count, len(places)), bool)
    for mover, ceilings in zip(stage.movers, stage.ceilings, strict=True):
        reach = max(settings.metres_spread, 2 * stage.grid.texel) + stage.grid.texel
        is_near |= within(places, mover.swept_boxes, reach) & ~np.isnan(ceilings)[:, None]
    was_near = np.logical_or.accumulate(is_near, axis=0)[np.minimum(kept, len(is_near) - 1)]
    yield at_least(
        "untouched", "the share that stands upright until an object comes", _share(leans[~was_near] == 0), 1.0
    )


def _rebound(history: Array, stage: Stage) -> Finding:
    """Once let go, a lean must be some sum of the two solutions of the damped spring's equation."""
    settings, errors = stage.settings, [0.0]
    pace, times = 2 * math.pi * settings.frequency, np.arange(len(history)) * settings.every / stage.motion.fps
    phases = pace * math.sqrt(1 - settings.damping**2) * times
    solutions = np.stack([np.cos(phases), np.sin(phases)], axis=1) * np.exp(-settings.damping * pace * times)[:, None]
    for texels in history.swapaxes(0, 1):
        held = np.flatnonzero(texels[:, 2] > 127)
        leans = (texels[held[-1] + 1 if len(held) else 0 :, :2] - UPRIGHT) * STEP
        if len(leans) > 2 and leans.any():
            basis = solutions[: len(leans)]
            errors.append(float(np.abs(basis @ np.linalg.lstsq(basis, leans, rcond=None)[0] - leans).max()))
    what = f"over {len(errors) - 1} rebounds, the most degrees between the map and the analytic spring"
    return at_most("rebound", what, math.degrees(max(errors)), math.degrees(1.5 * STEP))


def _replay(pixels: Array, stage: Stage) -> Finding:
    """The probes are few, and this leaves no texel out."""
    wrong = 0
    for frame, cells in enumerate(frames_of(stage)):
        given = stage.book.take(pixels, frame)
        if not np.array_equal(given, cells):
            differences = np.maximum(given, cells) - np.minimum(given, cells)
            wrong = max(wrong, np.count_nonzero(differences > 2) / max(np.count_nonzero(cells != _rest(stage)), 100))
    return at_most(
        "replay", "in the worst frame, the share of the track that the update shaders give otherwise", wrong, 0.02
    )
