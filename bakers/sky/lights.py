"""Holds a panorama's peak, and gathers the light that this takes away into a few distant lights."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core import texture
from ...core.arrays import Array, blocks, normalized
from ...core.baked import plain
from ...core.groups import group_sums
from ...core.panoramas import TEXELS_AT_ONCE, centers, direction_at, panorama_directions, solid_angles
from ...core.targets import Target

LUMINANCE = np.array(texture.LUMINANCE, np.float32)
MOST_LIGHTS = 3
HALF_ROUNDING = 1 - 2.0**-11
"""Held this far under the peak, a texel stays under it as a half float."""
ROWS, COLUMNS = 32, 64
"""Of the cells in which lost light is summed. A light's direction is still that of its texels."""
REACH = np.radians(15)
"""All that is lost this near to the sun is the sun's."""
WIDEST_SUN = np.radians(5)
FAINT = 0.01
"""Less than this share of the lost light gets no light of its own."""


@dataclass(frozen=True)
class Light:
    toward: Array
    color: Array
    """The irradiance on a face that is turned to it."""
    radius: float
    """Of a disc that is as widely spread, in radians."""


UNLIT = Light(np.array([0.0, 0.0, 1.0]), np.zeros(3), 0.0)


def luminous(color: Array) -> float:
    """The luminance of one colour."""
    return float(np.dot(color, LUMINANCE))


def hold_peak(panorama: Array, peak: float) -> list[Light]:
    """Dims the panorama in place, each texel by one factor. Gives lights that hold all that it lost."""
    height, width = panorama.shape[:2]
    lost: Array = np.zeros((ROWS * COLUMNS, 7))
    for band in blocks(height, max(TEXELS_AT_ONCE // width, 1)) if peak else ():
        np.add(lost, _hold_band(panorama, band, peak * HALF_ROUNDING), out=lost)
    cells: Array = lost[lost[:, :3].any(axis=1)]
    return _gathered(cells) if len(cells) else []


def _hold_band(panorama: Array, band: slice, most: float) -> Array | float:
    """In place. Gives what each cell loses, as `_gathered` takes it."""
    height, width = panorama.shape[:2]
    luminance: Array = panorama[band] @ LUMINANCE
    within, columns = np.nonzero(luminance > most)
    if not len(within):
        return 0.0
    rows: Array = within + band.start
    kept: Array = most / luminance[within, columns, None]
    areas: Array = solid_angles(width, height)[rows]
    taken: Array = panorama[rows, columns] * (1 - kept)
    energy: Array = taken * areas[:, None]
    panorama[rows, columns] *= kept
    weights: Array = energy @ LUMINANCE
    pull: Array = direction_at(centers(width)[columns], centers(height)[rows]) * weights[:, None]
    squares: Array = weights * weights / areas
    cells: Array = np.ravel_multi_index((rows * ROWS // height, columns * COLUMNS // width), (ROWS, COLUMNS))
    return group_sums(cells, np.column_stack([energy, pull, squares]), ROWS * COLUMNS)


def _gathered(cells: Array) -> list[Light]:
    """The brightest spots lead, and all else joins the nearest.

    Each cell has the integrals of the lost colour, of direction times luminance, and of luminance squared.
    """
    weights, directions = cells[:, :3] @ LUMINANCE, normalized(cells[:, 3:6])
    is_near = directions @ directions.T > np.cos(REACH)
    leaders, free = [], weights.copy()
    while len(leaders) < MOST_LIGHTS and free.sum() > FAINT * weights.sum():
        spot = is_near[np.argmax(is_near @ free)]
        leaders.append(normalized((directions[spot] * free[spot, None]).sum(axis=0)))
        free[spot | (directions @ leaders[-1] > np.cos(REACH))] = 0
    nearness = directions @ np.transpose(leaders)
    # Or a bright haze would pull the sun aside, and soften its shadows.
    nearness[nearness[:, 0] < np.cos(REACH), 0] -= 3
    groups = (nearness.argmax(axis=1) == index for index in range(len(leaders)))
    return [_light(cells[each].sum(axis=0)) for each in groups if each.any()]


def _light(sums: Array) -> Light:
    color, pull, weight = sums[:3], sums[3:6], luminous(sums[:3])
    radius = float(np.arccos(np.clip(2 * np.linalg.norm(pull) / weight - 1, -1, 1)))
    # A faint halo widens a sun's spread severalfold. The disc that is as bright is nearer to its true size.
    core = float(np.sqrt(weight * weight / sums[6] / np.pi))
    return Light(normalized(pull + 1e-12), color, core if radius < WIDEST_SUN else radius)


def sun_among(lights: list[Light]) -> Light:
    """The brightest, if it is small enough for a shader to draw its glint."""
    return lights[0] if lights and lights[0].radius < WIDEST_SUN else UNLIT


def without_sun(whole: Array, held: Array, lights: list[Light]) -> Array:
    """All of a panorama's light but the sun's, from how it was before its peak was held, and after."""
    sun, (height, width) = sun_among(lights), whole.shape[:2]
    if sun is UNLIT:
        return whole
    is_suns = panorama_directions(width, height) @ sun.toward > (np.cos(REACH) if len(lights) > 1 else -2)
    return np.where(is_suns[..., None], held, whole)


def sun_values(lights: list[Light], target: Target) -> dict[str, Any]:
    sun = sun_among(lights)
    return {"key_toward": sun.toward @ target.conventions.axes, "key_color": sun.color, "key_radius": sun.radius}


def dimmed(colors: Array, peak: float) -> Array:
    """Held to a peak, where what is lost does not matter."""
    luminance = np.maximum(colors @ LUMINANCE, 1e-30)[..., None]
    return colors * (np.minimum(luminance, peak * HALF_ROUNDING) / luminance) if peak else colors


def light_document(lights: list[Light], target: Target) -> dict[str, Any]:
    """As the settings of directional lights."""
    return {
        "lights": [
            {
                "toward": plain(light.toward @ target.conventions.axes),
                "color": plain(light.color / light.color.max()),
                "strength": plain(light.color.max()),
                "angle": plain(np.degrees(2 * light.radius)),
            }
            for light in lights
        ]
    }
