"""Between floats and what a texture holds: bytes, 16-bit integers or half floats."""

import numpy as np

from ...core.arrays import Array
from ...core.texture import full_scale

SLACK = 1e-6
"""More than the relative error of a short sum in float32, and less than the step between two stored ratios."""
TIE = 1 + 1e-12
"""A root that is exactly a storable value must not lose a step to the rounding of doubles."""
HALF = np.finfo(np.float16)
PAST_A_HALF = (1 << 42) - 1
"""The bits of a double's mantissa that a half float lacks."""


def rounded_down(roots: Array, like: Array) -> Array:
    """From doubles in 0-1 to the values at or below them that texels like these can hold, still as doubles."""
    scaled = roots * (full_scale(like) * TIE)
    if like.dtype.kind == "u":
        return np.floor(scaled, out=scaled)
    return (scaled.view(np.int64) & ~PAST_A_HALF).view(np.float64)


def widen(texels: Array, floats: Array) -> None:
    """Copy heights into floats or doubles. Halves are moved by their bits, since numpy converts them one by one."""
    if texels.dtype.kind == "u":
        floats[...] = texels
        return
    bits, kind = floats.view(f"u{floats.itemsize}"), np.finfo(floats.dtype)
    bits[...] = texels.view(np.uint16)
    bits <<= kind.nmant - HALF.nmant
    floats *= 2.0 ** (kind.maxexp - HALF.maxexp)
