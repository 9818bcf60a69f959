"""The depth of the water over a terrain, and past its edges."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.distance import edge_texels, nearest_texels
from ...core.errors import InputError
from ...core.groups import regions
from ...core.height_grid import Area, slopes_of, without_walls
from ...core.padding import grown
from ...core.raster import fragments
from ...scene.model import Model
from .settings import Settings

DEEPENING = 1 / 8
"""The slope of the floor that is made up where the terrain ends in the sea."""
AWASH = 1e-4
"""In metres. Ground that is no deeper is land, so that rounding makes no islands on ground at the sea level."""


@dataclass(frozen=True)
class Floor:
    depths: Array
    """Negative on land."""
    is_real: Array
    """Where there is terrain."""


def floor_of(terrain: Model, area: Area, settings: Settings) -> Floor:
    highest, lowest = _tops_and_bottoms(terrain, area)
    depths = np.float32(settings.sea_level - AWASH) - highest
    is_real = ~np.isnan(depths)
    if not is_real.any():
        raise InputError(
            f"Seen from above, it covers none of the maps' texels of {area.texel:.2g} m. Check its scale and that Z "
            "is up, or lower --wave-height."
        )
    depths = _continued(depths, lowest, terrain, area, settings.sea_level)
    is_sea = depths > 0
    if is_sea.all() or not is_sea.any():
        low, high = (float(each(terrain.points()[:, 2])) for each in (np.min, np.max))
        raise InputError(
            f"It has no coast: at a sea level of {settings.sea_level:g} m, it is all "
            f"{'under water' if is_sea.any() else 'dry'}. Its heights run from {low:.4g} to {high:.4g} m. "
            "Put --sea-level between them."
        )
    return Floor(depths if settings.lakes else np.where(_open_water(is_sea), depths, -abs(depths)), is_real)


def _tops_and_bottoms(terrain: Model, area: Area) -> tuple[Array, Array]:
    """The highest and the lowest surface at each texel, or NaN."""
    highest, lowest = (np.full(area.rows * area.columns, each, np.float32) for each in (-np.inf, np.inf))
    for batch in map(without_walls, terrain.triangles()):
        for _, texels, heights in fragments(batch, area.views()):
            np.maximum.at(highest, texels, heights)
            np.minimum.at(lowest, texels, heights)
    is_bare = ~np.isfinite(highest)
    highest[is_bare] = lowest[is_bare] = np.nan
    return highest.reshape(area.rows, -1), lowest.reshape(area.rows, -1)


def _continued(depths: Array, lowest: Array, terrain: Model, area: Area, level: float) -> Array:
    """Past an edge that is in the water, the sea goes on. Past one that is cut off above it, the land does."""
    is_real = ~np.isnan(depths)
    rows, columns = nearest_texels(is_real)
    nearest, down, across = depths[rows, columns], *np.indices(depths.shape, np.float32)
    is_wet = depths > 0
    if (edge_texels(is_real) & ~is_wet).any():
        is_wet |= _wading(terrain, area, level, depths, lowest[rows, columns])
    deeper = np.maximum(nearest, 0) + np.hypot(rows - down, columns - across) * (DEEPENING * area.texel)
    return np.where(is_wet[rows, columns] & ~is_real, deeper, nearest).astype(np.float32)


def _wading(terrain: Model, area: Area, level: float, depths: Array, lowest: Array) -> Array:
    """Where a rock's wall or underside reaches the water, or the ground falls to it just past its edge."""
    inward = slopes_of((~np.isnan(depths)).astype(np.float32), 0.5)
    beyond = lowest - 4 * (slopes_of(lowest, 1.0) * inward).sum(axis=0)
    points, has_foot = terrain.points(), np.zeros(lowest.shape, bool)
    rows, columns = (np.rint(each).astype(int) for each in area.cells(*points[points[:, 2] <= level + AWASH, :2].T))
    has_foot[rows.clip(0, area.rows - 1), columns.clip(0, area.columns - 1)] = True
    return grown(has_foot & ~grown(depths > 0, 2), 2) | (np.minimum(lowest, beyond) <= level + AWASH)


def _open_water(is_sea: Array) -> Array:
    """What reaches the map's border. A terrain that holds only lakes keeps them all."""
    bodies = regions(is_sea)
    outer = np.concatenate([bodies[0], bodies[-1], bodies[:, 0], bodies[:, -1]])
    return np.isin(bodies, outer[outer > 0]) if outer.any() else is_sea
