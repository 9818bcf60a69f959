"""From animated objects over a terrain to a flipbook of their trail, and a mesh that shows it."""

from typing import Any

import numpy as np

from ...core import flipbook
from ...core.baked import Baked, Length, Point
from ...core.texture import Texture
from ..declaration import Run, Sources
from .blades import grown_blades
from .running import frames_of, update_values
from .settings import Settings
from .sheet import grain_texture, sheet_mesh
from .stage import TOO_LARGE, Stage, stage_of


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    stage = stage_of(sources, settings)
    book, grid = stage.book, stage.grid
    book.require_fit(run.target, TOO_LARGE)
    pixels, progress = book.blank(3, np.uint8), run.progress.step(0.0, 0.95, "Treading")
    for frame, cells in enumerate(frames_of(stage)):
        book.put(pixels, frame, cells)
        progress.report((frame + 1) / book.frames)
    random = np.random.default_rng(run.seed)
    textures = {settings.role: Texture(pixels, sampling=flipbook.SAMPLING)}
    metrics = {"frames": book.frames, "width": grid.columns, "height": grid.rows, "texel_cm": 100 * grid.texel}
    if jumps := sum(int(mover.jumps[1 :: settings.substeps].sum()) for mover in stage.movers):
        metrics["jumps"] = jumps
    if not settings.is_grass:
        textures["grain"] = grain_texture(random)
        return Baked(textures, {"mesh": sheet_mesh(stage)}, shader_values(stage), metrics=metrics)
    mesh, roots = grown_blades(stage, random)
    return Baked(
        textures, {"mesh": mesh}, shader_values(stage), metrics=metrics, vertex_data={"mesh": {"root": Point(roots)}}
    )


def shader_values(stage: Stage) -> dict[str, Any]:
    settings, motion, grid = stage.settings, stage.motion, stage.grid
    values = {
        "trail_corner": Point(np.array([grid.west, grid.north, 0.0])),
        "trail_size": Length(np.array([grid.columns, grid.rows]) * grid.texel),
        "trail_depth": Length(settings.metres_deep),
        "trail_start": motion.frames[0] / motion.fps,
        "trail_rate": motion.fps / settings.every,
    }
    own = {"spring_threshold": Length(settings.threshold)} if settings.is_grass else {"trail_rim": settings.rim}
    return values | stage.book.values("trail_book") | own | update_values(stage)
