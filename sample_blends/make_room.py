"""Makes room.blend: a room by day and by night, with a lightmap job and one of light probes.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_room`.
"""

from pathlib import Path

import bpy

import bakehouse
from bakehouse.addon.setting_properties import group_name
from bakehouse.core.poses import placed
from sample_blends.room import add_volume, build_room
from sample_blends.saving import save_sample


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    room = build_room()
    add_volume("Whole room", placed((0, -0.15, 1.4), 0, (3, 2.15, 1.4)), (7, 5, 3))
    add_volume("By the table", placed((-1.75, 0.5, 0.75), 0.4, (0.9, 0.9, 0.75)), (4, 4, 3))
    for kind, name in (("light-probes", "room probes"), ("lightmap", "room")):
        bpy.ops.bakehouse.add_job(kind=kind)
        job = bpy.context.scene.bakehouse.jobs[-1]
        job.name, job.source, job.collection = name, "collection", room
        getattr(job, group_name(kind)).scenarios = "Day, Night"
    save_sample(Path(__file__).with_name("room.blend"), (0, 0, 1.2), 12, "SOLID")


if __name__ == "__main__":
    main()
