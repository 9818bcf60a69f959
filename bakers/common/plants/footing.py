"""Which parts stand on the ground, and where."""

from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array
from ....core.groups import group_max, group_means, group_min
from ....core.mesh import longest_side
from ..parts import Parts
from .ends import ORIGIN, SIDES, SLAB, Ends
from .forks import ROOTS
from .neighbours import pairs_within
from .shapes import Shapes

STEEPEST = 0.8
"""The most that ground rises over a step along X or Y."""
CELLS = 384


@dataclass(frozen=True)
class Footing:
    """One row for each part."""

    bases: Array
    """Its pivot, should it be a root."""
    heights: Array
    """Of its lowest point, above the ground."""
    is_standing: Array
    is_still: Array
    """The ground itself, a pad on water, a pot or a stone."""


def footing_of(parts: Parts, shapes: Shapes, ends: Ends, slots: Array) -> Footing:
    """`slots` has each part's material."""
    # A card may as well stand on its long side.
    doubts = ends.doubts.copy()
    doubts[:, SIDES] = np.where(shapes.is_slender[:, None], doubts[:, SIDES], doubts[:, :1] + doubts[:, SIDES] * 0.1)
    lowness = ends.points[..., 2] + doubts
    chosen, is_level = lowness.argmin(axis=1), ~shapes.is_slender & (shapes.rises < 0.3 * shapes.extents[:, 1])
    is_spreading = ~shapes.is_sheet & np.isfinite(ends.doubts[:, SIDES.start]) & (chosen != ORIGIN)
    is_empty, rows = parts.sums(parts.areas) < 1e-20, np.arange(parts.count)
    feet = _feet(parts, shapes, ~shapes.is_sheet | is_level | is_empty)
    bases = np.where(is_spreading[:, None], feet, ends.points[rows, chosen])
    is_low = shapes.lowest < _level(parts, shapes, np.ones(parts.count, bool)) + 0.2 * shapes.lengths
    is_still = (
        is_low & ~_are_stray_leaves(shapes, is_low, slots) & ((is_level & ~shapes.is_stem) | _are_stands(shapes, bases))
    )
    is_still |= is_empty
    ground = _ground(parts, shapes, bases, ~is_still if not is_still.all() else is_still)
    is_standing = (shapes.lowest - ground < 0.2 * shapes.lengths) & (shapes.is_upright | ~shapes.is_stem)
    is_standing &= bases[:, 2] - ground < np.maximum(0.15 * shapes.lengths, 0.04 * shapes.rises.max())
    is_standing &= ~_are_stray_leaves(shapes, is_standing, slots)
    _stand_in_crowds(bases, np.flatnonzero(is_standing & ~is_spreading & ~is_still), ends, lowness, shapes)
    return Footing(np.where(is_still[:, None], feet, bases), shapes.lowest - ground, is_standing | is_still, is_still)


def _are_stray_leaves(shapes: Shapes, is_low: Array, slots: Array) -> Array:
    """Where few of a tree's leaves are near the ground, those droop to it, and do not grow from it."""
    if not (shapes.is_stem.any() and shapes.is_sheet.any()):
        return np.zeros(len(slots), bool)
    is_leaf = shapes.is_sheet & (shapes.lengths < 2.5 * np.median(shapes.lengths[shapes.is_sheet]))
    return is_leaf & (np.bincount(slots, is_leaf & is_low) < 0.05 * np.bincount(slots, is_leaf))[slots]


def _are_stands(shapes: Shapes, bases: Array) -> Array:
    """Pots and stones: lumps that the plant towers over, or starts from the top of."""
    is_plant = ~shapes.is_lump
    if not is_plant.any():
        return is_plant
    is_under = np.median(bases[is_plant, 2]) > shapes.lowest + 0.3 * shapes.rises
    return shapes.is_lump & (is_under | (shapes.rises < 0.5 * shapes.rises[is_plant].max()))


def _stand_in_crowds(bases: Array, standing: Array, ends: Ends, lowness: Array, shapes: Shapes) -> None:
    """A frond has both ends near the ground. Its base is the one that other fronds share."""
    arching = standing[abs(lowness[standing, 0] - lowness[standing, 1]) < 0.3 * shapes.lengths[standing]]
    arching = arching[lowness[arching].argmin(axis=1) < 2]
    if len(arching):
        points = ends.points[arching, :2].reshape(-1, 3)
        crowds = np.bincount(
            pairs_within(points, 0.12 * shapes.lengths[arching].repeat(2), points)[0], minlength=len(points)
        )
        scores = lowness[arching, :2] - 0.15 * shapes.lengths[arching, None] * crowds.reshape(-1, 2).clip(0, 5)
        bases[arching] = ends.points[arching, scores.argmin(axis=1)]


def _level(parts: Parts, shapes: Shapes, counted: Array) -> float:
    """The ground under a lone plant: the foot of its largest stem, since a branch may hang lower."""
    stems = np.flatnonzero(shapes.is_stem & counted)
    if not len(stems):
        return float(shapes.lowest[counted].min())
    return float(min(shapes.lowest[stems[parts.sums(parts.areas)[stems].argmax()]], np.median(shapes.lowest[counted])))


def _feet(parts: Parts, shapes: Shapes, is_wanted: Array) -> Array:
    """The middle of each wanted part's lowest stretch. For a trunk, only what lies under its waist, and no roots."""
    chosen = is_wanted[parts.of_point]
    owner, points, count = parts.of_point[chosen], parts.points[chosen], parts.count
    rises = np.maximum(shapes.rises, 2 * shapes.lengths * shapes.is_sheet)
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
    return np.column_stack([middles, shapes.lowest + np.where(is_wanted, lowest, 0) * rises])


def _ground(parts: Parts, shapes: Shapes, bases: Array, counted: Array) -> Array:
    """Its height under each part. Under a field, it may slope."""
    level, usual = _level(parts, shapes, counted), np.median(shapes.lengths)
    corner, width = bases[:, :2].min(axis=0), longest_side(bases[:, :2])
    if width <= 4 * usual:
        return np.full(parts.count, level)
    cells = tuple(((bases[:, :2] - corner) * ((CELLS - 1) / width)).astype(np.intp).T)
    # A trunk or a limb keeps the ground down for as far as its crown may spread.
    spreads = np.where(shapes.lengths > 2.5 * usual, shapes.lengths * shapes.is_stem, 0)
    heights = np.full((CELLS, CELLS), np.inf)
    np.minimum.at(heights, cells, np.where(counted, shapes.lowest - 2 * STEEPEST * spreads, np.inf))
    climb = np.arange(CELLS) * STEEPEST * width / CELLS
    for _ in range(4):
        heights = np.rot90(np.minimum.accumulate(heights - climb, axis=1) + climb)
    return np.maximum(heights[cells], level)
