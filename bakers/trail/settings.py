"""What the user can choose about a trail."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ...core.errors import InputError
from ...core.frames import Span, end_setting, start_setting
from ...core.settings import Preset, Unit, setting


class Cover(StrEnum):
    GRASS = "grass"
    SNOW = "snow"
    SAND = "sand"


class Usual(NamedTuple):
    size: int
    depth: float
    spread: float


USUAL = {Cover.GRASS: Usual(256, 0.45, 0.16), Cover.SNOW: Usual(512, 0.12, 0.14), Cover.SAND: Usual(512, 0.03, 0.06)}
GRASS, DENTS = {"cover": Cover.GRASS}, {"cover": (Cover.SNOW, Cover.SAND)}
LEAST_SIZE = 16


@dataclass(frozen=True)
class Settings:
    """The tracks of animated objects: grass that is trodden and springs back, or dents in snow and sand."""

    cover: Cover = setting(Cover.GRASS, "What lies on the terrain")
    depth: float = setting(
        0.0,
        "How high the grass stands, or how deep snow or sand lies, in metres. 0 is 0.45, 0.12 or 0.03",
        least=0.0, most=100.0, unit=Unit.METRES, zero="Auto",
    )  # fmt: skip
    size: int = setting(
        0,
        "Texels along the map's longer side. 0 is 256 for grass and else 512, or fewer for a short trail",
        least=0, most=2048, unit=Unit.PIXELS, zero="Auto",
    )  # fmt: skip
    layers: int = setting(
        1, "Bend grass in so many layers by height, as a chain of springs", least=1, most=8, needs=GRASS
    )
    start: int = start_setting()
    end: int = end_setting()
    every: int = setting(
        1, "Keep one frame in so many. The shader blends between them", least=1, most=1000, advanced=True
    )
    last_only: bool = setting(
        False, "Keep only the last frame: tracks that are there already", advanced=True, needs=DENTS
    )
    area: tuple[float, ...] = setting(
        (0.0, 0.0, 0.0, 0.0),
        "What the map covers, in metres: the least X and Y, then the greatest. All 0 fits it to the tracks",
        least=-1e6, most=1e6, slots=("west", "south", "east", "north"), advanced=True, unit=Unit.METRES,
    )  # fmt: skip
    fade: float = setting(
        0.04, "The share of the map's longer side over which it fades at each border",
        least=0.0, most=0.25, advanced=True, unit=Unit.SHARE,
    )  # fmt: skip
    spread: float = setting(
        0.0,
        "How far beside an object grass gives way, or the rim reaches, in metres. 0 is 0.16, 0.14 or 0.06",
        least=0.0, most=100.0, advanced=True, unit=Unit.METRES, zero="Auto",
    )  # fmt: skip
    threshold: float = setting(
        0.2, "What is slower than this treads no grass down, in metres a second",
        least=0.0, most=1000.0, advanced=True, unit=Unit.METRES_PER_SECOND, needs=GRASS,
    )  # fmt: skip
    bend: float = setting(
        80.0, "The most that grass is trodden down, in degrees",
        least=5.0, most=90.0, advanced=True, unit=Unit.DEGREES, needs=GRASS,
    )  # fmt: skip
    frequency: float = setting(
        0.4, "The grass's swings a second, were it not damped", least=0.02, most=5.0, advanced=True, needs=GRASS
    )
    damping: float = setting(
        0.35, "Its damping ratio: near 1, it no longer overshoots", least=0.05, most=0.99, advanced=True, needs=GRASS
    )
    blades: int = setting(
        20_000, "How many blades the bake's own patch of grass has", least=1, most=200_000, advanced=True, needs=GRASS
    )
    rim: float = setting(
        0.3,
        "The rim's height, as a share of the depth",
        least=0.0,
        most=1.0,
        advanced=True,
        unit=Unit.SHARE,
        needs=DENTS,
    )
    sunk: bool = setting(
        False, "The terrain is the top of the snow or sand, and objects sink into it", advanced=True, needs=DENTS
    )
    refill: float = setting(
        0.0, "The seconds in which a dent fills up by half. 0 is never",
        least=0.0, most=1e4, advanced=True, unit=Unit.SECONDS, zero="Never", needs=DENTS,
    )  # fmt: skip
    dry: float = setting(
        6.0, "The seconds in which trodden sand dries",
        least=0.1, most=1e4, advanced=True, unit=Unit.SECONDS, needs={"cover": Cover.SAND},
    )  # fmt: skip
    substeps: int = setting(
        1, "Samples a frame, for what curves or turns sharply between frames", least=1, most=16, advanced=True
    )
    jump: float = setting(
        100.0,
        "What is faster than this has jumped, and leaves no track, in metres a second. So has what is three times "
        "as fast for one frame as just before and after",
        least=0.01, most=1e5, advanced=True, unit=Unit.METRES_PER_SECOND,
    )  # fmt: skip

    PRESETS = (
        Preset("Meadow", "Grass that springs back at once", {"cover": Cover.GRASS}),
        Preset("Reeds", "Tall stems that whip", {"cover": Cover.GRASS, "depth": 1.2, "layers": 4, "damping": 0.2}),
        Preset("Wet Grass", "It rises slowly", {"cover": Cover.GRASS, "frequency": 0.12, "damping": 0.7}),
        Preset("Snow", "Tracks that stay", {"cover": Cover.SNOW}),
        Preset("Snowfall", "Tracks that fill up", {"cover": Cover.SNOW, "refill": 4.0}),
        Preset("Beach", "Shallow prints that are wet, and dry", {"cover": Cover.SAND}),
    )

    def __post_init__(self) -> None:
        west, south, east, north = self.area
        if any(self.area) and not (east > west and north > south):
            raise InputError("--area takes the least X and Y, then the greatest, which must be greater.")
        if 0 < self.size < LEAST_SIZE:
            raise InputError(f"--size {self.size} is too small for a map. Use at least {LEAST_SIZE}, or 0.")

    @property
    def is_grass(self) -> bool:
        return self.cover == Cover.GRASS

    @property
    def role(self) -> str:
        return "bend" if self.is_grass else "dent"

    @property
    def metres_deep(self) -> float:
        return self.depth or USUAL[self.cover].depth

    @property
    def metres_spread(self) -> float:
        return self.spread or USUAL[self.cover].spread

    @property
    def sinking(self) -> float:
        """How far under the terrain the cover ends."""
        return self.metres_deep * (self.sunk and not self.is_grass)

    def span(self) -> Span:
        return Span(self.start, self.end, per_frame=self.substeps, most=20_000)
