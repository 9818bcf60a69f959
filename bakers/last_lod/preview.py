"""A last LOD beside its source, in EEVEE: close up, and at the switch distance."""

from pathlib import Path

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.images import write_image
from ...core.poses import beside, placed, tilted
from ...core.sphere import smallest_sphere
from ...core.tangents import exported_vertices
from ...core.texture import to_bytes
from ...scene import meshes
from ...scene.controls import show_property
from ...scene.merge import merged
from ...scene.model import Model
from ...scene.scratch import add_object
from ...shading.captions import add_caption
from ...shading.studio import Studio, on_backdrop, source_collection
from ..stored import Stored
from .shader import MATERIAL
from .switching import ROWS

TO_SUN = (-0.45, -0.65, 0.6)
OCCLUSION = 0.35
"""The source has no baked occlusion, so the LOD gets only enough to stand in for the shadows of its lost relief."""
TURNS, TILT = (-0.6, 0.5, 2.4), 0.35
FILL = 0.92
EXPOSURE = -0.7
"""In stops, so that a white piece keeps its shading."""
PANEL = 320
"""Pixels across one model."""


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    pose = model.place() @ beside(model.points(), bearing)
    shown = add_object(collection, f"{stored.name} preview", _dressed(stored), pose)
    show_property(shown, "Turn", "rotation_euler", 2)


def preview(stored: Stored, model: Model, out: Path) -> list[Path]:
    """Everything is brought to one radius first, so that one camera and one sun suit every model."""
    points, metrics, original = model.points(), stored.baked.metrics, merged(model).mesh
    sphere, diagonal = smallest_sphere(points), np.linalg.norm(np.ptp(points, axis=0))
    to_unit = placed(-sphere.center * FILL / sphere.radius, scale=FILL / sphere.radius)
    source, lod = source_collection(model), _dressed(stored)
    paths = [out / f"{stored.name}_{part}" for part in ("close.png", "far.png", "preview.blend")]
    studio = Studio("Preview", model.scene, TO_SUN, shadows=False, samples=4)
    studio.scene.render.film_transparent = True
    studio.scene.view_settings.exposure = EXPOSURE
    width = 2.2 * len(TURNS)
    studio.aim((0, -10, 0), (0, 0, 0), ortho_width=width)
    for index, turn in enumerate(TURNS):
        x, pose = 2.2 * (index + 0.5) - width / 2, tilted(TILT) @ placed((0, 0, 0), turn) @ to_unit
        studio.add_instance(source, placed((x, 0, 1.22)) @ pose @ np.linalg.inv(model.place()))
        studio.add_mesh(stored.name, lod, placed((x, 0, -0.98)) @ pose)

    # At the switch distance, a unit of the scene covers this many pixels. They are shown enlarged.
    pixels = float(np.clip(metrics["screen_size"] * ROWS * sphere.radius / FILL / diagonal, 2, PANEL / 2.2))
    far = studio.render(round(width * pixels), round(4.4 * pixels))
    zoom = max(PANEL * len(TURNS) // far.shape[1], 1)
    write_image(paths[1], _opaque(far).repeat(zoom, axis=0).repeat(zoom, axis=1))

    for words, height in (
        (f"Source: {len(original.triangles):,} triangles, {exported_vertices(original):,} vertices", 0.06),
        (
            f"Last LOD: {metrics['triangles']} triangles, {metrics['vertices']} vertices, "
            f"from {metrics['switch_distance']:.3g} m",
            -2.14,
        ),
    ):
        add_caption(studio.scene.collection, words, np.array([0, -2, height]), 0.14)
    write_image(paths[0], _opaque(studio.render(PANEL * len(TURNS), 2 * PANEL)))
    studio.save(paths[2])
    return paths


def _dressed(stored: Stored) -> bpy.types.Mesh:
    mesh = meshes.to_blender(stored.mesh_in_blender("mesh"), stored.name)
    mesh.materials.append(stored.material_in_blender(MATERIAL, occlusion=OCCLUSION))
    return mesh


def _opaque(render: Array) -> Array:
    return to_bytes(on_backdrop(render))
