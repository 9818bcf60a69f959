"""The dome in the user's scene, and pictures of the sky and its shadow from the runtime shaders."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.apng import write_animation
from ...core.arrays import Array
from ...core.images import write_image
from ...core.noise import read_tile, tiling_noise
from ...scene.controls import Dial, add_holder
from ...scene.scratch import add_object
from ...shading.driven import Driven
from ...shading.eevee import eevee_material
from ...shading.studio import Studio, ground_mesh
from ...shading.sun_turn import ANGLE, HEIGHT, SPEED, to_light_of, turn_sun
from ..common.clouds.pictures import Lens, direction_of
from ..common.clouds.showing import add_painted
from ..common.winds.showing import pose_in
from ..declaration import Sources
from ..stored import Stored
from .settings import LAYERS
from .shader import SHADOW_TINT, material
from .viewing import Viewer

WIDTH, FRAMES, RATE = 1280, 16, 8
HALF_WIDTH, FORWARD = 0.75, (90.0, 17.0)
NOON, EVENING = (215.0, 42.0), (105.0, 3.0)
"""The sun's bearing and elevation."""
EYE_HEIGHT = 0.22
"""In the low layer's altitudes: a hilltop, from which shadows show."""
FIELDS = np.array([(0.045, 0.085, 0.025), (0.16, 0.19, 0.055)], np.float32)


def show(stored: Stored, _sources: Sources, _bearing: float, collection: bpy.types.Collection) -> None:
    _add_dome(stored, collection, bpy.context.scene, is_for_camera=False)


def preview(stored: Stored, _sources: Sources, out: Path) -> list[Path]:
    paths = [out / f"{stored.name}_{name}" for name in ("sky.png", "looks.png", "motion.png", "preview.blend")]
    land, settings = _Landscape(stored), stored.settings
    write_image(paths[0], land.picture(WIDTH, NOON))
    other = land.picture(WIDTH // 2, NOON, toon=float(settings.toon < 0.5))
    write_image(paths[1], np.hstack([land.picture(WIDTH // 2, EVENING), other]))
    seconds = 0.03 * settings.altitudes[0] / max(settings.speed, 1e-3)
    write_animation(paths[2], [land.picture(WIDTH * 3 // 8, NOON, time=each * seconds) for each in range(FRAMES)], RATE)
    _save_scene(stored, paths[3])
    return paths


def _add_dome(stored: Stored, collection: bpy.types.Collection, scene: Any, is_for_camera: bool) -> dict[str, Any]:
    """Gives the values that follow the dials. The sun's are those of an empty, which lights nothing else."""
    shown, driven, holder = material(stored.settings, stored.baked), Driven("Clouds"), add_holder(collection)
    winds = () if "flow" in stored.baked.textures else ("Wind X", "Wind Y")
    for name, least, most, labels in (
        ("cover", 0.0, 1.0, tuple(f"{each.title()} Cover" for each in LAYERS)),
        ("toon", 0.0, 1.0, ()),
        ("wind", -1000.0, 1000.0, winds),
        ("backdrop", 0.0, 1.0, ()),
    ):
        driven.dial(
            name,
            holder,
            Dial(name, shown.controls[name].default, shown.controls[name].help, least, most, labels=labels),
        )
    driven.time(scene)
    if is_for_camera:
        driven.lens(scene, stored.target.conventions.units_per_metre)
    sun = add_object(collection, "Sun of the clouds", None)
    turn_sun(sun, scene)
    sun[ANGLE.key], sun[HEIGHT.key], sun[SPEED.key] = NOON[0] + 90 - 360, NOON[1], 0.0
    values = driven.controls() | {"to_light": to_light_of(sun, stored.target)}
    add_painted(stored, "mesh", shown, values, collection, pose_in(scene, None)).hide_select = True
    return values


def _save_scene(stored: Stored, path: Path) -> None:
    altitude = stored.settings.altitudes[0]
    studio = Studio("Preview", bpy.context.scene, tuple(direction_of(*NOON)), shadows=False, samples=8)
    eye = (0.0, 0.0, EYE_HEIGHT * altitude)
    studio.aim(eye, tuple(direction_of(*FORWARD) * altitude + eye))
    studio.scene.camera.data.lens = 18 / HALF_WIDTH
    values = _add_dome(stored, studio.scene.collection, studio.scene, is_for_camera=True)
    studio.add_ground(0.0, 60 * altitude)
    shadow, sheet = (
        material(stored.settings, stored.baked).others["shadow"],
        ground_mesh(0.01 * altitude, 60 * altitude),
    )
    bindings = stored.bindings(shadow, values | {"viewer": (0.0, 0.0, 0.0)}, {})
    sheet.materials[0] = eevee_material("Cloud shadow", shadow, bindings, 0.0, 1.0)
    studio.add_mesh("Cloud shadow", sheet, np.eye(4))
    studio.save(path)


class _Landscape:
    """The sky over a plain."""

    def __init__(self, stored: Stored) -> None:
        self.viewer, self.altitude = Viewer(stored), stored.settings.altitudes[0]
        self.fields = tiling_noise((256, 256), 24.0, np.random.default_rng(0), 4, 0.8)

    def picture(self, width: int, sun: tuple[float, float], **controls: float) -> Array:
        lens, to_sun = Lens(width, width * 9 // 16, HALF_WIDTH), direction_of(*sun)

        def color_along(rays: Array) -> Array:
            colors = self.viewer.sky(rays, to_sun, pixel_angle=lens.pixel_angle, **controls)["color"]
            if (is_down := rays[:, 2] < -1e-4).any():
                colors[is_down] = self._ground(rays[is_down], colors[is_down], to_sun, controls)
            return colors

        return lens.picture(direction_of(*FORWARD), color_along)

    def _ground(self, rays: Array, haze: Array, to_sun: Array, controls: dict[str, Any]) -> Array:
        distances = EYE_HEIGHT / -rays[:, 2:]
        level = rays * distances * (1, 1, 0)
        light = self.viewer.sunlight(level * self.altitude, to_sun, **controls)[:, None]
        grass = np.clip(read_tile(self.fields, *(level[:, :2].T * 110)) * 0.2 + 0.5, 0, 1)[:, None]
        shade = SHADOW_TINT.default + np.subtract(1, SHADOW_TINT.default) * light
        color = (FIELDS[0] + (FIELDS[1] - FIELDS[0]) * grass) * shade * (0.12 + 1.5 * to_sun[2])
        return haze + (color - haze) * np.exp(-distances / 30)
