"""meshoptimizer's two simplifiers, where the extra `benchmarks` is installed."""

import importlib
from importlib.util import find_spec

import numpy as np

from bakehouse.bakers.common.fitting.low import welded
from bakehouse.core.arrays import Array
from bakehouse.core.mesh import Mesh

SIMPLIFIERS = (
    {"meshoptimizer": "simplify", "meshoptimizer sloppy": "simplify_sloppy"} if find_spec("meshoptimizer") else {}
)


def simplified(name: str, corners: Array, counts: range | list[int]) -> list[Mesh]:
    """To these counts of triangles, which it may stop above. Positions are welded, so that no seam holds it back."""
    simplify, (positions, triangles) = (
        getattr(importlib.import_module("meshoptimizer"), SIMPLIFIERS[name]),
        welded(corners),
    )
    positions, indices, found = positions.astype(np.float32), triangles.astype(np.uint32).ravel(), {}
    for count in counts:
        out = np.zeros_like(indices)
        if kept := simplify(out, indices, positions, target_index_count=min(3 * count, len(out)), target_error=1.0):
            found[kept] = Mesh(positions, out[:kept].reshape(-1, 3).astype(int))
    return list(found.values())
