"""Seeded values come back from every encoding. Images and flipbooks have theirs in test_maps and test_flipbooks."""

import json
import math
from dataclasses import replace

import bpy
import numpy as np
import pytest
from batches import recipe

from bakehouse.bakers import BAKERS
from bakehouse.core.arrays import distinct_rows, normalized
from bakehouse.core.baked import Baked, Point, blender_matrix, for_target, target_matrix
from bakehouse.core.errors import InputError
from bakehouse.core.flipbook import Flipbook
from bakehouse.core.glb import read_glb, write_glb
from bakehouse.core.mesh import DATA_COLORS, Mesh, area_vectors
from bakehouse.core.settings import describe
from bakehouse.core.targets import Target
from bakehouse.core.texture import Content, Texture, from_srgb, to_bytes, to_srgb
from bakehouse.core.vertex_data import Coordinates, as_seen, unpacked
from bakehouse.pipeline.job import NO_SOURCE, Source, make_job
from bakehouse.pipeline.recipe import read_recipe
from bakehouse.pipeline.recipe_writing import recipe_text
from bakehouse.pipeline.record import job_record, json_bytes, recorded_job
from bakehouse.scene.fbx import read_fbx, write_fbx
from bakehouse.scene.files import open_sources
from bakehouse.scene.meshes import triangle_corners
from bakehouse.scene.versions import VERSION


def soup(random, count=40):
    """Triangles that share vertices, with values of their own at each corner."""
    positions = random.normal(size=(count, 3)) * 10 ** random.uniform(-1, 1)
    triangles = (np.arange(count)[:, None] + (0, 1, 3)) % count
    normals = normalized(
        normalized(area_vectors(positions[triangles]))[:, None] + random.normal(size=(count, 3, 3)) * 0.1
    )
    uvs, colors = random.uniform(-3, 3, (count, 3, 2)), random.random((count, 3, 4))
    return Mesh(positions, triangles, {"UVMap": np.float32(uvs)}, np.float32(normals), {"Paint": np.float32(colors)})


def through_a_file(mesh, path, target):
    if path.suffix == ".glb":
        write_glb(path, mesh, "Soup")
        return read_glb(path)
    write_fbx(path, mesh, "Soup", target)
    return read_fbx(path, target)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("target", Target)
def test_a_mesh_and_its_data_come_back_from_each_targets_file(target, seed, tmp_path):
    random = np.random.default_rng([seed, *target.encode()])
    mesh = soup(random)
    mesh = replace(mesh, colors={DATA_COLORS: mesh.colors["Paint"]}) if seed else mesh
    pivots, shares, places = (random.uniform(-9, 9, (40, 3, *width)) for width in ((3,), (), (2,)))
    data = {"pivot": Point(pivots), "share": shares, "place": Coordinates(places)}
    baked = for_target(Baked(meshes={"mesh": mesh}, vertex_data={"mesh": data}), target)
    read = through_a_file(baked.meshes["mesh"], path := tmp_path / f"soup{target.conventions.mesh_suffix}", target)
    back, values = read.transformed(blender_matrix(target)), unpacked(read, baked.channels, target)
    np.testing.assert_allclose(back.positions[back.triangles], mesh.positions[mesh.triangles], atol=1e-5)
    np.testing.assert_allclose(back.normals, mesh.normals, atol=2e-4 if VERSION >= (4, 5, 0) else 0.01)
    for written, given in ((back.uvs, mesh.uvs), (back.colors, mesh.colors)):
        np.testing.assert_allclose(next(iter(written.values())), next(iter(given.values())), atol=2e-4)
    np.testing.assert_allclose(values["pivot"] @ blender_matrix(target), pivots, atol=1e-5)
    np.testing.assert_allclose(values["share"], shares, atol=1e-5)
    np.testing.assert_allclose(as_seen(values["place"], target), places, atol=1e-5)
    # Blender's own importers must find it where it was, with its faces the same way round.
    open_sources([path])
    (item,) = (each for each in bpy.data.objects if each.type == "MESH")
    matrix = np.array(item.matrix_world)
    corners = triangle_corners(item.data).reshape(-1, 3, 3) @ matrix[:3, :3].T + matrix[:3, 3]
    for measure in (lambda each: each.mean(axis=1), area_vectors):
        np.testing.assert_allclose(measure(corners), measure(mesh.positions[mesh.triangles]), rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("target", Target)
def test_directions_and_points_in_textures_follow_the_targets_axes(target):
    vectors = np.random.default_rng(0).uniform(-1, 1, (5, 7, 4))
    textures = {
        "normal": Texture(to_bytes(vectors / 2 + 0.5), Content.MESH_NORMAL),
        "position": Texture(np.float32(vectors), Content.POSITION),
    }
    turned = for_target(Baked(textures), target).textures
    normals, positions = turned["normal"].pixels / 127.5 - 1, np.float64(turned["position"].pixels)
    unit = target.conventions.units_per_metre
    np.testing.assert_allclose(normals[..., :3], vectors[..., :3] @ target_matrix(target) / unit, atol=1 / 254)
    np.testing.assert_allclose(positions[..., :3] @ blender_matrix(target), vectors[..., :3], atol=1e-3)
    np.testing.assert_allclose([normals[..., 3], positions[..., 3]], [vectors[..., 3]] * 2, atol=1 / 254)


def test_every_byte_comes_back_from_linear_light():
    assert np.array_equal(to_bytes(to_srgb(from_srgb(np.arange(256) / 255))), np.arange(256))


@pytest.mark.parametrize("seed", range(8))
def test_a_flipbooks_frames_and_layout_come_back(seed):
    random = np.random.default_rng(seed)
    book = Flipbook(*random.integers(1, 9, 4).tolist(), *(random.random(2) < 0.5).tolist())
    frames, pixels = random.random((book.frames, book.slices, book.height, book.width, 2)), book.blank(2, float)
    for index in random.permutation(book.frames):
        book.put(pixels, index, frames[index])
    read = Flipbook.recorded(json.loads(json.dumps(book.values("book"))), "book")
    assert read == book and np.array_equal([read.take(pixels, index) for index in range(book.frames)], frames)


def test_rows_come_back_from_the_distinct_ones():
    rows = np.random.default_rng(0).integers(9, size=(40_000, 4)).astype(np.float32)
    kept, index = distinct_rows(rows)
    assert np.array_equal(rows[kept][index], rows)
    assert np.array_equal(kept, np.sort(np.unique(rows, axis=0, return_index=True)[1]))


def drawn(setting, random):
    """Any value that it takes."""

    def one():
        if setting.choices or setting.kind in (bool, str):
            choices = setting.choices or ([False, True] if setting.kind is bool else ["", "a 'b' \"木\" \\n # {c}"])
            return choices[random.integers(len(choices))]
        value = random.uniform(max(setting.least, -1e9), min(setting.most, 1e9))
        return math.ceil(value) if setting.kind is int else float(value)

    count = len(setting.slots) or (setting.most_items and random.integers(1, setting.most_items + 1))
    return [one() for _ in range(count)] if count else one()


@pytest.mark.parametrize("kind", BAKERS)
def test_any_settings_come_back_from_a_record_and_from_a_recipe(kind, tmp_path):
    random, baker, values, jobs = np.random.default_rng([*kind.encode()]), BAKERS[kind], {}, []
    (path := tmp_path / "a.blend").touch()
    source = Source((path,)) if baker.takes else NO_SOURCE
    for index, setting in enumerate(describe(baker.settings) * 2):
        tried = values | {setting.name: drawn(setting, random)}
        try:
            jobs.append(make_job(kind, f"job{index}", source, tried))
        except InputError:  # Some values do not go together.
            continue
        values = tried
    assert len(jobs) >= len(describe(baker.settings))
    for job in jobs:
        assert recorded_job(json.loads(json_bytes(job_record(job, tmp_path))), tmp_path) == job
    entries = read_recipe(recipe(tmp_path, recipe_text(jobs, tmp_path, tmp_path / "baked"))).entries
    assert {each.job.name: each.job for each in entries} == {job.name: job for job in jobs}
