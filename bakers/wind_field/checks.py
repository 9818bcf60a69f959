"""Holds the flipbook on disk to its seams, to the setting, to the terrain, and to frames that are made again."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.findings import Finding, at_most
from ...scene.model import Model
from ..common.sounding import Sounder
from ..common.winds.comparing import differences, rms
from ..common.winds.storing import WindFile
from ..declaration import Sources
from ..stored import Stored
from .ambient import heading_of
from .bake import besides_frames
from .field import STEEPEST, Field

SEAM = 1.15
"""A seam is as likely as any other place to have the largest step, and may then lead by this much."""
MEAN_ERROR, FRAME_ERROR, RISE_ERROR = 0.05, 0.005, 0.35
PROBES = 64


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    file, field = WindFile(stored, "field"), Field(sources, stored.settings, stored.seed, stored.target)
    wanted = besides_frames(field, stored.settings, stored.seed)
    yield from differences(stored, replace(wanted, shader=wanted.shader | field.layout.values("field")))
    if file.layout.book != field.layout.book:
        return
    found, made = stored.baked.textures["fine"].pixels, wanted.textures["fine"].pixels
    error = np.abs(found.astype(np.float32) - made).max() if found.shape == made.shape else 255
    yield at_most("fine", "the fine noise's largest error in bytes is", error, 1)
    yield from _seams_and_mean(file, field, stored.settings.mean_speed * heading_of(stored.settings))
    chosen = np.linspace(0, stored.settings.frames - 1, 5).astype(int)
    error = max(rms(file.frame(each)[0] - (made := field.frame(each))) / rms(made) for each in chosen)
    yield at_most("frames", "five frames differ from the source's by the share", error, FRAME_ERROR)
    if field.terrain:
        yield from _rise(file, field, field.terrain)


def _seams_and_mean(file: WindFile, field: Field, wanted: Array) -> Iterator[Finding]:
    book = file.layout.book
    columns, rows, frames = (np.zeros((count, 2)) for count in (book.width, book.height, book.frames))
    mean, strays, before = np.zeros(2), 0, _with_and_without(file.frame(book.frames - 1)[0], field, book.frames - 1)
    for index in range(book.frames):
        (bordered,) = file.frame(index, borders=True)
        strays += np.count_nonzero(book.bordered(bordered[None, 1:-1, 1:-1])[0] != bordered)
        wind = _with_and_without(bordered[1:-1, 1:-1], field, index)
        columns += np.square(wind - np.roll(wind, 1, axis=2)).sum(axis=(1, 3)).T
        rows += np.square(wind - np.roll(wind, 1, axis=1)).sum(axis=(2, 3)).T
        frames[index], before = np.square(wind - before).sum(axis=(1, 2, 3)), wind
        mean += wind[1].mean(axis=(0, 1), dtype=np.float64)[:2]
    yield Finding("borders", not strays, f"{strays} values of the cells' borders differ from the opposite edge's")
    yield at_most(
        "tile", "the step across its border over the largest elsewhere is", max(map(_lead, (columns, rows))), SEAM
    )
    yield at_most("loop", "the step at its end over the largest elsewhere is", _lead(frames), SEAM)
    error = float(np.linalg.norm(mean / book.frames - wanted) / np.linalg.norm(wanted))
    yield at_most("mean", "the mean wind differs from the setting by the share", error, MEAN_ERROR)


def _with_and_without(wind: Array, field: Field, index: int) -> Array:
    """The empties' part of it."""
    return np.stack([wind, wind - np.moveaxis(field.placed_change(index), 0, -1)])


def _lead(squares: Array) -> float:
    """The first row is the seam's. A true seam shows with the empties and without, and a tornado on it only with."""
    return float(np.sqrt(squares[0] / np.maximum(squares[1:].max(axis=0), 1e-12)).min())


def _rise(file: WindFile, field: Field, terrain: Model) -> Iterator[Finding]:
    """Rays find the ground about some texels, and a plane is fitted to each patch."""
    x, y = file.layout.centers()
    rows, columns = np.random.default_rng(0).integers(len(x), size=(2, PROBES))
    steps = (np.indices((21, 21)).reshape(2, -1).T - 10) * 0.3
    places = np.column_stack([x[columns], y[rows]])[:, None] + steps * field.smoothing
    heights = Sounder(terrain.triangles()).heights(places.reshape(-1, 2) + file.layout.corner[:2]).reshape(PROBES, -1)
    weighted = steps * np.exp(-(steps**2).sum(axis=1, keepdims=True) / 2)
    slopes = heights @ weighted / (weighted * steps).sum(axis=0) / field.smoothing
    is_judged = np.linalg.norm(slopes, axis=1) < STEEPEST
    if is_judged.any():
        wind = file.frame(0)[0, rows, columns][is_judged]
        rises = (wind[:, :2] * slopes[is_judged]).sum(axis=1)
        found = wind[:, 2] - field.placed_change(0)[2, rows, columns][is_judged]
        error = rms(found - rises) / max(rms(rises), 0.1 * rms(wind))
        yield at_most("rise", "the vertical wind differs from the ground's slope by the share", error, RISE_ERROR)
