"""The capsules on the source's bones, with their shadow on the ground."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import target_matrix
from ...core.images import write_image
from ...core.mesh import Mesh
from ...core.poses import beside, placed
from ...core.settings import Unit
from ...core.texture import Texture, to_bytes
from ...scene import meshes, versions
from ...scene.controls import Dial
from ...scene.model import Model
from ...scene.nodes import Nodes
from ...scene.rigged import Follower, as_posed, pose_of
from ...scene.scratch import add_object
from ...scene.skinned import skinned
from ...shading.driven import Driven
from ...shading.images import texture_image
from ...shading.studio import Studio, diffuse_material
from ...shading.sun_turn import to_light_of, turn_sun
from ..stored import Stored
from .floors import Floor, Light, shaded_light, traced_light
from .listing import as_listed, in_blender
from .meshes import level_square
from .shader import GROUND_CONTROLS, LIGHT_HELP, RIM, label_of, material
from .subject import bare_mesh, coarsened

TO_SUN = (-0.62, -0.3, 0.72)
WIDTH, HEIGHT, TEXELS = 1280, 448, 320
CLAY = (0.55, 0.3, 0.12)


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    offset = beside(as_posed(skinned(model).mesh, model).positions, bearing)
    sun = add_object(collection, "Sun", None, model.place() @ offset)
    sun.empty_display_type = "SINGLE_ARROW"
    _add_capsules(stored, model, collection, offset, sun, model.scene)


def preview(stored: Stored, model: Model, out: Path) -> list[Path]:
    paths = [out / f"{stored.name}_{name}" for name in ("shadows.png", "preview.blend")]
    source = as_posed(skinned(model).mesh, model)
    write_image(paths[0], _sheet(stored, model, source)[..., :3])
    studio, center, size = _studio(source)
    in_metres = replace(model, origin=np.zeros(3), scale=1.0, scene=studio.scene)
    sun = next(each for each in studio.scene.objects if each.type == "LIGHT")
    _add_capsules(stored, in_metres, studio.scene.collection, np.eye(4), sun, studio.scene)
    studio.add_ground(float(source.positions[:, 2].min()), 30 * size)
    studio.aim(tuple(center + np.array([1.2, -3.4, 2.0]) * size), tuple(center - (0, 0, 0.3 * size)))
    studio.save(paths[1])
    return paths


def _proxy(stored: Stored) -> Mesh:
    return replace(stored.mesh_in_blender("proxy"), materials=(diffuse_material("Capsules", CLAY),), slots=None)


def _ground(stored: Stored, values: dict[str, Any], place: Array) -> Mesh:
    shader, mesh = material(stored.settings, stored.baked), stored.mesh_in_blender("mesh")
    worn = stored.material_in_blender(shader, values=values)
    return replace(mesh, positions=mesh.positions + place, materials=(worn,), slots=None)


def _add_capsules(
    stored: Stored, model: Model, collection: bpy.types.Collection, offset: Array, sun: Any, scene: bpy.types.Scene
) -> None:
    """An empty at each end follows its bone. The ground's origin is the world's, so their places suit its shader."""
    follower, driven = Follower(model, collection, offset), Driven("Capsules")
    follower.add(f"{stored.name} preview", _proxy(stored)).visible_shadow = False
    listed, names = as_listed(stored.baked.documents)
    capsules = in_blender(listed, stored.target)
    capsules = capsules if follower.twin else capsules.posed(pose_of(tuple(names), model))
    for index, (ends, radius, bone) in enumerate(zip(capsules.ends, capsules.radii, names, strict=True)):
        for which, point in zip(("start", "end"), ends, strict=True):
            end: Any = add_object(collection, f"Capsule {index}", None, follower.place @ placed(point, scale=radius))
            end.empty_display_size = 0.0
            if follower.twin and bone in follower.twin.data.bones:
                held = end.constraints.new("ARMATURE").targets.new()
                held.target, held.subtarget = follower.twin, bone
            name, paths = f"capsule_{label_of(index)}_{which}", [f"matrix_world[3][{axis}]" for axis in range(3)]
            driven.vector(name, end, paths, target_matrix(stored.target) * model.scale)
            if which == "start":
                driven.number(name, end, "scale[0]", stored.target.conventions.units_per_metre * model.scale)
    turn_sun(sun, scene)
    sun["sun_height"], occlusion = 45.0, GROUND_CONTROLS["occlusion_strength"]
    for dial in (
        Dial("light_angle", stored.settings.light_angle, LIGHT_HELP, most=90.0, unit=Unit.DEGREES),
        Dial("occlusion_strength", occlusion.default, occlusion.help, unit=Unit.SHARE),
    ):
        driven.dial(dial.key, sun, dial)
    values = {**driven.controls(), "to_light": to_light_of(sun, stored.target)}
    ground = _ground(stored, values, follower.place[:3, 3] * model.scale)
    add_object(
        collection, f"{stored.name} shadow", meshes.worn(ground, "Shadow"), placed((0, 0, 0), 0, 1 / model.scale)
    )


def _studio(source: Mesh) -> tuple[Studio, Array, float]:
    """With the middle of the model, and its size."""
    low, high = source.positions.min(axis=0), source.positions.max(axis=0)
    studio = Studio("Capsules", bpy.context.scene, TO_SUN, shadows=False, samples=6)
    return studio, (low + high) / 2, float((high - low).max())


def _sheet(stored: Stored, model: Model, source: Mesh) -> Array:
    """The mesh over its own traced shadow and occlusion, the capsules over the shader's, and the mesh over those."""
    (studio, center, size), (listed, names) = _studio(source), as_listed(stored.baked.documents)
    floor = Floor(np.array([*center[:2] + np.array([0.4, 0.3]) * size, source.positions[:, 2].min()]), size, TEXELS)
    capsules, bare = in_blender(listed, stored.target).posed(pose_of(tuple(names), model)), coarsened(bare_mesh(model))
    lamp = normalized(np.array(TO_SUN)), stored.settings.light_angle
    traced = traced_light(floor, as_posed(bare, model).positions[bare.triangles], *lamp)
    shaded, shown = shaded_light(floor, capsules, *lamp), meshes.worn(source, "Source")
    columns = (shown, traced), (meshes.worn(as_posed(_proxy(stored), model), "Capsules"), shaded), (shown, shaded)
    for column, (data, light) in enumerate(columns):
        place = placed((1.5 * size * (column - 1), 0, 0))
        studio.add_mesh("Model", data, place)
        studio.add_mesh("Floor", _lit_floor(floor, light), place)
    at = center + np.array([0.3, 0.1, -0.1]) * size
    studio.aim(tuple(at + np.array([0, -6, 4.0]) * size), tuple(at), ortho_width=4.5 * size)
    return studio.render(WIDTH, HEIGHT)


def _lit_floor(floor: Floor, light: Light) -> bpy.types.Mesh:
    """It tints the backdrop, as the bake's ground does."""
    dark, strength = (np.array(each.default) for each in GROUND_CONTROLS.values())
    shade = (dark + (1 - dark) * light.sun[..., None]) * (1 + (light.sky[..., None] - 1) * strength)
    rim = np.linalg.norm(floor.points() - floor.center, axis=-1, keepdims=True) / floor.half
    shade = 1 + (shade - 1) * ((1 - rim) / (1 - RIM)).clip(0, 1)
    made = bpy.data.materials.new("Floor")
    nodes, made.surface_render_method = Nodes(versions.empty_tree(made)), "BLENDED"
    read = nodes.value("TexImage", image=texture_image("Floor", Texture(to_bytes(shade))), extension="EXTEND")
    nodes.add("OutputMaterial", nodes.value("BsdfTransparent", read))
    return meshes.worn(replace(level_square(floor.center, floor.half), materials=(made,)), "Floor")
