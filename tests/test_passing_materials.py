"""The materials of a mesh that passes through, as Blender's importers read them back."""

import bpy
import numpy as np
import pytest
from awkward import stages
from awkward.subjects import SUBJECTS
from build import cube, node_material

from bakehouse import api
from bakehouse.scene.files import open_sources
from bakehouse.scene.nodes import linked_from, upstream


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
