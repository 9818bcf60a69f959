"""Materials whose structure is known, for the tests of Wang tiles."""

import numpy as np

from bakehouse import api
from bakehouse.bakers.common.wang_layout import WangLayout
from bakehouse.core.arrays import normalized
from bakehouse.core.images import read_image, suffix_for, write_image
from bakehouse.core.texture import to_bytes, to_floats, to_type


def noise(shape, width, seed=0):
    """(Rows, columns, 1), about 1/2. It does not tile."""
    rows, columns = (size + 40 for size in shape)
    waves = np.hypot(np.fft.fftfreq(rows)[:, None], np.fft.fftfreq(columns))
    white = np.fft.fft2(np.random.default_rng(seed).standard_normal((rows, columns)))
    values = np.fft.ifft2(white * np.exp(-((waves * width) ** 2))).real[: shape[0], : shape[1], None]
    return np.float32(0.5 + 0.1 * values / values.std())


def ground(shape=(200, 240), seed=0):
    """Colour, 16-bit heights, and their normals."""
    height = noise(shape, 9, seed)
    down, across = np.gradient(height[..., 0] * 12)
    normal = normalized(np.dstack([-across, down, np.ones(shape)])) / 2 + 0.5
    color = noise(shape, 4, seed + 1) * (1.0, 0.8, 0.6) + (height - 0.5) * (0, 0.5, 0)
    return {"color": to_bytes(color), "height": to_type(height, np.uint16), "normal": to_bytes(normal)}


def wall(shape, course, brick, shifts):
    """Its heights are 0 in the joints and 1 on the bricks. Course n is shifted by `shifts[n]` bricks, in a ring."""
    y, x = np.indices(shape) + 0.5
    row, y = np.divmod(y, course)
    column, x = np.divmod(x + np.take(shifts, row.astype(int), mode="wrap") * brick, brick)
    height = (np.min([y, course - y, x, brick - x], axis=0) - 2).clip(0, 1)[..., None]
    tones = np.random.default_rng(0).uniform(0.7, 1.2, (99, 99, 1))[row.astype(int), column.astype(int)]
    color = height * tones * (0.6, 0.3, 0.2) + (1 - height) * 0.6 + (noise(shape, 2) - 0.5) / 4
    return {"color": to_bytes(color), "height": to_bytes(height)}


def write_maps(folder, maps):
    folder.mkdir(exist_ok=True)
    for stem, pixels in maps.items():
        write_image(folder / f"{stem}{suffix_for(pixels)}", pixels)
    return folder


def bake_maps(folder, maps, **settings):
    source = write_maps(folder / "maps", maps)
    return api.bake("wang-tiles", source, **{"out": folder, "name": "tiles", "tile_size": 64, **settings})


def atlas(bake, role):
    return read_image(bake.files[role].path)


def laid(bake, role, count):
    """A random tiling, as floats."""
    layout = WangLayout.of_shader(bake.shader)
    tiling = layout.random_tiling(count, count, np.random.default_rng(1))
    return layout.lay(layout.split(to_floats(atlas(bake, role))), tiling)
