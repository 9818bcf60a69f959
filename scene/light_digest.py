"""A fingerprint of the light in a source's scene."""

from dataclasses import replace
from typing import Any

import numpy as np

from .digest import NodeReader, digest, model_digest
from .lighting import light_nodes
from .model import Lamp, Lighting, Model
from .nodes import linked_from

LAMP_NUMBERS = {
    "SUN": ("angle",),
    "POINT": ("shadow_soft_size", "use_soft_falloff"),
    "SPOT": ("shadow_soft_size", "use_soft_falloff", "spot_size", "spot_blend"),
    "AREA": ("size", "size_y", "spread"),
}
LATER_NUMBERS = {"exposure": 0.0, "normalize": True, "use_temperature": False}
"""Blender 4.3 lacks these, and lights as if they had these values."""


def lighting_digest(model: Model) -> str:
    reader = NodeReader("CYCLES", passes_through=True)
    return digest(*(_lighting(model, lighting, reader) for lighting in model.lightings))


def _lighting(model: Model, lighting: Lighting, reader: NodeReader) -> str:
    lamps = sorted(_lamp(lamp, reader) for lamp in lighting.lamps)
    parts = sorted(
        digest(unseen_by, model_digest(replace(model, parts=some), passes_through=True))
        for unseen_by, some in lighting.parts.items()
    )
    volumes = [digest(each.name, each.matrix, each.counts, each.properties) for each in lighting.volumes]
    return digest(lamps, parts, volumes, _world(lighting.world, reader), lighting.camera)


def _world(world: Any, reader: NodeReader) -> str:
    if not world:
        return ""
    nodes, seen = light_nodes(world), getattr(world, "cycles_visibility", None)
    hidden = [ray for ray in ("camera", "diffuse", "glossy") if not getattr(seen, ray, True)]
    return digest(reader.nodes(nodes) if nodes else np.array(world.color[:]), hidden)


def _lamp(lamp: Lamp, reader: NodeReader) -> str:
    data: Any = lamp.data
    numbers = [data.energy, *data.color, data.use_shadow, *(getattr(data, name) for name in LAMP_NUMBERS[data.type])]
    numbers += [getattr(data, name, default) for name, default in LATER_NUMBERS.items()]
    numbers += [data.temperature] if getattr(data, "use_temperature", False) else []
    nodes = light_nodes(data)
    profiles = [node.ies.as_string() for node in nodes if getattr(node, "ies", None)]
    is_portal = getattr(getattr(data, "cycles", None), "is_portal", False)
    kind = data.type, getattr(data, "shape", ""), is_portal, lamp.unseen_by
    return digest(
        kind, np.array(numbers, float), lamp.matrix, "" if _is_plain(nodes) else reader.nodes(nodes), profiles
    )


def _is_plain(nodes: list[Any]) -> bool:
    """Blender 5 gives every lamp the nodes that change nothing."""
    if [node.type for node in nodes] != ["OUTPUT_LIGHT", "EMISSION"]:
        return not nodes
    color, strength = nodes[1].inputs[:2]
    return not linked_from(color) and (*color.default_value[:3], strength.default_value) == (1, 1, 1, 1)
