"""Built-in grass: its clumps, its tiling, its ranks, its maps and its check."""

import json
from dataclasses import replace

import bpy
import numpy as np
import pytest
from build import snapshot
from meadows import (
    SMALL,
    UNSHARED,
    blades_in,
    grown,
    in_memory,
    largest_gap,
    with_channel,
    with_mesh,
    with_texture,
    wrapped,
)
from plants import failures

from bakehouse import api
from bakehouse.bakers.declaration import Sources
from bakehouse.bakers.grass_cluster.checks import check
from bakehouse.bakers.grass_cluster.scatter import scattered
from bakehouse.core.glb import Glb
from bakehouse.core.groups import group_means
from bakehouse.core.images import read_image
from bakehouse.scene.scratch import all_data

NOTHING = Sources(None, {})


@pytest.fixture(scope="module")
def patch(tmp_path_factory):
    return grown(tmp_path_factory.mktemp("patch"), cards=4, card_size=96)


@pytest.fixture(scope="module")
def unshared():
    return blades_in(in_memory(**UNSHARED))


def explained(values, clumps):
    """The share of the variance that lies between clumps."""
    values = values.reshape(len(values), -1)
    means = group_means(clumps, values, np.ones(len(values)), clumps.max() + 1)
    return means[clumps].var(axis=0).sum() / values.var(axis=0).sum()


def test_one_word_bakes_a_patch_that_passes_its_check(run, tmp_path):
    code, printed, _ = run("grass-cluster", "--blades", 500, "--map-size", 64, "--check")
    record = json.loads((tmp_path / "baked/grass-cluster/bake.json").read_text())
    assert code == 0 and "thinning" in printed and record["sources"] == []
    assert {"mesh", "clumps"} <= record["files"].keys() and record["metrics"]["blades"] == 500
    assert {"pivot", "sway", "random", "clump", "rank"} <= record["channels"].keys()


def test_blades_are_green_curved_and_rooted_at_their_pivots(patch):
    bake, blades = patch
    assert len(blades.roots) == 1200 and not failures(bake)
    is_foot = blades.data["sway"] == 0
    assert np.bincount(blades.labels, is_foot.sum(axis=1)).min() >= 2
    assert np.linalg.norm(blades.corners - blades.roots[blades.labels, None], axis=-1)[is_foot].max() < 0.01
    # Halfway along, a blade is well off the line from its root to its tip.
    halves = group_means(blades.labels, blades.corners.mean(axis=1), np.ones(len(blades.labels)), 1200) - blades.roots
    assert np.median(np.linalg.norm(np.cross(halves, blades.tips), axis=1) / (blades.tips**2).sum(axis=1)) > 0.04
    assert np.mean(blades.colors[:, :3].argmax(axis=1) == 1) > 0.8 and blades.colors.max() <= 1
    file = Glb.read(bake.files["mesh"].path)
    (material,) = file.document["materials"]
    assert material["doubleSided"] and material["pbrMetallicRoughness"]["metallicFactor"] == 0
    assert "COLOR_0" in file.primitives[0]["attributes"]


@pytest.mark.parametrize(
    ("setting", "trait"),
    [
        ("share_height", lambda blades: np.log(np.linalg.norm(blades.tips, axis=1))),
        ("share_lean", lambda blades: blades.tips[:, :2] / np.linalg.norm(blades.tips, axis=1)[:, None]),
        ("share_facing", lambda blades: blades.tips[:, :2] / np.linalg.norm(blades.tips[:, :2], axis=1)[:, None]),
        ("share_color", lambda blades: np.log(blades.colors[:, 0])),
    ],
)
def test_a_clump_shares_each_trait_by_its_setting(unshared, setting, trait):
    shared = blades_in(in_memory(**UNSHARED | {setting: 1, "lean": 60 if setting == "share_lean" else 25}))
    assert explained(trait(unshared), unshared.clumps) < 0.05 and explained(trait(shared), shared.clumps) > 0.2
    assert np.array_equal(shared.roots, unshared.roots)


def test_the_pull_draws_blades_towards_their_clumps_site(unshared):
    def from_sites(blades):
        shader, pixels = blades.stored.baked.shader, blades.stored.baked.textures["clumps"].pixels
        columns, rows = ((blades.roots[:, :2] * (1, -1) / 2 + 0.5) * 96).astype(int).T
        return np.linalg.norm(pixels[rows, columns, :2] / 255 - 0.5, axis=1).mean() * 2 * shader["map_reach"]

    half, whole = (from_sites(blades_in(in_memory(**UNSHARED | {"pull": pull}))) for pull in (0.5, 1))
    assert np.allclose([half, whole], from_sites(unshared) * np.array([0.75, 0.5]), rtol=0.1)


def test_clumps_are_the_voronoi_cells_that_the_map_shows(patch):
    blades, (pixels, traits) = patch[1], (read_image(patch[0].files[role].path) for role in ("clumps", "traits"))
    places = (np.mgrid[:96, :96][::-1].reshape(2, -1).T + 0.5) / 48 * (1, -1) + (-1, 1)
    texels = pixels.reshape(-1, 3)
    pointed = places + (texels[:, :2] / 255 - 0.5) * 2 * patch[0].shader["map_reach"] * (1, -1)
    values, first, labels = np.unique(texels[:, 2], return_index=True, return_inverse=True)
    assert len(values) == 25 and abs(wrapped(pointed - pointed[first][labels], 2)).max() < 0.007
    assert np.array_equal(traits.reshape(-1, 4), traits.reshape(-1, 4)[first][labels])
    nearest = np.linalg.norm(wrapped(blades.roots[:, None, :2] - pointed[first], 2), axis=-1).argmin(axis=1)
    assert np.mean(nearest == blades.clumps) > 0.98
    heights = np.bincount(blades.clumps, np.linalg.norm(blades.tips, axis=1)) / np.bincount(blades.clumps)
    assert np.corrcoef(heights, traits.reshape(-1, 4)[first, 0])[0, 1] > 0.9


def test_a_patch_tiles(patch):
    blades = patch[1]
    x, y, _ = blades.roots.T
    assert abs(blades.roots).max() <= 1
    for along in (x, y):
        assert set(blades.clumps[along < -0.9]) & set(blades.clumps[along > 0.9])
        assert 0.7 < np.mean(abs(along) > 0.9) / 0.1 < 1.3
    # Kept blades do not crowd along the edge, as they would if the order did not wrap round.
    kept = blades.roots[blades.ranks < 0.1, :2]
    assert np.sort(np.linalg.norm(wrapped(kept[:, None] - kept, 2), axis=-1), axis=1)[:, 1].min() > 0.1


def test_roots_show_no_lattice_and_no_blotches():
    counts = np.histogram2d(*scattered(4000, np.random.default_rng(0)).T, 256, [(0, 1)] * 2)[0]
    power = abs(np.fft.fft2(counts - counts.mean())) ** 2 / 4000
    assert power.max() < 16 and power[:4, :4].max() < 0.5  # Chance alone gives a mean of 1, and peaks of about 11.


def test_a_quarter_leaves_smaller_gaps_than_chance(patch):
    blades = patch[1]
    assert np.array_equal(blades.labels, np.sort(blades.labels)) and np.sum(blades.ranks < 0.25) == 300
    by_chance = [largest_gap(np.random.default_rng(seed).permutation(blades.roots)[:300], 2) for seed in range(3)]
    assert largest_gap(blades.roots[blades.ranks < 0.25], 2) < 0.7 * np.mean(by_chance)


def test_normals_are_softened_towards_the_clumps_dome():
    hard, soft = (blades_in(in_memory(soften=share, extent=4.0, clump_size=1.0)) for share in (0, 1))
    faces = np.cross(*(hard.corners[:, 1:] - hard.corners[:, :1]).transpose(1, 0, 2))
    assert np.median(np.einsum("tj,tcj->tc", faces, hard.mesh.normals) / np.linalg.norm(faces, axis=1)[:, None]) > 0.95
    assert soft.mesh.normals[..., 2].min() > 0.7 and np.allclose(np.linalg.norm(soft.mesh.normals, axis=-1), 1)
    first = soft.roots[np.unique(soft.clumps, return_index=True)[1]][soft.clumps]
    places = wrapped(soft.roots - first, 4)
    outward = (places - group_means(soft.clumps, places, np.ones(1200), 16)[soft.clumps])[soft.labels]
    assert np.corrcoef(outward[:, 0], soft.mesh.normals[:, 0, 0])[0, 1] > 0.6


def test_cards_cross_and_carry_the_blades_colour_and_channels(patch):
    bake, blades = patch
    cards, pixels = blades.stored.mesh_in_blender("cards"), read_image(bake.files["cards_color"].path)
    corners = cards.positions[cards.triangles]
    for axis in (0, 1):
        assert set(corners[np.ptp(corners[..., axis], axis=1) == 0, 0, axis]) == {-0.5, 0.5}
    assert len(cards.uvs) == len(blades.mesh.uvs) and len(cards.triangles) < 200
    solid = pixels[pixels[..., 3] == 255].mean(axis=0)
    assert solid[1] > solid[0] > 1.5 * solid[2] and pixels[..., 1].min() > 10
    assert abs(pixels[:, 0, 3].mean() - pixels[:, -1, 3].mean()) < 20 and pixels[:, 0, 3].mean() > 40
    assert Glb.read(bake.files["cards"].path).document["materials"][0]["alphaMode"] == "MASK"


@pytest.mark.parametrize("target", ["godot", "unity", "unreal"])
def test_every_target_holds_the_same_blades(target, tmp_path):
    bake, blades = grown(tmp_path, blades=60, target=target)
    plain = blades_in(in_memory(blades=60, flowers=0.008, seed_heads=0.025))
    assert np.allclose([blades.roots, blades.tips], [plain.roots, plain.tips], atol=1e-5) and not failures(bake)


def test_the_same_job_gives_the_same_bytes_and_leaves_nothing_behind(patch, tmp_path):
    bpy.data.materials.new("Bakehouse grass")
    before = all_data()
    assert snapshot(grown(tmp_path, cards=4, card_size=96)[0].folder) == snapshot(patch[0].folder)
    assert all_data() == before
    assert not np.allclose(blades_in(in_memory(seed=1)).roots, blades_in(in_memory()).roots)


def test_clumps_do_not_depend_on_the_blades(patch):
    pixels = in_memory(blades=1, height=1.0).baked.textures["clumps"].pixels
    assert np.array_equal(pixels, read_image(patch[0].files["clumps"].path))


@pytest.mark.parametrize(
    "settings",
    [
        {"blades": 1},
        {"blades": 2, "clump_size": 100.0, "segments": 1},
        {"blades": 400, "pull": 1.0, "extent": 0.1, "lean": 80.0},
        {"blades": 30, "flowers": 1.0, "width": 0.5, "clump_size": 0.05, "map_size": 17},
    ],
)
def test_extreme_settings_pass_the_check(settings):
    assert all(finding.passed for finding in check(in_memory(**settings), NOTHING))


def without_edge(stored):
    mesh = stored.baked.meshes["mesh"]
    return with_channel(
        with_mesh(stored, replace(mesh, positions=mesh.positions * 0.94)), "pivot", lambda at: at * 0.94
    )


def shuffled(ranks):
    values, labels = np.unique(ranks, return_inverse=True)
    return np.random.default_rng(0).permutation(values)[labels].reshape(ranks.shape)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("blades", lambda stored: with_channel(stored, "pivot", lambda at: at * (-1, 1, 1))),
        ("blades", lambda stored: with_channel(stored, "rank", lambda ranks: ranks.round(2))),
        ("ground", lambda stored: with_channel(stored, "pivot", lambda at: at + np.array([0, 0.01, 0]))),
        ("clumps", lambda stored: with_texture(stored, "clumps", lambda pixels: pixels[::-1])),
        ("map", lambda stored: with_texture(stored, "clumps", lambda pixels: pixels[:, np.arange(96) * 4 // 5])),
        ("seam", without_edge),
        ("thinning", lambda stored: with_channel(stored, "rank", shuffled)),
        ("wind", lambda stored: with_channel(stored, "sway", np.zeros_like)),
        ("cards", lambda stored: with_texture(stored, "cards_color", lambda pixels: pixels[::-1])),
    ],
)
def test_the_check_fails_on_damage(patch, name, damage):
    assert not next(each for each in check(damage(patch[1].stored), NOTHING) if each.name == name).passed


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"blades": 10**12}, "1 to 1000000"),
        ({"blades": 0}, "out of range"),
        ({"blades": 10**6, "segments": 12}, "limit is 10,000,000"),
        ({"blades": 10**6, "cards": 2}, "smaller patch"),
        ({"extent": 1000, "clump_size": 0.01}, "Raise --clump-size"),
        ({"extent": float("nan")}, "out of range"),
        ({"cards": 1}, "--cards 2"),
        ({"flowers": 0.6, "seed_heads": 0.6}, "their sum"),
        ({"weight": "Grass"}, "--ground"),
    ],
)
def test_what_cannot_be_grown_is_refused(settings, words, tmp_path):
    with pytest.raises(api.InputError, match=words):
        api.bake("grass-cluster", out=tmp_path, **(SMALL | settings))
    assert not snapshot(tmp_path)


def test_cards_of_blades_far_thinner_than_a_texel_pass_unless_their_alpha_is_wrong(tmp_path):
    thin = grown(tmp_path, cards=4, card_size=64, width=0.002, blades=300, extent=4.0)[1].stored
    faded = with_texture(thin, "cards_color", lambda pixels: np.uint8(pixels * np.array([1, 1, 1, 0.5])))
    assert [[each.passed for each in check(stored, NOTHING) if each.name == "cards"] for stored in (thin, faded)] == [
        [True],
        [False],
    ]
