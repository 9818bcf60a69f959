"""The light in a cloud, scattered any number of times: discrete ordinates, solved by conjugate gradients.

Droplets scatter mostly forwards. By the similarity relation, that is much like a thinner cloud that scatters evenly.
Light is the mean radiance over all directions, in units of a white wall that faces the sun, or of the sky.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, in_threads
from ...core.voxels import half_as_fine, twice_as_fine

SIMILARITY = 0.15
"""One less the mean cosine of a droplet's scattering."""
ALBEDO = 0.995
GROUND = 0.2
"""The radiance from below, as a share of the sky's."""
STRAIGHT = np.vstack([np.eye(3, dtype=int), -np.eye(3, dtype=int)])
SLANTED = np.indices((2, 2, 2)).reshape(3, -1).T * 2 - 1
"""With weights of 1/15 and 3/40, these steps are Lebedev's rule of 14 directions."""
TOLERANCE, MOST_ROUNDS = 0.02, 60


class Light(NamedTuple):
    scattered: Array
    """The sun's, without its beam."""
    sky: Array


def cloud_light(extinction: Array, to_sun: Array) -> Light:
    """`extinction` is per voxel."""
    reduced = extinction * np.float32(SIMILARITY)
    beam, medium = sun_beam(reduced, to_sun), _Medium(2 * half_as_fine(reduced))
    # Weighted by what each voxel scatters, or a coarse voxel that is half air would give off too much.
    caught = 2 * half_as_fine(beam * reduced) / np.maximum(medium.extinction, 1e-9) * np.float32(0.25)
    from_sky = medium.gathered(np.zeros_like(caught), sky=1.0)
    scattered, sky = in_threads(medium.scattered, (caught, from_sky))
    return Light(twice_as_fine(scattered), twice_as_fine(sky + from_sky))


def sun_beam(extinction: Array, to_sun: Array) -> Array:
    """The transmittance towards the sun, as a mean over each voxel. It is carried from slice to slice."""
    axis = int(np.abs(to_sun).argmax())
    order, shifts = -1 if to_sun[axis] > 0 else 1, np.delete(to_sun, axis) / abs(to_sun[axis])
    beam = np.empty_like(extinction)
    slices, found = (np.moveaxis(each, axis, 0)[::order] for each in (extinction, beam))
    leaving = np.ones(slices.shape[1:], np.float32)
    for each, result in zip(slices, found, strict=True):
        _cross_slice(leaving, each / np.float32(abs(to_sun[axis])), shifts, result)
    return beam


def _cross_slice(beam: Array, depth: Array, shifts: Array, mean_beam: Array) -> None:
    """Both beams are written in place."""
    arriving, (through, mean) = _shifted(_shifted(beam, shifts[0]).T, shifts[1]).T, _passage(depth)
    np.multiply(arriving, mean, out=mean_beam)
    np.multiply(arriving, through, out=beam)


def _shifted(light: Array, rows: float) -> Array:
    """Each row takes what lies up to one row on. Beyond the box is full sun."""
    lit = np.ones_like(light[:1])
    neighbours = np.concatenate([light[1:], lit] if rows > 0 else [lit, light[:-1]])
    return light + (neighbours - light) * np.float32(abs(rows))


def _passage(depth: Array) -> tuple[Array, Array]:
    """The share that passes an optical depth, and the mean share on the way."""
    depth = np.maximum(depth, np.float32(1e-6))
    lost = -np.expm1(-depth)
    return 1 - lost, lost / depth


class _Medium:
    def __init__(self, extinction: Array) -> None:
        self.extinction = extinction
        self.straight, self.slanted = (_passage(extinction * np.float32(length)) for length in (1, 3**0.5))

    def scattered(self, first: Array) -> Array:
        """All that comes of scattering this light, again and again.

        Light passes between two voxels alike in both ways, so with the extinction as weight the system is symmetric.
        """
        result, residual, way = np.zeros_like(first), first.copy(), first.copy()
        start = error = self._dot(residual, residual)
        for _ in range(MOST_ROUNDS):
            if error <= start * TOLERANCE**2:
                break
            error = self._descend(result, residual, way, error)
        return np.maximum(result, 0)

    def gathered(self, glow: Array, sky: float = 0.0) -> Array:
        """The mean radiance in each voxel, where the cloud glows with this one."""
        straight, slanted = _swept(glow, *self.straight, STRAIGHT, sky), _swept(glow, *self.slanted, SLANTED, sky)
        return straight * np.float32(1 / 15) + slanted * np.float32(3 / 40)

    def _descend(self, result: Array, residual: Array, way: Array, error: float) -> float:
        """One round, in place. Gives the new error."""
        gathered = self.gathered(way * np.float32(ALBEDO))
        change = way - gathered
        stride = np.float32(error / self._dot(way, change))
        np.add(result, stride * gathered, out=result)
        np.subtract(residual, stride * change, out=residual)
        left = self._dot(residual, residual)
        np.add(way * np.float32(left / error), residual, out=way)
        return left

    def _dot(self, first: Array, second: Array) -> float:
        return float((first * second * self.extinction).sum(dtype=np.float64))


def _swept(glow: Array, through: Array, mean: Array, steps: Array, sky: float) -> Array:
    """The sum over some directions of the mean radiance in each voxel."""
    given, arriving = glow * (1 - through), np.zeros_like(glow)
    for step in steps:
        outside = sky * (GROUND + (1 - GROUND) * (1 - int(step[2])) / 2)
        np.add(arriving, _arriving(given, through, step, outside), out=arriving)
    return arriving * mean + glow * (1 - mean) * len(steps)


def _arriving(given: Array, through: Array, step: Array, outside: float) -> Array:
    """The radiance that enters each voxel, of light that moves by whole steps."""
    arriving, axis = np.full_like(given, outside), int(np.abs(step).argmax())
    flips = tuple(slice(None, None, -1 if each < 0 else 1) for each in step * (np.arange(3) == axis))
    found, gains, shares = (np.moveaxis(each[flips], axis, 0) for each in (arriving, given, through))
    ends = {0: (slice(None),) * 2, 1: (slice(-1), slice(1, None)), -1: (slice(1, None), slice(-1))}
    source, target = zip(*(ends[each] for each in np.delete(step, axis).tolist()), strict=True)
    for index in range(len(found) - 1):
        found[index + 1][target] = (found[index] * shares[index] + gains[index])[source]
    return arriving
