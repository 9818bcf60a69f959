"""What the user can choose about a whole toon character."""

from dataclasses import dataclass
from enum import StrEnum

from ...core.settings import Unit, setting
from ..common.characters.map_settings import LOOKS, MapSettings
from ..common.characters.outline_settings import OutlineSettings


class Fringe(StrEnum):
    MAP = "map"
    GEOMETRY = "geometry"


@dataclass(frozen=True)
class Settings(OutlineSettings, MapSettings):
    """A character with its outline, its face map and its toon maps, in one material."""

    face_size: int = setting(512, "The face map's side", least=32, most=4096, unit=Unit.PIXELS, advanced=True)
    nose: float = setting(1.0, "Scales the nose's shadow", least=0.0, most=4.0)
    triangle: float = setting(1.0, "The size of the lit triangle on the far cheek", least=0.0, most=1.5)
    eye_highlights: float = setting(
        1.0, "The size of the highlights that eyes get if they have none", least=0.0, most=2.0, zero="None"
    )
    fringe: Fringe = setting(
        Fringe.MAP,
        "Whether the face's own material draws the fringe's shadow, or a mesh that is offset from the light",
        advanced=True,
    )
    forward: tuple[float, ...] = setting(
        (0.0, 0.0, 0.0),
        "Where the face looks at rest, in Blender's axes; 0 0 0 finds that from the head, or takes -Y",
        least=-1.0,
        most=1.0,
        slots=("x", "y", "z"),
        advanced=True,
    )

    PRESETS = LOOKS
