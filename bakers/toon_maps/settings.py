"""What the user can choose about a toon character's maps."""

from dataclasses import dataclass

from ..common.characters.map_settings import LOOKS, MapSettings


@dataclass(frozen=True)
class Settings(MapSettings):
    """A toon character's shadow ramp, part IDs, matcap, hair highlight mask and outline colours."""

    PRESETS = LOOKS
