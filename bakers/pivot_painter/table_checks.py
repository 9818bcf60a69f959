"""Holds the tables that the wind does not test against the geometry of the elements that they describe."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.baked import blender_matrix
from ...core.errors import InputError
from ...core.findings import Finding
from ...core.mesh import Mesh
from ...shading.library.pivots import INDEX_BIAS, LEVELS
from ...shading.library.wind import CURVES, SHEARS, TURNS
from ..common.plants.motion import BLADE_GIVE
from ..common.plants.skeleton import Skeleton
from ..stored import Stored
from .textures import LENGTH_STEP, LENGTH_STEPS

SQUARE = 0.03
"""What bytes may do to the cosine between two axes."""


class Tables:
    """In Blender's axes and in metres. Each test gives the elements that are wrong."""

    def __init__(self, stored: Stored, mesh: Mesh, skeleton: Skeleton) -> None:
        self.stored, self.skeleton = stored, skeleton
        self.offsets = mesh.positions[mesh.triangles] - skeleton.pivots[skeleton.of_triangle, None]
        self.spans = skeleton.spans(mesh)
        self.slack = 0.012 * self.spans + 0.0017 * np.abs(skeleton.pivots).max(axis=1) + 1e-6
        """What bytes do to an axis, and half floats to a pivot."""
        self.randoms = np.random.default_rng(stored.seed).random(skeleton.count)

    def hold(self) -> Finding:
        tried = []
        for role, is_wrong in self._tests():
            if is_wrong.any():
                return Finding("tables", False, f"{role} does not fit {is_wrong.sum():,} of {len(is_wrong):,} elements")
            tried.append(role)
        return Finding("tables", True, f"the texels of {', '.join(tried)} fit their elements")

    def wrong_lengths(self, role: str) -> Array:
        """An axis's alpha counts the steps to the element's end."""
        reach = self._extent(self._axes(role))[1].clip(0, LENGTH_STEP * LENGTH_STEPS)
        stated = self._rows(role)[:, 3] * (LENGTH_STEPS / 255) * LENGTH_STEP
        return abs(stated - reach) > 1.6 * LENGTH_STEP + self.slack

    def _tests(self) -> Iterator[tuple[str, Array]]:
        settings, frame = self.stored.settings, [self.skeleton.axes]
        yield "motion", self._wrong_motion()
        for role in ("axis_y", "axis_z") if settings.other_axes else ():
            frame.append(self._axes(role))
            lengths = np.linalg.norm(self._rows(role)[:, :3] / 127.5 - 1, axis=1)
            turned = frame[1] if len(frame) == 2 else np.cross(frame[0], frame[1])
            is_askew = np.maximum(abs(dots(frame[0], frame[-1])), np.linalg.norm(turned - frame[-1], axis=1)) > SQUARE
            yield role, is_askew | (abs(lengths - 1) > SQUARE) | self.wrong_lengths(role)
        if settings.bounding_box:
            yield from self._boxes(frame)
        if settings.details:
            yield "details", self._wrong_details()

    def _wrong_motion(self) -> Array:
        (length, gait, give, level), skeleton = self._rows("motion").T, self.skeleton
        fits = (abs(length - self._extent(skeleton.axes)[1].clip(0)) <= self.slack) & (level == skeleton.levels)
        fits &= np.isin(gait, (TURNS, CURVES, SHEARS)) & (give >= 0) & (give <= 1.01 * BLADE_GIVE)
        return ~fits | (skeleton.is_still != (give == 0))

    def _boxes(self, frame: list[Array]) -> Iterator[tuple[str, Array]]:
        """Along the axes that the bake holds. The box must hold its element in any case."""
        unit, labels, slack = self.stored.target.conventions.units_per_metre, self.skeleton.of_triangle, 2 * self.slack
        sizes, centers = self._rows("box_size"), self._rows("box_center")
        middles = centers[:, :3] @ blender_matrix(self.stored.target) - self.skeleton.pivots
        diameters, fits = np.linalg.norm(sizes[:, :3], axis=1) / unit, sizes[:, 3] == 1
        radii = self.skeleton.farthest(np.linalg.norm(self.offsets - middles[labels, None], axis=-1))
        is_centered = (abs(centers[:, 3] / unit - diameters) <= slack) & (radii <= diameters / 2 + slack)
        for axes, size in zip(frame, sizes.T / unit, strict=False):
            low, high = self._extent(axes)
            fits &= abs(high - low - size) <= slack
            is_centered &= abs((low + high) / 2 - dots(middles, axes)) <= slack
        yield "box_size", ~fits
        yield "box_center", ~is_centered

    def _wrong_details(self) -> Array:
        rows, levels = self._rows("details"), self.skeleton.levels
        wanted = np.stack([levels, self.randoms, levels / (LEVELS - 1)], axis=1)
        orders = np.sort(rows[:, 3].astype(np.float16).view(np.uint16).astype(int) - INDEX_BIAS)
        return ~(abs(rows[:, :3] - wanted) < 1e-3).all(axis=1) | (orders != np.arange(len(orders)))

    def _rows(self, role: str) -> Array:
        textures = self.stored.baked.textures
        if role not in textures or textures[role].pixels.shape != textures["position"].pixels.shape:
            raise InputError(f"{self.stored.name} has no {role} table of its pivots' size. Bake again.")
        return np.nan_to_num(textures[role].pixels.reshape(-1, 4)[: self.skeleton.count]).astype(np.float64)

    def _axes(self, role: str) -> Array:
        return normalized((self._rows(role)[:, :3] - 127.5) @ blender_matrix(self.stored.target))

    def _extent(self, axes: Array) -> tuple[Array, Array]:
        along = np.einsum("tcj,tj->tc", self.offsets, axes[self.skeleton.of_triangle])
        return -self.skeleton.farthest(-along), self.skeleton.farthest(along)
