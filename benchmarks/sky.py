"""A sky's reflections against Cycles: `python -m benchmarks.sky`."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.sky.baked_sky import BakedSky
from bakehouse.core.arrays import Array
from bakehouse.core.domes import sphere_mesh
from bakehouse.core.panoramas import centers
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes, versions
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.portal import cycles_scene, render_passes
from bakehouse.scene.scratch import add_object, scratch_data
from bakehouse.shading.backends.arrays import evaluate
from benchmarks.running import print_table

WORLDS = Path(bpy.utils.system_resource("DATAFILES", path="studiolights/world"))  # pyright: ignore
ROUGHNESSES, BALL = (0.3, 0.5, 0.8), 48
Row = dict[str, float]


def metal_ball(path: Path, roughness: float) -> Array:
    """Path traced, and seen from -Y with no perspective. Rows from the bottom."""
    with scratch_data():
        assert bpy.context.scene
        scene: Any = cycles_scene("Ball", bpy.context.scene)
        scene.world, material = bpy.data.worlds.new("Sky"), bpy.data.materials.new("Metal")
        nodes = Nodes(versions.empty_tree(scene.world))
        picture = nodes.value("TexEnvironment", image=bpy.data.images.load(str(path)))
        nodes.add("OutputWorld", nodes.value("Background", picture, 1.0))
        nodes = Nodes(versions.empty_tree(material))
        nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", (1.0, 1.0, 1.0), 1.0, roughness))
        (ball := meshes.to_blender(sphere_mesh(1.0, 96, 48), "Ball")).materials.append(material)
        add_object(scene.collection, "Ball", ball)
        scene.camera.location, scene.camera.rotation_euler = (0, -5, 0), (np.pi / 2, 0, 0)
        scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 2.0
        scene.render.resolution_x, scene.render.resolution_y, scene.cycles.samples = BALL, BALL, 128
        return render_passes(scene)["Combined"][:, :3]


def reflection_errors(path: Path, folder: Path) -> Row:
    sky = BakedSky(read_files(api.bake("sky", path, out=folder)))
    x, z = (each.ravel() for each in np.meshgrid(*[centers(BALL) * 2 - 1] * 2))
    is_inside = np.hypot(x, z) < 0.95
    normals = np.column_stack([x, -np.sqrt(np.maximum(1 - x * x - z * z, 0)), z])[is_inside]
    given = sky.inputs | {"ray": sky.axes[1], "facing": normals @ sky.axes, "color": np.ones(3), "metallic": 1.0}
    row = {}
    for roughness in ROUGHNESSES:
        wanted = metal_ball(path, roughness)[is_inside]
        for name, glints in (("", 1.0), (", no sun", 0.0)):
            inputs = given | {"roughness": roughness, "glints": glints}
            found = evaluate(sky.material.lookups["BakehouseReflection"], inputs)["result"]
            row[f"{roughness}{name}, %"] = float(100 * abs(found - wanted).sum() / wanted.sum())
    return row


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        names = ("sunrise", "city", "courtyard", "interior")
        print_table("Roughness", {each: reflection_errors(WORLDS / f"{each}.exr", folder) for each in names})


if __name__ == "__main__":
    main()
