"""What the user can choose about a lightmap."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from ...core.settings import Preset, Unit, setting
from ..common.light.settings import bounces_setting, direct_setting, scenarios_setting, sky_setting


class Storage(StrEnum):
    EXR = "exr"
    BYTES = "bytes"


class Uvs(StrEnum):
    NEW = "new"
    KEEP = "keep"


@dataclass(frozen=True)
class Settings:
    """A level's light in one map, with the UVs for it: bounced, free of noise, and without seams."""

    PRESETS: ClassVar = (
        Preset("Draft", "To place the lamps by", {"size": 256, "samples": 16}),
        Preset("Standard", "For a few rooms", {"size": 512, "samples": 64}),
        Preset("Final", "Finer shadows, and no blotches in dim corners", {"size": 2048, "samples": 256}),
    )

    size: int = setting(512, "Texels along the map's side", least=16, most=4096, unit=Unit.PIXELS)
    samples: int = setting(64, "Paths of light for each texel that is measured", least=2, most=16_384)
    direct: bool = direct_setting()
    scenarios: str = scenarios_setting()
    storage: Storage = setting(
        Storage.EXR, "One map of half floats (exr), or 8-bit maps of colour and luminance (bytes)"
    )
    vertex_occlusion: bool = setting(False, "Also put ambient occlusion into vertex colours")
    occlusion_distance: float = setting(
        1.0,
        "How near a face must be to occlude, in metres",
        least=0.001,
        most=10_000.0,
        unit=Unit.METRES,
        needs={"vertex_occlusion": True},
    )
    uvs: Uvs = setting(
        Uvs.NEW, "Unwrap the model (new), or bake into its last UV map (keep)", label="UVs", advanced=True
    )
    padding: int = setting(
        0,
        "Texels round each chart. 0 takes 2, or 1 where there are many charts",
        least=0,
        most=32,
        unit=Unit.PIXELS,
        zero="Auto",
        needs={"uvs": Uvs.NEW},
        advanced=True,
    )
    adaptive: bool = setting(
        True, "Measure every fourth texel, and the others only where the light changes", advanced=True
    )
    denoise: bool = setting(True, "Smooth each texel as far as its own noise calls for", advanced=True)
    bounces: int = bounces_setting()
    sky: float = sky_setting()
