"""Small seas and terrains, and their shaders in numpy."""

import numpy as np
from build import linked

from bakehouse import api
from bakehouse.bakers import baker_of
from bakehouse.bakers.common.running import resting_inputs
from bakehouse.core.arrays import normalized
from bakehouse.core.baked import blender_matrix, target_matrix
from bakehouse.core.mesh import Mesh, grid_quads, halved
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.shading.backends.arrays import evaluate

SEA = {"size": 32, "frames": 16, "table_size": 32, "grid": 8}
SHORE = {"size": 96, "grid": 8, "wave_height": 0.5}
CENTER, RADIUS, SLOPE = np.array([7.0, -4.0]), 20.0, 1 / 12


def land(heights, side=100.0, cells=24, name="Land"):
    """`heights` takes X and Y."""
    x, y = (np.indices((cells + 1,) * 2).reshape(2, -1) / cells - 0.5) * side
    triangles = halved(grid_quads(cells, cells))
    return linked(name, meshes.to_blender(Mesh(np.column_stack([x, y, heights(x, y)]), triangles), name))


def round_island(outer=2.4 * RADIUS, level=0.0):
    """A cone, whose coast is a circle."""
    turns = np.arange(200) * np.pi / 100
    rim = np.column_stack([outer * np.cos(turns), outer * np.sin(turns), 0 * turns + (RADIUS - outer) * SLOPE])
    points = np.vstack([rim, (0, 0, RADIUS * SLOPE)]) + np.append(CENTER, level)
    triangles = np.column_stack([np.arange(200), (np.arange(200) + 1) % 200, np.full(200, 200)])
    return linked("Island", meshes.to_blender(Mesh(points, triangles), "Island"))


def cove(x, y):
    """No mirror or turn leaves it as it was."""
    return 2.2 - np.hypot(x - 5, 1.4 * y + 3) / 11 + 0.7 * np.sin(x / 9 + 1) * np.cos(y / 7)


def failed(bake):
    return [each.name for each in api.check(bake).findings if not each.passed]


class Played:
    """Points go in and come out in Blender's axes and in metres."""

    def __init__(self, bake):
        self.stored = read_files(bake)
        self.material = baker_of(bake.job.kind).load().material(bake.job.settings, self.stored.baked)
        self.inputs, self.unit = (
            resting_inputs(self.stored, self.material),
            self.stored.target.conventions.units_per_metre,
        )
        self.into, self.back = target_matrix(self.stored.target), blender_matrix(self.stored.target)

    def look_up(self, name, points, **given):
        return evaluate(self.material.lookups[name], self.inputs | {"point": points @ self.into} | given)["result"]

    def camera(self, eye, ahead, roll=0.0, lens=(0.6, 0.35), far=1e6):
        """Its inputs, and its right, up and backward directions."""
        back = -normalized(np.array(ahead, float))
        right = normalized(np.cross((0, 0, 1), back)) if abs(back[2]) < 1 else np.array([1.0, 0, 0])
        up = np.cross(back, right)
        axes = np.array([right * np.cos(roll) + up * np.sin(roll), up * np.cos(roll) - right * np.sin(roll), back])
        view = dict(zip(("view_x", "view_y", "view_z"), axes @ self.into / self.unit, strict=True))
        return view | {"eye": np.append(np.array(eye) @ self.into, 1), "lens": (*lens, 0.1, far * self.unit)}, axes

    def vertices(self, camera, time=0.0, **given):
        """(Triangles, 3, 3), as the vertex stage moves them."""
        mesh = self.stored.baked.meshes["mesh"]
        inputs = self.inputs | camera | {"position": mesh.positions, "time": time} | given
        return (evaluate(self.material.vertex, inputs)["result"] @ self.back)[mesh.triangles]

    def from_above(self, points, time, **given):
        """The surface stage at points of the still water, for an orthographic camera."""
        values, up = self.stored.baked.shader, np.array([0, 0, 1.0]) @ self.into / self.unit
        shares = (points - values["grid_corner"] @ self.back)[..., :2] * self.unit / values["grid_extent"]
        camera = self.camera((0, 0, 1), (0, 0, -1))[0] | {"eye": np.append(up, 0)}
        inputs = {"position": points @ self.into, "uv": shares * (1, -1) + (0, 1), "time": time}
        return evaluate(self.material.surface, self.inputs | camera | inputs | given)
