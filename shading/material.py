"""A material is two shader functions. One wrapper per engine runs them, whichever baker they come from.

A parameter is bound by its name: to a standard input, to one of the bake's `shader` values, or, for a sampler,
to the texture of that role. Everything is in the exported mesh's space, in the target's axes and unit.

| Standard input | |
|---|---|
| `position` | In the vertex stage, as stored; in the surface stage, as moved |
| `eye` | (the camera's position, 1), or (the direction towards an orthographic camera, 0) |
| `pixel_size` | A pixel's width at the surface. Nodes cannot know it, and give 0 |
| `shadow_pass` | 1 while an engine that cannot write depth draws its shadow maps, else 0 |
| `axes` | Blender's X, Y and Z |
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..core.targets import Target
from .functions import Function, shader
from .language import Float, Vec3, dot, vec3

SUN_OCCLUSION = 0.7
"""How much baked occlusion darkens direct light. It stands in for the shadows that a model casts on itself."""
LIVE_INPUTS = ("position", "eye", "pixel_size", "shadow_pass")
"""The standard inputs that an engine supplies as it draws."""


class Axes(NamedTuple):
    x: Vec3
    y: Vec3
    z: Vec3


class Surface(NamedTuple):
    color: Vec3
    alpha: Float
    """The pixel is drawn where this reaches ALPHA_CUT."""
    normal: Vec3
    point: Vec3
    """Where the surface really is, for engines that let a shader write depth."""
    occlusion: Float
    roughness: Float
    metallic: Float
    translucency: Float
    emission: Vec3


@dataclass(frozen=True)
class Material:
    vertex: Function[..., Vec3]
    """Gives the vertex's new position."""
    surface: Function[..., Surface]


@shader
def to_blender_axes(vector: Vec3, axes: Axes) -> Vec3:
    """From the mesh's axes to Z up."""
    return vec3(dot(vector, axes.x), dot(vector, axes.y), dot(vector, axes.z))


@shader
def to_mesh_axes(vector: Vec3, axes: Axes) -> Vec3:
    """From Z up to the mesh's axes."""
    return axes.x * vector.x + axes.y * vector.y + axes.z * vector.z


def constants(target: Target, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """All that a material takes and that is fixed once it is baked."""
    axes = {f"axes_{name}": image for name, image in zip("xyz", target.conventions.axes, strict=True)}
    return {**axes, **parameters}
