"""The cloud in the user's scene, and pictures of it from its runtime shader."""

from pathlib import Path

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.baked import blender_matrix, target_matrix
from ...core.flipbook import Flipbook
from ...core.images import write_image
from ...core.poses import beside, placed
from ...core.texture import to_bytes, to_srgb
from ...core.views import axes_toward
from ...scene.controls import Dial, add_holder
from ...shading.backends.arrays import evaluate
from ...shading.driven import Driven
from ...shading.studio import Studio
from ..common.clouds.pictures import Lens, direction_of, sky_behind
from ..common.clouds.showing import add_painted
from ..common.winds.showing import pose_in
from ..declaration import Sources
from ..stored import Stored
from .grid import as_voxels
from .shader import BILLBOARD, cloud_billboard, node_material
from .texels import to_sun
from .viewing import Viewer

WIDTH = 960
HALF_WIDTH, ELEVATION = 0.36, 15.0
ASIDE = 108.0
"""In degrees, between the view and the sun, which is then on the left."""


def show(stored: Stored, sources: Sources, bearing: float, collection: bpy.types.Collection) -> None:
    scene, model = bpy.context.scene, sources.main
    pose = pose_in(scene, model) @ (beside(stored.mesh_in_blender("mesh").positions, bearing) if model else np.eye(4))
    _add_cloud(stored, collection, scene, pose if model else placed(tuple(scene.cursor.location)) @ pose, bearing)


def preview(stored: Stored, sources: Sources, out: Path) -> list[Path]:
    view, sun = _View(stored), stored.settings.sun_bearing
    pictures = {"cloud": view.picture(WIDTH, sun - ASIDE)}
    others = [
        view.picture(WIDTH // 3, sun - 15),
        view.picture(WIDTH // 3, sun - ASIDE - 30, nearness=0.8),
        view.picture(WIDTH // 3, sun - ASIDE, toon=1.0),
    ]
    pictures["views"] = np.hstack(others)
    if stored.settings.billboards:
        pictures["billboards"] = np.hstack([view.card(WIDTH // 3, sun - ASIDE + turn) for turn in (0, 50, 100)])
    paths = [out / f"{stored.name}_{name}.png" for name in pictures]
    for path, picture in zip(paths, pictures.values(), strict=True):
        write_image(path, picture)
    studio = Studio("Preview", bpy.context.scene, tuple(to_sun(stored.settings)), shadows=False, samples=4)
    sky = next(node for node in studio.scene.world.node_tree.nodes if node.type == "BACKGROUND")
    sky.inputs[0].default_value = (0.09, 0.24, 0.58, 1.0)
    _add_cloud(stored, studio.scene.collection, studio.scene, np.eye(4), np.radians(sun - ASIDE - 90))
    studio.aim(tuple(view.eye(direction_of(sun - ASIDE, ELEVATION))), tuple(view.center))
    studio.save(blend := out / f"{stored.name}_preview.blend")
    return [*paths, blend]


def _add_cloud(
    stored: Stored, collection: bpy.types.Collection, scene: bpy.types.Scene, pose: Array, bearing: float
) -> None:
    """With its card beside it, at a bearing."""
    shown, driven, holder = node_material(stored.settings, stored.baked), Driven("Cloud"), add_holder(collection)
    for name, most, labels in (
        ("thickness", 2.0, ()),
        ("erode", 1.0, ()),
        ("toon", 1.0, ()),
        ("drift", 20.0, ("Turn", "Rise", "Twist")),
    ):
        control = shown.controls[name]
        driven.dial(name, holder, Dial(name, control.default, control.help, most=most, labels=labels))
    driven.time(scene)
    values = driven.controls()
    add_painted(stored, "mesh", shown, values, collection, pose)
    if stored.settings.billboards:
        aside = pose @ beside(stored.mesh_in_blender("mesh").positions, bearing)
        add_painted(stored, "billboard", BILLBOARD, values, collection, aside)


class _View:
    """Frames what the volume holds, from below, as a cloud is mostly seen."""

    def __init__(self, stored: Stored) -> None:
        values, self.stored = stored.baked.shader, stored
        self.viewer, self.to_sun = Viewer(stored.baked, stored.settings, stored.target), to_sun(stored.settings)
        voxels = as_voxels(Flipbook.recorded(values, "volume").take(stored.baked.textures["volume"].pixels, 0))
        voxel = values["box_voxel"] / stored.target.conventions.units_per_metre
        places = np.argwhere(voxels[::2, ::2, ::2, 0] > 60) * 2 * voxel + values["box_corner"] @ blender_matrix(
            stored.target
        )
        self.center = (places.min(axis=0) + places.max(axis=0)) / 2
        (axes,) = axes_toward(-direction_of(stored.settings.sun_bearing - ASIDE, ELEVATION)[None])
        right, up, nearer = axes @ (places - self.center).T
        self.distance = float((np.maximum(abs(right), abs(up) * 16 / 9) * 1.15 / HALF_WIDTH + nearer).max())

    def eye(self, forward: Array, nearness: float = 0.0) -> Array:
        return self.center - forward * self.distance * (1 - nearness)

    def picture(self, width: int, bearing: float, nearness: float = 0.0, **controls: float) -> Array:
        forward = direction_of(bearing, ELEVATION)
        eye = self.eye(forward, nearness)

        def color_along(rays: Array) -> Array:
            found = self.viewer.colors(eye + rays * 2 * self.distance, eye, **controls)
            return _over(found[:, :3], found[:, 3], sky_behind(rays, self.to_sun))

        return Lens(width, width * 9 // 16, HALF_WIDTH * (1 + 2 * nearness)).picture(forward, color_along)

    def card(self, width: int, bearing: float) -> Array:
        forward, height = direction_of(bearing, self.stored.settings.billboard_elevation), width * 9 // 16
        size = np.ptp(self.stored.mesh_in_blender("billboard").positions, axis=0)[::2]
        pixels = np.indices((height, width)).reshape(2, -1).T[:, ::-1] - np.array([width, height]) / 2
        uv = pixels * (size / (width, height)).max() / size + 0.5
        eye = np.append(-forward @ target_matrix(self.stored.target), 0)
        found = evaluate(cloud_billboard, self.viewer.inputs | {"uv": uv, "eye": eye})
        colors = _over(found["color"], found["alpha"], sky_behind(forward[None], self.to_sun))
        return to_bytes(to_srgb(colors)).reshape(height, width, 3)


def _over(color: Array, alpha: Array, behind: Array) -> Array:
    return behind + (color - behind) * alpha[:, None]
