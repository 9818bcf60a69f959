"""A lightmap's light against what is known, and its leaks, seams, storage and occlusion."""

import bpy
import numpy as np
import pytest
from build import cube, edit_map, image, node_material, principled
from lit_scenes import SUN, TO_SUN, Lightmap, ball, failed, lamp, matte, plane, sun, world, yard

from bakehouse import api
from bakehouse.bakers.common.running import resting_inputs
from bakehouse.bakers.lightmap import bake as baking
from bakehouse.bakers.lightmap.checks import light_at
from bakehouse.bakers.lightmap.seams import seams_of
from bakehouse.bakers.lightmap.shader import material
from bakehouse.core.vertex_data import as_seen
from bakehouse.shading.backends.arrays import evaluate


@pytest.fixture
def bake(tmp_path):
    return lambda source, **given: api.bake("lightmap", source, out=tmp_path, **{"size": 32, "samples": 8, **given})


def test_a_white_furnace_is_even(bake):
    """White things under a white sky vanish, in every corner."""
    world(1.0)
    white = matte(1.0)
    found = Lightmap(bake([plane(3, white), cube("Crate", white, location=(0, 0, 0.7))], bounces=32))
    assert abs(found.light.mean() - 1) < 0.005 and abs(found.light - 1).max() < 0.03


def test_a_glowing_room_sums_its_bounces(bake):
    """Each wall gives off 1 and reflects half, so two bounces make 1 + 1/2 + 1/4."""
    room = cube(
        "Room",
        node_material(lambda n: n.value("AddShader", n.value("BsdfDiffuse", 0.5), n.value("Emission", 1.0, 1.0))),
    )
    room.data.flip_normals()
    assert Lightmap(bake(room, bounces=2)).light.mean() == pytest.approx(1.75, rel=0.02)


@pytest.mark.parametrize(
    "target", ["unreal", *(pytest.param(each, marks=pytest.mark.slow) for each in ("gltf", "unity"))]
)
def test_a_sun_gives_its_cosine_and_its_shadow(bake, target):
    sun()
    baked = bake([plane(5), ball(radius=0.8, location=(0, 0, 1.2))], size=64, target=target)
    found = Lightmap(baked)
    from_axis = np.linalg.norm(np.cross(found.points - (0, 0, 1.2), TO_SUN), axis=1)
    is_ground, cosines = found.z < 0.01, found.normals @ TO_SUN
    wanted = SUN * (np.maximum(cosines, 0) * ~(is_ground & (from_axis < 0.8)))[:, None]
    is_plain = np.where(is_ground, abs(from_axis - 0.8) > 0.2, abs(cosines) > 0.3)
    errors = abs(found.light - wanted).max(axis=1)
    assert errors[is_plain & is_ground].max() < 0.02 and errors[is_plain].max() < 0.08
    assert baked.channels == {"lightmap_uv": ["uv1.x", "uv1.y"]} and not failed(baked)


def test_without_direct_light_the_sky_and_the_bounces_stay(bake):
    """The underside of a small plate over sunlit ground sees only the ground, and its top only the sky."""
    sun(), world((0.0, 0.0, 0.2)), plane(2000, matte(0.5))
    found = Lightmap(bake(cube("Plate", matte(0.0), location=(0, 0, 30), scale=(1, 1, 0.01)), direct=False))
    below, above = (found.light[found.faces[:, 2] * way > 0.9].mean(axis=0) for way in (-1, 1))
    assert above == pytest.approx((0, 0, 0.2), abs=0.002)
    assert below == pytest.approx(0.5 * (SUN * TO_SUN[2] + (0, 0, 0.2)), rel=0.04)


def test_doubled_faces_share_their_texels(bake):
    sun()
    tidy, doubled = ball(subdivisions=2), ball(subdivisions=2, location=(0, 5, 0))
    twice = doubled.modifiers.new("Twice", "ARRAY")
    twice.use_relative_offset = False
    charts, baked = bake(tidy).metrics["charts"], bake(doubled, vertex_occlusion=True)
    found = Lightmap(baked)
    assert baked.metrics["charts"] == charts and len(found.mesh.triangles) == 160 and not failed(baked)
    assert abs(found.light - SUN * np.maximum(found.normals @ TO_SUN, 0)[:, None]).mean() < 0.04


def test_a_plates_rim_does_not_darken_its_top(bake):
    sun((0, 0, 1))
    plate = ball()
    plate.scale.z = 0.02
    found = Lightmap(baked := bake(plate))
    assert found.light[found.faces[:, 2] > 0.99, 0].mean() > 0.95 and not failed(baked)


def test_a_shadow_that_is_one_texel_wide_is_found_wherever_it_falls(bake):
    sun((0, 0, 1))
    for x in (-1.0, -0.06, 0.93):
        cube("Bar", matte(0.0), location=(x, 0, 1), scale=(0.12, 5, 0.01))
    found = Lightmap(bake(plane(4), size=36))
    for x in (-1.0, -0.06, 0.93):
        assert 1 - found.light[abs(found.x - x) < 0.4, 0].mean() == pytest.approx(0.15, abs=0.04)


@pytest.mark.slow
def test_smoothing_takes_noise_away_and_keeps_the_light(bake):
    """Under a sky that is lit on one side alone, level ground gets a half."""
    world(lambda nodes: nodes.math("GREATER_THAN", nodes.value("SeparateXYZ", nodes.value("NewGeometry")), 0.0))
    bpy.context.scene.world.cycles.sample_map_resolution = 32
    bpy.context.scene.world.cycles.sampling_method = "MANUAL"
    ground = plane()
    raw, smooth = (Lightmap(bake(ground, samples=2, size=48, denoise=each)).light for each in (False, True))
    assert smooth.std() < raw.std() / 5 and smooth.mean() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("thickness", [0.45, 0.0])
def test_nothing_leaks_under_a_wall_on_a_floor(bake, thickness):
    """A closed hut stands on ground that runs on under it. Solid walls hide texels, and sheets cut through them."""
    sun((0, 0, 1)), world(0.5)
    hut = cube("Hut", matte(0.0), location=(0.03, 0.02, 0), size=2.5)
    if thickness:
        hut.modifiers.new("Walls", "SOLIDIFY").thickness = thickness
    else:
        hut.data.flip_normals()
    found = Lightmap(bake(plane(4), size=48, samples=16), 20_000)
    inside = 1.25 - np.maximum(abs(found.x - 0.03), abs(found.y - 0.02))
    assert found.light[inside > (thickness or 0.13)].max() < 0.02
    assert found.light[inside < (0 if thickness else -0.35), 0].min() > 0.9


def test_a_wall_that_passes_through_a_floor_gets_no_sky_from_below(bake):
    world(1.0), plane(20, location=(0, 0, 0.13))
    room = cube("Room", matte(0.0), size=2)
    room.data.flip_normals()
    room.data.polygons[4].material_index = 1
    room.data.materials.append(node_material(lambda nodes: nodes.value("BsdfTransparent")))
    found = Lightmap(bake(room, size=48, samples=16), 20_000)
    assert found.light[found.z < -0.5].mean() > 0.1 and found.light[found.z > 0.13].max() < 0.02


@pytest.mark.slow
def test_no_sky_glimmers_from_a_walls_foot_that_is_sunk_by_half_a_texel(bake):
    """The walls have no bottom, and the ground is a sheet with sky under it."""
    world(1.0), plane(20, location=(0, 0, -0.96))
    room = cube("Room", matte(0.0), size=2)
    room.data.flip_normals()
    room.data.polygons[4].material_index = 1
    room.data.materials.append(node_material(lambda nodes: nodes.value("BsdfTransparent")))
    found = Lightmap(bake([room, plane(0.2, location=(0, 0, 5))], size=100), 50_000)
    assert found.light[(found.z > -0.96) & (found.z < 2)].max() < 0.01


def test_a_face_is_not_shaded_by_its_double(bake):
    sun()
    found = Lightmap(bake([plane(2), plane(2, location=(0.7, 0.3, 0))]))
    assert abs(found.light - SUN * TO_SUN[2]).max() < 0.01


@pytest.mark.slow
def test_seams_are_mended_within_an_object_and_between_tiles(bake, monkeypatch):
    lamp(location=(0.3, 0.2, 2.6)), lamp(location=(-0.4, 0.5, 0.3), energy=5)
    things = [ball(radius=0.6, location=(1.5, 0, 1.5)), *(plane(2, location=(x, 0, 0)) for x in (-1, 1))]

    def gaps():
        found = Lightmap(baked := bake(things, size=40))
        seams = seams_of(found.mesh, found.mesh.uvs[list(found.mesh.uvs)[-1]], 40)
        sides = light_at(found.stored, 0, seams.uv)[..., 0]
        on_tiles = found.mesh.positions[found.mesh.triangles[seams.triangles[:, 0]], 2].max(axis=1) < 0.01
        gap = abs(sides[:, 0] - sides[:, 1]) / sides.mean()
        return np.array([gap[on_tiles].mean(), gap[~on_tiles].mean()]), baked

    after, baked = gaps()
    assert not failed(baked)
    monkeypatch.setattr(baking, "mended", lambda image, *_: image)
    before, baked = gaps()
    assert (after < before / 4).all() and after.max() < 0.015


@pytest.mark.slow
def test_scenarios_in_bytes_read_as_in_floats_and_fade_into_each_other(bake):
    things = yard()
    floats, found = (Lightmap(bake(things, scenarios="Day, Night", storage=each)) for each in ("exr", "bytes"))
    textures = found.stored.baked.textures
    assert sorted(textures) == ["light_color", "light_color2", "light_luminance", "light_luminance2"]
    assert {each.pixels.dtype for each in textures.values()} == {np.dtype(np.uint8)}
    for scenario in (0, 1):
        assert np.median(abs(found.of(scenario) - floats.of(scenario)) / (floats.of(scenario) + 1e-3)) < 0.02
    assert found.of(0)[:, 1].mean() > 2 * found.of(1)[:, 1].mean()
    shader, uv = material(found.stored.settings, found.stored.baked), as_seen(found.uv, found.stored.target)
    given = resting_inputs(found.stored, shader) | {"lightmap_uv": uv, "scenario_blend": 0.25, "light_scale": 2.0}
    blended = evaluate(shader.lookups["BakehouseLightmap"], given)["result"]
    assert np.allclose(blended, 1.5 * found.of(0) + 0.5 * found.of(1), atol=1e-4)


@pytest.mark.slow
def test_occlusion_in_the_vertices_is_that_of_a_ball_over_the_ground(bake):
    world(1.0), ball(radius=0.5, location=(0, 0, 0.8))
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=10, y_subdivisions=10, size=3)
    baked = bake(bpy.context.view_layer.objects.active, size=48, vertex_occlusion=True, occlusion_distance=10)
    mesh = Lightmap(baked).mesh
    distances = np.linalg.norm(mesh.positions[mesh.triangles] - (0, 0, 0.8), axis=2)
    (colors,) = mesh.colors.values()
    assert (
        abs(colors[..., :3] - (1 - 0.5**2 * 0.8 / distances**3)[..., None]).max() < 0.07 and (colors[..., 3] == 1).all()
    )
    assert not failed(baked)


@pytest.mark.slow
def test_materials_cast_and_bounce_as_an_engine_would_want(bake):
    """Glass and holes let the sun through, a culled back does not, and metal bounces its colour."""
    sun((0, 0, 1))
    glass, culled, picture = principled(1.0), matte(0.0), image(np.zeros((2, 2, 4)))
    next(n for n in glass.node_tree.nodes if n.type == "BSDF_PRINCIPLED").inputs[
        "Transmission Weight"
    ].default_value = 1
    culled.use_backface_culling = True
    leaf = node_material(
        lambda n: n.value("BsdfPrincipled", 0.5, 0.0, 0.5, 1.5, n.add("TexImage", image=picture).outputs["Alpha"])
    )
    places = ((-1, -1), (1, -1), (-1, 1), (1, 1))
    roofs = [
        plane(1.8, worn, location=(*at, 0.5))
        for worn, at in zip((glass, leaf, culled, matte(0.0)), places, strict=True)
    ]
    roofs[3].visible_shadow = False
    found = Lightmap(bake(plane(4)))
    under = [found.light[np.hypot(found.x - x, found.y - y) < 0.5, 0].mean() for x, y in places]
    assert under == pytest.approx([1, 1, 0, 1], abs=0.01)
    plane(2000, principled((0.9, 0.5, 0.0), metallic=1.0, roughness=0.0), location=(0, 0, 5))
    over = Lightmap(bake(plane(1, location=(0, 0, 50), rotation=(np.pi, 0, 0))))
    assert over.light.mean(axis=0) == pytest.approx(SUN * (0.9, 0.5, 0.0), abs=0.03)


def test_the_check_finds_bare_padding_and_open_seams(bake):
    world(1.0)
    baked = bake(ball(), size=48)
    edit_map(baked, "light", lambda pixels: pixels * _covered(baked)[..., None])
    assert {"padding", "seams"} <= {each.split(":")[0] for each in failed(baked)}


def _covered(baked):
    mesh = Lightmap(baked).mesh
    texels = baking.texels_of(mesh, list(mesh.uvs.values())[-1], 48)
    return texels.image(np.ones((len(texels.places), 1)))[..., 0].astype(np.float16)


@pytest.mark.slow
def test_the_dungeons_sealed_cell_stays_dark(bake, assets, monkeypatch):
    from build import ROOT

    monkeypatch.syspath_prepend(ROOT)
    from benchmarks.dungeon import build_hall
    from benchmarks.light import cell_leak, light_hall

    build_hall(assets / "kit_dungeon")
    light_hall()
    cell = [
        each
        for each in bpy.context.scene.objects
        if each.type == "MESH" and each.location.x >= 8 and 0 <= each.location.y <= 4
    ]
    baked = bake(cell, size=192)
    assert cell_leak(baked)[0] < 0.001 and not failed(baked)
