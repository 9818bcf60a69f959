"""What the user can choose about a shore."""

import math
from dataclasses import dataclass
from typing import ClassVar

from ...core.settings import Preset, Unit, setting

USUAL_PERIOD = 5.4
"""In seconds, for a wave of one metre. It is then twenty times as long as it is high, where it breaks."""


@dataclass(frozen=True)
class Settings:
    """The depth, the distance and the direction to a terrain's coast, and waves that break on it."""

    sea_level: float = setting(
        0.0, "The height of high water, in metres", least=-100_000.0, most=100_000.0, unit=Unit.METRES
    )
    wave_height: float = setting(1.0, "Of a usual breaker, in metres", least=0.02, most=20.0, unit=Unit.METRES)
    period: float = setting(
        0.0,
        "From one wave to the next, in seconds. 0 suits their height",
        least=0.0,
        most=60.0,
        unit=Unit.SECONDS,
        zero="Auto",
    )
    curl: float = setting(
        1.0, "From 0 for waves that spill to 1 for a lip that plunges", least=0.0, most=1.0, unit=Unit.SHARE
    )
    lakes: bool = setting(False, "Also fill hollows under the sea level that the sea cannot reach")
    size: int = setting(1024, "Texels along the maps' longer side", least=32, most=4096, unit=Unit.PIXELS)
    grid: int = setting(256, "Cells along a side of the mesh", least=8, most=512, advanced=True)

    PRESETS: ClassVar = (
        Preset("Lapping", "Small waves on a lake or in a cove", {"wave_height": 0.25, "curl": 0.0}),
        Preset("Beach", "Breakers of a metre", {"wave_height": 1.0, "curl": 1.0}),
        Preset("Surf", "Tall, plunging breakers", {"wave_height": 2.5, "curl": 1.0}),
    )

    @property
    def wave_period(self) -> float:
        return self.period or USUAL_PERIOD * math.sqrt(self.wave_height)
