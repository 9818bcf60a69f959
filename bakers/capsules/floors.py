"""The light on a floor under the model: traced from its mesh, and as the runtime shader finds it from the capsules."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, normalized
from ...core.raster import silhouettes
from ...core.sphere import Sphere
from ...core.views import Views, axes_toward
from ...shading.backends.arrays import evaluate
from .shader import shaders_for, values_of
from .shapes import Capsules

SUN_SAMPLES, SKY_SAMPLES = 48, 160
UP = np.array([0.0, 0.0, 1.0])


class Floor(NamedTuple):
    """A level square, as an image whose first row has the most Y."""

    center: Array
    half: float
    side: int

    @property
    def view(self) -> Views:
        return Views.filling(Sphere(self.center, self.half), np.eye(3)[None], self.side)

    def points(self) -> Array:
        x, y = np.meshgrid(self.view.xs[0], self.view.ys[0])
        return self.center + np.dstack([x, y, 0 * x]) * self.half


class Light(NamedTuple):
    """The shares that reach each texel."""

    sun: Array
    sky: Array


def traced_light(floor: Floor, triangles: Array, to_sun: Array, degrees: float) -> Light:
    right, up, _ = axes_toward(to_sun[None])[0]
    suns = normalized(to_sun + _disc(SUN_SAMPLES) @ [right, up] * np.tan(np.radians(degrees) / 2))
    disc = _disc(SKY_SAMPLES)  # Raised to the dome, it has the cosine's weights.
    skies = np.column_stack([disc, np.sqrt(1 - (disc**2).sum(axis=1))])
    return Light(*(_unshadowed(floor, triangles, each) for each in (suns, skies)))


def shaded_light(floor: Floor, capsules: Capsules, to_sun: Array, degrees: float) -> Light:
    shaders = shaders_for(len(capsules.radii))
    given = values_of(capsules) | {"point": floor.points(), "normal": UP, "to_light": to_sun, "light_angle": degrees}
    return Light(*(evaluate(each, given)["result"] for each in (shaders.shadow, shaders.occlusion)))


def _disc(count: int) -> Array:
    index = np.arange(count)
    turns = index * np.pi * (3 - np.sqrt(5))
    return np.sqrt((index + 0.5) / count)[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])


def _unshadowed(floor: Floor, triangles: Array, directions: Array) -> Array:
    heights = (triangles[..., 2:] - floor.center[2]).clip(0)
    slants = directions / directions[:, 2:].clip(0.01)
    return 1 - np.array([silhouettes(triangles - heights * each, floor.view)[0] for each in slants]).mean(axis=0)
