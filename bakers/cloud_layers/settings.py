"""What the user can choose about a sky's layers of cloud."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from ...core.settings import Preset, Unit, setting

LAYERS = ("low", "middle", "high")


class Form(StrEnum):
    CUMULUS = "cumulus"
    STRATUS = "stratus"
    ALTOCUMULUS = "altocumulus"
    CIRRUS = "cirrus"


FAIR = (Form.CUMULUS, Form.ALTOCUMULUS, Form.CIRRUS)


@dataclass(frozen=True)
class Settings:
    """Three layers of moving cloud on a dome, from realistic to toon, and their shadow on the ground."""

    PRESETS: ClassVar = (
        Preset("Fair", "Heaps under a few high clouds", {"forms": FAIR, "cover": (0.36, 0.1, 0.3), "toon": 0.0}),
        Preset("Mackerel", "A sheet of small puffs", {"forms": FAIR, "cover": (0.04, 0.6, 0.3), "toon": 0.0}),
        Preset(
            "Overcast",
            "Low, grey and nearly closed",
            {"forms": (Form.STRATUS, Form.STRATUS, Form.CIRRUS), "cover": (0.8, 0.95, 0.5), "toon": 0.0},
        ),
        Preset(
            "Painted",
            "Round shapes in three brushed tones",
            {"forms": FAIR, "cover": (0.33, 0.02, 0.2), "toon": 1.0},
        ),
    )

    cover: tuple[float, float, float] = setting(
        (0.36, 0.1, 0.3),
        "The share of the sky that each layer covers",
        least=0.0,
        most=1.0,
        slots=LAYERS,
        unit=Unit.SHARE,
    )
    forms: tuple[Form, Form, Form] = setting(FAIR, "Each layer's kind of cloud", slots=LAYERS)
    toon: float = setting(0.0, "From 0 for realistic to 1 for painted", least=0.0, most=1.0, unit=Unit.SHARE)
    speed: float = setting(
        15.0,
        "Of the wind at the low layer, or where a flow map is fastest, in m/s",
        least=0.0,
        most=1000.0,
        unit=Unit.METRES_PER_SECOND,
    )
    direction: float = setting(
        0.0,
        "Where it blows to with no flow map, in degrees from Blender's +X towards +Y",
        least=-360.0,
        most=360.0,
        unit=Unit.DEGREES,
    )
    size: int = setting(1024, "Texels along each noise's side: a power of two", least=64, most=4096, unit=Unit.PIXELS)
    altitudes: tuple[float, float, float] = setting(
        (1500.0, 4000.0, 9000.0),
        "In metres. A layer's clouds and shadows grow with it",
        least=1.0,
        most=100_000.0,
        slots=LAYERS,
        unit=Unit.METRES,
        advanced=True,
    )
    cloud_size: float = setting(1.0, "Scales the clouds of all layers", least=0.1, most=10.0, advanced=True)
    horizons: tuple[float, float, float] = setting(
        (5.0, 9.0, 9.0),
        "How far away each layer meets the horizon, in times its altitude. Less makes distant clouds taller",
        least=2.0,
        most=100.0,
        slots=LAYERS,
        advanced=True,
    )
