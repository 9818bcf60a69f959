"""Draws an impostor with its own runtime shader, in numpy."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ...core.baked import Baked, blender_matrix, target_matrix
from ...core.mips import MipChain
from ...core.raster import silhouettes
from ...core.sphere import Sphere
from ...core.targets import Target
from ...core.texture import Content
from ...core.views import Views
from ...shading.backends.arrays import evaluate
from ...shading.material import constants
from .settings import Layout
from .shader import material

PIXELS_AT_ONCE = 1 << 14
DRAWN = ("alpha", "color", "normal")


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
        """The surface stage's results as pictures, with no alpha off the card. `pixel` overrides the mip's choice."""
        on_card = self.on_card(views)
        rows, columns = np.nonzero(on_card.any(axis=0))

        def draw(batch: slice) -> dict[str, Array]:
            some = views[batch]
            right, up, toward = some.axes.transpose(1, 0, 2)[:, :, None]
            across = some.xs[:, columns, None] * right + some.ys[:, rows, None] * up
            position = (views.sphere.center + views.sphere.radius * across) @ self.to_target
            live = {"position": position, "eye": self._eye(toward), "pixel_size": (pixel or views.pixel) * self.unit}
            return evaluate(self.material.surface, {**self.inputs, **live})

        drawn = in_threads(draw, blocks(len(on_card), max(PIXELS_AT_ONCE // max(len(rows), 1), 1)))
        surfaces = {name: np.zeros(views.shape + drawn[0][name].shape[2:], np.float32) for name in DRAWN}
        for name, pictures in surfaces.items():
            pictures[:, rows, columns] = np.concatenate([each[name] for each in drawn])
        normal = surfaces["normal"] @ (self.to_blender * self.unit).astype(np.float32)
        return surfaces | {"alpha": surfaces["alpha"] * on_card, "normal": normal}

    def on_card(self, views: Views) -> Array:
        """Which pixels the card covers, once the vertex stage has turned it."""
        assert self.material.vertex
        live = {"position": self.card.positions, "eye": self._eye(views.axes[:, 2, None]), "shadow_pass": 0.0}
        moved = evaluate(self.material.vertex, {**self.inputs, **live})["result"] @ self.to_blender
        return np.concatenate(
            [silhouettes(each[self.card.triangles], views[index : index + 1]) for index, each in enumerate(moved)]
        )

    def _eye(self, toward: Array) -> Array:
        return np.insert(toward @ self.to_target, 3, 0.0, axis=-1)
