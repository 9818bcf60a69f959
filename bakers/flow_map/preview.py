"""The river between its banks, or the sky, as it plays in EEVEE; and a chart of the flow."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array, normalized
from ...core.height_grid import resampled
from ...core.images import write_image
from ...core.mesh import longest_side
from ...core.noise import tiling_noise
from ...core.settings import Unit
from ...core.texture import to_bytes, to_floats, to_srgb
from ...scene import meshes, versions
from ...scene.controls import Dial, add_holder
from ...scene.nodes import Nodes
from ...scene.scratch import add_object
from ...shading.driven import Driven
from ...shading.eevee import eevee_material
from ...shading.eevee_inputs import WIDE_LENS
from ...shading.studio import Studio, source_collection
from ..common.boulders import ramp
from ..common.winds.showing import pose_in
from ..declaration import Sources
from ..stored import Stored
from .reading import velocities
from .settings import Shape
from .shader import material_for
from .stage import obstacles_of
from .streamlines import streaked

TO_SUN = tuple(normalized(np.array([-0.6, -0.42, 0.68])))
PICTURE, CHART = (840, 480), 768
SLIDERS = {"flow_speed": 4.0, "flow_cycle": 4.0, "flow_tile": 4.0, "water_clarity": 8.0, "sky_cover": 2.0}
"""Where each ends, in times its default. The rest end at 2.5."""
MIRRORED = ((0.0, (0.62, 0.7, 0.8)), (0.1, (0.75, 0.82, 0.9)), (0.35, (0.55, 0.68, 0.9)), (0.8, (0.2, 0.36, 0.75)))
"""A sky by its height, since ripples show only by what they mirror."""
SPEED_TINTS = np.array([(0.01, 0.015, 0.08), (0.02, 0.16, 0.4), (0.1, 0.55, 0.5), (0.95, 0.8, 0.25)])


def show(stored: Stored, sources: Sources, bearing: float, collection: bpy.types.Collection) -> None:
    """It belongs to the level, so it is where the level is."""
    _add_flowing(stored, sources, collection, bpy.context.scene)


def preview(stored: Stored, sources: Sources, out: Path) -> list[Path]:
    paths = [out / f"{stored.name}_{name}" for name in ("flow.png", "chart.png", "preview.blend")]
    write_image(paths[1], _chart(stored))
    points, pose = stored.mesh_in_blender("mesh").positions, _pose(sources, bpy.context.scene)
    radius, is_sky = longest_side(points) / 2, stored.settings.shape == Shape.DOME
    studio = Studio("Preview", bpy.context.scene, TO_SUN, not is_sky, samples=8, radius=radius * pose[0, 0] / 4)
    for model in filter(None, [*obstacles_of(sources), sources.named.get("terrain")]):
        studio.add_instance(source_collection(model), np.eye(4))
    _add_flowing(stored, sources, studio.scene.collection, studio.scene)
    _paint_sky(studio.scene.world)
    if is_sky:
        eye = np.array([0, 0, stored.settings.level + 1.7])
        at = eye + np.array([0, 10.0, 5.5])
    else:
        at = (points.min(axis=0) + points.max(axis=0)) / 2 + np.array([0.12 * radius, 0, -0.05 * radius])
        eye = at + np.array([0.85, -0.62, 0.56]) * radius
    eye, at = np.array([eye, at]) @ pose[:3, :3].T + pose[:3, 3]
    studio.aim(tuple(eye), tuple(at))
    camera = studio.scene.camera.data
    camera.lens, camera.clip_end = 18 if is_sky else 36, max(camera.clip_end, WIDE_LENS[3] * pose[0, 0])
    write_image(paths[0], studio.render(*PICTURE)[..., :3])
    studio.save(paths[2])
    return paths


def _pose(sources: Sources, scene: bpy.types.Scene) -> Array:
    return pose_in(scene, next(filter(None, [*sources.named.values(), sources.main]), None))


def _add_flowing(stored: Stored, sources: Sources, collection: bpy.types.Collection, scene: Any) -> None:
    material, driven, holder = material_for(stored.settings), Driven("Flow"), add_holder(collection)
    for name, control in material.controls.items():
        if isinstance(usual := control.default, float):
            unit = Unit.SECONDS if name == "flow_cycle" else Unit.NONE
            driven.dial(name, holder, Dial(name, usual, control.help, most=usual * SLIDERS.get(name, 2.5), unit=unit))
    driven.time(scene)
    mesh, pose = stored.mesh_in_blender("mesh"), _pose(sources, scene)
    # The object's pose only leads from bake space, where the map lies, to the scene's units.
    unmoved = {
        f"placement_{name}": tuple(row) for name, row in zip(("x", "y", "z", "origin"), np.eye(4, 3), strict=True)
    }
    values = driven.controls() | unmoved | {"sun_direction": TO_SUN}
    bindings = replace(stored.bindings(material, values, {}), uv_names=list(mesh.uvs), world_scale=1 / pose[0, 0])
    data = meshes.to_blender(mesh, stored.name)
    data.materials.append(eevee_material(stored.name, material, bindings, 10 * WIDE_LENS[3] * pose[0, 0], 1.0))
    add_object(collection, f"{stored.name} preview", data, pose).visible_shadow = False


def _paint_sky(world: bpy.types.World) -> None:
    nodes = Nodes(versions.empty_tree(world))
    height = nodes.add("SeparateXYZ", nodes.add("TexCoord").outputs["Generated"]).outputs["Z"]
    nodes.add("OutputWorld", nodes.value("Background", ramp(nodes, height, MIRRORED), 1.0))


def _chart(stored: Stored) -> Array:
    """Streamlines, tinted by their speed. Foam is white, and what is dry is grey."""
    flow, mask = velocities(stored), to_floats(stored.baked.textures["mask"].pixels)
    zoom = CHART / max(flow.shape)
    rows, columns = ((np.arange(max(round(side * zoom), 2)) + 0.5) / zoom - 0.5 for side in flow.shape)
    flow, foam, depth = (resampled(each, rows, columns) for each in (flow, mask[..., 0], mask[..., 2]))
    speeds = abs(flow) / max(float(abs(flow).max()), 1e-9)
    lines = streaked(tiling_noise(flow.shape, 4, np.random.default_rng(0)), flow / np.maximum(abs(flow), 1e-9), 64)
    tints = np.dstack([np.interp(speeds, np.linspace(0, 1, len(SPEED_TINTS)), each) for each in SPEED_TINTS.T])
    colors = (tints + (0.9 - tints) * foam[..., None] ** 2) * np.clip(1 + 0.35 * lines, 0.3, 1.8)[..., None]
    return to_bytes(to_srgb(np.where(((speeds > 0) & (depth > 0))[..., None], colors, 0.06)))
