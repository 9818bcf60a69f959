"""Capsules: their shader against traced rays, their fit against known shapes, and how they follow bones."""

import json
from dataclasses import replace

import bpy
import build
import numpy as np
import pytest
import rigs

from bakehouse import api
from bakehouse.bakers.capsules.listing import as_listed, in_blender
from bakehouse.bakers.capsules.matching import matches
from bakehouse.bakers.capsules.meshes import proxy_of
from bakehouse.bakers.capsules.shapes import Capsules
from bakehouse.bakers.capsules.subject import coarsened
from bakehouse.core.arrays import normalized
from bakehouse.core.baked import target_matrix
from bakehouse.core.domes import sphere_mesh
from bakehouse.core.errors import InputError
from bakehouse.core.glb import Glb
from bakehouse.core.mesh import Mesh, area_vectors
from bakehouse.core.skin import Skin, composed
from bakehouse.core.targets import Target
from bakehouse.core.views import spread_directions
from bakehouse.pipeline.show import show_bake
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.scene.console import quiet
from bakehouse.scene.files import open_sources
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.library.capsules import capsule_occlusion, capsule_shadow
from bakehouse.shading.studio import Studio

SHAPES = {
    "ball": ((0, 0, 1), (0, 0, 1), 0.3),
    "limb": ((0, 0, 0.3), (0.4, 0.2, 1.4), 0.15),
    "beam": ((-1, 0, 0.6), (1, 0, 0.6), 0.1),
    "post through the floor": ((0, 0, -2), (0, 0, 1), 0.12),
    "under the floor": ((0, 0, -2), (1, 0, -0.5), 0.3),
}
FLOOR = np.dstack([*np.meshgrid(*[np.linspace(-1.5, 1.5, 24)] * 2), np.zeros((24, 24))]).reshape(-1, 3)
SUN = normalized(np.array([0.4, 0.2, 0.9]))


def hidden(directions, start, end, radius):
    """For each point of the floor, the share of these rays that hit any of many balls along the axis."""
    centers = np.linspace(start, end, 40)[None] - FLOOR[:, None]
    along = (centers @ directions.T).clip(0)
    return ((centers**2).sum(axis=2)[..., None] - along**2 < radius**2).any(axis=1).mean(axis=1)


def shaded(function, start, end, radius, **given):
    return (
        1
        - evaluate(function, {"point": FLOOR, "capsule_start": (*start, radius), "capsule_end": end, **given})["result"]
    )


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("degrees", "error"), [(4, 0.03), (15, 0.14), (40, 0.3)])
def test_the_soft_shadow_is_the_share_of_the_light_that_is_hidden(shape, degrees, error):
    cone = spread_directions(200, np.cos(np.radians(degrees / 2)))
    right = normalized(np.cross(SUN, (0, 0, 1)))
    wanted = hidden(cone @ [right, np.cross(SUN, right), SUN], *SHAPES[shape])
    found = shaded(capsule_shadow, *SHAPES[shape], to_light=SUN, light_spread=np.tan(np.radians(degrees / 2)))
    assert abs(found - wanted).sum() <= error * wanted.sum()


@pytest.mark.parametrize("shape", SHAPES)
def test_the_occlusion_is_the_share_of_the_sky_that_is_hidden(shape):
    sky = spread_directions(400, 0.0)
    sky = np.column_stack([normalized(sky[:, :2]) * np.sqrt(1 - sky[:, 2:]), np.sqrt(sky[:, 2])])
    wanted, found = hidden(sky, *SHAPES[shape]), shaded(capsule_occlusion, *SHAPES[shape], normal=(0, 0, 1))
    is_outside = wanted < 1
    assert abs(found - wanted)[is_outside].sum() <= 0.2 * wanted[is_outside].sum()


def fitted(folder, source, **settings):
    bake = api.bake("capsules", source, out=folder, **settings)
    listed, bones = as_listed(read_files(bake).baked.documents)
    return bake, in_blender(listed, bake.job.common.target), bones


def test_a_mesh_of_two_capsules_gives_those_two_back(tmp_path):
    """From a mirrored object in centimetres, far from the origin."""
    known = Capsules(
        np.array([[(0, 0, 0.3), (0, 0, 1.5)], [(0.6, 0, 1), (1.4, 0.5, 1)]]), np.array([0.3, 0.15]), [0, 0]
    )
    still = Skin(("",), *[None] * 4)
    item = build.linked("Two", meshes.to_blender(proxy_of(known, still), "Two"), location=(5e4, 0, 0))
    item.scale, bpy.context.scene.unit_settings.scale_length = (100, -100, 100), 0.01
    bake, found, _ = fitted(tmp_path, item, target="unreal", count=6)
    assert found.radii == pytest.approx(known.radii, rel=0.05) and bake.metrics["shadow_iou"] > 0.97
    assert rigs.distance(found.ends.reshape(-1, 3), known.ends.reshape(-1, 3) * (1, -1, 1)) < 0.03
    assert api.check(bake).passed and "posed_shadow_iou" not in bake.metrics


def test_a_long_thin_pole_gets_one_capsule_of_its_own_size(tmp_path):
    bpy.ops.mesh.primitive_cylinder_add(radius=0.02, depth=10, rotation=(0.5, 0.3, 0))
    bake, found, _ = fitted(tmp_path, bpy.context.object)
    assert found.radii == pytest.approx([0.02], rel=0.03) and bake.metrics["shadow_iou"] > 0.97
    assert np.linalg.norm(found.ends[0, 1] - found.ends[0, 0]) == pytest.approx(10, abs=0.1)


@pytest.mark.slow
def test_pieces_far_apart_each_get_their_own(tmp_path):
    cubes = [build.cube() for _ in range(3)]
    cubes[1].location.x = cubes[2].location.y = 300
    bake, found, _ = fitted(tmp_path, cubes, count=3, origin="world")
    assert rigs.distance(found.ends.mean(axis=1), np.array([each.location for each in cubes])) < 0.3
    assert bake.metrics["shadow_iou"] > 0.75 and api.check(bake).passed


@pytest.mark.slow
def test_an_upright_sheet_is_filled_with_thin_capsules(tmp_path):
    bpy.ops.mesh.primitive_plane_add(rotation=(np.pi / 2, 0, 0))
    assert fitted(tmp_path, bpy.context.object)[0].metrics["shadow_iou"] > 0.75


@pytest.mark.slow
def test_each_post_of_a_fence_gets_a_capsule(tmp_path):
    for at in range(32):
        bpy.ops.mesh.primitive_cylinder_add(vertices=12, radius=0.01, depth=2, location=(at / 5, 0, 0))
    assert fitted(tmp_path, list(bpy.context.selectable_objects), count=32)[0].metrics["shadow_iou"] > 0.9


def rod_and_ball(radius, segments=16, rings=9):
    """A rod of 2 m, beside a ball of 0.3 m."""
    ball = sphere_mesh(0.3, segments, rings)
    rod = normalized(ball.positions * (1, 1, 0)) * radius + ball.positions * (0, 0, 1 / 0.3) + (0.5, 0, 0)
    one = np.ones((2 * len(rod), 1), int)
    still = Skin(("",), np.array([-1]), np.eye(4)[None], one - 1, one.astype(np.float32))
    return Mesh(np.vstack([ball.positions, rod]), np.vstack([ball.triangles, ball.triangles + len(rod)]), skin=still)


def test_a_dense_mesh_keeps_its_thin_rod_when_it_is_coarsened():
    dense = rod_and_ball(0.003, 64, 200)
    coarse = coarsened(dense)
    corners = coarse.positions[coarse.triangles]
    area = np.linalg.norm(area_vectors(corners[corners[:, 0, 0] > 0.4]), axis=1).sum()
    assert len(corners) < len(dense.triangles) / 2 and area == pytest.approx(2 * np.pi * 0.003 * 2, rel=0.1)


def test_the_measure_of_a_thin_rod_is_the_ratio_of_the_widths():
    mesh = rod_and_ball(0.001, 64)
    rod = replace(mesh, triangles=mesh.triangles[len(mesh.triangles) // 2 :])
    wide = Capsules(np.array([[(0.5, 0, -1), (0.5, 0, 1)]]), np.array([0.004]), np.array([0]))
    assert matches(rod, wide)[0] == pytest.approx(0.25, abs=0.02)


@pytest.fixture(scope="module")
def walker(tmp_path_factory):
    """The figure's file, and its bake. It was saved in a pose."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    folder, (rig, _, _) = tmp_path_factory.mktemp("walker"), rigs.figure(rotation_euler=(0, 0, 0.5))
    rigs.bend(rig, 1.0)
    return build.save(folder / "figure.blend"), *fitted(folder, rig, count=3)


def test_a_straight_limb_gets_a_capsule_for_each_bone(walker):
    path, bake, capsules, bones = walker
    open_sources([path])
    assert bones == ["Hip", "Spine", "Head"] and bake.metrics["posed_shadow_iou"] > 0.82
    assert capsules.ends.mean(axis=1)[:, 2] == pytest.approx([0.5, 1.5, 2.3], abs=0.15) and api.check(bake).passed


def ends_on_bones(capsules, bones):
    """In the world, by Blender's own matrices of the posed bones."""
    bpy.context.view_layer.update()
    rig = bpy.data.objects["Rig"]
    world, own = np.array(rig.matrix_world), [rig.pose.bones[name] for name in bones]
    pose = [world @ np.array(each.matrix @ each.bone.matrix_local.inverted()) @ np.linalg.inv(world) for each in own]
    return capsules.posed(np.array(pose)).ends


def test_the_listed_ends_sit_on_the_bones_of_blenders_own_export(walker, tmp_path):
    path, bake, capsules, bones = walker
    open_sources([path])
    with quiet():
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / "own.glb"), export_rest_position_armature=False)
    nodes = Glb.read(tmp_path / "own.glb").document["nodes"]

    def world(index):
        place = (
            nodes[index].get(*each)
            for each in (("translation", [0] * 3), ("rotation", [0, 0, 0, 1]), ("scale", [1] * 3))
        )
        above = [world(at) for at, each in enumerate(nodes) if index in each.get("children", ())]
        return (above or [np.eye(4)])[0] @ composed(*map(np.array, place))

    rows = json.loads(bake.files["capsules"].path.read_text())["capsules"]
    joints = [
        next(at for at, node in enumerate(nodes) if node["name"] == row["bone"] and "mesh" not in node) for row in rows
    ]
    found = [
        [(world(at) @ [*row[key], 1])[:3] for key in ("bone_start", "bone_end")]
        for at, row in zip(joints, rows, strict=True)
    ]
    assert np.array(found) == pytest.approx(ends_on_bones(capsules, bones) @ target_matrix(Target.GLTF), abs=1e-4)


def test_the_previews_capsules_follow_the_users_bones(walker):
    path, bake, capsules, bones = walker
    open_sources([path])
    collection = show_bake(bake.job, bake.folder, 0.0)
    rigs.bend(bpy.data.objects["Rig"], 0.7, seed=9)
    wanted = ends_on_bones(capsules, bones).reshape(-1, 3)
    found = np.array([each.matrix_world.translation for each in collection.objects if each.name.startswith("Capsule")])
    assert found - wanted == pytest.approx(np.tile([found[0, 0] - wanted[0, 0], 0, 0], (6, 1)), abs=1e-4)


@pytest.mark.parametrize(
    ("change", "failing"),
    [
        (lambda rows: rows[1].update(bone="Hip"), "posed shadow"),
        (lambda rows: rows[0].update(bone="Tail"), "bones"),
        (lambda rows: rows[0].update(radius=0.1), "shadow"),
        (lambda rows: rows[0].update(radius="wide"), "inputs"),
        (lambda rows: rows.clear(), "inputs"),
    ],
)
def test_a_list_that_was_edited_fails_the_check(walker, change, failing):
    path, bake, *_ = walker
    open_sources([path])
    listed, before = bake.files["capsules"].path, build.snapshot(bake.folder)
    document = json.loads(listed.read_text())
    change(document["capsules"])
    listed.write_text(json.dumps(document))
    build.mend_hashes(bake.folder)
    failed = [each.name for each in api.check(bake).findings if not each.passed]
    for name, content in before.items():
        (bake.folder / name).write_bytes(content)
    assert failed[0] == failing


def test_one_capsule_for_a_sheet_repeats_exactly(tmp_path):
    item = build.wall()
    first, second = (build.snapshot(fitted(tmp_path / each, item, count=1)[0].folder) for each in "ab")
    assert first == second


def test_faces_with_no_area_are_refused(tmp_path):
    item = build.cube()
    item.scale = (1, 0, 0)
    with pytest.raises(InputError, match="no area"):
        fitted(tmp_path, item)


def test_godette(assets, tmp_path):
    bake, _, bones = fitted(tmp_path, assets / "props" / "godette.blend")
    assert api.check(bake).passed and bake.metrics["posed_shadow_iou"] > 0.85 and "head" in bones


@pytest.mark.slow
def test_eevee_draws_the_shadow_where_the_posed_head_throws_it(walker):
    path, bake, *_ = walker
    open_sources([path])
    collection, scene = show_bake(bake.job, bake.folder, 0.0), bpy.context.scene
    next(each for each in collection.objects if each.name == "Sun")["sun_height"] = 90.0
    collection.objects[f"{bake.job.name} preview"].hide_render = True
    bpy.context.view_layer.update()
    head = np.mean([each.matrix_world.translation for each in collection.objects if "Capsule 2" in each.name], axis=0)
    studio = Studio("Above", scene, (0, 0, 1), shadows=False, samples=1)
    studio.scene.collection.children.link(collection)
    studio.aim((*head[:2], 9), (*head[:2], 0), ortho_width=8)
    greens = studio.render(32, 32)[..., 1]
    assert greens[16, 16] < 0.7 * greens[0, 0] and greens[0, 0] > 190
