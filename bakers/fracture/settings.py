"""What the user can choose about a break."""

from dataclasses import dataclass
from enum import StrEnum

from ...core.errors import InputError
from ...core.frames import LAST_FRAME, OWN, Span
from ...core.settings import Preset, Unit, setting

MOST_SHARDS = 4096
MOST_FRAMES = 4000
USUAL_SHARDS = 60


class Pieces(StrEnum):
    AUTO = "auto"
    CUT = "cut"
    OBJECTS = "objects"
    ISLANDS = "islands"


class Mover(StrEnum):
    AUTO = "auto"
    SIMULATE = "simulate"
    ANIMATION = "animation"
    NONE = "none"


class Export(StrEnum):
    BOTH = "both"
    BONES = "bones"
    OFFSET = "offset"


_CUTS = {"pieces": (Pieces.AUTO, Pieces.CUT)}
_ANIMATES = {"motion": (Mover.AUTO, Mover.ANIMATION)}
_SIMULATES = {"motion": (Mover.AUTO, Mover.SIMULATE)}


@dataclass(frozen=True)
class Settings:
    """An object that breaks into shards, played by bones or by a texture of transforms."""

    pieces: Pieces = setting(
        Pieces.AUTO,
        "Cut it into Voronoi shards; or take its objects, or its loose parts, as they are. With auto, those that "
        "move apart or fit together are taken, unless a number of shards is given",
    )
    shards: int = setting(
        0,
        f"How many cells to cut; 0 is {USUAL_SHARDS}. A cell that falls into pieces gives a shard for each",
        least=0,
        most=MOST_SHARDS,
        zero="Auto",
        needs=_CUTS,
    )
    motion: Mover = setting(
        Mover.AUTO,
        "Simulate an impact; keep the source's animation; or none, for a game that moves the shards itself. "
        "With auto, shards that have an animation keep it",
    )
    export: Export = setting(
        Export.BOTH, "A skinned mesh (bones), a mesh with a texture of transforms (offset), or both"
    )
    impact: tuple[float, ...] = setting(
        (0.5, 0.0, 0.65),
        "Where it is hit, as shares of its bounds. The nearest point of the surface is taken",
        least=0,
        most=1,
        slots=("x", "y", "z"),
        unit=Unit.SHARE,
    )
    strength: float = setting(1.0, "How hard it is hit. At 0 it only collapses", least=0, most=5, needs=_SIMULATES)
    focus: float = setting(
        0.6,
        "How much smaller the shards are near the impact",
        least=0,
        most=1,
        unit=Unit.SHARE,
        advanced=True,
        needs=_CUTS,
    )
    close_holes: bool = setting(
        False,
        "Give every hole a lid, even where it shows, and leave out flat sheets. If off, such parts become thin shells",
        label="Close All Holes",
        advanced=True,
        needs=_CUTS,
    )
    inside_color: tuple[float, ...] = setting(
        (0.52, 0.46, 0.39),
        "The linear colour of the cut faces, unless an object lends its material",
        least=0,
        most=1,
        slots=("red", "green", "blue"),
        advanced=True,
        needs=_CUTS,
    )
    inside_tile: float = setting(
        1.0,
        "What one repeat of the inside UVs covers",
        least=0.001,
        most=1000,
        unit=Unit.METRES,
        advanced=True,
        needs=_CUTS,
    )
    edge_width: float = setting(
        0.0,
        "How far from a broken edge its mark fades out; 0 is half a shard's radius",
        least=0,
        most=1000,
        unit=Unit.METRES,
        zero="Auto",
        advanced=True,
        needs=_CUTS,
    )
    rounding: float = setting(
        0.0,
        "How far the shards' own normals lean over their broken edges",
        least=0,
        most=1,
        unit=Unit.SHARE,
        advanced=True,
        needs=_CUTS,
    )
    frames: int = setting(
        0,
        "How many to simulate; 0 goes on until all is at rest",
        least=0,
        most=MOST_FRAMES,
        zero="Until Rest",
        advanced=True,
        needs=_SIMULATES,
    )
    height: float = setting(
        0.0, "Of its lowest point above the floor", least=0, most=100, unit=Unit.METRES, advanced=True, needs=_SIMULATES
    )
    friction: float = setting(
        0.6, "Among the shards, and on the floor", least=0.05, most=1, advanced=True, needs=_SIMULATES
    )
    bounce: float = setting(
        0.15,
        "The share of its speed that a shard keeps",
        least=0,
        most=0.9,
        unit=Unit.SHARE,
        advanced=True,
        needs=_SIMULATES,
    )
    start: int = setting(
        OWN,
        "The frame at which it is whole. -1 takes the scene's first, or the animation's",
        least=OWN,
        most=LAST_FRAME,
        advanced=True,
    )
    end: int = setting(
        OWN,
        "The last frame of an animation. -1 takes the scene's, or its own",
        least=OWN,
        most=LAST_FRAME,
        advanced=True,
        needs=_ANIMATES,
    )
    subframes: int = setting(
        8,
        "How often an animation is sampled in each frame",
        least=1,
        most=32,
        advanced=True,
        needs=_ANIMATES,
    )
    tolerance: float = setting(
        1.0,
        "How far the replay may stray, in millimetres per metre of the object's size",
        least=0.1,
        most=50,
        advanced=True,
    )

    PRESETS = (
        Preset("Hit", "Pieces fly from one blow, and the rest falls in", {"strength": 1.0, "focus": 0.6}),
        Preset("Crumble", "Even pieces that sink into a heap", {"strength": 0.35, "focus": 0.0}),
        Preset("Blast", "From its middle, to all sides", {"strength": 2.0, "focus": 0.4, "impact": (0.5, 0.5, 0.5)}),
    )

    def __post_init__(self) -> None:
        if self.shards == 1 or self.frames == 1:
            raise InputError(f"{'--shards' if self.shards == 1 else '--frames'} 1 is no break. Use 2 or more, or 0.")
        if self.shards and self.pieces in (Pieces.OBJECTS, Pieces.ISLANDS):
            raise InputError(
                f"--shards is for cutting, and --pieces {self.pieces} cuts nothing. Leave one of them out."
            )
        if self.motion == Mover.ANIMATION and self.is_cut:
            raise InputError(
                "--motion animation needs shards that are there already, and these would be cut. Simulate them."
            )

    @property
    def is_cut(self) -> bool:
        """Whatever the source is."""
        return self.pieces == Pieces.CUT or self.shards > 0

    def span(self) -> Span:
        """Without an animation to keep, the first frame is all that counts."""
        if self.is_cut or self.motion in (Mover.SIMULATE, Mover.NONE):
            return Span(self.start, count=1)
        return Span(self.start, self.end, per_frame=self.subframes, most=MOST_FRAMES)
