"""What the user can choose about a cloud's volume."""

from dataclasses import dataclass
from typing import ClassVar

from ...core.settings import Preset, Unit, setting


def _share(default: float, help: str) -> float:
    return setting(default, help, least=0.0, most=1.0, unit=Unit.SHARE)


@dataclass(frozen=True)
class Settings:
    """A cloud in the shape of any mesh, with baked light, for a ray march that a camera can enter."""

    PRESETS: ClassVar = (
        Preset("Cumulus", "Dense, with crisp billows", {"erosion": 0.7, "softness": 0.1, "density": 340.0}),
        Preset("Sculpture", "Keeps the mesh's shape", {"erosion": 0.3, "softness": 0.1, "density": 340.0}),
        Preset("Mist", "Thin and frayed", {"erosion": 1.0, "softness": 1.0, "density": 15.0}),
    )

    size: int = setting(192, "Voxels along the longest side", least=32, most=320, unit=Unit.PIXELS)
    erosion: float = _share(0.7, "How deep the noise carves billows. 0 keeps the mesh's shape")
    softness: float = _share(0.1, "From 0 for a crisp edge to 1 for frayed mist. Undersides are always softer")
    wisps: float = _share(0.95, "How much of the edge the shader's drifting noise eats away")
    density: float = setting(
        340.0, "The optical depth along the source's longest side, were it all cloud", least=0.1, most=2000.0
    )
    sun_bearing: float = setting(
        205.0, "Where the sun is, in degrees from Blender's +X towards +Y", least=-360.0, most=360.0, unit=Unit.DEGREES
    )
    sun_elevation: float = setting(38.0, "In degrees over the horizon", least=-90.0, most=90.0, unit=Unit.DEGREES)
    billboards: int = setting(0, "How many pictures to take round it, for a card", least=0, most=64, zero="None")
    billboard_size: int = setting(
        192, "Texels along a picture's longer side", least=16, most=1024, unit=Unit.PIXELS, needs={"billboards": True}
    )
    billboard_elevation: float = setting(
        15.0,
        "How high in the sky the pictures see the cloud, in degrees",
        least=-80.0,
        most=80.0,
        unit=Unit.DEGREES,
        needs={"billboards": True},
    )
    billow_size: float = setting(
        0.2,
        "Of the largest billows, as a share of the longest side",
        least=0.05,
        most=0.5,
        unit=Unit.SHARE,
        advanced=True,
    )
    steps: int = setting(96, "The most that the ray march takes", least=16, most=512, advanced=True)
