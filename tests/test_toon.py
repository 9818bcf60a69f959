"""The toon material: each feature against plain geometry, and the whole on a doll."""

import bpy
import dolls
import numpy as np
import pytest
from build import edit_map, principled, save
from camera import Camera, render_floats
from dolls import EYE, EYE_RADII, FRINGE, HEAD, SKIN, ball, pictured
from panels import add_job, drawn, select
from rigs import armature

from bakehouse import api, ui
from bakehouse.bakers import baker_of
from bakehouse.bakers.common.characters.probing import scattered
from bakehouse.core.arrays import normalized
from bakehouse.core.baked import target_matrix
from bakehouse.core.images import read_image, write_image
from bakehouse.core.mips import MipChain
from bakehouse.core.vertex_data import unpacked
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes, versions
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.library import toon, toon_head, toon_screen
from bakehouse.shading.material import constants

AXES = {f"{name}_{axis}": row for name in ("axes", "view") for axis, row in zip("xyz", np.eye(3), strict=True)}
PLAIN = {name: each.default for module in (toon, toon_screen) for name, each in module.CONTROLS.items()} | AXES
PLAIN |= {"position": (0, 0, 0), "eye": (0, 0, 1, 0), "normal": (0, 0, 1), "to_light": (0, 0, 1), "albedo": (0.5,) * 3}
PLAIN |= {"map_uv": (0.5, 0.5), "v_up": 0, "units_per_metre": 1}
TILTED = np.stack([np.sin(TILTS := np.radians(np.arange(90))), 0 * TILTS, np.cos(TILTS)], axis=1)
FRONT = np.array([0.0, -1.0, 0.0])


def run(function, **given):
    return evaluate(function, PLAIN | given)["result"]


def flat(*color):
    return MipChain(np.full((1, 1, len(color)), color, np.float32))


def test_the_indirect_light_has_no_fresnel():
    unlit = {"sun_color": (0, 0, 0), "sky_color": (1, 1, 1), "ground_color": (1, 1, 1), "shadow": (1, 1, 1)}
    assert np.allclose(run(toon.base_lighting, **unlit, normal=TILTED, roughness=0.2, metallic=0), 0.54)
    assert np.allclose(run(toon.base_lighting, **unlit, normal=TILTED, roughness=0.2, metallic=1), 0.5)


@pytest.mark.parametrize("roughness", [0.35, 0.6])
def test_the_suns_reflection_returns_nearly_all_the_light_and_never_more(roughness):
    heights = (np.arange(4000) + 0.5) / 4000
    lights = np.stack([np.sqrt(1 - heights**2), 0 * heights, heights], axis=1)
    found = run(toon.sun_reflection, to_light=lights, to_eye=(0, 0, 1), roughness=roughness, reflectance=(1, 1, 1))
    assert 0.75 < 2 * found.mean() <= 1


def test_the_matcap_is_added_a_little_desaturated_over_metallic_of_four_fifths():
    added = run(toon.metal_matcap, metallic=np.array([0.0, 0.79, 0.81]), matcap_map=flat(0.4, 0.0, 0.0)) - 0.5
    assert not added[:2].any() and np.allclose(added[2], np.array([0.3, 0, 0]) + 0.25 * 0.4 * 0.2126)
    quarters = MipChain(np.float32([[(1, 0, 0), (0, 1, 0)], [(0, 0, 1), (0, 0, 0)]]))
    normals = normalized(np.array([(-1, 1, 1), (1, 1, 1), (-1, -1, 1.0)]))
    found = run(toon.metal_matcap, metallic=1, normal=normals, matcap_map=quarters, matcap_saturation=1)
    assert np.allclose(found - 0.5, np.eye(3))


def test_the_hairs_shine_is_gated_by_the_view_and_the_rim_is_only_at_the_silhouette():
    shine = run(toon.hair_highlight, normal=TILTED, to_light=TILTED, highlight_map=flat(1.0))[:, 0]
    rim = run(toon.fresnel_rim, normal=TILTED, to_light=(1, 0, 0))[:, 0]
    assert shine[:55].min() > 0.4 and not shine[68:].any() and not rim[:72].any() and rim[78:].min() > 0.3
    assert run(toon.fresnel_rim, normal=TILTED, to_light=(-1, 0, 0)).max() < 0.1 * rim.max()


def test_the_gradient_tints_the_feet_and_leaves_the_head():
    found = run(toon.height_gradient, color=(1, 1, 1), gradient=np.array([0.0, 0.25, 0.5, 1.0]))
    assert np.allclose(found[0], PLAIN["gradient_color"]) and (found[0] < found[1]).all() and (found[2:] == 1).all()


@pytest.mark.parametrize("away", [1.0, 4.0])
def test_the_depth_rim_has_its_width_in_metres_even_on_a_flat_face(away):
    """A board of half a metre before a far wall, along one row of the screen."""
    screen = (np.arange(20_000) + 0.5) / 20_000

    def depth_at(u):
        return np.where(abs(u - 0.5) * away < 0.25, away, 50.0)

    given = {"depth": depth_at(screen), "half_view": (0.5, 0.3), "view_normal": (0.1, 0, 1)}
    rim = run(
        toon_screen.depth_rim, **given, depth_there=depth_at(screen + run(toon_screen.depth_rim_offset, **given)[:, 0])
    )
    assert rim.mean() * away == pytest.approx(0.01, rel=0.05) and screen[rim > 0].min() > 0.5


def test_the_screen_fringe_falls_beside_the_hair_away_from_the_light():
    screen = (np.arange(4000) + 0.5) / 4000

    def depth_at(u):
        return np.select([abs(u - 0.3) < 0.05, abs(u - 0.7) < 0.05], [0.98, 0.5], 1.0)

    given = {"depth": depth_at(screen), "half_view": (0.5, 0.3), "view_light": (-1, 0, 0), "view_normal": (0, 0, 1)}
    there = depth_at(screen + run(toon_screen.screen_fringe_offset, **given)[:, 0])
    shaded = screen[run(toon_screen.screen_fringe_shadow, **given, depth_there=there) > 0.5]
    assert (shaded.min(), shaded.max()) == pytest.approx((0.35, 0.362), abs=0.001)
    sloping = {"view_normal": (0.8, 0, 0.6), "depth": 1.0, "depth_there": 1 - 0.012 * 0.8 / 0.6}
    assert run(toon_screen.screen_fringe_shadow, **given | sloping) == 0


class Shaded:
    """A bake's functions, at many points of one of its materials. Directions are given in Blender's axes."""

    def __init__(self, bake, material="Skin", role="mesh"):
        stored, self.turn = read_files(bake), target_matrix(bake.job.common.target)
        self.material = baker_of("toon").load().material(stored.settings, stored.baked)
        mesh = stored.mesh_in_blender(role)
        own = (
            np.flatnonzero(np.array(mesh.materials)[mesh.slots] == material)
            if role == "mesh"
            else np.arange(len(mesh.triangles))
        )
        points, normals = scattered(mesh, [own], [8000], 0), mesh.corner_normals()
        data = {
            name: points.between(np.atleast_3d(each))
            for name, each in unpacked(mesh, bake.channels, stored.target).items()
        }
        self.positions, self.normals = points.positions, normalized(points.between(normals))
        self.inputs = {
            name: each.default for one in self.material.by_file.values() for name, each in one.controls.items()
        }
        self.inputs |= constants(stored.target, bake.shader) | {name: each.squeeze() for name, each in data.items()}
        self.inputs |= {f"{name}_map": stored.sampler(name) for name in stored.baked.textures}
        self.inputs |= {
            "position": self.positions @ self.turn,
            "normal": self.way(self.normals),
            "vertex_color": (1, 1, 1),
        }
        self.inputs |= {
            "uv": points.between(next(iter(mesh.uvs.values()))) * (1, -1) + (0, 1),
            "uv_dx": (0, 0),
            "uv_dy": (0, 0),
        }
        self.inputs |= {
            "tangent": self.way((1, 0, 0)),
            "bitangent": self.way((0, 0, 1)),
            "color_map": flat(1.0, 1.0, 1.0),
        }
        self.inputs |= {
            f"view_{axis}": self.way(each) for axis, each in zip("xyz", ((1, 0, 0), (0, 0, 1), FRONT), strict=True)
        }

    def way(self, direction):
        return normalized(np.array(direction, float) @ self.turn)

    def run(self, function, light=FRONT, eye=FRONT, **given):
        seen = {"to_light": self.way(light), "fringe_light": self.way(light), "eye": (*self.way(eye), 0)}
        return next(iter(evaluate(function, self.inputs | seen | given).values()))

    def color(self, light, **given):
        return self.run(self.material.surface, light, **given)


@pytest.fixture(scope="module")
def bakes(tmp_path_factory):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    dolls.doll()
    folder = tmp_path_factory.mktemp("toon")
    return {
        "gltf": dolls.baked("toon", folder),
        "unreal": dolls.baked("toon", folder, name="geometry", target="unreal", fringe="geometry"),
    }


def test_one_bake_holds_the_whole_look_and_its_features(bakes):
    bake = bakes["gltf"]
    assert bake.files.keys() >= {"mesh", "ramp", "parts", "matcap", "highlight", "face", "front", "outline_shader"}
    assert bake.metrics["eyes"] == 2 and len(read_files(bake).baked.meshes["mesh"].uvs) == 6
    text = bake.files["shader"].path.read_text() + bake.files["outline_shader"].path.read_text()
    assert all(f" {name}(" in text for name in baker_of("toon").features)
    assert all(
        f"Bakehouse{name}(" in bake.files["include"].path.read_text() for name in ("DepthRim", "ScreenFringeShadow")
    )


@pytest.mark.parametrize("target", ["gltf", "unreal"])
def test_the_face_is_two_flat_tones_and_its_shadow_is_away_from_the_sun(bakes, target):
    face = Shaded(bakes[target])
    x, y, z = (face.positions - HEAD).T
    for side in (1, -1):
        green = face.color((side, -0.05, 0.3), fringe_reach=0)[:, 1]
        lit, shaded = (green[(y < 0) & (abs(z - 0.1) < 0.03) & (x * side * each > 0.15)] for each in (1, -1))
        assert lit.min() > 1.3 * shaded.max() and np.ptp(lit) < 0.05


@pytest.mark.parametrize("target", ["gltf", "unreal"])
def test_the_fringes_shadow_falls_below_it_and_away_from_the_sun(bakes, target):
    face = Shaded(bakes[target])
    (x, y, z), edge = face.positions.T, FRINGE[2][0]
    is_front = (y < -0.1) & (z < edge - 0.005)
    lows = [z[is_front & (face.run(toon_head.fringe_shadow, (0, -1, rise)) > 0.5)].min() for rise in (0.0, 1.0)]
    assert edge - 0.1 < lows[1] < lows[0] - 0.01 < edge - 0.015
    for side in (1, -1):
        shaded = is_front & (face.run(toon_head.fringe_shadow, (side, -1, 0.8)) > 0.5)
        assert x[shaded].mean() * side < -0.015


def test_the_fringes_geometry_slides_over_the_face_and_never_into_it(bakes):
    skin = Shaded(bakes["unreal"], role="fringe")
    moved = skin.run(skin.material.others["fringe"].vertex, (1, -1, 0.5)) @ np.linalg.inv(skin.turn)
    x, _, z = (moved - skin.positions).mean(axis=0)
    assert x < -0.01 and z < -0.01
    assert (np.linalg.norm(moved - HEAD, axis=1) > dolls.RADIUS).mean() > 0.99
    tints = skin.run(skin.material.others["fringe"].surface)[:, 1]
    is_under = (abs(skin.positions[:, 0]) < 0.15) & (skin.positions[:, 2] > 1.11) & (skin.positions[:, 1] < -0.1)
    assert tints[is_under].max() < 0.8 and np.allclose(tints[skin.positions[:, 2] < 0.98], 1)


@pytest.mark.parametrize("target", ["gltf", "unreal"])
def test_the_pupil_lies_behind_the_eyes_surface_and_the_highlight_on_it(bakes, target):
    eyes, picture = Shaded(bakes[target], "Iris"), MipChain(dolls.iris().astype(np.float32))
    is_left = eyes.positions[:, 0] > 0

    def pupil(eye):
        is_black = eyes.color(FRONT, eye=eye, color_map=picture, eye_shine=(0, 0, 0)).max(axis=1) < 0.08
        return eyes.positions[is_left & is_black].mean(axis=0)

    for eye, axis in (((0.5, -1, 0), 0), ((0, -1, 0.5), 2)):
        depth = (pupil(eye) - pupil(FRONT))[axis] / 0.5
        assert depth == pytest.approx(0.35 * 0.7 * EYE_RADII[0], rel=0.35)
    glints = eyes.positions[is_left & (eyes.run(toon_head.eye_highlight)[:, 0] > 0.5)] - EYE
    assert glints.mean(axis=0)[0] < -0.005 and glints.mean(axis=0)[2] > 0.005 and np.abs(glints).max() < 0.05


def test_eyes_on_a_palette_get_no_parallax_and_hair_that_is_cut_out_casts_no_shadow(tmp_path):
    objects = dolls.doll()
    for name in ("Eye.L", "Eye.R"):
        layer = objects[name].data.uv_layers[0]
        uvs = meshes.read(layer.uv, "vector", 2) * 0.05 + np.repeat([(0.47, 0.47), (0.7, 0.47)], 3, axis=0)
        meshes.write(layer.uv, "vector", uvs)
    bpy.data.objects.remove(objects["Fringe"])
    dolls.card(
        "Bangs", (-0.2, 0.2), -0.34, (1.03, 1.1), pictured("Strands", np.ones((8, 8, 4)) * (np.arange(8) < 4)[:, None])
    )
    bake = dolls.baked("toon", tmp_path)
    face = Shaded(bake)
    (x, y, z), covered = face.positions.T, face.run(toon_head.fringe_cover)
    solid, clear = (covered[(y < 0) & (abs(z - 1.06) < 0.01) & (abs(x - at) < 0.04)] for at in (-0.1, 0.1))
    assert bake.shader["eye_span"] == [0, 0] and solid.min() > 0.9 and clear.max() < 0.1


@pytest.mark.slow
def test_a_model_with_no_face_hair_or_uvs_is_baked_too(tmp_path):
    data = ball("Rock", (0, 0, 0), 1, principled(SKIN)).data
    data.uv_layers.remove(data.uv_layers[0])
    bake = dolls.baked("toon", tmp_path, target="godot")
    assert "face" not in bake.files and api.check(bake).passed


@pytest.mark.slow
def test_painted_masks_replace_the_heads_own_map(tmp_path):
    dolls.doll()
    (tmp_path / "masks").mkdir()
    for index in range(3):
        lit = np.broadcast_to(np.arange(32) >= 14 * index + 2, (32, 32))
        write_image(tmp_path / "masks" / f"mask_{index}.png", np.uint8(lit * 255)[..., None])
    face = api.bake("face-shadow", tmp_path / "masks", out=tmp_path, name="face")
    bake = dolls.baked("toon", tmp_path, face_shadow=face)
    assert np.array_equal(*(read_image(each.files["face"].path) for each in (face, bake))) and api.check(bake).passed
    shaded = Shaded(bake)
    assert np.allclose(shaded.inputs["face_uv"], shaded.inputs["uv"], atol=1e-5)
    for settings, message in (({"target": "unity"}, "baked for gltf"), ({"face_parts": "none"}, "--face-parts")):
        with pytest.raises(api.InputError, match=message):
            dolls.baked("toon", tmp_path, face_shadow=face, **settings)
    with pytest.raises(api.InputError, match="takes a bake of face-shadow, and this is one of toon"):
        dolls.baked("toon", tmp_path, name="other", face_shadow=bake)


@pytest.mark.slow
def test_an_unwrapped_bake_of_the_head_is_taken_with_its_uvs_and_every_joined_check_runs(tmp_path):
    objects = list(dolls.doll().values())
    face = api.bake("face-shadow", objects, out=tmp_path, name="face", size=64, unwrap="always", origin="world")
    taken, own = dolls.baked("toon", tmp_path, name="taken", face_shadow=face), dolls.baked("toon", tmp_path)
    assert np.allclose(*(Shaded(each).color((1, -0.5, 0.3)) for each in (taken, own)))
    for role in ("face", "ramp"):
        edit_map(own, role, np.fliplr)
    failed = {each.name for each in api.check(own).findings if not each.passed}
    assert failed >= {"face texels", "ramp texels"}


def rigged_doll():
    objects, rig = dolls.doll(), armature((("Spine", None, 0.0, 0.7), ("Skull", "Spine", 0.7, 1.3)))
    for name, each in objects.items():
        each.vertex_groups.new(name="Spine" if name in ("Body", "Bell") else "Skull").add(
            range(len(each.data.vertices)), 1, "ADD"
        )
        each.parent, each.modifiers.new("Rig", "ARMATURE").object = rig, rig
    return objects, rig


def previewed(folder):
    objects, rig = rigged_doll()
    add_job(*objects.values(), kind="toon", **dolls.TINY, face_size=64).name = "doll"
    save(folder / "doll.blend")
    bpy.ops.bakehouse.bake(preview=True)
    return objects, rig


@pytest.mark.usefixtures("enabled")
def test_the_preview_follows_the_head_and_each_feature_is_a_node(tmp_path):
    objects, rig = previewed(tmp_path)
    assert {"Sun Angle", "Rim Width", "Outline Width"} <= {
        text for what, _, text in drawn(ui.Preview) if what == "prop"
    }
    rig.pose.bones["Skull"].rotation_mode, rig.pose.bones["Skull"].rotation_euler.y = "XYZ", np.pi / 2
    bpy.context.view_layer.update()
    assert np.allclose(bpy.data.objects["Face Forward"].matrix_world.col[2][:3], (1, 0, 0), atol=1e-4)
    assert ("menu", "BAKEHOUSE_MT_features", "Features of doll") in drawn(ui.BAKEHOUSE_MT_nodes)
    select(objects["Bell"])
    inputs = {}
    for feature in baker_of("toon").features:
        bpy.ops.bakehouse.add_nodes(bake="doll", feature=feature)
        inputs[feature] = objects["Bell"].active_material.node_tree.nodes.active.inputs.keys()
    assert inputs["metal_matcap"] == ["Albedo", "Metallic", "Matcap Strength", "Matcap Saturation"]
    assert inputs["ramp_shadow"] == ["Shadow Edge", "Sunlight"]
    with pytest.raises(RuntimeError, match="Did you mean 'fresnel_rim'"):
        bpy.ops.bakehouse.add_nodes(bake="doll", feature="fresnel_rin")


@pytest.mark.slow
@pytest.mark.usefixtures("enabled")
def test_eevee_draws_what_numpy_does(tmp_path):
    objects, _ = previewed(tmp_path)
    scene, shown, bake = bpy.context.scene, bpy.data.objects["doll preview"], api.load(tmp_path / "baked" / "doll")
    for each in (*objects.values(), bpy.data.objects["doll outline"]):
        each.hide_render = True
    for slot in shown.material_slots:  # Each other one would take as long again to compile.
        slot.material = bpy.data.materials["doll Skin"]
    Camera(scene, np.array(shown.location) + np.array([0, 0, 0.66]), 0.7, 128).aim(FRONT)
    scene.render.engine, scene.eevee.taa_render_samples, scene.eevee.use_shadows = versions.EEVEE, 1, False
    picture, light = render_floats(scene), bpy.data.objects["Toon Sun"].matrix_world.col[2][:3]
    for material in ("Skin", "Gold", "Coat"):
        part = Shaded(bake, material)
        seen = (part.normals[:, 1] < -0.5) & (part.positions[:, 2] < 0.85)
        x, _, z = (part.positions[seen] - (0, 0, 0.66)).T
        found = picture[((0.7 - z) / 1.4 * 128).astype(int), ((x + 0.7) / 1.4 * 128).astype(int), :3]
        assert np.median(np.abs(found - part.color(light, tint=SKIN)[seen])) < 0.02
