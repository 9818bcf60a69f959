"""Sources that move: what is sampled, what its digest covers, and that the user's file stays as it was."""

from dataclasses import dataclass, replace

import bpy
import numpy as np
import pytest
from build import cube, empty, linked, principled, save, scatter_tree, snapshot
from moving import frames, keyed, rigid, skinned_cube

from bakehouse.bakers import BAKERS
from bakehouse.bakers.declaration import Baker, Input, Takes
from bakehouse.core.errors import InputError
from bakehouse.core.frames import Span, end_setting, start_setting
from bakehouse.core.placement import Origin
from bakehouse.core.settings import setting
from bakehouse.pipeline.job import Source, make_job
from bakehouse.pipeline.sources import digest_of, loaded_source
from bakehouse.scene import sampling
from bakehouse.scene.console import quiet
from bakehouse.scene.files import open_sources
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.scratch import all_data


@dataclass(frozen=True)
class Settings:
    start: int = start_setting()
    end: int = end_setting()
    per_frame: int = setting(1, "Samples")


@pytest.fixture(autouse=True)
def probe(monkeypatch, empty_file):
    inputs = (Input("terrain", "", Takes.MODEL), Input("obstacles", "", Takes.MOVING, many=True))
    declared = {"takes": Takes.MOVING, "inputs": inputs, "origin": Origin.WORLD, "passes_through": True}
    span = lambda each: Span(each.start, each.end, per_frame=each.per_frame, most=500)  # noqa: E731
    monkeypatch.setitem(BAKERS, "probe", Baker("probe", Settings, 1, lambda: None, frames=span, **declared))
    frames(1, 11)


WHOLE = Source()


def loaded(source=WHOLE, inputs=None, **values):
    job = make_job("probe", "probe", source, values, inputs)
    with loaded_source(job) as sources:
        return sources, digest_of(job, sources)


def sampled(source=WHOLE, **values):
    return loaded(source, **values)[0].main


def centres(body):
    return np.array([body.points(index).mean(axis=0) for index in range(len(body.shown))])


def walker(name="Walker"):
    return keyed(cube(name), "location", {1: (0, 0, 0), 11: (10, 0, 0)})


ALONG_X = np.arange(11)[:, None] * (1.0, 0, 0)


def test_keys_parents_constraints_and_drivers():
    lead = walker("A")
    cube("B", location=(0, 2, 0)).parent = lead
    cube("C").constraints.new("COPY_LOCATION").target = lead
    cube("D").driver_add("location", 0).driver.expression = "frame - 1"
    cube("E")
    motion = sampled()
    assert (motion.frames, motion.fps, [body.name for body in motion.bodies]) == (range(1, 12), 24, list("ABCDE"))
    for body, expected in zip(
        motion.bodies, (ALONG_X, ALONG_X + (0, 2, 0), ALONG_X, ALONG_X, ALONG_X * 0), strict=True
    ):
        assert body.is_rigid and body.is_still == (body.name == "E")
        assert np.allclose(centres(body), expected, atol=1e-5)
    assert [part.parent for part in motion.model.parts] == [-1, 0, -1, -1, -1]


def test_range_parts_of_frames_and_units():
    walker()
    bpy.context.scene.unit_settings.scale_length = 0.01
    motion = sampled(start=3, end=5, per_frame=4, scale=2.0)
    assert (motion.count, motion.rate) == (9, 96)
    assert np.allclose(centres(motion.bodies[0])[:, 0], np.linspace(0.04, 0.08, 9))
    assert np.ptp(motion.bodies[0].triangles(0)[..., 2]) == pytest.approx(0.02)


def test_armatures_shape_keys_and_changing_faces():
    keyed(skinned_cube("A")[1], "location", {1: (0, 0, 0), 11: (10, 0, 0)})
    morphing = cube("B")
    morphing.shape_key_add()
    for point in (key := morphing.shape_key_add()).data:
        point.co.x += 10
    keyed(key, "value", {1: 0, 11: 1})
    keyed(cube("C").modifiers.new("Row", "ARRAY"), "count", {1: 1, 11: 11})
    smooth = walker("D").modifiers.new("Smooth", "SUBSURF")
    smooth.levels, smooth.render_levels = 0, 1
    skinned, morphed, growing, smoothed = sampled().bodies
    assert np.allclose(centres(skinned), ALONG_X, atol=1e-5) and np.allclose(centres(morphed), ALONG_X, atol=1e-5)
    assert skinned.shape(2).triangles is skinned.shape(9).triangles and not skinned.is_rigid
    assert [len(growing.triangles(index)) for index in (10, 0, 4, -1)] == [132, 12, 60, 132]
    assert smoothed.is_rigid and len(smoothed.triangles(0)) == 48


def test_a_subdivided_body_is_sampled_through_a_copy_to_the_same_shapes(monkeypatch):
    body, bone = skinned_cube()
    keyed(bone, "location", {1: (0, 0, 0), 11: (1, 2, 0)})
    body.modifiers.new("Smooth", "SUBSURF")
    keyed(body.modifiers["Smooth"], "render_levels", {1: 2, 11: 1})
    before, (whole,) = all_data(), loaded()[0].main.bodies
    monkeypatch.setitem(BAKERS, "probe", replace(BAKERS["probe"], passes_through=False))
    (quick,) = loaded()[0].main.bodies
    assert quick.name == whole.name and all(np.array_equal(quick.points(at), whole.points(at)) for at in (0, 4, 10))
    assert body.modifiers["Smooth"].uv_smooth != "NONE" and all_data() == before


def test_instances_and_keyed_visibility():
    group = bpy.data.collections.new("Group")
    group.objects.link(inner := cube("Inner", location=(0, 3, 0)))
    inner.users_collection[-1 if inner.users_collection[0] == group else 0].objects.unlink(inner)
    keyed(empty("A", instance_type="COLLECTION", instance_collection=group), "location", {1: (0, 0, 0), 11: (10, 0, 0)})
    keyed(walker("B"), "hide_render", {1: True, 4: False, 8: True})
    walker("C").modifiers.new("Scatter", "NODES").node_group = scatter_tree(inner)
    walker("Hidden").hide_render = True
    bpy.context.scene.frame_set(9)
    instanced, blinking, *scattered = sampled().bodies
    assert np.allclose(centres(instanced), ALONG_X + (0, 3, 0), atol=1e-5)
    assert np.flatnonzero(blinking.shown).tolist() == [3, 4, 5, 6]
    assert np.allclose(centres(blinking)[:, 0], np.arange(11).clip(3, 6), atol=1e-5)
    assert len(scattered) == 8 and np.allclose(np.mean([centres(each) for each in scattered], 0), ALONG_X, atol=1e-5)
    assert np.allclose(centres(sampled(Source(objects=("Hidden",))).bodies[0]), ALONG_X, atol=1e-5)


def test_a_source_of_empties_and_force_fields():
    gust = keyed(empty("Gust"), '["bakehouse_speed"]', {1: 0.0, 11: 5.0})
    gust["bakehouse_kind"] = "gust"
    bpy.ops.object.effector_add(type="WIND", location=(1, 2, 3))
    keyed(bpy.context.object.field, "strength", {1: 0, 11: 10})
    motion = sampled()
    plain, fan = motion.markers
    assert not motion.bodies and motion.model is None
    assert np.allclose(plain.values["speed"], np.arange(11) / 2) and (plain.field, plain.words["kind"]) == ("", "gust")
    assert fan.field == "WIND" and np.allclose(fan.values["field.strength"], np.arange(11))
    assert np.allclose(fan.matrices[:, :3, 3], (1, 2, 3)) and fan.words["field.shape"] == "PLANE"


def falling():
    rigid(cube("Floor", size=4, location=(0, 0, -2)), "PASSIVE")
    box = rigid(cube("Box", principled((1, 0, 0)), location=(0, 0, 1.0), rotation=(0.2, 0.1, 0)))
    cube("Rider", location=(0, 0, 2)).parent = box
    return box


def played(item):
    places = []
    for frame in range(1, 12):
        bpy.context.scene.frame_set(frame)
        places.append(np.array(item.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world))
    return np.array(places)


def test_rigid_bodies_fall_as_in_the_users_scene_whose_cache_stays_empty():
    box = falling()
    bpy.context.view_layer.update()
    before, cache = all_data(), bpy.context.scene.rigidbody_world.point_cache.info
    job = make_job("probe", "probe", Source(objects=("Box",)), {"start": 3})
    with loaded_source(job) as sources:
        assert sources.main.model.materials()[0] == box.data.materials[0]
    body, rider = sources.main.bodies
    assert all_data() == before and bpy.context.scene.rigidbody_world.point_cache.info == cache
    assert (body.name, box.matrix_world.translation.z) == ("Box", 1.0)
    expected = played(box)
    assert expected[-1, 2, 3] < 0.7 and np.allclose(body.matrices, expected[2:], atol=1e-5)
    assert np.allclose(centres(rider), (expected @ (0, 0, 2, 1))[2:, :3], atol=1e-5)
    filled = bpy.context.scene.rigidbody_world.point_cache
    cache = filled.info
    halves = sampled(per_frame=2).bodies[0].matrices[:, 2, 3]
    bpy.context.view_layer.update()
    assert (filled.info, filled.is_outdated, box.matrix_world.translation.z) == (cache, False, expected[-1, 2, 3])
    assert np.allclose(halves[::2], expected[:, 2, 3], atol=1e-5) and halves[4] > halves[5] > halves[6]


def test_what_is_linked_keeps_its_pose_and_is_not_simulated(tmp_path):
    falling(), walker()
    library = save(tmp_path / "library.blend")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    frames(1, 11)
    rigid(cube("Pebble"))
    with bpy.data.libraries.load(str(library), link=True) as (_, wanted):
        wanted.objects = ["Walker", "Box"]
    (moved, box), scene = wanted.objects, bpy.context.scene
    scene.collection.objects.link(moved)
    scene.frame_set(2)
    bpy.context.view_layer.update()
    before = all_data()
    assert np.allclose(centres(sampled().bodies[1]), ALONG_X, atol=1e-5)
    assert moved.matrix_world.translation.x == 1 and all_data() == before
    scene.rigidbody_world.collection.objects.link(box)
    with pytest.raises(InputError, match="'Box' is simulated, and is linked"):
        sampled()
    assert all_data() == before


def test_fields_and_colliders_that_were_not_picked_still_act():
    box, cloth = falling(), cube("Cloth", location=(0, 9, 0))
    cloth.modifiers.new("Cloth", "CLOTH")
    cube("Table", size=2, location=(0, 9, -1.7)).modifiers.new("Solid", "COLLISION")
    bpy.ops.object.effector_add(type="WIND", rotation=(0, np.pi / 2, 0))
    bpy.context.object.field.strength = 100
    blown, _, caught = sorted(sampled(Source(objects=("Box", "Cloth"))).bodies, key=lambda each: each.name == "Cloth")
    assert blown.matrices[-1, 0, 3] > 0.1 and np.allclose(blown.matrices, played(box), atol=1e-5)
    draped = [each.co for each in cloth.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices]
    assert np.allclose(caught.shape(-1).points, draped, atol=1e-4) and caught.points(-1)[:, 2].min() > -0.9


def test_a_baked_cache_is_read_as_it_is():
    box = falling()
    expected = played(box)
    with bpy.context.temp_override(point_cache=bpy.context.scene.rigidbody_world.point_cache):
        bpy.ops.ptcache.bake_from_cache()
    bpy.context.scene.gravity.z = 5
    assert np.allclose(sampled().bodies[0].matrices, expected, atol=1e-5)


def test_cloth_falls_and_keeps_its_cache():
    cloth = cube("Cloth").modifiers.new("Cloth", "CLOTH")
    bpy.context.view_layer.update()
    cache, digest = cloth.point_cache.info, loaded()[1]
    assert centres(sampled().bodies[0])[-1, 2] < -0.3 and cloth.point_cache.info == cache
    played(cloth.id_data)
    assert loaded()[1] == digest


def test_disk_caches_are_read_or_refused_and_never_written(tmp_path):
    cloth = cube("Cloth", location=(9, 0, 0)).modifiers.new("Cloth", "CLOTH")
    falling()
    save(tmp_path / "scene.blend")
    cache = cloth.point_cache
    cache.name, cache.frame_end, cache.use_disk_cache = "named", 11, True
    played(cloth.id_data)
    before = snapshot(tmp_path)
    assert len(before) > 5 and not sampled(Source(objects=("Box",))).bodies[0].is_still
    with pytest.raises(InputError, match="'Cloth' keeps a simulation on disk"):
        sampled()
    assert snapshot(tmp_path) == before
    with bpy.context.temp_override(point_cache=cache):
        bpy.ops.ptcache.bake_from_cache()
    before = snapshot(tmp_path)
    assert centres(sampled(Source(objects=("Cloth",))).bodies[0])[-1, 2] < -0.3 and snapshot(tmp_path) == before


def test_simulation_zones_and_particles_are_played_from_their_start():
    tree = scatter_tree(None)
    tree.nodes.clear()
    nodes = Nodes(tree)
    start, end = nodes.add("GeometryNodeSimulationInput"), nodes.add("GeometryNodeSimulationOutput")
    start.pair_with_output(end)
    nodes.feed(start.inputs["Geometry"], nodes.value("NodeGroupInput"))
    nodes.feed(
        end.inputs["Geometry"], nodes.value("GeometryNodeSetPosition", start.outputs["Geometry"], None, None, (1, 0, 0))
    )
    nodes.add("NodeGroupOutput", end.outputs["Geometry"])
    cube("Creeper").modifiers.new("Creep", "NODES").node_group = tree
    rain = cube("Cloud").modifiers.new("Rain", "PARTICLE_SYSTEM").particle_system.settings
    rain.count, rain.frame_end, rain.render_type, rain.instance_object = 4, 9, "OBJECT", cube("Drop")
    cloud, *drops, creeper = sampled(Source(objects=("Creeper", "Cloud")), start=4).bodies
    assert np.allclose(centres(creeper)[:, 0], np.arange(4, 12)) and cloud.is_still
    assert len(drops) == 4 and not drops[-1].shown[0] and centres(drops[0])[-1, 2] < centres(drops[0])[0, 2] - 0.2


@pytest.mark.parametrize("simulated", [False, True])
def test_the_users_frame_poses_and_handlers_are_left_alone(simulated):
    moved, (_, bone) = walker(), skinned_cube()
    keyed(bone, "location", {1: (0, 0, 0), 11: (10, 0, 0)})
    if simulated:
        falling()
    bpy.context.scene.frame_set(1 if simulated else 6)
    digest, heard = loaded()[1], []
    moved.location.x, bone.location.x = -7, -8
    bpy.app.handlers.frame_change_post.append(handler := lambda *_: heard.append(1))
    try:
        assert loaded()[1] == digest
    finally:
        bpy.app.handlers.frame_change_post.remove(handler)
    bpy.context.view_layer.update()
    assert (moved.location.x, bone.location.x, heard) == (-7, -8, [])
    assert bpy.context.scene.frame_current == (1 if simulated else 6) and moved.matrix_world.translation.x == -7


@pytest.mark.parametrize("simulated", [False, True])
def test_the_digest_follows_keys_and_not_the_playhead(tmp_path, simulated):
    keyed(walker(), "hide_render", {1: False, 9: True})
    keyed(skinned_cube()[1], "location", {1: (0, 0, 0), 11: (10, 0, 0)})
    keyed(empty("Gust"), '["bakehouse_speed"]', {1: 0.0, 11: 5.0})
    walker("Ground")
    if simulated:
        falling()

    def digest():
        return loaded(inputs={"terrain": Source(objects=("Ground",))})[1]

    seen = [digest()]
    for frame in range(1, 11):
        bpy.context.scene.frame_set(frame)
    open_sources([save(tmp_path / "scene.blend")])
    assert digest() == seen[0]
    objects = bpy.data.objects
    keyed(objects["Walker"], "location", {5: (4, 0.01, 0)})
    seen.append(digest())
    keyed(objects["Rig"].pose.bones[0], "location", {5: (4, 0.01, 0)})
    seen.append(digest())
    keyed(objects["Gust"], '["bakehouse_speed"]', {5: 9.0})
    seen.append(digest())
    bpy.context.scene.render.fps = 30
    assert len({*seen, digest()}) == 5


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_animated_files_bring_their_own_range(tmp_path, suffix):
    walker()
    keyed(skinned_cube()[1], "location", {1: (0, 0, 0), 11: (10, 0, 0)})
    path = tmp_path / f"walk{suffix}"
    with quiet():
        if suffix == ".glb":
            bpy.ops.export_scene.gltf(filepath=str(path), export_animation_mode="ACTIVE_ACTIONS")
        else:
            bpy.ops.export_scene.fbx(
                filepath=str(path), bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False
            )
    open_sources([path])
    motion = sampled(Source((path,)))
    assert len(motion.frames) == 11 and len(motion.bodies) == 2
    assert all(np.allclose(centres(body), ALONG_X, atol=1e-3) for body in motion.bodies)
    bpy.context.scene.render.fps = 48
    edited = cube("Edited")
    bpy.ops.object.mode_set(mode="EDIT")
    beside = loaded(Source((path,)), {"obstacles": Source((path,))}, start=10, end=14)[0].named["obstacles"]
    assert all(np.allclose(np.diff(centres(body)[:, 0]), 0.5, atol=1e-3) for body in beside.bodies)
    assert len(beside.bodies) == 2 and edited.mode == "EDIT" and bpy.context.view_layer.objects.active == edited


def test_further_inputs_are_left_out_of_the_source():
    rocks = bpy.data.collections.new("Rocks")
    bpy.context.scene.collection.children.link(rocks)
    for name in ("Rock", "Stone"):
        rocks.objects.link(walker(name))
    linked("Fan", None)
    sources = loaded(inputs={"obstacles": Source(collection="Rocks")})[0]
    assert [body.name for body in sources.named["obstacles"].bodies] == ["Rock", "Stone"]
    assert not sources.main.bodies and [each.name for each in sources.main.markers] == ["Fan"]


def test_limits_and_broken_animation(monkeypatch):
    moved = walker()
    with pytest.raises(InputError, match="comes before the first"):
        sampled(start=20)
    with pytest.raises(InputError, match="limit of 500"):
        sampled(end=900)
    with monkeypatch.context() as patch, pytest.raises(InputError, match="Pick fewer objects"):
        patch.setattr(sampling, "MOST_PLACES", 10)
        sampled()
    moved.data.vertices[0].co.x = float("nan")
    with pytest.raises(InputError, match="not numbers"):
        sampled()
