"""Makes island.blend: an island with a bay of sand and a rocky point, a shore round it, and an open sea.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_island`.
"""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

import bakehouse
from bakehouse.core.arrays import Array
from bakehouse.core.noise import tiling_noise
from bakehouse.scene import meshes, versions
from bakehouse.scene.node_layout import arrange
from bakehouse.scene.nodes import Nodes
from sample_blends.make_windy_meadow import added, job
from sample_blends.saving import save_sample

SIDE, CELLS = 280.0, 100
SAND, GRASS, ROCK = (0.5, 0.41, 0.27), (0.03, 0.055, 0.014), (0.11, 0.095, 0.08)
ROCKS = ((52, -46, 4.0), (47, -53, 2.4), (56, -56, 1.7), (43, -44, 1.5), (-52, -44, 3.2), (-47, -50, 1.8))
"""X, Y and radius."""


def heights_at(x: Array, y: Array) -> Array:
    """A beach of one in sixteen all round, but where the hills come down to the sea."""
    random = np.random.default_rng(5)
    slow, rough = (tiling_noise(x.shape, length, random, octaves, 0.5) for length, octaves in ((30, 1), (20, 4)))
    bay = 58 * np.exp(-((x / 40) ** 2) - ((y + 42) / 42) ** 2)
    inland = 68 - np.hypot(x / 1.12, y) - bay + 2.5 * slow
    beach = inland / 17 - 0.0016 * np.minimum(inland + 22, 0) ** 2
    rise = np.clip((inland - 10) / 42, 0, 1)
    point = 9 * np.exp(-(((x - 58) / 15) ** 2) - ((y + 24) / 17) ** 2)
    return beach + (15 * rise**2 * (3 - 2 * rise) + point) * (1 + 0.2 * rough) + 0.02 * rough


def land_material() -> bpy.types.Material:
    """Sand low down, grass above it, and rock where it is steep."""
    material: Any = bpy.data.materials.new("Land")
    material.diffuse_color = (*SAND, 1.0)
    nodes = Nodes(versions.empty_tree(material))
    geometry = nodes.add("NewGeometry", location=(-1500, 0)).outputs
    noise = nodes.value("TexNoise", geometry["Position"], 0.35, 6.0, 0.72)
    height, upright = (nodes.add("SeparateXYZ", geometry[name]).outputs[2] for name in ("Position", "Normal"))

    def past(value: Any, jitter: float, start: float, end: float) -> Any:
        return nodes.value("MapRange", nodes.math("MULTIPLY_ADD", noise, jitter, value), start, end)

    grain = nodes.value("TexNoise", geometry["Position"], 2.2, 4.0, 0.75)
    sand = nodes.vector("SCALE", SAND, nodes.math("MULTIPLY_ADD", nodes.math("ADD", noise, grain), 0.35, 0.65))
    soil = nodes.mix(past(height, 3.0, 2.7, 3.1), sand, nodes.mix(past(0.0, 1.0, 0.4, 0.7), GRASS, (0.12, 0.12, 0.04)))
    stone = nodes.vector("SCALE", ROCK, nodes.math("MULTIPLY_ADD", nodes.math("MULTIPLY", noise, grain), 7.0, -0.5))
    is_rock = nodes.math("MAXIMUM", past(upright, 0.5, 1.07, 1.02), nodes.add("ObjectInfo").outputs["Object Index"])
    nodes.add("OutputMaterial", nodes.value("BsdfDiffuse", nodes.mix(is_rock, soil, stone)))
    arrange(nodes.tree)
    return material


def build() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    material = land_material()
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=CELLS, y_subdivisions=CELLS, size=SIDE, calc_uvs=False)
    island = added("Island", material)
    points = meshes.positions(island.data)
    heights = heights_at(*(points[:, axis].reshape(CELLS + 1, -1) for axis in (0, 1)))
    points[:, 2] = np.round(heights.ravel() * 256) / 256  # So that the file packs well.
    meshes.write(island.data.attributes["position"].data, "vector", points)
    random = np.random.default_rng(2)
    for x, y, radius in ROCKS:
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=3, location=(x, y, -0.15 * radius), calc_uvs=False)
        rock = added("Rock")
        rock.data.materials.append(material)
        rock.parent, rock.pass_index, rock.scale = island, 1, (radius * 1.2, radius, radius * 0.95)
        meshes.write(rock.data.attributes["position"].data, "vector", chipped(meshes.positions(rock.data), random))


def chipped(points: Array, random: np.random.Generator) -> Array:
    """A ball, cut by planes."""
    planes = random.normal(size=(26, 3))
    planes /= np.linalg.norm(planes, axis=1, keepdims=True) * random.uniform(0.7, 1.0, (26, 1))
    return points / (points @ planes.T).max(axis=1, keepdims=True)


def main() -> None:
    build()
    bakehouse.register()
    job("shore", "shore", "Island")
    job("ocean", "ocean")
    save_sample(Path(__file__).with_name("island.blend"), (0, -10, 0), 220)


if __name__ == "__main__":
    main()
