"""The sky's four shaders, against geometry, sums along rays and sums over the sphere."""

import bpy
import numpy as np
import pytest
from build import cube, principled, save
from skies import LAMPS, SMALL, SUN, SUN_COLOR, areas, compass, directions, sky, sky_file

from bakehouse import api
from bakehouse.bakers import BAKERS
from bakehouse.bakers.common.running import resting_inputs
from bakehouse.bakers.sky import stage
from bakehouse.bakers.sky.baked_sky import BakedSky
from bakehouse.bakers.sky.shaders import material
from bakehouse.core.arrays import normalized
from bakehouse.core.baked import blender_matrix, target_matrix
from bakehouse.core.poses import placed
from bakehouse.core.texture import to_srgb
from bakehouse.pipeline.storage import read_files
from bakehouse.scene.controls import shown_controls
from bakehouse.scene.scratch import all_data
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.studio import Studio

WALLS, OPENING = np.array([2, 3, 1.5, 4, 1.2, 1.6]), (1.0, 2.0)
RAYS = normalized(np.random.default_rng(0).normal(size=(200, 3)))


class Shaders:
    """Points and directions are given in Blender's axes and in metres."""

    def __init__(self, folder, pixels, target="unreal", **settings):
        self.bake = api.bake("sky", sky_file(folder / "source", pixels), out=folder, target=target, **SMALL | settings)
        self.stored = read_files(self.bake)
        self.material, self.matrix = material(self.stored.settings), target_matrix(self.stored.target)

    def run(self, function, owner="", points=None, ways=None, **values):
        inputs = resting_inputs(self.stored, self.material.others[owner] if owner else self.material) | values
        inputs |= {name: np.array(each) @ self.matrix for name, each in (points or {}).items()}
        inputs |= {name: normalized(np.array(each) @ self.matrix) for name, each in (ways or {}).items()}
        if "eye" in (points or {}):
            inputs["eye"] = np.append(inputs["eye"], 1)
        return evaluate(function, inputs)

    def portal(self, eye, position, **controls):
        surface = self.material.others["portal"].surface
        return self.run(surface, "portal", {"eye": eye, "position": position}, **controls)

    def fog(self, camera, point, **controls):
        return self.run(self.material.lookups["BakehouseFog"], "", {"camera": camera, "point": point}, **controls)[
            "result"
        ]

    def reflection(self, ray, facing, roughness, metallic=1.0, **controls):
        look = {"color": np.ones(3), "roughness": roughness, "metallic": metallic}
        function = self.material.lookups["BakehouseReflection"]
        return self.run(function, ways={"ray": ray, "facing": facing}, **look | controls)["result"]


@pytest.fixture(scope="module", params=["unreal", "godot"])
def room(request, tmp_path_factory):
    layout = "cube" if request.param == "godot" else "panorama"
    settings = {"walls": tuple(WALLS), "opening": OPENING, "layout": layout}
    return Shaders(tmp_path_factory.mktemp("room"), sky(), request.param, **settings)


@pytest.fixture(scope="module")
def sunny(tmp_path_factory):
    return Shaders(tmp_path_factory.mktemp("sunny"), sky(256, LAMPS[:1], radius=0.025), levels_size=256)


def test_the_sphere_follows_the_camera_and_shows_the_sky_along_the_ray_however_it_is_placed(room):
    eye, unit = np.array([3000.0, -20, 5]), room.stored.target.conventions.units_per_metre
    lens = {"lens": (1, 1, 0.1, 400 * unit), "view_z": (0, 0, 1), "view_x": (1, 0, 0), "view_y": (0, 1, 0)}
    moved = room.run(room.material.vertex, "", {"position": 950 * RAYS, "eye": eye}, **lens)["result"]
    moved = moved @ blender_matrix(room.stored.target)
    np.testing.assert_allclose(moved - eye, RAYS * 392, atol=0.01)
    turn = placed((0, 0, 0), 0.7, 2.0)[:3, :3]
    axes = blender_matrix(room.stored.target) @ turn.T @ room.matrix
    pose = dict(zip(("placement_x", "placement_y", "placement_z"), axes, strict=True))
    seen = room.run(room.material.surface, "", {"position": moved, "eye": eye}, sky_turn=np.degrees(0.7), **pose)
    assert abs(seen["color"] - compass(RAYS)).max() < 0.01


def on_walls(start, rays):
    """By trying each of the six planes."""
    planes, runs = WALLS * (-1, 1, -1, 1, -1, 1), []
    for side, plane in enumerate(planes):
        run = (plane - start[..., side // 2]) / rays[..., side // 2]
        runs.append(np.where(run > 1e-6, run, np.inf))
    return start + rays * np.min(runs, axis=0)[..., None]


def spots(count=200):
    return np.random.default_rng(1).uniform((-0.45, 0, 0.05), (0.45, 0, 1.95), (count, 3))


def test_the_portal_shows_the_point_of_the_room_that_the_ray_would_reach_on_any_mesh(room):
    eye, hits = np.array([1.0, -2.5, 1.6]), spots()
    wanted = compass(on_walls(hits + np.array([0, -1.5, -1.2]), hits - eye))
    for share in (1.0, 0.4, 1.7):  # On the plane, before it and behind it.
        seen = room.portal(eye, eye + (hits - eye) * share)
        assert (seen["alpha"] == 1).all() and abs(seen["color"] - wanted).max() < 0.01


def test_the_portal_is_masked_by_the_hit_on_its_plane(room):
    eye = np.array([1.0, -2.5, 1.6])
    hits = np.array([(0, 0, 1), (0.52, 0, 1), (0, 0, 2.02), (0, 0, -0.02), (0.45, 0, 1.95), (0.45, 0, 0.05)])
    nearer = (eye + hits) / 2
    assert room.portal(eye, nearer)["alpha"].tolist() == [1, 0, 0, 0, 1, 1]
    assert room.portal(eye, nearer, portal_round=(1, 0))["alpha"].tolist() == [1, 0, 0, 0, 0, 1]
    assert room.portal(eye, (0.4, 0, 1), portal_feather=0.2)["alpha"] == pytest.approx(0.5, abs=0.01)
    behind = eye * (1, -1, 1)
    assert not room.portal(behind, hits)["alpha"].any() and not room.portal(behind, 2 * behind - hits)["alpha"].any()


def test_the_portal_turns_tilts_and_has_false_perspective(room):
    eye, middle, hits = np.array([0, -4.0, 1]), np.array([0, 0, 1.0]), spots()
    turned = room.portal(eye, middle, portal_turn=90.0)["color"]
    np.testing.assert_allclose(turned, compass((-2, 0, -0.2)), atol=0.01)
    tilted = room.portal(eye, middle, portal_tilt=5.0)["color"]
    np.testing.assert_allclose(tilted, compass((0, 4, -0.2 - 5.5 * np.tan(np.radians(5)))), atol=0.01)
    # A false perspective of 1/4 is the view from 1 / (1/4 + 1/4) m.
    forced = room.portal(eye, hits, portal_perspective=0.25)["color"]
    assert abs(forced - room.portal((0, -2, 1), hits)["color"]).max() < 0.002
    assert abs(forced - room.portal(eye, hits)["color"]).max() > 0.1


def test_an_open_sky_has_no_parallax_behind_a_portal(sunny):
    hits = spots()
    seen = sunny.portal((0.3, -2, 1), hits)["color"]
    assert abs(seen - compass(hits - (0.3, -2, 1))).max() < 0.01


FOG = {"density": 0.01, "base": 5.0, "falloff": 20.0, "start": 15.0, "curve": 1.0, "direction": 40.0, "lean": 0.0}
FOG |= {"tilt": 0.0, "band_density": 0.0, "band_height": 30.0, "band_thickness": 12.0}


@pytest.mark.parametrize(
    "changed", [{}, {"band_density": 0.05}, {"tilt": 15.0, "lean": 0.6}, {"curve": 2.0}, {"falloff": 0.5}], ids=str
)
def test_the_fog_is_a_march_along_the_ray(changed, sunny):
    fog, camera = FOG | changed, np.array([20.0, -10, 28])
    rays = np.vstack([RAYS[:60], (1, 0, 0), (0, 0, 1), (0, 0, -1)])
    lengths = np.geomspace(5, 400, len(rays))
    side = np.array([np.cos(np.radians(40)), np.sin(np.radians(40)), 0])
    steps = 15 + (lengths[:, None] - 15) * (np.arange(4000) + 0.5) / 4000
    points = camera + rays[:, None] * steps[..., None]
    heights = (points[..., 2] - points @ side * np.tan(np.radians(fog["tilt"]))) * np.cos(np.radians(fog["tilt"]))
    density = fog["density"] * np.exp(-np.maximum(heights - 5, 0) / fog["falloff"])
    density += fog["band_density"] * np.maximum(1 - ((heights - 30) / 6) ** 2, 0)
    depth = density.mean(axis=1) * np.maximum(lengths - 15, 0) * (1 + fog["lean"] * rays @ side)
    seen = sunny.fog(camera, camera + rays * lengths[:, None], **{f"fog_{name}": each for name, each in fog.items()})
    np.testing.assert_allclose(seen[:, 3], 1 - np.exp(-(depth ** fog["curve"])), atol=0.002)


def test_the_fog_glows_towards_the_sun_and_stays_finite_far_from_its_base(sunny):
    def glow(point):
        return (sunny.fog(np.zeros(3), point, fog_glow=1.0) - sunny.fog(np.zeros(3), point, fog_glow=0.0))[..., :3]

    scattered = (glow(directions(64)) * areas(64)).sum(axis=(0, 1))
    np.testing.assert_allclose(scattered, SUN_COLOR, rtol=0.02)
    assert glow(SUN)[0] > 20 * glow(-SUN)[0]
    far = np.array([(0, 0, -9e4), (0, 0, 9e4), (0, 0, 0)])
    assert np.isfinite(sunny.fog(far[:, None], far, fog_falloff=0.0, fog_band_thickness=0.0, fog_curve=4.0)).all()


@pytest.mark.parametrize("exposure", [0.05, 8.0])
def test_the_reflection_is_steady_on_screen_under_exposure(exposure, sunny):
    usual = sunny.reflection(-RAYS, RAYS, 0.4)
    np.testing.assert_allclose(sunny.reflection(-RAYS, RAYS, 0.4, exposure=exposure) * exposure, usual, rtol=1e-4)
    np.testing.assert_allclose(sunny.reflection(-RAYS, RAYS, 0.4, exposure=exposure, steadiness=0.0), usual, rtol=1e-4)


def test_a_mirror_obeys_the_law_of_reflection_and_white_paint_has_the_whole_skys_light(sunny):
    ray = np.array([0, 1.0, 0])
    facing = RAYS[RAYS[:, 1] < -0.1]
    mirrored = ray - 2 * facing * facing[:, 1:2]
    is_clear = mirrored @ SUN < 0.99
    assert abs(sunny.reflection(ray, facing, 0.0, glints=0.0) - compass(mirrored))[is_clear].max() < 0.015
    source = (sky(256, LAMPS[:1], radius=0.025) * areas(256)).reshape(-1, 3)
    wanted = np.maximum(RAYS @ directions(256).reshape(-1, 3).T, 0) @ source / np.pi
    np.testing.assert_allclose(sunny.reflection(-RAYS, RAYS, 1.0, metallic=0.0), wanted, rtol=0.03)


def test_the_suns_glint_holds_the_suns_energy(sunny):
    """All that a smooth metal, turned to the sun, sends anywhere."""
    out = directions(256)
    glint = sunny.reflection(-out, SUN, 0.3) - sunny.reflection(-out, SUN, 0.3, glints=0.0)
    sent = (glint * np.maximum(out @ SUN, 0)[..., None] * areas(256)).sum(axis=(0, 1))
    np.testing.assert_allclose(sent, SUN_COLOR, rtol=0.04)


def test_the_stage_has_its_dials_and_leaves_the_valley_out_of_a_room(room):
    scene = bpy.context.scene
    made = stage.Stage(BakedSky(room.stored), scene.collection, scene, np.eye(4))
    labels = {each.label for each in shown_controls(scene.objects)}
    assert made.is_room and {"Portal Tilt", "Portal Perspective", "Steadiness"} <= labels and "Fog Curve" not in labels


@pytest.mark.slow
@pytest.mark.usefixtures("enabled")
def test_the_sidebar_bakes_previews_in_any_unit_and_offers_each_shader_as_nodes(tmp_path):
    scene = bpy.context.scene
    scene.unit_settings.scale_length, scene.cursor.location = 0.01, (0, 0, 500)
    bpy.ops.bakehouse.add_job(kind="sky")
    job = scene.bakehouse.jobs[0]
    job.source, job.image, job.sky.levels_size = "image", bpy.data.images.load(str(sky_file(tmp_path))), 128
    save(tmp_path / "level.blend")
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.check() == {"FINISHED"}
    before = all_data()
    assert bpy.ops.bakehouse.preview() == {"FINISHED"}
    scene.view_layers[0].update()
    assert scene.objects[f"{job.name} portal"].dimensions.z == pytest.approx(230)
    assert scene.objects["Controls"]["fog_band_height"] == pytest.approx(500)
    bpy.ops.bakehouse.clear_preview()
    assert all_data() == before
    nodes = cube(material=principled((1, 1, 1))).active_material.node_tree.nodes
    for feature, socket in zip(
        ("", *BAKERS["sky"].features), ("Sky Turn", "Reflection Roughness", "Portal Tilt", "Fog Start"), strict=True
    ):
        assert bpy.ops.bakehouse.add_nodes(bake=job.name, feature=feature) == {"FINISHED"}
        assert socket in nodes.active.inputs


@pytest.mark.slow
def test_eevee_draws_the_sphere_and_a_mirror_that_holds_under_exposure(tmp_path):
    shaders = Shaders(tmp_path, sky())
    studio = Studio("Test", bpy.context.scene, (0, 0, 1), shadows=False, samples=1)
    made = stage.Stage(BakedSky(shaders.stored), studio.scene.collection, studio.scene, np.eye(4))
    made.holder["sky_fog"] = 0.0
    made.add_sphere()
    mirror = np.array(made.add_balls(np.eye(4))[0].matrix_world.translation)
    studio.aim(tuple(mirror + np.array([-4.0, 0, 0])), tuple(mirror))
    studio.scene.camera.data.clip_end, studio.scene.view_settings.exposure = 2000, -1
    picture = studio.render(33, 33)[..., :3] / 255
    np.testing.assert_allclose(picture[16, 16], to_srgb(0.92 * compass((-1, 0, 0))), atol=0.03)
    np.testing.assert_allclose(picture[0, 16], to_srgb(0.5 * compass((1, 0, 0.35))), atol=0.02)
