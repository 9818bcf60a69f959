"""A furnished room of 50 objects, open to the front, with a view layer for the day and one for the night."""

import itertools
from collections.abc import Sequence

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector

from bakehouse.core.poses import placed
from bakehouse.scene import versions
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.scratch import add_object

COLORS = {
    "Plaster": (0.78, 0.73, 0.64),
    "Teal": (0.06, 0.33, 0.36),
    "Oak": (0.48, 0.27, 0.12),
    "Walnut": (0.15, 0.07, 0.035),
    "Red": (0.62, 0.08, 0.05),
    "Mustard": (0.75, 0.48, 0.06),
    "White": (0.82, 0.82, 0.8),
    "Leaf": (0.1, 0.32, 0.07),
    "Brick": (0.4, 0.17, 0.11),
}
HEIGHT, WALL = 2.8, 0.24
Box = Sequence[float]
"""Its least and most X, Y and Z, in pairs."""


class Room:
    def __init__(self) -> None:
        self.collection = _collection("Room")
        self.materials = {name: _material(name, color) for name, color in COLORS.items()}

    def add(self, name: str, mesh: bpy.types.Mesh, place: tuple[float, ...] = (0, 0, 0), turn: float = 0.0) -> None:
        add_object(self.collection, name, mesh, placed(place, turn))

    def boxes(self, color: str, *boxes: Box, bevel: float = 0.0) -> bpy.types.Mesh:
        solid = bmesh.new()
        for box in boxes:
            low, high = np.reshape(box, (3, 2)).T
            bmesh.ops.create_cube(solid, size=1, matrix=Matrix(placed((low + high) / 2, 0, tuple(high - low)).tolist()))
        if bevel:
            bmesh.ops.bevel(solid, geom=solid.edges, offset=bevel, affect="EDGES", segments=3, profile=0.5)
        return self._mesh(solid, color, is_smooth=bevel > 0)

    def turned(self, color: str, *profile: tuple[float, float]) -> bpy.types.Mesh:
        """Radii and heights, from the bottom up."""
        solid = bmesh.new()
        points = [solid.verts.new((radius, 0, height)) for radius, height in profile]
        edges = [solid.edges.new(pair) for pair in itertools.pairwise(points)]
        bmesh.ops.spin(solid, geom=edges + points, axis=(0, 0, 1), angle=2 * np.pi, steps=20)
        bmesh.ops.remove_doubles(solid, verts=solid.verts, dist=1e-4)
        bmesh.ops.recalc_face_normals(solid, faces=solid.faces)
        return self._mesh(solid, color, is_smooth=True)

    def ball(self, color: str, radius: float) -> bpy.types.Mesh:
        angles = np.linspace(0, np.pi, 11)
        return self.turned(color, *zip(radius * np.sin(angles), radius * (1 - np.cos(angles)), strict=True))

    def _mesh(self, solid: bmesh.types.BMesh, color: str, is_smooth: bool) -> bpy.types.Mesh:
        mesh = bpy.data.meshes.new(color)
        solid.to_mesh(mesh)
        if is_smooth:
            mesh.shade_smooth()
            mesh.set_sharp_from_angle(angle=0.9)
        mesh.materials.append(self.materials[color])
        return mesh

    def add_shell(self) -> None:
        """Its walls and its furniture stand on the floor's tiles, and hide parts of them."""
        tile = self.boxes("Oak", (-1.1, 1.1, -1.15, 1.15, -0.15, 0))
        for x, y in itertools.product((-2.2, 0, 2.2), (-1.15, 1.15)):
            self.add("Floor", tile, (x, y, 0))
        self.add("Back wall", self.boxes("Teal", (-3 - WALL, 3 + WALL, 2, 2 + WALL, 0, HEIGHT)))
        self.add("Side wall", self.boxes("Plaster", (3, 3 + WALL, -2.3, 2, 0, HEIGHT)))
        piers = [(-WALL, 0, y, y + 0.475, 0.8, 2.3) for y in (-1.075, 0.6)]
        bay = self.boxes("Plaster", (-WALL, 0, -1.075, 1.075, 0, 0.8), (-WALL, 0, -1.075, 1.075, 2.3, HEIGHT), *piers)
        bars = [(-0.15, -0.1, y - 0.025, y + 0.025, 0.8, 2.3) for y in (-0.575, 0, 0.575)]
        bars += [(-0.145, -0.105, -0.6, 0.6, z - 0.025, z + 0.025) for z in (1.3, 1.8, 2.275)]
        frame = self.boxes("White", *bars, (-0.2, 0.08, -0.68, 0.68, 0.77, 0.83))
        for y in (-1.225, 0.925):
            self.add("Window bay", bay, (-3, y, 0))
            self.add("Window", frame, (-3, y, 0))
        self.add("Ceiling", self.boxes("White", (-3.3, 3.3, -2.3, 2.3, HEIGHT, HEIGHT + 0.15)))
        beam = self.boxes("Walnut", (-0.07, 0.07, -2.3, 2, HEIGHT - 0.16, HEIGHT))
        for x in (-1.8, 0, 1.8):
            self.add("Beam", beam, (x, 0, 0))
        hearth = [(x, x + 0.25, 1.55, 2, 0, 0.85) for x in (-0.65, 0.4)]
        self.add(
            "Fireplace", self.boxes("Brick", *hearth, (-0.65, 0.65, 1.55, 2, 0.85, 1.2), (-0.4, 0.4, 1.93, 2, 0, 0.85))
        )
        self.add("Mantel", self.boxes("White", (-0.75, 0.75, 1.47, 2, 1.2, 1.27)))

    def add_furniture(self) -> None:
        self.add("Rug", self.boxes("Red", (-1.2, 1.2, -0.85, 0.85, 0, 0.02)), (0.3, -0.1, 0), 0.08)
        arms = [(-0.45, 0.4, y, y + 0.2, 0.05, 0.62) for y in (-1.05, 0.85)]
        sofa = self.boxes(
            "Mustard", (-0.42, 0.4, -0.87, 0.87, 0.05, 0.42), (0.2, 0.46, -1, 1, 0.05, 0.88), *arms, bevel=0.06
        )
        self.add("Sofa", sofa, (2.35, -0.1, 0))
        cushion = self.boxes("White", (-0.07, 0.07, -0.2, 0.2, 0, 0.38), bevel=0.06)
        for y, turn in ((-0.68, -0.4), (0.48, 0.35)):
            self.add("Cushion", cushion, (2.42, y, 0.41), turn)
        self.add(
            "Low table",
            self.boxes("Walnut", (-0.35, 0.35, -0.55, 0.55, 0.36, 0.41), *_legs(0.29, 0.49, 0.36)),
            (0.95, -0.1, 0),
        )
        self.add(
            "Table",
            self.turned("White", (0, 0), (0.28, 0), (0.05, 0.06), (0.04, 0.7), (0.5, 0.72), (0.5, 0.75), (0, 0.75)),
            (-1.95, 0.75, 0),
        )
        back = [(x - 0.02, x + 0.02, 0.16, 0.2, 0.46, 0.75) for x in (-0.18, 0.18)]
        chair = self.boxes(
            "Red",
            (-0.21, 0.21, -0.21, 0.21, 0.42, 0.46),
            *_legs(0.18, 0.18, 0.42),
            *back,
            (-0.21, 0.21, 0.16, 0.2, 0.75, 0.9),
        )
        for place, turn in (((-2.0, 1.45, 0), 0.1), ((-1.3, 0.45, 0), -2.0)):
            self.add("Chair", chair, place, turn)
        boards = [(-0.6, 0.6, -0.16, 0.16, z, z + 0.04) for z in np.arange(0.05, 2.1, 0.5)]
        self.add(
            "Shelves",
            self.boxes("Oak", *boards, *((x, x + 0.04, -0.17, 0.16, 0, 2.1) for x in (-0.64, 0.6))),
            (1.7, 1.83, 0),
        )
        random = np.random.default_rng(2)
        for index in range(8):
            heights = random.uniform(0.22, 0.36, 4)
            books = [(0.07 * at, 0.07 * at + 0.065, -0.1, 0.12, 0, height) for at, height in enumerate(heights)]
            place = (1.14 + 0.55 * (index % 2) + random.uniform(0, 0.25), 1.83, 0.09 + 0.5 * (index // 2))
            self.add("Books", self.boxes(("Red", "White", "Mustard", "Leaf", "Teal")[index % 5], *books), place)
        outline = (0, 0), (0.06, 0), (0.11, 0.1), (0.1, 0.18), (0.04, 0.27), (0.05, 0.32), (0, 0.32)
        for color, place in (
            ("Teal", (-1.95, 0.75, 0.75)),
            ("White", (0.95, 0.1, 0.41)),
            ("Mustard", (-0.5, 1.72, 1.27)),
        ):
            self.add("Vase", self.turned(color, *outline), place)
        for y in (-0.75, 0.05):
            self.add("Picture", self.boxes("Red", (2.96, 3, 0, 0.55, 1.4, 2.1)), (0, y, 0))
        for y, z in ((1.66, 0), (1.8, 0), (1.73, 0.1)):
            self.add("Log", self.boxes("Walnut", (-0.28, 0.28, -0.06, 0.06, 0, 0.12), bevel=0.04), (0, y, z))
        self.add("Picture", self.boxes("White", (-0.25, 0.55, 1.96, 2, 1.5, 2.2)))
        self.add(
            "Pot",
            self.turned("Brick", (0, 0), (0.15, 0), (0.21, 0.36), (0.02, 0.36), (0.02, 0.8), (0, 0.8)),
            (-2.5, -0.25, 0),
        )
        self.add("Bush", self.ball("Leaf", 0.3), (-2.5, -0.25, 0.7))
        self.add("Ball", self.ball("White", 0.2), (-0.6, -0.6, 0.02))
        self.add("Pouf", self.boxes("Teal", (-0.25, 0.25, -0.25, 0.25, 0, 0.36), bevel=0.08), (-1.5, -1.1, 0), 0.5)
        self.add(
            "Lamp", self.turned("Walnut", (0, 0), (0.16, 0), (0.02, 0.05), (0.02, 1.42), (0, 1.42)), (2.62, 1.3, 0)
        )
        self.add(
            "Shade",
            self.turned("White", (0.24, 1.4), (0.25, 1.4), (0.16, 1.75), (0.15, 1.75), (0.24, 1.4)),
            (2.62, 1.3, 0),
        )


def build_room() -> bpy.types.Collection:
    """Into the open, empty scene."""
    scene, room = bpy.context.scene, Room()
    room.add_shell()
    room.add_furniture()
    day, night = _collection("Day lamps"), _collection("Night lamps")
    sun = add_lamp(day, "Sun", "SUN", 9.0, (1.0, 0.9, 0.75), (-5, 0, 4))
    sun.rotation_euler, sun.data.angle = Vector((-1, -0.12, 0.55)).to_track_quat("Z", "Y").to_euler(), 0.015
    add_lamp(night, "Bulb", "POINT", 110.0, (1.0, 0.75, 0.45), (2.62, 1.3, 1.58)).data.shadow_soft_size = 0.05
    add_lamp(night, "Fire", "POINT", 50.0, (1.0, 0.42, 0.12), (0, 1.55, 0.38)).data.shadow_soft_size = 0.12
    scene.world, scene.view_layers[0].name = even_world("Day", (0.45, 0.56, 0.78)), "Day"
    scene.view_layers.new("Night").world_override = even_world("Night", (0.02, 0.035, 0.09))
    scene.view_layers["Night"].use = False
    for layer, off in (("Day", night), ("Night", day)):
        scene.view_layers[layer].layer_collection.children[off.name].exclude = True
    scene.camera = add_object(scene.collection, "Camera", bpy.data.cameras.new("Camera"))
    scene.camera.location, scene.camera.rotation_euler, scene.camera.data.lens = (0, -4.6, 1.5), (1.5, 0, 0), 26
    scene.view_settings.view_transform, scene.view_settings.exposure = "AgX", 0.3
    return room.collection


def add_volume(name: str, pose: np.ndarray, counts: tuple[int, int, int]) -> bpy.types.Object:
    """`pose` takes the cube between -1 and 1 to its place."""
    volume = bpy.data.lightprobes.new(name, "VOLUME")
    volume.resolution_x, volume.resolution_y, volume.resolution_z = counts
    return add_object(bpy.context.scene.collection, name, volume, pose)


def _legs(x: float, y: float, height: float) -> list[Box]:
    return [(a - 0.02, a + 0.02, b - 0.02, b + 0.02, 0, height) for a, b in itertools.product((-x, x), (-y, y))]


def _collection(name: str) -> bpy.types.Collection:
    bpy.context.scene.collection.children.link(made := bpy.data.collections.new(name))
    return made


def _material(name: str, color: tuple[float, ...]) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    material.diffuse_color, nodes = (*color, 1), Nodes(versions.empty_tree(material))
    nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", color, 0.0, 0.8, location=(-300, 0)))
    return material


def even_world(name: str, color: tuple[float, ...]) -> bpy.types.World:
    nodes = Nodes(versions.empty_tree(world := bpy.data.worlds.new(name)))
    nodes.add("OutputWorld", nodes.value("Background", color, 1.0, location=(-200, 0)))
    return world


def add_lamp(
    collection: bpy.types.Collection, name: str, kind: str, energy: float, color: tuple, place: tuple
) -> bpy.types.Object:
    lamp = bpy.data.lights.new(name, kind)
    lamp.energy, lamp.color = energy, color
    return add_object(collection, name, lamp, placed(place))
