"""What the user can choose about a height map."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from ...core.settings import Preset, Unit, setting


class Precision(StrEnum):
    AUTO = "auto"
    SIXTEEN = "16-bit"
    FLOAT = "float"


@dataclass(frozen=True)
class Settings:
    """Terrain from above, with its bounds, slope and colour, to blend the feet of rocks into the ground."""

    size: int = setting(1024, "Texels along the longer side", least=16, most=8192, unit=Unit.PIXELS)
    precision: Precision = setting(
        Precision.AUTO, "A 16-bit PNG or a float EXR. auto takes the PNG for unity and unreal, else the EXR"
    )
    color_size: int = setting(
        1024, "The same for the ground's colour and shading normal", least=16, most=4096, unit=Unit.PIXELS
    )
    samples: int = setting(1, "Rays for each texel of the colour", least=1, most=256, advanced=True)

    PRESETS: ClassVar = (
        Preset("Draft", "Quick, to try the blend", {"size": 256, "color_size": 256, "samples": 1}),
        Preset("Close Up", "A sharp ground colour", {"size": 1024, "color_size": 2048, "samples": 2}),
        Preset("Large Level", "For a kilometre or more", {"size": 4096, "color_size": 2048, "samples": 4}),
    )
