"""The clouds in EEVEE, and their previews' files."""

import bpy
import numpy as np
import pytest
from build import save
from camera import render_floats
from mathutils import Vector

from bakehouse import api
from bakehouse.bakers.cloud_layers import preview as layers_preview
from bakehouse.bakers.cloud_layers import viewing as layers
from bakehouse.bakers.cloud_volume import preview as volume_preview
from bakehouse.bakers.cloud_volume import viewing as volume
from bakehouse.bakers.common.clouds.pictures import Lens, direction_of
from bakehouse.core.images import read_image
from bakehouse.core.progress import Progress
from bakehouse.core.texture import to_bytes, to_srgb
from bakehouse.pipeline.show import show_bake
from bakehouse.pipeline.storage import read_files
from bakehouse.pipeline.tasks import preview_task
from bakehouse.scene import versions
from bakehouse.scene.scratch import add_object

pytestmark = pytest.mark.slow
LENS = Lens(96, 64, 0.5)
SMALL = {"cloud-layers": {"size": 128}, "cloud-volume": {"size": 32, "billboards": 4, "billboard_size": 16}}


def in_eevee(eye, forward):
    """Over black, at one second."""
    scene = bpy.context.scene
    scene.camera = scene.camera or add_object(scene.collection, "Camera", bpy.data.cameras.new("Camera"))
    scene.camera.location, scene.camera.rotation_euler = eye, Vector(-forward).to_track_quat("Z", "Y").to_euler()
    scene.render.engine, scene.eevee.taa_render_samples, scene.eevee.use_shadows = versions.EEVEE, 1, False
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filter_size = LENS.width, LENS.height, 0.0
    scene.camera.data.lens = 18 / LENS.half_width
    scene.frame_set(24)
    return to_bytes(to_srgb(render_floats(scene)[..., :3])).astype(int)


def test_the_sidebars_dome_shows_what_numpy_does_and_follows_its_dials(tmp_path):
    bake = api.bake("cloud-layers", out=tmp_path, target="unreal", size=128, speed=300.0)
    show_bake(bake.job, bake.folder, 0.0)
    viewer, eye, forward = layers.Viewer(read_files(bake)), (700.0, -2000.0, 5.0), direction_of(60, 30)
    bpy.data.objects["Controls"]["cover"], bpy.data.objects["Sun of the clouds"]["sun_height"] = (0.5, 0.2, 0.1), 20.0
    given = {"time": 1.0, "cover": (0.5, 0.2, 0.1)}
    wanted = LENS.picture(forward, lambda rays: viewer.sky(rays, direction_of(215, 20), eye, **given)["color"])
    assert abs(in_eevee(eye, forward) - wanted).mean() < 2 < wanted.std(axis=(0, 1)).min() / 5


@pytest.mark.skipif(not versions.HAS_REPEAT_ZONES, reason="chained groups take half a minute to compile with no GPU")
def test_the_sidebars_cloud_shows_what_numpy_does_from_outside_and_inside(tmp_path):
    bake = api.bake("cloud-volume", out=tmp_path, target="unity", size=32, density=20.0)
    show_bake(bake.job, bake.folder, 0.0)
    stored, forward = read_files(bake), direction_of(80, 10)
    viewer = volume.Viewer(stored.baked, stored.settings, stored.target)
    for eye in (np.array([-25, -140, 0.0]), np.array([-25, -10, 25.0])):

        def color_along(rays, eye=eye):
            found = viewer.colors(eye + rays * 500, eye, time=1.0)
            return found[:, :3] * found[:, 3:]

        wanted = LENS.picture(forward, color_along)
        assert abs(in_eevee(eye, forward) - wanted).mean() < 2 < wanted.std() / 3


@pytest.mark.parametrize("kind", SMALL)
def test_the_preview_gives_pictures_and_a_file_that_plays(kind, tmp_path, monkeypatch):
    for module, name, value in (
        (layers_preview, "WIDTH", 96),
        (layers_preview, "FRAMES", 2),
        (volume_preview, "WIDTH", 96),
    ):
        monkeypatch.setattr(module, name, value)
    bake = api.bake(kind, out=tmp_path, **SMALL[kind])
    *pictures, blend = preview_task(bake, tmp_path / "preview", save(tmp_path / "empty.blend"), Progress())
    assert len(pictures) == 3 and all(read_image(each)[..., 0].std() > 10 for each in pictures)
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    assert any(each.animation_data and each.animation_data.drivers for each in bpy.data.node_groups)
