"""A plant in the wind, as the frames of an animation."""

from dataclasses import replace

import bpy
import numpy as np

from ....core.arrays import Array, distinct_rows
from ....core.baked import target_matrix
from ....core.domes import sphere_mesh
from ....core.mesh import Mesh
from ....core.poses import looking_down, placed
from ....core.texture import to_bytes
from ....scene import meshes
from ....scene.scratch import scratch_data
from ....shading.library.wind import STURDY
from ....shading.studio import Studio, on_backdrop
from ...stored import Stored
from .blowing import Wind

FRAMES, RATE, COLUMNS, PIXELS = 30, 10, 10, 288
START = 9.0
"""In seconds. A gust comes and goes after it."""
TO_SUN = (-0.5, -0.6, 0.62)
TILT = 0.25
SHEET_AXES = looking_down(TILT)
LOW = STURDY / 2
BREEZE = (0.8, 0.2, 0.0)


class Puppet:
    """Some triangles of a dressed mesh, to be moved in numpy. Corners that agree in everything are moved once."""

    def __init__(self, mesh: Mesh, wind: Wind, chosen: Array) -> None:
        values = [mesh.positions[mesh.triangles], mesh.corner_normals(), *map(np.atleast_3d, wind.data.values())]
        rows = np.concatenate(values, axis=-1, dtype=np.float32)[chosen].reshape(3 * len(chosen), -1)
        kept, triangles = distinct_rows(rows)
        self.wind, self.corners, self.normals = wind, chosen[kept // 3] * 3 + kept % 3, rows[kept, 3:6]
        self.mesh = replace(mesh.picked(chosen), positions=rows[kept, :3], triangles=triangles.reshape(-1, 3))

    def posed(self, breeze: tuple[float, ...], time: float) -> bpy.types.Mesh:
        mesh = self.mesh
        moved, turned = self.wind.with_normals(mesh.positions, self.normals, self.corners, breeze, time)
        return meshes.worn(replace(mesh, positions=moved, normals=turned.take(mesh.triangles, axis=0)), "Frame")


def framed(mesh: Mesh) -> tuple[Array, float]:
    """The centre and the width of a picture that holds it."""
    center = (mesh.positions.min(axis=0) + mesh.positions.max(axis=0)) / 2
    size = 2 * float(np.abs((mesh.positions - center) @ SHEET_AXES[:2].T).max())
    height = float(np.ptp(mesh.positions[:, 2]))
    size = max(size, 1.4 * height * (height < LOW))  # Trampled, it spreads.
    return center, size


def wind_frames(stored: Stored, mesh: Mesh, scene: bpy.types.Scene, center: Array, size: float) -> list[Array]:
    """A character wades through a low plant.

    The shader runs in numpy here. As nodes, it runs for every pixel of every leaf, which takes minutes with no GPU.
    """
    wind, is_low = Wind(stored), np.ptp(mesh.positions[:, 2]) < LOW
    radius, ball = min(0.5, 0.25 * size) * is_low, meshes.to_blender(sphere_mesh(1.0, 16, 8), "Character")
    puppet = Puppet(mesh, wind, np.arange(len(mesh.triangles)))
    studio, cells = sheet(scene, center, size, COLUMNS)
    frames: list[Array] = []
    while len(frames) < FRAMES:
        with scratch_data():
            for index, pose in enumerate(cells, len(frames)):
                feet = center * (1, 1, 0) + ((index / FRAMES - 0.5) * 2 * size, -0.6 * radius, 0)
                wind.inputs["character_a"] = np.append(
                    feet @ target_matrix(stored.target), radius * stored.target.conventions.units_per_metre
                )
                studio.add_mesh("Frame", puppet.posed(BREEZE, START + index / RATE), pose)
                if is_low and abs(feet[0] - center[0]) < 0.6 * size:
                    studio.add_mesh("Character", ball, pose @ placed((*feet[:2], 0.5 * radius), scale=0.5 * radius))
            frames += np.split(to_bytes(on_backdrop(studio.render(COLUMNS * PIXELS, PIXELS))), COLUMNS, axis=1)
    return frames


def sheet(scene: bpy.types.Scene, center: Array, size: float, columns: int) -> tuple[Studio, list[Array]]:
    """A studio that looks at a row of cells, and the pose that puts the plant into each. A render costs seconds."""
    studio = Studio("Sheet", scene, TO_SUN, shadows=False, samples=3)
    studio.scene.render.film_transparent = True
    (right, _, toward), side = SHEET_AXES, 1.2 * size
    studio.aim(tuple(toward * 4 * size), (0, 0, 0), ortho_width=side * columns)
    return studio, [placed(right * side * (column - (columns - 1) / 2) - center) for column in range(columns)]
