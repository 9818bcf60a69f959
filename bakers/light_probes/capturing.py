"""The light at many probes at once, as it falls on the facets of a speck round each.

Bounced light comes from rays that look round (`pooling.py`). Those would miss the sun and every lamp that has no size,
so such light falls on real facets, which are white and cast no shadow. Facets alone can measure all of it, but slowly.
"""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, blocks
from ...core.mesh import Mesh
from ...core.progress import Progress
from ...core.rays import Rays
from ...core.views import axes_toward
from ...scene.light_meter import RAYS_AT_ONCE, Meter, Setup, Share
from ...scene.light_rays import tells_rays_apart
from ...scene.model import Lighting, Model
from ...scene.scratch import scratch_data
from .harmonics import FACETS, noise_of
from .pooling import looked_round
from .settings import Settings

MOST_NOISE, FURTHER = 0.12, 15
"""A probe that is noisier gets so many times its paths again."""
MOST_MISSED = 0.01
"""Of a probe's light."""
MOST_DIRECTIONS, PATHS_AT_ONCE = 8192, 1 << 20
TRIANGLE = np.array([(0.0, 0.25, 1.0), (-0.22, -0.125, 1.0), (0.22, -0.125, 1.0)])
"""Of a facet, in the speck's radii. It touches no other."""


def gathered(
    model: Model, lighting: Lighting, points: Array, spacing: float, settings: Settings, seed: int, progress: Progress
) -> Array:
    """As `captured`, but sooner, and with a second render for any probes that a few lucky paths have decided."""
    first = progress.step(0.0, 0.7)
    if settings.bounces and settings.samples <= MOST_DIRECTIONS and not tells_rays_apart(model, lighting):
        light, noise = _in_parts(model, lighting, points, spacing, settings, seed, first)
    else:
        light = captured(model, lighting, points, spacing, settings, seed, first)
        noise = noise_of(light)
    if len(noisy := np.flatnonzero(noise > MOST_NOISE)):
        more = replace(settings, samples=FURTHER * settings.samples)
        again = captured(model, lighting, points[noisy], spacing, more, seed + 1, progress.step(0.7, 1.0))
        light[noisy] = (light[noisy] + FURTHER * again) / (1 + FURTHER)
    return light


def _in_parts(
    model: Model, lighting: Lighting, points: Array, spacing: float, settings: Settings, seed: int, progress: Progress
) -> tuple[Array, Array]:
    """The light, and the share by which each probe's mean may be off."""

    def straight(share: Share, places: Array, samples: int) -> Array:
        return _on_facets(model, lighting, places, spacing, Setup(share, 0, settings.sky), samples, seed, Progress())

    batches = []
    for some in blocks(len(points), PATHS_AT_ONCE // settings.samples):
        batches.append(looked_round(model, lighting, points[some], settings, seed + some.start))
        progress.report(0.7 * some.stop / len(points))
    own, bounced, deviation = map(np.concatenate, zip(*batches, strict=True))
    if len(missed := _missed(own, straight(Share.REST, points, settings.samples // 4), bounced)):
        own[missed] = straight(Share.REST, points[missed], 2 * settings.samples)
    if settings.direct and lighting.lamps:
        own += straight(Share.LAMPS, points, settings.samples // 2)
    light = own + bounced
    return light, np.hypot(deviation, noise_of(own) * _brightness(own)) / np.maximum(_brightness(light), 1e-20)


def _missed(looked: Array, measured: Array, bounced: Array) -> Array:
    """The probes whose rays saw another sky or glow than a rough measurement did. If their sum differs, all of them."""
    gaps, whole = _brightness(looked - measured), _brightness(measured + bounced)
    luck = noise_of(measured) * _brightness(measured)
    is_near = abs(gaps) <= 3 * luck + MOST_MISSED * whole
    shares, lucks = (each[is_near] / np.maximum(whole[is_near], 1e-20) for each in (gaps, luck))
    is_even = abs(shares.sum()) <= 3 * np.linalg.norm(lucks) + MOST_MISSED * len(shares)
    return np.flatnonzero(~(is_near & is_even))


def _brightness(light: Array) -> Array:
    return light.sum(axis=2).mean(axis=1)


def captured(
    model: Model, lighting: Lighting, points: Array, spacing: float, settings: Settings, seed: int, progress: Progress
) -> Array:
    """(points, facets, 3): the light on each of FACETS."""
    setup = Setup(Share.ALL if settings.direct else Share.REST, settings.bounces, settings.sky)
    return _on_facets(model, lighting, points, spacing, setup, settings.samples, seed, progress)


def _on_facets(
    model: Model,
    lighting: Lighting,
    points: Array,
    spacing: float,
    setup: Setup,
    samples: int,
    seed: int,
    progress: Progress,
) -> Array:
    light, radius = [], max(1e-3 * spacing, 2e-5 * float(np.abs(model.to_world(points)).max()) * model.scale)
    for some in blocks(len(points), RAYS_AT_ONCE // len(FACETS)):
        specks, rays = _specks(points[some], radius)
        step = progress.step(some.start / len(points), some.stop / len(points))
        with scratch_data():
            meter = Meter(model, lighting, specks, radius, setup, seed + 2 * some.start)
            light.append(meter.read(rays, -(-samples // len(FACETS)), step).light)
    return np.concatenate(light).reshape(len(points), -1, 3)


def _specks(points: Array, radius: float) -> tuple[Mesh, Rays]:
    """The facets, and a ray for each."""
    corners = (points[:, None, None] + radius * (TRIANGLE @ axes_toward(FACETS))).reshape(-1, 3)
    origins = (points[:, None] + 1.3 * radius * FACETS).reshape(-1, 3)
    rays = Rays(origins, np.tile(-FACETS, (len(points), 1)), np.zeros_like(origins))
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3)), rays
