"""The flow itself: the drawn one, parted round what is solid, with slack water and foam behind that."""

import math
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, eased
from ...core.blurring import blurred
from ...core.distance import signed_distances
from ...core.height_grid import resampled, slopes_of
from ..common.winds.pressure import Pressure
from ..common.winds.staggered import at_centers, extended, lower, on_faces, outflow, upper
from .settings import Settings
from .stage import Stage
from .streamlines import trailed

REACH = 0.2
"""An obstacle is felt over about this share of the map's side. So a river whose ends are closed still runs."""
LARGEST_SOLVE = 1024
"""Cells along a side. The time grows with the cube of it."""
FASTEST = 2.5
"""Times the drawn speed. Theory has no limit in a narrow gap, and the map's few bits would go to that spot."""
SLACK, AT_BANK = 0.65, 0.35
"""The share of the speed that a wake takes away, and the share that is left at a bank."""


@dataclass(frozen=True)
class Field:
    velocity: Array
    """Complex, in m/s."""
    foam: Array


def field_of(stage: Stage, settings: Settings) -> Field:
    if not stage.solid.any():
        return Field(stage.drawn, np.zeros(stage.solid.shape, np.float32))
    texel, usual = stage.area.texel, float(abs(stage.drawn).max())
    clearance = blurred(signed_distances(stage.solid), 1.0)
    outward = _headings(_complex(slopes_of(clearance, 1.0)))
    velocity = _along_edges(_round_solids(stage.drawn, stage.solid), outward, clearance)
    velocity *= FASTEST * usual / np.maximum(abs(velocity), FASTEST * usual)
    if settings.drag:
        velocity *= 1 - (1 - AT_BANK) * np.exp(-np.maximum(clearance, 0) * (texel / settings.drag))
    if not settings.wake:
        return Field(velocity, np.zeros(stage.solid.shape, np.float32))
    # Positive where the drawn flow leaves an edge, and negative where it runs into one.
    leaving = (stage.drawn * outward.conj()).real / usual
    lee = eased(leaving * 1.6 - 0.35) * eased(1.5 - abs(clearance) / 1.5)
    wake = blurred(trailed(lee, _headings(stage.drawn + 0.5 * velocity), settings.wake / texel), 1.2).clip(0, 1)
    bow = eased(-leaving * 1.4 - 0.2) * np.exp(-np.maximum(clearance, 0) / max(0.08 * settings.wake / texel, 1.5))
    return Field(velocity * (1 - SLACK * wake), np.maximum(wake, bow))


def _round_solids(drawn: Array, solid: Array) -> Array:
    step = math.ceil(max(solid.shape) / LARGEST_SOLVE)
    rows, columns = (np.arange(0, side, step) for side in solid.shape)
    is_open, wanted = (
        ~np.logical_or.reduceat(np.logical_or.reduceat(solid, rows), columns, axis=1),
        drawn[::step, ::step],
    )
    parted = _smoothed(_parted(wanted, is_open), is_open)
    # A field of stones would hold the whole river back. The drawn speed is the one that is wanted there too.
    was, now = (blurred(abs(each) * is_open, REACH / 2 * max(is_open.shape)) for each in (wanted, parted))
    lost = np.minimum(was / np.maximum(now, 1e-9) - 1, 1)
    parted *= 1 + lost * eased(lost * 5 - 0.25)
    rows, columns = ((np.arange(side) + 0.5) / step - 0.5 for side in solid.shape)
    return resampled(parted, rows, columns) if step > 1 else parted


def _parted(drawn: Array, is_open: Array) -> Array:
    """The least change by which it crosses no edge: the pressure solve of a wind volume, in one layer.

    What the curves themselves gather or spread leaves through the layer's top, so only the edges move anything.
    """
    cells, leak = is_open[..., None], 1 / (REACH * max(is_open.shape)) ** 2
    sides = (extended(cells, axis) for axis in range(2))
    faces = [np.float32(lower(each, axis) & upper(each, axis)) for axis, each in enumerate(sides)]
    faces.append(cells * np.array([0, leak], np.float32))
    water = [on_faces(-drawn.imag[..., None], 0), on_faces(drawn.real[..., None], 1), np.zeros_like(faces[2])]
    water[2][..., 1:] = -outflow(water) * cells
    water[0] *= faces[0]
    water[1] *= faces[1]
    Pressure(faces, leak).project(water)
    down, across, _ = at_centers(water)
    return (across - 1j * down)[..., 0]


def _smoothed(velocity: Array, is_open: Array) -> Array:
    """Hides the steps of the texels, and carries the flow a little way under each edge, where filters will read it."""
    weights = np.maximum(blurred(is_open.astype(np.float32), 1.2), 0.02)
    return _complex(np.array([blurred(each * is_open, 1.2) for each in (velocity.real, velocity.imag)]) / weights)


def _along_edges(velocity: Array, outward: Array, clearance: Array) -> Array:
    return velocity - outward * (velocity * outward.conj()).real * eased(1 - clearance / 2)


def _complex(parts: Array) -> Array:
    return (parts[0] + 1j * parts[1]).astype(np.complex64)


def _headings(velocity: Array) -> Array:
    return velocity / np.maximum(abs(velocity), 1e-6)
