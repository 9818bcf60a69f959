"""The head's axes, and the values that tell the shader of them."""

from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import target_matrix
from ...core.targets import Target


class Mirror(NamedTuple):
    """The line of the points whose dot product with (u, v) is `offset`. V runs down, as in the shader."""

    u: float
    v: float
    offset: float


NO_MIRROR = Mirror(0.0, 0.0, 0.0)


def usual_forward(up: Array) -> Array:
    """Blender's -Y, or for a model that lies on its back, what was +Z with Y up."""
    return np.array([0.0, -1.0, 0.0] if abs(up[1]) < 0.9 else [0.0, 0.0, np.sign(up[1])])


def frame_of(forward: Array, up: Array) -> Array:
    """Rows: the character's left, forward and up."""
    up = normalized(up)
    left = normalized(np.cross(up, forward))
    return np.array([left, np.cross(left, up), up])


def shader_values(frame: Array, mirror: Mirror, is_from_left: bool, target: Target) -> dict[str, Any]:
    """`is_from_left` is the side of the light that red and green are for. A cross product turns with the axes."""
    turned = target_matrix(target) / target.conventions.units_per_metre
    side = np.sign(np.linalg.det(turned)) * (1 if is_from_left else -1)
    forward, up = np.round(frame[1:] @ turned, 6)
    return {"rest_forward": forward, "rest_up": up, "face_mirror": np.round([*mirror, side], 6)}
