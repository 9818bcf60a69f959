"""Models as users really bring them give the same bake as clean ones."""

import bmesh
import bpy
import numpy as np
import pytest
from build import (
    BLUE,
    RED,
    SMALL,
    SMALL_FLAGS,
    balls,
    cube,
    empty,
    glowing,
    linked,
    principled,
    save,
    scatter_tree,
    snapshot,
)
from mathutils import Matrix
from test_capture import assert_like_camera, model

from bakehouse import api
from bakehouse.core.images import read_image
from bakehouse.scene.console import quiet
from bakehouse.scene.digest import model_digest
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.scratch import all_data, scratch_data
from bakehouse.scene.selection import pick_objects


def monkey():
    bpy.ops.mesh.primitive_monkey_add()
    head = bpy.context.view_layer.objects.active
    head.data.transform(Matrix.Translation((0.3, 0, 1)) @ Matrix.Rotation(0.5, 4, "Z"))
    head.data.materials.append(principled(RED))
    return head


def assert_same_bake(first, second):
    for name in ("center", "radius"):
        np.testing.assert_allclose(second.shader[name], first.shader[name], atol=2e-3)
    shown = read_image(first.files["color"].path)[..., 3] == 255
    for role in ("color", "normal"):
        ours, theirs = (read_image(bake.files[role].path).astype(float) for bake in (first, second))
        assert abs(ours - theirs)[shown].mean() < 5, role
        assert abs(ours - theirs)[..., 3].mean() < 2, role


def unapplied(matrix):
    def change(head):
        head.data.transform(matrix.inverted())
        if matrix.is_negative:
            head.data.flip_normals()
        head.matrix_world = matrix

    return change


def under_scaled_parent(head):
    head.parent = empty(scale=(2, 0.5, 1))
    head.rotation_euler = (0.3, 0.2, 0.8)
    bpy.context.view_layer.update()
    head.data.transform(head.matrix_world.inverted())


def in_centimetres(head):
    bpy.context.scene.unit_settings.scale_length = 0.01
    head.data.transform(Matrix.Scale(100, 4))


def untidy(head):
    """Split at every edge, each face twice, a face with no area, and a loose edge far away."""
    mesh = bmesh.new()
    mesh.from_mesh(head.data)
    bmesh.ops.split_edges(mesh, edges=mesh.edges[:])
    bmesh.ops.duplicate(mesh, geom=mesh.faces[:])
    mesh.faces.new([mesh.verts.new((0.3, 0, 1)) for _ in range(5)])
    mesh.edges.new([mesh.verts.new((50, 0, height)) for height in (0, 1)])
    mesh.to_mesh(head.data)


def among_distractions(head):
    scene = bpy.context.scene
    cube("Hidden", size=9).hide_render = True
    cube("Bounce card", size=9).visible_camera = False
    for flag in ("hide_render", "exclude"):
        group = bpy.data.collections.new(flag)
        scene.collection.children.link(group)
        block = cube(size=9)
        scene.collection.objects.unlink(block)
        group.objects.link(block)
        setattr(group if flag == "hide_render" else bpy.context.view_layer.layer_collection.children[flag], flag, True)
    bpy.data.scenes.new("Other").collection.objects.link(bpy.data.objects.new("Elsewhere", block.data))
    linked("Sun", bpy.data.lights.new("Sun", "SUN"))
    head.hide_viewport = True
    scene.view_settings.view_transform, scene.view_settings.exposure = "False Color", 3
    scene.render.use_border, scene.render.border_max_x, scene.render.resolution_percentage = True, 0.3, 10
    bpy.context.view_layer.material_override = principled(BLUE)
    if hasattr(scene, "compositing_node_group"):
        scene.compositing_node_group = bpy.data.node_groups.new("Empty", "CompositorNodeTree")
    else:
        scene.use_nodes = True
        scene.node_tree.links.clear()


CHANGES = {
    "non-uniform scale": unapplied(Matrix.Rotation(1, 4, "X") @ Matrix.Diagonal((3, 0.2, 1, 1))),
    "negative scale": unapplied(Matrix.Diagonal((-1, 2, 1, 1))),
    "sheared by its parent": under_scaled_parent,
    "centimetres": in_centimetres,
    "far from the origin": lambda head: setattr(head, "location", (5000, -3000, 200)),
    "untidy": untidy,
    "distractions": among_distractions,
}


@pytest.mark.parametrize("name", CHANGES)
def test_same_as_the_clean_asset(name, run, tmp_path):
    head = monkey()
    clean = api.bake("impostor", head, name="clean", **SMALL)
    CHANGES[name](head)
    assert run("impostor", save(tmp_path / "messy.blend"), *SMALL_FLAGS)[0] == 0
    assert_same_bake(clean, api.load("baked/messy_impostor"))


EXPORTERS = {
    "GLB": lambda path: bpy.ops.export_scene.gltf(filepath=path),
    "gltf": lambda path: bpy.ops.export_scene.gltf(filepath=path, export_format="GLTF_SEPARATE"),
    "FBX": lambda path: bpy.ops.export_scene.fbx(filepath=path),
    "obj": lambda path: bpy.ops.wm.obj_export(filepath=path),
    "usdc": lambda path: bpy.ops.wm.usd_export(filepath=path),
}


@pytest.mark.parametrize("suffix", EXPORTERS)
def test_every_model_format(suffix, run, tmp_path):
    clean = api.bake("impostor", monkey(), name="clean", **SMALL)
    written = tmp_path / f"木 one.{suffix.lower()}"
    with quiet():
        EXPORTERS[suffix](str(written))
    assert run("impostor", written.rename(written.with_suffix(f".{suffix}")), *SMALL_FLAGS)[0] == 0
    assert_same_bake(clean, api.load("baked/木 one_impostor"))
    assert run("check", "baked/木 one_impostor")[0] == 0


def scattered(block):
    ground = cube("Ground", glowing(lambda nodes: BLUE), size=2)
    ground.modifiers.new("Scatter", "NODES").node_group = scatter_tree(block)
    block.hide_render = True
    return 8


def particles(block):
    emitter = cube("Emitter", glowing(lambda nodes: BLUE), size=2)
    settings = emitter.modifiers.new("Particles", "PARTICLE_SYSTEM").particle_system.settings
    settings.type, settings.count, settings.render_type, settings.instance_object = "HAIR", 9, "OBJECT", block
    settings.particle_size, settings.display_percentage = 0.15, 20
    emitter.show_instancer_for_render = False
    return 10


def render_only_modifiers(block):
    block.scale = (3, 3, 3)
    smooth = block.modifiers.new("Smooth", "SUBSURF")
    smooth.levels, smooth.render_levels = 0, 2
    block.modifiers.new("Viewport only", "ARRAY").show_render = False
    return 1


def posed(block):
    rig = linked("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Bone").tail = (0, 0, 1)
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.pose.bones["Bone"].location = (-1.2, 0.5, 0)
    block.vertex_groups.new(name="Bone").add(range(4), 1, "REPLACE")
    block.modifiers.new("Rig", "ARMATURE").object = rig
    return 1


def curves(block):
    bpy.ops.curve.primitive_bezier_circle_add(radius=1.6)
    ring = bpy.context.view_layer.objects.active.data
    ring.bevel_depth = 0.3
    ring.materials.append(glowing(lambda nodes: BLUE))
    bpy.ops.curve.primitive_nurbs_path_add()  # A guide, with no faces.
    return 2


@pytest.mark.parametrize("build", [scattered, particles, render_only_modifiers, posed, curves])
def test_baked_as_rendered(build):
    parts = build(cube(material=glowing(lambda nodes: RED)))
    with scratch_data():
        assert len(model().parts) == parts
    assert_like_camera()


def test_linked_libraries(tmp_path, run):
    clean = api.bake("impostor", balls(), name="clean", **SMALL)
    group = bpy.data.collections.new("Balls")
    for each in bpy.data.objects:
        group.objects.link(each)
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {group})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, wanted):
        wanted.collections = ["Balls"]
    linked("Instance", None, instance_type="COLLECTION", instance_collection=wanted.collections[0], location=(4, 0, 0))
    cube("Local").hide_render = True
    assert run("impostor", save(tmp_path / "level.blend"), *SMALL_FLAGS)[0] == 0
    assert_same_bake(clean, api.load("baked/level_impostor"))
    (tmp_path / "library.blend").unlink()
    code, _, error = run("impostor", "level.blend")
    assert code == 2 and "library.blend" in error
    assert run("impostor", "level.blend", "--objects", "Local", *SMALL_FLAGS)[0] == 0


def test_origins(tmp_path):
    def origin(source, **settings):
        return api.bake("impostor", source, out=tmp_path, name="bake", frames=2, size=32, **settings).origin

    first, second = cube(location=(1, 2, 3)), cube(location=(3, 2, 4))
    assert origin(first) == [1, 2, 3]
    assert origin([first, second]) == [2, 2, 2.5]
    assert origin([first, second], origin="center") == [2, 2, 3.5]
    assert origin(first, origin="bottom") == [1, 2, 2.5]
    assert origin(first, origin="world") == [0, 0, 0]
    first.parent = second.parent = root = empty(location=(0, 0, 7))
    assert origin(root) == origin([first, second]) == [0, 0, 7]


def test_scale(tmp_path):
    whole, tenth = (
        api.bake("impostor", head, out=tmp_path, scale=scale, **SMALL) for head in [monkey()] for scale in (1, 0.1)
    )
    assert tenth.shader["radius"] == pytest.approx(whole.shader["radius"] / 10, rel=1e-5)
    assert api.check(tenth).passed


def with_nan():
    cube("Broken").data.vertices[0].co.x = float("nan")


def with_hair():
    cube("Furry").modifiers.new("Fur", "PARTICLE_SYSTEM").particle_system.settings.type = "HAIR"


def too_many():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=250, y_subdivisions=250)
    for _ in range(800):
        linked("Copy", bpy.data.meshes[0])


def invisible():
    material = principled(RED)
    next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED").inputs["Alpha"].default_value = 0
    cube(material=material)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (empty, "no faces"),
        (with_nan, "'Broken' has coordinates that are not numbers"),
        (with_hair, "'Furry' renders particle hair"),
        (invisible, "Nothing shows"),
        (too_many, "the limit is 50,000,000"),
        (lambda: setattr(cube(), "scale", (0, 0, 0)), "no size"),
    ],
)
def test_unusable_models_leave_earlier_output(build, cause, run, tmp_path):
    api.bake("impostor", cube(), name="bad_impostor", **SMALL)
    before = snapshot(tmp_path / "baked")
    bpy.ops.wm.read_homefile(use_empty=True)
    build()
    code, _, error = run("impostor", save(tmp_path / "bad.blend"), *SMALL_FLAGS)
    assert code == 2 and cause in error and "bad.blend" in error
    assert snapshot(tmp_path / "baked") == before


@pytest.mark.parametrize("suffix", ["blend", "glb", "fbx", "usdc", "obj"])
@pytest.mark.parametrize("damage", ["cut off", "mislabelled", "empty"])
def test_damaged_files_are_refused(suffix, damage, run, tmp_path):
    monkey()
    path = tmp_path / f"model.{suffix}"
    with quiet():
        {"blend": save, **{key.lower(): each for key, each in EXPORTERS.items()}}[suffix](str(path))
    whole = path.read_bytes()
    path.write_bytes(
        {"cut off": whole[: len(whole) // 3], "mislabelled": b"\x89PNG\r\n\x1a\n" + bytes(200), "empty": b""}[damage]
    )
    code, out, error = run("impostor", path, *SMALL_FLAGS)
    assert (code, out) == (2, "")
    assert path.name in error and len(error.splitlines()) <= 2
    assert not (tmp_path / "baked").exists()


def test_opening_a_blend_runs_none_of_its_scripts(run, tmp_path, monkeypatch):
    cube()
    script = bpy.data.texts.new("startup.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    script.use_module = True
    monkeypatch.setattr(bpy.context.preferences.filepaths, "use_scripts_auto_execute", True)
    assert run("impostor", save(tmp_path / "scripted.blend"), *SMALL_FLAGS)[0] == 0
    assert not (tmp_path / "ran").exists()


def digest():
    with scratch_data():
        return model_digest(model())


def test_the_digest_follows_content_alone(tmp_path):
    head = monkey()
    nodes = Nodes(head.data.materials[0].node_tree)
    surface = next(node for node in nodes.tree.nodes if node.type == "BSDF_PRINCIPLED")
    ramp = nodes.add("ValToRGB", nodes.value("TexNoise"))
    nodes.feed(surface.inputs[0], ramp.outputs[0])
    seen = [digest()]
    head.name, surface.location, surface.label = "Renamed", (9, 9), "Moved"
    head.data.vertices[0].select = False
    nodes.add("TexChecker")
    cube().hide_render = True
    assert digest() == seen[0]
    edits = [
        lambda: setattr(head.data.vertices[0].co, "x", 0.9),
        lambda: setattr(head, "scale", (1, 1, 1.01)),
        lambda: setattr(head.data.uv_layers[0].uv[0], "vector", (0.1, 0.1)),
        lambda: setattr(surface.inputs["Roughness"], "default_value", 0.7),
        lambda: setattr(ramp.color_ramp.elements[0], "position", 0.3),
        lambda: setattr(ramp.color_ramp.elements[0], "color", (1, 0, 0, 1)),
        lambda: setattr(ramp.inputs[0].links[0].from_node, "noise_dimensions", "2D"),
        head.data.shade_smooth,
        lambda: head.modifiers.new("Smooth", "SUBSURF"),
    ]
    for edit in edits:
        edit()
        assert digest() not in seen
        seen.append(digest())
    bpy.ops.wm.open_mainfile(filepath=str(save(tmp_path / "saved.blend")))
    assert digest() == seen[-1]


@pytest.mark.parametrize("target", ["gltf", "unreal"])
def test_a_bake_leaves_no_trace_in_the_open_file(tmp_path, target):
    root = balls()
    ball = bpy.context.view_layer.objects.active
    bpy.ops.object.mode_set(mode="EDIT")

    def state():
        blocks = {(type(block).__name__, block.name, block.users) for block in all_data()}
        return blocks, digest(), ball.mode, bpy.context.scene.name, bpy.context.scene.render.engine, ball.select_get()

    before = state()
    assert api.check(api.bake("impostor", root, out=tmp_path, target=target, **SMALL)).passed
    with pytest.raises(api.InputError):
        api.bake("impostor", root, out=tmp_path, mask=("vertex-red", "none", "none"), **SMALL)
    assert state() == before


def test_edits_in_edit_mode_are_baked(tmp_path):
    block = cube()
    before = api.bake("impostor", block, out=tmp_path, **SMALL).shader["radius"]
    bpy.ops.object.mode_set(mode="EDIT")
    mesh = bmesh.from_edit_mesh(block.data)
    bmesh.ops.scale(mesh, vec=(2, 2, 2), verts=mesh.verts)
    bmesh.update_edit_mesh(block.data)
    assert api.bake("impostor", block, out=tmp_path, **SMALL).shader["radius"] == pytest.approx(2 * before)


def test_unkeyed_poses_survive_and_render_handlers_stay_silent(tmp_path):
    animated, block, calls = cube("Animated"), cube(), []
    animated.keyframe_insert("location", frame=1)
    animated.location.y = 3
    bpy.app.handlers.render_complete.append(lambda *_: calls.append(1))
    api.check(api.bake("impostor", block, out=tmp_path, **SMALL))
    assert (animated.location.y, calls, len(bpy.app.handlers.render_complete)) == (3, [], 1)


def test_another_scene_is_baked_at_its_own_frame(run, tmp_path):
    block, other = cube(), bpy.data.scenes.new("Other")
    for frame in (3, 1):
        block.scale = (frame,) * 3
        block.keyframe_insert("scale", frame=frame)
    other.collection.objects.link(block)
    other.frame_current = 3
    assert run("impostor", save(tmp_path / "two.blend"), "--scene", "Other", *SMALL_FLAGS)[0] == 0
    assert api.load("baked/two_impostor").shader["radius"] == pytest.approx(1.5 * 3**0.5 * 32 / 30)


def test_a_simulated_body_is_baked_where_it_has_fallen(tmp_path):
    block = cube()
    bpy.ops.rigidbody.object_add()
    for frame in range(1, 20):
        bpy.context.scene.frame_set(frame)
    fallen = block.matrix_world.translation.z
    bake = api.bake("impostor", block, out=tmp_path, **SMALL)
    assert bake.origin[2] == pytest.approx(fallen) and fallen < -1
    assert bake.shader["center"] == pytest.approx([0, 0, 0], abs=1e-5)


def test_hidden_helpers_do_not_come_along():
    scene, (plant, helpers) = bpy.context.scene, (bpy.data.collections.new(name) for name in ("Plant", "Helpers"))
    scene.collection.children.link(plant)
    plant.children.link(helpers)
    root, shown, collider = empty(), cube("Shown"), cube("Collider")
    shown.parent = collider.parent = root
    for item, group in ((root, helpers), (shown, plant), (collider, helpers)):
        scene.collection.objects.unlink(item)
        group.objects.link(item)
    layer = bpy.context.view_layer.layer_collection.children["Plant"]
    layer.children["Helpers"].exclude = True
    assert pick_objects(scene, collection="Plant") == [shown]
    assert pick_objects(scene, ["Root"]) == [root, shown]
    layer.exclude = True
    assert shown in pick_objects(scene, collection="Plant") and shown in pick_objects(scene, ["Root"])


def test_an_obj_without_its_materials_is_refused_by_a_kind_that_reads_them(run, tmp_path):
    monkey()
    EXPORTERS["obj"](str(tmp_path / "head.obj"))
    (tmp_path / "head.mtl").unlink()
    code, _, error = run("impostor", "head.obj")
    assert code == 2 and "head.mtl" in error and "head.obj" in error
    assert run("cloud-volume", "head.obj", "--size", 32)[0] == 0
