"""Cutting what users bring into Voronoi shards."""

import bpy
import numpy as np
import pytest
from build import cube, image, linked, node_material, principled, wall
from shattering import (
    active,
    as_bmeshes,
    baked,
    ball,
    cut,
    prism,
    rebuilt,
    replays,
    shells,
    torus,
    volumes,
    window_wall,
)

from bakehouse import api
from bakehouse.bakers.fracture.columns import Columns
from bakehouse.bakers.fracture.cutting import cut as cut_solid
from bakehouse.bakers.fracture.solid import Solid
from bakehouse.core.errors import InputError
from bakehouse.core.mesh import Mesh, area_vectors
from bakehouse.core.vertex_data import unpacked
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes

COMB = [(0, 0), (5, 0), (5, 4), (4, 4), (4, 1), (3, 1), (3, 4), (2, 4), (2, 1), (1, 1), (1, 4), (0, 4)]


def split(item):
    item.modifiers.new("Split", "EDGE_SPLIT").split_angle = 0
    return item


def hollow():
    made = cube(size=2)
    made.modifiers.new("Shell", "SOLIDIFY").thickness = 0.2
    made.modifiers["Shell"].use_even_offset = True
    return made


def mirrored():
    made = cube(rotation=(0.3, 0.2, 1), location=(900, -400, 30))
    made.scale = -2, 1, 0.5
    return made


def with_t_junction():
    made = cube()
    points = [*meshes.positions(made.data).tolist(), (-0.5, -0.5, 0.1)]
    faces = [list(each.vertices) for each in made.data.polygons]
    faces[0].insert(1, 8)
    made.data = bpy.data.meshes.new("T")
    made.data.from_pydata([*points, (5, 5, 5)], [(0, 9)], faces)
    return made


SOLIDS = {
    "cube": (cube, 1),
    "comb": (lambda: prism(COMB), 14 * 0.3),
    "window": (window_wall, 5 * 0.3),
    "torus": (torus, 20 * np.sin(np.pi / 10) * 4 * np.sin(np.pi / 4) / 16),
    "hollow": (hollow, 8 - 1.6**3),
    "split seams": (lambda: split(cube()), 1),
    "mirrored and far away": (mirrored, 1),
    "inside out": (lambda: rebuilt(cube(), lambda faces: [each[::-1] for each in faces]), 1),
    "one face flipped": (lambda: rebuilt(cube(), lambda faces: [faces[0][::-1], *faces[1:]]), 1),
    "doubled": (lambda: rebuilt(cube(), lambda faces: faces * 2), 1),
    "back to back": (lambda: rebuilt(cube(), lambda faces: faces + [each[:1] + each[:0:-1] for each in faces]), 1),
    "T junction and a loose edge": (with_t_junction, 1),
    "apart": (lambda: [cube(), cube(location=(3, 0, 0), size=0.5)], 1.125),
    "touching": (lambda: [cube(), cube(location=(1, 0, 0))], 2),
    "overlapping": (lambda: [cube(), cube(location=(0.5, 0.5, 0.25))], 2 - 0.1875),
    "nested": (lambda: [cube(), cube(size=0.5)], 1),
}


@pytest.mark.parametrize("name", SOLIDS)
def test_shards_are_closed_connected_and_fill_the_solid(name, tmp_path):
    make, volume = SOLIDS[name]
    shards = cut(tmp_path, make())
    assert volumes(shards).min() > 0 and volumes(shards).sum() == pytest.approx(volume, rel=1e-4)
    assert len(volumes(shards)) >= 12
    for each in as_bmeshes(shards):
        assert shells(each) == 1 and not any(edge.is_boundary for edge in each.edges)


def solid_of(item):
    triangles = meshes.read(item.data.loop_triangles, "vertices", 3, np.int32).astype(int)
    points = meshes.positions(item.data).astype(float)
    return Solid(Mesh(points, triangles, slots=np.zeros(len(triangles), int)), np.zeros(len(triangles), int))


@pytest.mark.parametrize("seed", range(4))
def test_every_point_of_the_solid_is_in_one_shard_of_its_nearest_site(seed):
    random, solid = np.random.default_rng(seed), solid_of(torus(minor_radius=0.45))
    sites, points = random.uniform(-1.3, 1.3, (5 + 12 * seed, 3)), random.uniform(-1.5, 1.5, (3000, 3)) * (1, 1, 0.3)
    pieces, holders = cut_solid(solid, sites), np.zeros(len(points))
    nearest = np.linalg.norm(points[:, None] - sites, axis=-1).argmin(axis=1)
    for shard, cell in enumerate(pieces.cells):
        inside = Columns(pieces.mesh.positions, pieces.mesh.triangles[pieces.of_triangle == shard]).windings(points)
        assert (nearest[inside != 0] == cell).all()
        holders += inside
    tube = np.hypot(np.hypot(*points.T[:2]) - 1, points[:, 2])
    assert (holders[tube < 0.38] == 1).all() and not holders[tube > 0.47].any()


def test_a_cell_that_falls_into_pieces_gives_a_shard_for_each():
    pieces = cut_solid(solid_of(prism(COMB)), np.array([(2.4, 0.15, 0.5), (2.41, 0.151, 3.6)]))
    assert pieces.cells.tolist() == [0, 1, 1, 1] and len(pieces.contacts) == 3


def test_a_hollow_that_no_cut_reaches_stays_in_its_shard(tmp_path):
    bubble = rebuilt(cube(size=0.02, location=(0.4, 0.4, 0.4)), lambda faces: [each[::-1] for each in faces])
    shards = cut(tmp_path, [cube(), bubble], shards=2)
    assert sorted(map(shells, as_bmeshes(shards))) == [1, 2]
    assert volumes(shards).sum() == pytest.approx(1 - 0.02**3, abs=1e-6)


def dressed_cube():
    """Its UVs, colours and normals are known functions of the place."""
    made = cube(material=principled((1, 0, 0)))
    made.data.materials.append(principled((0, 1, 0)))
    made.data.materials[0].name, made.data.materials[1].name = "Side", "위 <top>"
    made.data.polygons[5].material_index = 1
    places = meshes.positions(made.data)[meshes.corner_vertices(made.data)]
    meshes.write(made.data.uv_layers[0].uv, "vector", places[:, :2] * 3)
    meshes.write(made.data.uv_layers.new(name="Light").uv, "vector", places[:, 1:] + 0.5)
    colors = made.data.color_attributes.new("Paint", "FLOAT_COLOR", "CORNER")
    meshes.write(colors.data, "color", np.column_stack([places + 0.5, np.ones(len(places))]))
    made.data.shade_smooth()
    made.data.normals_split_custom_set_from_vertices(meshes.positions(made.data) / 0.75**0.5)
    return made


@pytest.mark.parametrize("target", ["gltf", "unreal"])
def test_the_outside_keeps_its_layers_and_the_inside_gets_its_own(target, tmp_path):
    mesh = cut(tmp_path, dressed_cube(), target=target, inside_tile=0.5).mesh
    places, (first, second, *_) = mesh.positions[mesh.triangles], mesh.uvs.values()
    is_outer, names = abs(places.mean(axis=1)).max(axis=1) > 0.499999, np.array(mesh.materials)[mesh.slots]
    assert (
        names == np.where(is_outer, np.where(places[..., 2].min(axis=1) > 0.4999, "위 <top>", "Side"), "Inside")
    ).all()
    assert np.allclose(first[is_outer], places[is_outer][..., :2] * 3, atol=1e-5)
    assert np.allclose(second[is_outer], places[is_outer][..., 1:] + 0.5, atol=1e-5)
    assert np.allclose(next(iter(mesh.colors.values()))[is_outer][..., :3], places[is_outer] + 0.5, atol=1e-3)
    assert np.allclose(
        mesh.normals[is_outer], (places / np.linalg.norm(places, axis=-1, keepdims=True))[is_outer], atol=2e-3
    )
    lengths = [np.linalg.norm(np.diff(each[~is_outer], axis=1), axis=-1) for each in (first, places)]
    assert np.allclose(lengths[0] * 0.5, lengths[1], atol=1e-5)


def marks_of(bake):
    stored = read_files(bake)
    return unpacked(stored.baked.meshes["mesh"], bake.channels, stored.target)["edge"]


def test_the_mark_is_one_on_broken_edges_and_fades_over_its_width(tmp_path):
    made = cube()
    made.modifiers.new("Fine", "SUBSURF").subdivision_type = "SIMPLE"
    made.modifiers["Fine"].render_levels = 4
    bake = baked(tmp_path, made, shards=2, motion="none", edge_width=0.2)
    mesh = replays(bake)[0].mesh
    places, is_inside = mesh.positions[mesh.triangles], np.array(mesh.materials)[mesh.slots] == "Inside"
    rim = places[is_inside][abs(places[is_inside]).max(axis=-1) > 0.499999]
    distances = np.linalg.norm(places[:, :, None] - np.unique(rim, axis=0), axis=-1).min(axis=-1)
    assert bake.channels["edge"] == ["color.a"] and (next(iter(mesh.colors.values()))[..., :3] == 1).all()
    assert abs(marks_of(bake) - np.clip(1 - distances / 0.2, 0, 1)).max() < 0.17
    assert (marks_of(bake)[distances == 0] == 1).all()


def test_no_face_of_a_coarse_shard_is_all_edge(tmp_path):
    bake = baked(tmp_path, cube(), shards=10, motion="none")
    areas = np.linalg.norm(area_vectors((mesh := replays(bake)[0].mesh).positions[mesh.triangles]), axis=1)
    assert areas[marks_of(bake).min(axis=1) > 0.99].sum() < 0.005 * areas.sum()


@pytest.mark.parametrize("user", ["colours", "material"])
def test_an_alpha_that_is_in_use_is_kept_and_the_mark_goes_into_uvs(user, tmp_path):
    def cut_out(nodes):
        surface = nodes.add("BsdfPrincipled")
        nodes.feed(surface.inputs["Alpha"], nodes.add("TexImage", image=image(np.ones((2, 2, 4)))).outputs["Alpha"])
        return surface.outputs[0]

    made = cube(material=node_material(cut_out) if user == "material" else None)
    if user == "colours":
        meshes.write(
            made.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT").data, "color", np.full((8, 4), 0.5)
        )
    bake = baked(tmp_path, made, shards=4, motion="none")
    assert bake.channels["edge"] == ["uv1.x"]
    assert all(set(each[..., 3].round(4).ravel()) == {0.5, 1} for each in replays(bake)[0].mesh.colors.values())


def test_an_object_lends_the_inside_material(tmp_path):
    lender = cube("Lender", principled((0, 0, 1)), location=(5, 0, 0))
    lender.data.materials[0].name = "Marble"
    bake = baked(tmp_path, cube(), inside=lender, shards=3, motion="none")
    assert "Marble" in replays(bake)[0].mesh.materials and volumes(replays(bake)[0]).sum() == pytest.approx(1)
    lender.data.materials[0].node_tree.nodes["Principled BSDF"].inputs[0].default_value = (1, 0, 0, 1)
    assert not api.check(bake).passed
    lender.data.materials.clear()
    with pytest.raises(InputError, match="'Lender', which has no material"):
        baked(tmp_path, cube(), inside=lender)


def test_shards_are_smaller_near_the_impact(tmp_path):
    made = cube(scale=(4, 0.3, 2))
    for focus, least, most in ((0, 0.6, 1.6), (1, 3, 100)):
        shards = cut(tmp_path, made, shards=60, focus=focus, impact=(0, 0, 0.5))
        is_near = np.bincount(shards.owners, shards.pivots[:, 0]) < 0
        assert least < is_near.sum() / (~is_near).sum() < most


def test_rounding_leans_only_the_shards_own_normals(tmp_path):
    for replay in replays(baked(tmp_path, cube(), shards=6, frames=8, rounding=0.5)):
        faces = area_vectors(replay.mesh.positions[replay.mesh.triangles])
        faces /= np.linalg.norm(faces, axis=1, keepdims=True)
        assert np.percentile((replay.posed(0).normals * faces[:, None]).sum(axis=-1), 2) > 0.9999
        assert np.percentile((replay.own_normals * faces[:, None]).sum(axis=-1), 30) < 0.97


def without(faces_at, item):
    return rebuilt(item, lambda faces: [each for index, each in enumerate(faces) if index != faces_at])


BOTTOM, TOP = 4, 5


def test_a_hole_that_shows_only_backs_gets_a_lid(tmp_path):
    assert volumes(cut(tmp_path, without(BOTTOM, cube()))).sum() == pytest.approx(1, rel=1e-5)


@pytest.mark.parametrize("is_pit", [False, True])
def test_a_vessel_of_one_wall_stays_open_unless_all_holes_are_to_be_closed(is_pit, tmp_path):
    made = rebuilt(without(TOP, cube()), lambda faces: [each[:: -1 if is_pit else 1] for each in faces])
    shards = cut(tmp_path, made)
    windings = Columns(shards.mesh.positions, shards.mesh.triangles).windings(np.array([(0, 0, 0), (0, 0, 0.49)]))
    assert not windings.any() and 0.03 < volumes(shards).sum() < 0.08
    assert volumes(cut(tmp_path, made, close_holes=True)).sum() == pytest.approx(1, rel=1e-5)


def test_a_flat_sheet_beside_a_solid_is_kept_in_its_own_material(tmp_path):
    sign = rebuilt(cube("Sign", location=(0, 0, 1), size=0.8), lambda faces: faces[:1])
    sign.data.materials.append(principled((1, 0, 0)))
    sign.data.materials[0].name = "Paint"
    mesh = cut(tmp_path, [cube(), sign]).mesh
    vectors = area_vectors(mesh.positions[mesh.triangles[np.array(mesh.materials)[mesh.slots] == "Paint"]])
    assert vectors[:, 0].clip(0).sum() == pytest.approx(0.64, rel=1e-3) == -vectors[:, 0].clip(None, 0).sum()


def test_the_check_finds_the_faces_of_long_thin_bars(tmp_path):
    bars = [cube(scale=(4, 0.01, 0.01), rotation=(0.5, 0, turn)) for turn in (0.3, 1.5)]
    assert volumes(cut(tmp_path, bars)).sum() == pytest.approx(8e-4, rel=0.01)


def test_a_pipe_gets_a_ring_for_a_lid(tmp_path):
    bpy.ops.mesh.primitive_cylinder_add(vertices=4, end_fill_type="NOTHING")
    active().modifiers.new("Wall", "SOLIDIFY").use_rim = False
    active().modifiers["Wall"].thickness = 0.5
    shards = cut(tmp_path, active())
    assert volumes(shards).sum() == pytest.approx(2 * (2 - 0.5), rel=1e-3)
    assert abs(shards.mesh.positions[shards.mesh.triangles].mean(axis=1)[:, :2]).sum(axis=1).min() > 0.499


@pytest.mark.parametrize(
    ("make", "settings", "words"),
    [
        (wall, {}, "is open and flat"),
        (wall, {"close_holes": True}, "encloses no volume"),
        (lambda: linked("Nothing", None), {}, "no faces"),
        (lambda: cube(scale=(1e-30, 0, 0)), {"close_holes": True}, "no size|encloses no volume"),
        (cube, {"shards": 1}, "--shards 1"),
        (cube, {"shards": 5000}, "out of range"),
        (cube, {"shards": 5, "pieces": "objects"}, "cuts nothing"),
        (cube, {"shards": 5, "motion": "animation"}, "there already"),
        (cube, {"motion": "animation"}, "Nothing moves"),
        (ball, {"shards": 4096, "frames": 4000}, "--export bones|in all"),
    ],
)
def test_bad_input_is_refused_with_the_cause(make, settings, words, tmp_path):
    with pytest.raises(InputError, match=words):
        api.bake("fracture", make(), out=tmp_path, **settings)
