"""Small trails for the tests, and their maps as plain values in the world."""

import bpy
import numpy as np
from build import ROOT, cube
from moving import frames, keyed

from bakehouse import api
from bakehouse.core.baked import blender_matrix
from bakehouse.core.flipbook import Flipbook
from bakehouse.pipeline.storage import read_files

RADIUS = 0.3
UPHILL = {"size": 32, "blades": 40, "dry": 0.6, "frequency": 1.5}


def rolling_ball(start, end, count, height=RADIUS):
    """From frame 1, without slipping, in a straight line."""
    frames(1, count)
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=RADIUS)
    ball, (x, y) = bpy.context.object, np.subtract(end, start)
    ball.rotation_mode = "AXIS_ANGLE"
    keyed(ball, "rotation_axis_angle", {1: (0, -y, x, 0), count: (np.hypot(x, y) / RADIUS, -y, x, 0)})
    return keyed(ball, "location", {1: (*start, height), count: (*end, height)})


def block(places, side=0.3, count=0, name="Block"):
    """A cube whose underside is at these X, Y and Z, by frame."""
    frames(1, count or max(places))
    return keyed(cube(name, size=side), "location", {at: np.add(each, (0, 0, side / 2)) for at, each in places.items()})


def slope(rise=(0.2, 0.1), name="Slope", **place):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=4, y_subdivisions=4, size=8, **place)
    made = bpy.context.object
    made.name = name
    for vertex in made.data.vertices:
        vertex.co.z = np.dot(rise, vertex.co.xy)
    return made


def uphill(*_):
    """A track with no symmetry, which ends early enough to spring back or dry."""
    way = {1: (0.5, 0.3, 0.16), 5: (1.2, 0.5, 0.3), 8: (1.4, 1, 0.39), 10: (1.4, 1, 1.5)}
    return [slope(), block(way, count=19)]


def walking_godette(assets, monkeypatch, **walk):
    """The benchmark's real character, who starts at (2, 0) and walks towards +Y."""
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks.trail import add_godette

    return add_godette(assets, **walk)


class Baked:
    """A bake of the whole scene, read back."""

    def __init__(self, out, source=None, **settings):
        source = source or list(bpy.context.scene.objects)
        self.bake = api.bake("trail", source, out=out, name="trail", **{"size": 64, "blades": 40} | settings)
        self.stored = read_files(self.bake)
        shader, target = self.stored.baked.shader, self.stored.target
        book, pixels = (
            Flipbook.recorded(shader, "trail_book"),
            self.stored.baked.textures[self.stored.settings.role].pixels,
        )
        self.cells = np.array([book.take(pixels, frame) for frame in range(book.frames)])
        """(frames, layers, rows, columns, 3)."""
        self.corner = (shader["trail_corner"] @ blender_matrix(target))[:2]
        self.texel = shader["trail_size"][0] / target.conventions.units_per_metre / book.width
        rows, columns = (np.indices((book.height, book.width)) + 0.5) * self.texel
        self.x, self.y = self.corner[0] + columns, self.corner[1] - rows
        self.dent, self.rim, self.wet = np.moveaxis(self.cells[:, 0] / 255, -1, 0)
        self.leans = (self.cells[..., :2] - 128.0) / 127 * np.pi / 2

    def at(self, x, y):
        """The index of a texel's row and column."""
        return int((self.corner[1] - y) / self.texel), int((x - self.corner[0]) / self.texel)

    def failed(self):
        return [each.name for each in api.check(self.bake).findings if not each.passed]
