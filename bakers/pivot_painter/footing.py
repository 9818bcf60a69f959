"""Which parts stand on the ground, and where."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.groups import group_max, group_means, group_min
from ..common.parts import Parts
from .ends import ORIGIN, SIDES, SLAB, Ends
from .forks import ROOTS
from .shapes import Shapes

STEEPEST = 0.8
"""The most that ground rises over a step along X or Y."""
CELLS = 384


@dataclass(frozen=True)
class Footing:
    """One row for each part."""

    lowness: Array
    """For each of its ends: the less, the likelier that it stands on that one."""
    bases: Array
    """Its pivot, should it be a root."""
    heights: Array
    """Of its lowest point, above the ground."""
    is_standing: Array
    is_still: Array
    """The ground itself, a pad on water, a pot or a stone."""


def footing_of(parts: Parts, shapes: Shapes, ends: Ends) -> Footing:
    # Of a frond's two low ends, the base is the one nearer the plant's middle.
    outward = np.linalg.norm(ends.points[..., :2] - np.median(parts.centers[:, :2], axis=0), axis=-1)
    lowness = ends.points[..., 2] + 0.25 * outward
    chosen = (lowness + ends.doubts).argmin(axis=1)
    rises = shapes.highest - shapes.lowest
    lies_flat = shapes.is_sheet & ~shapes.is_slender & (rises < 0.1 * shapes.extents[:, 1])
    is_spreading = lies_flat | (~shapes.is_sheet & np.isfinite(ends.doubts[:, SIDES.start]) & (chosen != ORIGIN))
    bases = np.where(is_spreading[:, None], _feet(parts, shapes), ends.points[np.arange(parts.count), chosen])
    ground = _ground(parts, shapes, bases)
    is_standing = shapes.lowest - ground < 0.2 * shapes.lengths
    is_standing &= bases[:, 2] - ground < np.maximum(0.15 * shapes.lengths, 0.04 * rises.max())
    is_low_lump = shapes.is_lump & (rises < 0.5 * np.max(rises, where=~shapes.is_lump, initial=0))
    return Footing(lowness, bases, shapes.lowest - ground, is_standing, is_standing & (lies_flat | is_low_lump))


def _feet(parts: Parts, shapes: Shapes) -> Array:
    """The middle of each part's lowest stretch. For a trunk, only what lies under its waist, and no roots."""
    owner, points, count = parts.of_point, parts.points, parts.count
    rises = np.maximum(shapes.highest - shapes.lowest, 2 * shapes.lengths * shapes.is_sheet)
    shares = (points[:, 2] - shapes.lowest[owner]) / np.maximum(rises, 1e-30)[owner]
    above = np.where(shares > ROOTS, shares, np.inf)
    is_waist = above <= group_min(owner, above, count)[owner] + SLAB
    aside = np.linalg.norm(points[:, :2] - group_means(owner, points[:, :2], is_waist * 1.0, count)[owner], axis=1)
    is_below = (
        (aside <= 2 * group_max(owner, aside * is_waist, count)[owner]) & (shares <= ROOTS) & shapes.is_stem[owner]
    )
    shares = np.where(is_below | (np.bincount(owner, is_below, count) < 3)[owner], shares, np.inf)
    lowest = group_min(owner, shares, count)
    middles = group_means(owner, points[:, :2], (shares <= lowest[owner] + SLAB) * 1.0, count)
    return np.column_stack([middles, shapes.lowest + lowest * rises])


def _ground(parts: Parts, shapes: Shapes, bases: Array) -> Array:
    """Its height under each part. One plant has it at its foot. Under a field, it may slope."""
    lowest = shapes.lowest[shapes.is_stem].min() if shapes.is_stem.any() else shapes.lowest.min()
    level, usual = min(lowest, np.median(shapes.lowest)), np.median(shapes.lengths)
    corner, width = bases[:, :2].min(axis=0), float(np.ptp(bases[:, :2], axis=0).max())
    if width <= 4 * usual:
        return np.full(parts.count, level)
    cells = tuple(((bases[:, :2] - corner) * ((CELLS - 1) / width)).astype(np.intp).T)
    # A trunk or a limb keeps the ground down for as far as its crown may spread.
    spreads = np.where(shapes.lengths > 2.5 * usual, shapes.lengths * shapes.is_stem, 0)
    heights = np.full((CELLS, CELLS), np.inf)
    np.minimum.at(heights, cells, shapes.lowest - 2 * STEEPEST * spreads)
    climb = np.arange(CELLS) * STEEPEST * width / CELLS
    for _ in range(4):
        heights = np.rot90(np.minimum.accumulate(heights - climb, axis=1) + climb)
    return np.maximum(heights[cells], level)
