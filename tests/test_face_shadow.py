"""A map from the head itself. The truth is a ball's, or a ray's."""

import bpy
import numpy as np
import pytest
import rigs
from build import ROOT, cube, edit_map, edit_record, principled
from faces import NOSE_LEVEL, even_uvs, head, on_ball, uneven_uvs
from mathutils import Euler
from mathutils.bvhtree import BVHTree

from bakehouse import api
from bakehouse.bakers.face_shadow.axes import frame_of
from bakehouse.bakers.face_shadow.lighting import Lighting
from bakehouse.core.baked import target_matrix
from bakehouse.core.errors import InputError
from bakehouse.core.images import read_image
from bakehouse.core.targets import Target
from bakehouse.core.vertex_data import unpacked
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.shading.library.face import face_light

UPRIGHT = frame_of(np.array([0.0, -1, 0]), np.array([0.0, 0, 1]))
BEARINGS, HEIGHTS = np.meshgrid(np.linspace(-70, 70, 141), np.linspace(45, -45, 91))


@pytest.fixture
def bake(tmp_path):
    return lambda source, **settings: api.bake("face-shadow", source, out=tmp_path, **{"size": 128, **settings})


def lighting(baked, frame=UPRIGHT):
    return Lighting(read_files(baked), frame)


def lit(light, uvs, bearing, height=0.0, **controls):
    return light.run(face_light, bearing, height, uv=uvs * (1, -1) + (0, 1), **controls)


def failed(baked):
    return [each.name for each in api.check(baked).findings if not each.passed]


def assert_lit_as_a_ball(light, uvs=even_uvs):
    for side in (1, -1):
        soft = light.falls_at(uvs(BEARINGS, HEIGHTS), side)[..., 1]
        assert abs(soft - (90 + side * BEARINGS)).max() < 4


@pytest.mark.parametrize("target", Target)
def test_a_ball_falls_into_shadow_a_right_angle_from_the_light(bake, target):
    baked = bake(head(nose=0), target=target, triangle=0)
    pixels = read_files(baked).baked.textures["face"].pixels
    assert pixels.dtype == (np.uint16 if target in ("unity", "unreal") else np.float16) and pixels.shape[2] == 3
    assert_lit_as_a_ball(light := lighting(baked))
    for bearing in (50, -110):
        cosines = on_ball(BEARINGS, 0 * HEIGHTS) @ on_ball(bearing, 0)
        crisp = lit(light, even_uvs(BEARINGS, HEIGHTS), bearing)["crisp"]
        assert (crisp[cosines > 0.05] == 1).all() and (crisp[cosines < -0.05] == 0).all()
    assert "mesh" not in baked.files and baked.metrics["sides"] == 1


def pieces(mask):
    """How many, by flooding each."""
    left, count = set(map(tuple, np.argwhere(mask).tolist())), 0
    while left:
        flooded, count = [left.pop()], count + 1
        for row, column in flooded:
            beside = {(row + down, column + across) for down in (-1, 0, 1) for across in (-1, 0, 1)} & left
            left -= beside
            flooded += beside
    return count


@pytest.mark.slow
def test_the_nose_casts_its_shadow_and_a_triangle_stays_lit_on_the_far_cheek(bake):
    made = head(rows=48)
    uvs, light = even_uvs(BEARINGS, HEIGHTS), lighting(baked := bake(made, size=512))
    crisp, soft = np.moveaxis(light.falls_at(uvs, 1), -1, 0)
    cast, tree = (crisp < 55) & (soft > 60), BVHTree.FromObject(made, bpy.context.evaluated_depsgraph_get())
    skin = [tree.ray_cast(2 * way, -way)[0] * 1.003 for way in on_ball(BEARINGS, HEIGHTS)[cast]]
    assert cast.sum() > 20 and np.mean([bool(tree.ray_cast(each, on_ball(55, 25))[0]) for each in skin]) > 0.9
    x, _, z = on_ball(BEARINGS, HEIGHTS)[(crisp > 84) & (soft < 80)].T
    assert pieces(crisp > 84) == 2 and -0.65 < x.min() < x.max() < -0.15 and z.max() < NOSE_LEVEL + 0.25
    assert np.ptp(x[z > z.mean()]) > 1.3 * np.ptp(x[z < z.mean()]), "It points down"
    assert all(pieces(crisp > angle) <= 2 and pieces(crisp < angle) <= 2 for angle in range(25, 160, 10))
    assert (np.diff(soft, axis=1) > 0).all() and not failed(baked)
    plain = lighting(bake(made, nose=0, triangle=0)).falls_at(uvs, 1)
    assert np.array_equal(plain[..., 0], plain[..., 1])


def test_shadows_grow_without_a_jump_over_a_whole_turn_and_overhead(bake):
    light, uvs = lighting(bake(head())), even_uvs(BEARINGS, HEIGHTS)[::3, ::3]
    turn = [lit(light, uvs, bearing) for bearing in range(-180, 181, 3)]
    for name in ("crisp", "soft"):
        shown = np.array([each[name] for each in turn])
        assert (shown[60] == 1).all() and (shown[[0, -1]] == 0).all()
        assert np.diff(shown[60:], axis=0).max() < 0.02 and np.diff(shown[:61], axis=0).min() > -0.02
        assert abs(np.diff(shown.mean(axis=(1, 2)))).max() < 0.06
    over = [lit(light, uvs, 90, height)["crisp"].mean() for height in np.arange(70, 110, 0.5)]
    assert abs(np.diff(over)).max() < 0.05


def test_the_shadow_follows_the_heads_axes(bake):
    light, uvs = lighting(bake(head(), target="unreal")), even_uvs(BEARINGS, HEIGHTS)
    turned = np.array(Euler((0.5, -0.4, 2.0)).to_matrix()).T @ target_matrix(Target.UNREAL)
    axes = {"face_forward": UPRIGHT[1] @ turned, "face_up": UPRIGHT[2] @ turned, "to_light": on_ball(70, 20) @ turned}
    assert np.allclose(lit(light, uvs, 0, **axes)["crisp"], lit(light, uvs, 70, 20)["crisp"], atol=0.01)


@pytest.mark.parametrize(
    ("uvs", "sides"),
    [(uneven_uvs, 2), (lambda *at: even_uvs(*at)[..., ::-1] * 0.6, 1), (lambda *at: 0.9 - even_uvs(*at) * 0.7, 1)],
    ids=["uneven", "on its side", "upside down, off centre"],
)
def test_uvs_are_mirrored_about_their_own_line_or_get_a_map_for_each_side(bake, uvs, sides):
    baked = bake(head(nose=0, uvs=uvs))
    assert baked.metrics["sides"] == sides and "mesh" not in baked.files
    assert_lit_as_a_ball(lighting(baked), uvs)


def test_a_lopsided_head_gets_a_map_for_each_side(bake):
    swollen = head(
        shape=lambda points: points * (1 + 0.2 * np.exp(-8 * ((points - on_ball(40, 0)) ** 2).sum(1)))[:, None]
    )
    assert bake(swollen).metrics["sides"] == 2


UNFIT = {
    "mirrored halves": lambda bearing, height: even_uvs(abs(bearing), height),
    "a palette": lambda *at: 0.3 + 0 * even_uvs(*at),
    "tiled": lambda *at: 3 * even_uvs(*at),
}


@pytest.mark.parametrize("name", UNFIT)
@pytest.mark.slow
def test_uvs_that_cannot_hold_a_map_are_kept_and_the_mesh_gets_new_ones(bake, name):
    made, body = head(nose=0, uvs=UNFIT[name], rows=16), cube("Body", location=(0, 0, -3))
    stored = read_files(baked := bake([made, body], target="unity" if name == "tiled" else "gltf"))
    mesh = stored.mesh_in_blender("mesh")
    data, points = unpacked(mesh, baked.channels, stored.target), mesh.positions[mesh.triangles] + baked.origin
    is_face = data["face_share"] == 1
    assert is_face[abs(points[..., 2]).max(axis=1) < 0.99].all() and not is_face[points[..., 2] < -1.5].any()
    front = is_face & (points[..., 1] < -0.4)
    soft = lighting(baked).falls_at(data["face_uv"][front] * (1, -1) + (0, 1), -1)[:, 1]
    assert abs(soft - 90 + np.degrees(np.arctan2(points[front, 0], -points[front, 1]))).max() < 4
    assert not failed(baked) and len(made.data.uv_layers) == 1
    with pytest.raises(InputError, match=r"'UVMap' .* cannot hold a shadow"):
        bake(made, unwrap="never")


def test_the_eyes_tell_the_front_and_take_the_faces_shadow(bake):
    eye = cube("Eye", size=0.1, location=(1, 0, 0))
    stored = read_files(baked := bake([head(nose=0, rows=12), eye], unwrap="always", size=32))
    mesh = stored.mesh_in_blender("mesh")
    data, is_eye = (
        unpacked(mesh, baked.channels, stored.target),
        mesh.positions[mesh.triangles][..., 0] + baked.origin[0] > 1.01,
    )
    assert baked.shader["rest_forward"] == [1, 0, 0]
    assert data["face_share"][is_eye].all() and abs(data["face_uv"][is_eye] - 0.5).max() < 0.03


@pytest.mark.slow
def test_a_box_and_a_head_on_a_long_neck_pass_their_checks(bake):
    assert not failed(bake(cube("Head")))
    assert not failed(bake([head(rows=16), head("Head's neck", 0, rows=8, scale=(0.4, 0.4, 1), location=(0, 0, -1.4))]))


def test_a_second_uv_map_is_taken_by_name(bake):
    made = head(nose=0, rows=16)
    first = meshes.read(made.data.uv_layers[0].uv, "vector", 2)
    meshes.write(made.data.uv_layers.new(name="Shadow").uv, "vector", first * 0.5)
    assert_lit_as_a_ball(lighting(bake(made, uv_map="Shadow")), lambda *at: even_uvs(*at) * 0.5)


@pytest.mark.parametrize(
    "place",
    [
        {"rotation_euler": (0, 0, 2.4), "location": (900, -40, 3), "scale": (0.01,) * 3},
        {"rotation_euler": (0, 0, np.pi), "scale": (-2, 2, 2)},
        {"rotation_euler": (0, 0, -1), "reach": 100},
    ],
    ids=["turned, small and far", "mirrored, from behind", "with no back"],
)
@pytest.mark.slow
def test_the_front_is_found_wherever_the_head_is(bake, place):
    baked, turn = bake(head(**place)), np.array(Euler(place["rotation_euler"]).to_matrix()).T
    assert np.allclose(baked.shader["rest_forward"], UPRIGHT[1] @ turn @ target_matrix(Target.GLTF), atol=0.01)
    uvs, side = even_uvs(BEARINGS, HEIGHTS), int(np.sign(place.get("scale", [1])[0]))
    usual = lighting(bake(head(), name="usual")).falls_at(uvs, side)
    assert abs(lighting(baked, UPRIGHT @ turn).falls_at(uvs, 1) - usual).mean() < 1


def test_bumps_facets_and_what_lies_inside_leave_the_edge_clean(bake):
    noise = np.random.default_rng(0).normal(1, 0.01, (31, 61))
    rough = head(nose=0, shape=lambda points: points * (noise + noise[:, ::-1]).reshape(-1, 1) / 2)
    mouth = head("Head inside", uvs=lambda *at: even_uvs(*at) * 0.1, rows=8, scale=(0.3,) * 3, location=(0, -0.4, -0.3))
    rough.data.flip_normals()
    assert_lit_as_a_ball(lighting(bake([rough, mouth], forward=(0, -1, 0))))


def test_a_face_with_no_name_is_found_by_its_bone_and_baked_at_rest(bake):
    rig, made = rigs.armature(), head("Mesh", nose=0, scale=(0.3,) * 3)
    made.parent, made.parent_type, made.parent_bone = rig, "BONE", "Head"
    made.matrix_parent_inverse = rig.data.bones["Head"].matrix_local.to_3x3().inverted().to_4x4()
    rigs.bind(rigs.column(), rig)
    rigs.bend(rig)
    baked = bake(rig)
    assert_lit_as_a_ball(lighting(baked))
    assert read_files(baked).baked.documents["head"] == {"bone": "Head"}


@pytest.mark.parametrize(
    ("source", "settings", "message"),
    [
        (lambda: head(uvs=None), {}, "its face has no UVs. Unwrap it, or add --unwrap always"),
        (lambda: [head(uvs=None), cube("Body", location=(0, 0, -3))], {}, "its face has no UVs"),
        (head, {"uv_map": "Other"}, "no UV map 'Other'"),
        (head, {"face_parts": "Heed"}, "Did you mean 'Head'"),
        (lambda: [head(), head(location=(2.5, 0, 0))], {}, "it has several faces"),
        (lambda: head("Hair"), {}, "nothing in it is a face"),
        (lambda: head("Pole", scale=(1, 1, 6)), {}, "not shaped like a head"),
        (lambda: head(scale=(0, 1, 1)), {"forward": (0, -1, 0)}, "has no size"),
        (head, {"forward": (0, 0, 1)}, "--forward lies along --up"),
        (head, {"up": (0, 0, 0)}, "no direction"),
    ],
)
def test_what_cannot_be_baked_is_refused_with_the_cause(bake, source, settings, message):
    with pytest.raises(InputError, match=message):
        bake(source(), **settings)


@pytest.mark.slow
def test_the_check_names_a_map_that_sweeps_the_wrong_way(bake):
    baked = bake(head(rows=12), size=48)
    edit_map(baked, "face", np.fliplr)
    assert failed(baked) == ["shadow", "sweep", "texels"]
    baked = bake(head(rows=12), size=48)
    edit_record(baked.folder, lambda record: record["shader"]["face_mirror"].__setitem__(3, -1.0))
    assert {"values", "shadow"} <= set(failed(baked))


@pytest.mark.slow
def test_the_sidebar_bakes_and_shows_the_sample(enabled, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_blends" / "character.blend"))
    jobs, before = bpy.context.scene.bakehouse, set(bpy.data.objects)
    jobs.active, jobs.folder = jobs.jobs.find("pip_face"), str(tmp_path)
    jobs.jobs["pip_face"].face_shadow.size = 64
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    added = {each.name: each for each in set(bpy.data.objects) - before}
    bpy.context.scene.frame_set(25)
    assert np.allclose(added["Sun"].matrix_world.col[2].normalized()[:3], on_ball(105, 25), atol=1e-4)
    assert added["Face Forward"].matrix_world.col[2][0] > 0.2, "She has turned her head"


@pytest.mark.slow
def test_eevee_draws_what_numpy_does(bake, tmp_path):
    made = head(uvs=uneven_uvs)
    made.data.materials.append(principled((0.8, 0.8, 0.8)))
    angles, _, eevee, _ = api.preview(bake(made, target="unity", size=256), tmp_path / "seen")
    drawn, wanted = read_image(eevee).reshape(256, 2, 256, 2, 3).mean(axis=(1, 3)), read_image(angles)[:256, 768:1024]
    is_skin = wanted[..., 0] >= wanted[..., 2]
    assert 0.2 < np.mean(wanted[is_skin, 1] < 200) < 0.4
    assert np.mean(abs(drawn - wanted)[is_skin].max(axis=1) > 12) < 0.02


def test_godette(bake, assets):
    """Her head is mirrored, has about 200 flat triangles, and takes its colour from a palette."""
    bpy.ops.wm.open_mainfile(filepath=str(assets / "props" / "godette.blend"))
    baked = bake([each for each in bpy.context.scene.objects if each.type == "MESH" and not each.hide_render])
    assert baked.metrics == {"sides": 1, "unwrapped": 204} and baked.shader["rest_forward"] == [0, 0, 1]
    assert not failed(baked)
