"""Each plate's place in the cut-out."""

import numpy as np

from ...core.arrays import Array
from ...core.mesh import Mesh, triangle_areas
from ..common.fitting.low import UV, Low
from ..common.fitting.packing import packed


def laid_out(corners: Array, side: int) -> Array:
    """UVs. Two plates of like size are bent into one rectangle, which packs twice as tightly as triangles do.

    They need no gutter between them: the carving sees what both read.
    """
    legs = np.log(np.linalg.norm(corners[:, 1:] - corners[:, :1], axis=2))
    legs += (np.log(2 * triangle_areas(corners)) - legs.sum(axis=1))[:, None] / 2
    places = np.argsort(np.lexsort([legs[:, 1], np.round(legs[:, 0] * 4)]))
    charts, is_second = places // 2, (places % 2)[:, None, None]
    sizes = np.exp(np.stack([np.bincount(charts, each) / np.bincount(charts) for each in legs.T], axis=1))
    flat = abs(is_second - np.eye(3, 2, -1)) * sizes[charts, None]
    triangles = np.arange(3 * len(corners)).reshape(-1, 3)
    low = Low(Mesh(corners.reshape(-1, 3), triangles, {UV: flat}), charts, triangles.size)
    return packed([low], side)[0].uvs[UV]
