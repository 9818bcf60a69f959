"""Holds a bake of water against one that was made again."""

from collections.abc import Iterator

import numpy as np

from ....core.arrays import Array, blocks
from ....core.baked import Baked, for_target
from ....core.errors import InputError
from ....core.findings import Finding, at_most
from ....core.texture import to_floats
from ...stored import Stored
from ..winds.comparing import differences

TEXEL_ERROR = 0.02
"""A share of the values' own spread. Another build of numpy may round a few texels the other way."""
MOST_ROWS = 512


def remade_findings(stored: Stored, wanted: Baked) -> Iterator[Finding]:
    """`wanted` is as a baker gives it. Files of another shape are refused, so that later findings can read them."""
    yield from differences(stored, wanted)
    for role, texture in for_target(Baked(wanted.textures), stored.target).textures.items():
        found, made = stored.baked.textures.get(role), texture.pixels
        if not found or (found.pixels.shape, found.pixels.dtype) != (made.shape, made.dtype):
            height, width, channels = made.shape
            raise InputError(f"The {role} map is not {width}x{height} with {channels} of {made.dtype}. Bake again.")
        yield at_most(
            role, "its texels differ from the settings' by the share", _error(found.pixels, made), TEXEL_ERROR
        )


def _error(found: Array, made: Array) -> float:
    """In the worst channel of the worst band of rows."""
    spread = np.maximum(to_floats(made[:: len(made) // MOST_ROWS + 1, ::3]).std(axis=(0, 1), dtype=float), 1e-3)
    bands = (rows for rows in blocks(len(made), MOST_ROWS) if found[rows].tobytes() != made[rows].tobytes())
    errors = [np.abs(to_floats(found[rows]) - to_floats(made[rows])).mean(axis=(0, 1), dtype=float) for rows in bands]
    return float(np.max(np.divide(errors, spread))) if errors else 0.0
