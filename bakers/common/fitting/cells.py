"""One capture for many sources, each in a closed cell of its own, so that a ray sees only the one that it is for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.channels import Channel
from ....core.poses import placed
from ....core.rays import Hits, Rays
from ....scene import versions
from ....scene.capture import Capture
from ....scene.model import Model
from ....scene.nodes import Nodes
from ....scene.scratch import add_object

SIDES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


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
            corners = first.to_world(middles[:, None] + np.array(list(product((-0.48, 0.48), repeat=3))) * pitch)
            add_object(self.capture.scene.collection, "Cells", _walls(corners))
            self.capture.top = float(corners[..., 2].max())

    def shoot(self, bundles: Sequence[Rays], samples: int, sources: Sequence[int] | None = None) -> list[Hits]:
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


def _walls(corners: Array) -> bpy.types.Mesh:
    """Black boxes that report nothing, so that a ray which meets one has missed."""
    walls: Any = bpy.data.meshes.new("Cells")
    faces = np.arange(len(corners))[:, None, None] * 8 + SIDES
    walls.from_pydata(corners.reshape(-1, 3).tolist(), [], faces.reshape(-1, 4).tolist())
    walls.materials.append(bpy.data.materials.new("Cells"))
    nodes = Nodes(versions.empty_tree(walls.materials[0]))
    nodes.add("OutputMaterial", nodes.value("Emission", 0.0, 0.0))
    return walls
