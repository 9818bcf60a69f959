"""Pictures of a model through the surface capture, with samples spent only where they count."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array
from ..core.channels import Channel
from ..core.occupancy import Occupancy
from ..core.padding import grown
from ..core.rays import Hits
from ..core.sample_pattern import split_pattern
from ..core.sphere import Sphere
from ..core.views import Views
from .capture import Capture
from .model import Model


def quick_samples(samples: int) -> int:
    """What a pixel away from any outline gets."""
    return max(samples // 4, min(samples, 2))


@dataclass(frozen=True)
class Pictures:
    coverage: Array
    """(views, rows, columns)."""
    values: dict[Channel, Array]
    """(covered pixels, width), in the order of `coverage > 0`."""

    def dense(self, channel: Channel) -> Array:
        """A channel as pictures, zero where nothing is covered."""
        pictures = np.zeros((*self.coverage.shape, channel.width), np.float32)
        pictures[self.coverage > 0] = self.values[channel]
        return pictures


class ViewCapture:
    """Make it inside `scratch_data`. The sphere must hold the model."""

    def __init__(self, model: Model, sphere: Sphere, channels: Iterable[Channel], seed: int = 0) -> None:
        self.capture = Capture(model, channels, seed)
        self.occupancy = Occupancy(model.triangles(), sphere)

    def pictures(self, views: Views, samples: int) -> Pictures:
        """Box-filtered. A quick pass finds the outlines, and a second one gives them the rest of the samples."""
        shot = np.nonzero(self.occupancy.of(views))
        quick, rest = split_pattern(samples, quick_samples(samples))
        hits = self.capture.shoot(views.rays(*shot), quick)
        if len(rest):
            coverage = np.zeros(views.shape, np.float32)
            coverage[shot] = hits.coverage
            # The quick pass can miss a sliver, so the neighbours of an outline count as part of it.
            is_outline = grown(coverage > 0, diagonal=False) & grown(coverage < 0.999, diagonal=False)
            again = np.flatnonzero(is_outline[shot])
            refined = self.capture.shoot(views.rays(*(index[again] for index in shot)), rest)
            _merge(hits, again, refined, len(rest) / samples)
        return _pictures(views, shot, hits)

    def pinpoints(self, views: Views) -> Pictures:
        """One ray through each pixel's centre, so that no value is an average."""
        shot = np.nonzero(self.occupancy.of(views))
        rays = views.rays(*shot)
        hits = self.capture.shoot(replace(rays, across=rays.across * 0), 1)
        return _pictures(views, shot, hits)


def _merge(hits: Hits, chosen: Array, more: Hits, share: float) -> None:
    added = more.coverage * np.float32(share)
    hits.coverage[chosen] = coverage = hits.coverage[chosen] * np.float32(1 - share) + added
    for channel, values in hits.values.items():
        values[chosen] += (more.values[channel] - values[chosen]) * (added / np.maximum(coverage, 1e-12))[:, None]


def _pictures(views: Views, shot: tuple[Array, ...], hits: Hits) -> Pictures:
    dense = np.zeros(views.shape, np.float32)
    dense[shot] = hits.coverage
    covered = np.flatnonzero(hits.coverage)
    return Pictures(dense, {channel: each.take(covered, axis=0) for channel, each in hits.values.items()})
