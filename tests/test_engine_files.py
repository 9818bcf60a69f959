"""What a bake holds for its engine. tests/engines has the engines draw it."""

import re

import numpy as np
import pytest
from build import ROOT, cube, image, mapped_material, node_material, principled, snapshot
from hlsl import compile_hlsl, needs_glslang
from plants import blades
from wang_sources import bake_maps, ground

from bakehouse import api
from bakehouse.core.glb import Glb
from bakehouse.core.images import read_image
from bakehouse.pipeline.storage import read_files
from bakehouse.shading.engines.hlsl import prefix_of

ROOTS = [(x, y) for x in range(4) for y in range(4)]


def grass(material):
    made = blades([(x, y, 0) for x, y in ROOTS])
    made.data.uv_layers.new()
    made.data.materials.append(material)
    return made


def pictured(alpha):
    picture = image(np.full((4, 4, 4), (0.2, 0.8, 0.4, alpha)))
    return node_material(lambda nodes: nodes.value("BsdfPrincipled", nodes.value("TexImage", image=picture)))


def references(path):
    quoted = re.findall(r'ext_resource .* path="\./((?:\\.|[^"\\])*)"', path.read_text("utf-8"))
    return [path.with_name(re.sub(r"\\(.)", r"\1", each)) for each in quoted]


def test_a_godot_bake_refers_only_to_its_own_files_and_has_their_settings(tmp_path):
    bake = api.bake("lod-mask", grass(pictured(1)), out=tmp_path, name="풀 'a' [b]", target="godot")
    paths = {file.path for file in bake.files.values()}
    used = {each for path in paths if path.suffix in (".tscn", ".tres") for each in references(path)}
    assert used == paths - {bake.files["scene"].path}
    sidecars = {path.with_suffix(""): path.read_text() for path in bake.folder.glob("*.import")}
    assert set(sidecars) == {path for path in paths if path.suffix in (".png", ".glb")}
    assert "generate_lods = false" in sidecars[bake.files["lod1"].path]
    for line in ("compress/mode = 0", "fix_alpha_border = false", "generate = false", "detect_3d/compress_to = 0"):
        assert line in sidecars[bake.files["dither"].path]
    assert set(read_files(bake).baked.textures) == {"dither"} and api.check(bake).passed


def test_godots_own_files_survive_a_bake_and_its_scene_follows_it(tmp_path):
    source = grass(principled((0.1, 0.5, 0.1, 1)))
    bake = api.bake("lod-mask", source, out=tmp_path, target="godot")
    theirs = {bake.files["mesh"].path.name + ".import": b"uid", bake.files["shader"].path.name + ".uid": b"uid"}
    for name, content in theirs.items():
        (bake.folder / name).write_bytes(content)
    scene = bake.files["scene"].path
    scene.write_text(scene.read_text().replace("format=3", 'format=3 uid="uid://a"'))
    assert api.check(bake).passed

    bake = api.bake("lod-mask", source, out=tmp_path, target="godot", keep=(0.5,))
    assert snapshot(bake.folder).items() >= theirs.items()
    assert "lod2" not in scene.read_text() and all(path.exists() for path in references(scene))
    scene.unlink()
    assert not api.check(bake).passed


def test_levels_take_over_from_each_other_and_never_early(tmp_path):
    bake = api.bake("lod-mask", grass(None), out=tmp_path, target="godot")
    text = bake.files["scene"].path.read_text()
    begins, ends = (list(map(float, re.findall(rf"visibility_range_{key} = (.*)", text))) for key in ("begin", "end"))
    (box,) = set(re.findall(r"AABB\((.*)\)", text))
    low, size = np.array(box.split(", "), float).reshape(2, 3)
    assert begins[0] == ends[-1] == 0 and begins[1:] == ends[:-1]
    assert begins[1:] == pytest.approx(np.add(bake.shader["lod_distances"], np.linalg.norm(low + size / 2)), rel=1e-5)


def test_an_opaque_materials_map_loses_its_alpha(tmp_path):
    bake = api.bake("pivot-painter", grass(pictured(0)), out=tmp_path, target="godot")
    np.testing.assert_allclose(read_image(bake.files["source_color"].path), np.full((4, 4, 3), (51, 204, 102)), atol=1)


def test_godot_gets_every_map_of_the_sources_material(tmp_path):
    bake = api.bake("pivot-painter", grass(mapped_material()), out=tmp_path, target="godot")
    copies = {role: file for role, file in bake.files.items() if role.startswith("source_")}
    assert {role: file.import_settings["srgb"] for role, file in copies.items()} == {
        "source_color": True,
        "source_normal": False,
        "source_finish": False,
        "source_emission": True,
    }
    assert {file.path for file in copies.values()} <= set(references(bake.files["material"].path))
    assert api.check(bake).passed


@pytest.mark.parametrize("reads_colors", [False, True])
def test_vertex_colours_tint_only_a_material_that_reads_them(reads_colors, tmp_path):
    painted = node_material(lambda nodes: nodes.value("BsdfPrincipled", nodes.value("VertexColor"), 0.0, 0.25))
    source = grass(painted if reads_colors else principled((0.1, 0.5, 0.2, 1), roughness=0.25))
    source.data.color_attributes.new("Mask", "FLOAT_COLOR", "POINT")
    (written,) = Glb.read(api.bake("pivot-painter", source, out=tmp_path).files["mesh"].path).document["materials"]
    tint = pytest.approx([1, 1, 1] if reads_colors else [0.1, 0.5, 0.2])
    assert written["extras"]["controls"] == {"tint": tint, "vertex_tint": reads_colors, "roughness": 0.25}


def test_a_map_may_be_called_as_godots_files_are(tmp_path):
    bake = bake_maps(tmp_path, {"scene": ground()["color"]}, target="godot", tile_size=16)
    assert [bake.files[role].path.suffix for role in ("scene", "scene_2")] == [".png", ".tscn"]
    assert bake.files["scene"].path in references(bake.files["material"].path)


def test_no_parameter_in_godot_has_a_uniforms_name(tmp_path):
    """Forward+ would read the uniform in its place."""
    code = api.bake("lod-mask", grass(None), out=tmp_path, target="godot").files["shader"].path.read_text()
    uniforms = set(re.findall(r"^uniform \w+ (\w+)", code, re.MULTILINE))
    heads = "".join(re.findall(r"^\w+ \w+(\(.*\)) \{", code, re.MULTILINE))
    assert "wind" in uniforms and "p_wind," in heads and not uniforms & set(re.findall(r"(\w+)[,)]", heads))


def test_names_that_differ_give_identifiers_that_differ():
    prefixes = [prefix_of(name) for name in ("oak", "oak_1", "oak-1", "oak 1", "oak__1", "나무", "풀", "_", "é")]
    assert len(set(prefixes)) == len(prefixes) and prefixes[:2] == ["Bakehouse_oak", "Bakehouse_oak_1"]
    assert all(re.fullmatch(r"[A-Za-z0-9]+(_[A-Za-z0-9]+)+", each) for each in prefixes)


@needs_glslang
@pytest.mark.parametrize(("target", "entry"), [("unity", "BakehouseVertex_float"), ("unreal", "BakehouseVertex")])
def test_two_bakes_share_a_shader_and_the_first_keeps_the_plain_names(target, entry, tmp_path):
    block, small = cube(), {"out": tmp_path, "target": target, "frames": 2, "size": 32}
    bakes = [api.bake("impostor", block, name=layout, layout=layout, **small) for layout in ("hemi", "ring")]
    calls = [
        f"{prefix}{entry}({prefix}BAKED_CENTER, float4(0, 0, 9, 1), 0.0, moved);" for prefix in ("", "Bakehouse_ring_")
    ]
    source = "".join(bake.files["shader"].path.read_text() for bake in bakes)
    compile_hlsl(f"{source}void both(out float3 moved) {{ {' '.join(calls)} }}\n", tmp_path)


@pytest.mark.parametrize("target", ["gltf", "unity", "unreal"])
def test_the_command_writes_a_targets_script_and_only_over_its_own(target, run, tmp_path):
    assert run("script", target, "--out", "a/b")[0] == run("script", target, "--out", "a/b")[0] == 0
    (path,) = (tmp_path / "a" / "b").iterdir()
    assert path.read_bytes() == (ROOT / "engine_scripts" / path.name).read_bytes()
    path.write_text("mine")
    code, _, error = run("script", target, "--out", "a/b")
    assert code == 2 and "is in the way" in error and path.read_text() == "mine"


def test_godot_needs_no_script(run):
    code, _, error = run("script", "godot")
    assert code == 2 and "needs no script" in error
