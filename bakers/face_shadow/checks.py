"""Holds the map, as the shader reads it, against the painted masks or against the head's own normals."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ...core.arrays import Array
from ...core.findings import Finding, at_least, at_most
from ...core.texture import deep_type, full_scale, to_floats
from ...core.vertex_data import unpacked
from ..common.corner_rows import corner_rows, stray_layer
from ..common.recorded import is_near, only_colors_are_srgb, values_are
from ..declaration import Sources
from ..stored import Stored
from .axes import NO_MIRROR, shader_values
from .bake import Reading, channels_of, read_sources
from .blending import thresholds
from .from_masks import Side, record_of
from .lighting import Lighting

if TYPE_CHECKING:  # Masks alone need no Blender.
    from .layout import Layout

LEAST_MASK_IOU, LEAST_NORMAL_IOU = 0.999, 0.65
"""A head's map is meant to differ from its normals. One that is read for the wrong side scores far less."""
BEARINGS = (35, 65, 85, 115)
BACKWARDS, MOST_BACKWARDS = 1.5, 0.02
"""In degrees: a step by which the edge turns back; and the share of steps that may, as at an ear."""
ROUNDING, MOST_UNLIKE = 0.5 / 180, 0.0005


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    reading, dtype = read_sources(sources, stored.settings), deep_type(stored.target, half=True)
    yield values_are(stored, shader_values(reading.frame, reading.mirror, reading.is_from_left, stored.target))
    yield only_colors_are_srgb(stored)
    pixels, layout = stored.baked.textures["face"].pixels, reading.layout
    sides = reading.sides[0].levels.shape if reading.sides else (stored.settings.size,) * 2
    wanted = (*sides, 4 if reading.mirror == NO_MIRROR else 3)
    is_whole = pixels.shape == wanted and pixels.dtype == dtype
    found = f"it is {pixels.shape} of {pixels.dtype}"
    yield Finding("format", is_whole, found if is_whole else f"{found}, and should be {wanted} of {np.dtype(dtype)}")
    if not is_whole:
        return
    if reading.sides:
        yield from _against_masks(stored, reading, pixels)
    elif layout:
        yield from _against_normals(Lighting(stored, reading.frame), layout)
    if layout:
        yield from _against_mesh(stored, layout)
    unlike = max(
        np.mean(abs(to_floats(pixels[..., at]) - to_floats(each)) > ROUNDING)
        for at, each in enumerate(channels_of(reading, stored.settings, dtype))
    )
    yield at_most("texels", "the percentage that are not what the source gives is", 100 * unlike, 100 * MOST_UNLIKE)


def _against_masks(stored: Stored, reading: Reading, pixels: Array) -> Iterator[Finding]:
    worst = min(min(recovered(pixels[..., 2 * at], side)) for at, side in enumerate(reading.sides))
    yield at_least("shadow", "the worst mask comes back with an IoU of", worst, LEAST_MASK_IOU)
    entries, mended = record_of(reading.sides)
    is_told = stored.baked.documents.get("masks") == {"masks": entries}
    is_told &= is_near(stored.baked.metrics.get("mended"), mended)
    yield Finding(
        "mending", is_told, f"{mended:.2%} of the texels were mended, {'as' if is_told else 'not as'} recorded"
    )


def recovered(crisp: Array, side: Side) -> list[float]:
    """Each mask's IoU with the map at its angle. Texels at which the painted masks are not nested are left out."""
    lit, values = side.series.lit, crisp.astype(np.float32)
    counts = np.ones(crisp.shape, bool) if side.counts is None else side.counts.copy()
    for before, after in pairwise(lit):
        counts &= before | ~after
    stops = (thresholds(side.series.degrees) * full_scale(crisp)).tolist()
    return [_iou((values > stop) & counts, each & counts) for each, stop in zip(lit, stops, strict=True)]


def _iou(first: Array, second: Array) -> float:
    either = np.count_nonzero(first | second)
    return np.count_nonzero(first & second) / either if either else 1.0


def _against_normals(lighting: Lighting, layout: Layout) -> Iterator[Finding]:
    scan, scores, backwards = layout.scan, [], []
    front, uvs = scan.is_front, scan.between(layout.uvs)
    has_bearing = front & (abs(scan.normals[..., 2]) < 0.95)
    facing = np.degrees(np.arctan2(scan.normals[..., 0], scan.normals[..., 1]))[has_bearing]
    for side in (1, -1):
        crisp, soft = np.moveaxis(lighting.falls_at(uvs, side), -1, 0)
        shown, truth = (np.array([each > at for at in BEARINGS]) for each in (crisp[has_bearing], 90 + side * facing))
        scores.append(_iou(shown, truth))
        backwards.append((side * np.diff(soft, axis=1) < -BACKWARDS)[front[:, 1:] & front[:, :-1]])
    yield at_least("shadow", "against the head's own normals, the lit part's IoU is", min(scores), LEAST_NORMAL_IOU)
    yield at_most("sweep", "the share of the edge's steps that turn back is", np.mean(backwards), MOST_BACKWARDS)


def _against_mesh(stored: Stored, layout: Layout) -> Iterator[Finding]:
    from ..common.kept_mesh import mesh_is_kept
    from ..common.kept_skin import skin_is_kept
    from .from_head import face_data, head_record

    if bone := head_record(layout).get("head"):
        is_named = stored.baked.documents.get("head") == bone
        yield Finding("bone", is_named, f"the head follows {bone['bone']!r}, {'as' if is_named else 'not as'} recorded")
    if layout.is_first:
        return
    if "mesh" not in stored.baked.meshes:
        yield Finding("mesh", False, "the bake has none, and the face's first UVs cannot hold the map")
        return
    source, mesh = layout.head.whole, stored.mesh_in_blender("mesh")
    yield (kept := mesh_is_kept(source, mesh))
    if not kept.passed:
        return
    yield skin_is_kept(source, mesh, stored.target)
    found, wanted = unpacked(mesh, stored.baked.channels, stored.target), face_data(layout)
    is_right = found.keys() == wanted.keys() and not stray_layer(corner_rows(mesh, found), corner_rows(source, wanted))
    yield Finding("channels", is_right, f"the corners {'hold' if is_right else 'do not hold'} the face's UVs and share")
