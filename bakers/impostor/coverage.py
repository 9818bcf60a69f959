"""Keeps a far tree as full as a near one.

An engine builds its own mips by averaging, which drags thin foliage under the alpha cut. For each level, find the
scale at which the shader covers as much as the source does. After Castaño, "Computing Alpha Mipmaps" (2010), but
measured through the whole shader, since blending frames thins foliage too.
"""

import numpy as np

from ...core.arrays import Array
from ...core.channels import ALPHA_CUT
from ...core.views import Views, spread_directions
from .atlas import TABLE_LEVELS, Atlas, view_axes
from .drawing import Drawing
from .layouts import SCHEMES

VIEWS = 10
SIDE = 53
"""A prime, so that the probes do not fall in step with the texels."""
LEAST_SCALE, MOST_SCALE = 0.6, 64.0


def alpha_table(scales: Array) -> dict[str, Array]:
    """The shader's parameters for one scale a level."""
    table = np.pad(scales, (0, TABLE_LEVELS - len(scales)), mode="edge")
    return {"alpha_scales_near": table[:4], "alpha_scales_far": table[4:]}


def covered_share(coverage: Array) -> float:
    """How much of a picture the source fills. Dense foliage looks fuller once cut; bare twigs must not vanish."""
    return float(max(coverage.mean(), (coverage >= ALPHA_CUT).mean()))


def alpha_scales(unscaled: Drawing, atlas: Atlas, coverage: Array) -> Array:
    """One for each level that the shader reads."""
    scheme = SCHEMES[atlas.layout]
    directions = spread_directions(VIEWS, scheme.lowest, scheme.highest, turn=0.3)
    views = Views.filling(unscaled.sphere, view_axes(directions), SIDE)
    frames, shares = atlas.blend(directions)
    areas = np.array([covered_share(atlas.frame(coverage, index) / np.float32(255)) for index in frames.ravel()])
    wanted = float(areas @ shares.ravel()) / VIEWS
    texel = 2 * unscaled.sphere.radius / atlas.cell
    levels = range(atlas.last_level + 1)
    cuts = [np.quantile(unscaled.surfaces(views, texel * 2**level)["alpha"], 1 - wanted) for level in levels]
    return ALPHA_CUT / np.clip(cuts, ALPHA_CUT / MOST_SCALE, ALPHA_CUT / LEAST_SCALE)
