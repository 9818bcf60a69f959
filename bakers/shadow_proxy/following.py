"""Which corner of the source each corner of the proxy takes its data from, and so moves with."""

import numpy as np

from ...core.arrays import Array
from ...core.groups import group_argmax
from ..common.plants.blowing import Wind
from .samples import Samples
from .swaying import drift

CANDIDATES = 10
STIFFNESS = 0.1
"""As a share of a plate's spread: how much its fitted motion resists turning, where its samples say little."""


def leaders(corners: Array, labels: Array, samples: Samples, source: Array, wind: Wind | None) -> Array:
    """Indices into the source's corners, for (plates, corners, 3). `labels` gives each sample's plate.

    A plate's corner lies out past its leaves, where the nearest leaf's flutter would be many times too strong. So in
    a wind it takes the data, among some of its plate's samples, that moves it most as that whole plate moves.
    """
    distances = np.linalg.norm(source[samples.triangles] - samples.points[:, None], axis=2)
    own = samples.triangles * 3 + distances.argmin(axis=1)
    distances = np.linalg.norm(corners[labels] - samples.points[:, None], axis=2)
    nearest = own[np.stack([group_argmax(labels, -each, len(corners)) for each in distances.T], axis=1)]
    if not wind:
        return nearest
    counts, tries = np.bincount(labels)[:, None], max(CANDIDATES, 512 // len(corners))
    some = np.argsort(labels, kind="stable")[np.cumsum(counts)[:, None] - counts + counts * np.arange(tries) // tries]
    wanted = _fitted(corners, samples.points[some], drift(wind, samples.points[some], own[some]))
    still = np.full_like(
        nearest, source[..., 2].argmin()
    )  # To stand as the foot does may be the nearest that it can come.
    options = np.dstack([nearest, still, np.repeat(own[some][:, None], corners.shape[1], axis=1)])
    tried = drift(wind, np.repeat(corners[:, :, None], options.shape[2], axis=2), options)
    best = np.linalg.norm(tried - wanted[:, :, None], axis=3).argmin(axis=2)
    return np.take_along_axis(options, best[..., None], axis=2)[..., 0]


def _fitted(corners: Array, points: Array, values: Array) -> Array:
    """At each plate's corners, the linear function that is nearest to the values at its points."""
    centers = points.mean(axis=1, keepdims=True)
    offsets = (points - centers).transpose(0, 2, 1)
    spreads = offsets @ offsets.transpose(0, 2, 1)
    ridge = (STIFFNESS * np.einsum("kii->k", spreads) + 1e-12)[:, None, None] * np.eye(3)
    return values.mean(axis=1, keepdims=True) + (corners - centers) @ np.linalg.solve(spreads + ridge, offsets @ values)
