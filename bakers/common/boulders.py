"""Boulders, for a preview of a terrain that comes with no rocks."""

from typing import Any

import bmesh
import bpy
import numpy as np

from ...core.arrays import Array, normalized
from ...scene import meshes, versions
from ...scene.nodes import Nodes

FACETS, SHARPNESS = 22, 28.0
STONE = ((0.3, (0.08, 0.075, 0.07)), (0.5, (0.21, 0.195, 0.175)), (0.7, (0.36, 0.33, 0.28)))


def boulder_mesh(seed: int, material: bpy.types.Material, subdivisions: int = 5) -> bpy.types.Mesh:
    """About 1 in radius: a ball that is cut by planes, with worn edges."""
    ball, mesh = bmesh.new(), bpy.data.meshes.new("Boulder")
    bmesh.ops.create_icosphere(ball, subdivisions=subdivisions, radius=1.0)
    ball.to_mesh(mesh)
    ball.free()
    directions = normalized(meshes.positions(mesh))
    meshes.write(mesh.vertices, "co", directions * _radii(directions, np.random.default_rng(seed))[:, None])
    mesh.shade_smooth()
    mesh.materials.append(material)
    return mesh


def stone_material() -> bpy.types.Material:
    material: Any = bpy.data.materials.new("Stone")
    material.diffuse_color = (*STONE[1][1], 1.0)
    nodes = Nodes(versions.empty_tree(material))
    bedded = nodes.value("Mapping", nodes.add("TexCoord").outputs["Object"], None, (0.3, 0.2, 0), (1, 1, 2.2))
    mottle, tilt = nodes.add("TexNoise", bedded, 2.2, 7.0, 0.76).outputs
    lit = nodes.add("BsdfPrincipled", ramp(nodes, mottle, STONE), 0.0, 0.85)
    # A Bump node would show every triangle's edges on a software driver.
    tilted = nodes.vector(
        "MULTIPLY_ADD", nodes.vector("SUBTRACT", tilt, 0.5), 2.6, nodes.add("NewGeometry").outputs["Normal"]
    )
    nodes.feed(lit.inputs["Normal"], nodes.vector("NORMALIZE", tilted))
    nodes.add("OutputMaterial", lit.outputs[0])
    return material


def ramp(nodes: Nodes, share: Any, stops: tuple[tuple[float, tuple[float, ...]], ...]) -> Any:
    node = nodes.add("ValToRGB", share)
    elements = node.color_ramp.elements
    elements.remove(elements[1])
    for index, (place, color) in enumerate(stops):
        element = elements.new(place) if index else elements[0]
        element.position, element.color = place, (*color, 1.0)
    return node.outputs[0]


def _radii(directions: Array, random: np.random.Generator) -> Array:
    planes = normalized(random.standard_normal((FACETS, 3))) / random.uniform(0.72, 1.0, (FACETS, 1))
    nearness = np.maximum(directions @ planes.T, 0.75) ** SHARPNESS
    lumps = np.sin(directions @ random.normal(0, 5, (3, 24)) + random.uniform(0, 7, 24)).mean(axis=1)
    return (nearness.max(axis=1) + nearness.sum(axis=1) - FACETS * 0.75**SHARPNESS) ** (-1 / SHARPNESS) * (
        1 + 0.1 * lumps
    )
