"""Makes grass.blend: a patch of blades and flowers as one mesh, with pivot jobs and a LOD mask.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_grass`.
"""

from pathlib import Path

import bpy
import numpy as np

import bakehouse
from bakehouse.bakers.grass_cluster.ribbons import ribbon
from bakehouse.core.arrays import Array, normalized
from bakehouse.scene import meshes, versions
from bakehouse.scene.nodes import Nodes
from sample_blends.make_tree import UP, Builder
from sample_blends.saving import save_sample

RANDOM = np.random.default_rng(3)
BLADES, FLOWERS, RADIUS, PETALS = 900, 12, 0.8, 9
SOIL, TIP, PETAL, HEART = (0.02, 0.06, 0.01), (0.25, 0.42, 0.06), (0.9, 0.88, 0.8), (0.9, 0.55, 0.03)


class Meadow(Builder):
    """With a colour for each point."""

    def __init__(self) -> None:
        super().__init__()
        self.colors: list[Array] = []

    def add_ribbon(self, spine: Array, widths: Array, across: Array) -> None:
        points, quads, uvs = ribbon(spine, widths, across)
        self.quads += (quads + len(self.points)).tolist()
        self.uvs += uvs[quads].tolist()
        self.points += list(points)

    def paint(self, first: tuple[float, ...], last: tuple[float, ...] | Array) -> None:
        """All that is new, from one colour to another."""
        self.colors += list(np.linspace(first, last, len(self.points) - len(self.colors)))


def heading(angle: float) -> Array:
    return np.array([np.cos(angle), np.sin(angle), 0.0])


def arc(height: float, lean: float, ahead: Array, rings: int) -> Array:
    """From a random place in the patch."""
    shares, root = np.linspace(0, 1, rings)[:, None], heading(RANDOM.uniform(0, 7)) * RADIUS * RANDOM.random() ** 0.5
    return root + height * shares * (UP + ahead * lean * shares) * (1.1 - 0.45 * (root @ root) / RADIUS**2)


def add_flower(meadow: Meadow) -> None:
    stalk = arc(RANDOM.uniform(0.55, 0.7), 0.12, heading(RANDOM.uniform(0, 7)), 7)
    meadow.add_tube(stalk, np.linspace(0.005, 0.003, len(stalk)), 4)
    meadow.paint(SOIL, TIP)
    facing = normalized(UP + RANDOM.normal(size=3) * 0.3 - [0, 0.5, 0])
    for angle in np.arange(PETALS) * 2 * np.pi / PETALS:
        across = normalized(np.cross(facing, heading(angle)))
        outward = np.cross(across, facing) + 0.25 * facing
        meadow.add_ribbon(
            stalk[-1] + outward * np.array([[0], [0.02], [0.045], [0.06]]), np.array([3, 16, 22, 8]) / 1e3, across
        )
        meadow.colors += [np.array(HEART)] * 2
        meadow.paint(PETAL, PETAL)


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    meadow = Meadow()
    for angle in RANDOM.uniform(0, 7, BLADES):
        spine = arc(RANDOM.uniform(0.25, 0.5), RANDOM.uniform(0.1, 0.6), heading(angle), 5)
        meadow.add_ribbon(spine, np.array([16, 18, 16, 11, 1]) / 1e3, heading(angle + np.pi / 2))
        meadow.paint(SOIL, np.array(TIP) * RANDOM.uniform(0.6, 1.2) * [RANDOM.uniform(0.8, 1.4), 1, 1])
    for _ in range(FLOWERS):
        add_flower(meadow)
    material = bpy.data.materials.new("Meadow")
    material.diffuse_color = (*TIP, 1.0)
    nodes = Nodes(versions.empty_tree(material))
    surface = nodes.add("BsdfPrincipled", nodes.value("VertexColor", location=(-500, 0)), 0.0, 0.55, location=(-300, 0))
    nodes.add("OutputMaterial", surface.outputs[0])
    grass = meadow.to_object("Grass", material)
    colors = grass.data.color_attributes
    meshes.write(colors.new("Color", "BYTE_COLOR", "POINT").data, "color", np.insert(meadow.colors, 3, 1.0, axis=1))
    colors.active_color_index = colors.render_color_index = 0
    grass.select_set(True)
    bpy.context.view_layer.objects.active = grass
    for storage in ("textures", "uvs"):
        bpy.ops.bakehouse.add_job(kind="pivot-painter")
        job = bpy.context.scene.bakehouse.jobs[-1]
        job.name, job.pivot_painter.storage = f"grass_{storage}", storage
    bpy.ops.bakehouse.add_job(kind="lod-mask")
    bpy.context.scene.bakehouse.jobs[-1].name = "grass_lods"
    save_sample(Path(__file__).with_name("grass.blend"), (0.4, 0.9, 0.3), 5)


if __name__ == "__main__":
    main()
