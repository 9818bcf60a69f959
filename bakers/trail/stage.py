"""What a trail is made from: the objects that move, the terrain under them, and the map that holds their tracks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.flipbook import Flipbook
from ...core.mesh import Mesh
from ...core.motion import Motion
from ...core.targets import Target
from ...scene.merge import merged
from ...scene.model import Model
from ..common.one_space import in_one_space
from ..declaration import Sources
from .ceilings import ceilings_of
from .grid import Grid, fade_texels, fitted_grid
from .movers import Mover
from .settings import Settings
from .terrain import ground_among, heights_of, joint_bounds, top_of

TOO_LARGE = "Raise --every, lower --size, or take fewer frames with --start and --end."


@dataclass(frozen=True)
class Stage:
    settings: Settings
    motion: Motion
    movers: list[Mover]
    ceilings: Array
    """(movers, samples): the height under which it may touch the cover, or not a number where it cannot."""
    terrain: Mesh | None
    """Its top. With none, it is the plane at a height of 0."""
    grid: Grid

    @cached_property
    def floor(self) -> Array:
        """For each texel, the height at which the grass is rooted or the snow ends."""
        return heights_of(self.terrain, self.grid).ravel() - self.settings.sinking

    @property
    def fade(self) -> float:
        return fade_texels(self.settings, max(self.grid.columns, self.grid.rows))

    @property
    def stride(self) -> float:
        """The most between two poses of a sweep. Grass gives way beside an object, which closes gaps."""
        return max(self.grid.texel, self.settings.metres_spread / 4 * self.settings.is_grass)

    @property
    def kept(self) -> range:
        return _kept(self.settings, self.motion.count)

    @property
    def book(self) -> Flipbook:
        return _book(self.settings, self.grid, self.motion.count)


def _kept(settings: Settings, samples: int) -> range:
    """The samples that become frames. So that they are evenly spaced, the last may lie past the end."""
    last, step = samples - 1, settings.every * settings.substeps
    return range(last, last + 1) if settings.last_only and not settings.is_grass else range(0, last + step, step)


def _book(settings: Settings, grid: Grid, samples: int) -> Flipbook:
    return Flipbook(grid.columns, grid.rows, len(_kept(settings, samples)), settings.layers if settings.is_grass else 1)


def admit(settings: Settings, frames: int, target: Target) -> None:
    """Without an area, the map's shape is that of the tracks, and is known only once they are sampled."""
    if any(settings.area):
        grid = fitted_grid(settings, np.reshape(settings.area, (2, 2)))
        _book(settings, grid, (frames - 1) * settings.substeps + 1).require_fit(target, TOO_LARGE)


def stage_of(sources: Sources, settings: Settings) -> Stage:
    sources = in_one_space(sources)
    motion: Motion = sources.main
    frames = f"frames {motion.frames[0]} to {motion.frames[-1]}"
    if not (movers := _movers(motion, settings)):
        raise InputError(f"Nothing that has faces moves in {frames}. Animate an object, or set --start and --end.")
    boxes = np.stack([_shown_boxes(each) for each in movers])
    model: Model | None = sources.named.get("terrain") or ground_among(motion, boxes)
    terrain = top_of(merged(model).mesh) if model else None
    reached = _clipped(joint_bounds(boxes), terrain.positions[:, :2]) if terrain else joint_bounds(boxes)
    ceilings = ceilings_of(boxes, terrain, reached, settings)
    if np.isnan(ceilings).all():
        where = "the terrain" if terrain else "a height of 0"
        raise InputError(
            f"Nothing that moves touches the {settings.cover} on {where} in {frames}. "
            "Name the ground with --terrain, or check --depth and --scale."
        )
    tracks = _clipped(joint_bounds(boxes[~np.isnan(ceilings)]), reached)
    return Stage(settings, motion, movers, ceilings, terrain, _grid_over(tracks, settings))


def _movers(motion: Motion, settings: Settings) -> list[Mover]:
    moving = (Mover(body, motion.rate, motion.per_frame, settings.jump) for body in motion.bodies if not body.is_still)
    return [each for each in moving if each.shown.any()]


def _shown_boxes(mover: Mover) -> Array:
    return np.where(mover.shown[:, None, None], mover.swept_boxes, np.nan)


def _clipped(bounds: Array, places: Array) -> Array:
    """To the rectangle round some places."""
    return np.clip(bounds, places.min(axis=0), places.max(axis=0))


def _grid_over(tracks: Array, settings: Settings) -> Grid:
    grid = fitted_grid(settings, tracks)
    if np.any(grid.bounds[0] > tracks[1]) or np.any(grid.bounds[1] < tracks[0]):
        listed = " ".join(f"{each:.2f}" for each in tracks.ravel())
        raise InputError(f"The --area lies beside the tracks, which are within {listed}. Move it, or leave it out.")
    return grid
