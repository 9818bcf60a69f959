"""One capture for many sources, each in a closed cell of its own, so that a ray sees only the one that it is for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.channels import Channel
from ....core.mesh import Mesh
from ....core.poses import placed
from ....core.rays import Hits, Rays
from ....scene import meshes, versions
from ....scene.capture import Capture
from ....scene.model import Model
from ....scene.nodes import Nodes
from ....scene.scratch import add_object
from .low import Shape, joined
from .sweeps import box


class Cells:
    """Make it inside `scratch_data`. The first source stays in place, and all must share its scale.

    `bounds` is (sources, 2, 3): for each, in its own bake space, a box that holds it and the start of every ray.
    """

    def __init__(self, models: Sequence[Model], bounds: Array, channels: Iterable[Channel], seed: int) -> None:
        first, centers = models[0], bounds.mean(axis=1)
        pitch, across = 1.1 * (bounds[:, 1] - bounds[:, 0]).max(axis=0), int(np.ceil(len(models) ** 0.5))
        pitch = np.maximum(pitch, 0.1 * pitch.max())
        rows, columns = np.divmod(np.arange(len(models)), across)
        middles = centers[0] + np.stack([columns, rows, 0 * rows], axis=1) * pitch
        self.shifts = middles - centers
        parts = [
            replace(part, matrix=placed(first.to_world(shift) - model.origin) @ part.matrix)
            for model, shift in zip(models, self.shifts, strict=True)
            for part in model.parts
        ]
        self.capture = Capture(replace(first, parts=parts), channels, seed)
        if len(models) > 1:
            walls = joined([box(*first.to_world(middle + np.outer((-0.48, 0.48), pitch))) for middle in middles])
            add_object(self.capture.scene.collection, "Cells", _black(walls))
            self.capture.top = float(walls.positions[:, 2].max())

    def shoot(self, bundles: Sequence[Rays], samples: int | Array, sources: Sequence[int] | None = None) -> list[Hits]:
        """Some rays for each source, or for each of those that are listed."""
        shifts = self.shifts if sources is None else self.shifts[sources]
        rays = Rays(
            np.concatenate([each.origins + shift for each, shift in zip(bundles, shifts, strict=True)]),
            np.concatenate([each.directions for each in bundles]),
            np.concatenate([each.across for each in bundles]),
        )
        hits, ends = self.capture.shoot(rays, samples), np.cumsum([len(each.origins) for each in bundles])
        found = []
        for end, each, shift in zip(ends, bundles, shifts, strict=True):
            own = slice(end - len(each.origins), end)
            found.append(Hits(hits.coverage[own], {channel: values[own] for channel, values in hits.values.items()}))
            if Channel.POSITION in hits.values:
                found[-1].values[Channel.POSITION] -= shift.astype(np.float32)
        return found


def _black(shape: Shape) -> bpy.types.Mesh:
    """It reports nothing, so that a ray which meets it has missed."""
    walls: Any = meshes.to_blender(Mesh(*shape), "Cells")
    walls.materials.append(bpy.data.materials.new("Cells"))
    nodes = Nodes(versions.empty_tree(walls.materials[0]))
    nodes.add("OutputMaterial", nodes.value("Emission", 0.0, 0.0))
    return walls
