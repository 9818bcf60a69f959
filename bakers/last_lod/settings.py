"""What the user can choose about a last LOD."""

from dataclasses import dataclass

from ...core.settings import setting


@dataclass(frozen=True)
class Settings:
    """A piece's farthest LOD: a fitted shape with the fewest vertices that an engine will count, and its maps."""

    vertices: int = setting(
        0, "The most vertices as exported, after all splits; 0 takes the fewest that hold the shape", least=0, most=400
    )
    error: float = setting(
        0.0, "Take the fewest vertices that come this near the source, in metres; 0 chooses by size", least=0, most=1e6
    )
    size: int = setting(256, "Width and height of the maps, in pixels", least=16, most=2048)
    levels: int = setting(
        1, "Above 1, also write a chain of up to this many levels, from the source to the last LOD", least=1, most=8
    )
    pixel_error: float = setting(
        2.0,
        "A level takes over where its error shrinks to this many pixels, at 1080 rows and 60 degrees",
        least=0.01,
        most=1000,
        advanced=True,
    )
    cut_out: bool = setting(True, "Cut out by alpha the openings that the shape closes", advanced=True)
