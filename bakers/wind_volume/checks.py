"""Holds the flipbook on disk to the flow's own law, to the obstacles, and to frames that are simulated again."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from mathutils import Vector

from ...core.arrays import Array
from ...core.findings import Finding, at_most
from ..common.surface_trees import loose_tree
from ..common.winds.comparing import differences, rms
from ..common.winds.storing import Layout, WindFile
from ..declaration import Sources
from ..stored import Stored
from .obstacles import outward_triangles
from .simulation import Simulation
from .stage import Stage
from .vanes import vanes

DIVERGENCE_LEFT, FRAME_ERROR = 0.01, 0.02
OTHER_FIT = 0.5
"""As a share of the extent. Version 1 left more room round a mover that turns."""
REPLAYED, PROBES = 12, 8000
WAYS = [Vector(each) for each in np.vstack([np.eye(3), -np.eye(3)]) + np.array([0.013, 0.007, 0.011])]


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    file, stage = WindFile(stored, "volume"), Stage(sources, stored.settings, stored.target)
    if stored.version == 1 and "bounds" not in sources.named:
        stage.layout = _as_fitted(file.layout, stage.layout, stored.settings.extent)
    simulation = Simulation(stage, stored.settings, stored.seed)
    wanted = replace(vanes(stage.layout, simulation.is_solid), shader=stage.layout.values("volume"))
    yield from differences(stored, wanted)
    if file.layout.book == stage.layout.book:
        yield _divergence(file, stored.baked.metrics.get("divergence_before", 0.0))
        yield _obstacles(file, stage)
        yield _replay(file, simulation)


def _as_fitted(recorded: Layout, fitted: Layout, chosen_extent: float) -> Layout:
    """An older bake's box need only be near the fitted one. Its vanes and its frames are held to that box."""
    found = replace(fitted, corner=recorded.corner, extent=chosen_extent or recorded.extent)
    offsets = np.append(found.corner - fitted.corner, found.extent - fitted.extent)
    return found if np.abs(offsets).max() <= OTHER_FIT * fitted.extent else fitted


def divergence_of(frame: Array, cell: float) -> Array:
    """Of the trilinear field that a shader reads: the flow out of each box between eight texels, over its volume."""
    total: Array = np.zeros(np.subtract(frame.shape[:3], 1), np.float32)
    for z, y, x in itertools.product((0, 1), repeat=3):
        corners = frame[z : z + len(total), y : y + total.shape[1], x : x + total.shape[2]]
        total += corners @ np.float32([2 * x - 1, 1 - 2 * y, 2 * z - 1])
    return total / np.float32(4 * cell)


def _divergence(file: WindFile, before: float) -> Finding:
    """Where the forces hardly squeeze the air, all that is left is the texels' rounding, which is no fault."""
    squares, roundings = [], []
    for index in range(file.layout.book.frames):
        frame = file.frame(index)
        squares.append(rms(divergence_of(frame, file.layout.texel)) ** 2)
        roundings.append((rms(frame) * 2.0**-10) ** 2 + file.quantum**2)
    left = math.sqrt(np.mean(squares))
    # Each of 24 values errs evenly within a step, and counts a quarter.
    rounding = math.sqrt(np.mean(roundings) * 24 / 12) / 4 / file.layout.texel
    bound = max(DIVERGENCE_LEFT * before, rounding)
    detail = f"{left:.3g} a second is left of {before:.3g} before projection, may be at most {DIVERGENCE_LEFT:.0%}"
    return Finding("divergence", left <= bound, f"{detail} or the rounding's {rounding:.3g}", left, bound)


def _obstacles(file: WindFile, stage: Stage) -> Finding:
    most, none = max(PROBES // max(len(stage.still), 1), 8), np.zeros((3, 0), np.intp)
    inside = (_enclosed(outward_triangles([each]), stage.layout, most) for each in stage.still)
    slices, rows, columns = np.hstack([none, *inside])
    frames = range(file.layout.book.frames)
    fastest = max(float(np.abs(file.frame(each)[slices, rows, columns]).max(initial=0)) for each in frames)
    return at_most("obstacles", f"in {len(rows):,} cells inside them, the fastest air in m/s is", fastest, 0.001)


def _enclosed(triangles: Array, layout: Layout, most: int) -> Array:
    """Of some cells within the triangles' bounds, those from which six rays each leave more solids than they enter."""
    corners, (x, y) = triangles.reshape(-1, 3) - layout.corner, layout.centers()
    z = (np.arange(layout.book.slices) + 0.5) * layout.texel
    near = [
        np.flatnonzero((each > own.min()) & (each < own.max()))
        for each, own in zip((z, y, x), corners.T[::-1], strict=True)
    ]
    cells = np.random.default_rng(0).permutation(np.reshape(np.meshgrid(*near), (3, -1)), axis=1)[:, :most]
    if not cells.size:
        return cells
    places = np.column_stack([x[cells[2]], y[cells[1]], z[cells[0]]])
    tree = loose_tree(corners)

    def leaves(place: Vector, way: Vector) -> bool:
        depth, (hit, normal, *_) = 0, tree.ray_cast(place, way)
        while hit is not None and normal is not None:
            depth += 1 if normal.dot(way) > 0 else -1
            hit, normal, *_ = tree.ray_cast(hit + way * (layout.texel / 1000 + hit.length * 1e-5), way)
        return depth > 0

    def is_inside(place: list[float]) -> bool:
        is_clear = all(tree.ray_cast(place, way, layout.texel / 50)[0] is None for way in WAYS)
        return is_clear and all(leaves(Vector(place), way) for way in WAYS)

    return cells[:, list(map(is_inside, places.tolist()))]


def _replay(file: WindFile, simulation: Simulation) -> Finding:
    """From where the air first moves. Later, eddies would let another machine's rounding grow."""
    errors, sizes = [], []
    for index, frame in simulation.frames():
        errors.append(rms(file.frame(index) - frame))
        sizes += [rms(frame)] * bool(frame.any())
        if len(sizes) == REPLAYED:
            break
    error = max(errors) / max(sizes, default=1e-9)
    return at_most("frames", f"the first {len(errors)} differ from the source's by the share", error, FRAME_ERROR)
