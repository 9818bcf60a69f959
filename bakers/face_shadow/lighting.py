"""The runtime shader over a bake's files, in numpy."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import target_matrix
from ...shading.backends.arrays import evaluate
from ...shading.functions import Function
from ...shading.library.face import face_angles, face_bearing
from ..stored import Stored
from .shader import material


class Lighting:
    """Bearings are degrees from the front of a head with this frame, towards its left."""

    def __init__(self, stored: Stored, frame: Array) -> None:
        controls = material(stored.settings, stored.baked).controls
        self.to_target = target_matrix(stored.target) / stored.target.conventions.units_per_metre
        self.frame, self.inputs = frame, {name: each.default for name, each in controls.items()}
        self.inputs: dict[str, Any] = self.inputs | stored.baked.shader | {"face_map": stored.sampler("face")}

    def run(self, function: Function, bearing: float, height: float = 0.0, /, **inputs: Any) -> dict[str, Array]:
        turn, rise = np.radians([bearing, height])
        way = np.array([np.sin(turn) * np.cos(rise), np.cos(turn) * np.cos(rise), np.sin(rise)])
        return evaluate(function, self.inputs | {"to_light": way @ self.frame @ self.to_target} | inputs)

    def falls_at(self, uvs: Array, side: int) -> Array:
        """(uvs, 2): the crisp and the soft angle in degrees, for light from the left (1) or the right (-1). V is up."""
        bearing = self.run(face_bearing, 90 * side)["result"]
        return 180 * self.run(face_angles, 0, uv=uvs * (1, -1) + (0, 1), bearing=bearing)["result"]
