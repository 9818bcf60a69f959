"""A cone map on an endless surface, in numpy: what its runtime marches find there, and what is true."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ...core.mips import MipChain
from ...core.texture import full_scale
from ...shading.backends.arrays import evaluate
from ...shading.functions import Function
from ...shading.library.wang import wang_tile
from ..common.wang_layout import WangLayout
from .marches import cone_march
from .relief import layout_of
from .tracing import Rays, random_rays, true_depths

UNHURRIED = 4096
"""So many steps that no ray runs late."""
RAYS_AT_ONCE = 1 << 15
ALL_ANGLES, GRAZING = (0.0, 80.0), (70.0, 80.0)
GRAZING_RAYS = 8192
STEP_COUNTS = (12, 16, 24, 32, 40, 48, 56, 64)
WANG_SPREAD = 4.0
"""In UV. Rays are spread over this much of a Wang tiling, to meet many pairs of tiles."""


class Trial:
    def __init__(self, cone: Array, wrap: bool, parameters: Mapping[str, Any]) -> None:
        """`parameters` are the bake's `shader` values."""
        self.cone, self.parameters = MipChain(cone, wrap=wrap), parameters
        self.layout, self.wang = layout_of(wrap, parameters), WangLayout.of_shader(parameters)
        self.size = np.array([self.cone.width, self.cone.height], float)
        self.texels_per_uv = self.size / self.wang.side / parameters["tile_uv"] if self.wang else self.size
        self.heights, self.roots = partial(self._stored, 0), partial(self._stored, 1)
        self._tiling = cache(self._look_up_tiles)

    def rays(self, count: int, degrees: tuple[float, float], seed: int) -> Rays:
        rays = random_rays(count, np.multiply(self.parameters["depth"], self.parameters["stretch"]), degrees, seed)
        return replace(rays, uv=rays.uv * np.float32(WANG_SPREAD)) if self.wang else rays

    def march(self, rays: Rays, steps: Array | int, function: Function | None = None) -> dict[str, Array]:
        """The fields of `Hit`, by cone steps unless another march is given."""
        march = function or cone_march(self.layout, UNHURRIED)
        relief = {f"relief_{name}": value for name, value in {**self.parameters, "cone": self.cone}.items()}
        each_steps = np.broadcast_to(steps, len(rays.uv))

        def run(batch: slice) -> dict[str, Array]:
            return evaluate(
                march, relief | {"uv": rays.uv[batch], "travel": rays.travel[batch], "steps": each_steps[batch]}
            )

        parts = in_threads(run, blocks(len(rays.uv), RAYS_AT_ONCE))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def truth(self, rays: Rays) -> Array:
        batches = blocks(len(rays.uv), RAYS_AT_ONCE)
        return np.concatenate(
            in_threads(lambda batch: true_depths(self.heights, self.texels_per_uv, rays[batch]), batches)
        )

    def missed(self, rays: Rays, depths: Array, truth: Array) -> float:
        """The percentage of hits that lie over a texel from the true ones."""
        texels = abs(depths - truth) * np.linalg.norm(rays.travel * self.texels_per_uv, axis=1)
        return 100 * float(np.mean(~(texels <= 1)))

    def _look_up_tiles(self, far: int) -> Array:
        """The shader's own tiling, for the cells from -far to far: (the atlas's column and row, x, y)."""
        cells = np.moveaxis(np.mgrid[-far:far, -far:far], 0, -1)
        return np.moveaxis(evaluate(wang_tile, {**self.parameters, "cell": cells})["result"], -1, 0).astype(np.intp)

    def _stored(self, channel: int, rows: Array, columns: Array) -> Array:
        height, width = self.cone.height, self.cone.width
        if self.wang:
            side = width // self.wang.side
            (cell_row, rows), (cell_column, columns) = np.divmod(rows, side), np.divmod(columns, side)
            far = 1 << int(max(abs(cell_row).max(initial=0), abs(cell_column).max(initial=0))).bit_length()
            column, row = self._tiling(far)[:, cell_column + far, cell_row + far]
            rows, columns = rows + row * side, columns + column * side
        elif self.layout.wraps:
            rows, columns = rows % height, columns % width
        else:
            rows, columns = rows.clip(0, height - 1), columns.clip(0, width - 1)
        texels = self.cone.stored.take((rows * width + columns) * 4 + channel)
        return texels.astype(np.float64) / full_scale(texels)


def measured_steps(trial: Trial, chosen: int, seed: int) -> tuple[int, float]:
    """The fewest steps at which no grazing ray misses, and the percentage that do, if even the most are too few.

    Grazing rays need the most steps. Where the user has chosen a count, it is only measured.
    """
    rays = trial.rays(GRAZING_RAYS, GRAZING, seed)
    truth = trial.march(rays, UNHURRIED)["depth"]

    @cache
    def missed(steps: int) -> float:
        return trial.missed(rays, trial.march(rays, steps)["depth"], truth)

    steps = chosen or STEP_COUNTS[bisect_left(STEP_COUNTS[:-1], True, key=lambda count: not missed(count))]
    return steps, missed(steps)
