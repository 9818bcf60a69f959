"""A bake that wears its source's material, against the standard material that the engine makes of the same."""

import re
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from build import mapped_material
from test_godot import GODOT, METHODS, godot

from bakehouse import api
from bakehouse.core.images import read_image
from bakehouse.core.targets import Target
from bakehouse.pipeline.engine_scripts import copy_script


def bake_ball(folder, target):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.mesh.primitive_uv_sphere_add()
    bpy.context.object.data.shade_smooth()
    bpy.context.object.data.materials.append(mapped_material())
    api.bake("pivot-painter", bpy.context.object, out=folder, name="plant", target=target)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    if not GODOT:
        pytest.skip("BAKEHOUSE_GODOT does not name a Godot command")
    folder = tmp_path_factory.mktemp("maps")
    (folder / "project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).with_name("source_maps.gd"), folder)
    bake_ball(folder, "godot")
    godot(folder, "--headless", "--import")
    return folder


def pictures(project, method, *names):
    """Of each: as baked, and in the standard material."""
    godot(project, "--rendering-method", method, "--script", "source_maps.gd", "--", *names)
    return [[read_image(project / f"{name}_{end}.png")[..., :3] for end in ("baked", "standard")] for name in names]


def is_drawn(picture):
    return (picture != picture[0, 0]).any(axis=2)


def differing_share(baked, standard):
    assert is_drawn(standard).mean() > 0.3
    return np.mean(abs(baked.astype(int) - standard).max(axis=2)[is_drawn(standard)] > 12)


def test_it_looks_as_threes_standard_material_does(tmp_path, in_browser):
    bake_ball(tmp_path, "gltf")
    copy_script(Target.GLTF, tmp_path)
    reports = in_browser("source_maps.js", [{"isBaked": True}, {"isBaked": False}])
    assert differing_share(*(np.reshape(each["seen"], (200, 200, 4)) for each in reports)) < 0.02


@pytest.mark.parametrize("method", METHODS)
def test_it_looks_as_godots_standard_material_does(project, method):
    assert differing_share(*pictures(project, method, "plant")[0]) < 0.02


@pytest.mark.parametrize("name", ["normal", "finish", "emission"])
def test_each_map_shows(project, name):
    material = project / "plant" / "plant_material.tres"
    whole = material.read_text("utf-8")
    material.write_text(re.sub(rf"shader_parameter/source_{name}_map = .*\n", "", whole), "utf-8")
    share = differing_share(*pictures(project, "gl_compatibility", "plant")[0])
    material.write_text(whole, "utf-8")
    assert share > 0.1


def test_real_plants_keep_their_mean_colour(project, assets):
    """Godot gives the images inside a .glb no mips, so single pixels cannot agree. The lotus is unlit."""
    paths = sorted([*assets.glob("trees/*"), *assets.glob("plants/*quaternius*")])
    for path in paths:
        api.bake("pivot-painter", path, out=project, name=path.stem, target="godot")
    godot(project, "--headless", "--import")
    for method in METHODS:
        for path, pair in zip(paths, pictures(project, method, *(path.stem for path in paths)), strict=True):
            baked, standard = (each[is_drawn(each)].mean(axis=0) for each in pair)
            print(f"{method}, {path.stem}: {abs(baked - standard).max():.1f} of 255")
            assert abs(baked - standard).max() < 12
