"""A toon bake in EEVEE: the character in the source's pose, under a sun that goes round it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.mesh import Mesh
from ....core.poses import beside
from ....scene.controls import Dial, add_holder
from ....scene.model import Model
from ....scene.nodes import Nodes, Socket
from ....scene.rigged import Follower, as_posed
from ....scene.scratch import add_object
from ....shading.backends.nodes import Groups
from ....shading.driven import Driven
from ....shading.eevee import eevee_material
from ....shading.images import texture_image
from ....shading.material import Material
from ....shading.sun_turn import to_light_of, turn_sun
from ...stored import Stored
from .heading import following_head, front_angle
from .hulls import dressed, hull_of
from .looks import Look, looks_of

DIALS = {
    "shadow_edge": (-1.0, 1.0),
    "face_softness": (0.0, 0.5),
    "fringe_reach": (0.0, 2.0),
    "rim_width": (0.0, 1.0),
    "highlight_gate": (0.0, 1.0),
    "matcap_strength": (0.0, 2.0),
    "gradient_height": (0.0, 1.0),
    "eye_depth": (0.0, 1.0),
    "outline_width": (0.0, 20.0),
}
"""The controls that get a slider, with its ends."""


def show_character(
    stored: Stored, material: Material, model: Model, bearing: float, collection: bpy.types.Collection
) -> None:
    offset = beside(as_posed(stored.mesh_in_blender("mesh"), model).positions, bearing)
    add_character(stored, material, model, Follower(model, collection, offset), Driven("Toon Controls"))


def add_character(stored: Stored, material: Material, model: Model, follower: Follower, driven: Driven) -> None:
    """Its sun is an arrow, so that it lights nothing of the user's."""
    collection, points = follower.collection, stored.mesh_in_blender("mesh").positions
    sun: Any = add_object(collection, "Toon Sun", None)
    sun.empty_display_type, sun.empty_display_size = "SINGLE_ARROW", 0.25 * float(np.ptp(points[:, 2])) / model.scale
    sun.location = (follower.place @ (*points[:, :2].mean(axis=0), 1.1 * points[:, 2].max(), 1))[:3].tolist()
    turn_sun(sun, follower.model.scene, front_angle(stored))
    holder, controls = add_holder(collection), {}
    for each in material.by_file.values():
        controls |= each.controls
    for name in (name for name in DIALS if name in controls):
        driven.dial(name, holder, Dial(name, controls[name].default, controls[name].help.rstrip("."), *DIALS[name]))
    values = {**driven.controls(), "to_light": to_light_of(sun, stored.target), **following_head(stored, follower)}
    for name, mesh in layers_of(stored, material, model, values, follower.model.scale).items():
        follower.add(f"{stored.name} {name}", mesh)


def layers_of(
    stored: Stored, material: Material, model: Model, values: Mapping[str, Any], world_scale: float = 1.0
) -> dict[str, Mesh]:
    """The meshes to draw, at rest and in EEVEE's materials: the character, and any outline and fringe's shadow."""
    mesh, groups = dressed(stored, model), Groups()
    shared = replace(
        stored.bindings(material, values, {"color": None}), uv_names=list(mesh.uvs), world_scale=world_scale
    )
    images: dict[int, bpy.types.Image] = {}

    def worn(own: bpy.types.Material | None, look: Look) -> bpy.types.Material:
        name, key = f"{stored.name} {own.name if own else 'empty slot'}", id(look.pixels)
        images[key] = images.get(key) or texture_image(name, look.texture)
        given = {**shared.values, **look.controls, "uv": partial(_uv, look, list(mesh.uvs))}
        bindings = replace(shared, values=given, images={**shared.images, "color": images[key]})
        made = eevee_material(name, material, bindings, 0.0, 0.0, groups)
        if look.pixels.shape[2] == 3:
            _make_opaque(made)
        return made

    layers = {"preview": replace(mesh, materials=tuple(map(worn, mesh.materials, looks_of(mesh))))}
    if "outline" in material.others:
        layers["outline"] = hull_of(stored, mesh, material.others["outline"], values, world_scale)
    if "fringe" in material.others:
        fringe, reach = stored.mesh_in_blender("fringe"), 0.1 * float(np.ptp(mesh.positions)) / world_scale
        bindings = replace(shared, values={**shared.values, "fringe_light": values["to_light"]}, uv_names=[*fringe.uvs])
        shade = eevee_material(f"{stored.name} fringe", material.others["fringe"], bindings, reach, 0.0, groups)
        layers["fringe"] = replace(fringe, materials=(shade,), slots=None)
    return layers


def _make_opaque(material: Any) -> None:
    """Where anything may be cut out, EEVEE compiles and runs the whole shader twice: first for the depth alone."""
    tree = material.node_tree
    by_type = {node.type: node for node in tree.nodes}
    tree.links.new(by_type["EMISSION"].outputs[0], by_type["OUTPUT_MATERIAL"].inputs["Surface"])
    for unused in ("MIX_SHADER", "BSDF_TRANSPARENT"):
        tree.nodes.remove(by_type[unused])


def _uv(look: Look, names: list[str], nodes: Nodes) -> Socket:
    """As the source's material reads its colour map."""
    read = nodes.value("UVMap", uv_map=names[look.layer] if look.layer < len(names) else "")
    rows: Array = look.mapping
    x, y, _ = nodes.add("SeparateXYZ", read).outputs
    along_v = nodes.vector("MULTIPLY_ADD", y, tuple((-rows[1]).tolist()), tuple((rows[1] + rows[2]).tolist()))
    return nodes.vector("MULTIPLY_ADD", x, tuple(rows[0].tolist()), along_v)
