"""The empties that drive the wind in Blender, and the plant that answers to them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.baked import target_matrix
from ....core.mesh import Mesh
from ....core.poses import placed
from ....core.settings import Unit
from ....scene import meshes
from ....scene.controls import Dial, show_property
from ....scene.merge import merged
from ....scene.model import Model
from ....scene.nodes import Nodes
from ....scene.scratch import add_object
from ....scene.wearing import wearing
from ....shading.backends.nodes import Groups
from ....shading.driven import Driven
from ....shading.eevee_inputs import REST_POSITION
from ....shading.library.pivots import wind_material
from ....shading.library.wind import CONTROLS, Characters
from ....shading.material import Material
from ....shading.moving_materials import moving_material
from ...stored import Stored

LEVELS = ("Trunks", "Branches", "Twigs", "Leaves")


def dressed(stored: Stored, model: Model) -> Mesh:
    """The exported mesh in Blender's axes, with the source's materials, and with the names that those read."""
    return wearing(stored.mesh_in_blender("mesh"), merged(model).mesh)


def moving_mesh(
    stored: Stored, mesh: Mesh, controls: Mapping[str, Any], world_scale: float, material: Material | None = None
) -> bpy.types.Mesh:
    """In copies of its materials that run the wind shader, or that of `material`."""
    wind, groups = material or wind_material(stored.baked.channels), Groups()
    bindings = replace(
        stored.bindings(wind, controls, {"color": None}), uv_names=list(mesh.uvs), world_scale=world_scale
    )
    reach = 2 * float(np.linalg.norm(np.ptp(mesh.positions, axis=0))) / world_scale
    return at_rest(mesh, stored.name, [moving_material(each, wind, bindings, groups, reach) for each in mesh.materials])


def at_rest(mesh: Mesh, name: str, materials: Iterable[bpy.types.Material | None]) -> bpy.types.Mesh:
    """With the attribute from which moving materials read its stored positions."""
    made: Any = meshes.worn(replace(mesh, materials=tuple(materials)), name)
    meshes.write(made.attributes.new(REST_POSITION, "FLOAT_VECTOR", "POINT").data, "vector", mesh.positions)
    return made


def add_rig(
    stored: Stored,
    collection: bpy.types.Collection,
    scene: bpy.types.Scene,
    pose: Array,
    size: float,
    world_scale: float,
    viewer: bpy.types.Object | None = None,
) -> dict[str, Callable[[Nodes], Any]]:
    """Empties for the wind and the characters, about a plant of this size. Gives the controls that follow them."""
    driven = Driven("Wind Controls")
    if "sway" in stored.baked.channels:
        _add_wind(stored, collection, driven, pose, size, world_scale)
    if not viewer:
        viewer = add_object(collection, "Viewer", None, pose @ placed((0, -2 * size, 0.3 * size), scale=0.1 * size))
        viewer.show_name = True
    to_target = target_matrix(stored.target) * world_scale
    driven.vector("viewer", viewer, [f"matrix_world[3][{axis}]" for axis in range(3)], to_target)
    driven.time(scene)
    return driven.controls()


def _add_wind(
    stored: Stored, collection: bpy.types.Collection, driven: Driven, pose: Array, size: float, world_scale: float
) -> None:
    wind: Any = add_object(collection, "Wind", None, pose @ placed((-0.15 * size, 0, 1.1 * size), scale=0.6))
    wind.empty_display_type, wind.empty_display_size = "SINGLE_ARROW", 0.5 * size / world_scale
    wind.show_name = True
    wind.rotation_euler, wind.scale = (0, np.pi / 2, 0), (0.6,) * 3
    to_target, unit = target_matrix(stored.target) * world_scale, stored.target.conventions.units_per_metre
    driven.vector("wind", wind, [f"matrix_world[2][{axis}]" for axis in range(3)], to_target / (unit * world_scale))
    show_property(wind, "Wind", "scale", 2)
    show_property(wind, "Direction", "rotation_euler", 2)
    gusts, levels, sink = (CONTROLS[name] for name in ("gustiness", "level_strength", "sink"))
    driven.dial("gustiness", wind, Dial("gustiness", gusts.default, gusts.help))
    driven.dial("level_strength", wind, Dial("level_strength", levels.default, levels.help, most=3.0, labels=LEVELS))
    sinking = Dial("sink_between", sink.default, sink.help, most=1000.0, unit=Unit.METRES, labels=("Sink From", "To"))
    driven.dial("sink", wind, sinking, unit * world_scale)
    radius = min(0.5, 0.4 * size)
    for index, name in enumerate(Characters._fields):
        angle, distance = (index + 0.5) * np.pi / 3, 0.5 * size + 1.7 * radius
        place = (distance * np.cos(angle), distance * np.sin(angle), 0)
        character = add_object(collection, f"Character {index + 1}", None, pose @ placed(place, scale=radius))
        character.empty_display_type = "SPHERE"
        driven.vector(f"character_{name}", character, [f"matrix_world[3][{axis}]" for axis in range(3)], to_target)
        driven.number(f"character_{name}", character, "scale[0]", unit * world_scale)
