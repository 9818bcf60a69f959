"""A sky on disk, as its runtime shaders read it. Directions are in Blender's axes."""

from functools import cached_property
from typing import Any

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ...core.errors import InputError
from ...core.panoramas import TEXELS_AT_ONCE, centers, direction_at, panorama_directions
from ...shading.backends.arrays import evaluate
from ..common.running import resting_inputs
from ..stored import Stored
from .lights import LUMINANCE, Light
from .shaders import material


class BakedSky:
    def __init__(self, stored: Stored) -> None:
        self.stored, self.material = stored, material(stored.settings)
        self.inputs, self.axes = resting_inputs(stored, self.material), np.array(stored.target.conventions.axes)

    @cached_property
    def mean(self) -> Array:
        """The colour of the part that a camera mostly sees."""
        return self.blurred(panorama_directions(16, 8)[1:5], 0.7).mean(axis=(0, 1))

    @property
    def brightness(self) -> float:
        return max(float(self.mean @ LUMINANCE), 1e-6)

    def panorama(self, width: int) -> Array:
        """In Blender's convention."""
        u, v = centers(width), centers(width // 2)[:, None]
        bands = blocks(len(v), max(TEXELS_AT_ONCE // 4 // width, 1))
        return np.vstack(in_threads(lambda rows: self._along("BakehouseSky", direction_at(u, v[rows])), bands))

    def blurred(self, directions: Array, roughness: float) -> Array:
        return self._along("BakehouseSkyBlurred", directions, roughness=roughness)

    def sun(self) -> Light:
        """The shaders' own. With no sun, it has no colour."""
        toward, color, radius = (self.inputs[f"key_{part}"] for part in ("toward", "color", "radius"))
        return Light(self.axes @ toward, np.array(color), radius)

    def lights(self) -> list[Light]:
        """Those that are listed for the engine."""
        try:
            return [
                Light(
                    self.axes @ each["toward"],
                    np.reshape(each["color"], 3) * float(each["strength"]),
                    np.radians(float(each["angle"]) / 2),
                )
                for each in self.stored.baked.documents["lights"]["lights"]
            ]
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"{self.stored.name} has no usable list of lights. Restore it, or bake again.") from error

    def _along(self, lookup: str, directions: Array, **others: Any) -> Array:
        inputs = self.inputs | {"direction": directions @ self.axes} | others
        return evaluate(self.material.lookups[lookup], inputs)["result"]
