"""Smoke that the baked air carries round the obstacles."""

from pathlib import Path

import bpy
import numpy as np

from ...core.apng import write_animation
from ...core.arrays import Array, normalized
from ...scene.controls import Dial, add_holder
from ...shading.driven import Driven
from ...shading.library.wind_maps import volume_wind
from ..common.one_space import in_one_space
from ..common.running import Running
from ..common.winds.drawing import SQUARE, Camera, Painted, lit, plain_mesh
from ..common.winds.showing import add_running, pose_in, save_running
from ..declaration import Sources
from ..stored import Stored
from .shader import CONTROLS, MATERIAL
from .stage import Stage

RATE, MOST_FRAMES = 10, 60
TOWARD = (0.0, -1.0, 0.85)
SKY = np.array([0.004, 0.005, 0.009]), np.array([0.012, 0.015, 0.022])
STREAKS, KNOTS, STEPS_A_FRAME, LIFE = 2200, 14, 3, 2.5
FLOOR, OBSTACLE, MOVER = (0.016, 0.02, 0.026), (0.2, 0.19, 0.17), (0.8, 0.25, 0.05)
SLOW, FAST = np.array([0.03, 0.15, 0.45]), np.array([0.75, 0.9, 0.95])


def show(stored: Stored, sources: Sources, bearing: float, collection: bpy.types.Collection) -> None:
    """It belongs to the level, so it is where the level is, and plays along with what drove it."""
    scene, motion, driven, speed = (
        bpy.context.scene,
        in_one_space(sources).main,
        Driven("Wind Controls"),
        CONTROLS["vane_speed"],
    )
    driven.dial("vane_speed", add_holder(collection), Dial("vane_speed", speed.default, speed.help, most=20.0))
    add_running(stored, MATERIAL, collection, scene, pose_in(scene, motion), driven)


def preview(stored: Stored, sources: Sources, out: Path) -> list[Path]:
    paths = [out / f"{stored.name}_{name}" for name in ("flow.png", "preview.blend")]
    stage = Stage(sources, stored.settings, stored.target)
    layout = stage.layout
    bounds = layout.corner + np.array([(0, 0, 0), (1, 1, layout.book.slices / layout.book.width)]) * layout.extent
    floor, obstacles = layout.corner + SQUARE * layout.extent, _within(stage.obstacles, bounds)
    still, smoke = [lit(floor, FLOOR, TOWARD), lit(obstacles, OBSTACLE, TOWARD)], _Smoke(stored, bounds)
    center = layout.corner + np.array([0.5, 0.45, 0.03]) * layout.extent
    camera = Camera(center, TOWARD, 1.25 * layout.extent, SKY)

    def parts_at(time: float) -> list[Painted]:
        sample = min(round(time * layout.rate), layout.book.frames - 1)
        movers = [_within(each.triangles(sample), bounds) for each in stage.moving if each.shown[sample]]
        return [*still, smoke.at(time), *(lit(each, MOVER, TOWARD) for each in movers)]

    count = int(np.clip(layout.book.frames / layout.rate * RATE, 1, MOST_FRAMES))
    write_animation(paths[0], camera.pictures(parts_at, [index / RATE for index in range(count)]), RATE)
    level = [plain_mesh(floor, FLOOR), *([plain_mesh(obstacles, OBSTACLE)] if len(obstacles) else [])]
    save_running(stored, MATERIAL, layout, level, center, paths[1])
    return paths


def _within(triangles: Array, bounds: Array) -> Array:
    """What reaches out of the box is pressed against its sides."""
    is_met = ((triangles.max(axis=1) >= bounds[0]) & (triangles.min(axis=1) <= bounds[1])).all(axis=1)
    return np.clip(triangles[is_met], *bounds)


class _Smoke:
    """Streaks behind specks that start where the air moves, and most of them low."""

    def __init__(self, stored: Stored, bounds: Array) -> None:
        self.running, self.bounds, self.random = Running(stored, MATERIAL), bounds, np.random.default_rng(0)
        self.top_speed, self.step = stored.baked.metrics["top_speed"], 1 / (RATE * STEPS_A_FRAME)
        self.start, self.time = stored.baked.shader["volume_start"], -LIFE
        self.trails = np.repeat(self._starts(STREAKS)[:, None], KNOTS, axis=1)
        self.ages = self.random.uniform(0, LIFE, STREAKS)

    def at(self, time: float) -> Painted:
        """Each streak is a row of slivers that face the camera. Time must not run back."""
        while self.time < time - self.step / 2:
            self._advance()
        heads, tails = self.trails[:, :-1], self.trails[:, 1:]
        speeds = np.linalg.norm(heads - tails, axis=-1, keepdims=True) / self.step
        shares = np.sqrt(np.clip(speeds / (0.8 * self.top_speed), 0, 1))
        taper = np.linspace(1, 0.2, KNOTS - 1)[:, None] * np.clip((LIFE - self.ages) * 3, 0, 1)[:, None, None]
        aside = normalized(np.cross(heads - tails, TOWARD)) * taper * np.ptp(self.bounds[:, 0]) / 750
        corners = np.stack(
            [heads - aside, heads + aside, tails + aside, heads - aside, tails + aside, tails - aside], 2
        )
        colors = np.repeat((SLOW + (FAST - SLOW) * shares**2).reshape(-1, 3), 2, axis=0)
        return corners.reshape(-1, 3, 3), colors

    def _advance(self) -> None:
        heads = self.trails[:, 0]
        middles = heads + self._wind(heads) * (self.step / 2)
        moved = np.clip(heads + self._wind(middles) * self.step, *self.bounds)
        self.trails = np.concatenate([moved[:, None], self.trails[:, :-1]], axis=1)
        self.ages, self.time = self.ages + self.step, self.time + self.step
        ended = np.flatnonzero(self.ages > LIFE)
        self.trails[ended], self.ages[ended] = self._starts(len(ended))[:, None], 0

    def _starts(self, count: int) -> Array:
        shares = self.random.random((30 * count + 1, 3)) ** (1, 1, 3)
        places = self.bounds[0] + shares * np.ptp(self.bounds, axis=0)
        weights = np.linalg.norm(self._wind(places), axis=1) + 1e-9
        return places[self.random.choice(len(places), count, p=weights / weights.sum())]

    def _wind(self, points: Array) -> Array:
        return self.running.first_result(volume_wind, {"point": points}, time=self.start + max(self.time, 0))
