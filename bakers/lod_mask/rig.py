"""The levels in Blender, with their runtime shader, and a viewer that pulls back from them."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.mesh import Mesh, longest_side
from ...core.poses import beside, placed
from ...core.settings import Unit
from ...scene.controls import Dial, add_distance, add_holder
from ...scene.model import Model
from ...scene.scratch import add_object
from ...shading.captions import add_label
from ...shading.driven import Driven
from ...shading.moving_materials import fading_material
from ..common.plants.rig import add_rig, at_rest, dressed, moving_mesh
from ..stored import Stored
from .pull_back import Distances, dressed_levels
from .settings import Method
from .shader import material

KEYS = 25
HARD = {"lod_scale": 1e9}
"""Controls with which nothing ever thins."""


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    """Next to the source stands the mask, and beyond that a copy that switches with no shader."""
    mesh = dressed(stored, model)
    step = beside(mesh.positions, bearing)
    if stored.settings.method == Method.DITHER:
        driven, fade = Driven("Fade Controls"), material(stored.settings, stored.baked).controls["fade"]
        driven.dial("fade", add_holder(collection), Dial("fade", fade.default, fade.help, unit=Unit.SHARE))
        add_fading(stored, mesh, collection, model.scene, model.place() @ step, model.scale, driven.controls())
        return
    viewer = add_object(collection, "Viewer", None)
    viewer.show_name, viewer.empty_display_size = True, longest_side(mesh.positions) / model.scale
    across, scene = (placed((0, 0, 0), bearing) @ (0, -1, 0.1, 0))[:3], model.scene
    series = (Distances.of(stored).series(KEYS) / model.scale).tolist()
    viewer.location = (model.place() @ step)[:3, 3]
    path = add_distance(viewer, across / np.linalg.norm(across), series[0], 1.5 * series[-1])
    for frame, distance in zip(np.linspace(scene.frame_end, scene.frame_start, KEYS), series[::-1], strict=True):
        viewer["distance"] = distance
        viewer.keyframe_insert(path, frame=frame)
    poses = {"mask": model.place() @ step, "hard": model.place() @ step @ step}
    add_levels(stored, model, collection, model.scene, poses, model.scale, viewer)
    size = longest_side(mesh.positions)
    for words, pose in zip(("Mask", "Hard switches"), poses.values(), strict=True):
        add_label(
            collection, words, pose @ placed((0, 0, 0), bearing) @ placed((0, -0.75 * size, 0), scale=0.16 * size)
        )


def pull_back(viewer: bpy.types.Object, scene: bpy.types.Scene, distances: Distances, pose: Array, way: Array) -> Array:
    """Over the scene's frames, from a pose's origin. Gives the frame and the distance of each key."""
    keys = np.column_stack([np.linspace(scene.frame_start, scene.frame_end, KEYS), distances.series(KEYS)])
    for frame, distance in keys[::-1]:
        viewer.location = (pose @ (*way * distance, 1))[:3]
        viewer.keyframe_insert("location", frame=frame)
    return keys


def add_levels(
    stored: Stored,
    model: Model,
    collection: bpy.types.Collection,
    scene: bpy.types.Scene,
    poses: Mapping[str, Array],
    scale: float,
    viewer: bpy.types.Object,
) -> None:
    """At the poses `mask` and `hard`: an object for each level, which is shown between its two distances."""
    levels = dressed_levels(stored, model)
    controls = add_rig(stored, collection, scene, poses["mask"], longest_side(levels["mesh"].positions), scale, viewer)
    shader, limits = material(stored.settings, stored.baked), [0, *Distances.of(stored).switches / scale, 1e30]
    for name, pose in poses.items():
        whole = moving_mesh(stored, levels["mesh"], controls | (HARD if name == "hard" else {}), scale, shader)
        worn = dict(zip(levels["mesh"].materials, whole.materials, strict=True))
        for level, mesh in enumerate(levels.values()):
            data = at_rest(mesh, stored.name, [worn[each] for each in mesh.materials]) if level else whole
            shown = add_object(collection, f"{stored.name} {name} LOD{level}", data, pose)
            _show_between(shown, viewer, *limits[level : level + 2])


def add_fading(
    stored: Stored,
    mesh: Mesh,
    collection: bpy.types.Collection,
    scene: bpy.types.Scene,
    pose: Array,
    scale: float,
    controls: Mapping[str, Any],
    sways: bool = True,
) -> None:
    """It fades by its distance from whichever camera looks at it, in pixels of the scene's render size."""
    shader = material(stored.settings, stored.baked)
    if shader.vertex and sways:
        wind = add_rig(stored, collection, scene, pose, longest_side(mesh.positions), scale)
        data = moving_mesh(stored, mesh, wind, scale, shader)
    else:
        data = at_rest(mesh, stored.name, mesh.materials)
    bindings = stored.bindings(shader, controls, {"color": None})
    for slot, each in enumerate(data.materials):
        data.materials[slot] = fading_material(each, shader, bindings, scene)
    add_object(collection, f"{stored.name} preview", data, pose)


def _show_between(shown: bpy.types.Object, viewer: bpy.types.Object, near: float, far: float) -> None:
    """By a simple expression, which runs with scripts disabled."""
    for hidden in ("hide_viewport", "hide_render"):
        curve: Any = shown.driver_add(hidden)
        # The object's own place is written out, since Blender does not update that while it is hidden.
        for axis in "XYZ":
            variable = curve.driver.variables.new()
            variable.name, variable.type = axis.lower(), "TRANSFORMS"
            variable.targets[0].id, variable.targets[0].transform_type = viewer, f"LOC_{axis}"
        squares = (f"pow({axis}-({at:.7g}),2)" for axis, at in zip("xyz", np.array(shown.location), strict=True))
        curve.driver.expression = f"not {near:.7g} <= sqrt({'+'.join(squares)}) < {far:.7g}"
