"""Small levels for the wind's tests, and their bakes as arrays."""

import bpy
import numpy as np
from build import empty, linked
from moving import frames

from bakehouse import api
from bakehouse.bakers import baker_of
from bakehouse.bakers.common.running import Running
from bakehouse.bakers.common.winds.storing import WindFile
from bakehouse.core.mesh import grid_quads, halved
from bakehouse.pipeline.storage import read_files

FIELD = {"size": 32, "frames": 16, "leaves": 12}
VOLUME = {"size": 16, "layers": 8, "warm_up": 0.5}
ALONG_X = (0, np.pi / 2, 0)


def ground(height, side=32.0, count=32, name="Ground", **properties):
    """A grid about the origin, with `height(x, y)`."""
    x, y = (np.indices((count + 1, count + 1)).reshape(2, -1) / count - 0.5) * side
    mesh = bpy.data.meshes.new(name)
    triangles = halved(grid_quads(count, count))
    mesh.from_pydata(np.column_stack([x, y, height(x, y) + 0 * x]).tolist(), [], triangles.tolist())
    return linked(name, mesh, **properties)


def hill(x, y):
    return 4 * np.exp(-((x - 2) ** 2 + (y - 3) ** 2) / 50)


def force(kind="WIND", strength=6.0, location=(-5, 0, 2), rotation=ALONG_X, **settings):
    bpy.ops.object.effector_add(type=kind, location=location, rotation=rotation)
    item = bpy.context.view_layer.objects.active
    for name, value in {"strength": strength, **settings}.items():
        setattr(item.field, name, value)
    return item


def fan(radius=2.0, **given):
    tube = {"falloff_type": "TUBE", "use_radial_max": True, "radial_max": radius, "use_max_distance": True}
    return force(**{**tube, "distance_max": 2.0, **given})


def box(half=8.0):
    """Bounds from the origin's height up."""
    return empty("Bounds", location=(0, 0, half / 2), scale=(half, half, half / 2), empty_display_type="CUBE")


def bake_field(out, source=None, **settings):
    return api.bake("wind-field", source, out=out, **{"name": "field", **FIELD, **settings})


def bake_volume(out, source, count=6, **settings):
    frames(1, count)
    return api.bake("wind-volume", source, out=out, **{"name": "volume", **VOLUME, **settings})


def failed(bake):
    return {each.name: each.detail for each in api.check(bake).findings if not each.passed}


class Blown:
    """`frames` is (frames, slices, rows, columns, 3) from the file, and `at` runs the shader. Both are Blender's."""

    def __init__(self, bake):
        self.stored, role = read_files(bake), bake.job.kind.removeprefix("wind-")
        file, self.material = WindFile(self.stored, role), material_of(self.stored, bake)
        self.layout, self.running = file.layout, Running(self.stored, self.material)
        self.frames = np.array([file.frame(index) for index in range(file.layout.book.frames)])
        x, y = self.layout.centers()
        z, y, x = np.meshgrid((np.arange(self.frames.shape[1]) + 0.5) * self.layout.texel, y, x, indexing="ij")
        self.places = np.stack([x, y, z], axis=-1) + self.layout.corner

    def at(self, points, time=None, **inputs):
        """By default at the last frame."""
        time = self.layout.start + (len(self.frames) - 1) / self.layout.rate if time is None else time
        (lookup,) = self.material.lookups.values()
        return self.running.first_result(lookup, {"point": np.array(points, float)}, time=time, **inputs)


def material_of(stored, bake):
    return baker_of(bake.job.kind).load().material(stored.settings, stored.baked)
