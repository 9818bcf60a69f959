"""Makes relief.blend: a sculpted tile of cobbles, and a pebbled ground that goes through Wang tiles into cone-step.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_relief`.
"""

from pathlib import Path

import bpy
import numpy as np

import bakehouse
from bakehouse.core.arrays import Array
from bakehouse.scene import meshes, versions
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.scratch import add_object
from sample_blends.make_ground import add_quad, pebbles, textured
from sample_blends.saving import save_sample

RANDOM = np.random.default_rng(3)
TILE = 1.6
"""In metres."""
COURSES, SHAPES, GRIT = 8, 6, 260
STONES = np.array([(0.30, 0.28, 0.25), (0.36, 0.29, 0.21), (0.20, 0.21, 0.23), (0.33, 0.22, 0.17), (0.42, 0.39, 0.33)])


def stone_material() -> bpy.types.Material:
    """Each object's own colour, mottled in its own space, so that its copies across the tile's border match."""
    material = bpy.data.materials.new("Stone")
    nodes = Nodes(versions.empty_tree(material))
    place = nodes.add("TexCoord", location=(-1100, 0)).outputs["Object"]
    noise = nodes.value("TexNoise", place, 3.5, 7.0, 0.75, location=(-900, 0))
    shade = nodes.value("MapRange", noise, 0.25, 0.75, 0.55, 1.4, location=(-700, 100))
    tint = nodes.add("ObjectInfo", location=(-700, 350)).outputs["Color"]
    color = nodes.value("VectorMath", tint, shade, operation="MULTIPLY", location=(-500, 200))
    surface = nodes.add("BsdfPrincipled", color, 0.0, 0.75, location=(-300, 200))
    nodes.feed(surface.inputs["Normal"], nodes.value("Bump", 0.6, 0.006, location=(-500, -200)))
    nodes.feed(surface.inputs["Normal"].links[0].from_node.inputs["Height"], noise)
    nodes.add("OutputMaterial", surface.outputs[0])
    return material


def soil_material() -> bpy.types.Material:
    material = bpy.data.materials.new("Soil")
    nodes = Nodes(versions.empty_tree(material))
    noise = nodes.value(
        "TexNoise", nodes.add("TexCoord", location=(-900, 0)).outputs["Object"], 90.0, 3.0, location=(-700, 0)
    )
    color = nodes.value("Mix", noise, (0.02, 0.025, 0.01), (0.14, 0.14, 0.05), data_type="VECTOR", location=(-500, 0))
    nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", color, 0.0, 1.0, location=(-300, 0)))
    return material


def stone_mesh(material: bpy.types.Material, squareness: float, subdivisions: int) -> bpy.types.Mesh:
    """A worn block that spans -1 to 1."""
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=subdivisions, calc_uvs=False)
    mesh = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    mesh.name = "Stone"
    points = meshes.positions(mesh)
    waves = np.sin(points @ RANDOM.normal(0, 2.6, (3, 9)) + RANDOM.uniform(0, 7, 9)).mean(axis=1)
    points *= ((1 + 0.14 * waves) / np.linalg.norm(points, squareness, axis=1))[:, None]
    meshes.write(mesh.vertices, "co", points)
    mesh.shade_smooth()
    mesh.materials.append(material)
    return mesh


def lay(tile: bpy.types.Object, mesh: bpy.types.Mesh, place: Array, half_size: Array, turn: Array) -> None:
    """A stone that crosses the tile's border comes in again on the other side."""
    color = STONES[RANDOM.integers(len(STONES))] * RANDOM.uniform(0.8, 1.25)
    for shift in np.ndindex(3, 3):
        moved = place + np.append(np.subtract(shift, 1) * TILE, 0)
        if (abs(moved[:2]) < TILE / 2 + 1.2 * half_size.max()).all():
            stone = add_object(tile.users_collection[0], "Stone", mesh)
            stone.parent, stone.color = tile, (*color, 1.0)
            stone.location, stone.scale, stone.rotation_euler = moved, half_size, turn


def cobbles() -> bpy.types.Object:
    east, north, _ = np.eye(3) * TILE
    tile = add_quad("Cobbles", -(east + north) / 2, east, north, soil_material())
    stone, course = stone_material(), TILE / COURSES
    blocks = [stone_mesh(stone, RANDOM.uniform(3.2, 5), 4) for _ in range(SHAPES)]
    for row in range(COURSES):
        lengths = RANDOM.uniform(0.7, 1.4, 6)
        lengths *= TILE / lengths.sum()
        for length, x in zip(lengths, np.cumsum(lengths) - lengths / 2 + RANDOM.uniform(0, TILE), strict=True):
            place = np.array([x % TILE - TILE / 2, (row + 0.5) * course - TILE / 2, RANDOM.uniform(-0.01, 0.012)])
            half_size = np.array([length / 2 - 0.011, course / 2 - 0.011, 0.06])
            lay(tile, blocks[RANDOM.integers(SHAPES)], place, half_size, RANDOM.normal(0, 0.05, 3))
    grit = stone_mesh(stone, 2.4, 2)
    for _ in range(GRIT):
        place = np.array([RANDOM.uniform(0, TILE), RANDOM.integers(COURSES) * course + RANDOM.normal(0, 0.006), 0])
        lay(tile, grit, place - (TILE / 2, TILE / 2, 0), RANDOM.uniform(0.005, 0.014, 3), RANDOM.uniform(0, 7, 3))
    return tile


def add_job(kind: str, name: str, source: bpy.types.Object) -> bpy.types.PropertyGroup:
    source.select_set(True)
    bpy.context.view_layer.objects.active = source
    bpy.ops.bakehouse.add_job(kind=kind)
    source.select_set(False)
    job = bpy.context.scene.bakehouse.jobs[-1]
    job.name = name
    return job


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    add_job("cone-step", "cobbles_relief", cobbles()).cone_step.extent = TILE
    east, north, _ = np.eye(3) * 4
    ground = add_quad("Ground", np.array([-5.4, -2, 0]), east, north, textured("Pebbles", pebbles()))
    add_job("wang-tiles", "pebble_tiles", ground).wang_tiles.tile_size = 256
    relief = add_job("cone-step", "pebble_relief", ground)
    relief.source, relief.path, relief.material = "path", "//baked/pebble_tiles", None
    relief.cone_step.depth = 0.025
    bpy.context.scene.bakehouse.active = 0
    bpy.context.scene.cursor.location = (-5, -3, 0)  # Previews of maps go there.
    save_sample(Path(__file__).with_name("relief.blend"), (-1, 0, 0), 7, "MATERIAL")


if __name__ == "__main__":
    main()
