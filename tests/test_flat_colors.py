"""A colour that nodes adjust or mix reaches the mesh's file as the artist sees it."""

import bpy
import numpy as np
import pytest
from build import image, node_material, wall
from test_capture import front

from bakehouse import api
from bakehouse.core.channels import Channel
from bakehouse.core.texture import from_srgb
from bakehouse.scene import fbx_tiling, flat_colors
from bakehouse.scene.fbx_tree import child, properties_of, read_tree
from bakehouse.scene.files import open_sources
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.scratch import all_data

TARGETS = ["gltf", "unreal"]


def waves(rows, columns, phase=0.0):
    """Tiles, and is smooth, so that filtering twice changes little."""
    v, u = (np.indices((rows, columns)) + 0.5) / np.array([rows, columns])[:, None, None] * 2 * np.pi + phase
    return np.dstack([0.5 + 0.4 * np.sin(u), 0.5 + 0.4 * np.cos(v), 0.5 + 0.4 * np.sin(u + v), np.ones_like(u)])


def read(nodes, uv=None, pixels=None, phase=0.0):
    return nodes.add("TexImage", uv, image=image(waves(32, 64, phase) if pixels is None else pixels))


def mapped(nodes, *values, **properties):
    return nodes.value("Mapping", nodes.add("TexCoord").outputs["UV"], *values, **properties)


def mix(nodes, share, first, second, blend="MIX"):
    return nodes.value("Mix", share, first, second, data_type="RGBA", blend_type=blend)


def autumn(nodes, color):
    return nodes.value("HueSaturation", 0.3, 1.2, 0.8, 1.0, color)


def shifted_hue(nodes):
    return nodes.value("BsdfPrincipled", autumn(nodes, read(nodes).outputs[0]))


def turned_and_tiled(nodes):
    uv = mapped(nodes, (0.2, 0.1, 0), (0, 0, 0.5), (2.5, 2.5, 1))
    return nodes.value("BsdfPrincipled", nodes.value("Invert", 1.0, read(nodes, uv).outputs[0]))


def mirrored_and_mapped_twice(nodes):
    uv = nodes.value("Mapping", mapped(nodes, (0.3, 0, 0), None, (-2, 1, 1)), None, None, (1, 3, 1))
    return nodes.value("BsdfDiffuse", autumn(nodes, read(nodes, uv).outputs[0]))


def tiled_by_a_value(nodes):
    scale = nodes.value("Value")
    scale.default_value = 0.4
    uv = mapped(nodes, None, None, scale, vector_type="TEXTURE")
    return nodes.value("BsdfDiffuse", autumn(nodes, read(nodes, uv).outputs[0]))


def detailed(nodes):
    detail = read(nodes, mapped(nodes, None, None, (3, 2, 1)), phase=1.0)
    return nodes.value("BsdfPrincipled", mix(nodes, 1.0, detail.outputs[0], read(nodes).outputs[0], "MULTIPLY"))


def half_tinted(nodes):
    return nodes.value("BsdfPrincipled", mix(nodes, 0.5, read(nodes).outputs[0], (1, 0, 0), "MULTIPLY"))


def masked_shaders(nodes):
    sides = (nodes.value("BsdfPrincipled", read(nodes, phase=phase).outputs[0]) for phase in (1.0, 3.0))
    return nodes.value("MixShader", read(nodes).outputs[0], *sides)


def toon(nodes):
    ramp = nodes.add("ValToRGB", nodes.value("ShaderToRGB", nodes.value("BsdfDiffuse", 1.0)))
    ramp.color_ramp.elements[1].color = (1, 0.5, 0.2, 1)
    return mix(nodes, 1.0, ramp.outputs[0], read(nodes).outputs[0], "MULTIPLY")


def toon_with_no_image(nodes):
    ramp = nodes.add("ValToRGB", nodes.value("ShaderToRGB", nodes.value("BsdfDiffuse", 1.0)))
    ramp.color_ramp.elements[1].color = (1, 0.5, 0.2, 1)
    return ramp.outputs[0]


def unshaded(nodes):
    return read(nodes).outputs[0]


def grouped(nodes):
    tree = bpy.data.node_groups.new("Leaf", "ShaderNodeTree")
    tree.interface.new_socket("Leaf", in_out="OUTPUT", socket_type="NodeSocketShader")
    Nodes(tree).add("NodeGroupOutput", shifted_hue(Nodes(tree)))
    return nodes.group(tree)[0]


def reopened(source, folder, target):
    before = all_data()
    bake = api.bake("toon-mesh", source, out=folder, target=target)
    assert all_data() == before
    open_sources([bake.files["mesh"].path])
    for material in bpy.data.materials if target == "unreal" else ():
        fbx_tiling.from_file(material)


LOOKS = [shifted_hue, turned_and_tiled, tiled_by_a_value, detailed, half_tinted, masked_shaders]
LOOKS += [mirrored_and_mapped_twice, toon, toon_with_no_image, unshaded, grouped]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("look", LOOKS)
def test_the_file_looks_like_the_source(look, target, tmp_path):
    source = wall(node_material(look))
    expected = front(16)[Channel.COLOR]
    reopened(source, tmp_path, target)
    assert abs(front(16)[Channel.COLOR] - expected).mean() < 0.008


def test_an_fbx_holds_a_textures_repeats_as_engines_read_them_and_a_later_bake_keeps_them(tmp_path):
    source = wall(node_material(turned_and_tiled))
    expected = front(16)[Channel.COLOR]
    first = api.bake("pivot-painter", source, out=tmp_path, target="unity")
    (texture,) = (e for e in child(read_tree(first.files["mesh"].path)[0], b"Objects").elems if e.id == b"Texture")
    written = [properties_of(texture)[name] for name in (b"Translation", b"Rotation", b"Scaling")]
    np.testing.assert_allclose(written, [(0.2, 0.1, 0), (0, 0, np.degrees(0.5)), (2.5, 2.5, 1)], atol=1e-4)
    open_sources([api.bake("toon-mesh", first.folder, out=tmp_path).files["mesh"].path])
    assert abs(front(16)[Channel.COLOR] - expected).mean() < 0.008


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("shape", [(5, 12), (1, 2)])
def test_each_texel_is_worked_out_alone(shape, target, tmp_path):
    pixels = np.dstack([np.random.default_rng(0).integers(256, size=(*shape, 3)) / 255, np.ones(shape)])

    def inverted(nodes):
        return nodes.value("BsdfPrincipled", nodes.value("Invert", 1.0, read(nodes, None, pixels).outputs[0]))

    reopened(wall(node_material(inverted)), tmp_path, target)
    (flat,) = (each for each in bpy.data.images if each.size[0])
    found = np.reshape(flat.pixels[:], (*shape, 4))[..., :3]
    np.testing.assert_allclose(from_srgb(found), 1 - from_srgb(pixels[..., :3]), atol=0.01)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("is_mixed", [False, True])
def test_a_cut_out_keeps_its_outline_and_gets_no_fringe(is_mixed, target, tmp_path):
    pixels = np.tile([1.0, 0, 1, 0], (16, 16, 1))
    pixels[4:12, 2:8] = (1, 0, 0, 1)

    def leaf(nodes):
        color, alpha = read(nodes, None, pixels).outputs
        color = nodes.value("Invert", 1.0, color)
        if is_mixed:
            return nodes.value("MixShader", alpha, nodes.value("BsdfTransparent"), nodes.value("BsdfDiffuse", color))
        surface = nodes.add("BsdfPrincipled", color)
        nodes.feed(surface.inputs["Alpha"], alpha)
        return surface.outputs[0]

    reopened(wall(node_material(leaf)), tmp_path, target)
    assert (front(16)["coverage"] == pixels[..., 3]).all()
    (flat,) = (np.reshape(each.pixels[:], (16, 16, 4)) for each in bpy.data.images if each.size[0])
    np.testing.assert_allclose(flat, np.dstack([np.tile([0, 1, 1], (16, 16, 1)), pixels[..., 3]]), atol=0.01)


def test_vertex_colours_tint_it_once_and_emission_stays(tmp_path):
    def painted(nodes):
        paint = nodes.value("VertexColor", layer_name="Paint")
        surface = nodes.add("BsdfPrincipled", mix(nodes, 1.0, autumn(nodes, read(nodes).outputs[0]), paint, "MULTIPLY"))
        nodes.feed(surface.inputs["Emission Color"], (0, 0, 1))
        nodes.feed(surface.inputs["Emission Strength"], 0.5)
        return surface.outputs[0]

    source = wall(node_material(painted))
    source.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT").data.foreach_set("color", [1, 0.5, 0.25, 1] * 4)
    expected = front(16)
    reopened(source, tmp_path, "gltf")
    for channel in (Channel.COLOR, Channel.EMISSION):
        assert abs(front(16)[channel] - expected[channel]).mean() < 0.008


def test_a_tile_past_the_largest_side_is_averaged(tmp_path, monkeypatch):
    monkeypatch.setattr(flat_colors, "LARGEST_SIDE", 8)
    stripes = np.ones((16, 16, 4))
    stripes[:, ::2, :3] = 0

    def striped(nodes):
        reader = read(nodes, None, stripes)
        reader.interpolation = "Closest"
        return nodes.value("BsdfPrincipled", nodes.value("Invert", 1.0, reader.outputs[0]))

    reopened(wall(node_material(striped)), tmp_path, "gltf")
    (flat,) = (np.reshape(each.pixels[:], (8, 8, 4)) for each in bpy.data.images if each.size[0])
    np.testing.assert_allclose(from_srgb(flat[..., :3]), 0.5, atol=0.13)  # One of eight samples


def tinted(nodes):
    return nodes.value("BsdfPrincipled", mix(nodes, 1.0, read(nodes).outputs[0], (1, 0.5, 0), "MULTIPLY"))


def translucent(nodes):
    color = read(nodes).outputs[0]
    sides = nodes.value("BsdfPrincipled", color), nodes.value("BsdfTranslucent", autumn(nodes, color))
    return nodes.value("MixShader", 0.3, *sides)


def snowy(nodes):
    up = nodes.add("SeparateXYZ", nodes.add("NewGeometry").outputs["Normal"]).outputs[2]
    return nodes.value("BsdfPrincipled", mix(nodes, up, read(nodes).outputs[0], 1.0))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("look", [tinted, translucent, snowy])
def test_an_image_stays_as_it_is_where_the_file_can_tint_it_or_no_image_would_do(look, target, tmp_path):
    reopened(wall(node_material(look)), tmp_path, target)
    (kept,) = (each for each in bpy.data.images if each.size[0])
    np.testing.assert_allclose(kept.pixels[:], waves(32, 64).ravel(), atol=3e-3)
