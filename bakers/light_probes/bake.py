"""From a lit scene to the probes' map, the table of their volumes, and a ball to try them on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import Baked, target_matrix
from ...core.domes import sphere_mesh
from ...core.errors import InputError
from ...core.flipbook import SAMPLING
from ...core.mesh import Mesh
from ...core.targets import Target
from ...core.texture import TABLE, Texture
from ...scene.model import Model
from ..common.light.obstacles import Obstacles
from ..common.light.scenarios import require_lit, require_sources
from ..declaration import Run
from .capturing import Gatherer
from .harmonics import FACETS, fitted, windows
from .placing import Mended, mended, places_of
from .settings import Settings
from .volumes import Volume, as_map, as_table, by_volume, described, volumes_of


def bake(model: Model, settings: Settings, run: Run) -> Baked:
    volumes = volumes_of(model, settings, run.target)
    require_sources(model, settings)
    results, share = [], 1 / len(model.lightings)
    for index, lighting in enumerate(model.lightings):
        progress = run.progress.step(index * share, (index + 1) * share, "Placing probes")
        places = places_of(volumes, Obstacles(model, lighting))
        gatherer = Gatherer(model, lighting, volumes[0].spacing, settings, run.seed)
        light = gatherer.gathered(places.points, progress.step(0.1, 1.0, "Gathering light"))
        results.append(result := mended(volumes, places, harmonics_of(light, settings, run.target)))
        _require_room(volumes, result)
        require_lit(result.harmonics, lighting, settings, "its probes")
    textures = {
        "probes": Texture(as_map(volumes, np.array([each.harmonics for each in results])), sampling=SAMPLING),
        "volumes": Texture(as_table(volumes, run.target), sampling=TABLE),
    }
    metrics: dict[str, float] = {
        "probes": sum(each.size for each in volumes),
        "volumes": len(volumes),
        "moved": int(results[0].is_moved.sum()),
        "filled": int(results[0].is_filled.sum()),
    }
    return Baked(textures, {"mesh": ball()}, metrics=metrics, documents={"layout": layout(model, volumes, run.target)})


def harmonics_of(light: Array, settings: Settings, target: Target) -> Array:
    """In the target's axes, from the light on the facets. Repeats of that, on a first axis, all get one blur."""
    harmonics: Array = fitted(light, normalized(FACETS @ target_matrix(target)))
    mean: Array = light.reshape(-1, *light.shape[-3:]).mean(axis=0)
    return harmonics * windows(fitted(mean, FACETS), mean) if settings.dering else harmonics


def ball() -> Mesh:
    return sphere_mesh(0.25, 24, 12)


def layout(model: Model, volumes: Sequence[Volume], target: Target) -> dict[str, Any]:
    return {"scenarios": [each.name for each in model.lightings], "volumes": described(volumes, target)}


def _require_room(volumes: Sequence[Volume], result: Mended) -> None:
    owns = zip(volumes, by_volume(volumes, result.is_filled), strict=True)
    if buried := next((volume for volume, is_filled in owns if is_filled.all()), None):
        raise InputError(
            f"Every probe of the volume {buried.name!r} is deep inside a solid, and sees only the backs of faces. "
            "Move or enlarge the volume, or flip the normals of the room round it."
        )
