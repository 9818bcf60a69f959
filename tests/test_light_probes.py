"""Light probes against what is known, in and on solids, and in several volumes."""

import bpy
import numpy as np
import pytest
from build import cube, edit_map, node_material
from lit_scenes import SUN, TO_SUN, failed, lamp, matte, plane, probe_light, sun, volume, world, yard

from bakehouse import api
from bakehouse.bakers.light_probes import capturing
from bakehouse.bakers.light_probes.harmonics import NORMS, basis
from bakehouse.core.errors import InputError
from bakehouse.core.views import spread_directions
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import portal

AROUND, UP = spread_directions(200), (0, 0, 1)


@pytest.fixture
def bake(tmp_path):
    return lambda source, **given: api.bake("light-probes", source, out=tmp_path, **{"samples": 64, **given})


def far_plane():
    return plane(0.01, location=(0, 0, -500))


def test_the_harmonics_are_orthonormal():
    values = basis(spread_directions(5000))
    assert np.allclose(values.T @ values * 4 * np.pi / 5000, np.eye(9), atol=1e-3)


def test_a_white_furnace_is_even_also_in_and_on_solids(bake):
    """Of the 27 probes, one is inside a crate and nine lie on the floor."""
    world(1.0), volume((3, 3, 3), location=(0, 0, 1), scale=(1.5, 1.5, 1.5))
    white = matte(1.0)
    baked = bake([plane(4, white), cube("Crate", white, location=(0, 0, 1), size=0.6)], bounces=32)
    points = np.indices((3, 3, 3)).reshape(3, -1).T - (1, 1, 0)
    assert abs(probe_light(baked, points[:, None], AROUND) - 1).max() < 0.03
    assert baked.metrics["moved"] == 10 and not failed(baked)


@pytest.mark.parametrize(
    "target", ["unreal", *(pytest.param(each, marks=pytest.mark.slow) for each in ("gltf", "unity"))]
)
def test_a_sun_gives_the_nine_harmonics_of_its_cosine(bake, target):
    sun(), volume((1, 1, 1))
    light, cosines = probe_light(bake(far_plane(), target=target, dering=False), (0, 0, 0), AROUND), AROUND @ TO_SUN
    nine = np.maximum(1 / 4 + cosines / 2 + 5 / 32 * (3 * cosines**2 - 1), 0)
    assert abs(light - SUN * nine[:, None]).max() < 0.016
    assert abs(light - SUN * np.maximum(cosines, 0)[:, None]).max() < 0.11


def test_a_probe_far_from_the_origin_stays_small(bake):
    lamp(energy=4 * np.pi**2, location=(5000, 0, 0.5)), volume((1, 1, 1), location=(5000, 0, 0))
    assert probe_light(bake(far_plane()), (5000, 0, 0), AROUND).mean() == pytest.approx(1, rel=0.04)


def test_a_sun_outside_takes_no_paths_from_a_lamp_indoors(bake):
    sun().data.energy = 100
    lamp(energy=4 * np.pi**2, location=(0, 0, 1)), volume((4, 4, 1), scale=(0.01, 0.01, 0.01))
    room = cube("Room", matte(0.0), size=4)
    room.data.flip_normals()
    assert means_of(bake(room), 4) == pytest.approx(0.25, rel=0.02)


def test_no_dark_spot_rings_behind_a_sun_and_no_light_is_lost(bake):
    sun(), world(0.03), volume((1, 1, 1))
    ground = far_plane()
    ringing, calm = (probe_light(bake(ground, dering=each, samples=256), (0, 0, 0), AROUND) for each in (False, True))
    assert ringing.min() == 0 and calm.min() > 0.01
    assert calm.mean(axis=0) == pytest.approx(SUN / 4 + 0.03, rel=0.03)


def test_without_direct_light_only_the_bounce_is_left(bake):
    sun(), volume((1, 1, 1), location=(0, 0, 5))
    above, below = probe_light(bake(plane(2000, matte(0.5)), direct=False, samples=1024), (0, 0, 5), [UP, (0, 0, -1)])
    assert below == pytest.approx(0.5 * SUN * TO_SUN[2], rel=0.06) and above.max() < 0.02


def test_each_volume_has_its_own_turn_and_density_and_the_densest_leads(bake, monkeypatch):
    """A lamp's light falls off with the square of the distance, which only the dense volume can follow."""
    lamp(energy=4 * np.pi**2, location=(0, 0, 0))
    volume((3, 3, 2), "Wide", location=(0, 0, 0.3), scale=(6, 6, 6))
    dense = volume((1, 1, 1), "Dense", location=(2, 1, 0), rotation_euler=(0.3, 0.2, 0.6), scale=(-1, 0.5, 0.25))
    dense["bakehouse_spacing"] = 0.25
    renders, render = [], portal.render
    monkeypatch.setattr(portal, "render", lambda scene: renders.append(render(scene)))
    baked = bake(far_plane(), target="unreal")
    assert len(renders) == 2  # One for the rays and one for the lamp, and none for a probe or a volume.
    assert [each["counts"] for each in read_files(baked).baked.documents["layout"]["volumes"]] == [[8, 4, 2], [3, 3, 2]]
    bpy.context.view_layer.update()
    matrix = np.array(dense.matrix_world)
    points = np.random.default_rng(0).uniform(-0.5, 0.5, (50, 3)) @ matrix[:3, :3].T + matrix[:3, 3]
    means = probe_light(baked, points[:, None], AROUND).mean(axis=(1, 2))
    assert abs(means * 4 * (points**2).sum(axis=1) - 1).max() < 0.04
    # On the way out it fades into the wide one, and far outside it keeps that one's border.
    way = matrix[:3, 3] + np.linspace(0, 30, 6000)[:, None] * matrix[:3, 0]
    light = probe_light(baked, way, -way)[:, 0]
    assert abs(np.diff(light)).max() < 0.05 * light.max() and light.min() > 0 and not failed(baked)


@pytest.mark.slow
def test_probes_deep_in_a_solid_are_filled_and_the_check_minds_a_black_one(bake):
    world((0.2, 0.5, 1.0)), volume((7, 7, 7), scale=(3.5, 3.5, 3.5))
    baked = bake(cube("Rock", matte(0.5), size=5.2))
    points = np.indices((7, 7, 7)).reshape(3, -1).T - 3
    assert probe_light(baked, points[:, None], AROUND[::10]).mean(axis=1)[:, 2].min() > 0.5
    assert (baked.metrics["moved"], baked.metrics["filled"]) == (98, 27) and not failed(baked)

    def blacken(pixels):
        pixels[3 * 7 + 3, 3::7] = 0
        return pixels

    edit_map(baked, "probes", blacken)
    assert [each.split(":")[0] for each in failed(baked)] == ["black probes"]


def test_a_probe_in_a_wall_takes_the_darker_side(bake):
    """It is nearer to the sunny outside, which would light all that stands by the wall indoors."""
    world(1.0), lamp(energy=2), volume((1, 1, 1), location=(1.95, 0, 0), scale=(0.5, 0.5, 0.5))
    room = cube("Room", matte(0.0), size=4)
    room.modifiers.new("Walls", "SOLIDIFY").thickness = 0.3
    assert 0 < probe_light(bake(room), (1.95, 0, 0), AROUND).mean() < 0.02


def test_a_room_whose_faces_look_outwards_keeps_its_light(bake):
    (
        world(0.01),
        lamp(energy=4 * np.pi**2, location=(0, 0, 0.5)),
        volume((1, 1, 1), location=(0, 0, -0.5), scale=(2, 2, 2)),
    )
    assert probe_light(bake(cube("Room", matte(0.0), size=3)), (0, 0, -0.5), AROUND).mean() == pytest.approx(
        0.25, rel=0.03
    )


def test_with_no_volume_the_bounds_are_filled_and_flat_ground_gets_a_layer_above_it(bake):
    world(1.0)
    ground = plane(8, location=(20, 0, 1))
    (spaced,) = read_files(bake(ground, spacing=2.0)).baked.documents["layout"]["volumes"]
    assert spaced["counts"] == [4, 4, 1] and spaced["first_probe"] == [17, 2, 3]
    assert 400 < bake(ground).metrics["probes"] <= 512


@pytest.mark.slow
def test_probes_that_few_paths_reach_get_more(bake, monkeypatch):
    """Sky comes down a deep shaft, and they all see the same of it."""
    world(1.0), volume((4, 4, 1), scale=(0.01, 0.01, 0.01))
    shaft = cube("Shaft", matte(0.0), scale=(1, 1, 4))
    shaft.data.flip_normals()
    shaft.data.materials.append(node_material(lambda nodes: nodes.value("BsdfTransparent")))
    shaft.data.polygons[5].material_index = 1

    def spread():
        means = read_files(bake(shaft, samples=256)).baked.textures["probes"].pixels[:, :4, 0].astype(float)
        return means.std() / means.mean()

    with_more = spread()
    monkeypatch.setattr(capturing, "MOST_NOISE", np.inf)
    assert with_more < spread() / 2


def means_of(baked, count):
    """Of a row of probes."""
    return read_files(baked).baked.textures["probes"].pixels[:, :count].astype(float).mean(axis=2).ravel() * NORMS[0]


def test_a_glow_that_fits_between_the_rays_still_lights_every_probe(bake):
    """A ball of radius r and radiance L, at a distance d, gives a mean light of L r² / 4d²."""
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=0.02, location=(0, 0, 2))
    ball = bpy.context.view_layer.objects.active
    ball.data.materials.append(node_material(lambda nodes: nodes.value("Emission", (1, 1, 1), 4000.0)))
    world(0.5), volume((6, 6, 1), scale=(0.1, 0.1, 0.1))
    assert means_of(bake(ball, samples=256), 6) == pytest.approx(0.5 + 0.1, rel=0.08)


def test_no_light_leaks_along_a_floor_into_a_sealed_room(bake):
    sun(), world(1.0), volume((8, 1, 1), location=(2, 0, 0.5), scale=(4, 0.5, 0.5))
    white = matte(0.8)
    room = cube("Room", white, size=4, rotation=(0, 0, 0.1))
    room.data.flip_normals()
    means = means_of(bake([plane(40, white), room], samples=512), 8)
    assert means[:4].max() < 1e-4 and means[4:].min() > 0.3


@pytest.mark.parametrize("is_hidden", [False, True])
def test_what_hides_from_the_camera_still_bounces_light(bake, is_hidden):
    def unseen(nodes):
        return nodes.value(
            "MixShader", nodes.value("LightPath"), nodes.value("BsdfDiffuse", 0.5), nodes.value("BsdfTransparent")
        )

    sun(), volume((1, 1, 1), location=(0, 0, 5))
    floor = plane(2000, matte(0.5) if is_hidden else node_material(unseen))
    floor.visible_camera = not is_hidden
    baked = bake([floor, far_plane()], direct=False, samples=1024)
    assert probe_light(baked, (0, 0, 5), [(0, 0, -1)])[0] == pytest.approx(0.5 * SUN * TO_SUN[2], rel=0.06)


def test_scenarios_fade_into_each_other(bake):
    baked = bake(yard(), scenarios="Day,Night", spacing=1.5)
    day, between, night = (probe_light(baked, (-0.8, -0.8, 1), AROUND, scenario=each) for each in (0.0, 0.25, 1.0))
    assert np.allclose(between, 0.75 * day + 0.25 * night, atol=1e-5)
    assert day[:, 1].mean() > 0.7 * day[:, 0].mean() and night[:, 1].mean() < 0.5 * night[:, 0].mean()


@pytest.mark.parametrize(
    ("prepare", "settings", "words"),
    [
        (lambda: None, {"spacing": 0.001}, "limit is 32,768. Raise --spacing"),
        (lambda: volume((64, 64, 64)), {}, "262,144 probes.*Resolution"),
        (lambda: volume((1, 128, 128)), {}, "a map of 9x16384"),
        (lambda: volume((2, 2, 2), "Thin", scale=(1, 1, 0)), {}, "'Thin' is flat"),
        (lambda: volume((2, 2, 2), "Lost", scale=(0.1, 0.1, 0.1)), {}, "'Lost' is deep inside a solid"),
    ],
)
def test_volumes_that_cannot_be_baked_are_refused(bake, prepare, settings, words):
    world(1.0), prepare()
    with pytest.raises(InputError, match=words):
        bake(cube(size=4), **settings)
