"""From a material's maps to their atlases and the shader's parameters."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked
from ...core.maps import Maps
from ..declaration import Run
from .exemplar import spread
from .measures import lattice_correlation
from .plan import Plan
from .prepare import prepare
from .quilt import quilt
from .settings import Settings
from .shader import drawn_roles
from .texels import stored_type, value_range

MEASURED_TILING = 64
MEASURED_TEXELS = 256


def bake(maps: Maps, settings: Settings, run: Run) -> Baked:
    run.progress.step(0.0, 0.3, "Reading the maps")
    exemplar, plan = prepare(maps, settings)
    types = {role: stored_type(role, each, run.target) for role, each in exemplar.maps.items()}
    made = quilt(exemplar, plan, types, run.seed, run.progress.step(0.3, 1.0, "Quilting"))
    textures = {
        role: replace(exemplar.maps[role], pixels=atlas, is_noisy=_is_noisy(atlas))
        for role, atlas in made.atlases.items()
    }
    tiling = plan.layout.random_tiling(MEASURED_TILING, MEASURED_TILING, np.random.default_rng(0))
    shown = textures[drawn_roles(textures).get("color", next(iter(textures)))].pixels
    stride = max(plan.tile // MEASURED_TEXELS, 1)
    likeness = lattice_correlation(plan.layout.split(shown)[:, ::stride, ::stride], tiling)
    shader = shader_values(maps, plan, likeness) | {"tile_origins": made.origins[:, ::-1].tolist()}
    return Baked(textures, shader=shader, metrics={"tile_pixels": plan.tile, "lattice_correlation": likeness})


def _is_noisy(atlas: Array) -> bool:
    """As a photograph is, and pixel art or a mask is not."""
    lines = spread(32, len(atlas) - 1)
    return bool((atlas[lines] == atlas[lines + 1]).mean() < 0.5)


def shader_values(maps: Maps, plan: Plan, likeness: float) -> dict[str, Any]:
    return {
        "tile_uv": plan.tile_uv,
        "source_size": plan.shape[::-1],
        "tile_periods": plan.repeats[::-1],
        **plan.layout.shader_parameters(),
        **_bombing_parameters(plan, likeness),
        **({"height_range": value_range(maps.by_role["height"])} if "height" in maps.by_role else {}),
    }


def _bombing_parameters(plan: Plan, likeness: float) -> dict[str, Any]:
    """Bombs shift by whole periods, or else by whole texels."""
    return {
        "bomb_offsets": [plan.layout.side * (count or plan.tile) for count in plan.repeats[::-1]],
        "bomb_likeness": max(likeness, 0.0) if any(plan.repeats) else 0.0,
    }
