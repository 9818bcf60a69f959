"""Runs the air through a stage's frames."""

import math
from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ..common.winds.staggered import at_centers
from .air import Air
from .movers import Mover, dragged
from .obstacles import open_faces
from .settings import Settings
from .stage import Stage

MOST_CELLS_A_STEP, MOST_STEPS = 2.0, 4
BLEND_SECONDS = 1.0


class Simulation:
    def __init__(self, stage: Stage, settings: Settings, seed: int) -> None:
        self.stage, self.settings, layout = stage, settings, stage.layout
        self.cell, shape = layout.texel, (settings.size, settings.size, settings.layers)
        triangles, drivers = ((each - layout.corner) / self.cell for each in (stage.obstacles, stage.drivers))
        is_open, self.is_solid = open_faces(triangles, shape, drivers)
        if self.is_solid.all():
            raise InputError("Obstacles fill or cover the whole volume. Leave them out, or move it with --bounds.")
        self.air = Air(is_open, self.cell, settings.diffusion, settings.fade)
        self.centers = ((np.indices(shape) + 0.5) * self.cell + layout.corner.reshape(3, 1, 1, 1)).astype(np.float32)
        random = np.random.default_rng(seed)
        self.movers = [Mover(each, self.cell, layout.rate, random) for each in stage.moving]
        self.divergences: list[float] = []
        """The mean square before each kept frame's projection."""

    @property
    def blended(self) -> int:
        """How many frames at a loop's start are mixed with what follows its end."""
        layout = self.stage.layout
        return min(round(BLEND_SECONDS * layout.rate), layout.book.frames // 2) * self.settings.loop

    def frames(self) -> Iterator[tuple[int, Array]]:
        """Each frame's index, and (slices, rows from the most Y, columns, 3). Those that are blended come last."""
        count, blended = self.stage.layout.book.frames, self.blended
        lasting = [each for each in self.movers if each.comes_back]
        for index in range(-round(self.settings.warm_up * self.stage.layout.rate), 0):
            if self.settings.loop:
                self._advance(index % count, lasting)
            elif self.stage.fields:
                self._advance(0, [])
        first: list[Array] = []
        for index in range(count + blended):
            self.divergences.append(self._advance(index % count, self.movers if index < count else lasting))
            frame = np.stack(at_centers(self.air.faces), axis=-1).transpose(2, 1, 0, 3)[:, ::-1]
            if index < blended:
                first.append(frame)
            elif index < count:
                yield index, frame
            else:  # A mix of two flows with no divergence has none.
                share = np.float32(math.sin((index - count + 1) / (blended + 1) * math.pi / 2) ** 2)
                yield index - count, frame + (first[index - count] - frame) * share

    def _advance(self, sample: int, movers: list[Mover]) -> float:
        seconds, fastest = 1 / self.stage.layout.rate, max(float(np.abs(each).max()) for each in self.air.faces)
        steps = min(max(math.ceil(fastest * seconds / self.cell / MOST_CELLS_A_STEP), 1), MOST_STEPS)
        swept = np.concatenate([np.zeros((0, 7)), *(each.swept(sample) for each in movers)])
        return [self._step(sample, swept, seconds / steps) for _ in range(steps)][-1]

    def _step(self, sample: int, swept: Array, seconds: float) -> float:
        self.air.drift(seconds, max((each.outside_speed(sample) for each in self.stage.fields), default=0.0))
        air = np.array(at_centers(self.air.faces))
        pushed = air.copy()
        for field in self.stage.fields:
            pushed += field.push(pushed, self.centers, self.cell, sample, seconds, self.settings.fade)
        if len(swept):
            pushed += dragged(pushed, swept, self.stage.layout.corner, self.cell, seconds)
        self.air.push(list(pushed - air))
        return self.air.project()
