"""What the user can choose about the open sea."""

from dataclasses import dataclass
from typing import ClassVar

from ...core.settings import Preset, Unit, setting


@dataclass(frozen=True)
class Settings:
    """A wind's sea as flipbooks that tile and loop, with a mesh that fills the view and a table for gameplay."""

    wind: float = setting(
        10.0, "Its speed 10 m above the sea, in m/s", least=1.0, most=40.0, unit=Unit.METRES_PER_SECOND
    )
    direction: float = setting(
        0.0, "Where it blows to, in degrees from Blender's +X towards +Y", least=-360.0, most=360.0, unit=Unit.DEGREES
    )
    fetch: float = setting(
        30_000.0, "Over how much water it has blown, in metres", least=100.0, most=5_000_000.0, unit=Unit.METRES
    )
    depth: float = setting(100.0, "Of the water, in metres", least=0.5, most=11_000.0, unit=Unit.METRES)
    choppiness: float = setting(
        1.0, "From 0 for round crests to 1 for sharp ones", least=0.0, most=1.0, unit=Unit.SHARE
    )
    whitecaps: float = setting(1.0, "Scales the share of the sea that breaks in this wind", least=0.0, most=10.0)
    caustics: bool = setting(False, "Also bake a loop of the light that ripples cast on a floor")
    caustics_depth: float = setting(
        3.0, "Of that floor, in metres", least=0.2, most=20.0, unit=Unit.METRES, needs={"caustics": True}
    )
    size: int = setting(512, "Texels along a frame's side", least=32, most=2048, unit=Unit.PIXELS, advanced=True)
    frames: int = setting(64, "In the loop", least=16, most=512, advanced=True)
    extent: float = setting(
        0.0,
        "The tile's side, in metres. 0 takes five of the strongest waves, or fewer in a small frame",
        least=0.0,
        most=20_000.0,
        unit=Unit.METRES,
        zero="Auto",
        advanced=True,
    )
    duration: float = setting(
        0.0,
        "Of the loop, in seconds. 0 takes a period of the strongest wave for every 16 frames, and at least two",
        least=0.0,
        most=600.0,
        unit=Unit.SECONDS,
        zero="Auto",
        advanced=True,
    )
    table_size: int = setting(128, "Heights along a side of the table for gameplay", least=24, most=512, advanced=True)
    grid: int = setting(192, "Cells along a side of the mesh", least=8, most=512, advanced=True)

    PRESETS: ClassVar = (
        Preset("Lake", "Ripples under a light wind", {"wind": 4.0, "fetch": 2000.0, "depth": 10.0}),
        Preset(
            "Breeze", "Waves of a metre, and the first whitecaps", {"wind": 10.0, "fetch": 30_000.0, "depth": 100.0}
        ),
        Preset("Gale", "Waves of five metres", {"wind": 19.0, "fetch": 150_000.0, "depth": 500.0}),
        Preset("Storm", "Waves of ten metres, and much foam", {"wind": 27.0, "fetch": 400_000.0, "depth": 2000.0}),
    )
