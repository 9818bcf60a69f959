"""Ranks, levels and pivot data in the exported files, and the check that guards them."""

import json
from dataclasses import replace

import bpy
import numpy as np
import pytest
from build import ROOT, cube, image, linked, node_material, principled, snapshot, wall
from generated_trees import generated_tree
from plants import blades, from_faces, sapling, welded_tree

from bakehouse import api
from bakehouse.bakers.common.cut_outs import CutOuts
from bakehouse.bakers.common.plants.blowing import Wind
from bakehouse.bakers.common.plants.decoding import vertex_data
from bakehouse.bakers.lod_mask import checks, watching
from bakehouse.bakers.lod_mask.blue_noise import blue_noise
from bakehouse.bakers.lod_mask.shader import material
from bakehouse.core.baked import blender_matrix
from bakehouse.core.glb import Glb
from bakehouse.core.vertex_data import place_of
from bakehouse.core.views import Views
from bakehouse.pipeline.sources import loaded_source
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.scene.merge import merged

ROOTS = np.insert(np.random.default_rng(5).uniform(-1.2, 1.2, (600, 2)), 2, 0, axis=1)


def masked(source, out, **settings):
    bake = api.bake("lod-mask", source, out=out, **{"dither_size": 16, **settings})
    return bake, read_files(bake)


def failures(bake):
    return [f"{each.name}: {each.detail}" for each in api.check(bake).findings if not each.passed]


def parts_of(stored, role="mesh"):
    """Each part's pivot in Blender's axes, and its rank, in the order of the pivots."""
    data = vertex_data(stored, role)
    pivots = (data["pivot"][:, 0] @ blender_matrix(stored.target)).round(4) + 0.0
    rows = np.unique(np.column_stack([pivots, data["rank"][:, 0]]), axis=0)
    return rows[:, :3], rows[:, 3]


def moved(stored, **inputs):
    """Every corner of the whole mesh, in a wind."""
    mesh, wind = stored.mesh_in_blender("mesh"), Wind(stored, **inputs)
    return wind.moved(mesh.positions[mesh.triangles], np.arange(mesh.triangles.size), (0.7, 0.4, 0), 10.0)


def test_each_level_is_the_start_of_the_one_before_and_holds_its_share(tmp_path):
    source = blades(ROOTS)
    bake, _ = masked(source, tmp_path, keep=(0.7, 0.3, 0.1))
    record = json.loads((bake.folder / "bake.json").read_text())
    assert set(record["files"]) == {"mesh", "lod1", "lod2", "lod3", "dither", "shader"}
    channel, axis = place_of(*record["channels"]["rank"])

    def corners(role, key):
        file = Glb.read(bake.files[role].path)
        (primitive,) = file.primitives
        return file.values(primitive["attributes"][key])[file.values(primitive["indices"]).ravel()]

    ranks = corners("mesh", f"TEXCOORD_{channel}")[:, axis].astype(float)
    assert ranks.min() == 0 and ranks.max() < 1
    for role, share in (("lod1", 0.7), ("lod2", 0.3), ("lod3", 0.1)):
        assert np.array_equal(corners(role, "POSITION"), corners("mesh", "POSITION")[ranks < share])
        assert np.array_equal(ranks < share, np.arange(len(ranks)) < round(600 * share) * 18)
    assert not failures(bake)
    first = snapshot(bake.folder)
    assert snapshot(masked(source, tmp_path / "again", keep=(0.7, 0.3, 0.1))[0].folder) == first


def test_a_quarter_of_a_field_leaves_little_ground_bare_and_reaches_its_edges(tmp_path):
    pivots, ranks = parts_of(masked(blades(ROOTS), tmp_path)[1])
    ground = np.stack(np.meshgrid(*[np.linspace(-1.2, 1.2, 60)] * 2), axis=-1).reshape(-1, 1, 2)
    gaps, random = np.linalg.norm(ground - pivots[:, :2], axis=2), np.random.default_rng(0)
    at_random = np.mean([gaps[:, random.permutation(ranks < 0.25)].min(axis=1).max() for _ in range(10)])
    assert gaps[:, ranks < 0.25].min(axis=1).max() < 0.6 * at_random
    assert (np.ptp(pivots[ranks < 0.25], axis=0)[:2] > 0.97 * 2.4).all()


def test_blades_widen_across_themselves_and_grow_no_longer(tmp_path):
    stored = masked(blades(ROOTS[:100]), tmp_path, target="unreal")[1]
    mesh, spread = stored.mesh_in_blender("lod2"), vertex_data(stored, "lod2")["spread"] @ blender_matrix(stored.target)
    assert abs(spread[..., 2]).max() < 0.003
    assert 0.02 < np.median(np.linalg.norm(spread, axis=2)) < 0.04  # Half of 2 cm, three times over.
    assert abs(np.einsum("tcj,tcj->tc", spread, mesh.normals)).max() < 0.003


@pytest.mark.parametrize(("counts", "target"), [((4, 12, 60), "unity"), ((5, 30, 400), "gltf")])
def test_a_branch_never_goes_before_its_leaves(tmp_path, counts, target):
    """By the parents that the tree was grown with, and from a viewer near enough for the distances to differ."""
    tree = generated_tree(3, counts)
    bake, stored = masked(linked("Tree", meshes.to_blender(tree.mesh, "Tree")), tmp_path, target=target, distance=8)
    mesh = stored.mesh_in_blender("mesh")
    rest, middles = mesh.positions[mesh.triangles], tree.mesh.positions[tree.mesh.triangles].mean(axis=1)
    firsts = np.unique(tree.of_triangle, return_index=True)[1]
    found = np.linalg.norm(middles[firsts, None] - rest.mean(axis=1), axis=2).argmin(axis=1)
    ranks = vertex_data(stored)["rank"][found, 0]
    assert ranks[0] == 0 and np.mean(ranks < 0.25) == pytest.approx(0.25, abs=0.05)
    assert np.mean(ranks[tree.parents] <= ranks) > 0.98  # A few leaves touch two twigs.
    wind = Wind(stored, material=material(stored.settings, stored.baked))
    for distance in (22, 35, 50):
        wind.inputs["viewer"] = np.array([distance, 5, 0])
        edges = np.diff(wind.moved(rest[found], found[:, None] * 3 + np.arange(3), (0, 0, 0), 0), axis=1)
        is_there = abs(edges).max(axis=(1, 2)) > 0
        assert not is_there.all() and np.mean(is_there[tree.parents][is_there]) > 0.98
    assert not failures(bake)


@pytest.mark.parametrize(("storage", "before", "after"), [("textures", "unreal", "godot"), ("uvs", "gltf", "unreal")])
def test_a_plant_with_pivot_data_sways_as_it_did(tmp_path, storage, before, after):
    extras = {"bounding_box": True} if storage == "textures" else {}
    pivots = api.bake("pivot-painter", sapling()[0], out=tmp_path, storage=storage, target=before, **extras)
    bake, stored = masked(pivots, tmp_path, target=after)
    earlier = read_files(pivots)
    assert stored.baked.channels.keys() == {*earlier.baked.channels, "pivot", "rank", "spread"}
    assert stored.baked.textures.keys() == {*earlier.baked.textures, "dither"}
    wanted, found = moved(earlier), moved(stored, material=material(stored.settings, stored.baked))
    assert abs(wanted - earlier.mesh_in_blender("mesh").positions[earlier.baked.meshes["mesh"].triangles]).max() > 0.1
    # Half floats round centimetres and metres differently.
    assert np.ptp([np.sort(each.reshape(-1, 3), axis=0) for each in (wanted, found)], axis=0).mean() < 0.003
    if extras:
        sizes = [each.baked.textures["box_size"].pixels[..., :3].astype(float) for each in (earlier, stored)]
        np.testing.assert_allclose(sizes[0] / 100, sizes[1], rtol=2e-3, atol=1e-6)
    assert not failures(bake)
    with loaded_source(bake.job) as model:
        assert "pivots" in failed(with_data(stored, "sway", lambda sway: sway * 0.9), model, "pivots")


def test_pivots_follow_a_new_scale_and_clustered_grass_keeps_its_ranks(tmp_path):
    grass = api.bake("grass-cluster", None, out=tmp_path, blades=200, extent=1.5, map_size=16)
    stored = masked(grass, tmp_path, scale=2.0)[1]
    (pivots, ranks), (wanted_pivots, wanted_ranks) = parts_of(stored), parts_of(read_files(grass))
    np.testing.assert_allclose(pivots, 2 * wanted_pivots, atol=1e-3)
    np.testing.assert_allclose(ranks, wanted_ranks, atol=1e-6)
    assert stored.baked.channels.keys() == grass.channels.keys()
    assert stored.baked.shader["blade_length"] == pytest.approx(2 * grass.shader["blade_length"])
    assert material(stored.settings, stored.baked).controls["vertex_tint"].default == 1
    few = api.bake("grass-cluster", None, out=tmp_path, name="few", blades=20, map_size=16)
    assert len(parts_of(masked(few, tmp_path, keep=0.01)[1], "lod1")[0]) == 1


@pytest.mark.parametrize("make", [cube, welded_tree])
def test_one_part_is_refused_and_gets_the_dither_mask_as_told(tmp_path, make):
    source = make()
    with pytest.raises(api.InputError, match=r"one part, so it cannot be thinned\. Use --method dither"):
        masked(source, tmp_path)
    bake, _ = masked(source, tmp_path, method="dither", distance=30)
    assert bake.files.keys() == {"mesh", "dither", "shader"} and bake.shader["fade_start"] == 30
    assert not failures(bake)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"keep": (0.25, 0.5)}, "Use --keep 0.5 0.25"),
        ({"keep": (0.5, 0.5)}, "Use --keep 0.5."),
        ({"keep": (1.0,)}, "out of range"),
        ({"dither_size": 20}, "multiple of 16"),
    ],
)
def test_bad_settings_say_what_would_do(tmp_path, settings, cause):
    with pytest.raises(api.InputError, match=cause):
        masked(cube(), tmp_path, **settings)


def test_the_ground_and_a_welded_skin_stay_as_they_are(tmp_path):
    ground = from_faces("Ground", [(-3, -3, 0), (3, -3, 0), (3, 3, 0), (-3, 3, 0)], [range(4)])
    tree = welded_tree()
    stored = masked([ground, tree, blades(ROOTS[:40] + np.array([1.5, 1.5, 0]))], tmp_path)[1]
    wood = len(tree.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.loop_triangles)
    data = vertex_data(stored, "lod2")
    assert len(data["rank"]) == 2 + wood + 10 * 6
    assert np.sum(abs(data["spread"]).max(axis=(1, 2)) < 1e-6) == 2 + wood


def test_mirrored_instances_far_away_in_centimetres_rank_as_the_plain_field_does(tmp_path):
    tuft = blades(np.zeros((1, 3)))
    places = ROOTS[:30] * 100 + (5e4, -3e4, 0)
    copies = [linked("Blade", tuft.data, location=each, scale=(-100, 100, 100)) for each in places]
    bake, stored = masked(copies, tmp_path, scale=0.01)
    pivots, ranks = parts_of(stored)
    np.testing.assert_allclose(np.sort(ranks), np.arange(30) / 30, atol=1e-6)
    np.testing.assert_allclose(*(np.sort(each - each.mean(axis=0), axis=0) for each in (pivots, ROOTS[:30])), atol=0.01)
    assert not failures(bake)


def test_split_doubled_and_empty_faces_stay_with_their_blade_and_keep_their_layers(tmp_path):
    whole = blades(ROOTS[:12]).data
    quads = meshes.positions(whole)[meshes.corner_vertices(whole)].reshape(-1, 4, 3)
    quads = np.concatenate([quads, quads[:, ::-1], quads[:, [0, 1, 1, 0]]])
    source = from_faces("Split", quads.reshape(-1, 3), np.arange(4 * len(quads)).reshape(-1, 4))
    for name in ("첫째", "Second"):
        source.data.uv_layers.new(name=name)
    source.data.color_attributes.new("Tint", "BYTE_COLOR", "CORNER")
    source.data.materials.append(principled((0.1, 0.4, 0.1)))
    bake, stored = masked(source, tmp_path, name="풀 <'1'>")
    last = stored.baked.meshes["lod2"]
    assert bake.metrics["parts"] == 12 and len(last.triangles) == 3 * 18
    assert (len(last.colors), last.materials, bake.channels["pivot"][0]) == (1, ("Material",), "uv2.x")
    assert not failures(bake)
    for _ in range(2):
        source.data.uv_layers.new()
    with pytest.raises(api.InputError, match="Delete 1 that you do not need"):
        masked(source, tmp_path)


def test_a_wide_field_is_judged_in_strips(tmp_path, monkeypatch):
    whole = masked(source := blades(ROOTS), tmp_path)[0]
    monkeypatch.setattr(watching, "MOST_TRIANGLES", 900)
    strips = masked(source, tmp_path, name="strips")[0]
    assert strips.shader["thin_far"] != whole.shader["thin_far"]
    assert strips.shader["thin_far"] == pytest.approx(whole.shader["thin_far"], rel=0.15)


def test_cut_outs_follow_their_card_wherever_it_moves(tmp_path):
    u, v = np.meshgrid(*[(np.arange(128) + 0.5) / 128] * 2)
    texture = image(np.dstack([u, u, u, np.hypot(u - 0.6, v - 0.7) < 0.25]))

    def surface(nodes):
        lit = nodes.add("BsdfPrincipled")
        nodes.feed(lit.inputs["Alpha"], nodes.add("TexImage", image=texture).outputs["Alpha"])
        return lit.outputs[0]

    sources = [wall(node_material(surface)), wall(principled((1, 1, 1)), y=0.01, name="Behind")]
    with loaded_source(masked(sources, tmp_path, method="dither", origin="world")[0].job) as model:
        mesh = merged(model).mesh
        cut_outs = CutOuts(model, mesh)
    corners = mesh.positions[mesh.triangles]
    front = np.flatnonzero(corners[:, 0, 1] < 0.005)
    views = Views.tight(mesh.positions, np.array([(0, -1.0, 0)]), 100)
    x, z = np.meshgrid(np.linspace(-0.99, 0.99, 100), np.linspace(0.99, -0.99, 100))
    disc = np.hypot(x / 0.5 - 0.2, z - 0.4) < 0.5
    assert np.sum(cut_outs.silhouettes(front, corners[front] * (0.5, 1, 1), views)[0] != disc) < 0.06 * disc.sum()
    assert cut_outs.solid_shares[front].mean() == pytest.approx(np.pi / 16, rel=0.05)
    nearest = cut_outs.drawn(np.arange(4), corners, views)
    assert nearest.min() >= 0 and np.isin(nearest, front).mean() == pytest.approx(np.pi / 16, rel=0.05)


def test_the_dither_mask_is_even_at_every_threshold_also_across_its_border():
    mask, white = blue_noise(48, 1), np.random.default_rng(0).permutation(48 * 48).reshape(48, 48) // 9
    assert (np.bincount(mask.ravel()) == 9).all() and not np.array_equal(mask, blue_noise(48, 2))

    def unevenness(dots):
        """Of the counts in squares of 8 that straddle the border."""
        return np.std(
            [np.roll(dots, (4, shift), (0, 1))[:8, :8].sum() for shift in range(48)]
            + [np.roll(dots, (shift, 4), (0, 1))[:8, :8].sum() for shift in range(48)]
        )

    blue, plain = ([unevenness(each < threshold) for threshold in (16, 64, 128, 192, 240)] for each in (mask, white))
    assert sum(blue) < 0.5 * sum(plain)


def with_data(stored, name, change, roles=("mesh", "lod1", "lod2")):
    """As if the files held other values in a channel."""
    changed = dict(stored.baked.meshes)
    for role in roles:
        uvs = {key: each.copy() for key, each in changed[role].uvs.items()}
        values = np.atleast_3d(change(vertex_data(stored, role)[name]))
        for index, (channel, axis) in enumerate(map(place_of, stored.baked.channels[name])):
            is_flipped = axis and not stored.target.conventions.v_up
            list(uvs.values())[channel][..., axis] = 1 - values[..., index] if is_flipped else values[..., index]
        changed[role] = replace(changed[role], uvs=uvs)
    return with_baked(stored, meshes=changed)


def with_baked(stored, **changes):
    return replace(
        stored, baked=replace(stored.baked, **{key: getattr(stored.baked, key) | each for key, each in changes.items()})
    )


def reranked(stored, ranks):
    """With levels that fit the new ranks of the whole mesh's triangles."""
    stored = with_data(stored, "rank", lambda _: np.repeat(ranks[:, None], 3, axis=1), ["mesh"])
    mesh, ranks = stored.baked.meshes["mesh"], vertex_data(stored)["rank"][:, 0]
    return with_baked(stored, meshes={"lod1": mesh.picked(ranks < 0.5), "lod2": mesh.picked(ranks < 0.25)})


def failed(stored, model, last):
    """The failures, as far as the finding `last`."""
    names = []
    for finding in checks.check(stored, model):
        names += [finding.name] * (not finding.passed)
        if finding.name == last:
            break
    return names


def test_each_finding_fails_on_its_own_damage(tmp_path):
    bake, stored = masked(blades(ROOTS[:120] / 2), tmp_path)
    (mesh, lod1, _), dither = stored.baked.meshes.values(), stored.baked.textures["dither"]
    white = np.random.default_rng(0).permutation(dither.pixels.ravel()).reshape(dither.pixels.shape)
    rows = {row: [0.0] * 4 for row in ("thin_near", "thin_middle", "thin_far")}
    damaged = {
        "mesh": with_baked(stored, meshes={"mesh": replace(mesh, positions=mesh.positions * 1.02)}),
        "dither": with_baked(stored, textures={"dither": replace(dither, pixels=white)}),
        "levels": with_baked(stored, meshes={"lod2": lod1}),
        "switch": with_baked(stored, shader={"lod_distances": [0.8 * each for each in bake.shader["lod_distances"]]}),
        "evenness": reranked(stored, (vertex_data(stored)["pivot"][:, 0, 0] + 0.61) / 1.22),
        "coverage": with_baked(stored, shader=rows),
    }
    with loaded_source(bake.job) as model:
        for name, each in damaged.items():
            assert failed(each, model, name) == [name]
        assert "popping" in failed(with_baked(stored, shader={"thin_middle": [3.0, -0.3, 3.0, -0.3]}), model, "popping")
        with pytest.raises(api.InputError, match="no usable 'lod_distances'"):
            failed(with_baked(stored, shader={"lod_distances": [1.0]}), model, "")


def test_the_check_sees_a_branch_that_goes_first(tmp_path):
    bake, stored = masked(sapling()[0], tmp_path)
    with loaded_source(bake.job) as model:
        assert "parents" in failed(reranked(stored, 0.99 - 0.99 * vertex_data(stored)["rank"][:, 0]), model, "parents")


@pytest.mark.slow
def test_every_real_tree_and_plant_passes(assets, run, tmp_path):
    for path in [*(assets / "trees").iterdir(), *(assets / "plants").iterdir()]:
        code, printed, _ = run("lod-mask", path, "--check", "--out", tmp_path)
        assert code == 0, printed


@pytest.mark.slow
def test_the_flowers_of_a_meadow_keep_petals_in_the_last_level(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_blends" / "grass.blend"))
    pivots = api.bake("pivot-painter", bpy.data.objects["Grass"], out=tmp_path)
    findings = api.check(api.bake("lod-mask", pivots, out=tmp_path, dither_size=16)).findings
    assert "evenness" in [each.name for each in findings] and [each for each in findings if not each.passed] == []
