"""The kind last-lod, from a scene to its files, its check and its previews."""

import json
import shutil
from dataclasses import replace
from itertools import pairwise
from urllib.parse import unquote

import bpy
import numpy as np
import pytest
from build import (
    BLUE,
    RED,
    ROOT,
    cube,
    edit_map,
    edit_record,
    empty,
    image,
    linked,
    mend_hashes,
    node_material,
    principled,
    save,
    snapshot,
)
from build import wall as plane
from generated_kit import block, lathe, rock, wall

from bakehouse import api
from bakehouse.bakers.common.fitting.cells import Cells
from bakehouse.bakers.common.fitting.low import welded
from bakehouse.bakers.common.fitting.maps import CHANNELS
from bakehouse.bakers.common.fitting.texels import texels_of
from bakehouse.bakers.last_lod.checks import shaded
from bakehouse.bakers.last_lod.colors import color_errors
from bakehouse.core.glb import Glb, read_glb, write_glb
from bakehouse.core.images import read_image
from bakehouse.core.mesh import Mesh
from bakehouse.core.placement import Placement
from bakehouse.core.texture import green_flipped
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.scene.console import quiet
from bakehouse.scene.extract import extract
from bakehouse.scene.fbx import read_fbx
from bakehouse.scene.fbx_tree import array_of, child, read_tree
from bakehouse.scene.scratch import all_data, scratch_data

WINDOW = (-0.5, 0.5, 1.0, 2.0)
QUICK = {"vertices": 18, "size": 64}
SAMPLE = ROOT / "sample_blends" / "pieces.blend"


def piece(triangles, material=None, name="Piece", smooth=False, **properties):
    data = meshes.to_blender(Mesh(*welded(triangles)), name)
    data.materials.append(material)
    if not smooth:
        data.shade_flat()
    return linked(name, data, **properties)


def surface(bake):
    """Every texel's position and face normal, and what the runtime shader makes of it."""
    stored = read_files(bake)
    points, _ = texels_of(stored.mesh_in_blender("mesh"), stored.settings.size)
    return points.positions, points.face_normals, shaded(stored, points)


def failed(bake):
    return {finding.name for finding in api.check(bake).findings if not finding.passed}


def ball():
    """Smooth, of radius 1, red above its equator and blue below."""

    def halves(nodes):
        is_above = nodes.math(
            "GREATER_THAN", nodes.add("SeparateXYZ", nodes.add("TexCoord").outputs["Object"]).outputs[2], 0.0
        )
        return nodes.value("BsdfPrincipled", nodes.mix(is_above, BLUE, RED), 1.0, 0.3)

    angles = np.linspace(-np.pi / 2, np.pi / 2, 17)
    return piece(lathe(np.stack([np.cos(angles), np.sin(angles)], 1).round(9), 32), node_material(halves), smooth=True)


@pytest.fixture(scope="module")
def baked_ball(tmp_path_factory):
    """Its folder also holds its source."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    source, folder = ball(), tmp_path_factory.mktemp("ball")
    save(folder / "ball.blend")
    api.bake("last-lod", [source], out=folder, name="ball", vertices=30, size=64, levels=4)
    return folder


@pytest.fixture
def copied(baked_ball, tmp_path):
    shutil.copytree(baked_ball, tmp_path / "copy")
    with quiet():
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "copy" / "ball.blend"))
    return api.load(tmp_path / "copy" / "ball")


def assert_shows_the_ball(bake):
    positions, faces, drawn = surface(bake)
    along = np.einsum("ij,ij->i", positions, faces)
    truth = positions + faces * (np.sqrt(along**2 + 1 - (positions**2).sum(axis=1)) - along)[:, None]
    assert np.degrees(np.arccos(np.einsum("ij,ij->i", drawn["normal"], truth).clip(-1, 1))).mean() < 1.5
    for side, color in ((1, RED), (-1, BLUE)):
        assert abs(drawn["color"][truth[:, 2] * side > 0.2] - color).max() < 0.02
    assert abs(drawn["metallic"] - 1).max() < 0.01 and abs(drawn["roughness"] - 0.3).max() < 0.01


def test_the_shader_shows_the_sources_normals_colours_and_masks_and_the_check_passes(copied):
    assert_shows_the_ball(copied)
    assert not failed(copied)
    file = Glb.read(copied.files["mesh"].path)
    (primitive,) = file.primitives
    counts = {file.document["accessors"][index]["count"] for index in primitive["attributes"].values()}
    assert counts == {copied.metrics["vertices"]} and max(counts) <= 30 and "TANGENT" in primitive["attributes"]
    assert read_image(copied.files["color"].path).shape == (64, 64, 3)


def test_a_chain_has_ever_fewer_triangles_and_switches_where_its_error_is_two_pixels(copied):
    levels, file = json.loads(copied.files["levels"].path.read_text()), Glb.read(copied.files["chain"].path)
    assert [node["name"] for node in file.document["nodes"]] == [f"ball_LOD{level}" for level in range(4)]
    assert file.document["nodes"][0]["extensions"] == {"MSFT_lod": {"ids": [1, 2, 3]}}
    triangles = [
        file.document["accessors"][mesh["primitives"][0]["indices"]]["count"] // 3 for mesh in file.document["meshes"]
    ]
    assert triangles == [level["triangles"] for level in levels] == sorted({*triangles}, reverse=True)
    assert triangles[0] == 32 * 30 and levels[0]["switch_distance"] == 0
    for nearer, level in pairwise(levels):
        pixel = 2 * level["switch_distance"] * np.tan(np.radians(30)) / 1080
        assert level["error"] / pixel == pytest.approx(2, rel=1e-3) and level["error"] > nearer["error"]


@pytest.mark.parametrize(
    "target", ["unreal", pytest.param("unity", marks=pytest.mark.slow), pytest.param("godot", marks=pytest.mark.slow)]
)
def test_each_target_gets_the_same_surface_and_a_chain_named_for_its_importer(target, tmp_path):
    bake = api.bake("last-lod", [ball()], out=tmp_path, name="ball", target=target, levels=3, vertices=30, size=64)
    assert_shows_the_ball(bake)
    assert not failed(bake)
    names = [f"ball_LOD{level}" for level in range(3)]
    if target == "godot":
        document = Glb.read(bake.files["chain"].path).document
        assert [document["nodes"][index]["name"] for index in document["scenes"][0]["nodes"]] == names
        return
    objects = child(read_tree(bake.files["chain"].path)[0], b"Objects").elems
    assert [each.props[1].split(b"\0")[0].decode() for each in objects if each.props[2] == b"Mesh"] == names * 2
    assert [each.props[2] for each in objects if each.id == b"NodeAttribute"] == [b"LodGroup"] * (target == "unreal")
    geometry = child(child(read_tree(bake.files["mesh"].path)[0], b"Objects"), b"Geometry")
    mesh = read_fbx(bake.files["mesh"].path, read_files(bake).target)
    written = array_of(child(geometry, b"LayerElementTangent"), b"Tangents").reshape(-1, 3, 3)
    rows = np.dstack([mesh.triangles, mesh.normals, *mesh.uvs.values(), written]).reshape(mesh.triangles.size, -1)
    assert len(np.unique(rows, axis=0)) == bake.metrics["vertices"] <= 30


def _turn_one_face(mesh):
    order = np.where(np.arange(len(mesh.triangles))[:, None] == 0, (2, 1, 0), (0, 1, 2))
    uvs = {name: np.take_along_axis(uv, order[..., None], 1) for name, uv in mesh.uvs.items()}
    normals = np.take_along_axis(mesh.normals, order[..., None], 1)
    return replace(mesh, triangles=np.take_along_axis(mesh.triangles, order, 1), uvs=uvs, normals=normals)


MESH_FAULTS = {
    "vertices": lambda mesh: replace(mesh, normals=mesh.normals + np.arange(len(mesh.normals))[:, None, None] * 1e-5),
    "error": lambda mesh: replace(mesh, positions=mesh.positions * 0.75),
    "faces": _turn_one_face,
    "uvs": lambda mesh: replace(mesh, uvs={name: np.concatenate([uv[1:2], uv[1:]]) for name, uv in mesh.uvs.items()}),
}


@pytest.mark.parametrize("finding", MESH_FAULTS)
def test_the_check_fails_on_a_damaged_mesh(copied, finding):
    path = copied.files["mesh"].path
    write_glb(path, MESH_FAULTS[finding](replace(read_glb(path), materials=())), "ball")
    mend_hashes(copied.folder)
    assert finding in failed(copied)


def test_the_check_fails_on_damaged_maps_and_on_a_level_that_is_worse_than_recorded(copied):
    edit_map(copied, "normal", green_flipped)
    edit_map(copied, "color", lambda pixels: np.dstack([pixels[..., ::-1], 0 * pixels[..., 0]]))
    edit_map(copied, "mask", lambda pixels: pixels[..., [0, 2, 1]])
    levels = json.loads(copied.files["levels"].path.read_text())
    levels[2]["error"] /= 4
    levels[1]["switch_distance"] = 0
    copied.files["levels"].path.write_text(json.dumps(levels))
    mend_hashes(copied.folder)
    assert failed(copied) == {"normal", "color", "alpha", "mask", "level 2", "chain"}
    edit_record(copied.folder, lambda record: record["metrics"].pop("error"))
    assert failed(copied) == {"inputs"}


def test_below_its_budget_a_window_is_cut_out_and_the_file_names_its_maps(tmp_path):
    bake = api.bake("last-lod", [piece(wall(WINDOW), principled(RED))], out=tmp_path, name="창 #1 'a'", **QUICK)
    positions, _, drawn = surface(bake)
    inside = 0.5 - np.maximum(abs(positions[:, 0]), abs(positions[:, 2] - 1.5))
    assert (drawn["alpha"][inside > 0.1] < 0.5).all() and (drawn["alpha"][inside < -0.1] > 0.5).all()
    assert (inside > 0.1).sum() > 50 and abs(drawn["color"] - RED).max() < 0.02
    document = Glb.read(bake.files["mesh"].path).document
    assert document["materials"][0]["alphaMode"] == "MASK"
    assert {unquote(each["uri"]) for each in document["images"]} == {
        bake.files[role].path.name for role in ("color", "normal", "mask")
    }
    with quiet():
        bpy.ops.import_scene.gltf(filepath=str(bake.files["mesh"].path))
    assert [tuple(each.size) for each in bpy.data.images if "창" in each.filepath] == [(64, 64)] * 3


@pytest.mark.slow
def test_an_error_that_the_cap_leaves_unmet_is_refused_with_one_that_works(tmp_path):
    stone = [piece(rock(1, 2))]
    with pytest.raises(api.InputError, match="No shape of up to 18 vertices comes within --error") as refusal:
        api.bake("last-lod", stone, out=tmp_path, error=0.01, **QUICK)
    nearest = 1.01 * float(str(refusal.value).partition(" m off")[0].split()[-1])
    bake = api.bake("last-lod", stone, out=tmp_path, error=nearest, **QUICK)
    assert bake.metrics["vertices"] <= 18 and bake.metrics["error"] <= nearest and not failed(bake)
    edit_record(bake.folder, lambda record: record["settings"].update(error=0.01))
    assert "goal" in failed(bake)


def test_a_materials_own_alpha_is_cut_with_no_fringe(tmp_path):
    pixels = np.tile((0.0, 1, 0, 1), (8, 8, 1))
    pixels[:, :4] = (1, 0, 1, 0)

    def leaf(nodes):
        texture, shader = nodes.add("TexImage", image=image(pixels)), nodes.add("BsdfPrincipled")
        nodes.feed(shader.inputs[0], texture.outputs[0])
        nodes.feed(shader.inputs["Alpha"], texture.outputs[1])
        return shader.outputs[0]

    bake = api.bake("last-lod", [plane(node_material(leaf))], out=tmp_path, size=64)
    positions, _, drawn = surface(bake)
    assert bake.metrics["vertices"] == 4 and abs(drawn["color"] - (0, 1, 0)).max() < 0.02
    assert (drawn["alpha"][positions[:, 0] < -0.05] < 0.5).all() and (
        drawn["alpha"][positions[:, 0] > 0.05] > 0.5
    ).all()


def test_a_posed_mirrored_family_is_baked_as_rendered_about_its_root_and_left_as_it_was(tmp_path):
    root = empty(location=(900, -700, 30), scale=(-2, 1, 1))
    left = piece(block((0, 0, 0), (0.5, 0.4, 2)), principled(BLUE), parent=root)
    left.modifiers.new("Row", "ARRAY").count = 2
    piece(block((1, 0, 0), (1.5, 0.4, 2)), None, "Empty slot", parent=root)
    cube("Hidden", size=9, location=root.location).hide_render = True
    bpy.data.objects["Hidden"].parent = root
    before = all_data()
    bake = api.bake("last-lod", [root], out=tmp_path, size=64)
    positions, faces, drawn = surface(bake)
    mesh = read_files(bake).mesh_in_blender("mesh")
    assert np.array([mesh.positions.min(0), mesh.positions.max(0)]) == pytest.approx(
        np.array([(-3, 0, 0), (0, 0.4, 2)]), abs=1e-3
    )
    assert bake.origin == pytest.approx((900, -700, 30)) and all_data() == before
    assert np.einsum("ij,ij->i", drawn["normal"], faces).mean() > 0.98
    assert (np.einsum("ij,ij->i", positions - (-1.5, 0.2, 1), faces) > 0).all()
    assert abs(drawn["color"][positions[:, 0] > -1.8] - BLUE).max() < 0.02
    assert abs(drawn["color"][positions[:, 0] < -2.2] - 0.8).max() < 0.02


def test_the_first_level_keeps_the_sources_normals_uvs_and_colours(tmp_path):
    block = cube(material=principled(RED))
    block.data.uv_layers.new(name="Second").data.foreach_set("uv", [0.25, 0.5] * 24)
    block.data.color_attributes.new("Paint", "FLOAT_COLOR", "CORNER").data.foreach_set("color", [0, 0.5, 1, 1] * 24)
    block.data.normals_split_custom_set_from_vertices([vertex.co.normalized() for vertex in block.data.vertices])
    first, last = (
        read_files(api.bake("last-lod", [block], out=tmp_path, levels=5, size=32)).baked.chains["chain"].levels
    )
    assert abs(first.uvs["TEXCOORD_1"] - (0.25, 0.5)).max() < 1e-6 and (first.colors["COLOR_0"] == (0, 0.5, 1, 1)).all()
    assert abs(first.normals).min() > 0.55 and not last.colors and len(last.uvs) == 1


def test_of_two_shapes_the_one_that_shifts_the_colours_less_has_the_lower_error():
    checks = node_material(lambda nodes: nodes.value("BsdfDiffuse", nodes.value("TexChecker", None, None, None, 2.9)))
    source = piece(wall(), checks)
    with scratch_data():
        cells = Cells([extract(bpy.context.scene, [source], Placement())], np.zeros((1, 2, 3)), CHANNELS, 0)
        true, thick = color_errors([Mesh(*welded(wall(thick=each))) for each in (0.3, 1.0)], wall(), cells)
    assert true < 0.01 and thick > 0.05


@pytest.mark.slow
def test_a_kit_bakes_in_one_command_to_the_same_bytes_as_the_panel(run, enabled, tmp_path):
    first, _ = piece(wall(), name="Wall"), piece(wall(width=1), name="Half", location=(5, 0, 0))
    first.select_set(True)
    bpy.ops.bakehouse.add_job(kind="last-lod")
    job = bpy.context.scene.bakehouse.jobs[0]
    job.last_lod.size = 32
    save(tmp_path / "kit.blend")
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    shown = bpy.data.objects["Wall_last-lod preview"]
    assert len(shown.data.polygons) == 12 and shown.matrix_world.translation.length > 3
    code, out, _ = run("last-lod", "kit.blend", "--each", "object", "--size", 32, "--out", "kit", "--check")
    assert code == 0 and out.count("check passed") == 2
    assert snapshot(tmp_path / "baked" / "Wall_last-lod") == snapshot(tmp_path / "kit" / "Wall_last-lod")


@pytest.mark.parametrize(
    ("triangles", "material", "flags", "words"),
    [
        (wall(), None, ("--vertices", 401), "out of range"),
        (wall() * (1, 0, 0) + wall()[..., ::-1] * (1, 0, 0), None, (), "no area"),
        (np.vstack([wall(), block((5000, 0, 0), (5000.1, 0.1, 0.1))]), None, (), "too far apart: faces at (5000"),
        (wall()[:1], lambda nodes: nodes.value("BsdfTransparent"), (), "Nothing shows"),
        pytest.param(wall(), None, ("--vertices", 5), "smallest cap that works", marks=pytest.mark.slow),
        pytest.param(rock(1), None, ("--error", 1e-5), "No shape comes within", marks=pytest.mark.slow),
    ],
)
def test_what_cannot_be_baked_is_refused_in_a_line(run, tmp_path, triangles, material, flags, words):
    piece(triangles, material and node_material(material))
    code, _, error = run("last-lod", save(tmp_path / "bad.blend"), *flags)
    assert code == 2 and words in error
    assert len(error.splitlines()) <= 2 and not snapshot(tmp_path / "baked")


def test_the_dungeon_wall_is_12_triangles_and_18_vertices(run, assets, tmp_path):
    assert run("last-lod", assets / "kit_dungeon" / "wall.glb", "--size", 64, "--check")[0] == 0
    mesh = read_glb(tmp_path / "baked" / "wall_last-lod" / "wall_last-lod_mesh.glb")
    assert (len(mesh.triangles), len(mesh.positions)) == (12, 18)
    assert np.ptp(mesh.positions, axis=0)[:2] == pytest.approx((4, 4), abs=1e-4)


@pytest.mark.slow
def test_in_eevee_the_lod_is_lit_like_its_source(run, copied):
    assert run("preview", copied.folder, "--out", "seen")[0] == 0
    close, far = (read_image(next(copied.folder.parents[1].glob(f"seen/**/*_{name}.png"))) for name in ("close", "far"))
    source, lod = (close[row - 80 : row + 80, 80:240].astype(float) for row in (145, 465))
    assert abs(source - lod).mean() < 0.2 * abs(source - source.mean(axis=(0, 1))).mean()
    # At the switch distance the ball is as many pixels wide as its record says. The picture repeats each.
    is_ball = far[far.shape[0] // 5, :, 0].astype(int) - far[far.shape[0] // 5, :, 1] > 20
    zoom = np.gcd.reduce(np.flatnonzero(np.diff(far.astype(int), axis=1).any(axis=(0, 2))) + 1)
    assert is_ball.sum() / 3 / zoom == pytest.approx(1080 * copied.metrics["screen_size"] / np.sqrt(3), rel=0.1)


@pytest.mark.slow
def test_the_sample_bakes_and_passes_its_check(run):
    code, out, _ = run("bake", SAMPLE, "--out", "sample", "--only", "doorway_chain", "--check")
    assert code == 0 and "check passed" in out


@pytest.mark.slow
def test_a_long_row_of_pieces_records_its_whole_error(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(SAMPLE))
    assert not failed(api.bake("last-lod", bpy.context.scene.collection, out=tmp_path, size=64))
