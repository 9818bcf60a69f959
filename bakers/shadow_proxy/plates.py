"""A flat triangle round each group of samples. One triangle a plane gives twice the planes that quads would."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, dots
from ...core.groups import group_max
from ...core.mesh import corner_angles
from ...core.views import Views
from .grouping import grouped, moments, shapes
from .samples import Samples

TURNS = 8
"""How many turns of each triangle are tried."""
BORDER = 0.7
"""In pixels, round the samples."""


@dataclass(frozen=True)
class Plates:
    corners: Array
    """(triangles, 3, 3): the corner that is nearest a right angle, and then the end of its longer side."""
    of_sample: Array


def plates_of(samples: Samples, views: Views, count: int) -> Plates:
    """At most `count`."""
    points = (samples.points - views.sphere.center) / views.pixel
    by_triangle = np.unique(samples.triangles, return_inverse=True)[1]
    labels = grouped(moments(by_triangle, points, samples.to_sun, samples.weight), count)[by_triangle]
    centers, spreads, misfits = shapes(moments(labels, points, samples.to_sun, samples.weight))
    planes = np.linalg.eigh(misfits)[1][:, :, 1:]
    within = np.einsum("ni,nij->nj", points - centers[labels], planes[labels])
    flat = _enclosing(labels, within, planes.transpose(0, 2, 1) @ spreads @ planes)
    corners = centers[:, None] + flat @ planes.transpose(0, 2, 1)
    return Plates(_squarest_first(corners) * views.pixel + views.sphere.center, labels)


def _squarest_first(corners: Array) -> Array:
    order = (abs(corner_angles(corners) - np.pi / 2).argmin(axis=1)[:, None] + np.arange(3)) % 3
    turned = np.take_along_axis(corners, order[..., None], axis=1)
    legs = np.linalg.norm(turned[:, 1:] - turned[:, :1], axis=2, keepdims=True)
    return np.where(legs[:, :1] < legs[:, 1:], turned[:, [0, 2, 1]], turned)


def _enclosing(labels: Array, points: Array, spreads: Array) -> Array:
    """Once a group is stretched until it is round, its smallest triangle is nearly an equilateral one."""
    count = len(spreads)
    angles = np.arange(3 * TURNS) * 2 * np.pi / (3 * TURNS)
    to_round = np.linalg.inv(np.linalg.cholesky(spreads + 0.5 * np.eye(2)))
    outwards = np.stack([np.cos(angles), np.sin(angles)], axis=1) @ to_round
    reaches = np.stack(
        [group_max(labels, dots(points, each[labels]), count) for each in outwards.transpose(1, 0, 2)],
        axis=1,
    ) + BORDER * np.linalg.norm(outwards, axis=2)
    # An equilateral triangle's height is the sum of its sides' distances from any point.
    sides = reaches.reshape(count, 3, TURNS).sum(axis=1).argmin(axis=1)[:, None] + np.arange(3) * TURNS
    pairs = np.arange(count)[:, None, None], np.stack([sides, np.roll(sides, -1, axis=1)], axis=2)
    return np.linalg.solve(outwards[pairs], reaches[pairs][..., None])[..., 0]
