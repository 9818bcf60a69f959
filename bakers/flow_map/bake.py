"""From the flow to its textures, and to the sheet of water or the sky that shows it."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, Length
from ...core.blurring import blurred
from ...core.domes import sphere_mesh
from ...core.height_grid import between_texels
from ...core.mesh import Mesh, grid_quads, halved
from ...core.noise import tiling_noise
from ...core.padding import grown
from ...core.progress import Progress
from ...core.texture import Sampling, Texture, to_bytes
from ...shading.library.flow import STILL, SWING
from ...shading.library.skies import SKY_REACH
from ..declaration import Run, Sources
from .field import Field, field_of
from .pattern import pattern_texture
from .settings import Settings, Shape
from .shader import DEEPEST, SPAN, material_for
from .stage import Stage, stage_of
from .streamlines import streaked

EXACT = Sampling(mipmaps=False, exact=True)
SHEET_CELLS, DOME_RADIUS = 64, 100.0
SHIFT_TRAVELS, SHIFT_DEVIATION = 10.0, 0.2
"""The phase's noise: its wavelength in the ways that a cycle goes, and its deviation in cycles."""
LANES, LANE_LENGTH = 60, 0.25
"""How many streaks lie across the map, and their length as a share of its side."""


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    run.progress.step(0.0, 0.3, "Following the curves")
    return baked_on(stage_of(sources, settings), settings, run.seed, run.progress.step(0.3, 1.0))


def baked_on(stage: Stage, settings: Settings, seed: int, progress: Progress) -> Baked:
    progress.step(0.0, 0.7, "Flowing round obstacles")
    field, random = field_of(stage, settings), np.random.default_rng(seed)
    progress.step(0.7, 1.0, "Drawing streaks")
    top = max(float(abs(field.velocity).max()), 1e-6)
    travel = float(abs(stage.drawn).max()) * np.ravel(material_for(settings).controls["flow_cycle"].default)[0]
    shift = tiling_noise(stage.solid.shape, max(SHIFT_TRAVELS * travel / stage.area.texel, 8), random)
    shares = field.velocity * (SWING / top)
    flow = np.dstack([shares.real + STILL, shares.imag + STILL, 0.5 + SHIFT_DEVIATION * shift])
    mask = np.dstack([field.foam, 0.5 + _lanes(stage, field, random) / SPAN, np.sqrt(stage.depth.clip(0) / DEEPEST)])
    textures = {
        "flow": Texture(to_bytes(flow), sampling=EXACT),
        "mask": Texture(to_bytes(mask), sampling=EXACT),
        "pattern": pattern_texture(settings.shape, settings.pattern_size, np.random.default_rng([seed, 1])),
    }
    dome = settings.shape == Shape.DOME
    mesh = replace(sphere_mesh(DOME_RADIUS, 24, 12, inward=True), reach=SKY_REACH) if dome else _sheet(stage)
    metrics = {"top_speed": top, "texel": stage.area.texel, "blocked": float(stage.solid.mean())}
    return Baked(textures, {"mesh": mesh}, stage.area.values() | {"top_speed": Length(top)}, metrics=metrics)


def _lanes(stage: Stage, field: Field, random: np.random.Generator) -> Array:
    """Noise that is drawn out along the flow, as foam and cloud are. Its deviation is 1 where the flow is quick."""
    side, speeds = max(stage.solid.shape), abs(field.velocity)
    noise = tiling_noise(stage.solid.shape, max(side / LANES, 4), random, octaves=2, roughness=0.8)
    streaks = blurred(streaked(noise, field.velocity / np.maximum(speeds, 1e-6), LANE_LENGTH * side), 0.8)
    # Slack water gathers more contrast than the stream does, so the streaks are evened out region by region.
    strength = np.sqrt(np.maximum(blurred(np.square(streaks), side / 30), 1e-3))
    return streaks / strength * np.minimum(2 * speeds / abs(stage.drawn).max(), 1)


def _sheet(stage: Stage) -> Mesh:
    """A grid at the water's level, wherever there is water. Its UVs are the map's."""
    area = stage.area
    step = max(max(area.rows, area.columns) // SHEET_CELLS, 1)
    if np.ptp(stage.level) < 1e-4 and (stage.depth > 0).all():
        step = max(area.rows, area.columns)
    rows, columns = (np.append(np.arange(0, count, step), count) for count in (area.rows, area.columns))
    is_wet = np.logical_or.reduceat(np.logical_or.reduceat(grown(stage.depth > 0), rows[:-1]), columns[:-1], axis=1)
    used, triangles = np.unique(halved(grid_quads(*is_wet.shape)[is_wet.ravel()]), return_inverse=True)
    at = rows[used // len(columns)] - 0.5, columns[used % len(columns)] - 0.5
    positions, triangles = (
        np.column_stack([*area.places(*at), between_texels(stage.level, *at)]),
        triangles.reshape(-1, 3),
    )
    sheet = Mesh(positions, triangles, {"UVMap": ((positions[:, :2] - area.corner) / area.extent)[triangles]})
    return replace(sheet, normals=sheet.corner_normals())
