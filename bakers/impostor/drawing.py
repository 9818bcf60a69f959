"""Draws an impostor with its own runtime shader, in numpy."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ...core.baked import Baked, blender_matrix, target_matrix
from ...core.mips import MipChain
from ...core.sphere import Sphere
from ...core.targets import Target
from ...core.texture import Content
from ...core.views import Views
from ...shading.backends.arrays import evaluate
from ...shading.material import constants
from .settings import Layout
from .shader import material

PIXELS_AT_ONCE = 1 << 14


def baked_sphere(baked: Baked, target: Target) -> Sphere:
    """In Blender's axes and in metres."""
    center, radius = baked.shader["center"], baked.shader["radius"]
    return Sphere(center @ blender_matrix(target), radius / target.conventions.units_per_metre)


class Drawing:
    """Takes a bake in a target's axes and unit. Views and results are in Blender's axes and in metres."""

    def __init__(self, layout: Layout, baked: Baked, target: Target) -> None:
        self.material = material(layout)
        self.card = baked.meshes["mesh"]
        self.to_target = target_matrix(target)
        self.to_blender = blender_matrix(target)
        self.unit = target.conventions.units_per_metre
        self.sphere = baked_sphere(baked, target)
        maps = {role: baked.textures[role] for role in ("color", "normal", "mask")}
        chains = {role: MipChain(texture.pixels, texture.content == Content.COLOR) for role, texture in maps.items()}
        self.inputs: Mapping[str, Any] = constants(target, {**baked.shader, **chains})

    def surfaces(self, views: Views, pixel: float | None = None) -> dict[str, Array]:
        """The surface stage's results for every pixel, on the card or off it. `pixel` overrides the mip's choice."""

        def draw(batch: slice) -> dict[str, Array]:
            some = views[batch]
            right, up, toward = some.axes.transpose(1, 0, 2)[:, :, None, None]
            across = some.xs[:, None, :, None] * right + some.ys[:, :, None, None] * up
            position = (views.sphere.center + views.sphere.radius * across) @ self.to_target
            live = {"position": position, "eye": self._eye(toward), "pixel_size": (pixel or views.pixel) * self.unit}
            return evaluate(self.material.surface, {**self.inputs, **live})

        count, rows, columns = views.shape
        drawn = in_threads(draw, blocks(count, max(PIXELS_AT_ONCE // (rows * columns), 1)))
        surfaces = {name: np.concatenate([each[name] for each in drawn]) for name in drawn[0]}
        surfaces["normal"] = surfaces["normal"] @ self.to_blender * self.unit
        surfaces["point"] = surfaces["point"] @ self.to_blender
        return surfaces

    def on_card(self, views: Views) -> Array:
        """Which pixels the card covers, once the vertex stage has turned it."""
        covered = np.zeros(views.shape, bool)
        for index, axes in enumerate(views.axes):
            assert self.material.vertex
            live = {"position": self.card.positions, "eye": self._eye(axes[2]), "shadow_pass": 0.0}
            moved = evaluate(self.material.vertex, {**self.inputs, **live})["result"] @ self.to_blender
            corners = (moved - views.sphere.center) @ axes[:2].T / views.sphere.radius
            x, y = views.xs[index][None], views.ys[index][:, None]
            for triangle in corners[self.card.triangles]:
                edges = zip(triangle, np.roll(triangle, -1, axis=0) - triangle, strict=True)
                sides = np.array([edge[0] * (y - start[1]) - edge[1] * (x - start[0]) for start, edge in edges])
                covered[index] |= (sides >= 0).all(axis=0) | (sides <= 0).all(axis=0)
        return covered

    def _eye(self, toward: Array) -> Array:
        return np.insert(toward @ self.to_target, 3, 0.0, axis=-1)
