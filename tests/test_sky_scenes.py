"""Skies that Cycles sees from a point of a scene."""

import bpy
import numpy as np
import pytest
from build import cube, edit_map, glowing, linked, node_material, principled
from skies import SMALL, SUN, SUN_COLOR, compass, directions, sky

from bakehouse import api
from bakehouse.bakers.sky import looking
from bakehouse.bakers.sky.baked_sky import BakedSky
from bakehouse.bakers.sky.room import measured_walls
from bakehouse.core.arrays import normalized
from bakehouse.core.baked import blender_matrix
from bakehouse.core.targets import Target
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import versions
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.scratch import all_data

QUICK = SMALL | {"size": 64, "samples": 8, "denoise": False}
SUN_RADIUS = np.radians(0.27)


def add_world(sun=0.0):
    world = bpy.context.scene.world = bpy.data.worlds.new("Compass")
    nodes = Nodes(versions.empty_tree(world))
    ray = nodes.vector("NORMALIZE", nodes.add("TexCoord").outputs["Generated"])
    is_sun = nodes.math("LESS_THAN", nodes.vector("DISTANCE", ray, tuple(SUN)), SUN_RADIUS)
    disc = tuple(sun * SUN_COLOR / (np.pi * SUN_RADIUS**2))
    color = nodes.vector("MULTIPLY_ADD", disc, is_sun, nodes.vector("MULTIPLY_ADD", ray, 0.4, 0.5))
    nodes.add("OutputWorld", nodes.value("Background", color, 1.0))


def add_room(size=(4, 6, 3), middle=(10, 0, 1.5)):
    """Its walls glow in the colour of their direction from its middle."""

    def color(nodes):
        way = nodes.vector("SUBTRACT", nodes.add("NewGeometry").outputs["Position"], middle)
        return nodes.vector("MULTIPLY_ADD", nodes.vector("NORMALIZE", way), 0.4, 0.5)

    return cube("Room", glowing(color), location=middle, scale=size)


def baked(folder, **settings):
    return api.bake("sky", bpy.context.scene.collection, out=folder, **QUICK | settings)


def shown(bake):
    return BakedSky(read_files(bake)).panorama(64)


def walls_of(bake):
    corners = np.array([bake.shader["room_low"], bake.shader["room_high"]])
    return abs(corners @ blender_matrix(Target(bake.job.common.target))).T.ravel()


@pytest.mark.slow
def test_a_world_alone_gives_its_sky_and_its_sun_however_small(tmp_path):
    add_world(sun=1.0)
    before, bake = all_data(), baked(tmp_path, size=256, samples=0)
    (sun,) = BakedSky(read_files(bake)).lights()
    np.testing.assert_allclose(sun.color, SUN_COLOR, rtol=0.02)
    assert sun.toward @ SUN > np.cos(np.radians(1)) and all_data() == before
    assert np.quantile(abs(shown(bake) - sky(64)), 0.99) < 0.01
    assert api.check(bake).passed


@pytest.mark.slow
def test_a_room_is_seen_from_its_camera_in_any_unit_and_goes_stale_when_that_moves(tmp_path):
    scene = bpy.context.scene
    scene.unit_settings.scale_length = 0.01
    add_room((400, 600, 300), (1000, 0, 150))
    cube("Table", principled((0, 0, 0)), location=(950, 100, 40), scale=(50, 50, 80))
    scene.camera = linked("Camera", bpy.data.cameras.new("Camera"), location=(950, 100, 120))
    scene.view_settings.exposure, scene.render.use_border = 3.0, True
    bake = baked(tmp_path, target="unreal")
    np.testing.assert_allclose(walls_of(bake), (1.5, 2.5, 4, 2, 1.2, 1.8), rtol=0.01)
    np.testing.assert_allclose(shown(bake)[15:17, 31:33].mean(axis=(0, 1)), compass((2, 1, -0.3)), atol=0.01)
    assert api.check(bake).passed
    scene.camera.rotation_euler.z = 1.0
    assert api.check(bake).findings[1].passed
    scene.camera.location.x += 50
    assert "stale" in api.check(bake).findings[1].detail


def test_the_other_viewpoints_and_a_turn(tmp_path):
    add_world()
    add_room()
    bake = baked(tmp_path, turn=90, walls=(0, 0, 0, 0, 0, 9))
    assert abs(shown(bake) - np.roll(sky(64), -16, axis=1)).max() < 0.02
    np.testing.assert_allclose(walls_of(bake), (3, 3, 2, 2, 1.5, 9), rtol=0.01)
    outside = baked(tmp_path, viewpoint="point", point=(7, 0, 1.5))
    np.testing.assert_allclose(shown(outside)[15:17, 31:33].mean(axis=(0, 1)), compass((-1, 0, 0)), atol=0.01)
    assert walls_of(outside)[1] == pytest.approx(1, rel=0.01) and np.sum(walls_of(outside) > 1000) == 5
    assert (walls_of(baked(tmp_path, viewpoint="world")) > 1000).all()


@pytest.mark.slow
def test_without_blenders_denoiser_a_room_is_still_clean_and_keeps_its_stripes(tmp_path, monkeypatch):
    """A ball's wall of radiance 1 + its light, whose stripes reflect 0.2 and 0.6, is lit by 1 / (1 - 0.4) all over."""

    def striped(nodes):
        height = nodes.add("SeparateXYZ", nodes.value("NewGeometry")).outputs[2]
        is_pale = nodes.math("GREATER_THAN", nodes.math("FRACT", nodes.math("MULTIPLY", height, 2.0)), 0.5)
        wall = nodes.value("BsdfDiffuse", nodes.math("MULTIPLY_ADD", is_pale, 0.4, 0.2))
        return nodes.value("AddShader", wall, nodes.value("Emission", 1.0, 1.0))

    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4)
    bpy.context.view_layer.objects.active.data.materials.append(node_material(striped))
    monkeypatch.setattr(versions, "has_denoiser", lambda: False)
    monkeypatch.setattr(looking, "TEXELS_A_BAND", 128 * 40)
    stripes = directions(128)[..., 2] * 2 % 1
    wanted, is_plain = 1 + np.where(stripes > 0.5, 0.6, 0.2) / 0.6, abs(stripes % 0.5 - 0.25) < 0.15

    def error(denoise):
        found = BakedSky(read_files(baked(tmp_path, size=128, samples=4, denoise=denoise))).panorama(128)[..., 0]
        return abs(found / wanted - 1)[is_plain].mean()

    assert error(True) < min(0.02, error(False) / 3)


def test_darkness_is_refused_with_its_cause(tmp_path):
    cube(material=principled((0.8, 0.8, 0.8)), location=(1, 2, 3))
    with pytest.raises(api.InputError, match="world gives no light"):
        baked(tmp_path, viewpoint="world")
    with pytest.raises(api.InputError, match=r"at \(1, 2, 3\): the scene has no light, or that point is inside"):
        baked(tmp_path, samples=1, denoise=True)


def test_a_black_sky_is_not_refused_where_a_small_trial_would_miss_its_sun(tmp_path, monkeypatch):
    monkeypatch.setattr(looking, "TRIAL_PAST", 0)
    monkeypatch.setattr(looking, "DEPTH_WIDTH", 2)
    world = bpy.context.scene.world = bpy.data.worlds.new("Space")
    nodes = Nodes(versions.empty_tree(world))
    ray = nodes.vector("NORMALIZE", nodes.add("TexCoord").outputs["Generated"])
    is_sun = nodes.math("LESS_THAN", nodes.vector("DISTANCE", ray, tuple(SUN)), 0.05)
    nodes.add("OutputWorld", nodes.value("Background", (1.0, 1.0, 1.0), is_sun))
    assert shown(baked(tmp_path)).max() > 0.1


def test_windows_and_furniture_do_not_move_a_wall():
    rays = directions(128)
    depths = (np.where(rays > 0, (2.5, 2, 1.8), (-1.5, -4, -1.2)) / rays).min(axis=2)
    depths[rays @ normalized(np.array([1, 0.1, 0.1])) > 0.95] = 1e10
    is_table = rays[..., 2] < -0.82
    depths[is_table] = -0.5 / rays[is_table, 2]
    np.testing.assert_allclose(measured_walls(depths), (1.5, 2.5, 4, 2, 1.2, 1.8), rtol=0.01)


@pytest.mark.slow
def test_the_check_fails_a_mirrored_scene(tmp_path):
    add_room()
    edit_map(bake := baked(tmp_path, samples=2), "sky", lambda pixels: pixels[:, ::-1])
    assert "sky" in [finding.name for finding in api.check(bake).findings if not finding.passed]
