"""Ambient occlusion in vertex colours."""

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.mesh import Mesh
from ...core.padding import padded
from .hidden import Hidden
from .seams import taps
from .texels import Texels
from .welding import smooth_numbers


def require_no_colors(mesh: Mesh) -> None:
    if mesh.colors:
        raise InputError(
            f"It has the vertex colours {next(iter(mesh.colors))!r}, and an engine reads only one set. "
            "Delete them, or leave out --vertex-occlusion."
        )


def occlusion_colors(mesh: Mesh, uv: Array, texels: Texels, openness: Array, hidden: Hidden) -> Array:
    """A vertex gets the mean of the texels in sight round it. So one that is sunk in a wall blackens nothing."""
    vertices = smooth_numbers(mesh)
    coverage = texels.image(np.ones((len(texels.places), 1)))[..., 0]
    # For a triangle too small to have a texel.
    places, weights = taps(uv + 0.2 * (uv.mean(axis=1, keepdims=True) - uv), texels.size)
    read = (padded(texels.image(openness), coverage).ravel()[places] * weights).sum(axis=2)
    shares = texels.points.shares**2 * ~hidden.is_inside[:, None]
    owners = np.concatenate([vertices[texels.points.triangle], vertices], axis=None)
    counts = np.concatenate([shares, np.full(read.shape, 0.05)], axis=None)
    values = np.concatenate([shares * openness, 0.05 * read], axis=None)
    grey = (np.bincount(owners, values) / np.bincount(owners, counts))[vertices].clip(0, 1)
    return np.stack([grey, grey, grey, np.ones_like(grey)], axis=-1, dtype=np.float32)
