"""The gltf target, under Khronos' validator and in three.js in headless Chromium."""

import json
import shutil

import numpy as np
import pytest
from bakes import NAMED, RIGHT, THREE_ONLY, WRONG
from build import cube, edit_record, image, node_material
from lookups import Lookups
from opengl import VERSION, bind_texture, context, draw
from shots import Staged, assert_verdict

from bakehouse import api
from bakehouse.bakers import BAKERS
from bakehouse.core.images import read_image
from bakehouse.core.targets import Target
from bakehouse.pipeline.engine_scripts import copy_script

SHOTS = [*RIGHT, *THREE_ONLY, *WRONG]
MISUSES = {
    "cannot be loaded: 404": {"folder": "nowhere"},
    "has no control wnid. It has time, viewer, sun_occlusion, wind,": {"controls": {"wnid": 1}},
    "was baked for godot": {"folder": "godot"},
    "is from an older Bakehouse": {"folder": "older"},
}


def errors_in(node, paths):
    said = json.loads(node("validate.cjs", *paths))
    assert len(said) == len(paths)
    return {path: errors for path, issues in said.items() if (errors := [i for i in issues if i["severity"] == 0])}


def test_every_kind_is_baked_and_drawn(bakes):
    assert {bakes("gltf")[shot.bake].job.kind for shot in RIGHT} == set(BAKERS)


@pytest.mark.parametrize("target", ["gltf", "godot"])
def test_every_glb_passes_the_validator(target, bakes, node):
    paths = [path for bake in bakes(target).values() for path in bake.folder.glob("*.glb")]
    assert len(paths) > 15 and not errors_in(node, paths)


def test_awkward_sources_pass_the_validator(node, tmp_path):
    picture = image(np.ones((4, 4, 4)))
    textured = node_material(lambda nodes: nodes.value("BsdfPrincipled", nodes.value("TexImage", image=picture)))
    no_uvs, empty_slot, bright, flat = (cube(material=each) for each in (textured, textured, None, None))
    no_uvs.data.uv_layers.remove(no_uvs.data.uv_layers[0])
    empty_slot.data.materials.append(None)
    empty_slot.data.polygons[0].material_index = 1
    bright.data.color_attributes.new("Glow", "FLOAT_COLOR", "POINT").data.foreach_set("color", np.linspace(-1, 5, 32))
    flat.data.vertices[0].co = flat.data.vertices[1].co
    for source in (no_uvs, empty_slot, bright, flat):
        assert api.check(api.bake("lod-mask", source, out=tmp_path, method="dither")).passed
        api.bake("last-lod", source, out=tmp_path, levels=2, size=32)
    assert not errors_in(node, list(tmp_path.rglob("*.glb")))


def test_the_validator_fails_a_wrong_glb(bakes, node, tmp_path):
    whole = bakes("gltf")["pivot-painter"].files["mesh"].path.read_bytes()
    (tmp_path / "wrong.glb").write_bytes(whole.replace(b'"type":"VEC2"', b'"type":"VEC3"', 1))
    assert errors_in(node, [tmp_path / "wrong.glb"])


def test_a_shader_of_the_users_reads_two_winds_and_a_trail(bakes):
    wanted = Lookups(bakes("gltf"))
    code = "".join(bake.files["include"].path.read_text() for bake in wanted.bakes.values())
    color = wanted.color("(vec2(gl_FragCoord.x, 16.0 - gl_FragCoord.y) / 16.0)")
    with context() as gl:
        program = gl.program(
            VERSION + "in vec2 position; void main() { gl_Position = vec4(position, 0, 1); }",
            f"{VERSION}precision highp float;\n{code}\nout vec4 color; void main() {{ color = {color}; }}",
        )
        for unit, (name, file) in enumerate(wanted.files.items()):
            wraps = file.import_settings["wrap"] == "repeat"
            bind_texture(gl, program, name, unit, read_image(file.path), wrap=wraps, mipmaps=False)
        for name in wanted.controls.keys() & set(program):
            program[name] = wanted.controls[name]
        wanted.assert_matches(draw(gl, program, [(-1, -1), (3, -1), (-1, 3)], 16, 16)[0])


@pytest.fixture(scope="module")
def drawn(bakes, node, tmp_path_factory):
    """One browser draws all. By a shot's name: it, its picture and the page's report."""
    project = tmp_path_factory.mktemp("site")
    copy_script(Target.GLTF, project)
    staged = [Staged(shot, bakes("gltf"), project) for shot in SHOTS]
    requests = [each.request(index) for index, each in enumerate(staged)]
    plant = requests[SHOTS.index(NAMED.get("pivot-painter", SHOTS[0]))]
    for name, change in {
        "godot": lambda record: record.update(target="godot"),
        "older": lambda record: record["files"]["shader"]["import"].clear(),
    }.items():
        edit_record(shutil.copytree(project / plant["folder"], project / name), change)
    (project / "shots.json").write_text(json.dumps(requests + [plant | each for each in MISUSES.values()]))
    reports = json.loads(node("browser.cjs", project, shutil.which("chromium") or shutil.which("chromium-browser")))
    results = {each.name: (each, each.picture(index), reports[index]) for index, each in enumerate(staged)}
    return results | dict(zip(MISUSES, reports[len(staged) :], strict=True))


@pytest.mark.parametrize("shot", SHOTS, ids=lambda shot: shot.name)
def test_three_draws_what_numpy_does(shot, drawn):
    staged, picture, report = drawn[shot.name]
    assert shot.damage or not report["messages"]
    assert_verdict(shot, staged.wrong_share(picture, "three", "three.js"))
    if not (shot.is_shadow or shot.has_lamps):
        assert report["triangles"] == staged.triangles + 2 * shot.is_cut


@pytest.mark.parametrize("message", MISUSES)
def test_the_module_names_what_is_wrong(message, drawn):
    assert message in drawn[message]["error"]
