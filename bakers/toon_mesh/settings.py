"""What the user can choose about a toon mesh."""

from dataclasses import dataclass

from ...core.settings import Preset
from ..common.characters.outline_settings import OutlineSettings


@dataclass(frozen=True)
class Settings(OutlineSettings):
    """A character's mesh and skin, with outline normals, an outline-width mask and a gradient."""

    PRESETS = (
        Preset("Fine", "A thin line whose tips fade to nothing", {"outline_width": 1.5, "tip_width": 0.0}),
        Preset(
            "Comic",
            "A bold, even line, round the eyes too",
            {"outline_width": 6.0, "feature_width": 0.5, "tip_width": 1.0},
        ),
    )
