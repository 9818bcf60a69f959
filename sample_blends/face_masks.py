"""Masks for Pip's face, drawn as an artist would paint them: white where a light on her left reaches."""

from pathlib import Path

import numpy as np

from bakehouse.core.arrays import Array
from bakehouse.core.images import write_image
from bakehouse.core.texture import to_bytes
from sample_blends.character_face import CENTER, FACE_PLACE, head_points, place_shares

# By the light's degrees: the edge's bearing, how far the cheek bows it, and the sizes of the nose's shadow and of
# the light on the far cheek.
STROKES = {
    20: (-84, -4, 0.0, 0.0),
    40: (-64, -8, 0.6, 0.0),
    60: (-42, -9, 1.0, 0.0),
    75: (-17, 7, 1.3, 1.0),
    90: (0.1, 0, 0.0, 0.8),
    105: (17, 5, 0.0, 0.3),
    130: (48, 10, 0.0, 0.0),
    160: (84, 4, 0.0, 0.0),
}


def _wedge(x: Array, z: Array, corners: Array) -> Array:
    """Inside a triangle, whose corners run anticlockwise."""
    sides = np.roll(corners, -1, axis=0) - corners
    return np.all([(z - b) * wide > (x - a) * high for (a, b), (wide, high) in zip(corners, sides, strict=True)], 0)


def write_masks(folder: Path, size: int) -> None:
    shares = (each.clip(0, 1) for each in place_shares(FACE_PLACE, size))
    x, y, z = np.moveaxis(head_points(*shares) - CENTER, -1, 0)
    bearing, cheeks = np.degrees(np.arctan2(x, 0.02 - y)), np.exp(-(((z + 0.115) / 0.05) ** 2))
    folder.mkdir(exist_ok=True)
    for degrees, (edge, bow, nose, cheek) in STROKES.items():
        shadow = _wedge(x, z, np.array([(0, 0.022), (-0.018, -0.004), (0, -0.012)]) * nose + (0, -0.094))
        light = _wedge(x, z, np.array([(0.034, 0.02), (-0.04, 0.014), (0.004, -0.034)]) * cheek + (-0.085, -0.118))
        lit = ((bearing > edge + bow * cheeks) & ~(shadow & (y < 0))) | (light & (y < 0))
        write_image(folder / f"pip_{degrees:03}.png", to_bytes(lit[..., None] * 1.0))
