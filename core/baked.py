"""What a baker returns, and the one place where a target's axes and unit are applied to it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .arrays import Array
from .mesh import Mesh
from .targets import Target
from .texture import Content, Texture


@dataclass(frozen=True)
class Point:
    """A shader parameter that follows the target's axes and unit."""

    metres: Array


@dataclass(frozen=True)
class Length:
    """A shader parameter that follows the target's unit."""

    metres: float


@dataclass(frozen=True)
class Baked:
    """Textures and meshes by role. A baker gives them in Blender's axes and in metres."""

    textures: dict[str, Texture] = field(default_factory=dict)
    meshes: dict[str, Mesh] = field(default_factory=dict)
    shader: dict[str, Any] = field(default_factory=dict)
    channels: dict[str, list[str]] = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)


def target_matrix(target: Target) -> Array:
    """A row vector in Blender's axes and metres, times this, is what the target's shader sees."""
    return np.array(target.conventions.axes, np.float64) * target.conventions.units_per_metre


def blender_matrix(target: Target) -> Array:
    """The way back."""
    return np.linalg.inv(target_matrix(target))


def for_target(baked: Baked, target: Target) -> Baked:
    """The same bake as the target's shader will see it."""
    return replace(
        baked,
        textures={role: _texture(texture, target) for role, texture in baked.textures.items()},
        meshes={role: mesh.transformed(target_matrix(target)) for role, mesh in baked.meshes.items()},
        shader={name: _parameter(value, target) for name, value in baked.shader.items()},
    )


def _texture(texture: Texture, target: Target) -> Texture:
    if texture.content != Content.MESH_NORMAL:
        return texture
    pixels = texture.pixels.copy()
    for source, image in enumerate(target.conventions.axes):
        axis = int(np.argmax(np.abs(image)))
        pixels[..., axis] = texture.pixels[..., source] if image[axis] > 0 else 255 - texture.pixels[..., source]
    return replace(texture, pixels=pixels)


def _parameter(value: Any, target: Target) -> Any:
    if isinstance(value, Point):
        value = value.metres @ target_matrix(target)
    elif isinstance(value, Length):
        value = value.metres * target.conventions.units_per_metre
    return plain(value)


def plain(value: Any) -> Any:
    """Numbers as JSON holds them, with the digits that a shader's floats have."""
    if np.ndim(value):
        return [plain(each) for each in value]
    return value if isinstance(value, int) else float(str(np.float32(value))) + 0.0
