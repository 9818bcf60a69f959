"""From a head or from painted masks to the map, and the values that its shader takes."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked
from ...core.errors import InputError
from ...core.maps import Maps
from ...core.texture import Sampling, Texture, deep_type, to_type
from ..declaration import Run, Sources
from .axes import NO_MIRROR, Mirror, frame_of, shader_values, usual_forward
from .from_masks import Side, other_side, record_of, sides_of
from .masks import read_series
from .settings import Settings

if TYPE_CHECKING:  # Masks alone need no Blender.
    from .layout import Layout

SAMPLING = Sampling(mipmaps=False, exact=True)


class Reading(NamedTuple):
    """What the sources say, before any texel is computed."""

    layout: Layout | None
    sides: list[Side]
    """Of the masks, if there are any."""
    frame: Array
    mirror: Mirror

    @property
    def is_from_left(self) -> bool:
        return not self.sides or self.sides[0].is_from_left


def read_sources(sources: Sources, settings: Settings) -> Reading:
    is_painted = isinstance(sources.main, Maps)
    if sources.named and not is_painted:
        raise InputError("--head goes with painted masks, and the source is a model. Leave it out.")
    series = read_series(sources.main, settings) if is_painted else []
    if model := sources.named.get("head") if is_painted else sources.main:
        from .from_head import read_layout

        layout, mirror = read_layout(model, settings, is_painted)
        frame = layout.head.frame
    else:
        forward, up = np.array(settings.forward), np.array(settings.up)
        layout, frame = None, frame_of(forward if forward.any() else usual_forward(up / np.linalg.norm(up)), up)
        mirror = Mirror(1.0, 0.0, settings.mirror_at or series[0].middle())
        if len(series) == 1 and not settings.mirror:
            raise InputError("with --no-mirror, the other side needs masks of its own, or --head. Give either.")
    return Reading(layout, sides_of(series, layout) if series else [], frame, NO_MIRROR if series[1:] else mirror)


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    reading = read_sources(sources, settings)
    run.progress.step(0.3, 1.0, "Blending the masks" if reading.sides else "Turning the light")
    channels = channels_of(reading, settings, deep_type(run.target, half=True))
    # No engine is sure to load two channels as red and green.
    pixels = np.dstack([*channels, np.zeros_like(channels[0])][:4])
    metrics: dict[str, float] = {"sides": 1 + (reading.mirror == NO_MIRROR)}
    documents = {}
    if reading.sides:
        entries, mended = record_of(reading.sides)
        count = len({each["name"] for each in entries})  # That for the front may serve both sides.
        metrics, documents = metrics | {"masks": count, "mended": mended}, {"masks": {"masks": entries}}
    shader = shader_values(reading.frame, reading.mirror, reading.is_from_left, run.target)
    baked = Baked({"face": Texture(pixels, sampling=SAMPLING)}, shader=shader, metrics=metrics, documents=documents)
    if not reading.layout:
        return baked
    from .from_head import head_record, with_mesh

    return with_mesh(replace(baked, documents=documents | head_record(reading.layout)), reading.layout, run.target)


def channels_of(reading: Reading, settings: Settings, dtype: type) -> list[Array]:
    """The crisp and the soft angles, and then any for the other side."""
    layout, has_both_sides = reading.layout, reading.mirror == NO_MIRROR
    if reading.sides:
        channels = [each for side in reading.sides for each in side.channels(dtype)]
        return channels + (other_side(channels, layout) if layout and has_both_sides and len(channels) == 2 else [])
    from .from_head import paint_of

    assert layout
    paint = paint_of(layout, settings, has_both_sides)
    texels = layout.texels(settings.size, settings.size)
    return list(np.moveaxis(texels.painted(layout.head.corners, lambda points: to_type(paint(points), dtype)), -1, 0))
