"""Toon meshes: their vertex data, against geometry that is known, and their outline, against its own picture."""

from dataclasses import replace

import bmesh
import bpy
import build
import numpy as np
import pytest
import rigs
from build import node_material

from bakehouse import api
from bakehouse.bakers.common.characters.hulls import outline_directions
from bakehouse.bakers.toon_mesh import preview
from bakehouse.bakers.toon_mesh.gaps import Hull
from bakehouse.core.arrays import normalized
from bakehouse.core.deforming import bent_pose, deformed
from bakehouse.core.errors import InputError
from bakehouse.core.glb import Glb, write_glb
from bakehouse.core.images import read_image
from bakehouse.core.mesh import cone_volumes
from bakehouse.core.raster import silhouettes
from bakehouse.core.vertex_data import unpacked
from bakehouse.core.views import Views, spread_directions
from bakehouse.pipeline.show import show_bake
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes, versions
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.library.outline import outline_vertex


class Baked:
    """The bake of the open scene, with a row for each corner."""

    def __init__(self, folder, source=None, **settings):
        shown = source or [each for each in bpy.context.scene.objects if not each.parent]
        self.bake = api.bake("toon-mesh", shown, out=folder, origin="world", **settings)
        self.stored = read_files(self.bake)
        self.mesh = self.stored.mesh_in_blender("mesh")
        data = unpacked(self.mesh, self.bake.channels, self.stored.target)
        self.data = {name: each.reshape(-1, *each.shape[2:]) for name, each in data.items()}
        self.points, self.mask = self.mesh.positions[self.mesh.triangles].reshape(-1, 3), self.data["outline_mask"]
        self.directions = outline_directions(self.stored, self.mesh).reshape(-1, 3)

    def failures(self):
        return [each.name for each in api.check(self.bake).findings if not each.passed]


def ball(name, radius, location=(0, 0, 0), segments=48):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=segments, ring_count=segments // 2, radius=radius, location=location)
    bpy.context.object.name = name
    return bpy.context.object


@pytest.mark.parametrize("target", ["gltf", "godot", "unity", "unreal"])
def test_a_cubes_corners_point_along_its_diagonals_as_the_engine_decodes_them(tmp_path, target):
    item = build.cube(scale=(1, 1, 1))
    item.scale.x, uv = -1, item.data.uv_layers[0].uv
    meshes.write(uv, "vector", meshes.read(uv, "vector", 2) * np.repeat([(1, 1), (-1, 1), (0, 0)], 8, axis=0))
    baked = Baked(tmp_path, target=target)  # Mirrored, with plain, mirrored and collapsed UVs.
    assert baked.directions == pytest.approx(normalized(baked.points), abs=1e-3)
    own = baked.stored.baked.meshes["mesh"]
    assert outline_directions(baked.stored, own) == pytest.approx(normalized(own.positions[own.triangles]), abs=1e-3)
    assert baked.data["gradient"] == pytest.approx(baked.points[:, 2] + 0.5, abs=1e-5)
    assert baked.mask.min() == 1 and not baked.failures()


def test_the_frames_are_blenders_own_so_normal_maps_still_work(tmp_path):
    item = ball("Ball", 1, segments=8)
    item.modifiers.new("Triangles", "TRIANGULATE")
    shown = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    shown.calc_tangents()
    wanted = np.hstack([meshes.read(shown.loops, "tangent", 3), meshes.read(shown.loops, "bitangent_sign")])
    assert Baked(tmp_path).mesh.tangents.reshape(-1, 4) == pytest.approx(wanted, abs=2e-3)


def test_seams_objects_and_edited_normals_do_not_split_the_hull(tmp_path):
    item = build.cube(location=(1000, 0, 0))
    shape = bmesh.new()
    shape.from_mesh(item.data)
    bmesh.ops.split_edges(shape, edges=shape.edges)
    bmesh.ops.triangulate(shape, faces=shape.faces[:2])
    lid = build.linked("Lid", item.data.copy(), location=item.location)
    for owner, faces in ((lid, slice(1, None)), (item, slice(1))):
        part = shape.copy()
        bmesh.ops.delete(part, geom=part.faces[faces], context="FACES")
        part.to_mesh(owner.data)
    item.data.normals_split_custom_set([(0, 0.6, 0.8)] * len(item.data.loops))
    baked = Baked(tmp_path)
    assert baked.directions == pytest.approx(normalized(baked.points - (1000, 0, 0)), abs=2e-3)


def test_a_plate_with_two_sides_grows_within_its_plane(tmp_path):
    data = bpy.data.meshes.new("Plate")
    corners = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
    data.from_pydata(corners * 2, [], [(0, 1, 2, 3), (7, 6, 5, 4), (0, 0, 1)])
    build.linked("Plate", data)
    baked = Baked(tmp_path)
    assert baked.directions == pytest.approx(normalized(baked.points), abs=0.01)
    assert not baked.data["gradient"].any() and not baked.failures()


def open_pixels(mesh, directions):
    """Those that touch the silhouette from outside, and that a line of 8 pixels leaves bare."""
    views, count = Views.around(mesh.positions * 1.2, spread_directions(6), 256), 0
    for view in (views[at : at + 1] for at in range(6)):
        body = silhouettes(mesh.positions[mesh.triangles], view)[0]
        beside = np.any([np.roll(body, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0) & ~body
        count += int((beside & ~Hull(mesh, directions).pixels(view, 8)).sum())
    return count


@pytest.mark.parametrize("target", ["gltf", "unreal"])
def test_a_posed_hard_edged_mesh_has_no_gap_and_its_own_normals_leave_many(tmp_path, target):
    rigs.bend(rigs.figure()[0])
    baked = Baked(tmp_path, target=target)
    posed = deformed(baked.mesh, bent_pose(baked.mesh.skin, 0.8, seed=4))
    assert open_pixels(posed, outline_directions(baked.stored, posed)) == 0
    assert open_pixels(posed, posed.normals) > 300
    assert baked.data["gradient"] == pytest.approx(baked.points[:, 2] / 2.6, abs=1e-5) and not baked.failures()


def test_without_outline_tangents_the_sides_of_a_hard_edge_that_bends_overlap(tmp_path):
    rigs.figure()
    baked = Baked(tmp_path, target="unity")
    normals = baked.mesh.normals.reshape(-1, 3)
    is_side = (abs(normals[:, 2]) < 0.1) & (baked.points[:, 2] < 1.9) & (baked.points[:, 2] > 0.1)
    degrees = np.degrees(np.arccos(np.sum(normals * baked.directions, axis=1)))
    is_blended = abs(baked.points[:, 2] - 1) < 0.4
    assert degrees[is_side & (baked.points[:, 2] > 1.4)] == pytest.approx(45, abs=0.1)
    assert degrees[is_side & is_blended] == pytest.approx(48.2, abs=0.5) and not baked.failures()


def test_a_face_with_no_area_and_no_normal_gets_a_whole_frame(tmp_path):
    data = bpy.data.meshes.new("Sliver")
    data.from_pydata([(0, 0, 0), (1, 0, 0), (0, 1, 1), (0, 0, 0), (0, 0, 0)], [], [(0, 1, 2), (0, 3, 4)])
    versions.set_normals(data, np.repeat([(0, -0.6, 0.8), (0, 0, 0)], 3, axis=0))
    build.linked("Sliver", data)
    baked = Baked(tmp_path)
    for vectors in (baked.mesh.normals, baked.mesh.tangents[..., :3]):
        assert np.linalg.norm(vectors, axis=-1) == pytest.approx(1)
    assert not baked.failures()


def test_outline_tangents_hold_a_hard_edge_shut_in_any_pose(tmp_path):
    rigs.figure()

    def widest_crack(baked):
        posed = deformed(baked.mesh, bent_pose(baked.mesh.skin, 1.5), {"Belly": 1.0})
        directions = outline_directions(baked.stored, posed).reshape(-1, 3)
        is_shared = (abs(baked.points[:, None] - baked.points) < 1e-6).all(axis=2)
        return np.linalg.norm(directions[:, None] - directions, axis=2)[is_shared].max()

    exact = Baked(tmp_path)
    assert widest_crack(exact) < 1e-5 and not exact.failures()
    assert widest_crack(Baked(tmp_path, outline_tangents=False)) > 0.1
    bumpy = node_material(lambda nodes: nodes.value("BsdfDiffuse", None, None, nodes.value("NormalMap")))
    for mesh in bpy.data.meshes:
        mesh.materials.clear()
        mesh.materials.append(bumpy)
    mapped = Baked(tmp_path).mesh
    assert abs(np.sum(mapped.tangents[..., :3] * mapped.normals, axis=-1)).max() < 1e-4


@pytest.mark.parametrize(("distance", "pixels"), [(0.25, 6), (1, 3), (4, 3), (10, 1.5)])
def test_the_width_follows_the_distance(distance, pixels):
    """A model 2 units high, on an object scaled by 3, through a lens that sees as far as it is high."""
    camera = {f"view_{name}": axis / 3 for name, axis in zip("xyz", np.eye(3), strict=True)}
    camera |= {"eye": (0, 0, distance, 1), "lens": (0.5, 0.5, 0.1, 100)}
    frame = {"normal": (0, 0, 1), "tangent": (1, 0, 0), "bitangent": (0, 1, 0), "outline_normal": (0, 0.8, 0.6)}
    line = {"outline_height": 2, "outline_width": 3, "outline_range": (0.25, 2.5), "outline_depth": 0}
    moved = evaluate(outline_vertex, camera | frame | line | {"position": (0, 0, 0), "vertex_alpha": [1, 0.5]})
    assert moved["result"] * 1080 / distance == pytest.approx(np.array([(0, pixels, 0), (0, pixels / 2, 0)]))


def test_the_line_thins_at_eyes_and_at_a_faces_holes_and_creases(tmp_path):
    head = ball("머리 얼굴", 1)
    ball("Eye.L", 0.1, (0.4, -0.9, 0.2), 8)
    shape = bmesh.new()
    shape.from_mesh(head.data)
    hole, dent = np.array([-0.4, -0.9, 0.2]), np.array([0, -0.9, -0.45])
    bmesh.ops.delete(shape, geom=[each for each in shape.verts if np.linalg.norm(each.co[:] - hole) < 0.15])
    min(shape.verts, key=lambda each: np.linalg.norm(each.co[:] - dent)).co *= 0.7
    bmesh.ops.delete(shape, geom=[each for each in shape.verts if each.co.y > 0.3])  # The jaw's border keeps its line.
    shape.to_mesh(head.data)
    baked = Baked(tmp_path, feature_width=0.2)
    away = np.linalg.norm(baked.points[:, None] - [(0.4, -0.9, 0.2), hole, dent], axis=2)
    assert [baked.mask[each < 0.3].min() for each in away.T] == pytest.approx([0.2] * 3)
    assert baked.mask[away.min(axis=1) > 0.5].min() == 1 and ((baked.mask > 0.3) & (baked.mask < 0.9)).any()
    assert Baked(tmp_path, face_parts="none", eye_parts="none").mask.min() == 1


@pytest.mark.parametrize("cuts", [0, 3])
def test_the_line_thins_at_the_tips_of_hair_however_fine_its_mesh(tmp_path, cuts):
    ball("Hair", 1, segments=16)
    for x in (-0.6, 0.6):
        bpy.ops.mesh.primitive_cone_add(vertices=6, radius1=0.004, radius2=0.25, depth=1, location=(x, 0, -1.4))
        bpy.context.object.name = "Hair lock" if x < 0 else "Horn"
        finer = bpy.context.object.modifiers.new("Finer", "SUBSURF")
        finer.subdivision_type, finer.render_levels = "SIMPLE", cuts
    baked = Baked(tmp_path)
    is_tip = (baked.points[:, 2] < -1.89) & (baked.points[:, 0] < 0)
    assert baked.mask[is_tip].max() < 0.2 and baked.bake.metrics["pointed_locks"] == 1
    assert baked.mask[(baked.points[:, 2] > -1.3) | (baked.points[:, 0] > 0)].min() == 1


def test_a_painted_group_scales_the_width_and_its_change_makes_the_bake_stale(tmp_path):
    _, body, _ = rigs.figure(scale=(-1, 1, 1))
    group = body.vertex_groups.new(name="Line")
    group.add(range(4), 0.25, "REPLACE")
    baked = Baked(tmp_path, painted_width="Line")
    heights = baked.points[:, 2]
    assert set(baked.mask[heights < 0.1]) == {0.25} and set(baked.mask[heights > 2.1]) == {1}
    assert not baked.mask[abs(heights - 1) < 0.8].any() and not baked.failures()
    group.add([9], 1, "REPLACE")
    assert baked.failures() == ["source"]
    with pytest.raises(InputError, match="Did you mean 'Line'"):
        Baked(tmp_path, painted_width="Lime")


@pytest.mark.parametrize("target", ["godot", "unity"])
def test_the_sources_colours_stay_and_their_alpha_moves(tmp_path, target):
    item = build.cube()
    colors = np.column_stack([meshes.positions(item.data) * 0.5 + 0.5, meshes.positions(item.data)[:, 0] * 0.2 + 0.4])
    meshes.write(item.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT").data, "color", colors)
    baked = Baked(tmp_path, target=target)
    (found,) = baked.mesh.colors.values()
    assert found.reshape(-1, 4)[:, :3] == pytest.approx(baked.points * 0.5 + 0.5, abs=1e-3)
    assert baked.data["source_alpha"] == pytest.approx(baked.points[:, 0] * 0.2 + 0.4, abs=1e-5)
    assert baked.mask.min() == 1 and not baked.failures()


def test_the_same_character_in_any_pose_gives_the_same_files(tmp_path):
    rig, _, _ = rigs.figure()
    first = build.snapshot(Baked(tmp_path / "a").bake.folder)
    rigs.bend(rig)
    assert build.snapshot(Baked(tmp_path / "b").bake.folder) == first


@pytest.mark.slow
def test_a_bake_and_an_imported_file_keep_their_skin_as_sources(tmp_path):
    rigs.figure()
    first = Baked(tmp_path).bake
    for source in (first, first.files["mesh"].path):
        again = api.bake("toon-mesh", source, out=tmp_path, name="again", target="unreal")
        assert (again.metrics["bones"], again.metrics["shape_keys"]) == (3, 1)


def test_the_gaps_finding_sees_a_hull_that_splits(tmp_path):
    rigs.figure()
    baked = Baked(tmp_path)
    mesh, path = baked.stored.baked.meshes["mesh"], baked.bake.files["mesh"].path
    first, second, third = mesh.uvs.values()
    own_normals = {"a": first, "b": 0 * second + (0, 1), "c": np.dstack([0 * third[..., 0] + 1, third[..., 1]])}
    write_glb(path, replace(mesh, uvs=own_normals), "Damaged", Glb.read(path))
    build.mend_hashes(baked.bake.folder)
    assert baked.failures() == ["normals", "gaps"]


def test_the_preview_follows_the_users_armature(tmp_path):
    rig, _, _ = rigs.figure(location=(1, 0, 0), scale=(2, 2, 2))
    bake = api.bake("toon-mesh", rig, out=tmp_path)
    shown = [each for each in show_bake(bake.job, bake.folder, 0.0).objects if each.type == "MESH"]
    hull = next(each for each in shown if "outline" in each.name).data
    corners = meshes.positions(hull)[meshes.corner_vertices(hull)]
    outwards = np.sum(meshes.read(hull.corner_normals, "vector", 3) * corners * (1, 1, 0), axis=1)
    assert outwards[corners[:, 2] < 2].min() > 0.15 and hull.materials[0].use_backface_culling
    assert cone_volumes(meshes.triangle_corners(hull).reshape(-1, 3, 3)).sum() < 0, "EEVEE culls only back faces."
    rigs.bend(rig)
    for each in shown:
        each.hide_render = True
    wanted = rigs.shown_points()
    for each in bpy.context.scene.objects:
        each.hide_render = each not in shown
    found = rigs.shown_points()
    shift = found.min(axis=0) - wanted.min(axis=0)
    assert len(shown) == 2 and shift[0] > 1 and rigs.distance(found - shift, wanted) < 0.02


@pytest.mark.parametrize("target", ["gltf", "unity"])
def test_godette(assets, tmp_path, target):
    bake = api.bake("toon-mesh", assets / "props" / "godette.blend", out=tmp_path, target=target)
    assert api.check(bake).passed and bake.metrics["bones"] == 58 and 0.02 < bake.metrics["thinned"] < 0.3


@pytest.mark.slow
def test_eevee_draws_a_line_of_the_set_width(tmp_path):
    ball("Ball", 1).data.shade_smooth()
    picture, blend = api.preview(Baked(tmp_path, outline_width=8).bake, tmp_path / "seen")
    row = read_image(picture)[preview.HEIGHT // 2, preview.WIDTH // 3 : 2 * preview.WIDTH // 3]
    wanted = 8 * preview.SHEET_ZOOM * preview.HEIGHT / 1080
    assert (row[:, :3].max(axis=1) < 120).sum() == pytest.approx(2 * wanted, abs=3) and blend.exists()
