"""Walls of single stones, and a tower block of such walls and of furniture."""

import bpy
import numpy as np

from bakehouse.core.arrays import Array
from bakehouse.core.mesh import Mesh
from bakehouse.core.poses import placed
from bakehouse.scene import meshes, versions
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.scratch import add_object
from tests import generated_kit

WIDTH, HEIGHT = 3.0, 2.5
WINDOW, DOOR = (-0.5, 0.5, 1.0, 2.0), (-0.6, 0.6, 0.0, 2.0)
"""Left, right, bottom and top."""
PIECES_A_ROOM = 5


def stone_wall(courses: int, opening: tuple[float, ...] = (0, 0, 0, 0), seed: int = 0) -> Array:
    """The triangles of about `courses`² stones, which stand out unevenly."""
    column, row = np.indices((courses, courses)).reshape(2, -1)
    x = np.clip(np.stack([column - row % 2 / 2, column + 1 - row % 2 / 2 * (column < courses - 1)]), 0, courses)
    x, z = (x / courses - 0.5) * WIDTH, np.stack([row, row + 1]) / courses * HEIGHT
    y = np.random.default_rng(seed).uniform(0.13, 0.17, x.shape) * [[-1], [1]]
    left, right, bottom, top = opening
    is_kept = (x.mean(axis=0) <= left) | (x.mean(axis=0) >= right) | (z[1] <= bottom) | (z[0] >= top)
    low, high = np.stack([x, y, z], axis=-1)[:, is_kept, None, None]
    return (low + (high - low) * generated_kit.block((0, 0, 0), (1, 1, 1))).reshape(-1, 3, 3)


def mottled(name: str, triangles: Array) -> bpy.types.Mesh:
    """Split at every corner, as an importer may leave it."""
    material = bpy.data.materials.new(name)
    nodes = Nodes(versions.empty_tree(material))
    noise = nodes.add("TexNoise", nodes.add("TexCoord").outputs["Object"]).outputs["Color"]
    nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", noise, 0.0, 0.8))
    corners = np.arange(3 * len(triangles)).reshape(-1, 3)
    return meshes.worn(Mesh(triangles.reshape(-1, 3), corners, materials=(material,)), name)


def add_wall(courses: int) -> str:
    """With a window. Gives the words for the table."""
    triangles = stone_wall(courses, WINDOW)
    add_object(bpy.context.scene.collection, "Wall", mottled("Wall", triangles))
    return f"A wall of {len(triangles):,} triangles"


def add_block(pieces: int) -> str:
    """Rooms of a floor, two walls, and two things inside, from a kit of ten meshes. Gives the words for the table."""
    random, made = np.random.default_rng(5), generated_kit.pieces(seed=5)
    paving = stone_wall(5)[..., [0, 2, 1]] * (1, -WIDTH / HEIGHT, 0.5) + (0, WIDTH / 2, 0)
    floor = mottled("Floor", paving)
    walls = [mottled("Wall", stone_wall(8, each, seed)) for seed, each in enumerate((WINDOW, DOOR, (0, 0, 0, 0)))]
    things = [mottled(name, made[name]) for name in ("table", "barrel", "bench", "well", "signpost", "dome")]
    rooms = pieces // PIECES_A_ROOM
    across = round(rooms ** (1 / 3) * 1.2)
    for room in range(rooms):
        middle = np.array([room % across * WIDTH, room // across % across * WIDTH, room // across**2 * HEIGHT])
        placings = [(floor, (0, 0, 0), 0.0)]
        placings += [(walls[random.integers(3)], *at) for at in (((0, -1.5, 0), 0.0), ((-1.5, 0, 0), np.pi / 2))]
        placings += [(things[random.integers(6)], (at, at, 0.08), random.uniform(0, 7)) for at in (-0.5, 0.5)]
        for mesh, offset, turn in placings:
            add_object(bpy.context.scene.collection, mesh.name, mesh, placed(middle + offset, turn))
    return f"A building of {pieces:,} pieces"
