"""The materials of a mesh that passes through, as Blender's importers read them back."""

import bpy
import numpy as np
import pytest
from awkward import stages
from awkward.subjects import SUBJECTS
from build import cube, node_material, principled

from bakehouse import api
from bakehouse.scene import versions
from bakehouse.scene.files import open_sources
from bakehouse.scene.nodes import Nodes, linked_from, upstream


def base_colors(bake):
    open_sources([bake.files["mesh"].path])
    lit = {
        each.name: next(node for node in each.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
        for each in bpy.data.materials
    }
    return {name: node.inputs["Base Color"] for name, node in lit.items()}


def constant(socket):
    """The glTF importer multiplies it by the vertex colours."""
    source = linked_from(socket)
    sockets = [each for each in source.node.inputs if each.enabled and each.type == "RGBA"] if source else [socket]
    return next(each for each in sockets if not each.is_linked).default_value[:3]


@pytest.mark.parametrize("target", ["gltf", "unreal"])
def test_groups_and_mixed_shaders_keep_their_colours_and_images(target, tmp_path):
    colors = base_colors(SUBJECTS["toon-mesh"].baked(tmp_path, stages.Dressed, target=target))
    for look in ("mixed", "plain"):
        np.testing.assert_allclose(constant(colors[look]), stages.COLORS[look], atol=2e-3)
    (read,) = (node for node in upstream(linked_from(colors["pictured"]).node) if node.type == "TEX_IMAGE")
    np.testing.assert_allclose(read.image.pixels[:], stages.picture(False).ravel(), atol=2e-3)


@pytest.mark.parametrize("target", ["gltf", "unreal"])
def test_a_procedural_colour_becomes_its_mean(target, tmp_path):
    def checkered(nodes):
        return nodes.value(
            "BsdfPrincipled", nodes.value("TexChecker", nodes.value("UVMap"), (0.8, 0, 0), (0, 0.4, 0), 2.0)
        )

    bake = api.bake("toon-mesh", cube(material=node_material(checkered, "Squares")), out=tmp_path, target=target)
    assert api.check(bake).passed
    np.testing.assert_allclose(constant(base_colors(bake)["Squares"]), (0.4, 0.2, 0), atol=0.01)


@pytest.mark.parametrize("socket", ["Volume", "Surface"])
def test_a_material_with_no_surface_to_read_stops_no_bake(socket, tmp_path):
    fog = bpy.data.materials.new("Fog")
    nodes = Nodes(versions.empty_tree(fog))
    nodes.feed(nodes.add("OutputMaterial").inputs[socket], nodes.value("VolumeScatter"))
    lamp = cube(material=principled((0, 1, 0)))
    lamp.data.materials.append(fog)
    lamp.data.polygons[0].material_index = 1
    np.testing.assert_allclose(constant(base_colors(api.bake("toon-mesh", lamp, out=tmp_path))["Material"]), (0, 1, 0))


def test_an_added_glow_is_no_part_of_the_colour(tmp_path):
    def glowing(nodes):
        return nodes.value("AddShader", nodes.value("BsdfPrincipled", (0, 1, 0)), nodes.value("Emission", (1, 0, 0)))

    bake = api.bake("toon-mesh", cube(material=node_material(glowing)), out=tmp_path)
    np.testing.assert_allclose(constant(base_colors(bake)["Material"]), (0, 1, 0))
