"""Which way each vertex moves as its part widens, and how far."""

import numpy as np

from ...core.arrays import Array
from ...core.groups import group_max
from ..common.plants.neighbours import nearest_of
from ..common.plants.spines import off_spines
from .plant import Plant

SLENDER, BROAD = 0.2, 0.5
"""Widths, as shares of the length. A slender piece only widens, and a broad one grows both ways."""
LOCAL = 0.65
"""How far a part widens by its own neighbourhood, and not by the whole plant's. At 1, a few would grow very fat."""


def spread_of(plant: Plant, areas: Array, ranks: Array, least: float) -> Array:
    """(triangles, 3, 3). Moved by just this, the last level's parts have about the area of all that they stand for."""
    pieces, skeleton, shapes = plant.pieces, plant.skeleton, plant.shapes
    owners = pieces.of_parts(skeleton.of_triangle)
    widens = ~plant.is_fixed[owners] & ~(skeleton.has_children[owners] & ~shapes.is_sheet)
    ratios = _area_ratios(plant, areas, group_max(owners, widens, skeleton.count) > 0, ranks < least)[owners]
    # What stands on the ground must grow no taller, however broad it is.
    is_planted = (skeleton.levels == 0)[owners] & shapes.is_upright & (shapes.lengths > 0.5 * plant.spans[owners])
    breadths = (shapes.extents[:, 1] / np.maximum(shapes.lengths, 1e-30) - SLENDER) / (BROAD - SLENDER)
    along = np.where(is_planted | shapes.is_stem, 0, breadths.clip(0, 1))
    # The root of (1 + gain) (1 + along * gain) = ratio.
    gains = widens * 2 * (ratios - 1) / (1 + along + np.sqrt((1 + along) ** 2 + 4 * along * (ratios - 1)))
    across = off_spines(shapes, is_planted)
    spread = (across + (pieces.offsets - across) * along[pieces.of_point, None]) * gains[pieces.of_point, None]
    return spread.take(pieces.triangles, axis=0)


def _area_ratios(plant: Plant, areas: Array, widens: Array, survives: Array) -> Array:
    """Each part's area goes to the nearest survivor. So crowded parts widen most, and lone ones least."""
    heirs, parts = np.flatnonzero(widens & survives), np.flatnonzero(widens)
    ratios = np.ones(len(areas))
    if len(heirs):
        nearest = nearest_of(plant.places[parts], plant.places[heirs])
        inherited = np.bincount(nearest, areas[parts], len(heirs)) / areas[heirs]
        usual = areas[parts].sum() / areas[heirs].sum()
        ratios[parts] = (usual * (inherited / usual).clip(1 / usual, 2) ** LOCAL)[nearest]
    return ratios
