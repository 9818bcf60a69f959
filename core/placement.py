"""Where a source is put before it is baked."""

from dataclasses import dataclass
from enum import StrEnum


class Origin(StrEnum):
    AUTO = "auto"
    WORLD = "world"
    BOTTOM = "bottom"
    CENTER = "center"


@dataclass(frozen=True)
class Placement:
    origin: Origin = Origin.AUTO
    scale: float = 1.0
