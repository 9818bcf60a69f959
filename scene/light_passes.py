"""Cycles' passes of light, by the names of the view layer's switches. Those in the file differ between versions."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..core.arrays import Array

NAMES = {
    "position": ("Position",),
    "normal": ("Normal",),
    "diffuse_color": ("DiffCol", "Diffuse Color"),
    "glossy_color": ("GlossCol", "Glossy Color"),
    "transmission_color": ("TransCol", "Transmission Color"),
    "diffuse_direct": ("DiffDir", "Diffuse Direct"),
    "emit": ("Emit", "Emission"),
    "environment": ("Env", "Environment"),
}


def switch_passes(scene: Any, switches: Iterable[str], is_on: bool = True) -> None:
    for name in switches:
        setattr(scene.view_layers[0], f"use_pass_{name}", is_on)


def pass_of(passes: Mapping[str, Array], switch: str) -> Array:
    """Its first three channels."""
    return next(passes[name] for name in NAMES[switch] if name in passes)[..., :3]
