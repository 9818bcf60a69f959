"""Makes character.blend: Pip, who waves, with the jobs that give her a toon look, and her face's masks.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_character`.
"""

from pathlib import Path

import bpy

import bakehouse
from bakehouse.addon.sources import set_objects
from sample_blends.character import add_wave, build_character
from sample_blends.face_masks import write_masks
from sample_blends.saving import save_sample

WORKSPACES = ("Layout", "Shading", "Texture Paint", "Animation")
JOBS = {
    "pip": "toon",
    "pip_face": "face-shadow",
    "pip_outline": "toon-mesh",
    "pip_maps": "toon-maps",
    "pip_capsules": "capsules",
    "pip_face_painted": "face-shadow",
}


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    rig = build_character()
    add_wave(rig)
    for each in (rig, *rig.children):
        each.select_set(True)
    for name, kind in JOBS.items():
        bpy.ops.bakehouse.add_job(kind=kind)
        job = bpy.context.scene.bakehouse.jobs[-1]
        job.name = name
    write_masks(Path(__file__).with_name("face_masks"), 1024)
    set_objects(job.face_shadow.head, [bpy.data.objects[each.name] for each in job.objects])
    job.objects.clear()
    job.source, job.path = "path", "//face_masks"
    bpy.context.scene.bakehouse.active = 0
    bpy.data.batch_remove([each for each in bpy.data.workspaces if each.name not in WORKSPACES])  # For a smaller file.
    save_sample(Path(__file__).with_name("character.blend"), (0.4, 0, 0.6), 3)


if __name__ == "__main__":
    main()
