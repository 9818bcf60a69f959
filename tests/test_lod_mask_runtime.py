"""The LOD mask's shader file on a GL driver, and its previews in Blender."""

from functools import partial

import bpy
import numpy as np
import opengl
import pytest
from build import cube, image, node_material, principled, save, wall
from camera import Camera, render_floats
from hlsl import compile_hlsl, needs_glslang
from plants import blades, sapling

from bakehouse import api
from bakehouse.bakers.common.plants.blowing import Wind
from bakehouse.bakers.lod_mask import preview
from bakehouse.bakers.lod_mask.shader import material
from bakehouse.core.baked import target_matrix
from bakehouse.core.images import read_image
from bakehouse.core.progress import Progress
from bakehouse.core.raster import silhouette_iou, silhouettes
from bakehouse.core.sphere import Sphere
from bakehouse.core.vertex_data import unpacked
from bakehouse.core.views import Views, axes_toward
from bakehouse.pipeline.storage import read_files
from bakehouse.pipeline.tasks import preview_task
from bakehouse.scene import versions
from bakehouse.scene.scratch import all_data
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.material import constants

ROOTS = np.insert(np.random.default_rng(2).uniform(-0.8, 0.8, (300, 2)), 2, 0, axis=1)
WAYS = [np.array(each) / np.linalg.norm(each) for each in ((1, 0.3, 0.2), (-0.4, 0.6, 1), (0.7, 0.15, -0.8))]


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    bpy.ops.wm.read_homefile(use_empty=True)
    bake = api.bake("lod-mask", blades(ROOTS), out=tmp_path_factory.mktemp("field"))
    stored = read_files(bake)
    with opengl.context() as gl:
        yield bake, opengl.DrawnBake(gl, bake, material(stored.settings, stored.baked).controls)


def seen(drawn, role, distance, **uniforms):
    """From cameras that stay where they are, while the viewer is at a distance."""
    uniforms = {
        "lod_scale": 1,
        "time": 0,
        "wind": (0, 0, 0),
        "modelMatrix": np.eye(4),
        "fade": 0,
        "fades_in": 0,
        "fade_between": (0, 0),
    } | uniforms
    return np.array(
        [
            drawn.picture(role, 20 * way, (0, 0.2, 0), 2.6, 160, viewerPosition=way * distance, **uniforms)
            for way in WAYS
        ]
    )


def test_at_a_switch_both_levels_are_the_same_picture_even_in_the_wind(field):
    bake, drawn = field
    in_wind = partial(seen, drawn, wind=(0.8, 0, 0.2), time=10)
    for roles, distance in zip((("mesh", "lod1"), ("lod1", "lod2")), bake.shader["lod_distances"], strict=True):
        assert np.array_equal(*(in_wind(role, distance) for role in roles))
        assert not np.array_equal(*(in_wind(role, 0.8 * distance) for role in roles))
    assert abs(in_wind("lod2", 50) - seen(drawn, "lod2", 50)).mean() > 0.01


def test_coverage_holds_and_nothing_pops_on_the_way_out(field):
    bake, drawn = field
    hard = [seen(drawn, role, 0)[..., 3] for role in ("mesh", "lod1", "lod2")]
    assert hard[2].sum() < 0.5 * hard[0].sum()
    for distance in np.geomspace(bake.shader["thin_start"], 1.5 * bake.shader["lod_distances"][-1], 9):
        now, next_frame = (seen(drawn, "mesh", distance * step)[..., 3] for step in (1, 1.01))
        assert now.sum() == pytest.approx(hard[0].sum(), rel=0.04)
        assert abs(now - next_frame).sum() < abs(hard[1] - hard[0]).sum() / 10


def test_distances_follow_the_control_and_a_copys_place_and_size(field):
    drawn = field[1]
    plain = seen(drawn, "mesh", 9)
    assert abs(seen(drawn, "mesh", 9, lod_scale=3) - plain).mean() > 0.01
    place, way = np.array([30, 0, -7]), WAYS[1]
    pose = np.diag([2.0, 2, -2, 1])
    pose[:3, 3], flip = place, np.array([1, 1, -1])
    copy = drawn.picture(
        "mesh",
        place + 40 * way * flip,
        place + np.array([0, 0.4, 0]),
        5.2,
        160,
        modelMatrix=pose,
        viewerPosition=place + 18 * way * flip,
        lod_scale=1,
    )
    assert np.mean(copy[:, ::-1, 3] != plain[1, ..., 3]) < 0.002


def test_godots_switches_ignore_a_copys_size_so_there_a_large_copy_has_thinned_by_then(tmp_path):
    source = blades(ROOTS)

    def area_that_pops(target, size):
        stored = read_files(api.bake("lod-mask", source, out=tmp_path, target=target))
        baked, shaded = stored.baked, material(stored.settings, stored.baked)
        mesh, kept = baked.meshes["mesh"], len(baked.meshes["lod1"].triangles)
        given = {name: each.default for name, each in shaded.controls.items()} | constants(stored.target, baked.shader)
        given |= dict(zip(("placement_x", "placement_y", "placement_z"), size * np.eye(3), strict=True))
        given |= {"placement_origin": np.zeros(3), "viewer": WAYS[0] * baked.shader["lod_distances"][0]}
        given |= {"position": mesh.positions[mesh.triangles], "normal": WAYS[0], "tangent": WAYS[1], "time": 0.0}
        data = unpacked(mesh, baked.channels, stored.target)
        a, b, c = evaluate(shaded.vertex, given | data)["position"][kept:].swapaxes(0, 1)
        return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum()

    assert area_that_pops("godot", 0.7) == area_that_pops("godot", 1) == 0
    assert area_that_pops("godot", 1.5) < area_that_pops("gltf", 1.5) / 100


def test_a_cross_fade_gives_each_pixel_to_just_one_mesh(field):
    drawn = field[1]
    whole = seen(drawn, "mesh", 0)[..., 3]
    for controls, share in (({"fade": 0.3}, 0.3), ({"fade_between": (14, 22)}, 0.75), ({"fade": 1}, 1)):
        going, coming = (seen(drawn, "mesh", 0, fades_in=side, **controls)[..., 3] for side in (0, 1))
        assert np.array_equal(going + coming, whole)
        assert coming.sum() / whole.sum() == pytest.approx(share, abs=0.015)


def test_plain_mips_do_not_wear_a_far_cut_out_away(tmp_path):
    alpha = np.kron(np.random.default_rng(0).random((32, 32)) < 0.35, np.ones((8, 8)))
    texture = image(np.dstack([alpha] * 4))

    def surface(nodes):
        read = nodes.add("TexImage", image=texture)
        lit = nodes.add("BsdfPrincipled", read.outputs["Color"])
        nodes.feed(lit.inputs["Alpha"], read.outputs["Alpha"])
        return lit.outputs[0]

    bake = api.bake(
        "lod-mask", wall(node_material(surface)), out=tmp_path, method="dither", distance=99, dither_size=16
    )
    stored = read_files(bake)
    with opengl.context() as gl:
        drawn = opengl.DrawnBake(gl, bake, material(stored.settings, stored.baked).controls)
        far = partial(drawn.picture, "mesh", (0, 0, 9), (0, 0, 0), 2, 20)
        assert far()[..., 3].mean() > 0.3 > 0.25 > far(mip_alpha=0)[..., 3].mean()


@needs_glslang
@pytest.mark.parametrize(("target", "method"), [("unity", "thin"), ("unreal", "dither")])
def test_the_hlsl_compiles_with_the_wind_of_textures(tmp_path, target, method):
    pivots = api.bake("pivot-painter", sapling()[0], out=tmp_path)
    bake = api.bake("lod-mask", pivots, out=tmp_path, target=target, method=method, dither_size=16)
    compile_hlsl(source := bake.files["shader"].path.read_text(), tmp_path)
    assert "climb_step" in source and ("thinned_at" in source) == (method == "thin")


def previewed(source, folder, **settings):
    source.data.materials.append(principled((0.2, 0.5, 0.1)))
    source.select_set(True)
    bpy.ops.bakehouse.add_job(kind="lod-mask")
    job = bpy.context.scene.bakehouse.jobs[0]
    job.name, job.common.target = "lods", "unreal"
    for name, value in settings.items():
        setattr(job.lod_mask, name, value)
    save(folder / "plant.blend")
    before = all_data()
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    return read_files(api.load(folder / "baked" / "lods")), before


def shown():
    return {each.name for each in bpy.context.scene.objects if "LOD" in each.name and not each.hide_render}


@pytest.mark.usefixtures("enabled")
def test_the_viewport_preview_switches_levels_as_its_viewer_pulls_back(tmp_path):
    _, before = previewed(blades(ROOTS[:20]), tmp_path)
    for frame, level in ((1, 0), (210, 1), (250, 2), (100, 0)):
        bpy.context.scene.frame_set(frame)
        assert shown() == {f"lods mask LOD{level}", f"lods hard LOD{level}"}
    assert bpy.ops.bakehouse.clear_preview() == {"FINISHED"} and all_data() == before


def alpha_in_eevee(scene, center, radius, direction):
    Camera(scene, center, radius, 128).aim(direction)
    scene.render.engine, scene.eevee.taa_render_samples = versions.EEVEE, 1
    return render_floats(scene)[..., 3] > 0.5


@pytest.mark.slow
@pytest.mark.usefixtures("enabled")
def test_eevee_thins_as_numpy_does(tmp_path):
    source, scene, way = blades(ROOTS[:30] / 2, width=0.04), bpy.context.scene, np.array([0, -0.96, 0.28])
    stored = previewed(source, tmp_path)[0]
    source.hide_render, scene.objects["Wind"].scale = True, (0, 0, 0)
    scene.frame_set(150)
    place, mesh = np.array(scene.objects["lods mask LOD0"].location), stored.mesh_in_blender("mesh")
    drawn = alpha_in_eevee(scene, place + np.array([0, 0, 0.2]), 0.55, way)
    wind = Wind(stored, material=material(stored.settings, stored.baked))
    viewer = scene.objects["Viewer"].evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world.translation
    wind.inputs["viewer"] = np.subtract(viewer, place) @ target_matrix(stored.target)
    rest = mesh.positions[mesh.triangles]
    views = Views.filling(Sphere(np.array([0, 0, 0.2]), 0.55), axes_toward(way[None]), 128)
    thinned = wind.moved(rest, np.arange(mesh.triangles.size), (0, 0, 0), 0)
    assert (
        silhouette_iou(drawn[None], silhouettes(thinned, views))
        > 0.9
        > 0.7
        > silhouette_iou(drawn[None], silhouettes(rest, views))
    )


@pytest.mark.slow
@pytest.mark.usefixtures("enabled")
def test_the_headless_preview_pulls_back_and_saves_a_scene_that_plays(tmp_path, monkeypatch):
    frames = []
    for name, value in (
        ("FRAMES", 2),
        ("AT_ONCE", 2),
        ("PIXELS", 96),
        ("write_animation", lambda _, given, rate: frames.extend(given)),
    ):
        monkeypatch.setattr(preview, name, value)
    blades(ROOTS[:40], width=0.05).data.materials.append(principled((0.0, 0.3, 0.0)))
    save(tmp_path / "grass.blend")
    bake = api.bake("lod-mask", bpy.context.scene.collection, out=tmp_path, name="lods")
    plot = read_image(preview_task(bake, tmp_path / "seen", None, Progress())[1]).astype(int)
    greens = np.array(
        [
            [np.sum(half[..., 1].astype(int) - half[..., 2] > 15) for half in np.split(each[:96], 2, axis=1)]
            for each in frames
        ]
    )
    assert greens[0, 0] == pytest.approx(greens[0, 1], rel=0.1) and greens[1, 0] < 0.6 * greens[1, 1]
    assert all((plot[..., channel] - plot[..., 2] > 10).any() for channel in (0, 1))
    bpy.context.scene.frame_set(240)
    assert shown() == {"lods mask LOD2", "lods hard LOD2"}


@pytest.mark.slow
@pytest.mark.usefixtures("enabled")
def test_the_headless_preview_of_the_dither_fades_by_its_shares(tmp_path, monkeypatch):
    monkeypatch.setattr(preview, "PIXELS", 64)
    cube(material=principled((0.0, 0.3, 0.0)))
    save(tmp_path / "cube.blend")
    bake = api.bake("lod-mask", bpy.context.scene.collection, out=tmp_path, method="dither")
    picture = read_image(preview_task(bake, tmp_path / "seen", None, Progress())[0]).astype(int)
    counts = np.array([np.sum(each[..., 1] - each[..., 2] > 15) for each in np.split(picture, 5, axis=1)])
    np.testing.assert_allclose(counts / counts[0], 1 - np.array(preview.FADES), atol=0.04)
