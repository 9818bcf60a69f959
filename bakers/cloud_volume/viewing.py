"""The ray march in numpy, for billboards, checks and previews."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, for_target, target_matrix
from ...core.mips import MipChain
from ...core.targets import Target
from ...shading.backends.arrays import evaluate
from ...shading.material import constants
from ..common.clouds.pictures import in_blocks
from .settings import Settings
from .shader import marches, material


class Viewer:
    """Points and directions are in Blender's axes and in metres."""

    def __init__(self, baked: Baked, settings: Settings, target: Target) -> None:
        """`baked` is as the target's shader sees it."""
        self.marches, self.to_target = marches(settings.steps), target_matrix(target)
        self.inputs: dict[str, Any] = {
            **{name: control.default for name, control in material(settings).controls.items()},
            **{f"{role}_map": MipChain(each.pixels) for role, each in baked.textures.items()},
            **constants(target, baked.shader),
            "time": 0.0,
        }

    @classmethod
    def of(cls, baked: Baked, settings: Settings) -> "Viewer":
        """Of what a baker has made."""
        return cls(for_target(baked, Target.GLTF), settings, Target.GLTF)

    def from_afar(self, ends: Array, toward: Array, **controls: Any) -> Array:
        """(count, 4): the sun's light, the sky's, the depth and alpha of parallel rays that end at these points."""
        given = controls | {"eye": np.append(toward @ self.to_target, 0)}

        def seen(some: slice) -> Array:
            return np.column_stack(list(evaluate(self.marches.seen, self._at(ends[some], given)).values()))

        return in_blocks(seen, len(ends))

    def colors(self, ends: Array, eye: Array, **controls: Any) -> Array:
        """(count, 4): linear colour and straight alpha."""
        return evaluate(self.marches.between, self._at(ends, controls | {"eye": np.append(eye @ self.to_target, 1)}))[
            "result"
        ]

    def _at(self, ends: Array, given: Mapping[str, Any]) -> dict[str, Any]:
        return {**self.inputs, **given, "position": ends @ self.to_target}
