"""Where each triangle lies in the maps.

The first UVs serve if each texel then has one meaning. Often they do not: every material has the whole square, all
strands of hair share one strip, or there are none. Then each piece gets a rectangle of its own.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, blocks, distinct_rows
from ...core.mesh import Mesh
from ...core.raster import covered_texels
from ...core.tangents import uv_areas
from ..common.characters.probing import Prober, middles
from ..common.characters.roles import Role
from ..common.fitting.texels import Points, barycentric
from .highlight import Scalp
from .parts import Piece, is_tiled

TRIAL_SIZE = 256
MOST_ASTRAY = 0.01
"""The share of a piece that may find another's texel."""
LEAST_HAIR = 0.02
"""The share of the square that hair needs for its streaks."""
MOST_LAYERS = 24
"""Of overlapping UVs that are drawn. Any more add nothing."""
GUTTER = 1 / 96
SWATCH, SHEET, HAIR = 1.0, 16.0, 64.0
"""What each takes of the maps."""


class Sheet(NamedTuple):
    triangles: Array
    uv: Array
    weight: float


def map_uvs(mesh: Mesh, pieces: list[Piece], scalp: Scalp | None, prober: Prober) -> Array | None:
    """(triangles, 3, 2), or None where the first UVs serve."""
    uv = next(iter(mesh.uvs.values()), None)
    fits = [uv is not None and _fits(mesh, uv, each) for each in pieces]
    if uv is not None and all(fits) and _are_apart(uv, pieces):
        return None
    hair = sum(each.area for each in pieces if each.role == Role.HAIR) + 1e-30
    sheets: list[Sheet] = []
    for piece, is_fit in zip(pieces, fits, strict=True):
        weight = max(HAIR * piece.area / hair, SHEET / 4) if piece.role == Role.HAIR else SHEET
        if uv is not None and is_fit and (piece.role == Role.HAIR or not piece.is_plain):
            sheets.append(Sheet(piece.triangles, uv[piece.triangles], weight))
        elif scalp and piece.role == Role.HAIR:
            sheets += _round_scalp(mesh, piece.triangles, scalp, weight)
        else:
            sheets += _swatches(mesh, piece, prober)
    return _packed(sorted(sheets, key=lambda each: -each.weight), len(mesh.triangles))


def owners_of(uv: Array, size: int) -> Array:
    """The triangle at each texel, flat, or -1. One too small for any takes the texel under its middle, if free."""
    owners = np.full(size * size, -1, np.int32)
    owners[texels_at(uv.mean(axis=1), size)] = np.arange(len(uv))
    distinct = distinct_rows(uv.astype(np.float32).reshape(len(uv), -1))[0]
    layers = float(np.abs(uv_areas(uv[distinct])).sum())
    drawn = distinct[:: int(layers / MOST_LAYERS) + 1]
    for some in blocks(len(drawn), int(len(drawn) / np.clip(layers * (size / 1024) ** 2, 1, 400)) + 1):
        triangle, row, column = covered_texels(uv[drawn[some]], size, size)
        owners[row * size + column] = drawn[some][triangle]
    return owners


def texels_at(uv: Array, size: int) -> Array:
    column, row = np.floor((uv * (1, -1) + (0, 1)) * size).astype(np.intp).clip(0, size - 1).T
    return row * size + column


def points_at(mesh: Mesh, uv: Array, triangles: Array, texels: Array, size: int) -> Points:
    """Each texel's centre on its triangle, or the triangle's middle where that misses it."""
    row, column = np.divmod(texels, size)
    shares = barycentric(uv.astype(np.float64), triangles, np.stack([column + 0.5, size - row - 0.5], axis=1) / size)
    shares[(shares.min(axis=1) < -1e-3) | (shares[:, 0] == 1)] = 1 / 3
    return Points(mesh, triangles, (shares * 0.997 + 0.001).astype(np.float32))  # A ray can slip through an edge.


def _fits(mesh: Mesh, uv: Array, piece: Piece) -> bool:
    """Whether its own UVs could hold it, were it alone."""
    own = uv[piece.triangles]
    if not np.isfinite(own).all() or is_tiled(mesh, piece.triangles, piece.look):
        return False
    if piece.role != Role.HAIR and (piece.is_plain or (piece.reads_image and not piece.look.layer)):
        return True
    low, extent = own.min(axis=(0, 1)), np.maximum(np.ptp(own, axis=(0, 1)), 1e-9)
    stretched = (own - low) / extent
    at = texels_at((piece.points.between(uv) - low) / extent, TRIAL_SIZE)
    owners = owners_of(stretched, TRIAL_SIZE)[at]
    alone = replace(mesh, triangles=mesh.triangles[piece.triangles])
    found = points_at(alone, stretched, owners[owners >= 0], at[owners >= 0], TRIAL_SIZE).positions
    misses = np.linalg.norm(found - piece.points.positions[owners >= 0], axis=1)
    return bool(np.sum(misses > 0.05 * np.sqrt(piece.area)) <= 2 * MOST_ASTRAY * len(at))


def _are_apart(uv: Array, pieces: list[Piece]) -> bool:
    hair = [np.abs(uv_areas(uv[each.triangles])).sum() for each in pieces if each.role == Role.HAIR]
    if uv.min() < -1e-3 or uv.max() > 1.001 or (hair and sum(hair) < LEAST_HAIR):
        return False
    labels = np.empty(len(uv), np.intp)
    for index, piece in enumerate(pieces):
        labels[piece.triangles] = index
    owners = owners_of(uv, 4 * TRIAL_SIZE)
    found = (owners[texels_at(piece.points.between(uv), 4 * TRIAL_SIZE)] for piece in pieces)
    return all(np.mean((each >= 0) & (labels[each] != index)) <= MOST_ASTRAY for index, each in enumerate(found))


def _round_scalp(mesh: Mesh, triangles: Array, scalp: Scalp, weight: float) -> list[Sheet]:
    """By direction, which is all that the shine depends on near the scalp. Strands may then overlap freely."""
    corners = mesh.positions[mesh.triangles[triangles]]
    turn, elevation = scalp.angles(corners)
    turn += (np.ptp(turn, axis=1, keepdims=True) > 0.5) & (turn < 0)
    uv, is_near = np.stack([turn, elevation], axis=-1), scalp.nearness(corners).mean(axis=1) > 0.5
    layers = ((is_near, weight), (~is_near, weight / 8))
    return [Sheet(triangles[chosen], uv[chosen], share) for chosen, share in layers if chosen.any()]


def _swatches(mesh: Mesh, piece: Piece, prober: Prober) -> list[Sheet]:
    """One point for each of its parts."""
    ids = np.zeros(len(piece.triangles), int)
    if len(piece.colors) > 1:
        ids = piece.ids(prober.at(middles(mesh, piece.triangles)).color)
    return [Sheet(piece.triangles[ids == each], np.zeros((1, 3, 2)), SWATCH) for each in np.unique(ids)]


def _packed(sheets: list[Sheet], count: int) -> Array:
    uvs = np.zeros((count, 3, 2), np.float32)
    places = _divided(np.array([each.weight for each in sheets]), np.zeros(2), np.ones(2))
    for sheet, (corner, extent) in zip(sheets, places, strict=True):
        margin, spread = np.minimum(GUTTER, extent / 5), np.ptp(sheet.uv, axis=(0, 1))
        shares = np.where(spread > 1e-6, (sheet.uv - sheet.uv.min(axis=(0, 1))) / np.maximum(spread, 1e-6), 0.5)
        uvs[sheet.triangles] = corner + margin + shares * (extent - 2 * margin)
    return uvs


def _divided(weights: Array, corner: Array, extent: Array) -> list[tuple[Array, Array]]:
    """A rectangle for each weight, by halving across the longer side."""
    if len(weights) == 1:
        return [(corner, extent)]
    shares = np.cumsum(weights)[:-1] / weights.sum()
    cut = int(np.abs(shares - 0.5).argmin())
    step = np.eye(2)[extent.argmax()] * extent
    first = _divided(weights[: cut + 1], corner, extent - step * (1 - shares[cut]))
    return first + _divided(weights[cut + 1 :], corner + step * shares[cut], extent - step * shares[cut])
