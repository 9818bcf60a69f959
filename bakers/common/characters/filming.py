"""The pictures of a toon bake: the sun going round it, and a portrait."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....core.apng import write_animation
from ....core.arrays import Array, normalized
from ....core.baked import target_matrix
from ....core.images import write_image
from ....core.mesh import Mesh, longest_side
from ....core.poses import placed
from ....core.texture import to_bytes
from ....scene import meshes
from ....scene.model import Model
from ....scene.rigged import Follower, as_posed
from ....scene.scratch import add_object
from ....scene.skinned import skinned
from ....shading.driven import Driven
from ....shading.material import Material
from ....shading.studio import Studio, on_backdrop
from ....shading.sun_turn import HEIGHT
from ...stored import Stored
from .heading import front_angle, posed_head
from .roles import Role, roles_of
from .showing import add_character, layers_of

COLUMNS, ROWS, RATE = 6, 2, 4
FRAME = (300, 420)
PORTRAIT = 560
FINER = 2
"""Pixels along each one that is shown. More samples would cost more, since each draws every triangle again."""
TURN = 0.22
"""In radians: how far the character is turned from the camera."""
LINE = 1.5
"""The frames are small, so their outline is this much bolder than the setting."""
TO_LIGHT, LENS = "to_light", "lens"
"""Properties of each copy, so that one render shows them all."""


def preview_character(stored: Stored, material: Material, model: Model, out: Path) -> list[Path]:
    paths = [out / f"{stored.name}_{name}" for name in ("portrait.png", "turn.png", "preview.blend")]
    whole = skinned(model)
    posed = as_posed(stored.mesh_in_blender("mesh"), model).positions
    head = whole.mesh.positions[whole.mesh.triangles[roles_of(whole, model, stored.settings) == Role.FACE]]
    stand = _Stand(stored, material, model)
    middle, half = stand.bounds(posed)
    frames = stand.sheet(middle, 2.12 * max(half[2], half[0] * FRAME[1] / FRAME[0]), FRAME, _sun_angles(), COLUMNS)
    write_animation(paths[1], frames, RATE)
    if len(head):
        middle, half = stand.bounds(_nearest(posed, stored.mesh_in_blender("mesh"), head.reshape(-1, 3)))
        middle, half = middle - (0, 0, 0.12 * half[2]), 1.45 * half
    (portrait,) = stand.sheet(middle, 2.1 * max(half[0], half[2]), (PORTRAIT, PORTRAIT), [-62.0], 1)
    write_image(paths[0], portrait)
    _save(stored, material, model, posed, paths[2])
    return paths


def _sun_angles() -> list[float]:
    """In degrees from the front. The sun hurries past the back, where little changes."""
    even = np.linspace(-1, 1, COLUMNS * ROWS, endpoint=False) + 1 / (COLUMNS * ROWS)
    return np.roll(180 * (0.75 * even + 0.25 * even**3), -COLUMNS * ROWS // 2 - 1).tolist()


def _nearest(posed: Array, rest: Mesh, head: Array) -> Array:
    """The posed vertices that rest within the head's bounds."""
    slack = 1e-3 * np.ptp(head, axis=0).max()
    return posed[((rest.positions >= head.min(axis=0) - slack) & (rest.positions <= head.max(axis=0) + slack)).all(1)]


class _Stand:
    """Copies of the character side by side, each under a sun of its own."""

    def __init__(self, stored: Stored, material: Material, model: Model) -> None:
        self.stored, self.front = stored, front_angle(stored)
        self.turned = placed((0, 0, 0), TURN - self.front)
        values: dict[str, Any] = {
            "to_light": lambda nodes: _own(nodes, TO_LIGHT),
            "lens": lambda nodes: (_own(nodes, LENS), 0.0),
            **posed_head(stored, model),
        }
        layers = layers_of(stored, material, model, values)
        self.layers = [meshes.worn(as_posed(mesh, model), name) for name, mesh in layers.items()]

    def bounds(self, points: Array) -> tuple[Array, Array]:
        """The middle and the half sizes, as the camera sees them."""
        seen = points @ self.turned[:3, :3].T
        return (seen.min(axis=0) + seen.max(axis=0)) / 2, np.ptp(seen, axis=0) / 2

    def sheet(
        self, middle: Array, height: float, size: tuple[int, int], suns: list[float], columns: int
    ) -> list[Array]:
        """A picture for each sun, which shows so many metres from top to bottom."""
        rows, width = len(suns) // columns, height * size[0] / size[1]
        studio = Studio("Sheet", bpy.context.scene, (0.0, 0.0, 1.0), shadows=False, samples=1)
        studio.scene.render.film_transparent, studio.scene.render.filter_size = True, 1.0
        studio.aim((0, -20 * height, 0), (0, 0, 0), ortho_width=max(width * columns, height * rows))
        for index, degrees in enumerate(suns):
            row, column = divmod(index, columns)
            cell = np.array([(column - (columns - 1) / 2) * width, 0, ((rows - 1) / 2 - row) * height])
            for data in self.layers:
                copy: Any = add_object(studio.scene.collection, data.name, data, placed(cell - middle) @ self.turned)
                copy[TO_LIGHT] = self._to_light(degrees)
                copy[LENS] = (1.0, LINE * height * self.stored.target.conventions.units_per_metre / 2, 0.0)
        fine = studio.render(FINER * size[0] * columns, FINER * size[1] * rows)
        shifted = [on_backdrop(fine[down::FINER, across::FINER]) for down, across in np.ndindex(FINER, FINER)]
        whole = to_bytes(np.mean(shifted, axis=0))
        return [frame for strip in np.split(whole, rows) for frame in np.split(strip, columns, axis=1)]

    def _to_light(self, degrees: float) -> list[float]:
        turn, rise = self.front + np.radians(degrees), np.radians(HEIGHT.default)
        way = np.array([np.sin(turn), -np.cos(turn), np.tan(rise)])
        return normalized(way @ target_matrix(self.stored.target)).tolist()


def _own(nodes: Any, name: str) -> Any:
    return nodes.add("Attribute", attribute_type="OBJECT", attribute_name=name).outputs["Vector"]


def _save(stored: Stored, material: Material, model: Model, posed: Array, path: Path) -> None:
    studio, driven = Studio("Preview", bpy.context.scene, (0.0, 0.0, 1.0), False, 16), Driven("Toon Controls")
    scene, turn = studio.scene, front_angle(stored) - TURN
    bpy.data.objects.remove(next(each for each in scene.objects if each.type == "LIGHT"))
    scene.frame_end = round(8 * scene.render.fps / scene.render.fps_base)
    center, size = (posed.min(axis=0) + posed.max(axis=0)) / 2, longest_side(posed)
    studio.aim(tuple(center + np.array([np.sin(turn), -np.cos(turn), 0.06]) * 3 * size), tuple(center))
    driven.lens(scene, stored.target.conventions.units_per_metre)
    in_metres = replace(model, origin=np.zeros(3), scale=1.0, scene=scene)
    add_character(stored, material, model, Follower(in_metres, scene.collection, np.eye(4)), driven)
    studio.save(path)
