"""The grids of probes, and where each lies in the bake's textures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import plain, target_matrix
from ...core.errors import InputError
from ...core.poses import placed
from ...core.targets import Target
from ...scene.model import Model, ProbeVolume
from .settings import Settings

USUAL_PROBES, MOST_PROBES, MOST_VOLUMES = 512, 32_768, 64
SPACING = "spacing"
CUBE = placed((-1, -1, -1), scale=2)
"""From the cube between 0 and 1 to Blender's."""


@dataclass(frozen=True)
class Volume:
    """Its probes are at the middles of its cells, with X running fastest and Z slowest."""

    name: str
    matrix: Array
    """From the cube between 0 and 1 to bake space."""
    counts: tuple[int, ...]

    @property
    def size(self) -> int:
        return self.counts[0] * self.counts[1] * self.counts[2]

    @property
    def steps(self) -> Array:
        """A row for each axis: from a probe to the next."""
        return (self.matrix[:3, :3] / self.counts).T

    @property
    def spacing(self) -> float:
        return float(abs(np.linalg.det(self.steps)) ** (1 / 3))

    def points(self) -> Array:
        return (np.indices(self.counts[::-1]).reshape(3, -1)[::-1].T + 0.5) @ self.steps + self.matrix[:3, 3]


def volumes_of(model: Model, settings: Settings, target: Target) -> list[Volume]:
    """The densest first, which is how the shader ranks them."""
    volumes = [_placed(each, model) for each in model.lightings[0].volumes] or [_round_model(model, settings.spacing)]
    mend = "Lower the volumes' Resolution." if model.lightings[0].volumes else "Raise --spacing."
    if len(volumes) > MOST_VOLUMES:
        raise InputError(f"It has {len(volumes)} Light Probe Volumes, and the limit is {MOST_VOLUMES}. Join some.")
    if (count := sum(each.size for each in volumes)) > MOST_PROBES:
        raise InputError(f"It would have {count:,} probes, and the limit is {MOST_PROBES:,}. {mend}")
    if max(shape := map_shape(volumes, len(model.lightings))) > (most := target.conventions.largest_texture):
        raise InputError(
            f"The probes need a map of {shape[1]}x{shape[0]}, and for {target} the limit is {most}. {mend}"
        )
    return sorted(volumes, key=lambda each: float(f"{each.spacing:.4g}"))


def map_shape(volumes: Sequence[Volume], scenarios: int) -> tuple[int, int]:
    return scenarios * max(each.counts[1] * each.counts[2] for each in volumes), columns_of(volumes)[-1]


def columns_of(volumes: Sequence[Volume]) -> list[int]:
    """Where each starts, and where the last ends."""
    return np.cumsum([0, *(9 * each.counts[0] for each in volumes)]).tolist()


def as_map(volumes: Sequence[Volume], harmonics: Array) -> Array:
    """From (scenarios, probes, 9, 3). A volume has a tile for each harmonic across, and for each layer down."""
    pixels = np.zeros((*map_shape(volumes, len(harmonics)), 3), np.float16)
    for volume, column, own in zip(volumes, columns_of(volumes), by_volume(volumes, harmonics, axis=1), strict=False):
        across = volume.counts[0]
        tiles = own.reshape(-1, across, 9, 3).swapaxes(1, 2).reshape(-1, 9 * across, 3)
        pixels[: len(tiles), column : column + 9 * across] = tiles
    return pixels


def owners_of(volumes: Sequence[Volume]) -> Array:
    """Each probe's volume."""
    return np.repeat(np.arange(len(volumes)), [each.size for each in volumes])


def by_volume(volumes: Sequence[Volume], values: Array, axis: int = 0) -> list[Array]:
    return np.split(values, np.cumsum([each.size for each in volumes])[:-1], axis)


def as_table(volumes: Sequence[Volume], target: Target) -> Array:
    """A row for each: three texels that take a point of the target's world to its cells, then its counts and column."""
    to_target, rows = np.eye(4), []
    to_target[:3, :3] = target_matrix(target).T
    for volume, column in zip(volumes, columns_of(volumes), strict=False):
        to_cells = np.linalg.inv(to_target @ volume.matrix)[:3] * np.array(volume.counts)[:, None]
        rows.append([*to_cells, (*volume.counts, column)])
    return np.array(rows, np.float32) + np.float32(0)


def described(volumes: Sequence[Volume], target: Target) -> list[dict[str, Any]]:
    """For a document, in the target's axes and unit."""
    return [
        {
            "name": volume.name,
            "counts": list(volume.counts),
            "column": column,
            "first_probe": plain(volume.points()[0] @ target_matrix(target)),
            "steps": plain(volume.steps @ target_matrix(target)),
        }
        for volume, column in zip(volumes, columns_of(volumes), strict=False)
    ]


def _placed(own: ProbeVolume, model: Model) -> Volume:
    matrix = np.linalg.inv(model.place()) @ own.matrix @ CUBE
    lengths = np.linalg.norm(matrix[:3, :3], axis=0)
    if abs(np.linalg.det(matrix)) <= 1e-9 * lengths.max() ** 3:
        raise InputError(f"The Light Probe Volume {own.name!r} is flat. Give it a scale along each axis.")
    spacing = own.properties.get(SPACING, 0.0)
    return Volume(own.name, matrix, _counts(lengths, spacing) if spacing > 0 else own.counts)


def _round_model(model: Model, spacing: float) -> Volume:
    if not model.parts:
        raise InputError("There are no faces to put probes round. Pick some objects, or add a Light Probe Volume.")
    points = model.points()
    low, lengths = points.min(axis=0), np.ptp(points, axis=0)
    if not spacing:
        tried = np.geomspace(lengths.max() / USUAL_PROBES, lengths.max(), 600)
        spacing = float(tried[np.argmax(np.round(lengths / tried[:, None]).clip(1).prod(axis=1) <= USUAL_PROBES)])
    # Flat ground gets its probes above it.
    sides = np.maximum(lengths, spacing)
    corner = low - (sides - lengths) * (0.5, 0.5, 0)
    return Volume("Bounds", placed(corner, scale=tuple(sides)), _counts(sides, spacing))


def _counts(lengths: Array, spacing: float) -> tuple[int, ...]:
    return tuple(int(each) for each in np.round(lengths / spacing).clip(1, 1e9))
