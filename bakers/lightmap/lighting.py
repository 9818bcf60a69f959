"""One scenario's light at every texel.

The lamps' light has sharp edges and little noise, and the rest the other way round. So each is measured and smoothed
in its own way.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.progress import Progress
from ...scene.light_meter import Meter, Setup, Share
from ...scene.model import Lighting
from ...scene.scratch import scratch_data
from ..common.light.obstacles import Obstacles
from .hidden import NEAR, Hidden, apart, hidden_of, refilled, unwalled
from .links import Grid, links_of
from .measuring import Surface
from .sampling import Measured, Sampler
from .settings import Settings
from .smoothing import denoised, noise_of
from .texels import Texels

SURVEY, LEAST_ROUGH = 16, 4
"""Samples. With fewer than the first, what is inside a wall could not be told from what is beside one."""
LAMP_STEP, REST_STEP = 0.06, 0.1
"""Where the light changes by more than this share from a texel to the next, each is measured."""


class Lit(NamedTuple):
    light: Array
    hidden: Hidden


class Lighter:
    def __init__(self, surface: Surface, texels: Texels, settings: Settings, seed: int) -> None:
        self.surface, self.texels, self.settings, self.seed = surface, texels, settings, seed
        self.grid = Grid(texels)
        self.links = links_of(texels, self.grid)
        self.sampler = Sampler(texels, surface.rays(texels), self.links)

    def lit(self, lighting: Lighting, progress: Progress) -> Lit:
        settings, has_lamps = self.settings, self.settings.direct and bool(lighting.lamps)
        with scratch_data():
            lamps = self._lamps(
                self._meter(lighting, Share.LAMPS), has_lamps, progress.step(0.0, 0.35, "Casting shadows")
            )
        hidden = hidden_of(lamps.seen, lamps.coverage[:, 0], self.links)
        # Beside another face, some of a bundle could lie beyond it, and bring the sky from under a floor.
        sampler = self.sampler.pinned(self.sampler.grown(lamps.seen[:, 2] > 0.1))
        with scratch_data():
            rest = self._rest(
                self._meter(lighting, Share.REST), sampler, hidden, progress.step(0.35, 0.9, "Bouncing light")
            )
        progress.step(0.9, 1.0, "Smoothing")
        light, near = rest.light + lamps.light, np.where(hidden.is_inside & ~hidden.is_behind, 0, lamps.seen[:, 2])
        links = unwalled(self.links, self.texels, light, near, partial(Obstacles, self.surface.model, lighting))
        if settings.denoise:
            light = denoised(rest, lamps if has_lamps else None, apart(links, hidden), self.texels.normals)
        return Lit(refilled(light, hidden, links, self.grid, favours_dark=True), hidden)

    def openness(self, lighting: Lighting, hidden: Hidden) -> Array:
        """One minus the ambient occlusion."""
        with scratch_data():
            meter = self._meter(lighting, Share.LAMPS, self.settings.occlusion_distance)
            meter.switch_on(())
            found = self.sampler.roughly(meter, 2 * SURVEY, Progress())
            is_wanted = self.sampler.is_alone | _has_missed(found) | self._is_beside(hidden)
            self.sampler.refine(found, is_wanted, meter, 2 * SURVEY, Progress())
        return refilled(1 - found.seen[:, 2:], hidden, self.links, self.grid, favours_dark=False)

    def _meter(self, lighting: Lighting, share: Share, near: float = 0.0) -> Meter:
        setup = Setup(share, self.settings.bounces, self.settings.sky, near or NEAR * self.texels.width)
        return self.surface.meter(lighting, setup, self.seed)

    def _lamps(self, meter: Meter, has_lamps: bool, progress: Progress) -> Measured:
        """Suns apart from the others. A path asks one lamp, and indoors it would mostly ask a sun that is not there."""
        suns = [lamp for lamp in meter.lamps if lamp.data.type == "SUN"]
        groups = [each for each in (suns, [lamp for lamp in meter.lamps if lamp not in suns]) if each and has_lamps]
        found = []
        for index, group in enumerate(groups or [[]]):
            meter.switch_on(group)
            share = 1 / max(len(groups), 1)
            found.append(self._group(meter, bool(group), not index, progress.step(index * share, (index + 1) * share)))
        first, second = (np.sum(halves, axis=0) for halves in zip(*(each[:2] for each in found), strict=True))
        return found[0]._replace(first=first, second=second)

    def _group(self, meter: Meter, has_lamps: bool, surveys: bool, progress: Progress) -> Measured:
        """Noise counts as a change here, so a few samples do for the first look."""
        sampler, samples = self.sampler, max(self.settings.samples // 2 * has_lamps, SURVEY)
        found, is_wanted = sampler.blank(), np.ones(sampler.count, bool)
        if self.settings.adaptive:
            found = sampler.roughly(meter, max(samples // 4, LEAST_ROUGH), progress.step(0.0, 0.4))
            brightness, (backs, near_backs, _) = found.light.sum(axis=1), found.seen.T
            is_wanted = sampler.steps(brightness) > LAMP_STEP * (brightness + 0.1 * brightness.mean())
            is_wanted |= sampler.is_alone | _has_missed(found)
            is_wanted |= surveys & sampler.grown(sampler.grown((near_backs > 0) & (sampler.steps(backs) > 0.05)))
        sampler.refine(found, is_wanted, meter, samples, progress.step(0.4, 1.0))
        return found

    def _is_beside(self, hidden: Hidden) -> Array:
        """Its wide bundle, or that of a texel that it took its light from, was partly inside."""
        return self.sampler.grown(hidden.is_spoiled) & ~hidden.is_inside | hidden.is_behind

    def _rest(self, meter: Meter, sampler: Sampler, hidden: Hidden, progress: Progress) -> Measured:
        samples = self.settings.samples
        found, is_wanted = sampler.blank(), np.ones(sampler.count, bool)
        if self.settings.adaptive:
            found = sampler.roughly(meter, samples, progress.step(0.0, 0.7))
            brightness, noise = found.light.sum(axis=1), np.sqrt(3 * noise_of(found.first, found.second, self.links))
            is_wanted = sampler.steps(brightness) > np.maximum(REST_STEP * brightness, 2 * noise)
            is_wanted |= self._is_beside(hidden)
            is_wanted |= sampler.is_alone | _has_missed(found)
        # What is spoiled gets its neighbours' light anyway, unless it has none.
        is_wanted &= ~hidden.is_spoiled | sampler.is_alone | (not self.settings.adaptive)
        sampler.refine(found, is_wanted, meter, samples, progress.step(0.7, 1.0))
        return found


def _has_missed(found: Measured) -> Array:
    """Its own wide bundle mostly has, or that of a texel that it took its light from."""
    return found.coverage[:, 0] <= 0.5
