"""One scenario's light at every texel.

The lamps' light has sharp edges and little noise, and the rest the other way round. So each is measured and smoothed
in its own way.
"""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.progress import Progress
from ...scene.light_meter import Meter, Setup, Share, kinds_of_lamp
from ...scene.model import Lighting
from ...scene.scratch import scratch_data
from ..common.light.obstacles import Obstacles
from ..common.light.smoothing import denoised, noise_of
from .hidden import NEAR, Hidden, apart, hidden_of, refilled, unwalled, walls_of
from .links import Grid, links_of
from .measuring import Surface
from .sampling import Measured, Sampler
from .settings import Settings
from .texels import Texels

SURVEY, LEAST_ROUGH = 16, 4
"""Samples. With fewer than the first, what is inside a wall could not be told from what is beside one."""
LAMP_STEP, REST_STEP = 0.06, 0.1
"""Where the light changes by more than this share from a texel to the next, each is measured."""
QUIET = 0.3
"""Where one path deviates by less than this share of all the light, a quarter of the samples is enough."""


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
        settings = self.settings
        first, *others = kinds_of_lamp(lighting) if settings.direct and lighting.lamps else [()]
        lamps = self._lamps(lighting, first, None, progress.step(0.0, 0.3, "Casting shadows"))
        hidden = hidden_of(lamps.seen, lamps.coverage[:, 0], self.links)
        rest = self._rest(lighting, lamps, hidden, progress.step(0.3, 0.75, "Bouncing light"))
        for kinds in others:
            known = lamps.brightness + rest.brightness
            more = self._lamps(lighting, kinds, known, progress.step(0.75, 0.9, "Casting shadows"))
            lamps = lamps._replace(first=lamps.first + more.first, second=lamps.second + more.second)
        progress.step(0.9, 1.0, "Smoothing")
        light, obstacles = rest.light + lamps.light, partial(Obstacles, self.surface.model, lighting)
        walls = walls_of(self.links, self.texels, light, lamps.seen[:, 2], hidden, obstacles)
        lamps.seen[walls.behind, 1] = 0.5
        hidden = hidden_of(lamps.seen, lamps.coverage[:, 0], self.links)
        links = unwalled(self.links, walls, hidden)
        if settings.denoise:
            light = denoised(rest[:2], lamps[:2] if first else None, apart(links, hidden), self.texels.normals)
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

    def _lamps(self, lighting: Lighting, kinds: Collection[str], known: Array | None, progress: Progress) -> Measured:
        """`known` is the brightness of all other light. Without it, this is the first look, and surveys the texels."""
        sampler, samples = self.sampler, max(self.settings.samples // 2 * bool(kinds), SURVEY)
        with scratch_data():
            meter = self._meter(lighting, Share.LAMPS)
            meter.switch_on(kinds)
            if not self.settings.adaptive:
                return sampler.wholly(meter, samples, progress)
            # Noise counts as a change here, so a few samples do.
            found = sampler.roughly(meter, _few(samples), progress.step(0.0, 0.4))
            is_wanted = self._changes(found, 0.0 if known is None else known)
            if known is None:
                sampler.refine(found, self._may_be_inside(found) & ~is_wanted, meter, SURVEY, Progress())
            sampler.refine(found, is_wanted, meter, samples, progress.step(0.4, 1.0))
        return found

    def _changes(self, lamps: Measured, known: Array | float) -> Array:
        """The texels whose neighbours cannot stand for them."""
        brightness = lamps.brightness
        is_step = self.sampler.steps(brightness) > LAMP_STEP * (brightness + 0.1 * brightness.mean() + known)
        return is_step | self.sampler.is_alone | _has_missed(lamps)

    def _may_be_inside(self, survey: Measured) -> Array:
        sampler, (backs, near_backs, _) = self.sampler, survey.seen.T
        return sampler.grown(sampler.grown((near_backs > 0) & (sampler.steps(backs) > 0.05)))

    def _is_beside(self, hidden: Hidden) -> Array:
        """Its wide bundle, or that of a texel that it took its light from, was partly inside."""
        return self.sampler.grown(hidden.is_spoiled) & ~hidden.is_inside | hidden.is_behind

    def _rest(self, lighting: Lighting, lamps: Measured, hidden: Hidden, progress: Progress) -> Measured:
        # Beside another face, some of a bundle could lie beyond it, and bring the sky from under a floor.
        sampler = self.sampler.pinned(self.sampler.grown(lamps.seen[:, 2] > 0.1))
        # What is spoiled gets its neighbours' light anyway, unless it has none. So no noise shows there.
        is_refilled: Array = hidden.is_spoiled & ~sampler.is_alone
        samples, known = self.settings.samples, np.where(is_refilled, np.inf, lamps.brightness)
        with scratch_data():
            meter = self._meter(lighting, Share.REST)
            if not self.settings.adaptive:
                return sampler.wholly(meter, samples, progress)
            found, everywhere = sampler.blank(), np.ones(sampler.count, bool)
            self._until_quiet(sampler.on_lattice, found, everywhere, known, meter, samples, progress.step(0.0, 0.7))
            is_step = sampler.steps(found.brightness) > np.maximum(REST_STEP * found.brightness, 2 * self._noise(found))
            is_wanted = (is_step | self._is_beside(hidden) | _has_missed(found)) & ~hidden.is_spoiled | sampler.is_alone
            self._until_quiet(sampler.refine, found, is_wanted, known, meter, samples, progress.step(0.7, 1.0))
        return found

    def _until_quiet(
        self,
        measure: Callable[..., None],
        found: Measured,
        is_wanted: Array,
        known: Array,
        meter: Meter,
        samples: int,
        progress: Progress,
    ) -> None:
        """A quarter of the samples, and the others wherever those leave noise that would show."""
        few = _few(samples)
        measure(found, is_wanted, meter, few, progress.step(0.0, 0.4))
        if few < samples:
            # Black counts as noisy, since a rare path may yet find light there.
            is_noisy = self._noise(found) * few**0.5 >= QUIET * (found.brightness + known)
            measure(found, is_wanted & self.sampler.grown(is_noisy), meter, samples - few, progress.step(0.4, 1.0), few)

    def _noise(self, found: Measured) -> Array:
        """The deviation of each texel's brightness."""
        return np.sqrt(3 * noise_of(found.first, found.second, self.links))


def _few(samples: int) -> int:
    """A quarter, in two equal halves."""
    return min(max(samples // 8 * 2, LEAST_ROUGH), samples)


def _has_missed(found: Measured) -> Array:
    """Its own wide bundle mostly has, or that of a texel that it took its light from."""
    return found.coverage[:, 0] <= 0.5
