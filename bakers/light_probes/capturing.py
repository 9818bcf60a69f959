"""The light at many probes at once, as it falls on the facets of a speck round each.

Bounced light comes from rays that look round (`pooling.py`). Those would miss the sun and every lamp that has no size,
so such light falls on real facets, which are white and cast no shadow. Facets alone can measure all of it, but slowly.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Array, blocks
from ...core.mesh import Mesh
from ...core.progress import Progress
from ...core.rays import Rays
from ...core.views import axes_toward
from ...scene.light_meter import RAYS_AT_ONCE, Meter, Setup, Share, kinds_of_lamp
from ...scene.light_rays import plain_sky, tells_rays_apart
from ...scene.model import Lighting, Model
from ...scene.scratch import scratch_data
from .harmonics import FACETS, noise_of
from .pooling import looked_round
from .settings import Settings

MOST_NOISE, FURTHER = 0.12, 15
"""A probe that is noisier gets so many times its paths again."""
MOST_MISSED = 0.01
"""Of a probe's light."""
OPEN = 0.2
"""The share of its view that is sky."""
MOST_DIRECTIONS, PATHS_AT_ONCE = 8192, 1 << 20
LEAST_RADIUS = 4e-6
"""Of a speck, as a share of its distance from the origin. Single floats would bend a smaller one's facets."""
TRIANGLE = np.array([(0.0, 0.25, 1.0), (-0.22, -0.125, 1.0), (0.22, -0.125, 1.0)])
"""Of a facet, in the speck's radii. It touches no other."""


@dataclass(frozen=True)
class Gatherer:
    """It gives (points, facets, 3): the light on each of FACETS. `spacing` is that of the densest probes."""

    model: Model
    lighting: Lighting
    spacing: float
    settings: Settings
    seed: int

    def gathered(self, points: Array, progress: Progress) -> Array:
        """As `captured`, but sooner, and with a second render for any probes that a few lucky paths have decided."""
        settings, first = self.settings, progress.step(0.0, 0.7)
        if settings.bounces and settings.samples <= MOST_DIRECTIONS and not tells_rays_apart(self.model, self.lighting):
            light, noise = self._in_parts(points, first)
        else:
            light = self.captured(points, settings.samples, first)
            noise = noise_of(light)
        if len(noisy := np.flatnonzero(noise > MOST_NOISE)):
            afresh = replace(self, seed=self.seed + 1)
            again = afresh.captured(points[noisy], FURTHER * settings.samples, progress.step(0.7, 1.0))
            light[noisy] = (light[noisy] + FURTHER * again) / (1 + FURTHER)
        return light

    def captured(self, points: Array, samples: int, progress: Progress) -> Array:
        """By facets alone."""
        share = Share.ALL if self.settings.direct else Share.REST
        return self._on_facets(points, share, self.settings.bounces, samples, progress)

    def _in_parts(self, points: Array, progress: Progress) -> tuple[Array, Array]:
        """The light, and the share by which each probe's mean may be off."""
        samples, batches = self.settings.samples, []
        for some in blocks(len(points), PATHS_AT_ONCE // samples):
            batches.append(looked_round(self.model, self.lighting, points[some], self.settings, self.seed + some.start))
            progress.report(0.7 * some.stop / len(points))
        own, bounced, deviation = map(np.concatenate, zip(*batches, strict=True))
        if len(unsure := self._unsure(own)):
            roughly = self._on_facets(points[unsure], Share.REST, 0, samples // 4, Progress())
            if len(missed := unsure[_missed(own[unsure], roughly, bounced[unsure])]):
                own[missed] = self._on_facets(points[missed], Share.REST, 0, 2 * samples, Progress())
        if self.settings.direct and self.lighting.lamps:
            own += self._on_facets(points, Share.LAMPS, 0, samples // 2, progress.step(0.8, 1.0))
        light = own + bounced
        return light, np.hypot(deviation, noise_of(own) * _brightness(own)) / np.maximum(_brightness(light), 1e-20)

    def _unsure(self, own: Array) -> Array:
        """The probes for which a source could fit between the rays. One under an open, even sky has none."""
        level = plain_sky(self.model, self.lighting, self.settings.sky)
        if level is None:
            return np.arange(len(own))
        seen: Array = own.mean(axis=1).max(axis=1)
        return np.flatnonzero(seen < OPEN * level)

    def _on_facets(self, points: Array, share: Share, bounces: int, samples: int, progress: Progress) -> Array:
        farthest = float(np.abs(self.model.to_world(points)).max()) * self.model.scale
        light, radius = [], max(1e-3 * self.spacing, LEAST_RADIUS * farthest)
        setup = Setup(share, bounces, self.settings.sky)
        for some in blocks(len(points), RAYS_AT_ONCE // len(FACETS)):
            specks, rays = _specks(points[some], radius)
            step = progress.step(some.start / len(points), some.stop / len(points))
            with scratch_data():
                meter = Meter(self.model, self.lighting, specks, radius, setup, self.seed + 2 * some.start)
                light.append(self._read(meter, rays, -(-samples // len(FACETS)), step))
        return np.concatenate(light).reshape(len(points), -1, 3)

    def _read(self, meter: Meter, rays: Rays, samples: int, progress: Progress) -> Array:
        if meter.share != Share.LAMPS:
            return meter.read(rays, samples, progress).light
        parts, suns = [], sum(lamp.data.type == "SUN" for lamp in self.lighting.lamps)
        for kinds in kinds_of_lamp(self.lighting):
            meter.switch_on(kinds)
            # A lone sun has no noise but in its penumbra.
            count = -(-samples // 4) if "SUN" in kinds and suns == 1 else samples
            parts.append(meter.read(rays, count, Progress()).light)
        progress.report(1.0)
        return np.stack(parts).sum(axis=0)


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


def _specks(points: Array, radius: float) -> tuple[Mesh, Rays]:
    """The facets, and a ray for each."""
    corners = (points[:, None, None] + radius * (TRIANGLE @ axes_toward(FACETS))).reshape(-1, 3)
    origins = (points[:, None] + 1.3 * radius * FACETS).reshape(-1, 3)
    rays = Rays(origins, np.tile(-FACETS, (len(points), 1)), np.zeros_like(origins))
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3)), rays
