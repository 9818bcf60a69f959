"""What every sky needs: the ray through a pixel, a panorama's UVs, and a mesh that the camera never leaves."""

import math

from ..functions import shader
from ..language import Float, Vec2, Vec3, Vec4, atan2, length, normalize, select, vec2
from ..material import Axes

SKY_REACH = 100_000.0
"""The `reach` of a mesh that follows the camera, in metres. Farther from its origin than this, engines may cull it."""


@shader
def view_ray(position: Vec3, eye: Vec4) -> Vec3:
    """The unit direction in which the camera sees a point."""
    return normalize(position * eye.w - eye.xyz)


@shader
def panorama_uv(direction: Vec3) -> Vec2:
    """Where a direction with Z up lies in Blender's panorama, whose top left is (0, 0)."""
    drop = atan2(length(vec2(direction.x, direction.y)), direction.z)
    # Some GPUs give no number for the angle of (0, 0), which is at the poles.
    return vec2(0.5 - atan2(direction.y, direction.x + 1e-12) / (2 * math.pi), drop / math.pi)


@shader
def around_camera(position: Vec3, eye: Vec4, view: Axes, lens: Vec4, share: Float) -> Vec3:
    """Put a sphere's vertex about the camera, at a share of the far plane's distance. The sky itself is at 0.98.

    Under an orthographic camera it stays where it is.
    """
    return select(eye.w, eye.xyz + normalize(position) * (length(view.z) * lens.w * share), position)
