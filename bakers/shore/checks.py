"""Holds the maps to rays that are cast at the terrain, and runs the shader to see that its waves stay off the land."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array
from ...core.findings import Finding, at_least, at_most
from ...core.height_grid import Area
from ...core.progress import Progress
from ...core.texture import to_floats
from ...scene.model import Model
from ..common.running import Running
from ..common.sounding import Sounder
from ..common.water.comparing import remade_findings
from ..declaration import Run
from ..stored import Stored
from .bake import DEEPEST_SEA, area_of, bake
from .shader import MATERIAL
from .waves import LOOP, REACH, coast_direction, shore_offset

PROBES, MOMENTS = 400, 24
DEPTH_ERROR, LANDED, SHOREWARD = 0.02, 0.85, 0.8
"""In wave heights; and the shares of the ways that must end at a coast, and of the waves that must run to one."""


def coast_channels(stored: Stored) -> Array:
    """By the format's rules, in metres: the depth, the distance, the count of waves and the depth that they feel."""
    values, unit = stored.baked.shader, stored.target.conventions.units_per_metre
    spans = [
        values[f"spans_{name}"] / (1 if name == "count" else unit) for name in ("depth", "distance", "count", "felt")
    ]
    return (to_floats(stored.baked.textures["coast"].pixels) - values["maps_zero"]) * values["maps_scale"] * spans


def check(stored: Stored, terrain: Model) -> Iterator[Finding]:
    findings = list(
        remade_findings(stored, bake(terrain, stored.settings, Run(stored.seed, stored.target, Progress())))
    )
    yield from findings
    if not findings[0].passed:  # Without the right values, the files cannot be read.
        return
    settings, area, ground = stored.settings, area_of(terrain, stored.settings), Sounder(terrain.triangles())
    depths, distances, counts, _ = np.moveaxis(coast_channels(stored), -1, 0)
    running, level, height = Running(stored, MATERIAL), settings.sea_level, settings.wave_height

    if not (depths > 0).any():
        yield Finding("depths", False, "the map holds no water")
        return
    points, index = _probes((depths > 0) & (counts <= max(REACH, counts[depths > 0].min())), area, level)
    errors = abs(np.minimum(level - ground.heights(points), DEEPEST_SEA * height) - depths[index])
    usual = float(np.quantile(errors[~np.isnan(errors)], 0.9)) if not np.isnan(errors).all() else 0.0
    yield at_most("depths", "nine in ten are within this of the terrain's, in m:", usual, DEPTH_ERROR * height)

    ways = running.first_result(coast_direction, {"point": points}) * stored.target.conventions.units_per_metre
    yield _landing(points + ways * distances[index][:, None], ground, area, level)

    points = _probes((counts > 0.3) & (counts < REACH - 1) & (distances > 3 * area.texel), area, level)[0]
    if len(points):
        yield from _shoreward(running, points, counts, area, settings.wave_period)
    is_near, is_awash = abs(distances) < 4 * height + 3 * area.texel, abs(depths) < 0.2 * height
    points = _probes(is_near | is_awash, area, level)[0]
    yield _dry(running, points, ground, area, stored)


def _probes(mask: Array, area: Area, level: float) -> tuple[Array, tuple[Array, Array]]:
    """Some texels' centres at the sea level, and their rows and columns."""
    rows, columns = np.divmod(np.random.default_rng(0).permutation(np.flatnonzero(mask))[:PROBES], area.columns)
    return np.column_stack([*area.places(rows, columns), np.full(len(rows), level)]), (rows, columns)


def _landing(ends: Array, ground: Sounder, area: Area, level: float) -> Finding:
    """Round the end of each way, rays must find land and water. Where the terrain ends, either may be missing."""
    ring = np.column_stack([np.indices((5, 5)).reshape(2, -1).T - 2, np.zeros(25)]) * 0.75 * area.texel
    heights = ground.heights((ends[:, None] + ring).reshape(-1, 3)).reshape(len(ends), -1)
    is_coast = ~(heights > level + 1e-3).all(axis=1) & ~(heights < level - 1e-3).all(axis=1)
    return at_least("ways", "the share of directions and distances that lead to a coast is", is_coast.mean(), LANDED)


def _shoreward(running: Running, points: Array, counts: Array, area: Area, period: float) -> Iterator[Finding]:
    """A step nearer to the beach, the water must rise and fall a little later."""
    rows, columns = (np.rint(each).astype(int) for each in area.cells(*points[:, :2].T))
    down, across = (each[rows, columns] for each in np.gradient(counts))
    step = (
        np.column_stack([-across, down, 0 * down]) / np.maximum(across**2 + down**2, 1e-12)[:, None] * 0.05 * area.texel
    )
    times = np.arange(MOMENTS)[:, None] / MOMENTS * period
    here, nearer = (
        np.fft.rfft(
            running.first_result(shore_offset, {"point": each}, spacing=0.0, noise=0.0, time=times)[..., 2], axis=0
        )[1]
        for each in (points, points + step)
    )
    is_moving = abs(here * nearer) > 1e-3 * abs(here * nearer).max()
    if is_moving.any():
        share = (np.angle(here * nearer.conj())[is_moving] > 0).mean()
        yield at_least("shoreward", "the share of the waves that run to the beach is", share, SHOREWARD)


def _dry(running: Running, points: Array, ground: Sounder, area: Area, stored: Stored) -> Finding:
    """With the waves at twice their height. What is narrower than two texels is a post in the water, and no land."""
    level, times = (
        stored.settings.sea_level,
        np.arange(MOMENTS)[:, None] * (LOOP + 1) / MOMENTS * stored.settings.wave_period,
    )
    moved = points + running.first_result(shore_offset, {"point": points}, spacing=0.0, surge=2.0, time=times)
    raised = moved[moved[..., 2] > level + 1e-3]
    over = raised[ground.heights(raised) > level]
    corners = np.array([(0, 0, 0), (1, 1, 0), (1, -1, 0), (-1, 1, 0), (-1, -1, 0)]) * area.texel
    count = int((ground.heights((over[:, None] + corners).reshape(-1, 3)).reshape(-1, 5) > level).all(axis=1).sum())
    return Finding("dry land", not count, f"{count} of {moved[..., 2].size:,} points of the waves rise over the land")
