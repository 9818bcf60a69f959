"""A trail in EEVEE: on the user's own terrain, or with copies of what left it at a few moments."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.apng import write_animation
from ...core.arrays import normalized
from ...core.images import write_image
from ...core.settings import Unit
from ...scene import meshes, versions
from ...scene.controls import Dial, add_holder
from ...scene.scratch import add_object
from ...shading.composing import rewired
from ...shading.driven import Driven
from ...shading.eevee import eevee_material
from ...shading.library import trails
from ...shading.library.flipbooks import flipbook_frames
from ...shading.studio import Studio, diffuse_material
from ..common.one_space import in_one_space
from ..common.plants.rig import at_rest
from ..declaration import Sources
from ..stored import Stored
from .dents import nearest_frame
from .materials import CONTROLS, material
from .puppets import add_puppets
from .settings import Cover
from .sheet import ground_mesh
from .stage import Stage, stage_of

TO_SUN = {Cover.GRASS: (-0.55, -0.35, 0.7), Cover.SNOW: (-0.8, 0.42, 0.4), Cover.SAND: (-0.45, 0.72, 0.5)}
EXPOSURE = {Cover.GRASS: 0.0, Cover.SNOW: -0.3, Cover.SAND: -0.1}
MOMENTS = (0.2, 0.5, 0.8, 1.0)
PANEL = (600, 380)
SOIL = (0.035, 0.03, 0.012)
MAP_SIDE, MAP_FRAMES = 256, 64


def show(stored: Stored, sources: Sources, bearing: float, collection: bpy.types.Collection) -> None:
    """A level's bake belongs where the level is, and not beside it."""
    model = in_one_space(sources).main.model
    cover = _cover(stored, collection, model.scene, _sun_of(model.scene) or TO_SUN[stored.settings.cover], model.scale)
    add_object(collection, stored.name, cover, model.place())


def preview(stored: Stored, sources: Sources, out: Path) -> list[Path]:
    stage, cover = stage_of(sources, stored.settings), stored.settings.cover
    motion = stage.motion
    paths = [out / f"{stored.name}_{part}" for part in ("moments.png", "map.png", "preview.blend")]
    studio = Studio("Preview", motion.model.scene, TO_SUN[cover], shadows=True, samples=4)
    scene, moments = studio.scene, [round(share * (len(motion.frames) - 1)) for share in MOMENTS]
    scene.view_settings.exposure = EXPOSURE[cover]
    scene.frame_start, scene.frame_end = motion.frames[0], motion.frames[-1]
    shown = add_object(scene.collection, stored.name, _cover(stored, scene.collection, scene, TO_SUN[cover], 1.0))
    shown.visible_shadow = False  # Its shader would run again for every texel of the shadow map.
    if stage.settings.is_grass:
        studio.add_mesh("Soil", _soil(stage), np.eye(4))
    add_puppets(scene.collection, motion, moments)
    panels = []
    for moment in moments:
        scene.frame_current = motion.frames[moment]
        studio.aim(*_view(stage, moment * motion.per_frame, is_whole=len(panels) == len(moments) - 1))
        panels.append(np.pad(studio.render(*PANEL)[..., :3], ((3, 3), (3, 3), (0, 0)), constant_values=255))
    write_image(paths[0], np.vstack([np.hstack(panels[:2]), np.hstack(panels[2:])]))
    _write_map(paths[1], stored, stage)
    scene.frame_current, scene.render.resolution_x, scene.render.resolution_y = motion.frames[moments[2]], 1280, 800
    studio.save(paths[2])
    return paths


def _cover(
    stored: Stored, collection: bpy.types.Collection, scene: bpy.types.Scene, to_sun: Any, scale: float
) -> bpy.types.Mesh:
    """The bake's mesh in the runtime shader."""
    settings, driven, holder = stored.settings, Driven("Trail Controls"), add_holder(collection)
    driven.time(scene)
    offset = trails.CONTROLS["trail_offset"]
    driven.dial("trail_offset", holder, Dial("time_offset", 0.0, offset.help, -10.0, 10.0, Unit.SECONDS))
    for name, control in CONTROLS[settings.cover].items():
        if isinstance(control.default, float):
            driven.dial(name, holder, Dial(name, control.default, control.help, most=max(2 * control.default, 1.0)))
    runtime, mesh = material(settings, stored.baked), stored.mesh_in_blender("mesh")
    # Before Blender 5.0, two frames at each step of the march are more nodes than a GPU takes.
    if settings.every == 1 or not versions.HAS_REPEAT_ZONES:
        runtime = replace(runtime, surface=rewired(runtime.surface, flipbook_frames, nearest_frame))
    values = driven.controls() | {"trail_repeat": 0.0, "sun_direction": to_sun}
    bindings = replace(stored.bindings(runtime, values, {}), uv_names=list(mesh.uvs))
    return at_rest(mesh, stored.name, [eevee_material(stored.name, runtime, bindings, mesh.reach / scale, 1.0)])


def _sun_of(scene: bpy.types.Scene) -> tuple[float, ...] | None:
    lights: list[Any] = [each for each in scene.objects if each.type == "LIGHT" and not each.hide_render]
    return next((each.matrix_world.col[2][:3] for each in lights if each.data.type == "SUN"), None)


def _soil(stage: Stage) -> bpy.types.Mesh:
    mesh = meshes.to_blender(ground_mesh(stage), "Soil")
    mesh.materials.append(diffuse_material("Soil", SOIL))
    return mesh


def _view(stage: Stage, sample: int, is_whole: bool) -> tuple[Any, Any]:
    """The eye and its aim: over the whole map, or behind the object that has touched the ground most lately."""
    bounds, depth = stage.grid.bounds, stage.settings.metres_deep
    lateness = np.where(np.isnan(stage.ceilings), np.inf, np.abs(np.arange(stage.motion.count) - sample))
    order = np.roll(np.arange(len(lateness)), -sample)
    which = order[lateness.min(axis=1)[order].argmin()]
    mover, sample = stage.movers[which], int(lateness[which].argmin())
    # A character is often many objects, which stand over its feet.
    boxes, feet = np.array([each.boxes[sample] for each in stage.movers]), mover.boxes[sample]
    boxes = boxes[((boxes[:, 0] <= feet[1]) & (boxes[:, 1] >= feet[0]))[:, :2].all(axis=1)]
    low, high = boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)
    size = max(float(np.linalg.norm(high - low)), 3 * depth, 60 * stage.grid.texel)
    aim = np.append(mover.centres[sample, :2], 0.7 * low[2] + 0.3 * high[2])
    earlier = mover.centres[max(sample - round(stage.motion.rate), 0)]
    aim[:2] += normalized(np.nan_to_num(earlier - mover.centres[sample])[:2]) * 0.3 * size
    if is_whole:
        aim[:2], size = bounds.mean(axis=0), max(0.5 * float((np.ptp(bounds, axis=0) * (1, 1.3)).max()), 1.4 * size)
    toward = (0.3, -1.5, 2.6) if stage.settings.is_grass else (0.3, -2.2, 1.9)
    return tuple(aim + size * np.array(toward)), tuple(aim)


def _write_map(path: Path, stored: Stored, stage: Stage) -> None:
    """The flipbook as it is stored, played at a small size."""
    book, pixels = stage.book, stored.baked.textures[stage.settings.role].pixels
    step, skip = -(-max(book.width, book.height) // MAP_SIDE), -(-book.frames // MAP_FRAMES)
    frames = [book.take(pixels, frame)[-1, ::step, ::step].copy() for frame in range(0, book.frames, skip)]
    write_animation(path, frames, max(round(stored.baked.shader["trail_rate"] / skip), 1))
