"""An impostor beside its source, in EEVEE."""

from pathlib import Path

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.images import write_image
from ...core.poses import placed, tilted
from ...core.texture import to_bytes
from ...scene import meshes
from ...scene.controls import show_property
from ...scene.model import Model
from ...scene.scratch import add_object
from ...shading.material import SUN_OCCLUSION
from ...shading.studio import Studio, on_backdrop, source_collection
from ..stored import Stored
from .drawing import baked_sphere
from .layouts import SCHEMES
from .shader import material

VIEWS = 6
VIEW_PIXELS = 192
TO_SUN = (-0.6, -0.55, 0.6)
# Behind the pair, in radii: where each further impostor stands, its turn, and its scale.
GROVE = (
    ((-3.4, 5.0), 1.0, (0.8, 0.8, 0.8)),
    ((0.1, 6.5), 2.6, (-0.9, 0.9, 1.15)),
    ((3.6, 5.5), 4.4, (1.15, 1.15, 0.9)),
)


def show(stored: Stored, model: Model, bearing: float, collection: bpy.types.Collection) -> None:
    beside = placed(
        2.1 * baked_sphere(stored.baked, stored.target).radius * np.array([np.cos(bearing), np.sin(bearing), 0])
    )
    card = add_object(collection, f"{stored.name} preview", _card(stored, SUN_OCCLUSION), model.place() @ beside)
    show_property(card, "Turn", "rotation_euler", 2)


def preview(stored: Stored, model: Model, out: Path) -> list[Path]:
    """Everything is brought to a radius of 1 first, so that one camera and one sun suit every model."""
    sphere, source = baked_sphere(stored.baked, stored.target), source_collection(model)
    to_unit = placed(-sphere.center / sphere.radius, scale=1 / sphere.radius)
    source_to_unit = to_unit @ np.linalg.inv(model.place())
    paths = [out / f"{stored.name}_{part}" for part in ("views.png", "scene.png", "preview.blend")]

    # Made first, so that its groups get the plain names in the saved file.
    shaded = _card(stored, occlusion=SUN_OCCLUSION)

    # No shadows and no occlusion here, so that the difference shows the bake's own error.
    turntable = Studio("Views", model.scene, TO_SUN, shadows=False, samples=4)
    turntable.scene.render.film_transparent = True
    turntable.aim((0, -10, 0), (0, 0, 0), ortho_width=2 * VIEWS)
    card = _card(stored, occlusion=0.0)
    for index, turn in enumerate(_ring_of_views(stored)):
        turntable.add_instance(source, placed((2 * index + 1 - VIEWS, 0, 1)) @ turn @ source_to_unit)
        turntable.add_mesh("View", card, placed((2 * index + 1 - VIEWS, 0, -1)) @ turn @ to_unit)
    write_image(paths[0], _with_difference(turntable.render(VIEWS * VIEW_PIXELS, 2 * VIEW_PIXELS)))

    outdoors = Studio("Preview", model.scene, TO_SUN, shadows=True, samples=4)
    foot = float(model.points()[:, 2].min() - sphere.center[2]) / sphere.radius
    outdoors.add_ground(0.0, 300.0)
    outdoors.aim((0, -8.4, 1.7), (0, 0, 1.0))
    facing = float(np.arctan2(1.1, 8.4))  # So that the camera sees the same side of both.
    standing = placed((0, 0, -foot))
    outdoors.add_instance(source, placed((-1.1, 0, 0), facing) @ standing @ source_to_unit)
    for (x, y), turn, scale in (((1.1, 0), -facing, 1.0), *GROVE):
        outdoors.add_mesh("Impostor", shaded, placed((x, y, 0), turn, scale) @ standing @ to_unit)
    write_image(paths[1], outdoors.render(960, 400)[..., :3])
    outdoors.save(paths[2])
    return paths


def _card(stored: Stored, occlusion: float) -> bpy.types.Mesh:
    card = meshes.to_blender(stored.mesh_in_blender("mesh"), stored.name)
    # A corner can swing right across the sphere, and then come forward.
    reach = 3 * baked_sphere(stored.baked, stored.target).radius
    card.materials.append(stored.material_in_blender(material(stored.settings.layout), reach, occlusion))
    return card


def _ring_of_views(stored: Stored) -> list[Array]:
    """Turns of the model that show it from between the frames, from ever higher."""
    scheme = SCHEMES[stored.settings.layout]
    heights = np.linspace(0.7 * scheme.lowest + 0.1 * scheme.highest, 0.85 * scheme.highest, VIEWS)
    turns = 0.15 + np.arange(VIEWS) * 2 * np.pi / VIEWS
    return [tilted(np.arcsin(height)) @ placed((0, 0, 0), turn) for height, turn in zip(heights, turns, strict=True)]


def _with_difference(render: Array) -> Array:
    """Three rows: the source, the impostor, and how much they differ."""
    source, impostor = np.split(on_backdrop(render), 2)
    return to_bytes(np.concatenate([source, impostor, abs(source - impostor)]))
