"""A lightmap's UVs, and the sources that it takes."""

import bpy
import numpy as np
import pytest
from build import cube, linked
from lit_scenes import SUN, TO_SUN, Lightmap, ball, failed, matte, plane, sun, world

from bakehouse import api
from bakehouse.bakers.lightmap.charts import Charts, charted
from bakehouse.bakers.lightmap.packing import packed
from bakehouse.core.errors import InputError
from bakehouse.core.mesh import Mesh, area_vectors, halved
from bakehouse.core.padding import grown
from bakehouse.core.raster import covered_texels
from bakehouse.core.tangents import uv_areas
from bakehouse.scene import meshes


@pytest.fixture
def bake(tmp_path):
    return lambda source, **given: api.bake("lightmap", source, out=tmp_path, **{"size": 32, "samples": 2, **given})


def unwrapped(mesh, size):
    charts = charted(mesh, np.zeros(len(mesh.triangles), int), np.eye(3)[None], 0.005)
    return charts, packed(charts, np.ones(len(charts.extents)), size, 1)


def assert_no_overlap(uv, size):
    _, row, column = covered_texels(uv + 1e-5 * np.array([1.3, 0.7]), 4 * size, 4 * size)
    assert uv.min() >= 0 and uv.max() <= 1 and np.bincount(row * 4 * size + column).max() == 1


@pytest.mark.slow
def test_a_winding_ramp_is_cut_where_it_covers_itself():
    angles = np.linspace(0, 7 * np.pi, 90)[:, None]
    points = np.stack(np.broadcast_arrays(np.cos(angles) * (1, 2), np.sin(angles) * (1, 2), angles / 8), axis=-1)
    charts, uv = unwrapped(Mesh(points.reshape(-1, 3), halved(2 * np.arange(89)[:, None] + (0, 1, 3, 2))), 128)
    assert_no_overlap(uv, 128)
    assert 4 <= len(charts.extents) <= 10


@pytest.mark.parametrize("seed", range(3))
def test_a_crumpled_shape_lies_flat_at_about_one_density(seed):
    data, random = ball().data, np.random.default_rng(seed)
    points = meshes.positions(data) * random.uniform(0.5, 2, 3) + random.normal(0, 0.05, (len(data.vertices), 3))
    mesh = Mesh(points, meshes.read(data.loop_triangles, "vertices", 3, np.int32))
    _, uv = unwrapped(mesh, 256)
    assert_no_overlap(uv, 256)
    densities = uv_areas(uv) / np.linalg.norm(area_vectors(points[mesh.triangles]), axis=1)
    assert densities.min() > 0.3 * np.median(densities) > 0


@pytest.mark.parametrize("padding", [1, 3])
def test_rectangles_fill_the_map_and_keep_their_padding(padding):
    sides = np.sort(np.random.default_rng(padding).lognormal(0, 0.8, (300, 2)), axis=1)
    extents, unit = sides[:, 1] + 1j * sides[:, 0], np.array([[0, 1, 1 + 1j], [0, 1 + 1j, 1j]])
    flat = unit.real * extents.real[:, None, None] + 1j * unit.imag * extents.imag[:, None, None]
    uv = packed(Charts(np.arange(300).repeat(2), flat.reshape(-1, 3), extents), np.ones(300), 256, padding)
    triangle, row, column = covered_texels(uv.astype(np.float64), 256, 256)
    masks = np.zeros((300, 256, 256), bool)
    masks[triangle // 2, row, column] = True
    taken = grown(masks, padding).sum(axis=0)
    assert masks.any(axis=(1, 2)).all() and taken.max() == 1 and taken.mean() > 0.85


def test_an_object_can_ask_for_more_texels(bake):
    world(1.0)
    things = [plane(1, location=(x, 0, 0)) for x in (-2, 2)]
    things[1]["bakehouse_lightmap_scale"] = 3.0
    mesh = Lightmap(bake(things, size=64)).mesh
    areas, is_right = uv_areas(list(mesh.uvs.values())[-1]), mesh.positions[mesh.triangles[:, 0], 0] > 0
    assert areas[is_right].sum() / areas[~is_right].sum() == pytest.approx(9, rel=0.15)


def test_copies_that_are_mirrored_stretched_or_far_away_each_get_their_own_light(bake):
    """In centimetres, with no UVs, with a face of no area and with a loose edge."""
    bpy.context.scene.unit_settings.scale_length = 0.01
    sun()
    data = bpy.data.meshes.new("Box")
    box = cube()
    corners = [*meshes.positions(box.data).tolist(), (0, 0, 0), (0.1, 0, 0), (0.2, 0, 0), (0, 0.1, 0)]
    data.from_pydata(corners, [(8, 11)], [*(face.vertices[:] for face in box.data.polygons), (8, 9, 10)])
    data.materials.append(matte(0.0))
    data.shade_flat()
    bpy.data.objects.remove(box)
    scales = ((100, 100, 100), (-100, 60, 150))
    things = [
        linked("Box", data, location=(5e4, 900 * at, 0), scale=each, rotation_euler=(0, 0, at))
        for at, each in enumerate(scales)
    ]
    found = Lightmap(baked := bake(things, size=48, target="godot"))
    assert abs(found.light - SUN * np.maximum(found.faces @ TO_SUN, 0)[:, None]).max() < 0.01
    assert found.x.min() > 498 and baked.channels["lightmap_uv"] == ["uv1.x", "uv1.y"] and not failed(baked)


@pytest.mark.slow
def test_the_users_uv_maps_stay_and_the_last_can_be_baked_into(bake):
    world(1.0)
    ground = plane()
    meshes.write(ground.data.uv_layers.new(name="Mine").uv, "vector", np.array([(0, 0), (0.5, 0), (0.5, 1), (0, 1)]))
    added, kept = bake(ground, name="new"), bake(ground, name="kept", uvs="keep")
    assert added.channels["lightmap_uv"][0] == "uv2.x" and kept.channels["lightmap_uv"][0] == "uv1.x"
    assert Lightmap(kept).uv[:, 0].max() <= 0.5 and not failed(added) and not failed(kept)


def test_a_lone_uv_map_that_is_kept_is_copied_to_channel_1(bake):
    sun()
    baked = bake(plane(), uvs="keep")
    first, second = Lightmap(baked).mesh.uvs.values()
    assert baked.channels["lightmap_uv"][0] == "uv1.x" and np.array_equal(first, second)


@pytest.mark.parametrize(
    ("change", "settings", "words"),
    [
        (lambda item: item.modifiers.new("Row", "ARRAY"), {"uvs": "keep"}, "lie on others"),
        (
            lambda item: meshes.write(item.data.uv_layers[0].uv, "vector", np.eye(4, 2) * 3),
            {"uvs": "keep"},
            "leaves the square",
        ),
        (lambda item: item.data.uv_layers.remove(item.data.uv_layers[0]), {"uvs": "keep"}, "no UV map"),
        (lambda item: [item.data.uv_layers.new() for _ in range(7)], {}, "All 8 UV channels"),
        (
            lambda item: item.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT"),
            {"vertex_occlusion": True},
            "'Paint'",
        ),
        (
            lambda item: (
                setattr(item.modifiers.new("Row", "ARRAY"), "count", 9)
                or setattr(item.modifiers[0], "relative_offset_displace", (2, 0, 0))
            ),
            {"size": 16, "padding": 4},
            "9 charts do not fit",
        ),
        (lambda item: None, {"size": 8192}, "out of range"),
    ],
)
def test_what_cannot_be_laid_out_is_refused(bake, change, settings, words):
    world(1.0)
    change(ground := plane())
    with pytest.raises(InputError, match=words):
        bake(ground, **settings)
