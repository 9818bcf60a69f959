"""The sea to the horizon, from a boat's deck and from its mast."""

import math
from pathlib import Path

import bpy
import numpy as np

from ...core.apng import write_animation
from ...core.arrays import Array
from ...core.flipbook import Flipbook
from ...core.texture import to_bytes, to_floats, to_srgb
from ...scene.sampling import fps_of
from ..common.water.seascape import add_water, seaside_studio, shoot
from ..common.winds.showing import pose_in
from ..declaration import Sources
from ..stored import Stored
from .shader import BRIGHTEST, MATERIAL

SAND, SHADE = (0.1, 0.2, 0.17), (0.01, 0.07, 0.1)
"""A floor under water, in sunlight and without."""
VIEWS = {"far": (5.0, 0.24, -0.6), "sea": (1.0, 0.13, 0.0)}
"""The camera's height over that of a deck, its dip, and its turn from the usual bearing."""
DECK = 3.5
"""In metres. It is lower for ripples, and higher where waves would reach it."""


def show(stored: Stored, sources: Sources, bearing: float, collection: bpy.types.Collection) -> None:
    """At the world's origin, where the table's heights hold."""
    scene = bpy.context.scene
    add_water(stored, MATERIAL, collection, scene, pose_in(scene, None))


def preview(stored: Stored, sources: Sources, out: Path) -> list[Path]:
    paths = {name: out / f"{stored.name}_{name}.png" for name in VIEWS}
    wavelength, upwind = stored.baked.metrics["wavelength"], math.radians(stored.settings.direction + 205)
    studio = seaside_studio(upwind - 0.45, 0.66, wavelength)
    dials = add_water(stored, MATERIAL, studio.scene.collection, studio.scene, np.eye(4))
    studio.scene.frame_end = round(stored.baked.metrics["duration"] * fps_of(studio.scene))
    deck = max(min(DECK, 0.13 * wavelength), 1.2 * stored.baked.metrics["wave_height"])
    for name, (height, dip, turn) in VIEWS.items():
        eye, way = np.array([0, 0, height * deck]), np.array([math.cos(upwind - turn), math.sin(upwind - turn), -dip])
        shoot(studio, dials, eye, eye + way * wavelength, paths[name])
    if stored.settings.caustics:
        paths["caustics"] = out / f"{stored.name}_caustics.png"
        write_animation(paths["caustics"], _lit_floors(stored), max(round(stored.baked.shader["caustics_rate"]), 1))
    studio.save(blend := out / f"{stored.name}_preview.blend")
    return [*paths.values(), blend]


def _lit_floors(stored: Stored) -> list[Array]:
    """Two tiles a side."""
    book, pixels = Flipbook.recorded(stored.baked.shader, "caustics_book"), stored.baked.textures["caustics"].pixels
    lights = (to_floats(book.take(pixels, frame)[0]) ** 2 * BRIGHTEST for frame in range(book.frames))
    return [np.tile(to_bytes(to_srgb(light * SAND + SHADE)), (2, 2, 1)) for light in lights]
