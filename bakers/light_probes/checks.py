"""Holds the probes, as the shader reads them, against light that is measured afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import target_matrix
from ...core.findings import Finding
from ...core.progress import Progress
from ...scene.model import Model
from ...shading.backends.arrays import evaluate
from ..common.kept_mesh import mesh_is_kept
from ..common.light.comparing import REPEATS, Compared, compared, light_findings
from ..common.light.obstacles import Obstacles
from ..common.recorded import is_near, only_colors_are_srgb
from ..stored import Stored
from .bake import ball, harmonics_of, layout
from .capturing import Gatherer
from .harmonics import shown
from .placing import Places, places_of
from .shader import volume_light
from .volumes import Volume, as_table, map_shape, owners_of, volumes_of

PROBES, SAMPLES = 64, 512
NORMALS = normalized(np.array([*np.eye(3), *-np.eye(3), (1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]))


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    volumes = volumes_of(model, stored.settings, stored.target)
    yield only_colors_are_srgb(stored)
    yield (laid_out := _layout(stored, model, volumes))
    if not laid_out.passed:
        return
    plain = replace(ball(), materials=(None,), slots=np.zeros(len(ball().triangles), int))
    yield mesh_is_kept(plain, replace(stored.mesh_in_blender("mesh"), materials=(None,), slots=plain.slots))
    results, black = [], 0
    for index, lighting in enumerate(model.lightings):
        places, light = places_of(volumes, Obstacles(model, lighting)), light_at_probes(stored, volumes, index)
        results.append(_compared(stored, model, index, volumes, places, light))
        black += _black_inside(volumes, places, light)
    yield from light_findings(results)
    detail = (
        f"{black:,} probes in or on a solid are black beside lit ones" if black else "none is black in or on a solid"
    )
    yield Finding("black probes", not black, detail)


def light_at_probes(stored: Stored, volumes: Sequence[Volume], scenario: int) -> Array:
    """(probes, NORMALS, 3), through the shader. The normals are in the target's axes."""
    points = np.concatenate([each.points() for each in volumes]) @ target_matrix(stored.target)
    owners = owners_of(volumes)
    inputs = {"point": points[:, None], "normal": NORMALS, "volume": owners[:, None], "scenario": scenario}
    return evaluate(volume_light, inputs | {f"{role}_map": stored.sampler(role) for role in ("volumes", "probes")})[
        "result"
    ]


def _layout(stored: Stored, model: Model, volumes: Sequence[Volume]) -> Finding:
    textures, wanted = stored.baked.textures, layout(model, volumes, stored.target)
    found, table = stored.baked.documents["layout"], as_table(volumes, stored.target)
    pairs = list(zip(found["volumes"], wanted["volumes"], strict=False))
    wrong = {
        "map": textures["probes"].pixels.shape != (*map_shape(volumes, len(model.lightings)), 3),
        "table": textures["volumes"].pixels.shape != table.shape
        or not np.allclose(textures["volumes"].pixels, table, 1e-4, 1e-6),
        "document": (found["scenarios"], len(found["volumes"])) != (wanted["scenarios"], len(volumes))
        or not all(
            isinstance(own, dict) and is_near(own.get(key), each[key])
            for own, each in pairs
            for key in each.keys() - {"name"}
        ),
    }
    name = next((name for name, is_wrong in wrong.items() if is_wrong), "")
    return Finding("volumes", not name, f"its {name} does not suit the scene's" if name else "they are the scene's")


def _compared(
    stored: Stored, model: Model, scenario: int, volumes: Sequence[Volume], places: Places, light: Array
) -> Compared:
    """At probes that are in the open."""
    points, chosen = places.points, np.flatnonzero(~places.is_suspect)
    chosen = np.random.default_rng(1).permutation(chosen)[:PROBES]
    if not len(chosen):
        return Compared()
    gatherer = Gatherer(model, model.lightings[scenario], volumes[0].spacing, stored.settings, stored.seed + 1000)
    fresh = gatherer.captured(np.tile(points[chosen], (REPEATS, 1)), SAMPLES, Progress())
    harmonics = harmonics_of(fresh.reshape(REPEATS, len(chosen), -1, 3), stored.settings, stored.target)
    repeats = shown(harmonics, NORMALS).reshape(REPEATS, -1, 3)
    return compared(light[chosen].reshape(-1, 3), repeats, REPEATS * SAMPLES / stored.settings.samples)


def _black_inside(volumes: Sequence[Volume], places: Places, light: Array) -> int:
    """In a volume whose open probes are all lit. One that has a sealed, dark room may rightly lend its black."""
    is_black, owners = light.max(axis=(1, 2)) <= 1e-6 * light.mean(), owners_of(volumes)
    has_dark = np.bincount(owners, is_black & ~places.is_suspect & ~places.is_pushed) > 0
    return int((is_black & ~has_dark[owners]).sum())
