"""Up to 4,096 probes in one render. Each is a speck of white facets that cast no shadow.

A picture of the surroundings would miss the sun and every lamp that has no size. A facet is lit by them.
"""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, blocks
from ...core.mesh import Mesh
from ...core.progress import Progress
from ...core.rays import Rays
from ...core.views import axes_toward
from ...scene.light_meter import RAYS_AT_ONCE, Meter, Setup, Share
from ...scene.model import Lighting, Model
from ...scene.scratch import scratch_data
from .harmonics import FACETS, noise_of
from .settings import Settings

MOST_NOISE, FURTHER = 0.12, 7
"""A probe that is noisier gets so many times its paths again."""
TRIANGLE = np.array([(0.0, 0.25, 1.0), (-0.22, -0.125, 1.0), (0.22, -0.125, 1.0)])
"""Of a facet, in the speck's radii. It touches no other."""


def gathered(
    model: Model, lighting: Lighting, points: Array, spacing: float, settings: Settings, seed: int, progress: Progress
) -> Array:
    """As `captured`, with a second render for any probes that a few lucky paths have decided."""
    light = captured(model, lighting, points, spacing, settings, seed, progress.step(0.0, 0.7))
    if len(noisy := np.flatnonzero(noise_of(light) > MOST_NOISE)):
        more = replace(settings, samples=FURTHER * settings.samples)
        again = captured(model, lighting, points[noisy], spacing, more, seed + 1, progress.step(0.7, 1.0))
        light[noisy] = (light[noisy] + FURTHER * again) / (1 + FURTHER)
    return light


def captured(
    model: Model, lighting: Lighting, points: Array, spacing: float, settings: Settings, seed: int, progress: Progress
) -> Array:
    """(points, facets, 3): the light on each of FACETS."""
    radius = max(1e-3 * spacing, 2e-5 * float(np.abs(model.to_world(points)).max()) * model.scale)
    setup, light = Setup(Share.ALL if settings.direct else Share.REST, settings.bounces, settings.sky), []
    for some in blocks(len(points), RAYS_AT_ONCE // len(FACETS)):
        specks, rays = _specks(points[some], radius)
        step = progress.step(some.start / len(points), some.stop / len(points))
        with scratch_data():
            meter = Meter(model, lighting, specks, radius, setup, seed + 2 * some.start)
            light.append(meter.read(rays, -(-settings.samples // len(FACETS)), step).light)
    return np.concatenate(light).reshape(len(points), -1, 3)


def _specks(points: Array, radius: float) -> tuple[Mesh, Rays]:
    """The facets, and a ray for each."""
    corners = (points[:, None, None] + radius * (TRIANGLE @ axes_toward(FACETS))).reshape(-1, 3)
    origins = (points[:, None] + 1.3 * radius * FACETS).reshape(-1, 3)
    rays = Rays(origins, np.tile(-FACETS, (len(points), 1)), np.zeros_like(origins))
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3)), rays
