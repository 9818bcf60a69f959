"""The tips of hair: places where all of a lock that is near lies to one side."""

import numpy as np

from ...core.arrays import Array
from ...core.groups import connected, group_sums
from ...core.mesh import area_vectors
from .nearness import fading, one_a_cell, pairs_within
from .places import Places

PROBE, REACH = 0.07, 0.2
"""As shares of the hair's size: the ball in which a tip is judged, and how far back from it the line thins."""
POINTED = 0.85
"""The length of the mean direction to the surface in that ball. A sheet's edge has 0.64, and a box's corner 0.73."""
SAMPLES_A_DISC, MOST_SAMPLES, FEWEST_NEAR = 100, 100_000, 3


def from_tips(places: Places, is_hair: Array, reach: float) -> tuple[Array, int]:
    """For each place, 0 at a tip and 1 away from all; and how many locks have one."""
    shares, (used, corners) = np.ones(len(places.points)), np.unique(places.triangles[is_hair], return_inverse=True)
    points, triangles = places.points[used], corners.reshape(-1, 3)
    size = float(np.median(np.ptp(points, axis=0))) if len(used) else 0.0
    if not size:
        return shares, 0
    locks = connected(len(points), triangles[:, :2].ravel(), triangles[:, 1:].ravel())
    tried = one_a_cell(points, locks, PROBE * size / 4)
    samples, owners = _samples(points[triangles], PROBE * size)
    tips = tried[_are_pointed(PROBE * size, points[tried], locks[tried], samples, locks[triangles[owners, 0]])]
    shares[used] = fading(reach or REACH * size, points[tips], locks[tips], points, locks)
    return shares, len(np.unique(locks[tips]))


def _samples(corners: Array, radius: float) -> tuple[Array, Array]:
    """Points spread by area, so that the density of the vertices plays no part, and each one's triangle."""
    areas = np.cumsum(np.linalg.norm(area_vectors(corners), axis=1))
    count = int(np.clip(SAMPLES_A_DISC * areas[-1] / (np.pi * radius**2), 1, MOST_SAMPLES))
    owners = np.searchsorted(areas, (np.arange(count) + 0.5) / count * areas[-1])
    # Roberts' sequence covers a triangle far more evenly than chance does.
    pairs = np.arange(count)[:, None] * (0.7548776662, 0.5698402910) % 1
    pairs = np.where(pairs.sum(axis=1, keepdims=True) > 1, 1 - pairs, pairs)
    return np.einsum("nc,nci->ni", np.column_stack([pairs, 1 - pairs.sum(axis=1)]), corners[owners]), owners


def _are_pointed(radius: float, sites: Array, site_locks: Array, samples: Array, sample_locks: Array) -> Array:
    sums = np.zeros((len(sites), 5))
    for site, sample, distance in pairs_within(radius, sites, site_locks, samples, sample_locks):
        sums += group_sums(
            site, np.column_stack([samples[sample] - sites[site], distance, np.ones(len(site))]), len(sites)
        )
    return (np.linalg.norm(sums[:, :3], axis=1) > POINTED * sums[:, 3]) & (sums[:, 4] >= FEWEST_NEAR)
