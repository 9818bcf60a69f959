"""From the sources to what the flow meets: the map's rectangle, the curves, the water's level, and what is solid."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array
from ...core.curves import Curves, Pieces
from ...core.errors import InputError
from ...core.groups import regions
from ...core.height_grid import Area, area_round, heights_over, without_holes
from ...core.mesh import longest_side
from ...core.padding import grown
from ...scene.model import Model
from ..common.one_space import in_one_space
from ..declaration import Sources
from .dome import dome_area, flat_pieces, flat_triangles
from .lines import points_along, texels_under
from .settings import Settings, Shape
from .steering import Guides, Steering, steered
from .waterline import FILM, solid_texels

USUAL_EXTENT, AUTO_WIDTH = 32.0, 0.25
NO_PIECES = Pieces(np.zeros((0, 2, 3)), np.zeros(0), np.zeros(0, np.intp))


@dataclass(frozen=True)
class Stage:
    area: Area
    guides: Guides
    wind: complex
    drawn: Array
    """The velocity before anything is in its way."""
    level: Array
    solid: Array
    depth: Array
    """In metres: infinite where no terrain is under the water, and at most 0 where there is no water."""


def obstacles_of(sources: Sources) -> list[Model]:
    return [each for each in (sources.main and sources.main.model, sources.named.get("obstacles")) if each]


def triangles_of(models: list[Model]) -> Iterator[Array]:
    return (batch for model in models for batch in model.triangles())


def stage_of(sources: Sources, settings: Settings) -> Stage:
    stage = (_dome if settings.shape == Shape.DOME else _plane)(in_one_space(sources), settings)
    if not abs(stage.drawn).any():
        raise InputError("Nothing flows: no curve with a speed crosses the map, and there is no wind. Give --wind.")
    return stage


def _plane(sources: Sources, settings: Settings) -> Stage:
    guides = _guides(sources.main, sources.main.pieces if sources.main else NO_PIECES, settings)
    area = _area(sources, guides, settings)
    wind, steering = _steering(guides, area, settings)
    level = np.full(steering.velocity.shape, settings.level, np.float32) if steering.level is None else steering.level
    depth = np.full(level.shape, np.inf, np.float32)
    if water := sources.named.get("water"):
        surface = heights_over(water.triangles(), area)
        if np.isnan(surface).all():
            raise InputError("Seen from above, the water covers no texel. Give a level surface, or raise --size.")
        level, depth[~grown(np.isfinite(surface), 2)] = without_holes(surface[..., None])[..., 0], 0
    solid = solid_texels(triangles_of(obstacles_of(sources)), level, area)
    if terrain := sources.named.get("terrain"):
        under = level - heights_over(terrain.triangles(), area)
        if steering.level is not None and not water:
            under = _where_curves_reach(under, guides, area)
        solid, depth = solid | (under < -FILM), np.fmin(depth, under)
        if not (depth > 0).any():
            raise InputError(
                f"The terrain is nowhere under the water, whose height is about {np.median(level):.3g} m. "
                "Lift the curves or the water out of the bed, or without either, give --level."
            )
    if solid.all():
        raise InputError("The obstacles fill the whole map. Leave some out, or raise --extent.")
    return Stage(area, guides, wind, steering.velocity, level, solid, depth)


def _where_curves_reach(depth: Array, guides: Guides, area: Area) -> Array:
    """A valley beside a river on a hillside is lower than the water, and still dry."""
    labels = regions(~(depth < -FILM))
    reached = labels[texels_under(points_along(guides.pieces.ends, area)[1], area)]
    return np.where(np.isin(labels, reached), depth, np.fmin(depth, -1))


def _dome(sources: Sources, settings: Settings) -> Stage:
    if "water" in sources.named:
        raise InputError("A dome has no water. Leave --water out, or use --shape plane.")
    eye, area = np.array([0, 0, settings.level]), dome_area(settings.size)
    drawn = sources.main.pieces if sources.main else NO_PIECES
    if not len(pieces := flat_pieces(drawn, eye)) and len(drawn):
        raise InputError("No curve is in the sky: all are level with the eye, or under it. Lift them over the origin.")
    guides = _guides(sources.main, pieces, settings)
    wind, steering = _steering(guides, area, settings)
    models = obstacles_of(sources) + [each for each in [sources.named.get("terrain")] if each]
    solid = np.isfinite(heights_over((flat_triangles(batch - eye) for batch in triangles_of(models)), area))
    if solid[np.hypot(*area.centers()) < 0.45 * area.extent[0]].mean() > 0.98:
        raise InputError("The obstacles hide the whole sky from the origin. Lift the eye over them with --level.")
    level = np.zeros(solid.shape, np.float32)
    return Stage(area, guides, wind, steering.velocity, level, solid, level + np.inf)


def _guides(curves: Curves | None, pieces: Pieces, settings: Settings) -> Guides:
    properties = curves.properties if curves else []
    if not all(math.isfinite(each.get(key, 0)) for each in properties for key in ("speed", "width")):
        raise InputError("A curve has a bakehouse_speed or a bakehouse_width that is not a number. Mend it.")
    level = pieces.picked(np.ptp(pieces.ends[..., :2], axis=1).max(axis=1) > 1e-7)
    if len(pieces) and not len(level):
        raise InputError("Seen from above, its curves have no length. Lay them out in X and Y.")
    span = float(np.ptp(level.ends[..., :2], axis=(0, 1)).max()) if len(level) else 0.0
    speeds, widths = (
        np.array([each.get(key, usual) for each in properties])[level.owners]
        for key, usual in (("speed", settings.speed), ("width", settings.width or AUTO_WIDTH * span))
    )
    return Guides(level, speeds, abs(widths * level.radii))


def _steering(guides: Guides, area: Area, settings: Settings) -> tuple[complex, Steering]:
    usual = settings.speed if settings.shape == Shape.DOME or not len(guides.pieces) else 0.0
    wind = cmath.rect(usual if settings.wind < 0 else settings.wind, math.radians(settings.direction))
    return wind, steered(guides, wind, area)


def _area(sources: Sources, guides: Guides, settings: Settings) -> Area:
    margin, points = USUAL_EXTENT / 2, np.zeros((1, 3))
    if cover := sources.named.get("water") or sources.named.get("terrain"):
        margin, points = 0.0, cover.points()
    elif len(guides.pieces):
        margin, points = float(guides.widths.max()), guides.pieces.ends.reshape(-1, 3)
    elif obstacles := obstacles_of(sources):
        points = np.concatenate([each.points() for each in obstacles])
        margin = longest_side(points[:, :2]) / 2 + settings.wake
    if settings.extent:
        margin, points = settings.extent / 2, (points.min(axis=0) + points.max(axis=0))[None] / 2
    return area_round(points, settings.size, margin)
