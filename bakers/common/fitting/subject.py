"""A source as the fitting sees it: pictures from all round, its openings, and the sides where neighbours meet it.

All of it is in the source's natural axes, about the centre of its bounds, whose diagonal is 1.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from ....core.arrays import Array, distinct_rows, normalized
from ....core.errors import InputError
from ....core.groups import group_means, regions
from ....core.mesh import area_vectors
from ....core.raster import pixel_points, projection
from ....core.views import Views
from .frame import natural_axes
from .pictures import SIDES, Sides, both_sides, enclosed

LINES = normalized(
    np.array(sorted((line for line in product((1.0, 0.0, -1.0), repeat=3) if line > (0, 0, 0)), key=np.count_nonzero))
)
"""Through a cube's faces (X, Y and Z come first), edges and corners. Each is looked along from both ends."""
SIDE, THINNING = 102, 3
"""Of a silhouette, with an empty pixel all round. Depths are compared at every third pixel."""
MOST_TRIANGLES, CELLS = 40_000, 110
"""A denser source has its vertices merged on a grid, about as fine as the pictures."""
FLAT, FEWEST_PIXELS = 2e-3, 12
SECTION_DEPTH = 0.07
"""How far in from a contact its section is compared, and a slit is looked for."""
WIDEST_GAP = 0.95
SHELL = 0.22
SMALLEST_OPENING, NARROWEST_OPENING = 0.015, 0.075
"""As shares of the silhouette and of the diagonal. Smaller holes, as in a grate, are left to the alpha cut."""


class Contact(NamedTuple):
    """A side of the bounds where the piece ends flat, so that a neighbour can stand against it."""

    axis: int
    side: int
    pixels: Array
    """Where it does, in the depth map along that axis."""
    is_open: bool
    """The source has no face there."""


class Subject:
    axes: Array
    center: Array
    size: float
    half: Array
    """Of the bounds."""
    triangles: Array
    views: Views
    depth_views: Views
    sides: Sides
    masks: Array
    pixels: Array
    areas: Array
    weights: Array
    """Of each view. A sheet has no silhouette from its edge."""
    depths: Array
    openings: Array
    """In the three axes' silhouettes: a label from 1 for each window or doorway."""
    contacts: list[Contact]
    is_shell: bool
    """Much of its inside shows, as of a tent or a tube."""

    def __init__(self, triangles: Array) -> None:
        triangles = triangles[area_vectors(triangles).any(axis=1)]
        if not len(triangles):
            raise InputError("Its faces have no area, so there is no shape to fit. Give it a surface.")
        self.axes = natural_axes(triangles[:: len(triangles) // MOST_TRIANGLES + 1])
        turned = self.axes @ triangles.reshape(-1, 3).T
        low, high = turned.min(axis=1), turned.max(axis=1)
        self.center, self.size = (low + high) / 2, float(np.linalg.norm(high - low))
        self.half = (high - low) / 2 / self.size
        self.triangles = thinned(((turned.T - self.center) / self.size).reshape(-1, 3, 3))
        self._require_one_piece()
        box = np.array(list(product((-1, 1), repeat=3))) * self.half
        self.views = Views.tight(box, LINES, SIDE, 1 / (SIDE - 2))
        some = slice(THINNING // 2, None, THINNING)
        self.depth_views = replace(self.views, xs=self.views.xs[:, some], ys=self.views.ys[:, some])
        self.sides = both_sides(self.triangles, self.views)
        if self.sides.shows_back.sum() > 0.75 * np.isfinite(self.sides.depths).sum():  # It is inside out.
            self.triangles = self.triangles[:, ::-1]
            self.sides = both_sides(self.triangles, self.views)
        self.masks = np.isfinite(self.sides.depths[0])
        self.pixels = self.masks.sum(axis=(1, 2))
        self.projection, self.depth_projection = projection(self.views), projection(self.depth_views)
        self.areas = self.pixels / np.abs(np.linalg.det(self.projection[0]))
        if self.pixels.max() < FEWEST_PIXELS:
            raise InputError("Its faces are too thin or too far apart to show in a picture. Bake its parts one by one.")
        is_judged = self.areas > FLAT * self.areas.max()
        self.weights = is_judged / is_judged.sum()
        coarse = Sides(*(each[..., some, some] for each in self.sides))
        self.openings = self._openings()
        self.contacts = [found for at in product(range(3), range(2)) if (found := self._contact(*at, coarse))]
        self.is_shell = bool(self.sides.shows_back.sum() > SHELL * 2 * self.pixels.sum())
        # An inside that shows only for lack of a face that a neighbour hides need not be matched.
        is_matched = self.is_shell and not any(contact.is_open for contact in self.contacts)
        self.depths = np.where(coarse.shows_back & (not is_matched), -np.inf, coarse.depths)

    @property
    def is_sheet(self) -> bool:
        thinnest, middle, _ = np.sort(self.half)
        return bool(thinnest < FLAT / 2 and thinnest < 0.02 * middle)

    def flat_sides(self) -> Iterator[tuple[Array, float]]:
        """The large sides that are mostly one plane: the normal of each, and that plane's share."""
        for axis, side in product(np.flatnonzero(self.areas[:3] > 0.55 * self.areas[:3].max()), range(2)):
            depths = np.sort(self.depths[side, axis][np.isfinite(self.depths[side, axis])])
            level = np.searchsorted(depths, depths + 0.012) - np.arange(len(depths))
            if (share := level.max(initial=0) * THINNING**2 / self.pixels[axis]) > 0.45:
                yield np.eye(3)[axis] * SIDES[side], float(share)

    def to_source(self, points: Array) -> Array:
        return (points * self.size + self.center) @ self.axes

    def from_source(self, points: Array) -> Array:
        return (points @ self.axes.T - self.center) / self.size

    def _require_one_piece(self) -> None:
        """A stray object far off would leave the rest smaller than a pixel."""
        along = self.triangles[..., self.half.argmax()]
        order = np.argsort(along.min(axis=1))
        gaps: Array = along.min(axis=1)[order[1:]] - np.maximum.accumulate(along.max(axis=1)[order])[:-1]
        if (widest := float(gaps.max(initial=0))) > WIDEST_GAP:
            x, y, z = self.to_source(self.triangles[order[0 if 2 * gaps.argmax() + 2 < len(order) else -1], 0])
            raise InputError(
                f"Its parts are too far apart: faces at ({x:.4g}, {y:.4g}, {z:.4g}) from its origin lie "
                f"{widest * self.size:,.4g} m from the rest. Leave them out with --objects, or use --each object."
            )

    def _openings(self) -> Array:
        labels = regions(enclosed(self.masks[:3], self.views[:3]) & ~self.masks[:3])
        shares = np.bincount(labels.ravel(), np.repeat(1 / np.maximum(self.pixels[:3], 1), SIDE**2))
        is_kept = (shares >= SMALLEST_OPENING) & (np.arange(len(shares)) > 0)
        for label in np.flatnonzero(is_kept):
            view, row, column = np.nonzero(labels == label)
            extents = np.sort(np.ptp(pixel_points(self.views, view, row, column, 0.0 * row), axis=0))
            is_kept[label] = extents[1] >= NARROWEST_OPENING
        return (np.cumsum(is_kept) * is_kept)[labels]

    def _contact(self, axis: int, side: int, coarse: Sides) -> Contact | None:
        """A cut end keeps its section some way in. A ledge or a bulge, which nothing stands against, does not."""
        half, shows_back = self.half[axis], coarse.shows_back[side, axis]
        gaps, tolerance = half - coarse.depths[side, axis], contact_tolerance(half)
        points = self.triangles.reshape(-1, 3)
        rim = points[half - points[:, axis] * SIDES[side] <= tolerance]
        if self.is_sheet or not len(rim):
            return None
        matrix, offset = (each[axis, :2] for each in self.depth_projection)
        on_rim, places = rim @ matrix.T + offset, np.moveaxis(np.indices(gaps.shape)[::-1], 0, -1)
        hollow = shows_back & (gaps > tolerance) & ((places >= on_rim.min(0)) & (places <= on_rim.max(0))).all(axis=2)
        pixels, whole = hollow | (gaps <= tolerance), np.isfinite(gaps).sum()
        is_cut_end = pixels.sum() >= 0.5 * (pixels | (gaps < SECTION_DEPTH)).sum()
        # A floor ends in a strip from corner to corner, whatever hangs under it.
        is_slab_edge = axis < 2 and self.half[1 - axis] > 2 * self.half[2] and pixels.any(axis=0).mean() > 0.9
        least = ((0.03, 0.03), (0.03, 0.03), (0.3, 0.2))[axis][side]  # Nothing stands on a merlon, or hangs on a leg.
        if pixels.sum() <= least * whole or not (is_cut_end or is_slab_edge):
            return None
        return Contact(axis, side, pixels, bool(hollow.sum() > 0.7 * pixels.sum()))


def contact_tolerance(half_extent: float) -> float:
    return min(0.004, 0.2 * half_extent)


def thinned(triangles: Array) -> Array:
    """Few enough to draw quickly, by vertex clustering (Rossignac and Borrel, 1993)."""
    if len(triangles) <= MOST_TRIANGLES:
        return triangles
    points = triangles.reshape(-1, 3)
    low, extents = points.min(axis=0), np.ptp(points, axis=0)
    cells = np.round((points - low) / np.maximum(extents, extents.max() / 8) * CELLS).astype(np.int32)
    firsts, cell = distinct_rows(cells)
    corners = cell.reshape(-1, 3)
    corners = corners[(corners != corners[:, [1, 2, 0]]).all(axis=1)]
    return group_means(cell, points, np.ones(len(points)), len(firsts))[corners] if len(corners) else triangles
