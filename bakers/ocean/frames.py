"""Plays the waves into the flipbooks and the table of heights."""

import math
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from ...core.arrays import Array
from ...core.flipbook import Flipbook
from ...core.progress import Progress
from ...core.texture import to_bytes
from ...core.vector_texels import VectorCode
from .sea import Sea
from .settings import Settings
from .table import heights_at_nodes

SHARPEST, MOST_LEAN = 0.27, 1.6
"""The most that the deviation of the water's squeeze may be, and its sway over its rise. At a squeeze of 1 it folds."""
BREAKER_BAND = 7.0
"""Waves up to this many times shorter than the strongest make whitecaps."""
FOAM_LIFE, FOAM_ONSET = 0.55, 0.9
"""Foam fades to 1/e in this many periods. It is whole so many deviations past the squeeze at which it starts."""
FAR_STEP, LEAST_FAR = 8, 16


@dataclass(frozen=True)
class Frames:
    displacement: Array
    normal: Array
    far: Array
    heights: Array
    """(Frames, rows, columns) of the table, in metres."""


def far_book(book: Flipbook) -> Flipbook:
    """For water so far off that the whole frames would glitter."""
    size = max(book.width // FAR_STEP, LEAST_FAR)
    return Flipbook(size, size, book.frames, wraps=True, loops=True)


def sway_factors(sea: Sea, choppiness: float) -> list[Array]:
    """From each wave's rise to its movement along X and Y, which gathers the water under its crest."""
    waves = sea.waves
    lean = choppiness * min(MOST_LEAN, SHARPEST / waves.deviation(waves.wavenumbers))
    return [1j * lean * each / waves.wavenumbers for each in (waves.x, waves.y)]


def breaking_share(settings: Settings) -> float:
    """Monahan's law for the share of the sea that is white."""
    return min(3.84e-6 * settings.wind**3.41, 0.08) * settings.whitecaps


def played(sea: Sea, settings: Settings, code: VectorCode, progress: Progress) -> Frames:
    book, far, waves = sea.book, far_book(sea.book), sea.waves
    heights = np.empty((book.frames, settings.table_size, settings.table_size), np.float32)
    made = Frames(book.blank(3, code.dtype), book.blank(4, np.uint8), far.blank(4, np.uint8), heights)
    squeeze = waves.wavenumbers * np.exp(
        -((waves.wavenumbers * sea.spectrum.wavelength / math.tau / BREAKER_BAND) ** 2)
    )
    factors = [*sway_factors(sea, settings.choppiness), 1.0, squeeze / waves.deviation(squeeze)]
    foam = _Foam(sea, settings)
    for frame, fields in enumerate(waves.played(factors)):
        for axis in range(3):
            _put(book, made.displacement, frame, axis, code.texels(fields[axis]))
        for axis, values in enumerate(normals_of(fields[:3], sea.texel)):
            _put(book, made.normal, frame, axis, _signed_bytes(values))
            _put(far, made.far, frame, axis, _signed_bytes(_shrunk(values, far.width)))
        heights[frame] = heights_at_nodes(fields[:3], sea.texel, settings.table_size)
        foam.add(frame, fields[3])
        progress.report((frame + 1) / book.frames)
    for frame in range(book.frames):
        values = foam.looped(frame)
        _put(book, made.normal, frame, 3, values)
        _put(far, made.far, frame, 3, to_bytes(_shrunk(values, far.width) / 255))
    return made


def normals_of(offsets: Array, texel: float) -> Array:
    """Of the displaced surface, with the components first. Where a crest folds over, they still point up."""
    padded = np.pad(offsets, ((0, 0), (1, 1), (1, 1)), "wrap")
    east, north = padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2], padded[:, :-2, 1:-1] - padded[:, 2:, 1:-1]
    east[0] += 2 * texel
    north[1] += 2 * texel
    normals = np.stack([east[at - 2] * north[at - 1] - east[at - 1] * north[at - 2] for at in range(3)])
    np.maximum(normals[2], 0.1 * (2 * texel) ** 2, out=normals[2])
    normals /= np.sqrt(np.einsum("ijk,ijk->jk", normals, normals))
    return normals


class _Foam:
    """It is made where crests are squeezed most, and stays with the water as it fades."""

    def __init__(self, sea: Sea, settings: Settings) -> None:
        share, book = breaking_share(settings), sea.book
        self.start = NormalDist().inv_cdf(1 - min(1.5 * share, 0.5)) if share > 1e-9 else math.inf
        self.kept = math.exp(-sea.duration / book.frames * sea.spectrum.peak / math.tau / FOAM_LIFE)
        self.frames = np.empty((book.frames, book.height, book.width), np.uint8)
        self.now = np.zeros((book.height, book.width), np.float32)

    def add(self, frame: int, squeeze: Array) -> None:
        self.now = np.maximum(self.now * self.kept, np.minimum((squeeze - self.start) * (255 / FOAM_ONSET), 255))
        self.frames[frame] = self.now

    def looped(self, frame: int) -> Array:
        """With what is left over from the loop's end."""
        return np.maximum(self.frames[frame], (self.now * self.kept ** (frame + 1)).astype(np.uint8))


def _shrunk(values: Array, size: int) -> Array:
    """The means of size x size boxes."""
    edges = np.arange(size + 1) * len(values) // size
    rows = np.stack([values[start:end].sum(axis=0, dtype=np.float32) for start, end in pairwise(edges.tolist())])
    return np.add.reduceat(rows, edges[:-1], axis=1) / np.outer(*[np.diff(edges).astype(np.float32)] * 2)


def _signed_bytes(values: Array) -> Array:
    return (values * np.float32(127.49) + np.float32(128)).astype(np.uint8)


def _put(book: Flipbook, pixels: Array, frame: int, channel: int, values: Array) -> None:
    """One channel at a time, since numpy is slow over an innermost axis of three."""
    (row, column), pitch = divmod(frame, book.grid[0]), book.width + 2
    cell = pixels[row * pitch : (row + 1) * pitch, column * pitch : (column + 1) * pitch, channel]
    cell[1:-1, 1:-1], cell[0, 1:-1], cell[-1, 1:-1] = values, values[-1], values[0]
    cell[:, 0], cell[:, -1] = cell[:, -2], cell[:, 1]
