"""The masks that a user can choose, and where the shader sends each."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array
from ...core.channels import Channel
from ...core.errors import InputError
from ...scene.model import Model
from .frames import Texels
from .occlusion import Occlusion
from .settings import Mask

# The channel that a mask is read from, and its component. None takes the largest.
CAPTURED: dict[Mask, tuple[Channel, int | None]] = {
    Mask.ROUGHNESS: (Channel.ROUGHNESS, 0),
    Mask.METALLIC: (Channel.METALLIC, 0),
    Mask.TRANSLUCENCY: (Channel.TRANSLUCENCY, 0),
    Mask.EMISSION: (Channel.EMISSION, None),
    Mask.VERTEX_RED: (Channel.VERTEX_COLOR, 0),
    Mask.VERTEX_GREEN: (Channel.VERTEX_COLOR, 1),
    Mask.VERTEX_BLUE: (Channel.VERTEX_COLOR, 2),
    Mask.VERTEX_ALPHA: (Channel.VERTEX_ALPHA, 0),
}
# What the shader uses where the mask map does not hold it.
UNMASKED = {Mask.OCCLUSION: 1.0, Mask.ROUGHNESS: 0.8, Mask.METALLIC: 0.0, Mask.TRANSLUCENCY: 0.0, Mask.EMISSION: 0.0}


def channels_for(masks: Sequence[Mask], model: Model) -> list[Channel]:
    """All that a capture must report, for an impostor with these masks."""
    for mask in masks:
        if mask.startswith("vertex") and not any(mesh.color_attributes for mesh in model.meshes()):
            raise InputError(f"--mask {mask} needs vertex colours, and the source has none. Choose another mask.")
    return [Channel.COLOR, Channel.NORMAL, Channel.POSITION, *(CAPTURED[mask][0] for mask in masks if mask in CAPTURED)]


def captured_mask(mask: Mask, values: dict[Channel, Array]) -> Array:
    channel, component = CAPTURED[mask]
    return values[channel].max(axis=1) if component is None else values[channel][:, component]


def mask_values(mask: Mask, texels: Texels, occlusion: Occlusion | None, heights: tuple[float, float]) -> Array:
    """`heights` are the model's lowest and highest."""
    points = texels.values[Channel.POSITION]
    if mask in CAPTURED:
        return captured_mask(mask, texels.values)
    if mask == Mask.OCCLUSION:
        assert occlusion
        return occlusion.openness(texels)
    if mask == Mask.HEIGHT:
        return (points[:, 2] - heights[0]) / max(heights[1] - heights[0], 1e-12)
    return np.zeros(len(points), np.float32)


def routes(masks: Sequence[Mask]) -> dict[str, list[float]]:
    """The shader's `mask_to` parameters."""
    unit = np.eye(4)
    return {
        f"mask_to_{mask}": list(unit[masks.index(mask)] if mask in masks else unit[3] * fallback)
        for mask, fallback in UNMASKED.items()
    }
