"""The artist's blades, a field that is grown already, and the ground."""

import bpy
import numpy as np
import pytest
from build import ROOT, cube, empty, image, linked, node_material, principled, save, wall
from meadows import UNSHARED, grown, hill, slope
from plants import blades as ribbons
from plants import failures, from_faces

from bakehouse import api
from bakehouse.core.images import read_image, write_image
from bakehouse.scene import meshes

ROOTS = np.random.default_rng(0).uniform(-1, 1, (150, 3)) * (1, 1, 0)
AS_GIVEN = UNSHARED | {"height_range": 0, "lean": 0, "soften": 0, "color_range": 0}


def blade(name, weight=None, **place):
    made = ribbons([(0, 0, 0)], name=name)
    made.data.materials.append(principled((0.2, 0.5, 0.1)))
    made.active_material.name = name
    for key, value in place.items():
        setattr(made, key, value)
    if weight is not None:
        made["bakehouse_weight"] = weight
    return made


def painted(ground, name, weight):
    group = ground.vertex_groups.get(name) or ground.vertex_groups.new(name=name)
    for vertex in ground.data.vertices:
        group.add([vertex.index], weight(vertex.co), "REPLACE")


def by_place(points):
    points = points.reshape(-1, 3)
    return np.sort(points @ np.array([0.81, 0.53, 0.37]))


def test_blades_are_dealt_by_their_weights_and_keep_their_shape(tmp_path):
    chosen = [
        blade("Plain", location=(500, 0, 7)),
        blade("Thrice", 3, scale=(-2, 1, 2), rotation_euler=(0, 0, 1)),
        blade("Never", 0),
    ]
    bake, blades = grown(tmp_path, chosen, blades=400, **AS_GIVEN)
    assert dict(zip(*np.unique(blades.materials, return_counts=True), strict=True)) == {"Plain": 100, "Thrice": 300}
    assert np.allclose(blades.tips[:, 2], np.where(blades.materials == "Plain", 0.4, 0.8), atol=1e-4)
    faces = np.cross(*(blades.corners[:, 1:] - blades.corners[:, :1]).transpose(1, 0, 2))
    assert (np.einsum("tj,tcj->tc", faces, blades.mesh.normals) > 0).all() and not failures(bake)
    chosen[0]["bakehouse_weight"] = 2
    assert failures(bake) == ["source"]


def test_a_blade_is_rooted_at_its_foot_and_carries_its_children(tmp_path):
    stalk = ribbons([(3, 0, 1)], name="Stalk")
    cube("Head", location=(3, 0, 1.45), scale=(0.1,) * 3).parent = stalk
    _, blades = grown(tmp_path, stalk, blades=20, **AS_GIVEN)
    assert np.bincount(blades.labels).tolist() == [18] * 20
    assert np.allclose([blades.corners[..., 2].min(), blades.corners[..., 2].max()], [0, 0.5], atol=1e-5)


def test_uvs_and_colours_come_along_and_the_tint_loses_none(tmp_path):
    source = blade("Blade")
    for name, value in (("Paint", 0.25), ("Second", 0.5)):
        meshes.write(source.data.uv_layers.new(name=name).uv, "vector", np.full((12, 2), value))
    colors = source.data.color_attributes
    meshes.write(colors.new("Mask", "FLOAT_COLOR", "POINT").data, "color", np.tile([0.5, 0.25, 1, 0.75], (8, 1)))
    colors.render_color_index = 0
    bake, blades = grown(tmp_path, source, blades=30)
    tinted, kept = blades.mesh.colors.values()
    assert [float(each.mean()) for each in blades.mesh.uvs.values()][:2] == [0.25, 0.5]
    assert bake.channels["pivot"][0] == "uv2.x" and np.allclose(kept, [0.5, 0.25, 1, 0.75])
    assert (tinted <= kept).all() and tinted[..., 0].std() > 0.01 and (tinted[..., 3] == 0.75).all()


def test_cards_keep_a_cut_out_and_take_the_tint(tmp_path):
    pixels = np.tile([1.0, 0, 1, 0], (8, 8, 1))
    pixels[:4] = (0, 1, 0, 1)

    def surface(nodes):
        read, lit = nodes.add("TexImage", image=image(pixels)), nodes.add("BsdfPrincipled")
        nodes.feed(lit.inputs["Base Color"], read.outputs[0])
        nodes.feed(lit.inputs["Alpha"], read.outputs[1])
        return lit.outputs[0]

    card = wall(node_material(surface))
    card.scale = (0.2,) * 3
    bake, _ = grown(tmp_path, card, blades=80, cards=2, card_size=64, height_range=0, lean=0, pull=0)
    texels = read_image(bake.files["cards_color"].path)
    assert 0.2 < np.mean(texels[..., 3] > 127) < 0.45 and texels[..., [0, 2]].max() < 8 and not failures(bake)
    assert 100 < texels[texels[..., 3] > 127, 1].mean() < 220


def test_a_field_with_nothing_shared_stays_as_it_is(tmp_path):
    field = ribbons(ROOTS)
    bake, blades = grown(tmp_path, field, **UNSHARED, soften=0)
    assert np.allclose(by_place(blades.corners), by_place(meshes.triangle_corners(field.data)), atol=1e-5)
    assert np.allclose(by_place(blades.roots), by_place(ROOTS), atol=1e-5) and not failures(bake)
    assert not bake.shader["tiles"]


def test_a_field_is_clustered_on_its_own_ground_which_is_left_out(tmp_path):
    roots = ROOTS * 0.9
    roots[:, 2] = 0.15 * roots[:, 0]
    soil = from_faces("Soil", [(-1, -1, -0.15), (1, -1, 0.15), (1, 1, 0.15), (-1, 1, -0.15)], [range(4)])
    bake, blades = grown(tmp_path, [soil, ribbons(roots)], origin="world", pull=1, clump_size=0.6)
    assert len(blades.roots) == 150 and len(blades.labels) == 900 and not failures(bake)
    assert np.allclose(blades.roots[:, 2], 0.15 * blades.roots[:, 0], atol=2e-3)

    def spacing(points):
        return np.median(np.sort(np.linalg.norm(points[:, None] - points, axis=-1), axis=1)[:, 1])

    assert spacing(blades.roots) < 0.6 * spacing(roots)


def test_stones_and_faces_with_no_area_do_not_hold_a_field_still(tmp_path):
    field = ribbons(ROOTS)
    alone = grown(tmp_path, field, origin="world")[1].roots
    for litter in (
        cube(location=(1.5, 0, 0.05), scale=(0.2, 0.2, 0.1)),
        from_faces("Line", np.eye(3) * (1, 0, 0), [range(3)]),
    ):
        roots = grown(tmp_path, [field, litter], origin="world")[1].roots
        assert len(roots) == 150 and np.allclose(np.sort(abs(roots), 0), np.sort(abs(alone), 0), atol=0.05)
        assert np.linalg.norm(roots[:, None] - ROOTS, axis=-1).min(axis=1).mean() > 0.01


def test_instances_are_a_field_and_a_tuft_is_a_blade(tmp_path):
    tuft = ribbons(ROOTS[:40] / 10, name="Tuft")
    assert grown(tmp_path, tuft, blades=5)[0].metrics["triangles"] == 5 * 240
    assert grown(tmp_path, tuft, source_is="field")[0].metrics["blades"] == 40
    one, root = blade("One").data, empty()
    for place in ROOTS[:40]:
        linked("Copy", one, location=place, parent=root)
    assert grown(tmp_path, root)[0].metrics["blades"] == 40


def test_a_ground_that_is_not_under_the_field_is_refused(tmp_path):
    field = ribbons([(x / 4, y / 4, 0) for x in range(6) for y in range(6)])
    with pytest.raises(api.InputError, match="under none of the field's blades"):
        grown(tmp_path, field, ground=hill(location=(50, 0, 0)), source_is="field")


def test_grass_stands_on_a_moved_and_mirrored_ground_as_its_weight_says(tmp_path):
    ground = hill(location=(900, 0, 5))
    ground.scale = (-2, 1, 1)
    painted(ground, '잔디 "1"', lambda at: 0.0 if at.y < -0.01 else 1.0 if at.x > 0 else 0.25)
    bake, blades = grown(tmp_path, blade("Blade"), ground=ground, weight='잔디 "1"', blades=2000)
    x, y, z = blades.roots.T
    assert bake.origin == [900, 0, 5] and abs(z - slope(x / -2, y)).max() < 0.002 and not failures(bake)
    assert y.min() > -1 / 12 and abs(x).max() <= 2 and 3.2 < np.sum(x < -0.3) / np.sum(x > 0.3) < 4.8
    painted(ground, '잔디 "1"', lambda at: 1.0)
    assert failures(bake) == ["source"]


@pytest.mark.parametrize(("kind", "domain"), [("FLOAT", "FACE"), ("BYTE_COLOR", "POINT")])
def test_an_attribute_is_a_weight_too(kind, domain, tmp_path):
    ground = hill(4)
    items = ground.data.polygons if domain == "FACE" else ground.data.vertices
    values = np.array([(each.center if domain == "FACE" else each.co).x > 0.1 for each in items])
    data = ground.data.attributes.new("Lawn", kind, domain).data
    meshes.write(data, *(("value", values) if kind == "FLOAT" else ("color", values.repeat(4))))
    assert 0 <= grown(tmp_path, ground=ground, weight="Lawn", blades=200)[1].roots[:, 0].min() < 0.3


@pytest.mark.parametrize("on_ground", [False, True])
def test_an_image_gives_the_density(on_ground, tmp_path):
    pixels = np.zeros((4, 6, 1), np.uint16)
    pixels[:2, :3], pixels[2:, 3:] = 60000, 20000
    write_image(path := tmp_path / "density.png", pixels)
    bake, blades = grown(tmp_path / "out", ground=hill() if on_ground else None, density=path, pull=0)
    x, y, _ = blades.roots.T
    assert (x * y <= 1e-6).all() and 0.7 < np.mean(y > 0) < 0.8 and not failures(bake)


def test_only_the_top_of_a_ground_grows_grass_also_when_it_was_selected(tmp_path):
    block = cube()
    for source in (block, [block, blade("Blade")]):
        blades = grown(tmp_path, source, ground=block, blades=100)[1]
        assert np.allclose(blades.roots[:, 2], 0.5) and abs(blades.roots).max() <= 0.5 + 1e-6
    assert set(blades.materials) == {"Blade"}


def test_a_centimetre_scene_gives_the_same_patch(tmp_path):
    in_metres = grown(tmp_path, source := blade("Blade"), ground=(ground := hill(6)), blades=50)[1]
    bpy.context.scene.unit_settings.scale_length, source.scale, ground.scale = 0.01, (100,) * 3, (100,) * 3
    assert np.allclose(grown(tmp_path, source, ground=ground, blades=50)[1].corners, in_metres.corners, atol=1e-4)


def barren():
    painted(ground := hill(2), "Grass", lambda at: 0.0)
    return {"ground": ground, "weight": "Grass"}


def speck():
    pixels = np.zeros((512, 512, 4))
    pixels[0, 0] = 1
    return {"density": image(pixels), "blades": 10_000}


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (lambda: {"source": blade("Blade", -1)}, "'Blade' has a bakehouse_weight of -1"),
        (lambda: {"source": blade("Blade", 0)}, "Every blade"),
        (lambda: {"source": blade("Blade", scale=(100,) * 3)}, "--scale"),
        (lambda: {"source": from_faces("Flat", np.eye(3) * (1, 1, 0), [range(3)])}, "give it as --ground"),
        (lambda: {"source": hill(), "source_is": "field"}, "give it as --ground"),
        (lambda: {"source": ribbons(ROOTS), "density": image(np.ones((2, 2, 4)))}, "A field keeps"),
        (lambda: {"ground": wall()}, "no area as seen from above"),
        (lambda: barren() | {"weight": "Gras"}, "Did you mean 'Grass'"),
        (barren, "0 all over"),
        (lambda: {"density": image(np.zeros((2, 2, 4)))}, "0 all over"),
        (speck, "too little"),
    ],
)
def test_unusable_input_is_refused(given, words, tmp_path):
    with pytest.raises(api.InputError, match=words):
        grown(tmp_path, **given())


@pytest.mark.usefixtures("enabled")
def test_the_panel_bakes_and_previews_with_no_source(tmp_path):
    scene = bpy.context.scene
    scene.cursor.location = (5, 0, 0)
    bpy.ops.bakehouse.add_job(kind="grass-cluster")
    settings = scene.bakehouse.jobs[0].grass_cluster
    settings.blades, settings.map_size, settings.cards, settings.card_size = 50, 32, 2, 32
    save(tmp_path / "empty.blend")
    assert bpy.ops.bakehouse.bake() == bpy.ops.bakehouse.preview() == {"FINISHED"}
    shown = [each for each in scene.objects if each.type == "MESH"]
    assert len(shown) == 2 and all(each.location.x == 5 for each in shown) and "Wind" in scene.objects
    bpy.ops.bakehouse.clear_preview()
    assert not scene.objects


def test_the_command_takes_its_ground_from_the_sample(run):
    words = ("--ground", "Bank", "--weight", "Grass", "--blades", 400, "--map-size", 128, "--check")
    assert run("grass-cluster", ROOT / "sample_blends/meadow.blend", *words)[0] == 0


@pytest.mark.parametrize("name", ["grass_tuft_quaternius.glb", "quaternius_grass1.fbx", "lotus_sarath.glb"])
def test_real_plants_are_scattered_whole(name, assets, run):
    assert run("grass-cluster", assets / "plants" / name, "--blades", 20, "--name", "real", "--check")[0] == 0
    assert api.load("baked/real").metrics["blades"] == 20
