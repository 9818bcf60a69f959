"""The sky as seen from an eye, laid flat as `dome_uv` does it. There it flows as water on a plane does."""

import math
from dataclasses import replace

import numpy as np

from ...core.arrays import Array, normalized
from ...core.curves import Pieces
from ...core.height_grid import Area
from ...shading.library.plan_maps import DOME_DEPTH
from .lines import steps_along

HORIZON = math.degrees(1 + DOME_DEPTH)
"""Its radius when laid flat, so that 1 is a degree at the zenith."""
STRAIGHT = math.radians(2.0)
"""What is seen under a smaller angle stays straight when it is laid flat."""
MOST_CUTS, MOST_HALVINGS = 256, 10


def dome_area(size: int) -> Area:
    return Area(np.full(2, -HORIZON), 2 * HORIZON / size, size, size)


def laid_flat(points: Array) -> Array:
    """From the eye. What is under the horizon lies on it."""
    directions = normalized(np.maximum(points, (-np.inf, -np.inf, 0)))
    return directions * (HORIZON, HORIZON, 0) / (1 + DOME_DEPTH * directions[..., 2:])


def flat_pieces(pieces: Pieces, eye: Array) -> Pieces:
    ends = pieces.ends - eye
    lengths, nearest = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1), np.maximum(ends[..., 2].min(axis=1), 1e-9)
    which, shares = steps_along(np.ceil(lengths / nearest / STRAIGHT).clip(1, MOST_CUTS).astype(np.intp))
    parts = ends[which, :1] + (ends[which, 1:] - ends[which, :1]) * shares[..., None]
    return replace(pieces.picked(which), ends=laid_flat(parts)).picked((parts[..., 2] > 0).all(axis=1))


def flat_triangles(triangles: Array, halvings: int = MOST_HALVINGS) -> Array:
    """Those that rise over the horizon, from the eye. Large ones are quartered first, since their edges bend."""
    risen = triangles[triangles[..., 2].max(axis=1) > 0]
    directions = normalized(risen)
    is_large = np.linalg.norm(directions - np.roll(directions, 1, axis=1), axis=2).max(axis=1) > STRAIGHT
    if not (halvings and is_large.any()):
        return laid_flat(risen)
    large = risen[is_large]
    points = np.concatenate([large, (large + np.roll(large, -1, axis=1)) / 2], axis=1)
    quarters = points[:, [0, 3, 5, 3, 1, 4, 5, 4, 2, 3, 4, 5]].reshape(-1, 3, 3)
    return np.concatenate([laid_flat(risen[~is_large]), flat_triangles(quarters, halvings - 1)])
