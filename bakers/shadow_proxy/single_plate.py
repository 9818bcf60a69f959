"""One rectangle, cut out as the plant looks from straight before it."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array
from ...core.views import Views, axes_toward
from ...scene.view_capture import ViewCapture
from .samples import Samples

SAMPLES = 8
QUAD = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]])


def single_plates(
    capture: ViewCapture, samples: Samples, suns: Views, side: int
) -> Iterator[tuple[Array, Array, Array]]:
    """The corners, UVs and alpha of a level plate, and of an upright one along the plant, as suits a hedge."""
    thinnest = np.linalg.eigh(np.cov(samples.points[:, :2].T, bias=True))[1][:, 0]
    sphere = suns.sphere
    views = Views.filling(sphere, axes_toward(np.array([(0.0, 0.0, 1.0), (*thinnest, 0.0)])), side)
    for (right, up, toward), alpha in zip(views.axes, capture.pictures(views, SAMPLES).coverage, strict=True):
        rows, columns = np.nonzero(alpha)
        if len(rows):
            low, high = np.array(
                [(columns.min() - 1, side - rows.max() - 2), (columns.max() + 2, side - rows.min() + 1)]
            )
            uv = ((low + QUAD * (high - low)) / side).clip(0, 1)
            middle = sphere.center + toward * np.median((samples.points - sphere.center) @ toward)
            yield middle + (2 * uv - 1) @ np.array([right, up]) * sphere.radius, uv, alpha
