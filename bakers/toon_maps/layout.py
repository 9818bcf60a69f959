"""Where each triangle lies in the maps.

The first UVs serve if each texel then has one meaning. Often they do not: every material has the whole square, all
strands of hair share one strip, or there are none. Then each piece gets a rectangle of its own.
"""

import math
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.mesh import Mesh
from ...core.tangents import uv_areas
from ..common.characters.probing import Prober, middles
from ..common.characters.roles import Role
from .highlight import Scalp
from .parts import Piece, is_tiled, piece_labels
from .texels import owners_of, points_at, texels_at

TRIAL_SIZE = 256
MOST_ASTRAY = 0.01
"""The share of a piece that may find another's texel."""
LEAST_HAIR = 0.02
"""The share of the square that hair needs for its streaks."""
GUTTER = 1 / 96
SWATCH, SHEET, HAIR = 1.0, 16.0, 64.0
"""What each takes of the maps."""


class Sheet(NamedTuple):
    triangles: Array
    uv: Array
    weight: float


class Rectangle(NamedTuple):
    left: float
    bottom: float
    width: float
    height: float

    def cut(self, share: float) -> tuple["Rectangle", "Rectangle"]:
        """Across its longer side."""
        left, bottom, width, height = self
        if width >= height:
            first = width * share
            return Rectangle(left, bottom, first, height), Rectangle(left + first, bottom, width - first, height)
        first = height * share
        return Rectangle(left, bottom, width, first), Rectangle(left, bottom + first, width, height - first)

    def inset(self) -> "Rectangle":
        x, y = min(GUTTER, self.width / 5), min(GUTTER, self.height / 5)
        return Rectangle(self.left + x, self.bottom + y, self.width - 2 * x, self.height - 2 * y)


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


def _fits(mesh: Mesh, uv: Array, piece: Piece) -> bool:
    """Whether its own UVs could hold it, were it alone."""
    if not np.isfinite(uv[piece.triangles]).all() or is_tiled(mesh, piece.triangles, piece.look):
        return False
    if piece.role != Role.HAIR and (piece.is_plain or (piece.reads_image and not piece.look.layer)):
        return True
    return _overlapping_share(mesh, uv, piece) <= 2 * MOST_ASTRAY


def _overlapping_share(mesh: Mesh, uv: Array, piece: Piece) -> float:
    """Of its points: those whose texel stands for a far part of it."""
    own: Array = uv[piece.triangles]
    filling, at = _filling(own, own), texels_at(_filling(piece.points.between(uv), own), TRIAL_SIZE)
    owners: Array = owners_of(filling, TRIAL_SIZE)[at]
    held: Array = np.flatnonzero(owners >= 0)
    alone = replace(mesh, triangles=mesh.triangles[piece.triangles])
    found = points_at(alone, filling, owners[held], at[held], TRIAL_SIZE).positions
    misses: Array = np.linalg.norm(found - piece.points.positions[held], axis=1)
    return np.count_nonzero(misses > 0.05 * math.sqrt(piece.area)) / len(at)


def _filling(uv: Array, corners: Array) -> Array:
    """Moved and stretched as these corners must be, to fill the square. Along an axis where they are flat, 1/2."""
    low: Array = corners.min(axis=(0, 1))
    spread: Array = np.ptp(corners, axis=(0, 1))
    shares: Array = (uv - low) / np.maximum(spread, 1e-6)
    return np.where(spread > 1e-6, shares, 0.5)


def _are_apart(uv: Array, pieces: list[Piece]) -> bool:
    hair = [float(np.abs(uv_areas(uv[each.triangles])).sum()) for each in pieces if each.role == Role.HAIR]
    if uv.min() < -1e-3 or uv.max() > 1.001 or (hair and sum(hair) < LEAST_HAIR):
        return False
    labels: Array = np.append(piece_labels(pieces), -1)[owners_of(uv, 4 * TRIAL_SIZE)]
    found = (labels[texels_at(piece.points.between(uv), 4 * TRIAL_SIZE)] for piece in pieces)
    return all(np.mean(~np.isin(each, (-1, index))) <= MOST_ASTRAY for index, each in enumerate(found))


def _round_scalp(mesh: Mesh, triangles: Array, scalp: Scalp, weight: float) -> list[Sheet]:
    """By direction, which is all that the shine depends on near the scalp. Strands may then overlap freely."""
    corners: Array = mesh.positions[mesh.triangles[triangles]]
    turn, elevation = scalp.angles(corners)
    uv: Array = np.stack([_unwound(turn), elevation], axis=-1)
    is_near: Array = scalp.nearness(corners).mean(axis=1) > 0.5
    layers = ((is_near, weight), (~is_near, weight / 8))
    return [Sheet(triangles[chosen], uv[chosen], share) for chosen, share in layers if chosen.any()]


def _unwound(turns: Array) -> Array:
    """A triangle across the seam at the back stays whole."""
    is_across: Array = np.ptp(turns, axis=1, keepdims=True) > 0.5
    return np.where(np.logical_and(is_across, turns < 0), turns + 1, turns)


def _swatches(mesh: Mesh, piece: Piece, prober: Prober) -> list[Sheet]:
    """One point for each of its parts."""
    if len(piece.colors) == 1:
        return [Sheet(piece.triangles, np.zeros((1, 3, 2)), SWATCH)]
    ids = piece.ids(prober.at(middles(mesh, piece.triangles)).color)
    return [Sheet(piece.triangles[ids == each], np.zeros((1, 3, 2)), SWATCH) for each in np.unique(ids)]


def _packed(sheets: list[Sheet], count: int) -> Array:
    uvs = np.zeros((count, 3, 2), np.float32)
    for sheet, place in zip(sheets, _divided([each.weight for each in sheets], Rectangle(0, 0, 1, 1)), strict=True):
        left, bottom, width, height = place.inset()
        stretched: Array = _filling(sheet.uv, sheet.uv) * np.array([width, height])
        uvs[sheet.triangles] = stretched + np.array([left, bottom])
    return uvs


def _divided(weights: list[float], whole: Rectangle) -> list[Rectangle]:
    """A rectangle for each weight, by cutting them into two sets of about one weight."""
    if len(weights) == 1:
        return [whole]
    shares = [each / sum(weights) for each in accumulate(weights[:-1])]
    cut = min(range(len(shares)), key=lambda index: abs(shares[index] - 0.5))
    first, second = whole.cut(shares[cut])
    return _divided(weights[: cut + 1], first) + _divided(weights[cut + 1 :], second)
