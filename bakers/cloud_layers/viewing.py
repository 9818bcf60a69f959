"""The dome's shaders in numpy, for checks and previews."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import target_matrix
from ...shading.backends.arrays import evaluate
from ..common.running import resting_inputs
from ..stored import Stored
from .dome import layer_uvs
from .shader import functions, material


class Viewer:
    """Points and directions are in Blender's axes and in metres."""

    def __init__(self, stored: Stored) -> None:
        self.settings, self.functions = stored.settings, functions("flow" in stored.baked.textures)
        self.inputs = resting_inputs(stored, material(stored.settings, stored.baked)) | {"time": 0.0}
        self.to_target, self.unit = target_matrix(stored.target), stored.target.conventions.units_per_metre

    def sky(
        self, rays: Array, to_sun: Array, eye: Any = (0, 0, 0), pixel_angle: float = 0.0, **given: Any
    ) -> dict[str, Array]:
        """`color` and `alpha`. The UVs are exact unless they are given, with V down."""
        place, far = np.asarray(eye) @ self.to_target, 1000.0
        live = {
            "position": place + rays @ self.to_target * far,
            "eye": np.insert(place, 3, 1, axis=-1),
            "pixel_size": pixel_angle * far * self.unit,
            "v_up": 0.0,
            "to_light": to_sun @ self.to_target,
        }
        return evaluate(self.functions.sky, self.inputs | live | layer_uvs(rays, self.settings) | given)

    def sunlight(self, points: Array, to_sun: Array, eye: Any = (0, 0, 0), **given: Any) -> Array:
        live = {"point": points, "to_sun": to_sun, "viewer": np.asarray(eye)}
        live = {name: each @ self.to_target for name, each in live.items()}
        return evaluate(self.functions.sunlight, self.inputs | live | given)["result"]
