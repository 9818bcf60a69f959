"""Terrains, curves and stones whose heights and flows are known."""

import bpy
import numpy as np
from build import linked, node_material

from bakehouse.bakers import baker_of
from bakehouse.bakers.common.running import resting_inputs
from bakehouse.core.baked import blender_matrix, target_matrix
from bakehouse.core.mesh import halved
from bakehouse.pipeline.storage import read_files
from bakehouse.shading.backends.arrays import evaluate

QUICK_GROUND = {"size": 64, "color_size": 16, "samples": 1}


def hill(x, y):
    return 1.5 + 0.3 * x + 0.8 * np.sin(0.9 * y) * np.cos(0.5 * x)


def terrain(height=hill, low=(-3, -1), high=(5, 3), cells=40, material=None, name="Ground", keep=None):
    """`keep` says of a cell's middle whether it is there."""
    x, y = (each.ravel() for each in np.meshgrid(*np.linspace(low, high, cells + 1).T, indexing="ij"))
    first = np.arange(len(x)).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1)
    quads = first + np.array([0, cells + 1, cells + 2, 1])
    quads = quads[keep(x[quads].mean(axis=1), y[quads].mean(axis=1))] if keep else quads
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(np.column_stack([x, y, height(x, y) + 0 * x]).tolist(), [], halved(quads).tolist())
    mesh.shade_smooth()
    mesh.materials.append(material)
    return linked(name, mesh)


def tint(x, y):
    return np.stack([0.3 + 0.06 * x, 0.2 + 0.1 * y, 0.05 + 0 * x], axis=-1)


def tinted():
    """A material whose colour is `tint` of its place."""

    def surface(nodes):
        color = nodes.vector("MULTIPLY_ADD", nodes.value("NewGeometry"), (0.06, 0.1, 0), (0.3, 0.2, 0.05))
        return nodes.value("BsdfPrincipled", color, 0.0, 0.95)

    return node_material(surface)


def curve(points, name="Stream", kind="POLY", is_closed=False, **properties):
    data = bpy.data.curves.new(name, "CURVE")
    data.dimensions, spline = "3D", data.splines.new(kind)
    spline.points.add(len(points) - 1)
    for point, place in zip(spline.points, points, strict=True):
        point.co = (*place, 0)[:3] + (1,)
    spline.use_cyclic_u, spline.use_endpoint_u = is_closed, True
    added = linked(name, data)
    for key, value in properties.items():
        added[f"bakehouse_{key}"] = value
    return added


def pillar(x=0.0, y=0.0, radius=1.0, name="Stone", **more):
    bpy.ops.mesh.primitive_cylinder_add(**{"vertices": 48, "radius": radius, "location": (x, y, 0), **more})
    added = bpy.context.view_layer.objects.active
    added.name = name
    return added


def brook():
    """A curve, and as inputs its bed and a stone. Unlike along X and Y, and off the origin."""
    x = np.linspace(-3, 7, 12)
    bed = terrain(lambda x, y: 0.1 * (y - 1 - 0.3 * x) ** 2 - 0.2, (-3, -2), (7, 6), 16, name="Bed")
    return curve(np.column_stack([x, 1 + 0.3 * x, 0.3 - 0.03 * x])), {"terrain": bed, "obstacles": pillar(1, 1.6, 0.6)}


class Shaded:
    """A bake's shader functions. Points and directions go in, in Blender's axes and in metres."""

    def __init__(self, bake):
        self.stored = stored = read_files(bake)
        self.material = baker_of(bake.job.kind).load().material(stored.settings, stored.baked)
        self.inputs, self.unit = resting_inputs(stored, self.material), stored.target.conventions.units_per_metre
        self.to_target, self.to_blender = target_matrix(stored.target), blender_matrix(stored.target)

    def run(self, function, points=None, directions=None, **others):
        given = {name: np.asarray(each, float) @ self.to_target for name, each in (points or {}).items()}
        given |= {name: np.asarray(each) @ self.to_target / self.unit for name, each in (directions or {}).items()}
        return evaluate(function, self.inputs | given | others)

    def look_up(self, name, point, **others):
        return self.run(self.material.lookups[name], {"point": point}, **others)["result"]

    def height(self, x, y):
        return self.look_up("BakehouseGroundHeight", np.stack(np.broadcast_arrays(x, y, 0), axis=-1)) / self.unit

    def flow(self, x, y, z=0):
        """As X + iY."""
        velocity = self.look_up("BakehouseFlow", np.stack(np.broadcast_arrays(x, y, z), axis=-1)) @ self.to_blender
        return velocity[..., 0] + 1j * velocity[..., 1]
