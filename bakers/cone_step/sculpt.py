"""Captures a sculpted tile from above, as heights with matching colour and normals."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ...core.arrays import Array, blocks, normalized
from ...core.channels import Channel
from ...core.errors import InputError
from ...core.padding import padded
from ...core.progress import Progress
from ...core.rays import Rays
from ...core.texture import to_bytes, to_srgb
from ...scene.capture import Capture
from ...scene.model import Model
from ...scene.portal import RAYS_AT_ONCE, WIDTH
from .settings import Settings

SAMPLES, GLIMPSES = 4, 4096
FLAT = 1e-5
"""Of the longer side. A smaller range of heights is only the rounding of floats."""


@dataclass(frozen=True)
class Texels:
    coverage: Array
    heights: Array
    """In metres."""
    colors: Array
    """sRGB bytes, and then the bytes of a normal map with green up."""


class Overhead:
    """A grid of texels over a model. X runs to the right in the image, and Y up it."""

    def __init__(self, model: Model, settings: Settings, seed: int) -> None:
        points = model.points()
        low, high = points.min(axis=0), points.max(axis=0)
        self.top = high[2] + 0.01 * np.linalg.norm(high - low)
        half = np.full(2, settings.extent / 2)
        low, high = (-half, half) if settings.extent else (low[:2], high[:2])
        self.corner, self.extent = np.array([low[0], high[1]]), high - low
        if self.extent.min() <= FLAT * self.extent.max():
            raise InputError("It has no area as seen from above. Lay the tile flat, with its relief towards +Z.")
        self.columns, self.rows = np.maximum(np.rint(self.extent / self.extent.max() * settings.size), 1).astype(int)
        self.capture = Capture(model, (Channel.POSITION, Channel.COLOR, Channel.NORMAL), seed)

    def texels(self, row: Array, column: Array) -> Texels:
        step = self.extent / (self.columns, self.rows)
        places = self.corner + (np.stack([column, row], axis=1) + 0.5) * step * (1, -1)
        origins = np.insert(places, 2, self.top, axis=1)
        down, across = (np.broadcast_to(each, origins.shape) for each in ((0, 0, -1), (step.min(), 0, 0)))
        hits = self.capture.shoot(Rays(origins, down, across), SAMPLES)
        colors = np.hstack([to_srgb(hits.values[Channel.COLOR]), normalized(hits.values[Channel.NORMAL]) / 2 + 0.5])
        return Texels(hits.coverage, hits.values[Channel.POSITION][:, 2], to_bytes(colors))


def glimpsed_depth(overhead: Overhead) -> float:
    """In metres, from a few texels. A whole capture finds no less."""
    rows, columns = np.random.default_rng(0).integers((overhead.rows, overhead.columns), size=(GLIMPSES, 2)).T
    texels = overhead.texels(rows, columns)
    return float(np.ptp(texels.heights[texels.coverage > 0])) if texels.coverage.any() else 0.0


@dataclass(frozen=True)
class Sculpt:
    heights: Array
    """From 0 to 1. Where no ray hits, 0."""
    span: tuple[float, float]
    """The lowest and the highest point that shows, in metres."""
    color: Array
    normal: Array


def capture_sculpt(overhead: Overhead, progress: Progress) -> Sculpt:
    shape = overhead.rows, overhead.columns
    is_hit, heights, colors = np.empty(shape, bool), np.empty(shape, np.float32), np.empty((*shape, 6), np.uint8)
    # About one sample in 100,000 strays into the next pixel of the render. With rays laid out as their texels are,
    # that is the next texel too, and makes no spike.
    todo = list(product(blocks(shape[0], RAYS_AT_ONCE // WIDTH), blocks(shape[1], WIDTH)))
    for index, (rows, columns) in enumerate(todo):
        row, column = np.mgrid[rows, columns.start : columns.start + WIDTH].reshape(2, -1)
        texels, is_wanted = overhead.texels(row, column), column < columns.stop
        at = row[is_wanted], column[is_wanted]
        is_hit[at], heights[at] = texels.coverage[is_wanted] > 0, texels.heights[is_wanted]
        colors[at] = texels.colors[is_wanted]
        progress.report((index + 1) / len(todo))
    if not is_hit.any():
        raise InputError("Nothing shows from above. Its faces are transparent, culled, or outside --extent.")
    low, high = float(heights[is_hit].min()), float(heights[is_hit].max())
    is_flat = high - low < FLAT * overhead.extent.max()
    heights = np.where(is_hit, np.float32(1) if is_flat else (heights - low) / (high - low), 0.0).clip(0, 1)
    color, normal = colors[..., :3], colors[..., 3:]
    if not is_hit.all():
        color = to_bytes(padded(color / np.float32(255), is_hit))
        normal[~is_hit] = (128, 128, 255)
    return Sculpt(heights, (low, low if is_flat else high), color, normal)
