"""From a terrain to its heights, its slope, and its look from above."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import Baked, Length
from ...core.channels import Channel
from ...core.errors import InputError
from ...core.height_grid import Area, area_round, heights_over, slopes_of, without_holes
from ...core.noise import tiling_noise
from ...core.padding import padded
from ...core.rays import Hits, Rays
from ...core.targets import Target
from ...core.texture import Content, Sampling, Texture, deep_type, to_bytes, to_srgb, to_type
from ...scene.capture import Capture
from ...scene.model import Model
from ..common.one_space import in_one_space
from ..declaration import Run, Sources
from .settings import Precision, Settings
from .shader import GRAIN_SPAN, GRAIN_TEXELS, GRAIN_WAVE

LEAST_RANGE = 0.001
"""In metres. Flat ground has none, and no shader may divide by that."""
EXACT = Sampling(mipmaps=False, exact=True)
CHANNELS = (Channel.COLOR, Channel.NORMAL, Channel.ROUGHNESS)


@dataclass(frozen=True)
class Relief:
    area: Area
    heights: Array
    """NaN where there is no ground."""
    low: float
    span: float

    def values(self) -> dict[str, Any]:
        return self.area.values(self.low) | {"height_range": Length(self.span)}


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    run.progress.step(0.0, 0.3, "Measuring heights")
    terrain = in_one_space(sources).main
    relief = relief_of(terrain, settings)
    shape = shape_textures(relief, settings, run.target)
    run.progress.step(0.3, 1.0, "Capturing the ground")
    look = _look_textures(terrain, relief, settings, run.seed)
    slope = shape["slope"].pixels
    metrics = {
        "lowest": relief.low,
        "height_range": relief.span,
        "texel": relief.area.texel,
        "steepest": 90 / 255 * float(slope[..., 2].max()),
        "covered": float(np.mean(slope[..., 3] > 0)),
    }
    return Baked(shape | look | {"grain": grain_texture(run.seed)}, shader=relief.values(), metrics=metrics)


def relief_of(terrain: Model, settings: Settings) -> Relief:
    area = area_round(terrain.points(), settings.size)
    heights = heights_over(terrain.triangles(), area)
    if np.isnan(heights).all():
        raise InputError("Seen from above, it covers no texel. Give a ground whose up is Z, or raise --size.")
    low, high = float(np.nanmin(heights)), float(np.nanmax(heights))
    return Relief(area, heights, low, max(high - low, LEAST_RANGE))


def shape_textures(relief: Relief, settings: Settings, target: Target) -> dict[str, Texture]:
    """Holes take their rim's heights and slopes, so that filtering pulls in no cliff."""
    shares = without_holes(((relief.heights - relief.low) / relief.span)[..., None])
    loadable = np.float32 if settings.precision == Precision.FLOAT else deep_type(target, half=False)
    textures = {"height": Texture(to_type(shares, loadable), sampling=EXACT)}
    if settings.precision == Precision.SIXTEEN and loadable != np.uint16:
        # This target's loader would cut it to 8 bits, so its shader keeps the EXR.
        textures["height_png"] = Texture(to_type(shares, np.uint16), sampling=EXACT)
    return textures | {"slope": Texture(_slope_texels(relief), sampling=EXACT)}


def grain_texture(seed: int) -> Texture:
    noise = tiling_noise((GRAIN_TEXELS,) * 2, GRAIN_WAVE, np.random.default_rng(seed), octaves=3.8, roughness=0.9)
    return Texture(to_bytes(noise[..., None] / GRAIN_SPAN + 0.5), sampling=Sampling(wrap=True, exact=True))


def look_shape(area: Area, settings: Settings) -> tuple[int, int]:
    """Rows and columns of the colour, which lies over the same rectangle as the heights."""
    corners = np.array([area.corner, area.corner + area.extent])
    look = area_round(corners, settings.color_size)
    return look.rows, look.columns


def seen_at(capture: Capture, relief: Relief, shape: tuple[int, int], texels: Array, samples: int) -> Hits:
    """What the texels of these flat indices show of the terrain's own materials."""
    (rows, columns), (width, depth) = np.divmod(texels, shape[1]), relief.area.extent / shape[::-1]
    x, y = (columns + 0.5) * width, (shape[0] - 0.5 - rows) * depth
    # A peak between the centres of two texels is higher than either.
    top = np.full(len(texels), capture.model.points()[:, 2].max() + relief.area.texel)
    origins = np.column_stack([x + relief.area.corner[0], y + relief.area.corner[1], top])
    down, across = (np.broadcast_to(each, origins.shape) for each in ((0.0, 0.0, -1.0), (min(width, depth), 0.0, 0.0)))
    return capture.shoot(Rays(origins, down, across), samples)


def _look_textures(terrain: Model, relief: Relief, settings: Settings, seed: int) -> dict[str, Texture]:
    shape = look_shape(relief.area, settings)
    hits = seen_at(Capture(terrain, CHANNELS, seed), relief, shape, np.arange(np.prod(shape)), settings.samples)
    if not hits.coverage.any():
        raise InputError(
            "Nothing of it shows from above: it is transparent, or its faces point down and are culled. "
            "Flip its normals, or give it a solid material."
        )
    values = np.hstack([hits.values[each] for each in CHANNELS]).reshape(*shape, -1)
    color, normal, roughness = np.split(padded(values, hits.coverage.reshape(shape)), [3, 6], axis=2)
    return {
        "ground_color": Texture(to_bytes(to_srgb(color)), Content.COLOR),
        "ground_normal": Texture(to_bytes(np.dstack([normalized(normal) / 2 + 0.5, roughness])), Content.MESH_NORMAL),
    }


def _slope_texels(relief: Relief) -> Array:
    slopes = without_holes(np.moveaxis(slopes_of(relief.heights, relief.area.texel), 0, -1))
    steepness = np.hypot(slopes[..., :1], slopes[..., 1:])
    parts = ((128 - 127 * slopes / np.hypot(steepness, 1)) / 255, np.arctan(steepness) / (np.pi / 2))
    return np.dstack([*map(to_bytes, parts), np.isfinite(relief.heights) * np.uint8(255)])
