"""Builds pieces.blend: some pieces of a kit in a row, each with a last-LOD job."""

from pathlib import Path

import bpy

import bakehouse
from bakehouse.scene.scratch import add_object
from sample_blends.kit import pieces
from sample_blends.saving import save_sample

JOBS = {
    "Wall": ("wall_lod", {}),
    "Window": ("window_lod", {}),
    "Timber window": ("timber_cut_out", {"vertices": 18}),
    "Doorway": ("doorway_chain", {"levels": 4}),
    "Railing": ("railing_lod", {"vertices": 18}),
    "Chimney": ("chimney_lod", {"vertices": 36}),
}


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    scene, made = bpy.context.scene, pieces()
    for index, (name, (job_name, settings)) in enumerate(JOBS.items()):
        piece = add_object(scene.collection, name, made[name])
        piece.location.x = 5.0 * index  # With room for a preview beside each.
        for each in scene.objects:
            each.select_set(each == piece)
        bpy.ops.bakehouse.add_job(kind="last-lod")
        job = scene.bakehouse.jobs[-1]
        job.name = job_name
        for key, value in settings.items():
            setattr(job.last_lod, key, value)
    scene.bakehouse.active = 0
    save_sample(Path(__file__).with_name("pieces.blend"), (12.5, 0, 1.2), 28, "MATERIAL")


if __name__ == "__main__":
    main()
