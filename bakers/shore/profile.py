"""One wave from the side, at every stage from swell to swash.

Columns run from the trough before it to the trough behind. The shape is drawn, not simulated: it passes through a few
outlines, whose points are the same water, so that a lip can overhang.
"""

import numpy as np

from ...core.arrays import Array, eased
from ...core.noise import blurred_tile

COLUMNS, ROWS = 256, 64
LONG = 20.0
"""The outlines are of a wave that is this many heights long."""
KNOTS = np.array([0.0, 0.1, 0.16, 0.21, 0.26, 0.31, 0.38, 0.5, 0.65, 0.82])
CREST, PLUNGES = 0.31, 0.54
"""Where the crest is along the wave, and the stage at which its lip falls."""
STAGES = np.array([0.0, 0.25, 0.42, 0.52, 0.61, 0.72, 1.0])
SPILLS = [0, 1, 2, 5, 6]
"""The stages of a wave that throws no lip."""
AHEAD = np.array(
    [
        (6.2, 4.0, 2.8, 1.8, 0.9, 0.0, -1.3, -3.6, -6.8, -10.2),
        (6.2, 3.7, 2.4, 1.5, 0.8, 0.1, -1.0, -3.3, -6.6, -10.2),
        (6.2, 3.3, 1.7, 1.0, 0.65, 0.25, -0.7, -3.1, -6.5, -10.2),
        (6.2, 3.1, 1.2, 0.7, 1.75, 0.85, -0.3, -2.9, -6.4, -10.2),
        (6.2, 3.3, 1.5, 1.1, 2.5, 1.5, 0.1, -2.8, -6.4, -10.2),
        (6.2, 3.9, 2.7, 2.1, 1.6, 0.9, -0.6, -3.3, -6.6, -10.2),
        (6.2, 4.2, 3.0, 2.2, 1.3, 0.3, -1.2, -3.7, -6.8, -10.2),
    ]
)
"""For each stage and knot: how far it is before the crest's place of rest, in wave heights."""
UP = np.array(
    [
        (-0.12, 0.0, 0.1, 0.17, 0.22, 0.24, 0.21, 0.08, -0.1, -0.19),
        (-0.2, -0.14, 0.0, 0.2, 0.4, 0.5, 0.41, 0.12, -0.1, -0.2),
        (-0.24, -0.26, -0.12, 0.22, 0.6, 0.76, 0.6, 0.16, -0.1, -0.2),
        (-0.24, -0.28, -0.16, 0.42, 0.62, 0.84, 0.62, 0.16, -0.1, -0.2),
        (-0.22, -0.25, -0.14, 0.25, 0.08, 0.66, 0.56, 0.16, -0.08, -0.18),
        (-0.14, -0.16, -0.1, 0.16, 0.38, 0.42, 0.28, 0.1, -0.03, -0.1),
        (-0.02, -0.02, -0.01, 0.04, 0.07, 0.07, 0.05, 0.03, 0.0, -0.01),
    ]
)
OUTLINES = np.stack([AHEAD, UP], axis=1)


def wave_profile(curl: float) -> Array:
    """(Stages, columns, 4): the shift to the beach in wavelengths, the rise in wave heights, foam, and thinness."""
    along, stages = (np.arange(COLUMNS) + 0.5) / COLUMNS, (np.arange(ROWS)[:, None] + 0.5) / ROWS
    spilling = _between(STAGES[SPILLS], OUTLINES[SPILLS], STAGES)
    outlines = spilling + (OUTLINES - spilling) * curl
    shifts, rises = outlines[:, 0] / LONG - (CREST - KNOTS), outlines[:, 1]
    shape = [_smoothed(values, along, stages[:, 0]) for values in (shifts, rises)]
    thinness = _ramp(shape[1], -0.1, 0.7) * _ramp(along, CREST + 0.12, CREST - 0.03) * _ramp(stages, 0.8, 0.55)
    return np.dstack([*shape, _foam(along, stages), thinness]).astype(np.float32)


def _foam(along: Array, stages: Array) -> Array:
    """It starts at the lip, falls down the face, and is left behind in a trail that lasts until the next wave."""
    front = 0.265 - 0.1 * _ramp(stages, 0.52, 0.66)
    behind = (along - front) % 1
    body = 0.025 + 0.17 * _ramp(stages, 0.48, 0.66) - 0.11 * _ramp(stages, 0.75, 1.0)
    white = _ramp(behind, 1.8 * body, 0.6 * body) * _ramp(stages, 0.44, 0.49)
    trail = (0.68 - 0.2 * _ramp(stages, 0.8, 1.0)) * np.exp(-1.1 * behind) * _ramp(stages, 0.52, 0.64)
    left = 0.25 * _ramp(stages, 0.46, 0.66)
    return np.maximum(np.maximum(white, trail) * _ramp(behind, 0.0, 0.02), left)


def _smoothed(values: Array, along: Array, stages: Array) -> Array:
    """Corners are rounded, and more so on the wave's back, whose points are far apart."""
    outlines = np.array([np.interp(along, KNOTS, each, period=1) for each in values])
    sharp, soft = (np.array([blurred_tile(each, share * COLUMNS) for each in outlines]) for share in (0.015, 0.045))
    outlines = soft + (sharp - soft) * _ramp(abs(along - 0.24), 0.24, 0.1)
    return _between(STAGES, outlines, stages)


def _between(places: Array, values: Array, wanted: Array) -> Array:
    return np.tensordot([np.interp(wanted, places, each) for each in np.eye(len(places))], values, (0, 0))


def _ramp(values: Array, start: float | Array, end: float | Array) -> Array:
    return eased((values - start) / (end - start))
