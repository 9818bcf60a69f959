"""Makes clouds.blend: a whale of overlapping balls and open sheets to become a cloud, a cumulus, and two skies.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_clouds`.
"""

from pathlib import Path

import bpy
import numpy as np

import bakehouse
from bakehouse.core.domes import sphere_mesh
from bakehouse.core.mesh import Mesh
from bakehouse.core.poses import placed
from bakehouse.scene import meshes
from bakehouse.scene.scratch import add_object
from sample_blends.make_windy_meadow import job
from sample_blends.saving import save_sample

SPINE = ((-7, 3.2, 3.3), (-4, 3.5, 3.6), (-1, 3.2, 3.2), (2, 3, 2.4), (4.6, 3.4, 1.7), (6.6, 4.5, 1.3), (7.8, 6, 1.0))
"""Each ball's X, Z and radius, in metres."""
SPOUT = ((-6, 7.4, 0.6), (-6, 8.4, 0.7), (-7.1, 9.3, 1.0), (-4.9, 9.3, 1.0))
FINS = (
    ((7.8, 0, 6), (5.2, -1.5, 9.4), (8.2, 0, 7.9)),
    ((7.8, 0, 6), (8.2, 0, 7.9), (11.6, 1.5, 8.2)),
    *(((-4.5, 3 * side, 2), (0, 6 * side, -0.8), (-1.5, 2.8 * side, 2)) for side in (-1, 1)),
)


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    collection, ball = bpy.context.scene.collection, meshes.to_blender(sphere_mesh(1.0, 16, 8), "Ball")
    fins = Mesh(np.reshape(FINS, (-1, 3)), np.arange(3 * len(FINS)).reshape(-1, 3))
    whale = add_object(collection, "Whale", meshes.to_blender(fins, "Fins"))
    for x, z, radius in (*SPINE, *SPOUT):
        add_object(collection, "Ball", ball, placed((x, 0, z), scale=radius)).parent = whale
    shaped = job("cloud-volume", "whale", "Whale")
    shaped.billow_size, shaped.sun_bearing = 0.13, 198.0
    job("cloud-volume", "cumulus").billboards = 16
    job("cloud-layers", "sky")
    job("cloud-layers", "painted_sky")
    bpy.ops.bakehouse.apply_preset(preset="Painted")
    bpy.context.scene.bakehouse.active = 0
    save_sample(Path(__file__).with_name("clouds.blend"), (0, 6, 4), 50)


if __name__ == "__main__":
    main()
