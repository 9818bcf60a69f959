"""The sky, balls that mirror it, a gate that leads into it, and a valley in its fog."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.images import write_image
from ...core.maps import Maps
from ...core.poses import beside, placed
from ...scene.extract import metres_per_unit
from ...scene.model import Model
from ...shading.studio import Studio
from ..stored import Stored
from .baked_sky import BakedSky
from .gate import DUSK
from .lights import LUMINANCE
from .settings import Viewpoint
from .stage import BALLS_AT, MIDDLE, SUN_ASIDE, Stage

PICTURE, SAMPLES = (720, 405), 4
TONE, LOOK = "Filmic", "High Contrast"
PORTAL_VIEWS = ((-0.55, 0.0, 0.0), (0.55, 0.0, 0.0), (0.0, 8.0, 0.35))
"""The camera's bearing, the tilt and the false perspective."""


def show(stored: Stored, source: Model | Maps, bearing: float, collection: bpy.types.Collection) -> None:
    scene: Any = bpy.context.scene
    pose = placed(tuple(scene.cursor.location), scale=1 / metres_per_unit(scene))
    if isinstance(source, Model) and source.parts and stored.settings.viewpoint != Viewpoint.WORLD:
        points = source.points()
        foot, way = np.append(points.mean(axis=0)[:2], points[:, 2].min()), beside(points, bearing)[:3, 3]
        pose = source.place() @ placed(foot + way * (0.5 + (stored.settings.opening[0] + 7) / np.linalg.norm(way)))
    stage = Stage(BakedSky(stored), collection, scene, pose)
    stage.add_gate(np.eye(4), at_dusk=stage.is_room)
    stage.add_balls(_beside_gate(stored))
    if not stage.is_room:
        stage.add_sphere()
        stage.add_valley()


def preview(stored: Stored, source: Model | Maps, out: Path) -> list[Path]:
    assert bpy.context.scene
    sky, studio = BakedSky(stored), Studio("Preview", bpy.context.scene, (0, 0, 1), shadows=False, samples=SAMPLES)
    scene, dusk = studio.scene, DUSK * sky.brightness / MIDDLE
    scene.view_settings.view_transform, scene.view_settings.exposure = TONE, np.log2(MIDDLE / sky.brightness)
    scene.view_settings.look = LOOK
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (*dusk, 1)
    scene.render.dither_intensity, scene.render.filter_size = 1.0, 1.2
    stage = Stage(sky, scene.collection, scene, np.eye(4))
    # The balls have the sun over the camera's left shoulder.
    turn = placed((0, 0, 0), stage.heading + SUN_ASIDE - np.radians(125))
    sphere, balls, gate = stage.add_sphere(), stage.add_balls(turn), stage.add_gate(np.eye(4), at_dusk=True)
    valley, down_valley = [] if stage.is_room else stage.add_valley(), placed((0, 0, 0), stage.heading)
    everything = sphere + balls + gate + valley

    def picture(shown: list[Any], pose: Array, eye: Any, at: Any, lens: float, width: int = PICTURE[0]) -> Array:
        for each in everything:
            each.hide_render = each not in shown
        _aim(studio, pose, eye, at, lens)
        return studio.render(width, PICTURE[1])[..., :3]

    def through_gate(bearing: float, tilt: float, perspective: float) -> Array:
        _set(stage, portal_tilt=tilt, portal_perspective=perspective)
        size = max(stored.settings.opening[1], 1.3 * stored.settings.opening[0])
        eye = size * np.array([1.6 * np.sin(bearing), -1.6 * np.cos(bearing), 0.62])
        return picture(gate, np.eye(4), eye, (0, 0, 0.53 * stored.settings.opening[1]), 36, PICTURE[0] // 2)

    # Against the sun a camera stops down.
    ahead = sky.blurred(down_valley[:3, :3] @ (-0.2, 1, 0.3), 0.6) @ LUMINANCE
    usual, scene.view_settings.exposure = scene.view_settings.exposure, np.log2(MIDDLE / max(ahead, sky.brightness))
    pictures = {"fog": picture(sphere + valley, down_valley, (0, 0, 14), (-8, 100, 15), 22)} if valley else {}
    _set(stage, sky_fog=0.0)
    pictures["sky"] = picture(sphere, down_valley, (0, 0, 0), (-15, 100, 0 if stage.is_room else 28), 17)
    scene.view_settings.exposure = usual
    pictures["reflections"] = picture(sphere + balls, turn, np.add(BALLS_AT, (0, -6.4, 0)), BALLS_AT, 34)
    pictures["portal"] = np.hstack([through_gate(*view) for view in PORTAL_VIEWS])
    paths = [out / f"{stored.name}_{name}.png" for name in pictures]
    for path, pixels in zip(paths, pictures.values(), strict=True):
        write_image(path, pixels)

    _set(stage, sky_fog=1.0, portal_tilt=0.0, portal_perspective=0.0)
    for each in everything:
        each.hide_render = False
    bpy.data.batch_remove(sphere if stage.is_room else gate)
    facing = np.eye(4) if stage.is_room else down_valley
    if not stage.is_room:
        stage.add_gate(facing, at_dusk=False)
    for ball in balls:
        ball.matrix_world = (facing @ _beside_gate(stored) @ turn.T @ np.array(ball.matrix_world)).T.tolist()
    _aim(studio, facing, (2.5, -8, 1.2), (3, 0, 2.2), 24)
    scene.render.resolution_x, scene.render.resolution_y = 1920, 1080
    studio.save(path := out / f"{stored.name}_preview.blend")
    return [*paths, path]


def _beside_gate(stored: Stored) -> Array:
    return placed((stored.settings.opening[0] + 3, 0, 0))


def _aim(studio: Studio, pose: Array, eye: Any, at: Any, lens: float) -> None:
    studio.aim(tuple(pose[:3, :3] @ eye), tuple(pose[:3, :3] @ at))
    camera = studio.scene.camera.data
    camera.lens, camera.clip_start, camera.clip_end = lens, 0.05, 5000.0


def _set(stage: Stage, **dials: float) -> None:
    for name, value in dials.items():
        if name in stage.holder:
            stage.holder[name] = value
    stage.holder.update_tag()
