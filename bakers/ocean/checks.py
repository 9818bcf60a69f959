"""Measures the sea in the files, and holds it to its spectrum, to the speed of waves, and to its own table."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import blender_matrix, target_matrix
from ...core.findings import Finding, at_most
from ...core.flipbook import Flipbook
from ...core.progress import Progress
from ...core.texture import to_floats
from ..common.recorded import is_near
from ..common.water.comparing import remade_findings
from ..common.water.dispersion import frequency_of
from ..declaration import Run, Sources
from ..stored import Stored
from .bake import bake
from .spectrum import Spectrum
from .table import table_bytes, table_heights

HEIGHT_ERROR, SPEED_ERROR, TABLE_ERROR = 0.05, 0.05, 0.1
STRONG, MOST_SIDE = 0.05, 64
"""A strong wave has this share of the strongest's energy. They are found on so many texels a side, at least."""


class SeaFile:
    """The displacement, read by the format's rules and not by the shader, in Blender's axes and in metres."""

    def __init__(self, stored: Stored) -> None:
        values, self.pixels = stored.baked.shader, stored.baked.textures["displacement"].pixels
        self.book, self.zero = Flipbook.recorded(values, "sea_book"), np.float32(values["sea_zero"])
        self.matrix = (blender_matrix(stored.target) * values["sea_scale"]).astype(np.float32)
        self.extent = values["sea_extent"] / stored.target.conventions.units_per_metre
        self.rate = values["sea_rate"]

    def offsets(self, frame: int, step: int = 1) -> Array:
        return (to_floats(self.book.take(self.pixels, frame)[0, ::step, ::step]) - self.zero) @ self.matrix

    def points(self, frame: int) -> Array:
        """Where each texel's water is."""
        rows, columns = (np.indices((self.book.width,) * 2) + 0.5) * self.extent / self.book.width
        return np.dstack([columns, -rows, 0 * rows]) + self.offsets(frame)


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    wanted = bake(sources, stored.settings, Run(stored.seed, stored.target, Progress()))
    findings = list(remade_findings(stored, wanted))
    yield from findings
    if not findings[0].passed:  # Without the right values, the files cannot be read.
        return
    file, spectrum = SeaFile(stored), Spectrum.of(stored.settings)
    step = math.gcd(file.book.width, max(file.book.width // MOST_SIDE // 2, 1))
    heights = np.array([file.offsets(frame, step)[..., 2] for frame in range(file.book.frames)])
    error = abs(4 * float(heights.std(dtype=float)) / spectrum.wave_height - 1)
    yield at_most("wave height", "it differs from the spectrum's by the share", error, HEIGHT_ERROR)
    yield from _speeds(heights, file, spectrum)
    yield from _table(stored, file, wanted.documents["heights"], spectrum.wave_height)


def _speeds(heights: Array, file: SeaFile, spectrum: Spectrum) -> Iterator[Finding]:
    """A wave's speed is how far its phase moves from frame to frame. It is negative if it runs against the wind.

    The loop rounds every frequency. The one wave is the strong one that theory says it has least need to round.
    """
    frames, size = heights.shape[:2]
    cycles = np.fft.fftfreq(size, 1 / size) * math.tau / file.extent
    x, y, waves = *np.meshgrid(cycles, -cycles), np.fft.fft2(heights)
    is_downwind = x * math.cos(spectrum.heading) + y * math.sin(spectrum.heading) > 0.5 * np.hypot(x, y)
    energies = np.square(abs(waves)).mean(axis=0) * is_downwind
    strong = energies >= STRONG * energies.max()
    turns = (np.roll(waves[:, strong], -1, axis=0) * waves[:, strong].conj()).sum(axis=0)
    wavenumbers, duration = np.maximum(np.hypot(x, y)[strong], 1e-9), frames / file.rate
    analytic = frequency_of(wavenumbers, spectrum.depth)
    errors, swings = abs(-np.angle(turns) * file.rate / analytic - 1), analytic * duration / math.tau
    one = np.argmin(abs(np.rint(swings) / swings - 1))
    what = f"a wave of {math.tau / wavenumbers[one]:.3g} m is off its analytic speed by the share"
    yield at_most("speed", what, errors[one], SPEED_ERROR)
    half_swing = math.pi / (spectrum.peak * duration)
    yield at_most("speeds", "the loop rounds the strong waves' speeds by the share", errors.mean(), half_swing)


def _table(stored: Stored, file: SeaFile, wanted: dict[str, Any], wave_height: float) -> Iterator[Finding]:
    """Each texel's water is moved to where the shader puts it, and the table is asked for the height there."""
    table = stored.baked.documents.get("heights")
    try:
        assert isinstance(table, dict)
        wrong = [key for key, value in wanted.items() if key != "bytes" and not is_near(table[key], value)]
        wrong += ["bytes"] if wrong or abs(table_bytes(table).astype(int) - table_bytes(wanted)).mean() > 0.1 else []
    except (AssertionError, LookupError, TypeError, ValueError):
        wrong = ["layout"]
    yield Finding("heights", not wrong, f"the table has the wrong {wrong[0]}" if wrong else "the table is as given")
    if wrong or not table:
        return
    errors = []
    for frame in (0, file.book.frames // 3, file.book.frames - 1):
        points = file.points(frame).reshape(-1, 3)[::3]
        found = table_heights(table, points @ target_matrix(stored.target), frame)
        errors.append(found / stored.target.conventions.units_per_metre - points[:, 2])
    error = math.sqrt(np.square(errors).mean()) / wave_height
    yield at_most(
        "table", "its heights are off the moved surface by this share of the wave height:", error, TABLE_ERROR
    )
