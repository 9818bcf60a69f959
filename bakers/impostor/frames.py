"""Captures every frame, and lays padded bytes into atlases."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, blocks, in_threads, normalized
from ...core.channels import Channel
from ...core.padding import padded
from ...core.progress import Progress
from ...core.texture import to_bytes
from ...core.views import Views
from ...scene.view_capture import Pictures, ViewCapture
from .atlas import Atlas

TEXELS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Texels:
    """The covered texels of one frame."""

    values: dict[Channel, Array]
    axes: Array
    """The frame's right, up and towards the camera."""
    normal: Array
    """Of unit length."""
    depth: Array
    """Towards the camera, in radii from the sphere's centre."""


Encoder = Callable[[Texels], list[Array]]
"""Gives the atlas's channels for some texels, from 0 to 1, each as (texels,) or (texels, width). Runs in threads."""


def bake_frames(
    capture: ViewCapture, atlas: Atlas, views: Views, samples: int, encode: Encoder, width: int, progress: Progress
) -> tuple[Array, Array]:
    """The atlas's coverage, and the `width` channels that `encode` gives, each frame padded from itself alone."""
    coverage = np.zeros((atlas.size, atlas.size), np.uint8)
    channels = np.zeros((atlas.size, atlas.size, width), np.uint8)

    def finish(index: int, covered: Array, values: dict[Channel, Array]) -> None:
        encoded = np.full((*covered.shape, width), 0.5, np.float32)
        encoded[covered > 0] = np.column_stack(encode(_texels(values, views, index)))
        rows, columns = atlas.frame(coverage, index).shape
        atlas.frame(coverage, index)[:] = to_bytes(covered[:rows, :columns])
        # A frame can be empty: a flat model seen edge on.
        filled = padded(encoded, covered) if covered.any() else encoded
        atlas.frame(channels, index)[:] = to_bytes(filled[:rows, :columns])

    count, rows, columns = views.shape
    for batch in blocks(count, max(TEXELS_AT_ONCE // (rows * columns), 1)):
        pictures = capture.pictures(views[batch], samples)
        each_frame = zip(range(batch.start, batch.stop), pictures.coverage, _by_view(pictures), strict=True)
        in_threads(lambda frame: finish(*frame), each_frame)
        progress.report(batch.stop / count)
    return coverage, channels


def _by_view(pictures: Pictures) -> list[dict[Channel, Array]]:
    ends = np.cumsum(np.count_nonzero(pictures.coverage, axis=(1, 2)))
    starts = [0, *ends[:-1]]
    return [
        {name: each[start:end] for name, each in pictures.values.items()}
        for start, end in zip(starts, ends, strict=True)
    ]


def _texels(values: dict[Channel, Array], views: Views, index: int) -> Texels:
    axes = views.axes[index].astype(np.float32)
    depth = (values[Channel.POSITION] - views.sphere.center.astype(np.float32)) @ axes[2] / views.sphere.radius
    # Opposed normals can cancel within a texel; the nudge leaves such a one facing the camera.
    return Texels(values, axes, normalized(values[Channel.NORMAL] + axes[2] * 1e-5), depth)
