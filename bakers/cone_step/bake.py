"""From a height map, a Wang bake or a sculpted tile to a cone map and its shader's parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked
from ...core.errors import InputError
from ...core.maps import Maps
from ...core.progress import Progress
from ...core.targets import Target
from ...core.texture import Content, Sampling, Texture, full_scale
from ..common.wang_layout import WangLayout
from ..declaration import Run
from .cones import cone_roots
from .heights import as_stored, stored_heights
from .settings import USUAL_DEPTH, Settings
from .trial import Trial, measured_steps
from .wang_cones import wang_roots

if TYPE_CHECKING:  # Maps need no Blender.
    from ...scene.model import Model

DEEPEST_SCULPT = 1.0
"""Over its longer side."""


def bake(source: Model | Maps, settings: Settings, run: Run) -> Baked:
    share = 0.05 if isinstance(source, Maps) else 0.7
    progress = run.progress.step(0.0, share, "Heights")
    if isinstance(source, Maps):
        heights, textures, shader = of_maps(source, settings, run.target)
    else:
        heights, textures, shader = _of_model(source, settings, run, progress)
    progress = run.progress.step(share, 0.9, "Cones")
    if wang := WangLayout.of_shader(shader):
        roots = wang_roots(heights, wang, settings.method, progress)
    else:
        roots = cone_roots(heights, settings.method, settings.wrap, progress)
    cone = np.dstack([heights, roots, np.zeros_like(roots)])
    run.progress.step(0.9, 1.0, "Steps")
    shader["peak"] = float(heights.max()) / full_scale(heights)
    shader["steps"], missed = measured_steps(Trial(cone, settings.wrap, shader), settings.steps, run.seed)
    textures["cone"] = Texture(cone, sampling=Sampling(wrap=settings.wrap, mipmaps=False, exact=True))
    return Baked(textures, shader=shader, metrics={"recommended_steps": shader["steps"], "grazing_misses": missed})


Taken = tuple[Array, dict[str, Texture], dict[str, Any]]
"""The heights as stored, further textures, and the shader's parameters so far."""


def of_maps(maps: Maps, settings: Settings, target: Target) -> Taken:
    heights, span = stored_heights(maps, settings, target)
    has_normals = "normal" in maps.by_role and len(maps.by_role) > 1
    shader = {
        "depth": settings.depth or USUAL_DEPTH,
        "stretch": _stretch(heights.shape[::-1]),
        "height_range": span,
        "normal_from_height": int(not has_normals),
    }
    if maps.earlier and (wang := WangLayout.of_shader(maps.earlier.baked.shader)):
        if not settings.wrap:
            raise InputError("Wang tiles always tile. Leave --no-wrap out.")
        if heights.shape[0] != heights.shape[1] or len(heights) % wang.side:
            raise InputError(f"Its height map is not {wang.side}x{wang.side} square tiles. Bake the tiles again.")
        shader |= {name: maps.earlier.baked.shader[name] for name in ("tile_uv", "source_size")}
        shader |= {**wang.shader_parameters(), "stretch": _stretch(shader["source_size"])}
    return heights, {}, shader


def _of_model(model: Model, settings: Settings, run: Run, progress: Progress) -> Taken:
    from .sculpt import Overhead, capture_sculpt, glimpsed_depth

    if settings.invert:
        raise InputError("--invert is for depth maps, and a model's colour and normals would not match. Leave it out.")
    overhead = Overhead(model, settings, run.seed)
    if not settings.depth and np.ptp(model.points()[:, 2]) > DEEPEST_SCULPT * overhead.extent.max():
        _require_shallow(glimpsed_depth(Overhead(model, settings, run.seed)) / overhead.extent.max())
    sculpt = capture_sculpt(overhead, progress)
    if not settings.depth:
        _require_shallow((sculpt.span[1] - sculpt.span[0]) / overhead.extent.max())
    textures = {
        "color": Texture(sculpt.color, Content.COLOR, Sampling(wrap=settings.wrap)),
        "normal": Texture(sculpt.normal, Content.TANGENT_NORMAL, Sampling(wrap=settings.wrap)),
    }
    return as_stored(sculpt.heights, False, run.target), textures, tile_values(overhead.extent, sculpt.span, settings)


def _require_shallow(depth: float) -> None:
    if depth > DEEPEST_SCULPT:
        raise InputError(f"It is {depth:.3g} times as deep as it is wide. Lay the tile flat, or flatten it by --depth.")


def tile_values(extent: Array, span: tuple[float, float], settings: Settings) -> dict[str, Any]:
    """For a model of this width and length, whose heights run between these two."""
    return {
        "depth": settings.depth or (span[1] - span[0]) / extent.max(),
        "stretch": _stretch(extent),
        "height_range": span,
        "tile_metres": extent,
        "normal_from_height": 0,
    }


def _stretch(sides: Any) -> Array:
    """The map's longer side, in U and in V."""
    return np.max(sides) / np.array(sides, float)
