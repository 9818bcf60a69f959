"""What a source holds for the air, and where the volume lies."""

import itertools

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.flipbook import Flipbook
from ...core.height_grid import heights_from_above
from ...core.motion import Body, Motion
from ...core.targets import Target
from ..common.boxes import boxes_of
from ..common.one_space import in_one_space
from ..common.winds.storing import Layout
from ..declaration import Sources
from .force_fields import TYPES, ForceField
from .obstacles import outward_triangles
from .settings import Settings

LEAST_EXTENT, MARGIN = 16.0, 1.25
USUAL_REACH = 6.0
"""In metres: how far the volume follows a field that has no maximum distance."""
BOX = np.array(list(itertools.product((-1, 1), repeat=3)))


def fitting_book(settings: Settings, frames: int, target: Target) -> Flipbook:
    book = Flipbook(settings.size, settings.size, frames, settings.layers, loops=settings.loop)
    book.require_fit(target, "Lower --size or --layers, or take fewer frames with --start and --end.")
    return book


class Stage:
    def __init__(self, sources: Sources, settings: Settings, target: Target) -> None:
        sources = in_one_space(sources)
        self.motion: Motion = sources.main
        book = fitting_book(settings, len(self.motion.frames), target)
        obstacles: Motion | None = sources.named.get("obstacles")
        if obstacles and not obstacles.bodies:
            raise InputError("--obstacles has no faces. Give meshes, or leave it out.")
        bodies = [*self.motion.bodies, *(obstacles.bodies if obstacles else ())]
        self.fields = [ForceField(each, self.motion.scale) for each in self.motion.markers if each.field in TYPES]
        self.ignored_fields = sum(bool(each.field) for each in self.motion.markers) - len(self.fields)
        self.moving = [each for each in bodies if not each.is_still and each.shown.any()]
        if not (self.fields or self.moving):
            raise InputError(
                f"nothing moves the air in frames {self.motion.frames[0]} to {self.motion.frames[-1]}. "
                "Add a Wind or Vortex force field, or an animated object."
            )
        self.still = [each for each in bodies if each.is_still]
        self.obstacles = outward_triangles(self.still)
        paths = [_path(each) for each in self.moving]
        self.drivers = np.concatenate([*(each.marker.matrices[:, :3, 3] for each in self.fields), *paths])
        if "bounds" in sources.named:
            corner, extent = _covering(sources.named["bounds"], settings)
        else:
            reached = np.concatenate([*(each.reach(USUAL_REACH) for each in self.fields), *paths])
            corner, extent = _fitted(reached, self.obstacles, settings)
        self.layout = Layout(book, corner, extent, self.motion.fps, self.motion.frames[0] / self.motion.fps)


def _path(body: Body) -> Array:
    """The corners of its box at each frame in which it is shown."""
    boxes = boxes_of(body)[body.shown]
    corners = np.where(BOX > 0, boxes[:, 1:], boxes[:, :1]).reshape(-1, 3)
    return corners[np.isfinite(corners[:, 0])]


def _covering(bounds: Motion, settings: Settings) -> tuple[Array, float]:
    boxes = [
        BOX * each.values["display_size"][0] @ each.matrices[0, :3, :3].T + each.matrices[0, :3, 3]
        for each in bounds.markers
    ]
    points = np.concatenate([np.zeros((0, 3)), *([each.points(0) for each in bounds.bodies] or boxes)])
    if not len(points) or not np.ptp(points, axis=0).max() > 0.01:
        raise InputError("--bounds has no size. Give a mesh, or an empty that is drawn as a cube.")
    low, high = points.min(axis=0), points.max(axis=0)
    extent = settings.extent or _width_for(high - low, settings)
    return np.append((low + high)[:2] / 2 - extent / 2, low[2]), extent


def _width_for(sizes: Array, settings: Settings) -> float:
    return float(max(*sizes[:2], sizes[2] * settings.size / settings.layers))


def _fitted(reached: Array, obstacles: Array, settings: Settings) -> tuple[Array, float]:
    """It stands on the ground's lowest point, or on Z = 0, if it then still holds what drives it."""
    low, high = reached.min(axis=0), reached.max(axis=0)
    extent = settings.extent or max(MARGIN * _width_for(high - low, settings), LEAST_EXTENT)
    corner, height = (low + high)[:2] / 2 - extent / 2, extent * settings.layers / settings.size
    below = obstacles[obstacles[..., 2].min(axis=1) < high[2] + 0.01]
    heights = heights_from_above([below] if len(below) else [], corner, extent, settings.size)
    ground = float(np.nanmin(heights)) if np.isfinite(heights).mean() > 0.5 else min(0.0, low[2])
    holds_all = ground < high[2] + 0.01 and high[2] < ground + height
    return np.append(corner, ground if holds_all else max((low[2] + high[2] - height) / 2, min(ground, low[2]))), extent
