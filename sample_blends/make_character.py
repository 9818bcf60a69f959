"""Makes character.blend: Pip, who waves, with the jobs that give her a toon look.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_character`.
"""

from pathlib import Path

import bpy

import bakehouse
from sample_blends.character import add_wave, build_character
from sample_blends.saving import save_sample


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    rig = build_character()
    add_wave(rig)
    for each in (rig, *rig.children):
        each.select_set(True)
    save_sample(Path(__file__).with_name("character.blend"), (0.3, 0, 0.6), 3)


if __name__ == "__main__":
    main()
