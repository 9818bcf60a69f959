"""What the user can choose about light probes."""

from dataclasses import dataclass

from ...core.settings import Unit, setting
from ..common.light.settings import bounces_setting, direct_setting, scenarios_setting, sky_setting


@dataclass(frozen=True)
class Settings:
    """A level's light for what moves in it: spherical harmonics in its Light Probe Volumes, or in its bounds."""

    spacing: float = setting(
        0.0,
        "Between probes, in metres, where the scene has no volume. 0 gives about 512 probes",
        least=0.0,
        most=10_000.0,
        unit=Unit.METRES,
        zero="Auto",
    )
    samples: int = setting(
        1024, "Paths of light for each probe. One that stays noisy gets 16 times as many", least=64, most=1 << 20
    )
    direct: bool = direct_setting()
    scenarios: str = scenarios_setting()
    dering: bool = setting(True, "Blur a probe just enough to leave no dark spot behind a bright lamp", advanced=True)
    bounces: int = bounces_setting()
    sky: float = sky_setting()
