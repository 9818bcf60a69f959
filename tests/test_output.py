"""Output is whole or absent, repeatable, and never at the cost of the user's own files."""

import errno
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from build import SMALL, SMALL_FLAGS, cube, edit_record, principled, save, snapshot

from bakehouse import api
from bakehouse.core.glb import Glb
from bakehouse.core.images import read_image, write_image


@pytest.fixture
def rebake(tmp_path):
    """Bakes a cube into tmp_path/oak, which holds a bake already."""
    block = cube()

    def rebake(**settings):
        return api.bake("impostor", block, out=tmp_path, **{"name": "oak", "frames": 2, "size": 32, **settings})

    rebake()
    return rebake


def test_other_files_survive_and_outdated_ones_go(rebake, tmp_path):
    folder = tmp_path / "oak"
    (folder / "oak_color.png.meta").write_text("guid")
    (folder / "oak_shader.glsl").write_text("edited by the user")
    rebake(target="unity")
    ours = {f"oak/oak_{name}" for name in ("color.png", "normal.png", "mask.png", "mesh.fbx", "shader.hlsl")}
    assert set(snapshot(tmp_path)) == {*ours, "oak/bake.json", "oak/oak_color.png.meta", "oak/oak_shader.glsl"}


def test_an_edited_shader_is_kept_beside_the_new_one(rebake, tmp_path):
    shader = tmp_path / "oak" / "oak_shader.glsl"
    for edit in (b"first edit", b"second edit"):
        shader.write_bytes(edit)
        assert rebake().is_intact
    assert rebake(size=64).is_intact
    kept = {name: data for name, data in snapshot(shader.parent).items() if name.endswith("~")}
    assert kept == {"oak_shader.glsl~": b"first edit", "oak_shader.glsl.2~": b"second edit"}


def test_a_tuned_godot_material_survives_a_bake_that_has_nothing_new_for_it(rebake):
    material = rebake(target="godot").files["material"].path
    material.write_bytes(tuned := material.read_bytes() + b"render_priority = 2\n")
    assert rebake(target="godot", size=64).is_intact and material.read_bytes() == tuned


def test_a_committed_bake_waits_while_its_record_cannot_be_read(rebake, tmp_path, monkeypatch):
    read = Path.read_bytes

    def held(path):
        if path.name == "bake.json" and path.parent.name.endswith("-ready"):
            raise OSError(errno.EIO, "Input/output error")
        return read(path)

    with monkeypatch.context() as patch, pytest.raises(api.BakeError, match="The new bake is whole"):
        patch.setattr(Path, "read_bytes", held)
        rebake(size=64)
    assert api.load(tmp_path / "oak").job.settings.size == 64


def test_line_ends_that_git_changed_are_no_edit(rebake, tmp_path):
    for path in (tmp_path / "oak" / "bake.json", tmp_path / "oak" / "oak_shader.glsl"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    passed = {each.name for each in api.check(tmp_path / "oak").findings if each.passed}
    assert passed >= {"files", "source"} and api.load(tmp_path / "oak").is_intact
    assert len(snapshot(rebake(target="unity").folder)) == 6


def test_a_file_of_the_users_is_never_overwritten(rebake, tmp_path):
    (tmp_path / "elm").mkdir()
    (tmp_path / "elm" / "elm_color.png").write_text("painted by hand")
    before = snapshot(tmp_path)
    with pytest.raises(api.InputError, match=r"elm_color\.png is in the way"):
        rebake(name="elm")
    assert snapshot(tmp_path) == before


def test_a_record_cannot_get_a_file_outside_deleted(rebake, tmp_path):
    (tmp_path / "precious.png").write_bytes((tmp_path / "oak" / "oak_mask.png").read_bytes())
    edit_record(tmp_path / "oak", lambda record: record["files"]["mask"].update(path="../precious.png"))
    rebake()
    assert (tmp_path / "precious.png").exists()


@pytest.mark.parametrize("moves", range(6))
def test_an_interrupted_move_is_completed(moves, rebake, tmp_path, monkeypatch):
    real, done = Path.replace, []

    def dying(path, target):
        if len(done) == moves:
            raise KeyboardInterrupt
        done.append(real(path, target))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", dying)
        rebake(size=64, target="unreal")
    found = api.load(tmp_path / "oak")
    assert found.job.settings.size == 64 and found.altered_files() == []
    assert len(snapshot(tmp_path)) == 6


def test_a_full_disk_says_so_and_leaves_the_earlier_bake(rebake, tmp_path, monkeypatch):
    before = snapshot(tmp_path)

    def full(path, data):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(api.BakeError, match="the disk is full"):
        rebake(size=64)
    assert snapshot(tmp_path) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_the_png_writer_notices_a_full_disk(rebake, tmp_path):
    with pytest.raises(OSError):
        write_image(Path("/dev/full"), read_image(tmp_path / "oak" / "oak_color.png"))


def test_a_read_only_folder_is_refused_before_baking(rebake, monkeypatch):
    """The refusal is mocked, since permissions do not bind root."""

    def denied(**_):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(tempfile, "TemporaryFile", denied)
    with pytest.raises(api.InputError, match="read-only"):
        rebake()


@pytest.mark.parametrize(
    "name", ["../up", "a/b", "a\\b", "..", ".hidden", "trailing.", "line\nbreak", "x" * 200, "OAK"]
)
def test_unsafe_names_are_refused(name, rebake, tmp_path):
    before = snapshot(tmp_path)
    with pytest.raises(api.InputError):
        rebake(name=name)
    assert snapshot(tmp_path) == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids some of these in a file's name")
@pytest.mark.parametrize("target", ["gltf", "godot", "unity", "unreal"])
def test_awkward_names_stay_text(target, rebake):
    name = "큰 나무 '木' \"<UDIM>\" #1 {x} %s ?a=[b]*"
    bake = rebake(name=name, target=target)
    stem = name.replace('"', "'") if target == "godot" else name  # Godot could not import it.
    assert bake.files["color"].path.name == f"{stem}_color.png" and api.check(bake).passed
    plain = rebake(target=target)  # An HLSL file names its node functions by the name's letters and digits.
    code = re.sub(
        r"Bakehouse_UDIM_1_x_s_a_b_[0-9a-f]{4}", f"Bakehouse_{plain.job.name}", bake.files["shader"].path.read_text()
    )
    assert code == plain.files["shader"].path.read_text()


@pytest.mark.parametrize("target", ["gltf", "unity"])
@pytest.mark.slow
def test_the_same_job_gives_the_same_bytes_in_another_process_and_place(target, tmp_path):
    cube()
    for place in ("here", "there"):
        (tmp_path / place).mkdir()
        save(tmp_path / place / "model.blend")
        words = ["impostor", "model.blend", "--target", target, *map(str, SMALL_FLAGS)]
        subprocess.run([sys.executable, "-m", "bakehouse", *words], cwd=tmp_path / place, check=True)
    assert snapshot(tmp_path / "here" / "baked") == snapshot(tmp_path / "there" / "baked")


def test_the_seed_changes_the_samples(tmp_path):
    block = cube()
    first, second = (api.bake("impostor", block, out=tmp_path, name=f"s{seed}", seed=seed, **SMALL) for seed in (0, 1))
    assert first.files["color"].sha256 != second.files["color"].sha256


def test_a_damaged_record_is_replaced_but_another_programs_is_not(rebake, tmp_path):
    record = tmp_path / "oak" / "bake.json"
    record.write_text("<<<<<<< HEAD\n" + record.read_text())
    assert rebake(size=64).altered_files() == []
    record.write_text('{"mine": 1}')
    with pytest.raises(api.InputError, match=r"bake\.json is in the way"):
        rebake(size=64)


def test_a_material_with_an_output_for_each_engine_keeps_its_colour(tmp_path):
    material = principled((0.8, 0.1, 0.2))
    first = next(node for node in material.node_tree.nodes if node.type == "OUTPUT_MATERIAL")
    second = material.node_tree.nodes.new("ShaderNodeOutputMaterial")
    material.node_tree.links.new(first.inputs[0].links[0].from_socket, second.inputs[0])
    first.target, second.target = "CYCLES", "EEVEE"
    bake = api.bake("lod-mask", cube(material=material), out=tmp_path, method="dither", dither_size=16)
    (written,) = Glb.read(bake.files["mesh"].path).document["materials"]
    assert written["pbrMetallicRoughness"]["baseColorFactor"][:3] == pytest.approx((0.8, 0.1, 0.2))
