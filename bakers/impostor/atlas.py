"""Where each frame lies in the atlas. The size need not be a multiple of the frames."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.sphere import Sphere
from ...core.views import Views
from ...shading.backends.arrays import evaluate
from .layouts import SCHEMES, view_basis
from .settings import Layout

TABLE_LEVELS = 8
"""Mip levels in the shader's table of alpha scales."""


def view_axes(directions: Array) -> Array:
    """(views, 3, 3): right, up and towards the camera."""
    return np.stack(list(evaluate(view_basis, {"toward": directions}).values()), axis=1).astype(np.float64)


@dataclass(frozen=True)
class Atlas:
    """Frames are numbered along the rows, from the top left. A texel belongs to the frame that holds its centre."""

    layout: Layout
    frames: int
    size: int

    @property
    def cell(self) -> float:
        """A frame's width in texels."""
        return self.size / self.frames

    @property
    def edges(self) -> Array:
        """The first texel of each column or row of frames, and the end of the last."""
        return np.ceil(np.arange(self.frames + 1) * self.size / self.frames - 0.5).astype(int)

    @property
    def aligned_levels(self) -> int:
        """The last mip level at which every frame still ends on a texel's edge."""
        cell, rest = divmod(self.size, self.frames)
        return 0 if rest else (cell & -cell).bit_length() - 1

    @property
    def last_level(self) -> int:
        """The last mip level at which a frame, read without its neighbours, still has a few texels."""
        aligned = min(self.aligned_levels, int(np.log2(self.cell / 4)))
        return min(max(aligned, int(np.log2(self.cell / 8))), TABLE_LEVELS - 1)

    def with_gutter(self, sphere: Sphere) -> Sphere:
        """The sphere to bake, so that a frame's outermost texels are empty. Rounding moves some of those inwards."""
        gutter = 1 + float(abs(self.edges - np.arange(self.frames + 1) * self.cell).max())
        return Sphere(sphere.center, sphere.radius * self.cell / (self.cell - 2 * gutter))

    def directions(self) -> Array:
        rows, columns = np.divmod(np.arange(self.frames**2), self.frames)
        cells = np.stack([columns, rows], axis=1)
        return evaluate(SCHEMES[self.layout].direction, {"cell": cells, "frames": self.frames})["result"]

    def views(self, sphere: Sphere) -> Views:
        """One view a frame, whose pixels are its texels. Narrower frames have a spare column or row."""
        texels = self.edges[:-1, None] + np.arange(np.diff(self.edges).max())
        centers = ((texels + 0.5) / self.cell - np.arange(self.frames)[:, None]) * 2 - 1
        rows, columns = np.divmod(np.arange(self.frames**2), self.frames)
        return Views(sphere, view_axes(self.directions()), centers[columns], -centers[rows])

    def frame(self, pixels: Array, index: int) -> Array:
        """A frame's part of an atlas, not copied."""
        (row, column), edges = divmod(index, self.frames), self.edges
        return pixels[edges[row] : edges[row + 1], edges[column] : edges[column + 1]]

    def blend(self, directions: Array) -> tuple[Array, Array]:
        """For each view, the frames that the shader blends, and their shares."""
        *cells, shares = evaluate(SCHEMES[self.layout].nearest, {"view": directions, "frames": self.frames}).values()
        return (np.stack(cells, axis=1) @ [1, self.frames]).round().astype(int), shares
