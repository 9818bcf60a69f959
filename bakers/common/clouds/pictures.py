"""A pinhole camera for drawing a cloud's runtime shader in numpy."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array, blocks, in_threads, normalized
from ....core.texture import to_bytes, to_srgb
from ....core.views import axes_toward
from ....shading.backends.arrays import evaluate
from ....shading.library.daylight import CONTROLS, day_sky

RAYS_AT_ONCE = 1 << 15


def direction_of(bearing: float, elevation: float) -> Array:
    """In degrees: from Blender's +X towards +Y, and over the horizon."""
    turn, rise = np.radians([bearing, elevation])
    return np.array([np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)])


def in_blocks(work: Callable[[slice], Array], count: int) -> Array:
    """Joins what it gives for each block of the rays."""
    return np.concatenate(in_threads(work, blocks(count, RAYS_AT_ONCE)))


def sky_behind(rays: Array, to_sun: Array) -> Array:
    """The linear colour of a clear sky along unit directions."""
    defaults = {name: control.default for name, control in CONTROLS.items()}
    return evaluate(day_sky, defaults | {"ray": rays, "to_sun": to_sun})["result"]


@dataclass(frozen=True)
class Lens:
    width: int
    height: int
    half_width: float
    """Of the picture, at a depth of 1."""

    @property
    def pixel_angle(self) -> float:
        return 2 * self.half_width / self.width

    def picture(self, forward: Array, color_along: Callable[[Array], Array]) -> Array:
        """sRGB bytes, from the linear colour that is seen along some unit directions."""
        right, up, _ = axes_toward(-normalized(forward)[None])[0]
        rows, columns = np.indices((self.height, self.width)).reshape(2, -1, 1) + 0.5
        offsets = right * (columns - self.width / 2) + up * (self.height / 2 - rows)
        rays = normalized(normalized(forward) + offsets * self.pixel_angle).astype(np.float32)
        colors = in_blocks(lambda some: color_along(rays[some]), len(rays))
        return to_bytes(to_srgb(colors)).reshape(self.height, self.width, 3)
