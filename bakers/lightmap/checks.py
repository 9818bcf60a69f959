"""Holds a lightmap's files against the source, and against light that is measured afresh and unfiltered."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.findings import Finding, at_most
from ...core.mesh import Mesh
from ...core.padding import grown
from ...core.progress import Progress
from ...core.vertex_data import as_seen
from ...scene.light_meter import Reading, Setup, Share
from ...scene.merge import merged
from ...scene.model import Lighting, Model
from ...scene.scratch import scratch_data
from ...shading.backends.arrays import evaluate
from ..common.kept_mesh import mesh_is_kept
from ..common.light.comparing import REPEATS, Compared, compared, light_findings
from ..common.light.scenarios import listed, role_in
from ..common.recorded import only_colors_are_srgb
from ..common.running import resting_inputs
from ..stored import Stored
from .bake import channels_of
from .encoding import ROLES
from .hidden import NEAR
from .measuring import Surface
from .seams import seams_of, without_creases
from .settings import Storage
from .shader import material, reader
from .texels import Texels, texels_of
from .unwrap import MOST_SHARED, has_room, is_in_square, lightmap_uvs, lit_faces, shared_texels

PLACES, SAMPLES = 512, 32
MOST_UNPADDED, MOST_OCCLUSION = 0.05, 0.06
MOST_SEAM = {Storage.EXR: 0.03, Storage.BYTES: 0.1}
"""A byte's step can be 4%, on either side."""


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    settings, mesh = stored.settings, stored.mesh_in_blender("mesh")
    yield mesh_is_kept(merged(model).mesh, mesh)
    yield only_colors_are_srgb(stored, *(role_in("light_color", index) for index in range(len(model.lightings))))
    yield (layout := _layout(stored, model, mesh))
    if not layout.passed:
        return
    mesh = lit_faces(mesh).mesh
    uv = lightmap_uvs(mesh)
    yield (unwrapped := _unwrapped(mesh, uv, settings.size))
    if not unwrapped.passed:
        return
    texels = texels_of(mesh, uv, settings.size)
    trial = _Trial(stored, model, mesh, texels)
    results = [trial.compared(index, lighting) for index, lighting in enumerate(model.lightings)]
    yield from light_findings(results)
    scenarios = range(len(model.lightings))
    seams = without_creases(seams_of(mesh, uv, settings.size), texels, trial.surface.faces).uv
    seam = max(_seam_gap(stored, index, seams) for index in scenarios)
    yield at_most("seams", "their sides mostly differ by the share", seam, MOST_SEAM[settings.storage])
    bare = max(_unpadded(stored, index, texels) for index in scenarios)
    yield at_most("padding", "the texels round the charts are darker than the rims by the share", bare, MOST_UNPADDED)
    if settings.vertex_occlusion:
        yield at_most("occlusion", "differs from fresh measurements by", trial.occlusion_error(), MOST_OCCLUSION)


def light_at(stored: Stored, scenario: int, uv: Array) -> Array:
    """Through the runtime shader, at Blender's UVs."""
    inputs = resting_inputs(stored, material(stored.settings, stored.baked))
    inputs |= {f"{role}_map": inputs[f"{role_in(role, scenario)}_map"] for role in ROLES[stored.settings.storage]}
    given = inputs | {"lightmap_uv": as_seen(uv.astype(np.float32), stored.target)}
    return evaluate(reader(stored.settings.storage, False), given)["result"]


def _layout(stored: Stored, model: Model, mesh: Mesh) -> Finding:
    baked, size, scenarios = stored.baked, stored.settings.size, listed(model, ROLES[stored.settings.storage])
    shapes = {role: each.pixels.shape[:2] for role, each in baked.textures.items()}
    wrong = {
        "maps": shapes != {role: (size, size) for each in scenarios for role in each["roles"]},
        "scenarios": baked.documents.get("scenarios") != scenarios,
        "channels": not mesh.uvs or baked.channels != channels_of(mesh, stored.settings),
        "vertex colours": stored.settings.vertex_occlusion and not mesh.colors,
    }
    found = next((name for name, is_wrong in wrong.items() if is_wrong), "")
    return Finding("layout", not found, f"its {found} are not the job's" if found else "it has each scenario's maps")


def _unwrapped(mesh: Mesh, uv: Array, size: int) -> Finding:
    if not (is_in_square(uv) and has_room(mesh, uv)):
        return Finding("uvs", False, "some faces are outside the map, or have no area in it")
    return at_most("uvs", "faces share texels by the share", shared_texels(uv, size), MOST_SHARED)


def _centers(places: Array, size: int) -> Array:
    row, column = np.divmod(places, size)
    return np.stack([column + 0.5, size - row - 0.5], axis=-1) / size


class _Trial:
    """Some texels, at random."""

    def __init__(self, stored: Stored, model: Model, mesh: Mesh, texels: Texels) -> None:
        self.stored, self.mesh, self.surface = stored, mesh, Surface(model, mesh, texels.width)
        chosen = np.random.default_rng(1).permutation(len(texels.places))[:PLACES]
        self.points = replace(
            texels.points, triangle=texels.points.triangle[chosen], shares=texels.points.shares[chosen]
        )
        self.uv, self.rays = _centers(texels.places[chosen], texels.size), self.surface.rays(texels)[chosen]
        settings = stored.settings
        self.setup = Setup(Share.LAMPS, settings.bounces, settings.sky, NEAR * texels.width)
        self.surveys = [self._read(each, self.setup, np.arange(len(chosen))) for each in model.lightings]

    def compared(self, index: int, lighting: Lighting) -> Compared:
        settings, seen = self.stored.settings, self._in_sight(index)
        if not len(seen):
            return Compared()
        setup = self.setup._replace(share=Share.ALL if settings.direct else Share.REST)
        fresh = self._read(lighting, setup, np.tile(seen, REPEATS))
        # Smoothing averages at least some sixteen texels.
        own_noise = REPEATS * SAMPLES / settings.samples / (16 if settings.denoise else 1)
        return compared(light_at(self.stored, index, self.uv[seen]), fresh.light.reshape(REPEATS, -1, 3), own_noise)

    def occlusion_error(self) -> float:
        """Vertices cannot hold what happens between them. So all texels are taken together, and those of one shade."""
        seen = self._in_sight(0)
        held = self.points.between(next(iter(self.mesh.colors.values())))[seen, :3]
        setup = self.setup._replace(near=self.stored.settings.occlusion_distance)
        fresh = self._read(self.surface.model.lightings[0], setup, seen).seen[:, 2:]
        gaps, shades = held - (1 - fresh), (held[:, 0] * 3.999).astype(int).clip(0, 3)
        by_shade = sum(float(abs(gaps[shades == shade].sum(axis=0)).max()) for shade in range(4))
        return max(float(abs(gaps.sum(axis=0)).max()), by_shade / 2) / max(len(seen), 1)

    def _in_sight(self, scenario: int) -> Array:
        """The others may have been filled in from their neighbours."""
        _, coverage, seen = self.surveys[scenario]
        return np.flatnonzero((coverage > 0.3) & (seen[:, 1] == 0))

    def _read(self, lighting: Lighting, setup: Setup, which: Array) -> Reading:
        with scratch_data():
            meter = self.surface.meter(lighting, setup, self.stored.seed + 1000)
            return meter.read(self.rays[which], SAMPLES, Progress())


def _seam_gap(stored: Stored, scenario: int, uv: Array) -> float:
    """The median, since charts of a texel or two cannot agree with all their neighbours."""
    if not len(uv):
        return 0.0
    sides = light_at(stored, scenario, uv[:: len(uv) // 20_000 + 1]).sum(axis=2)
    gaps = abs(sides[:, 0] - sides[:, 1]) / (sides.mean(axis=1) + 0.02 * sides.mean() + 1e-20)
    return float(np.median(gaps))


def _unpadded(stored: Stored, scenario: int, texels: Texels) -> float:
    """Of the texels beside a chart, the share that are far darker than every one of it that they touch."""
    size, is_used = texels.size, texels.image(np.ones((len(texels.places), 1)))[..., 0] > 0
    ring = np.argwhere(grown(is_used) & ~is_used)
    ring = ring[:: len(ring) // 5000 + 1]
    around = (ring[:, None] + np.indices((3, 3)).reshape(2, -1).T - 1).clip(0, size - 1) @ np.array([size, 1])
    if not len(around):
        return 0.0
    light = light_at(stored, scenario, _centers(around, size)).sum(axis=2)
    return float(np.mean(light[:, 4] < 0.2 * np.where(is_used.ravel()[around], light, np.inf).min(axis=1)))
