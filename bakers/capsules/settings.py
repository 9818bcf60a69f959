"""What the user can choose about a model's capsules."""

from dataclasses import dataclass

from ...core.settings import Preset, Unit, setting

MOST_CAPSULES = 32


@dataclass(frozen=True)
class Settings:
    """A few capsules that follow a model's bones, and a shader for their soft shadow and occlusion."""

    count: int = setting(16, "The most capsules. A simple shape takes fewer", least=1, most=MOST_CAPSULES)
    light_angle: float = setting(
        15.0,
        "How wide the light is at first, in degrees. A wider one gives a softer shadow",
        least=0.0,
        most=90.0,
        unit=Unit.DEGREES,
    )
    bend: float = setting(
        45.0,
        "How far each bone turns in the poses that are fitted, in degrees. 0 fits the rest pose alone",
        least=0.0,
        most=90.0,
        advanced=True,
        unit=Unit.DEGREES,
    )

    PRESETS = (
        Preset("Crowd", "A few capsules under a wide light", {"count": 6, "light_angle": 30.0}),
        Preset("Hero", "Up to 32 capsules, under a narrow light", {"count": 32, "light_angle": 6.0}),
    )
