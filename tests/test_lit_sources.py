"""What both kinds of baked light read of a scene, and when that makes them stale."""

import bpy
import numpy as np
import pytest
from build import cube, empty, save, snapshot
from lit_scenes import (
    SUN,
    TO_SUN,
    Lightmap,
    in_collection,
    lamp,
    matte,
    new_world,
    plane,
    probe_light,
    sun,
    volume,
    world,
    yard,
)

from bakehouse import api
from bakehouse.addon.changes import Changes
from bakehouse.addon.sources import blocks_of, set_objects
from bakehouse.core.errors import InputError
from bakehouse.core.images import write_image
from bakehouse.pipeline.held import held_source
from bakehouse.pipeline.job import make_job
from bakehouse.pipeline.sources import digest_of, loaded_source
from bakehouse.scene.previews import previews
from bakehouse.scene.scratch import all_data

SMALL = {"lightmap": {"size": 16, "samples": 4}, "light-probes": {"spacing": 5.0, "samples": 128}}
both = pytest.mark.parametrize("kind", SMALL)


@pytest.fixture
def bake(tmp_path):
    return lambda kind, source, **given: api.bake(kind, source, out=tmp_path / "baked", **SMALL[kind] | given)


def upwards(baked):
    is_map = baked.job.kind == "lightmap"
    return Lightmap(baked, 100).light.mean(axis=0) if is_map else probe_light(baked, (0, 0, 1), (0, 0, 1))


def background():
    return next(node for node in bpy.context.scene.world.node_tree.nodes if node.type == "BACKGROUND")


def test_each_change_of_the_light_makes_a_bake_stale_and_nothing_else_does():
    ground, crate, _ = yard()
    light, probes = bpy.data.objects["Sun"], volume((2, 2, 2))
    jobs = [make_job(kind, "", held_source([ground]), {}) for kind in SMALL]

    def digests():
        found = []
        for job in jobs:
            with loaded_source(job) as source:
                found.append(digest_of(job, source))
        return found

    edits = [
        (light.data, "energy", 5.0, [1, 1]),
        (light, "rotation_euler", (0.2, 0, 0), [1, 1]),
        (background().inputs[1], "default_value", 2.0, [1, 1]),
        (bpy.context.scene, "world", new_world(0.5), [1, 1]),
        (crate, "location", (1, 1, 1), [1, 1]),
        (crate, "visible_shadow", False, [1, 1]),
        (bpy.data.collections["Night"], "hide_render", False, [1, 1]),
        (probes.data, "resolution_x", 3, [0, 1]),
        (light, "name", "Star", [0, 0]),
    ]
    before = digests()
    for owner, name, value, wanted in edits:
        setattr(owner, name, value)
        after = digests()
        assert [one != other for one, other in zip(before, after, strict=True)] == wanted, name
        before = after


def test_the_sidebar_watches_lamps_and_worlds_that_a_job_does_not_name(enabled):
    ground, *_ = yard()
    bpy.ops.bakehouse.add_job(kind="lightmap")
    set_objects(job := bpy.context.scene.bakehouse.jobs[0], [ground])
    blocks, changes = {block.session_uid for block in blocks_of(job)}, Changes()
    assert blocks.isdisjoint(changes.take()[0])
    for owner, name in ((bpy.data.lights["Sun"], "energy"), (background().inputs[1], "default_value")):
        setattr(owner, name, 7.0)
        assert not blocks.isdisjoint(changes.take()[0])


def test_a_view_layer_brings_its_lamps_and_its_world(bake):
    """Names stay text, and a lamp may be an instance or have keys."""
    scene, light = bpy.context.scene, sun()
    light.data.keyframe_insert("energy", frame=1)
    light.data.energy = 0.0  # Unkeyed, so a render would not see it, and a bake must not undo it.
    lamps = in_collection("Lamps", light)
    scene.collection.children.unlink(lamps)
    in_collection("Day", empty(instance_type="COLLECTION", instance_collection=lamps))
    night = scene.view_layers.new('밤 "<b>"')
    night.world_override, night.layer_collection.children["Day"].exclude = new_world((0.1, 0.2, 0.4)), True
    ground, before = plane(), all_data()
    baked = bake("lightmap", ground, scenarios=f"{scene.view_layers[0].name},{night.name}")
    found = Lightmap(baked, 100)
    assert np.allclose(found.of(0), SUN * TO_SUN[2], atol=0.01) and np.allclose(found.of(1), (0.1, 0.2, 0.4), atol=0.01)
    assert found.stored.baked.documents["scenarios"][1] == {"name": night.name, "roles": ["light2"]}
    assert all_data() == before and light.data.energy == 0


@both
def test_a_world_image_with_nan_or_negative_pixels_lights_as_if_they_were_black(bake, kind, tmp_path):
    pixels = np.ones((16, 32, 3), np.float32)
    pixels[:, ::4], pixels[:, 2::4] = np.nan, -50.0
    write_image(tmp_path / "sky.exr", pixels)
    picture = bpy.data.images.load(str(tmp_path / "sky.exr"))
    world(lambda nodes: nodes.value("TexEnvironment", image=picture, interpolation="Closest"))
    bpy.context.scene.world.cycles.sampling_method = "MANUAL"
    bpy.context.scene.world.cycles.sample_map_resolution = 32
    assert upwards(bake(kind, plane(), samples=SMALL[kind]["samples"] * 8)) == pytest.approx([0.5] * 3, abs=0.06)
    (tmp_path / "sky.exr").unlink()
    with pytest.raises(InputError, match=r"sky\.exr.*of the world 'World' is missing"):
        bake(kind, bpy.data.objects["Plane"])


@both
def test_a_scene_with_no_light_is_refused_with_the_cause_and_an_even_sky_mends_it(bake, kind, tmp_path):
    ground = plane()
    assert upwards(bake(kind, ground, sky=0.5)) == pytest.approx([0.5] * 3, abs=0.03)
    before = snapshot(tmp_path / "baked")
    world(0.0)
    with pytest.raises(InputError, match=r"the scene has no light.*--sky 1"):
        bake(kind, ground)
    lamp(location=(0, 0, -0.1))
    with pytest.raises(InputError, match="no light reaches"):
        bake(kind, ground)
    with pytest.raises(InputError, match="nothing bounces the lamps' light"):
        bake(kind, ground, direct=False)
    with pytest.raises(InputError, match="no view layer or collection 'Dusk'"):
        bake(kind, ground, scenarios="Dusk")
    lamp("SUN", energy=1e6)
    with pytest.raises(InputError, match="the maps end at 65,504"):
        bake(kind, ground)
    assert snapshot(tmp_path / "baked") == before


def test_what_glows_unseen_by_the_camera_still_lights(bake):
    panel = plane(2000, location=(0, 0, 1))
    panel.data.materials[0], panel.visible_camera = matte(0.0), False
    tree = panel.data.materials[0].node_tree
    output = next(node for node in tree.nodes if node.type == "OUTPUT_MATERIAL")
    tree.links.new(tree.nodes.new("ShaderNodeEmission").outputs[0], output.inputs[0])
    assert upwards(bake("lightmap", plane())) == pytest.approx([1] * 3, abs=0.03)


@pytest.mark.slow
@both
def test_the_panel_bakes_and_previews_and_the_preview_changes_no_bake(enabled, kind, tmp_path):
    yard()
    save(tmp_path / "yard.blend")
    bpy.ops.bakehouse.add_job(kind=kind)
    job = bpy.context.scene.bakehouse.jobs[0]
    job.source = "scene"
    for name, value in (
        SMALL[kind] | {"scenarios": "Day,Night"} | ({"size": 32} if kind == "lightmap" else {})
    ).items():
        setattr(getattr(job, kind.replace("-", "_")), name, value)
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    (shown,) = previews()
    assert {"light_scale", "scenario"} <= {key for each in shown.objects for key in each.keys()}  # noqa: SIM118
    assert api.check(tmp_path / "baked" / job.name).passed


@pytest.mark.slow
@both
def test_a_file_with_its_own_sun_bakes_from_the_command_and_again_the_same(run, kind, tmp_path):
    sun(), plane(material=matte(0.5)), cube(location=(0, 0, 1))
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "yard.glb"), export_lights=True)
    flags = [word for name, value in SMALL[kind].items() for word in (f"--{name}", value)]
    for out in ("one", "other"):
        assert run(kind, "yard.glb", "--out", out, *flags)[0] == 0
    assert snapshot(tmp_path / "one") == snapshot(tmp_path / "other") and run("check", "one")[0] == 0
