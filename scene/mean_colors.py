"""One colour for a material whose nodes work its colour out, since no mesh file can hold those nodes."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ..core.channels import Channel
from ..core.errors import InputError
from ..core.mesh import Mesh, halved
from ..core.placement import Origin, Placement
from ..core.rays import Rays
from . import meshes
from .capture import Capture
from .color_wiring import ENGINE, is_worked_out
from .extract import extract
from .materials import is_volume_only
from .scratch import add_object, scratch_data
from .surface import read_surface

SQUARE = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])
SAMPLES = 256


def mean_colors(materials: Iterable[Any]) -> dict[Any, tuple[float, ...]]:
    """For those that need one: the mean over a square of 2 m that fills the UV map, seen from the front."""
    wanted = readable([each for each in dict.fromkeys(materials) if each and is_worked_out(each)])
    return _measured(wanted) if wanted else {}


def readable(materials: list[Any]) -> list[Any]:
    """The others keep the exporter's colour. Their mesh is still worth baking."""
    if not materials:
        return []
    with scratch_data():
        return list(filter(_has_readable_surface, materials))


def _has_readable_surface(material: Any) -> bool:
    try:
        read_surface(material, ENGINE)
    except InputError:
        return False
    return not is_volume_only(material, ENGINE)


def _measured(wanted: list[Any]) -> dict[Any, tuple[float, ...]]:
    triangles = halved(np.arange(4)[None])
    square = Mesh(np.insert(SQUARE * 2 - 1, 2, 0, axis=1), triangles, {"UVMap": SQUARE[triangles]})
    places = np.outer(np.arange(len(wanted)), (3.0, 0, 0))
    with scratch_data():
        scene, objects = bpy.data.scenes.new("Swatches"), []
        for material, place in zip(wanted, places, strict=True):
            data = meshes.to_blender(square, "Swatch")
            data.materials.append(material)
            objects.append(add_object(scene.collection, "Swatch", data))
            objects[-1].location = place
        model = extract(scene, objects, Placement(Origin.WORLD), needs_materials=False)
        rays = Rays(
            places + np.array((0, 0, 1)), *(np.tile(way, (len(places), 1)) for way in ((0, 0, -1.0), (2.0, 0, 0)))
        )
        hits = Capture(model, [Channel.COLOR]).shoot(rays, SAMPLES)
    colors = hits.values[Channel.COLOR].astype(np.float64).clip(0, 1).round(3).tolist()
    return {each: tuple(color) for each, color, seen in zip(wanted, colors, hits.coverage, strict=True) if seen}
