"""A white ball at each probe, and a larger one to move about. All wear the runtime shader."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.domes import sphere_mesh
from ...core.images import write_image
from ...core.mesh import Mesh
from ...core.poses import placed
from ...scene import meshes, versions
from ...scene.controls import add_holder, show_property
from ...scene.merge import merged
from ...scene.model import Model
from ...scene.node_layout import arrange
from ...scene.nodes import Nodes
from ...scene.scratch import add_object
from ...shading.backends.nodes import Groups
from ...shading.eevee_inputs import Inputs
from ..common.light.viewing import light_dials, light_studio, picture
from ..stored import Stored
from .shader import material, reader
from .volumes import Volume, volumes_of

MOST_BALLS, BALL = 4096, 0.11
"""Of more probes, only some are shown. A ball's radius is that share of the spacing."""
WHITE, CLAY = 0.8, 0.25


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    """They belong to the level, so they are where the level is."""
    _add_balls(stored, model, collection)


def preview(stored: Stored, model: Model, out: Path) -> list[Path]:
    """A picture for each scenario. The level is dark grey, and lit by the probes too."""
    paths = [out / f"{stored.name}_{name}" for name in ("probes.png", "preview.blend")]
    volumes = volumes_of(model, stored.settings, stored.target)
    corners = [each.matrix[:3, 3] + np.indices((2, 2, 2)).reshape(3, -1).T @ each.matrix[:3, :3].T for each in volumes]
    studio = light_studio(model, model.to_world(np.concatenate(corners)))
    holder, shader = _add_balls(stored, model, studio.scene.collection)
    if model.parts:
        level = replace(merged(model).mesh, uvs={}, colors={}, slots=None)
        _add(studio.scene.collection, "Level", level, shader, model.place(), CLAY)
    pictures = [picture(studio, model, holder, index) for index in reversed(range(len(model.lightings)))]
    write_image(paths[0], np.hstack(pictures[::-1]))
    studio.save(paths[1])
    return paths


def _add_balls(
    stored: Stored, model: Model, collection: bpy.types.Collection
) -> tuple[bpy.types.Object, bpy.types.Material]:
    """Gives the holder of the dials, and the material."""
    volumes, holder = volumes_of(model, stored.settings, stored.target), add_holder(collection)
    shader = _material(stored, model, len(volumes), light_dials(model, holder).controls())
    _add(collection, f"{stored.name} probes", _balls(volumes), shader, model.place(), WHITE)
    middle = placed(volumes[0].points().mean(axis=0))
    ball = _add(
        collection,
        f"{stored.name} ball",
        sphere_mesh(0.4 * volumes[0].spacing, 32, 16),
        shader,
        model.place() @ middle,
        WHITE,
    )
    for axis, name in enumerate("XYZ"):
        show_property(ball, f"Ball {name}", "location", axis)
    return holder, shader


def _add(
    collection: bpy.types.Collection, name: str, mesh: Mesh, shader: bpy.types.Material, pose: Array, grey: float
) -> bpy.types.Object:
    made = meshes.to_blender(mesh, name)
    made.materials.append(shader)
    added: Any = add_object(collection, name, made, pose)
    added.color, added.visible_shadow, added.visible_diffuse = (grey, grey, grey, 1.0), False, False
    return added


def _balls(volumes: list[Volume]) -> Mesh:
    points = np.concatenate([each.points() for each in volumes])
    radii = np.repeat([BALL * each.spacing for each in volumes], [each.size for each in volumes])
    chosen, one = np.random.default_rng(0).permutation(len(points))[:MOST_BALLS], sphere_mesh(1.0, 12, 7)
    positions = points[chosen, None] + radii[chosen, None, None] * one.positions
    triangles = one.triangles + len(one.positions) * np.arange(len(chosen))[:, None, None]
    return Mesh(
        positions.reshape(-1, 3), triangles.reshape(-1, 3), normals=np.tile(one.corner_normals(), (len(chosen), 1, 1))
    )


def _material(stored: Stored, model: Model, volumes: int, controls: dict[str, Any]) -> bpy.types.Material:
    """It shows the baked light alone, times the object's colour, also where the lamps were left out."""
    made, runtime = bpy.data.materials.new(stored.name), material(stored.settings, stored.baked)
    nodes = Nodes(versions.empty_tree(made))
    inputs = Inputs(nodes, Groups(), runtime, stored.bindings(runtime, controls, {"color": None}))
    from_origin = nodes.vector("SUBTRACT", inputs.geometry["Position"], tuple(model.origin))
    point, normal = (
        inputs.to_target(from_origin, model.scale * inputs.unit),
        inputs.to_target(inputs.geometry["Normal"]),
    )
    (light,) = inputs.call(reader(volumes, len(model.lightings)), world_point=point, world_normal=normal)["result"]
    shown = nodes.vector("MULTIPLY", light, nodes.add("ObjectInfo").outputs["Color"])
    nodes.add("OutputMaterial", nodes.value("Emission", shown, 1.0))
    arrange(nodes.tree)
    return made
