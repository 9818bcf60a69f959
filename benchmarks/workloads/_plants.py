"""Fields and trees as an artist would bring them: one mesh, with no pivot data."""

from dataclasses import replace

import bpy
import numpy as np

from bakehouse.core.mesh import Mesh
from bakehouse.scene import meshes
from bakehouse.scene.scratch import add_object
from sample_blends.make_tree import textured
from tests.generated_fields import field
from tests.generated_trees import Tree, generated_tree


def add_field(count: int) -> str:
    """One blade in a hundred is a flower. Gives the words for the table."""
    green = textured("Grass", np.full((4, 4, 4), (0.35, 0.55, 0.2, 1.0)), 0.6)
    _add(replace(field(count, 300, flowers=0.01)[0], materials=(green,)), "Field")
    return f"A field of {count:,} blades"


def crooked_tree(parts: int) -> Tree:
    return generated_tree(
        300, (parts // 100, parts // 10, parts - parts // 100 - parts // 10 - 1), bend=0.6, closed=True
    )


def add_tree(parts: int) -> str:
    """With round, cut-out leaves. Gives the words for the table."""
    tree = crooked_tree(parts)
    is_leaf = np.hypot(*np.mgrid[-1:1:64j, -1:1:64j]) < 0.95
    bark = textured("Bark", np.full((4, 4, 4), (0.4, 0.3, 0.2, 1.0)), 0.9)
    leaf = textured("Leaf", np.dstack([np.full((64, 64, 3), (0.3, 0.55, 0.2)), is_leaf]), 0.6)
    _add(replace(tree.mesh, materials=(bark, leaf), slots=(tree.levels == 3)[tree.of_triangle] * 1), "Tree")
    return f"A tree of {parts:,} parts"


def _add(mesh: Mesh, name: str) -> None:
    add_object(bpy.context.scene.collection, name, meshes.worn(mesh, name))
