"""Makes both sides of a seam read alike under bilinear filtering, by the least change to their texels.

The least-squares idea is Iwanicki's ("Lighting Technology of The Last of Us", 2013).
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.edges import following, twins_of
from ...core.groups import group_sums
from ...core.mesh import Mesh
from ...core.raster import runs
from .texels import Texels, in_texels
from .welding import smooth_numbers

ROUNDS = 24
CREASE = 0.3
"""The cosine between the faces under the texels on either side."""
HIDDEN_GIVE = 2.0
LEAST_KEPT = 0.25
"""Of a texel's light. Where a shadow's edge crosses a seam, it would otherwise get black specks."""


class Seams(NamedTuple):
    """Points where a smooth surface, of one object or of two, passes from one chart to another."""

    uv: Array
    """(points, 2 sides, 2)."""
    triangles: Array
    """(points, 2 sides)."""


def seams_of(mesh: Mesh, uv: Array, size: int) -> Seams:
    twins = twins_of(smooth_numbers(mesh))
    edges, flat = np.flatnonzero(twins > np.arange(len(twins))), uv.reshape(-1, 2).astype(np.float64)
    starts = flat[np.stack([edges, following(twins[edges])], axis=1)]
    ends = flat[np.stack([following(edges), twins[edges]], axis=1)]
    is_split = np.maximum(*(np.abs(each[:, 0] - each[:, 1]).max(axis=1) for each in (starts, ends))) > 0.01 / size
    edges, starts, along = edges[is_split], starts[is_split], (ends - starts)[is_split]
    counts = np.ceil(2 * size * np.linalg.norm(along, axis=2).max(axis=1)).astype(np.int64)
    which, step = runs(np.zeros_like(counts), counts)
    points = starts[which] + along[which] * ((step + 0.5) / counts[which])[:, None, None]
    return Seams(points, np.stack([edges, twins[edges]], axis=1)[which] // 3)


def without_creases(seams: Seams, texels: Texels, faces: Array) -> Seams:
    """An edge that is rounded within a texel, such as a plate's rim, is as good as hard, and the light jumps there.

    `faces` are the triangles' own normals.
    """
    places, weights = taps(seams.uv, texels.size)
    found = np.searchsorted(texels.places, places).clip(0, len(texels.places) - 1)
    shares, under = weights * (texels.places[found] == places), faces[texels.points.triangle[found]]
    normals = normalized(np.einsum("nsk,nskc->nsc", shares, under))
    is_gentle = dots(normals[:, 0], normals[:, 1]) > CREASE
    return Seams(seams.uv[is_gentle], seams.triangles[is_gentle])


def taps(uv: Array, size: int) -> tuple[Array, Array]:
    """The four texels of each bilinear read, as flat indices on a new last axis, and their weights."""
    at = in_texels(uv, size)[..., None, :] - 0.5
    corners = np.floor(at) + np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
    places = corners.astype(np.int64).clip(0, size - 1) @ np.array([1, size])
    return places, (1 - np.abs(at - corners)).prod(axis=-1).astype(np.float32)


def mended(image: Array, seams: Seams, is_hidden: Array) -> Array:
    """`is_hidden` is an image of the texels inside other pieces, which give way first."""
    if not len(seams.uv):
        return image
    places, weights = taps(seams.uv, len(image))
    used, columns = np.unique(places, return_inverse=True)
    columns, weights = columns.reshape(-1, 8), (weights * np.float32([[1], [-1]])).reshape(-1, 8)
    pixels = image.reshape(-1, 3).copy()
    values = pixels[used]
    # A texel gives way by its own brightness, so a dark one is not blown out for the sake of a bright one.
    give = values.mean(axis=1) + 1e-3 * float(values.mean()) + 1e-20
    give += is_hidden.ravel()[used] * HIDDEN_GIVE * (give + float(values.mean()))
    loads = np.bincount(columns.ravel(), np.abs(weights).ravel(), len(used)).clip(1e-6)
    shares = weights * (give / loads)[columns] / np.einsum("nk,nk->n", np.abs(weights), give[columns])[:, None]
    least = values * np.float32(LEAST_KEPT) * ~is_hidden.ravel()[used, None]
    for _ in range(ROUNDS):
        _relax(values, columns, weights, shares.astype(np.float32), least)
    pixels[used] = values
    return pixels.reshape(image.shape)


def _relax(values: Array, columns: Array, weights: Array, shares: Array, least: Array) -> None:
    """One round of the simultaneous algebraic reconstruction, over-relaxed."""
    gaps = (weights[:, None] @ values.take(columns, axis=0))[:, 0]
    values -= 1.8 * group_sums(columns.ravel(), (shares[..., None] * gaps[:, None]).reshape(-1, 3), len(values))
    np.maximum(values, least, out=values)
