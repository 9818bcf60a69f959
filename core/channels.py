"""What the surface capture can report about the point that a ray hits."""

from enum import StrEnum

ALPHA_CUT = 0.5
"""A surface is there where its opacity reaches this, in the capture and in every runtime shader."""


class Channel(StrEnum):
    COLOR = "color"
    NORMAL = "normal"
    POSITION = "position"
    EMISSION = "emission"
    VERTEX_COLOR = "vertex_color"
    VERTEX_ALPHA = "vertex_alpha"
    ROUGHNESS = "roughness"
    METALLIC = "metallic"
    TRANSLUCENCY = "translucency"

    @property
    def width(self) -> int:
        return 3 if self in ("color", "normal", "position", "emission", "vertex_color") else 1
