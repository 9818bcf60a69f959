"""What the user can choose about a shadow proxy."""

from dataclasses import dataclass
from enum import StrEnum

from ...core.settings import Preset, Unit, setting


class Shape(StrEnum):
    MESH = "mesh"
    PLATE = "plate"


@dataclass(frozen=True)
class Settings:
    """A shadow-only model of a plant, with a fraction of its triangles."""

    shape: Shape = setting(Shape.MESH, "Cut-out triangles that cast the shadow under any sun, or a single plate")
    share: float = setting(
        0.2,
        "The share of the source's triangles that the mesh may have",
        least=0.0001,
        most=1.0,
        unit=Unit.SHARE,
        label="Triangles",
        needs={"shape": Shape.MESH},
    )
    size: int = setting(1024, "The most texels along a side of the cut-out", least=64, most=2048, unit=Unit.PIXELS)
    detail: int = setting(
        224,
        "How fine a shadow to match, in pixels across the plant",
        least=32,
        most=512,
        advanced=True,
        unit=Unit.PIXELS,
    )
    lowest_sun: float = setting(
        10.0,
        "The lowest sun to match, in degrees above the horizon",
        least=0.0,
        most=85.0,
        advanced=True,
        unit=Unit.DEGREES,
    )

    PRESETS = (
        Preset(
            "Mobile", "A twentieth of the triangles, and a softer match", {"share": 0.05, "size": 512, "detail": 128}
        ),
        Preset("Single Plate", "One plate, for the farthest plants", {"shape": "plate", "size": 256}),
    )
