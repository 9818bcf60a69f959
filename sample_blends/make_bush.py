"""Makes bush.blend: a bush of modelled leaves on canes, with jobs that thin it, fade it, and cast its shadow.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_bush`.
"""

from pathlib import Path

import bpy
import numpy as np

import bakehouse
from bakehouse.core.arrays import Array, normalized
from bakehouse.core.views import spread_directions
from bakehouse.scene import versions
from bakehouse.scene.nodes import Nodes
from sample_blends.make_tree import UP, Builder
from sample_blends.saving import save_sample

RANDOM = np.random.default_rng(11)
CANES, LEAVES, RINGS = 46, 44, 6
BARK, GREENS = (0.09, 0.05, 0.025), ((0.04, 0.13, 0.02), (0.11, 0.23, 0.03))
# Along, across and up, in lengths of the leaf: its stalk, its left side, its tip and its right side.
LEAF = np.array([(0, 0, 0), (0.3, 0.3, 0.08), (0.7, 0.24, 0.04), (1, 0, -0.1), (0.7, -0.24, 0.04), (0.3, -0.3, 0.08)])


def add_leaf(leaves: Builder, stalk: Array, outward: Array) -> None:
    along = normalized(outward * 0.5 + RANDOM.normal(size=3) * 0.7 - UP * 0.2)
    across, start = normalized(np.cross(UP + outward + RANDOM.normal(size=3) * 0.3, along)), len(leaves.points)
    leaves.points += list(stalk + LEAF @ [along, across, np.cross(along, across)] * RANDOM.uniform(0.08, 0.12))
    for corners in ([0, 3, 2, 1], [0, 5, 4, 3]):
        leaves.quads.append([start + corner for corner in corners])
        leaves.uvs.append([(0.5 + y, x) for x, y, _ in LEAF[corners]])


def plain(name: str, color: tuple[float, ...]) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*color, 1.0)
    nodes = Nodes(versions.empty_tree(material))
    nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", color, 0.0, 0.6, location=(-300, 0)))
    return material


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    wood, leaves, shares = Builder(), [Builder() for _ in GREENS], np.linspace(0, 1, RINGS)
    for outward in spread_directions(CANES, 0.15, 1.0):
        foot, length = outward * (0.2, 0.2, 0), RANDOM.uniform(0.85, 1.1)
        spine = foot + length * shares[:, None] * (UP * (0.6 - 0.3 * shares[:, None]) + outward * shares[:, None] * 0.8)
        wood.add_tube(spine, np.linspace(0.009, 0.003, RINGS), 3)
        for share in np.linspace(0.15, 1, LEAVES) ** 0.6:
            stalk = np.array([np.interp(share, shares, each) for each in spine.T])
            add_leaf(leaves[int(RANDOM.random() < share**3)], stalk, outward)
    bush = wood.to_object("Bush", plain("Bark", BARK))
    for name, each, color in zip(("Old leaves", "Young leaves"), leaves, GREENS, strict=True):
        each.to_object(name, plain(name, color)).parent = bush
    bush.select_set(True)
    bpy.context.view_layer.objects.active = bush
    for name, method in (("bush_lods", "thin"), ("bush_fade", "dither")):
        bpy.ops.bakehouse.add_job(kind="lod-mask")
        job = bpy.context.scene.bakehouse.jobs[-1]
        job.name, job.lod_mask.method = name, method
    for name, kind in (("bush_pivots", "pivot-painter"), ("bush_shadow", "shadow-proxy")):
        bpy.ops.bakehouse.add_job(kind=kind)
        job = bpy.context.scene.bakehouse.jobs[-1]
        job.name = name
    job.source, job.path = "path", "//baked/bush_pivots"
    bpy.context.scene.bakehouse.active = 0
    save_sample(Path(__file__).with_name("bush.blend"), (0.5, 1.5, 0.5), 8)


if __name__ == "__main__":
    main()
