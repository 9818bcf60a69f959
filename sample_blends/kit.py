"""A small building kit of bevelled stones, planks and tiles, on a grid of 2 m. Colours are in the vertices."""

import itertools
from collections.abc import Sequence

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from bakehouse.core.arrays import Array
from bakehouse.scene import versions
from bakehouse.scene.nodes import Nodes

CELL, STOREY, RISE = 2.0, 2.5, 1.5
"""A wall's width and height, and how far a roof climbs over one cell."""
THICK = 0.15
"""Half of a wall."""
STONE, MORTAR, PLASTER = (0.36, 0.33, 0.29), (0.12, 0.11, 0.1), (0.78, 0.68, 0.5)
OAK, PINE, TILE = (0.1, 0.05, 0.02), (0.36, 0.2, 0.08), (0.42, 0.1, 0.045)
WINDOW, DOOR = (-0.5, 0.5, 1.0, 2.0), (-0.5, 0.5, 0.0, 2.0)
"""Openings: left, right, bottom and top."""
Corner = Sequence[float] | Array


class Piece:
    def __init__(self, seed: int) -> None:
        self.solid, self.random = bmesh.new(), np.random.default_rng(seed)
        self.colors = self.solid.loops.layers.float_color.new("Color")

    def box(self, low: Corner, high: Corner, color: Corner, bevel: float = 0.02, pose: Matrix | None = None) -> None:
        self.hull(np.array(list(itertools.product(*zip(low, high, strict=True)))), color, bevel, pose)

    def hull(self, corners: Array, color: Corner, bevel: float = 0.0, pose: Matrix | None = None) -> None:
        before = set(self.solid.faces)
        made = bmesh.new()
        bmesh.ops.convex_hull(made, input=[made.verts.new(corner) for corner in corners.tolist()])
        bmesh.ops.dissolve_limit(made, angle_limit=0.01, verts=made.verts, edges=made.edges)
        if bevel:
            bmesh.ops.bevel(made, geom=made.edges, offset=bevel, affect="EDGES", segments=1)
        copies = {vertex: self.solid.verts.new(pose @ vertex.co if pose else vertex.co) for vertex in made.verts}
        for face in made.faces:
            self.solid.faces.new([copies[vertex] for vertex in face.verts])
        shade = (*np.array(color) * self.random.uniform(0.75, 1.2) * self.random.uniform(0.96, 1.04, 3), 1.0)
        for loop in (loop for face in set(self.solid.faces) - before for loop in face.loops):
            loop[self.colors] = shade

    def panel(self, opening: Corner | None, depth: float, color: Corner) -> None:
        """A wall's plain core."""
        left, right, bottom, top = opening or (0, 0, 0, 0)
        end, foot, head = 0.995, 0.005, STOREY - 0.005  # In the plane of a beam's end, it would flicker.
        around = [
            (-end, left, foot, head),
            (right, end, foot, head),
            (left, right, foot, bottom),
            (left, right, top, head),
        ]
        for x0, x1, z0, z1 in around if opening else [(-end, end, foot, head)]:
            if z1 > z0:
                self.box((x0, -depth, z0), (x1, depth, z1), color, 0)

    def frame(self, opening: Corner) -> None:
        left, right, bottom, top = opening
        for x in (left - 0.08, right - 0.02):
            self.box((x, -THICK - 0.02, bottom), (x + 0.1, THICK + 0.02, top), OAK)
        for z in (top - 0.02, bottom - 0.1)[: 1 + (bottom > 0)]:
            self.box((left - 0.14, -THICK - 0.03, z), (right + 0.14, THICK + 0.03, z + 0.12), OAK)

    def to_mesh(self, name: str, material: bpy.types.Material) -> bpy.types.Mesh:
        mesh = bpy.data.meshes.new(name)
        self.solid.to_mesh(mesh)
        mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = 0
        mesh.materials.append(material)
        return mesh


def stone_wall(piece: Piece, opening: Corner | None = None) -> None:
    piece.panel(opening, THICK - 0.03, MORTAR)
    for row, z in enumerate(np.arange(0, STOREY, 0.5)):
        joints = [-1, *(np.arange(-0.5, 1, 0.5) if row % 2 else np.arange(-0.75, 1, 0.5)), 1]
        is_open = opening is not None and opening[2] <= z < opening[3]
        joints = sorted({*joints, *opening[:2]}) if opening and is_open else joints
        for left, right in itertools.pairwise(joints):
            if not (opening and is_open and opening[0] <= left < opening[1]):
                piece.box((left, -THICK, z), (right, THICK, z + 0.5), STONE, 0.035)
    if opening:
        piece.frame(opening)


def timber_wall(piece: Piece, opening: Corner | None = None) -> None:
    piece.panel(opening, THICK - 0.03, PLASTER)
    for z in (0, STOREY - 0.16):
        piece.box((-1, -THICK, z), (1, THICK, z + 0.16), OAK)
    for x in (-1, 0.92):
        piece.box((x, -THICK, 0.16), (x + 0.08, THICK, STOREY - 0.16), OAK)
    if opening:
        piece.frame(opening)
    else:
        brace = Matrix.Translation((0, 0, STOREY / 2)) @ Matrix.Rotation(0.68, 4, "Y")
        piece.box((-0.07, -THICK + 0.005, -1.42), (0.07, THICK - 0.005, 1.42), OAK, pose=brace)


def gable(piece: Piece) -> None:
    """It rises towards +X."""
    for left, right in itertools.pairwise(np.linspace(-1, 1, 9)):
        outline = {(left, 0.0), (right, 0.0), *((x, RISE * (x + 1) / 2) for x in (left, right))}
        piece.hull(np.array([(x, y, z) for x, z in sorted(outline) for y in (-THICK, THICK)]), PINE, 0.015)


def floor(piece: Piece) -> None:
    for y in np.arange(-1, 1, 0.25):
        joint = piece.random.uniform(-0.6, 0.6)
        for left, right in ((-1, joint), (joint, 1)):
            piece.box((left, y, -0.12), (right, y + 0.25, 0), PINE, 0.012)


def roof(piece: Piece) -> None:
    """It rises towards +Y, and overhangs below."""
    length = float(np.hypot(CELL, RISE))
    slope = Matrix.Translation((0, -1, 0)) @ Matrix.Rotation(np.arctan2(RISE, CELL), 4, "X")
    piece.box((-1, -0.4, 0), (1, length, 0.1), OAK, 0, slope)
    for y, x in itertools.product(np.linspace(-0.42, length - 0.5, 6), np.linspace(-1, 1, 7)[:-1]):
        lying = slope @ Matrix.Translation((x, y, 0.13)) @ Matrix.Rotation(-0.08, 4, "X")
        piece.box((0, 0, 0), (1 / 3, 0.54, 0.05), TILE, 0.015, lying)


def stairs(piece: Piece) -> None:
    """Up one storey over two cells, towards +Y."""
    for step in range(12):
        y, z = -2 + step / 3, STOREY * (step + 1) / 12
        piece.box((-0.6, y, z - 0.26), (0.6, y + 0.4, z), PINE)


def post(piece: Piece) -> None:
    for z in np.arange(0, STOREY, 0.5):
        piece.box((-0.21, -0.21, z), (0.21, 0.21, z + 0.5), STONE, 0.035)


def railing(piece: Piece) -> None:
    for z in (0.1, 0.9):
        piece.box((-1, -0.05, z), (1, 0.05, z + 0.1), OAK)
    for x in np.arange(-0.9, 1, 0.2):
        piece.box((x - 0.035, -0.03, 0), (x + 0.035, 0.03, 0.9), PINE, 0.01)


def chimney(piece: Piece) -> None:
    for row, side in itertools.product(range(8), (-1, 0)):
        low, high = (side * 0.45, -0.45), (side * 0.45 + 0.45, 0.45)
        order = slice(None, None, 1 if row % 2 else -1)
        piece.box((*low[order], row * 0.3), (*high[order], row * 0.3 + 0.3), STONE, 0.03)
    piece.box((-0.55, -0.55, 2.4), (0.55, 0.55, 2.55), MORTAR)


def footing(piece: Piece) -> None:
    for x, y in itertools.product((-1, 0), repeat=2):
        piece.box((x, y, -0.6), (x + 1, y + 1, -0.12), STONE, 0.05)


def pieces() -> dict[str, bpy.types.Mesh]:
    """A wall stands on its origin, along X. A floor has its origin in the middle of its top."""
    material = bpy.data.materials.new("Kit")
    nodes = Nodes(versions.empty_tree(material))
    surface = nodes.add("BsdfPrincipled", nodes.value("VertexColor", location=(-500, 0)), 0.0, 0.8, location=(-300, 0))
    nodes.add("OutputMaterial", surface.outputs[0])
    makers = {
        "Wall": stone_wall,
        "Window": lambda piece: stone_wall(piece, WINDOW),
        "Doorway": lambda piece: stone_wall(piece, DOOR),
        "Timber wall": timber_wall,
        "Timber window": lambda piece: timber_wall(piece, WINDOW),
        **{make.__name__.title(): make for make in (gable, floor, roof, stairs, post, railing, chimney, footing)},
    }
    made = {}
    for seed, (name, make) in enumerate(makers.items()):
        make(piece := Piece(seed))
        made[name] = piece.to_mesh(name, material)
    return made
