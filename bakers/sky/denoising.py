"""Takes the noise out of a rendered panorama, where Blender has no OpenImageDenoise.

The light is divided by the surfaces' colours, so that textures stay sharp, and is smoothed as a lightmap's is.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.arrays import Array, normalized
from ...scene.light_passes import pass_of, switch_passes
from ..common.light.links import cut, image_links, neighbours
from ..common.light.smoothing import denoised

Passes = Mapping[str, Array]
"""Each is (rows, columns, channels)."""
COLORS = ("diffuse_color", "glossy_color", "transmission_color")
PASSES = (*COLORS, "diffuse_direct", "emit", "environment")
WIDER = 2
MARGIN = 32
"""The rows that a band needs beyond its own, for no line to show between two."""
DARKEST = np.float32(0.005)
"""Added to a colour that light is divided by."""
DEPTH_STEP = 1.1
"""A neighbour that is so many times as far away is on another surface."""


def switch_guides(scene: Any, is_on: bool) -> None:
    switch_passes(scene, PASSES, is_on)
    scene.view_layers[0].cycles.denoising_store_passes = is_on


def smoothed_render(one: Passes, other: Passes) -> Array:
    """From two renders with other seeds, of rows that go all round."""
    height, width = one["Depth"].shape[:2]
    (own, albedo, direct, rest), (own2, albedo2, direct2, rest2) = _parts(one), _parts(other)
    normals = _flat(one["Denoising Normal"] + other["Denoising Normal"])
    links = _within_surfaces(one["Depth"].ravel(), image_links(height, width))
    light = denoised((rest, rest2), (direct, direct2), links, normalized(normals), WIDER)
    # A texel on an edge is like none of its neighbours, and has kept its noise.
    even = _median(_median(light.reshape(height, width, 3)).swapaxes(0, 1)).swapaxes(0, 1)
    return (even * (albedo + albedo2).reshape(even.shape) + (own + own2).reshape(even.shape)) / 2


def _median(rows: Array) -> Array:
    """Of each row and the two beside it."""
    before, after = np.concatenate([rows[:1], rows[:-1]]), np.concatenate([rows[1:], rows[-1:]])
    return rows.clip(np.minimum(before, after), np.maximum(before, after))


def _parts(passes: Passes) -> tuple[Array, Array, Array, Array]:
    """The sky and what glows, which have no noise; the colour; and over that, the direct light and all the rest."""
    own = _flat(pass_of(passes, "emit") + pass_of(passes, "environment"))
    direct = _flat(pass_of(passes, "diffuse_direct") * pass_of(passes, "diffuse_color"))
    rest, albedo = _flat(passes["Combined"]) - own - direct, _albedo(passes)
    return own, albedo, direct / albedo, np.maximum(rest, 0) / albedo


def _albedo(passes: Passes) -> Array:
    """The denoiser's has the colours that are seen in a mirror, but may count a glow as colour."""
    colors = np.sum([pass_of(passes, name) for name in COLORS], axis=0)
    return _flat(np.minimum(passes["Denoising Albedo"][..., :3], colors)) + DARKEST


def _flat(pixels: Array) -> Array:
    return np.nan_to_num(pixels[..., :3].reshape(-1, 3), posinf=0, neginf=0)


def _within_surfaces(depths: Array, links: Array) -> Array:
    beside = depths[neighbours(links)]
    return cut(links, np.flatnonzero(np.maximum(depths, beside) > DEPTH_STEP * np.minimum(depths, beside)))
