"""Dunes of more and more triangles."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bakehouse.scene import versions
from bakehouse.scene.nodes import Nodes
from benchmarks.workloads import Size, Work
from benchmarks.workloads._outdoors import add_terrain


def dunes(x: Any, y: Any) -> Any:
    return 4 * abs(np.sin(x / 21 + np.sin(y / 33))) + 0.3 * np.sin(y / 3 + x / 7) + 0.03 * y


def build(size: Size, _folder: Path) -> Work:
    triangles = size.pick(2_000, 100_000, 1_000_000)
    add_terrain(dunes, 200.0, triangles)
    nodes = Nodes(versions.empty_tree(sand := bpy.data.materials.new("Sand")))
    color = nodes.mix(nodes.value("TexNoise"), (0.7, 0.5, 0.25), (0.3, 0.25, 0.1))
    nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", color, 0.0, 0.9))
    bpy.data.meshes["Terrain"].materials.append(sand)
    return Work(f"Dunes of {triangles:,} triangles")
