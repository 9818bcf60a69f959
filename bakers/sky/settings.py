"""What the user can choose about a sky."""

from dataclasses import dataclass
from enum import StrEnum

from ...core.settings import Preset, Unit, setting


class Layout(StrEnum):
    PANORAMA = "panorama"
    CUBE = "cube"


class Viewpoint(StrEnum):
    CAMERA = "camera"
    CENTER = "center"
    POINT = "point"
    WORLD = "world"


@dataclass(frozen=True)
class Settings:
    """A sky from an HDR image, or from the scene at a point, with its sun as a light and blurs for reflections."""

    layout: Layout = setting(Layout.PANORAMA, "One 2:1 panorama, or a row of six cube faces in the target's order")
    size: int = setting(
        0,
        "Texels round the horizon, so four faces of a cube. 0 is the image's own up to 4096, or 1024 for a scene",
        least=0,
        most=8192,
        unit=Unit.PIXELS,
        zero="Auto",
    )
    peak: float = setting(
        4.0,
        "The highest luminance that is kept. What is above it becomes lights. 0 keeps all",
        least=0.0,
        most=1_000_000.0,
        zero="No Limit",
    )
    stops: float = setting(0.0, "Brighten the source by so many stops, before the peak is held", least=-30.0, most=30.0)
    turn: float = setting(
        0.0, "Turn the sky about Z, in degrees from +X towards +Y", least=-360.0, most=360.0, unit=Unit.DEGREES
    )
    viewpoint: Viewpoint = setting(
        Viewpoint.CAMERA,
        "From where a scene is seen: its camera, if it has one; else the centre of its bounds; a point; "
        "or only its world, with no objects",
    )
    point: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.0),
        "That point of the world, in metres",
        least=-1e6,
        most=1e6,
        slots=("x", "y", "z"),
        unit=Unit.METRES,
        needs={"viewpoint": Viewpoint.POINT},
    )
    samples: int = setting(
        0,
        "Of Cycles, for each texel of a scene. 0 is 4, 16 if its objects are not denoised, or more at a small size",
        least=0,
        most=4096,
        zero="Auto",
    )
    denoise: bool = setting(True, "Take the noise out of a scene's render", advanced=True)
    levels_size: int = setting(
        1024,
        "The side of the texture that holds the levels for reflections",
        least=128,
        most=2048,
        unit=Unit.PIXELS,
        advanced=True,
    )
    opening: tuple[float, float] = setting(
        (1.6, 2.3),
        "The portal's width and height, in metres",
        least=0.01,
        most=1000.0,
        slots=("width", "height"),
        unit=Unit.METRES,
        advanced=True,
    )
    walls: tuple[float, float, float, float, float, float] = setting(
        (0.0, 0.0, 0.0, 0.0, 0.0, 0.0),
        "Metres from the viewpoint to the room's sides at -X, +X, -Y, +Y, below and above. 0 is measured in a scene, "
        "and open in an image",
        least=0.0,
        most=1000.0,
        slots=("west", "east", "south", "north", "floor", "ceiling"),
        unit=Unit.METRES,
        advanced=True,
    )

    PRESETS = (
        Preset("Mobile", "A small sky and small levels", {"size": 1024, "levels_size": 256}),
        Preset("Final", "A sharp and clean picture of a scene, which takes minutes", {"size": 4096, "samples": 64}),
    )
