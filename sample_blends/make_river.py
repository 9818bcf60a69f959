"""Makes river.blend: a stream that winds round its stones, boulders on its banks, and curves in the sky over it.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_river`.
"""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

import bakehouse
from bakehouse.addon.sources import set_objects
from bakehouse.bakers.common.boulders import boulder_mesh, ramp, stone_material
from bakehouse.core.arrays import Array
from bakehouse.scene import meshes, versions
from bakehouse.scene.nodes import Nodes
from sample_blends.make_windy_meadow import added, job
from sample_blends.saving import save_sample

LENGTH, WIDTH, FALL = 26.0, 20.0, 0.012
STONES = ((-7.2, 0.2, 0.6), (-3.6, -0.9, 0.5), (-1.6, 0.8, 0.72), (1.9, -0.5, 0.55), (4.4, 0.7, 0.75), (8.0, -0.3, 0.5))
BOULDERS = ((1.5, 5.6, 1.6), (3.7, 4.3, 0.8), (-0.3, 4.2, 0.7), (-7.0, 5.5, 0.9), (-2.0, -3.7, 0.8), (7.5, -3.6, 0.9))
"""X, the distance to the left of the stream's middle, and the radius."""
SOIL = ((0.3, (0.16, 0.095, 0.045)), (0.5, (0.3, 0.2, 0.1)), (0.7, (0.42, 0.31, 0.18)))
MOSS = ((0.3, (0.03, 0.06, 0.012)), (0.5, (0.085, 0.14, 0.025)), (0.72, (0.22, 0.25, 0.05)))


def middle(x: Any) -> Any:
    return 2.3 * np.sin(x * 0.3 - 2.4)


def over_water(x: Any, y: Any) -> Any:
    aside = abs(y - middle(x)) / np.hypot(1, 0.69 * np.cos(x * 0.3 - 2.4)) / (2.2 + 0.45 * np.sin(x * 0.55 + 1))
    random = np.random.default_rng(4)
    waves = zip(random.normal(0, 0.8, (20, 2)), random.uniform(0, 7, 20), strict=True)
    bumps = sum(np.sin(x * a + y * b + phase) for (a, b), phase in waves) / 20
    return 0.8 * np.tanh(0.8 * (aside**2 - 1) / (1 + 0.3 * aside)) + 0.12 * aside + 0.2 * bumps * (0.5 + 0.5 * aside)


def ground_material() -> bpy.types.Material:
    """Sand at the water, and moss farther up."""
    material = bpy.data.materials.new("Ground")
    material.diffuse_color = (*MOSS[1][1], 1.0)
    nodes = Nodes(versions.empty_tree(material))
    place = nodes.add("TexCoord").outputs["Object"]
    grit, patches = nodes.value("TexNoise", place, 4.0, 6.0, 0.92), nodes.value("TexNoise", place, 0.7, 5.0, 0.7)
    height = nodes.vector("DOT_PRODUCT", place, (FALL, 0.0, 1.0))
    share = nodes.value("MapRange", nodes.math("MULTIPLY_ADD", patches, 2.0, height), 1.12, 1.28)
    color = nodes.mix(share, ramp(nodes, grit, SOIL), ramp(nodes, grit, MOSS))
    nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", color, 0.0, 0.95))
    return material


def add_curve(name: str, points: Array, collection: bpy.types.Collection) -> Any:
    curve: Any = bpy.data.curves.new(name, "CURVE")
    curve.dimensions, spline = "3D", curve.splines.new("BEZIER")
    spline.bezier_points.add(len(points) - 1)
    for point, place in zip(spline.bezier_points, points, strict=True):
        point.co, point.handle_left_type, point.handle_right_type = place, "AUTO", "AUTO"
    collection.objects.link(item := bpy.data.objects.new(name, curve))
    return item


def new_collection(name: str) -> bpy.types.Collection:
    bpy.context.scene.collection.children.link(collection := bpy.data.collections.new(name))
    return collection


def add_rocks() -> None:
    material, random, rocks = stone_material(), np.random.default_rng(2), new_collection("Rocks")
    shapes = [boulder_mesh(seed, material, subdivisions) for seed, subdivisions in ((3, 5), (1, 4))]
    for index, (x, aside, radius) in enumerate((*STONES, *BOULDERS)):
        y, is_stone = middle(x) + aside, index < len(STONES)
        rock = bpy.data.objects.new("Stone" if is_stone else "Boulder", shapes[index % 2])
        rock.location = x, y, (-0.12 if is_stone else over_water(x, y) - 0.05 * radius) - FALL * x
        rock.scale, rock.rotation_euler.z = (radius,) * 3, random.uniform(0, 7)
        rocks.objects.link(rock)


def build() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=52, y_subdivisions=40, size=1, calc_uvs=False)
    ground = added("Ground", ground_material())
    x, y, _ = (meshes.positions(ground.data) * (LENGTH, WIDTH, 0)).T
    meshes.write(ground.data.vertices, "co", np.column_stack([x, y, over_water(x, y) - FALL * x]))
    ground.modifiers.new("Smooth", "SUBSURF").boundary_smooth = "PRESERVE_CORNERS"
    add_rocks()
    x = np.linspace(-LENGTH / 2, LENGTH / 2, 9)
    add_curve("Stream", np.column_stack([x, middle(x), -FALL * x]), bpy.context.scene.collection)
    sky, turns = new_collection("Sky"), np.linspace(0, 1, 12)
    angles, radii = -2.6 + 9.0 * turns, 62 - 50 * turns
    add_curve("Eddy", np.column_stack([25 + radii * np.cos(angles), 85 + radii * np.sin(angles), turns * 0 + 60]), sky)
    add_curve("Jet", np.array([(-420, 420, 60), (-170, 210, 60), (-75, 100, 60), (-25, 35, 60), (60, 0, 60)]), sky)


def add_jobs() -> None:
    rocks = list(bpy.data.collections["Rocks"].objects)
    set_objects(job("height-map", "ground", "Ground").rocks, rocks)
    river = job("flow-map", "river", "Stream")
    set_objects(river.obstacles, rocks)
    river.terrain = bpy.data.objects["Ground"]
    sky = job("flow-map", "sky", "Eddy", "Jet")
    sky.shape, sky.speed, sky.wind, sky.direction = "dome", 3.0, 2.0, -25.0


def main() -> None:
    build()
    bakehouse.register()
    add_jobs()
    save_sample(Path(__file__).with_name("river.blend"), (0, 0, 0), 26)


if __name__ == "__main__":
    main()
