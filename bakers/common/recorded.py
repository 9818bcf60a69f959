"""Holds what bake.json tells an engine against what the source and the settings call for."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, for_target
from ...core.findings import Finding
from ...core.texture import Content, Texture, to_floats
from ..stored import Stored

MARGIN_SLACK = 3.0
"""A margin is an estimate, so only one that is off by this factor is wrong."""


def numbers(value: Any) -> Array:
    """Not a number, where an edited record holds anything else."""
    try:
        return np.array(value, float)
    except (TypeError, ValueError):
        return np.array(np.nan)


def is_near(found: Any, wanted: Any, share: float = 1e-3) -> bool:
    """Within a share of the largest component."""
    found, wanted = numbers(found), numbers(wanted)
    slack = share * abs(wanted).max(initial=0) + 1e-6
    return found.shape == wanted.shape and bool((abs(found - wanted) <= slack).all())


def values_are(stored: Stored, wanted: Mapping[str, Any], share: float = 1e-3) -> Finding:
    """`wanted` is as a baker gives its `shader`: in Blender's axes and metres, with a Point or a Length to say so."""
    found, converted = stored.baked.shader, for_target(Baked(shader=dict(wanted)), stored.target).shader
    for name, value in converted.items():
        if not is_near(found.get(name), value, share):
            return Finding("values", False, f"the shader's {name} is {found.get(name)}, and should be {value}")
    return Finding("values", True, f"the shader's {', '.join(wanted)} suit the source and the settings")


def texels_are(stored: Stored, wanted: Mapping[str, Texture], steps: float = 1.0, share: float = 0.0) -> Finding:
    """Textures that no target changes, to within some steps of their type. Floats have those of 16 bits.

    A `share` of the values may be farther off, where the bake magnifies the rounding of another machine.
    """
    for role, texture in wanted.items():
        found, made = stored.baked.textures.get(role), texture.pixels
        if not found or (found.pixels.shape, found.pixels.dtype) != (made.shape, made.dtype):
            return Finding("texels", False, f"{role} should be {made.shape[1]}x{made.shape[0]}, of {made.dtype}")
        slack = (steps + 0.5) / (255 if made.dtype == np.uint8 else 65_535)
        if (wrong := np.count_nonzero(abs(to_floats(found.pixels) - to_floats(made)) > slack)) > share * made.size:
            return Finding("texels", False, f"{wrong:,} values of {role} are not what the source gives")
    return Finding("texels", True, f"{', '.join(wanted)} are what the source gives")


def only_colors_are_srgb(stored: Stored, *colors: str) -> Finding:
    """`colors` are the roles that hold colour. The bake need not have them all."""
    for role, texture in stored.baked.textures.items():
        if (texture.content == Content.COLOR) != (role in colors):
            wrong = "holds colour, and is not" if role in colors else "holds data, and is"
            return Finding("colour spaces", False, f"{role} {wrong} to be imported as sRGB")
    return Finding("colour spaces", True, "only colour is to be imported as sRGB")


def margins_are(stored: Stored, metres: Mapping[str, float], name: str = "margin") -> Finding:
    """How far past its bounds the shader moves each mesh. With too little, an engine culls it while it shows."""
    for role in sorted(metres.keys() & stored.imports.keys()):
        found, wanted = (
            stored.imports[role].get("bounds_margin"),
            metres[role] * stored.target.conventions.units_per_metre,
        )
        if not np.all((wanted / MARGIN_SLACK <= numbers(found)) & (numbers(found) <= wanted * MARGIN_SLACK)):
            return Finding(name, False, f"the bounds_margin of {role} is {found}, and should be about {wanted:.3g}")
    return Finding(name, True, "the bounds leave room for what the shader moves")
