"""The level in its own colours and its baked light."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.images import write_image
from ...core.poses import beside
from ...scene import meshes
from ...scene.controls import Dial, add_holder
from ...scene.matte import close_with, read_matte
from ...scene.merge import merged
from ...scene.model import Model
from ...scene.node_layout import arrange
from ...scene.nodes import Nodes
from ...scene.scratch import add_object
from ...scene.wearing import wearing
from ...shading.backends.nodes import Groups
from ...shading.eevee_inputs import Bindings, Inputs
from ...shading.images import file_image
from ..common.light.scenarios import role_in
from ..common.light.viewing import light_dials, light_studio, picture, turn
from ..stored import Stored
from .encoding import ROLES
from .shader import material, reader

CLAY = (0.6, 0.6, 0.6)


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    _add_level(stored, model, collection, model.place() @ beside(model.points(), bearing))


def preview(stored: Stored, model: Model, out: Path) -> list[Path]:
    """A row for each scenario: the level, and its light alone."""
    paths = [out / f"{stored.name}_{name}" for name in ("light.png", "preview.blend")]
    studio = light_studio(model, model.to_world(model.points()))
    holder = _add_level(stored, model, studio.scene.collection, model.place())
    rows = [
        np.hstack([picture(studio, model, holder, index, light_only=share) for share in (0.0, 1.0)])
        for index in reversed(range(len(model.lightings)))
    ]
    write_image(paths[0], np.vstack(rows[::-1]))
    turn(holder, light_only=0.0)
    studio.save(paths[1])
    return paths


def _add_level(stored: Stored, model: Model, collection: bpy.types.Collection, pose: Array) -> bpy.types.Object:
    """Gives the holder of its dials."""
    mesh, holder = wearing(stored.mesh_in_blender("mesh"), merged(model).mesh), add_holder(collection)
    driven = light_dials(model, holder)
    driven.dial("light_only", holder, Dial("light_only", 0.0, "Shows the light on plain grey"))
    images = {role: file_image(stored.paths[role], each) for role, each in stored.baked.textures.items()}
    bindings = Bindings(
        stored.target, stored.baked.shader | driven.controls(), images, stored.baked.channels, [*mesh.uvs]
    )
    made, groups = meshes.to_blender(mesh, stored.name), Groups()
    for each in mesh.materials or (None,):
        copy, nodes, output, bundle = read_matte(each, model.engine)
        color = nodes.mix(bindings.values["light_only"](nodes)[0], bundle["color"], CLAY)
        light = _light(stored, len(model.lightings), nodes, groups, bindings)
        shown = nodes.value("Emission", nodes.vector("MULTIPLY_ADD", color, light, bundle["emission"]), 1.0)
        close_with(nodes, output, shown, bundle["opacity"])
        arrange(nodes.tree)
        made.materials.append(copy)
    add_object(collection, f"{stored.name} preview", made, pose)
    return holder


def _light(stored: Stored, count: int, nodes: Nodes, groups: Groups, bindings: Bindings) -> Any:
    """The shader's own reader on each scenario's maps, and a fade from each to the next."""
    storage, light = stored.settings.storage, None
    for index in range(count):
        own = replace(bindings, images={role: bindings.images[role_in(role, index)] for role in ROLES[storage]})
        (read,) = Inputs(nodes, groups, material(stored.settings, stored.baked), own).call(reader(storage, False))[
            "result"
        ]
        if light:
            share = nodes.value(
                "Math", bindings.values["scenario"](nodes)[0], index - 1.0, operation="SUBTRACT", use_clamp=True
            )
            read = nodes.mix(share, light, read)
        light = read
    return light
