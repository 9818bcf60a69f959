"""Skies whose light is known in every direction."""

import numpy as np

from bakehouse.core.arrays import normalized
from bakehouse.core.images import write_image

SMALL = {"levels_size": 128}
SUN, SUN_COLOR = normalized(np.array([0.5, -0.7, 0.45])), np.array([5.0, 3.0, 1.5])
LAMPS = ((SUN, SUN_COLOR), ((-0.8, 0.2, 0.56), (0.3, 0.6, 1.2)), ((0.3, 0.8, -0.52), (0.5, 0.2, 0.1)))
"""Directions and irradiances."""


def directions(width):
    """Through the texels of Blender's panorama, written out here again."""
    turn = np.pi - (np.arange(width) + 0.5) * 2 * np.pi / width
    rise = np.pi / 2 - (np.arange(width // 2)[:, None] + 0.5) * 2 * np.pi / width
    return np.dstack(np.broadcast_arrays(np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)))


def areas(width):
    return np.hypot(*directions(width).transpose(2, 0, 1)[:2])[..., None] * (2 * np.pi / width) ** 2


def compass(toward):
    """A colour that tells its direction."""
    return 0.5 + 0.4 * normalized(np.asarray(toward, float))


def sky(width=128, lamps=(), color=compass, radius=0.06):
    pixels = color(directions(width))
    for toward, irradiance in lamps:
        disc = (directions(width) @ normalized(np.array(toward)) > np.cos(radius))[..., None]
        pixels = pixels + disc * np.array(irradiance) / (disc * areas(width)).sum()
    return pixels.astype(np.float32)


def patchy(toward):
    return compass(toward) * (0.55 + 0.45 * np.sin(toward @ [[7, 1, 3], [2, 8, -5], [4, -3, 6]]))


def sky_file(folder, pixels=None, name="sky.exr"):
    folder.mkdir(parents=True, exist_ok=True)
    write_image(folder / name, sky(lamps=LAMPS, color=patchy) if pixels is None else pixels)
    return folder / name
