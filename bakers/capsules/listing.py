"""The capsules as a JSON document, in the target's axes and unit; and back."""

from typing import Any

import numpy as np

from ...core.baked import blender_matrix, plain, target_matrix
from ...core.errors import InputError
from ...core.skin import Skin
from ...core.targets import Target
from .settings import MOST_CAPSULES
from .shapes import Capsules
from .subject import is_rigged


def listing_of(capsules: Capsules, skin: Skin, target: Target) -> dict[str, Any]:
    ends, radii = capsules.ends @ target_matrix(target), capsules.radii * target.conventions.units_per_metre
    rests = skin.for_file(target).transformed(target_matrix(target)).rests
    local = Capsules(ends, radii, capsules.bones).posed(np.linalg.inv(rests)).ends
    rows = [
        {"start": plain(own[0]), "end": plain(own[1]), "radius": plain(radius)}
        | (
            {"bone": skin.names[bone], "bone_start": plain(held[0]), "bone_end": plain(held[1])}
            if is_rigged(skin)
            else {}
        )
        for own, held, radius, bone in zip(ends, local, radii, capsules.bones, strict=True)
    ]
    return {"capsules": rows}


def as_listed(documents: dict[str, Any]) -> tuple[Capsules, list[str]]:
    """In the target's axes and unit, and their bones' names. Each has its own index as its bone."""
    try:
        rows = documents["capsules"]["capsules"]
        ends = np.array([(each["start"], each["end"]) for each in rows], float).reshape(len(rows), 2, 3)
        radii = np.array([each["radius"] for each in rows], float).reshape(len(rows))
        names = [str(each.get("bone", "")) for each in rows]
    except (LookupError, TypeError, ValueError) as error:
        raise InputError("Its list of capsules is not as it was baked. Bake again.") from error
    if not (0 < len(rows) <= MOST_CAPSULES and np.isfinite([*ends.flat, *radii]).all() and (radii > 0).all()):
        raise InputError(f"Its list must hold 1 to {MOST_CAPSULES} capsules, each with a size. Bake again.")
    return Capsules(ends, radii, np.arange(len(rows))), names


def in_blender(capsules: Capsules, target: Target) -> Capsules:
    unit = target.conventions.units_per_metre
    return Capsules(capsules.ends @ blender_matrix(target), capsules.radii / unit, capsules.bones)
