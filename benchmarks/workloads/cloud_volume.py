"""A knot of more and more triangles."""

from pathlib import Path

import numpy as np

from bakehouse.core.arrays import normalized
from bakehouse.core.mesh import Mesh, halved
from bakehouse.scene import meshes
from benchmarks.workloads import Size, Work
from benchmarks.workloads._outdoors import add


def build(size: Size, _folder: Path) -> Work:
    along, around = size.pick((100, 10), (500, 50), (2000, 125))
    angles = np.arange(along) * (2 * np.pi / along)
    ring = (2 + np.cos(3 * angles)) * np.exp(2j * angles)
    spine = np.column_stack([ring.real, ring.imag, np.sin(3 * angles)])
    ahead = normalized(np.roll(spine, -1, axis=0) - spine)
    aside, turns = normalized(np.cross(ahead, (0, 0, 1))), np.arange(around)[:, None, None] * (2 * np.pi / around)
    points = spine + 0.6 * (np.cos(turns) * aside + np.sin(turns) * np.cross(ahead, aside))
    first = np.arange(along * around).reshape(around, along)
    quads = np.dstack([np.roll(first, shift, (0, 1)) for shift in ((0, 0), (1, 0), (1, 1), (0, 1))]).reshape(-1, 4)
    add("Knot", meshes.to_blender(Mesh(10 * points.reshape(-1, 3), halved(quads)), "Knot"))
    return Work(f"A knot of {2 * len(quads):,} triangles")
