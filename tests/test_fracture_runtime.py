"""The shader as GLSL and as EEVEE nodes, and the previews."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from build import cube, principled, save
from opengl import DrawnBake, context
from shattering import animated_blocks, baked, ball, replays

from bakehouse.bakers.fracture import preview
from bakehouse.bakers.fracture.live import add_controls, live_mesh
from bakehouse.bakers.fracture.preview import TO_SUN
from bakehouse.bakers.fracture.shader import material
from bakehouse.core.images import read_image
from bakehouse.core.poses import placed
from bakehouse.pipeline.sources import loaded_source
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.scene.controls import shown_controls
from bakehouse.shading.studio import Studio


def test_in_glsl_no_inside_face_shows_until_the_shards_part(tmp_path):
    made = ball()
    made.data.materials.append(principled((0, 0, 1)))
    bake = baked(tmp_path, made, shards=60, frames=4, export="offset", inside_color=(1, 0, 0))
    with context() as gl:
        drawn = DrawnBake(gl, bake, material(has_table=True).controls)

        def red(eye, playhead):
            return (drawn.picture("mesh", eye, (0, 0, 0), 2.2, 700, playhead=playhead)[..., 0] > 0.1).sum()

        assert [red(eye, 0.0) for eye in ((0, 1, 4), (30, 5, 2), (-2, -2, -2))] == [0, 0, 0]
        assert red((0, 1, 4), 0.1) > 20_000


@pytest.mark.slow
def test_eevee_draws_both_exports_as_numpy_poses_them(tmp_path):
    bake = baked(tmp_path, animated_blocks(), target="unreal", subframes=2)
    stored, paint = read_files(bake), principled((0.5, 0.3, 0.2), roughness=1.0)
    studio = Studio("Test", bpy.context.scene, TO_SUN, shadows=False, samples=1)
    scene, studio.scene.render.film_transparent = studio.scene, True
    for column, (replay, time) in enumerate((each, time) for each in replays(bake) for time in (0.0, 0.23)):
        holders = bpy.data.collections.new("Controls")
        scene.collection.children.link(holders)
        controls = add_controls(stored, holders, scene)
        holders.objects[0]["follow_timeline"], holders.objects[0]["playhead"] = False, time
        live = live_mesh(stored, replay, replace(replay.mesh, materials=(paint,), skin=None), controls, 1.0)
        still = meshes.to_blender(replay.posed(time), "Still")
        still.materials.append(paint)
        for data, height in ((live, 2), (still, -6)):
            studio.add_mesh("Shards", data, placed((8 * column - 12, 0, height), 0.5))
    studio.aim((0, -40, 0), (0, 0, 0), ortho_width=32)
    live, still = np.split(studio.render(800, 400).astype(int), 2)
    for found, wanted in zip(np.split(live, 4, axis=1), np.split(still, 4, axis=1), strict=True):
        assert (wanted[..., 3] > 0).sum() > 1500
        assert (abs(found - wanted).max(axis=-1) > 6).sum() < 0.02 * (wanted[..., 3] > 0).sum()


def test_the_panel_bakes_and_shows_it_with_a_playhead(enabled, tmp_path):
    cube().select_set(True)
    save(tmp_path / "cube.blend")
    bpy.ops.bakehouse.add_job(kind="fracture")
    job = bpy.context.scene.bakehouse.jobs[0]
    job.fracture.shards, job.fracture.frames = 4, 5
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    shown = bpy.data.collections[f"{job.name} preview"].objects
    assert {each.label for each in shown_controls(shown)} == {"Follow Timeline", "Playhead"}
    assert [len(each.data.materials) for each in shown if each.data] == [2]


@pytest.mark.slow
def test_the_preview_of_the_unbroken_object_is_the_sources(tmp_path, monkeypatch):
    made = ball()
    made.data.materials.append(principled((0.1, 0.2, 0.6), roughness=0.3))
    bake = baked(tmp_path, made, shards=20, frames=12)
    for name, value in {"STILL": (120, 4), "FILMED": (40, 3), "FRAMES": 3}.items():
        monkeypatch.setattr(preview, name, value)
    with loaded_source(bake.job) as source, monkeypatch.context() as patch:
        patch.setattr(Studio, "save", lambda studio, path: path.touch())
        paths = preview.preview(read_files(bake), source, tmp_path)
    assert len(paths) == 3 and all(each.exists() for each in paths)
    for row in np.split(read_image(paths[0]).astype(int), 2):
        # The left of a cell lies in its neighbour's shadow.
        source, whole, breaking, _ = (each[:, 40:] for each in np.split(row, 4, axis=1))
        assert (abs(source - whole).max(axis=-1) > 20).mean() < 0.01 < (abs(source - breaking).max(axis=-1) > 20).mean()
