"""Shadows as the sun sees them. On flat ground they are stretched, which changes no share of their area."""

import math

import numpy as np

from ...core.arrays import Array
from ...core.channels import ALPHA_CUT
from ...core.mapped_fragments import mapped_fragments
from ...core.mips import MipChain
from ...core.sphere import Sphere, smallest_sphere
from ...core.views import Views, axes_toward, spread_directions
from ...scene.model import Model
from ...scene.scratch import scratch_data
from ...scene.view_capture import ViewCapture
from ..stored import Stored

TRIAL_SUNS, TRIAL_SIDE = 16, 256
MARGIN = 1.05
"""Pictures reach past the plant, so that what a proxy adds there counts."""


def framing(points: Array) -> Sphere:
    sphere = smallest_sphere(points)
    return Sphere(sphere.center, sphere.radius * MARGIN)


def sun_views(sphere: Sphere, count: int, side: int, lowest_sun: float, turn: float) -> Views:
    """Evenly over the sky. Another `turn` gives other suns."""
    directions = spread_directions(count, math.sin(math.radians(lowest_sun)), 1.0, turn)
    return Views.filling(sphere, axes_toward(directions), side)


def cast_by_model(model: Model, views: Views) -> Array:
    """Traced through its own materials."""
    with scratch_data():
        return ViewCapture(model, views.sphere, ()).pinpoints(views).coverage > 0.5


def cast_by_proxy(corners: Array, uv: Array, cut_out: MipChain, views: Views) -> Array:
    """Filtered and cut as a GPU would."""
    covered = np.zeros(views.shape, bool)
    for _, pixel, _, u, v in mapped_fragments(corners, uv, views):
        covered.flat[pixel[cut_out.sample(u, 1 - v, np.zeros(1))[:, 3] >= ALPHA_CUT]] = True
    return covered


def shadows_of(stored: Stored, corners: Array, views: Views) -> Array:
    """An exported proxy's, with its corners anywhere."""
    return cast_by_proxy(corners, next(iter(stored.baked.meshes["mesh"].uvs.values())), stored.sampler("color"), views)
