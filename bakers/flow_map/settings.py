"""What the user can choose about a flow map."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar

from ...core.settings import Preset, Unit, setting


class Shape(StrEnum):
    PLANE = "plane"
    DOME = "dome"


def _metres(default: float, help: str, least: float = 0.0, most: float = 100_000.0, **more: Any) -> float:
    return setting(default, help, least=least, most=most, unit=Unit.METRES, **more)


@dataclass(frozen=True)
class Settings:
    """Flow along curves, with the wind and round obstacles: a river on a plane, or clouds on a sky dome."""

    shape: Shape = setting(Shape.PLANE, "Water seen from above, or the sky seen from the origin")
    speed: float = setting(
        1.2,
        "Along the curves, in m/s. On a dome, a metre is a degree at the zenith",
        least=0.001,
        most=1000.0,
        unit=Unit.METRES_PER_SECOND,
    )
    width: float = _metres(
        0.0, "Of the stream along a curve, in metres. 0 is a quarter of the curves' span", zero="Auto"
    )
    wind: float = setting(
        -1.0,
        "The speed away from the curves. -1 is --speed on a dome or with no curves, else none",
        least=-1.0,
        most=1000.0,
        unit=Unit.METRES_PER_SECOND,
        zero="Auto",
    )
    direction: float = setting(
        0.0,
        "Where the wind blows to, in degrees from Blender's +X towards +Y",
        least=-360.0,
        most=360.0,
        unit=Unit.DEGREES,
    )
    size: int = setting(512, "Texels along the longer side", least=16, most=2048, unit=Unit.PIXELS)
    wake: float = _metres(3.0, "How far slack water and foam trail behind an obstacle, in metres", zero="None")
    drag: float = _metres(
        0.3, "How far from a bank or an obstacle the flow is slowed, in metres", zero="None", advanced=True
    )
    level: float = _metres(
        0.0,
        "The water's height where neither curves nor --water give it, or the eye's under a dome",
        -100_000.0,
        advanced=True,
    )
    extent: float = _metres(
        0.0,
        "The side of a square map, in metres. 0 covers the water, else the terrain, else all the rest",
        zero="Auto",
        needs={"shape": Shape.PLANE},
        advanced=True,
    )
    pattern_size: int = setting(
        512, "Texels along the tile of ripples or cloud", least=64, most=2048, unit=Unit.PIXELS, advanced=True
    )

    PRESETS: ClassVar = (
        Preset("Lazy River", "Slow, with little foam", {"shape": Shape.PLANE, "speed": 0.5, "wake": 1.0, "drag": 1.0}),
        Preset("Rapids", "Fast, with long wakes", {"shape": Shape.PLANE, "speed": 2.5, "wake": 6.0, "drag": 0.2}),
        Preset("Streaming Sky", "Clouds in the wind", {"shape": Shape.DOME, "speed": 3.0, "wake": 0.0, "drag": 0.0}),
    )
