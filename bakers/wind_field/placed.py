"""Gusts, vortices and blasts, which the artist places as empties."""

import re
from dataclasses import dataclass
from enum import Enum

import numpy as np

from ...core.arrays import Array, eased, normalized
from ...core.errors import InputError
from ...core.motion import Marker, Motion
from ..common.winds.storing import Layout


class Kind(Enum):
    """Its speed in m/s where the empty gives none, its least radius in texels, and how many radii it reaches."""

    GUST = 10.0, 3, 4.0
    VORTEX = 14.0, 4, 6.0
    BLAST = 20.0, 8, 1.6

    def __init__(self, speed: float, least_texels: int, reach: float) -> None:
        self.speed, self.least_texels, self.reach = speed, least_texels, reach


WORDS = {"gust": Kind.GUST, "vortex": Kind.VORTEX, "tornado": Kind.VORTEX, "blast": Kind.BLAST}
INFLOW, UPDRAFT = 0.4, 0.3
SHELTERING = 8.0
"""From this speed in m/s, no other wind gets into a vortex."""
BLAST_SECONDS, BLAST_FRAMES = 1.2, 14
FADE = 0.2
"""What does not end as it began fades in and out over this share of the loop."""


@dataclass(frozen=True)
class Placed:
    """Each array has a row for each frame of the loop."""

    kind: Kind
    places: Array
    arrows: Array
    radii: Array
    speeds: Array
    fires: float
    """A blast's time in the loop, in seconds."""

    def add_to(self, wind: Array, layout: Layout, frame: int) -> None:
        """`wind` is (3, rows, columns). Each texel feels only the nearest copy, which ends within half a tile."""
        radius, half = max(float(self.radii[frame]), self.kind.least_texels * layout.texel), layout.extent / 2
        reach, place = min(self.kind.reach * radius, half), self.places[frame] - layout.corner
        x, y = (
            (each - np.float32(place[axis]) + half) % (2 * half) - half for axis, each in enumerate(layout.centers())
        )
        columns, rows = np.flatnonzero(np.abs(x) < reach), np.flatnonzero(np.abs(y) < reach)
        x, y = np.meshgrid(x[columns] / radius, y[rows] / radius)
        distances = np.hypot(x, y)
        ending, speed = eased((1 - distances * radius / reach) / 0.4), float(self.speeds[frame])
        if self.kind == Kind.VORTEX:  # Or each gust would blow it apart.
            shelter = eased((3.2 - distances) / 1.5) * ending * min(abs(speed) / SHELTERING, 1)
            wind[:, rows[:, None], columns] *= 1 - shelter
        shape = {Kind.GUST: self._gust, Kind.VORTEX: self._vortex, Kind.BLAST: self._blast}[self.kind]
        wind[:, rows[:, None], columns] += shape(x, y, distances, layout, frame) * (ending * speed)

    def _gust(self, x: Array, y: Array, distances: Array, layout: Layout, frame: int) -> Array:
        """Along the arrow and longer that way, in puffs that run down it."""
        arrow, frames = self.arrows[frame], layout.book.frames
        along = x * arrow[0] + y * arrow[1]
        puffs = np.clip(round(frames / layout.rate / 1.5), 1, frames // 8)
        swell = 0.7 + 0.3 * np.cos(2 * np.pi * (puffs * frame / frames - along / 4))
        return arrow[:, None, None] * (np.exp((0.6 * along**2 - distances**2) * 0.7) * swell)

    def _vortex(self, x: Array, y: Array, distances: Array, layout: Layout, frame: int) -> Array:
        """Fastest at its radius. Whichever way it spins, it draws air in and lifts it."""
        share, sign = 2 / (1 + distances**2), np.copysign(1, self.speeds[frame])
        spin, inflow = share * np.copysign(1, self.arrows[frame, 2]), share * INFLOW * sign
        return np.stack([-y * spin - x * inflow, x * spin - y * inflow, UPDRAFT * sign * eased((3.2 - distances) / 2)])

    def _blast(self, x: Array, y: Array, distances: Array, layout: Layout, frame: int) -> Array:
        """A ring that runs out to its radius, and dies there."""
        duration = layout.book.frames / layout.rate
        life = min(max(BLAST_SECONDS, BLAST_FRAMES / layout.rate), duration)
        age = min((frame / layout.rate - self.fires) % duration / life, 1)
        rising, dying = eased(np.array([age / 0.4, (1 - age) / 0.6]))
        ring = np.exp(-(((distances - age) / 0.3) ** 2)) * rising * dying
        outward = ring / np.hypot(distances, 0.1)
        return np.stack([x * outward, y * outward, 0.3 * ring])


def placed_in(motion: Motion, duration: float, frames: int) -> list[Placed]:
    kinds = ((marker, _kind_of(marker)) for marker in motion.markers)
    return [_placed(marker, kind, motion, duration, frames) for marker, kind in kinds if kind]


def _kind_of(marker: Marker) -> Kind | None:
    """By its property, else by a word of its name. A force field is a volume's, and would be felt twice."""
    if (word := marker.words.get("wind", "")) and word.lower() not in WORDS:
        raise InputError(f"{marker.name!r} has bakehouse_wind set to {word!r}. Use one of: {', '.join(WORDS)}.")
    name = "" if marker.field else marker.name
    words = (each.lower() for each in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", word or name))
    return next((WORDS[each] for each in words if each in WORDS), None)


def _placed(marker: Marker, kind: Kind, motion: Motion, duration: float, frames: int) -> Placed:
    values, matrices = marker.values, marker.matrices
    speeds = values.get("speed", kind.speed) * marker.shown
    radii = values["display_size"] * np.linalg.norm(matrices[:, :3, :2], axis=1).mean(axis=1)
    states = np.column_stack([matrices[:, :3, 3], normalized(matrices[:, :3, 2]), radii, speeds])
    fires = float(values["time"][0]) if "time" in values else duration / 4
    if not (np.isfinite(states).all() and np.isfinite(fires)):
        raise InputError(f"{marker.name!r} has a place, a size or a speed that is not a number. Mend it.")
    samples = np.arange(frames + 1) / frames * duration * motion.rate
    states = np.stack([np.interp(samples, np.arange(motion.count), each) for each in states.T], axis=1)
    phases, speeds = np.arange(frames) / frames, states[:-1, 7]
    # It closes if the step from its last frame to its first is like any other.
    steps = np.abs(np.diff(states, axis=0)).max(axis=0)
    if kind == Kind.BLAST:  # It stays where it went off.
        states[:] = states[round(fires / duration * frames) % frames]
    elif (np.abs(states[-1] - states[0]) > 0.5 * steps + 1e-6).any():
        speeds = speeds * eased(np.minimum(phases, 1 - phases) / FADE)
    return Placed(kind, states[:-1, :3], normalized(states[:-1, 3:6]), states[:-1, 6], speeds, fires)
