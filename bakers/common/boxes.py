"""The box round a moving body."""

import numpy as np

from ...core.arrays import Array, blocks
from ...core.motion import Body

POINTS_AT_ONCE = 1 << 18


def boxes_of(body: Body) -> Array:
    """(samples, 2, 3): its least and greatest corner in bake space. Not a number where it has no vertices."""
    boxes = np.full((len(body.shown), 2, 3), np.nan)
    if body.is_rigid:
        points = body.shape(0).points.T
        for some in blocks(len(boxes), max(POINTS_AT_ONCE // points.shape[1], 1)):
            placed = body.matrices[some, :3, :3] @ points
            boxes[some] = np.stack([placed.min(axis=2), placed.max(axis=2)], axis=1) + body.matrices[some, None, :3, 3]
        return boxes
    for sample in np.flatnonzero(body.shown).tolist():
        if (placed := np.ascontiguousarray(body.points(sample).T)).size:
            boxes[sample] = placed.min(axis=1), placed.max(axis=1)
    return boxes
