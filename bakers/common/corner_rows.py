"""Holds what a mesh's corners carry against another mesh's, whatever order a file has put them in."""

from collections.abc import Mapping

import numpy as np

from ...core.arrays import Array
from ...core.mesh import Mesh
from ...core.rows import matching_rows

PROBES = 2000
"""Of more triangles, a seeded sample is tried."""
ROUNDING, COARSE = 2e-5, 0.01
"""As a share of a layer's largest value. Normals and colours pass through fewer bits."""


def probed(count: int) -> Array:
    return np.random.default_rng(0).choice(count, min(count, PROBES), replace=False)


def layers_of(mesh: Mesh) -> dict[str, Array]:
    """By place, as an engine knows them."""
    return {
        "positions": mesh.positions[mesh.triangles],
        "normals": mesh.corner_normals(),
        **{f"UVs {index}": each for index, each in enumerate(mesh.uvs.values())},
        **{f"colours {index}": each for index, each in enumerate(mesh.colors.values())},
    }


def corner_rows(mesh: Mesh, layers: Mapping[str, Array]) -> dict[str, Array]:
    """A row for each corner: its position, and its values in these layers."""
    whole = {"positions": mesh.positions.take(mesh.triangles, axis=0), **layers}
    return {name: each.reshape(mesh.triangles.size, -1) for name, each in whole.items()}


def stray_layer(found: Mapping[str, Array], known: Mapping[str, Array], share: float = 0.002) -> str:
    """Each layer has a row a triangle, or a row a corner. Every found row must be a known one, in all known layers.

    Gives the first layer with which more than a share of them are not, or nothing.
    """
    if lacking := [name for name in known if name not in found or found[name].shape[1:] != known[name].shape[1:]]:
        return lacking[0]
    names, chosen = list(known), probed(len(found[next(iter(known))]))

    def strays(count: int) -> bool:
        sought = np.hstack([found[name][chosen].reshape(len(chosen), -1) for name in names[:count]])
        rows = np.hstack([known[name].reshape(len(known[name]), -1) for name in names[:count]])
        slack = np.concatenate([np.full(known[name][0].size, _slack(name, known[name])) for name in names[:count]])
        return bool(np.mean(matching_rows(sought, rows, slack) < 0) > share)

    return next(name for count, name in enumerate(names, 1) if strays(count)) if strays(len(names)) else ""


def _slack(name: str, values: Array) -> float:
    return (COARSE if name.startswith(("normals", "colours")) else ROUNDING) * max(float(abs(values).max()), 0.1)
