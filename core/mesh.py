"""A triangle mesh that a baker makes."""

from dataclasses import dataclass, replace

import numpy as np

from .arrays import Array


@dataclass(frozen=True)
class Mesh:
    """Indexed triangles. UVs are per vertex, with V up."""

    positions: Array
    triangles: Array
    uvs: tuple[Array, ...] = ()
    reach: float = 0.0
    """How far past its bounds the vertex shader may move it. Engines cull by the bounds."""

    def transformed(self, matrix: Array) -> "Mesh":
        """By a rotation or reflection and a uniform scale, applied to row vectors. Triangles keep their order."""
        return replace(self, positions=self.positions @ matrix, reach=self.reach * float(np.linalg.norm(matrix[0])))
