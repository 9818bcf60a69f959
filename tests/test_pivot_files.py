"""What the files hold, read as an engine would, and what is refused."""

import json

import bpy
import numpy as np
import pytest
from build import edit_map, edit_record, image, linked, mend_hashes, node_material, principled, save, snapshot
from mathutils import Vector
from plants import baked, blades, failures, from_faces, rod, sapling

from bakehouse import api
from bakehouse.bakers.common.plants.decoding import vertex_data
from bakehouse.core.glb import Glb, read_glb, write_glb
from bakehouse.core.images import read_image, write_image
from bakehouse.scene import meshes, versions
from bakehouse.scene.files import open_sources
from bakehouse.scene.nodes import linked_from, upstream
from bakehouse.scene.scratch import all_data

TARGETS = ("gltf", "godot", "unity", "unreal")
AS_SEEN = {"gltf": "x,z,-y", "godot": "x,z,-y", "unity": "-x,z,-y", "unreal": "100*x,-100*y,100*z"}


def seen(points, target):
    return np.stack(eval(AS_SEEN[target], dict(zip("xyz", np.moveaxis(points, -1, 0), strict=True))), axis=-1)


def three_rods():
    trunk = rod("Trunk", (0, 0, 0), (0, 0, 1), 5)
    rod("Twig", (1, 1.4, 3), (0, -0.6, -0.8), 0.25, rod("Branch", (0.1, 0.2, 3), (0.6, 0.8, 0), 2, trunk))
    return trunk


def imported(bake):
    """By Blender's own importer: each corner's place in Blender's world, and its data as the engine sees it."""
    open_sources([bake.files["mesh"].path])
    (found,) = bpy.data.objects
    places = meshes.positions(found.data)[meshes.corner_vertices(found.data)]
    places = places @ np.array(found.matrix_world)[:3, :3].T
    uvs = np.stack([meshes.read(layer.uv, "vector", 2) for layer in found.data.uv_layers])
    if bake.job.common.target != "unity":
        uvs[..., 1] = 1 - uvs[..., 1]
    channels = {
        name: np.stack([uvs[int(each[2]), :, "xy".index(each[4])] for each in where], axis=1)
        for name, where in bake.channels.items()
    }
    return found, places, channels


def test_unreals_textures_are_pivot_painters_bit_for_bit(tmp_path):
    bake = api.bake("pivot-painter", three_rods(), out=tmp_path, target="unreal", hierarchy="objects")
    position, axis = (read_image(bake.files[role].path).reshape(-1, 4)[:3] for role in ("position", "axis"))
    assert position.dtype == np.float16 and position[:, 3].view(np.uint16).tolist() == [0x400, 0x400, 0x401]
    assert position[:, :3].tolist() == [[0, 0, 0], [10, -20, 300], [100, -140, 300]]
    assert abs(axis - np.array([[128, 128, 255, 63], [204, 26, 128, 25], [128, 204, 26, 4]])).max() <= 1
    assert axis[:, 3].tolist() == [63, 25, 4]
    for role in ("position", "axis"):
        wanted = {"srgb": False, "mipmaps": False, "filter": "nearest", "compress": False, "fix_alpha_border": False}
        assert bake.files[role].import_settings.items() >= wanted.items()


@pytest.mark.parametrize("target", TARGETS)
def test_a_plain_texture_read_gives_each_corner_its_pivot(tmp_path, target):
    source, tree = sapling()
    bake = api.bake("pivot-painter", source, out=tmp_path, target=target)
    assert not failures(bake) and not bake.files["mesh"].import_settings["full_precision_uvs"]
    assert bake.channels["element"][0] == ("uv2.x" if target in ("godot", "unity") else "uv1.x")
    table, (_, places, channels) = read_image(bake.files["position"].path), imported(bake)
    u, v = channels["element"].T
    assert (np.float16(channels["element"]) == channels["element"]).all()
    texels = table[((1 - v if target == "unity" else v) * len(table)).astype(int), (u * table.shape[1]).astype(int)]
    parents = table.reshape(-1, 4)[texels[:, 3].copy().view(np.uint16) - 1024]
    truth = np.repeat(tree.of_triangle, 3)
    np.testing.assert_allclose(places, tree.mesh.positions[tree.mesh.triangles.ravel()], atol=1e-4)
    for read, pivots in ((texels, tree.pivots), (parents, tree.pivots[tree.parents])):
        np.testing.assert_allclose(read[:, :3], seen(pivots[truth], target), rtol=1e-3, atol=1e-4)
    leaves = tree.levels[truth] == 3
    along = np.einsum("ij,ij->i", places - tree.pivots[truth], tree.axes[truth]) / 0.15
    np.testing.assert_allclose(channels["sway"][leaves, 0], along[leaves], atol=2e-3)


@pytest.mark.parametrize("target", TARGETS)
def test_pivots_in_uvs(tmp_path, target):
    source, tree = sapling()
    bake = api.bake("pivot-painter", source, out=tmp_path, target=target, storage="uvs")
    settings = bake.files["mesh"].import_settings
    assert not failures(bake)
    assert set(bake.files) == {"mesh", "shader", *(("scene", "material") if target == "godot" else ())}
    assert settings["full_precision_uvs"] and settings["half_floats_spoil"] == ["pivot", "parent_pivot"]
    assert settings["nanite_uv_limit"] == 4
    found, _, channels = imported(bake)
    assert len(found.data.uv_layers) == (6 if target in ("godot", "unity") else 5)
    truth = np.repeat(tree.of_triangle, 3)
    carriers = np.where(tree.levels[truth] == 3, tree.parents[truth], truth)
    for name, elements in (("pivot", carriers), ("parent_pivot", tree.parents[carriers])):
        np.testing.assert_allclose(channels[name], seen(tree.pivots[elements], target), rtol=1e-4, atol=1e-3)
    assert not channels["sway"][truth == 0].any() and channels["sway"].max() == pytest.approx(1)


def test_grass_needs_no_parent_pivot_and_suits_nanite(tmp_path):
    bake = api.bake("pivot-painter", blades([(0, 0, 0), (0.1, 0, 0)]), out=tmp_path, storage="uvs", target="unreal")
    assert bake.channels == {"pivot": ["uv1.x", "uv1.y", "uv2.x"], "sway": ["uv2.y"], "random": ["uv3.x"]}
    assert "nanite_uv_limit" not in bake.files["mesh"].import_settings


def test_the_other_channels(tmp_path):
    trunk = three_rods()
    trunk["bakehouse_order"], bpy.data.objects["Twig"]["bakehouse_order"] = 7, 2
    flags = {"other_axes": True, "bounding_box": True, "details": True}
    bake = api.bake("pivot-painter", trunk, out=tmp_path, target="unreal", hierarchy="objects", **flags)
    texels = {
        role: read_image(file.path).reshape(-1, 4)[:3]
        for role, file in bake.files.items()
        if file.path.suffix in (".png", ".exr")
    }
    frame = np.array(bpy.data.objects["Branch"].matrix_world)[:3, :3].T
    for role, axis in (("axis_y", frame[1]), ("axis_z", frame[2])):
        assert texels[role][1] == pytest.approx([*(axis * (1, -1, 1) + 1) * 127.5, 1], abs=1)
    assert texels["box_center"][1] == pytest.approx([70, -100, 300, 200], abs=0.2)
    assert texels["box_size"][1, :3] == pytest.approx([200, 4, 4], abs=0.01)
    assert texels["details"][:, 0].tolist() == [0, 1, 2] and len(set(texels["details"][:, 1])) == 3
    assert (texels["details"][:, 3].view(np.uint16) - 1024).tolist() == [1, 2, 0]


def dressed():
    """Two objects with quads, custom normals, colours, and UV maps whose names and order differ."""
    picture = image(np.random.default_rng(0).random((4, 4, 4)), "Bark picture")

    def on_second_map(nodes):
        return nodes.value(
            "BsdfPrincipled", nodes.value("TexImage", nodes.value("UVMap", uv_map="Detail"), image=picture)
        )

    stem, leaf = (
        rod("Stem", (0, 0, 0), (0, 0, 1), 2),
        from_faces("Leaf", [(0, 0, 1), (0, 0, 1.1), (-0.4, 0, 1.1), (-0.4, 0, 1)], [(0, 1, 2, 3)], scale=(-1, 1, 1)),
    )
    for each, names, values in ((stem, ("Main", "Second"), (0.1, 0.2)), (leaf, ("Detail", "Render"), (0.4, 0.3))):
        for name, value in zip(names, values, strict=True):
            meshes.write(each.data.uv_layers.new(name=name).uv, "vector", np.full((len(each.data.loops), 2), value))
    leaf.data.uv_layers["Render"].active_render = True
    meshes.write(
        leaf.data.color_attributes.new("Tint", "FLOAT_COLOR", "POINT").data,
        "color",
        np.tile((0.2, 0.4, 0.6, 1), (4, 1)),
    )
    versions.set_normals(leaf.data, np.tile((0.6, -0.8, 0), (4, 1)))
    stem.data.materials.append(node_material(lambda nodes: nodes.value("BsdfDiffuse", (0.3, 0.1, 0.05)), "나무 <bark>"))
    leaf.data.materials.append(node_material(on_second_map, "Leaves"))
    return [stem, leaf]


@pytest.mark.parametrize("target", ["gltf", "unreal"])
def test_the_mesh_keeps_its_materials_textures_uvs_colours_and_normals(tmp_path, target):
    source, before = dressed(), all_data()
    bake = api.bake("pivot-painter", source, out=tmp_path, target=target, origin="world")
    assert not failures(bake) and all_data() == before
    found, places, _ = imported(bake)
    mesh, is_leaf = found.data, places[:, 0] > 0.3
    assert [each.name for each in mesh.materials] == ["Leaves", "나무 <bark>"]
    for layer, values in zip(mesh.uv_layers, ((0.3, 0.1), (0.4, 0.2)), strict=False):
        uv = meshes.read(layer.uv, "vector", 2)
        assert uv[is_leaf] == pytest.approx(values[0]) and uv[places[:, 2] > 1.5] == pytest.approx(values[1])
    turned = np.array(found.matrix_world.to_3x3().normalized())
    assert abs(meshes.read(mesh.corner_normals, "vector", 3)[is_leaf] @ turned.T - (-0.6, -0.8, 0)).max() < 2e-3
    assert (turned @ mesh.polygons[0].normal)[1] == pytest.approx(-1, abs=1e-3)
    assert abs(meshes.read(mesh.color_attributes[0].data, "color", 4).min(axis=0) - (0.2, 0.4, 0.6, 1)).max() < 0.01
    leaves, bark = (each.node_tree.nodes for each in mesh.materials)
    assert [node.image.size[:] for node in leaves if node.type == "TEX_IMAGE"] == [(4, 4)]
    colors = [socket.default_value[:3] for node in bark for socket in node.inputs if socket.type == "RGBA"]
    assert pytest.approx((0.3, 0.1, 0.05)) in colors
    if target == "gltf":
        written = Glb.read(bake.files["mesh"].path).document["materials"][0]
        assert written["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] == 1


@pytest.mark.parametrize("target", ["gltf", "unity"])
def test_foliage_materials_as_artists_wire_them(tmp_path, target):
    """Translucent, cut out by a second image of the same file name, tinted and tiled."""
    pictures = []
    for folder, value in (("color", 200), ("mask", 0)):
        (tmp_path / folder).mkdir()
        write_image(tmp_path / folder / "leaf.png", np.full((4, 4, 3), value, np.uint8))
        pictures.append(bpy.data.images.load(str(tmp_path / folder / "leaf.png")))

    def surface(nodes):
        tiled = nodes.value("Mapping", nodes.value("UVMap"), None, None, (4, 2, 1))
        color, mask = (nodes.value("TexImage", tiled, image=each) for each in pictures)
        tinted = nodes.value("Mix", 1.0, color, (0.1, 0.6, 0.2), data_type="RGBA", blend_type="MULTIPLY")
        lit = nodes.value(
            "MixShader", 0.3, nodes.value("BsdfPrincipled", tinted), nodes.value("BsdfTranslucent", tinted)
        )
        return nodes.value("MixShader", mask, nodes.value("BsdfTransparent"), lit)

    source = sapling()[0]
    source.data.materials.append(node_material(surface))
    used = imported(api.bake("pivot-painter", source, out=tmp_path, target=target))[0].active_material.node_tree.nodes
    lit = next(node for node in used if node.type == "BSDF_PRINCIPLED")
    reads = {
        name: next(node for node in upstream(linked_from(lit.inputs[name]).node) if node.type == "TEX_IMAGE")
        for name in ("Base Color", "Alpha")
    }
    assert reads["Base Color"].image.pixels[0] == pytest.approx(200 / 255)
    assert reads["Alpha"].image.pixels[3 if target == "gltf" else 0] == 0
    values = [socket.default_value[:3] for node in used for socket in node.inputs if socket.type in ("RGBA", "VECTOR")]
    assert pytest.approx((0.1, 0.6, 0.2)) in values
    mapping = linked_from(reads["Base Color"].inputs[0]).node
    repeats = np.power(mapping.inputs["Scale"].default_value, 1 if mapping.vector_type == "POINT" else -1)
    assert repeats == pytest.approx((4, 2, 1))


@pytest.mark.parametrize("target", ["godot", "unity"])
def test_the_same_job_gives_the_same_bytes_and_names_no_folder(tmp_path, run, target):
    source = dressed()
    save(tmp_path / "plant.blend")
    api.bake("pivot-painter", bpy.context.scene.collection, out=tmp_path / "held", target=target)
    api.bake("pivot-painter", tmp_path / "plant.blend", out=tmp_path / "worker", target=target)
    files = snapshot(tmp_path / "held")
    assert files == snapshot(tmp_path / "worker") and not any(tmp_path.name.encode() in each for each in files.values())
    source[0].active_material.name = "Renamed"
    assert failures(tmp_path / "held" / "plant_pivot-painter") == ["source"]


def test_a_bake_leaves_edit_mode_and_the_window_alone(tmp_path):
    source, scene = dressed(), bpy.context.scene
    bpy.context.view_layer.objects.active = source[0]
    bpy.ops.object.mode_set(mode="EDIT")
    source[1].keyframe_insert("location")
    bpy.context.view_layer.update()
    source[1].location.z = 0.25
    assert not failures(api.bake("pivot-painter", source, out=tmp_path))
    assert (source[0].mode, bpy.context.scene, source[1].location.z) == ("EDIT", scene, 0.25)


def test_what_half_floats_cannot_hold_is_refused(tmp_path):
    source = sapling()[0]
    source.scale = (200,) * 3
    with pytest.raises(api.InputError, match=r"half floats end at 655 m.*--scale"):
        api.bake("pivot-painter", source, out=tmp_path, target="unreal")
    assert not failures(api.bake("pivot-painter", source, out=tmp_path, target="unreal", scale=0.005))


def test_too_many_parts_are_pointed_to_uvs(tmp_path):
    roots = np.column_stack([*np.divmod(np.arange(30_001), 200), np.zeros(30_001)])
    corners = roots[:, None] + np.array([(-0.02, 0, 0), (0.02, 0, 0), (0, 0, 0.5)])
    field = from_faces("Field", corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))
    with pytest.raises(api.InputError, match=r"30,001 parts.*--storage uvs"):
        api.bake("pivot-painter", field, out=tmp_path)
    assert api.bake("pivot-painter", field, out=tmp_path, storage="uvs").metrics["elements"] == 30_001


def test_too_few_free_channels_are_refused_by_name(tmp_path):
    source = sapling()[0]
    for name in ("Lightmap", "Moss", "Snow", "Wear"):
        source.data.uv_layers.new(name=name)
    with pytest.raises(api.InputError, match=r"needs 4 free UV channels.*'UVMap', 'Lightmap', 'Moss', 'Snow', 'Wear'"):
        api.bake("pivot-painter", source, out=tmp_path, storage="uvs")
    assert api.bake("pivot-painter", source, out=tmp_path).channels["element"] == ["uv5.x", "uv5.y"]


def texels_changed(role, change):
    def damage(bake):
        def changed(pixels):
            change(pixels.reshape(-1, 4))
            return pixels

        edit_map(bake, role, changed)

    return damage


def mesh_changed(change):
    def damage(bake):
        path = bake.files["mesh"].path
        mesh, swatches = read_glb(path), Glb.read(path)
        change(mesh)
        write_glb(path, mesh, "Damaged", swatches)
        mend_hashes(bake.folder)

    return damage


def assigned(where, values):
    return lambda texels: texels.__setitem__(where, values(texels))


DAMAGE = {
    "two pivots swapped": (
        texels_changed("position", assigned(np.s_[[20, 40], :3], lambda each: each[[40, 20], :3])),
        "elements",
    ),
    "an axis reversed": (texels_changed("axis", assigned(np.s_[30, :3], lambda each: 255 - each[30, :3])), "elements"),
    "lengths halved": (texels_changed("axis", assigned(np.s_[:, 3], lambda each: each[:, 3] // 2)), "elements"),
    "leaves on other twigs": (
        texels_changed("position", assigned(np.s_[17:57, 3], lambda each: each[56:16:-1, 3].copy())),
        "pivots",
    ),
    "parents in a circle": (texels_changed("position", assigned(np.s_[0, 3], lambda each: each[56, 3])), "inputs"),
    "parents as plain numbers": (texels_changed("position", assigned(np.s_[:, 3], lambda each: 1)), "inputs"),
    "nothing gives": (texels_changed("motion", assigned(np.s_[:, 2], lambda each: 0)), "wind"),
    "twigs that forget their parent": (texels_changed("motion", assigned(np.s_[5:17, 3], lambda each: 0)), "joints"),
    "far too soft": (texels_changed("motion", assigned(np.s_[17:, 1:3], lambda each: (1, 50))), "stretch"),
    "one corner's element": (mesh_changed(lambda mesh: mesh.uvs["TEXCOORD_1"].__setitem__((5, 1, 0), 0.3)), "elements"),
    "normals flipped": (mesh_changed(lambda mesh: np.negative(mesh.normals, out=mesh.normals)), "mesh"),
    "UVs overwritten": (mesh_changed(lambda mesh: mesh.uvs["TEXCOORD_0"].fill(0)), "mesh"),
    "a channel missing": (
        lambda bake: edit_record(bake.folder, lambda record: record["channels"].pop("sway")),
        "inputs",
    ),
    "a channel too far": (
        lambda bake: edit_record(bake.folder, lambda record: record["channels"].update(sway=["uv7.x"])),
        "inputs",
    ),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_the_check_names_damage(tmp_path, name):
    source = sapling()[0]
    source.data.materials.append(principled((0.2, 0.5, 0.1)))
    bake = api.bake("pivot-painter", source, out=tmp_path)
    damage, finding = DAMAGE[name]
    damage(bake)
    assert finding in failures(bake)


def test_the_check_sees_pivots_moved_in_uvs(tmp_path):
    bake, stored, _ = baked(sapling()[0], tmp_path, storage="uvs")
    assert vertex_data(stored)["pivot"].any()
    mesh_changed(lambda mesh: mesh.uvs["TEXCOORD_1"].__imul__(0.5))(bake)
    assert "elements" in failures(bake)


def test_the_record_is_json_of_the_format(tmp_path):
    bake = api.bake("pivot-painter", linked("Copy", sapling()[0].data), out=tmp_path)
    record = json.loads((bake.folder / "bake.json").read_text("utf-8"))
    assert set(record["files"]) == {"mesh", "position", "axis", "motion", "shader"}
    assert record["metrics"] == {"elements": 57, "plants": 1, "levels": 4, "riding_parts": 0}


def test_squat_parts_keep_their_shape_and_their_children_in_the_wind(tmp_path):
    """A small diamond that shears, and a wide frame that would rock on its feet, with a peg at one of them."""
    diamond = [(3, 0, 0), (3.05, 0, 0.05), (3, 0, 0.1), (2.95, 0, 0.05), (3, 0, 0.05)]
    card = from_faces("Card", diamond, [(side, (side + 1) % 4, 4) for side in range(4)])
    frame = rod("Frame", (0, 0, 0), (0, 0, 1), 0.6, radius=0.3)
    for vertex in frame.data.vertices:
        vertex.co.x = 0.6 * (vertex.co.x > 0.3)
    peg = rod("Peg", frame.matrix_world @ Vector((0.02, 0.3, 0)), (1, 0, 0), 0.1, frame, radius=0.002)
    assert not failures(baked(card, tmp_path)[0])
    assert not failures(baked([frame, peg], tmp_path, hierarchy="objects")[0])
