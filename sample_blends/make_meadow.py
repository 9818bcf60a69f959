"""Makes meadow.blend: a bank with a worn path, three plants to scatter, and a job for each way of growing grass.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_meadow`.
"""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

import bakehouse
from bakehouse.bakers.grass_cluster.ribbons import arch
from bakehouse.core.poses import placed
from bakehouse.scene import versions
from bakehouse.scene.nodes import Nodes
from sample_blends.make_grass import Meadow
from sample_blends.saving import save_sample

SIDE, CELLS = 6.0, 48
PLANTS = {
    # Weight, colour, leaves, and each leaf's length, width and curl.
    "Reed": (6, (0.2, 0.38, 0.05), 1, 0.7, 0.018, 0.9),
    "Sedge": (5, (0.5, 0.46, 0.08), 3, 0.55, 0.009, 1.9),
    "Dock": (0.4, (0.06, 0.24, 0.04), 5, 0.5, 0.08, 1.3),
}


def plain(name: str, color: tuple[float, float, float]) -> bpy.types.Material:
    material: Any = bpy.data.materials.new(name)
    material.diffuse_color = (*color, 1.0)
    nodes = Nodes(versions.empty_tree(material))
    surface = nodes.add("BsdfPrincipled", color, 0.0, 0.7, location=(-300, 0))
    surface.inputs["Specular IOR Level"].default_value = 0.1
    nodes.add("OutputMaterial", surface.outputs[0])
    return material


def add_bank() -> bpy.types.Object:
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=CELLS, y_subdivisions=CELLS, size=SIDE)
    bank: Any = bpy.context.object
    bank.name, group = "Bank", bank.vertex_groups.new(name="Grass")
    for vertex in bank.data.vertices:
        x, y, _ = vertex.co
        off_path = abs(x - 0.8 * np.sin(0.9 * y))
        vertex.co.z = 0.35 * np.sin(0.7 * x + 0.5) + 0.12 * y + 0.08 * min(off_path, 1)
        group.add([vertex.index], float(np.clip((off_path - 0.4) / 0.5, 0, 1)), "REPLACE")
    bank.data.shade_smooth()
    bank.data.materials.append(plain("Soil", (0.11, 0.08, 0.04)))
    return bank


def add_plant(name: str, place: float) -> bpy.types.Object:
    weight, color, leaves, length, width, curl = PLANTS[name]
    plant, shares = Meadow(), np.linspace(0, 1, 5)
    for turn in np.arange(leaves) * 2 * np.pi / leaves:
        rotation = placed((0, 0, 0), turn)[:3, :3].T
        widths = width * np.array([0.2, 0.8, 1, 0.7, 0.05])
        plant.add_ribbon(arch(length, 0.08 * leaves, curl, shares) @ rotation, widths, -rotation[1])
    made = plant.to_object(name, plain(name, color))
    made.location, made["bakehouse_weight"] = (place, -SIDE / 2 - 1, 0), weight
    return made


def add_job(name: str, **settings: Any) -> None:
    bpy.ops.bakehouse.add_job(kind="grass-cluster")
    job = bpy.context.scene.bakehouse.jobs[-1]
    job.name = name
    for key, value in settings.items():
        setattr(job.grass_cluster, key, value)


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    bank = add_bank()
    bank.select_set(False)
    add_job("meadow", cards=8)
    add_job("bank", ground=bank, weight="Grass", blades=26_000)
    for index, name in enumerate(PLANTS):
        add_plant(name, index - 1.0).select_set(True)
    add_job("marsh", blades=2000, extent=3.0)
    save_sample(Path(__file__).with_name("meadow.blend"), (0, -0.5, 0), 12)


if __name__ == "__main__":
    main()
