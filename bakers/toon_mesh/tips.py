"""The tips of hair: places where all of a lock that is near lies to one side."""

import numpy as np

from ...core.arrays import Array
from ...core.groups import connected, group_sums
from ...core.mesh import surface_samples, triangle_areas
from .nearness import fading, one_a_cell, pairs_within
from .places import Places

PROBE, REACH = 0.07, 0.2
"""As shares of the hair's size: the ball in which a tip is judged, and how far back from it the line thins."""
POINTED = 0.85
"""The length of the mean direction to the surface in that ball. A sheet's edge has 0.64, and a box's corner 0.73."""
AGREED = 0.7
FEWER, ROUGHLY = 11, 0.7
"""One sample in so many is enough to rule out most places."""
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
    discs = triangle_areas(points[triangles]).sum() / (np.pi * (PROBE * size) ** 2)
    samples, owners = surface_samples(points[triangles], int(np.clip(SAMPLES_A_DISC * discs, 1, MOST_SAMPLES)))
    held = locks[triangles[owners, 0]]
    rough = _ways_back(PROBE * size, points[tried], locks[tried], samples[::FEWER], held[::FEWER])
    tried = tried[(np.linalg.norm(rough, axis=1) > ROUGHLY) | ~rough.any(axis=1)]
    ways = _ways_back(PROBE * size, points[tried], locks[tried], samples, held)
    is_pointed = np.linalg.norm(ways, axis=1) > POINTED
    tips = tried[is_pointed][_stand_alone(PROBE * size, points[tried[is_pointed]], ways[is_pointed])]
    shares[used] = fading(reach or REACH * size, points[tips], locks[tips], points, locks)
    return shares, len(np.unique(locks[tips]))


def _stand_alone(radius: float, tips: Array, ways: Array) -> Array:
    """Where locks run off to all sides, as at the crown, their points are roots."""
    sums, same = np.zeros((len(tips), 4)), np.zeros(len(tips))
    for tip, other, _ in pairs_within(radius, tips, same, tips, same) if len(tips) else ():
        sums += group_sums(tip, np.column_stack([ways[other], np.ones(len(tip))]), len(tips))
    return np.linalg.norm(sums[:, :3], axis=1) > AGREED * sums[:, 3]


def _ways_back(radius: float, sites: Array, site_locks: Array, samples: Array, sample_locks: Array) -> Array:
    """The mean direction to the lock's surface. It is sampled by area, so the vertices' density plays no part."""
    sums = np.zeros((len(sites), 5))
    for site, sample, distance in pairs_within(radius, sites, site_locks, samples, sample_locks):
        sums += group_sums(
            site, np.column_stack([samples[sample] - sites[site], distance, np.ones(len(site))]), len(sites)
        )
    return sums[:, :3] / np.where(sums[:, 4:] >= FEWEST_NEAR, sums[:, 3:4] + 1e-30, np.inf)
