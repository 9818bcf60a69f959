"""The settings that both kinds of baked light have."""

from typing import Any

from ....core.errors import InputError
from ....core.settings import setting

MOST_SCENARIOS = 8


def direct_setting() -> bool:
    help = "Bake the light that comes straight from the lamps. Turn it off where the engine has the same lamps"
    return setting(True, help, label="Direct Light")


def scenarios_setting() -> str:
    return setting("", "Names of view layers, or of collections of lamps, with commas between. Each is baked apart")


def bounces_setting() -> int:
    return setting(4, "How often light may bounce", least=0, most=64, advanced=True)


def sky_setting() -> float:
    help = "An even white sky of this brightness, in place of the scene's world. 0 keeps the world"
    return setting(0.0, help, least=0.0, most=1000.0, zero="World", advanced=True)


def scenario_names(settings: Any) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(filter(None, map(str.strip, settings.scenarios.split(",")))))
    if len(names) > MOST_SCENARIOS:
        raise InputError(f"--scenarios names {len(names)}, and the limit is {MOST_SCENARIOS}. Make two bakes.")
    return names
