"""Each scenario's maps, and what to say when one has no light."""

from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.baked import LARGEST_HALF
from ....core.errors import InputError
from ....scene.lighting import even_light, materials_of
from ....scene.matte import glows
from ....scene.model import Lighting, Model


def role_in(role: str, scenario: int) -> str:
    """They are numbered, since a shader names its maps, and a scenario's name is the user's text."""
    return f"{role}{scenario + 1}" if scenario else role


def listed(model: Model, roles: tuple[str, ...]) -> list[dict[str, Any]]:
    """For a document."""
    return [
        {"name": lighting.name, "roles": [role_in(role, index) for role in roles]}
        for index, lighting in enumerate(model.lightings)
    ]


def require_sources(model: Model, settings: Any) -> None:
    """Before any work."""
    for lighting in model.lightings:
        has_lamp = any(lamp.data.energy > 0 for lamp in list[Any](lighting.lamps))
        has_sky = settings.sky or (even := even_light(lighting.world)) is None or even > 0
        if not (has_lamp or has_sky or any(glows(each, model.engine) for each in materials_of(lighting))):
            raise InputError(
                f"{_called(lighting)} has no light: no lamp, no sky, and no material that glows. "
                "Add one, or give --sky 1 for an even white sky."
            )


def require_lit(light: Array, lighting: Lighting, settings: Any, what: str) -> None:
    """`what` is all that was baked, as in "its faces"."""
    if (brightest := float(np.abs(light).max())) > LARGEST_HALF:
        raise InputError(
            f"{_called(lighting)} is lit up to {brightest:,.0f}, and the maps end at {LARGEST_HALF:,.0f}. "
            "Dim its lamps, or give a lamp that touches a face a radius."
        )
    if brightest > 0:
        return
    if lighting.lamps and not settings.direct:
        raise InputError(f"In {_called(lighting)}, nothing bounces the lamps' light onto {what}. Bake with --direct.")
    raise InputError(
        f"In {_called(lighting)}, no light reaches {what}. Is all of it black, shut out, or behind the faces? "
        "Add a lamp where they can see it."
    )


def _called(lighting: Lighting) -> str:
    return f"the scenario {lighting.name!r}" if lighting.name else "the scene"
