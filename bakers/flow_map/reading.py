"""A flow map on disk, as plain velocities."""

from ...core.arrays import Array
from ...core.texture import to_floats
from ...shading.library.flow import STILL, SWING
from ..stored import Stored


def velocities(stored: Stored) -> Array:
    """At the texels, as X + iY in m/s."""
    shares = (to_floats(stored.baked.textures["flow"].pixels[..., :2]) - STILL) / SWING
    shares[abs(shares) < 1e-3] = 0
    top = stored.baked.shader["top_speed"] / stored.target.conventions.units_per_metre
    return (shares[..., 0] + 1j * shares[..., 1]) * top
