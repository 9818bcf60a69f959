"""An impostor's files, against the manual's formulas and analytic shapes."""

import importlib
import itertools
import json
import struct

import bpy
import numpy as np
import pytest
from build import BALLS, SAMPLE, SMALL, balls, cube, hit_balls, linked, node_material, principled, wall
from camera import axes_from

from bakehouse import api
from bakehouse.bakers.impostor.atlas import Atlas
from bakehouse.bakers.impostor.card import area_share, smallest_polygon
from bakehouse.bakers.impostor.drawing import Drawing
from bakehouse.bakers.impostor.settings import Layout
from bakehouse.core.images import read_image
from bakehouse.core.padding import padded
from bakehouse.core.sphere import smallest_sphere
from bakehouse.core.texture import from_srgb
from bakehouse.core.views import Views, spread_directions
from bakehouse.pipeline.storage import read_files

TO_TARGET = {
    "gltf": lambda x, y, z: (x, z, -y),
    "godot": lambda x, y, z: (x, z, -y),
    "unity": lambda x, y, z: (-x, z, -y),
    "unreal": lambda x, y, z: (x, -y, z),
}


def direction(layout, column, row, frames):
    u, v = column / (frames - 1), row / (frames - 1)
    if layout == "ring":
        angle = 2 * np.pi * (row * frames + column) / frames**2
        return np.array([np.sin(angle), -np.cos(angle), 0])
    x, y = (u - v, 1 - u - v) if layout == "hemi" else (2 * u - 1, 1 - 2 * v)
    z = 1 - abs(x) - abs(y)
    if z < -1e-9:
        x, y = np.sign(x) * (1 - abs(y)), np.sign(y) * (1 - abs(x))
    return np.array([x, y, z]) / np.linalg.norm([x, y, z])


def analytic_atlas(layout, frames, size, center, radius, axes_of=axes_from):
    """For each texel: hit, colour, normal, height towards the camera in radii, and its frame's axes."""
    at = (np.arange(size) + 0.5) / size * frames
    cell, within = at.astype(int), at % 1 * 2 - 1
    axes = np.array(
        [[axes_of(direction(layout, column, row, frames)) for column in range(frames)] for row in range(frames)]
    )
    axes = axes[cell[:, None], cell[None]]
    right, up, toward = np.moveaxis(axes, 2, 0)
    hit, color, normal, point = hit_balls(
        center + radius * (within[None, :, None] * right - within[:, None, None] * up + 2 * toward), -toward
    )
    return hit, color, normal, ((point - center) * toward).sum(-1) / radius, axes


def maps(bake, *roles):
    return [read_image(bake.files[role].path) / 255 for role in roles]


@pytest.mark.parametrize(
    ("layout", "frames", "size", "target"),
    [("hemi", 4, 256, "gltf"), ("hemi", 3, 200, "unreal"), ("sphere", 5, 320, "unity"), ("ring", 3, 192, "godot")],
)
def test_atlas_follows_the_format(layout, frames, size, target, tmp_path):
    bake = api.bake("impostor", balls(), out=tmp_path, layout=layout, frames=frames, size=size, target=target)
    unit, to_target = 100 if target == "unreal" else 1, np.array([TO_TARGET[target](*axis) for axis in np.eye(3)])
    center, radius = np.array(bake.shader["center"]) @ to_target.T / unit, bake.shader["radius"] / unit
    reach = max(np.linalg.norm(middle - center) + size for middle, size, _ in BALLS)
    assert reach < radius < reach * (1 + (2.8 if size % frames else 2.2) * frames / size)
    hit, true_color, true_normal, height, _ = analytic_atlas(layout, frames, size, center, radius)
    color, normal, mask = maps(bake, "color", "normal", "mask")
    assert ((color[..., 3] > 0.5) == hit).mean() > 0.995
    solid = hit & (color[..., 3] == 1)
    assert abs(from_srgb(color[..., :3]) - true_color)[solid].mean() < 0.01
    assert abs(normal[..., :3] * 2 - 1 - true_normal @ to_target)[solid].mean() < 0.02
    assert abs(normal[..., 3] - 0.5 - height / 2)[solid].mean() < 0.004
    assert abs(mask[..., 1] - (true_color.argmax(-1) * 0.3 + 0.2))[solid].mean() < 0.01
    assert api.check(bake).passed


def test_glb_is_plain_and_in_the_targets_axes(tmp_path):
    bake = api.bake("impostor", balls(), out=tmp_path, name="Root", lightmap_card=True, lightmap_share=0.25, **SMALL)
    content = bake.files["mesh"].path.read_bytes()
    document = json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]])
    assert document["nodes"] == [{"name": "Root", "mesh": 0}]
    assert bake.channels == {"lightmap": ["uv1.x", "uv1.y"]}
    x, y, z = bake.shader["center"]
    for role in ("mesh", "lightmap_card"):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.import_scene.gltf(filepath=str(bake.files[role].path))
        (card,) = bpy.data.meshes
        assert len(card.vertices) <= 8 and all(face.normal.y < -0.999 for face in card.polygons)
        assert sum(face.area for face in card.polygons) / (2 * bake.shader["radius"]) ** 2 == pytest.approx(
            bake.metrics["card_area"], 1e-4
        )
        for corner in card.loops:
            frame, lightmap = (layer.uv[corner.index].vector for layer in card.uv_layers)
            expected = (x, -z, y) + bake.shader["radius"] * np.array([2 * frame.x - 1, 0, 2 * frame.y - 1])
            np.testing.assert_allclose(card.vertices[corner.vertex_index].co, expected, atol=1e-5)
            assert 0 < min(lightmap) <= max(lightmap) < 0.25


@pytest.mark.parametrize(("target", "up_axis", "centimetres"), [("unity", 1, 100), ("unreal", 2, 1)])
def test_fbx_has_no_node_transform_and_stands_where_the_source_does(target, up_axis, centimetres, tmp_path):
    root = balls()
    plain, bake = (
        api.bake("impostor", root, out=tmp_path, name=each, target=each, **SMALL) for each in ("gltf", target)
    )
    tree, _ = importlib.import_module("io_scene_fbx.parse_fbx").parse(str(bake.files["mesh"].path))

    def properties(*path):
        element = tree
        for name in (*path, b"Properties70"):
            element = next(child for child in element.elems if child.id == name)
        return {each.props[0]: each.props[4:] for each in element.elems}

    assert properties(b"GlobalSettings")[b"UpAxis"] == [up_axis]
    assert properties(b"GlobalSettings")[b"UnitScaleFactor"] == pytest.approx([centimetres])
    node = properties(b"Objects", b"Model")
    for name, identity in ((b"Lcl Translation", 0), (b"Lcl Rotation", 0), (b"Lcl Scaling", 1)):
        assert node.get(name, [identity] * 3) == pytest.approx([identity] * 3)
    placed = []
    for importer, each in ((bpy.ops.import_scene.gltf, plain), (getattr(bpy.ops.wm, "fbx_import", None), bake)):
        bpy.ops.wm.read_homefile(use_empty=True)
        importer(filepath=str(each.files["mesh"].path))
        (card,) = bpy.data.objects
        bpy.context.view_layer.update()
        assert card.name == each.job.name
        placed.append(
            [(card.matrix_world @ card.data.vertices[corner.vertex_index].co)[:] for corner in card.data.loops]
        )
    np.testing.assert_allclose(placed[1], placed[0], atol=1e-4)


def test_godot_octahedral_maps(tmp_path):
    def their_axes(toward):
        right = np.cross((0, -1, 0), toward) if abs(toward[2]) > 0.999 else axes_from(toward)[0]
        return np.array([right, np.cross(toward, right), toward])

    bake = api.bake("impostor", balls(), out=tmp_path, layout="sphere", frames=3, size=192, godot_octahedral=True)
    low, high = (
        pick([np.add(center, sign * radius) for center, radius, _ in BALLS], axis=0)
        for pick, sign in ((np.min, -1), (np.max, 1))
    )
    assert bake.shader["godot_radius"] == pytest.approx(np.linalg.norm(high - low) / 2, rel=0.01)
    hit, true_color, true_normal, height, axes = analytic_atlas(
        "sphere", 3, 192, (low + high) / 2, bake.shader["godot_radius"], their_axes
    )
    albedo, normal, depth, orm = maps(bake, "godot_albedo", "godot_normal", "godot_depth", "godot_orm")
    assert ((albedo[..., 3] > 0.5) == hit).mean() > 0.995
    solid = hit & (albedo[..., 3] == 1)
    in_frame = np.einsum("yxij,yxj->yxi", axes, true_normal)
    assert abs(from_srgb(albedo[..., :3]) - true_color)[solid].mean() < 0.01
    assert abs(normal[..., :2] - 0.5 - in_frame[..., :2] * (-0.5, 0.5))[solid].mean() < 0.015
    assert abs(depth[..., 0] - 0.5 + height / 2)[solid].mean() < 0.005
    assert abs(orm[..., 1] - (true_color.argmax(-1) * 0.3 + 0.2))[solid].mean() < 0.01


@pytest.mark.parametrize(
    ("masks", "expected"),
    [
        (("vertex-blue", "translucency", "vertex-alpha"), (0.6, 0.3, 0.8)),
        (("emission", "none", "metallic"), (0.5, 0.0, 0.9)),
        (("vertex-red", "vertex-green", "occlusion"), (0.2, 0.4, 1.0)),
    ],
)
def test_masks_of_the_users_choice(masks, expected, tmp_path):
    def surface(nodes):
        node = nodes.add("BsdfPrincipled", None, 0.9)
        for name, value in {
            "Subsurface Weight": 0.3,
            "Emission Color": (0.1, 0.25, 0.1),
            "Emission Strength": 2.0,
        }.items():
            nodes.feed(node.inputs[name], value)
        return node.outputs[0]

    block = cube(material=node_material(surface))
    block.data.color_attributes.new("Wind", "FLOAT_COLOR", "POINT").data.foreach_set("color", (0.2, 0.4, 0.6, 0.8) * 8)
    block.data.color_attributes.render_color_index = 0
    color, mask = maps(api.bake("impostor", block, out=tmp_path, mask=masks, **SMALL), "color", "mask")
    np.testing.assert_allclose(mask[color[..., 3] == 1].mean(axis=0), expected, atol=0.02)


def test_height_mask(tmp_path):
    bake = api.bake(
        "impostor", cube(), out=tmp_path, layout="ring", frames=2, size=128, mask=("height", "none", "none")
    )
    color, mask = maps(bake, "color", "mask")
    rows = np.flatnonzero(color[:64, 32, 3] == 1)
    np.testing.assert_allclose(mask[rows, 32, 0], 0.5 - (rows + 0.5 - 32) / 32 * bake.shader["radius"], atol=0.01)


@pytest.mark.parametrize(("alpha", "expected"), [(1.0, 1 - 0.554), (0.0, 1.0)])
def test_occlusion_has_the_analytic_value_and_respects_cut_outs(alpha, expected, tmp_path):
    """A 2 x 2 roof 1 above the middle of a floor takes 0.554 of its sky, by the view factor of parallel plates."""
    roof_material = principled((1, 0, 0))
    next(node for node in roof_material.node_tree.nodes if node.type == "BSDF_PRINCIPLED").inputs[
        "Alpha"
    ].default_value = alpha
    floor, roof = wall(), wall(roof_material)
    floor.rotation_euler = roof.rotation_euler = (0, 0, 0)
    floor.scale, roof.location.z = (0.15, 0.15, 1), 1
    color, mask = maps(api.bake("impostor", [floor, roof], out=tmp_path, frames=8, size=768), "color", "mask")
    on_floor = (color[..., 3] == 1) & (color[..., 1] > 0.85)
    assert on_floor.sum() > 100
    assert mask[on_floor, 0].mean() == pytest.approx(expected, abs=0.06)


def test_a_sliver_of_a_top_face_leaves_no_black_occlusion(tmp_path):
    """A texel that holds both the front and the top has its mean place inside the box."""
    (box := cube()).rotation_euler.x = 0.002
    color, mask = maps(api.bake("impostor", box, out=tmp_path, layout="ring", frames=4, size=256), "color", "mask")
    assert mask[color[..., 3] > 0, 0].min() > 0


def test_borders_are_empty_where_frames_do_not_divide_the_size(tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add()
    (color,) = maps(api.bake("impostor", bpy.context.object, out=tmp_path, frames=3, size=100), "color")
    borders = [0, 32, 33, 66, 67, 99]
    assert color[16, 16, 3] == 1 and not color[borders, :, 3].any() and not color[:, borders, 3].any()


@pytest.mark.parametrize(
    ("scale", "settings"),
    [
        ((1, 1, 1), {"frames": 16, "size": 256, "layout": "sphere"}),
        ((0.05, 0.05, 9), SMALL),
        ((5, 5, 0), SMALL),
        ((1, 0, 1), {**SMALL, "layout": "ring"}),
        ((1, 2, 3), {"frames": 2, "size": 32, "samples": 1}),
    ],
)
def test_no_shape_is_cropped(scale, settings, tmp_path):
    block = cube()
    for vertex in block.data.vertices:
        vertex.co = np.multiply(vertex.co, scale) + (7, -3, 2)
    bake = api.bake("impostor", block, out=tmp_path, **settings)
    (color,), cell = maps(bake, "color"), settings["size"] // settings["frames"]
    for edge in (0, cell - 1):
        assert not color[edge::cell, :, 3].any() and not color[:, edge::cell, 3].any()
    assert [each for each in api.check(bake).findings if not each.passed] == []


def test_a_far_tree_keeps_its_coverage(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(SAMPLE))
    stored = read_files(api.bake("impostor", bpy.data.objects["Tree"], out=tmp_path, frames=4, size=256))
    drawing = Drawing(Layout.HEMI, stored.baked, stored.target)
    views = Views.filling(
        drawing.sphere, np.array([axes_from(each) for each in spread_directions(8, 0, 1, turn=2)]), 61
    )

    def areas():
        return np.array(
            [
                (drawing.surfaces(views, drawing.sphere.radius / 32 * 2**level)["alpha"] >= 0.5).mean()
                for level in range(7)
            ]
        )

    held = areas()
    np.testing.assert_allclose(held, held[0], rtol=0.06)
    drawing.inputs = {**drawing.inputs, "alpha_scales_near": [1] * 4, "alpha_scales_far": [1] * 4}
    assert areas()[-1] < 0.85 * held[0], "without the table it thins"


@pytest.mark.parametrize(("frames", "size"), [(4, 256), (3, 256), (6, 240)])
def test_no_mip_that_is_read_mixes_frames(frames, size, tmp_path):
    """Every frame but one is painted magenta. From that one's direction, none of it may show at any distance."""
    stored = read_files(
        api.bake("impostor", cube(material=principled((0, 1, 0))), out=tmp_path, frames=frames, size=size)
    )
    atlas, pixels, kept = Atlas(Layout.HEMI, frames, size), stored.baked.textures["color"].pixels, frames + 1
    for index in set(range(frames**2)) - {kept}:
        atlas.frame(pixels, index)[:] = (255, 0, 255, 255)
    drawing = Drawing(Layout.HEMI, stored.baked, stored.target)
    views = Views.filling(drawing.sphere, axes_from(direction("hemi", 1, 1, frames))[None], 64)
    for pixel in np.geomspace(0.01, 3, 12):
        surfaces = drawing.surfaces(views, pixel)
        assert surfaces["color"][surfaces["alpha"] > 0.01][:, 0].max() < 1e-3


@pytest.mark.parametrize("layout", Layout)
@pytest.mark.parametrize("frames", [3, 8])
def test_the_shader_blends_the_frames_round_a_view(layout, frames):
    atlas = Atlas(layout, frames, 1024)
    own = np.array([direction(layout, column, row, frames) for row in range(frames) for column in range(frames)])
    views = np.concatenate([own, spread_directions(400, *{"hemi": (0, 1), "sphere": (-1, 1), "ring": (0, 0)}[layout])])
    chosen, shares = atlas.blend(views)
    assert chosen.shape[1] == (2 if layout == "ring" else 3) and shares.min() >= -1e-5
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-5)
    blended = (own[chosen] * shares[..., None]).sum(axis=1)
    cosines = (blended * views).sum(axis=1) / np.linalg.norm(blended, axis=1)
    assert cosines[: len(own)].min() > 0.9999 and cosines.min() > (0.98 if frames == 8 else 0.97)


@pytest.mark.parametrize("seed", range(6))
def test_smallest_sphere_against_brute_force(seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(9, 3)) * ((1, 1, 1), (1, 1, 0), (1, 0, 0))[seed % 3]
    best = np.inf
    for count in (2, 3, 4):
        for first, *others in itertools.combinations(points, count):
            edges = np.array(others) - first
            center = first + np.linalg.pinv(edges) @ (edges**2).sum(axis=1) / 2
            best = min(best, np.linalg.norm(points - center, axis=1).max())
    assert smallest_sphere(np.tile(points, (2, 1))).radius == pytest.approx(best, rel=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_the_card_holds_its_shape_and_beats_a_plain_octagon(seed):
    points = np.random.default_rng(seed).uniform(-0.7, 0.7, (30, 2)) * (0.6, 1)
    angles = np.arange(72) * np.pi / 36
    offsets = (points @ [np.cos(angles), np.sin(angles)]).max(axis=0)
    card, octagon = smallest_polygon(angles, offsets), smallest_polygon(angles[::9], offsets[::9])
    edges, to_points = np.roll(card, -1, axis=0) - card, points[:, None] - card
    assert len(card) <= 8 and (edges[:, 0] * to_points[..., 1] - edges[:, 1] * to_points[..., 0]).min() > -1e-9
    assert area_share(card) < area_share(octagon)
    assert area_share(smallest_polygon(angles, np.ones(72))) == pytest.approx(2 * np.tan(np.pi / 8))


@pytest.mark.parametrize("shape", [(16, 16), (13, 21), (1, 7)])
def test_padding_keeps_what_is_covered_and_lets_nothing_else_in(shape):
    random = np.random.default_rng(0)
    coverage = random.random(shape) * (random.random(shape) < 0.1)
    coverage[0, 0] = 1
    values = np.float32(np.where(coverage[..., None] > 0, random.uniform(0.4, 0.6, (*shape, 2)), 99))
    result = padded(values, coverage)
    np.testing.assert_array_equal(result[coverage > 0], values[coverage > 0])
    assert 0.4 <= result.min() <= result.max() <= 0.6


def test_many_instances(tmp_path):
    block = cube(size=0.1)
    for index, place in enumerate(np.random.default_rng(0).uniform(-1, 1, (500, 3))):
        linked(f"Copy{index}", block.data, location=place)
    assert api.check(api.bake("impostor", bpy.context.scene.objects, out=tmp_path, **SMALL)).passed


def test_real_models(assets, run):
    models = sorted(
        path for folder in ("trees", "plants", "props") for path in (assets / folder).glob("*") if path.suffix != ".png"
    )
    code, out, error = run("impostor", *models, "--each", "file", "--frames", 6, "--size", 192, "--check")
    assert (code, error) == (0, ""), out
    assert out.count("check passed") == len(models) > 0
