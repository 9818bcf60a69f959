"""A plant in the wind, in EEVEE."""

from pathlib import Path

import bpy
import numpy as np

from ...core.apng import write_animation
from ...core.arrays import Array
from ...core.images import write_image
from ...core.mesh import Mesh, longest_side
from ...core.poses import beside
from ...core.texture import to_bytes
from ...scene.model import Model
from ...scene.scratch import add_object
from ...shading.library.wind import PERIOD
from ...shading.studio import Studio, on_backdrop
from ..common.plants.decoding import decoded
from ..common.plants.filming import PIXELS, RATE, SHEET_AXES, TO_SUN, framed, sheet, wind_frames
from ..common.plants.rig import add_rig, dressed, moving_mesh
from ..stored import Stored
from .correcting import add_diagram


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    mesh = dressed(stored, model)
    _add_plant(stored, mesh, collection, model.scene, model.place() @ beside(mesh.positions, bearing), model.scale)


def preview(stored: Stored, model: Model, out: Path) -> list[Path]:
    paths = [out / f"{stored.name}_{part}" for part in ("wind.png", "parts.png", "preview.blend")]
    mesh = dressed(stored, model)
    center, size = framed(mesh)
    write_animation(paths[0], wind_frames(stored, mesh, model.scene, center, size), RATE)
    write_image(paths[1], _parts_picture(stored, model, center, size))
    outdoors = Studio("Preview", model.scene, TO_SUN, shadows=True, samples=16)
    _add_plant(stored, mesh, outdoors.scene.collection, outdoors.scene, np.eye(4), 1.0)
    outdoors.add_ground(min(0.0, float(mesh.positions[:, 2].min())), 100 * size)
    outdoors.aim(tuple(center + np.array([0, -3.2, 0.4]) * size), tuple(center))
    outdoors.scene.frame_end = round(PERIOD * outdoors.scene.render.fps / outdoors.scene.render.fps_base)
    outdoors.save(paths[2])
    return paths


def _add_plant(
    stored: Stored, mesh: Mesh, collection: bpy.types.Collection, scene: bpy.types.Scene, pose: Array, scale: float
) -> None:
    controls = add_rig(stored, collection, scene, pose, longest_side(mesh.positions), scale)
    add_object(collection, f"{stored.name} preview", moving_mesh(stored, mesh, controls, scale), pose)


def _parts_picture(stored: Stored, model: Model, center: Array, size: float) -> Array:
    """Every element in the colour of its level, and beside that, those that bear others."""
    mesh, skeleton = stored.mesh_in_blender("mesh"), decoded(stored)
    studio, cells = sheet(model.scene, center, size, 2)
    bearing = skeleton.has_children | (skeleton.levels == 0)
    for pose, shown in zip(cells, (np.ones(skeleton.count, bool), bearing), strict=True):
        add_diagram(studio.scene.collection, "Parts", mesh, skeleton, pose, shown, toward=SHEET_AXES[2] * size)
    return to_bytes(on_backdrop(studio.render(4 * PIXELS, 2 * PIXELS)))
