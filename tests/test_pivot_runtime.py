"""The wind as engines and EEVEE run it, and the artist's tools."""

import struct

import bpy
import numpy as np
import opengl
import pytest
from build import principled, save
from camera import Camera, render_floats
from hlsl import compile_hlsl, needs_glslang
from mathutils import Euler, Matrix
from plants import baked, blades, failures, nearest, sapling, welded_tree

from bakehouse import api
from bakehouse.bakers.common.plants import filming
from bakehouse.bakers.common.plants.blowing import Wind
from bakehouse.bakers.pivot_painter import preview
from bakehouse.core.apng import write_animation
from bakehouse.core.arrays import normalized
from bakehouse.core.baked import blender_matrix, target_matrix
from bakehouse.core.images import read_image
from bakehouse.core.progress import Progress
from bakehouse.core.vertex_data import as_seen
from bakehouse.pipeline.tasks import preview_task
from bakehouse.scene import versions
from bakehouse.scene.scratch import all_data
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.library.pivots import index_in_half

pytestmark = pytest.mark.usefixtures("enabled")
BREEZE = (0.7, 0.4, 0)
FIELD = np.column_stack([np.linspace(-4, 4, 33), np.zeros((33, 2))])
each_storage = pytest.mark.parametrize("storage", ["textures", "uvs"])


def blown(stored, wind=BREEZE, time=10.0, **inputs):
    """Every corner at rest and moved, as (triangles, 3, 3)."""
    mesh, runtime = stored.mesh_in_blender("mesh"), Wind(stored)
    runtime.inputs.update(inputs)
    rest = mesh.positions[mesh.triangles]
    return rest, runtime.moved(rest, np.arange(mesh.triangles.size), wind, time)


def in_glsl(stored, pose, **uniforms):
    """The file's vertex stage, run by the driver. Gives each corner's position and normal, in the mesh's space."""
    mesh, source = stored.baked.meshes["mesh"], stored.paths["shader"].read_text()
    attributes = {f"uv{index or ''}": as_seen(uv, stored.target) for index, uv in enumerate(mesh.uvs.values())}
    attributes |= {
        "position": mesh.positions[mesh.triangles],
        "normal": mesh.normals,
        "tangent": np.ones((mesh.triangles.size, 4)),
    }
    with opengl.context() as gl:
        gl.program(f"{opengl.VERSION}#define VERTEX\n{source}", opengl.VERSION + source)
        program = gl.program(
            f"{opengl.VERSION}#define VERTEX\n{source}",
            opengl.VERSION + source,
            varyings=["mesh_position", "mesh_normal"],
        )
        for name, matrix in (("model", pose), ("view", np.eye(4)), ("projection", np.eye(4))):
            program[f"{name}Matrix"].write(np.float32(matrix.T).tobytes())
        for name, value in {"level_strength": (1, 1, 1, 1), "gustiness": 0.7, **uniforms}.items():
            program[name] = value
        for unit, (role, texture) in enumerate(stored.baked.textures.items()):
            opengl.bind_texture(gl, program, f"{role}_map", unit, texture.pixels)
        gl.simple_framebuffer((1, 1)).use()
        results = gl.buffer(reserve=mesh.triangles.size * 24)
        opengl.vertex_array(gl, program, attributes).transform(results, gl.POINTS)
        return np.frombuffer(results.read(), np.float32).reshape(-1, 3, 2, 3).transpose(2, 0, 1, 3)


def face_normals(corners):
    return normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))


def test_every_parent_index_survives_its_half_float():
    indices = np.arange(30_000)
    halves = (indices + 1024).astype(np.uint16).view(np.float16)
    assert (evaluate(index_in_half, {"value": halves})["result"] == indices).all()


@each_storage
def test_glsl_moves_the_plant_as_numpy_does_and_its_normals_follow(tmp_path, storage):
    source = sapling()[0]
    source.data.shade_flat()
    stored = baked([source, blades(FIELD[20:])], tmp_path, storage=storage, origin="world")[1]
    pose = np.array(Matrix.LocRotScale((3, 1, -2), Euler((0, 2, 0)), (1.2, 1.2, -1.2)))
    character = (*(pose @ (2, 0, 0.1, 1))[:3], 0.5)
    positions, normals = in_glsl(stored, pose, wind=(0.7, 0, -0.4), time=10.0, character_d=character)
    placement = {
        f"placement_{name}": column for name, column in zip(("x", "y", "z", "origin"), pose[:3].T, strict=True)
    }
    rest, moved = blown(stored, character_d=character, **placement)
    assert abs(moved - rest).max() > 0.3
    np.testing.assert_allclose(positions @ blender_matrix(stored.target), moved, atol=2e-3)
    followed, left = (
        np.einsum("tj,tj->t", face_normals(positions), normalized(each.mean(axis=1)))
        for each in (normals, stored.baked.meshes["mesh"].normals)
    )
    assert np.mean(1 - followed) < 0.2 * np.mean(1 - left)


@each_storage
def test_every_target_moves_alike(tmp_path, storage):
    source, results = sapling()[0], []
    for target in ("gltf", "godot", "unity", "unreal"):
        stored = baked(source, tmp_path, storage=storage, target=target, name=target)[1]
        results.append(blown(stored, placement_origin=np.array([5, 2, 1]) @ target_matrix(stored.target))[1])
    assert np.ptp(results, axis=0).max() < 0.03  # Half floats round centimetres and metres differently.


@each_storage
def test_a_welded_skin_does_not_crack(tmp_path, storage):
    rest, moved = (
        each.reshape(-1, 3) for each in blown(baked(welded_tree(), tmp_path, storage=storage)[1], (1, 0.3, 0))
    )
    _, first, same = np.unique(rest, axis=0, return_index=True, return_inverse=True)
    assert abs(moved - moved[first[same.ravel()]]).max() < 1e-5 < 0.05 < abs(moved - rest).max()


def test_a_trunk_bends_from_its_foot_down_the_wind_and_carries_the_rest(tmp_path):
    _, stored, skeleton = baked(sapling()[0], tmp_path)
    rest, moved = blown(stored, (0, 1, 0), gustiness=0, level_strength=(1, 0, 0, 0))
    heights, shifts = (each[skeleton.of_triangle == 0].reshape(-1, 3) for each in (rest, moved - rest))
    top = shifts[heights[:, 2] > 9.5, 1].mean()
    assert top > 0.1 and not shifts[heights[:, 2] < 0.05].any()
    np.testing.assert_allclose(shifts[:, 1], top * (heights[:, 2] / 10) ** 2, atol=0.08 * top)
    limbs = [each[skeleton.of_triangle == 1] for each in (rest, moved)]
    spans = [np.linalg.norm(each.reshape(-1, 1, 3) - each[0], axis=-1) for each in limbs]
    assert np.ptp(limbs, axis=0).max() > 0.01 and np.ptp(spans, axis=0).max() < 1e-4


def test_gusts_are_eased_and_uneven_and_repeat_after_a_minute(tmp_path):
    stored = baked(blades([(0, 0, 0)]), tmp_path)[1]
    runtime, times = Wind(stored), np.arange(0, 61, 1 / 30)
    mesh = stored.mesh_in_blender("mesh")
    tip = int(mesh.positions[mesh.triangles.ravel(), 2].argmax())
    point = np.tile(mesh.positions[mesh.triangles.ravel()[tip]], (len(times), 1))
    leans = (runtime.moved(point, np.full(len(times), tip), (0.5, 0, 0), times) - point)[:, 0]
    swells = np.convolve(leans, np.ones(45) / 45, "valid")
    peaks = swells[1:-1][(swells[1:-1] > swells[:-2]) & (swells[1:-1] > swells[2:]) & (swells[1:-1] > swells.mean())]
    assert swells.max() > 2 * swells.min() > 0 and np.ptp(peaks) > 0.2 * swells.max()
    assert abs(np.diff(leans, 2)).max() < 0.1 * np.ptp(leans)
    np.testing.assert_allclose(leans[1800:1820], leans[:20], atol=1e-4)


@each_storage
def test_six_characters_trample_the_grass_and_not_the_tree(tmp_path, storage):
    tree = sapling()[0]
    tree.location = (0, 5, 0)
    stored = baked([blades(FIELD), tree], tmp_path, storage=storage, origin="world")[1]
    feet = [(-4, 0), (-2.5, 0), (-1, 0), (0.5, 0), (2, 0), (0.1, 5)]
    for name, (x, y) in zip("fabcde", feet, strict=True):
        rest, moved = blown(stored, (0, 0, 0), **{f"character_{name}": (x, 0, 0.1 - y, 0.3)})
        is_near = np.hypot(rest[..., 0] - x, rest[..., 1]).min(axis=1) < 0.7
        assert abs(moved - rest)[~is_near | bool(y)].max() < 1e-5
        tips = (rest[..., 2] > 0.39) & (abs(rest[..., 0] - x) < 0.13) & (rest[..., 1] < 1)
        assert y or ((moved[tips][:, 2] < 0.3).any() and (moved - rest)[tips][:, 1].max() > 0.1)


@each_storage
def test_far_plants_sink_out_of_sight(tmp_path, storage):
    stored = baked(blades(FIELD), tmp_path, storage=storage, origin="world", target="unreal")[1]
    rest, moved = blown(stored, (0, 0, 0), viewer=(-1400, 0, 0), sink=(1200, 1600))
    assert abs(moved - rest)[rest[..., 0] < -2.2].max() < 1e-5 and moved[rest[..., 0] > 2.2][:, 2].max() < 1e-5
    assert 0.1 < moved[abs(rest[..., 0]) < 0.2][:, 2].max() < 0.3


@needs_glslang
@pytest.mark.parametrize(
    ("target", "settings"),
    [("unity", {}), ("unreal", {"storage": "uvs"}), ("unity", {"storage": "uvs", "hierarchy": "flat"})],
)
def test_hlsl_files_compile(tmp_path, target, settings):
    bake = api.bake("pivot-painter", sapling()[0], out=tmp_path, target=target, **settings)
    compile_hlsl(bake.files["shader"].path.read_text(), tmp_path)


def add_job(source, **settings):
    source.select_set(True)
    bpy.ops.bakehouse.add_job(kind="pivot-painter")
    job = bpy.context.scene.bakehouse.jobs[-1]
    for name, value in settings.items():
        setattr(job.common, name, value)
    return job


def test_the_viewport_preview_follows_its_empties_and_the_frame(tmp_path):
    """Each pixel shows its shading normal, and is held against the mesh that numpy moved, as Cycles sees it."""
    source, scene = blades(FIELD[12:21] / 2, width=0.1), bpy.context.scene
    source.data.shade_smooth()
    source.data.materials.append(principled((0.2, 0.5, 0.1)))
    add_job(source, target="unreal")
    save(tmp_path / "grass.blend")
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    shown, wind, character = (scene.objects[name] for name in ("Grass_pivot-painter preview", "Wind", "Character 3"))
    wind.rotation_euler, wind.scale, wind["gustiness"] = (0, -np.pi / 2, 0), (0.9,) * 3, 0.2
    character.location, character.scale = np.add(shown.location, (0.1, 0, 0)), (0.15,) * 3
    scene.frame_set(100)
    source.hide_render = True
    tree = shown.active_material.node_tree
    lit, output = (
        next(node for node in tree.nodes if node.type == kind) for kind in ("BSDF_PRINCIPLED", "OUTPUT_MATERIAL")
    )
    unsigned = tree.nodes.new("ShaderNodeVectorMath")
    unsigned.operation = "ABSOLUTE"
    tree.links.new(lit.inputs["Normal"].links[0].from_socket, unsigned.inputs[0])
    tree.links.new(unsigned.outputs[0], output.inputs[0])
    camera = Camera(scene, np.add(shown.location, (0, 0, 0.2)), 0.9, 128)
    camera.aim((0.2, -1, 0.3))
    scene.render.engine, scene.eevee.taa_render_samples = versions.EEVEE, 1
    drawn = render_floats(scene)

    stored = baked(source, tmp_path / "again", target="unreal")[1]
    in_unreal = target_matrix(stored.target)
    inputs = {
        "gustiness": 0.2,
        "placement_origin": shown.location @ Matrix(in_unreal.tolist()),
        "character_c": (*np.array(character.location) @ in_unreal, 15),
    }
    tree.links.new(tree.nodes.new("ShaderNodeNewGeometry").outputs["Normal"], unsigned.inputs[0])
    tree.links.remove(output.inputs["Displacement"].links[0])
    shown.data.attributes.remove(shown.data.attributes["custom_normal"])
    scene.render.engine, scene.render.use_persistent_data, errors = "CYCLES", False, []
    for corners in blown(stored, (-0.9, 0, 0), 100 / 24, **inputs):
        positions = np.empty((len(shown.data.vertices), 3), np.float32)
        positions[stored.baked.meshes["mesh"].triangles] = corners
        shown.data.attributes["position"].data.foreach_set("vector", positions.ravel())
        truth = camera.picture((0.2, -1, 0.3), 4)
        both = (truth[..., 3] > 0.99) & (drawn[..., 3] > 0.5)
        covered = truth[..., 3] > 0.5, drawn[..., 3] > 0.5
        errors.append((np.logical_xor(*covered).sum() / np.logical_or(*covered).sum(), abs(truth - drawn)[both].mean()))
    at_rest, moved = errors
    assert moved[0] < 0.15 and moved[1] < 0.05 and at_rest[0] > 0.5


def test_parts_are_shown_by_level_and_cleared_without_a_trace():
    add_job(sapling()[0])
    before = all_data()
    assert bpy.ops.bakehouse.show_parts() == {"FINISHED"}
    darts = [len(bpy.data.objects[f"Level {level} pivots"].data.polygons) // 8 for level in range(4)]
    assert darts == [1, 4, 12, 40] and len(bpy.data.objects["Level 3"].data.polygons) == 80
    bpy.ops.bakehouse.clear_preview()
    assert all_data() == before


def test_an_editable_copy_bakes_the_same_and_takes_corrections(tmp_path):
    source, scene = welded_tree(), bpy.context.scene
    source.location = (3, 4, 5)
    source.data.materials.append(principled((0.3, 0.2, 0.1)))
    add_job(source, scale=2.0)
    save(tmp_path / "oak.blend")
    _, stored, found = baked(source, tmp_path, scale=2.0)
    assert bpy.ops.bakehouse.editable_copy() == bpy.ops.bakehouse.bake() == {"FINISHED"}
    parts = scene.bakehouse.jobs[1].collection
    assert {len(face.vertices) for each in parts.objects if each.data for face in each.data.polygons} == {4}
    assert api.load(tmp_path / "baked" / "Welded_pivot-painter_edited").job.settings.hierarchy == "objects"
    bake, copied, kept = baked(parts, tmp_path, name="kept", hierarchy="objects", scale=2.0)
    assert not failures(bake) and kept.parents.tolist() == found.parents.tolist()
    np.testing.assert_allclose(kept.pivots, found.pivots, atol=0.005)
    np.testing.assert_allclose(kept.axes, found.axes, atol=0.01)
    assert (
        0.8 < kept.is_held.sum() / found.is_held.sum() < 1.25
        and copied.baked.meshes["mesh"].materials == stored.baked.meshes["mesh"].materials
    )
    twig = parts.objects["Twig 3"]
    pose, twig.parent = twig.matrix_world.copy(), parts.objects["Trunk 0"]
    twig.matrix_world = pose
    corrected = baked(parts, tmp_path, name="kept", hierarchy="objects", scale=2.0)[2]
    assert corrected.parents[nearest(corrected, found.pivots[3])] == 0
    assert baked(scene.collection, tmp_path, name="scene")[2].count == found.count


@pytest.mark.slow
def test_the_headless_preview_moves_and_saves_a_scene_that_plays(tmp_path, monkeypatch):
    for name, value in (("FRAMES", 4), ("COLUMNS", 4), ("PIXELS", 64)):
        monkeypatch.setattr(filming, name, value)
    monkeypatch.setattr(preview, "PIXELS", 64)
    frames = []
    monkeypatch.setattr(preview, "write_animation", lambda path, given, rate: frames.extend(given))
    blades(FIELD[14:19] / 2, width=0.05)
    save(tmp_path / "grass.blend")
    bake = api.bake("pivot-painter", bpy.context.scene.collection, out=tmp_path)
    _, parts, blend = preview_task(bake, tmp_path / "seen", None, Progress())
    assert len(frames) == 4 and np.ptp(frames[0]) > 30 and (frames[0] != frames[2]).any(axis=-1).mean() > 0.03
    assert read_image(parts).shape == (128, 256, 3)
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    bpy.context.scene.frame_set(48)
    driven = bpy.data.node_groups["Wind Controls"].animation_data.drivers
    assert {"Wind", "Character 6"} <= set(bpy.context.scene.objects.keys()) and all(each.is_valid for each in driven)


def test_an_animation_holds_every_frame(tmp_path):
    frames = np.random.default_rng(0).integers(0, 256, (3, 5, 7, 3), np.uint8)
    write_animation(path := tmp_path / "frames.png", list(frames), 10)
    content = path.read_bytes()
    assert np.array_equal(read_image(path), frames[0])
    assert struct.unpack_from(">I", content, content.index(b"acTL") + 4) == (3,) and content.count(b"fdAT") == 2
