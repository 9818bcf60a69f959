"""Spreads what a cut leaves of a mismatch smoothly into the patch, which keeps its own detail.

This is the membrane of Pérez, Gangnet and Blake's Poisson image editing (2003), approximated on a pyramid. It leaves
the cut level, so that the slope there is the patch's own.
"""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array
from ...core.padding import doubled_rows, grown, summed_by_fours

MOST_TINT = 0.012
"""A larger mismatch of hue is between two things. Spread, the difference of mud from a leaf would turn mud purple."""
RELAXED_RINGS, RELAXATIONS = 3, 3
"""The pyramid is too coarse for the texels next to a cut, which are smoothed a few times more."""


def blend(patch: Array, under: Array, kept: Array, levels: Array, colors: Sequence[slice], joints: Array) -> None:
    """Change the patch where it is kept, so that it meets the planes under it.

    In each plane, the change fades over 2**levels texels. `colors` says which planes are red, green and blue.
    Where a cut runs within the mask `joints`, their mismatch is the mortar's, and is kept out of the bricks.
    """
    rings, covered = [], ~kept
    for _ in range(1 + RELAXED_RINGS):
        rings.append(np.flatnonzero(grown(covered, diagonal=False) & ~covered))
        covered.flat[rings[-1]] = True
    flat, shore = patch.reshape(len(patch), -1), rings[0]
    # Each texel beside the cut takes the mean mismatch of its neighbours across it.
    around = _around(shore, kept.shape)
    across = (~kept).take(around).astype(np.float32)
    mismatch = under.reshape(flat.shape).take(around, axis=1) - flat.take(around, axis=1)
    given: Array = (mismatch * across).sum(axis=1) / across.sum(axis=0)
    far = given.copy()
    for rgb in colors:
        far[rgb] = _faintly_tinted(given[rgb]) * ~joints.take(shore)
    change = _spread(far, shore, kept.shape, levels).reshape(flat.shape)
    change[:, shore] = given
    near = np.concatenate(rings[1:])
    around = _around(near, kept.shape)
    for _ in range(RELAXATIONS):
        change[:, near] = change.take(around, axis=1).sum(axis=1) / 4
    flat += change


def _faintly_tinted(rgb: Array) -> Array:
    grey = rgb.mean(axis=0)
    return grey + np.clip(rgb - grey, -MOST_TINT, MOST_TINT)


def _around(texels: Array, shape: tuple[int, ...]) -> Array:
    """The four neighbours of each texel, by flat index."""
    rows, columns = np.divmod(texels, shape[1])
    return np.ravel_multi_index((rows + np.c_[[-1, 1, 0, 0]], columns + np.c_[[0, 0, -1, 1]]), shape, mode="clip")


def _spread(values: Array, texels: Array, shape: tuple[int, ...], levels: Array) -> Array:
    """Planes that are near the values at these few texels, and fade away from them."""
    half = (shape[0] + 1) // 2, (shape[1] + 1) // 2
    rows, columns = np.divmod(texels, shape[1])
    cells, cell_of, counts = np.unique(rows // 2 * half[1] + columns // 2, return_inverse=True, return_counts=True)
    sums = np.zeros((len(values) + 1, half[0] * half[1]), np.float32)
    sums[:-1, cells] = [np.bincount(cell_of, each) / counts for each in values]
    sums[-1, cells] = 1
    sums = sums.reshape(-1, *half)
    return np.ascontiguousarray(_doubled(_filled(sums[:-1], sums[-1], levels - 1))[:, : shape[0], : shape[1]])


def _filled(sums: Array, known: Array, levels: Array) -> Array:
    """`sums` holds values times their share `known`. The rest of each texel comes from the next level."""
    if levels.max() <= 0:
        return sums
    coarse_known = _halved(known[None])[0]
    trust = np.minimum(coarse_known, 1)
    coarse = _filled(_halved(sums) * (trust / np.maximum(coarse_known, 1e-9)), trust, levels - 1)
    filled = _doubled(coarse * (levels > 0)[:, None, None])[:, : known.shape[0], : known.shape[1]]
    filled *= 1 - known
    filled += sums
    return filled


def _halved(planes: Array) -> Array:
    return np.moveaxis(summed_by_fours(np.moveaxis(planes, 0, -1)), -1, 0)


def _doubled(planes: Array) -> Array:
    """Bilinear."""
    return doubled_rows(doubled_rows(planes.T).swapaxes(0, 1)).transpose(2, 0, 1)
