"""Standing stones of more and more triangles, cut and simulated."""

from pathlib import Path

import bpy
import numpy as np

from bakehouse.scene import meshes
from benchmarks.workloads import Size, Work


def add_stone(rings: int) -> None:
    """A lumpy ring that stands on its rim, with UVs: 4 * rings² triangles."""
    bpy.ops.mesh.primitive_torus_add(major_segments=2 * rings, minor_segments=rings, minor_radius=0.5)
    data, random = bpy.context.object.data, np.random.default_rng(3)
    points = meshes.positions(data)[:, [2, 0, 1]]
    octaves = (0, 1, 1, 2, 3, 4)
    lumps = sum(np.sin(points @ random.normal(0, 2**octave, (3, 3)) + octave) / 2.5**octave for octave in octaves)
    meshes.write(data.vertices, "co", points + 0.06 * lumps)
    data.shade_smooth()


def build(size: Size, _folder: Path) -> Work:
    rings = size.pick(16, 71, 224)
    add_stone(rings)
    return Work(f"A stone of {4 * rings**2:,} triangles, in 60 shards")
