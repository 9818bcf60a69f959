"""The ground that takes the shadow, and the capsules as a mesh."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array, normalized
from ...core.domes import sphere_mesh
from ...core.mesh import Mesh, halved
from ...core.skin import Skin
from ...core.views import axes_toward
from .shapes import Capsules
from .subject import is_rigged

LONGEST_SHADOW, LIFT = 2.5, 0.002
"""As shares of the model's height, and of its size."""
SEGMENTS, RINGS = 16, 9
"""An odd count of rings leaves a band round the middle, which becomes the tube."""
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def ground_under(points: Array) -> Mesh:
    low, high = points.min(axis=0), points.max(axis=0)
    half = 0.75 * np.linalg.norm((high - low)[:2]) + LONGEST_SHADOW * (high - low)[2]
    return level_square(np.append((low + high)[:2] / 2, low[2] + LIFT * (high - low).max()), float(half))


def level_square(center: Array, half: float) -> Mesh:
    positions, triangles = center + np.pad(2 * SQUARE - 1, ((0, 0), (0, 1))) * half, halved(np.arange(4)[None])
    return Mesh(positions, triangles, {"UVMap": SQUARE[triangles]}, np.tile(np.float32((0, 0, 1)), (2, 3, 1)))


def proxy_of(capsules: Capsules, skin: Skin) -> Mesh:
    """On the model's whole skeleton, so that its clips play."""
    ball = sphere_mesh(1.0, SEGMENTS, RINGS)
    axes = normalized(capsules.ends[:, 1] - capsules.ends[:, 0] + (0, 0, 1e-9))
    normals = ball.positions @ axes_toward(axes)
    positions = capsules.ends[:, (ball.positions[:, 2] > 0).astype(int)] + normals * capsules.radii[:, None, None]
    triangles = (ball.triangles + len(ball.positions) * np.arange(len(axes))[:, None, None]).reshape(-1, 3)
    joints = np.repeat(capsules.bones, len(ball.positions))[:, None]
    own = replace(skin, joints=joints, weights=np.ones(joints.shape, np.float32)) if is_rigged(skin) else None
    normals = normals.reshape(-1, 3).astype(np.float32)
    return Mesh(positions.reshape(-1, 3), triangles, normals=normals[triangles], skin=own)
