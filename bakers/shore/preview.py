"""The terrain in its sea, from the air and from its best beach."""

import math
from pathlib import Path

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.baked import target_matrix
from ...core.blurring import blurred
from ...core.height_grid import Area
from ...scene.model import Model
from ...scene.sampling import fps_of
from ...shading.backends.arrays import evaluate
from ...shading.studio import source_collection
from ..common.running import resting_inputs
from ..common.water.seascape import add_water, seaside_studio, shoot
from ..common.winds.showing import pose_in
from ..stored import Stored
from .bake import area_of
from .checks import coast_channels
from .profile import CREST, PLUNGES
from .shader import MATERIAL
from .surf import wavelength_at
from .waves import BREAKS, LOOP, passing_wave


def show(stored: Stored, terrain: Model, bearing: float, collection: bpy.types.Collection) -> None:
    """It belongs to the level, so it is where the level is."""
    scene = bpy.context.scene
    add_water(stored, MATERIAL, collection, scene, pose_in(scene, terrain))


def preview(stored: Stored, terrain: Model, out: Path) -> list[Path]:
    paths = [out / f"{stored.name}_{name}" for name in ("above.png", "beach.png", "preview.blend")]
    settings, area = stored.settings, area_of(terrain, stored.settings)
    wavelength, up = wavelength_at(BREAKS, settings), np.array([0.0, 0.0, 1.0])
    beach, seaward = _best_beach(stored, area, wavelength)
    along, across = np.cross(seaward, up), math.hypot(*area.extent)
    studio = seaside_studio(math.atan2(seaward[1], seaward[0]) + 0.9, 0.85, wavelength)
    studio.add_instance(source_collection(terrain), np.linalg.inv(terrain.place()))
    dials = add_water(stored, MATERIAL, studio.scene.collection, studio.scene, np.eye(4))
    studio.scene.frame_end = round(LOOP * settings.wave_period * fps_of(studio.scene))
    breaker, time = _breaker(stored, beach, seaward, wavelength)
    studio.scene.frame_current = round(time * fps_of(studio.scene))
    eye = beach + (2.6 * seaward - 2.8 * along + 1.7 * up) * wavelength
    shoot(studio, dials, eye, beach + (0.5 * seaward - 0.2 * along) * wavelength, paths[0], across)
    eye = beach - (1.0 * along + 0.04 * seaward) * wavelength + 3.0 * settings.wave_height * up
    shoot(studio, dials, eye, 0.68 * beach + 0.32 * breaker, paths[1], across)
    studio.save(paths[2])
    return paths


def _best_beach(stored: Stored, area: Area, wavelength: float) -> tuple[Array, Array]:
    """The coast with the most surf and low land near it, at best in a bay, and the way out to sea there."""
    depths, distances, counts, felt = np.moveaxis(coast_channels(stored), -1, 0)
    height, spread = stored.settings.wave_height, 0.8 * wavelength / area.texel
    has_surf = (depths > 0) & (felt < 2 * BREAKS * height) & (counts < 2)
    is_low = (depths <= 0) & (depths > -1.5 * height)
    # Past a terrain's cut edge the land only goes on in the maps, and there is nothing to see.
    is_made_up = (depths <= 0) & (stored.baked.textures["surf"].pixels[..., 2] < 128)
    scores = (
        blurred(has_surf, spread) * blurred(is_low, spread)
        + 0.25 * blurred(depths <= 0, 3 * spread)
        - 0.3 * abs(counts)
        - 4 * blurred(is_made_up, 3 * spread)
    )
    is_coast = abs(distances) <= abs(distances).min() + area.texel
    row, column = np.unravel_index(np.argmax(np.where(is_coast, scores, -np.inf)), scores.shape)
    down, across = (each[row, column] for each in np.gradient(blurred(counts, spread / 2)))
    angle = math.atan2(-down, across)
    beach = np.array([*area.places(np.array(row), np.array(column)), stored.settings.sea_level])
    return beach, np.array([math.cos(angle), math.sin(angle), 0.0])


def _breaker(stored: Stored, beach: Array, seaward: Array, wavelength: float) -> tuple[Array, float]:
    """Where a tall wave plunges off that beach, and when."""
    points = beach + np.linspace(0.1, 2.5, 60)[:, None] * wavelength * seaward
    times = np.linspace(0, LOOP * stored.settings.wave_period, 40 * LOOP)
    given = {"point": points @ target_matrix(stored.target), "time": times[:, None]}
    wave = evaluate(passing_wave, resting_inputs(stored, MATERIAL) | given)
    misses = abs(wave["along"] - CREST) * 5 + abs(wave["stage"] - PLUNGES) * 10 - wave["size"] * wave["strength"]
    moment, place = np.unravel_index(np.argmin(misses), misses.shape)
    return points[place], float(times[moment])
