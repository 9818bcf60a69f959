"""A source that has pivot data, and how the wind moves it."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, for_target
from ...core.mesh import Mesh
from ...core.targets import Target
from ...scene.merge import merged
from ...scene.model import Model
from ..common.plants.blowing import Wind
from ..common.plants.carrying import carried
from ..common.plants.storing import WindData
from ..stored import Stored

Gust = tuple[tuple[float, float, float], float]
"""A wind, at a moment."""
GUSTS = tuple(((math.cos(turn), math.sin(turn), 0.0), 3.7 * turn) for turn in range(6))


def sways(model: Model) -> bool:
    return model.earlier is not None and "sway" in model.earlier.baked.channels


def as_stored(mesh: Mesh, wind: WindData, target: Target) -> Stored:
    """As if it had been baked. It has no files, and still wears its own materials."""
    baked = Baked(wind.textures, {"mesh": mesh}, wind.shader, vertex_data={"mesh": wind.vertex_data})
    return Stored("Plant", None, target, for_target(baked, target), {})


def source_of(stored: Stored, model: Model) -> Stored:
    """A proxy's source, with the proxy's files for its tables."""
    mesh, wind = carried(model, merged(model).mesh, stored.target)
    assert wind
    return replace(as_stored(mesh, wind, stored.target), paths=stored.paths)


def drift(wind: Wind, points: Array, corners: Array, gusts: Iterable[Gust] = GUSTS) -> Array:
    """How far each point moves with the data of a corner: three numbers for each gust."""
    return np.concatenate([wind.moved(points, corners, *gust) - points for gust in gusts], axis=-1)
