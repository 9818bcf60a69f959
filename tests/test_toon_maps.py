"""The toon maps, read as a shader would at points of a doll whose colours and shapes are known."""

import bpy
import dolls
import numpy as np
import pytest
from build import empty, glowing, node_material, principled, snapshot
from dolls import GOLD, GREEN, HAIR, HEAD, RED, SKIN, ball, card, linear, named
from rigs import bend, figure

from bakehouse import api
from bakehouse.bakers.common.characters.probing import Prober, scattered
from bakehouse.bakers.common.characters.roles import Role, role_of_name
from bakehouse.bakers.toon_maps import bake as baking
from bakehouse.bakers.toon_maps.texels import owners_of
from bakehouse.core.glb_file import Glb
from bakehouse.core.images import write_image
from bakehouse.core.placement import Placement
from bakehouse.core.texture import to_floats, to_srgb
from bakehouse.core.vertex_data import unpacked
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes
from bakehouse.scene.merge import merged
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.resting import extract_at_rest
from bakehouse.scene.scratch import scratch_data


class Maps:
    """What each map holds at many points of the exported mesh, by the files alone."""

    def __init__(self, bake):
        self.bake, stored = bake, read_files(bake)
        self.pixels = {role: each.pixels for role, each in stored.baked.textures.items()}
        self.parts, mesh = stored.baked.documents["legend"]["parts"], stored.mesh_in_blender("mesh")
        points = scattered(mesh, [np.arange(len(mesh.triangles))], [6000], 5)
        self.uv = points.between(unpacked(mesh, bake.channels, stored.target)["map_uv"])
        self.positions, self.materials = points.positions, np.array(mesh.materials)[mesh.slots[points.triangle]]

    def read(self, role):
        pixels = self.pixels[role]
        column, row = (self.uv * len(pixels)).astype(int).clip(0, len(pixels) - 1).T
        return to_floats(pixels[row, column])

    @property
    def rows(self):
        return (self.read("parts")[:, 0] * len(self.parts)).astype(int)

    @property
    def part_colors(self):
        return np.array([each["color"] for each in self.parts])[self.rows]

    def ramp(self, material):
        return linear(to_floats(self.pixels["ramp"][[each["material"] for each in self.parts].index(material)]))


def maps_of(folder, **settings):
    return Maps(dolls.baked("toon-maps", folder, **settings))


def failures(bake):
    return [each.name for each in api.check(bake).findings if not each.passed]


@pytest.fixture(scope="module")
def doll(tmp_path_factory):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    dolls.doll()
    return maps_of(tmp_path_factory.mktemp("maps"), size=256, matcap_size=32)


@pytest.mark.parametrize(
    ("name", "role"),
    [
        *[(each, Role.FACE) for each in ("Face.001", "head", "N00_000_00_Face_00_SKIN", "顔", "얼굴")],
        *[(each, Role.HAIR) for each in ("HairBack", "M_hair_01", "Bangs", "前髪")],
        *[(each, Role.EYE) for each in ("Eyes", "EyeIris", "瞳")],
        *[(each, Role.LINE) for each in ("eyelashes", "FaceBrow", "Mouth", "눈썹")],
        *[(each, Role.BODY) for each in ("HairBand", "head_gear")],
        *[(each, None) for each in ("Chair", "Surface", "Headphones", "")],
    ],
)
def test_a_name_tells_its_role(name, role):
    assert role_of_name(name) == role


def test_each_point_reads_the_part_of_its_own_colour_though_all_uvs_overlap(doll):
    assert not doll.bake.metrics["in_first_uvs"] and len(doll.parts) == 6
    for material, color in (("Skin", SKIN), ("Locks", HAIR), ("Gold", GOLD)):
        assert np.abs(doll.part_colors[doll.materials == material] - color).max() < 0.005
    is_coat = (doll.materials == "Coat") & (abs(doll.positions[:, 1]) > 0.06)
    sides = [doll.part_colors[is_coat & (doll.positions[:, 1] * side > 0)] for side in (1, -1)]
    found = sorted(np.median(each, axis=0).tolist() for each in sides)
    assert np.allclose(found, [linear(GREEN), linear(RED)], atol=0.02) and all(
        np.ptp(each, axis=0).max() == 0 for each in sides
    )


@pytest.mark.parametrize("origin", [{}, {"origin": "world"}])
def test_far_from_the_origin_a_material_takes_no_colour_from_what_lies_close_over_it(tmp_path, origin):
    coat = dolls.pictured("Coat", np.broadcast_to(RED, (4, 4, 3)))
    cards = [card("Coat", (0, 1), 0, (0, 1), coat), card("Patch", (0, 0.4), -0.002, (0, 1), principled(GOLD))]
    for each in cards:
        each.location = (8000, -5000, 300)
        each.rotation_euler.z = 0.6
    maps = Maps(api.bake("toon-maps", cards, out=tmp_path, **dolls.TINY, **origin))
    assert np.allclose([each["color"] for each in maps.parts], [linear(RED), GOLD], atol=0.01)
    assert not failures(maps.bake)


def test_materials_that_read_the_world_are_probed_as_where_they_stand():
    place, frame = np.array([8000.0, -5000.0, 300.0]), empty("Frame")
    frame.location = place

    def turned(nodes, point, start, end):
        return nodes.value("VectorTransform", point, vector_type="POINT", convert_from=start, convert_to=end)

    def own(nodes):
        return nodes.add("TexCoord").outputs["Object"]

    def back(nodes, point):
        return nodes.vector("SUBTRACT", point, tuple(place))

    readers = [
        lambda nodes: back(nodes, nodes.value("NewGeometry")),
        lambda nodes: back(nodes, nodes.vector("ADD", nodes.value("ObjectInfo"), own(nodes))),
        lambda nodes: back(nodes, turned(nodes, own(nodes), "OBJECT", "WORLD")),
        lambda nodes: turned(nodes, nodes.value("NewGeometry"), "WORLD", "OBJECT"),
        lambda nodes: nodes.add("TexCoord", object=frame).outputs["Object"],
    ]
    cards = [card("Card", (0, 1), 0.1 + at / 10, (0, 1), glowing(each)) for at, each in enumerate(readers)]
    for each in cards:
        each.location = place
    bpy.context.view_layer.update()
    with scratch_data():
        model = extract_at_rest(bpy.context.scene, cards, Placement())
        mesh = merged(model).mesh
        points = scattered(mesh, [np.arange(len(mesh.triangles))], [200], 1)
        probed, wanted = Prober(model).at(points), model.to_world(points.positions) - place
    assert probed.is_there.all() and np.abs(probed.emission - wanted).max() < 0.003


def test_the_mask_holds_roughness_and_metallic(doll):
    assert np.allclose(doll.read("mask")[doll.materials == "Gold"], (1, 0.3, 1), atol=0.01)
    assert np.allclose(doll.read("mask")[doll.materials == "Skin"], (1, 0.8, 0), atol=0.01)


def test_a_ramp_runs_from_a_coloured_shade_to_white_with_its_edge_in_the_middle(doll):
    assert doll.pixels["ramp"].shape == (6, 256, 3)
    skin, hair = doll.ramp("Skin"), doll.ramp("Locks")
    assert (skin[160:] == 1).all() and skin[:120].min() > 0.3 and skin[:120].max() < 0.8
    assert skin[100].argmax() == 0 and hair[100].argmax() == 2
    assert 4 < np.sum(np.diff(skin[100:, 1]) > 0.01) < 24


def test_the_shine_is_a_broken_ring_on_the_hair_alone(doll):
    shine, offsets = doll.read("highlight")[:, 0], doll.positions - HEAD
    elevation = np.degrees(np.arcsin(offsets[:, 2] / np.linalg.norm(offsets, axis=1)))
    assert not shine[doll.materials != "Locks"].any()
    assert abs(np.average(elevation, weights=shine) - 30) < 5 and np.abs(elevation[shine > 0.1] - 30).max() < 20
    in_ring = shine[(doll.materials == "Locks") & (abs(elevation - 30) < 4)]
    assert 0.2 < np.mean(in_ring > 0.3) < 0.9


def test_the_outline_is_each_colour_darkened(doll):
    assert doll.pixels["outline_color"].shape == (32, 32, 3)
    for material, color in (("Locks", HAIR), ("Gold", GOLD)):
        found = linear(np.median(doll.read("outline_color")[doll.materials == material], axis=0))
        assert found.argsort().tolist() == np.argsort(color).tolist() and 0.05 < found.max() / max(color) < 0.3


def test_the_matcap_is_of_the_characters_metal_lit_from_the_top_left(doll):
    matcap = to_floats(doll.pixels["matcap"])
    red, green, blue = matcap[8:24, 8:24].mean(axis=(0, 1))
    assert red > green > blue + 0.1 and matcap.max(axis=2).min() > 0
    assert matcap[6:14, 6:14].mean() > 1.4 * matcap[18:26, 6:14].mean()


def test_the_matcap_is_a_picture_of_any_material_or_an_image(tmp_path):
    body = ball("Body", (0, 0, 0), 1, principled(SKIN))
    facing = glowing(lambda nodes: nodes.vector("MULTIPLY_ADD", nodes.add("NewGeometry").outputs["Normal"], 0.5, 0.5))
    given = {"out": tmp_path, **dolls.TINY}
    found = Maps(api.bake("toon-maps", body, matcap=card("Swatch", (5, 6), 0, (0, 1), facing), **given)).pixels[
        "matcap"
    ]
    down, across = (np.indices((16, 16)) + 0.5) / 8 - 1
    is_inside = np.hypot(across, down) < 0.85
    assert np.abs(linear(found / 255)[..., [0, 2]] - np.dstack([across, -down]) / 2 - 0.5)[is_inside].max() < 0.02
    write_image(tmp_path / "ready.png", found[::-1])
    assert np.array_equal(
        Maps(api.bake("toon-maps", body, matcap=tmp_path / "ready.png", **given)).pixels["matcap"], found[::-1]
    )


def test_a_labelled_colour_ramp_is_its_materials_row_and_an_edit_makes_the_bake_stale(tmp_path):
    node = ball("Body", (0, 0, 0), 1, named("Cloth", principled(SKIN))).active_material.node_tree.nodes.new(
        "ShaderNodeValToRGB"
    )
    node.label, node.color_ramp.elements[0].color = "Toon Ramp", (0.5, 0.0, 0.25, 1)
    maps, across = maps_of(tmp_path), (np.arange(256)[:, None] + 0.5) / 256
    assert np.abs(maps.ramp("Cloth") - (np.array([0.5, 0, 0.25]) * (1 - across) + across)).max() < 0.01
    assert maps.bake.metrics["authored_ramps"] == 1 and failures(maps.bake) == []
    node.color_ramp.elements[0].position = 0.3
    assert failures(maps.bake) == ["source"]


def test_a_surface_that_lies_on_a_plain_metal_makes_no_part_of_it(tmp_path):
    card("Plate", (0, 1), 0, (0, 1), named("Gold", principled(GOLD, 1.0)))
    card("Label", (0, 0.3), -2e-5, (0, 1), named("Paper", principled(HAIR)))
    legend = read_files(dolls.baked("toon-maps", tmp_path)).baked.documents["legend"]
    assert len(legend["parts"]) == 2 and legend["metal"] == "Gold"


def test_uvs_that_serve_are_kept(tmp_path):
    for name, color, start in (("Left", SKIN, 0.0), ("Right", HAIR, 0.5)):
        layer = card(name, (start, start + 0.4), 0, (0, 1), named(name, principled(color))).data.uv_layers[0]
        meshes.write(layer.uv, "vector", meshes.read(layer.uv, "vector", 2) * (0.5, 1) + (start, 0))
    maps = maps_of(tmp_path)
    assert maps.bake.metrics["in_first_uvs"] and np.allclose(maps.uv[:, 1], 1 - maps.positions[:, 2], atol=1e-5)
    assert len({*maps.pixels["parts"][:, :64].ravel()}) == 1 and len({*maps.pixels["parts"].ravel()}) == 2


def test_vertex_colours_with_no_uvs_make_parts_and_so_do_bare_slots(tmp_path):
    painted = node_material(lambda nodes: nodes.value("BsdfPrincipled", nodes.value("VertexColor")), "Paint")
    data = ball("Body", (0, 0, 0), 1, painted).data
    data.uv_layers.remove(data.uv_layers[0])
    is_high = meshes.triangle_corners(data).reshape(-1, 3, 3)[..., 2].mean(axis=1).repeat(3) > 0
    colors = np.where(is_high[:, None], (*HAIR, 1), (*GOLD, 1))
    meshes.write(data.color_attributes.new("Paint", "FLOAT_COLOR", "CORNER").data, "color", colors)
    ball("Bare", (3, 0, 0), 1, None)
    maps = maps_of(tmp_path)
    wanted = np.where(maps.positions[:, :1] > 1.5, 0.8, np.where(maps.positions[:, 2:] > 0, HAIR, GOLD))
    assert np.abs(maps.part_colors - wanted).max() < 0.01 and failures(maps.bake) == []


def test_a_colour_that_nodes_compute_is_baked_and_a_plain_one_is_not(tmp_path, doll):
    def graded(nodes):
        return nodes.value("BsdfPrincipled", nodes.vector("MULTIPLY_ADD", nodes.value("NewGeometry"), 0.4, 0.5))

    ball("Body", (0, 0, 0), 1, node_material(graded))
    maps = maps_of(tmp_path)
    assert np.abs(maps.read("base_color") - np.insert(to_srgb(maps.positions * 0.4 + 0.5), 3, 1, axis=1)).mean() < 0.01
    assert not doll.pixels["base_color"].any()


def test_a_material_with_an_output_for_each_engine_still_lends_its_image(tmp_path):
    material = dolls.pictured("Old", dolls.iris())
    nodes = Nodes(material.node_tree)
    nodes.tree.get_output_node("EEVEE").target = "EEVEE"
    nodes.add("OutputMaterial", nodes.value("BsdfDiffuse"), target="CYCLES")
    card("Sign", (0, 1), 0, (0, 1), material)
    maps = maps_of(tmp_path)
    (written,) = Glb.read(maps.bake.files["mesh"].path).document["materials"]
    assert written["name"] == "Old" and "baseColorTexture" in written["pbrMetallicRoughness"]
    assert not maps.pixels["base_color"].any()


def test_a_mirrored_scaled_and_distant_character_gives_the_same_maps(tmp_path, doll):
    root = empty(location=(300, -200, 50), scale=(-100, 100, 100))
    for each in dolls.doll().values():
        each.parent = root
    bpy.context.scene.unit_settings.scale_length = 0.01
    maps = maps_of(tmp_path, origin="auto")
    assert np.abs(maps.pixels["ramp"].astype(int) - doll.pixels["ramp"]).max() <= 2
    assert maps.read("highlight").mean() == pytest.approx(doll.read("highlight").mean(), rel=0.3)


@pytest.mark.slow
def test_a_posed_rig_passes_through_and_the_bake_repeats(tmp_path):
    figure()
    first = snapshot(dolls.baked("toon-maps", tmp_path / "one", target="unity").folder)
    bend(bpy.data.objects["Rig"])
    bake = dolls.baked("toon-maps", tmp_path / "two", target="unity")
    assert snapshot(bake.folder) == first and failures(bake) == []
    assert read_files(bake).baked.meshes["mesh"].skin.names


def test_the_survey_finds_a_fault_that_a_new_bake_shares(tmp_path, monkeypatch):
    painted = baking.painted

    def upside_down(*args):
        return {
            role: type(each)(each.pixels[::-1], each.content, each.sampling) for role, each in painted(*args).items()
        }

    monkeypatch.setattr(baking, "painted", upside_down)
    dolls.doll()
    assert {"parts", "mask", "outline colours", "highlight"} == {*failures(dolls.baked("toon-maps", tmp_path))}


@pytest.mark.slow
def test_wrong_names_and_too_many_materials_are_refused(tmp_path):
    data = ball("Body", (0, 0, 0), 1, named("Cloth", principled(SKIN))).data
    for settings, message in (
        ({"hair_parts": "Bodi"}, "Did you mean 'Body'"),
        ({"matcap_material": "Clot"}, "'Cloth'"),
    ):
        with pytest.raises(api.InputError, match=message):
            dolls.baked("toon-maps", tmp_path, **settings)
    for index in range(128):
        data.materials.append(bpy.data.materials.new(f"Cloth {index}"))
    data.polygons.foreach_set("material_index", np.arange(len(data.polygons), dtype=np.int32) % 129)
    with pytest.raises(api.InputError, match=r"129 parts.*Join some"):
        dolls.baked("toon-maps", tmp_path)


def test_a_lock_that_is_stretched_over_others_leaves_them_their_texels():
    small, large = [(0.4, 0.4), (0.6, 0.4), (0.4, 0.6)], [(0, 0), (1.9, 0), (0, 1.9)]
    for order in ([small, large], [large, small]):
        owners = owners_of(np.array(order), 50)
        assert np.sum(owners == order.index(small)) == pytest.approx(50, abs=6)
