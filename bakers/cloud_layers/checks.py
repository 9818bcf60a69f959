"""Holds the noises to their seams and their cover, the UVs to the layers' shells, and the shadow to the dome."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, normalized
from ...core.findings import Finding, at_most
from ...core.vertex_data import as_seen, unpacked
from ..common.recorded import texels_are
from ..common.winds.comparing import differences
from ..declaration import Sources
from ..stored import Stored
from .bake import textures
from .dome import dome, layer_values
from .settings import LAYERS
from .shader import SUN_WIDTH
from .viewing import Viewer

SEAM, UV_ERROR, COVER_ERROR, SHADOW_ERROR = 1.25, 0.002, 0.06, 0.08
PROBES = 4096
ZENITH = np.array([0.0, 0.0, 1.0])


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    findings = list(differences(stored, dome(stored.settings)))
    yield from findings
    yield (texels := texels_are(stored, textures(sources, stored.settings, stored.seed)))
    leads = (_seam(stored.baked.textures[name].pixels) for name in LAYERS)
    yield at_most("tile", "the step across a noise's border over the largest elsewhere is", max(leads), SEAM)
    if not all(each.passed for each in (*findings, texels)):
        return
    mesh = stored.mesh_in_blender("mesh")
    rays = normalized(mesh.positions[mesh.triangles])
    is_up = rays[..., 2] > 0
    seen = unpacked(stored.baked.meshes["mesh"], stored.baked.channels, stored.target)
    uvs = {name: as_seen(each[is_up], stored.target) * (1, -1) + (0, 1) for name, each in seen.items()}
    yield _altitudes(stored, rays[is_up], uvs)
    viewer = Viewer(stored)
    yield _cover(stored, viewer)
    yield _shadow(stored, viewer, rays[is_up], uvs)


def _seam(pixels: Array) -> float:
    values = pixels[..., 0].astype(np.float32)
    steps = (np.square(values - np.roll(values, 1, axis)).mean(axis=1 - axis) for axis in range(2))
    return max(float(np.sqrt(each[0] / max(each[1:].max(), 1e-9))) for each in steps)


def _altitudes(stored: Stored, rays: Array, uvs: dict[str, Array]) -> Finding:
    """A UV, lifted onto its layer's shell, must lie on its vertex's ray."""
    worst = 0.0
    for name, layer in layer_values(stored.settings).items():
        level = uvs[f"{name}_uv"].astype(np.float64) * (1, -1) * layer["tile"] / layer["altitude"]
        planet = (layer["horizon"] ** 2 - 1) / 2
        heights = np.sqrt(np.maximum((planet + 1) ** 2 - np.square(level).sum(axis=1), 0)) - planet
        worst = max(worst, float(np.abs(normalized(np.column_stack([level, heights])) - rays).max()))
    return at_most("altitudes", "a UV is off its vertex's ray by the angle", worst, UV_ERROR)


def _places(tile: float) -> Array:
    """On the ground, over ten tiles."""
    return np.random.default_rng(0).uniform(-5, 5, (PROBES, 3)) * (tile, tile, 0)


def _cover(stored: Stored, viewer: Viewer) -> Finding:
    """Each layer alone, straight overhead. A cloud begins where it has a fifth of its full opacity."""
    worst = 0.0
    for index, layer in enumerate(layer_values(stored.settings).values()):
        cover = np.eye(3)[index] * stored.settings.cover
        alpha = viewer.sky(ZENITH, ZENITH, _places(layer["tile"]), cover=cover, backdrop=0.0, toon=0.0)["alpha"]
        worst = max(worst, abs(float(np.mean(alpha > 0.216 * layer["opacity"])) - cover[index]))
    return at_most("cover", "the covered share of the sky is off the setting by", worst, COVER_ERROR)


def _shadow(stored: Stored, viewer: Viewer, rays: Array, uvs: dict[str, Array]) -> Finding:
    """The sun stands behind a vertex of the dome, whose stored UVs then show the cloud that casts the shadow."""
    chosen = np.random.default_rng(1).choice(np.flatnonzero(rays[:, 2] > 0.3), PROBES)
    places, suns = _places(layer_values(stored.settings)["low"]["tile"]), rays[chosen]
    seen = viewer.sky(
        suns, suns, places, SUN_WIDTH, backdrop=0.0, time=9.0, **{name: each[chosen] for name, each in uvs.items()}
    )
    error = float(np.abs(viewer.sunlight(places, suns, places, time=9.0) - (1 - seen["alpha"])).mean())
    return at_most("shadow", "it differs from the cloud that hides the sun by", error, SHADOW_ERROR)
