"""What the user can choose about a toon character's maps."""

from dataclasses import dataclass

from ....core.settings import Preset, Unit, setting
from ...declaration import Input, Takes
from .role_names import RoleNames

MATCAP = Input(
    "matcap",
    "An object, apart from the character, in the material to render the matcap from; or a finished matcap",
    Takes.MODEL | Takes.MAPS,
    is_placed=False,
)
MAP_FEATURES = ("toon_albedo", "ramp_shadow", "metal_matcap", "base_lighting", "fresnel_rim", "hair_highlight")
LOOKS = (
    Preset("Anime", "Clear shadows with a warm, soft edge", {"shadow_depth": 0.45, "shadow_softness": 0.08}),
    Preset("Cel", "Deep shadows with a hard edge", {"shadow_depth": 0.62, "shadow_softness": 0.0}),
    Preset("Painted", "Light shadows with a wide edge", {"shadow_depth": 0.38, "shadow_softness": 0.45}),
)


@dataclass(frozen=True)
class MapSettings(RoleNames):
    size: int = setting(1024, "The side of the part, surface and hair maps", least=128, most=4096, unit=Unit.PIXELS)
    shadow_depth: float = setting(
        0.45, "How dark the shadows are that follow from base colours", least=0.05, most=0.95, unit=Unit.SHARE
    )
    shadow_softness: float = setting(0.08, "The width of their edge, in N·L", least=0.0, most=1.0)
    colors: int = setting(
        8, "The most parts that one material is split into, by its colours", least=1, most=32, advanced=True
    )
    matcap_material: str = setting(
        "", "The character's material to render the matcap from. By default, its largest metal", advanced=True
    )
    matcap_size: int = setting(128, "The matcap's side", least=16, most=1024, unit=Unit.PIXELS, advanced=True)
    highlight_angle: float = setting(
        30.0, "How high the hair's ring of shine lies over the head's middle", least=-30.0, most=80.0, unit=Unit.DEGREES
    )
    highlight_width: float = setting(
        11.0, "The length of its streaks", least=0.0, most=45.0, unit=Unit.DEGREES, zero="None"
    )
    outline_size: int = setting(
        128, "The outline colour map's side", least=16, most=1024, unit=Unit.PIXELS, advanced=True
    )
    outline_darkness: float = setting(
        0.8, "How much darker than the surface its outline is", least=0.0, most=1.0, unit=Unit.SHARE
    )
