"""What a job reads besides one model: no source, further inputs, another bake's mesh, and a ledger."""

import json
from dataclasses import dataclass

import bpy
import numpy as np
import pytest
from build import cube, image, principled, save, snapshot, wall
from plants import blades, sapling

from bakehouse import api
from bakehouse.bakers import BAKERS
from bakehouse.bakers.declaration import Baker, Input, Steps, Takes
from bakehouse.core.baked import Baked
from bakehouse.core.findings import Finding
from bakehouse.core.images import write_image
from bakehouse.core.settings import setting
from bakehouse.core.vertex_data import unpacked
from bakehouse.scene.merge import merged
from bakehouse.scene.scratch import all_data
from bakehouse.shading.functions import shader
from bakehouse.shading.language import Vec3
from bakehouse.shading.material import Material, Surface


@dataclass(frozen=True)
class Settings:
    """Tells what it was given."""

    shares: tuple[float, ...] = setting((0.5, 0.25), "Some shares", least=0, most=1, most_items=3)


@shader
def bare(position: Vec3, normal: Vec3) -> Surface:
    """Shows nothing in particular."""
    return Surface(normal, 1.0, normal, position, 1.0, 1.0, 1.0, 0.0, 0.0, normal)


@pytest.fixture
def seen(monkeypatch):
    """Adds the kind `teller`. Gives what its last bake saw."""
    told = {}

    def bake(sources, settings, run):
        told.clear()
        for name, each in {"main": sources.main, **sources.named}.items():
            told[name] = [part.name for part in each.parts] if hasattr(each, "parts") else each and list(each.by_role)
        if sources.main and (earlier := sources.main.earlier):
            mesh = merged(sources.main).mesh
            told["mesh"], told["data"] = mesh, unpacked(mesh, earlier.baked.channels, earlier.target)
        return Baked(documents={"tally": {"bakes": (run.ledger or {"bakes": 0})["bakes"] + 1}})

    steps = Steps(bake, lambda *_: Material(None, bare), lambda *_: [Finding("told", True, "")], None, None)
    inputs = (Input("ground", "A model", Takes.MODEL), Input("density", "A map", Takes.MAPS))
    teller = Baker(
        "teller", Settings, 1, lambda: steps, Takes.MODEL, True, inputs=inputs, needs_source=False, ledger="tally"
    )
    monkeypatch.setitem(BAKERS, "teller", teller)
    return told


def tally(path):
    return json.loads(path.read_text())["bakes"]


def test_a_kind_may_need_no_source(run, seen, tmp_path):
    assert run("teller", "--shares", 0.9, 0.5, 0.1, "--check")[0] == 0 and seen == {"main": None}
    assert api.load(tmp_path / "baked/teller").job.settings.shares == (0.9, 0.5, 0.1)
    assert run("check", "baked")[0] == 0
    assert "1 to 3 numbers" in run("teller", "--shares", 0.4, 0.3, 0.2, 0.1)[2]


def test_an_input_is_an_object_of_the_source_or_a_file(run, seen, tmp_path):
    cube("Blade"), wall(name="Lawn")
    save(tmp_path / "level.blend")
    (tmp_path / "hill.obj").write_text("o Hill\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    write_image(tmp_path / "thick.png", np.zeros((2, 2, 1), np.uint8))
    for words, wanted in (
        (["level.blend", "--ground", "Lawn"], {"main": None, "ground": ["Lawn"]}),
        (["level.blend", "--objects", "Blade", "--ground", "Lawn"], {"main": ["Blade"], "ground": ["Lawn"]}),
        (["level.blend", "--ground", "hill.obj"], {"main": ["Blade", "Lawn"], "ground": ["Hill"]}),
        (["--ground", "hill.obj", "--density", "thick.png"], {"main": None, "ground": ["Hill"], "density": ["thick"]}),
    ):
        assert run("teller", *words, "--name", "told")[0] == 0 and seen == wanted
        assert run("check", "baked")[0] == 0
    write_image(tmp_path / "thick.png", np.ones((2, 2, 1), np.uint8))
    assert "stale" in run("check", "baked")[1]
    assert "Did you mean 'Lawn'" in run("teller", "level.blend", "--ground", "Lwn")[2]
    assert "no such file" in run("teller", "--ground", "vale.obj")[2]


def test_a_script_gives_inputs_that_it_holds(seen, tmp_path):
    blade, lawn, thick = cube("Blade"), wall(name="Lawn"), image(np.ones((2, 2, 4)), "thick")
    bake = api.bake("teller", bpy.context.scene.collection, out=tmp_path, ground=lawn, density=thick)
    assert seen == {"main": [blade.name], "ground": ["Lawn"], "density": ["thick"]} and api.check(bake).passed
    lawn.location.z = 1
    assert not api.check(bake).passed


@pytest.mark.parametrize("target", ["gltf", "unity", "unreal"])
def test_another_bakes_mesh_is_a_model_with_its_channels(seen, tmp_path, target):
    tree = sapling()[0]
    tree.data.materials.clear()
    tree.data.materials.append(bark := principled((0.3, 0.2, 0.1)))
    first = api.bake("pivot-painter", tree, out=tmp_path, storage="uvs", target=target)
    tree.select_set(True)
    before = all_data()
    second = api.bake("teller", first, out=tmp_path)
    assert all_data() == before and bpy.context.selected_objects == [tree]
    points = np.array([vertex.co for vertex in tree.data.vertices])
    assert np.allclose(
        [seen["mesh"].positions.min(0), seen["mesh"].positions.max(0)], [points.min(0), points.max(0)], atol=1e-4
    )
    assert seen["data"].keys() == first.channels.keys() and 0.5 < seen["data"]["sway"].max() <= 1.001
    bpy.data.materials.remove(bark)  # The digest does not depend on what names the open file has taken.
    assert api.check(second).passed
    api.bake("pivot-painter", tree, out=tmp_path, storage="uvs", target=target, seed=1)
    assert not api.check(second).passed


def test_a_bake_with_no_whole_model_is_refused(seen, tmp_path):
    card = api.bake("impostor", cube(), out=tmp_path, frames=2, size=32)
    with pytest.raises(api.InputError, match="holds no whole model"):
        api.bake("teller", card, out=tmp_path)


def test_a_role_picks_another_of_a_bakes_meshes(run, seen, tmp_path):
    levels = api.bake("lod-mask", blades([(x / 10, x % 3 / 10, 0) for x in range(8)]), out=tmp_path, dither_size=16)
    assert run("teller", f"{levels.folder}:lod1")[0] == 0 and len(np.unique(seen["data"]["rank"])) == 4
    assert "Did you mean 'lod2'" in run("teller", f"{levels.folder}:lod22")[2]
    assert "pick nothing" in run("teller", levels.folder, "--objects", "Grass")[2]


def test_the_ledger_passes_from_bake_to_bake(run, seen, tmp_path):
    own, kept = tmp_path / "baked/teller/teller_tally.json", tmp_path / "ids.json"
    run("teller")
    (tmp_path / "baked/teller/bake.json").write_text("{")
    assert run("teller")[0] == 0 and tally(own) == 2
    assert run("teller", "--ids", kept)[0] == 0 and tally(kept) == tally(own) == 3
    assert run("teller", "--ids", kept, "--out", "fresh")[0] == 0 and tally(kept) == 4
    assert api.load(tmp_path / "fresh/teller").job.ledger == kept
    kept.write_text("<<<<<<< HEAD\n")
    before = snapshot(tmp_path / "baked")
    code, _, error = run("teller", "--ids", kept)
    assert code == 2 and "ids.json is not whole JSON" in error and snapshot(tmp_path / "baked") == before
    assert "no such folder" in run("teller", "--ids", "nowhere/ids.json")[2]
