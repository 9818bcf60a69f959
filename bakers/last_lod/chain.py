"""The levels above the last: the source itself, and edge collapses of it in its own materials."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Array, distinct_rows
from ...core.baked import plain
from ...core.mesh import Chain, Mesh
from ...core.tangents import exported_vertices
from ...scene.decimate import decimations
from ...scene.merge import merged
from ...scene.model import Model
from ..common.fitting.gauge import Gauge
from ..common.fitting.low import Shape
from ..common.fitting.measure import judged
from ..common.fitting.subject import Subject
from ..common.parts import Parts
from .settings import Settings
from .switching import screen_size, switch_distance

STEP, MOST_STEPS = 0.8, 14
"""Each try keeps this share of the triangles of the one before, or less if it would take more tries."""
NEARER = 0.7
"""A level's error is at most this share of the next one's, or it would hardly be drawn."""
LOST_SILHOUETTE = 0.07


def chain_above(last: Mesh, error: float, model: Model, subject: Subject, settings: Settings) -> tuple[Chain, Any]:
    """The chain, and a table of its levels."""
    source = _welded(merged(model).mesh)
    middle = _middle_levels(source, len(last.triangles), error, subject, settings.levels - 2)
    meshes, errors = zip((source, 0.0), *middle, (last, error), strict=True)
    distances = (0.0, *(plain(switch_distance(each, settings.pixel_error, subject.size)) for each in errors[1:]))
    chain = Chain(meshes, distances, tuple(plain(screen_size(each, subject.size)) for each in distances))
    return chain, [
        {
            "vertices": exported_vertices(mesh),
            "triangles": len(mesh.triangles),
            "error": plain(each),
            "switch_distance": distance,
            "screen_size": size,
        }
        for mesh, each, distance, size in zip(meshes, errors, distances, chain.screen_sizes, strict=True)
    ]


def _middle_levels(source: Mesh, fewest: int, error: float, subject: Subject, wanted: int) -> list[tuple[Mesh, float]]:
    """With their errors. They are spread evenly, down to the coarsest that is still clearly better than the last."""
    ratio = 2 * fewest / len(source.triangles)
    steps = min(int(np.log(ratio) / np.log(STEP)), MOST_STEPS)
    if not wanted or steps < 1:
        return []
    counts = [round(len(source.triangles) * ratio ** (step / steps)) for step in range(1, steps + 1)]
    tries, gauge = decimations(source, counts), Gauge(_corners(source))
    levels: list[tuple[Mesh, float]] = []
    at, most = len(tries) - 1, NEARER * error
    while at >= 0 and len(levels) < wanted:
        mesh = tries[at]
        is_between = (len(levels[0][0].triangles) if levels else fewest) < len(mesh.triangles) < len(source.triangles)
        if is_between and (own := gauge.error(_corners(mesh))) < most and _is_whole(mesh, subject):
            levels.insert(0, (mesh, own))
            at, most = min(round((at + 1) * (1 - 1 / (wanted - len(levels) + 1))), at), NEARER * own
        at -= 1
    return levels


def _corners(mesh: Mesh) -> Array:
    return mesh.positions[mesh.triangles].astype(np.float64)


def _welded(mesh: Mesh) -> Mesh:
    """Faces that a file split at a seam would come apart. Those doubled back to back would not collapse as one."""
    kept, index = distinct_rows(mesh.positions.astype(np.float32) + np.float32(0))
    triangles = index[mesh.triangles]
    is_front = Parts.labelled(mesh.positions[kept], triangles, np.zeros(len(triangles), int)).is_front
    shells = Parts.labelled(mesh.positions[kept], triangles, is_front.astype(int))
    is_flattened = (triangles == triangles[:, [1, 2, 0]]).any(axis=1)
    return replace(mesh, positions=shells.points, triangles=shells.triangles).picked(~is_flattened)


def _is_whole(mesh: Mesh, subject: Subject) -> bool:
    """It still meets its neighbours, and its openings are open."""
    verdict = judged(Shape(subject.from_source(mesh.positions), mesh.triangles), subject)
    return not verdict.cracks and not verdict.blocked and verdict.silhouette < LOST_SILHOUETTE
