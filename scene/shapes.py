"""The shapes that one mesh takes from sample to sample."""

import bisect
import copy
from typing import Any, NamedTuple, Self

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.motion import Shape
from ..core.spool import Spool, Ticket
from . import meshes
from .digest import digest

MOST_BYTES = 16 << 30
"""Of all the shapes of a source, in its temporary file."""


class _Kept(NamedTuple):
    points: Ticket
    triangles: Ticket | None
    """None for those of the first shape."""


class ShapeTrack:
    """Only the first shape and the latest are in memory. A mesh that turns out never to change costs nothing more."""

    def __init__(self, name: str, first: Any, spool: Spool, count: int) -> None:
        self.name, self.spool, self.count = name, spool, count
        self.points, self.corners = self._finite(meshes.positions(first)), meshes.corner_vertices(first)
        self.loose = _loose(self.points, self.corners)
        self.first = Shape(self._on_faces(self.points), _triangles(first))
        self.digest = digest(self.points, self.corners)
        self.starts: list[int] = []
        self.kept: list[_Kept] = []
        self.faces: Ticket | None = None
        self.loaded: dict[Ticket | None, Array] = {None: self.first.triangles}

    def forked(self, name: str) -> Self:
        """For another object that starts with the same mesh. They share its arrays, which are never written to."""
        other = copy.copy(self)
        other.name, other.starts, other.kept = name, list(self.starts), list(self.kept)
        return other

    @property
    def is_rigid(self) -> bool:
        return not self.kept

    def add(self, sample: int, mesh: Any, read: dict[int, Any]) -> None:
        """`read` holds what was read at this sample, since instances share meshes."""
        if mesh.as_pointer() not in read:
            read[mesh.as_pointer()] = _points_and_corners(mesh)
        points, corners = read[mesh.as_pointer()]
        has_same_faces = np.array_equal(corners, self.corners)
        if has_same_faces and np.array_equal(points, self.points):
            return
        if not has_same_faces:
            self.faces = self.spool.put(_triangles(mesh))
        self.points, self.corners = self._finite(points), corners
        if not has_same_faces or len(points) != len(self.loose):
            self.loose = _loose(points, corners)
        self.starts.append(sample)
        self.kept.append(_Kept(self.spool.put(self._on_faces(points)), self.faces))
        self.digest = digest(self.digest, sample, np.round(points, 5), None if has_same_faces else corners)
        expected = self.spool.size * self.count // (sample + 1) if len(self.kept) > 2 else 0
        if max(self.spool.size, expected) > MOST_BYTES:
            raise InputError(
                f"{self.name!r} and what else deforms would take over {MOST_BYTES >> 30} GB in these frames. "
                "Use a lower LOD, or fewer frames."
            )

    def at(self, sample: int) -> Shape:
        place = bisect.bisect_right(self.starts, range(self.count)[sample]) - 1
        if place < 0:
            return self.first
        points, faces = self.kept[place]
        loaded = self.loaded
        if faces and faces not in loaded:
            loaded = self.loaded = {None: self.first.triangles, faces: self.spool.get(faces)}
        return Shape(self.spool.get(points), loaded[faces])

    def _on_faces(self, points: Array) -> Array:
        """Loose vertices do not render, so they must widen no bounds. They keep their numbers, on a face's corner."""
        if not (len(self.corners) and self.loose.any()):
            return points
        return np.where(self.loose[:, None], points[self.corners[0]], points)

    def _finite(self, points: Array) -> Array:
        if not np.isfinite(points).all():
            raise InputError(f"Object {self.name!r} has coordinates that are not numbers. Delete those vertices.")
        return points


def _points_and_corners(mesh: Any) -> tuple[Array, Array]:
    return meshes.positions(mesh) if mesh.vertices else np.empty((0, 3), np.float32), meshes.corner_vertices(mesh)


def _loose(points: Array, corners: Array) -> Array:
    return np.bincount(corners, minlength=len(points)) == 0


def _triangles(mesh: Any) -> Array:
    return meshes.read(mesh.loop_triangles, "vertices", 3, np.int32)
