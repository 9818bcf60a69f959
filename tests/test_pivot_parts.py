"""Parts, parents, pivots and axes, against plants whose truth is known."""

from dataclasses import replace

import bmesh
import bpy
import numpy as np
import pytest
from build import cube, empty, linked
from generated_fields import field
from generated_trees import generated_tree, scores
from mathutils import Euler, Matrix
from plants import FORKS, baked, blades, failures, from_faces, nearest, rod, sapling, welded_tree

from bakehouse.bakers.common.plants import supports
from bakehouse.bakers.common.plants.finding import found_skeleton
from bakehouse.core.arrays import distinct_rows, normalized
from bakehouse.core.groups import connected, depths
from bakehouse.core.mesh import Mesh


def found(mesh):
    return found_skeleton(mesh, np.zeros(len(mesh.triangles), int), np.zeros((1, 3))).ordered()


def scored(tree, skeleton):
    return scores(tree, skeleton.of_triangle, skeleton.parents, skeleton.pivots, skeleton.axes)


@pytest.mark.parametrize(
    ("options", "least"),
    [({}, 0.995), ({"uvs": False, "closed": True, "bend": 0.9}, 0.99), ({"gap": 0.01}, 0.98)],
    ids=["plain", "closed and curved", "gaps"],
)
def test_a_tree_of_five_thousand_parts(options, least):
    tree = generated_tree(7, **options)
    skeleton = found(tree.mesh)
    score = scored(tree, skeleton)
    assert (skeleton.count, (skeleton.levels == 0).sum()) == (5000, 1)
    assert score["parents"] > least and score["leaf axis"] < 3
    assert score["branch"] < 2.5 and score["twig"] < 1 and score["leaf"] < 0.5


@pytest.mark.parametrize("seed", range(4))
def test_turning_scaling_and_reordering_change_nothing_else(seed):
    tree, random = generated_tree(seed, (6, 30, 150)), np.random.default_rng(seed)
    matrix = np.array(Matrix.Rotation(random.uniform(0, 7), 3, "Z")) * 10 ** random.uniform(-2, 2)
    order = random.permutation(len(tree.of_triangle))
    moved = tree.mesh.transformed(matrix)
    first, second = (
        found(tree.mesh),
        found(replace(moved, triangles=moved.triangles[order], uvs={"UV": moved.uvs["UVMap"][order]})),
    )
    for points in (lambda each: each.pivots, lambda each: each.pivots[each.parents]):
        expected = points(first)[first.of_triangle[order]]
        np.testing.assert_allclose(points(second)[second.of_triangle] @ np.linalg.inv(matrix), expected, atol=1e-4)


def test_files_as_they_really_are_give_the_clean_result(tmp_path):
    """Split, doubled, with faces of no area and loose edges, inside out, mirrored, in centimetres and far off."""
    source, tree = sapling()
    clean = baked(source, tmp_path, name="clean")[2]
    editor = bmesh.new()
    editor.from_mesh(source.data)
    bmesh.ops.duplicate(editor, geom=editor.faces[:30])
    edge = next(iter(editor.edges))
    editor.faces.new([*edge.verts, editor.verts.new(edge.verts[0].co)])
    bmesh.ops.split_edges(editor, edges=editor.edges[:])
    editor.edges.new([editor.verts.new((0, 0, -5)), editor.verts.new((9, 9, 9))])
    stretch = Matrix.LocRotScale(None, Euler((0.3, 1, 2)), (-50, 100, 200))
    editor.transform(stretch.inverted() @ Matrix.Scale(100, 4))
    editor.to_mesh(source.data)
    source.matrix_world = Matrix.Translation((40_000, -9000, 700)) @ stretch
    bpy.context.scene.unit_settings.scale_length = 0.01
    bake, _, messy = baked(source, tmp_path, name="messy")
    assert messy.count == clean.count == len(tree.parents) and not failures(bake)
    matches = [nearest(clean, pivot) for pivot in messy.pivots]
    np.testing.assert_allclose(messy.pivots, clean.pivots[matches], atol=0.01)
    np.testing.assert_allclose(messy.pivots[messy.parents], clean.pivots[clean.parents[matches]], atol=0.01)


def test_a_welded_skin_is_split_at_its_forks(tmp_path):
    source = welded_tree()
    leaf = from_faces(
        "Leaf",
        np.array([(0, 0, -0.03), (0, 0, 0.03), (0, 0.2, 0.03), (0, 0.2, -0.03)]) + (0.88, 0.64, 1.99),
        [(0, 1, 2, 3)],
    )
    bake, _, skeleton = baked([source, leaf], tmp_path, origin="world")
    low, high, twig = (nearest(skeleton, start) for start, _ in FORKS.values())
    assert np.bincount(skeleton.levels).tolist() == [1, 2, 1, 1] and not failures(bake)
    assert skeleton.parents[[low, high, twig, -1]].tolist() == [0, 0, low, twig]
    assert np.linalg.norm(skeleton.pivots[0]) < 0.05 and skeleton.axes[0, 2] > 0.99
    for element, (start, end) in zip((low, high, twig), FORKS.values(), strict=True):
        offset, along = skeleton.pivots[element] - start, normalized(np.subtract(end, start))
        assert 0 < offset @ along < 0.5 and np.linalg.norm(np.cross(offset, along)) < 0.06
        assert skeleton.axes[element] @ along > 0.95


def test_floating_cards_hinge_where_their_texture_has_its_stalk(tmp_path):
    """Square, and so far off and so turned that another side is often the nearest."""
    random, count = np.random.default_rng(0), 60
    angles = random.uniform(0, 7, count)
    outward = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    hinges = outward * 0.25 + (0, 0, 1) * random.uniform(2, 4.5, (count, 1))
    along = outward + random.normal(size=(count, 3)) * 0.6
    along *= 0.5 / np.linalg.norm(along, axis=1, keepdims=True)
    across = np.cross(along, random.normal(size=(count, 3)))
    across *= 0.25 / np.linalg.norm(across, axis=1, keepdims=True)
    corners = np.stack([hinges - across, hinges + across, hinges + across + along, hinges - across + along], axis=1)
    cards = from_faces("Cards", corners.reshape(-1, 3), np.arange(4 * count).reshape(-1, 4))
    cards.data.uv_layers.new()
    skeleton = baked([rod("Trunk", (0, 0, 0), (0, 0, 1), 5, radius=0.05), cards], tmp_path, origin="world")[2]
    assert skeleton.parents.tolist() == [0] * (count + 1)
    assert np.mean([np.linalg.norm(skeleton.pivots - hinge, axis=1).min() < 0.01 for hinge in hinges]) > 0.9


def test_each_plant_is_one_tree(tmp_path):
    (first, _), (second, _) = sapling(1), sapling(2, "Other")
    second.location = (12, 0, 0)
    roots = np.random.default_rng(0).uniform((1, -2, 0), (10, 2, 0), (30, 3))
    bake, _, skeleton = baked([first, second, blades(roots)], tmp_path, origin="world")
    assert np.bincount(skeleton.levels).tolist() == [32, 8, 24, 80] and bake.metrics["plants"] == 32
    assert ((skeleton.pivots[:, 0] > 6) == (skeleton.pivots[skeleton.parents, 0] > 6)).all()


def test_blades_on_a_hillside_stand_on_their_own(tmp_path):
    roots = np.random.default_rng(0).uniform(0, 5, (400, 3))
    roots[:, 2] = 0.5 * roots[:, 0] + 0.2 * np.sin(roots[:, 1])
    skeleton = baked(blades(roots), tmp_path)[2]
    assert skeleton.count == 400 and not skeleton.levels.any()
    assert max(np.linalg.norm(skeleton.pivots - root, axis=1).min() for root in roots) < 0.005


def test_a_pot_and_the_ground_stay_still(tmp_path):
    ground = from_faces("Ground", [(-3, -3, 0), (3, -3, 0), (3, 3, 0), (-3, 3, 0)], [(0, 1, 2, 3)])
    source = [ground, cube("Pot", size=0.4, location=(0, 0, 0.2)), rod("Stem", (0, 0, 0.2), (0, 0, 1), 1.5)]
    bake, stored, skeleton = baked(source, tmp_path, origin="world")
    moving = stored.mesh_in_blender("mesh").positions[stored.baked.meshes["mesh"].triangles][~skeleton.is_held]
    assert abs(moving[:, :2]).max() < 0.03 and moving[:, 2].max() == pytest.approx(1.7) and not failures(bake)


def test_a_rolling_ground_and_a_hollow_pot_stay_still(tmp_path):
    bpy.ops.mesh.primitive_grid_add(size=6)
    ground = bpy.context.view_layer.objects.active
    for vertex in ground.data.vertices:
        vertex.co.z = 0.3 * np.sin(vertex.co.x)
    bpy.ops.mesh.primitive_cylinder_add(radius=0.2, depth=0.4, end_fill_type="NOTHING", location=(0, 0, 0.2))
    bpy.context.view_layer.objects.active.modifiers.new("Wall", "SOLIDIFY")
    rod("Stem", (0, 0, 0.3), (0, 0, 1), 1.5)
    assert sorted(baked(bpy.context.scene.collection, tmp_path)[2].is_still) == [False, True, True]


def test_the_trunk_is_the_root_although_a_branch_hangs_below_its_foot(tmp_path):
    trunk = rod("Trunk", (0, 0, 0), (0, 0, 1), 6, radius=0.2)
    low = rod("Low", (0.1, 0, 1), (0.6, 0, -0.8), 4, radius=0.05)
    twig = rod("Twig", (2.2, 0, -1.8), (0, 0.6, -0.8), 1, radius=0.01)
    skeleton = baked([trunk, low, twig], tmp_path, origin="world")[2]
    np.testing.assert_allclose(skeleton.pivots, [(0, 0, 0), (0.1, 0, 1), (2.2, 0, -1.8)], atol=0.005)
    assert skeleton.parents.tolist() == [0, 0, 1]


def test_trees_on_a_slope_do_not_hang_from_each_other(tmp_path):
    trees = [sapling(seed, f"Tree {seed}")[0] for seed in range(3)]
    for index, tree in enumerate(trees):
        tree.location, tree.scale = (7 * index, 0, 2 * index), (1 - 0.2 * index,) * 3
    assert np.bincount(baked(trees, tmp_path)[2].levels).tolist() == [3, 12, 36, 120]


@pytest.mark.parametrize("as_cards", [False, True])
def test_a_willows_strands_hang_from_their_branch(tmp_path, as_cards):
    wood = [rod("Trunk", (0, 0, 0), (0, 0, 1), 4, radius=0.2), rod("Bough", (0, 0, 3.5), (1, 0, 0), 3, radius=0.06)]
    tops = [(x, 0, 3.46) for x in np.linspace(0.8, 2.8, 6)]
    outline = np.array([(0, -0.1, 0), (0, 0.1, 0), (0, 0.1, -3.3), (0, -0.1, -3.3)])
    for top in tops:
        wood.append(
            from_faces("Strand", outline + top, [(0, 1, 2, 3)])
            if as_cards
            else rod("Strand", top, (0, 0, -1), 3.3, radius=0.01)
        )
    skeleton = baked(wood, tmp_path, origin="world")[2]
    np.testing.assert_allclose(skeleton.pivots[2:], tops, atol=0.005)
    assert skeleton.parents.tolist() == [0, 0] + [1] * 6


def test_a_plant_that_is_doubled_back_to_back(tmp_path):
    source, tree = sapling()
    triangles = np.concatenate([tree.mesh.triangles, tree.mesh.triangles[:, ::-1] + len(tree.mesh.positions)])
    bake, _, skeleton = baked(from_faces("Doubled", np.tile(tree.mesh.positions, (2, 1)), triangles), tmp_path)
    assert skeleton.parents.tolist() == baked(source, tmp_path, name="single")[2].parents.tolist() and not failures(
        bake
    )


@pytest.mark.parametrize("storage", ["textures", "uvs"])
def test_crossed_cards_stand_on_their_lower_edge(tmp_path, storage):
    roots = np.column_stack([*np.divmod(np.arange(25), 5), np.zeros(25)])
    outline = np.array([(-0.3, 0, 0), (0.3, 0, 0), (0.3, 0, 0.4), (-0.3, 0, 0.4)])
    corners = roots[:, None] + np.concatenate([outline, outline[:, [1, 0, 2]]])
    bake, stored, skeleton = baked(
        from_faces("Tufts", corners.reshape(-1, 3), np.arange(200).reshape(-1, 4)), tmp_path, storage=storage
    )
    mesh = stored.mesh_in_blender("mesh")
    assert max(np.linalg.norm(roots - pivot, axis=1).min() for pivot in skeleton.pivots) < 0.005 and not failures(bake)
    assert (skeleton.is_held == (mesh.positions[mesh.triangles, 2] < 0.01)).all()
    assert bake.metrics["plants"] == (25 if storage == "textures" else 50)


def test_the_joints_of_a_cane_are_one_element(tmp_path):
    cane = [rod("Joint", (0, 0, 0.5 * index), (0, 0, 1), 0.505, radius=0.03) for index in range(6)]
    skeleton = baked([*cane, rod("Shoot", (0.02, 0, 2.7), (0.8, 0, 0.6), 0.5, radius=0.005)], tmp_path)[2]
    assert np.bincount(skeleton.of_triangle).tolist() == [240, 40] and skeleton.parents.tolist() == [0, 0]


def test_leaves_hang_from_a_branch_that_is_a_card(tmp_path):
    outline = np.array([(0, 0, -0.5), (0, 0, 0.5), (1, 0, 0.5), (1, 0, -0.5)])
    leaves = [
        from_faces("Leaf", outline[:, [1, 0, 2]] * (0, 0.3, 0.15) + (x, 0, 3), [(0, 1, 2, 3)]) for x in (1, 1.5, 2)
    ]
    bough = from_faces("Bough", outline * (2.5, 0, 0.2) + (0.05, 0, 3), [(0, 1, 2, 3)])
    assert baked([rod("Trunk", (0, 0, 0), (0, 0, 1), 5, radius=0.1), bough, *leaves], tmp_path)[2].parents.tolist() == [
        0,
        0,
        1,
        1,
        1,
    ]


def test_in_uvs_a_flower_waves_with_the_grass(tmp_path):
    petal = from_faces("Petal", [(0, 0, 0.6), (0.05, 0.02, 0.62), (0.05, -0.02, 0.62)], [(0, 1, 2)])
    source = [rod("Stalk", (0, 0, 0), (0, 0, 1), 0.6, radius=0.004), petal, blades([(0.3, 0, 0), (0.5, 0, 0)])]
    skeleton = baked(source, tmp_path, storage="uvs")[2]
    assert skeleton.count == 3 and not skeleton.is_still.any()


def test_a_crown_that_is_one_child_is_no_deliberate_hierarchy(tmp_path):
    trunk = rod("Trunk", (0, 0, 0), (0, 0, 1), 2, radius=0.05)
    crown = blades([(0.04, 0, height) for height in np.linspace(0, 0.9, 10)], 0.3, name="Crown")
    bpy.context.view_layer.update()
    crown.parent, crown.matrix_parent_inverse, crown.location = trunk, trunk.matrix_world.inverted(), (0, 0, 1)
    assert baked(trunk, tmp_path)[2].count == 11


def test_each_instance_is_an_element_and_keeps_its_origin(tmp_path):
    """The leaves lie along the stem, so their shape cannot tell which end is attached."""
    stem = rod("Stem", (0, 0, 0), (0, 0, 1), 3)
    leaf = from_faces("Leaf", [(-0.04, 0, 0), (0.04, 0, 0), (0.04, 0, -0.3), (-0.04, 0, -0.3)], [(0, 1, 2, 3)])
    sprig = bpy.data.collections.new("Sprig")
    sprig.objects.link(leaf)
    bpy.context.scene.collection.objects.unlink(leaf)
    places = [(0, 0.03, height) for height in (1, 1.3, 1.6)]  # Each one's tip touches the next one's base.
    for place in places:
        empty("Instance", instance_type="COLLECTION", instance_collection=sprig, location=place, parent=None)
    skeleton = baked(bpy.context.scene.collection, tmp_path, origin="world")[2]
    np.testing.assert_allclose(skeleton.pivots, [stem.location, *places], atol=2e-3)
    assert skeleton.parents.tolist() == [0] * 4 and (skeleton.axes[1:, 2] < -0.99).all()


def crossed_rods():
    """The twig is parented to a branch that it does not touch, which no search would find."""
    trunk = rod("Trunk", (0, 0, 0), (0, 0, 1), 4, radius=0.1)
    left, right = (rod(name, (0, 0, 2), (x, 0, 0.6), 2, trunk, 0.04) for name, x in (("Left", -0.8), ("Right", 0.8)))
    return trunk, left, right, rod("Twig", (0.8, 0, 2.6), (0, 1, 0), 0.6, left, 0.01)


def test_auto_keeps_a_deliberate_hierarchy_and_mends_only_an_axis_that_is_not(tmp_path):
    trunk, _, right, _ = crossed_rods()
    right.data.transform(Matrix.Rotation(np.pi / 2, 4, "Z"))
    right.matrix_world @= Matrix.Rotation(-np.pi / 2, 4, "Z")
    for hierarchy, axis in (("auto", (0.8, 0, 0.6)), ("objects", right.matrix_world.col[0][:3])):
        bake, _, skeleton = baked(trunk, tmp_path, hierarchy=hierarchy)
        assert skeleton.axes[skeleton.parents[-1]] == pytest.approx((-0.8, 0, 0.6), abs=0.01)
        assert abs(skeleton.axes - axis).max(axis=1).min() < 0.01 and not failures(bake)


def test_auto_ignores_a_hierarchy_whose_origins_were_applied(tmp_path):
    rods = crossed_rods()
    bpy.context.view_layer.update()
    for each in rods:
        each.data.transform(each.matrix_world)
    for each in rods:
        each.matrix_basis = Matrix()
    skeleton = baked(rods[0], tmp_path)[2]
    assert skeleton.pivots[-1] == pytest.approx((0.8, 0, 2.6), abs=0.005)
    assert skeleton.axes[skeleton.parents[-1]] == pytest.approx((0.8, 0, 0.6), abs=0.01)


def test_flat_gives_no_parents_and_keeps_the_pivots(tmp_path):
    source, tree = sapling()
    skeleton = baked(source, tmp_path, hierarchy="flat")[2]
    assert not skeleton.levels.any() and scored(tree, skeleton)["leaf"] < 0.5


def test_deeper_parts_ride_on_their_ancestor(tmp_path):
    chain = [None]
    for index in range(6):
        chain.append(rod(f"Link {index}", (0, 0, index), (0, 0, 1), 1, chain[-1]))
    bake, _, skeleton = baked(chain[1], tmp_path)
    assert np.bincount(skeleton.of_triangle).tolist() == [40, 40, 40, 120] and bake.metrics["riding_parts"] == 2
    assert np.bincount(baked(chain[1], tmp_path, storage="uvs")[2].of_triangle).tolist() == [40, 40, 160]


@pytest.mark.parametrize("storage", ["textures", "uvs"])
def test_shapes_that_are_no_plant_still_bake(tmp_path, storage):
    for source in (
        from_faces("Stray", [*np.eye(3), *np.full((3, 3), -2)], [(0, 1, 2), (3, 4, 5)]),
        cube(),
        from_faces("Triangle", np.eye(3), [(0, 1, 2)]),
        from_faces("Line", [(0, 0, 0), (0, 0, 1), (0, 0, 2)], [(0, 1, 2)]),
    ):
        bake, _, skeleton = baked(linked("Copy", source.data), tmp_path, storage=storage)
        assert skeleton.count == 1 + (source.name == "Stray") and not failures(bake)


@pytest.mark.parametrize("storage", ["textures", "uvs"])
def test_real_plants_pass_their_check(assets, run, storage):
    paths = sorted([*(assets / "trees").iterdir(), *(assets / "plants").iterdir()])
    code, out, _ = run("pivot-painter", *paths, "--each", "file", "--storage", storage, "--check")
    assert code == 0 and out.count("check passed") == len(paths), out


@pytest.mark.parametrize("seed", range(5))
def test_the_groupings_against_plain_python(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(0, 4, (60, 3)).astype(np.int32)
    kept, labels = distinct_rows(rows)
    assert list(map(tuple, rows[kept])) == list(dict.fromkeys(map(tuple, rows))) and (rows[kept][labels] == rows).all()
    pairs = random.integers(0, 40, (2, 30))
    reaches = np.eye(40)
    reaches[pairs[0], pairs[1]] = reaches[pairs[1], pairs[0]] = 1
    labels = connected(40, *pairs)
    assert ((labels[:, None] == labels) == (np.linalg.matrix_power(reaches, 40) > 0)).all()
    parents = (np.arange(40) * random.uniform(0.6, 1, 40)).astype(int)
    steps = depths(parents)
    assert steps[0] == 0 and (steps[1:] == steps[parents[1:]] + 1).all()


def test_petals_find_the_same_stalks_among_only_the_blades_round_them(monkeypatch):
    """The last petal floats too high for those."""
    mesh = field(600, flowers=0.01)[0]
    mesh.positions[-4:, 2] += 0.2
    among_all = found(mesh)
    monkeypatch.setattr(supports, "MANY", 0)
    assert among_all.levels.sum() == 30 and np.array_equal(found(mesh).parents, among_all.parents)


def test_a_face_with_no_area_changes_no_other_elements_number():
    mesh = generated_tree(1, (4, 12, 40)).mesh
    triangles = np.vstack([mesh.triangles, np.full(3, len(mesh.positions))])
    untidy = found(Mesh(np.vstack([mesh.positions, (0.1, 0.1, 1.0)]), triangles))
    assert np.array_equal(untidy.of_triangle[:-1], found(replace(mesh, uvs={})).of_triangle)
