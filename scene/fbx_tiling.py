"""A texture's Mapping node through an FBX.

Engines multiply UVs by the file's Scaling and add its Translation, and FBX has angles in degrees. Blender's exporter
and importer take Scaling for the size of one repeat, and Rotation for minus the radians.
"""

import math
from collections.abc import Callable
from typing import Any

from .nodes import socket_by_id


def to_file(material: Any) -> None:
    """Makes the exporter write what a plain material's Point mappings mean."""
    _convert(material, math.degrees)


def from_file(material: Any) -> None:
    """Makes a material that was imported from a bake look as it does in an engine."""
    _convert(material, math.radians)


def _convert(material: Any, in_unit: Callable[[float], float]) -> None:
    for node in (each for each in material.node_tree.nodes if each.type == "MAPPING"):
        turn, scale = (socket_by_id(node.inputs, name) for name in ("Rotation", "Scale"))
        node.vector_type = "POINT"
        turn.default_value = [-in_unit(each) for each in turn.default_value]
        scale.default_value = [1 / (each or 1e-9) for each in scale.default_value]
