"""Makes one part of a trunk or a cane that is modelled as a stack of segments."""

import numpy as np

from ....core.arrays import Array, dots
from ....core.groups import connected, group_min
from ..parts import Parts
from .ends import SIDES, Ends
from .neighbours import pairs_within
from .shapes import Shapes


def stack_labels(parts: Parts, shapes: Shapes, ends: Ends) -> Array:
    """A label for each part, shared by solids of like girth that follow each other upwards, end to end."""
    solids = np.flatnonzero(shapes.is_lump | (shapes.is_stem & np.isinf(ends.doubts[:, SIDES.start])))
    if len(solids) < 2:
        return np.arange(parts.count)
    is_stem, centers, radii = shapes.is_stem[solids], parts.centers[solids], shapes.radii[solids]
    # The ends along each of a part's three directions. A stem has only the first pair.
    candidates = ends.points[solids][:, [[0, 1], [2, 3], [8, 9]]]
    steepest = np.where(is_stem, 0, abs(shapes.frames[solids, :, 2]).argmax(axis=1))
    rows = np.arange(len(solids))
    directions, pairs = shapes.frames[solids, steepest], candidates[rows, steepest]
    is_down = (directions[:, 2] < 0).astype(int)
    directions, tops, bottoms = directions * (1 - 2 * is_down)[:, None], pairs[rows, is_down], pairs[rows, 1 - is_down]
    is_rising = directions[:, 2] > 0.5
    lower, upper, _ = pairs_within(tops[is_rising], 2 * radii[is_rising], bottoms)
    lower = rows[is_rising][lower]
    aside = np.linalg.norm(np.cross(bottoms[upper] - tops[lower], directions[lower]), axis=1)
    is_next = (aside < 0.6 * radii[lower]) & (abs(np.log(radii[upper] / radii[lower])) < 0.45)
    is_next &= dots(directions[lower], directions[upper]) > 0.8
    is_next &= dots(centers[upper] - tops[lower], directions[lower]) > 0
    # Two that leave one end are a fork.
    is_next &= np.bincount(lower[is_next], minlength=len(solids))[lower] == 1
    lower, upper = solids[lower[is_next]], solids[upper[is_next]]
    labels = connected(parts.count, lower, upper)
    # Two twigs can lie back to back by chance, but not three, nor on the ground.
    is_low = group_min(labels, shapes.lowest - 0.5 * shapes.lengths, parts.count) < shapes.lowest.min()
    is_kept = ((np.bincount(labels, minlength=parts.count) > 2) | is_low)[labels[lower]]
    return connected(parts.count, lower[is_kept], upper[is_kept])
