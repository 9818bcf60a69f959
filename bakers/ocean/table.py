"""The table for gameplay: the displaced surface's height over fixed points of the world, as JSON."""

import base64
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import plain, target_matrix
from ...core.noise import read_tile
from ...core.targets import Target

ROUNDS = 3
MIDDLE = 128


def heights_at_nodes(offsets: Array, texel: float, count: int) -> Array:
    """Waves move the water sideways too, so the water that is over a node now must first be found.

    Node (row, column) is at (column, -row) / count of the tile. `offsets` has its components first.
    """
    size = offsets.shape[-1]
    steps = np.arange(count, dtype=np.float32) * np.float32(size / count) - np.float32(0.5)
    nodes = np.stack(np.meshgrid(steps, steps))
    places = nodes
    for _ in range(ROUNDS):
        places = _origins(offsets, nodes, places, texel)
    return read_tile(offsets[2], *places[::-1])


def _origins(offsets: Array, nodes: Array, guesses: Array, texel: float) -> Array:
    size = offsets.shape[-1]
    columns, rows = np.rint(guesses).astype(np.int32) % size
    sways = offsets[:2].reshape(2, -1).take(rows * size + columns, axis=1)
    return nodes + sways * np.array([-1 / texel, 1 / texel], np.float32)[:, None, None]


def table_document(heights: Array, extent: float, duration: float, target: Target) -> dict[str, Any]:
    """In the target's axes and unit."""
    frames, size = heights.shape[:2]
    unit, step = target.conventions.units_per_metre, float(max(heights.max(), -heights.min())) / (MIDDLE - 1)
    east, north, _ = target_matrix(target) / unit**2 * size / extent
    stored = b"".join(np.rint(frame / step + MIDDLE).astype(np.uint8).tobytes() for frame in heights)
    return {
        "size": size,
        "frames": frames,
        "rate": plain(frames / duration),
        "to_column": plain(east),
        "to_row": plain(-north),
        "step": plain(step * unit),
        "bytes": base64.b64encode(stored).decode(),
    }


def table_bytes(table: dict[str, Any]) -> Array:
    stored = np.frombuffer(base64.b64decode(table["bytes"]), np.uint8)
    return stored.reshape(table["frames"], table["size"], table["size"])


def table_heights(table: dict[str, Any], points: Array, frame: int) -> Array:
    """The manual's look-up, at a whole frame."""
    places = points @ table["to_row"], points @ table["to_column"]
    return (read_tile(table_bytes(table)[frame].astype(np.float32), *places) - MIDDLE) * table["step"]
