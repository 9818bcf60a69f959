"""The probes' bounced light from few paths, since the paths of all probes that land on one patch share what they find.

That is path space filtering (Keller, Dahm and Binder, 2014). Each probe looks in evenly spread directions.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, dots
from ...core.views import spread_directions
from ...scene.light_rays import Paths, followed
from ...scene.model import Lighting, Model
from ...scene.scratch import scratch_data
from .harmonics import FACETS
from .settings import Settings

PATCH = 1.5
"""A patch's least side, in the widths of a ray's share of the view."""
MOST_CHANGE = 2.0
"""How far sharing may move a probe, in the deviations of its own paths. So no light leaks into a dark room."""
GREY = np.ones(3, np.float32)
"""A product with it sums the channels, many times quicker than `sum` does."""
HASHES = np.split(np.random.default_rng(0).integers(1 << 62, size=10), [3, 6, 9])


class Looks(NamedTuple):
    own: Array
    """(probes, facets, 3): from the sky and what glows. It misses a source that is small enough to fit between rays."""
    bounced: Array
    deviation: Array
    """(probes,): at most this much of the mean brightness of `bounced` is luck."""


def looked_round(model: Model, lighting: Lighting, points: Array, settings: Settings, seed: int) -> Looks:
    directions = spread_directions(settings.samples).astype(np.float32)
    with scratch_data():
        paths = followed(model, lighting, points, directions, settings.bounces, settings.sky, seed)
    weights = np.maximum(FACETS @ directions.T, 0).astype(np.float32)
    weights /= weights.sum(axis=1, keepdims=True)
    shared = _shared(paths, _patches(paths, model.to_world(points).astype(np.float32), directions))
    own, alone, shared = (each.reshape(len(points), -1, 3) for each in (paths.own, paths.reflected, shared))
    light = alone + (shared - alone) * _trust(alone @ GREY, shared @ GREY, weights)[:, None, None]
    return Looks(weights @ own, weights @ light, np.linalg.norm(light @ GREY, axis=1) / len(directions))


def _trust(alone: Array, shared: Array, weights: Array) -> Array:
    """For each probe, from the brightness of its paths: 1 unless sharing moves it more than their luck explains."""
    variance = np.square(alone) @ np.square(weights).mean(axis=0)
    change = np.square((shared - alone) @ weights.T).mean(axis=1)
    return np.minimum(MOST_CHANGE**2 * variance / np.maximum(change, 1e-30), 1)


def _patches(paths: Paths, points: Array, directions: Array) -> Array:
    """A number for each path. The way that it came tells a floor's two parts on either side of a wall."""
    hits = paths.position.reshape(len(points), -1, 3)
    ways: Array = hits - points[:, None]
    widths = np.sqrt(dots(ways, ways)) * np.float32(PATCH * np.sqrt(4 * np.pi / len(directions)))
    levels = np.ceil(np.log2(np.maximum(widths, np.float32(1e-6))))[..., None]
    # Off centre, so that no border lies in a floor or a wall at a round coordinate.
    cells = np.floor(hits / np.exp2(levels) + np.float32(0.37))
    facings = np.round(paths.normal.reshape(hits.shape) * np.float32(1.2))
    parts = zip((cells, facings, directions > 0, levels), HASHES, strict=True)
    keys = sum((each.astype(np.int64) @ factors for each, factors in parts), np.zeros(widths.shape, np.int64))
    return np.unique(keys.ravel(), return_inverse=True)[1]


def _shared(paths: Paths, patches: Array) -> Array:
    """Each patch's light, dealt out to its paths by their albedo."""
    albedo = paths.albedo + np.float32(1e-3)
    sums = (np.bincount(patches, paths.reflected[:, at]) / np.bincount(patches, albedo[:, at]) for at in range(3))
    return albedo * np.stack(list(sums), axis=1).astype(np.float32)[patches]
