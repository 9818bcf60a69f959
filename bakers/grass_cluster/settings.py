"""What the user can choose about a patch of grass."""

from dataclasses import dataclass
from enum import StrEnum

from ...core.errors import InputError
from ...core.settings import setting


class SourceIs(StrEnum):
    AUTO = "auto"
    BLADES = "blades"
    FIELD = "field"


def _share(default: float, help: str, advanced: bool = False) -> float:
    return setting(default, help, least=0.0, most=1.0, advanced=advanced)


@dataclass(frozen=True)
class Settings:
    """A patch of grass in clumps that tiles, sways and thins, from built-in blades, your own, or a whole field."""

    blades: int = setting(16_000, "How many blades to grow. A field keeps its own", least=1, most=1_000_000)
    extent: float = setting(4.0, "The side of the square, in metres", least=0.1, most=1000.0)
    clump_size: float = setting(0.4, "The usual width of a clump, in metres", least=0.01, most=100.0)
    source_is: SourceIs = setting(
        SourceIs.AUTO, "Each object is a blade to scatter (blades), or the blades already stand where they grow (field)"
    )
    pull: float = _share(0.5, "How far a clump draws its blades towards its middle")
    share_height: float = _share(0.7, "How much of a blade's height is its clump's", advanced=True)
    share_lean: float = _share(0.6, "How much of a blade's lean is its clump's", advanced=True)
    share_facing: float = _share(0.3, "How far a blade turns to face the way that its clump does", advanced=True)
    share_color: float = _share(0.6, "How much of a blade's colour is its clump's", advanced=True)
    share_wind: float = _share(0.75, "How closely a clump's blades swing in step", advanced=True)
    soften: float = _share(0.6, "How far normals turn towards those of the clump's dome", advanced=True)
    height: float = setting(0.45, "Of the built-in blades, in metres", least=0.01, most=3.0)
    flowers: float = _share(0.008, "The share of the built-in blades that are flowers")
    seed_heads: float = _share(0.025, "The share of the built-in blades that are stalks in seed", advanced=True)
    cards: int = setting(0, "Also bake this many crossed cards, for the distance", least=0, most=32)
    weight: str = setting("", "The ground's vertex group or attribute that says how densely grass grows")
    width: float = setting(0.011, "Of the built-in blades, in metres", least=0.0005, most=0.5, advanced=True)
    segments: int = setting(4, "Along each built-in blade", least=1, most=12, advanced=True)
    height_range: float = _share(0.5, "How much heights differ: at 1, from half to twice the usual", advanced=True)
    lean: float = setting(25.0, "The most that blades and clumps lean, in degrees", least=0.0, most=80.0, advanced=True)
    color_range: float = _share(1.0, "How much colours differ, from lush to dry", advanced=True)
    thin_start: float = setting(
        6.0, "The distance at which blades begin to thin, in metres", least=0.1, most=10_000.0, advanced=True
    )
    map_size: int = setting(512, "The side of the clump maps", least=16, most=4096, advanced=True)
    card_size: int = setting(512, "The width of the cards' texture", least=32, most=4096, advanced=True)

    def __post_init__(self) -> None:
        if self.flowers + self.seed_heads > 1:
            raise InputError("--flowers and --seed-heads are shares of all blades. Keep their sum at 1 or less.")
        if self.cards == 1:
            raise InputError("One card cannot cross another. Give --cards 2 or more, or 0 for none.")
