"""A plant in the wind, in EEVEE."""

from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from ...core.apng import write_animation
from ...core.arrays import Array, distinct_rows
from ...core.baked import target_matrix
from ...core.images import write_image
from ...core.mesh import Mesh
from ...core.poses import placed
from ...core.texture import to_bytes
from ...scene import meshes
from ...scene.model import Model
from ...scene.scratch import add_object, scratch_data
from ...shading.library.wind import PERIOD, STURDY
from ...shading.studio import Studio, on_backdrop
from ..common.plants.blowing import Wind
from ..common.plants.decoding import decoded
from ..common.plants.rig import add_rig, dressed, moving_mesh
from ..stored import Stored
from .correcting import add_diagram, beside

FRAMES, RATE, COLUMNS, PIXELS = 30, 10, 10, 288
START = 9.0
"""In seconds. A gust comes and goes after it."""
TO_SUN = (-0.5, -0.6, 0.62)
TILT = 0.25
LOW = STURDY / 2
BREEZE = (0.8, 0.2, 0.0)


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    mesh = dressed(stored, model)
    _add_plant(stored, mesh, collection, model.scene, model.place() @ beside(mesh.positions, bearing), model.scale)


def preview(stored: Stored, model: Model, out: Path) -> list[Path]:
    paths = [out / f"{stored.name}_{part}" for part in ("wind.png", "parts.png", "preview.blend")]
    mesh = dressed(stored, model)
    center = (mesh.positions.min(axis=0) + mesh.positions.max(axis=0)) / 2
    size = 2 * float(np.abs((mesh.positions - center) @ _view()[:2].T).max())
    height = float(np.ptp(mesh.positions[:, 2]))
    size = max(size, 1.4 * height * (height < LOW))  # Trampled, it spreads.
    write_animation(paths[0], _frames(stored, mesh, model, center, size), RATE)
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
    controls = add_rig(stored, collection, scene, pose, float(np.ptp(mesh.positions, axis=0).max()), scale)
    add_object(collection, f"{stored.name} preview", moving_mesh(stored, mesh, controls, scale), pose)


def _frames(stored: Stored, mesh: Mesh, model: Model, center: Array, size: float) -> list[Array]:
    """A character wades through a low plant.

    The shader runs in numpy here. As nodes, it runs for every pixel of every leaf, which takes minutes with no GPU.
    """
    wind, is_low = Wind(stored), np.ptp(mesh.positions[:, 2]) < LOW
    radius, ball = min(0.5, 0.25 * size) * is_low, _ball()
    values = [mesh.positions[mesh.triangles], mesh.corner_normals(), *map(np.atleast_3d, wind.data.values())]
    corners, triangles = distinct_rows(
        np.concatenate(values, axis=-1, dtype=np.float32).reshape(mesh.triangles.size, -1)
    )
    points, normals = (each.reshape(-1, 3)[corners] for each in values[:2])
    studio, cells = _sheet(model, center, size, COLUMNS)
    frames: list[Array] = []
    while len(frames) < FRAMES:
        with scratch_data():
            for index, pose in enumerate(cells, len(frames)):
                feet = center * (1, 1, 0) + ((index / FRAMES - 0.5) * 2 * size, -0.6 * radius, 0)
                wind.inputs["character_a"] = np.append(
                    feet @ target_matrix(stored.target), radius * stored.target.conventions.units_per_metre
                )
                moved, turned = wind.with_normals(points, normals, corners, BREEZE, START + index / RATE)
                posed = replace(mesh, positions=moved, triangles=triangles.reshape(-1, 3), normals=turned[triangles])
                data = meshes.to_blender(posed, "Frame")
                for material in mesh.materials:
                    data.materials.append(material)
                studio.add_mesh("Frame", data, pose)
                if is_low and abs(feet[0] - center[0]) < 0.6 * size:
                    studio.add_mesh("Character", ball, pose @ placed((*feet[:2], 0.5 * radius), scale=0.5 * radius))
            frames += np.split(to_bytes(on_backdrop(studio.render(COLUMNS * PIXELS, PIXELS))), COLUMNS, axis=1)
    return frames


def _parts_picture(stored: Stored, model: Model, center: Array, size: float) -> Array:
    """Every element in the colour of its level, and beside that, those that bear others."""
    mesh, skeleton = stored.mesh_in_blender("mesh"), decoded(stored)
    studio, cells = _sheet(model, center, size, 2)
    bearing = skeleton.has_children | (skeleton.levels == 0)
    for pose, shown in zip(cells, (np.ones(skeleton.count, bool), bearing), strict=True):
        add_diagram(studio.scene.collection, "Parts", mesh, skeleton, pose, shown, toward=_view()[2] * size)
    return to_bytes(on_backdrop(studio.render(4 * PIXELS, 2 * PIXELS)))


def _view() -> Array:
    """Right, up, and towards the camera."""
    return np.array([[1, 0, 0], [0, np.sin(TILT), np.cos(TILT)], [0, -np.cos(TILT), np.sin(TILT)]])


def _sheet(model: Model, center: Array, size: float, columns: int) -> tuple[Studio, list[Array]]:
    """A studio that looks at a row of cells, and the pose that puts the plant into each. A render costs seconds."""
    studio = Studio("Sheet", model.scene, TO_SUN, shadows=False, samples=3)
    studio.scene.render.film_transparent = True
    (right, _, toward), side = _view(), 1.2 * size
    studio.aim(tuple(toward * 4 * size), (0, 0, 0), ortho_width=side * columns)
    return studio, [placed(right * side * (column - (columns - 1) / 2) - center) for column in range(columns)]


def _ball() -> bpy.types.Mesh:
    rings, sides = np.mgrid[0 : np.pi : 9j, 0 : 2 * np.pi : 17j]
    points = np.stack([np.sin(rings) * np.cos(sides), np.sin(rings) * np.sin(sides), np.cos(rings)], axis=-1)
    quads = np.arange(9 * 17).reshape(9, 17)[:-1, :-1].reshape(-1, 1) + np.array([0, 17, 18, 1])
    mesh = bpy.data.meshes.new("Character")
    mesh.from_pydata(points.reshape(-1, 3).tolist(), [], quads.tolist(), shade_flat=False)
    return mesh
