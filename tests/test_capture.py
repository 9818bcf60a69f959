"""The surface capture, on materials as users make them."""

import bmesh
import bpy
import numpy as np
import pytest
from build import BLUE, GREEN, RED, balls, cube, glowing, hit_balls, image, linked, node_material, principled, wall
from camera import Camera, axes_from

from bakehouse.core.channels import Channel
from bakehouse.core.errors import InputError
from bakehouse.core.occupancy import Occupancy
from bakehouse.core.placement import Origin, Placement
from bakehouse.core.rays import Rays
from bakehouse.core.sample_pattern import even_pattern
from bakehouse.core.sphere import Sphere
from bakehouse.core.texture import from_srgb
from bakehouse.core.views import Views, spread_directions
from bakehouse.scene import versions
from bakehouse.scene.capture import Capture
from bakehouse.scene.extract import extract
from bakehouse.scene.nodes import Nodes
from bakehouse.scene.scratch import scratch_data
from bakehouse.scene.selection import pick_objects
from bakehouse.scene.view_capture import ViewCapture


def model():
    return extract(bpy.context.scene, pick_objects(bpy.context.scene), Placement(Origin.WORLD))


def front(side=4, from_y=-5.0):
    """What single rays along Y see over the wall's square, by channel, as pictures with the bottom row first."""
    x, z = np.meshgrid(*[(np.arange(side) + 0.5) * 2 / side - 1] * 2)
    origins = np.stack([x, np.full_like(x, from_y), z], axis=-1).reshape(-1, 3)
    with scratch_data():
        hits = Capture(model(), Channel).shoot(Rays(origins, origins * 0 + (0, -np.sign(from_y), 0), origins * 0), 1)
    return {"coverage": hits.coverage.reshape(side, side)} | {
        name: each.reshape(side, side, -1) for name, each in hits.values.items()
    }


def assert_like_camera(radius=3.0, direction=(0.3, -1, 0.4)):
    """For scenes whose materials only emit, so that a plain render shows their colour."""
    views = Views.filling(Sphere(np.zeros(3), radius), axes_from(direction)[None], 48)
    with scratch_data():
        pictures = ViewCapture(model(), views.sphere, [Channel.COLOR]).pictures(views, 32)
    expected = Camera(bpy.context.scene, (0, 0, 0), radius, 48).picture(direction, 32)
    solid = expected[..., 3] == 1
    assert solid.sum() > 30
    assert abs(pictures.coverage[0] - expected[..., 3]).sum() < 0.03 * expected[..., 3].sum()
    assert abs(pictures.dense(Channel.COLOR)[0].clip(0, 1) - expected[..., :3].clip(0, 1))[solid].mean() < 0.01


def test_rays_hit_what_analysis_says():
    balls()
    random = np.random.default_rng(0)
    directions = spread_directions(3000)
    origins = random.uniform(-1, 1, (3000, 3)) + (0, 0, 1) - 5 * directions
    with scratch_data():
        capture = Capture(model(), Channel)
        # Twice, since a second batch goes through Cycles' persistent data.
        for chosen in (slice(0, 1500), slice(1500, 3000)):
            hits = capture.shoot(Rays(origins, directions, origins * 0)[chosen], 1)
            hit, color, normal, point = hit_balls(origins[chosen], directions[chosen])
            assert (hit == (hits.coverage > 0)).mean() > 0.99
            both = hit & (hits.coverage > 0)
            for channel, expected in ((Channel.COLOR, color), (Channel.NORMAL, normal), (Channel.POSITION, point)):
                assert abs(hits.values[channel] - expected)[both].mean() < 0.005


@pytest.mark.parametrize("samples", [3, 16])
def test_a_pattern_counts_each_of_its_places_once(samples):
    """Bundles of width 1 slide over a cube's edge, and each step of 1/samples must gain exactly one sample."""
    cube()
    edge = model().points()[:, 0].max()
    origins = np.array([(edge + 0.5 - step / samples, -5, 0) for step in range(samples + 1)])
    with scratch_data():
        rays = Rays(origins, origins * 0 + (0, 1, 0), origins * 0 + (1, 0, 0))
        hits = Capture(model(), []).shoot(rays, even_pattern(samples))
    assert hits.coverage * samples == pytest.approx(range(samples + 1), abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_occupancy_holds_every_triangle(seed):
    random = np.random.default_rng(seed)
    triangles = random.uniform(-0.4, 0.4, (12, 1, 3)) + random.uniform(-1, 1, (12, 3, 3)) * random.choice(
        [0.003, 0.03, 0.17], (12, 3, 1)
    )
    sphere = Sphere(np.zeros(3), 1.0)
    views = Views.filling(
        sphere, np.array([axes_from(each) for each in spread_directions(5)]), (16, 64, 128, 400)[seed]
    )
    mask = Occupancy([triangles], sphere).of(views)
    points = (random.dirichlet([0.3] * 3, 500) @ triangles).reshape(-1, 3)
    for view, axes in zip(mask, views.axes, strict=True):
        column, row = (((points @ axes[:2].T) * (1, -1) + 1) / 2 * len(view)).astype(int).T
        assert view[row, column].all()
    assert mask.mean() < 0.3


def grouped(inner):
    """A group that mixes the shader that it is given with blue, inside another, with reroutes and foreign names."""

    def group(name, fill):
        tree = bpy.data.node_groups.new(name, "ShaderNodeTree")
        for side in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("셰이더", in_out=side, socket_type="NodeSocketShader")
        nodes = Nodes(tree)
        nodes.add("NodeGroupOutput", fill(nodes, nodes.value("NodeReroute", nodes.value("NodeGroupInput"))))
        for node in tree.nodes:
            node.name = "プリンシプル"
        return tree

    deep = group("Deep", lambda nodes, given: nodes.value("MixShader", 0.5, given, nodes.value("BsdfDiffuse", BLUE)))
    outer = group("Outer", lambda nodes, given: nodes.group(deep, given)[0])
    return node_material(lambda nodes: nodes.group(outer, inner(nodes))[0])


def unlit(nodes):
    """As the glTF importer builds it."""
    return nodes.value(
        "MixShader", nodes.value("LightPath"), nodes.value("BsdfTransparent"), nodes.value("Emission", RED)
    )


def muted(nodes):
    mix = nodes.add("MixShader", 0.5, nodes.value("BsdfDiffuse", RED), nodes.value("BsdfDiffuse", BLUE), mute=True)
    return mix.outputs[0]


def two_outputs():
    material = principled(BLUE)
    nodes = Nodes(material.node_tree)
    nodes.add("OutputMaterial", nodes.value("BsdfDiffuse", RED), is_active_output=True)
    return material


def nodeless():
    material = bpy.data.materials.new("Plain")
    material.diffuse_color = (*RED, 1)
    if versions.uses_nodes(material):
        material.node_tree.nodes.clear()
    return material


def black_and_glowing(nodes):
    node = nodes.add("BsdfPrincipled", (0, 0, 0))
    nodes.feed(node.inputs["Emission Color"], RED)
    nodes.feed(node.inputs["Emission Strength"], 1.0)
    return node.outputs[0]


MATERIALS = {
    "fully metallic": (lambda: principled(RED, metallic=1.0), RED),
    "diffuse": (lambda: node_material(lambda nodes: nodes.value("BsdfDiffuse", RED)), RED),
    "bright emission": (lambda: node_material(lambda nodes: nodes.value("Emission", RED, 20.0)), RED),
    "black with emission": (lambda: node_material(black_and_glowing), RED),
    "unlit glTF": (lambda: node_material(unlit), RED),
    "colour as a shader": (lambda: node_material(lambda nodes: nodes.value("CombineColor", *RED)), RED),
    "toon": (lambda: glowing(lambda nodes: nodes.value("ShaderToRGB", nodes.value("BsdfDiffuse", RED))), RED),
    "nested groups": (lambda: grouped(lambda nodes: nodes.value("BsdfPrincipled", RED)), np.mean([RED, BLUE], axis=0)),
    "mostly opaque": (
        lambda: node_material(
            lambda n: n.value("MixShader", 0.7, n.value("BsdfTransparent"), n.value("BsdfDiffuse", RED))
        ),
        RED,
    ),
    "added translucency": (
        lambda: node_material(
            lambda n: n.value("AddShader", n.value("BsdfDiffuse", RED), n.value("BsdfTranslucent", GREEN))
        ),
        RED,
    ),
    "added glow": (
        lambda: node_material(lambda n: n.value("AddShader", n.value("BsdfDiffuse", RED), n.value("Emission", GREEN))),
        np.add(RED, GREEN),
    ),
    "muted mix": (lambda: node_material(muted), RED),
    "two outputs": (two_outputs, RED),
    "no nodes": (nodeless, RED),
    "no material": (lambda: None, (0.8, 0.8, 0.8)),
}


@pytest.mark.parametrize("name", MATERIALS)
def test_colour_is_the_one_that_the_artist_sees(name):
    make, expected = MATERIALS[name]
    wall(make())
    seen = front()
    assert (seen["coverage"] == 1).all()
    np.testing.assert_allclose(seen["color"], np.broadcast_to(expected, (4, 4, 3)), atol=1e-4)
    np.testing.assert_allclose(seen["normal"], np.broadcast_to((0, -1, 0), (4, 4, 3)), atol=1e-4)


def test_empty_slots_and_materials_on_the_object():
    first, second = wall(), wall(principled(BLUE))
    first.data.materials.append(None)
    first.location.x, second.location.x = -1, 1
    second.material_slots[0].link = "OBJECT"
    second.material_slots[0].material = principled(RED)
    np.testing.assert_allclose(front()["color"][0, [0, 3]], [(0.8, 0.8, 0.8), RED], atol=1e-4)


def test_masks_mix_like_their_shaders():
    shiny = lambda nodes: nodes.value("BsdfPrincipled", RED, 0.8, 0.2)  # noqa: E731
    wall(node_material(lambda nodes: nodes.value("MixShader", 0.25, shiny(nodes), nodes.value("BsdfTranslucent", RED))))
    seen = front()
    np.testing.assert_allclose(
        [seen[name].mean() for name in ("metallic", "roughness", "translucency")], [0.6, 0.4, 0.25], atol=1e-4
    )


@pytest.mark.parametrize("under", [(1, 0, 1), (1, 1, 1)])
@pytest.mark.parametrize("separate_map", [False, True])
def test_a_cut_has_no_fringe_and_hides_nothing_behind_it(under, separate_map):
    inside = np.hypot(*np.mgrid[-3.5:4, -3.5:4])[..., None] < 3
    color = image(np.where(inside, (0, 1, 0, 1), (*under, 0)))
    opacity = image(np.where(inside, (1, 1, 1, 1), (0, 0, 0, 1)), is_data=True)

    def leaf(nodes):
        texture = nodes.add("TexImage", image=color)
        node = nodes.add("BsdfPrincipled", texture.outputs[0])
        nodes.feed(node.inputs["Alpha"], nodes.value("TexImage", image=opacity) if separate_map else texture.outputs[1])
        return node.outputs[0]

    wall(node_material(leaf))
    wall(principled((0, 0, 1)), y=1)
    seen = front(64)
    is_leaf = seen["color"][..., 1] > 0.5
    assert is_leaf.mean() == pytest.approx(inside.mean(), abs=0.03)
    np.testing.assert_allclose(seen["color"], np.where(is_leaf[..., None], (0, 1, 0), (0, 0, 1)), atol=1e-3)
    np.testing.assert_allclose(seen["position"][..., 1], ~is_leaf, atol=1e-3)


def test_forty_transparent_layers_hide_nothing():
    clear = node_material(lambda nodes: nodes.value("BsdfTransparent"))
    for layer in range(40):
        wall(clear, y=-layer / 20)
    wall(principled(RED), y=1)
    np.testing.assert_allclose(front()["color"][0, 0], RED, atol=1e-4)


def test_culled_faces_let_rays_through_to_their_twins():
    first, second = wall(principled(RED)), wall(principled(BLUE))
    second.data.flip_normals()
    for each in (first, second):
        each.data.materials[0].use_backface_culling = True
    assert np.allclose(front(16)["color"], RED, atol=1e-4)
    assert np.allclose(front(16, from_y=5)["color"], BLUE, atol=1e-4)
    second.hide_render = True
    assert not front(from_y=5)["coverage"].any()


def test_each_texture_reads_its_own_uv_map():
    """The render map is tiled and not the first; another is named by a node."""
    palette = image(np.array([[(1, 0, 0, 1), (0, 0.5, 0, 1)]]))

    def both(nodes):
        named = nodes.value("UVMap", uv_map="그림")
        first, second = (nodes.value("TexImage", uv, image=palette, interpolation="Closest") for uv in (None, named))
        return nodes.vector("ADD", first, second)

    mesh = wall(glowing(both)).data
    for name, uv in (("Tiled", (7.25, -3.5)), ("그림", (0.75, 0.5))):
        mesh.uv_layers.new(name=name).uv.foreach_set("vector", uv * 4)
    mesh.uv_layers["Tiled"].active_render = True
    assert np.allclose(front()["color"], (1, from_srgb(np.array(128 / 255)), 0), atol=2e-3)


def test_custom_normals_normal_maps_and_vertex_colours():
    def bumpy(nodes):
        node = nodes.add("BsdfPrincipled")
        nodes.feed(node.inputs["Normal"], nodes.value("NormalMap", None, (0.8, 0.5, 0.9)))
        return node.outputs[0]

    edited, mapped = wall(), wall(node_material(bumpy))
    edited.location.x, mapped.location.x = -1, 1
    edited.data.normals_split_custom_set([(0, 0.6, 0.8)] * 4)
    colors = edited.data.color_attributes.new("Wind", "FLOAT_COLOR", "POINT")
    colors.data.foreach_set("color", (0.1, 0.2, 0.3, 0.4) * 4)
    edited.data.color_attributes.render_color_index = 0
    seen = front()
    np.testing.assert_allclose(seen["normal"][0, [0, 3]], [(0, -0.8, 0.6), (0.6, -0.8, 0)], atol=2e-3)
    np.testing.assert_allclose(
        [*seen["vertex_color"][0, 0], *seen["vertex_alpha"][0, 0]], (0.1, 0.2, 0.3, 0.4), atol=1e-4
    )


@pytest.mark.parametrize("space", ["Generated", "Object", "world", "procedural"])
def test_materials_that_read_positions(space):
    def position(nodes):
        if space == "procedural":
            return nodes.value("TexGradient")
        socket = nodes.value("NewGeometry") if space == "world" else nodes.add("TexCoord").outputs[space]
        return nodes.vector("MULTIPLY_ADD", socket, 0.4, 0.4)

    block = cube(material=glowing(position), location=(-0.8, 0.2, 0.3), rotation=(0.2, 0.3, 0.4))
    block.scale = (0.9, -1.5, 1.2)
    block.modifiers.new("Array", "ARRAY")
    block.modifiers.new("Swell", "DISPLACE").strength = 0.8
    assert_like_camera()


def test_custom_normals_part_where_no_edge_is_marked_sharp():
    data = wall().data
    data.shade_smooth()
    edited = bmesh.new()
    edited.from_mesh(data)
    bmesh.ops.triangulate(edited, faces=edited.faces[:])
    edited.to_mesh(data)
    versions.set_normals(data, np.repeat([(0.6, 0, 0.8), (-0.6, 0, 0.8)], 3, axis=0))
    np.testing.assert_allclose(abs(front()["normal"][..., 0]), 0.6, atol=0.01)


@pytest.mark.parametrize("space", ["Camera", "Window"])
def test_coordinates_of_the_view_are_taken_from_the_front(space):
    wall(glowing(lambda nodes: nodes.vector("MULTIPLY_ADD", nodes.add("TexCoord").outputs[space], 0.5, 0.5)))
    steps = (np.arange(4) + 0.5) / 4
    np.testing.assert_allclose(front()["color"][..., :2], np.dstack(np.meshgrid(steps, steps)), atol=1e-3)


@pytest.mark.parametrize("output", ["Random", "Color", "Location", "property"])
def test_materials_that_read_their_object(output):
    def read(nodes):
        if output == "property":
            return nodes.value("Attribute", attribute_type="OBJECT", attribute_name="tint")
        return nodes.add("ObjectInfo").outputs[output]

    first = cube("나무", glowing(read), location=(0.7, 0.3, 0.8))
    second = linked("Second", first.data, location=(-0.9, 0.1, 0.5), color=(*RED, 1))
    first["tint"], second["tint"] = GREEN, BLUE
    group = bpy.data.collections.new("Group")
    group.objects.link(second)
    linked("Instance", None, instance_type="COLLECTION", instance_collection=group, location=(1, 0.5, -1.4))
    assert_like_camera()


@pytest.mark.parametrize("damage", ["missing", "cut off"])
def test_an_unusable_image_is_refused_by_name(tmp_path, damage):
    lost = bpy.data.images.new("Bark", 4, 4)
    lost.source, lost.filepath = "FILE", str(tmp_path / "bark.png")
    if damage == "cut off":
        (tmp_path / "bark.png").write_bytes(b"\x89PNG\r\n")
    material = principled(RED)
    nodes = Nodes(material.node_tree)
    texture = nodes.value("TexImage", image=lost)
    wall(material)
    assert front()["coverage"].all(), "an image that nothing reads does no harm"
    nodes.feed(next(node for node in nodes.tree.nodes if node.type == "BSDF_PRINCIPLED").inputs[0], texture)
    with pytest.raises(InputError, match="Image 'Bark'"):
        front()


def test_an_image_node_with_no_image_is_refused():
    wall(glowing(lambda nodes: nodes.value("TexImage")))
    with pytest.raises(InputError, match="image is missing"):
        front()


def test_fog_is_neither_solid_nor_part_of_the_bounds():
    fog = node_material(lambda nodes: None)
    nodes = Nodes(fog.node_tree)
    nodes.feed(nodes.tree.nodes[0].inputs["Volume"], nodes.value("VolumeScatter"))
    cube(material=fog, size=8)
    wall(principled(RED))
    wall(fog, y=-1).data.materials.append(principled(BLUE))
    assert np.allclose(front()["color"], RED, atol=1e-4)
    with scratch_data():
        assert abs(model().points()).max() == pytest.approx(1)


def test_materials_see_the_scenes_frame_and_properties():
    def color(nodes):
        value = nodes.add("Value").outputs[0]
        for frame in (1, 11):
            value.default_value = frame / 20
            value.keyframe_insert("default_value", frame=frame)
        return nodes.value(
            "CombineXYZ", value, nodes.value("Attribute", attribute_type="VIEW_LAYER", attribute_name="season")
        )

    wall(glowing(color))
    bpy.context.scene["season"] = 0.25
    bpy.context.scene.frame_set(11)
    assert np.allclose(front()["color"], (0.55, 0.25, 0), atol=1e-4)
