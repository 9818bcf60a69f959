"""Which corner of the source each corner of the proxy takes its data from, and so moves with."""

import numpy as np

from ...core.arrays import Array
from ...core.groups import group_argmax
from .samples import Samples


def leaders(corners: Array, of_sample: Array, samples: Samples, source: Array) -> tuple[Array, Array]:
    """A triangle and its corner: the nearest, among the triangles that each plate stands for."""
    distances = np.linalg.norm(corners[of_sample] - samples.points[:, None], axis=2)
    nearest = np.stack([group_argmax(of_sample, -each, len(corners)) for each in distances.T], axis=1)
    triangles = samples.triangles[nearest]
    return triangles, np.linalg.norm(source[triangles] - corners[:, :, None], axis=3).argmin(axis=2)
