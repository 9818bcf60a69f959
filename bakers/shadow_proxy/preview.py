"""The plant with its own shadow, beside the plant with the proxy's."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.images import write_image
from ...core.mesh import Mesh, longest_side
from ...core.poses import beside, placed
from ...scene.controls import show_property
from ...scene.merge import merged
from ...scene.model import Model
from ...scene.scratch import add_object
from ...shading.captions import add_caption
from ...shading.eevee import eevee_material
from ...shading.library.wind import PERIOD
from ...shading.studio import Studio, add_sun, ground_mesh
from ..common.plants.rig import add_rig, at_rest, moving_mesh
from ..stored import Stored
from .shader import material
from .shadows import TRIAL_SIDE, cast_by_model, framing, shadows_of, sun_views
from .swaying import source_of

TO_SUN = (-0.05, 0.7, 0.71)
SUNS, WIDTH, HEIGHT = 6, 960, 720
COLORS = np.array([(245, 243, 235), (215, 60, 40), (40, 110, 220), (60, 62, 70)], np.uint8)
"""Lit, shaded by the source alone, by the proxy alone, and by both."""


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    """With a ground under both, and a sun unless the scene has one, or there would be no shadow to see."""
    points = model.points()
    step, size = beside(points, bearing), longest_side(points)
    pose = model.place() @ step
    _add_pair(collection, stored.name, *_live(stored, model, collection, model.scene, pose, model.scale), pose)
    middle = np.append(points.mean(axis=0)[:2] + step[:2, 3] / 2, points[:, 2].min() - 0.002 * size)
    add_object(collection, "Ground", ground_mesh(0.0, 1.6 * size), model.place() @ placed(middle, bearing))
    if not any(getattr(each.data, "type", "") == "SUN" for each in model.scene.objects):
        sun = add_sun(collection, TO_SUN, size / model.scale / 2)
        sun.location, sun.rotation_euler.z = (
            model.to_world(middle + np.array([0, 0, 1.5 * size])),
            sun.rotation_euler.z + bearing,
        )
        show_property(sun, "Sun Tilt", "rotation_euler", 0)
        show_property(sun, "Sun Direction", "rotation_euler", 2)


def preview(stored: Stored, model: Model, out: Path) -> list[Path]:
    """The picture is of still meshes, since wind nodes take minutes to draw with no GPU."""
    paths = [out / f"{stored.name}_{part}" for part in ("suns.png", "shadows.png", "preview.blend")]
    write_image(paths[0], _under_suns(stored, model))
    source, still = merged(model).mesh, replace(stored, baked=replace(stored.baked, channels={}))
    studio, poses = _stage("Shadows", stored, model, source)
    _add_both(studio, stored, at_rest(source, "Plant", source.materials), _proxy(still, {}, 1.0), poses)
    write_image(paths[1], studio.render(WIDTH, HEIGHT)[..., :3])
    studio, poses = _stage("Preview", stored, model, source)
    _add_both(studio, stored, *_live(stored, model, studio.scene.collection, studio.scene, poses[1], 1.0), poses)
    studio.scene.frame_end = round(PERIOD * studio.scene.render.fps / studio.scene.render.fps_base)
    studio.save(paths[2])
    return paths


def _live(
    stored: Stored, model: Model, collection: bpy.types.Collection, scene: bpy.types.Scene, pose: Array, scale: float
) -> tuple[bpy.types.Mesh, bpy.types.Mesh]:
    """The plant and the proxy. With pivot data, one wind moves both."""
    if "sway" not in stored.baked.channels:
        source = merged(model).mesh
        return at_rest(source, "Plant", source.materials), _proxy(stored, {}, scale)
    plant = source_of(stored, model)
    mesh = plant.mesh_in_blender("mesh")
    controls = add_rig(stored, collection, scene, pose, longest_side(mesh.positions), scale)
    return moving_mesh(plant, mesh, controls, scale), _proxy(stored, controls, scale)


def _proxy(stored: Stored, controls: Mapping[str, Any], scale: float) -> bpy.types.Mesh:
    mesh, shading = stored.mesh_in_blender("mesh"), material(stored.baked.channels)
    bindings = replace(stored.bindings(shading, controls, {}), uv_names=list(mesh.uvs), world_scale=scale)
    reach = 2 * float(np.linalg.norm(np.ptp(mesh.positions, axis=0))) / scale
    return at_rest(mesh, stored.name, [eevee_material(stored.name, shading, bindings, reach, 0.0)])


def _add_pair(
    collection: bpy.types.Collection, name: str, plant: bpy.types.Mesh, proxy: bpy.types.Mesh, pose: Array
) -> None:
    """As a game has them: one is seen, and the other casts the shadow."""
    add_object(collection, f"{name} plant", plant, pose).visible_shadow = False
    add_object(collection, f"{name} preview", proxy, pose).visible_camera = False


def _add_both(studio: Studio, stored: Stored, plant: bpy.types.Mesh, proxy: bpy.types.Mesh, poses: list[Array]) -> None:
    studio.add_mesh("Source", plant, poses[0])
    _add_pair(studio.scene.collection, stored.name, plant, proxy, poses[1])


def _stage(name: str, stored: Stored, model: Model, source: Mesh) -> tuple[Studio, list[Array]]:
    """Lit from behind, so that the shadows fall towards the camera. Gives the two places too."""
    sphere, foot = framing(source.positions), float(source.positions[:, 2].min())
    radius, height = sphere.radius, float(sphere.center[2]) - foot
    studio = Studio(name, model.scene, TO_SUN, shadows=True, samples=6, radius=radius / 2)
    studio.add_ground(0.0, 100 * radius)
    # From 45 degrees up, where the plant's top and the captions are as far from the picture's middle.
    front = -1.1 * height - 1.7 * radius
    middle = (height + 1.42 * radius + front - 0.1 * radius) / 2
    width = max(4.6 * radius, 0.707 * (middle - front + 0.1 * radius) * 2 * WIDTH / HEIGHT)
    studio.aim((0, middle - 6 * radius, 6 * radius), (0, middle, 0), ortho_width=width)
    counts = {"Source": len(source.triangles), "Proxy": len(stored.baked.meshes["mesh"].triangles)}
    for side, (label, count) in zip((-1, 1), counts.items(), strict=True):
        place = np.array([side * 1.1 * radius, front, 0.01 * radius])
        caption = add_caption(studio.scene.collection, f"{label}: {count:,} triangles", place, 0.17 * radius)
        caption.rotation_euler, caption.visible_shadow = (0, 0, 0), False
    return studio, [placed((side * 1.1 * radius - sphere.center[0], -sphere.center[1], -foot)) for side in (-1, 1)]


def _under_suns(stored: Stored, model: Model) -> Array:
    """Three rows: the source's shadows, the proxy's, and both."""
    proxy = stored.mesh_in_blender("mesh")
    views = sun_views(framing(model.points()), SUNS, TRIAL_SIDE, stored.settings.lowest_sun, 2.0)
    wanted = np.hstack(list(cast_by_model(model, views)))
    cast = np.hstack(list(shadows_of(stored, proxy.positions[proxy.triangles], views)))
    return COLORS[np.vstack([3 * wanted, 3 * cast, wanted + 2 * cast])]
