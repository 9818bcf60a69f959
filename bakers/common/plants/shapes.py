"""What each loose part is like: a stem, a lump or a sheet, and which way it runs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....core.arrays import Array, blocks, dots, normalized
from ....core.groups import group_argmax, group_max, group_min
from ..parts import AT_ONCE, Parts

OPEN = 0.35
"""A sheet's normals add up to more than this share of its area. Those of a tube cancel."""
FLAT = 0.8
"""Or, if it has two sides, this share of its area faces one way or the opposite."""
SLENDER = 9.0
"""A stem's length in radii, with all its branches. A ball has 4.5."""


@dataclass(frozen=True)
class Shapes:
    """One row for each part."""

    parts: Parts
    frames: Array
    """Three directions, from its longest to its thinnest."""
    extents: Array
    """Along those."""
    radii: Array
    """Of a tube with its volume and its area."""
    facing: Array
    """-1 where its faces are inside out, else 1."""
    is_sheet: Array
    is_stem: Array
    lowest: Array
    highest: Array
    local: Array
    """(3, points): each point in its part's frame, from the centre."""

    @cached_property
    def lengths(self) -> Array:
        return self.extents.max(axis=1)

    @property
    def rises(self) -> Array:
        return self.highest - self.lowest

    @property
    def is_upright(self) -> Array:
        return self.rises > 0.5 * self.lengths

    @property
    def is_lump(self) -> Array:
        return ~self.is_stem & ~self.is_sheet

    @property
    def is_slender(self) -> Array:
        """Like a blade, or a stem with no branches."""
        return self.lengths > 2.5 * self.extents[:, 1]


def shapes_of(parts: Parts) -> Shapes:
    areas, owner = parts.sums(parts.areas), parts.of_triangle
    middles = parts.middles - parts.centers.take(owner, axis=0)
    volumes = parts.sums(dots(middles, parts.area_vectors)) / 3
    radii = 2 * abs(volumes) / areas
    facings = _outer_sums(owner, parts.area_vectors, 1 / parts.areas, parts.count) / areas[:, None, None]
    # A triangle's second moment is that of its corners and its middle, in these shares.
    shares = np.bincount(parts.triangles.ravel(), np.repeat(parts.areas, 3), len(parts.points))
    moments = _outer_sums(parts.of_point, parts.offsets, shares / 12, parts.count)
    moments += _outer_sums(owner, middles, parts.areas * 0.75, parts.count)
    spreads, frames = np.linalg.eigh(moments / areas[:, None, None])
    frames = frames.transpose(0, 2, 1)[:, ::-1].copy()
    flatness = np.einsum("pi,pij,pj->p", frames[:, 2], facings, frames[:, 2])
    is_sheet = np.linalg.norm(parts.sums(parts.area_vectors), axis=1) > OPEN * areas
    is_sheet |= (flatness > FLAT) | (radii**2 < 4e-6 * areas)
    _square_up(frames, is_sheet & (spreads[:, 1] > 0.8 * spreads[:, 2]), parts)
    local = _in_frames(parts, frames)
    extents = [
        group_max(parts.of_point, each, parts.count) - group_min(parts.of_point, each, parts.count) for each in local
    ]
    long, wide, thin = extents
    # A pot's thin wall, or a cone's point, would pass for a long tube.
    is_compact = (long < 2.5 * thin) & (areas > 0.6 * (long * wide + wide * thin + thin * long))
    return Shapes(
        parts,
        frames,
        np.stack(extents, axis=1),
        radii,
        np.where(volumes < 0, -1.0, 1.0),
        is_sheet,
        ~is_sheet & ~is_compact & (areas > SLENDER * 2 * np.pi * radii**2),
        group_min(parts.of_point, parts.points[:, 2], parts.count),
        group_max(parts.of_point, parts.points[:, 2], parts.count),
        local,
    )


def _in_frames(parts: Parts, frames: Array) -> Array:
    local = np.empty((3, len(parts.points)))
    for some in blocks(len(parts.points), AT_ONCE):
        local[:, some] = np.einsum("vij,vj->iv", frames.take(parts.of_point[some], axis=0), parts.offsets[some])
    return local


def _outer_sums(labels: Array, vectors: Array, weights: Array, count: int) -> Array:
    sums, columns = np.empty((count, 3, 3)), np.ascontiguousarray(vectors.T)
    for row in range(3):
        weighted = columns[row] * weights
        for column in range(row, 3):
            sums[:, row, column] = sums[:, column, row] = np.bincount(labels, weighted * columns[column], count)
    return sums


def _square_up(frames: Array, is_round: Array, parts: Parts) -> None:
    """A square card spreads alike in every direction. Its farthest point is a corner, and its sides lie at 45°."""
    chosen = is_round[parts.of_point]
    offsets = parts.offsets[chosen]
    corners = offsets[group_argmax(parts.of_point[chosen], dots(offsets, offsets), parts.count)[is_round]]
    normals = frames[is_round, 2]
    across = normalized(np.cross(normals, corners))
    toward = np.cross(across, normals)
    frames[is_round, 0], frames[is_round, 1] = normalized(toward + across), normalized(toward - across)
