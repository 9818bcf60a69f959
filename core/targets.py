"""The engines that a bake can be written for, and what each expects."""

from dataclasses import dataclass
from enum import StrEnum

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Conventions:
    axes: tuple[Triple, Triple, Triple]
    """Blender's X, Y and Z, as the engine's shader sees them."""
    units_per_metre: float
    mesh_suffix: str
    shader_suffix: str
    v_up: bool = False
    """Its shaders see V = 0 at the bottom of an image."""
    green_up: bool = True
    first_data_uv: int = 1
    """2 where lightmaps take channel 1."""
    reads_deep_png: bool = False
    """Other loaders cut a 16-bit PNG to 8 bits."""
    largest_texture: int = 16_384
    """Texels along a side."""
    switches_grow: bool = True
    """A copy that is placed larger changes its level farther away."""


class Target(StrEnum):
    GLTF = "gltf"
    GODOT = "godot"
    UNITY = "unity"
    UNREAL = "unreal"

    @property
    def conventions(self) -> Conventions:
        return _CONVENTIONS[self]


_Y_UP = ((1, 0, 0), (0, 0, -1), (0, 1, 0))
_CONVENTIONS = {
    Target.GLTF: Conventions(_Y_UP, 1, ".glb", ".glsl", largest_texture=8192),  # Browsers on weak devices.
    Target.GODOT: Conventions(_Y_UP, 1, ".glb", ".gdshader", first_data_uv=2, switches_grow=False),
    Target.UNITY: Conventions(
        ((-1, 0, 0), (0, 0, -1), (0, 1, 0)), 1, ".fbx", ".hlsl", v_up=True, first_data_uv=2, reads_deep_png=True
    ),
    Target.UNREAL: Conventions(
        ((1, 0, 0), (0, -1, 0), (0, 0, 1)), 100, ".fbx", ".ush", green_up=False, reads_deep_png=True
    ),
}
