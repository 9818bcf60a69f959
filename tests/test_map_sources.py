"""Maps as a job's source: from the command, the API and the panel."""

import subprocess
import sys

import bpy
import numpy as np
import pytest
from build import cube, image, node_material, save, snapshot

from bakehouse import api
from bakehouse.core.images import read_image, write_image

pytestmark = pytest.mark.usefixtures("enabled")
NOISE = np.random.default_rng(0).integers(0, 256, (48, 48, 4), np.uint8)
TILES = ("--tile-size", 16, "--no-period")


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "자갈 v1.2").mkdir()
    for name, pixels in (
        ("Color", NOISE[..., :3]),
        ("Displacement", NOISE[..., 3:]),
        ("NormalDX", NOISE[..., :3] // 4 + np.uint8((96, 96, 190))),
    ):
        write_image(made / f"Gravel_2K_{name}.png", pixels)
    return made


def textured(name):
    picture = image(NOISE / 255, f"{name} picture")
    return node_material(lambda nodes: nodes.value("BsdfPrincipled", nodes.value("TexImage", image=picture)), name)


def test_a_folder_and_its_files_in_any_order_are_one_source(run, folder, tmp_path):
    assert run("wang-tiles", folder, *TILES)[0] == run("wang-tiles", *sorted(folder.iterdir())[::-1], *TILES)[0] == 0
    whole, listed = (api.load(tmp_path / "baked" / f"{name}_wang-tiles") for name in ("자갈 v1.2", "Gravel_2K"))
    assert whole.digest == listed.digest and whole.files["color"].sha256 == listed.files["color"].sha256
    write_image(folder / "Gravel_2K_Color.png", NOISE[..., 1:])
    code, out, _ = run("check", "baked")
    assert code == 1 and out.count("the bake is stale") == 2


def test_a_bake_or_one_map_of_it_is_a_source_whatever_its_target(run, folder, tmp_path):
    made = {
        target: api.bake(
            "wang-tiles", folder, out=tmp_path / target, name="a", target=target, tile_size=16, period=False
        )
        for target in ("gltf", "unreal")
    }
    again = [
        api.bake("wang-tiles", each, out=each.folder.parent, name="b", tile_size=16, period=False)
        for each in made.values()
    ]
    assert np.array_equal(*(read_image(each.files["normal"].path) for each in again))
    assert run("wang-tiles", "gltf/a:height", "--name", "one", "--check", *TILES)[0] == 0
    assert set(api.load(tmp_path / "baked" / "one").files) == {"height", "shader"}


def test_a_materials_maps_are_found_with_or_without_its_name(run, tmp_path):
    cube(material=textured("Moss"))
    assert run("wang-tiles", save(tmp_path / "one.blend"), "--check", *TILES)[0] == 0
    cube("Other", textured("Mud"))
    code, _, error = run("wang-tiles", save(tmp_path / "two.blend"), *TILES)
    assert code == 2 and "Choose a material with --material: 'Moss', 'Mud'" in error
    assert run("wang-tiles", "two.blend", "--material", "Mud", "--check", *TILES)[0] == 0
    assert (tmp_path / "baked" / "Mud_wang-tiles").is_dir()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("impostor", "자갈 v1.2"), "is not a model"),
        (("wang-tiles", "absent.png"), "no such file"),
        (("wang-tiles", "empty"), "holds no images"),
        (("wang-tiles", "자갈 v1.2:hieght"), "Did you mean 'height'"),
        (("wang-tiles", "자갈 v1.2", "--material", "Moss"), "pick within a model"),
        (("wang-tiles", "자갈 v1.2", "--out", ".", "--name", "자갈 v1.2"), "holds the source"),
    ],
)
def test_unusable_sources_are_named(run, folder, tmp_path, words, message):
    (tmp_path / "empty").mkdir()
    before = snapshot(tmp_path)
    code, _, error = run(*words)
    assert code == 2 and message in error and snapshot(tmp_path) == before


def test_a_saved_job_finds_anothers_bake_where_the_command_wrote_it(run, folder, tmp_path):
    for kind, name, path in (("wang-tiles", "tiles", f"//{folder.name}"), ("cone-step", "cones", "//baked/tiles")):
        bpy.ops.bakehouse.add_job(kind=kind)
        job = bpy.context.scene.bakehouse.jobs[-1]
        job.name, job.source, job.path, job.wang_tiles.tile_size = name, "path", path, 16
    assert run("bake", save(tmp_path / "chain.blend"), "--out", "elsewhere")[0] == 0
    assert api.load(tmp_path / "elsewhere" / "cones").job.source.files == (tmp_path / "elsewhere" / "tiles",)


def test_a_job_keeps_a_source_that_its_kind_takes():
    cube(material=textured("Moss"))
    bpy.ops.bakehouse.add_job(kind="wang-tiles")
    (job,) = bpy.context.scene.bakehouse.jobs
    assert (job.source, job.material.name) == ("material", "Moss")
    job.kind = "cone-step"
    assert job.source == "material"
    job.kind = "impostor"
    assert job.source == "objects"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, OpenImageIO needs bpy")
@pytest.mark.parametrize("words", [("wang-tiles", *TILES), ("cone-step", "--steps", 12)])
def test_images_are_baked_and_checked_without_loading_blender(folder, words):
    words = [str(word) for word in (*words, folder, "--check")]
    script = f"import sys; from bakehouse.addon.cli import main; assert main({words}) == 0 and 'bpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], cwd=folder.parent, check=True)
